"""Numbers that measure nothing: postcodes, and the likes of -999 that stand for a gap."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtnotes._messages import say

from .cells import DASHES, has_signs, scalar
from .column import Column, Name, Value
from .errors import TableError
from .matching import emptied
from .names import find, listed, names_postcodes, unknown
from .raw import RawTable

_IN_ONE_COLUMN = re.compile(r"(?P<name>.*[^<>=!])=[^=]+")
_NINES = re.compile(r"-?99+(\.9)?")
# A row of nines stands apart if it is so many times any other number on its side of zero.
_TIMES_THE_NEXT = 8
# These are everyday numbers, so they stand apart only below many numbers that are all far from zero.
_SMALL_STAND_INS = (-1, -9)
_MANY_NUMBERS = 8
_FAR_FROM_ZERO = 10


def with_gaps(table: RawTable, missing: object) -> RawTable:
    """The table with a gap for each value of the option `missing`. "age=999" is 999 in age alone."""
    gaps: dict[Name, list[Value]] = {name: [] for name in table.names}
    for entry in map(scalar, listed(missing)):
        names, value = _columns_and_value(entry, table)
        for name in names:
            gaps[name].append(value)
    columns = []
    for column in table.columns:
        spellings = tuple(dict.fromkeys(map(str, gaps[column.name])))
        columns.append(replace(emptied(column, spellings), gaps=spellings))
    return replace(table, columns=tuple(columns))


def _columns_and_value(entry: Value, table: RawTable) -> tuple[list[Name], Value]:
    """The columns in which an entry of `missing` holds, and what it takes for a gap there."""
    text = str(entry)
    is_a_cell = any(entry in column.values for column in table.columns)  # as "x=0" may be
    if not is_a_cell:
        for sign in re.finditer("=", text):  # a heading may hold one too
            position = find(text[: sign.start()], table.names)
            if position is not None:
                return [table.names[position]], text[sign.end() :].strip()
        misspelt = _IN_ONE_COLUMN.fullmatch(text)
        # A second file, of rows to test on, need not have every column of the first.
        if misspelt and not table.has_known_roles:
            problem = unknown(misspelt["name"], table.names)
            raise TableError(say("tables.about", source=table.source, problem=problem))
    return [column.name for column in table.columns if not _is_a_minus(entry, column)], entry


def _is_a_minus(value: Value, column: Column) -> bool:
    """A dash that is a gap all over a table is none beside a plus."""
    return value in DASHES and has_signs(column.values)


def as_missing(value: Value, columns: Sequence[Name], table: RawTable) -> list[Value]:
    """What `missing` must list to empty `value` in these columns, and to leave it in any other."""
    others = [each for each in table.columns if each.name not in columns and not _is_a_minus(value, each)]
    if any((emptied(each, [value]).known() != each.known()).any() for each in others):
        return [f"{name}={value}" for name in columns]
    return [value]


def ask_about_stand_ins(table: RawTable, measured: Sequence[Column]) -> None:
    """Raise the first question about `measured`, the numeric features whose kind nobody has stated."""
    for column in measured:
        if table.headed and names_postcodes(column.name):
            question = say("ask.postcodes", source=table.source, column=column.name)
            raise TableError(question, [{"categorical": [column.name]}, {"numeric": [column.name]}])
    suspects = {column.name: _stand_ins(column) for column in measured}
    for name, values in suspects.items():
        for value in values:
            alike = [each for each in suspects if value in suspects[each]]
            question = say("ask.number_for_a_gap", source=table.source, column=name, value=value)
            raise TableError(question, [{"missing": as_missing(value, alike, table)}, {"numeric": alike}])


def _stand_ins(column: Column) -> list[float]:
    """Those of a column's two extremes that look like a code for a gap."""
    numbers = column.cells[column.known()]
    if not len(numbers):
        return []
    found = []
    for extreme in (numbers.min(), numbers.max()):
        spelling = f"{extreme:.15g}"
        if _NINES.fullmatch(spelling):
            others = np.unique(numbers[numbers != extreme])
            # One on the other side of zero gives a negative ratio, and so is never too near.
            stands_apart = len(others) > 1 and (others / extreme).max() <= 1 / _TIMES_THE_NEXT
        elif extreme in _SMALL_STAND_INS:
            others = np.unique(numbers[numbers != extreme])
            recurs = np.count_nonzero(numbers == extreme) > 1
            stands_apart = recurs and len(others) >= _MANY_NUMBERS and others[0] >= _FAR_FROM_ZERO
        else:
            stands_apart = False
        if stands_apart:
            found.append(int(extreme) if extreme.is_integer() else float(extreme))
    return found
