"""Reading an answer as students type it: the value of each number, and how many digits it claims.

Text is first spelled in one way, and any threshold is taken out of it. The rest is cut into clauses, as at
the comma of "H = 0.94, gain = 0.94 - 0.62 = 0.32", and each clause into the parts that it says are equal.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise
from numbers import Rational, Real
from typing import Any

import numpy as np

from dtnotes._api.results import Calculation, Report, value_of
from dtnotes._messages import say

from .formula import LARGEST, NUMBER, UnreadableError, evaluate, has_words
from .paper import BOOK_DECIMALS
from .spelling import DIGITS, UNITS, spelled, with_points
from .thresholds import Cut, Thresholds, without_thresholds

LONGEST = 1000  # characters
FEWEST_DECIMALS = 2

_UNDEFINED = re.compile(r"undefined|not defined|nan|n/a|[未无没]有?定义|[无没]有?意义|不存在|无法计算")
_PLAIN = re.compile(rf"\(?([-+]?) ?({NUMBER}) ?(?:\* ?10 ?\^ ?\(?([-+]?[0-9]{{1,2}})\)?)? ?(%?)\)?")
_ROUNDED = re.compile(r"[0-9]*\.([0-9]{2,})(?![0-9e])")

_TAIL = re.compile(rf"(?<=[0-9%).])(?: ?(?:\( ?(?:{UNITS}) ?\)|{UNITS}))*[ .!?✓✔]*+$|[ .]+$")
_REMARK = re.compile(r"(.*[0-9%)](?: ?(?:bits?|比特))?) ?\(([^()]*)\)[ .]*")
_RESTATED = re.compile(r"(.*?[0-9%)])( ?)\(((?:[^()]|\([^()]*\))*)\)")
_RANGE = re.compile(rf"({DIGITS}) ?- ?({DIGITS})")
_DATE = re.compile(r"[0-9]{1,2}([-/])[0-9]{1,2}\1(?:20)?[0-9]{2}|20[0-9]{2}([-/])[0-9]{1,2}\2[0-9]{1,2}")
_NEXT_LABEL = re.compile(
    rf"(= ?-?(?>{DIGITS}(?: ?/ ?[0-9]+)?)%?+(?: ?bits?\b)?+) *+(?=([^\W0-9][\w ]*+)(\([^()]*\))? ?=)"
)
_ANSWER = re.compile(r"\bans|result|^(?:total|sum)$|答|结果|合计")


@dataclass(frozen=True)
class Answer:
    """`decimals` is None if the value is meant exactly. A value of NaN says that there is none."""

    value: float
    decimals: int | None = None
    unrounded: float | None = None  # of a formula in rounded numbers
    padded: bool = False  # whether its last zeros were assumed, not typed
    tolerance: float = 0  # how far it may lie from what it stands for, since its numbers were rounded
    text: str = ""

    @property
    def precise(self) -> float:
        return self.value if self.unrounded is None else self.unrounded

    @property
    def is_plain(self) -> bool:
        """Whether it was typed as one number, with no arithmetic."""
        return _PLAIN.fullmatch(self.text) is not None

    @property
    def is_short(self) -> bool:
        """Whether it has too few digits to stand for anything but itself."""
        if self.decimals is None:
            return False
        if self.value == 0:
            return self.decimals <= FEWEST_DECIMALS
        has_three_digits = abs(self.value) >= 10.0 ** (2 - self.decimals)
        return self.decimals < FEWEST_DECIMALS and not has_three_digits

    def as_percentage(self) -> "Answer":
        """The same with a percent sign after it."""
        share = replace(self, value=self.value / 100, tolerance=self.tolerance / 100)
        if self.decimals is not None:
            share = replace(share, decimals=self.decimals + 2)
        if self.unrounded is not None:
            share = replace(share, unrounded=self.unrounded / 100)
        return share

    def fits(self, value: float, units: float = 0.5) -> bool:
        """Whether it is within so many units, in its last place, of a value."""
        if same(self.value, value) or same(self.precise, value):
            return True
        if self.decimals is None or self.is_short:
            return False
        return abs(self.value - value) <= (units + 1e-9) * 10.0**-self.decimals

    def agrees(self, other: "Answer") -> bool:
        """Whether the two can be one number, rounded in two ways."""
        if math.isnan(self.value) or math.isnan(other.value):
            return math.isnan(self.value) and math.isnan(other.value)
        apart = abs(self.precise - other.precise)
        return same(self.precise, other.precise) or apart < (self.tolerance + other.tolerance) * (1 - 1e-6)

    def leads_to(self, result: "Answer") -> bool:
        """Whether working it out can give `result`, if each product and logarithm is cut off on the way."""
        if self.agrees(result):
            return True
        if (result.decimals or 0) < BOOK_DECIMALS:
            return False
        operations = re.findall(r"[*/^]|l[nog]|\) ?[(0-9]", self.text)
        lost = len(operations) * 10.0**-BOOK_DECIMALS
        return abs(self.precise - result.precise) < self.tolerance + result.tolerance + lost


def same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-10, abs_tol=1e-13)


def is_blank(answer: object) -> bool:
    if isinstance(answer, str):
        return len(answer) <= LONGEST and not answer.strip().strip(".…。?？_")
    return answer is None or answer is ...


def exact_value(number: Any) -> float | None:
    """The value of a Calculation, or of a number of Python's, NumPy's or SymPy's. None for anything else."""
    if isinstance(number, Calculation):
        return math.nan if value_of(number) is None else float(number)
    if isinstance(number, Report):  # such as a cross-validation, whose number is its score
        with suppress(TypeError, ValueError):
            return float(number)
    if isinstance(number, Rational) and abs(int(number.numerator)) > int(LARGEST) * int(number.denominator):
        raise UnreadableError(say("check.too_large"))
    is_sympy_real = getattr(number, "is_number", False) is True and number.is_real
    is_python_real = isinstance(number, Real | Decimal) and not isinstance(number, bool)
    if is_sympy_real or is_python_real:
        return float(number)
    return None


def _from_number(number: object) -> Answer:
    """An answer that was given as a number and not as text."""
    if isinstance(number, float | np.floating):
        return _from_float(str(number), min(12, np.finfo(type(number)).precision))
    if isinstance(number, Decimal):
        return from_formula(str(number).lower())
    if getattr(number, "is_Float", False):
        return _from_float(str(number), 12)
    value = exact_value(number)
    if value is None:
        raise UnreadableError(say("check.not_a_number", kind=type(number).__name__))
    if isinstance(number, int | np.integer):
        return Answer(value, decimals=0)
    return Answer(value)


def _from_float(text: str, digits: int) -> Answer:
    """Python drops the zero of 0.40, and makes 0.24599999999999989 of 0.940 − 0.694."""
    if not math.isfinite(float(text)):
        return Answer(math.nan)
    tidied = _from_decimal(Decimal(f"{float(text):.{digits}g}"))
    answer = Answer(tidied.value, decimals=max(tidied.decimals or 0, 1))
    if answer.is_short:
        return Answer(answer.value, FEWEST_DECIMALS, padded=True)
    return answer


def _from_decimal(number: Decimal, text: str = "") -> Answer:
    if abs(float(number)) > LARGEST:
        raise UnreadableError(say("check.too_large"))
    decimals = min(max(-int(number.as_tuple().exponent), 0), 100)
    # From the third decimal on, a book's last digit can be one out. A small whole number means itself.
    units = {0: 0.5, 1: 0.501, 2: 1}.get(decimals, 1.5)
    if decimals == 0 and abs(number) < 10:
        units = 0
    return Answer(float(number), decimals, tolerance=units * 10.0**-decimals, text=text)


def from_formula(text: str) -> Answer:
    """A number or a formula, in the plain lower-case spelling that `evaluate` takes.

    >>> [(each.value, each.decimals) for each in map(from_formula, ["71.4%", "1/4", "0.940 - 0.694"])]
    [(0.714, 3), (0.25, None), (0.246, 3)]
    """
    if _UNDEFINED.fullmatch(text):
        return Answer(math.nan, text=text)
    if re.search("e[-+]?[0-9]{4}", text):
        raise UnreadableError(say("check.too_large"))
    value = evaluate(text)
    plain = _PLAIN.fullmatch(text)
    if plain is not None:
        sign, digits, power, percent = plain.groups()
        exponent = int(power or 0)
        if percent:
            exponent -= 2
        return _from_decimal(Decimal(sign + digits).scaleb(exponent), text)
    thousandths = re.fullmatch(r"(-?[0-9]+) ?/ ?1(0{2,12})", text)
    if thousandths is not None:  # a decimal by another name
        digits, zeros = thousandths.groups()
        return _from_decimal(Decimal(digits).scaleb(-len(zeros)), text)
    return _from_arithmetic(text, value)


def _from_arithmetic(text: str, value: float) -> Answer:
    """A formula is exact, unless it has rounded numbers in it."""
    rounded = list(_ROUNDED.finditer(text))
    if not rounded or math.isnan(value):
        return Answer(value, text=text)
    # A formula in rounded numbers is worth the figure that one would write down from it.
    decimals = min(max(len(number[1]) for number in rounded), 3)
    # A 5 after a number's last digit moves it by as much as rounding can have done.
    moved = [evaluate(f"{text[: number.end()]}5{text[number.end() :]}") for number in rounded]
    tolerance = sum(abs(each - value) for each in moved if not math.isnan(each))
    return Answer(round(value, decimals), decimals, value, tolerance=tolerance, text=text)


@dataclass(frozen=True)
class Expectation:
    """What helps to read an answer: the right `value`, a pattern for its names, and a numeric feature."""

    value: float = math.nan
    called: str = ""
    thresholds: Thresholds | None = None

    def is_named_by(self, label: str) -> bool:
        return bool(self.called and re.search(self.called, label))


_ANY_QUESTION = Expectation()


@dataclass(frozen=True)
class Reading:
    """The `answer`, each pair of numbers that its working says are equal, and the thresholds beside it."""

    answer: Answer
    steps: tuple[tuple[Answer, Answer], ...] = ()
    cuts: tuple[Cut, ...] = ()


@dataclass(frozen=True)
class _Clause:
    """What stands before the first "=", if anything does, and the parts that have a value."""

    label: str
    parts: list[Answer]

    @property
    def result(self) -> Answer:
        """The last part, unless it is a rough form of the one before, as in "4/9 ≈ 0.4"."""
        return next((part for part in reversed(self.parts) if not part.is_short), self.parts[-1])


def read(answer: object, question: Expectation = _ANY_QUESTION) -> Reading:
    """What an answer says. Text that can be read in two ways, as 1,585 can, is read the nearer way.

    >>> reading = read("gain ≈ ０。９４ − 0.62 = 32%, threshold = 55")
    >>> reading.answer.value, [(left.text, right.text) for left, right in reading.steps], reading.cuts[0].text
    (0.32, [('0.94 - 0.62', '32%')], '55')
    """
    if not isinstance(answer, str):
        return Reading(_from_number(answer))
    if len(answer) > LONGEST:
        raise UnreadableError(say("check.too_long", limit=LONGEST))
    text = with_points(spelled(answer), question.value)
    if _PLAIN.fullmatch(text):
        return Reading(from_formula(text))
    text, cuts = without_thresholds(text, question.value, question.thresholds)
    if cuts:
        threshold = _threshold_as_answer(text, cuts, question)
        if threshold is not None:
            return Reading(threshold)
    clauses = _clauses(_with_labels_apart(text, question), question.value)
    steps = tuple(step for clause in clauses for step in pairwise(clause.parts))
    return Reading(_chosen(clauses, question), steps, tuple(cuts))


def _threshold_as_answer(rest: str, cuts: list[Cut], question: Expectation) -> Answer | None:
    """The threshold itself, if it is the only number given or may be what was asked for."""
    threshold = from_formula(cuts[-1].text)
    if re.search("[0-9]", rest):
        may_be_asked = not question.called and threshold.fits(question.value)
        return threshold if may_be_asked else None
    if len({cut.number for cut in cuts}) > 1:
        raise UnreadableError(say("check.which"))
    return threshold


def _with_labels_apart(text: str, question: Expectation) -> str:
    """The text with a semicolon where only a space parts two clauses, as in "h = 0.94 gain = 0.32"."""

    def parted(found: re.Match[str]) -> str:
        value, label, brackets = found.groups()
        # In "= 0.6 H(D₁) =", the symbol is a factor.
        is_factor = brackets and not question.is_named_by(label + brackets)
        if is_factor or not has_words(label):
            return found[0]
        return f"{value}; "

    return _NEXT_LABEL.sub(parted, text)


def _cut(text: str, signs: str) -> list[str]:
    """The pieces of the text between those signs that stand outside all brackets."""
    pieces = [""]
    depth = 0
    for character in text:
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if character in signs and depth <= 0:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces if piece.strip(" .")]


def _clause_texts(text: str) -> Iterator[str]:
    """A remark in brackets after a number, as in "0.32 (at 55)", is a clause of its own."""
    for clause in _cut(text, ",;"):
        found = _REMARK.fullmatch(clause)
        if found is None:
            yield clause
            continue
        before, remark = found.groups()
        is_argument = re.search(r"log[_(0-9) ]*$", before)
        if remark.startswith("="):
            yield before + remark
        elif has_words(remark) and not is_argument:
            yield before
            yield from _cut(remark, ",;")
        else:
            yield clause


def _clauses(text: str, near: float) -> list[_Clause]:
    """The clauses that have a value. Words around them are passed over, but no number after the last is."""
    clauses: list[_Clause] = []
    trouble = None
    for clause in _clause_texts(text):
        try:
            clauses.append(_clause(clause, near))
            trouble = None
        except UnreadableError as error:
            if not has_words(clause):
                raise
            if re.search("[0-9]", clause) or not clauses:
                trouble = error
    if trouble:
        raise trouble
    if not clauses:
        raise UnreadableError(say("check.ends_early"))
    return clauses


def _clause(text: str, near: float) -> _Clause:
    texts = _part_texts(text)
    parts: list[Answer] = []
    for position, part in enumerate(texts, 1):
        try:
            parts += _values(part, near)
        except UnreadableError:
            # A part in symbols, such as H(D) − H(D|A), has no value to check. The last may only be a name.
            is_name = bool(parts) and part[:1].isalpha() and not re.search(r"\.[0-9]", part)
            if not has_words(part) or (position == len(texts) and not is_name):
                raise
    return _Clause(_label(texts), parts)


def _part_texts(clause: str) -> list[str]:
    """What stands between its equals signs, without units."""
    texts = [_TAIL.sub("", part) for part in _cut(clause, "=")] or [""]
    if len(texts) > 1 and re.fullmatch("e|[1-9]", texts[0]):  # AdaBoost's error, or the question's number
        texts[0] = f"item {texts[0]}"
    if texts[-1].endswith("%"):  # 6/8 × 100 = 75%
        texts = [re.sub(r"\* ?100$", r"\g<0>%", part) for part in texts]
    return texts


def _label(texts: list[str]) -> str:
    names = [part for part in texts if has_words(part)]
    if names:
        return " ".join(names[:2])
    return texts[0] if len(texts) > 1 else ""


def _values(text: str, near: float) -> list[Answer]:
    """The value of a formula, or the two values of a number that is said again, as in "6/8 (75%)"."""
    whole = from_formula(text)
    if whole.fits(near):
        return [whole]
    # Copying can turn (2/3)² into (2/3)2.
    raised = re.sub(r"\)2(?![0-9./])", ")^2", text)
    if raised != text:
        return [min(from_formula(raised), whole, key=lambda each: abs(each.value - near))]
    if _DATE.fullmatch(text):
        raise UnreadableError(say("check.a_date"))
    ends = _RANGE.fullmatch(text)
    if ends and all(_is_near(from_formula(end), near, share=0.05) for end in ends.groups()):
        raise UnreadableError(say("check.which"))
    return _restated(text, whole, near) or [whole]


def _restated(text: str, product: Answer, near: float) -> list[Answer]:
    """The two values of "a (b)", or none if it is meant as a product."""
    found = _RESTATED.fullmatch(text)
    if found is None:
        return []
    before, space, bracketed = found.groups()
    try:
        first = from_formula(before)
        second = from_formula(bracketed)
    except UnreadableError:  # as in "1 - (4/9)" and "log (3)"
        return []
    if first.agrees(second) or "%" in text:
        return [first, second]
    if not space or _is_near(product, near):
        return []
    is_fraction_and_decimal = (first.decimals is None) != (second.decimals is None)
    if is_fraction_and_decimal and not re.search(r"[0-9)] ?[-+*]", text):
        return [first, second]
    if (first.is_plain and second.is_plain) or _is_near(first, near) or _is_near(second, near):
        raise UnreadableError(say("check.which"))
    return []


def _is_near(answer: Answer, value: float, share: float = 0.02) -> bool:
    """Whether it could well be meant for the value, if with digits lost on the way."""
    return answer.fits(value) or abs(answer.value - value) <= share * abs(value)


def _chosen(clauses: list[_Clause], question: Expectation) -> Answer:
    """The answer among the clauses: the last that is named as such, or a bare number, or the end of a sum."""
    named = [each for each in clauses if _ANSWER.search(each.label) or question.is_named_by(each.label)]
    bare = [each for each in clauses if not each.label]
    last = (named or bare or clauses)[-1]
    # Where no label tells which clause is the answer, they must all agree.
    rivals = clauses
    if named or bare or not has_words(last.label):
        rivals = [each for each in clauses if each.label == last.label]
    if not all(last.result.agrees(each.result) for each in rivals):
        raise UnreadableError(say("check.which"))
    # If the labels point away from a number that is right, they may have been misread.
    is_right_elsewhere = any(_is_near(each.result, question.value) for each in clauses)
    if is_right_elsewhere and not _is_near(last.result, question.value):
        raise UnreadableError(say("check.which"))
    return last.result
