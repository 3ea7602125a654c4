"""An answer key: the right value of one question, its slips, and the rules by which an answer is judged."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import TypeVar

from dtnotes._api.measuring import Measurement
from dtnotes._messages import Code, say
from dtnotes._model.numbers import figure_text
from dtnotes._working.steps import Bullets, Paragraph, Step

from .answers import FEWEST_DECIMALS, Answer, Expectation, Reading, is_blank, read, same
from .by_hand import RESULTS, STAGES, rounded_early, spans_by_hand
from .formula import UnreadableError
from .hints import first_step, line_at
from .mixups import thresholds_of
from .paper import BOOK_DECIMALS, Span, round_half_up
from .slips import Slip, Stage, shifted_points
from .thresholds import Thresholds
from .verdict import Verdict, reasons, right, unanswered, unreadable, wrong

RELATIVE_ERROR = 0.0005  # the most that a sum of multiples of three-decimal entropies can have
MOST_KEPT = 6  # decimals that anyone writes down in a step
MOST_NAMED = 4
MOST_DECIMALS = 10  # that a question can ask for

Outcome = TypeVar("Outcome")


# Patterns for the names and symbols of each measure, in lower case.
_CALLED = {
    "entropy": r"entropy|^h\b|^ent|^info\b|熵",
    "conditional_entropy": r"conditional|remainder|^(?:h|ent\w*) ?\([^)]*(?:\||mid|children)|^info_|条件熵",
    "information_gain": r"gain(?!.?ratio)|\bi?g\b|^δ|增益(?![比率])",
    "split_information": r"split.?info|^iv\b|^h_|分裂信息|固有值",
    "gain_ratio": r"ratio|^g_?\(?r\b|增益[比率]",
    "gini": "gini|基尼",
    "classification_error": "err|误差|错误率",
    "squared_error": "sse|rss|error|误差",
    "mean_squared_error": "mse|var|error|误差|方差",
    "standard_deviation": r"deviation|^s\b|^sd|std|σ|标准差",
    "impurity_decrease": "decrease|fall|gain|reduction|delta|δ|sdr|减少|下降|增益",
}
_AT_MOST_ONE = ("gain_ratio", "gini", "classification_error")


@dataclass(frozen=True, eq=False)
class AnswerKey:
    """A `value` of NaN means that there is none. `find_slips` is called only once an answer is wrong.

    >>> key = AnswerKey(0.75, lambda: [Slip("error_rate", 0.25)])
    >>> key.judge("6 out of 8").correct, key.judge("2/8").mistake
    (True, 'error_rate')
    """

    value: float
    find_slips: Callable[[], Iterable[Slip]]
    measurement: Measurement | None = None
    hint: object = None  # what to say when no slip fits
    decimals: int | None = None  # how many the question asks for
    from_rounded_parts: bool = False  # whether a book's last digit may be one out
    by_hand: Callable[[], Iterable[Span]] = list  # where three decimals in every step lead, if no measure
    called: str = ""  # a pattern for the names of what is asked for, if it is no measure
    is_share: bool = False  # if so, a percentage needs no sign
    thresholds: Thresholds | None = None  # of the stump that it comes from, if it is no measure
    undefined: object = None  # why there is no value, if it is no gain ratio

    @cached_property
    def slips(self) -> list[Slip]:
        """Those that give a number, and not the right one. The likeliest come first."""
        if math.isnan(self.value):
            return []
        found = [*self.find_slips(), *shifted_points(self.value)]
        return [slip for slip in found if math.isfinite(slip.value) and not same(slip.value, self.value)]

    def judge(self, answer: object) -> Verdict:
        if is_blank(answer):
            return unanswered()
        try:
            reading = read(answer, self._question)
        except UnreadableError as error:
            return unreadable(error.reason, say("check.examples"))
        return self._of_working(reading, self._of_number(reading.answer))

    def accepted(self, decimals: int) -> list[tuple[float, float]]:
        """The lowest and highest of each run of right answers, among numbers typed with so many decimals.

        >>> key = AnswerKey(5 / 7, list, is_share=True)
        >>> key.accepted(0), key.accepted(2), key.accepted(3)[0]
        ([(71.0, 71.0)], [(0.71, 0.71), (71.4, 71.46)], (0.714, 0.714))
        """
        if math.isnan(self.value):
            return []
        scale = 10**decimals
        runs = _runs(lambda units: bool(self._of_units(units, decimals)), self._marks(decimals), scale)
        return [
            (start / scale, (end - 1) / scale) for (start, is_right), (end, _) in pairwise(runs) if is_right
        ]

    def _marks(self, decimals: int) -> set[float]:
        """The numbers near which a right answer can turn into a wrong one."""
        if math.isnan(self.value):
            return set()
        marks = {self.value}
        for span in self._spans(decimals):
            marks |= {span.low, span.high}
        lowest = min(marks) - 0.001
        highest = max(marks) + 0.001
        marks |= {slip.value for slip in self.slips if lowest <= slip.value <= highest}
        if self.is_share:
            marks |= {100 * mark for mark in marks}
        return marks

    def _of_units(self, units: int, decimals: int) -> Verdict:
        return self._of_number(Answer(units / 10**decimals, decimals))

    @property
    def _measure_name(self) -> str:
        return self.measurement.measure.name if self.measurement else ""

    @cached_property
    def _question(self) -> Expectation:
        if self.measurement is None:
            return Expectation(self.value, self.called, self.thresholds)
        return Expectation(self.value, _CALLED.get(self._measure_name, ""), thresholds_of(self.measurement))

    def _of_working(self, reading: Reading, verdict: Verdict) -> Verdict:
        """The `verdict` on the result, unless a step towards it or a threshold beside it is wrong."""
        for left, result in reading.steps:
            if not self._step_holds(left, result):
                return self._of_false_step(left, result, verdict)
        thresholds = self._question.thresholds
        if not verdict or thresholds is None:
            return verdict
        mistaken = [cut for cut in reading.cuts if not thresholds.allows(cut)]
        if not mistaken:
            return verdict
        if len(mistaken) < len(reading.cuts):
            return unreadable(say("check.which_threshold"))
        return wrong("wrong_threshold", say("slips.wrong_threshold", cut=f"{mistaken[-1].number:.12g}"))

    def _of_false_step(self, left: Answer, result: Answer, verdict: Verdict) -> Verdict:
        is_left_right = self._of_number(left).correct
        # Two plain numbers, as in "0.1 → 0.375", may be no equation at all.
        if left.is_plain and result.is_plain and (verdict.correct or is_left_right):
            return unreadable(say("check.which"))
        step = say("check.false_step", step=Code(f"{left.text} = {result.text}"))
        if verdict.mistake not in (None, "rounding", "too_few_digits"):  # a slip explains the result
            return wrong(verdict.mistake, step, then=reasons(verdict))
        if is_left_right:
            return wrong("false_step", step, say("check.left_is_right"))
        return wrong("false_step", step)

    def _step_holds(self, left: Answer, result: Answer) -> bool:
        if left.leads_to(result):
            return True
        if self.is_share and left.agrees(result.as_percentage()):
            return True
        return bool(self._of_number(left) and self._of_number(result))

    def _of_number(self, given: Answer) -> Verdict:
        verdict = self._as_typed(given)
        if verdict or not (self.is_share and 1 < given.value <= 100):
            return verdict
        as_percentage = self._as_typed(given.as_percentage())
        if as_percentage or verdict.mistake is None:
            return as_percentage
        return verdict

    def _as_typed(self, given: Answer) -> Verdict:
        if math.isnan(self.value):
            if math.isnan(given.value):
                return right(self.undefined or say("check.undefined"))
            return self._diagnosis([Slip("zero_denominator", math.nan, "split", message=self.undefined)])
        if math.isnan(given.value):
            return wrong(None, say("check.has_value"))
        if self.decimals is None:
            return self._by_usual_rules(given)
        return self._to_decimals(given, self.decimals)

    def _to_decimals(self, given: Answer, decimals: int) -> Verdict:
        """The verdict where the question says how many decimals it wants."""
        if same(round_half_up(given.precise, decimals), round_half_up(self.value, decimals)):
            return right()
        verdict = self._by_usual_rules(given)
        if not verdict and verdict.mistake not in ("rounding", "too_few_digits"):
            return verdict
        if verdict.mistake == "too_few_digits" or (given.unrounded is None and given.fits(self.value)):
            return wrong("too_few_digits", say("slips.fewer_than_asked", n=decimals))
        return wrong("rounding", say("slips.rounding_as_asked", n=decimals, kept=decimals + 2))

    def _by_usual_rules(self, given: Answer) -> Verdict:
        """The verdict where the question does not say how many decimals it wants."""
        value = self.value
        if given.fits(value):
            return right()
        if self._is_by_book(given):
            return self._right_but_rounded(given)

        slips = self._slips_for(given)
        common = [slip for slip in slips if not slip.rare and given.fits(slip.value)]
        if common:
            return self._diagnosis(common)
        if self._is_by_two_decimals(given):
            return self._right_but_rounded(given)
        if _roughly(given, value):
            return wrong("too_few_digits", say("slips.too_few_digits"))
        if self._is_rounded_early(given) or _cut_off(given, value) or _rounded_twice(given, value):
            return wrong("rounding", say("slips.rounding"))

        nearest = _nearest_slips(given, slips)
        if nearest:
            return self._diagnosis(nearest)
        return self._unexplained(given)

    def _slips_for(self, given: Answer) -> list[Slip]:
        """Those that the answer has digits enough to show."""
        if given.decimals is None:
            return self.slips
        return [slip for slip in self.slips if given.decimals >= slip.fewest_decimals]

    def _is_within_a_tenth(self, given: Answer) -> bool:
        return abs(given.value - self.value) <= abs(self.value) / 10

    def _is_by_two_decimals(self, given: Answer) -> bool:
        """Whether it is one unit out, from keeping two decimals of whole entropies and gains."""
        if given.decimals != FEWEST_DECIMALS or not self._is_within_a_tenth(given):
            return False
        return given.fits(self.value, 1) and self._reached(given, FEWEST_DECIMALS, RESULTS)

    def _is_rounded_early(self, given: Answer) -> bool:
        """Whether rounding in any of the steps explains it."""
        if not self._is_within_a_tenth(given):
            return False
        return self._reached(given, FEWEST_DECIMALS, STAGES) or self._is_in_reach(given)

    @cached_property
    def _rounded_early(self) -> Callable[[int, tuple[str, ...]], set[float]]:
        """Takes a number of decimals and some stages, and gives what rounding those can lead to."""
        if self.measurement is None:
            return lambda decimals, stages: set()
        return cache(partial(rounded_early, self.measurement.measure, self.measurement.partition))

    def _reached(self, given: Answer, decimals: int, stages: tuple[str, ...]) -> bool:
        return given.value > 0 and any(map(given.fits, self._rounded_early(decimals, stages)))

    @cached_property
    def _spans_keeping(self) -> Callable[[int], list[Span]]:
        """Takes a number of decimals, and gives where the result lies if every step keeps so many."""
        if self.measurement is None:
            spans = list(self.by_hand())
            return lambda kept: spans
        return cache(partial(spans_by_hand, self.measurement.measure, self.measurement.partition))

    def _spans(self, decimals: int, distance: float = 0) -> Iterator[Span]:
        """Where a result with so many decimals can lie, if every step keeps three or more.

        Those that cannot reach so great a `distance` from the value are not worked out.
        """
        most_kept = min(max(decimals, BOOK_DECIMALS + 1), MOST_KEPT)
        for kept in range(BOOK_DECIMALS, most_kept + 1):
            if distance <= self._most_units_out * 10.0**-kept + 10.0**-decimals:
                yield from self._spans_keeping(kept)

    @property
    def _most_units_out(self) -> float:
        """A generous bound on how far rounding carries the result, in units of the last decimal kept."""
        if self.measurement is None or self.measurement.measure.criterion.regression:
            return math.inf
        if self._measure_name == "gain_ratio":  # dividing by a small number carries it further
            return 50
        return 12 + 10 * abs(self.value)

    def _is_in_reach(self, given: Answer) -> bool:
        """Whether three decimals in every step can lead to it, once the result is written as it is."""
        if given.decimals is None or given.is_short:
            return False
        distance = abs(given.value - self.value)
        if distance > 0.1 + abs(self.value) / 20:
            return False
        spans = self._spans(given.decimals, distance)
        return any(span.written(given.decimals).holds(given.value) for span in spans)

    def _is_by_book(self, given: Answer) -> bool:
        """Whether it comes of keeping three decimals or more throughout."""
        if given.decimals is None or given.is_short:
            return False
        if self.measurement is None and self._is_taken_on_trust(given):
            return True
        # Python and spreadsheets drop the last zero of 0.280.
        in_full = replace(given, decimals=max(given.decimals, BOOK_DECIMALS))
        if _cut_off(in_full, self.value):
            return True
        has_lost_its_sign = given.value <= 0 <= self.value or self.value < 0 < given.value
        if has_lost_its_sign or not self._is_in_reach(in_full):
            return False
        return not self._is_rather_a_slip(in_full)

    def _is_taken_on_trust(self, given: Answer) -> bool:
        """For a value with no stages to round, the steps behind it are taken on trust unless it is whole."""
        if self.from_rounded_parts and _nearly(given, self.value, 1):
            return True
        if self.value == round(self.value) or (given.decimals or 0) < FEWEST_DECIMALS:
            return False
        return abs(given.value - self.value) <= RELATIVE_ERROR * abs(self.value)

    def _is_rather_a_slip(self, given: Answer) -> bool:
        """For a number that rounding can explain: whether a slip explains it much better."""
        distance = abs(given.value - self.value)
        if distance <= 1.5 * 10.0**-BOOK_DECIMALS:
            return False
        if (given.decimals or 0) > BOOK_DECIMALS + 1:  # so many digits do not agree by chance
            return any(given.fits(slip.value) for slip in self.slips)
        if distance <= abs(self.value) / 10:
            return False
        return any(given.fits(slip.value) for slip in self.slips if not slip.rare)

    def _right_but_rounded(self, given: Answer) -> Verdict:
        decimals = min(max(given.decimals or 0, BOOK_DECIMALS) + 1, 8)
        return right(say("check.rounded", value=self._figure(decimals)))

    @cached_property
    def _figure(self) -> Callable[[int], str]:
        return cache(partial(figure_text, self.value))

    @cached_property
    def _line(self) -> Callable[[Stage], list[Step]]:
        """Takes a stage, and gives that line of the working."""
        if self.measurement is None:
            return lambda stage: []
        return cache(partial(line_at, self.measurement))

    def _diagnosis(self, fitting: list[Slip]) -> Verdict:
        """The verdict that names the slips which fit, and shows the lines where they happen."""
        distinct: list[Slip] = []
        for slip in fitting:
            if slip.text not in [each.text for each in distinct]:
                distinct.append(slip)
        named = distinct[:MOST_NAMED]
        stages = dict.fromkeys(slip.stage for slip in named if slip.stage is not None)
        lines = [step for stage in stages for step in self._line(stage)]

        first = named[0]
        then: list[Step] = []
        if len(named) == 1:
            opening = first.text
            pointer = say("check.these_counts" if first.stage == "counts" else "check.this_line")
        else:
            opening = say("check.several")
            pointer = say("check.these_lines")
            then.append(Bullets([slip.text for slip in named]))
        if lines:
            then += [Paragraph(pointer), *lines]
        return wrong(first.name, opening, then=then)

    @cached_property
    def _first_step(self) -> list[Step]:
        return first_step(self.measurement) if self.measurement else []

    def _unexplained(self, given: Answer) -> Verdict:
        if self.hint:
            return wrong(None, say("check.no_slip"), self.hint)
        if self.measurement is None:
            return wrong(None, say("check.try_again"))
        impossible = None
        if given.value < 0 <= self.value:
            impossible = say("check.never_negative")
        elif given.value > 1 and self._measure_name in _AT_MOST_ONE:
            impossible = say("check.never_above_one")
        return wrong(None, say("check.no_slip"), impossible, then=self._first_step)


def _runs(
    outcome_of: Callable[[int], Outcome], marks: Iterable[float], scale: int
) -> list[tuple[float, Outcome]]:
    """Where each run of equal outcomes starts, in units of 1/`scale`. The first starts at minus infinity.

    A run is found if it comes within two units of one of the `marks`, or ends at one that does.
    """
    outcome = cache(outcome_of)

    def changes(low: int, high: int) -> Iterator[int]:
        if outcome(low) == outcome(high):
            return
        if high == low + 1:
            yield high
            return
        middle = (low + high) // 2
        yield from changes(low, middle)
        yield from changes(middle, high)

    probes = sorted({round(mark * scale) + step for mark in marks for step in range(-2, 3)})
    # Two runs of one outcome may have another between them.
    probes = sorted({*probes, *((low + high) // 2 for low, high in pairwise(probes))})
    far_below = probes[0] - abs(probes[0]) - scale
    far_above = probes[-1] + abs(probes[-1]) + scale
    probes = [far_below, *probes, far_above]
    starts = [start for low, high in pairwise(probes) for start in changes(low, high)]
    return [(-math.inf, outcome(probes[0])), *((start, outcome(start)) for start in starts)]


def _nearest_slips(given: Answer, slips: list[Slip]) -> list[Slip]:
    """The slips that pass the strictest of these tests that any passes. A guess has to fit more closely."""
    tests: list[Callable[[Slip], bool]] = [
        lambda slip: not slip.is_guess and given.fits(slip.value),
        lambda slip: _nearly(given, slip.value, 0.5 if slip.is_guess else 1.5),
        lambda slip: given.fits(slip.value),
        lambda slip: _nearly(given, slip.value, 1),
        lambda slip: not slip.rare and _rounded_twice(given, slip.value),
    ]
    for test in tests:
        passing = list(filter(test, slips))
        if passing:
            return passing
    return []


def _nearly(given: Answer, value: float, units: float) -> bool:
    """Whether a figure with a book's decimals is this close. Rounding along the way would explain that."""
    return (given.decimals or 0) >= BOOK_DECIMALS and given.value * value > 0 and given.fits(value, units)


def _cut_off(given: Answer, value: float) -> bool:
    """Whether these are the value's first digits, not rounded."""
    if given.decimals is None or given.is_short:
        return False
    units_lost = (value - given.value) * math.copysign(10.0**given.decimals, value)
    return 0 < units_lost < 1 - 1e-9


def _rounded_twice(given: Answer, value: float) -> bool:
    """Whether it is the value rounded to one more decimal first, as 0.1249 gives 0.125 and then 0.13."""
    if given.decimals is None or given.is_short:
        return False
    return same(given.value, round_half_up(round_half_up(value, given.decimals + 1), given.decimals))


def _roughly(given: Answer, value: float) -> bool:
    """Whether it is the value to one decimal, or a whole number very near to it."""
    if given.decimals is None or not same(given.value, round(given.value, 1)):
        return False
    if not given.value:
        return given.is_short and abs(value) < 0.005
    if given.decimals >= FEWEST_DECIMALS and not given.padded:
        return False
    if same(given.value, round(given.value)):
        return abs(given.value - value) <= min(0.5, abs(value) / 20)
    return abs(given.value - value) <= 0.05 and value != round(value)
