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

# The ends of a range of labels, such as "D3-D5", "D3-5" or "3 to 5".
_RANGE = re.compile(
    r"(?P<prefix>\D*?)(?P<start>\d{1,9}) *(?:[-–—~～]|\.\.+|to|到|至) *(?P=prefix)?(?P<end>\d{1,9})"
)

_MOST_ROWS = 30
_MOST_COLUMNS = 20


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
    wanted = with_ranges(items(typed), list(map(str, labels)))
    named = set(table_of(data.rows(wanted)).labels)  # `rows` refuses a label that the table lacks
    is_named = np.array([label in named for label in labels])
    taken = subset(data, np.flatnonzero(is_named))
    left = subset(data, np.flatnonzero(~is_named))
    # The notes on how the table was read are shown once, with the rows that are left.
    return left, Dataset(replace(table_of(taken), notes=()))


def with_ranges(typed: Sequence[str], labels: Sequence[str]) -> list[str]:
    """The labels that were typed, with each range written out. A label may itself hold a dash.

    >>> with_ranges(["D1", "D3-D5"], ["D1", "D2", "D3", "D4", "D5"])
    ['D1', 'D3', 'D4', 'D5']
    """
    named = []
    for text in typed:
        # What is no range of these labels stays as typed, to be refused if the table lacks it.
        if text in labels:
            named.append(text)
        else:
            named += _labels_in_range(text, labels) or [text]
    return named


def _labels_in_range(text: str, labels: Sequence[str]) -> list[str]:
    """There are none unless the text is a range, and both its ends are among the labels."""
    ends = _RANGE.fullmatch(text)
    if ends is None:
        return []
    first, last = sorted([int(ends["start"]), int(ends["end"])])
    prefix = re.escape(ends["prefix"]) or "[^0-9]*"  # "3-5" also stands for D3 to D5
    numbers = {}
    for label in labels:
        found = re.fullmatch(prefix + r"(\d{1,9})", label)
        if found is not None:
            numbers[label] = int(found[1])
    if not {first, last} <= set(numbers.values()):
        return []
    return [label for label, each in numbers.items() if first <= each <= last]


def load_options(given: Given) -> dict[str, Any]:
    """The arguments of `load` among the parameters, with lists still as they were typed."""
    options = {}
    for name, value in given.items():
        parameter = PARAMETERS[name]
        if parameter.stage == "reading" and name != "test_rows":
            options[parameter.argument] = parameter.argument_value(value)
    return options


def _with_lists_cut(source: Dataset | Source, given: Given) -> dict[str, Any]:
    """The arguments of `load`, with each list of columns cut into its names."""
    options = load_options(given)
    lists = {name: given[name] for name in options if name in given and PARAMETERS[name].kind is COLUMNS}
    # A column's own name may hold a comma. The header is read only if it could matter.
    could_be_cut = any(re.search('[,，"\n]', text) for texts in lists.values() for text in texts)
    header = cells_of(source, given).names if could_be_cut else []
    for name, texts in lists.items():
        options[name] = items(texts, header)
    if len(options.get("count", ())) == 1:  # a list would mean a column of counts for each class
        options["count"] = options["count"][0]
    return options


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
            both = say("solve.not_both", first=PARAMETERS[first].span, second=PARAMETERS[second].span)
            raise InputError(both)
    options = _with_lists_cut(source, given)
    if isinstance(source, Dataset):
        whole = load(source, **options)
    else:
        whole = load_source(source, Options(**options))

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
    is_gap = math.isnan(cell) if column.kind == "numeric" else cell < 0
    if not is_gap:
        return cell_text(column, row)
    was_asked = column.asked is not None and column.asked[row]
    return "?" if was_asked else ""


def as_grid(table: RawTable) -> Grid:
    """Its first rows and columns, under the numbers by which a message names the rows."""
    columns = table.columns[:_MOST_COLUMNS]
    header: list[object] = ["", *(column.name for column in columns)]
    body: list[list[object]] = []
    for row, label in enumerate(table.rows[:_MOST_ROWS]):
        body.append([label, *(typed_cell(column, row) for column in columns)])
    if len(table.columns) > _MOST_COLUMNS:
        for line in (header, *body):
            line.append("…")
    if len(table.rows) > _MOST_ROWS:
        body.append(["…"] * len(header))
    return Grid(header, body, labels=len(header))
