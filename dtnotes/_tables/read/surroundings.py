"""Rows of cells, and what may stand around the table in them: captions, scribbles and other tables."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, pairwise, takewhile, zip_longest
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import say
from dtnotes._tables.cells import QUESTION_MARKS, clean, is_null
from dtnotes._tables.column import Column, Name
from dtnotes._tables.errors import Choice
from dtnotes._tables.numerals import DecimalMark

from .file import File
from .header import HEAD, SURE, all_numbers, captions, odds_of_data, stands_out

# Columns with no names yet, padded to one length, and how many cells each row had before that.
Body: TypeAlias = tuple[Sequence[Column], NDArray[np.intp]]

_LEAST_LINES = 3  # from one header to the next: itself, a row and a separator
_HEADER_WITHIN = 6  # lines of several cells, since titles may have commas
_MOST_BETWEEN = 6  # lines between two tables
_KIND = re.compile(
    r"<[a-z0-9]+>|\(?(categor(y|ical)|continuous|discrete|nominal|ordinal|binary|numeric(al)?|class"
    r"|[离離]散型?|[连連][续續]型?|[类類][别別])\)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class CellGrid:
    """Everything in a file or worksheet as rows of cells, and what its format knows about them."""

    rows: Sequence[Sequence[Any]]
    decimal_mark: DecimalMark | None = None
    ruled: bool = False  # a blank row may stand for the line under the header
    lettered: bool = False  # a worksheet: its columns have letters, and its rows no ends
    typed: bool = False  # the cells are Python values, and not all text
    top: int | None = None  # the position of the table's first row, if that is known
    headed: bool | None = None  # whether that row is a header, if that is known
    lines: Sequence[int] | None = None  # the line of the file on which each row starts, if not 1, 2, ...
    # For a long file, `rows` are only its first. This takes some of them and the names of the columns,
    # and gives those rows with all that follow.
    rest: Callable[[Sequence[Sequence[str]], Sequence[Name]], Body] | None = None
    turned: bool = False  # each row was a column of the file
    is_alone: bool = False  # whatever surrounds the table has been taken away

    def line(self, position: int) -> int:
        return self.lines[position] if self.lines else position + 1

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, as cleaned text."""
        return [list(map(text_of, row)) for row in self.rows[:HEAD]]

    def without(self, positions: Iterable[int]) -> "CellGrid":
        """With these rows made blank, so that the others keep their numbers."""
        blank = set(positions)
        return replace(self, rows=[[] if at in blank else row for at, row in enumerate(self.rows)])

    def trimmed(self) -> "CellGrid":
        """Without the rows at its top and bottom that have no cells, so that `head` is the table's own."""
        kept = [at for at, row in enumerate(self.rows) if len(row)]
        if self.rest or not kept:
            return self
        start, stop = kept[0], kept[-1] + 1
        lines = self.lines or range(1, len(self.rows) + 1)
        top = None if self.top is None else self.top - start
        return replace(self, rows=self.rows[start:stop], lines=lines[start:stop], top=top)


def text_of(cell: object) -> str:
    return "" if is_null(cell) else clean(str(cell))


def table_alone(grid: CellGrid, file: File) -> CellGrid:
    """The grid without the lines that `skip` names, any other table, and the captions."""
    if grid.is_alone:
        return grid
    if file.options.skip:
        grid = grid.without(at for at in range(len(grid.rows)) if file.options.skips(grid.line(at)))
        if grid.top is not None:
            grid = replace(grid, top=next((at for at, row in enumerate(grid.rows) if len(row)), 0))
    if not grid.typed:
        grid = _with_one_table(grid.trimmed(), file)
        grid = _with_captions_set_aside(grid.trimmed(), file)
        grid = _without_line_of_kinds(grid, file)
    return replace(grid, is_alone=True)


def _without_line_of_kinds(grid: CellGrid, file: File) -> CellGrid:
    """Tan's slides and R's tibbles say under each heading what kind of column it is."""
    filled = [at for at, row in enumerate(grid.head) if sum(map(bool, row)) > 1]
    kinds = [at for at in filled if all(_KIND.fullmatch(cell) for cell in grid.head[at] if cell)]
    if len(kinds) != 1 or kinds[0] not in filled[1:3]:
        return grid
    file.notes.add(say("tables.line_of_kinds", row=grid.line(kinds[0])))
    return grid.without(kinds)


def _with_captions_set_aside(grid: CellGrid, file: File) -> CellGrid:
    """A caption above the table becomes a lone cell, like any title. One below it goes."""
    rows = list(grid.rows)
    is_whole = grid.rest is None and len(rows) <= 3 * HEAD
    for position in captions(rows if is_whole else rows[:HEAD]):
        above, below = (sum(map(any, part)) for part in (rows[:position], rows[position + 1 :]))
        if below > above:
            rows[position] = [" ".join(rows[position])]
        elif below < 3 and is_whole:
            skipped = [grid.line(at) for at in range(position, len(rows)) if any(rows[at])]
            file.notes.add(say("tables.footnotes", rows=skipped))
            rows[position:] = [[]] * (len(rows) - position)
    return replace(grid, rows=rows)


def _with_one_table(grid: CellGrid, file: File) -> CellGrid:
    """Where another header follows a blank line or a caption, ask which table is meant."""
    rows = []
    if grid.rest is None and may_hold_two_tables(grid.rows):
        rows = [_filled(row) for row in grid.rows]
    spans = _tables_in(rows)
    if len(spans) < 2:
        file.chosen_table([1])  # which refuses part=2
        return grid

    first, *later = spans
    # The blank lines, captions and later headers.
    between = [at for at in range(first.stop, later[-1].stop) if not any(at in span[1:] for span in later)]
    has_one_header = all(rows[span.start] == rows[first.start] for span in later)
    are_asked = all(QUESTION_MARKS & set(rows[at]) for span in later for at in span[1:] if rows[at])
    if has_one_header and are_asked and file.options.part is None:
        return grid.without(between)  # the later rows are to be classified

    as_one: list[Choice] = [{"skip": [grid.line(at) for at in between if rows[at]]}] if has_one_header else []
    chosen = spans[file.chosen_table([grid.line(span.start) for span in spans], as_one)]
    file.notes.add(say("tables.table_read", row=grid.line(chosen.start)))
    return grid.without(at for at in range(len(rows)) if at not in chosen)


def _filled(row: Sequence[str]) -> list[str]:
    return list(filter(None, map(str.strip, row)))


def may_hold_two_tables(rows: Iterable[Sequence[str]]) -> bool:
    """Whether a line that could be a header comes after one of another length, some way down.

    It is a quick test, which keeps no rows but the first. `_tables_in` then decides.
    """
    later = map(_filled, rows)
    head = list(islice(later, HEAD))
    if len(_tables_in(head)) > 1:
        return True
    full = [row for row in head if len(row) > 1]
    headings = {cell for row in full[:_HEADER_WITHIN] for cell in row}
    values = {cell for row in full[_HEADER_WITHIN:] for cell in row}
    headings -= values
    for above, row in pairwise(chain(head[-_MOST_BETWEEN:], later)):
        if len(row) < 2 or len(row) == len(above):
            continue
        is_like_the_first = 2 * len(headings.intersection(row)) > len(row)
        is_new = values.isdisjoint(row) and not any(all_numbers([cell]) for cell in row)
        if is_like_the_first or is_new:
            return True
    return False


def _tables_in(rows: Sequence[Sequence[str]]) -> list[range]:
    """The positions of the rows of each table. `rows` have only their filled cells."""
    sizes = Counter(len(row) for row in rows[:HEAD] if len(row) > 1)
    if not sizes:
        return []
    usual = sizes.most_common(1)[0][0]
    top = next(at for at, row in enumerate(rows) if len(row) >= usual or _starts_a_table(rows[at : at + 3]))
    first_width = min(usual, len(rows[top]))

    def could_separate(position: int) -> bool:
        """Whether a line has an unusual number of cells, as a blank line or a caption has."""
        return len(rows[position]) not in (usual, first_width)

    starts = [top]
    for at in range(top, len(rows)):
        leaves_room = at >= starts[-1] + _LEAST_LINES
        if leaves_room and len(rows[at]) > 1 and could_separate(at - 1) and _is_header(rows, at, top):
            starts.append(at)
    ends = []
    for start in starts[1:]:
        above = range(start - 1, max(top, start - _MOST_BETWEEN), -1)
        ends.append(start - len(list(takewhile(could_separate, above))))
    return [range(start, end) for start, end in zip(starts, [*ends, len(rows)], strict=True)]


def _starts_a_table(three_rows: Sequence[Sequence[str]]) -> bool:
    sizes = [len(row) for row in three_rows]
    return sizes[0] > 1 and sizes == [sizes[0]] * 3 and not three_rows[0][0].startswith("#")


def _is_header(rows: Sequence[Sequence[str]], at: int, top: int) -> bool:
    """Whether a row further down is a header: much like the first, or all new words above rows of its own."""
    row = rows[at]
    below = [each for each in rows[at + 1 : at + HEAD] if each]
    below = list(takewhile(lambda each: len(each) == len(row), below))
    if not below:
        return False
    earlier = [each for each in rows[top + 1 : min(at, top + HEAD)] if len(each) == len(rows[top])]
    if 2 * len(set(row) & set(rows[top])) > len(row) and row not in earlier:
        return odds_of_data(rows[top], earlier) < 1 / SURE
    is_new = not set(row) & {cell for each in earlier for cell in each}
    is_set_apart = any(len(each) <= 1 for each in rows[at - 2 : at])  # a caption may have several words
    return is_new and is_set_apart and stands_out(row, below)


def width_without_scribbles(head: Sequence[Sequence[str]]) -> int | None:
    """The position of a blank column, if only a few stray cells lie beyond it."""
    filled = [sum(map(bool, cells)) for cells in zip_longest(*head, fillvalue="")]
    table_rows = max(filled, default=0)
    for position in range(2, len(filled)):
        is_after_table = sum(2 * each > table_rows for each in filled[:position]) > 1
        beyond = filled[position + 1 :]
        if not filled[position] and is_after_table and any(beyond):
            headings = next((row for row in head if sum(map(bool, row[:position])) > 1), [])
            is_headed = any(headings[position + 1 :])
            if not is_headed or 2 * max(beyond) <= table_rows:
                return position
    return None
