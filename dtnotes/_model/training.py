"""What a tree was grown from, kept so that any node can be worked again on request."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from dtnotes._engine.boosting import Booster
from dtnotes._engine.grow import MOST_SHARES, Progress, TooManySharesError, grow, splitter_for, threshold_of
from dtnotes._engine.matrix import Feature, Features, Matrix, Weights
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.settings import Settings
from dtnotes._engine.settle import Candidate, Sample
from dtnotes._exact import as_typed
from dtnotes._messages import say
from dtnotes._support.progress import progress
from dtnotes._tables import TableError
from dtnotes._tables.table import Table

from .partition import Partition, Symbols
from .schema import Schema, sides

# Squared errors are written out deviation by deviation up to this many rows, and from sums beyond.
FEW_NUMBERS = 12
# Every node keeps a count for every class, so a target such as a price would fill the memory.
MOST_CLASSES = 2000
# Beyond this, a sum of squares would not fit in a float.
LARGEST_TARGET = 1e140


@dataclass(frozen=True, eq=False)
class Training:
    table: Table
    settings: Settings
    prepared: Matrix | None = None  # for a round of boosting, its weights or residuals as the engine had them
    booster: Booster | None = None  # for a round of gradient boosting

    @property
    def regression(self) -> bool:
        return self.settings.criterion.regression

    @cached_property
    def schema(self) -> Schema:
        return Schema.of(self.table, self.regression)

    @cached_property
    def matrix(self) -> Matrix:
        if self.prepared is not None:
            return self.prepared
        table = self.table
        target = table.outcome
        features = Features(Feature.of(each.kind, each.cells, len(each.values)) for each in table.columns)
        count = None if table.count is None else table.count.astype(float)
        weights = Weights() if table.weight is None else Weights.of(table.weight)
        if splitter_for(self.settings).weights_must_average_one:
            weights = weights.averaging_one(count)
        if self.regression:
            numbers = np.array(target.values, dtype=float)[target.cells]
            return Matrix(features, numbers, classes=1, regression=True, count=count, weights=weights)
        classes = len(target.values)
        return Matrix(features, target.cells, classes, regression=False, count=count, weights=weights)

    @property
    def is_weighted(self) -> bool:
        return self.matrix.weights.relative is not None or self.matrix.weights.unit != 1

    def grow(self) -> Nodes:
        with self.growing(say("errors.growing")) as report:
            return grow(self.matrix, self.settings, report)

    @contextmanager
    def growing(self, title: object) -> Iterator[Progress]:
        """Around the engine's work: a progress bar if it is slow, and its refusal put into words."""
        try:
            with progress(title) as report:
                yield report
        except TooManySharesError as error:
            feature = self.schema.name(error.args[0])
            raise TableError(
                say("errors.too_many_shares", feature=feature, most=f"{MOST_SHARES:,}")
            ) from None

    def partition(self, sample: Sample, candidate: Candidate | None, symbols: Symbols) -> Partition:
        """A node's rows as a candidate divides them, or undivided."""
        undivided = Partition(
            whole=sample.tally,
            classes=self.schema.classes,
            symbols=symbols,
            numbers=self._few_numbers(sample, candidate),
            rows=sample.rows if self.is_weighted else None,
        )
        if candidate is None:
            return undivided
        feature = candidate.split.feature
        threshold = threshold_of(self.matrix, self.settings, candidate.split)
        names = self.schema.sides(feature, candidate.groups()) if threshold is None else sides(threshold)
        return replace(undivided, branches=candidate.branches, feature=self.schema.name(feature), names=names)

    def _few_numbers(self, sample: Sample, candidate: Candidate | None) -> tuple[tuple[Fraction, ...], ...]:
        """A regression's targets in each branch, if the rows are few and each weighs 1. Otherwise none."""
        if not self.regression or len(sample.flow) > FEW_NUMBERS:
            return ()
        if self.matrix.weights.unit != 1 or (sample.relative_weights != 1).any():
            return ()
        lines = sample.flow.row
        groups = [lines]
        if candidate is not None:
            groups = [lines[candidate.branch == branch] for branch in range(len(candidate.branches))]
        numbers = []
        for group in groups:
            targets = self.matrix.outcome[np.sort(group)].tolist()
            numbers.append(tuple(map(as_typed, targets)))
        return tuple(numbers)


def training_for(data: Table, settings: Settings) -> Training:
    """The rows and the settings together, once the target is known to suit the criterion."""
    classes = len(data.outcome.values)
    if settings.criterion.regression:
        if not data.numeric_target:
            raise TableError(say("errors.needs_numbers", target=data.target))
        if np.abs(np.array(data.outcome.values, dtype=float)).max() > LARGEST_TARGET:
            raise TableError(say("errors.too_large", most=LARGEST_TARGET))
    elif classes > MOST_CLASSES:
        raise TableError(say("errors.too_many_classes", target=data.target, n=classes, most=MOST_CLASSES))
    return Training(data, settings)
