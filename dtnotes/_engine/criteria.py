"""The three impurities, each as a cost: a group's weight times its impurity.

Costs add up over branches and over leaves, so a gain is a plain difference. Each criterion is given
twice: in floats for many groups at once, and exactly for one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from dtnotes._exact import Exact, log2
from dtnotes._exact.polynomial import combine

from .arrays import Floats

# Whole rows, rows shared out in exact fractions, or shares that have been rounded.
Count: TypeAlias = int | Fraction | float


class Moments(NamedTuple):
    """What a regression needs to know of a group of rows."""

    weight: Count
    total: Count
    squares: Count


Tally: TypeAlias = tuple[Count, ...]  # class counts, or Moments


def weight_of(tally: Tally) -> Count:
    return tally.weight if isinstance(tally, Moments) else sum(tally)


def pooled(tallies: tuple[Tally, ...]) -> Tally:
    sums = tuple(sum(column) for column in zip(*tallies, strict=True))
    return Moments(*sums) if isinstance(tallies[0], Moments) else sums


@dataclass(frozen=True)
class Criterion:
    """`cost(weight, terms)` is a group's cost, where `terms` is the sum of `term` over its class counts."""

    name: str
    term: Callable[[Floats], Floats]
    cost: Callable[[Floats, Floats], Floats]
    exact_cost: Callable[[Tally], Exact]

    def __reduce__(self) -> str:
        """Pickle and copy it by its name here, so that there is only ever one of each."""
        return self.name.upper()


def x_log_x(x: Floats) -> Floats:
    """x·log₂ x, which is 0 at 0, and also where rounding has left x just below 0."""
    if x.dtype.kind == "i" and x.max(initial=0) < len(_X_LOG_X):
        return _X_LOG_X.take(x)
    result: Floats = x * np.log2(np.where(x > 0, x, 1))
    return result


_X_LOG_X = x_log_x(np.arange(2.0**16))


def _entropy_cost(weight: Floats, terms: Floats) -> Floats:
    return x_log_x(weight) - terms


def _gini_cost(weight: Floats, terms: Floats) -> Floats:
    return weight - _mean_of(terms, weight)


def _squared_error_cost(weight: Floats, terms: Floats) -> Floats:
    # Σy² − (Σy)²/n without the Σy², which no split changes.
    return -_mean_of(terms, weight)


def _mean_of(terms: Floats, weight: Floats) -> Floats:
    # The floor is for groups with no rows.
    mean: Floats = terms / np.maximum(weight, 1e-12)
    return mean


@lru_cache(maxsize=65536, typed=True)
def _exact_x_log_x(count: Count) -> Exact:
    return log2(count) * count if count else Exact.of(0)


def _exact_entropy_cost(counts: Tally) -> Exact:
    parts = ((-1, _exact_x_log_x(count).top) for count in counts if count)
    return Exact(combine([(1, _exact_x_log_x(sum(counts)).top), *parts]))


def _exact_gini_cost(counts: Tally) -> Exact:
    weight = sum(counts)
    return Exact.of(
        Fraction(weight * weight - sum(count * count for count in counts)) / Fraction(weight or 1)
    )


def _exact_squared_error(moments: Tally) -> Exact:
    weight, total, squares = moments
    return Exact.of(squares * weight - total * total) / (weight or 1)


ENTROPY = Criterion("entropy", x_log_x, _entropy_cost, _exact_entropy_cost)
GINI = Criterion("gini", np.square, _gini_cost, _exact_gini_cost)
SQUARED_ERROR = Criterion("squared_error", np.square, _squared_error_cost, _exact_squared_error)
