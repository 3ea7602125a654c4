"""A stump that is given only by the rows that it gets wrong. What it says of each row becomes a column."""

import re
from dataclasses import replace

import numpy as np

from dtnotes._messages import a_few, say
from dtnotes._tables import Table, TableError
from dtnotes._tables.cells import is_scalar

_COMMA = "[,，、]"
WRONG_ROWS = re.compile(r"(?i)(?:wrong|错|分错) *[:：]([^:：→\n]*)")


def wrong_rows(stump: object) -> list[str] | None:
    """The labels of the rows, if that is how the stump is given.

    >>> wrong_rows([7, 8]), wrong_rows("wrong: B, E"), wrong_rows("B")
    (['7', '8'], ['B', 'E'], None)
    """
    if isinstance(stump, list | tuple | set | frozenset) and all(map(is_scalar, stump)):
        return list(map(str, stump))
    if not isinstance(stump, str):
        return None
    found = WRONG_ROWS.fullmatch(stump.strip())
    if found is None:
        return None
    labels = found[1]
    words = re.split(_COMMA, labels) if re.search(_COMMA, labels) else labels.split()
    return [word.strip() for word in words if word.strip()]


def _row_names(table: Table, wrong: list[str]) -> list[str]:
    """In a table of just names and classes, the names were read as its feature, and are not its labels."""
    labels = list(map(str, table.labels))
    if set(wrong) <= set(labels) or not table.columns:
        return labels
    names = [str(table.columns[0].value_at(line)) for line in range(len(table))]
    if table.columns[0].kind != "numeric" and len(set(names)) == len(names):
        return names
    return labels


def with_predictions(table: Table, name: str, wrong: list[str]) -> Table:
    """The table with a last feature, which has the other class at the `wrong` rows, and elsewhere theirs."""
    target = table.outcome
    held = np.unique(target.cells)
    if len(held) != 2 or table.is_regression:
        raise TableError(say("given_ensemble.wrong_needs_two"))
    labels = _row_names(table, wrong)
    known = dict.fromkeys(labels)
    if len(known) < len(labels):
        raise TableError(say("given_ensemble.labels_repeat"))
    for label in wrong:
        if label not in known:
            raise TableError(say("tables.unknown_row", label=label, labels=a_few(list(known), 20)))

    other_class = np.where(target.cells == held[0], held[1], held[0])
    said = np.where(np.isin(labels, wrong), other_class, target.cells)
    while name in (*table.features, table.target):
        name += "'"
    column = replace(target, name=name, kind="nominal", cells=said, originals=(), edges=(), asked=None)
    return replace(table, columns=(*table.columns, column))
