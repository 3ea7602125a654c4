"""One equation for each formula of the course.

An equation has up to four kinds of line, of which the last is its result:

    H(D|A) = Σᵢ |Dᵢ|/|D| H(Dᵢ)              the general formula
           = 9/15·H(D₁) + 6/15·H(D₂)        with earlier results by name
           ≈ 9/15·0.918 + 6/15·0            with their numbers put in
           ≈ 0.551

The line with numbers is given to `estimate` as a function, since it may be written several times: `estimate`
looks for the fewest decimals with which that line still comes to the printed result.

These arguments mean the same throughout:

- `digits`: the decimals of the result.
- `general`: start from the general formula, and give each line a row of its own.
- `full`: write a sum out, however many terms it has.
- `reused_digits`: the decimals to which a later equation uses this result, and to which it is printed.

So equations are built in the reverse of the order in which they are read. The gain comes first, and its
`input_digits` is handed to the entropies above it as their `reused_digits`.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from dtnotes._engine.criteria import ENTROPY, Count, Criterion, Tally, weight_of
from dtnotes._exact import Exact
from dtnotes._model import formulas
from dtnotes._model.notation import notation
from dtnotes._model.numbers import digits_for
from dtnotes._model.partition import Partition

from .expressions import Minus, Named, Over, Shown, Square, Times
from .lines import (
    NumberWriter,
    added,
    amount,
    closed_form,
    equation,
    estimate,
    figure,
    in_two_steps,
    line,
    shares,
)
from .steps import Equation, Line
from .terms import GroupTerms, Term

# A sum with more terms than this is given by its result alone, unless the full working is asked for.
MOST_TERMS = 30
MOST_EMPTY_TERMS = 6  # up to here, a general equation has a term even for a class with no rows
_UNROUNDED = 20  # decimals: enough to write a target as it stands in the table

# The squared error of a group that is too large to list, from its sums.
_FROM_SUMS = r"\sum_i y_i^2 - (\sum_i y_i)^2 / n"
_FROM_WEIGHTED_SUMS = r"\sum_i w_i y_i^2 - (\sum_i w_i y_i)^2 / \sum_i w_i"


def of_group(
    criterion: Criterion,
    rows: str,
    tally: Tally,
    *,
    general: bool = False,
    numbers: Sequence[Fraction] = (),
    full: bool = False,
    weighted: bool = False,
    reused_digits: int = 0,
) -> Equation:
    """The impurity of one group of rows. `rows` is its symbol, and `numbers` a small regression's targets."""
    value = formulas.impurity(criterion, tally)
    digits = digits_for(value)

    worked: list[Line] = []
    if criterion.regression:
        worked = [_regression_line(criterion, tally, numbers, value, digits, reused_digits)]
    else:
        counts = [count for count in tally if count]
        if general and len(tally) <= MOST_EMPTY_TERMS:
            counts = list(tally)
        if full or len(counts) <= MOST_TERMS:
            worked = _class_lines(criterion, counts, value, digits, reused_digits, general)

    opening = []
    if general:
        opening.append(line(_general_impurity(criterion, has_numbers=bool(numbers), weighted=weighted)))
    return equation(
        notation().symbol("impurity", criterion, rows),
        [*opening, *worked],
        value,
        digits,
        as_fraction=criterion.fractions,
        reused_digits=reused_digits,
        stacked=general,
    )


def _general_impurity(criterion: Criterion, *, has_numbers: bool, weighted: bool) -> str:
    """The criterion's formula in TeX, in the form in which the numbers will be put in."""
    if criterion.regression and criterion.rests_on is None and not has_numbers:
        return _FROM_WEIGHTED_SUMS if weighted else _FROM_SUMS
    return criterion.formula.replace("_k", f"_{notation().class_index}")


def _class_lines(
    criterion: Criterion,
    counts: Sequence[Count],
    value: Exact,
    digits: int,
    reused_digits: int,
    general: bool,
) -> list[Line]:
    """The criterion's formula with the shares put in and then, in a general equation, each term's value."""
    weight = sum(counts)
    written_shares = shares(counts, digits=max(digits, reused_digits))
    class_shares = tuple(
        Term.of(shown, Exact.of(count) / weight) for shown, count in zip(written_shares, counts, strict=True)
    )
    formula: Term = criterion.worked(GroupTerms(Term.of(amount(weight), weight), class_shares))
    lines = [line(formula.shown)]
    if general and not criterion.fractions:
        terms = [term for _, term in formula.addends]
        lines.append(
            estimate(lambda write: added(map(write, terms)), value, digits, reused_digits=reused_digits)
        )
    return lines


def _regression_line(
    criterion: Criterion,
    tally: Tally,
    numbers: Sequence[Fraction],
    value: Exact,
    digits: int,
    reused_digits: int,
) -> Line:
    """A regression's formula with the targets put in, or their sums if the targets are not given."""
    weight, total, squares = tally
    size = amount(weight, max(digits, reused_digits))

    def squared_deviations(write: NumberWriter) -> Term:
        exact = Exact.of(squares) - Exact.of(total) * total / weight
        if not numbers:
            correction = Over(Square(write(Exact.of(total))), size)
            return Term.of(added([write(Exact.of(squares)), Minus(correction)]), exact)
        mean = write(Exact.of(total) / weight)
        deviations = [added([figure(Exact.of(number), _UNROUNDED), Minus(mean)]) for number in numbers]
        return Term.of(added(map(Square, deviations)), exact)

    def substituted(write: NumberWriter) -> Shown:
        if criterion.rests_on is None:
            group = GroupTerms(Term.of(size, weight), squared_deviations=squared_deviations(write))
        else:
            earlier = formulas.impurity(criterion.rests_on, tally)
            group = GroupTerms(Term.of(size, weight), earlier=Term.of(write(earlier), earlier))
        formula: Term = criterion.worked(group)
        return formula.shown

    return estimate(substituted, value, digits, reused_digits=reused_digits)


def group_equations(
    criterion: Criterion,
    partition: Partition,
    branch: int | None = None,
    *,
    general: bool = False,
    full: bool,
    reused_digits: int = 0,
) -> list[Equation]:
    """The impurity of a branch, or else of all the rows whose value is known.

    The standard deviation rests on the squared error, so that one's equation is given first.
    """
    if branch is None:
        rows = partition.known_rows
        tally = partition.known
        numbers = tuple(number for part in partition.numbers for number in part)
    else:
        rows = partition.symbols.part(branch)
        tally = partition.parts[branch]
        numbers = partition.numbers[branch] if partition.numbers else ()

    impurity = of_group(
        criterion,
        rows,
        tally,
        general=general,
        numbers=numbers,
        full=full,
        weighted=partition.weighted,
        reused_digits=reused_digits,
    )
    if criterion.rests_on is None:
        return [impurity]
    earlier = group_equations(
        criterion.rests_on, partition, branch, general=general, full=full, reused_digits=impurity.input_digits
    )
    return [*earlier, impurity]


def over_branches(
    criterion: Criterion,
    partition: Partition,
    digits: int,
    *,
    general: bool,
    full: bool,
    reused_digits: int = 0,
) -> Equation:
    """The conditional entropy, the weighted mean of another impurity, or the total squared error."""
    value = formulas.remaining(criterion, partition)
    lines: list[Line] = []
    if general and not criterion.summed:
        book = notation()
        any_impurity = book.symbol("impurity", criterion, book.any_branch)
        lines.append(
            line(rf"\sum_{book.branch_index} {book.branch_share(partition.known_rows)}\,{any_impurity}")
        )
    if full or len(partition.parts) <= MOST_TERMS:
        lines += _branch_lines(criterion, partition, value, digits, reused_digits, general)
    return equation(
        partition.symbol("remaining", criterion),
        lines,
        value,
        digits,
        as_fraction=criterion.fractions,
        reused_digits=reused_digits,
        stacked=general,
    )


def _branch_lines(
    criterion: Criterion, partition: Partition, value: Exact, digits: int, reused_digits: int, general: bool
) -> list[Line]:
    """The sum over the branches: with their impurities by name, and then with the numbers put in."""
    impurities = [formulas.impurity(criterion, part) for part in partition.parts]
    branch_shares = shares(partition.sizes, digits=max(digits, reused_digits))

    def combined(written: Sequence[Shown]) -> Shown:
        if criterion.summed:
            return added(written)
        return added(map(Times, branch_shares, written))

    def substituted(write: NumberWriter) -> Shown:
        return combined([write(impurity) for impurity in impurities])

    lines = []
    if general or criterion.summed:
        named = [
            Named.of(notation().symbol("impurity", criterion, partition.symbols.part(branch)), impurity)
            for branch, impurity in enumerate(impurities)
        ]
        lines.append(line(combined(named)))

    # The products get a line of their own only where they are several decimals that have to be added.
    impure_branches = sum(1 for impurity in impurities if impurity)
    if criterion.summed or criterion.fractions or impure_branches <= 1:
        numbers = estimate(
            substituted, value, digits, as_fraction=criterion.fractions, reused_digits=reused_digits
        )
        return [*lines, numbers]
    known = sum(partition.sizes)
    products = [impurity * size / known for impurity, size in zip(impurities, partition.sizes, strict=True)]
    return [*lines, *in_two_steps(substituted, products, digits, reused_digits=reused_digits)]


def branch_equations(
    criterion: Criterion,
    partition: Partition,
    digits: int,
    *,
    general: bool,
    full: bool,
    reused_digits: int = 0,
) -> list[Equation]:
    """Each branch's impurity, and then what they leave together."""
    together = over_branches(
        criterion, partition, digits, general=general, full=full, reused_digits=reused_digits
    )
    listed = partition.parts if full else partition.parts[:MOST_TERMS]
    found = []
    for branch in range(len(listed)):
        found += group_equations(criterion, partition, branch, full=full, reused_digits=together.input_digits)
    return [*found, together]


def decrease_equation(
    criterion: Criterion, partition: Partition, digits: int, *, general: bool, reused_digits: int = 0
) -> Equation:
    """The information gain, or the decrease in another impurity."""
    before = formulas.impurity(criterion, partition.known)
    after = formulas.remaining(criterion, partition)
    value = formulas.decrease(criterion, partition)

    def decrease(first: Shown, second: Shown) -> Shown:
        difference = added([first, Minus(second)])
        if criterion.summed or not partition.missing:
            return difference
        [known_share] = shares([weight_of(partition.known)], partition.weight, max(digits, reused_digits))
        return Times(known_share, difference)

    named = decrease(
        Named.of(notation().symbol("impurity", criterion, partition.known_rows), before),
        Named.of(partition.symbol("remaining", criterion), after),
    )
    numbers = estimate(
        lambda write: decrease(write(before), write(after)),
        value,
        digits,
        as_fraction=criterion.fractions,
        reused_digits=reused_digits,
        inputs=[after],
    )
    return equation(
        partition.symbol("decrease", criterion),
        [line(named), numbers],
        value,
        digits,
        as_fraction=criterion.fractions,
        reused_digits=reused_digits,
        stacked=general,
    )


def split_information(
    partition: Partition, digits: int, *, general: bool, full: bool, reused_digits: int = 0
) -> Equation:
    """The entropy of the branches' sizes. The rows with a missing value are one more part."""
    value = formulas.split_information(ENTROPY, partition)
    sizes = [size for size in [*partition.sizes, partition.missing] if size]
    lines = []
    if general:
        book = notation()
        share = book.branch_share(partition.symbols.rows)
        lines.append(line(rf"-\sum_{book.branch_index} {share} \log_2 {share}"))
    if full or len(sizes) <= MOST_TERMS:
        lines += _class_lines(ENTROPY, sizes, value, digits, reused_digits, general)
    symbol = partition.symbol("split_information", ENTROPY)
    return equation(symbol, lines, value, digits, reused_digits=reused_digits, stacked=general)


def ratio(
    partition: Partition, digits: int, *, general: bool, gain: tuple[str, Exact] | None = None
) -> Equation:
    """The gain ratio. J48 gives its own `gain`, as a symbol and a value."""
    if gain is None:
        gain = partition.symbol("decrease", ENTROPY), formulas.decrease(ENTROPY, partition)
    gain_symbol, gain_value = gain
    information = formulas.split_information(ENTROPY, partition)
    value = gain_value / information

    named = Over(
        Named.of(gain_symbol, gain_value),
        Named.of(partition.symbol("split_information", ENTROPY), information),
    )
    numbers = estimate(
        lambda write: Over(write(gain_value), write(information)), value, digits, inputs=[gain_value]
    )
    return equation(
        partition.symbol("ratio", ENTROPY), [line(named), numbers], value, digits, stacked=general
    )


def bare_result(symbol: str, value: Exact) -> Equation:
    """A result with no working, and its closed form if that is short."""
    return replace(equation(symbol, [], value, digits_for(value)), exactly=closed_form(value))
