"""The rows of a solution: read as its parameters say, and as they stood before any column had a role."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dtnotes._api.dataset import Dataset, load, load_like, load_source, readable, subset, table_of
from dtnotes._messages import InputError, say
from dtnotes._tables import Column, Table
from dtnotes._tables.labels import Labels
from dtnotes._tables.loading import Source, is_built_in, read_cells
from dtnotes._tables.options import Options
from dtnotes._tables.raw import RawTable
from dtnotes._tables.read.dataset import read_dataset
from dtnotes._working.dataset import cell_text
from dtnotes._working.steps import Grid

from .parameters import COLUMNS, PARAMETERS, Given, items

# The options that turn a file into columns.
LAYOUT = ("encoding", "sheet", "header", "names", "transpose", "part", "skip")
_EITHER_OR = (
    ("index", "no_index"),
    ("header", "no_header"),
    ("categorical", "all_categorical"),
    ("validation", "validation_rows"),
)

_MOST_ROWS, _MOST_COLUMNS = 30, 20


@dataclass(frozen=True)
class Tables:
    """The rows to grow from and to prune by, and enough of their origin for a notebook to load them again."""

    whole: Dataset
    training: Dataset
    validation: Dataset | None = None
    held_out: bool = False  # whether the validation rows were taken out of the whole
    built_in: Mapping[str, Any] | None = None  # for a built-in table, the options it was loaded with
    test: Dataset | None = None

    @property
    def has_training_rows(self) -> bool:
        """Only a given tree can do without them."""
        return len(table_of(self.training)) > 0

    def holding_out(self, typed: Sequence[str]) -> "Tables":
        """With the rows of these labels, if any, taken out to prune by."""
        if not typed:
            return self
        training, validation = _parted(self.training, typed)
        return replace(self, training=training, validation=validation, held_out=True)


def _parted(data: Dataset, typed: Sequence[str]) -> tuple[Dataset, Dataset]:
    """The rows that are left, and those of these labels."""
    labels = table_of(data).labels
    named = set(table_of(data.rows(with_ranges(items(typed), list(map(str, labels))))).labels)
    is_named = np.array([label in named for label in labels])
    taken = subset(data, np.flatnonzero(is_named))
    return subset(data, np.flatnonzero(~is_named)), Dataset(replace(table_of(taken), notes=()))


def with_ranges(typed: Sequence[str], labels: Sequence[str]) -> list[str]:
    """The labels that were typed, with each range written out. A label may itself hold a dash.

    >>> with_ranges(["D1", "D3-D5"], ["D1", "D2", "D3", "D4", "D5"])
    ['D1', 'D3', 'D4', 'D5']
    """
    named = []
    for text in typed:
        ends = re.fullmatch(r"(\D*?)(\d{1,9}) *(?:[-–—~～]|\.\.+|to|到|至) *(?:\1)?(\d{1,9})", text)
        if text in labels or ends is None:
            named.append(text)
            continue
        first, last = sorted([int(ends[2]), int(ends[3])])
        numbered = {}
        for label in labels:
            found = re.fullmatch(rf"{re.escape(ends[1]) or '[^0-9]*'}(\d{{1,9}})", label)
            if found is not None:
                numbered[label] = int(found[1])
        if {first, last} <= set(numbered.values()):
            named += [label for label, number in numbered.items() if first <= number <= last]
        else:
            named.append(text)  # to be refused as a label that the table lacks
    return named


def load_options(given: Given) -> dict[str, Any]:
    """The arguments of `load` among the parameters, with lists still as they were typed."""
    reading = (
        PARAMETERS[name] for name in given if PARAMETERS[name].stage == "reading" and name != "test_rows"
    )
    return {each.argument: each.sets[1] if each.sets else given[each.name] for each in reading}


def cells_of(source: Dataset | Source, given: Given) -> RawTable:
    """The columns as they were read, which can be had even where a cell or a role would stop `load`."""
    layout = Options(**{name: value for name, value in load_options(given).items() if name in LAYOUT})
    if not isinstance(source, Dataset):
        return read_cells(readable(source), replace(layout, target=given.get("target")))
    count, weight = (column.name if column else None for column in table_of(source).tallies())
    cells = read_dataset(table_of(source), replace(layout, count=count, weight=weight).checked())
    return replace(cells, declared=Options(count=count, weight=weight))


def _without_a_table(given: Given) -> Tables:
    """For a tree alone. The reading options are then those of its validation file, if it has one."""
    no_values = Column("", "nominal", np.empty(0, dtype=np.int32))
    nothing = Dataset(Table((), no_values, False, Labels.counting(0)))
    for name in given:
        is_of_reading = PARAMETERS[name].stage == "reading" and "validation" not in given
        if is_of_reading or name in ("test_rows", "validation_rows"):
            raise InputError(say("solve.needs_table", option=PARAMETERS[name].span))
    if "validation" not in given:
        return Tables(nothing, nothing)
    reading = {name: value for name, value in given.items() if name != "validation"}
    return Tables(nothing, nothing, tables_for(given["validation"], reading).whole)


def tables_for(source: Dataset | Source | None, given: Given) -> Tables:
    """Read the table, and any validation rows. The value of `validation` is their source."""
    if source is None:
        return _without_a_table(given)
    for first, second in _EITHER_OR:
        if first in given and second in given:
            raise InputError(
                say("solve.not_both", first=PARAMETERS[first].span, second=PARAMETERS[second].span)
            )
    options = load_options(given)
    lists = {name: given[name] for name in options if name in given and PARAMETERS[name].kind is COLUMNS}
    is_cut = any(re.search('[,，"\n]', text) for texts in lists.values() for text in texts)
    header = cells_of(source, given).names if is_cut else []
    options |= {name: items(texts, header) for name, texts in lists.items()}
    if len(options.get("count", ())) == 1:
        (options["count"],) = options["count"]

    whole = (
        load(source, **options) if isinstance(source, Dataset) else load_source(source, Options(**options))
    )
    tables = Tables(whole, whole, built_in=options if is_built_in(source) else None)
    if given.get("test_rows"):
        training, test = _parted(whole, given["test_rows"])
        # From here on the rest is the whole, so that a notebook writes out just the rows that it grows from.
        whole = Dataset(replace(table_of(training), to_classify=table_of(whole).to_classify))
        tables = Tables(whole, whole, test=test)
    if "validation" in given:
        return replace(tables, validation=load_like(whole, given["validation"], given.get("encoding")))
    return tables.holding_out(given.get("validation_rows", ()))


def typed_cell(column: Column, row: int) -> object:
    """A gap is left empty, unless it was typed as ?, which in the target asks for an answer."""
    cell = column.cells.item(row)
    if math.isnan(cell) if column.kind == "numeric" else cell < 0:
        return "?" if column.asked is not None and column.asked[row] else ""
    return cell_text(column, row)


def as_grid(table: RawTable) -> Grid:
    """Its first rows and columns, under the numbers by which a message names the rows."""
    columns, rows = table.columns[:_MOST_COLUMNS], table.rows[:_MOST_ROWS]
    more = ["…"] * (len(table.columns) > len(columns))
    header = ["", *(column.name for column in columns), *more]
    body = [
        [label, *(typed_cell(column, row) for column in columns), *more] for row, label in enumerate(rows)
    ]
    return Grid(header, body + [["…"] * len(header)] * (len(table.rows) > len(rows)), labels=len(header))
