"""CSV and its relatives.

A short file is read whole. A long one is read in blocks, each turned into arrays before the next, so that
its cells never stand in memory as strings all at once, unless it seems to hold a second table.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtnotes._tables.cells import Coder, coded_column
from dtnotes._tables.column import Column, Name
from dtnotes._tables.limits import check_shape
from dtnotes._tables.names import find, listed
from dtnotes._tables.numerals import DecimalMark, decimal_mark
from dtnotes._tables.raw import RawTable

from .file import File, Format
from .grid import read_grid
from .header import HEAD
from .separators import find_separator, with_narrow_separators
from .surroundings import Body, CellGrid, may_hold_two_tables

_SHORT = 2000  # lines
_ROWS_IN_A_BLOCK = 200
_CHARACTERS_IN_A_BLOCK = 2**18
_GAPS_AMONG_NUMBERS = frozenset({"", "?", "NaN", "nan", "NA", "N/A", "None", "null", "NULL"})


def _read(file: File) -> RawTable:
    text, separator = with_narrow_separators(file, find_separator(file))
    if '"' not in text:  # then every line is a row, and the size is known before any is read
        width = 1 + max((line.count(separator) for line in file.sample), default=0)
        check_shape(text.count("\n") - HEAD, width, file.source)
    records = chain.from_iterable(_blocks(text, separator, file))
    head = list(islice(records, _SHORT + 1))
    mark = file.options.decimal or decimal_mark(head[:HEAD], separator)
    # Skipped lines may fill much of the head, in which the header is looked for.
    may_start_far_down = 2 * len(listed(file.options.skip)) > HEAD
    needs_every_row = len(head) <= _SHORT or file.options.transpose or may_start_far_down
    if needs_every_row or _may_hold_two_tables(head, text, separator, file):
        grid = CellGrid([*head, *records], mark)
    else:
        grid = CellGrid(head, mark, rest=partial(_body, text, separator, len(head), mark, file))
    return replace(read_grid(grid, file), semicolons=separator == ";")


def _may_hold_two_tables(head: Sequence[Sequence[str]], text: str, separator: str, file: File) -> bool:
    """Most files have no blank line or caption below their first rows, and are spared a second reading."""
    escaped = re.escape(separator)
    at_most_one_cell = rf"[^{escaped}\n]*+[{escaped} ]*+"
    break_in_the_rows = re.compile(rf"\n{at_most_one_cell}\n[^\n]")
    below_the_titles = sum(map(len, file.sample))
    if break_in_the_rows.search(text, below_the_titles):
        return may_hold_two_tables(chain.from_iterable(_blocks(text, separator, file)))
    return may_hold_two_tables(head[:HEAD])


def _rows(file: File) -> list[list[str]]:
    text, separator = with_narrow_separators(file, find_separator(file))
    return list(chain.from_iterable(_blocks(text, separator, file)))


def _pieces(text: str) -> Iterator[io.StringIO]:
    """The text in pieces of whole lines, since one StringIO would hold a larger copy of it all."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_IN_A_BLOCK) + 1 or len(text)
        yield io.StringIO(text[start:end])
        start = end


def _quotation_mark(file: File, separator: str) -> str:
    """The double one, unless most lines have a cell in single ones, as Weka and SQL write them."""
    quoted_cell = re.compile(rf"(^|{re.escape(separator)}) *'[^']*' *({re.escape(separator)}|$)")
    lines_with_one = sum(quoted_cell.search(line) is not None for line in file.sample)
    if '"' not in file.top and 2 * lines_with_one > len(file.sample):
        return "'"
    return '"'


def _blocks(text: str, separator: str, file: File, start: int = 0) -> Iterator[list[list[str]]]:
    """The rows of the file from the position `start` on, some hundreds at a time."""
    # A quotation mark that is never closed swallows this last, blank line.
    lines = chain(chain.from_iterable(_pieces(text)), ["\n"])
    quote = _quotation_mark(file, separator)
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    records = islice(reader, start, None)
    rows_done = start
    block: list[list[str]] = []
    while True:
        try:
            block.extend(islice(records, _ROWS_IN_A_BLOCK))
        except csv.Error:
            raise file.error("open_quote", row=rows_done + len(block) + 1) from None
        if len(block) < _ROWS_IN_A_BLOCK:
            break
        # The last row is held back, as it may be that blank line.
        following = [block.pop()]
        yield block
        rows_done += len(block)
        block = following
    if block and block.pop():
        raise file.error("open_quote", row=rows_done + len(block) + 1)
    if block:
        yield block


class _NotNumbersError(Exception):
    """The columns at these positions began with measurements, and hold something else further down."""

    def __init__(self, positions: set[int]) -> None:
        self.positions = positions


class _Measurements:
    """Collects a column of numbers that seldom recur, which coding would not make any smaller."""

    def __init__(self, mark: DecimalMark | None) -> None:
        self._mark = mark
        self._blocks: list[NDArray[np.float64]] = []

    def add(self, cells: Sequence[str]) -> None:
        """Raises a ValueError for a cell that is neither a plain number nor a gap."""
        joined = "".join(cells)
        if "_" in joined or (self._mark != "." and "." in joined):
            raise ValueError  # Python would take these for numbers
        if self._mark == ",":
            cells = [cell.replace(",", ".") for cell in cells]
        try:
            numbers = np.array(cells, dtype=np.float64)
        except ValueError:
            with_gaps = ["nan" if cell in _GAPS_AMONG_NUMBERS else cell for cell in cells]
            numbers = np.array(with_gaps, dtype=np.float64)
        self._blocks.append(numbers)

    def column(self) -> Column:
        return Column("", "numeric", np.concatenate(self._blocks))


class _Texts:
    """Collects a column as codes of its distinct cells."""

    def __init__(self, rows_above: int = 0) -> None:
        self._coder = Coder()
        self._blocks: list[NDArray[Any]] = [self._coder.codes([""] * rows_above)]

    def add(self, cells: Sequence[str]) -> None:
        self._blocks.append(self._coder.codes(cells))

    def column(self) -> Column:
        return coded_column("", np.concatenate(self._blocks), self._coder.distinct)


def _body(
    text: str,
    separator: str,
    rows_read: int,
    mark: DecimalMark | None,
    file: File,
    first_rows: Sequence[Sequence[str]],
    names: Sequence[Name],
) -> Body:
    """The columns of a long file, from `first_rows` and from all after the `rows_read`."""
    spelled = _kept_as_text(names, text, file)
    measured = {
        position
        for position, name in enumerate(names)
        if find(name, spelled) is None and _starts_with_measurements(first_rows, position, mark)
    }
    while True:
        collectors = [_Measurements(mark) if at in measured else _Texts() for at in range(len(names))]
        blocks = chain([first_rows], _blocks(text, separator, file, rows_read))
        try:
            return _collected(blocks, collectors, file)
        except _NotNumbersError as error:
            # Read as text, the cell can be understood or pointed out.
            measured -= error.positions


def _collected(
    blocks: Iterator[Sequence[Sequence[str]]], collectors: list[_Measurements | _Texts], file: File
) -> Body:
    widths: list[NDArray[np.intp]] = []
    rows_done = 0
    for block in blocks:
        widths.append(np.fromiter(map(len, block), dtype=np.intp))
        width = max(len(collectors), int(widths[-1].max()))
        check_shape(rows_done + len(block), width, file.source)
        collectors += [_Texts(rows_done) for _ in range(width - len(collectors))]
        if widths[-1].min() < width:
            block = [list(row) + [""] * (width - len(row)) for row in block]
        not_numbers = set()
        for position, cells in enumerate(zip(*block, strict=True)):
            try:
                collectors[position].add(cells)
            except ValueError:
                not_numbers.add(position)
        if not_numbers:
            raise _NotNumbersError(not_numbers)
        rows_done += len(block)
    return [collector.column() for collector in collectors], np.concatenate(widths)


def _kept_as_text(names: Sequence[Name], text: str, file: File) -> Sequence[Name]:
    """The columns whose spelling matters: categories, and a target that may hold a question mark."""
    options = file.options
    if options.categorical is True:
        return names
    target = names[-1] if options.target is None else options.target
    return [*options.spelled(), target] if "?" in text else options.spelled()


def _starts_with_measurements(rows: Sequence[Sequence[str]], position: int, mark: DecimalMark | None) -> bool:
    """Whether a column starts with nothing but plain numbers, most of them different."""
    # Where the decimal mark is not known, 1.500 is not plain. Nor is a label such as 007.
    decimals = "" if mark is None else rf"([{mark}][0-9]+)?"
    plain = re.compile(rf" *[-+]?(0|[1-9][0-9]{{0,14}}){decimals}([eE][-+]?[0-9]+)? *")
    cells = [row[position] for row in rows[:HEAD] if position < len(row)]
    cells = [cell for cell in cells if cell not in _GAPS_AMONG_NUMBERS]
    return 10 * len(set(cells)) > 9 * len(cells) and all(map(plain.fullmatch, cells))


DELIMITED = Format(lambda file: True, _read, _rows)
