"""Checks on what a caller passes, each with a message that names the argument."""

import math
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import TypeVar

import pandas as pd

from ._exact import as_typed
from ._messages import say, suggestion
from ._tables import Dataset, load

_Choice = TypeVar("_Choice", bound=str)


def dataset(data: object) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, pd.DataFrame):
        return load(data)
    raise TypeError(str(say("errors.not_a_table", kind=type(data).__name__)))


def one_of(argument: str, value: object, choices: Collection[_Choice]) -> _Choice:
    for choice in choices:
        if choice == value:
            return choice
    raise ValueError(
        str(say("errors.choice", argument=argument, value=value, suggestion=suggestion(value, choices)))
    )


def whole_number(argument: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(str(say("errors.whole_number", argument=argument, least=least, value=repr(value))))
    return int(value)


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool) and math.isfinite(value)


def size(argument: str, value: float | Fraction) -> Fraction:
    """A number that is not negative, as typed."""
    if not is_number(value) or value < 0:
        raise ValueError(str(say("errors.number", argument=argument, value=repr(value))))
    return as_typed(value if isinstance(value, Fraction | Decimal) else float(value))


def confidence_level(value: float) -> float:
    if not is_number(value) or not 0 < value < 1:
        raise ValueError(str(say("errors.confidence", value=repr(value))))
    return float(value)
