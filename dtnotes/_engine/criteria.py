"""The criteria that splits are scored by, each as a cost: a group's weight times its impurity.

Costs add up over branches and over leaves, so a gain is a plain difference. A criterion gives its cost
twice: in floats for many groups at once, and exactly for one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

import numpy as np

from dtnotes._exact import Exact, log2, sqrt
from dtnotes._exact.number import combine

from .arrays import Floats

# A weight: whole, an exact fraction, or rounded.
Count: TypeAlias = int | Fraction | float


class Sums(Enum):
    """What a criterion adds up over a group's rows, beside their weight Σw."""

    CLASSES = "the weight of each class"
    TOTAL = "Σwy"
    TOTAL_AND_SQUARES = "Σwy and Σwy²"
    GRADIENTS = "Σwy and Σwh, where y is the negative gradient of a loss and h its curvature"


class Moments(NamedTuple):
    """Σw, Σwy and Σwy² of a group of rows."""

    weight: Count
    total: Count
    squares: Count


class Gradients(NamedTuple):
    """Σw, Σwy and Σwh of a group of rows."""

    weight: Count
    total: Count
    curvature: Count


Tally: TypeAlias = tuple[Count, ...]  # class weights, Moments or Gradients


def weight_of(tally: Tally) -> Count:
    return tally.weight if isinstance(tally, Moments | Gradients) else sum(tally)


def pooled(tallies: tuple[Tally, ...]) -> Tally:
    """The tally of several groups together."""
    sums = tuple(sum(column) for column in zip(*tallies, strict=True))
    return type(tallies[0])(*sums) if isinstance(tallies[0], Moments | Gradients) else sums


def _unwritten(group: Any) -> Any:
    raise TypeError("this criterion has a working of its own")


@dataclass(frozen=True, eq=False)
class Criterion:
    """`float_cost(weight, sums)` takes an array of groups' weights, and their `sums` on a first axis.

    `worked(group)` is the formula again, on numbers that write themselves out (`_working/equations.py`).
    A criterion of classes must treat all classes alike, and cost nothing for a pure group.
    """

    name: str
    sums: Sums
    float_cost: Callable[[Floats, Floats], Floats]
    exact_cost: Callable[[Tally], Exact]
    symbol: str  # in TeX
    formula: str
    summed: bool = False  # whether the books give the cost itself, and not the cost over the weight
    degree: int = 0  # doubling a numeric target multiplies the cost by 2 to this power

    # How the working shows it.
    worked: Callable[[Any], Any] = _unwritten
    rests_on: "Criterion | None" = None  # another that is worked first, for `group.earlier`
    fractions: bool = False  # whether the books leave its values as fractions
    by_decrease: bool = False  # whether they rank splits by its fall, and not by what is left
    unit: str | None = None
    names: tuple[str, str] | None = None  # their words for what is left and for the fall, if they have any

    # The rest only saves time, and a new criterion can leave it out.
    term: Callable[[Floats], Floats] | None = None  # `float_cost` then takes Σ term(sum) for the sums
    strictly_concave: bool = False  # if so, the best split never parts values that have the same makeup
    # In a node of at most this weight, unequal gains are far apart: for any split, and for a two-way one.
    few_rows: tuple[int, int] = (0, 0)

    @property
    def regression(self) -> bool:
        return self.sums is not Sums.CLASSES

    @property
    def remaining_name(self) -> str:
        return self.names[0] if self.names else self.name

    @property
    def decrease_name(self) -> str:
        return self.names[1] if self.names else "fall"

    def cost(self, weight: Floats, sums: Floats) -> Floats:
        return self.float_cost(weight, sums if self.term is None else self.term(sums).sum(axis=0))

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Pickle and copy those below by name, so that there is only ever one of each."""
        return (_listed, (self.name,)) if self.name in CRITERIA else super().__reduce_ex__(protocol)


def _listed(name: str) -> Criterion:
    return CRITERIA[name]


def x_log_x(x: Floats) -> Floats:
    """x·log₂ x, which is 0 at 0, and also where rounding has left x just below 0."""
    if x.dtype.kind == "i" and x.max(initial=0) < len(_X_LOG_X):
        return _X_LOG_X.take(x)
    result: Floats = x * np.log2(np.where(x > 0, x, 1))
    return result


_X_LOG_X = x_log_x(np.arange(2.0**16))


def _over(top: Floats, weight: Floats) -> Floats:
    """A quotient that is 0 for a group with no rows."""
    quotient: Floats = top / np.maximum(weight, 1e-12)
    return quotient


@lru_cache(maxsize=65536, typed=True)
def _exact_x_log_x(count: Count) -> Exact:
    return log2(count) * count if count else Exact.of(0)


def _exact_entropy(counts: Tally) -> Exact:
    parts = ((-1, _exact_x_log_x(count).top) for count in counts if count)
    return Exact(combine([(1, _exact_x_log_x(sum(counts)).top), *parts]))


ENTROPY = Criterion(
    "entropy",
    Sums.CLASSES,
    lambda weight, terms: x_log_x(weight) - terms,
    _exact_entropy,
    "H",
    r"-\sum_k p_k \log_2 p_k",
    worked=lambda group: -sum(p * p.log2() for p in group.shares),
    by_decrease=True,
    unit="bits",
    names=("conditional_entropy", "gain"),
    term=x_log_x,
    strictly_concave=True,
    few_rows=(16, 16),
)


def _exact_gini(counts: Tally) -> Exact:
    weight = sum(counts)
    return Exact.of(Fraction(weight**2 - sum(count**2 for count in counts)) / Fraction(weight or 1))


GINI = Criterion(
    "gini",
    Sums.CLASSES,
    lambda weight, squares: weight - _over(squares, weight),
    _exact_gini,
    r"\mathrm{Gini}",
    r"1 - \sum_k p_k^2",
    worked=lambda group: 1 - sum(p.squared() for p in group.shares),
    fractions=True,
    term=np.square,
    strictly_concave=True,
    # Two-way costs are fractions over the product of the sides' sizes, so they are 16/n⁴ or more apart.
    few_rows=(16, 80),
)

ERROR = Criterion(
    "error",
    Sums.CLASSES,
    lambda weight, counts: np.subtract(weight, counts.max(axis=0), dtype=float),
    lambda counts: Exact.of(sum(counts) - max(counts)),
    r"\mathrm{Error}",
    r"1 - \max_k p_k",
    worked=lambda group: 1 - max(group.shares),
    fractions=True,
    few_rows=(10**8, 10**8),  # its costs are whole numbers
)


def _exact_squared_error(moments: Tally) -> Exact:
    weight, total, squares = (Fraction(each) for each in moments)
    return Exact.of(max(squares - total**2 / (weight or 1), Fraction(0)))


SQUARED_ERROR = Criterion(
    "squared_error",
    Sums.TOTAL,
    lambda weight, sums: -_over(sums[0] ** 2, weight),  # without Σwy², which no split changes
    _exact_squared_error,
    r"\mathrm{SSE}",
    r"\sum_i (y_i - \bar{y})^2",
    summed=True,
    degree=2,
    worked=lambda group: group.squared_deviations,
    strictly_concave=True,
)


def _standard_deviation(weight: Floats, sums: Floats) -> Floats:
    spread = weight * sums[1] - sums[0] ** 2
    # The root of what rounding leaves of a zero would be too large to pass for a tie.
    return np.sqrt(np.where(spread > 1e-12 * weight * (sums[1] + weight), spread, 0))


def _exact_standard_deviation(moments: Tally) -> Exact:
    weight, total, squares = (Fraction(each) for each in moments)
    return sqrt(max(weight * squares - total**2, Fraction(0)))


STANDARD_DEVIATION = Criterion(
    "standard_deviation",
    Sums.TOTAL_AND_SQUARES,
    _standard_deviation,
    _exact_standard_deviation,
    r"\mathrm{SD}",
    r"\sqrt{\mathrm{SSE} / n}",
    degree=1,
    worked=lambda group: (group.earlier / group.weight).sqrt(),
    rests_on=SQUARED_ERROR,
    by_decrease=True,
)

CRITERIA = {each.name: each for each in (ENTROPY, GINI, ERROR, SQUARED_ERROR, STANDARD_DEVIATION)}
# What `criterion=` takes. The books call entropy's criterion the gain.
NAMED = {"gain": ENTROPY} | CRITERIA


def _second_order(l2: float, weight: Floats, sums: Floats) -> Floats:
    return -_over(sums[0] ** 2, sums[1] + l2)


def _exact_second_order(l2: Fraction, gradients: Tally) -> Exact:
    _, total, curvature = (Fraction(each) for each in gradients)
    return Exact.of(-(total**2) / (curvature + l2 or 1))


def second_order(l2: Fraction) -> Criterion:
    """XGBoost's criterion for one λ. The cost is minus the similarity score."""
    return Criterion(
        "second_order",
        Sums.GRADIENTS,
        partial(_second_order, float(l2)),
        partial(_exact_second_order, l2),
        "S",
        r"\frac{G^2}{H + \lambda}",
        summed=True,
        degree=2,
    )
