"""Drawing rows until they make a fair problem. Any change here changes the problem that a seed gives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, combinations, product
from typing import NamedTuple

from dtnotes._checking.methods import Counts, Method
from dtnotes._checking.slips import slips_in
from dtnotes._support.seeds import Dice

from ._stories import (
    AMOUNT,
    GAP,
    NUMERIC,
    THREE_CLASSES,
    TWO_CLASSES,
    VALUES,
    Row,
    Story,
    draw_amounts,
    draw_numbers,
    draw_rows,
    fill_rows,
)

# Wide enough for answers with two decimals. The odd digits keep it clear of any difference of two small
# fractions, so that no machine's last bit can decide whether a table is kept.
MARGIN = 0.0201731
SLIP_MARGIN = 0.0031731  # between two slips, so that three decimals tell which one was made
LEAST_ANSWER = 0.0601731
RATES = (0.2, 0.3, 0.4, 0.6)  # of a round of boosting
# A feature with three values has many more fair count tables, so it is asked about more often.
_ODDS_BY_VALUES = {2: 1, 3: 6}

# The slips that a table must tell apart, by their entries in slips.toml. The list is frozen: the checker may
# learn more slips, but one more here would change the problem that a seed gives.
_OF_BRANCHES = frozenset(
    {"unweighted", "unweighted_sum", "parent_total", "row_count", "known_share", "weights_with_missing"}
)
_TOLD_APART = {
    "entropy": frozenset({"natural_log", "log10", "sign", "gini", "unweighted_surprises"}),
    "information_gain": _OF_BRANCHES.union(
        {"natural_log", "log10", "sign_order", "sign_branches"},
        {"conditional_entropy", "gain_ratio", "unsplit"},
    ),
    "gain_ratio": _OF_BRANCHES.union(
        {"natural_log", "log10", "sign", "sign_branches"},
        {"class_entropy_denominator", "information_gain", "conditional_on_top", "inverted_ratio"},
        {"unfinished"},
    ),
    "gini": _OF_BRANCHES.union(
        {"sign", "sum_of_squares", "entropy", "ratio_for_gini", "gini_decrease", "unsplit", "one_branch"}
    ),
}


class DrawnRows(NamedTuple):
    """`asked` is a position among `features`, and `value` the one that is set against the rest."""

    features: Sequence[int]
    rows: list[Row]
    target: int = TWO_CLASSES
    asked: int = 0
    value: int | None = None
    validation: Sequence[Row] = ()


def tally_of(rows: Sequence[Row], classes: int = 2) -> list[int]:
    return [sum(row.outcome == outcome for row in rows) for outcome in range(classes)]


def classes_in(rows: Sequence[Row]) -> int:
    return max(2, 1 + max(row.outcome for row in rows))


def _groups(rows: Sequence[Row], position: int) -> dict[int, list[Row]]:
    groups: dict[int, list[Row]] = {}
    for row in rows:
        groups.setdefault(row.cells[position], []).append(row)
    return groups


def counts_of(rows: Sequence[Row], position: int) -> Counts:
    """The count table of a feature, with its values in the order in which they first come."""
    classes = classes_in(rows)
    return Counts([tally_of(group, classes) for group in _groups(rows, position).values()])


def gain_of(rows: Sequence[Row], position: int) -> float:
    """The information gain of the feature at a position, with a gap taken as one more value."""
    return Method().work("information_gain", counts_of(rows, position))


def slips_show(measure: str, counts: Counts, rivals: Sequence[float] = ()) -> bool:
    """Whether every slip is far from the answer, and no two can be taken for each other."""
    answer = Method().work(measure, counts)
    if answer <= LEAST_ANSWER:
        return False
    slips = slips_in(measure, counts, divided=len(counts.parts) > 1)
    found = ((slip.name, slip.value) for slip in slips if slip.entry in _TOLD_APART[measure])
    seen: list[tuple[str, float]] = []
    # Most tables fail, so each slip is tried as soon as it is worked out.
    for name, value in chain((("rival", rival) for rival in rivals), found):
        is_far = abs(value - answer) > MARGIN
        is_distinct = all(abs(value - other) > SLIP_MARGIN for each, other in seen if each != name)
        if not (is_far and is_distinct):
            return False
        seen.append((name, value))
    return True


def some_features(dice: Dice, how_many: int) -> list[int]:
    return dice.shuffled(range(len(VALUES)))[:how_many]


def _uses_every_value(features: Sequence[int], rows: Sequence[Row]) -> bool:
    return all(
        sum(row.cells[position] == value for row in rows) >= 2
        for position, feature in enumerate(features)
        for value in range(VALUES[feature])
    )


def _better_share(tally: Sequence[int]) -> Fraction:
    return Fraction(tally[1], sum(tally))


def _is_plausible(tallies: Mapping[int, Sequence[int]]) -> bool:
    """Whether a more favourable value never has a smaller share of the better class."""
    in_order = [tallies[value] for value in sorted(tallies)]
    shares = list(map(_better_share, in_order))
    return shares == sorted(shares)


def for_entropy(dice: Dice) -> DrawnRows:
    features = some_features(dice, 2)
    classes = dice.choice([2, 3, 3])
    while True:
        rows = draw_rows(dice, features, dice.between(9, 20), 15, classes)
        tally = tally_of(rows, classes)
        if min(tally) >= 2 and len(set(tally)) > 1 and slips_show("entropy", Counts([tally])):
            return DrawnRows(features, rows, TWO_CLASSES if classes == 2 else THREE_CLASSES)


def _fair_counts(dice: Dice, measure: str, values: int) -> tuple[list[list[int]], int | None]:
    """The count table of the feature that is asked about, and for a Gini index the value to set apart."""
    while True:
        sizes = [dice.between(2, 18 // values + 2) for _ in range(values)]
        better = [dice.between(0, size) for size in sizes]
        tallies = [[size - count, count] for size, count in zip(sizes, better, strict=True)]
        tallies.sort(key=_better_share)
        mixed_branches = sum(min(tally) > 0 for tally in tallies)
        if not 10 <= sum(sizes) <= 18 or mixed_branches < 2:
            continue
        # By the value that is set against the rest. None is the split with a branch for each.
        splits: dict[int | None, list[list[int]]] = {None: tallies}
        value = None
        if measure == "gini" and values > 2:
            value = dice.below(values)
            splits.update({each: set_apart(tallies, each) for each in range(values)})
        rivals = [Method().work(measure, Counts(parts)) for each, parts in splits.items() if each != value]
        if slips_show(measure, Counts(splits[value]), rivals):
            return tallies, value


def set_apart(tallies: list[list[int]], value: int) -> list[list[int]]:
    rest = [tally for each, tally in enumerate(tallies) if each != value]
    return [tallies[value], [sum(column) for column in zip(*rest, strict=True)]]


def for_split(dice: Dice, measure: str) -> DrawnRows:
    """The counts are drawn first, since few are fair, and the other features are then filled in."""
    features = some_features(dice, 3)
    tickets = []
    for position, feature in enumerate(features):
        tickets += [position] * _ODDS_BY_VALUES[VALUES[feature]]
    asked = dice.choice(tickets)
    while True:
        tallies, value = _fair_counts(dice, measure, VALUES[features[asked]])
        counts = Counts(tallies if value is None else set_apart(tallies, value))
        for _ in range(10):
            rows = fill_rows(dice, features, asked, tallies)
            scores = [Method().work(measure, counts_of(rows, position)) for position in range(3)]
            ranked = all(abs(one - other) > MARGIN for one, other in combinations(scores, 2))
            rivals = scores[:asked] + scores[asked + 1 :]
            if ranked and _uses_every_value(features, rows) and slips_show(measure, counts, rivals):
                return DrawnRows(features, rows, asked=asked, value=value)


def cuts_of(rows: Sequence[Row]) -> list[Counts]:
    """The count table at each threshold of rows that all differ in their one numeric feature."""
    ordered = sorted(rows)
    classes = classes_in(rows)
    sides = [(ordered[:cut], ordered[cut:]) for cut in range(1, len(rows))]
    return [Counts([tally_of(low, classes), tally_of(high, classes)]) for low, high in sides]


def for_threshold(dice: Dice, story: Story) -> DrawnRows:
    while True:
        rows = draw_numbers(dice, story, dice.between(8, 12))
        cuts = cuts_of(rows)
        gains = [Method().work("information_gain", counts) for counts in cuts]
        best = cuts[gains.index(max(gains))]
        low_share, high_share = map(_better_share, best.parts)
        is_more_better = story.numbers.step > 0
        is_plausible = (low_share < high_share) == is_more_better
        rivals = sorted(gains)[:-1]
        if is_plausible and min(best.sizes) > 1 and slips_show("information_gain", best, rivals):
            return DrawnRows([NUMERIC], rows)


def for_missing(dice: Dice) -> DrawnRows:
    """Rows with gaps in the first of two features."""
    features = some_features(dice, 2)
    while True:
        tallies, _ = _fair_counts(dice, "information_gain", VALUES[features[0]])
        gaps = [(GAP, dice.below(VALUES[features[1]])) for _ in range(dice.between(2, 4))]
        rows = [*fill_rows(dice, features, 0, tallies), *(Row(cells, dice.below(2)) for cells in gaps)]
        rivals = [gain_of(rows, 0), gain_of(rows, 1)]  # with the gap as a value, and of the other feature
        are_distinct = abs(rivals[0] - rivals[1]) > SLIP_MARGIN
        if len(rows) > 18 or not are_distinct or not _uses_every_value(features, rows):
            continue
        if slips_show("information_gain", Counts(tallies, len(gaps)), rivals):
            return DrawnRows(features, dice.shuffled(rows))


def squares_of(amounts: Sequence[int | Fraction]) -> Fraction:
    return sum(amount**2 for amount in amounts) - Fraction(sum(amounts) ** 2) / len(amounts)


def squares_by_cut(amounts: Sequence[int | Fraction]) -> dict[int, Fraction]:
    """The squared error of each split of the targets of ordered rows, by the number on its low side."""
    return {cut: squares_of(amounts[:cut]) + squares_of(amounts[cut:]) for cut in range(1, len(amounts))}


def for_regression(dice: Dice, story: Story) -> DrawnRows:
    """Six rows whose best threshold is clear, with two or more on each side. `value` is the cut."""
    while True:
        rows = draw_amounts(dice, story, 6)
        squares = squares_by_cut([row.outcome for row in rows])
        best, second = sorted(squares, key=squares.__getitem__)[:2]
        varied = all(len({row.outcome for row in side}) > 1 for side in (rows[:best], rows[best:]))
        # A whole or half answer could be the threshold too, or half of the error before the split.
        if varied and squares[second] > squares[best] + 1 and squares[best].denominator > 2:
            return DrawnRows([NUMERIC], rows, AMOUNT, value=best)


def for_boosting(dice: Dice, story: Story) -> tuple[DrawnRows, float, int]:
    """Rows as for a regression split, a rate, and the position of the row that is asked about."""
    while True:
        drawn = for_regression(dice, story)
        amounts = [row.outcome for row in drawn.rows]
        cut = drawn.value or 0
        asked = dice.below(len(drawn.rows))
        side = amounts[:cut] if asked < cut else amounts[cut:]
        start = Fraction(sum(amounts), len(amounts))
        # A leaf's value near 0, or near the start, would let a slip give the answer.
        if 1 < abs(Fraction(sum(side), len(side)) - start) < start - 1:
            return drawn, dice.choice(RATES), asked


class Stump(NamedTuple):
    """Its weighted error in hundredths, the number of rows below its threshold, and those it misses."""

    error: int
    cut: int
    missed: list[int]


def weighted_stump(dice: Dice, rows: Sequence[Row]) -> tuple[list[int], Stump] | None:
    """Weights in hundredths for ordered rows, and the best stump under them, if it is clear and telling."""
    weights = [dice.between(4, 20) for _ in rows[1:]]
    weights = dice.shuffled([*weights, 100 - sum(weights)])
    if not 4 <= min(weights) <= max(weights) <= 25:
        return None
    stumps = []
    for cut, low_class in product(range(len(rows)), (0, 1)):  # a cut of 0 is a single leaf
        predicted = [low_class] * cut + [1 - low_class] * (len(rows) - cut)
        missed = [at for at, row in enumerate(rows) if row.outcome != predicted[at]]
        stumps.append(Stump(sum(weights[at] for at in missed), cut, missed))
    best, second = sorted(stumps)[:2]
    # With one row missed the answer is always 1/2, and an error near 1/2 hides the lack of normalising.
    telling = len(best.missed) == 2 and best.error <= 30 and len({weights[at] for at in best.missed}) == 2
    if best.cut and second.error > best.error + 2 and telling:
        return weights, best
    return None


def for_adaboost(dice: Dice, story: Story) -> tuple[list[Row], list[int], Stump]:
    """Eight rows in order, their weights in hundredths, and the stump that is clearly the best under them."""
    while True:
        rows = sorted(draw_numbers(dice, story, 8))
        weighted = weighted_stump(dice, rows)
        if weighted is not None:
            return rows, *weighted


@dataclass(frozen=True)
class _Node:
    tally: list[int]
    position: int = -1
    branches: dict[int, "_Node"] = field(default_factory=dict)

    @property
    def majority(self) -> int:
        return self.tally.index(max(self.tally))

    @property
    def is_plausible(self) -> bool:
        return _is_plausible({value: branch.tally for value, branch in self.branches.items()})

    def tests(self) -> Iterator["_Node"]:
        if self.branches:
            yield self
        for branch in self.branches.values():
            yield from branch.tests()


def _clear_tree(rows: Sequence[Row]) -> _Node | None:
    """The ID3 tree, if all its leaves are pure and every choice in it is clear."""
    tally = tally_of(rows)
    if not min(tally):
        return _Node(tally)
    gains = [gain_of(rows, each) for each in range(len(rows[0].cells))]
    second, best = sorted(gains)[-2:]
    if best - second <= MARGIN:
        return None
    position = gains.index(best)
    branches = {}
    for value, group in _groups(rows, position).items():
        branch = _clear_tree(group)
        if branch is None:
            return None
        branches[value] = branch
    return _Node(tally, position, branches)


def short_tree(rows: Sequence[Row]) -> _Node | None:
    """The same, if it has two or three tests, all of different features."""
    tree = _clear_tree(rows)
    if tree is None:
        return None
    tested = [node.position for node in tree.tests()]
    return tree if 2 <= len(set(tested)) == len(tested) <= 3 else None


def _small_tree(features: Sequence[int], rows: Sequence[Row]) -> _Node | None:
    """The same, if it also makes sense in a story."""
    if not _uses_every_value(features, rows):
        return None
    tree = short_tree(rows)
    if tree is None or not tree.is_plausible:
        return None
    return tree


def for_id3(dice: Dice) -> DrawnRows:
    features = some_features(dice, 4)
    while True:
        rows = draw_rows(dice, features, dice.between(10, 14), 10)
        tree = _small_tree(features, rows)
        if tree and all(node.is_plausible for node in tree.tests()):
            return DrawnRows(features, rows)


class _Marks(NamedTuple):
    """How many rows a subtree gets right."""

    grown: int  # of the validation rows, as it was grown
    pruned: int  # of those, once it is pruned
    leaf: int  # of those, if it is cut back to one leaf
    training: int  # of the training rows, once it is pruned


def _marks(node: _Node, rows: Sequence[Row]) -> _Marks | None:
    """None if a decision is tied, or a row has no branch to follow."""
    leaf = sum(row.outcome == node.majority for row in rows)
    if not node.branches:
        return _Marks(leaf, leaf, leaf, max(node.tally))
    groups = _groups(rows, node.position)
    below = [_marks(branch, groups.get(value, [])) for value, branch in node.branches.items()]
    known = [marks for marks in below if marks]
    if len(known) < len(below) or not groups.keys() <= node.branches.keys():
        return None
    grown, pruned, _, training = map(sum, zip(*known, strict=True))
    if pruned == leaf:
        return None
    if leaf > pruned:
        return _Marks(grown, leaf, leaf, max(node.tally))
    return _Marks(grown, pruned, leaf, training)


def for_pruning(dice: Dice) -> DrawnRows:
    features = some_features(dice, 3)
    while True:
        training = dice.between(10, 12)
        held_out = dice.between(7, 8)
        rows = draw_rows(dice, features, training + held_out, 50)
        validation = rows[training:]
        rows = rows[:training]
        tree = _small_tree(features, rows)
        if tree is None or any(node.tally[0] == node.tally[1] for node in tree.tests()):
            continue
        marks = _marks(tree, validation)
        # The answer must not be that of the grown tree, of one leaf, or of a tree with no errors.
        if marks is None or not max(marks.grown, marks.leaf) < marks.pruned < held_out:
            continue
        accuracy = marks.pruned / held_out
        training_accuracy = marks.training / training
        if accuracy > 0.5 and abs(training_accuracy - accuracy) > MARGIN:
            return DrawnRows(features, rows, validation=validation)


def _least_loss(node: _Node, alpha: float) -> tuple[float, list[list[int]]] | None:
    """The loss of the best subtree and the tallies of its leaves, or None if a decision is close."""
    as_leaf = sum(node.tally) * Method().work("entropy", Counts([node.tally])) + alpha
    below = [_least_loss(branch, alpha) for branch in node.branches.values()]
    if not below:
        return as_leaf, [node.tally]
    known = list(filter(None, below))
    kept = sum(loss for loss, _ in known)
    if len(known) < len(below) or abs(kept - as_leaf) < 5 * MARGIN:
        return None
    if as_leaf < kept:
        return as_leaf, [node.tally]
    return kept, [leaf for _, leaves in known for leaf in leaves]


class Pruned(NamedTuple):
    """The best subtree for an α: its loss, and the tallies of its leaves."""

    alpha: float
    loss: float
    leaves: list[list[int]]


def partly_pruned(dice: Dice, tree: _Node) -> Pruned | None:
    """The first of three α's that prunes some of the tree, but not its root."""
    for _ in range(3):
        alpha = dice.between(10, 60) / 10
        best = _least_loss(tree, alpha)
        if best is None:
            continue
        loss, leaves = best
        has_a_mixed_leaf = any(min(leaf) > 0 for leaf in leaves)
        if len(leaves) > 1 and has_a_mixed_leaf:
            return Pruned(alpha, loss, leaves)
    return None


def for_loss(dice: Dice) -> tuple[DrawnRows, Pruned]:
    features = some_features(dice, 3)
    while True:
        rows = draw_rows(dice, features, dice.between(11, 13), 30)
        tree = _small_tree(features, rows)
        if tree is None:
            continue
        pruned = partly_pruned(dice, tree)
        if pruned is not None:
            return DrawnRows(features, rows), pruned
