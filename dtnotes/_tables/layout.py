"""Finding the table on a page: its header, and the title, blank rows and footnotes around it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._messages import say
from .cells import clean, gather
from .column import Column, Name
from .errors import TableError, a_few, excerpt
from .labels import counts_rows
from .limits import check_shape
from .names import header_name
from .numerals import DecimalMark, number
from .raw import Notes, RawTable

# How many rows are searched for the header.
HEAD = 100


@dataclass(frozen=True)
class Page:
    """Everything in a file or worksheet, cut below the header."""

    top: Sequence[Sequence[str]]  # the header comes last
    body: Sequence["pd.Series[Any]"]  # columns, padded to one length
    widths: NDArray[Any] | None  # how many cells each row of the body had before that
    decimal_mark: DecimalMark | None


def find_header(rows: Sequence[Sequence[str]], source: object) -> int:
    """The position of the first row that is neither blank nor a title."""
    head = [[cell for cell in map(clean, row) if cell] for row in rows[:HEAD]]
    sizes = [len(cells) for cells in head]
    if not any(sizes):
        raise TableError(say("tables.empty", source=source))
    if max(sizes) == 1:
        raise TableError(say("tables.one_column", source=source))
    tally = Counter(size for size in sizes if size > 1)
    usual = max(tally, key=lambda size: (tally[size], size))
    first_full = next(position for position, size in enumerate(sizes) if size >= usual)
    # A header may lack a name or two, and a title may hold a comma or two.
    for position, size in enumerate(sizes[:first_full]):
        set_apart = 0 in sizes[position:first_full] and _reach(rows[position]) < _reach(rows[first_full])
        if size > max(1, usual / 2) and not set_apart and not head[position][0].startswith("#"):
            return position
    return first_full


def _reach(row: Sequence[object]) -> int:
    """The length of a row, without the empty cells at its end."""
    return max((position for position, cell in enumerate(row, start=1) if clean(str(cell))), default=0)


def page_of(rows: Sequence[Sequence[str]], header: int, source: object, mark: DecimalMark | None) -> Page:
    body = rows[header + 1 :]
    check_shape(len(body), max(map(len, rows)), source)
    columns = [pd.Series(cells, dtype=object) for cells in zip_longest(*body, fillvalue="")]
    return Page(rows[: header + 1], columns, np.array([len(row) for row in body], dtype=np.intp), mark)


def read_page(page: Page, source: object, notes: Notes, *, lettered: bool = False) -> RawTable:
    for row in page.top[:-1]:
        if title := " ".join(filter(None, map(clean, row))):
            notes.add(say("tables.title", title=excerpt(title)))
    if not page.body or page.body[0].empty:
        raise TableError(say("tables.no_rows", source=source))

    names = [header_name(cell) for cell in page.top[-1]]
    nothing = pd.Series(np.nan, index=page.body[0].index)
    columns = [gather("", cells) for cells in page.body]
    columns += [gather("", nothing)] * (len(names) - len(columns))
    rows = pd.RangeIndex(len(page.top) + 1, len(page.top) + 1 + len(nothing))
    table = RawTable(source, tuple(columns), rows, notes, decimal_mark=page.decimal_mark)

    keep = _holds_data(table, names)
    if not keep.any():
        raise TableError(say("tables.no_rows", source=source))
    table = table.take(keep)
    if page.widths is not None:
        names = _fitted(names, page.widths[keep], table)
    table = _named(table, names, lettered=lettered)
    if _header_is_doubtful(table, page):
        notes.warn(say("tables.no_header", source=source, row=len(page.top)))
    return table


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


def _holds_data(table: RawTable, names: Sequence[Name]) -> NDArray[np.bool_]:
    """All rows but blank ones, footnotes, and the header printed again on a new page."""
    filled = np.zeros(len(table.rows), dtype=np.int16)
    repeats = np.ones(len(table.rows), dtype=bool)
    for column, name in zip_longest(table.columns, names, fillvalue=""):
        assert isinstance(column, Column)
        filled += column.known()
        if name != "":
            repeats &= column.cells == column.values.index(name) if name in column.values else False
    keep = (filled > 0) & ~repeats
    if repeats.any():
        table.notes.add(say("tables.header_again", rows=a_few(list(table.rows[repeats][:9]))))

    # A footnote is a lone cell below the table, with a blank row between.
    end = len(filled) - int(np.argmax(filled[::-1] > 1))
    blanks = end + np.flatnonzero(filled[end:] == 0)
    if len(blanks) and keep[blanks[0] :].any():
        footnotes = table.rows[blanks[0] :][keep[blanks[0] :]]
        table.notes.add(say("tables.footnotes", rows=a_few(list(footnotes[:9]))))
        keep[blanks[0] :] = False
    return keep


def _fitted(names: list[Name], widths: NDArray[Any], table: RawTable) -> list[Name]:
    """The header, once every row is known to fit it. Empty cells at the end of a row do not count."""
    if names[0] != "" and (widths == len(names) + 1).all() and table.columns[-1].known().any():
        # R and pandas print nothing above the row labels.
        first = table.columns[0]
        if counts_rows(first) or counts_rows(first, start=0):
            return ["", *names]
    needed = _reach(names)
    ragged = widths < needed
    for column in table.columns[len(names) :]:
        ragged |= column.known()
    if ragged.any():
        row = int(ragged.argmax())
        key = "tables.short_row" if widths[row] < needed else "tables.long_row"
        raise TableError(say(key, source=table.source, row=table.rows[row], n=widths[row], expected=needed))
    return names


def _named(table: RawTable, names: Sequence[Name], *, lettered: bool) -> RawTable:
    """Give the columns their names, and drop the blank ones. Only row labels may go without a name."""
    columns: list[Column] = []
    letters = {}
    for position, column in enumerate(table.columns):
        name = names[position] if position < len(names) else ""
        if name == "" and not column.known().any():
            continue
        if name == "" and (columns or np.unique(column.cells).size < len(table.rows)):
            row = table.rows[int(column.known().argmax())]
            where = _letters(position) if lettered else position + 1
            raise TableError(say("tables.unnamed_column", source=table.source, position=where, row=row))
        columns.append(replace(column, name=name))
        letters[name] = _letters(position)
    check_names([column.name for column in columns], table.source)
    label_column = "" if columns[0].name == "" else None
    if label_column is not None:
        table.notes.add(say("tables.unnamed_labels"))
    return replace(
        table, columns=tuple(columns), label_column=label_column, letters=letters if lettered else {}
    )


def _letters(position: int) -> str:
    """A, B, ..., Z, AA, as a spreadsheet names its columns."""
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


def _header_is_doubtful(table: RawTable, page: Page) -> bool:
    """Whether the header looks like data: there is none, or a ragged one was taken for a title."""
    if table.names == list(map(str, range(len(table.names)))):
        return False
    above = page.top[-2] if len(page.top) > 1 else []
    if _reach(above) and not above[0].startswith("#"):
        several_cells = sum(1 for cell in above if clean(cell)) > 1
        if any(map(_heading_recurs, table.columns)) or (several_cells and not table.letters):
            return True
    return all(
        _heading_recurs(column) or number(column.name) is not None or counts_rows(column, start=2)
        for column in table.columns
    )


def _heading_recurs(column: Column) -> bool:
    return column.name in column.values and bool(column.tally()[column.values.index(column.name)])
