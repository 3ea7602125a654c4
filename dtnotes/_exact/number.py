"""A number that entropies, gains, gain ratios, Gini indices and standard deviations all fit in, unrounded.

It is a quotient of two polynomials in logarithms of primes and square roots, with rational coefficients.
log₂ 12 is 2 + log₂ 3, written {(): 2, (3,): 1}. A negative factor stands for a root: √12 is 2·√3, written
{(-3,): 2}. Whole numbers factor in only one way, so two such sums are equal exactly when their coefficients
are. Products appear only when gain ratios are cross-multiplied.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property, lru_cache, singledispatch, total_ordering
from typing import TypeAlias

Polynomial: TypeAlias = dict[tuple[int, ...], Fraction | int]

ONE: Polynomial = {(): 1}
# Logarithms are slow. Taking at least this many digits lets ranking and printing share the cached ones.
_USUAL_DIGITS = 40
# Squares are sought among the factors up to this. A sum of squares can be too long to factor any further.
_LARGEST_FACTOR = 2000
# A sum that cancels to this many digits is 0. Only a root that still hides a square can lead to one.
_MOST_DIGITS = 2000

Operand: TypeAlias = "Exact | Fraction | int | float"


@lru_cache(maxsize=65536)
def _log2_of(whole: int) -> Polynomial:
    powers: Polynomial = {}
    prime = 2
    while whole > 1:
        odd = range(prime | 1, math.isqrt(whole) + 1, 2)
        prime = next((each for each in odd if not whole % each), whole) if whole % 2 else 2
        factor = () if prime == 2 else (prime,)
        powers[factor] = powers.get(factor, 0) + 1
        whole //= prime
    return powers


@lru_cache(maxsize=8192)
def _root_of(whole: int) -> Polynomial:
    """The square root of a positive whole number, with its square factors taken outside."""
    outside = inside = 1
    for factor in range(2, _LARGEST_FACTOR):
        if factor**3 > whole:
            break  # what is left is a prime, a product of two, or a square
        while whole % factor**2 == 0:
            outside, whole = outside * factor, whole // factor**2
        if whole % factor == 0:
            inside, whole = inside * factor, whole // factor
    root = math.isqrt(whole)
    outside, inside = (outside * root, inside) if root**2 == whole else (outside, inside * whole)
    return {() if inside == 1 else (-inside,): outside}


def combine(weighted: Iterable[tuple[Fraction | int, Polynomial]]) -> Polynomial:
    """The sum of weight × polynomial, with no zero coefficient left in it."""
    result: Polynomial = {}
    for weight, polynomial in weighted:
        # Even times 1 and plus 0 are slow with Fractions.
        terms = polynomial.items() if weight == 1 else [(p, weight * c) for p, c in polynomial.items()]
        for primes, term in terms:
            result[primes] = result[primes] + term if primes in result else term
    return {primes: coefficient for primes, coefficient in result.items() if coefficient}


def _multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    if right.keys() == ONE.keys():  # a rational number
        return left if right == ONE else combine([(right[()], left)])
    return combine(
        (weight * coefficient, _product(factors, others))
        for factors, weight in left.items()
        for others, coefficient in right.items()
    )


def _product(left: tuple[int, ...], right: tuple[int, ...]) -> Polynomial:
    """Two terms' factors together. Each has at most one root, which sorts first, and so does the result."""
    factors = tuple(sorted(left + right))
    if len(factors) < 2 or factors[1] > 0:
        return {factors: 1}
    return {root + factors[2:]: outside for root, outside in _root_of(factors[0] * factors[1]).items()}


@lru_cache(maxsize=64)
def _ln2(precision: int) -> Decimal:
    return Context(prec=precision).ln(2)


@lru_cache(maxsize=65536)
def _decimal(factor: int, precision: int) -> Decimal:
    context = Context(prec=precision)
    return context.sqrt(-factor) if factor < 0 else context.divide(context.ln(factor), _ln2(precision))


def _approximate(polynomial: Polynomial, digits: int) -> Fraction:
    """The value, right to so many significant digits however much its terms cancel."""
    if not any(polynomial):
        return Fraction(polynomial.get((), 0))
    precision = max(digits, _USUAL_DIGITS) + 15
    while precision < digits + _MOST_DIGITS:
        with localcontext(Context(prec=precision)):
            terms = [
                math.prod(
                    (_decimal(factor, precision) for factor in factors),
                    start=Decimal(coefficient.numerator) / coefficient.denominator,
                )
                for factors, coefficient in polynomial.items()
            ]
            value = sum(terms, Decimal(0))
            if abs(value) > sum(map(abs, terms), Decimal(0)).scaleb(digits + 5 - precision):
                return Fraction(value)
        precision *= 2
    return Fraction(0)


def _sign(polynomial: Polynomial) -> int:
    value = _approximate(polynomial, 1)
    return (value > 0) - (value < 0)


@total_ordering
@dataclass(frozen=True, eq=False)
class Exact:
    """A quotient of two sums of logarithms and roots. The bottom is positive, and 1 except in a gain ratio.

    >>> log2(6) - log2(3) == 1
    True
    >>> (log2(9) / log2(27)).rational
    Fraction(2, 3)
    """

    top: Polynomial
    bottom: Polynomial = field(default_factory=lambda: ONE)

    @staticmethod
    def of(number: Operand) -> "Exact":
        if isinstance(number, Exact):
            return number
        return Exact({(): Fraction(number) if isinstance(number, float) else number} if number else {})

    def _plus(self, weight: int, other: "Exact") -> "Exact":
        if self.bottom == other.bottom:
            return Exact(combine([(1, self.top), (weight, other.top)]), self.bottom)
        top = combine([(1, _multiply(self.top, other.bottom)), (weight, _multiply(other.top, self.bottom))])
        return Exact(top, _multiply(self.bottom, other.bottom))

    def __add__(self, other: Operand) -> "Exact":
        return self._plus(1, Exact.of(other))

    def __sub__(self, other: Operand) -> "Exact":
        return self._plus(-1, Exact.of(other))

    def __mul__(self, other: Operand) -> "Exact":
        other = Exact.of(other)
        return Exact(_multiply(self.top, other.top), _multiply(self.bottom, other.bottom))

    def __truediv__(self, other: Operand) -> "Exact":
        other = Exact.of(other)
        if not other:
            raise ZeroDivisionError("division by zero")
        if (rational := other.rational) is not None:
            return Exact(combine([(1 / rational, self.top)]), self.bottom)
        flip = _sign(other.top)
        return self * Exact(combine([(flip, other.bottom)]), combine([(flip, other.top)]))

    def __neg__(self) -> "Exact":
        return self * -1

    def __abs__(self) -> "Exact":
        return self * _sign(self.top)

    def __bool__(self) -> bool:
        return bool(self.top)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Exact | Fraction | int | float):
            return NotImplemented
        return not self - other

    def __lt__(self, other: Operand) -> bool:
        other = Exact.of(other)
        if not math.isclose(self._float, other._float, rel_tol=1e-12, abs_tol=1e-300):
            return self._float < other._float
        return _sign((self - other).top) < 0

    def __hash__(self) -> int:
        rational = self.rational
        return hash(float(self) if rational is None else rational)

    def __float__(self) -> float:
        return self._float

    @cached_property
    def _float(self) -> float:
        value = self.approximation(25)
        try:
            return float(value)
        except OverflowError:
            return math.inf if value > 0 else -math.inf

    @property
    def rational(self) -> Fraction | None:
        """The value as a fraction, if the logarithms and roots cancel."""
        if self.bottom == ONE:
            return None if any(self.top) else Fraction(self.top.get((), 0))
        primes, coefficient = next(iter(self.bottom.items()))
        ratio = Fraction(self.top.get(primes, 0)) / coefficient
        return ratio if self.top == combine([(ratio, self.bottom)]) else None

    def approximation(self, digits: int) -> Fraction:
        """The value itself if it is rational, else a fraction that is right to so many digits."""
        return self._usual if digits <= _USUAL_DIGITS else self._approximation(digits)

    @cached_property
    def _usual(self) -> Fraction:
        return self._approximation(_USUAL_DIGITS)

    def _approximation(self, digits: int) -> Fraction:
        rational = self.rational
        if rational is not None:
            return rational
        top = _approximate(self.top, digits)
        return top if self.bottom == ONE else top / _approximate(self.bottom, digits)


@singledispatch
def exact_value(number: object) -> Exact | None:
    """The Exact inside a number, or None if it has none. `Calculation` registers itself here."""
    return None


def log2(number: Fraction | int | float) -> Exact:
    """The logarithm of a positive number. A float has been rounded already, so its logarithm is too."""
    if isinstance(number, float):
        return Exact.of(math.log2(number))
    return Exact(combine([(1, _log2_of(number.numerator)), (-1, _log2_of(number.denominator))]))


def sqrt(number: Fraction | int | float) -> Exact:
    """The square root of a number that is not negative. That of a float is rounded, as the float was.

    >>> sqrt(8) + sqrt(Fraction(1, 2)) == sqrt(Fraction(25, 2))
    True
    """
    if isinstance(number, float) or not number:
        return Exact.of(math.sqrt(number))
    return Exact(_root_of(number.numerator)) * Exact(_root_of(number.denominator)) / number.denominator


def total(numbers: Iterable[Exact]) -> Exact:
    """The sum of numbers that are not quotients, in one pass."""
    return Exact(combine((1, number.top) for number in numbers))
