"""Dividing a table into the folds of a cross-validation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from dtnotes._engine.arrays import Ints
from dtnotes._messages import InputError, a_few, say
from dtnotes._support.arguments import as_list, whole_number
from dtnotes._support.seeds import Chance
from dtnotes._tables import Table, TableError

# How many folds to draw, or the row labels of each, as text.
Folds: TypeAlias = int | list[list[str]]

MOST_FOLDS = 10_000  # each is a fit, and a table of counts can stand for billions of rows


def checked_folds(folds: object) -> Folds:
    """What a caller gave as `folds`, or a ValueError."""
    if not isinstance(folds, Iterable):
        return whole_number("folds", folds, 2)
    labels = [[str(label) for label in as_list(fold)] for fold in as_list(folds)]
    if not labels or not all(labels):
        raise InputError(say("folds.bad_folds"))
    return labels


def fold_count(folds: Folds) -> int:
    return folds if isinstance(folds, int) else len(folds)


def fold_tables(table: Table, folds: Folds, seed: int, regression: bool) -> Iterator[tuple[Table, Table]]:
    """For each fold, the rows to train on and the rows held out."""
    count = np.ones(len(table), dtype=np.int64) if table.count is None else table.count
    if isinstance(folds, int):
        held_out = _dealt(table, count, folds, seed, regression)
    else:
        held_out = _listed(table, count, folds)
    for held in held_out:
        yield _part(table, count - held), _part(table, held)


def _dealt(table: Table, count: Ints, folds: int, seed: int, regression: bool) -> Iterator[Ints]:
    """How many of each line's rows a fold holds, when the rows are shuffled and dealt out class by class."""
    if folds > table.size:
        raise TableError(say("folds.too_many", folds=folds, most=min(table.size, MOST_FOLDS)))
    if folds > MOST_FOLDS:
        raise TableError(say("folds.over_limit", folds=folds, most=MOST_FOLDS))
    order = Chance(seed, "folds").permutation(len(table))
    if not regression:
        order = order[np.argsort(table.outcome.cells[order], kind="stable")]
    # Each line's rows lie together in the pack, from `start` up to but not including `end`.
    end = np.empty_like(count)
    end[order] = count[order].cumsum()
    start = end - count

    def dealt_before(place: Ints, fold: int) -> Ints:
        """How many rows a fold has by then. The row at place p in the pack goes to fold p mod `folds`."""
        return np.asarray((place - 1 - fold) // folds + 1)

    for fold in range(folds):
        yield dealt_before(end, fold) - dealt_before(start, fold)


def _listed(table: Table, count: Ints, folds: list[list[str]]) -> Iterator[Ints]:
    """The same for folds that are given by their row labels."""
    labels = [str(label) for label in table.labels]
    known = dict.fromkeys(labels)
    fold_of: dict[str, int] = {}
    for fold, listed in enumerate(folds):
        for label in listed:
            if label not in known:
                raise TableError(say("tables.unknown_row", label=label, labels=a_few(list(known), 20)))
            if fold_of.setdefault(label, fold) != fold:
                raise TableError(say("folds.twice", label=label, first=fold_of[label] + 1, second=fold + 1))
    owner = np.array([fold_of.get(label, -1) for label in labels])  # each line's fold, or −1 for none
    if (owner == 0).all():
        raise TableError(say("folds.nothing_left"))
    for fold in range(len(folds)):
        yield np.where(owner == fold, count, 0)


def _part(table: Table, count: Ints) -> Table:
    kept = np.flatnonzero(count)
    part = table.take(kept)
    return part if table.count is None else replace(part, count=count[kept])
