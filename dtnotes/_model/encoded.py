"""A program's tests on numbers that only stand for a table's columns: flags, one-hot columns, positions."""

import re
from collections.abc import Mapping
from typing import Any

from dtnotes._tables import Table
from dtnotes._tables.cells import folded
from dtnotes._tables.names import find

from .branches import side_of

Test = tuple[Any, Mapping[Any, Any]]  # a feature and its branches

# Between a column's name and its value, as pandas, DictVectorizer, Weka and R's caret name a one-hot column.
_JOINTS = ("_", "=", " = ", "")


def decoded(name: Any, branches: Mapping[Any, Any], table: Table) -> Test:
    """The test in the table's own terms, so that "sky_rainy <= 0.5" is "sky ≠ rainy". Any other is kept."""
    name = as_in_table(name, table)
    position = find(name, table.features)
    if position is None:
        position = _position_of_unnamed(name, table)
        if position is not None:
            name = table.features[position]
    sides = _if_0_and_1(branches)
    if sides is None:
        return name, branches
    if_0, if_1 = sides

    if position is not None:
        values = {folded(value): value for value in table.columns[position].values}
        if values.keys() == {"false", "true"}:
            return name, {values["false"]: if_0, values["true"]: if_1}
        return name, branches
    flagged = [
        (column.name, value)
        for column in table.columns
        for value in column.values
        if name in (f"{column.name}{joint}{value}" for joint in _JOINTS)
    ]
    if len(flagged) != 1:
        return name, branches
    [(feature, value)] = flagged
    return feature, {f"≠ {value}": if_0, value: if_1}


def as_in_table(name: Any, table: Table) -> Any:
    """A feature's name as the table spells it, if they differ only in their capitals."""
    alike = [feature for feature in table.features if folded(feature) == folded(name)]
    return alike[0] if len(alike) == 1 else name


def _position_of_unnamed(name: object, table: Table) -> int | None:
    """scikit-learn numbers the columns that it has no names for. Categories would have moved them."""
    found = re.fullmatch(r"feature_(\d{1,6})", str(name))
    if found is None or any(column.kind != "numeric" for column in table.columns):
        return None
    position = int(found[1])
    return position if position < len(table.columns) else None


def _if_0_and_1(branches: Mapping[Any, Any]) -> tuple[Any, Any] | None:
    """The two subtrees of a cut at one half."""
    by_side = {}
    for key, below in branches.items():
        side = side_of(key)
        if side is None or side.number != 0.5:
            return None
        by_side[side.is_low] = below
    if len(by_side) == len(branches) == 2:
        return by_side[True], by_side[False]
    return None
