"""One column of a table, once its kind is known."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Name: TypeAlias = str | int
Value: TypeAlias = str | int | float | bool
Kind: TypeAlias = Literal["nominal", "ordered", "numeric"]

MISSING = -1
UNSEEN = -2

LARGEST_EXACT_INTEGER = 2**53


@dataclass(frozen=True, eq=False)
class Column:
    """A numeric column holds float64 cells, NaN where missing, and has no `values`.

    Any other holds signed integer positions in `values`, or MISSING. Subsets of a table share
    `values` with the whole, so a position means the same in all of them.

    A binned column also has `edges`, one more than its values: value i is the range from edge i to
    edge i + 1. The outer two may be infinite.
    """

    name: Name
    kind: Kind
    cells: NDArray[Any]
    values: tuple[Value, ...] = ()
    edges: tuple[float, ...] = ()
    originals: tuple[object, ...] = ()  # a target's `values` as its DataFrame held them, if they differ
    gaps: tuple[Value, ...] = ()  # what `missing=` took for a gap, as it is in rows to predict too
    asked: NDArray[np.bool_] | None = None  # while reading: which cells were typed as ?

    def take(self, rows: NDArray[Any]) -> "Column":
        return replace(self, cells=self.cells[rows], asked=None if self.asked is None else self.asked[rows])

    def known(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.cells) if self.kind == "numeric" else self.cells >= 0

    def tally(self) -> NDArray[np.intp]:
        """How many rows hold each of `values`."""
        return np.bincount(self.cells[self.known()], minlength=len(self.values))

    def value_at(self, row: int) -> Value | None:
        """One cell as a plain value, with None for a gap. A whole number is an int."""
        cell = self.cells.item(row)
        if self.kind != "numeric":
            return self.values[cell] if cell >= 0 else None
        if math.isnan(cell):
            return None
        return int(cell) if cell.is_integer() and abs(cell) <= LARGEST_EXACT_INTEGER else float(cell)

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.cells == code))

    def without_absent(self) -> "Column":
        """The column with only those `values` that some row holds."""
        held = self.tally() > 0
        return replace(
            self,
            cells=recode(self.cells, (held.cumsum() - 1).tolist()),
            values=tuple(compress(self.values, held)),
            originals=tuple(compress(self.originals, held)),
        )

    def coded(self) -> "Column":
        """A numeric column as positions in its distinct numbers, ascending. Any other, as it is."""
        if self.kind != "numeric":
            return self
        known = self.known()
        numbers, positions = np.unique(self.cells[known], return_inverse=True)
        cells = np.full(len(known), MISSING, dtype=code_type(len(numbers)))
        cells[known] = positions
        values = numbers.astype(np.int64) if all_whole(numbers) else numbers
        return Column(self.name, "nominal", cells, tuple(values.tolist()), gaps=self.gaps)


def code_type(values: int) -> np.dtype[Any]:
    """The smallest signed integer type that can count this many values."""
    return np.min_scalar_type(-values - 1)


def recode(cells: NDArray[Any], codes: Sequence[int]) -> NDArray[Any]:
    """Replace each position p by codes[p]. MISSING is −1, so it finds itself at the end."""
    return np.array([*codes, MISSING], dtype=code_type(max([*codes, 0]) + 1)).take(cells)


def all_whole(numbers: NDArray[np.float64]) -> bool:
    """Whether every number that is not missing is an integer, and small enough to be an exact one."""
    return not ((np.floor(numbers) < numbers) | (np.abs(numbers) > LARGEST_EXACT_INTEGER)).any()


def has_quantities(values: Sequence[Value]) -> bool:
    """Whether a numeric target with these distinct values has fractions, or too many to be classes."""
    return len(values) > 20 or any(isinstance(value, float) for value in values)
