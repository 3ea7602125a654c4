"""A class's marks as tables: one for the instructor, and one that the roster's platform can import."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from dtnotes._messages import plain, say

from .answer_table import csv_file
from .assignment import Assignment, points_text
from .headings import bare
from .marking import Marked
from .roster import is_from_canvas
from .students import Student


def _cell(points: Decimal | None) -> str:
    """What was not marked is left empty, since a 0 would be a guess."""
    return "" if points is None else points_text(points)


def marks_csv(assignment: Assignment, results: Sequence[Marked], pages: Mapping[Path, Path]) -> bytes:
    """`pages` says where each page of feedback is saved, for a mail merge."""
    about = ["id", "name", "status", "unreadable", "email", "feedback", "reason"]
    rows = [["student", *assignment.names, "total", *about]]
    for result in results:
        student = result.student
        marks = result.marks
        points = [_cell(marks[name].points) if name in marks else "" for name in assignment.names]
        unread = " ".join(name for name, mark in marks.items() if mark.points is None)
        reason = " ".join(plain(doubt) for doubt in result.doubts)
        about = [student.id, student.name, result.status, unread, student.email or result.address]
        rows.append(
            [student.label, *points, _cell(result.total), *about, pages[result.file].as_posix(), reason]
        )
    return csv_file(rows)


def _identity(student: Student) -> dict[str, str]:
    return dict(student.listed) or {"student": student.label, "id": student.id, "name": student.name}


def gradebook_csv(assignment: Assignment, results: Sequence[Marked]) -> bytes:
    """The roster's own identity columns, and one column for the assignment."""
    # In a folder from an earlier release, someone who has left the course has none of those columns.
    results = [result for result in results if result.student.listed] or results
    header = list(dict.fromkeys(heading for result in results for heading in _identity(result.student)))
    title = assignment.title or plain(say("worksheet.title"))
    # Brightspace wants its line's end last, and knows a grade's column by the words after its name.
    closing = [heading for heading in header if bare(heading) == "endoflineindicator"]
    header = [heading for heading in header if heading not in closing]
    if closing:
        title += " Points Grade"

    rows = [[*header, title, *closing]]
    if is_from_canvas(header):
        rows.append(["Points Possible", *[""] * (len(header) - 1), points_text(assignment.full_marks)])
    for result in results:
        identity = _identity(result.student)
        cells = [identity.get(heading, "") for heading in header]
        rows.append([*cells, _cell(result.total), *(identity.get(heading, "") for heading in closing)])
    return csv_file(rows)
