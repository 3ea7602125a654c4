"""Pairs of a node and a feature to try on it: what searches need of them, and which splits are allowed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from .arrays import Bools, Floats, Ints
from .batch import Batch, Totals
from .criteria import Criterion, x_log_x
from .histogram import Histogram, dense_histogram, sparse_histogram
from .matrix import MISSING
from .settings import TOLERANCE, Settings

# Up to this many classes, a pass over the rows for each class is quicker than one more sort.
FEW_CLASSES = 6


@dataclass(frozen=True, eq=False)
class Limits:
    """Which splits are allowed, by the textbook. `j48.J48` has other rules.

    Each method answers for many options at once, or with a plain True if all are allowed.
    """

    settings: Settings
    counts_every_cut: ClassVar[bool] = False  # whether even cuts that cannot be the best must be tried
    needs_mixed_rows: ClassVar[bool] = True  # whether a feature is out if its known rows have one outcome

    def allows_branches(self, pairs: "Pairs", pair: Ints, rows: Floats) -> Bools | bool:
        """Whether branches with so many known `rows` reach `min_leaf`, with their share of the gaps added.

        `pair` and `rows` are by branch.
        """
        if self.settings.min_leaf == 1:
            return True
        least = self.settings.min_leaf * pairs.known.rows / pairs.whole.rows
        enough: Bools = rows >= least[pair] - TOLERANCE
        return enough

    def allows_cuts(self, pairs: "Pairs", pair: Ints, smaller_side: Floats, between: Ints) -> Bools | bool:
        """By cut, from the rows on its smaller side. `between` is 2 × cuts: the codes on either side."""
        return self.allows_branches(pairs, pair, smaller_side)

    def allows_multiway(self, branches: Ints, allowed_branches: Ints) -> Bools:
        """By split, from how many branches it has, and how many of them `allows_branches` has passed."""
        allowed: Bools = (branches >= 2) & (allowed_branches == branches)
        return allowed


@dataclass(frozen=True, eq=False)
class Pairs:
    """Pair number i is `node[i]` of the batch with `feature[i]`. One search serves all the pairs.

    A pair's *known* rows are those that have a value for its feature. A cost is an impurity times a weight,
    and gain = cost(known rows) − Σ cost(branch). That is the textbook's gain times the node's weight, with
    C4.5's factor, the share of rows that are known, already in it.
    """

    limits: Limits
    batch: Batch
    features: Sequence[int]  # those that occur in `feature`
    node: Ints  # by pair
    feature: Ints  # by pair
    dense: bool = False  # whether the pairs are in the order that `dense_histogram` gives

    @staticmethod
    def of(batch: Batch, features: Sequence[int], limits: Limits, wanted: Bools | None = None) -> "Pairs":
        """Each of these features in turn, with every node or as `wanted` says, which is features × nodes."""
        if wanted is None:
            wanted = np.ones((len(features), batch.size), dtype=bool)
        which_feature, node = np.divmod(np.flatnonzero(wanted), batch.size)
        return Pairs(limits, batch, features, node, np.take(features, which_feature))

    @staticmethod
    def for_dense_tables(batch: Batch, features: Sequence[int], limits: Limits) -> "Pairs":
        """Each node in turn, with all of these features."""
        node, which_feature = np.divmod(np.arange(batch.size * len(features)), len(features))
        return Pairs(limits, batch, features, node, np.take(features, which_feature), dense=True)

    def __len__(self) -> int:
        return len(self.node)

    @property
    def settings(self) -> Settings:
        return self.limits.settings

    @property
    def criterion(self) -> Criterion:
        return self.batch.criterion

    @cached_property
    def has_gaps(self) -> bool:
        return any(self.batch.matrix.features[feature].has_gaps for feature in self.features)

    @cached_property
    def code_limit(self) -> int:
        """Every code is below this."""
        return max(1, *(self.batch.matrix.features[feature].size for feature in self.features))

    # A search reads the pairs' rows in one of two forms: as a `histogram`, or as `known_entries`.

    @property
    def prefers_entries(self) -> bool:
        """Whether sorting the entries is quicker than a histogram: if each weighs 1, or classes are many."""
        is_sum_over_classes = self.criterion.term is not None
        if self.dense or not is_sum_over_classes:
            return False
        return self.batch.entry_weight is None or self.batch.labels > FEW_CLASSES

    @cached_property
    def histogram(self) -> Histogram:
        if self.dense:
            return dense_histogram(self.batch, self.features)
        return sparse_histogram(self.batch, self.node, self.feature, has_gaps=self.has_gaps)

    @cached_property
    def known_entries(self) -> tuple[Batch, Ints]:
        """A batch whose node i holds the known entries of pair i, and the code of each of those entries."""
        copies, codes = self._entries_with_codes()
        if self.has_gaps:
            is_known = codes != MISSING
            if not is_known.all():
                known = np.flatnonzero(is_known)
                return copies.take(known), codes.take(known)
        return copies, codes

    def _entries_with_codes(self) -> tuple[Batch, Ints]:
        batch = self.batch
        columns = batch.matrix.features
        if not self.dense and len(self) == batch.size * len(self.features):
            # Each feature has every node, so the copies are the same as for any other features.
            codes = [columns[feature].codes.take(batch.flow.row) for feature in self.features]
            return batch.repeated(len(self.features)), np.concatenate(codes)
        copies = batch.of_nodes(self.node)
        first_cell = self.feature * len(batch.matrix)  # by pair, in the codes as features × lines
        return copies, columns.codes.take(first_cell.take(copies.flow.node) + copies.flow.row)

    # The rest is by pair.

    @cached_property
    def whole(self) -> Totals:
        """The totals of the pair's node, gaps and all."""
        return self.batch.totals.take(self.node)

    @cached_property
    def known(self) -> Totals:
        if not self.has_gaps:
            return self.whole
        if self.prefers_entries:
            known, _ = self.known_entries
            return known.totals
        return self.histogram.totals.merged(self.histogram.pair, len(self))

    @cached_property
    def known_cost(self) -> Floats:
        """The cost of the known rows before they are split."""
        if not self.has_gaps:
            return self.batch.cost.take(self.node)
        return self.criterion.cost(self.known.weight, self.known.sums)

    def have_one_outcome(self, best_gain: Floats) -> Bools:
        """The pairs whose known rows all have the same outcome."""
        if not self.criterion.regression:
            return np.asarray(np.count_nonzero(self.known.sums, axis=0) <= 1)
        # Sums do not show it, so the rows are looked at, but only if some pair gains nothing.
        gains_nothing: Bools = (best_gain <= self.batch.tolerance.take(self.node)) & (best_gain > -np.inf)
        if not gains_nothing.any():
            return gains_nothing
        known, _ = self.known_entries
        return gains_nothing & ~known.mixed

    def split_information(self, pair: Ints, branch_terms: Floats) -> Floats:
        """By option, from its Σ w·log₂ w over the branches. Like a gain, it is times the node's weight.

        The rows with a gap are one more part.
        """
        weight = self.whole.weight[pair]
        gap_weight = weight - self.known.weight[pair]
        information: Floats = x_log_x(weight) - x_log_x(gap_weight) - branch_terms
        return information

    def two_way_information(self, pair: Ints, low_weight: Floats) -> Floats:
        """The same for two-way options, from the weight of one side. It is 0 if no gain ratio needs it."""
        if not self.settings.uses_ratio:
            return np.zeros(len(pair))
        high_weight = self.known.weight[pair] - low_weight
        return self.split_information(pair, x_log_x(low_weight) + x_log_x(high_weight))

    def has_cover(self, sums: Floats) -> Bools | bool:
        """Whether branches with these sums reach XGBoost's `min_cover`, its least sum of curvatures."""
        if not self.settings.min_cover:
            return True
        curvature = sums[1]  # XGBoost's two sums are of the gradients and of the curvatures
        enough: Bools = curvature >= self.settings.min_cover * (1 - TOLERANCE)
        return enough
