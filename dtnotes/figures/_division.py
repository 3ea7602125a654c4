"""Which branch each row takes, when a table is divided on a feature."""

from dataclasses import dataclass

import numpy as np

from dtnotes._engine.arrays import Ints
from dtnotes._engine.criteria import ENTROPY
from dtnotes._engine.examine import enter, whole
from dtnotes._engine.rules import Rules
from dtnotes._learners import training_for
from dtnotes._messages import say
from dtnotes._tables import Dataset, Name
from dtnotes._working.partition import Symbols
from dtnotes._working.table import cell_text


@dataclass(frozen=True, eq=False)
class Group:
    name: object
    rows: Ints  # positions in the table


def divide(data: Dataset, feature: Name) -> list[Group]:
    """A group for each value, or each side of the best threshold; then the rows with no value, if any."""
    position = data._position(feature)
    column = data._columns[position]
    training = training_for(data, Rules(ENTROPY))
    sample, known = whole(training.table), np.flatnonzero(column.known())
    if best := enter(sample, training.rules, position).best:
        names = training.partition(sample, best[0], Symbols()).names
        groups = [Group(name, np.sort(sample.flow.row[best[0].branch == i])) for i, name in enumerate(names)]
    else:
        groups = [Group(cell_text(column, row), known) for row in known[:1]]
    gaps = np.flatnonzero(~column.known())
    return groups + [Group(say("common.missing"), gaps)] * bool(len(gaps))


def class_counts(data: Dataset, rows: Ints) -> list[int]:
    counts: list[int] = np.bincount(data._outcome.cells[rows], minlength=len(data.classes)).tolist()
    return counts
