"""The measures again, in floats, the way they might be worked on paper: with a slip, or rounding early."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from dtnotes._engine.criteria import Criterion, Moments, pooled, weight_of
from dtnotes._model.formulas import MEASURES, Measure, impurity
from dtnotes._model.partition import Partition

from .paper import EXACT, Paper

BY_HAND = 60  # the most counts that anyone works through on paper

Group = Sequence[Any]  # class counts, or a regression's Moments


@dataclass(frozen=True)
class Counts:
    """The tally of each branch, or of one undivided group, and the rows that no branch holds."""

    parts: Sequence[Group]
    missing: float = 0

    @staticmethod
    def of(partition: Partition) -> "Counts":
        # Moments stay exact, since Σy² − (Σy)²/n loses its digits in floats.
        parts = [part if isinstance(part, Moments) else list(map(float, part)) for part in partition.parts]
        return Counts(parts, float(partition.missing))

    @cached_property
    def sizes(self) -> list[float]:
        return [float(weight_of(part)) for part in self.parts]  # type: ignore[arg-type]

    @cached_property
    def pooled(self) -> Group:
        return pooled(tuple(self.parts))  # type: ignore[arg-type]

    @property
    def are_few(self) -> bool:
        return sum(map(len, self.parts)) <= BY_HAND


def quotient(top: float, bottom: float) -> float:
    return top / bottom if abs(bottom) > 1e-12 else math.nan


@dataclass(frozen=True)
class Method:
    """A way of working a measure. With its defaults, the right one.

    >>> Method().work("information_gain", Counts([[2, 0], [1, 1], [0, 2]])) == 1 - 1 / 3
    True
    """

    base: float = 2
    split_base: float = 2
    branch_sign: int = 1
    weights: Literal["shares", "mean", "sum"] | None = None  # None is the criterion's own way
    shares_over: float | None = None  # in place of a branch's own rows
    weights_over: float | None = None  # in place of the node's rows
    counted: int | None = None  # the branch whose row count stands in for its impurity
    impurity: Callable[[Group], float] | None = None  # in place of the criterion's
    before: float | None = None  # in place of the impurity before the split
    scale_by_known: bool = True
    missing_is_part: bool = True
    calculator_base: float | None = None  # of a logarithm that is then divided by that of the base
    paper: Paper = EXACT

    def work(self, measure: Measure | str, counts: Counts) -> float:
        """The value of a measure, which may be given by its name. NaN where it would divide by zero."""
        measure = MEASURES[measure] if isinstance(measure, str) else measure
        return _QUANTITIES[measure.quantity](self, measure.criterion, counts)

    def of_group(self, criterion: Criterion, group: Group, over: float | None = None) -> float:
        if self.impurity is not None:
            return self.impurity(group)
        if criterion.name not in _IMPURITIES:
            return float(impurity(criterion, group if isinstance(group, Moments) else tuple(group)))
        return _IMPURITIES[criterion.name](self, self._shares(group, over))

    def _shares(self, counts: Sequence[float], over: float | None = None) -> list[float]:
        whole = over or sum(counts)
        return [count / whole for count in counts]

    def _logarithm(self, number: float, base: float) -> float:
        if self.calculator_base is None:
            return self.paper.kept("logarithm", math.log(number, base))
        top = self.paper.kept("logarithm", math.log(number, self.calculator_base))
        bottom = self.paper.kept("logarithm", math.log(base, self.calculator_base))
        return self.paper.kept("logarithm", top / bottom)

    def _entropy(self, shares: list[float], base: float | None = None) -> float:
        kept = self.paper.kept
        terms = []
        for share in shares:
            argument = kept("argument", share)
            if argument:
                logarithm = self._logarithm(argument, base or self.base)
                terms.append(kept("term", -kept("share", share) * logarithm))
        return sum(terms)

    def _gini(self, shares: list[float]) -> float:
        shares = [self.paper.kept("share", share) for share in shares]
        return 1 - sum(self.paper.kept("term", share * share) for share in shares)

    def _error(self, shares: list[float]) -> float:
        return 1 - self.paper.kept("share", max(shares))

    def _weight(self, criterion: Criterion, size: float, sizes: list[float]) -> float:
        if self.weights == "mean":
            return 1 / len(sizes)
        if self.weights == "sum" or (self.weights is None and criterion.summed):
            return 1
        return size / (self.weights_over or sum(sizes))

    def _remaining(self, criterion: Criterion, counts: Counts) -> float:
        kept = self.paper.kept
        sizes = counts.sizes
        total = 0.0
        for branch, (part, size) in enumerate(zip(counts.parts, sizes, strict=True)):
            if branch == self.counted:
                value = size
            else:
                value = self.branch_sign * kept("branch", self.of_group(criterion, part, self.shares_over))
            weight = kept("weight", self._weight(criterion, size, sizes))
            total += kept("product", weight * value)
        return total

    def _decrease(self, criterion: Criterion, counts: Counts) -> float:
        kept = self.paper.kept
        before = self.before
        if before is None:
            before = self.of_group(criterion, counts.pooled)
        before = kept("total", kept("branch", before))
        after = kept("total", self._remaining(criterion, counts))
        known_decrease = before - after
        if criterion.summed or not self.scale_by_known:
            return known_decrease
        known = sum(counts.sizes)
        return kept("weight", known / (known + counts.missing)) * known_decrease

    def _split_information(self, criterion: Criterion, counts: Counts) -> float:
        sizes = list(counts.sizes)
        if self.missing_is_part:
            sizes.append(counts.missing)
        return self._entropy(self._shares(sizes), self.split_base)

    def _ratio(self, criterion: Criterion, counts: Counts) -> float:
        gain = self.paper.kept("total", self._decrease(criterion, counts))
        split_information = self.paper.kept("total", self._split_information(criterion, counts))
        return quotient(gain, split_information)


# Any other criterion is worked exactly, and rounded only as a whole.
_IMPURITIES: dict[str, Callable[[Method, list[float]], float]] = {
    "entropy": Method._entropy,
    "gini": Method._gini,
    "error": Method._error,
}
_QUANTITIES = {
    "remaining": Method._remaining,
    "decrease": Method._decrease,
    "split_information": Method._split_information,
    "ratio": Method._ratio,
}
