"""Taking a threshold out of an answer that gives it beside a score, as "0.320 for views ≤ 55" does.

The text is in the one spelling of `spelling.py`.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from .formula import evaluate
from .spelling import DIGITS, QUANTITY, spelled

_NUMBER = rf"-?{DIGITS}"
_MIDPOINT = rf"\( ?{_NUMBER} ?\+ ?{_NUMBER} ?\) ?/ ?2"
# A number that no arithmetic follows, or a midpoint with or without its value.
_VALUE = rf"(?:{_MIDPOINT} ?= ?)?(?P<value>(?>{_MIDPOINT}|{_NUMBER}))(?! ?[-+*/^] ?[0-9.(a-z]|e-?[0-9])"
_LEADING_WORDS = (
    r"(?:\b(?:for|when|if|where|on|at|by|using|from|split|splitting|the|an?|best|optimal) "
    r"|[在当以取]|最[优佳]){0,6}"
)
_CALLED_THRESHOLD = (
    r"(?:\b(?:threshold(?: value)?|thr|thresh|cut(?:[ -]?off|[ -]?point)?|split(?:ting)?(?: point| value)?"
    r"|midpoint|theta|t\*?|θ)(?![a-z_])|阈值|[切划]?[分割裂界]{1,2}点)"
)
_UNIT = r"%|° ?[cf]?|degrees\b|km\b|[度个次人天处时]|公里|个月"


@dataclass(frozen=True)
class Cut:
    """A threshold as it was typed. `is_strict` if it stands in "x < 60", which leaves 60 on the high side."""

    text: str
    is_strict: bool = False

    @property
    def number(self) -> float:
        return evaluate(self.text)


@dataclass(frozen=True)
class Thresholds:
    """A numeric feature, its distinct `numbers` in order, and whether a threshold gives the right score."""

    feature: str
    numbers: Sequence[float]
    is_right: Callable[[float], bool]

    def allows(self, cut: Cut) -> bool:
        if self.is_right(cut.number):
            return True
        below = [number for number in self.numbers if number < cut.number]
        return cut.is_strict and bool(below) and self.is_right(below[-1])

    def spans(self, cut: Cut) -> bool:
        return self.numbers[0] <= cut.number <= self.numbers[-1]

    def is_candidate(self, cut: Cut) -> bool:
        """Whether anyone would try it: it is a value of the feature, or midway between two."""
        midpoints = [(low + high) / 2 for low, high in pairwise(self.numbers)]
        return any(abs(cut.number - each) < 1e-9 for each in [*self.numbers, *midpoints])


def without_thresholds(text: str, value: float, thresholds: Thresholds | None) -> tuple[str, list[Cut]]:
    """The rest of the text, and the thresholds in it. `value` is the right score, which is no threshold.

    >>> without_thresholds("0.320 for views ≤ 55", 0.32, None)
    ('0.320', [Cut(text='55', is_strict=False)])
    """
    finder = _Finder(value, thresholds)
    text = finder.take_named(text)
    if thresholds is not None and not finder.cuts:
        text = finder.take_bare(text, thresholds)
    if finder.cuts:
        # The brackets and the dashes that set it apart go with it.
        text = re.sub(r"\([ ,;=]*\)|[-/|] *$", "", text)
        text = re.sub(r"^[ =]*\(([^()]*)\) *$", r"\1", text)
    return text.strip(), finder.cuts


class _Finder:
    """Each `take` method gives back the text that is left, and adds to `cuts`."""

    def __init__(self, value: float, thresholds: Thresholds | None) -> None:
        self.value = value
        self.thresholds = thresholds
        self.cuts: list[Cut] = []
        words = re.findall(r"[^\W0-9]+", spelled(thresholds.feature)) if thresholds else []
        # Patterns for one word of the feature's name, and for the name. With no feature, they match nothing.
        self.word = "(?:{})".format("|".join([*map(re.escape, words), "(?!)"]))
        self.feature = rf"(?<![a-z]){self.word}(?:[ _(°%)]{{0,3}}{self.word}){{0,8}}(?: ?\(%\)|\))?"

    def take_named(self, text: str) -> str:
        unit = rf"(?: ?(?:{_UNIT}|{self.word}(?![a-z]| ?[=≤<]))){{0,4}}"
        value = _VALUE + unit
        named = rf"(?:{self.feature} ?)?{_CALLED_THRESHOLD}(?: (?:on|for|of) {self.feature})?"
        any_name = rf"(?:{self.feature}|(?<!\w)(?!{QUANTITY})[^\W0-9]\w*+|^|(?<=[(,;] )|(?<=[(,;]))"
        # "views ≤ 55", "threshold = 55", "at 55" and "55 is the threshold" can mean nothing else.
        certain = [
            rf"(?:{named}[ =]*+)?{_LEADING_WORDS}{any_name} ?(?P<sign>[<≤]) ?{value}",
            rf"{named}(?:[ =]|\b(?:of|at)\b|[在取])*+{value}",
            rf"(?:\bat |在)(?:{self.feature}[ =]*+)?{value}",
            rf"(?<![-+*/^0-9.]){value}[ =]*+{_LEADING_WORDS}{_CALLED_THRESHOLD}",
        ]
        for pattern in certain:
            text = re.sub(_LEADING_WORDS + pattern, self._taken, text)
        # "views = 55", "for 55", "55 views", "gain(55) =" and "g(D, 55) =" need a number in the range.
        possible = [
            rf"{_LEADING_WORDS}(?:{self.feature}|\b[sx]\*?(?= ?=))[ =]*+{value}",
            rf"\bfor {value}",
            rf"(?<![-+*/^0-9.]){_VALUE}(?: ?(?:{self.word}(?![a-z])|° ?[cf]?))++",
            rf"(?:(?<=gain)|(?<=sse)|(?<=error)|(?<=\bg)|(?<=\big)) ?\({value}\)(?= ?=)",
            rf"(?<=[^\W0-9],) ?{value}(?=\) ?=)",
        ]
        for pattern in possible:
            text = re.sub(pattern, self._taken_if_in_range, text)
        return text

    def _is_the_score(self, cut: Cut) -> bool:
        """As in "the gain at the best threshold is 0.320"."""
        if self.thresholds is None or abs(cut.number - self.value) > abs(self.value) / 30:
            return False
        return not self.thresholds.is_candidate(cut)

    def _taken(self, found: re.Match[str]) -> str:
        cut = Cut(found["value"], is_strict=found.groupdict().get("sign") == "<")
        if self._is_the_score(cut):
            return found[0]
        self.cuts.append(cut)
        # Its own brackets go with it, but not one that closes round more.
        return " " + ")" * max(found[0].count(")") - found[0].count("("), 0)

    def _taken_if_in_range(self, found: re.Match[str]) -> str:
        if self.thresholds is not None and self.thresholds.spans(Cut(found["value"])):
            return self._taken(found)
        return found[0]

    def take_bare(self, text: str, thresholds: Thresholds) -> str:
        """A threshold with no label stands first or last, as in "55, 0.320" and "gain = 0.320 (55)"."""
        pair = re.fullmatch(r"\(([^()]*[,;][^()]*)\)[ .]*", text)
        if pair is not None:
            text = pair[1]
        first = rf"\(?(?P<value>{_NUMBER})\)?(?: ?[,;:=] ?| (?=[\w.(]))(?P<rest>.*[0-9].*)"
        last = rf"(?P<rest>.*(?:[0-9%]|bits?|比特))(?: ?[,;] ?| ?\( ?| )(?P<value>{_NUMBER}) ?\)?[ .]*"
        readings = [re.fullmatch(first, text), re.fullmatch(last, text)]
        rests = {Cut(each["value"]): each["rest"] for each in readings if each}
        # A dash or a slash is arithmetic, unless it stands between the right score and a threshold.
        parted = re.fullmatch(rf"({_NUMBER}) ?[-/|] ?({_NUMBER})", text)
        if parted is not None:
            for one, other in permutations(parted.groups()):
                if self._is_the_score(Cut(other)):
                    rests[Cut(one)] = other
        numbers = [cut for cut in rests if not self._is_the_score(cut)]
        cuts = [cut for cut in numbers if thresholds.allows(cut)]
        if not cuts:
            cuts = [cut for cut in numbers if thresholds.is_candidate(cut)]
        if len(cuts) != 1:
            return text
        self.cuts += cuts
        return rests[cuts[0]]
