"""Columns that say how many rows a line stands for, or how much it weighs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import excerpt, say

from .cells import DASHES
from .column import Column, Name, Value, code_type
from .errors import TableError
from .limits import COUNTED
from .names import listed, names_a_sum
from .numerals import DecimalMark, decimal_marks, number
from .options import Options
from .raw import RawTable


def with_tallies(table: RawTable, options: Options) -> RawTable:
    """The table with the columns of `count=` and `weight=` set apart, their cells not yet checked."""
    counts = listed(options.count)
    weight = options.weight
    if weight is not None:
        table = replace(table.without(weight), weight=table.column(weight))
    if len(counts) == 1:
        table = replace(table.without(*counts), count=table.column(counts[0]))
    elif len(counts) > 1:
        table = _line_for_each_class(table, counts)
    return table


def with_checked_tallies(table: RawTable) -> RawTable:
    """The table with its counts and weights as numbers, and without the lines that stand for no row."""
    if table.count is not None:
        count = checked_counts(table.count, table)
        if not count.cells.any():
            raise TableError(say("tables.nothing_counted", source=table.source))
        if count.cells.sum() > COUNTED:
            raise TableError(say("tables.too_many_counted", source=table.source, limit=f"{COUNTED:,}"))
        table = replace(table, count=count).take(count.cells > 0)
    if table.weight is not None:
        table = replace(table, weight=checked_weights(table.weight, table))
    return table


def _line_for_each_class(table: RawTable, classes: Sequence[Name]) -> RawTable:
    """A column of counts for each class, turned into one column of classes and one of counts."""
    counts = np.column_stack([_class_counts(table.column(name), table) for name in classes])
    lines, codes = np.nonzero(counts)
    if not len(lines):
        raise TableError(say("tables.nothing_counted", source=table.source))
    table = table.without(*classes)
    for column in table.columns[1:]:
        if names_a_sum(column.name) and np.array_equal(as_numbers(column, table), counts.sum(axis=1)):
            table.notes.add(say("tables.sum_of_counts", column=column.name))
            table = table.without(column.name)
    target = "class"  # in either language, since programs and saved trees refer to it
    while target in table.names:
        target = f"({target})"
    table = table.take(lines)
    outcome = Column(target, "nominal", codes.astype(code_type(len(classes))), tuple(classes))
    return replace(
        table,
        columns=(*table.columns, outcome),
        count=Column("", "numeric", counts[lines, codes]),
        settled=table.settled | {target},
    )


def _class_counts(column: Column, table: RawTable) -> NDArray[np.float64]:
    """In a table of counts by class, a blank or a dash stands for no rows. A question mark does not."""
    dashes = [code for code, value in enumerate(column.values) if value in DASHES]
    is_none = ~column.known() | np.isin(column.cells, dashes)
    if column.asked is not None:
        is_none &= ~column.asked
    if is_none.any():
        table.notes.add(say("tables.blank_count", column=column.name))
    cells = np.where(is_none, 0, as_numbers(column, table))
    _require((cells >= 0) & (np.floor(cells) == cells), column, table, "tables.bad_count")
    return cells


def checked_counts(column: Column, table: RawTable) -> Column:
    cells = as_numbers(column, table)
    _require((cells >= 0) & (np.floor(cells) == cells), column, table, "tables.bad_count")
    return Column(column.name, "numeric", cells)


def checked_weights(column: Column, table: RawTable) -> Column:
    cells = as_numbers(column, table)
    _require(cells > 0, column, table, "tables.bad_weight")
    return Column(column.name, "numeric", cells)


def as_numbers(column: Column, table: RawTable) -> NDArray[np.float64]:
    """The cells as floats, with NaN for whatever is neither a finite number nor a fraction."""
    cells = column.cells
    if column.kind != "numeric":
        marks = decimal_marks(column.values)
        mark = marks[0] if len(marks) == 1 else table.decimal_mark or "."
        readings = [_number_or_fraction(value, mark) for value in column.values]
        cells = np.array([*readings, np.nan]).take(column.cells)
    return np.where(np.isfinite(cells), cells, np.nan)


def _number_or_fraction(value: Value, mark: DecimalMark) -> float:
    above, slash, below = str(value).partition("/")
    numerator = number(above.strip(), mark)
    denominator = number(below.strip(), mark) if slash else 1
    if numerator is None or not denominator:
        return np.nan
    return numerator / denominator


def _require(right: NDArray[np.bool_], column: Column, table: RawTable, complaint: str) -> None:
    if not right.all():
        row = int(right.argmin())
        cell = column.take(np.array([row])).coded()
        value = excerpt(cell.values[cell.cells[0]]) if cell.known()[0] else ""
        raise TableError(say(complaint, place=table.place(row, column.name), value=value))
