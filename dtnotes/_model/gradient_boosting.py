"""Gradient boosting and XGBoost: trees that are grown on the residuals so far, and are added up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, Self

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.boosting import (
    LEAST_GAIN,
    LOG_LOSS,
    SOFTMAX_LOSS,
    SQUARED_LOSS,
    Booster,
    GradientRound,
    Loss,
    first_scores,
)
from dtnotes._engine.criteria import GINI, SQUARED_ERROR, second_order
from dtnotes._engine.examine import candidate_at, whole
from dtnotes._engine.forest import (
    answers,
)
from dtnotes._engine.matrix import Matrix
from dtnotes._engine.nodes import Nodes, majority
from dtnotes._engine.settings import Settings
from dtnotes._exact import as_meant
from dtnotes._messages import InputError, say
from dtnotes._tables import Column, Table, TableError

from .ensembles import EnsembleModel, about_rows
from .rounds import Rounds
from .schema import Schema
from .training import LARGEST_TARGET, Training


def _loss_for(classes: int) -> Loss:
    if classes > 2:
        return SOFTMAX_LOSS
    return LOG_LOSS if classes else SQUARED_LOSS


def residual_settings(options: Mapping[str, Any]) -> Settings:
    return Settings(SQUARED_ERROR, shape="subsets", max_depth=options["max_depth"])


@dataclass(frozen=True, eq=False, kw_only=True)
class GradientBoosting(EnsembleModel):
    """For two classes, y is 1 for the second and 0 for the first.

    With more, each class has a score, and each round a tree for each class, in their order.
    """

    unpruned: tuple[Nodes, ...] = ()  # each tree as it was grown, before γ
    prunes_by_all_rows: bool = False  # see Booster

    _normalises_decreases = False

    @cached_property
    def booster(self) -> Booster:
        options = self.options
        loss = _loss_for(len(self.schema.classes))
        if self.method != "xgboost":
            return Booster(loss, self.settings, options["rate"])
        criterion = second_order(as_meant(options["l2"]))
        settings = replace(
            self.settings, criterion=criterion, min_gain=LEAST_GAIN, min_cover=options["min_cover"]
        )
        return Booster(
            loss, settings, options["rate"], options["l2"], options["gamma"], self.prunes_by_all_rows
        )

    @staticmethod
    def grown(training: Training, method: str, options: Mapping[str, Any]) -> "GradientBoosting":
        without_trees = GradientBoosting(
            method=method,
            options=options,
            settings=residual_settings(options),
            nodes=(),
            weights=(),
            **about_rows(training),
        )
        return without_trees._with_new_trees()

    def _with_new_trees(self) -> Self:
        trees: list[Nodes] = []
        unpruned: list[Nodes] = []
        starts = self._starts()
        most = self.options["rounds"] * len(starts)
        with self.require_training().growing(say("ensemble.growing")) as report:
            rounds = self.booster.rounds(self.matrix, starts, lambda _: report(len(trees) / most))
            for number, this in enumerate(islice(rounds, self.options["rounds"]), 1):
                if not abs(this.new_scores).max() < LARGEST_TARGET:  # which NaN is not either
                    raise InputError(say("ensemble.diverged", round=number))
                trees += this.nodes
                unpruned += this.grown
        weights = (self.booster.rate,) * most
        return replace(self, nodes=tuple(trees), unpruned=tuple(unpruned), weights=weights, starts=starts)

    def _starts(self) -> tuple[float, ...]:
        """Those that the option `start` gives, or else those of the best constant."""
        loss = self.booster.loss
        given = self.options["start"]
        classes = len(self.schema.classes)
        if loss is SOFTMAX_LOSS:
            if given is not None:
                return (given,) * classes
            codes = self.require_training().matrix.outcome
            weights = np.bincount(codes, self.matrix.line_weight, classes)
            shares = weights / weights.sum()
            return tuple(loss.score(share) for share in shares.tolist())
        if given is not None:
            return (loss.score(given),)
        mean = float(np.average(self.matrix.outcome, weights=self.matrix.line_weight))
        return (loss.score(mean),)

    @property
    def start(self) -> float:
        """The first score, for what needs a row to have only one. It raises TableError if it has more."""
        if len(self.starts) > 1:
            raise TableError(say("ensemble.one_score", target=self.schema.target.name, n=len(self.starts)))
        return self.starts[0]

    def regrown(self, table: Table) -> "GradientBoosting":
        settings = Settings(GINI if self.schema.classes else SQUARED_ERROR)
        model = self.grown(Training(table, settings), self.method, self.options)
        # With gaps, a file's trees may have been pruned by the other of Booster's two rules.
        if self.booster.gamma and model.matrix.has_gaps and _shapes(model) != _shapes(self):
            return replace(model, prunes_by_all_rows=True)._with_new_trees()
        return model

    def first(self, rounds: int) -> Self:
        return replace(super().first(rounds), unpruned=self.unpruned[: rounds * self.trees_per_round])

    @cached_property
    def rounds(self) -> Sequence[GradientRound]:
        """There are none without the training rows."""
        if self.training is None:
            return ()
        return Rounds(self._round, self.round_count, len(self.training.table) * self.trees_per_round)

    def _round(self, round_: int, previous: GradientRound | None) -> GradientRound:
        scores = first_scores(self.starts, len(self.matrix)) if previous is None else previous.new_scores
        grown = [self.unpruned[tree] for tree in self.trees_of(round_)]
        nodes = [self.nodes[tree] for tree in self.trees_of(round_)]
        leaf_values = [answers(each, self.matrix.cells) for each in nodes]
        return self.booster.round(scores, grown, nodes, leaf_values)

    def _residuals(self, tree: int) -> Matrix:
        round_, position = divmod(tree, self.trees_per_round)
        predicted = self.booster.loss.prediction(self.rounds[round_].scores)
        return self.booster.residuals(self.matrix, predicted, position)

    @cached_property
    def matrix(self) -> Matrix:
        """The training rows with y as a number. λ is a number of rows, so the weights average 1."""
        matrix = self.require_training().matrix
        weights = matrix.weights.averaging_one(matrix.count)
        return replace(
            matrix, outcome=matrix.outcome.astype(float), classes=1, regression=True, weights=weights
        )

    @cached_property
    def tree_schema(self) -> Schema:
        return replace(self.schema, target=Column(str(say("ensemble.residual")), "numeric", np.empty(0)))

    def decided(self, totals: Floats) -> Floats:
        if self.trees_per_round > 1:
            return majority(self.shares_of(totals), 0)
        scores = totals[:, 0]
        if self.schema.classes:
            return (scores > 0).astype(np.int64)
        return scores

    def shares_of(self, totals: Floats) -> Floats:
        if self.trees_per_round > 1:
            return self.booster.loss.prediction(totals.T).T  # the softmax takes classes × rows
        # The one score is the log-odds of the second class, and so its negative is that of the first.
        return self.booster.loss.prediction(np.hstack([-totals, totals]))

    def tree_decreases(self, tree: int) -> Floats:
        nodes = self.nodes[tree]
        if self.booster.gamma is None:
            return super().tree_decreases(tree)
        inner = ~nodes.is_leaf
        gains = self.booster.gains(nodes)[inner]
        return np.bincount(nodes.questions.feature[inner], gains, len(self.schema.features)).astype(float)

    def tree_training(self, tree: int) -> Training:
        training = self.require_training()
        residuals = self._residuals(tree)
        outcome = replace(self.tree_schema.target, cells=residuals.outcome).coded()
        table = replace(
            training.table, outcome=outcome, numeric_target=True, weight=residuals.weights.relative
        )
        return Training(table, self.booster.settings, residuals, self.booster)

    def root_sums(self, tree: int) -> list[tuple[float, float]]:
        """Σr and Σh on each side of an XGBoost tree's first split, over the rows that its gain is of."""
        residuals = self._residuals(tree)
        split = candidate_at(whole(residuals), self.unpruned[tree], 0, self.booster.settings.criterion)
        return [(float(total), float(cover)) for _, total, cover in split.branches]

    def loss(self, scores: Floats) -> float:
        """Summed over the training rows."""
        losses = self.booster.loss.of_rows(self.matrix.outcome, scores)
        if self.matrix.line_weight is None:
            return float(losses.sum())
        return float(losses @ self.matrix.line_weight)


def _shapes(model: EnsembleModel) -> list[list[int]]:
    """For each tree, the feature that each of its nodes tests."""
    return [nodes.questions.feature.tolist() for nodes in model.nodes]
