"""What people write on a tree's branches and at its leaves: "< 80K", "Single, Divorced", {"yes": 4}."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from dtnotes._engine.nodes import StrictThreshold
from dtnotes._support.arguments import is_number
from dtnotes._tables.cells import folded
from dtnotes._tables.numerals import number, quantity

SIGN = r"<=|>=|=<|=>|[≤⩽≦≥⩾≧<>]"
_PLAIN_SIGNS = {"≤": "<=", "⩽": "<=", "≦": "<=", "=<": "<=", "≥": ">=", "⩾": ">=", "≧": ">=", "=>": ">="}
_OPPOSITE = {"<=": ">", "<": ">=", ">": "<=", ">=": "<"}
_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?")
_QUESTION = re.compile(rf"(?P<feature>.+?) *(?P<sign>{SIGN}|==?) *(?P<value>[^<>=?？]+?) *[?？]?")
_RANGE = r"[(\[][^()\[\]]+[)\]]"
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_BRACKET_SIGNS = {"[": ">=", "(": ">", "]": "<=", ")": "<"}
# "Single or Divorced" is two values, and "3 or more" is one.
_OR = r"(?: or |或者?)(?!more|less|fewer|over|under|above|below|\w+er$|以[上下]|更)"
# A second feature and its sign, as in "< 5 and y < 2".
_SECOND_CONDITION = re.compile(r"(?i)(?:\s(?:and|or)\s|[∧∨且或]|&&|\|\|)\s*[^\s<>=≤≥≠!][^<>=≤≥≠]*[<>=≤≥≠]")
_YES = frozenset({"yes", "y", "true", "t", "是"})
_NO = frozenset({"no", "n", "false", "f", "否"})


@dataclass(frozen=True)
class Leaf:
    """A leaf with all that was said of it."""

    label: Any = None
    counts: Mapping[Any, float] | None = None  # by class
    rows: float | None = None  # in a regression, with their squared `error`
    error: float | None = None
    is_class: bool | None = None  # whether its label is a class or a quantity, if that was said

    @property
    def answer(self) -> Any:
        """Its label, or else the class that it has most of. None if there is no one such class."""
        if self.label is not None or not self.counts:
            return self.label
        most = max(self.counts.values())
        commonest = [name for name, count in self.counts.items() if count == most]
        return commonest[0] if len(commonest) == 1 else None


def are_counts(typed: object) -> bool:
    """Whether a node is a dict of class counts. A test has dicts where this has numbers."""
    return isinstance(typed, Mapping) and bool(typed) and all(map(is_number, typed.values()))


class Side(NamedTuple):
    """One side of a threshold."""

    sign: str  # <, <=, > or >=
    number: Decimal

    @property
    def is_low(self) -> bool:
        return self.sign.startswith("<")

    @property
    def threshold(self) -> Decimal:
        return StrictThreshold(self.number) if self.sign in ("<", ">=") else self.number


def side_of(key: object) -> Side | None:
    """The sign and the number of a branch, if it has them.

    >>> side_of("≥ 80K"), side_of("sunny")
    (Side(sign='>=', number=Decimal('80000')), None)
    """
    if not isinstance(key, str):
        return None
    text = "".join(unicodedata.normalize("NFKC", key).replace("−", "-").split())
    found = re.fullmatch(f"({SIGN})(.+)", text)
    if found is None:
        return None
    sign = _PLAIN_SIGNS.get(found[1], found[1])
    if _DECIMAL.fullmatch(found[2]):
        return Side(sign, Decimal(found[2]))
    size = quantity(found[2])
    if size is None:
        return None
    return Side(sign, Decimal(repr(size).removesuffix(".0")))


def bounds_of(condition: object) -> list[Side] | None:
    """From "< 1", (">= 0", "< 1"), ">= 0, < 1", "[0, 1)" or "0 <= x < 1". None if it names values."""
    parts: list[Any] = [condition]
    if isinstance(condition, list | tuple):
        parts = list(condition)
    elif isinstance(condition, str):
        parts = _comparisons_in(condition)
    bounds = [side for side in map(side_of, parts) if side is not None]
    if not bounds or len(bounds) < len(parts):
        return None
    return bounds


def _comparisons_in(text: str) -> list[str]:
    """Each as a sign and what follows it.

    >>> _comparisons_in("[0,1)"), _comparisons_in("0<=x<1"), _comparisons_in(">=0 and <1")
    (['>=0', '<1'], ['>=0', '<1'], ['>=0', '<1'])
    """
    interval = re.fullmatch(r"([\[(])([^,]+),([^,]+)([\])])", text.strip())
    if interval is not None:
        opening, low, high, closing = interval.groups()
        return [_BRACKET_SIGNS[opening] + low, _BRACKET_SIGNS[closing] + high]
    between = re.fullmatch(rf"([^<>≤≥=]+)({SIGN})[^<>≤≥=]+({SIGN})([^<>≤≥=]+)", text)
    if between is not None:
        left, left_sign, right_sign, right = between.groups()
        return [_TURNED[_PLAIN_SIGNS.get(left_sign, left_sign)] + left, right_sign + right]
    return re.split(rf"\s*(?:,|and|&|且)\s*(?={SIGN})", text)


def span_of(condition: object) -> list[Side] | None:
    """The same, but also from what is a range only beside a comparison: "31..40", "31-40" or 5."""
    bounds = bounds_of(condition)
    if bounds is not None or not (isinstance(condition, str) or is_number(condition)):
        return bounds
    ends = re.split(r"(?<=[^-\s.]) *(?:\.{2,3}|[-–—~～…]| to |到|至) *", str(condition))
    if len(ends) > 2:
        return None
    return bounds_of([f">= {ends[0]}", f"<= {ends[-1]}"])


def has_second_condition(key: str) -> bool:
    return _SECOND_CONDITION.search(key) is not None


def values_of(key: object, whole: Iterable[Any] = ()) -> list[Any]:
    """The values that a branch lists. A range, a number and any of `whole` are one, whatever they hold.

    >>> values_of("Single, Divorced"), values_of("{a}"), values_of("(1, 2]"), values_of("$1,000")
    (['Single', 'Divorced'], ['a'], ['(1, 2]'], ['$1,000'])
    >>> values_of("a or b or c"), values_of("tea or coffee", whole=["Tea or coffee"])
    (['a', 'b', 'c'], ['tea or coffee'])
    """
    if isinstance(key, tuple | frozenset):
        return list(key)
    if not isinstance(key, str):
        return [key]
    values = _listed_in(key)
    if values != [key] and folded(key) in map(folded, whole):
        return [key]
    return values


def _listed_in(text: str) -> list[str]:
    words = re.split(_OR, text, flags=re.IGNORECASE)
    if all(re.fullmatch(r"\w+", word) for word in words):
        return words
    if re.fullmatch(rf"{_RANGE}(?: *, *{_RANGE})+", text):
        return re.findall(_RANGE, text)

    listed = text
    bracketed = re.fullmatch(r"[{(](.+)[)}]", text)
    if bracketed is not None:
        listed = bracketed[1]
    elif text.startswith(("(", "[")) or re.search(r"\d,\d{3}(?!\d)", text):
        return [text]  # a range, or a number in thousands
    values = [value.strip() for value in re.split("[,，、]", listed)]
    return values if all(values) else [text]


def other_than(key: object, whole: Iterable[Any] = ()) -> list[Any] | None:
    """The values that a branch such as "≠ sunny" leaves out."""
    if not isinstance(key, str):
        return None
    found = re.fullmatch(r"(?:!=|≠|∉) *(.+)", key)
    if found is None:
        return None
    return values_of(found[1], whole)


def is_yes(key: Any) -> bool | None:
    """None if the branch says neither yes nor no."""
    if folded(key) in _YES | _NO:
        return folded(key) in _YES
    return None


def opposite(key: str) -> str:
    """The branch for all other rows.

    >>> opposite("< 3"), opposite("a"), opposite("≠ a")
    ('>= 3', '≠ a', 'a')
    """
    side = side_of(key)
    if side is not None:
        return f"{_OPPOSITE[side.sign]} {side.number}"
    if other_than(key):
        return re.sub(r"^(?:!=|≠|∉) *", "", key)
    return f"≠ {key}"


def as_test(question: object, branches: Mapping[Any, Any]) -> tuple[str, dict[str, Any]] | None:
    """A question that is answered by yes and no, as a feature and its branches.

    >>> as_test("age < 30?", {"yes": "A", "no": "B"})
    ('age', {'< 30': 'A', '>= 30': 'B'})
    """
    if not isinstance(question, str):
        return None
    found = _QUESTION.fullmatch(question)
    if_yes = [below for key, below in branches.items() if is_yes(key)]
    if_no = [below for key, below in branches.items() if is_yes(key) is False]
    if found is None or (len(branches), len(if_yes), len(if_no)) != (2, 1, 1):
        return None
    value = found["value"]
    side = side_of(found["sign"] + value)
    if side is not None:
        yes = f"{side.sign} {value}"
        no = f"{_OPPOSITE[side.sign]} {value}"
    elif found["sign"] in ("=", "=="):
        yes = value
        no = f"≠ {value}"
    else:
        return None
    return found["feature"], {yes: if_yes[0], no: if_no[0]}


def as_number(text: str) -> int | float | str:
    """A label as the number that it spells, if any. "+1" and "01" are names, and stay as they are."""
    size = number(text)
    if size is None or not is_number(size) or re.match(r"\+|0\d", text):
        return text
    is_whole = re.fullmatch(r"[-−–]?\d{1,15}", text)
    return int(size) if is_whole else size
