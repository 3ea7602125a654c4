"""Columns with only spaces between them: lined up by hand, printed by a program, or copied from a PDF.

A PDF leaves single spaces between all its words. Values of several words are then told from the other rows,
and headings of several words from the words themselves. What cannot be told is left as it is, or refused
with its cause.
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
from dtnotes._tables.names import names_rows
from dtnotes._tables.numerals import decimal_mark
from dtnotes._tables.raw import Notes, RawTable
from dtnotes._tables.roles import is_serial

from .file import File, Format
from .grid import Grid, read_grid
from .header import HEAD, all_numbers, captions
from .separators import QUOTED, evenness, find_separator

Words: TypeAlias = Sequence[str]

_MOST_CUTS = 20_000  # ways to cut the rows into cells, in all
_SENTENCE_END = (".", ":", "?", "!", "。", "：", "？")
# How strongly two words may seem to be one heading.
_LIKELY, _NEARLY_CERTAIN, _CERTAIN = 1, 2, 3
# A number with its sign of comparison, the other end of its range, or its unit.
_ONE_VALUE = re.compile(
    r"(?<!\S)([<>≤≥]=? \d\S*|\d\S* (\. \. \.|\.{2,3}|…|to|–) \d\S*|\d\S* (K|%|°[CF]|years?|[kcm][gm]))(?!\S)"
)
# Words that begin a heading and hardly stand alone, and words that often end one.
_OPENERS = re.compile(
    r"play|plays|played|enjoy|has|is|gives?|buys?|owns?|can|will|lays?|lives?|home|marital|annual|taxable"
    r"|monthly|defaulted|target|air|body|skin|blood|aquatic|aerial|sepal|petal|shirt|of|in|for|to|per|a|the",
    re.IGNORECASE,
)
_CLOSERS = re.compile(
    r"status|income|type|owner|rating|label|id|no\.|level|score|history|size|speed|length|width|group|range"
    r"|cover|pressure|rate|time|of|in|for|to|per",
    re.IGNORECASE,
)

_RULE = re.compile(r"(?m)^(?=.*[-=─━═]{3})[-=─━═ \t]+$")
_WORD = re.compile(rf"{QUOTED}(?!\S)|\S+")
_PHRASE = re.compile(rf'{QUOTED}(?!\S)|\S+(?: [^\s"]\S*)*')


def _mended(grid: Grid, file: File, *, readable: bool) -> Grid:
    """The grid with its words joined into cells. A `readable` one may only have its header mended."""
    set_aside = captions(grid.rows)
    lines = {at: row for at, row in enumerate(grid.rows) if row and at not in set_aside}
    above, body, below = _parts(lines)
    if len(body) < 2:
        return grid
    if readable:
        width, last = len(lines[body[0]]), lines[above[-1]] if above else []
        is_stacked = len(above) > 1 and _stacked(lines[above[-2]], last, width, _CERTAIN)
        if len(last) != width or not (is_stacked or _may_lack_a_corner(last, [lines[at] for at in body])):
            return grid

    rows = list(grid.rows)
    values = _joined_values([lines[at] for at in body], lines[above[-1]] if above else [], body, file)
    if values is None:
        return grid
    for at, cells in zip(body, values, strict=True):
        rows[at] = cells
    if any(lines[at][-1].endswith(_SENTENCE_END) or lines[at][0].isdecimal() for at in below):
        for at in below:
            file.notes.warn(say("tables.skipped", row=at + 1, text=excerpt(" ".join(lines[at]))))
            rows[at] = []
    if not above:
        return replace(grid, rows=rows)

    found = _header([lines[at] for at in above], values, file)
    for at in above:
        rows[at] = [" ".join(lines[at])]
    if found is None:
        return replace(grid, rows=rows, top=body[0], headed=False)
    header, taken = found
    if len(above) > taken and not lines[above[-taken - 1]][-1].endswith(_SENTENCE_END):
        # The line above could be the header, with units or the rest of the headings below it.
        spare = len(values[0]) - len(lines[above[-taken - 1]])
        if spare == 0 and taken == 1 and header == lines[above[-1]]:
            return replace(grid, rows=[*grid.rows[: body[0]], *rows[body[0] :]])
        if spare in (0, 1):
            title = excerpt(rows[above[-taken - 1]][0])
            file.notes.warn(say("tables.wide_title", title=title, row=above[-1] + 1))
    for at in above[-taken:]:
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
    rows: Sequence[Words], header: Words, at: Sequence[int], file: File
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
            line, (one, other, *_) = next(pair for pair in zip(at, choices, strict=True) if len(pair[1]) > 1)
            raise file.error("two_cuts", row=line + 1, one=" | ".join(one), other=" | ".join(other))
        choices = narrowed
    joined = [each[0] for each in choices]
    if may_lack_cells and _variety(joined) > _variety(as_wide_as_header):
        return None
    phrases = Counter(
        cell for row, words in zip(joined, rows, strict=True) for cell in row if cell not in words
    )
    # A phrase that only one row has may be a value with a stray word beside it.
    say_so = file.notes.warn if 1 in phrases.values() else file.notes.add
    say_so(say("tables.joined_values", values=a_few(list(phrases))))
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


def _may_lack_a_corner(header: Words, rows: Sequence[Words]) -> bool:
    """Whether the rows are labelled D1, D2, ..., under a heading that does not suit such labels."""
    labels = [row[0] for row in rows]
    initial = labels[0].rstrip("0123456789").casefold()
    suits = names_rows(header[0]) or (initial != "" and header[0].casefold().startswith(initial))
    return (is_serial(labels) or is_serial(labels, start=0)) and not suits


def _header(lines: Sequence[Words], rows: Sequence[Words], file: File) -> tuple[Words, int] | None:
    """The headings, and how many of the lines above the rows they take up. None if those are all prose."""
    width, last = len(rows[0]), lines[-1]
    if last[0] == "#" and len(last) == width + 1:  # as NumPy saves a header
        return last[1:], 1
    prose = [at for at, line in enumerate(lines) if line[-1].endswith((".", ":")) and len(line) != width]
    lines = lines[max(prose, default=-1) + 1 :][-2 * width :]
    if file.options.names is not None or file.options.header is False or not lines:
        return None
    for least in (_CERTAIN, _NEARLY_CERTAIN, _LIKELY):
        if len(lines) > 1 and (stacked := _stacked(lines[-2], last, width, least)):
            return _noted(stacked, [*lines[-2], *last], rows, file, _CERTAIN), 2
    labelled = len({row[0] for row in rows}) == len(rows) > 2 and width > 2
    for taken in range(1, len(lines) + 1):
        words = [word for line in lines[-taken:] for word in line]
        cornered = labelled and taken in (1, len(lines)) and _may_lack_a_corner(words, rows)
        for header in (
            cornered
            and _joined_headings(words, width - 1, _NEARLY_CERTAIN if len(words) == width else _LIKELY),
            _joined_headings(words, width, _LIKELY),
            labelled and len(lines) == 1 and _joined_headings(words, width - 1, _LIKELY),
        ):
            if header:
                return _noted(header, words, rows, file, _CERTAIN if taken > 1 else _NEARLY_CERTAIN), taken
    if len(lines) > 1 and len(last) < width:
        raise file.error("heading_lines", expected=width)
    return last, 1


def _noted(header: Words, words: Words, rows: Sequence[Words], file: File, safe: int) -> Words:
    """The header, with a blank corner if it needs one. A bond weaker than `safe` is warned of."""
    phrases = [heading for heading in header if heading not in words]
    if phrases:
        bonds = [_bond(*pair, words) for phrase in phrases for pair in pairwise(phrase.split())]
        say_so = file.notes.warn if min(bonds) < safe else file.notes.add
        say_so(say("tables.joined_headings", headings=phrases))
    if len(header) == len(rows[0]):
        if _may_lack_a_corner(header, rows) and not phrases and len(header) > 2:
            file.notes.warn(say("tables.blank_corner", heading=header[0], label=rows[0][0]))
        return header
    if not _may_lack_a_corner(header, rows):
        file.notes.warn(say("tables.corner_assumed", heading=header[0], value=rows[0][1]))
    return ["", *header]


def _joined_headings(words: Words, width: int, weakest: int) -> Words | None:
    """So many headings out of the words, if just as many pairs of them belong together as that needs."""
    bonds = [_bond(before, after, words) for before, after in pairwise(words)]
    for least in range(_CERTAIN + 1, weakest - 1, -1):
        starts = [0, *(at for at, bond in enumerate(bonds, start=1) if bond < least)]
        if len(starts) == width:
            return [" ".join(words[start:end]) for start, end in pairwise([*starts, len(words)])]
    return None


def _bond(before: str, after: str, words: Words) -> int:
    """How strongly two neighbours among these words seem to be one heading."""
    capitalised = words[0][:1].isupper() and sum(word[:1].isupper() for word in words) > 1
    goes_on = after.startswith(("(", "[")) or (
        capitalised and after.islower() and after.isalpha() and len(after) > 1
    )
    opens = len(before) > 1 and _OPENERS.fullmatch(before)
    closes = _CLOSERS.fullmatch(after) and (after.casefold() == "id" or not names_rows(before))
    return _NEARLY_CERTAIN * bool(goes_on or opens) + _LIKELY * bool(closes)


def _stacked(upper: Words, lower: Words, width: int, least: int) -> Words | None:
    """Headings that run down two lines, one of which has a word for every column."""
    if max(len(upper), len(lower)) != width:
        return None
    full, extra = (list(upper), list(lower)) if len(upper) == width else (list(lower), list(upper))
    for position, word in enumerate(full):
        pair = (word, *extra[:1]) if len(upper) == width else (*extra[:1], word)
        if extra and _bond(pair[0], pair[-1], pair) >= least:
            full[position] = " ".join(pair)
            del extra[0]
    return None if extra else full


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
    grid = Grid(rows, decimal_mark(rows[:HEAD], " "), ruled=bool(_RULE.search(file.text)))
    if len(rows) <= 3 * HEAD and not file.options.transpose:
        grid = _mended(grid, file, readable=_is_readable(grid, file))
    return read_grid(grid, file)


def _is_readable(grid: Grid, file: File) -> bool:
    """Whether the words make a table with a header as they stand."""
    try:
        return read_grid(grid, replace(file, notes=Notes())).headed
    except TableError:
        return False


SPACED = Format(lambda file: find_separator(file) == " ", _read, _rows)
