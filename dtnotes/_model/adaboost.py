"""AdaBoost: trees that are grown one after another on reweighted rows, and vote with their α."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np

from dtnotes._engine.boosting import (
    AdaBooster,
    AdaBoostRound,
    first_weights,
)
from dtnotes._engine.criteria import CRITERIA
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.settings import Settings
from dtnotes._messages import say
from dtnotes._tables import Table

from .ensembles import EnsembleModel, about_rows, shaped_like
from .format import Record
from .rounds import Rounds
from .training import Training


def adaboost_settings(options: Mapping[str, Any]) -> Settings:
    return Settings(CRITERIA[options["criterion"]], shape="subsets", max_depth=options["max_depth"])


@dataclass(frozen=True, eq=False, kw_only=True)
class AdaBoost(EnsembleModel):
    errors: tuple[float, ...] = ()  # each tree's weighted error; none without the training rows
    dropped: tuple[Nodes, ...] = ()  # the tree that ended the boosting by being no better than chance, if any
    stumps: tuple[Nodes, ...] = ()  # the only candidates, if they were given

    @staticmethod
    def grown(
        training: Training, method: str, options: Mapping[str, Any], stumps: Sequence[Nodes] = ()
    ) -> "AdaBoost":
        without_trees = AdaBoost(
            method=method,
            options=options,
            settings=training.settings,
            nodes=(),
            weights=(),
            stumps=tuple(stumps),
            **about_rows(training),
        )
        return without_trees._with_new_trees()

    def regrown(self, table: Table) -> "AdaBoost":
        return self.grown(Training(table, self.settings), self.method, self.options, self.stumps)

    @property
    def rate(self) -> float:
        return float(self.options.get("rate", 1))

    @property
    def has_weighted_vote(self) -> bool:
        return True

    @cached_property
    def booster(self) -> AdaBooster:
        return AdaBooster(self.settings, self.classes_held, self.rate, self.stumps)

    def _with_new_trees(self) -> Self:
        training = self.require_training()
        trees: list[Nodes] = []
        weights: list[float] = []
        errors: list[float] = []
        dropped: list[Nodes] = []
        most = self.options["rounds"]
        with training.growing(say("ensemble.growing")) as report:
            rounds = self.booster.rounds(training.matrix, lambda _: report(len(trees) / most))
            for this in islice(rounds, most):
                if this.alpha == 0:
                    dropped.append(this.nodes)
                    break
                trees.append(this.nodes)
                errors.append(float(this.error))
                if math.isfinite(this.alpha):
                    weights.append(this.alpha)
                else:  # a tree with no error decides alone, and needs no more than this to do so
                    weights.append(1.0 + sum(weights))
        return replace(
            self, nodes=tuple(trees), weights=tuple(weights), errors=tuple(errors), dropped=tuple(dropped)
        )

    def to_dict(self) -> Record:
        record = super().to_dict()
        if self.stumps:
            record["stumps"] = [self._record(nodes)["nodes"] for nodes in self.stumps]
        return record

    def tree_settings(self, tree: int) -> Settings:
        if self.stumps:
            return shaped_like(self.settings, (self.nodes + self.dropped)[tree])
        return self.settings

    def first(self, rounds: int) -> Self:
        return replace(super().first(rounds), errors=self.errors[:rounds], dropped=())

    @cached_property
    def rounds(self) -> Sequence[AdaBoostRound]:
        """One for each tree, with one that was dropped. There are none without the training rows."""
        if self.training is None:
            return ()
        return Rounds(self._round, len(self.nodes) + len(self.dropped), len(self.training.table))

    def _round(self, tree: int, previous: AdaBoostRound | None) -> AdaBoostRound:
        matrix = self.require_training().matrix
        weights = first_weights(matrix) if previous is None else previous.new_weights
        assert weights is not None
        return self.booster.round(matrix, weights, (self.nodes + self.dropped)[tree])

    @cached_property
    def classes_held(self) -> int:
        """The K in α. A part of a table may hold fewer classes than the schema names."""
        return len(np.unique(self.require_training().matrix.outcome))

    def tree_training(self, tree: int) -> Training:
        training = self.require_training()
        weights = self.rounds[tree].weights
        by_line = np.ones(len(training.table)) if weights.relative is None else weights.relative
        table = replace(training.table, weight=by_line * float(weights.unit))
        return Training(table, self.tree_settings(tree), replace(training.matrix, weights=weights))

    def training_errors(self) -> Iterator[float]:
        """After each round, how many training rows the vote gets wrong."""
        matrix = self.require_training().matrix
        count = 1 if matrix.count is None else matrix.count
        totals = np.zeros((len(matrix), matrix.classes))  # the vote so far
        for tree, weight in enumerate(self.weights):
            totals[np.arange(len(matrix)), self.rounds[tree].said] += weight
            wrong = self.decided(totals) != matrix.outcome
            yield float(np.sum(wrong * count))
