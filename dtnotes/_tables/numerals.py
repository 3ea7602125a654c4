"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, −3, 1e-3."""

import math
import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .column import Value

DecimalMark: TypeAlias = Literal[".", ","]

# These are missing among numbers, and words among words.
NO_NUMBER = frozenset(
    {"none", "na", "n/a", "<na>", "null", "nan", "-", "--", "–", "—", "."}
    | {
        "#n/a",
        "#div/0!",
        "#value!",
        "#ref!",
        "#name?",
        "#num!",
        "#null!",
    }  # as in the workbook they came from
)

_POWERS_OF_TEN = np.array([float(10**power) for power in range(11)])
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
    with_point = _failures(marked, ".", most=len(marked))
    with_comma = _failures(marked, ",", most=with_point + 1)
    if with_comma == with_point and any(map(reads_two_ways, marked)):
        return (".", ",")
    return (",",) if with_comma < with_point else (".",)


def _failures(values: Sequence[Value], mark: DecimalMark, most: int) -> int:
    return sum(1 for _ in islice((value for value in values if number(value, mark) is None), most))


def evident_mark(cells: Sequence[str]) -> DecimalMark | None:
    """The decimal mark of a table, if some cell is a number under only one of the two."""
    marks: tuple[DecimalMark, ...] = (",", ".")
    telling = [cell for cell in cells if ("," in cell or "." in cell) and not reads_two_ways(cell)]
    return next((mark for mark in marks if any(number(cell, mark) is not None for cell in telling)), None)


def reads_two_ways(value: Value) -> bool:
    """Whether this is like 1,234: a thousand and more in London, a little over one in Berlin."""
    with_point, with_comma = number(value, "."), number(value, ",")
    return with_point is not None and with_comma is not None and with_point != with_comma


def widen(narrow: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """Narrow floats as the shortest decimals that they stand for: float32 0.1 is 0.1, not 0.10000000149."""
    wide = narrow.astype(np.float64)
    pending = np.isfinite(wide) & (wide != 0)
    if narrow.dtype == np.float32:
        # Printing is slow, so try rounding to 6, 7, 8 and 9 digits. In this range every step is exact
        # but the division, which is correctly rounded.
        rows = np.flatnonzero((np.abs(wide) > 1e-4) & (np.abs(wide) < 1e6))
        scale = _POWERS_OF_TEN[5 - np.floor(np.log10(np.abs(wide[rows]))).astype(np.intp)]
        for _ in range(4):
            rounded = np.rint(wide[rows] * scale) / scale
            fits = rounded.astype(np.float32) == narrow[rows]
            wide[rows[fits]], pending[rows[fits]] = rounded[fits], False
            rows, scale = rows[~fits], scale[~fits] * 10
    wide[pending] = narrow[pending].astype(str).astype(np.float64)
    return wide
