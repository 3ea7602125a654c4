"""Which column is the target, which labels, counts or weighs the rows, and which are declared or left out."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dtnotes._messages import excerpt, say

from .column import Column, Name, Value, code_type
from .display import series
from .errors import TableError
from .limits import COUNTED
from .names import find, listed, names_rows, words_of
from .numerals import decimal_marks, number
from .raw import Options, RawTable

_SERIAL = re.compile(r"(\D*)(\d{1,9})(\.0+|[.)、号號]?)", re.ASCII)

_SUMS = ("total", "sum", "all", "n", "count", "合计", "总计", "总数", "合計", "總計")


@dataclass(frozen=True)
class Roles:
    """The options in the table's own spelling, with the defaults filled in."""

    target: Name
    index: Name | None
    ignored: Sequence[Name]
    categorical: Sequence[Name]
    numeric: Sequence[Name]
    ordered: Mapping[Name, Sequence[object]]

    def declared(self, name: Name) -> bool:
        return name in self.categorical or name in self.numeric or name in self.ordered


def assign_roles(table: RawTable, options: Options) -> Roles:
    named = table.named
    if not isinstance(options.ordered or {}, Mapping):
        raise TableError(say("tables.ordered_needs_mapping"))
    ordered = {named(name): listed(levels) for name, levels in (options.ordered or {}).items()}
    categorical, numeric, ignored = (
        [named(name) for name in listed(names)]
        for names in (options.categories(), options.numeric, options.ignore)
    )
    target = None if options.target is None else named(options.target)
    index = None if options.index is None or options.index is False else named(options.index)

    for first, second, clashes in (
        ("numeric", "categorical", set(numeric) & set(categorical)),
        ("numeric", "ordered", set(numeric) & set(ordered)),
        ("target", "ignore", {target} & set(ignored)),
        ("target", "index", {target} & {index} - {None}),
    ):
        if clashes:
            column = min(clashes, key=str)
            raise TableError(
                say("tables.two_roles", source=table.source, column=column, first=first, second=second)
            )

    if options.index is None:
        index = _label_column(table, ignored, target)
        if index in (target, *categorical, *numeric, *ordered):
            index = None
    elif index is not None:
        ignored += _running_numbers(table, {index, target, *ignored, *categorical, *numeric, *ordered})
    remaining = [name for name in table.names if name != index and name not in ignored]
    if len(remaining) < 2:
        raise TableError(say("tables.no_features", source=table.source))
    target = remaining[-1] if target is None else target
    if options.categorical is True:
        stays = {target, *numeric, *(each.name for each in table.columns if each.kind == "ordered")}
        categorical = [name for name in remaining if name not in stays]
    return Roles(target, index, ignored, categorical, numeric, ordered)


def _running_numbers(table: RawTable, spoken_for: set[Name | None]) -> list[Name]:
    """The columns such as ID that number the rows, and so are no features even when another labels them."""
    free = [column for column in table.columns[:2] if column.name not in spoken_for]
    numbering = [
        column.name
        for column in free
        if column.name == table.label_column or (names_rows(column.name) and counts_rows(column))
    ]
    if sum(name not in spoken_for for name in table.names) - len(numbering) < (
        2 if None in spoken_for else 1
    ):
        return []
    for name in filter(None, numbering):
        table.notes.add(say("tables.running_number", column=name))
    return numbering


def _label_column(table: RawTable, ignored: Sequence[Name], target: Name | None) -> Name | None:
    if table.label_column is not None:
        return table.label_column
    first = table.columns[0]
    others = [name for name in table.names[1:] if name not in ignored]
    if first.name in table.settled or len(others) < 2:
        return None
    # A line of totals or of units has no class, and no number either.
    classed = table.column(others[-1] if target is None else target).known()
    numbered = counts_rows(first) or (0 < classed.sum() < len(classed) and counts_rows(first.take(classed)))
    return first.name if numbered else None


def counts_rows(column: Column, start: int = 1) -> bool:
    """Whether a column holds 1 to n, or the likes of D1 to Dn, in any order."""
    expected = np.arange(start, start + len(column.cells))
    if column.kind == "numeric":
        return column.cells.max() == expected[-1] and np.array_equal(np.sort(column.cells), expected)
    if len(column.values) < len(expected) or not column.known().all():
        return False
    return is_serial([str(column.values[code]) for code in column.cells.tolist()], start)


def is_serial(cells: Sequence[str], start: int = 1) -> bool:
    """The same for cells of text."""
    serials = [_SERIAL.fullmatch(cell) for cell in cells]
    prefixes = {serial and serial[1] for serial in serials}
    numbers = sorted(int(serial[2]) for serial in serials if serial)
    return (
        len(prefixes) == 1
        and not prefixes & {"-", "−", ".", "0."}
        and numbers == list(range(start, start + len(cells)))
    )


def labels_from(column: Column) -> "pd.Index[Any]":
    """The column as labels. Plain whole numbers become numbers, so that `rows([1, 2])` finds them."""
    if column.kind != "numeric" and all(_is_plain_integer(str(value)) for value in column.values):
        column = Column(
            column.name,
            "nominal",
            column.cells,
            tuple(int(str(value).partition(".")[0]) for value in column.values),
        )
    labels: pd.Index[Any] = pd.Index(series(column), name=None if column.name == "" else column.name)
    return labels


def _is_plain_integer(text: str) -> bool:
    return re.fullmatch(r"(0|[1-9][0-9]{0,17})(\.0*)?", text) is not None


def with_tallies(table: RawTable, options: Options) -> RawTable:
    """The table with the columns of `count=` and `weight=` set apart, their cells not yet checked."""
    counts = list(dict.fromkeys(table.named(name) for name in listed(options.count)))
    weight = None if options.weight is None else table.named(options.weight)
    for option, names in (("count", counts), ("weight", [] if weight is None else [weight])):
        for other, taken in (
            ("target", [options.target]),
            ("index", [options.index]),
            ("ignore", options.ignored()),
            ("count", counts if option == "weight" else []),
        ):
            for name in names:
                if find(name, [each for each in taken if each is not None]) is not None:
                    raise TableError(
                        say("tables.two_roles", source=table.source, column=name, first=option, second=other)
                    )
    if weight is not None:
        table = replace(table.without(weight), weight=table.column(weight))
    if len(counts) == 1:
        table = replace(table.without(*counts), count=table.column(counts[0]))
    return _line_for_each_class(table, counts) if len(counts) > 1 else table


def with_checked_tallies(table: RawTable) -> RawTable:
    """The table with its counts and weights as numbers, and without the lines that stand for no row."""
    if table.count is not None:
        count = _counts(table.count, table)
        if not count.cells.any():
            raise TableError(say("tables.nothing_counted", source=table.source))
        if count.cells.sum() > COUNTED:
            raise TableError(say("tables.too_many_counted", source=table.source, limit=f"{COUNTED:,}"))
        table = replace(table, count=count).take(count.cells > 0)
    return table if table.weight is None else replace(table, weight=_weights(table.weight, table))


def _line_for_each_class(table: RawTable, classes: Sequence[Name]) -> RawTable:
    """A column of counts for each class, turned into one column of classes and one of counts."""
    counts = np.column_stack([_counts(table.column(name), table).cells for name in classes])
    lines, codes = np.nonzero(counts)
    if not len(lines):
        raise TableError(say("tables.nothing_counted", source=table.source))
    table = table.without(*classes)
    for column in table.columns[1:]:
        if words_of(column.name) in _SUMS and np.array_equal(_numbers(column, table), counts.sum(axis=1)):
            table.notes.add(say("tables.sum_of_counts", column=column.name))
            table = table.without(column.name)
    if len(table.columns) > 1 and counts_rows(table.columns[0]):
        table = replace(table, label_column=table.names[0])  # it will not count them once lines repeat
    target = "class"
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


def _counts(column: Column, table: RawTable) -> Column:
    cells = _numbers(column, table)
    _require((cells >= 0) & (np.floor(cells) == cells), column, table, "tables.bad_count")
    return Column(column.name, "numeric", cells)


def _weights(column: Column, table: RawTable) -> Column:
    cells = _numbers(column, table)
    _require(cells > 0, column, table, "tables.bad_weight")
    return Column(column.name, "numeric", cells)


def _numbers(column: Column, table: RawTable) -> NDArray[np.float64]:
    """The cells as floats, with NaN for whatever is neither a finite number nor a fraction."""
    if column.kind != "numeric":
        marks = decimal_marks(column.values)
        mark = marks[0] if len(marks) == 1 else table.decimal_mark or "."

        def reading(value: Value) -> float:
            above, slash, below = str(value).partition("/")
            top, bottom = number(above.strip(), mark), number(below.strip(), mark) if slash else 1
            return top / bottom if top is not None and bottom else np.nan

        cells = np.array([*map(reading, column.values), np.nan]).take(column.cells)
    else:
        cells = column.cells
    return np.where(np.isfinite(cells), cells, np.nan)


def _require(right: NDArray[np.bool_], column: Column, table: RawTable, complaint: str) -> None:
    if not right.all():
        row = int(right.argmin())
        cell = column.take(np.array([row])).coded()
        value = excerpt(cell.values[cell.cells[0]]) if cell.known()[0] else ""
        raise TableError(say(complaint, place=table.place(row, column.name), value=value))
