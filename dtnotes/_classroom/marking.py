"""Marking one student's answers, and their page of feedback."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Literal, NamedTuple

from dtnotes._checking.answers import is_blank
from dtnotes._checking.verdict import Verdict, reasons, unreadable
from dtnotes._messages import Code, InputError, Joined, Strong, Text, excerpt, say
from dtnotes._render.papers import PAPER_FORMATS, Handout
from dtnotes._working.steps import Bullets, Grid, Heading, Paragraph
from dtnotes.practice import Problem

from .answer_table import ANSWERS, Entry
from .assignment import Assignment, points_text, problem_of
from .ledger import Standing
from .sheets import Page, file_stem, question, solution
from .students import Student

FEEDBACK = Path("feedback")
LONGEST_SHOWN = 300  # characters of an answer, on the student's page

Status = Literal["marked", "absent", "review"]

_MONTH = r"(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
# What a spreadsheet makes of 6/7, down to the day's number. As a formula, 2026-06-07 would be marked as 2013.
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:20)?\d\d)(?:[ T]\d+:.*)?|0\d\.[01]\d\.?"
    rf"|\d+[-. ]+{_MONTH}(?:[- ]\d+)?|{_MONTH}[- ]\d+|(?:\d+年)?\d+月(?:\d+日)?",
    re.IGNORECASE,
)
_DAY_NUMBER = re.compile(r"[45]\d{4}")
_SPREADSHEET_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]?|Err:\d+")


class Mark(NamedTuple):
    """One answer as it was typed. `reason` is the verdict's, without the lines of working."""

    typed: str
    points: Decimal | None  # None if the answer cannot be read
    correct: bool
    mistake: str | None
    reason: object


@dataclass(frozen=True)
class Marked:
    """One student's marks by the problem's name, and `doubts`: why they are left for review, if they are."""

    student: Student
    status: Status
    marks: Mapping[str, Mark] = field(default_factory=dict)
    doubts: Sequence[Text] = ()
    page: str = ""
    address: str = ""  # the one that their response came from

    @property
    def total(self) -> Decimal | None:
        """There is one only when every mark is certain."""
        if self.status != "marked":
            return None
        return sum((mark.points or Decimal(0) for mark in self.marks.values()), Decimal(0))

    @property
    def file(self) -> Path:
        return FEEDBACK / f"{file_stem(self.student.label)}.html"


def marked(assignment: Assignment, language: str, work: tuple[Entry, Standing]) -> Marked:
    """Mark a student's response, with feedback in a language that need not be the sheets'."""
    entry, standing = work
    response = standing.response
    if response is None:
        status: Status = "review" if standing.reasons else "absent"
        with assignment.wording(language):
            page = _page(entry.student, [[Paragraph(say(f"mark.page_{status}"))]])
        return Marked(entry.student, status, doubts=standing.reasons, page=page)

    names = [name for name in assignment.names if name in response.answers]
    with assignment.wording():
        problems = {name: problem_of(name, entry.seeds[name], assignment.pool) for name in names}
    with assignment.wording(language):
        if not all(verdict_on(problems[name], entry.answers[name]) for name in names):
            raise InputError(say("mark.other_answers", path=ANSWERS, student=entry.student.label))
        verdicts = {name: verdict_on(problems[name], response.answers[name]) for name in names}
        marks = {
            name: _mark(response.answers[name], verdicts[name], assignment.worth(name)) for name in names
        }
        doubts = list(_doubts(assignment, entry.student, marks))
        student = replace(entry.student, name=entry.student.name or response.name)
        result = Marked(student, "review" if doubts else "marked", marks, doubts, address=response.email)
        pages = [_summary(assignment, result, problems)]
        for name, mark in marks.items():
            if mark.points is not None and not mark.correct:
                pages.append(_correction(assignment.heading(name), problems[name], mark, verdicts[name]))
        return replace(result, page=_page(student, pages))


def verdict_on(asked: Problem, cell: str) -> Verdict:
    """The verdict on a cell, with allowance for what a spreadsheet does to one."""
    if _DATE.fullmatch(cell):
        return unreadable(say("mark.date"))
    if _SPREADSHEET_ERROR.fullmatch(cell):
        return unreadable(say("mark.error_value"))
    if re.fullmatch(r"\d{1,9}\.\d{13,20}", cell):
        cell = f"{float(cell):.12g}"  # the result of a formula, with a float's noise
    verdict = asked.check(cell)
    if verdict or not re.fullmatch(r"\d{1,9}(?:\.\d\d?)?", cell):
        return verdict
    # Where the comma is the decimal mark, a spreadsheet reads 1.549 as 1549.
    if re.fullmatch(r"\d{3,}", cell) and asked.check(f"{int(cell) / 1000:.3f}"):
        return unreadable(say("mark.lost_point"))
    if _DAY_NUMBER.fullmatch(cell):
        return unreadable(say("mark.date"))
    with_zeros = asked.check(f"{float(cell):.3f}")  # a spreadsheet saves 0.300 as 0.3
    return with_zeros if with_zeros or not verdict.mistake else verdict


def _mark(typed: str, verdict: Verdict, worth: Decimal) -> Mark:
    points = None
    if verdict.mistake != "unreadable":
        points = worth if verdict.correct else Decimal(0)
    return Mark(typed, points, verdict.correct, verdict.mistake, _reason(verdict))


def _reason(verdict: Verdict) -> object:
    """Its opening words or, where several slips fit, the list of them."""
    steps = reasons(verdict)
    if len(steps) > 1 and isinstance(steps[1], Bullets):
        return Joined(steps[1].items, say("common.space"))
    return steps[0].text if isinstance(steps[0], Paragraph) else ""


def _doubts(assignment: Assignment, student: Student, marks: Mapping[str, Mark]) -> Iterator[Text]:
    """What keeps a response from having a total."""
    for name in assignment.names:
        if not assignment.worth(name):
            continue
        if name not in marks:
            yield say("mark.no_column", problem=name)
        elif marks[name].points is None:
            typed = excerpt(marks[name].typed)
            reason = marks[name].reason
            yield say("mark.unreadable", student=student.label, problem=name, answer=typed, reason=reason)


def _page(student: Student, pages: Sequence[Page]) -> str:
    title = say("mark.feedback_title", name=student.label)
    form = PAPER_FORMATS[".html"]
    return form.document(title, form.body(Handout(title, student.label, list(map(form.page, pages)))))


def _summary(assignment: Assignment, result: Marked, problems: Mapping[str, Problem]) -> Page:
    """The table of marks. It keeps back the right answer to a problem that the student may be asked again."""
    header = [
        say("worksheet.problem_column"),
        say("mark.yours_column"),
        say("mark.right_column"),
        say("mark.mark_column"),
    ]
    rows: list[list[object]] = []
    for name, mark in result.marks.items():
        row = [assignment.heading(name), excerpt(mark.typed, LONGEST_SHOWN)]
        if mark.points is None:
            rows.append([*row, "", say("mark.not_read")])
        else:
            worth = points_text(assignment.worth(name))
            rows.append([*row, problems[name].answer, f"{points_text(mark.points)} / {worth}"])
    if result.total is None:
        opening = say("mark.no_total")
    else:
        opening = say("mark.total", total=points_text(result.total), n=points_text(assignment.full_marks))
    return [Paragraph(Strong(opening)), Grid(header, rows, labels=3)]


def _correction(title: Text, asked: Problem, mark: Mark, verdict: Verdict) -> Page:
    """The page for a problem that was missed: the slip, the question and the working."""
    page: Page = [Heading(title, 0)]
    if is_blank(mark.typed):
        page.append(Paragraph(say("mark.blank")))
    else:
        page.append(Paragraph(say("mark.you_wrote", answer=Code(excerpt(mark.typed, LONGEST_SHOWN)))))
        page += reasons(verdict)
    page.append(Heading(say("mark.worked")))
    page += question(asked, pruned=True)
    page += solution(asked, brief=True)
    return page
