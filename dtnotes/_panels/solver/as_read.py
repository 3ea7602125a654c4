"""A table of any source as text to edit, with the settings under which the text means the same.

A source may know what plain text cannot say. The order of a column's values then goes into the text, as
ARFF, and the rest moves to the controls.
"""

import csv
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import StringIO

import numpy as np

from dtnotes._api.dataset import Dataset, table_of
from dtnotes._solution import PARAMETERS, tables_for
from dtnotes._solution.literals import arff_lines, arff_list
from dtnotes._solution.parameters import Given
from dtnotes._solution.reading import LAYOUT, load_options, typed_cell
from dtnotes._tables import Column, Name, Table, kinds
from dtnotes._tables.loading import Source
from dtnotes._tables.names import listed
from dtnotes._tables.numerals import number, reads_two_ways
from dtnotes._tables.raw import Options, RawTable
from dtnotes._tables.read.grid import CORNER

from .settings import SolverSettings

_READING = [each.name for each in PARAMETERS.values() if each.stage == "reading" and each.name != "test_rows"]


@dataclass(frozen=True)
class Editable:
    """The text for the box, and what to add to the settings once those of the `LAYOUT` are cleared."""

    text: str
    roles: Given


@dataclass(frozen=True)
class _Sheet:
    """A table's cells as texts. Row labels, if they need writing, are its first column."""

    names: list[Name]
    rows: list[list[str]]


def editable(source: Dataset | Source, cells: RawTable, settings: SolverSettings) -> Editable | None:
    """The `cells` of a source as text, or None if no text would give the same table again.

    As little as possible moves to the controls: each attempt is read back, and the first to agree is taken.
    """
    table = _loaded(source, settings)
    cells = _without_skipped(cells, settings)
    is_arff = any(_has_own_order(column, cells) for column in cells.columns)
    if is_arff:
        sheet = _sheet_of(cells, source, ".")
        sheet.names[0] = sheet.names[0] or CORNER  # ARFF has no blank headings
        text = _as_arff(sheet, cells, table)
    else:
        mark = settings.given(["decimal"]).get("decimal", cells.decimal_mark)
        sheet = _sheet_of(cells, source, mark or ".")
        text = _as_csv(sheet, cells)
    declared = _declared(cells, settings, is_arff)
    if table is None:
        return Editable(text, declared)

    with_roles = declared | _roles_in(table, sheet, cells)
    for roles in (declared, with_roles, with_roles | _kinds_in(table, sheet)):
        trial = SolverSettings(dict(settings.values))
        trial.change(LAYOUT, {})
        trial.take_declared(roles)
        again = _loaded(text, trial)
        if again is not None and _meaning(again) == _meaning(table):
            return Editable(text, roles)
    return None


def _loaded(source: Dataset | Source, settings: SolverSettings) -> Table | None:
    """None if it is refused, or a question about it is still open."""
    try:
        with warnings.catch_warnings(action="ignore"):  # the solver shows them
            return table_of(tables_for(source, settings.given(_READING)).whole)
    except ValueError:
        return None


def _meaning(table: Table) -> list[object]:
    """All of a table that a solution depends on. Values are compared as they are written."""
    meaning: list[object] = [table.numeric_target, table.task, _texts(table.like_codes), _texts(table.labels)]
    for column in (*table.columns, table.outcome):
        cells = [column.value_at(row) for row in range(len(table))]
        meaning.append((str(column.name), column.kind, _texts(column.values), _texts(cells)))
    for tally in (table.count, table.weight):
        meaning.append(None if tally is None else tally.tolist())
    for row in table.to_classify:
        meaning.append((str(row.label), _texts(row.cells.values())))
    return meaning


def _texts(things: Iterable[object]) -> list[str | None]:
    return [None if thing is None else str(thing) for thing in things]


# The text


def _without_skipped(cells: RawTable, settings: SolverSettings) -> RawTable:
    """The rows to leave out go by their lines in the source, which the text does not keep."""
    if cells.sideways:  # its reader has left them out
        return cells
    options = Options(**settings.given(["skip"]))
    return cells.take(np.array([not options.skips(row) for row in cells.rows], dtype=bool))


def _has_own_order(column: Column, cells: RawTable) -> bool:
    """Whether the source lists other values than plain text would give: those that occur, sorted."""
    if column.name not in cells.settled or column.kind != "nominal":
        return False
    return column.values != kinds.nominal(column, cells).values


def _sheet_of(cells: RawTable, source: Dataset | Source, mark: str) -> _Sheet:
    """Numbers are written with this decimal `mark`."""

    def text(column: Column, row: int) -> str:
        typed = str(typed_cell(column, row))
        return typed.replace(".", mark) if column.kind == "numeric" else typed

    sheet = _Sheet(cells.names, [])
    for row in range(len(cells.rows)):
        sheet.rows.append([text(column, row) for column in cells.columns])
    if cells.labels is None:
        return sheet

    labels = cells.labels.tolist()
    if isinstance(source, Dataset):  # which keeps its rows to classify apart from its cells
        for asked in table_of(source).to_classify:
            labels.append(asked.label)
            row_cells = [asked.cells.get(name) for name in cells.names]
            sheet.rows.append(["?" if cell is None else str(cell) for cell in row_cells])
    return _with_labels(sheet, labels, cells.labels.name)


def _with_labels(sheet: _Sheet, labels: Sequence[object], heading: Name | None) -> _Sheet:
    """Rows that are merely numbered need no labels, if they stand in that order."""
    if heading is None and list(labels) == list(range(1, len(labels) + 1)):
        return sheet
    if heading is None:
        # Under a blank heading, labels that repeat would be asked about.
        heading = "" if len(set(labels)) == len(labels) else CORNER
    rows = []
    for label, row in zip(labels, sheet.rows, strict=True):
        rows.append(["" if label is None else str(label), *row])
    return _Sheet([heading, *sheet.names], rows)


def _as_csv(sheet: _Sheet, cells: RawTable) -> str:
    """Semicolons stay where they are the hint that 1.500 may be fifteen hundred."""
    is_in_doubt = cells.semicolons and any(reads_two_ways(cell) for row in sheet.rows for cell in row)
    text = StringIO()
    writer = csv.writer(text, delimiter=";" if is_in_doubt else ",", lineterminator="\n")
    writer.writerows([sheet.names, *sheet.rows])
    return text.getvalue()


def _as_arff(sheet: _Sheet, cells: RawTable, table: Table | None) -> str:
    declared = {name: _arff_kind(name, cells, table) for name in sheet.names}
    target = _target_of(cells, table)
    rows = []
    for row in sheet.rows:
        values: list[str | None] = []
        for name, cell in zip(sheet.names, row, strict=True):
            # In the target, a question mark would ask for the row to be classified.
            is_gap = cell == "?" or (cell == "" and name != target)
            values.append(None if is_gap else cell)
        rows.append(values)
    return "\n".join(arff_lines(declared, rows)) + "\n"


def _target_of(cells: RawTable, table: Table | None) -> Name:
    if table is not None:
        return table.target
    return cells.declared.target or cells.names[-1]


def _arff_kind(name: Name, cells: RawTable, table: Table | None) -> str:
    if name not in cells.names:  # it holds the row labels
        return "string"
    column = cells.column(name)
    if column.kind == "numeric":
        return "numeric"
    if name in cells.settled and name not in cells.unlisted:
        return arff_list(column.values)
    if table is not None and name in _numeric_in(table) and name not in cells.settled:
        return "numeric"
    return "string"


# The settings


def _declared(cells: RawTable, settings: SolverSettings, is_arff: bool) -> dict[str, object]:
    """What the source says of its columns, and the text cannot: such as that its numbers are categories.

    A column that the student has spoken of stays as the student has it.
    """
    chosen = Options(**load_options(settings.given(_READING)))
    roles = chosen.over(cells.declared)
    coded = []
    ordered = {}
    for column in cells.columns:
        if column.name not in cells.settled or column.name in chosen.numbers():
            continue
        if column.kind == "ordered" and column.name not in chosen.categories():
            ordered[str(column.name)] = list(column.values)
        is_coded = column.kind == "nominal" and all(number(str(each)) is not None for each in column.values)
        if is_coded and not is_arff:
            coded.append(column.name)
    return _without_blanks(
        {
            "target": None if roles.target == cells.names[-1] else roles.target,
            "categorical": coded,
            "ordered": ordered,
            "ignore": listed(roles.ignore),
            "count": listed(roles.count),
            "index": roles.index,
            "weight": roles.weight,
        }
    )


def _roles_in(table: Table, sheet: _Sheet, cells: RawTable) -> dict[str, object]:
    """Each column's role in the table, so that no rule need guess it."""
    index = table.labels.name
    if index is None and sheet.names[0] not in cells.names:
        index = sheet.names[0]
    return _without_blanks(
        {
            "target": table.target if table.target in sheet.names else None,
            "index": index,
            "no_index": index is None and "" not in sheet.names,
            "ignore": [name for name in table.ignored if name in sheet.names],
            "count": listed(table.options.count),
            "weight": table.options.weight,
        }
    )


def _kinds_in(table: Table, sheet: _Sheet) -> dict[str, object]:
    """Each column's kind. One that a learner may yet ask about is left open."""
    numeric = [name for name in _numeric_in(table) if name not in table.like_codes]
    if table.task == "unknown":
        numeric.remove(table.target)
    categorical = [column.name for column in table.columns if column.kind == "nominal"]
    if not table.numeric_target and table.target in sheet.names:
        categorical.append(table.target)
    return _without_blanks({"numeric": numeric, "categorical": categorical})


def _numeric_in(table: Table) -> list[Name]:
    names = [column.name for column in table.columns if column.kind == "numeric"]
    if table.numeric_target:
        names.append(table.target)
    return names


def _without_blanks(roles: Given) -> dict[str, object]:
    return {name: role for name, role in roles.items() if role}
