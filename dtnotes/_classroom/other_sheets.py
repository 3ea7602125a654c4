"""Noticing a file of responses to another assignment, which would give a whole class 0.

A weak class still leaves its traces: a few right answers, the usual slips of its own tables, and guesses.
Answers to other sheets are worked out in full, and fit these only by chance.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice

from dtnotes._checking.answers import is_blank
from dtnotes._messages import InputError, say
from dtnotes.practice._problem import Problem, WordKey, posing_of

from .answer_table import AnswerTable, Entry
from .assignment import Assignment, problem_of
from .likeness import right_answers
from .marking import verdict_on
from .responses import Response

# By chance, up to 7 in 100 of another sheet's answers are right, and up to 10 show a common slip.
# So a slip counts for half a right answer, and a file needs over a fifth of full marks.
_SLIP_WORTH = 0.5
_LEAST_FIT = 0.2
_MOST_JUDGED = 100  # answers, since each needs its problem made again
_WORKED_OUT = re.compile(r"\d\d|\d\s*/\s*\d")  # as 0.25 and 2/7 are, and 0.5 and 1 need not be
_TWO_DECIMALS = re.compile(r"-?\d*[.,]\d\d")


class _Fit(Enum):
    RIGHT = auto()
    SLIP = auto()
    UNEXPLAINED = auto()


def require_these_sheets(responses: Sequence[Response], table: AnswerTable) -> None:
    """Ask the instructor, unless the answers fit the sheets better than chance would have them."""
    by_label = {entry.student.label: entry for entry in table.entries}
    rows = [(each, by_label[each.students[0]]) for each in responses if each.doubt is None]
    if _look_mostly_right(rows):
        return
    with table.assignment.wording():
        fits = Counter(islice(_fits(rows, table.assignment), _MOST_JUDGED))
    right = fits[_Fit.RIGHT]
    slips = fits[_Fit.SLIP]
    judged = fits.total()
    if judged and right + _SLIP_WORTH * slips <= _LEAST_FIT * judged:
        path = responses[0].source
        raise InputError(say("mark.other_sheets", path=path, n=judged, right=right, slips=slips))


def _look_mostly_right(rows: Sequence[tuple[Response, Entry]]) -> bool:
    """This settles nearly every file, with no problem made again."""
    filled = sum(bool(cell) for response, _ in rows for cell in response.answers.values())
    right = sum(right_answers(response.answers, entry) for response, entry in rows)
    return 2 * right > filled


def _fits(rows: Sequence[tuple[Response, Entry]], assignment: Assignment) -> Iterator[_Fit]:
    """How each answer fits its sheet. One that many students gave was copied, and says nothing of sheets."""
    times_given = Counter(answer for response, _ in rows for answer in response.answers.items())
    most_by_chance = max(2, len(rows) // 5)
    for response, entry in rows:
        for name, cell in response.answers.items():
            if is_blank(cell) or times_given[name, cell] > most_by_chance:
                continue
            fit = _fit(problem_of(name, entry.seeds[name], assignment.pool), cell)
            if fit is not None:
                yield fit


def _fit(asked: Problem, cell: str) -> _Fit | None:
    """None if it tells nothing, as a guess does. What cannot be read is left for review in any case."""
    verdict = verdict_on(asked, cell)
    if verdict.correct:
        return _Fit.RIGHT
    if verdict.mistake == "unreadable":
        return None
    key = posing_of(asked).key
    if isinstance(key, WordKey):
        return _Fit.SLIP  # it could be read, so it names the features of this sheet
    if not _WORKED_OUT.search(cell):
        return None
    common_slips = {slip.name for slip in key.slips if not slip.rare}
    if verdict.mistake != "rounding" and verdict.mistake not in common_slips:
        return _Fit.UNEXPLAINED
    if _TWO_DECIMALS.fullmatch(cell):
        return None  # up to a third of such numbers fit one slip or another
    return _Fit.SLIP
