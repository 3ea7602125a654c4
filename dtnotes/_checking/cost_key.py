"""The answer key for what a whole tree costs."""

from collections.abc import Iterator

from dtnotes._exact import Exact
from dtnotes._messages import say
from dtnotes._model.costs import TreeCost

from .key import AnswerKey
from .paper import BOOK_DECIMALS, Span
from .slips import Slip


def cost_key(cost: TreeCost) -> AnswerKey:
    is_rate = cost.request.method.name in ("penalty", "pessimistic")
    return AnswerKey(
        float(cost.value), lambda: _slips(cost), by_hand=lambda: _by_hand(cost), is_share=is_rate
    )


def _rates(cost: TreeCost) -> list[tuple[float, float]]:
    """The rows of each leaf that has any, and its cost for each of them."""
    sizes = {leaf: float(cost.nodes.weight[leaf]) for leaf in cost.leaves}
    return [(rows, float(cost.of_leaf(leaf)) / rows) for leaf, rows in sizes.items() if rows]


def _by_hand(cost: TreeCost) -> Iterator[Span]:
    """Where each leaf's impurity or limit leads, if it is rounded or cut off before it is multiplied."""
    if cost.request.method.name != "pessimistic" and cost.training.criterion is None:
        return
    unit = 10**BOOK_DECIMALS
    for shift in (0.5, 0):
        fit = sum(rows * int(rate * unit + shift) / unit for rows, rate in _rates(cost))
        value = float(cost.combined(Exact.of(fit), len(cost.leaves)))
        yield Span(value, value)


def _slips(cost: TreeCost) -> Iterator[Slip]:
    method = cost.request.method.name
    leaves = len(cost.leaves)

    def slip(name: str, fit: Exact, charged: int) -> Slip:
        return Slip(name, float(cost.combined(fit, charged)))

    if method == "pessimistic":
        errors = float(cost.training.floats[cost.leaves].sum())
        yield Slip("training_error", errors / cost.rows, message=say("tree_cost.training_error"))
    yield slip("no_penalty", cost.fit, 0)
    yield slip("one_penalty", cost.fit, 1)
    yield slip("leaf_count", cost.fit, len(cost.nodes))
    if method in ("penalty", "pessimistic"):
        yield Slip("not_a_rate", float(cost.value) * cost.rows, message=say("tree_cost.not_a_rate"))
    if method == "penalty":
        late = float(cost.fit) / cost.rows + float(cost.alpha) * leaves
        yield Slip("penalty_not_divided", late, message=say("tree_cost.penalty_not_divided"))
        return
    rates = sum(rate for _, rate in _rates(cost))
    if method == "loss":
        yield slip("unweighted_leaves", Exact.of(rates), leaves)
        yield slip("unweighted_leaves", Exact.of(float(cost.fit) / cost.rows), leaves)
    else:
        plain_mean = float(cost.combined(Exact.of(rates / leaves * cost.rows), leaves))
        yield Slip("unweighted_leaves", plain_mean, message=say("tree_cost.plain_mean"))
