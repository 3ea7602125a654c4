"""The equations by which a pruning method weighs a subtree T against the single leaf t that would replace it.

There is one public function for each method that goes by the training rows. Each takes the node and the
leaves below it. A node as a leaf is worked by the same formula, as a subtree of one leaf.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from dtnotes._engine.binomial import LIMITS, normal_deviate
from dtnotes._engine.criteria import Count
from dtnotes._engine.prune import TrainingCost, Verdicts
from dtnotes._exact import Exact, sqrt, total
from dtnotes._messages import say
from dtnotes._model.history import Request
from dtnotes._model.numbers import count_text, digits_for, recognised

from .expressions import Minus, Named, Over, Root, Shown, Square, Times
from .lines import NumberWriter, added, amount, equation, estimate, in_two_steps, line
from .steps import Equation, Paragraph, Step

MOST_LEAVES = 8  # in a sum that is written out
_HALF = Fraction(1, 2)
_LONGEST_EXACT = 10**9  # the exact root of a longer fraction would be slow to find


def alpha_of(request: Request) -> Fraction:
    """The price of a leaf."""
    return request.alpha or Fraction(0)


def losses(
    request: Request, cost: TrainingCost, verdicts: Verdicts, node: int, leaves: list[int]
) -> Iterator[Step]:
    """Li Hang's loss: each leaf's rows times its entropy, plus α for each leaf."""
    alpha = Exact.of(alpha_of(request))

    def fit(group: list[int]) -> Exact:
        return total(map(cost.exact, group))

    def loss(group: list[int]) -> Exact:
        return fit(group) + alpha * len(group)

    digits = digits_for(loss([node]), loss(leaves), tolerance=1e-12)

    def worked(symbol: str, general: str, group: list[int]) -> Equation:
        reached = _with_rows(cost, group)
        entropies = [cost.exact(leaf) / float(cost.nodes.weight[leaf]) for leaf in reached]
        # α stays a letter in the first line, where its value would look like one more leaf's rows.
        penalty = _for_each(group, Named.of(r"\alpha", alpha))
        numbers = in_two_steps(
            lambda write: added([*_rows_times_rates(cost, reached, entropies, write), penalty]),
            [fit(group), alpha * len(group)],
            digits,
        )
        return equation(symbol, [line(general), *numbers], loss(group), digits)

    yield worked(r"C_\alpha(T)", r"\sum_t N_t H_t + \alpha\,|T|", leaves)
    yield worked(r"C_\alpha(t)", r"N_t H_t + \alpha", [node])


def expected_errors(
    request: Request, cost: TrainingCost, verdicts: Verdicts, node: int, leaves: list[int]
) -> Iterator[Step]:
    """C4.5's estimate: each leaf's rows times U(errors, rows), the upper limit of its error rate."""
    as_subtree = Exact.of(float(verdicts.as_subtree[node]))
    as_leaf = Exact.of(float(verdicts.as_leaf[node]))
    digits = digits_for(as_subtree, as_leaf, tolerance=1e-9)

    def worked(symbol: str, group: list[int], value: Exact) -> Equation:
        reached = _with_rows(cost, group)
        weights = cost.nodes.weight[reached]
        errors = cost.floats[reached]
        limits = LIMITS[request.limit](errors, weights, request.confidence)
        rates = [Exact.of(rate) for rate in limits.tolist()]

        def substituted(write: NumberWriter) -> Shown:
            return added(_rows_times_rates(cost, reached, rates, write))

        lines = []
        if len(reached) <= MOST_LEAVES:
            terms = []
            for rows, wrong, rate in zip(weights.tolist(), errors.tolist(), rates, strict=True):
                limit = Named.of(f"U({count_text(wrong)}, {count_text(rows)})", rate)
                terms.append(Times(amount(recognised(rows)), limit))
            lines.append(line(added(terms)))
        lines.append(estimate(substituted, value, digits))
        return equation(symbol, lines, value, digits)

    if request.limit == "normal":
        yield from normal_limits(cost, [*leaves[:MOST_LEAVES], node], request.confidence)
    yield worked("e(T)", leaves, as_subtree)
    yield worked("e(t)", [node], as_leaf)


def normal_limits(cost: TrainingCost, nodes: Sequence[int], confidence: float) -> Iterator[Equation]:
    """The limit of each of these nodes, once for those that are alike."""
    tallies = ((cost.floats.item(at), cost.nodes.weight.item(at)) for at in _with_rows(cost, nodes))
    for wrong, rows in dict.fromkeys(tallies):
        yield _normal_limit(wrong, rows, confidence)


def _normal_limit(wrong: float, rows: float, confidence: float) -> Equation:
    """U(E, N) by the normal approximation, with the numbers put in."""
    value = Exact.of(LIMITS["normal"](np.array([wrong]), np.array([rows]), confidence).item())
    size = amount(recognised(rows))
    rate = Over(amount(recognised(wrong)), size)

    def substituted(write: NumberWriter) -> Shown:
        z = write(Exact.of(normal_deviate(confidence)))
        spread = [
            Over(rate, size),
            Minus(Over(Square(rate), size)),
            Over(Square(z), Times(amount(4), Square(size))),
        ]
        top = added([rate, Over(Square(z), Times(amount(2), size)), Times(z, Root(added(spread)))])
        return Over(top, added([amount(1), Over(Square(z), size)]))

    digits = digits_for(value)
    symbol = f"U({count_text(wrong)}, {count_text(rows)})"
    return equation(symbol, [estimate(substituted, value, digits)], value, digits)


def penalised_errors(
    request: Request, cost: TrainingCost, verdicts: Verdicts, node: int, leaves: list[int]
) -> Iterator[Step]:
    """The training errors, plus α for each leaf."""
    alpha = alpha_of(request)
    digits = digits_for(_penalised(cost, leaves, alpha), _penalised(cost, [node], alpha), tolerance=1e-9)
    yield _penalised_equation("e'(T)", r"\sum_t e_t + |T| \cdot \alpha", cost, leaves, alpha, digits)
    yield _penalised_equation("e'(t)", r"e_t + \alpha", cost, [node], alpha, digits)


def errors_with_margin(
    request: Request, cost: TrainingCost, verdicts: Verdicts, node: int, leaves: list[int]
) -> Iterator[Step]:
    """Quinlan's first pessimistic rule: half an error for each leaf, and a standard error for the subtree."""
    rows = recognised(float(cost.nodes.weight[node]))
    errors = _penalised(cost, leaves, _HALF)
    variance = (errors * (Exact.of(rows) - errors) / Exact.of(rows)).rational or Fraction(0)
    margin = _standard_deviation(variance)
    digits = digits_for(errors + margin, _penalised(cost, [node], _HALF), tolerance=1e-9)
    limit_line = estimate(lambda write: added([write(errors), write(margin)]), errors + margin, digits)

    def standard_error(write: NumberWriter) -> Shown:
        right = added([amount(rows), Minus(write(errors))])
        return Root(Over(Times(write(errors), right), amount(rows)))

    yield _penalised_equation("E", r"\sum_t e_t + |T| \cdot 0.5", cost, leaves, _HALF, digits)
    if variance < 0:
        yield Paragraph(say("pruning.no_margin"))
    else:
        general = line(r"\sqrt{\frac{E (N - E)}{N}}")
        numbers = estimate(standard_error, margin, digits, reused_digits=limit_line.decimals)
        yield equation(r"\mathrm{SE}", [general, numbers], margin, digits, reused_digits=limit_line.decimals)
    yield equation(r"E + \mathrm{SE}", [limit_line], errors + margin, digits)
    yield _penalised_equation("e'(t)", "e_t + 0.5", cost, [node], _HALF, digits)


def _standard_deviation(variance: Fraction) -> Exact:
    """It is 0 if the variance is negative, as it is when the half errors outnumber the rows."""
    if variance <= 0:
        return Exact.of(0)
    if max(variance.numerator, variance.denominator) < _LONGEST_EXACT:
        return sqrt(variance)
    return sqrt(float(variance))


def _with_rows(cost: TrainingCost, leaves: Sequence[int]) -> list[int]:
    return [leaf for leaf in leaves if cost.nodes.weight[leaf]]


def _for_each(leaves: Sequence[int], price: Shown) -> Shown:
    """The number of leaves times a price, or for one leaf the price alone."""
    if len(leaves) == 1:
        return price
    return Times(amount(len(leaves)), price)


def _rows_times_rates(
    cost: TrainingCost, leaves: Sequence[int], rates: Sequence[Exact], write: NumberWriter
) -> list[Shown]:
    """Each leaf's rows times its rate; for many leaves, just the total."""
    weights = [recognised(cost.nodes.counts[leaf].sum().item()) for leaf in leaves]
    pairs = zip(weights, rates, strict=True)
    if len(leaves) > MOST_LEAVES:
        return [write(total(rate * weight for weight, rate in pairs))]
    return [Times(amount(weight), write(rate)) for weight, rate in pairs]


def _errors(cost: TrainingCost, leaves: Sequence[int]) -> list[Count]:
    return [recognised(count) for count in cost.floats[list(leaves)].tolist()]


def _penalised(cost: TrainingCost, leaves: Sequence[int], price: Fraction) -> Exact:
    """The errors of some leaves, plus a price for each of them."""
    return total(map(Exact.of, _errors(cost, leaves))) + price * len(leaves)


def _penalised_equation(
    symbol: str, general: str, cost: TrainingCost, leaves: Sequence[int], price: Fraction, digits: int
) -> Equation:
    errors = _errors(cost, leaves)
    listed = errors if len(errors) <= MOST_LEAVES else [sum(errors)]

    def substituted(write: NumberWriter) -> Shown:
        terms = [amount(count) for count in listed]
        if any(term.is_rounded for term in terms):  # they might not add up, so only their total is given
            terms = [write(total(map(Exact.of, errors)))]
        return added([*terms, _for_each(leaves, write(Exact.of(price)))])

    value = _penalised(cost, leaves, price)
    return equation(symbol, [line(general), estimate(substituted, value, digits)], value, digits)
