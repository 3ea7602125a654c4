"""A tree as the rest of the package sees it. `Tree` is its public face, and `model_of(tree)` gives this."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from dtnotes._engine.arrays import Floats, Ints
from dtnotes._engine.flow import Flow, class_shares, endings, predictions
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.prune import TrainingCost
from dtnotes._engine.settings import Settings
from dtnotes._messages import InputError, say

from .format import Record, write
from .history import Pruning
from .rows import Rows
from .schema import Schema
from .training import Training


class Fitted(Protocol):
    """What a tree and an ensemble both offer. Predicting, scoring and saving need no more than this."""

    @property
    def schema(self) -> Schema: ...

    @property
    def commonest(self) -> int:
        """The code of the commonest class in the training rows."""

    def predicted(self, rows: Rows) -> Floats:
        """Each row's class code, or its number in a regression."""

    def class_shares(self, rows: Rows) -> Floats:
        """Rows × classes, with each row adding up to 1."""

    def decreases(self) -> Floats:
        """Trees × features: the fall in impurity that each tree owes to each feature, times its say."""

    def to_dict(self) -> Record:
        """The saved format."""


@dataclass(frozen=True, eq=False)
class TreeModel:
    """A tree's names, settings and nodes, the rows that it was grown from, and what was cut from it."""

    schema: Schema
    settings: Settings
    grown: Nodes  # before any pruning
    training: Training | None = None  # None for a saved tree that was opened without its rows
    history: tuple[Pruning, ...] = ()
    records: tuple[Record, ...] = ()  # the saved form of every pruning, with those before the tree was saved

    @staticmethod
    def of(training: Training, nodes: Nodes) -> "TreeModel":
        return TreeModel(training.schema, training.settings, nodes, training)

    @property
    def nodes(self) -> Nodes:
        """The tree as it stands, after any pruning."""
        return self.history[-1].after if self.history else self.grown

    @property
    def commonest(self) -> int:
        return int(self.nodes.majority[0])

    def after(self, pruning: Pruning) -> "TreeModel":
        """The tree with one more pruning done."""
        history = (*self.history, pruning)
        records = (*self.records, pruning.request.record())
        return replace(self, history=history, records=records)

    def require_training(self) -> Training:
        """The training rows, or a ValueError that says how to give them back."""
        if self.training is None:
            raise InputError(say("alone.needs_table" if self.schema.from_tree else "errors.needs_data"))
        return self.training

    def require_counts(self) -> None:
        """Raise a ValueError if the tree was given with neither a table nor counts."""
        if not self.nodes.has_rows:
            raise InputError(say("alone.needs_counts"))

    def cells(self, rows: Rows) -> Floats:
        """Features × rows. With no counts to fall back on, each row must find a branch at every test."""
        cells = rows.cells(self.schema, self.nodes)
        if not self.nodes.has_rows:
            rows.require_branches(self.schema, self.nodes, cells)
        return cells

    def endings(self, rows: Rows) -> Flow:
        """The node, or nodes in shares, at which each row ends."""
        return endings(self.nodes, self.cells(rows))

    def leaf_numbers(self, rows: Rows) -> Ints:
        """Each row's leaf, or 0 for a row that stops above the leaves or is shared among several."""
        ends = self.endings(rows)
        endings_per_row = np.bincount(ends.row)
        whole = ends[endings_per_row.take(ends.row) == 1]
        numbers = np.zeros(len(rows.labels), dtype=np.intp)
        numbers[whole.row] = self.nodes.leaf_number[whole.node]
        return numbers

    def predicted(self, rows: Rows) -> Floats:
        return predictions(self.nodes, self.endings(rows), len(rows.labels))

    def class_shares(self, rows: Rows) -> Floats:
        return class_shares(self.nodes, self.endings(rows), len(rows.labels))

    @cached_property
    def impurity(self) -> TrainingCost:
        """Each node's cost as a leaf, by the criterion that the tree was grown by."""
        self.require_counts()
        return TrainingCost.in_rows(self.nodes, self.settings.criterion)

    def decreases(self) -> Floats:
        """1 × features: the decrease in impurity at each feature's splits, per row of the whole tree."""
        nodes = self.impurity.nodes
        inner = ~self.nodes.is_leaf
        by_split = np.maximum(self.impurity.savings[inner], 0) / nodes.weight[0]
        by_feature = np.bincount(nodes.questions.feature[inner], by_split, len(self.schema.features))
        return np.array([by_feature], dtype=float)  # with no splits, bincount gives integers

    def one_row(self, rows: Rows) -> tuple[Floats, list[object]]:
        """A single row as the engine sees it (features × 1), and each feature's value as it was typed."""
        if len(rows.labels) != 1:
            raise InputError(say("errors.one_row", n=len(rows.labels)))
        names = [column.name for column in self.schema.features]
        given: list[object] = [rows.given(name).value_at(0) if rows.has(name) else None for name in names]
        return self.cells(rows), given

    def to_dict(self) -> Record:
        return write(self.schema, self.settings, self.nodes, self.records)
