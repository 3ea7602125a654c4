"""The choice at one node, in exact numbers. Growing uses it for close calls, and the working for all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from dtnotes._exact import Exact, total

from .arrays import Floats, Ints
from .criteria import ENTROPY, Count, Criterion, Moments, Tally, pooled, weight_of
from .flow import Flow
from .rules import Rules
from .splits import Split
from .table import MISSING, Table


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows at one node.

    Every weight is a multiple of 1/`scale`, which lets sums of floats be read back as exact fractions.
    It is None where the denominators have grown too long for that.
    """

    table: Table
    flow: Flow
    scale: int | None = 1

    def count(self, weight: float) -> Count:
        if self.scale is None:
            return weight
        count = Fraction(round(weight * self.scale), self.scale)
        return count.numerator if count.denominator == 1 else count

    def tallies(self, group: Ints, groups: int) -> tuple[Tally, ...]:
        """The class counts, or moments, of each group of the entries."""
        if self.table.regression:
            return tuple(self._moments(self.flow[group == each]) for each in range(groups))
        counts = self.flow.moved(group).class_counts(self.table.outcome, groups, self.table.classes)
        if self.flow.weight is None:
            return tuple(map(tuple, counts.tolist()))
        return tuple(tuple(map(self.count, row)) for row in counts.tolist())

    def _moments(self, flow: Flow) -> Moments:
        scaled, denominator = self.table.scaled_outcome
        values = scaled[flow.row]
        weights: Floats = np.ones(len(flow), dtype=object)
        if flow.weight is not None:
            weights = np.array(
                [Fraction(self.count(weight)) for weight in flow.weight.tolist()], dtype=object
            )
        return Moments(
            self.count(float(weights.sum())),
            Fraction((weights * values).sum(), denominator),
            Fraction((weights * values * values).sum(), denominator**2),
        )

    @cached_property
    def tally(self) -> Tally:
        return self.tallies(np.zeros(len(self.flow), dtype=np.int64), 1)[0]

    def candidate(self, split: Split, criterion: Criterion) -> "Candidate":
        codes = self.table.features[split.feature].codes[self.flow.row]
        known = codes != MISSING
        if split.between is not None:
            branch, width = (codes > split.between[0]).astype(np.int64), 2
        elif split.chosen is not None:
            branch, width = np.isin(codes, split.chosen, invert=True).astype(np.int64), 2
        else:
            present = np.unique(codes[known])
            branch, width = np.searchsorted(present, codes), len(present)
        branch[~known] = width
        *branches, gaps = self.tallies(branch, width + 1)
        return Candidate(split, criterion, tuple(branches), weight_of(gaps), codes, branch)

    def scale_below(self, branch: float, known: float) -> int | None:
        """The scale of a child that takes this share of the rows with gaps."""
        if self.scale is None:
            return None
        scale = self.scale * (Fraction(self.count(branch)) / Fraction(self.count(known))).denominator
        # Longer fractions than this are of no use to a reader.
        return scale if scale * self.flow.weights.sum() <= 10**6 else None


@dataclass(frozen=True, eq=False)
class Candidate:
    """A split with its counts. `codes` and `branch` are by entry, and a gap is one past the last branch."""

    split: Split
    criterion: Criterion
    branches: tuple[Tally, ...]
    missing: Count
    codes: Ints
    branch: Ints

    @property
    def known(self) -> Count:
        return sum(map(weight_of, self.branches))

    @property
    def weight(self) -> Count:
        return self.known + self.missing

    @cached_property
    def gain(self) -> Exact:
        """The fall in impurity among the known rows, times their share."""
        # Sorted, because the same counts come up again and again, and most ties are just that.
        return gain_of(self.criterion, tuple(sorted(self.branches)), self.weight)

    @cached_property
    def split_information(self) -> Exact:
        return entropy_of(tuple(sorted([*map(weight_of, self.branches), self.missing])), self.weight)

    @cached_property
    def ratio(self) -> Exact:
        return self.gain / self.split_information

    def groups(self) -> list[list[int]]:
        """The codes that occur on each branch."""
        return [np.unique(self.codes[self.branch == each]).tolist() for each in range(len(self.branches))]


@lru_cache(maxsize=8192, typed=True)
def gain_of(criterion: Criterion, branches: tuple[Tally, ...], weight: Count) -> Exact:
    if not branches:
        return Exact.of(0)
    return (criterion.exact_cost(pooled(branches)) - total(map(criterion.exact_cost, branches))) / weight


@lru_cache(maxsize=8192, typed=True)
def entropy_of(counts: Tally, weight: Count) -> Exact:
    return ENTROPY.exact_cost(counts) / weight


def best_of(
    candidates: Sequence[Candidate], score: Callable[[Candidate], Exact], tolerance: float
) -> list[Candidate]:
    """All that share the highest score, in the order given."""
    least = max(map(score, candidates)) - tolerance
    return [candidate for candidate in candidates if score(candidate) >= least]


@dataclass(frozen=True)
class Decision:
    eligible: list[Candidate]
    best: list[Candidate]  # the first wins
    mean_gain: Exact | None
    enough: bool  # whether the winner reaches min_gain


def decide(candidates: Sequence[Candidate], rules: Rules, tolerance: float = 0) -> Decision:
    """Choose among one candidate per feature, given in the order in which they win ties."""
    eligible, mean = list(candidates), None
    if rules.filters_by_mean:
        mean = total(candidate.gain for candidate in candidates) / len(candidates)
        eligible = [candidate for candidate in candidates if candidate.gain >= mean - tolerance]
    if rules.select == "split_information":
        best = best_of(eligible, lambda candidate: -candidate.split_information, tolerance)
    else:
        best = best_of(eligible, lambda candidate: score(candidate, rules), tolerance)
    return Decision(eligible, best, mean, score(best[0], rules) + tolerance >= rules.min_gain)


def score(candidate: Candidate, rules: Rules) -> Exact:
    """What `min_gain` is compared with."""
    return candidate.ratio if rules.uses_ratio else candidate.gain
