"""Sums of products of logarithms of primes, with rational coefficients.

log₂ 12 is 2 + log₂ 3, written {(): 2, (3,): 1}. Whole numbers factor in only one way, so two sums of
logarithms are equal exactly when their coefficients are. Products appear only when gain ratios are
cross-multiplied.
"""

import math
from collections.abc import Iterable
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

Polynomial: TypeAlias = dict[tuple[int, ...], Fraction | int]

ONE: Polynomial = {(): 1}
# Logarithms are slow. Taking at least this many digits lets ranking and printing share the cached ones.
_USUAL_DIGITS = 40


@lru_cache(maxsize=65536)
def log2_of(whole: int) -> Polynomial:
    powers: Polynomial = {}
    prime = 2
    while whole > 1:
        if prime * prime > whole:
            prime = whole
        if whole % prime:
            prime += 1
        else:
            factor = () if prime == 2 else (prime,)
            powers[factor] = powers.get(factor, 0) + 1
            whole //= prime
    return powers


def combine(weighted: Iterable[tuple[Fraction | int, Polynomial]]) -> Polynomial:
    """The sum of weight × polynomial, with no zero coefficient left in it."""
    result: Polynomial = {}
    for weight, polynomial in weighted:
        # Even times 1 and plus 0 are slow with Fractions.
        terms = polynomial.items() if weight == 1 else [(p, weight * c) for p, c in polynomial.items()]
        for primes, term in terms:
            result[primes] = result[primes] + term if primes in result else term
    return {primes: coefficient for primes, coefficient in result.items() if coefficient}


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    if right == ONE:
        return left
    return combine(
        (weight, {tuple(sorted(primes + others)): coefficient for others, coefficient in right.items()})
        for primes, weight in left.items()
    )


@lru_cache(maxsize=64)
def _ln2(precision: int) -> Decimal:
    return Context(prec=precision).ln(2)


@lru_cache(maxsize=65536)
def _decimal_log2(prime: int, precision: int) -> Decimal:
    context = Context(prec=precision)
    return context.divide(context.ln(prime), _ln2(precision))


def approximate(polynomial: Polynomial, digits: int) -> Fraction:
    """The value, right to so many significant digits however much its terms cancel."""
    if not any(polynomial):
        return Fraction(polynomial.get((), 0))
    precision = max(digits, _USUAL_DIGITS) + 15
    while True:
        with localcontext(Context(prec=precision)):
            terms = [
                math.prod(
                    (_decimal_log2(prime, precision) for prime in primes),
                    start=Decimal(coefficient.numerator) / coefficient.denominator,
                )
                for primes, coefficient in polynomial.items()
            ]
            value = sum(terms, Decimal(0))
            if abs(value) > sum(map(abs, terms), Decimal(0)).scaleb(digits + 5 - precision):
                return Fraction(value)
        precision *= 2


def sign(polynomial: Polynomial) -> int:
    value = approximate(polynomial, 1)
    return (value > 0) - (value < 0)
