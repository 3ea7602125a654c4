"""Numbers in words and tables. Rounding happens here and in `lines`, and only for display."""

from decimal import Decimal
from fractions import Fraction

from dtnotes._engine.criteria import Count
from dtnotes._exact import Exact, decimal_text, digits_to_tell_apart, rounded

# A fraction with a longer denominator tells a reader less than its decimals do.
LONGEST_DENOMINATOR = 9999


def decimals(value: Exact, digits: int) -> tuple[Decimal, bool]:
    """The value to so many decimals, and whether that is rounded. If not, it has no trailing zeros."""
    shown = rounded(value, digits)
    return (shown, True) if value != Fraction(shown) else (Decimal(decimal_text(shown)), False)


def digits_for(*values: Exact, tolerance: float = 0) -> int:
    """Enough decimals to tell these values from each other and from 0, and for two significant digits."""
    largest = max((abs(float(value)) for value in values), default=0)
    significant = 1 - Decimal(largest).adjusted() if largest > tolerance else 0
    return max(significant, digits_to_tell_apart([Exact.of(0), *values], tolerance))


def figure_text(value: Exact | Fraction | float, digits: int = 3) -> str:
    """
    >>> figure_text(Fraction(2, 3)), figure_text(Fraction(-1, 4))
    ('0.667', '−0.25')
    """
    if isinstance(value, float):
        value = Fraction(f"{value:.12g}")  # so that 0.1 + 0.2 counts as 0.3
    return format(decimals(Exact.of(value), digits)[0], "f").replace("-", "−")


def score_text(value: Exact, digits: int, *, as_fraction: bool = False) -> str:
    """
    >>> score_text(Exact.of(Fraction(4, 15)), 3, as_fraction=True)
    '4/15 ≈ 0.267'
    """
    rational = value.rational
    if as_fraction and rational is not None and 1 < rational.denominator <= LONGEST_DENOMINATOR:
        return f"{rational} {'≈' if decimals(value, digits)[1] else '='} {figure_text(value, digits)}"
    return format(rounded(value, digits), "f").replace("-", "−") if value else "0"


def count_text(count: Count) -> str:
    """A weight: whole, a fraction, or if it is a float, to two decimals."""
    if isinstance(count, float):
        return figure_text(count, 2) if count >= 0.005 or not count else f"{count:.1g}"
    return str(count)


def share_text(part: float, whole: float) -> str:
    """
    >>> share_text(5, 7), share_text(1, 2)
    ('5/7 ≈ 71.4%', '1/2 = 50%')
    """
    percent = Exact.of(part) * 100 / whole
    relation = "≈" if decimals(percent, 1)[1] else "="
    return f"{count_text(float(part))}/{count_text(float(whole))} {relation} {figure_text(percent, 1)}%"
