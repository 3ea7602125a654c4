"""A table ready to learn from, as the rest of the package sees it. `Dataset` is its public face."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dtnotes._messages import Text, say
from dtnotes._support.seeds import split_lots

from .column import Column, Name, Value, has_quantities
from .errors import TableError
from .labels import Labels
from .names import find, unknown
from .options import Options
from .task import Task

if TYPE_CHECKING:
    import pandas as pd

# Counted rows are drawn one by one up to here. Beyond, each line gives its share, as chance nearly would.
_MOST_DRAWN = 1_000_000


@dataclass(frozen=True)
class RowToClassify:
    """A row whose class is typed as ?, which an exercise asks to have predicted."""

    label: object
    cells: Mapping[Name, Value | None]  # by feature


@dataclass(frozen=True, eq=False)
class Table:
    """Features and a target, line by line. A line is one row unless it has a `count`."""

    columns: tuple[Column, ...]  # the features
    outcome: Column  # always positions in its values, even for a numeric target, and never missing
    numeric_target: bool
    labels: Labels
    task: Task = "classes"
    like_codes: tuple[Name, ...] = ()  # numeric features that may be categories, for `require_known_kinds`
    notes: tuple[Text, ...] = ()
    name: str = ""
    ignored: tuple[Name, ...] = ()
    parent: "Table | None" = None  # what `where` or `rows` took this from, for diagnosing answers
    count: NDArray[np.int64] | None = None  # how many rows each line stands for, 1 or more
    weight: NDArray[np.float64] | None = None  # the say of each of those rows in the criterion, above 0
    count_name: Name | None = None  # the columns that those two were read from
    weight_name: Name | None = None
    to_classify: tuple[RowToClassify, ...] = ()
    # If the lines came from a DataFrame, their places in its index. Whatever goes back to pandas gets these.
    frame_index: "pd.Index[Any] | None" = None
    options: Options = field(default_factory=Options)  # how a file of more such rows would be laid out
    given: Options = field(default_factory=Options)  # what the caller passed to `load`

    def __len__(self) -> int:
        """The number of lines."""
        return len(self.labels)

    @property
    def size(self) -> int:
        """The number of rows that the lines stand for."""
        return len(self) if self.count is None else int(self.count.sum())

    @property
    def features(self) -> list[Name]:
        return [column.name for column in self.columns]

    @property
    def target(self) -> Name:
        return self.outcome.name

    @property
    def is_regression(self) -> bool:
        """Whether the target is known to be a quantity. A learner calls `regresses`, which may ask."""
        return self.numeric_target and self.task == "quantity"

    def tallies(self) -> tuple[Column | None, Column | None]:
        """The counts and the weights as numeric columns, under names that no other column has."""

        def column(cells: NDArray[Any] | None, name: Name | None, key: str) -> Column | None:
            if cells is None:
                return None
            name = str(say(key)) if name is None else name
            while name in (*self.features, self.target):
                name = f"({name})"
            return Column(name, "numeric", cells.astype(np.float64))

        return (
            column(self.count, self.count_name, "tables.count"),
            column(self.weight, self.weight_name, "tables.weight"),
        )

    def take(self, positions: ArrayLike) -> "Table":
        rows = np.asarray(positions, dtype=np.intp)
        return replace(
            self,
            columns=tuple(column.take(rows) for column in self.columns),
            outcome=self.outcome.take(rows),
            labels=self.labels[rows],
            parent=None,
            to_classify=(),
            frame_index=None if self.frame_index is None else self.frame_index[rows],
            count=None if self.count is None else self.count[rows],
            weight=None if self.weight is None else self.weight[rows],
        )

    def position(self, feature: object) -> int:
        position = find(feature, self.features)
        if position is not None:
            return position
        if find(feature, [self.target]) is not None:
            raise TableError(say("tables.is_target", column=feature))
        if find(feature, self.ignored) is not None:
            raise TableError(say("tables.is_ignored", column=feature))
        if self.labels.name is not None and find(feature, [str(self.labels.name)]) is not None:
            raise TableError(say("tables.is_labels", column=feature))
        raise TableError(unknown(feature, self.features))


def split_rows(table: Table, wanted: int, seed: int) -> tuple[Table, Table]:
    """The training rows, and `wanted` test rows to which each class gives its share."""
    # This goes by the values and not by the task, so that a seed keeps its split.
    is_stratified = not (table.numeric_target and has_quantities(table.outcome.values))
    classes = table.outcome.cells if is_stratified else np.zeros_like(table.outcome.cells)
    if table.count is None:
        test = _held_out(classes, wanted, seed)
        return table.take(np.flatnonzero(~test)), table.take(np.flatnonzero(test))
    if table.size <= _MOST_DRAWN:
        lines = np.repeat(np.arange(len(table)), table.count)
        held = np.bincount(lines[_held_out(classes[lines], wanted, seed)], minlength=len(table))
    else:
        held = np.zeros(len(table), dtype=np.int64)
        sizes = np.bincount(classes, table.count).astype(np.int64)
        for code, share in enumerate(_shares(sizes, wanted).tolist()):
            if share:
                held[classes == code] = _shares(table.count[classes == code], share)
    return _with_counts(table, table.count - held), _with_counts(table, held)


def _with_counts(table: Table, count: NDArray[np.int64]) -> Table:
    return replace(table, count=count).take(np.flatnonzero(count))


def _shares(sizes: NDArray[Any], wanted: int) -> NDArray[np.int64]:
    """`wanted` divided in proportion to the sizes, by largest remainder."""
    total = int(sizes.sum())
    products = sizes.astype(object) * wanted  # they may pass 64 bits
    shares = (products // total).astype(np.int64)
    remainders = (products % total).astype(np.int64)
    left_over = wanted - shares.sum()
    shares[np.argsort(-remainders, kind="stable")[:left_over]] += 1
    return np.asarray(shares)


def _held_out(classes: NDArray[Any], wanted: int, seed: int) -> NDArray[np.bool_]:
    sizes = np.bincount(classes)
    shares = _shares(sizes, wanted)
    order = np.lexsort((split_lots(len(classes), seed), classes))
    rank_in_class = np.arange(len(classes)) - np.repeat(sizes.cumsum() - sizes, sizes)
    chosen = np.zeros(len(classes), dtype=bool)
    chosen[order] = rank_in_class < np.repeat(shares, sizes)
    return chosen
