"""One column of a table, once its kind is known."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

Name: TypeAlias = str | int
Value: TypeAlias = str | int | float | bool
Kind: TypeAlias = Literal["nominal", "ordered", "numeric"]

MISSING = -1
UNSEEN = -2


@dataclass(frozen=True, eq=False)
class Column:
    """A numeric column holds float64 cells, NaN where missing, and has no `values`.

    Any other holds signed integer positions in `values`, or MISSING. Subsets of a table share
    `values` with the whole, so a position means the same in all of them.
    """

    name: Name
    kind: Kind
    cells: NDArray[Any]
    values: tuple[Value, ...] = ()
