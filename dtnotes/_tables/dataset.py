"""A table ready to learn from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .._messages import Text, say, suggestion
from .column import UNSEEN, Column, Name, Value, has_quantities
from .display import count_table, series, text_frame
from .errors import TableError, a_few
from .matching import positions_in
from .names import find, listed, unknown
from .ranges import binned
from .splitting import held_out


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows with features and a target. `load` makes one, and nothing changes it afterwards.

    A subset inherits the column kinds, the class order and the task.

    >>> import dtnotes as dt
    >>> loans = dt.load("loan")
    >>> len(loans), loans.features, loans.target, loans.classes
    (15, ['age', 'has_job', 'owns_house', 'credit'], 'approved', ['no', 'yes'])
    """

    _columns: tuple[Column, ...]
    _outcome: Column  # always positions in its values, even for a numeric target, and never missing
    _numeric_target: bool
    _labels: "pd.Index[Any]"
    _notes: tuple[Text, ...] = ()
    _name: str = ""
    _ignored: tuple[Name, ...] = ()
    _parent: "Dataset | None" = None  # what `where` or `rows` took this from, for diagnosing answers

    @property
    def features(self) -> list[Name]:
        """The names of the columns that a tree may split on."""
        return [column.name for column in self._columns]

    @property
    def target(self) -> Name:
        """The name of the column to predict."""
        return self._outcome.name

    @property
    def classes(self) -> list[Value]:
        """The target's values, in the order that counts follow and that settles ties."""
        return list(self._outcome.values)

    @property
    def notes(self) -> list[str]:
        """What was assumed while reading."""
        return [str(note) for note in self._notes]

    @property
    def frame(self) -> pd.DataFrame:
        """A copy as a DataFrame, to look at, or to edit and load again."""
        frame = pd.DataFrame({column.name: series(column) for column in (*self._columns, self._outcome)})
        return text_frame(frame.set_axis(self._labels.copy()))

    def __len__(self) -> int:
        return len(self._labels)

    def counts(self, feature: Name) -> pd.DataFrame:
        """How many rows of each class have each value of a feature, with margins.

        >>> import dtnotes as dt
        >>> dt.load("loan").counts("owns_house").loc["no"].to_dict()
        {'no': 6, 'yes': 3, 'total': 9}
        """
        return count_table(self._columns[self._position(feature)], self._outcome)

    def where(self, conditions: Mapping[Any, object]) -> "Dataset":
        """The rows that have the given value, or one of a list of values, in each column named.

        >>> import dtnotes as dt
        >>> len(dt.load("loan").where({"owns_house": "no", "age": ["young", "old"]}))
        7
        """
        if not isinstance(conditions, Mapping):
            raise TableError(say("tables.where_needs_mapping"))
        keep = np.ones(len(self), dtype=bool)
        for name, wanted in conditions.items():
            is_target = find(name, [self.target]) is not None
            column = self._outcome if is_target else self._columns[self._position(name)]
            keep &= _holds(column.coded(), listed(wanted))
        if not keep.any():
            asked = [f"{name} = {wanted}" for name, wanted in conditions.items()]
            raise TableError(say("tables.no_such_rows", conditions=asked))
        return replace(self._take(np.flatnonzero(keep)), _parent=self)

    def rows(self, labels: Iterable[object] | Value) -> "Dataset":
        """The rows with these labels, in the order given.

        >>> import dtnotes as dt
        >>> dt.load("play_tennis").rows(["D3", "D1"]).frame["Outlook"].tolist()
        ['Overcast', 'Sunny']
        """
        by_label: dict[str, list[int]] = {}
        for position, label in enumerate(self._labels):
            by_label.setdefault(str(label), []).append(position)
        positions = []
        for label in listed(labels):
            if str(label) not in by_label:
                raise TableError(say("tables.unknown_row", label=label, labels=a_few(list(by_label), 20)))
            positions += by_label[str(label)]
        if not positions:
            raise TableError(say("tables.no_labels_given"))
        return replace(self._take(positions), _parent=self)

    def bin(self, feature: Name, edges: Iterable[float] | float) -> "Dataset":
        """The same table with a numeric feature cut into ordered ranges. An edge goes to the low side.

        >>> import dtnotes as dt
        >>> dt.load("regression").bin("x", [3, 7]).counts("x")["total"].to_dict()
        {'≤ 3': 3, '4–7': 4, '> 7': 3, 'total': 10}
        """
        columns = list(self._columns)
        position = self._position(feature)
        columns[position] = binned(columns[position], listed(edges))
        return replace(self, _columns=tuple(columns))

    def split(self, test_size: float = 0.3, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Training rows and test rows, each class in proportion. A seed gives the same split everywhere.

        >>> import dtnotes as dt
        >>> train, test = dt.load("iris").split(0.3, seed=0)
        >>> len(train), len(test)
        (105, 45)
        """
        if not isinstance(test_size, Real) or not 0 < test_size < 1:
            raise TableError(say("tables.bad_test_size", test_size=repr(test_size)))
        if not isinstance(seed, Integral):
            raise TableError(say("tables.bad_seed", seed=repr(seed)))
        wanted = round(len(self) * test_size)
        if not 0 < wanted < len(self):
            raise TableError(
                say("tables.empty_part", test_size=test_size, rows=say("common.rows", n=len(self)))
            )
        regression = self._numeric_target and has_quantities(self._outcome.values)
        strata = np.zeros_like(self._outcome.cells) if regression else self._outcome.cells
        test = held_out(strata, wanted, int(seed))
        return self._take(np.flatnonzero(~test)), self._take(np.flatnonzero(test))

    def _take(self, positions: ArrayLike) -> "Dataset":
        rows = np.asarray(positions, dtype=np.intp)
        return replace(
            self,
            _columns=tuple(column.take(rows) for column in self._columns),
            _outcome=self._outcome.take(rows),
            _labels=self._labels[rows],
            _parent=None,
        )

    def _position(self, feature: object) -> int:
        position = find(feature, self.features)
        if position is not None:
            return position
        if find(feature, [self.target]) is not None:
            raise TableError(say("tables.is_target", column=feature))
        if find(feature, self._ignored) is not None:
            raise TableError(say("tables.is_ignored", column=feature))
        if self._labels.name is not None and find(feature, [str(self._labels.name)]) is not None:
            raise TableError(say("tables.is_labels", column=feature))
        raise TableError(unknown(feature, self.features))

    def __repr__(self) -> str:
        from dtnotes._render.table import table_text

        return table_text(self)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Mapping[str, object]:
        from dtnotes._render.table import table_bundle

        return table_bundle(self)


def _holds(column: Column, wanted: list[object]) -> NDArray[np.bool_]:
    codes = positions_in(column, wanted)
    if UNSEEN in codes:
        value = wanted[codes.index(UNSEEN)]
        hint = suggestion(value, column.values)
        raise TableError(say("tables.unknown_value", column=column.name, value=value, suggestion=hint))
    return np.isin(column.cells, codes)
