"""The working of what a whole tree costs, by the measure that a pruning method makes least."""

from collections.abc import Iterator

from dtnotes._exact import Exact
from dtnotes._messages import say
from dtnotes._model.costs import TreeCost
from dtnotes._model.numbers import count_text, decimals, digits_for, figure_text, recognised, setting_text
from dtnotes._model.schema import Schema, tally_of

from . import node_costs
from .expressions import Over, Shown, Times
from .lines import NumberWriter, added, amount, equation, estimate, line
from .rules import rules_of
from .steps import Equation, Grid, Step
from .wording import and_more, makeup, rows_text, sentences

MOST_LEAVES = 40

SYMBOLS = {
    "penalty": r"e'(T) / N",
    "pessimistic": r"e(T) / N",
    "loss": r"C_\alpha(T)",
    "cost_complexity": r"C_\alpha(T)",
}
_FORMULAS = {
    "penalty": r"\frac{\sum_t e_t + \alpha\,|T|}{N}",
    "pessimistic": r"\frac{\sum_t N_t \cdot U(E_t, N_t)}{N}",
    "loss": r"\sum_t N_t H_t + \alpha\,|T|",
    "cost_complexity": r"\frac{\sum_t C_t}{N} + \alpha\,|T|",
}


def cost_steps(schema: Schema, cost: TreeCost, full: bool) -> Iterator[Step]:
    """The rule, what each leaf costs, and the total."""
    request = cost.request
    size = say("tree_cost.size", leaves=say("common.leaves", n=len(cost.leaves)), rows=rows_text(cost.rows))
    yield sentences(_rule(cost), size)

    leaves = [rule.leaf for rule in rules_of(cost.nodes)]  # in the order of their numbers
    shown = leaves if full else leaves[:MOST_LEAVES]
    is_pessimistic = request.method.name == "pessimistic"
    if is_pessimistic and request.limit == "normal":
        yield from node_costs.normal_limits(cost.training, shown, request.confidence)
    yield _leaves_grid(schema, cost, shown)
    yield from and_more("tree_cost.more_leaves", len(cost.leaves) - len(shown))
    yield _total(cost)


def _rule(cost: TreeCost) -> object:
    request = cost.request
    if request.method.name == "pessimistic":
        return say(f"tree_cost.{request.limit}", confidence=request.confidence)
    alpha = setting_text(cost.alpha)
    if request.method.name != "cost_complexity":
        return say(f"tree_cost.{request.method.name}", alpha=alpha)
    criterion = cost.training.criterion
    if cost.nodes.mean is not None:
        return say("tree_cost.by_squared_error", alpha=alpha)
    if criterion is None:
        return say("tree_cost.by_errors", alpha=alpha)
    return say("tree_cost.by_impurity", alpha=alpha, impurity=say(f"criteria.{criterion.name}_name"))


def _leaves_grid(schema: Schema, cost: TreeCost, leaves: list[int]) -> Grid:
    """A leaf that is charged by a rate shows its rows times that rate."""
    nodes = cost.nodes
    has_rates = cost.request.method.name == "pessimistic" or cost.training.criterion is not None
    body = []
    for number, leaf in enumerate(leaves, 1):
        rows = float(nodes.weight[leaf])
        held = makeup(tally_of(nodes, leaf), schema.classes) if schema.classes else count_text(rows)
        own = cost.of_leaf(leaf)
        charge = _text(own)
        if has_rates and schema.classes and rows:
            rate = own / Exact.of(recognised(rows))
            _, rate_is_rounded = decimals(rate, 4)
            _, charge_is_rounded = decimals(own, 3)
            relation = "≈" if rate_is_rounded or charge_is_rounded else "="
            charge = f"{count_text(rows)} × {_text(rate, 4)} {relation} {charge}"
        body.append([number, schema.place(nodes, leaf), held, schema.prediction(nodes, leaf), charge])
    header = [say(f"tree_cost.{name}") for name in ("leaf", "place", "rows", "answer", "cost")]
    return Grid(header, body, labels=4)


def _text(value: Exact, digits: int = 3) -> str:
    is_whole = value.rational is not None and value.rational.denominator == 1
    return count_text(float(value)) if is_whole else figure_text(value, digits)


def _total(cost: TreeCost) -> Equation:
    name = cost.request.method.name
    rows = amount(recognised(cost.rows))

    def substituted(write: NumberWriter) -> Shown:
        fit = write(cost.fit)
        if name == "pessimistic":
            return Over(fit, rows)
        penalty = Times(write(Exact.of(cost.alpha)), amount(len(cost.leaves)))
        if name == "penalty":
            return Over(added([fit, penalty]), rows)
        if name == "loss":
            return added([fit, penalty])
        return added([Over(fit, rows), penalty])

    digits = digits_for(cost.value)
    lines = [line(_FORMULAS[name]), estimate(substituted, cost.value, digits)]
    return equation(SYMBOLS[name], lines, cost.value, digits)
