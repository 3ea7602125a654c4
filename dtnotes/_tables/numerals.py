"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, −3, 1e-3."""

import math
import re
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .column import Value

DecimalMark: TypeAlias = Literal[".", ","]

# These are missing among numbers, and words among words.
NO_NUMBER = frozenset({"none", "na", "n/a", "#n/a", "<na>", "null", "nan", "-", "--", "–", "—", "."})

_SIGNS = str.maketrans("−–－＋．", "---+.")
_PLAIN = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf|infinity)", re.ASCII | re.IGNORECASE)
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d+)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d+)?"),
}
_GROUPING = {".": str.maketrans("", "", ", '’"), ",": str.maketrans("", "", ". '’")}


def number(value: Value, mark: DecimalMark = ".") -> float | None:
    """The number that a cell spells, correctly rounded, or None.

    >>> number("1,234.5"), number("1.234,5", ","), number("7O")
    (1234.5, 1234.5, None)
    """
    if isinstance(value, bool):
        return None
    text = str(value)
    if mark == "." and _PLAIN.fullmatch(text):
        return float(text)
    text = text.translate(_SIGNS).replace("∞", "inf")
    if _GROUPED[mark].fullmatch(text):
        text = text.translate(_GROUPING[mark])
    elif mark == "," and "." in text:
        return None
    text = text.replace(mark, ".")
    return float(text) if _PLAIN.fullmatch(text) else None


def stands_for_no_number(value: Value) -> bool:
    return isinstance(value, str) and value.casefold() in NO_NUMBER


def numbers(values: Sequence[Value], mark: DecimalMark) -> list[float | None]:
    """The same for many cells, with NaN for the likes of NA."""
    return [math.nan if stands_for_no_number(value) else number(value, mark) for value in values]


def decimal_marks(values: Sequence[Value]) -> tuple[DecimalMark, ...]:
    """The mark under which most of these cells are numbers. Both, if they tie and yet disagree."""
    marked = [value for value in values if isinstance(value, str) and ("," in value or "." in value)]
    failures_with_point = numbers(marked, ".").count(None)
    # Two failures settle nothing, but this spares a column of 100,000 decimals a second reading.
    if not failures_with_point and any(number(value, ",") is None for value in marked):
        return (".",)
    failures_with_comma = numbers(marked, ",").count(None)
    if failures_with_comma < failures_with_point:
        return (",",)
    if failures_with_comma == failures_with_point and any(map(reads_two_ways, marked)):
        return (".", ",")
    return (".",)


def reads_two_ways(value: Value) -> bool:
    """Whether this is like 1,234: a thousand and more in London, a little over one in Berlin."""
    with_point, with_comma = number(value, "."), number(value, ",")
    return with_point is not None and with_comma is not None and with_point != with_comma


def widen(narrow: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """Narrow floats as the shortest decimals that they stand for: float32 0.1 is 0.1, not 0.10000000149."""
    distinct, positions = np.unique(narrow, return_inverse=True)
    return distinct.astype(str).astype(np.float64)[positions]
