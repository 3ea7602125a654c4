"""What a search finds: the ways to split a batch of nodes on one feature."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from dtnotes._exact import midpoint

from .arrays import Bools, Floats, Ints, run_starts
from .batch import Batch
from .criteria import x_log_x
from .rules import TOLERANCE, Rules
from .table import Table


class Split(NamedTuple):
    """A cut between two codes, or some codes against the rest, or else one branch per code."""

    feature: int
    between: tuple[int, int] | None = None
    chosen: tuple[int, ...] | None = None

    def midpoint(self, table: Table) -> Decimal | None:
        feature = table.features[self.feature]
        if self.between is None or feature.kind != "numeric":
            return None
        return midpoint(feature.numbers.item(self.between[0]), feature.numbers.item(self.between[1]))


@dataclass(frozen=True, eq=False)
class Splits:
    """Options, with those of a node side by side in the order in which they win ties.

    `gain` and `split_information` are multiplied by the node's weight. `tried` counts each node's options,
    those too poor to be listed included.
    """

    node: Ints
    gain: Floats
    split_information: Floats
    tried: Ints
    split: Callable[[int], Split]


def shortlist(node: Ints, gain: Floats, window: Floats) -> Ints:
    """The options whose gain is within a node's `window` of its best."""
    best = np.zeros(len(window))
    first = np.flatnonzero(run_starts(node))
    best[node[first]] = np.maximum.reduceat(gain, first)
    return np.flatnonzero(gain >= (best - window).take(node))


def heavy_enough(batch: Batch, known: Batch, rules: Rules, node: Ints, weight: Floats) -> Bools:
    """Whether a branch with this known weight has `min_leaf` rows, once it has its share of the gaps."""
    if rules.min_leaf == 1:
        return weight > 0
    enough: Bools = weight >= (rules.min_leaf * known.weight / batch.weight)[node] - TOLERANCE
    return enough


def split_information(batch: Batch, known: Batch, node: Ints, branch_terms: Floats) -> Floats:
    """From Σ w·log₂ w over the branches. The rows with a gap are one more part."""
    result: Floats = (x_log_x(batch.weight) - x_log_x(batch.weight - known.weight))[node] - branch_terms
    return result


def two_way_information(batch: Batch, known: Batch, node: Ints, low: Floats) -> Floats:
    return split_information(batch, known, node, x_log_x(low) + x_log_x(known.weight[node] - low))
