"""Columns with only spaces between them: lined up by hand, printed by a program, or copied from a PDF.

A PDF leaves single spaces between all its words. Values of several words are then told from the other rows,
and `headings` joins the words of the header. What cannot be told is asked, or refused with its cause.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import TypeAlias

from dtnotes._messages import a_few, excerpt, say
from dtnotes._tables.errors import TableError
from dtnotes._tables.limits import check_shape
from dtnotes._tables.numerals import decimal_mark
from dtnotes._tables.raw import Notes, RawTable

from .file import File, Format
from .grid import read_grid
from .header import HEAD, all_numbers, captions
from .headings import header_of, may_lack_a_corner
from .separators import QUOTED, evenness, find_separator
from .surroundings import CellGrid, table_alone

Words: TypeAlias = Sequence[str]

_MOST_CUTS = 20_000  # ways to cut the rows into cells, in all
_SENTENCE_END = (".", ":", "?", "!", "。", "：", "？")
# A number with its sign of comparison, the other end of its range, or its unit.
_ONE_VALUE = re.compile(
    r"(?<!\S)([<>≤≥]=? \d\S*|\d\S* (\. \. \.|\.{2,3}|…|to|–) \d\S*|\d\S* (K|%|°[CF]|years?|[kcm][gm]))(?!\S)"
)

_RULE = re.compile(r"(?m)^(?=.*[-=─━═]{3})[-=─━═ \t]+$")
_WORD = re.compile(rf"{QUOTED}(?!\S)|\S+")
_PHRASE = re.compile(rf'{QUOTED}(?!\S)|\S+(?: [^\s"]\S*)*')


def _mended(grid: CellGrid, file: File) -> CellGrid:
    """The grid with its words joined into cells."""
    set_aside = captions(grid.rows)
    lines = {at: row for at, row in enumerate(grid.rows) if row and at not in set_aside}
    above, body, below = _parts(lines)
    if len(body) < 2:
        return grid
    last_above = lines[above[-1]] if above else []
    words_by_row = [lines[at] for at in body]
    if _is_readable(grid, file):
        header_line = file.text.split("\n")[grid.line(above[-1]) - 1] if above else ""
        is_lined_up = re.search(r"\S(\t| {2})", header_line.strip())
        fits = len(last_above) == len(words_by_row[0])
        if is_lined_up or not fits or not may_lack_a_corner(last_above, words_by_row):
            return grid

    values = _joined_values(words_by_row, last_above, list(map(grid.line, body)), file)
    if values is None:
        return grid
    rows = list(grid.rows)
    for at, cells in zip(body, values, strict=True):
        rows[at] = cells
    if any(lines[at][-1].endswith(_SENTENCE_END) or lines[at][0].isdecimal() for at in below):
        for at in below:
            file.notes.add(say("tables.skipped", row=grid.line(at), text=excerpt(" ".join(lines[at]))))
            rows[at] = []
    if not above:
        return replace(grid, rows=rows)
    if len(above) > 1 and len(lines[above[-2]]) == len(last_above) == len(values[0]):
        return replace(grid, rows=rows)  # either line could be the header, as in any other table

    found = header_of([lines[at] for at in above], values, file)
    for at in above:
        rows[at] = [" ".join(lines[at])]
    if found is None:
        if file.options.names is not None:
            rows[above[-1]] = []
        return replace(grid, rows=rows, top=body[0], headed=False)
    header, lines_taken = found
    for at in above[-lines_taken:]:
        rows[at] = []
    rows[above[-1]] = header
    return replace(grid, rows=rows, top=above[-1], headed=True)


def _parts(lines: dict[int, Words]) -> tuple[list[int], list[int], list[int]]:
    """The positions of the lines above the data, of the data, and of the lines below it."""
    positions = list(lines)
    times = Counter(word for words in lines.values() for word in set(words))

    def like_data(words: Words) -> bool:
        familiar = sum(times[word] > 1 or word[-1:].isdecimal() for word in words)
        return len(words) > 1 and 2 * familiar >= len(words)

    data = [at for at in positions if like_data(lines[at])]
    widths = Counter(len(lines[at]) for at in data)
    # A header of A1 A2 A3, or one whose words the exercise repeats, shares no word with the last rows.
    later = {word for at in data[len(data) // 3 + 1 :] for word in lines[at]}
    data = [at for at in data if later & set(lines[at]) or any(all_numbers([word]) for word in lines[at])]
    if not data:
        return [], [], []
    end = max(
        at
        for at in positions
        if at == data[-1]
        or (at > data[-1] and widths[len(lines[at])] > 1 and not lines[at][-1].endswith("."))
    )
    return (
        [at for at in positions if at < data[0]],
        [at for at in positions if data[0] <= at <= end],
        [at for at in positions if at > end],
    )


def _joined_values(
    rows: Sequence[Words], header: Words, lines: Sequence[int], file: File
) -> Sequence[Words] | None:
    """The rows with one number of cells each, or None if it is likelier that some row lacks a cell."""
    if {len(row) for row in rows} != {len(header)}:
        rows = [_glued(row) for row in rows]
    widths = Counter(map(len, rows))
    width = min(widths)
    if len(widths) == 1:
        return rows
    if width < 2 or (widths[width] == 1 and len(header) != width):
        return None
    if sum(math.comb(len(row) - 1, width - 1) for row in rows) > _MOST_CUTS:
        return None
    # Where most rows are as wide as the header, the short ones may simply lack a cell.
    as_wide_as_header = [row for row in rows if len(row) == len(header) != width]
    may_lack_cells = 2 * len(as_wide_as_header) > len(rows)
    choices = [_cuts(row, width) for row in rows]
    while any(len(each) > 1 for each in choices):
        narrowed = _narrowed(choices)
        if narrowed == choices and may_lack_cells:
            return None
        if narrowed == choices:
            doubtful = next(at for at, cuts in enumerate(choices) if len(cuts) > 1)
            one, other, *_ = choices[doubtful]
            raise file.error("two_cuts", row=lines[doubtful], one=" | ".join(one), other=" | ".join(other))
        choices = narrowed
    joined = [each[0] for each in choices]
    if may_lack_cells and _variety(joined) > _variety(as_wide_as_header):
        return None
    phrases = Counter(
        cell for row, words in zip(joined, rows, strict=True) for cell in row if cell not in words
    )
    file.notes.add(say("tables.joined_values", values=a_few(list(phrases))))
    return joined


def _glued(words: Words) -> Words:
    text = _ONE_VALUE.sub(
        lambda found: found[0].replace(" ", "\0"), " ".join(word.replace(" ", "\0") for word in words)
    )
    return [word.replace("\0", " ") for word in text.split(" ")]


def _cuts(words: Words, width: int) -> list[Words]:
    """Every way to make so many cells out of a row of words."""
    return [
        [" ".join(words[start:end]) for start, end in pairwise((0, *cuts, len(words)))]
        for cuts in combinations(range(1, len(words)), width - 1)
    ]


def _narrowed(choices: list[list[Words]]) -> list[list[Words]]:
    """For each row, those of its cuts whose cells the settled rows have most, or else the other rows."""
    settled = {cell for each in choices if len(each) == 1 for cell in _features(each[0])}
    possible = Counter(cell for each in choices for cell in {cell for cut in each for cell in enumerate(cut)})

    def best(cuts: list[Words], scores: Sequence[int]) -> list[Words]:
        top = max(scores)
        return [cut for cut, score in zip(cuts, scores, strict=True) if score == top]

    narrowed = [best(cuts, [len(settled & _features(cut)) for cut in cuts]) for cuts in choices]
    if narrowed != choices:
        return narrowed
    return [
        best(cuts, [sum(possible[cell] for cell in enumerate(cut) if " " in cell[1]) for cut in cuts])
        for cuts in choices
    ]


def _features(cells: Words) -> set[tuple[int, str]]:
    """Each cell with its position. All numbers count as the same value."""
    return {(position, "0" if all_numbers([cell]) else cell) for position, cell in enumerate(cells)}


def _variety(rows: Sequence[Words]) -> int:
    return len({cell for row in rows for cell in _features(row)})


def _rows(file: File) -> list[list[str]]:
    """Cut at every gap or, if that gives a more even table, only at gaps of two spaces or more."""
    lines = [line for line in file.sample if not _RULE.match(line)]
    cell = max(_WORD, _PHRASE, key=lambda each: evenness(len(each.findall(line)) - 1 for line in lines))
    width = max((len(cell.findall(line)) for line in lines), default=0)
    check_shape(file.text.count("\n") - HEAD, width, file.source)
    return [[_unquoted(each) for each in cell.findall(line)] for line in _RULE.sub("", file.text).split("\n")]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(QUOTED, cell) else cell


def _read(file: File) -> RawTable:
    rows = _rows(file)
    grid = CellGrid(rows, decimal_mark(rows[:HEAD], " "), ruled=bool(_RULE.search(file.text)))
    grid = table_alone(grid, file)
    if len(grid.rows) <= 3 * HEAD and not file.options.transpose:
        grid = _mended(grid, file)
    return read_grid(grid, file)


def _is_readable(grid: CellGrid, file: File) -> bool:
    """Whether the words make a table with a header as they stand."""
    try:
        return read_grid(grid, replace(file, notes=Notes())).headed
    except TableError:
        return False


SPACED = Format(lambda file: find_separator(file) == " ", _read, _rows)
