"""Cleaning cells. A column is reduced to its distinct cells first, so each is cleaned only once."""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from itertools import count
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import say

from .column import LARGEST_EXACT_INTEGER, MISSING, Column, Name, Value, code_type, recode
from .errors import TableError

QUESTION_MARKS = frozenset({"?", "？"})
GAPS = QUESTION_MARKS | {"", "NaN", "nan"}
DASHES = frozenset({"-", "–", "—", "−", "－", "--", "——"})

INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
# A terminal would obey these, and LaTeX stop at them.
_CONTROLS = "".join(chr(code) for code in (*range(32), *range(127, 160)) if not chr(code).isspace())
# Inside a word these two shape Persian, Indic scripts and emoji, so they go only from its ends.
_JOINERS = "\u200c\u200d"
_TIDY = str.maketrans("０１２３４５６７８９", "0123456789", INVISIBLE + _CONTROLS)
_POWERS_OF_TEN = np.array([float(10**power) for power in range(11)])
_SPACES = re.compile(r"[^\S\n]+")
_SAME_SIGN = str.maketrans(dict.fromkeys("−–—‐‑‒~〜", "-") | {"≤": "<=", "≥": ">="})
_SPACE_BY_A_SIGN = re.compile(r" (?=\W)|(?<=\W) ")
_ABBREVIATIONS = ({"y": "yes", "n": "no"}, {"t": "true", "f": "false"})
_NO_VALUE = frozenset({"na", "n/a", "#n/a", "<na>", "null"})


def clean(text: str) -> str:
    """Drop invisible characters and stray spaces, and narrow full-width digits. Nothing else changes."""
    if not (text.isascii() and text.isprintable() and "  " not in text):
        text = _SPACES.sub(" ", text.replace("\r\n", "\n").translate(_TIDY)).strip(_JOINERS + " \n")
    return text.strip()


def folded(value: Value) -> str:
    """The same for values that differ only in letter case, width, a dash, spaces by a sign or a full stop.

    >>> folded("31 – 40") == folded("31-40"), folded("Yes.") == folded("ｙｅｓ")
    (True, True)
    """
    plain = unicodedata.normalize("NFKC", str(value)).casefold().translate(_SAME_SIGN)
    return _SPACE_BY_A_SIGN.sub("", plain[:1] + plain[1:].rstrip(".。"))


def abbreviations_among(spellings: Collection[object]) -> dict[str, str]:
    """What y and n, or t and f, stand for, if these folded spellings are nothing but those answers."""
    for words in _ABBREVIATIONS:
        if set(spellings) <= {*words, *words.values()}:
            return words
    return {}


def has_signs(values: Sequence[Value]) -> bool:
    """Whether a dash among these values would be a minus."""
    return "+" in values or "＋" in values


def stands_for_no_value(value: Value) -> bool:
    """Whether a cell is what a program writes for a gap, such as NA. "None" is a word like any other."""
    return isinstance(value, str) and value.casefold() in _NO_VALUE


def scalar(cell: object) -> Value:
    """Whatever a cell may hold, as a JSON scalar."""
    if isinstance(cell, str):
        return clean(str(cell))
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, int | np.integer):
        return int(cell)
    if isinstance(cell, np.floating):
        return float(str(cell))
    if isinstance(cell, Real | Decimal):
        return float(cell)
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return clean(str(cell))


def is_null(cell: object) -> bool:
    """Whether a cell is None, NaN, or pandas' NA or NaT."""
    return cell is None or (not isinstance(cell, str) and str(cell).lower() in ("nan", "<na>", "nat"))


def is_scalar(thing: object) -> bool:
    """Whether this is one value, and not a collection of them."""
    return isinstance(thing, str) or not isinstance(thing, Iterable)


class Coder:
    """Gives each distinct cell a code, in the order in which they are met."""

    def __init__(self) -> None:
        self._code_of: dict[Any, int] = defaultdict(count().__next__)

    def codes(self, cells: Collection[Any]) -> NDArray[Any]:
        codes = np.fromiter(map(self._code_of.__getitem__, cells), dtype=np.int32, count=len(cells))
        return codes.astype(code_type(len(self._code_of)))

    @property
    def distinct(self) -> list[Any]:
        return list(self._code_of)


def gather(name: Name, cells: Collection[Any]) -> Column:
    """A column as it stands: numeric if it is an array of numbers, else its distinct cleaned cells."""
    numbers = as_floats(cells) if isinstance(cells, np.ndarray) else None
    if numbers is not None:
        return Column(name, "numeric", numbers)
    coder = Coder()
    try:
        codes = coder.codes(cells)
    except TypeError:
        raise TableError(say("tables.nested_cells", column=name)) from None
    return coded_column(name, codes, coder.distinct)


def coded_column(name: Name, codes: NDArray[Any], distinct: Sequence[object]) -> Column:
    """The column whose cells are these positions in `distinct`, or MISSING, once they are cleaned."""
    # Keyed by spelling, so that the number 1 and the text "1" are one value.
    positions: dict[str, int] = {}
    values: list[Value] = []
    recoded = []
    is_question = []
    for cell in distinct:
        value = "" if is_null(cell) else scalar(cell)
        spelling = str(value)
        if spelling not in positions and spelling not in GAPS:
            positions[spelling] = len(values)
            values.append(value)
        recoded.append(positions.get(spelling, MISSING))
        is_question.append(spelling in QUESTION_MARKS)
    asked = np.array([*is_question, False]).take(codes) if any(is_question) else None
    return Column(name, "nominal", recode(codes, recoded), tuple(values), asked=asked)


def as_floats(cells: NDArray[Any]) -> NDArray[np.float64] | None:
    """An array of numbers as float64. None for any other array, and for integers too long for a float."""
    if cells.dtype.kind == "f" and cells.dtype.itemsize < 8:
        return _widen(cells)
    if cells.dtype.kind == "f":
        return cells.astype(np.float64, copy=False)
    if cells.dtype.kind not in "iu":
        return None
    numbers = cells.astype(np.float64)
    return None if (np.abs(numbers) >= LARGEST_EXACT_INTEGER).any() else numbers


def _widen(narrow: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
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
            wide[rows[fits]] = rounded[fits]
            pending[rows[fits]] = False
            rows = rows[~fits]
            scale = scale[~fits] * 10
    wide[pending] = narrow[pending].astype(str).astype(np.float64)
    return wide
