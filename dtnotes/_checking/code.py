"""`check_code`: a student's own function, tried on many small tables."""

import inspect
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from dtnotes._messages import Code, Text, say
from dtnotes._model.formulas import MEASURES
from dtnotes._support.arguments import one_of
from dtnotes._working.steps import Grid, Paragraph, Step

from .answers import exact_value, is_blank
from .code_trees import SHORT, Fault, tree_fault
from .formula import UnreadableError
from .runner import Outcome, Runner
from .slips import Computation, Slip, rare_slips, slips_in
from .small_tables import SmallTable, small_tables
from .verdict import Verdict, right, unanswered, wrong

SECONDS = 4.0  # for one call on a table of a few rows
CLOSE = 1e-6  # room for single precision, or for a tiny number added inside a logarithm

_WRONG_NUMBER = Fault(None)


@dataclass(frozen=True)
class _Kind:
    parameters: tuple[str, ...]
    measure: str | None = None  # None for a tree

    def arguments(self, table: SmallTable) -> list[object]:
        every = {"rows": list(table.rows), "features": list(table.features), "feature": table.features[0]}
        return [every.get(name, table.target) for name in self.parameters]

    def computation(self, table: SmallTable) -> Computation:
        assert self.measure is not None
        divided = "feature" in self.parameters
        counts = table.counts(table.features[0] if divided else None)
        return Computation(MEASURES[self.measure], counts, divided)


_KINDS = {
    "entropy": _Kind(("rows", "target"), "entropy"),
    "gini": _Kind(("rows", "target"), "gini"),
    "gain": _Kind(("rows", "feature", "target"), "information_gain"),
    "gain_ratio": _Kind(("rows", "feature", "target"), "gain_ratio"),
    "id3": _Kind(("rows", "features", "target")),
}


@dataclass(frozen=True)
class _Trial:
    """One call of the function."""

    asked: _Kind
    table: SmallTable
    outcome: Outcome

    @cached_property
    def fault(self) -> Fault | None:
        asked = self.asked
        outcome = self.outcome
        if outcome.was_stopped:
            return Fault("endless", say("code.endless"))
        if outcome.ended_python:
            return Fault("exception")
        if outcome.error is not None:
            return self._exception_fault()
        if outcome.changed is not None:
            argument = Code(asked.parameters[outcome.changed])
            return Fault("changed_input", say("code.changed", argument=argument))
        if asked.measure is None:
            return tree_fault(outcome.value, self.table)
        return _number_fault(self.wanted, outcome.value)

    @property
    def wanted(self) -> float:
        return self.asked.computation(self.table).worked()

    @property
    def symptom(self) -> object:
        """What two trials share if they fail in the same way. None if this one passed."""
        if self.fault is None:
            return None
        advice = self.fault.words.key if isinstance(self.fault.words, Text) else None
        return self.fault.name, self.outcome.error, advice

    @property
    def is_unwritten(self) -> bool:
        outcome = self.outcome
        if outcome.error is not None or self.broke_off:
            return outcome.error == "NotImplementedError"
        return outcome.value is None or outcome.value is ...

    @property
    def broke_off(self) -> bool:
        return self.outcome.was_stopped or self.outcome.ended_python

    def _exception_fault(self) -> Fault:
        error = self.outcome.error
        text = self.outcome.error_text
        if error == "RecursionError":
            return Fault("recursion", say("code.recursion"))
        if error == "ZeroDivisionError" and self.asked.measure and math.isnan(self.wanted):
            return Fault("zero_denominator", say("code.zero_denominator"))
        if error == "ValueError" and ("domain" in text or "positive input" in text):
            return Fault("exception", say("code.log_of_zero"))
        if error == "KeyError":
            return Fault("exception", _missing_key_advice(text, self.outcome.line, self.table))
        return Fault("exception")


def check_code(function: Callable[..., object], kind: str) -> Verdict:
    """Whether your own function is right and, if not, a smallest table on which it fails, and why.

    A tie may go either way. An exception, an endless loop or a changed argument gives a verdict, which is
    false, so `assert` can stand before the call.

    Parameters
    ----------
    function
        The function itself, with no brackets after its name. Its `rows` are a list of dicts.
    kind
        "entropy" or "gini", for `function(rows, target)`; "gain" or "gain_ratio", for
        `function(rows, feature, target)`; or "id3", for `function(rows, features, target)`, which returns a
        class or `{feature: {value: subtree}}`.

    Examples
    --------
    >>> def gini(rows, target):
    ...     classes = [row[target] for row in rows]
    ...     return sum((classes.count(each) / len(rows)) ** 2 for each in set(classes))
    >>> check_code(gini, "gini").mistake
    'sum_of_squares'
    """
    asked = _KINDS[one_of("kind", kind, _KINDS)]
    if is_blank(function):
        return unanswered()
    if not callable(function):
        raise TypeError(str(say("code.not_a_function", kind=type(function).__name__)))
    if not _takes(function, len(asked.parameters)):
        return wrong("signature", say("code.signature", parameters=Code(", ".join(asked.parameters))))

    with closing(Runner(function, SECONDS)) as runner:

        def try_on(table: SmallTable) -> _Trial:
            return _Trial(asked, table, runner.call(asked.arguments(table)))

        trials = list(_trials(try_on))
        if all(trial.is_unwritten for trial in trials):
            return unanswered(say("code.unwritten"))
        failed = [trial for trial in trials if trial.fault]
        if not failed:
            return right(say("code.passed", n=len(trials)))
        # The first of the tables to fail is the plainest, and has the fault to mend first.
        alike = [trial for trial in failed if trial.symptom == failed[0].symptom]
        smallest = _shrunk(min(alike, key=lambda trial: len(trial.table.rows)), try_on)
    return _verdict(function, smallest, _slip_behind([*trials, smallest]))


def _takes(function: Callable[..., object], arguments: int) -> bool:
    try:
        inspect.signature(function).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # it has no signature to go by
        return True
    return True


def _trials(try_on: Callable[[SmallTable], _Trial]) -> Iterator[_Trial]:
    for table in small_tables():
        trial = try_on(table)
        yield trial
        if trial.broke_off or trial.outcome.error == "RecursionError":  # too slow to meet again and again
            return


def _shrunk(trial: _Trial, try_on: Callable[[SmallTable], _Trial]) -> _Trial:
    """A trial with the same fault, which it loses if any row or feature is taken away."""
    if trial.broke_off:
        return trial
    for table in trial.table.smaller():
        smaller = try_on(table)
        if smaller.broke_off:
            break
        if smaller.symptom == trial.symptom:
            return _shrunk(smaller, try_on)
    return trial


def _missing_key_advice(key: str, line: str, table: SmallTable) -> object:
    """`key` is as Python writes it, and `line` is the one that looked it up."""
    columns = {repr(name) for name in table.rows[0]}
    cells = {repr(cell) for row in table.rows for cell in row.values()}
    if key == "None":
        return say("code.key_none")
    if key in columns:
        return say("code.key_no_branches", key=Code(key))
    if key in cells and re.search(r"\] *(?:[-+]=|\.(?:append|add)\(|\+ *1\b)", line):
        return say("code.key_first_time", key=Code(key))
    if key in cells:
        return say("code.key_not_in_group", key=Code(key))
    if re.fullmatch("-?[0-9]+", key):
        return say("code.key_position")
    return say("code.own_names")


def _number(value: object) -> float | None:
    try:
        return exact_value(value)
    except UnreadableError:
        return math.inf


def _number_fault(wanted: float, value: object) -> Fault | None:
    number = _number(value)
    if math.isnan(wanted):
        is_fair = value is None or (number is not None and (math.isnan(number) or abs(number) < CLOSE))
        return None if is_fair else Fault("zero_denominator", say("code.zero_denominator"))
    if number is None:
        return Fault("not_a_number", say("code.no_return" if value is None else "code.not_a_number"))
    if math.isnan(number):
        return Fault(None, say("code.log_of_zero"))
    return None if abs(number - wanted) < CLOSE else _WRONG_NUMBER


def _slips_of(asked: Computation) -> Iterator[Slip]:
    yield from slips_in(asked.measure, asked.counts, asked.divided)
    yield from (slip for slip in rare_slips(asked) if not slip.is_guess or slip.name == "one_term")
    for decimals in range(1, 6):
        yield Slip("rounding", round(asked.worked(), decimals), message=say("code.rounded"))


def _slip_behind(trials: Sequence[_Trial]) -> Slip | None:
    """A slip that gives every wrong number. On one small table many would fit, so all of them are used."""
    wrong_numbers = [
        (trial.asked.computation(trial.table), _number(trial.outcome.value))
        for trial in trials
        if trial.fault == _WRONG_NUMBER
    ]
    fitting = [
        {(slip.name, slip.variant): slip for slip in _slips_of(question) if abs(slip.value - number) < CLOSE}
        for question, number in wrong_numbers
        if number is not None
    ]
    # A slip can have nothing to work on in a table with one class or one branch.
    explained = [each for each in fitting if each]
    if 2 * len(explained) > len(fitting):
        for key in explained[0]:
            if all(key in each for each in explained):
                return explained[-1][key]
    if wrong_numbers and all(len(question.counts.pooled) > 2 for question, _ in wrong_numbers):
        return Slip("two_classes", math.nan, message=say("code.two_classes"))
    return None


def _verdict(function: object, trial: _Trial, slip: Slip | None) -> Verdict:
    fault = trial.fault
    rows = trial.table.rows
    assert fault is not None
    should = None
    if fault.name is None:
        should = say("code.should", value=_shown(trial.wanted))
    if fault == _WRONG_NUMBER and slip is not None:
        fault = Fault(slip.name, slip.text)

    then: list[Step] = [Grid(list(rows[0]), [list(row.values()) for row in rows], labels=len(rows[0]))]
    if trial.outcome.line and fault.name != "recursion":  # where the stack ran out tells nothing
        then.append(Paragraph(say("code.line", line=Code(trial.outcome.line))))
    if fault.words:
        then.append(Paragraph(fault.words))
    then.append(Paragraph(say("code.to_try", rows=Code(f"rows = {list(rows)}"))))
    return wrong(fault.name, _what_happened(function, trial), should, then=then)


def _what_happened(function: object, trial: _Trial) -> Text:
    name = getattr(function, "__name__", "")
    if not name.isidentifier():
        name = "function"
    arguments = ", ".join(["rows", *map(repr, trial.asked.arguments(trial.table)[1:])])
    call = Code(f"{name}({arguments})")
    outcome = trial.outcome
    if outcome.was_stopped:
        return say("code.was_stopped", call=call)
    if outcome.ended_python:
        return say("code.ended_python", call=call)
    if outcome.error is not None:
        error = " ".join(f"{outcome.error}: {outcome.error_text}".split())
        return say("code.raises", call=call, error=Code(error[:200]))
    return say("code.gives", call=call, value=Code(_shown(outcome.value)))


def _shown(value: object) -> str:
    """A number to eight decimals, or anything else in short."""
    number = _number(value)
    if number is None:
        return " ".join(SHORT.repr(value).split())
    return f"{round(number, 8) + 0:.12g}"  # adding 0 turns −0 into 0
