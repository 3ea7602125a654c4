"""A table as steps, with what was assumed while reading it."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from dtnotes._exact import decimal_text
from dtnotes._messages import Strong, say
from dtnotes._tables import Column
from dtnotes._tables.table import Table

from .steps import Bullets, Grid, Step
from .wording import rows_text, sentences

MOST_ROWS = 30
MOST_COLUMNS = 12


def cell_text(column: Column, row: int) -> object:
    cell = column.cells.item(row)
    if column.kind == "numeric":
        return "?" if math.isnan(cell) else decimal_text(Decimal(str(cell)))
    return "?" if cell < 0 else column.values[cell]


def _weight_text(weight: float) -> str:
    """A weight as it was probably typed: 1/6, and not 0.16666666666666666."""
    decimal = decimal_text(Decimal(str(weight)))
    fraction = Fraction(weight).limit_denominator(10**6)
    if len(decimal) > 10 and float(fraction) == weight:
        return str(fraction)
    return decimal


def _shown(count: int, most: int, at_each_end: int) -> list[int | None]:
    """All the positions or, of more than `most`, the first and last few. None stands for those between."""
    if count <= most:
        return list(range(count))
    return [*range(at_each_end), None, *range(count - at_each_end, count)]


def table_steps(data: Table, most_rows: int = MOST_ROWS, most_columns: int = MOST_COLUMNS) -> Iterator[Step]:
    count, weight = data.tallies()
    tallies = [column for column in (count, weight) if column is not None]
    columns = [*data.columns, *tallies, data.outcome]
    rows = _shown(len(data), most_rows, at_each_end=4)
    positions = _shown(len(columns), most_columns, at_each_end=3)

    key = "working.named_table" if data.name else "working.table"
    opening = [say(key, name=data.name, rows=rows_text(data.size), target=data.target)]
    if count is not None:
        opening.append(say("tables.counted", column=count.name))
    if weight is not None:
        opening.append(say("tables.weighted", column=weight.name))
    if None in rows:
        opening.append(say("working.table_cut"))
    if None in positions:
        opening.append(say("working.columns_cut"))
    yield sentences(*opening)
    if data.notes:
        yield Bullets(data.notes)

    def cell(row: int, position: int | None) -> object:
        if position is None:
            return "…"
        column = columns[position]
        if column is weight:
            return _weight_text(column.cells.item(row))
        return cell_text(column, row)

    names = ["…" if position is None else columns[position].name for position in positions]
    header = [data.labels.name or "", *names]
    body: list[Sequence[object]] = []
    for row in rows:
        if row is None:
            body.append(["…"] * len(header))
        else:
            cells = [cell(row, position) for position in positions]
            body.append([Strong(data.labels[row]), *cells])
    yield Grid(header, body, labels=len(header))
