"""Checks on what a caller passes, each with a message that names the argument."""

import math
import sys
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeVar

from dtnotes._exact import as_meant, exact_value
from dtnotes._messages import InputError, say

_Choice = TypeVar("_Choice", bound=str)


def one_of(argument: str, value: object, choices: Collection[_Choice]) -> _Choice:
    for choice in choices:
        if choice == value:
            return choice
    listed = say("common.choices", choices=list(choices))
    raise InputError(say("errors.choice", argument=argument, value=value, suggestion=listed))


def whole_number(argument: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise InputError(say("errors.whole_number", argument=argument, least=least, value=repr(value)))
    return min(int(value), 2**31)  # more than any table has rows, and small enough for NumPy


def is_list(thing: object) -> bool:
    """Whether it holds several things in an order. A text and a dict do not count."""
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes | Mapping)


def as_list(thing: Any) -> list[Any]:
    """Its items, or none if it is no list. Callers refuse both that and an empty list with one message."""
    return list(thing) if is_list(thing) else []


def is_number(value: object) -> bool:
    if isinstance(value, int | Fraction):
        return not isinstance(value, bool) and -sys.float_info.max <= value <= sys.float_info.max
    return isinstance(value, Real | Decimal) and math.isfinite(value)


def size(argument: str, value: float | Fraction) -> Fraction:
    """A number that is not negative. An irrational Calculation gives the float nearest to it."""
    if not is_number(value) or value < 0:
        raise InputError(say("errors.number", argument=argument, value=repr(value)))
    exact = exact_value(value)
    if exact is not None and exact.rational is not None:
        return exact.rational
    return as_meant(value if isinstance(value, Fraction | Decimal) else float(value))


def least_score(argument: str, value: float | Fraction) -> Fraction:
    """The same, but never above a Calculation, so that a score set as the least one still reaches it."""
    least = size(argument, value)
    exact = exact_value(value)
    if exact is not None and exact < least:
        return Fraction(str(math.nextafter(float(exact), 0)))
    return least


def confidence_level(value: float) -> float:
    if not is_number(value) or not 0 < value < 1:
        raise InputError(say("errors.confidence", value=repr(value)))
    return float(value)


def any_seed(value: object) -> int:
    if not isinstance(value, Integral):
        raise InputError(say("tables.bad_seed", seed=repr(value)))
    return int(value)
