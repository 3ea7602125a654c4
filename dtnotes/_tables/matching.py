"""New cells in the terms of a column that a tree was grown on."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import excerpt, say

from .cells import (
    DASHES,
    GAPS,
    abbreviations_among,
    folded,
    gather,
    has_signs,
    is_null,
    scalar,
    stands_for_no_value,
)
from .column import MISSING, UNSEEN, Column, Value, recode
from .errors import TableError
from .labels import Labels
from .numerals import decimal_marks, number, quantities, quantity, stands_for_no_number
from .ranges import range_codes


def match(column: Column, cells: Collection[Any]) -> NDArray[Any]:
    """Positions in the column's values, with MISSING and UNSEEN; for a numeric column, floats with NaN.

    >>> windy = Column("windy", "nominal", np.array([]), ("FALSE", "TRUE"))
    >>> match(windy, [True, " FALSE", "?", "gale"]).tolist()
    [1, 0, -1, -2]
    """
    return match_column(column, gather(column.name, cells), Labels.counting(len(cells)))


def match_column(column: Column, new: Column, labels: Labels) -> NDArray[Any]:
    """The same for cells that have been gathered. An error names a row by its label."""
    if column.gaps:
        new = emptied(new, column.gaps)
    if column.kind == "numeric":
        return new.cells if new.kind == "numeric" else _as_numbers(new, labels)
    if column.edges and new.kind == "numeric":
        return range_codes(column.edges, new.cells)
    new = new.coded()
    return recode(new.cells, positions_in(column, new.values))


def emptied(column: Column, gaps: Sequence[object]) -> Column:
    """The column with a gap wherever it holds one of these values. A number may be spelled in any way."""
    spellings = {str(scalar(gap)) for gap in gaps}
    numbers = [each for each in map(number, spellings) if each is not None]
    if column.kind == "numeric":
        return replace(column, cells=np.where(np.isin(column.cells, numbers), np.nan, column.cells))
    codes = list(range(len(column.values)))
    for code, value in enumerate(column.values):
        if str(value) in spellings or (numbers and _under_either_mark(value) in numbers):
            codes[code] = MISSING
    return replace(column, cells=recode(column.cells, codes))


def _under_either_mark(value: Value) -> float | None:
    with_point = quantity(value, ".")
    return quantity(value, ",") if with_point is None else with_point


def spelled_like(target: Column, given: Column) -> Column:
    """The target with its classes as a DataFrame spells them, so that predictions equal its cells."""
    spellings = given.originals or given.values
    if not target.values or not all(isinstance(value, str) for value in target.values):
        return target
    if not all(isinstance(value, str) for value in given.values):
        return target
    originals = list(target.originals or target.values)
    codes = positions_in(target, given.values)
    # Of two spellings of one class, the commoner is the last to be entered, and stays.
    for position in np.argsort(given.tally(), kind="stable").tolist():
        if codes[position] >= 0:
            originals[codes[position]] = spellings[position]
    return replace(target, originals=() if tuple(originals) == target.values else tuple(originals))


def positions_in(column: Column, cells: Iterable[object]) -> list[int]:
    """Where each cell stands in the column's values: by its spelling, or else by what it means."""
    by_spelling = {str(value): code for code, value in enumerate(column.values)}
    values = ["" if is_null(cell) else scalar(cell) for cell in cells]
    if all(str(value) in by_spelling for value in values):
        return [by_spelling[str(value)] for value in values]

    meanings = [_meaning(value) for value in column.values]
    times = Counter(meanings)
    by_meaning = {meaning: code for code, meaning in enumerate(meanings) if times[meaning] == 1}
    for letter, word in abbreviations_among(meanings).items():
        if word in by_meaning:
            by_meaning.setdefault(letter, by_meaning[word])
        elif letter in by_meaning:
            by_meaning[word] = by_meaning[letter]
    among_numbers = bool(column.edges) or all(isinstance(meaning, float) for meaning in meanings)

    def position(value: Value) -> int:
        if str(value) in by_spelling:
            return by_spelling[str(value)]
        if _meaning(value) in by_meaning:
            return by_meaning[_meaning(value)]
        if value in GAPS or stands_for_no_value(value) or (among_numbers and stands_for_no_number(value)):
            return MISSING
        if value in DASHES and not has_signs(column.values):
            return MISSING
        size = quantity(value) if column.edges else None
        return UNSEEN if size is None else int(range_codes(column.edges, np.array([size]))[0])

    return [position(value) for value in values]


def _meaning(value: Value) -> str | float:
    """The same for 1, 1.0 and "1", and the same for True and "TRUE"."""
    size = number(value)
    return folded(value) if size is None else size


def _as_numbers(new: Column, labels: Labels) -> NDArray[np.float64]:
    """MISSING is −1, so a gap takes the NaN that is put after the values' numbers."""
    if set(map(folded, new.values)) <= {"false", "true"}:  # flags, which programs cut at 0.5
        return np.array([*(folded(value) == "true" for value in new.values), math.nan]).take(new.cells)
    readings = quantities(new.values, decimal_marks(new.values)[0])
    for code in np.flatnonzero(new.tally()).tolist():
        if readings[code] is None:
            row, value = labels[new.first_row(code)], excerpt(new.values[code])
            raise TableError(say("tables.number_needed", row=row, column=new.name, value=value))
    return np.array([*readings, math.nan], dtype=np.float64).take(new.cells)
