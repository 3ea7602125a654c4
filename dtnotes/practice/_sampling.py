"""Fair problems on rows drawn from a pool. Any change here changes the problem that a seed gives.

A table may hold few fair problems or none, so they are not drawn until one is fair, as a story's are. A fixed
number of tries finds a stock of them, and a seed takes one from it, with every answer as likely as any other.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from dtnotes._api.dataset import Dataset
from dtnotes._checking.methods import Counts, Method
from dtnotes._messages import Text, say
from dtnotes._support.seeds import Dice
from dtnotes._tables import MISSING

from . import _fairness, _growing, _kinds, _pruning
from ._fairness import LEAST_ANSWER, MARGIN, SLIP_MARGIN
from ._pool import Pool
from ._problem import Problem
from ._stories import Row

FEWEST_ANSWERS = 20  # so that one guess is right for 1 student in 20
_TRIES = 5000
_ENOUGH = 400  # fair problems, after which no more are tried for
_WEIGHINGS = 4  # tried on one sample, since few make a telling round of AdaBoost
_MOST_VALUES = 4  # of a feature, in one problem
_LOOKS = 3  # at so many rows for each that is wanted, since some have gaps or repeat a number

Pose: TypeAlias = Callable[[Dataset, object], Problem]  # takes the rows and the story


class _Sample(NamedTuple):
    """`rows` has the cells of `features` in each of `lines`. Its classes are counted from 0 among these."""

    features: Sequence[int]
    lines: list[int]
    rows: list[Row]

    def in_order(self) -> "_Sample":
        order = sorted(range(len(self.rows)), key=self.rows.__getitem__)
        return _Sample(self.features, [self.lines[at] for at in order], [self.rows[at] for at in order])


class _Found(NamedTuple):
    """A fair problem that is not yet worded. A number's `answer` is in hundredths."""

    answer: Hashable
    sample: _Sample
    pose: Pose
    weights: Sequence[float] = ()


def _hundredths(answer: float | Fraction) -> int:
    # The odd digits keep a simple fraction, such as 0.375, clear of the edge between two hundredths.
    return int(100 * answer + 0.5001731)


def _features(pool: Pool, numeric: bool) -> list[int]:
    return [position for position, feature in enumerate(pool.features) if feature.is_numeric == numeric]


def _a_few(dice: Dice, things: Sequence[int], most: int) -> list[int]:
    """In the order drawn. Unlike a shuffle, it takes no longer for many things."""
    left = list(things)
    return [left.pop(dice.below(len(left))) for _ in range(min(most, len(left)))]


def _sample(
    dice: Dice, pool: Pool, features: Sequence[int], groups: Sequence[tuple[Sequence[int], int]]
) -> _Sample:
    """From each group of lines, as many as are wanted or can be had, in the table's order.

    No row has a gap, no number comes twice, and no category has more values than are easily worked.
    """
    columns = [pool.features[position] for position in features]
    seen: list[set[int]] = [set() for _ in columns]

    def is_welcome(cell: int, is_numeric: bool, cells: set[int]) -> bool:
        if is_numeric:
            return cell not in cells
        return cell in cells or len(cells) < _MOST_VALUES

    rows: dict[int, Row] = {}
    for outcome, (lines, wanted) in enumerate(groups):
        left = list(lines)
        enough = len(rows) + wanted
        for _ in range(min(len(left), _LOOKS * wanted)):
            line = left.pop(dice.below(len(left)))
            cells = tuple(column.cells[line] for column in columns)
            kinds = (column.is_numeric for column in columns)
            if MISSING in cells or not all(map(is_welcome, cells, kinds, seen)):
                continue
            rows[line] = Row(cells, outcome)
            for cell, earlier in zip(cells, seen, strict=True):
                earlier.add(cell)
            if len(rows) == enough:
                break
    return _Sample(features, sorted(rows), [rows[line] for line in sorted(rows)])


def _of_classes(
    dice: Dice, pool: Pool, features: Sequence[int], fewest: int, most: int, classes: int = 2
) -> _Sample | None:
    """From `fewest` to `most` rows, with two or more of each of so many classes, if the table has as many."""
    every = pool.lines_by_class
    chosen = [every[at] for at in sorted(_a_few(dice, range(len(every)), classes))]
    size = dice.between(fewest, most)
    # The classes' shares are drawn too. Left to chance, they would all be near the table's.
    shares = [dice.between(2, 12) for _ in chosen]
    wanted = [max(2, size * share // sum(shares)) for share in shares]
    sample = _sample(dice, pool, features, list(zip(chosen, wanted, strict=True)))
    if min(_fairness.tally_of(sample.rows, len(chosen))) < 2 or not fewest <= len(sample.rows) <= most:
        return None
    return sample


def _is_fair(measure: str, counts: Counts, rivals: Sequence[float]) -> bool:
    """`rivals` are the scores of the splits that might be worked by mistake."""
    answer = Method().work(measure, counts)
    return all(abs(rival - answer) > MARGIN for rival in rivals) and _fairness.slips_show(measure, counts)


def _entropy(dice: Dice, pool: Pool) -> _Found | None:
    features = sorted(_a_few(dice, _features(pool, numeric=False) or range(len(pool.features)), 2))
    sample = _of_classes(dice, pool, features, 7, 20, dice.choice([2, 3, 3]))
    if sample is None:
        return None
    tally = _fairness.tally_of(sample.rows, _fairness.classes_in(sample.rows))
    if len(set(tally)) == 1 or not _fairness.slips_show("entropy", Counts([tally])):
        return None
    return _Found(_hundredths(Method().work("entropy", Counts([tally]))), sample, _kinds.pose_entropy)


def _split(kind: str, measure: str, dice: Dice, pool: Pool) -> _Found | None:
    features = sorted(_a_few(dice, _features(pool, numeric=False), 3))
    sample = _of_classes(dice, pool, features, 8, 18, dice.choice([2, 2, 3]))
    if sample is None:
        return None
    asked = dice.below(len(features))
    splits = [_fairness.counts_of(sample.rows, position) for position in range(len(features))]
    counts = splits.pop(asked)
    tallies = [list(part) for part in counts.parts]
    if len(tallies) < 2 or min(counts.sizes) < 2 or all(max(tally) == sum(tally) for tally in tallies):
        return None

    value = None
    if kind == "gini" and len(tallies) > 2:
        apart = [Counts(_fairness.set_apart(tallies, each)) for each in range(len(tallies))]
        position = dice.below(len(tallies))
        splits.append(counts)
        counts = apart.pop(position)
        splits += apart
        code = list(dict.fromkeys(row.cells[asked] for row in sample.rows))[position]
        value = str(pool.features[features[asked]].values[code])
    rivals = [Method().work(measure, each) for each in splits if len(each.parts) > 1]
    if not _is_fair(measure, counts, rivals):
        return None
    pose = partial(_kinds.pose_split, kind, asked=asked, value=value)
    return _Found(_hundredths(Method().work(measure, counts)), sample, pose)


def _missing(dice: Dice, pool: Pool) -> _Found | None:
    """The gaps are the table's own."""
    feature = dice.choice(_with_gaps(pool))
    known = _of_classes(dice, pool, [feature], 8, 15)
    if known is None:
        return None
    cells = pool.features[feature].cells
    outcomes = pool.target.cells
    classes = sorted({outcomes[line] for line in known.lines})
    with_gap = [line for line, cell in enumerate(cells) if cell == MISSING and outcomes[line] in classes]
    gaps = _a_few(dice, with_gap, dice.between(1, 4))
    rows = [*known.rows, *(Row((MISSING,), classes.index(outcomes[line])) for line in gaps)]
    parts = _fairness.counts_of(known.rows, 0).parts
    if not gaps or len(parts) < 2 or all(0 in part for part in parts):
        return None
    counts = Counts(parts, len(gaps))
    as_value = _fairness.gain_of(rows, 0)
    if not _fairness.slips_show("information_gain", counts, [as_value]):
        return None
    by_line = dict(sorted(zip([*known.lines, *gaps], rows, strict=True)))
    sample = _Sample([feature], list(by_line), list(by_line.values()))
    answer = _hundredths(Method().work("information_gain", counts))
    return _Found(answer, sample, partial(_kinds.pose_missing, as_value=as_value))


def _with_gaps(pool: Pool) -> list[int]:
    return [each for each in _features(pool, numeric=False) if MISSING in pool.features[each].cells]


def _id3(dice: Dice, pool: Pool) -> _Found | None:
    features = sorted(_a_few(dice, _features(pool, numeric=False), 4))
    sample = _of_classes(dice, pool, features, 8, 14)
    tree = None if sample is None else _fairness.short_tree(sample.rows)
    if sample is None or tree is None:
        return None
    root, *others = (features[node.position] for node in tree.tests())
    pose = partial(_growing.pose_id3, choices_seed=dice.below(10**9))
    return _Found((root, frozenset(others)), sample, pose)


def _loss(dice: Dice, pool: Pool) -> _Found | None:
    features = sorted(_a_few(dice, _features(pool, numeric=False), 3))
    sample = _of_classes(dice, pool, features, 9, 14)
    tree = None if sample is None else _fairness.short_tree(sample.rows)
    pruned = None if tree is None else _fairness.partly_pruned(dice, tree)
    if sample is None or pruned is None:
        return None
    pose = partial(_pruning.pose_loss, alpha=pruned.alpha, leaves=pruned.leaves)
    return _Found(_hundredths(pruned.loss), sample, pose)


def _threshold(dice: Dice, pool: Pool) -> _Found | None:
    feature = dice.choice(_features(pool, numeric=True))
    sample = _of_classes(dice, pool, [feature], 7, 12, dice.choice([2, 2, 3]))
    if sample is None:
        return None
    cuts = _fairness.cuts_of(sample.rows)
    gains = [Method().work("information_gain", counts) for counts in cuts]
    best = cuts[gains.index(max(gains))]
    if min(best.sizes) < 2 or not _is_fair("information_gain", best, sorted(gains)[:-1]):
        return None
    return _Found(_hundredths(max(gains)), sample, partial(_kinds.pose_split, "threshold"))


def _adaboost(dice: Dice, pool: Pool) -> _Found | None:
    sample = _of_classes(dice, pool, [dice.choice(_features(pool, numeric=True))], 7, 9)
    if sample is None:
        return None
    sample = sample.in_order()
    tries = (_fairness.weighted_stump(dice, sample.rows) for _ in range(_WEIGHINGS))
    weighted = next(filter(None, tries), None)
    if weighted is None:
        return None
    weights, stump = weighted
    asked = dice.choice(stump.missed)
    answer = Fraction(weights[asked], 2 * stump.error)
    not_normalised = weights[asked] / 100 * math.sqrt((100 - stump.error) / stump.error)
    if not _is_far(not_normalised, answer):
        return None
    pose = partial(_kinds.pose_adaboost, weights=weights, stump=stump, asked=asked)
    return _Found(_hundredths(answer), sample, pose, [weight / 100 for weight in weights])


class _Cut(NamedTuple):
    """Rows in order, their targets, how many lie below the best threshold, and its squared error."""

    sample: _Sample
    amounts: list[Fraction]
    below: int
    error: Fraction


def _clear_regression(dice: Dice, pool: Pool) -> _Cut | None:
    feature = dice.choice(_features(pool, numeric=True))
    sample = _sample(dice, pool, [feature], [(range(len(pool.target.cells)), 6)]).in_order()
    if len(sample.rows) < 6:
        return None
    amounts = [Fraction(str(number)) for number in pool.target.numbers(sample.lines)]
    squares = _fairness.squares_by_cut(amounts)
    best, second = sorted(squares, key=squares.__getitem__)[:2]
    error = squares[best]
    is_varied = all(len(set(side)) > 1 for side in (amounts[:best], amounts[best:]))
    if not is_varied or error <= LEAST_ANSWER or not _is_far(squares[second], error):
        return None
    return _Cut(sample, amounts, best, error)


def _is_far(slip: float | Fraction, answer: Fraction) -> bool:
    """A target may be in any unit, so the margin grows with the answer."""
    return abs(float(slip) - float(answer)) > max(MARGIN, 2 * SLIP_MARGIN * abs(float(answer)))


def _regression(dice: Dice, pool: Pool) -> _Found | None:
    cut = _clear_regression(dice, pool)
    if cut is None:
        return None
    numbers = pool.features[cut.sample.features[0]].numbers(cut.sample.lines)
    threshold = (numbers[cut.below - 1] + numbers[cut.below]) / 2
    unsplit = _fairness.squares_of(cut.amounts)
    if not all(_is_far(slip, cut.error) for slip in (threshold, unsplit, unsplit - cut.error, unsplit / 2)):
        return None
    return _Found(_hundredths(cut.error), cut.sample, partial(_kinds.pose_split, "regression"))


def _boosting(dice: Dice, pool: Pool) -> _Found | None:
    cut = _clear_regression(dice, pool)
    if cut is None:
        return None
    asked = dice.below(len(cut.amounts))
    rate = dice.choice(_fairness.RATES)
    side = cut.amounts[: cut.below] if asked < cut.below else cut.amounts[cut.below :]
    start = sum(cut.amounts, Fraction(0)) / len(cut.amounts)
    leaf = sum(side, Fraction(0)) / len(side) - start
    step = Fraction(str(rate)) * leaf
    # The answer; then no step, no rate, the step alone, its sign turned, and a stump on the target itself.
    values = [
        start + step,
        start,
        start + leaf,
        step,
        start - step,
        start + step + Fraction(str(rate)) * start,
    ]
    if not all(_is_far(one, other) for one, other in combinations(values, 2)):
        return None
    pose = partial(_kinds.pose_boosting, cut=cut.below, rate=rate, asked=asked)
    return _Found(_hundredths(start + step), cut.sample, pose)


@dataclass(frozen=True)
class _Kind:
    """One try at a problem, and what it `needs` of the table's features."""

    attempt: Callable[[Dice, Pool], _Found | None]
    needs: Literal["feature", "category", "categories", "gaps", "number"]
    is_regression: bool = False


_KINDS = {
    "entropy": _Kind(_entropy, "feature"),
    "gain": _Kind(partial(_split, "gain", "information_gain"), "category"),
    "gain_ratio": _Kind(partial(_split, "gain_ratio", "gain_ratio"), "category"),
    "gini": _Kind(partial(_split, "gini", "gini"), "category"),
    "id3": _Kind(_id3, "categories"),
    "threshold": _Kind(_threshold, "number"),
    "pruning_loss": _Kind(_loss, "categories"),
    "missing": _Kind(_missing, "gaps"),
    "regression": _Kind(_regression, "number", is_regression=True),
    "adaboost": _Kind(_adaboost, "number"),
    "boosting": _Kind(_boosting, "number", is_regression=True),
}
POOL_KINDS = tuple(_KINDS)


@lru_cache(maxsize=len(_KINDS))
def _stock(pool: Pool, kind: str) -> list[list[_Found]]:
    """The fair problems that were found, in a list for each answer."""
    dice = Dice("stock", kind)
    by_answer: dict[Hashable, list[_Found]] = {}
    size = 0
    for _ in range(_TRIES):
        found = _KINDS[kind].attempt(dice, pool)
        if found is None:
            continue
        by_answer.setdefault(found.answer, []).append(found)
        size += 1
        if size >= _ENOUGH and len(by_answer) >= 2 * FEWEST_ANSWERS:
            break
    return list(by_answer.values())


def obstacle(pool: Pool, kind: str) -> Text | None:
    """Why a class cannot be set problems of this kind on these rows, if it cannot."""
    if kind not in _KINDS:
        return say("pool.other_kind")
    if _KINDS[kind].is_regression and not pool.target.is_numeric:
        return say("pool.needs_quantity", target=pool.target.name)
    if pool.target.is_numeric and not _KINDS[kind].is_regression:
        return say("pool.needs_classes", target=pool.target.name)
    if len(pool.target.values) < 2:
        return say("pool.one_value", target=pool.target.name)
    categories = len(_features(pool, numeric=False))
    has = {
        "feature": bool(pool.features),
        "category": categories > 0,
        "categories": categories > 1,
        "gaps": bool(_with_gaps(pool)),
        "number": categories < len(pool.features),
    }
    needs = _KINDS[kind].needs
    if not has[needs]:
        return say(f"pool.needs_{needs}")
    answers = len(_stock(pool, kind))
    if answers < FEWEST_ANSWERS:
        return say("pool.few_answers", found=answers, fewest=FEWEST_ANSWERS)
    return None


def pool_problem(pool: Pool, kind: str, seed: int) -> Problem:
    """In the current language. The kind must have no `obstacle`."""
    dice = Dice("pool", kind, seed)
    found = dice.choice(dice.choice(_stock(pool, kind)))
    data = pool.table(found.sample.lines, found.sample.features, found.weights)
    return found.pose(data, say("pool.story", n=len(data)))
