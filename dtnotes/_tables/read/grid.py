"""From rows of cells to a table: its header, and the titles, blank rows and footnotes around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import a_few, excerpt, say
from dtnotes._tables.cells import gather
from dtnotes._tables.column import MISSING, Column, Name
from dtnotes._tables.errors import Choice, TableError
from dtnotes._tables.labels import Labels
from dtnotes._tables.limits import check_shape
from dtnotes._tables.names import find, header_name, listed
from dtnotes._tables.numerals import number
from dtnotes._tables.profile import counts_rows
from dtnotes._tables.raw import RawTable

from .file import File
from .header import (
    ENOUGH_BELOW,
    HEAD,
    SURE,
    all_numbers,
    find_header,
    is_caption,
    is_plainly_header,
    is_sideways,
    odds_of_data,
    reach,
    stands_out,
)
from .surroundings import Body, CellGrid, table_alone, text_of, width_without_scribbles

CORNER = "#"  # the name that a choice gives to row labels that have none
_MOST_NOTES = 8  # rows
_NOTE = re.compile(
    r"(sources?|notes?|key|legend|[备備附]?[注註]|[说說]明|(资料|数据|資料)?[来來]源) ?[:：]", re.IGNORECASE
)


def read_grid(grid: CellGrid, file: File) -> RawTable:
    grid = table_alone(grid, file)
    if file.options.transpose or _lies_on_its_side(grid, file):
        grid = _transposed(grid, file)
    return _read_upright(grid, file)


def _read_upright(grid: CellGrid, file: File) -> RawTable:
    head = grid.head
    margin = None if grid.typed else width_without_scribbles(head)  # where stray cells begin, if anywhere
    if margin is not None:
        file.notes.add(say("tables.scribbles", position=_letters(margin) if grid.lettered else margin + 1))
        grid = replace(grid, rows=[row[:margin] for row in grid.rows])
        head = grid.head
    top = find_header(head, file.source, ruled=grid.ruled) if grid.top is None else grid.top
    filled = [row for row in head[top:] if sum(map(bool, row)) > 1]
    headed = _is_headed(filled, grid, file, line=grid.line(top))
    names = _names(grid.rows[top] if headed else None, filled, file)
    _pass_over_titles(grid, top, filled, file, headed=headed)

    first_row = top + 1 if headed else top
    table, widths = _body(grid, first_row, names, file)
    table = replace(table, columns=table.columns[:margin], headed=headed)
    keep = _holds_data(table, names, widths)
    if file.options.skip and not grid.turned:
        keep &= [not file.options.skips(row) for row in table.rows]
    if not keep.any():
        raise file.error("no_rows")
    table = table.take(keep)
    if not grid.lettered:
        names = _fitted(names, widths[keep], table, header_line=grid.line(top))
    table = _named(table, names, lettered=grid.lettered)
    if headed and grid.headed is None and file.options.header is None:
        above = head[top - 1] if top else []
        _ask_if_header_is_data(table, above, grid.line(top), file)
        _ask_about_second_header(table, grid.line(top), file, is_ruled=grid.ruled)
    return table


def _body(grid: CellGrid, start: int, names: Sequence[Name], file: File) -> tuple[RawTable, NDArray[np.intp]]:
    """The rows from `start` on as columns with no names yet, and how many cells each row had."""
    body, widths = grid.rest(grid.rows[start:], names) if grid.rest else body_of(grid.rows[start:], file)
    if not body or not len(widths):
        raise file.error("no_rows")
    empty = Column("", "nominal", np.full(len(widths), MISSING, dtype=np.int8))
    padding = [empty] * (len(names) - len(body))
    columns = (*body, *padding)
    if grid.lines:
        rows = Labels.of(grid.lines[start:])
    else:
        rows = Labels.counting(len(widths), start + 1)
    table = RawTable(file.source, columns, rows, file.notes, decimal_mark=grid.decimal_mark, typed=grid.typed)
    return replace(table, sideways=grid.turned), widths


def body_of(rows: Sequence[Sequence[object]], file: File) -> Body:
    widths = np.array([len(row) for row in rows], dtype=np.intp)
    check_shape(len(rows), int(widths.max(initial=0)), file.source)
    columns = zip_longest(*rows, fillvalue="")
    return [gather(position, cells) for position, cells in enumerate(columns, start=1)], widths


def given_names(width: int, file: File) -> list[Name]:
    """The names for columns that have none: those of `names=`, or else A1, A2, ... and class."""
    if file.options.names is None:
        # A feature is not called "class".
        is_target = file.options.target is None or "class" in file.options.named()
        features = [f"A{position}" for position in range(1, width)]
        last = "class" if is_target else f"A{width}"
        return [*features, last]
    names = [header_name(name) for name in listed(file.options.names)]
    if len(names) == width - 1 and "class" not in names:
        names.append("class")
    if len(names) != width:
        raise file.error("wrong_names", n=len(names), expected=width)
    return names


def _lies_on_its_side(grid: CellGrid, file: File) -> bool:
    """Whether each line is a column. A table wider than it is long plainly is; about any other, ask."""
    options = file.options
    if options.header is not None or options.names is not None or grid.headed is not None or grid.rest:
        return False
    rows = [row for row in grid.head if sum(map(bool, row)) > 1]
    if not rows or not is_sideways(rows):
        return False
    if reach(rows[0]) <= len(rows) + 1:
        raise file.question("sideways", [{"transpose": True}, {"header": True}, {"header": False}])
    file.notes.add(say("tables.turned"))
    return True


def _transposed(grid: CellGrid, file: File) -> CellGrid:
    """The grid with each line as a column. Lone cells are titles or notes, and are left out."""
    lines = {}
    for line, row in zip(grid.lines or range(1, len(grid.rows) + 1), grid.rows, strict=True):
        filled = list(filter(None, map(text_of, row)))
        if len(filled) > 1:
            lines[line] = row
        elif filled:
            file.notes.add(say("tables.skipped", row=line, text=excerpt(filled[0])))
    if len(lines) < 2:
        raise file.error("no_features")
    width = max(reach([text_of(cell) for cell in row]) for row in lines.values())
    check_shape(width, len(lines), file.source)
    for line, row in lines.items():
        if len(row) < width:
            raise file.error("uneven_row", row=line, n=len(row), expected=width)
    columns = [column for column in zip(*lines.values(), strict=False) if any(map(text_of, column))]
    return CellGrid(columns, grid.decimal_mark, typed=grid.typed, top=0, turned=True)


def _is_headed(rows: Sequence[Sequence[str]], grid: CellGrid, file: File, line: int) -> bool:
    """Whether the first of these rows of cleaned cells names the columns. What is in doubt is asked."""
    options = file.options
    if grid.headed is not None and not (grid.typed and options.header is not None):
        return grid.headed
    if options.header is not None or not rows:
        return options.header is not False
    first = rows[0]
    if options.names is not None:
        same = [cell.casefold() for cell in first] == [str(name).casefold() for name in listed(options.names)]
        headed = same or is_plainly_header(first, rows[1:])
        if headed and not same:
            file.notes.add(say("tables.renamed", row=line))
        return headed
    if any(find(name, first) is not None for name in options.named()):
        return True
    odds = odds_of_data(first, rows[1:])
    named = list(filter(None, first))
    if odds <= 1 / SURE:
        return True
    if odds >= SURE or len(set(named)) < len(named):
        file.notes.add(say("tables.headless", row=line))
        return False
    raise _header_or_data(first, line, file, is_likelier_data=odds > 1)


def _header_or_data(row: Sequence[object], line: int, file: File, *, is_likelier_data: bool) -> TableError:
    choices = [{"header": not is_likelier_data}, {"header": is_likelier_data}]
    return file.question("header", choices, row=line, text=_shown(row))


def _shown(row: Sequence[object]) -> str:
    return excerpt(" ".join(str(cell) for cell in row if cell != ""))


def _names(header: Sequence[object] | None, rows: Sequence[Sequence[str]], file: File) -> list[Name]:
    """A name for each position in a row, and "" where there is none."""
    if header is not None and file.options.names is None:
        return [header_name("" if cell is None else cell) for cell in header]
    if not rows:
        raise file.error("no_features")
    # The columns that hold anything, as far as most rows reach.
    usual = max(mode(map(len, rows)), mode(map(reach, rows)))
    used = [any(cells) for cells in zip_longest(*rows, fillvalue="")][:usual]
    names = iter(given_names(sum(used), file))
    return [next(names) if is_used else "" for is_used in used]


def _pass_over_titles(
    grid: CellGrid, top: int, rows: Sequence[Sequence[str]], file: File, *, headed: bool
) -> None:
    """Note each line above the table, or ask about one that could be its header."""
    head = grid.head
    width = sum(map(bool, head[top]))
    for position, row in enumerate(head[:top]):
        cells = list(filter(None, row))
        if not cells:
            continue
        line = grid.line(position)
        could_be_header = (len(cells) > 1 or not row[0]) and not cells[0].startswith("#")
        if could_be_header and not headed and file.options.header is None and file.options.names is None:
            labels = [each[0] for each in rows]
            raise _short_header(cells, line, width, len(set(labels)) == len(labels), file.source)
        if headed and len(cells) >= width:
            choices = [{"skip": [line]}, {"skip": [grid.line(top)]}]
            raise file.question("two_headers", choices, row=line, below=grid.line(top), text=_shown(cells))
        file.notes.add(say("tables.title", title=_shown(cells)))


def _short_header(
    header: Sequence[Name], line: int, width: int, has_labels: bool, source: object
) -> TableError:
    """The question about a line above the rows that has fewer cells than they have."""
    choices: list[Choice] = []
    if len(header) == width - 1:
        in_its_place = {"skip": [line], "header": False}
        if has_labels:
            choices.append({"names": [CORNER, *header], "index": CORNER, **in_its_place})
        if "class" not in header:
            choices.append({"names": [*header, "class"], **in_its_place})
    choices.append({"skip": [line]})
    question = say(
        "ask.short_header", source=source, row=line, text=_shown(header), n=len(header), expected=width
    )
    return TableError(question, choices)


def check_names(names: Sequence[Name], source: object) -> None:
    if len(names) < 2:
        raise TableError(say("tables.no_features", source=source))
    spellings = [str(name) for name in names]
    for name, times in Counter(spellings).items():
        if times > 1:
            columns = [position for position, each in enumerate(spellings, start=1) if each == name]
            raise TableError(
                say("tables.repeated_header", source=source, column=name, positions=a_few(columns))
            )


def _holds_data(table: RawTable, names: Sequence[Name], widths: NDArray[np.intp]) -> NDArray[np.bool_]:
    """All rows but blank ones, footnotes, and the header printed again on a new page."""
    filled = np.zeros(len(table.rows), dtype=np.int16)  # each row's number of filled cells
    is_header = np.ones(len(table.rows), dtype=bool)
    for column, name in zip_longest(table.columns, names, fillvalue=""):
        assert isinstance(column, Column)
        filled += column.known()
        if name in column.values:
            is_header &= column.cells == column.values.index(name)
        elif name != "":
            is_header[:] = False
    keep = (filled > 0) & ~is_header
    if is_header.any():
        table.notes.add(say("tables.header_again", rows=a_few(list(table.rows[is_header][:9]))))

    start = _start_of_footnotes(table, filled, widths)
    if keep[start:].any():
        footnotes = table.rows[start:][keep[start:]]
        table.notes.add(say("tables.footnotes", rows=a_few(list(footnotes[:9]))))
        keep[start:] = False
    return keep


def _start_of_footnotes(table: RawTable, filled: NDArray[np.int16], widths: NDArray[np.intp]) -> int:
    """Below the table, a footnote is a lone cell, or follows a blank row and the likes of "Source:"."""
    end = len(filled) - int(np.argmax(filled[::-1] > 1))  # just below the last row of several cells
    note = _start_of_labelled_note(table, filled)
    if note < end:
        return note
    is_blank_or_lone = (filled[end:] == 0) | (widths[end:] == 1)
    if not is_blank_or_lone.any():
        return len(filled)
    return end + int(is_blank_or_lone.argmax())


def _start_of_labelled_note(table: RawTable, filled: NDArray[np.int16]) -> int:
    """Where a labelled note or a caption near the end starts, or else the number of rows."""
    for position in range(max(2, len(filled) - _MOST_NOTES), len(filled)):
        if not filled[position] or not filled[:position].any():
            continue
        cells = [column.value_at(position) for column in table.columns]
        words = [str(cell) for cell in cells if cell is not None]
        if not filled[position - 1] and _NOTE.match(words[0]):
            return position - 1
        is_short = filled[position] < filled[:position].max()
        if is_short and not filled[position + 1 :].any() and is_caption(" ".join(words)):
            return position
    return len(filled)


def _fitted(names: list[Name], widths: NDArray[Any], table: RawTable, header_line: int) -> list[Name]:
    """The header, once every row is known to fit it. Empty cells at the end of a row do not count."""
    if names[0] != "" and (widths == len(names) + 1).all() and table.columns[-1].known().any():
        # R and pandas print nothing above the row labels.
        first = table.columns[0]
        if counts_rows(first) or counts_rows(first, start=0):
            return ["", *names]
    needed = reach(names)
    ragged = widths < needed
    for column in table.columns[len(names) :]:
        ragged |= column.known()
    # Every row is longer than the header, every row is shorter, or some row differs from the rest.
    if table.headed and len(widths) > 1 and ragged.all() and widths.min() == widths.max() > needed:
        has_labels = len(table.columns[0].coded().values) == len(widths)
        raise _short_header(names[:needed], header_line, int(widths[0]), has_labels, table.source)
    if len(widths) > 1 and widths.min() == widths.max() < needed:
        raise TableError(say("tables.wide_header", source=table.source, n=widths[0], expected=needed))
    if ragged.any():
        row = int(ragged.argmax())
        if not table.headed:
            key = "tables.uneven_row"
        elif widths[row] < needed:
            key = "tables.short_row"
        else:
            key = "tables.long_row"
        complaint = say(key, source=table.source, row=table.rows[row], n=widths[row], expected=needed)
        # The row may have a label of its own, which is another number.
        cells = [column.value_at(row) for column in table.columns]
        text = _shown([cell for cell in cells if cell is not None])
        raise TableError(say("tables.which_reads", complaint=complaint, text=text))
    return names


def _named(table: RawTable, names: Sequence[Name], *, lettered: bool) -> RawTable:
    """Give the columns their names, and drop the blank ones. Only row labels may go without a name."""
    columns: list[Column] = []
    letters = {}
    for position, column in enumerate(table.columns):
        name = names[position] if position < len(names) else ""
        if name == "" and not column.known().any():
            continue
        if name == "" and not columns and np.unique(column.cells).size < len(table.rows):
            raise _blank_corner(names, table)
        if name == "" and columns:
            row = table.rows[int(column.known().argmax())]
            where = _letters(position) if lettered else position + 1
            raise TableError(say("tables.unnamed_column", source=table.source, position=where, row=row))
        columns.append(replace(column, name=name))
        letters[name] = _letters(position)
    check_names([column.name for column in columns], table.source)
    table = replace(table, columns=tuple(columns))
    if lettered:
        table = replace(table, letters=letters)
    if columns[0].name == "":
        table.notes.add(say("tables.unnamed_labels"))
        table = replace(table, label_column="")
    return table


def _blank_corner(names: Sequence[Name], table: RawTable) -> TableError:
    """The question about a first column that has no heading, and whose cells repeat as no labels would."""
    headings = [name for name in names if name != ""]
    choices = [
        {"names": ["A1" if "A1" not in headings else "A0", *headings], "header": True},
        {"names": [CORNER, *headings], "header": True, "index": CORNER},
    ]
    return TableError(say("ask.blank_corner", source=table.source), choices)


def _letters(position: int) -> str:
    """A, B, ..., Z, AA, as a spreadsheet names its columns."""
    before, last = divmod(position, 26)
    letter = chr(ord("A") + last)
    return _letters(before - 1) + letter if before else letter


def _ask_if_header_is_data(table: RawTable, above: Sequence[str], line: int, file: File) -> None:
    """The row taken as the header may be the first of the data, below a header that lacks some cells."""
    is_numbered_by_pandas = table.names == list(map(str, range(len(table.names))))
    if any(above) and not above[0].startswith("#") and not is_numbered_by_pandas:
        unproven = len(table.rows) < ENOUGH_BELOW or any(number(name) is not None for name in table.names)
        several_cells = sum(map(bool, above)) > 1
        is_worksheet = bool(table.letters)
        if any(map(_heading_recurs, table.columns)) or (several_cells and unproven and not is_worksheet):
            raise _header_or_data(table.names, line, file, is_likelier_data=False)


def _ask_about_second_header(table: RawTable, line: int, file: File, *, is_ruled: bool) -> None:
    """The first row of the data may be a header too."""
    # A column that is numeric this early has nothing but numbers, so its first cell is no heading.
    if len(table.columns) < 3 or any(column.kind == "numeric" for column in table.columns):
        return
    columns = [
        [str(column.values[code]) if code >= 0 else "" for code in column.cells[:HEAD].tolist()]
        for column in table.columns
    ]
    first, *body = zip(*columns, strict=True)
    if stands_out(first, body):
        below = table.rows[0]
        choices: list[Choice] = [{"skip": [below]}, {"skip": [line]}]
        if not any(all_numbers(column[1:]) for column in columns):
            if is_ruled:
                return
            choices.append({"header": True})  # then the second line is a row like any other
        raise file.question("two_headers", choices, row=line, below=below, text=_shown(table.names))


def _heading_recurs(column: Column) -> bool:
    return column.name in column.values and bool(column.tally()[column.values.index(column.name)])
