"""Telling the header from the titles above it and the data below, and whether there is one at all."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from dtnotes._messages import say
from dtnotes._tables.cells import GAPS, clean
from dtnotes._tables.errors import TableError
from dtnotes._tables.names import names_rows, names_the_target
from dtnotes._tables.numerals import quantity, stands_for_no_number
from dtnotes._tables.profile import is_serial

# How many rows are searched for the header.
HEAD = 100
# In fewer rows than this, any row may be unlike the rest by chance.
ENOUGH_BELOW = 4
# Odds of this much, for a header or against one, leave no doubt.
SURE = 4
_BEFORE_LOOKING = 1 / SURE  # the odds that a first row is data: most tables have a header
_LIKE_DATA = 15  # how many times likelier a number or a gap is as a value than as a heading
_RARE = 0.01  # how often a word such as "class" or "ID" is a value

_CAPTION = re.compile(
    r"(table|tab\.|figure|fig\.|exhibit|[表图圖]) ?[0-9]+([-.][0-9]+)*(?P<stop> ?[:：]|\. )?", re.IGNORECASE
)


def find_header(rows: Sequence[Sequence[str]], source: object, *, ruled: bool = False) -> int:
    """The position of the first row that is neither blank nor a title.

    In a `ruled` table, a blank row may stand for the line under the header.
    """
    head = [[cell for cell in map(clean, row) if cell] for row in rows[:HEAD]]
    sizes = [len(cells) for cells in head]
    if not any(sizes):
        raise TableError(say("tables.empty", source=source))
    if max(sizes) == 1:
        raise TableError(say("tables.one_column", source=source))
    tally = Counter(size for size in sizes if size > 1)
    usual = max(tally, key=lambda size: (tally[size], size))
    full = [position for position, size in enumerate(sizes) if size >= usual]
    if len(full) > 1 and _is_wide_title(rows, head, *full[:2], ruled=ruled):
        return full[1]
    # A header may lack a name or two, and a title may hold a comma or two.
    for position, size in enumerate(sizes[: full[0]]):
        set_apart = 0 in sizes[position : full[0]] and reach(rows[position]) < reach(rows[full[0]])
        if size > max(1, usual / 2) and not set_apart and not head[position][0].startswith("#"):
            return position
    return full[0]


def reach(row: Sequence[object]) -> int:
    """The length of a row, without the empty cells at its end."""
    return max((position for position, cell in enumerate(row, start=1) if clean(str(cell))), default=0)


def _is_wide_title(
    rows: Sequence[Sequence[str]], head: Sequence[Sequence[str]], first: int, second: int, *, ruled: bool
) -> bool:
    """Whether the first full row is a title, with as many words or commas as the table has columns."""
    body = [row for row in head[second + 1 :] if len(row) == len(head[second])]
    if not stands_out(head[second], body):
        return False
    set_apart = not ruled and not all(head[first:second]) and bool(head[second + 1])
    overhangs = len(rows[first]) > len(rows[second])
    return set_apart or (overhangs and any(map(all_numbers, zip(*body, strict=True))))


def stands_out(row: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether a row reads as a header: every cell is a new word, above numbers or values that recur."""
    if len(body) < ENOUGH_BELOW:
        return False
    if any(cell in GAPS or stands_for_no_number(cell) or all_numbers([cell]) for cell in row):
        return False
    columns = list(zip(*body, strict=True))
    regular = (len(set(column)) < len(column) or all_numbers(column) for column in columns[1:])
    return all(regular) and all(cell not in column for cell, column in zip(row, columns, strict=True))


def all_numbers(cells: Sequence[str]) -> bool:
    return all(quantity(cell) is not None or quantity(cell, ",") is not None for cell in cells)


def is_caption(line: str) -> bool:
    """Whether a line is a caption by its own look, with a stop after its number."""
    match = _CAPTION.match(line)
    return match is not None and match["stop"] is not None


def captions(rows: Sequence[Sequence[str]]) -> list[int]:
    """The positions of the rows that read like "Table 1: Training data"."""
    sizes = Counter(map(reach, rows))
    matches = (_CAPTION.match(clean(" ".join(row))) for row in rows)
    found = {at: match for at, match in enumerate(matches) if match}
    if len(found) > 2:  # then they are data: the tables of a restaurant, say
        return []
    return [at for at, match in found.items() if match["stop"] or sizes[reach(rows[at])] <= len(found)]


def odds_of_data(first: Sequence[str], below: Sequence[Sequence[str]]) -> float:
    """The odds that a row of cleaned cells is data like the rows below it, and not their header.

    Up to 1 / SURE it is a header, and from SURE on it is data. Odds in between, such as 1, are asked about.
    """
    # A long table may repeat its header on every page, but not on every few lines.
    others = [row for row in below if row != first]
    if 6 * (len(below) - len(others)) > max(6, len(below)):
        others = list(below)
    columns = [list(filter(None, cells)) for cells in zip_longest(*others, fillvalue="")]
    pairs = [(cell, column) for cell, column in zip(first, columns, strict=False) if column]
    evidence = [_evidence(cell, column) for cell, column in pairs]
    like_data = sum(each > 1 for each in evidence)
    if not like_data:
        return 0
    if _counts_up([cell for cell, _ in pairs]):
        # pandas writes 0, 1, 2 above columns that have no names.
        is_usual = pairs[0][0] == "0" or not pairs[0][0].isdecimal()
        return 0 if is_usual and not all(cell in column for cell, column in pairs) else 1
    if like_data == len(evidence):
        return math.inf
    # Years and the like head several columns together, so they are one coincidence and not several.
    numbers = [cell for cell, _ in pairs if all_numbers([cell])]
    if _counts_up(numbers) and any(cell not in column for cell, column in pairs if cell in numbers):
        evidence = [each for each, (cell, _) in zip(evidence, pairs, strict=True) if cell not in numbers]
        are_years = len(numbers[0]) == 4
        evidence.append(1 if are_years or len(numbers) > 2 else _LIKE_DATA)
    odds = _BEFORE_LOOKING * math.exp(min(50, sum(map(math.log, evidence))))
    # One heading may be like its column by chance. Two words that recur in theirs always leave a doubt.
    recurring = sum(len(cell) > 1 and cell in column and cell not in numbers for cell, column in pairs)
    if recurring > 1:
        return max(odds, 1)
    if odds >= SURE or 2 * like_data > len(pairs):
        return odds
    return min(odds, 1 / SURE)  # a few cells like their columns are no reason to ask


def is_plainly_header(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row is a header by its own look, and not just for want of a sign that it is data."""
    columns = [list(filter(None, cells)) for cells in zip_longest(*below, fillvalue="")]
    telling = any(
        _evidence(cell, column) <= _RARE for cell, column in zip(first, columns, strict=False) if column
    )
    return (telling or len(below) >= ENOUGH_BELOW) and odds_of_data(first, below) < 1 / SURE**3


def _evidence(cell: str, column: Sequence[str]) -> float:
    """How many times likelier a cell is as one more value of a column than as its heading."""
    if not cell:
        return 0.5
    if cell in column:
        return 3 if len(cell) == 1 and cell.isalpha() else 25  # a column y may well hold y and n
    known = [each for each in column if each not in GAPS and not stands_for_no_number(each)]
    numeric = 5 * sum(all_numbers([each]) for each in known) >= 4 * len(known) > 0
    if cell in GAPS or is_serial([cell, *column]) or (numeric and stands_for_no_number(cell)):
        return _LIKE_DATA
    if numeric:
        return _LIKE_DATA if all_numbers([cell]) else 1e-9
    if names_the_target(cell) or (names_rows(cell) and cell.casefold() != "no"):
        return _RARE
    # Good and Turing's estimate of the chance that the next value is a new one.
    seen_once = sum(times == 1 for times in Counter(column).values())
    return max(0.02, (seen_once + 1) / (len(column) + 1))


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether cells run like 0, 1, 2 or 2019, 2020 or A, B, C."""
    if all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        codes = list(map(int, cells))
    else:
        codes = [ord(cell) if len(cell) == 1 else -1 for cell in cells]
    return len(codes) > 1 and all(after == before + 1 for before, after in pairwise(codes))


def is_sideways(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each row of cleaned cells is a name and then the values of one column."""
    width = max(map(reach, rows))
    names = [row[0] for row in rows]
    after_names = [row[1:width] for row in rows]
    if not _could_be_named_columns(names, after_names):
        return False
    first, *later = after_names

    # "Day 1 2 3", or a first line that cannot be a header.
    is_numbered = is_serial(list(first)) and names_rows(names[0])
    holds_values = all_numbers(first) or (len(rows) < 4 and _is_uniform(first))
    if is_numbered or (holds_values and len(first) > len(rows)):
        are_years = all(len(cell) == 4 and cell.isdecimal() for cell in first)
        return not are_years  # which head columns of their own

    # Otherwise, values must be more alike across the page than down it.
    are_numbers = [all_numbers(cells) for cells in later]
    if len(later) < 2 or all(are_numbers):
        return False
    down_the_page = list(zip(*later, strict=True))
    return any(are_numbers) or repeats(later) > 3 * repeats(down_the_page)


def _could_be_named_columns(names: Sequence[str], after_names: Sequence[Sequence[str]]) -> bool:
    lengths = set(map(len, after_names))
    if len(names) < 2 or len(lengths) > 1 or min(lengths) < 3:
        return False
    if len(set(names)) < len(names):
        return False
    if any(all_numbers([name]) or name in cells for name, cells in zip(names, after_names, strict=True)):
        return False
    are_row_labels = len(names) > 2 and names_rows(names[0]) and is_serial(list(names[1:]))  # Day, D1, D2
    return not are_row_labels and all(map(_is_uniform, after_names[1:]))


def _is_uniform(cells: Sequence[str]) -> bool:
    """Whether cells could be one column: all numbers, or words that recur."""
    known = [cell for cell in cells if cell not in GAPS]
    numbers = sum(all_numbers([cell]) for cell in known)
    return numbers == len(known) or (not numbers and len(set(known)) < len(known))


def repeats(groups: Sequence[Sequence[str]]) -> float:
    """The share of pairs of cells in one group that are equal."""
    equal = sum(math.comb(times, 2) for group in groups for times in Counter(group).values())
    return equal / sum(math.comb(len(group), 2) for group in groups)
