"""One equation for each formula of the course.

`general` adds the formula in symbols before the numbers. An equation is built before those whose results it
quotes, since they must print as many decimals as it uses: its `quotes` is their `carried`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from dtnotes._engine.criteria import ENTROPY, Count, Criterion, Tally, weight_of
from dtnotes._exact import Exact, log2, sqrt, total
from dtnotes._model import formulas
from dtnotes._model.notation import notation
from dtnotes._model.numbers import digits_for
from dtnotes._model.partition import Partition

from .expressions import Figure, Log2, Minus, Named, Over, Root, Shown, Square, Times
from .lines import (
    Writer,
    added,
    amount,
    closed_form,
    equation,
    estimate,
    figure,
    fraction_or_figure,
    in_two_steps,
    line,
    shares,
)
from .steps import Equation, Line

_LONGEST_EXACT = 10**13  # a longer denominator came from a float, and would take minutes to factor

# A sum with more terms than this is given by its result alone, unless the full working is asked for.
MOST_TERMS = 30

_FROM_SUMS = r"\sum_i y_i^2 - (\sum_i y_i)^2 / n"
_FROM_WEIGHTED_SUMS = r"\sum_i w_i y_i^2 - (\sum_i w_i y_i)^2 / \sum_i w_i"


@dataclass(frozen=True)
class Term:
    """A sum: each addend as it is written, with its value."""

    addends: tuple[tuple[Shown, Exact], ...]

    @staticmethod
    def of(shown: Shown, value: Exact | Count) -> "Term":
        return Term(((shown, Exact.of(value)),))

    @property
    def shown(self) -> Shown:
        return added(shown for shown, _ in self.addends)

    @property
    def value(self) -> Exact:
        return total(value for _, value in self.addends)

    @property
    def _number(self) -> Fraction | float:
        rational = self.value.rational
        return float(self.value) if rational is None or rational.denominator > _LONGEST_EXACT else rational

    def __add__(self, other: "Term | int") -> "Term":
        return Term(self.addends + _term(other).addends)

    def __radd__(self, other: int) -> "Term":
        return _term(other) + self if other else self  # `sum` starts from 0

    def __neg__(self) -> "Term":
        return Term(tuple((Minus(shown), -value) for shown, value in self.addends))

    def __sub__(self, other: "Term | int") -> "Term":
        return self + -_term(other)

    def __rsub__(self, other: int) -> "Term":
        return _term(other) - self

    def __mul__(self, other: "Term") -> "Term":
        return Term.of(Times(self.shown, other.shown), self.value * other.value)

    def __truediv__(self, other: "Term") -> "Term":
        return Term.of(Over(self.shown, other.shown), self.value / other.value)

    def __lt__(self, other: "Term") -> bool:
        return self.value < other.value

    def squared(self) -> "Term":
        return Term.of(Square(self.shown), self.value * self.value)

    def log2(self) -> "Term":
        """That of 0 is given the value 0, since it only ever stands in 0·log 0."""
        return Term.of(Log2(self.shown), log2(self._number or 1))

    def sqrt(self) -> "Term":
        return Term.of(Root(self.shown), sqrt(self._number))


def _term(number: "Term | int") -> Term:
    return number if isinstance(number, Term) else Term.of(Figure.of(number), number)


@dataclass(frozen=True)
class Group:
    """The numbers of a group of rows, for a criterion to write its formula in."""

    weight: Term
    shares: tuple[Term, ...] = ()  # of the classes
    squared_deviations: Term | None = None  # Σ(y − ȳ)², written out
    earlier: Term | None = None  # the group's impurity by the criterion that this one `rests_on`


def _class_lines(
    criterion: Criterion, counts: Sequence[Count], value: Exact, digits: int, carried: int, general: bool
) -> list[Line]:
    """The criterion's formula with the shares put in and then, in a general equation, each term's value."""
    weight = sum(counts)
    written = zip(shares(counts, digits=max(digits, carried)), counts, strict=True)
    parts = tuple(Term.of(shown, Exact.of(count) / weight) for shown, count in written)
    worked: Term = criterion.worked(Group(Term.of(amount(weight), weight), parts))
    if not general or criterion.fractions:
        return [line(worked.shown)]
    terms = [each for _, each in worked.addends]
    return [
        line(worked.shown),
        estimate(lambda write: added(map(write, terms)), value, digits, carried=carried),
    ]


def _numeric_line(
    criterion: Criterion, tally: Tally, numbers: Sequence[Fraction], value: Exact, digits: int, carried: int
) -> Line:
    """A regression's formula with the numbers put in, or their sums if the numbers are not given."""
    weight, total, squares = tally
    size = amount(weight, max(digits, carried))

    def deviations(write: Writer) -> Shown:
        if not numbers:
            return added([write(Exact.of(squares)), Minus(Over(Square(write(Exact.of(total))), size))])
        mean = write(Exact.of(total) / weight)
        return added(Square(added([figure(Exact.of(number), 20), Minus(mean)])) for number in numbers)

    def worked(write: Writer) -> Shown:
        group = Group(Term.of(size, weight))
        if criterion.rests_on is None:
            spread = Exact.of(squares) - Exact.of(total) * total / weight
            group = replace(group, squared_deviations=Term.of(deviations(write), spread))
        else:
            earlier = formulas.impurity(criterion.rests_on, tally)
            group = replace(group, earlier=Term.of(write(earlier), earlier))
        term: Term = criterion.worked(group)
        return term.shown

    return estimate(worked, value, digits, carried=carried)


def of_group(
    criterion: Criterion,
    rows: str,
    tally: Tally,
    *,
    general: bool = False,
    numbers: Sequence[Fraction] = (),
    full: bool = False,
    weighted: bool = False,
    carried: int = 0,
) -> Equation:
    """The impurity of one group of rows. `rows` is its symbol, and `numbers` a small regression's targets."""
    value = formulas.impurity(criterion, tally)
    digits, formula = digits_for(value), criterion.formula.replace("_k", f"_{notation().class_index}")
    if criterion.regression:
        lines = [_numeric_line(criterion, tally, numbers, value, digits, carried)]
        if criterion.rests_on is None and not numbers:
            formula = _FROM_WEIGHTED_SUMS if weighted else _FROM_SUMS
    else:
        counts = [count for count in tally if count or (general and len(tally) <= 6)]
        short = full or len(counts) <= MOST_TERMS
        lines = _class_lines(criterion, counts, value, digits, carried, general) if short else []
    symbol = notation().symbol("impurity", criterion, rows)
    found = equation(symbol, [line(formula)] * general + lines, value, digits, criterion.fractions, carried)
    return replace(found, stacked=general, quotes=lines[0].decimals if lines else 0)


def group_equations(
    criterion: Criterion,
    partition: Partition,
    branch: int | None = None,
    *,
    general: bool = False,
    full: bool,
    carried: int = 0,
) -> list[Equation]:
    """The impurity of a branch, or else of all the known rows, after any other that it rests on."""
    if branch is None:
        rows, tally = partition.known_rows, partition.known
        numbers = tuple(number for part in partition.numbers for number in part)
    else:
        rows, tally = partition.symbols.part(branch), partition.parts[branch]
        numbers = partition.numbers[branch] if partition.numbers else ()
    options = {"general": general, "full": full, "weighted": partition.weighted}
    last = of_group(criterion, rows, tally, numbers=numbers, carried=carried, **options)
    if criterion.rests_on is None:
        return [last]
    first = group_equations(
        criterion.rests_on, partition, branch, general=general, full=full, carried=last.quotes
    )
    return [*first, last]


def over_branches(
    criterion: Criterion, partition: Partition, digits: int, *, general: bool, full: bool, carried: int = 0
) -> Equation:
    """The conditional entropy, the weighted mean of another impurity, or the total squared error."""
    value, book = formulas.remaining(criterion, partition), notation()
    symbol = partition.symbol("remaining", criterion)
    if not full and len(partition.parts) > MOST_TERMS:
        values = []
    else:
        values = [formulas.impurity(criterion, part) for part in partition.parts]
    weights, known = shares(partition.sizes, digits=max(digits, carried)), sum(partition.sizes)

    def combined(impurities: Sequence[Shown]) -> Shown:
        return added(impurities if criterion.summed else map(Times, weights, impurities))

    def substituted(write: Writer) -> Shown:
        return combined([write(each) for each in values])

    lines: list[Line] = []
    if general and not criterion.summed:
        each = book.symbol("impurity", criterion, book.any_branch)
        lines.append(line(rf"\sum_{book.branch_index} {book.branch_share(partition.known_rows)}\,{each}"))
    if values and (general or criterion.summed):
        names = (book.symbol("impurity", criterion, partition.symbols.part(i)) for i in range(len(values)))
        lines.append(line(combined(list(map(Named.of, names, values)))))
    if criterion.summed or criterion.fractions or sum(map(bool, values)) <= 1:
        write = fraction_or_figure if criterion.fractions else figure
        worked = [estimate(substituted, value, digits, write, carried=carried)] if values else []
    else:
        terms = [each * size / known for each, size in zip(values, partition.sizes, strict=True)]
        worked = in_two_steps(substituted, terms, digits, carried=carried)
    found = equation(symbol, [*lines, *worked], value, digits, criterion.fractions, carried)
    return replace(found, stacked=general, quotes=worked[0].decimals if worked else 0)


def fall(
    criterion: Criterion, partition: Partition, digits: int, *, general: bool, carried: int = 0
) -> Equation:
    """The information gain, or the fall in another impurity."""
    before, after = formulas.impurity(criterion, partition.known), formulas.remaining(criterion, partition)
    value = formulas.decrease(criterion, partition)

    def difference(first: Shown, second: Shown) -> Shown:
        result = added([first, Minus(second)])
        if partition.missing and not criterion.summed:
            return Times(
                shares([weight_of(partition.known)], partition.weight, max(digits, carried))[0], result
            )
        return result

    named = difference(
        Named.of(notation().symbol("impurity", criterion, partition.known_rows), before),
        Named.of(partition.symbol("remaining", criterion), after),
    )
    write = fraction_or_figure if criterion.fractions else figure
    worked = estimate(
        lambda each: difference(each(before), each(after)),
        value,
        digits,
        write,
        carried=carried,
        quoted=[after],
    )
    symbol = partition.symbol("decrease", criterion)
    found = equation(symbol, [line(named), worked], value, digits, criterion.fractions, carried)
    return replace(found, stacked=general, quotes=worked.decimals)


def split_information(
    partition: Partition, digits: int, *, general: bool, full: bool, carried: int = 0
) -> Equation:
    value, book = formulas.split_information(ENTROPY, partition), notation()
    sizes = [size for size in [*partition.sizes, partition.missing] if size]
    share = book.branch_share(partition.symbols.rows)
    lines = [line(rf"-\sum_{book.branch_index} {share} \log_2 {share}")] * general
    if full or len(sizes) <= MOST_TERMS:
        lines += _class_lines(ENTROPY, sizes, value, digits, carried, general)
    symbol = partition.symbol("split_information", ENTROPY)
    return replace(equation(symbol, lines, value, digits, carried=carried), stacked=general)


def ratio(
    partition: Partition, digits: int, *, general: bool, gain: tuple[str, Exact] | None = None
) -> Equation:
    """The gain ratio. J48 gives its own `gain`, as a symbol and a value."""
    symbol, top = gain or (partition.symbol("decrease", ENTROPY), formulas.decrease(ENTROPY, partition))
    bottom = formulas.split_information(ENTROPY, partition)
    named = Over(Named.of(symbol, top), Named.of(partition.symbol("split_information", ENTROPY), bottom))
    worked = estimate(lambda write: Over(write(top), write(bottom)), top / bottom, digits, quoted=[top])
    found = equation(partition.symbol("ratio", ENTROPY), [line(named), worked], top / bottom, digits)
    return replace(found, stacked=general, quotes=worked.decimals)


def branch_equations(
    criterion: Criterion, partition: Partition, digits: int, *, general: bool, full: bool, carried: int = 0
) -> list[Equation]:
    """Each branch's impurity, and then what they leave together."""
    last = over_branches(criterion, partition, digits, general=general, full=full, carried=carried)
    branches = range(len(partition.parts))[: None if full else MOST_TERMS]
    each = (group_equations(criterion, partition, at, full=full, carried=last.quotes) for at in branches)
    return [*(found for group in each for found in group), last]


def bare_result(symbol: str, value: Exact) -> Equation:
    return replace(equation(symbol, [], value, digits_for(value)), exactly=closed_form(value))
