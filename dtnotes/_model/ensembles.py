"""Many trees that answer together. `Ensemble` is their public face, and `model_of(ensemble)` gives one.

This is what all share. The kinds are in `forest`, `adaboost`, `gradient_boosting` and `given_ensemble`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.forest import (
    answers,
)
from dtnotes._engine.nodes import Nodes, majority
from dtnotes._engine.settings import Settings
from dtnotes._messages import InputError, say
from dtnotes._tables import Table

from .fitted import TreeModel
from .format import Record, write_ensemble
from .rows import Rows
from .schema import Schema
from .training import Training


@dataclass(frozen=True, eq=False, kw_only=True)
class EnsembleModel(ABC):
    """`method` is the public function that grew it, and `options` its other arguments, as they are saved."""

    method: str
    options: Mapping[str, Any]
    schema: Schema
    settings: Settings  # of each tree
    nodes: tuple[Nodes, ...]
    weights: tuple[float, ...]
    commonest: int  # the code of the commonest class in the training rows
    starts: tuple[float, ...] = (0,)  # gradient boosting's first scores, one for each tree of a round
    training: Training | None = None  # None if it was opened without its rows

    size_option: ClassVar[str] = "rounds"  # the option that says how many rounds there are
    # Whether importance takes each tree's decreases in impurity as shares of their sum, as scikit-learn does.
    _normalises_decreases: ClassVar[bool] = True

    def require_training(self) -> Training:
        if self.training is None:
            raise InputError(say("errors.needs_data"))
        return self.training

    @abstractmethod
    def regrown(self, table: Table) -> "EnsembleModel":
        """The same method and options on these rows."""

    @property
    def has_weighted_vote(self) -> bool:
        """Whether the working must give each tree's say."""
        return False

    @property
    def trees_per_round(self) -> int:
        return len(self.starts)

    @property
    def round_count(self) -> int:
        """A forest's rounds are its trees."""
        return len(self.nodes) // self.trees_per_round

    def trees_of(self, round_: int) -> range:
        """The positions of a round's trees among all. Both count from 0."""
        return range(round_ * self.trees_per_round, (round_ + 1) * self.trees_per_round)

    def first(self, rounds: int) -> Self:
        options = {**self.options, self.size_option: rounds}
        trees = rounds * self.trees_per_round
        return replace(self, options=options, nodes=self.nodes[:trees], weights=self.weights[:trees])

    def cells(self, rows: Rows) -> Floats:
        if self.training is not None and rows.labels is self.training.table.labels:
            # These are its own rows, and a stump given by its wrong rows has added a column to them.
            rows = replace(rows, columns={**Rows.of(self.training.table).columns, **rows.columns})
        return rows.cells(self.schema, *self.nodes)

    def totals(self, cells: Floats) -> Floats:
        """Rows × classes: the weight of the trees that vote for each.

        If the trees give numbers, it is rows × trees per round: the start plus the trees' weighted answers.
        """
        rows = cells.shape[1]
        totals = np.zeros((rows, len(self.tree_schema.classes) or self.trees_per_round))
        totals += self.starts
        for tree, (nodes, weight) in enumerate(zip(self.nodes, self.weights, strict=True)):
            said = answers(nodes, cells)
            if nodes.mean is None:
                totals[np.arange(rows), said] += weight
            else:
                totals[:, tree % self.trees_per_round] += weight * said
        return totals

    def predicted(self, rows: Rows) -> Floats:
        return self.decided(self.totals(self.cells(rows)))

    def decided(self, totals: Floats) -> Floats:
        """The prediction that these totals give. A tied vote goes to the first class."""
        if self.schema.classes:
            return majority(totals, 0)
        return totals[:, 0] / sum(self.weights)

    def class_shares(self, rows: Rows) -> Floats:
        return self.shares_of(self.totals(self.cells(rows)))

    def shares_of(self, totals: Floats) -> Floats:
        """Rows × classes: each class's share of the vote, or its probability."""
        if not self.nodes:  # with no vote at all, the classes are equally likely
            totals = np.ones_like(totals)
        return np.asarray(totals / totals.sum(axis=1, keepdims=True))

    def decreases(self) -> Floats:
        """Trees × features: the decrease in impurity that each tree owes to each feature."""
        decreases = np.zeros((len(self.nodes), len(self.schema.features)))
        for tree in range(len(self.nodes)):
            decreases[tree] = self.tree_decreases(tree)
        if self._normalises_decreases:
            # Each tree's come to add up to its weight, unless they are all 0.
            sums = np.where(decreases.any(axis=1), decreases.sum(axis=1), 1)
            decreases *= np.divide(self.weights, sums)[:, None]
        return decreases

    def tree_decreases(self, tree: int) -> Floats:
        decreases: Floats = TreeModel(self.tree_schema, self.settings, self.nodes[tree]).decreases()[0]
        return decreases

    @property
    def tree_schema(self) -> Schema:
        """That of each tree, which in gradient boosting predicts the residual."""
        return self.schema

    def tree(self, tree: int) -> TreeModel:
        """One member, with the rows, weights or residuals that it was grown from."""
        if tree not in self._latest_tree:
            member = self._member(tree)
            self._latest_tree.clear()
            self._latest_tree[tree] = member
        return self._latest_tree[tree]

    def _member(self, tree: int) -> TreeModel:
        training = None if self.training is None else self.tree_training(tree)
        return TreeModel(self.tree_schema, self.tree_settings(tree), self.nodes[tree], training)

    @cached_property
    def _latest_tree(self) -> dict[int, TreeModel]:
        """Only the member last asked for is kept, since each holds numbers for all the rows."""
        return {}

    def tree_settings(self, tree: int) -> Settings:
        return self.settings

    @abstractmethod
    def tree_training(self, tree: int) -> Training: ...

    def to_dict(self) -> Record:
        trees = [self._record(nodes) for nodes in self.nodes]
        about = {
            "ensemble": self.method,
            "options": dict(self.options),
            "commonest": self.commonest,
            "start": self.starts[0] if self.trees_per_round == 1 else list(self.starts),
            "weights": list(self.weights),
        }
        return write_ensemble(self.schema, about, trees)

    def _record(self, nodes: Nodes) -> Record:
        return TreeModel(self.tree_schema, self.settings, nodes).to_dict()


def about_rows(training: Training) -> dict[str, Any]:
    """The fields that come from the training rows."""
    matrix = training.matrix
    commonest = 0
    if not matrix.regression:
        commonest = int(np.bincount(matrix.outcome, matrix.line_weight).argmax())
    return {"schema": training.schema, "commonest": commonest, "training": training}


def shaped_like(settings: Settings, given: Nodes) -> Settings:
    """The settings by which a given tree's splits are judged: among subsets only if it groups some values."""
    groups_values = (given.questions.edges > given.questions.width).any()
    return replace(settings, shape="subsets" if groups_values else "multiway")
