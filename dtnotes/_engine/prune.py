"""Pruning. Every method gives each node a cost as a leaf, and sets that against the cost of its subtree."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from dtnotes._exact import Exact
from dtnotes._exact.number import combine

from .arrays import Bools, Floats, Ints
from .criteria import Criterion
from .flow import Flow, route
from .nodes import Nodes
from .settings import TOLERANCE


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For each node: its cost as a leaf, the cost and leaves of what was below it, and the outcome."""

    as_leaf: Floats
    as_subtree: Floats
    leaves: Ints
    pruned: Bools
    tied: Bools


@dataclass(frozen=True, eq=False)
class TrainingCost:
    """A node's cost as a leaf on the training rows: by a criterion, or with none, its errors."""

    nodes: Nodes
    criterion: Criterion | None

    @staticmethod
    def in_rows(nodes: Nodes, criterion: Criterion | None) -> "TrainingCost":
        """The same, with any weights scaled to add up to the number of rows."""
        if nodes.row_counts is None:
            return TrainingCost(nodes, criterion)
        scale = nodes.rows[0] / nodes.weight[0]
        counts = nodes.counts * scale
        if np.allclose(counts, counts.round(), rtol=1e-13, atol=0):
            counts = counts.round().astype(np.int64)
        error = None if nodes.error is None else nodes.error * scale
        return TrainingCost(replace(nodes, counts=counts, error=error), criterion)

    @cached_property
    def floats(self) -> Floats:
        nodes = self.nodes
        if nodes.error is not None:
            return nodes.error
        if self.criterion is None:
            errors: Floats = nodes.weight - nodes.right
            return errors
        return np.maximum(self.criterion.cost(nodes.weight, nodes.counts.T.astype(float)), 0)

    @cached_property
    def noise(self) -> Floats:
        """By node: how far rounding can have moved its entry in `floats`."""
        nodes = self.nodes
        if nodes.mean is not None and nodes.error is not None:
            # Numbers far from 0 were rounded at their own size, before their mean was taken off.
            size = self.floats + abs(nodes.mean) * np.sqrt(nodes.weight) * np.sqrt(self.floats)
        else:
            size = nodes.weight * (1 + abs(np.log2(np.maximum(nodes.weight, 1e-300))))
        return np.asarray(2 * np.finfo(float).eps * size)

    @cached_property
    def savings(self) -> Floats:
        """By node: its cost as a leaf less that of its children as leaves, or 0 if it has none."""
        nodes = self.nodes
        saved = self.floats - np.bincount(nodes.parent[1:], self.floats[1:], len(nodes))
        return np.where(nodes.is_leaf | (abs(saved) <= 4 * self.noise), 0, saved)

    @cached_property
    def is_exact(self) -> bool:
        return self.nodes.error is None and self.nodes.counts.dtype.kind == "i"

    def exact(self, node: int) -> Exact:
        if self.is_exact and self.criterion is not None:
            return self.criterion.exact_cost(tuple(self.nodes.counts[node].tolist()))
        return Exact.of(float(self.floats[node]))

    def exact_difference(self, these: list[int], those: list[int]) -> Exact:
        """The cost of these nodes less the cost of those. Nodes with the same counts are worked out once."""
        if not self.is_exact or self.criterion is None:
            return Exact.of(
                sum(map(Fraction, [*self.floats[these].tolist(), *(-self.floats[those]).tolist()]))
            )
        times = Counter(map(tuple, self.nodes.counts[these].tolist()))
        times.subtract(map(tuple, self.nodes.counts[those].tolist()))
        return Exact(combine((n, self.criterion.exact_cost(counts).top) for counts, n in times.items() if n))


def _tolerance(*costs: Floats) -> float:
    """The relative difference under which costs are tied: none, if they are all whole numbers of rows."""
    return 0.0 if all((each == np.round(each)).all() and each.max() < 2**53 for each in costs) else TOLERANCE


def cheapest_of(costs: Floats, *, strict: bool) -> int:
    """The position of the least cost: the last of those that tie or, if `strict`, the first."""
    return int(np.flatnonzero(costs <= costs.min() + _tolerance(costs) * costs.max())[0 if strict else -1])


def cheapest(
    nodes: Nodes,
    as_leaf: Floats,
    *,
    strict: bool,
    stranded: Floats | float = 0.0,
    settle: Callable[[Verdicts, int], int] | None = None,
) -> Verdicts:
    """From the bottom up, make a leaf of each node that costs no more that way (`strict`: less).

    `stranded` is the cost of rows that end at a node even if it keeps its branches. `settle` gives the
    exact sign of a leaf's cost less its subtree's, where floats cannot tell.
    """
    flags = (np.zeros(len(nodes), dtype=bool) for _ in range(2))
    verdicts = Verdicts(as_leaf, np.zeros(len(nodes)) + stranded, np.ones(len(nodes), dtype=np.int64), *flags)
    best, leaves = as_leaf.astype(float), np.ones(len(nodes))
    tolerance = TOLERANCE if settle else _tolerance(as_leaf, verdicts.as_subtree)
    for level in reversed(nodes.levels[:-1]):
        inner = ~nodes.is_leaf[level]
        verdicts.as_subtree[level] += nodes.over_children(best, level)
        verdicts.leaves[level] = np.where(inner, nodes.over_children(leaves, level), 1)
        excess = as_leaf[level] - verdicts.as_subtree[level]
        close = inner & (abs(excess) <= tolerance * as_leaf[level])
        excess[close] = [settle(verdicts, level.start + n) for n in np.flatnonzero(close)] if settle else 0
        verdicts.tied[level] = inner & (excess == 0)
        verdicts.pruned[level] = inner & ((excess < 0) if strict else (excess <= 0))
        kept = inner & ~verdicts.pruned[level]
        best[level] = np.where(kept, verdicts.as_subtree[level], as_leaf[level])
        leaves[level] = np.where(kept, verdicts.leaves[level], 1)
    return verdicts


def with_penalty(cost: TrainingCost, alpha: Fraction, *, strict: bool) -> Verdicts:
    """The subtree of least cost + α·leaves."""

    def settle(verdicts: Verdicts, node: int) -> int:
        leaves = cost.nodes.leaves_under(node, verdicts.pruned)
        break_even = cost.exact_difference([node], leaves) / (len(leaves) - 1)
        # An irrational α cannot be typed, so the float nearest to it stands for it.
        if float(break_even) == float(alpha):
            return 0
        return 1 if break_even > alpha else -1

    as_leaf = cost.floats + float(alpha)
    return cheapest(cost.nodes, as_leaf, strict=strict, settle=settle if cost.is_exact else None)


def upper_error_rate(errors: Floats, weight: Floats, confidence: float) -> Floats:
    """The error rate at which seeing so few errors, or fewer, has probability `confidence`."""
    from scipy.special import betaincinv

    pairs, position = np.unique(errors + 1j * weight, return_inverse=True)
    rates: Floats = betaincinv(pairs.real + 1, np.maximum(pairs.imag - pairs.real, 1e-300), 1 - confidence)
    return rates[position]


def pessimistic(errors: TrainingCost, confidence: float, *, strict: bool) -> Verdicts:
    """The subtree of least expected errors: each leaf's rows times the upper limit of its error rate."""
    weight = errors.nodes.weight
    rate = upper_error_rate(errors.floats, weight, confidence)
    return cheapest(errors.nodes, np.where(weight > 0, weight * rate, 0), strict=strict)


def top_down(errors: TrainingCost, *, strict: bool) -> Verdicts:
    """PEP: prune if e + 1/2 ≤ E + √(E(N − E)/N), where E is the subtree's errors plus half its leaves.

    Each node is judged against its whole subtree, so the highest node that is pruned decides.
    """
    nodes, as_leaf = errors.nodes, errors.floats + 0.5
    corrected = nodes.summed_over_leaves(as_leaf)
    # E passes N if there are more leaves than rows, and then the subtree has lost without any margin.
    margin = np.sqrt(corrected * np.maximum(1 - corrected / np.maximum(nodes.weight, 1e-300), 0))
    excess = as_leaf - corrected - margin
    tied = ~nodes.is_leaf & (abs(excess) <= TOLERANCE * margin + errors.noise)
    pruned = ~nodes.is_leaf & np.where(tied, not strict, excess < 0)
    return Verdicts(as_leaf, corrected + margin, nodes.leaves_below, pruned, tied)


@dataclass(frozen=True, eq=False)
class Validation:
    """Validation rows in a tree. `outcome` is UNSEEN for a class that the tree does not know."""

    nodes: Nodes
    outcome: Floats
    weights: Floats  # how many rows each entry of `outcome` counts as
    reached: Flow
    ended: Flow

    @staticmethod
    def of(nodes: Nodes, cells: Floats, outcome: Floats, weights: Floats) -> "Validation":
        reached, ended = zip(*route(nodes, cells), strict=True)
        return Validation(nodes, outcome, weights, Flow.join(reached), Flow.join(ended))

    @property
    def size(self) -> float:
        return float(self.weights.sum())

    def losses(self, rows: Ints, predicted: Floats) -> Floats:
        """For each of these rows: 1 if its prediction is wrong or, in a regression, its squared error."""
        truth = self.outcome[rows]
        return np.asarray(truth != predicted if self.nodes.mean is None else (truth - predicted) ** 2, float)

    def cost(self, flow: Flow, power: int = 1) -> Floats:
        """By node: the sum of the losses, each to a `power`, that its rows would have with it as a leaf."""
        said = self.nodes.majority if self.nodes.mean is None else self.nodes.mean
        losses = self.losses(flow.row, said[flow.node]) ** power
        return np.bincount(flow.node, losses * flow.shares * self.weights[flow.row], len(self.nodes))


def reduced_error(holdout: Validation, *, strict: bool) -> Verdicts:
    as_leaf, stranded = holdout.cost(holdout.reached), holdout.cost(holdout.ended)
    return cheapest(holdout.nodes, as_leaf, strict=strict, stranded=stranded)


def look_one_step(holdout: Validation) -> Verdicts:
    """Pre-pruning: a split stands only if, with its children as leaves, it does better on validation."""
    nodes, as_leaf = holdout.nodes, holdout.cost(holdout.reached)
    as_split = holdout.cost(holdout.ended) + np.bincount(nodes.parent[1:], as_leaf[1:], len(nodes))
    tied = ~nodes.is_leaf & (abs(as_leaf - as_split) <= _tolerance(as_leaf, as_split) * as_leaf)
    return Verdicts(
        as_leaf, as_split, nodes.questions.width, ~nodes.is_leaf & (tied | (as_leaf < as_split)), tied
    )
