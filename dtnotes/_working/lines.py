"""Turning exact values into the lines of an equation."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import groupby

from dtnotes._engine.criteria import Count
from dtnotes._exact import Exact, rounded, total
from dtnotes._exact.number import ONE
from dtnotes._messages import Math
from dtnotes._model.numbers import LONGEST_DENOMINATOR, decimals

from .expressions import Figure, Log2, Minus, Over, Plus, Shown, Square, Times
from .steps import Equation, Line

Writer = Callable[[Exact], Shown]

_SPARE_DIGITS = 6


def figure(value: Exact, digits: int) -> Figure:
    shown, is_rounded = decimals(value, digits)
    return Figure.of(shown, rounded=is_rounded)


def fraction(value: Fraction | int) -> Shown:
    size = abs(Fraction(value))
    shown = Figure.of(size.numerator)
    shown = shown if size.denominator == 1 else Over(shown, Figure.of(size.denominator))
    return Minus(shown) if value < 0 else shown


def fraction_or_figure(value: Exact, digits: int) -> Shown:
    rational = value.rational
    if rational is not None and rational.denominator <= LONGEST_DENOMINATOR:
        return fraction(rational)
    return figure(value, digits)


def amount(count: Count, digits: int = 3) -> Shown:
    """A weight. A float has decimals to spare beyond `digits`, so that its line still adds up."""
    if isinstance(count, float):
        return figure(Exact.of(count), max(digits + 2, digits - Decimal(count).adjusted()))
    return fraction(count)


def shares(parts: Iterable[Count], whole: Count | None = None, digits: int = 3) -> list[Shown]:
    """Each part over the whole, unreduced. Fractional rows are first put over one denominator."""
    parts = list(parts)
    whole = sum(parts) if whole is None else whole
    if isinstance(whole, float):
        digits += 2 * (whole < 10)  # the less the whole, the more a part's last decimal counts
        return [Over(amount(part, digits), amount(whole, digits)) for part in parts]
    scale = math.lcm(*(Fraction(part).denominator for part in [*parts, whole]))
    return [Over(Figure.of(int(part * scale)), Figure.of(int(whole * scale))) for part in parts]


def added(terms: Iterable[Shown]) -> Shown:
    terms = list(terms) or [Figure.of(0)]
    return terms[0] if len(terms) == 1 else Plus(*terms)


def line(formula: Shown | str) -> Line:
    """A line of a formula, or of TeX for a general one."""
    if isinstance(formula, str):
        return Line("=", Math(formula))
    return Line("≈" if formula.is_rounded else "=", formula)


def _decimals_to_print(value: Exact, digits: int, carried: int) -> list[int]:
    """A result's own decimals and those that it is carried on with. The last rounds to the others.

    That can take one more: 0.47549 is 0.475, although 0.4755 would be 0.476.
    """
    least, most = sorted([digits, carried or digits])
    longest = most
    while least < most and any(
        rounded(Fraction(rounded(value, longest)), at) != rounded(value, at) for at in (least, most)
    ):
        longest += 1
    return sorted({least, most, longest})


def _nearly_half(value: Exact, decimals: int) -> bool:
    """Whether it takes several more decimals to see which way the value rounds, as with 0.2467498."""
    return 0 < abs(float(abs(value.approximation(decimals + 25)) * 10**decimals % 1) - 0.5) <= 0.05


def _value(formula: Shown) -> Fraction | None:
    """What a line's printed figures come to. None if that is no number, as when they divide by 0.000."""
    if isinstance(formula, Figure):
        return Fraction(int(formula.args[0]), 10 ** int(formula.args[1]))
    if not isinstance(formula, Plus | Minus | Times | Over | Square):
        value = formula.doit()  # SymPy is slow, so it is left the roots and logarithms
        return Fraction(str(value if value.is_Rational else value.evalf(30))) if value.is_real else None
    parts = [part for part in map(_value, formula.args) if part is not None]
    if len(parts) < len(formula.args) or (isinstance(formula, Over) and not parts[1]):
        return None
    return Fraction(sum(parts) if isinstance(formula, Plus) else formula.value(*parts))


def _addends(formula: Shown) -> list[Fraction | None]:
    return list(map(_value, formula.args if isinstance(formula, Plus) else [formula]))


def _leads_to(formula: Shown, below: Line) -> bool:
    """Whether each term rounds to the one below it. If those are fewer, their first is a sum of several."""
    assert isinstance(below.formula, Shown)
    terms, figures = ([each or 0 for each in _addends(side)] for side in (formula, below.formula))
    several = len(terms) - len(figures) + 1
    pairs = zip([sum(terms[:several]), *terms[several:]], figures, strict=True)
    return all(rounded(term, below.decimals) == rounded(shown, below.decimals) for term, shown in pairs)


def estimate(
    build: Callable[[Writer], Shown],
    result: Exact,
    digits: int,
    write: Callable[[Exact, int], Shown] = figure,
    *,
    carried: int = 0,
    below: Line | None = None,
    quoted: Sequence[Exact] = (),
) -> Line:
    """A line of rounded numbers, with as many decimals as it takes to give the result and the line `below`.

    `build` is handed the function that writes each number. A later equation uses `carried` decimals of the
    result. `quoted` are results that earlier equations must be worked far enough to give.
    """
    printed = _decimals_to_print(result, digits, carried)
    wanted = [rounded(result, each) for each in printed]
    for count in range(printed[-1], printed[-1] + _SPARE_DIGITS):
        formula = build(partial(_written, write, count))
        if not formula.is_rounded:
            break
        value = _value(formula)
        gives_result = value is not None and [rounded(value, each) for each in printed] == wanted
        if count > 3 and any(_nearly_half(each, count) for each in quoted):
            continue
        if gives_result and (below is None or _leads_to(formula, below)):
            break
    return replace(line(formula), decimals=count)


def _written(write: Callable[[Exact, int], Shown], count: int, value: Exact) -> Shown:
    return write(value, count)


def in_two_steps(
    build: Callable[[Writer], Shown], terms: Sequence[Exact], digits: int, *, carried: int = 0
) -> list[Line]:
    """A sum of products, and then the `terms` that they come to, each following from the line above."""
    result = total(terms)
    below = estimate(lambda write: added(map(write, terms)), result, digits, carried=carried)
    return [estimate(build, result, digits, carried=carried, below=below), below]


def _text(line: Line) -> str:
    return line.formula.tex if isinstance(line.formula, Math) else line.formula.write(tex=True)


def concluded(
    lines: Iterable[Line], value: Exact, digits: int, *, as_fraction: bool = False, carried: int = 0
) -> list[Line]:
    """The lines and then the result, leaving out any line that repeats the one after it.

    If a later equation uses more decimals of the result, `carried`, they are printed before it is rounded.
    """
    write = fraction_or_figure if as_fraction else figure
    most = _decimals_to_print(value, digits, carried)[-1]
    longest = write(value, digits if rounded(value, most) == rounded(value, digits) else most)
    return [
        list(same)[-1] for _, same in groupby([*lines, line(longest), line(figure(value, digits))], _text)
    ]


def equation(
    symbol: str, lines: Iterable[Line], value: Exact, digits: int, as_fraction: bool = False, carried: int = 0
) -> Equation:
    return Equation(Math(symbol), concluded(lines, value, digits, as_fraction=as_fraction, carried=carried))


def closed_form(value: Exact) -> Shown | None:
    """Such as log₂3 − 2/3, where it is as short as that and says more than the decimals."""
    if value.rational is not None:
        short = value.rational.denominator <= 99 and decimals(value, 3)[1]
        return fraction(value.rational) if short else None
    if (
        value.bottom != ONE
        or len(value.top) > 2
        or any(len(p) > 1 or min(p, default=0) < 0 or c.denominator > 99 for p, c in value.top.items())
    ):
        return None
    terms = []
    for primes, coefficient in sorted(value.top.items(), key=lambda term: (term[1] < 0, term[0])):
        term = fraction(abs(Fraction(coefficient)))
        if primes:
            logarithm = Log2(Figure.of(primes[0]))
            term = logarithm if abs(coefficient) == 1 else Times(term, logarithm)
        terms.append(Minus(term) if coefficient < 0 else term)
    return added(terms)
