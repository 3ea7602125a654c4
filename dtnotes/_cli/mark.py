"""`dtnotes mark`: a class's marks, a page of feedback for each student, and a report for the instructor."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from dtnotes._classroom.answer_table import ANSWERS, AnswerTable, read_answers
from dtnotes._classroom.assignment import Assignment, points_of
from dtnotes._classroom.folder import APART, PRINT
from dtnotes._classroom.gradebook import gradebook_csv, marks_csv
from dtnotes._classroom.ledger import LEDGER, Ledger, read_ledger, standings
from dtnotes._classroom.marking import FEEDBACK, Marked, marked
from dtnotes._classroom.other_sheets import require_these_sheets
from dtnotes._classroom.report import class_report
from dtnotes._classroom.responses import Response, read_responses
from dtnotes._messages import LANGUAGES, InputError, Joined, Text, a_few, plain, say, speaking
from dtnotes._support.files import expanded, write_atomically
from dtnotes._support.keeping import Folder

from .batches import for_each, items_of, require_folder, save_beside_edits
from .help import Command

MARKS = Path("marks.csv")
GRADEBOOK = Path("gradebook.csv")
REPORT = Path("report.html")


@click.command("mark", cls=Command)
@click.argument("sheets")
@click.argument("responses")
@click.option("-o", "--output", metavar="FOLDER", required=True)
@click.option("--repeats", type=click.Choice(["first", "last"], case_sensitive=False))
@click.option("--language", type=click.Choice(LANGUAGES))
@click.option("--encoding", metavar="NAME")
@click.option("--sheet", metavar="NAME")
@click.option("--points", metavar="NAME=N", multiple=True)
@click.option("--same-assignment", is_flag=True)
def command(
    sheets: str,
    responses: str,
    output: str,
    repeats: str | None,
    language: str | None,
    encoding: str | None,
    sheet: str | None,
    points: Sequence[str],
    same_assignment: bool,
) -> None:
    source = expanded(sheets)
    if source.name == ANSWERS.name:
        source = source.parent
    table = read_answers(source)
    language = language or table.assignment.language
    with speaking(language):
        export = expanded(responses)
        folder = _output_folder(expanded(output), export, source)
        ledger = read_ledger(folder.path, table.entries)
        rows, notes = read_responses(export, table.entries, encoding, sheet)
        _require_a_student(rows, table)
        if not same_assignment and not ledger.has_most_of(rows):
            require_these_sheets(rows, table)
        ledger = ledger.with_export(rows)
        ledger = replace(
            ledger, repeats=repeats or ledger.repeats, points=[*ledger.points, *items_of(points)]
        )
        earlier = sum(map(len, ledger.exports)) - len(rows)
        if earlier:
            notes.append(say("mark.earlier", n=earlier, folder=folder.path))

        worths = {**table.assignment.points, **points_of(ledger.points, table.assignment.names)}
        assignment = replace(table.assignment, points=worths)
        found, doubts = standings(ledger)
        work = [(entry, found[entry.student.label]) for entry in table.entries]
        results = for_each(partial(marked, assignment, language), work, len(work), say("mark.progress"))
        doubts = _all_doubts(doubts, results)
        for line in (*notes, *doubts):
            click.echo(line, err=True)
        _save(folder, ledger, assignment, results, doubts)


def _output_folder(path: Path, export: Path, sheets: Path) -> Folder:
    for handed_out in (APART.sheets, PRINT):
        if path.resolve().is_relative_to((sheets / handed_out).resolve()):
            raise InputError(say("mark.handed_out", folder=sheets / handed_out))
    if not export.is_file():
        raise InputError(say("mark.no_responses", path=export))
    for name in (MARKS, GRADEBOOK):
        if (path / name).exists() and export.samefile(path / name):
            raise InputError(say("mark.responses_are_output", path=export))
    require_folder(path / FEEDBACK)
    folder = Folder(path)
    if folder.has_written(MARKS) and not (path / LEDGER).exists():
        raise InputError(say("mark.no_ledger", folder=path))
    return folder


def _require_a_student(rows: Sequence[Response], table: AnswerTable) -> None:
    """If every row is a stranger's, the file is another class's, or names its students in another way."""
    if rows and not any(row.students for row in rows):
        labels = a_few([entry.student.label for entry in table.entries])
        refusal = say("mark.nobody", path=rows[0].source, students=labels)
        raise InputError(Joined([rows[0].reason, refusal], "\n"))


def _all_doubts(of_rows: Sequence[Text], results: Sequence[Marked]) -> list[Text]:
    """Each once: those about rows, those about answers, and who is absent."""
    doubts = [*of_rows, *(doubt for result in results for doubt in result.doubts)]
    absent = [result.student.label for result in results if result.status == "absent"]
    if absent:
        doubts.append(say("mark.absent", n=len(absent), students=absent))
    return list({plain(doubt): doubt for doubt in doubts}.values())


def _save(
    folder: Folder, ledger: Ledger, assignment: Assignment, results: Sequence[Marked], doubts: Sequence[Text]
) -> None:
    """The ledger goes first, since all the rest can be made again from it."""
    pages = {result.file: result.page.encode() for result in results}
    files = {
        MARKS: marks_csv(assignment, results, folder.beside_edits(pages)),
        GRADEBOOK: gradebook_csv(assignment, results),
        REPORT: class_report(assignment, results, doubts).encode(),
    }
    folder.path.mkdir(parents=True, exist_ok=True)
    write_atomically(folder.path / LEDGER, ledger.as_bytes())
    saved = save_beside_edits(folder, files | pages)

    done = sum(result.status == "marked" for result in results)
    waiting = sum(result.status == "review" for result in results)
    places = {"marks": saved[MARKS], "gradebook": saved[GRADEBOOK], "report": saved[REPORT]}
    click.echo(
        say("mark.wrote", done=done, n=len(results), feedback=folder.path / FEEDBACK, **places), err=True
    )
    if waiting:
        click.echo(say("mark.waiting", n=waiting), err=True)
