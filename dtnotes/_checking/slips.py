"""The slips that are made in working a measure, and the value that each would give.

`_SLIPS`, at the end, lists them for each measure. Those that need the table itself are in `mixups`.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import permutations
from typing import Any, Literal, TypeAlias

from dtnotes._engine.criteria import ENTROPY, GINI, SQUARED_ERROR, STANDARD_DEVIATION, Criterion
from dtnotes._messages import Math, say
from dtnotes._model import formulas
from dtnotes._model.formulas import MEASURES, Measure
from dtnotes._model.partition import Partition
from dtnotes._working.wording import book_symbols

from .methods import Counts, Group, Method, quotient

Stage: TypeAlias = Literal["group", "branch", "mean", "gain", "split", "ratio", "counts"]

_LAST_STAGES: dict[str, Stage] = {
    "impurity": "group",
    "remaining": "mean",
    "decrease": "gain",
    "split_information": "split",
    "ratio": "ratio",
}


@dataclass(frozen=True)
class Slip:
    """A wrong value and its cause. `name` is public and stable.

    Its text is `message`, or else the entry `variant` or `name` of slips.toml, filled in with `details`.
    """

    name: str
    value: float
    stage: Stage | None = None  # the line of the working where it happens
    variant: str = ""
    details: Mapping[str, object] = field(default_factory=dict)
    message: object = None
    rare: bool = False  # if so, it is named only where no other slip fits
    fewest_decimals: int = 0  # of an answer that it is named for: with fewer, it would often fit by chance

    @property
    def is_guess(self) -> bool:
        """Whether it is one of so many that it takes three decimals to tell."""
        return self.fewest_decimals >= 3

    @property
    def entry(self) -> str:
        return self.variant or self.name

    @property
    def text(self) -> object:
        return self.message or say(f"slips.{self.entry}", **book_symbols(), **self.details)


@dataclass(frozen=True)
class Computation:
    """A measure, and the counts that it is asked of."""

    measure: Measure
    counts: Counts
    divided: bool

    @staticmethod
    def of(measure: Measure, partition: Partition) -> "Computation":
        return Computation(measure, Counts.of(partition), partition.branches is not None)

    @property
    def quantity(self) -> str:
        return self.measure.quantity if self.divided else "impurity"

    @property
    def last(self) -> Stage:
        return _LAST_STAGES[self.quantity]

    @property
    def each_group(self) -> Stage:
        return "branch" if self.divided else "group"

    def worked(self, **changes: Any) -> float:
        """Its value by a `Method` with these changes."""
        return Method(**changes).work(self.measure, self.counts)

    def other(self, formula: Any = None, criterion: Criterion | None = None) -> float:
        """The right value of another formula, or by another criterion, for the same counts."""
        measure = self.measure
        if formula is not None:
            measure = replace(measure, formula=formula)
        if criterion is not None:
            measure = replace(measure, criterion=criterion)
        return Method().work(measure, self.counts)

    @property
    def branches_by_hand(self) -> list[tuple[int, Group]]:
        """Each branch's number and counts. There are none if nobody would work through so many."""
        if not self.counts.are_few:
            return []
        return list(enumerate(self.counts.parts))

    @property
    def classes_by_hand(self) -> list[int]:
        """The codes of the classes that have rows, on the same condition."""
        if not self.counts.are_few:
            return []
        return [code for code, count in enumerate(self.counts.pooled) if count]

    def impurity(self, group: Group) -> float:
        return Method().of_group(self.measure.criterion, group)

    @property
    def before(self) -> float:
        return self.impurity(self.counts.pooled)


Finder: TypeAlias = Callable[[Computation], Iterator[Slip]]


def slips_in(measure: Measure | str, counts: Counts, divided: bool) -> Iterator[Slip]:
    """The usual slips, likeliest first. Some may give the right value, or NaN."""
    if isinstance(measure, str):
        measure = MEASURES[measure]
    asked = Computation(measure, counts, divided)
    for find in _finders(asked).usual:
        yield from find(asked)


def rare_slips(asked: Computation) -> Iterator[Slip]:
    for find in _finders(asked).rare:
        yield from (replace(slip, rare=True) for slip in find(asked))


def plain_slips(value: float) -> list[Slip]:
    """The slips that can be told from a number alone."""
    slips = [Slip("sign", -value)]
    if 0 < value < 1:
        slips.append(Slip("percent", 100 * value))
    return slips


def shifted_points(value: float) -> Iterator[Slip]:
    """The right digits in the wrong places. A whole number, such as a count of leaves, has no point."""
    if not math.isfinite(value) or value == round(value):
        return
    factors = [10, 0.1, 0.01]
    if 0 < value < 1:
        yield Slip("percent", 100 * value, rare=True)
    else:
        factors.append(100)
    for factor in factors:
        two_digits = max(0, 1 - math.floor(math.log10(abs(value * factor))))
        yield Slip("decimal_point", value * factor, rare=True, fewest_decimals=two_digits)


def _rows(branch: int) -> dict[str, object]:
    return {"rows": Math(f"D_{{{branch + 1}}}")}


# Slips that many measures share.


def _sign(asked: Computation) -> Iterator[Slip]:
    yield Slip("sign", -asked.worked(), asked.last)


def _subtraction(asked: Computation) -> Iterator[Slip]:
    yield Slip("sign", -asked.worked(), "gain", "sign_fall")


def _base(asked: Computation) -> Iterator[Slip]:
    # In a ratio the base cancels, unless only one of its two parts has the slip.
    stage: Stage = "branch" if asked.last == "mean" else "group"
    yield Slip("natural_log", asked.worked(base=math.e), stage)
    yield Slip("log10", asked.worked(base=10), stage)


def _split_base(asked: Computation) -> Iterator[Slip]:
    yield Slip("natural_log", asked.worked(split_base=math.e), "split")
    yield Slip("log10", asked.worked(split_base=10), "split")


def _unsplit(asked: Computation) -> Iterator[Slip]:
    yield Slip("unsplit", asked.before, asked.last)


def _weights(asked: Computation) -> Iterator[Slip]:
    yield Slip("unweighted", asked.worked(weights="mean"), "mean")
    yield Slip("unweighted", asked.worked(weights="sum"), "mean", "unweighted_sum")


def _shares(asked: Computation) -> Iterator[Slip]:
    yield Slip("parent_total", asked.worked(shares_over=sum(asked.counts.sizes)), "branch")
    for branch, part in asked.branches_by_hand:
        is_mixed = max(part) < sum(part)
        if is_mixed:
            yield Slip("row_count", asked.worked(counted=branch), "mean", details=_rows(branch))


def _one_branch(asked: Computation) -> Iterator[Slip]:
    for branch, part in asked.branches_by_hand:
        impurity = asked.impurity(part)
        if impurity:
            yield Slip("one_branch", impurity, "mean", details=_rows(branch))


def _one_product(asked: Computation) -> Iterator[Slip]:
    """The sum over the branches stops at one of its terms."""

    def impurity_of_only(kept: Group, group: Group) -> float:
        return asked.impurity(group) if group is kept else 0

    right = asked.worked()
    for branch, part in asked.branches_by_hand:
        value = asked.worked(impurity=partial(impurity_of_only, part), before=asked.before)
        if asked.impurity(part) and value != right:
            yield Slip("one_term", value, "mean", "one_product", _rows(branch))


def _gaps(asked: Computation) -> Iterator[Slip]:
    if not asked.counts.missing:
        return
    yield Slip("known_share", asked.worked(scale_by_known=False), "gain")
    yield Slip("missing_part", asked.worked(missing_is_part=False), "split")
    all_rows = sum(asked.counts.sizes) + asked.counts.missing
    yield Slip("parent_total", asked.worked(weights_over=all_rows), "mean", "weights_with_missing")


def _pure_as_one(asked: Computation) -> Iterator[Slip]:
    value = asked.worked(impurity=lambda group: asked.impurity(group) or 1)
    yield Slip("pure_branch", value, "counts" if asked.divided else "group")


def _recounted(group: Group) -> Iterator[list[float]]:
    """The counts of a small group with one row in the wrong class, left out, or counted twice."""
    if len(group) > 4 or sum(group) > 100 or any(count != int(count) for count in group):
        return
    for loses, gains in permutations([*range(len(group)), None], 2):
        counts = list(group)
        if loses is not None:
            counts[loses] -= 1
        if gains is not None:
            counts[gains] += 1
        if min(counts) >= 0 and any(counts):
            yield counts


def _miscount(variant: str, value: float, counts: Group, **details: object) -> Slip:
    details["counts"] = " : ".join(f"{count:g}" for count in counts)
    return Slip("miscount", value, "counts", variant, details, fewest_decimals=3)


def _miscounted_group(asked: Computation) -> Iterator[Slip]:
    for counts in _recounted(asked.counts.pooled):
        yield replace(_miscount("miscount", asked.impurity(counts), counts), stage="group")


def _miscounted_parent(asked: Computation) -> Iterator[Slip]:
    for counts in _recounted(asked.counts.pooled):
        yield _miscount("miscounted_parent", asked.worked(before=asked.impurity(counts)), counts)


def _miscounted_branch(asked: Computation) -> Iterator[Slip]:
    parts = asked.counts.parts
    if sum(map(len, parts)) > 8:  # among more counts, some miscount would fit any answer
        return
    for branch, part in enumerate(parts):
        for counts in _recounted(part):
            if sum(counts) != sum(part):
                continue
            changed = replace(asked.counts, parts=[*parts[:branch], counts, *parts[branch + 1 :]])
            value = Method(before=asked.before).work(asked.measure, changed)
            yield _miscount("miscounted_branch", value, counts, **_rows(branch))


def _for_decrease(asked: Computation) -> Iterator[Slip]:
    yield Slip("remaining", asked.other(formulas.remaining), "gain")
    yield Slip("sign", asked.worked(branch_sign=-1), "gain", "sign_added")


def _decrease_instead(asked: Computation) -> Iterator[Slip]:
    yield Slip("impurity_decrease", asked.other(formulas.decrease), "mean")


def _entropy_instead(asked: Computation) -> Iterator[Slip]:
    yield Slip("entropy", asked.other(criterion=ENTROPY), asked.each_group, "by_entropy")


# Entropy, and the measures made of it.


def _for_entropy(asked: Computation) -> Iterator[Slip]:
    yield Slip("gini", asked.other(criterion=GINI), "group")
    group = asked.counts.pooled
    surprises = [math.log2(sum(group) / count) for count in group if count]
    yield Slip("unweighted", sum(surprises) / len(surprises), "group", "unweighted_surprises")


def _for_conditional_entropy(asked: Computation) -> Iterator[Slip]:
    yield Slip("information_gain", asked.other(formulas.decrease), "mean", "gain_for_conditional")


def _for_gain(asked: Computation) -> Iterator[Slip]:
    yield Slip("sign", -asked.worked(), "gain", "sign_order")
    yield Slip("conditional_entropy", asked.other(formulas.remaining), "gain")
    yield Slip("gain_ratio", asked.other(formulas.ratio), "gain")


def _added_entropies(asked: Computation) -> Iterator[Slip]:
    yield Slip("sign", asked.worked(branch_sign=-1), "branch", "sign_branches")


def _for_split_information(asked: Computation) -> Iterator[Slip]:
    yield Slip("class_entropy", asked.before, "split")
    yield Slip("conditional_entropy", asked.other(formulas.remaining), "split", "conditional_for_split")


def _for_ratio(asked: Computation) -> Iterator[Slip]:
    gain = asked.other(formulas.decrease)
    split = asked.other(formulas.split_information)
    left = asked.other(formulas.remaining)
    yield Slip("class_entropy_denominator", quotient(gain, asked.before), "ratio")
    yield Slip("information_gain", gain, "ratio")
    yield Slip("conditional_entropy", quotient(left, split), "gain", "conditional_on_top")
    yield Slip("inverted_ratio", quotient(split, gain), "ratio")
    yield Slip("unfinished", split, "ratio", details={"symbol": Math("H_A(D)")})


def _base_of_classes(asked: Computation) -> Iterator[Slip]:
    classes = sum(map(bool, asked.counts.pooled))
    if classes > 2:
        yield Slip("log_base", asked.worked(base=classes), asked.each_group, details={"base": classes})


def _base_of_branches(asked: Computation) -> Iterator[Slip]:
    branches = len(asked.counts.parts)
    if branches > 2:
        yield Slip("log_base", asked.worked(split_base=branches), "split", "log_branches", {"base": branches})


def _one_surprise(asked: Computation) -> Iterator[Slip]:
    group = asked.counts.pooled
    for code in asked.classes_by_hand:
        share = group[code] / sum(group)
        yield Slip("one_term", -share * math.log2(share), "group", fewest_decimals=3)


def _one_bit(asked: Computation) -> Iterator[Slip]:
    yield Slip("one_bit", asked.worked(before=1), "group")


def _rpart_information(asked: Computation) -> Iterator[Slip]:
    rows = sum(asked.counts.sizes) + asked.counts.missing
    yield Slip("rpart_improve", rows * asked.worked(base=math.e), None, "rpart_information")


# The Gini index and the classification error.


def _for_gini(asked: Computation) -> Iterator[Slip]:
    yield Slip("sum_of_squares", 1 - asked.worked(), asked.each_group)
    yield Slip("entropy", asked.other(criterion=ENTROPY), asked.each_group)
    if asked.divided:
        yield Slip("gain_ratio", asked.other(formulas.ratio, ENTROPY), "mean", "ratio_for_gini")
        yield Slip("gini_decrease", asked.before - asked.worked(), "mean")


def _part_of_gini(asked: Computation) -> Iterator[Slip]:
    def half(k: int, group: Group) -> float:
        share = group[k] / sum(group)
        return float(share * (1 - share))

    def one_square(k: int, group: Group) -> float:
        share = group[k] / sum(group)
        return float(1 - share**2)

    for k in asked.classes_by_hand:
        yield Slip("half_gini", asked.worked(impurity=partial(half, k)), asked.each_group)
        yield Slip("one_term", asked.worked(impurity=partial(one_square, k)), asked.each_group, "one_square")


def _rpart_gini(asked: Computation) -> Iterator[Slip]:
    rows = sum(asked.counts.sizes) + asked.counts.missing
    yield Slip("rpart_improve", rows * asked.other(formulas.decrease))


def _for_error(asked: Computation) -> Iterator[Slip]:
    stage = asked.each_group
    yield Slip("accuracy", asked.worked(impurity=lambda group: max(group) / sum(group)), stage)
    yield Slip("count", asked.worked() * sum(asked.counts.sizes), stage, "error_count")
    yield Slip("smallest_class", asked.worked(impurity=lambda group: min(group) / sum(group)), stage)
    yield Slip("gini", asked.other(criterion=GINI), stage, "by_gini")


# Regression. A group is its Moments: the number of rows, Σy and Σy².


def _squared_error(group: Group) -> float:
    return Method().of_group(SQUARED_ERROR, group)


def _variance(group: Group) -> float:
    rows, _, _ = group
    return _squared_error(group) / float(rows)


def _sample_variance(group: Group) -> float:
    rows, _, _ = group
    if rows <= 1:
        return 0
    return _squared_error(group) / float(rows - 1)


def _uncentred_sum(group: Group) -> float:
    _, _, squares = group
    return float(squares)


def _uncentred_mean(group: Group) -> float:
    rows, _, squares = group
    return float(squares / rows)


def _for_squared_error(asked: Computation) -> Iterator[Slip]:
    rows = sum(asked.counts.sizes)
    yield Slip("mean_squared_error", asked.worked() / rows, asked.last)
    yield Slip("uncentred", asked.worked(impurity=_uncentred_sum), asked.each_group)
    if asked.divided:
        yield Slip("mean_squared_error", asked.worked(impurity=_variance), asked.last)
        yield Slip("weighted_errors", asked.worked(weights="shares"), "mean")
    else:
        yield Slip("mean_squared_error", quotient(asked.before, rows - 1), "group")


def _error_decrease_instead(asked: Computation) -> Iterator[Slip]:
    yield Slip("error_decrease", asked.before - asked.worked(), "mean")


def _rpart_anova(asked: Computation) -> Iterator[Slip]:
    yield Slip("rpart_improve", quotient(asked.other(formulas.decrease), asked.before), None, "rpart_anova")


def _for_mean_squares(asked: Computation) -> Iterator[Slip]:
    stage = asked.each_group
    yield Slip("squared_error", asked.other(criterion=SQUARED_ERROR), stage, "sum_for_mean")
    yield Slip("sample_deviation", asked.worked(impurity=_sample_variance), stage)
    yield Slip("root", asked.other(criterion=STANDARD_DEVIATION), stage, "root_of_mean")
    yield Slip("uncentred", asked.worked(impurity=_uncentred_mean), stage)


def _for_deviation(asked: Computation) -> Iterator[Slip]:
    def sample_deviation(group: Group) -> float:
        return math.sqrt(_sample_variance(group))

    def undivided(group: Group) -> float:
        return math.sqrt(_squared_error(group))

    stage = asked.each_group
    yield Slip("sample_deviation", asked.worked(impurity=sample_deviation), stage)
    yield Slip("variance", asked.worked(impurity=_variance), stage)
    yield Slip("undivided", asked.worked(impurity=undivided), stage)
    yield Slip("squared_error", asked.other(criterion=SQUARED_ERROR), stage)


@dataclass(frozen=True)
class _Finders:
    usual: tuple[Finder, ...]
    rare: tuple[Finder, ...] = ()


_OF_A_MEAN = (_unsplit, _weights, _shares, _one_branch, _gaps)
_OF_A_DECREASE = (_subtraction, _for_decrease, _unsplit, _weights, _shares, _gaps)
_IN_BRANCHES = (_pure_as_one, _one_product, _miscounted_branch)
_IN_A_DECREASE = (_pure_as_one, _miscounted_parent, _one_product, _miscounted_branch)

# By criterion and quantity. "impurity" is that of one group, and "remaining" what a split leaves of it.
_SLIPS = {
    "entropy.impurity": _Finders(
        (_base, _sign, _for_entropy), (_base_of_classes, _pure_as_one, _one_surprise, _miscounted_group)
    ),
    "entropy.remaining": _Finders(
        (_base, _sign, _for_conditional_entropy, *_OF_A_MEAN), (_base_of_classes, *_IN_BRANCHES)
    ),
    "entropy.decrease": _Finders(
        (_base, _for_gain, _unsplit, _weights, _added_entropies, _shares, _gaps),
        (_base_of_classes, _one_bit, _rpart_information, *_IN_A_DECREASE),
    ),
    "entropy.split_information": _Finders(
        (_split_base, _sign, _for_split_information, _gaps), (_base_of_branches,)
    ),
    "entropy.ratio": _Finders(
        (_base, _split_base, _sign, _for_ratio, _weights, _added_entropies, _shares, _gaps),
        (_base_of_classes, _base_of_branches, _one_bit, *_IN_A_DECREASE),
    ),
    "gini.impurity": _Finders((_sign, _for_gini), (_part_of_gini, _miscounted_group)),
    "gini.remaining": _Finders((_sign, _for_gini, *_OF_A_MEAN), (_part_of_gini, _rpart_gini, *_IN_BRANCHES)),
    "gini.decrease": _Finders(
        (*_OF_A_DECREASE, _entropy_instead), (_part_of_gini, _rpart_gini, *_IN_A_DECREASE)
    ),
    "error.impurity": _Finders((_sign, _for_error, _entropy_instead), (_miscounted_group,)),
    "error.remaining": _Finders(
        (_sign, _for_error, _decrease_instead, *_OF_A_MEAN, _entropy_instead), _IN_BRANCHES
    ),
    "error.decrease": _Finders((*_OF_A_DECREASE, _for_error, _entropy_instead), _IN_A_DECREASE),
    "squared_error.impurity": _Finders((_for_squared_error, _sign)),
    "squared_error.remaining": _Finders(
        (_for_squared_error, _sign, _unsplit, _error_decrease_instead), (_one_branch, _rpart_anova)
    ),
    "squared_error.decrease": _Finders(
        (_subtraction, _for_decrease, _unsplit, _for_squared_error), (_rpart_anova,)
    ),
    "mean_squared_error.impurity": _Finders((_sign, _for_mean_squares)),
    "mean_squared_error.remaining": _Finders(
        (_sign, _for_mean_squares, _decrease_instead, _unsplit, _weights, _one_branch, _gaps)
    ),
    "mean_squared_error.decrease": _Finders(
        (_subtraction, _for_decrease, _for_mean_squares, _unsplit, _weights, _gaps), (_rpart_anova,)
    ),
    "standard_deviation.impurity": _Finders((_sign, _for_deviation)),
    "standard_deviation.remaining": _Finders(
        (_sign, _for_deviation, _decrease_instead, _unsplit, _weights, _one_branch, _gaps)
    ),
    "standard_deviation.decrease": _Finders(
        (_subtraction, _for_decrease, _for_deviation, _unsplit, _weights, _gaps)
    ),
}


def _finders(asked: Computation) -> _Finders:
    """A criterion that is not listed has the slips that owe nothing to its formula."""
    listed = _SLIPS.get(f"{asked.measure.criterion.name}.{asked.quantity}")
    if listed is not None:
        return listed
    if asked.quantity == "decrease":
        return _Finders((_subtraction, _for_decrease, _unsplit, _weights, _gaps))
    return _Finders((_sign,))
