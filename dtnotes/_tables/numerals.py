"""Numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5, −3, 1e-3, $50, 125K."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from typing import Literal, TypeAlias

from .cells import clean
from .column import Value

DecimalMark: TypeAlias = Literal[".", ","]

# These are missing among numbers, and words among words.
NO_NUMBER = frozenset(
    {"none", "na", "n/a", "n.a.", "<na>", "null", "nan", "-", "--", "–", "—", "."}
    | {"unknown", "missing", "unk", "blank", "未知", "缺失", "不详", "不詳", "空"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}  # a spreadsheet's errors
)

_SCALES = {
    "k": 10**3,
    "K": 10**3,
    "千": 10**3,
    "万": 10**4,
    "萬": 10**4,
    "M": 10**6,
    "亿": 10**8,
    "億": 10**8,
}
_CURRENCY = r"[$€£¥￥₹]|R\$"
_UNIT = r"[%％℃°岁歲]|°[CF]|[kcm]?m|[km]?g|lbs?|km/h|mph|min|h|years?|yrs?|厘米|公里|千克|公斤|克|米"
_AMOUNT = re.compile(
    rf"(?P<sign>[-−]?)(?P<currency>{_CURRENCY})? ?(?P<digits>[-−+]?[\d.,' ]*\d) ?"
    rf"(?:(?P<unit>{_UNIT})|(?P<scale>[{''.join(_SCALES)}])? ?(?P<currency_after>{_CURRENCY}|元)?)"
)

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


def quantity(value: Value, mark: DecimalMark = ".") -> float | None:
    """The number that a cell spells, with or without a unit. A unit is dropped, and K or 万 multiplies.

    >>> quantity("125K"), quantity("$1,200"), quantity("80%"), quantity("7.5万元"), quantity("3rd")
    (125000.0, 1200.0, 80.0, 75000.0, None)
    """
    plain = number(value, mark)
    if plain is not None or not isinstance(value, str):
        return plain
    amount = _AMOUNT.fullmatch(value)
    if amount is None:
        return None
    size = number(amount["sign"] + amount["digits"], mark)
    if size is None or amount["scale"] is None:
        return size
    return float(Decimal(repr(size)) * _SCALES[amount["scale"]])


def quantities(values: Sequence[Value], mark: DecimalMark) -> list[float | None]:
    """The same for many cells, with NaN for the likes of NA."""
    return [math.nan if stands_for_no_number(value) else quantity(value, mark) for value in values]


def unit_of(value: Value) -> str | None:
    """The unit of a cell such as $50 or 80%. It is "" for 125K, and None for a plain number or a word."""
    amount = _AMOUNT.fullmatch(value) if isinstance(value, str) else None
    if amount is None:
        return None
    unit = amount["unit"] or amount["currency"] or amount["currency_after"]
    if unit is None:
        return "" if amount["scale"] else None
    return unit.removesuffix("s")


def decimal_marks(values: Sequence[Value]) -> tuple[DecimalMark, ...]:
    """The mark under which most of these cells are numbers. Both, if they tie and yet disagree."""
    marked = [value for value in values if isinstance(value, str) and ("," in value or "." in value)]
    with_point = _failures(marked, ".", most=len(marked))
    with_comma = _failures(marked, ",", most=with_point + 1)
    if with_comma == with_point and any(map(reads_two_ways, marked)):
        return (".", ",")
    return (",",) if with_comma < with_point else (".",)


def _failures(values: Sequence[Value], mark: DecimalMark, most: int) -> int:
    """How many values are no number under this mark. The count stops at `most`."""
    failing = (value for value in values if quantity(value, mark) is None)
    return len(list(islice(failing, most)))


def evident_mark(cells: Sequence[str]) -> DecimalMark | None:
    """The decimal mark of a table, if some cell is a number under only one of the two."""
    marks: tuple[DecimalMark, ...] = (",", ".")
    telling = [cell for cell in cells if ("," in cell or "." in cell) and not reads_two_ways(cell)]
    for mark in marks:
        if any(number(cell, mark) is not None for cell in telling):
            return mark
    return None


def decimal_mark(rows: Sequence[Sequence[str]], separator: str) -> DecimalMark | None:
    """How a file writes decimals, as far as its separator and its first rows show."""
    if separator == ",":
        return "."
    cells = [clean(cell) for row in rows for cell in row if "," in cell or "." in cell]
    # Spreadsheets write semicolons because the comma is taken.
    is_european = separator == ";" and any("," in cell and reads_two_ways(cell) for cell in cells)
    mark = evident_mark(cells)
    if mark is None and is_european:
        return ","
    return mark


def reads_two_ways(value: Value) -> bool:
    """Whether this is like 1,234: a thousand and more in London, a little over one in Berlin."""
    with_point, with_comma = quantity(value, "."), quantity(value, ",")
    return with_point is not None and with_comma is not None and with_point != with_comma
