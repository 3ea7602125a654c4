"""Everything in which Weka's J48 departs from the textbook's C4.5: its splitter, its collapse, and its
error-based pruning with subtree raising.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from .arrays import Bools, Floats, Ints, Objects, starts, take_if_any
from .batch import Batch
from .flow import Flow, descend
from .matrix import Matrix
from .nodes import LEAF, Nodes, Stop
from .pairs import Pairs
from .prune import TrainingCost, Verdicts
from .search import Scores
from .splits import LevelSplits, Splits
from .splitter import Splitter

TOLERANCE = 1e-6  # Weka takes numbers closer than this as equal
WINDOW = 100 * TOLERANCE  # cuts further below the best than this cannot affect which one is kept
LEAST_STEP = 1e-5  # between the values on either side of a cut
MEAN_ALLOWANCE = 1e-3  # how far below the mean an eligible gain may be
MANY_VALUES = 0.3  # values per training row, from which a feature stays out of the mean
LARGEST_LEAST_SIDE = 25  # a side of a cut never needs more rows than this, unless `min_leaf` does
COLLAPSE_ALLOWANCE = 1e-3  # a subtree stays only if it makes this many fewer errors than a leaf
PRUNING_ALLOWANCE = 0.1  # the smaller tree wins unless it is expected to make this many more errors


class J48(Splitter):
    """Weka's rules of growth. It never settles a close call exactly, and ties go by the table's order."""

    class_tolerance = TOLERANCE
    keeps_empty_branches = True
    weights_must_average_one = True
    counts_every_cut = True
    needs_mixed_rows = False

    def stops(self, counts: Floats, rows: Floats, pure: Bools, depth: int) -> Ints:
        errors = counts.sum(axis=1) - counts.max(axis=1)
        # Where several reasons hold, the last is the one given.
        stop = np.full(len(rows), Stop.NOT)
        stop[rows < 2 * self.settings.min_leaf - TOLERANCE] = Stop.TOO_LIGHT
        stop[errors < TOLERANCE] = Stop.PURE
        stop[rows == 0] = Stop.EMPTY
        return stop

    def window(self, batch: Batch) -> Floats:
        return WINDOW * batch.weight

    def allows_branches(self, pairs: Pairs, pair: Ints, rows: Floats) -> Bools:
        return rows >= self.settings.min_leaf - TOLERANCE

    def allows_cuts(self, pairs: Pairs, pair: Ints, smaller_side: Floats, between: Ints) -> Bools:
        """Each side needs a tenth of the rows per class, within limits, and the values must be apart."""
        matrix = pairs.batch.matrix
        min_leaf = self.settings.min_leaf
        # These are by pair.
        tenth = 0.1 * pairs.known.rows / matrix.classes
        least_side = np.where(tenth <= min_leaf + TOLERANCE, min_leaf, np.minimum(tenth, LARGEST_LEAST_SIDE))
        has_rows_for_two_sides = _known_instances(pairs) >= 2 * least_side - TOLERANCE

        low, high = matrix.features.numbers(pairs.feature.take(pair), between)
        allowed: Bools = has_rows_for_two_sides[pair]
        allowed &= smaller_side >= least_side[pair] - TOLERANCE
        allowed &= low + LEAST_STEP < high
        return allowed

    def allows_multiway(self, branches: Ints, allowed_branches: Ints) -> Bools:
        """Only two of the branches need be large enough."""
        return allowed_branches >= 2

    def choose(self, batch: Batch, scores: Scores, level: LevelSplits, number_in_level: Ints) -> Ints:
        choice = choice_of(batch, scores)
        choice.scores.record(choice.winner, choice.stop == Stop.NOT, level, number_in_level)
        return choice.stop

    def thresholds(self, matrix: Matrix, features: Ints, between: Ints) -> tuple[Floats, Objects]:
        """The largest value in the whole table that is not above the midpoint of the cut."""
        low, high = matrix.features.numbers(features, between)
        middle = low / 2 + high / 2 + TOLERANCE
        code = between[1] - 1  # the highest that is still on the low side
        for feature in np.unique(features).tolist():
            own = features == feature
            last_up_to_middle = matrix.features[feature].numbers.searchsorted(middle[own], "right") - 1
            code[own] = np.minimum(code[own], last_up_to_middle)
        return matrix.features.numbers(features, code), np.full(len(features), None, dtype=object)


def _known_instances(pairs: Pairs) -> Floats:
    """By pair: its known rows as Weka counts them here, where a share of a row is a whole one."""
    count = pairs.batch.matrix.count
    if pairs.has_gaps:
        known, _ = pairs.known_entries
        return np.bincount(known.flow.node, take_if_any(count, known.flow.row), len(pairs))
    flow = pairs.batch.flow
    return np.bincount(flow.node, take_if_any(count, flow.row)).take(pairs.node)


def many_valued(matrix: Matrix) -> Bools:
    """By feature: whether it has so many values that it stays out of the mean gain. Not all of them can."""
    columns = matrix.features
    many: Bools = ~columns.is_numeric & (columns.sizes >= MANY_VALUES * matrix.rows - TOLERANCE)
    if many.all():
        return np.zeros_like(many)
    return many


@dataclass(frozen=True, eq=False)
class Choice:
    """J48's choice at the nodes of a batch."""

    scores: Scores  # with the cut that is kept as each feature's option
    gain: Floats  # features × nodes: per row, with the charge for cuts taken off
    ratio: Floats  # features × nodes
    valid: Bools  # features × nodes: whether the feature has a split to offer
    mean: Floats  # by node: the mean gain
    eligible: Bools  # features × nodes: valid, and with about the mean gain or more
    winner: Ints  # by node
    stop: Ints  # by node


def choice_of(batch: Batch, scores: Scores) -> Choice:
    """The best gain ratio among the features that have at least the mean gain."""
    scores = _with_kept_cuts(batch, scores)
    valid = scores.gain > -np.inf
    gain = np.where(scores.gain < TOLERANCE, 0, scores.gain)

    # Naming one cut out of many takes bits, which are charged against its gain.
    numeric = batch.matrix.features.is_numeric
    gain[numeric] -= np.log2(np.maximum(scores.tried[numeric], 1))
    valid[numeric] &= gain[numeric] >= TOLERANCE * batch.weight

    information = scores.split_information
    ratio = np.where(valid & (information >= TOLERANCE), gain / np.maximum(information, TOLERANCE), 0)
    gain /= batch.weight

    averaged = valid & ~many_valued(batch.matrix)[:, None]
    mean = (gain * averaged).sum(axis=0) / np.maximum(averaged.sum(axis=0), 1)
    eligible = valid & averaged.any(axis=0) & (gain >= mean - MEAN_ALLOWANCE)
    winner, best_ratio = _best_feature(ratio, eligible)

    stop = np.full(batch.size, Stop.NO_CANDIDATE)
    stop[eligible.any(axis=0)] = Stop.MIN_GAIN
    stop[best_ratio > 0] = Stop.NOT
    return Choice(scores, gain, ratio, valid, mean, eligible, winner, stop)


def _with_kept_cuts(batch: Batch, scores: Scores) -> Scores:
    """Where a numeric feature lists several cuts, the scores of the one that Weka keeps."""
    option = scores.option.copy()
    gain = scores.gain.copy()
    information = scores.split_information.copy()
    has_several = batch.matrix.features.is_numeric[:, None] & (scores.listed > 1)
    for feature, node in np.argwhere(has_several).tolist():
        splits = scores.splits_at(feature, node)
        kept = _kept_cut(splits, option[feature, node], scores.listed[feature, node], batch.weight[node])
        option[feature, node] = kept
        gain[feature, node] = splits.gain[kept]
        information[feature, node] = splits.split_information[kept]
    return replace(scores, option=option, gain=gain, split_information=information)


def _kept_cut(splits: Splits, first: int, listed: int, weight: float) -> int:
    """Going upwards, a cut replaces the one held only if it is clearly better."""
    gains = splits.gain[first : first + listed].tolist()
    clearly = float(TOLERANCE * weight)
    kept = 0
    for option, gain in enumerate(gains):
        if gain > gains[kept] + clearly:
            kept = option
    return first + kept


def _best_feature(ratio: Floats, eligible: Bools) -> tuple[Ints, Floats]:
    """By node: the winner and its ratio. A feature too replaces the one held only if it is clearly better."""
    features, nodes = ratio.shape
    winner = np.zeros(nodes, dtype=np.intp)
    best = np.zeros(nodes)
    for feature in range(features):
        better = eligible[feature] & (ratio[feature] > best + TOLERANCE)
        winner[better] = feature
        best[better] = ratio[feature, better]
    return winner, best


def collapse(nodes: Nodes) -> Verdicts:
    """Undo every subtree that gets no more training rows right than a leaf would."""
    as_leaf = TrainingCost(nodes, None).floats
    as_subtree = nodes.summed_over_leaves(as_leaf)
    useless = ~nodes.is_leaf & (as_subtree >= as_leaf - COLLAPSE_ALLOWANCE)
    return Verdicts(as_leaf, as_subtree, nodes.leaves_below, pruned=useless, tied=useless)


def estimated_errors(weight: Floats, errors: Floats, confidence: float) -> Floats:
    """By leaf: the errors that it is expected to make, which are those that it made and some extra.

    From one error on, that is Wilson's upper limit. With none it is the binomial limit, and between the two
    it lies on a straight line.
    """
    if confidence > 0.5:
        return errors
    n = np.maximum(weight, 1e-100)
    extra_from_one = _extra_by_wilson(n, np.maximum(errors, 1), confidence)
    extra_at_none = n * (1 - confidence ** (1 / n))
    extra_below_one = extra_at_none + errors * (extra_from_one - extra_at_none)
    extra = np.where(errors < 1, extra_below_one, extra_from_one)
    return np.where(weight > 0, errors + extra, 0)


def _extra_by_wilson(n: Floats, errors: Floats, confidence: float) -> Floats:
    """How far Wilson's upper limit, with its continuity correction, is above the errors in n rows."""
    z = NormalDist().inv_cdf(1 - confidence)
    rate = np.minimum((errors + 0.5) / n, 1)
    spread = np.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))
    upper_rate = (rate + z * z / (2 * n) + z * spread) / (1 + z * z / n)
    nearly_all_wrong = errors + 0.5 >= n
    extra: Floats = np.where(nearly_all_wrong, np.maximum(n - errors, 0), n * upper_rate - errors)
    return extra


class Review(NamedTuple):
    """One decision in pruning. `node` and `child` are the nodes whose tests stood there at the time."""

    node: int
    child: int  # the heaviest
    weight: float
    errors: float
    # The estimated errors if the node becomes a leaf, stays as it is, or gives way to its heaviest branch.
    as_leaf: float
    as_subtree: float
    as_branch: float
    action: Literal["leaf", "raise", "keep"]


def prune_and_raise(matrix: Matrix, nodes: Nodes, confidence: float) -> tuple[Nodes, Ints, list[Review]]:
    """The pruned tree, where each of its nodes came from, and the decisions in the order made.

    From the bottom up, each node becomes a leaf, or is replaced by its heaviest branch, or stays.
    """
    tree = _BeingPruned(matrix, nodes, confidence)
    # The entries of each level that is still to be reviewed, with the deepest last.
    waiting = list(tree.send(Flow.at_root(matrix.canonical_rows())))
    while waiting:
        at_raised_nodes = tree.review(waiting.pop())
        if len(at_raised_nodes):
            # A raised subtree has new rows, so it is pruned again from its bottom before anything above.
            levels = list(tree.send(at_raised_nodes))
            tree.recount(Flow.join(levels))
            waiting.extend(levels)
    pruned, origin = replace(nodes, counts=tree.counts, row_counts=tree.row_counts).rewired(tree.source)
    return pruned, origin, tree.reviews


class _BeingPruned:
    """A tree whose nodes keep their numbers while it changes.

    Each node has the test and the children of its `source`. That is the node itself at first, LEAF once it is
    pruned, and the source of its heaviest child once that child is raised.
    """

    def __init__(self, matrix: Matrix, nodes: Nodes, confidence: float) -> None:
        self.matrix = matrix
        self.nodes = nodes
        self.confidence = confidence
        self.reviews: list[Review] = []
        # The rest is by node.
        self.source = np.where(nodes.is_leaf, LEAF, np.arange(len(nodes)))
        self.expected = np.zeros(len(nodes))  # the estimated errors of its subtree, as pruned so far
        self.counts = nodes.counts.copy()
        if matrix.has_gaps:
            self.counts = self.counts.astype(float)  # raising may share rows that were whole
        self.row_counts = None
        if nodes.row_counts is not None:
            self.row_counts = nodes.row_counts.copy()

    def send(self, flow: Flow) -> Iterator[Flow]:
        """The entries at each level from here down, with the shares of those with gaps worked out anew."""
        questions = self.nodes.questions
        while len(flow):
            yield flow
            flow = flow.moved(self.source[flow.node])
            flow = flow[flow.node != LEAF]
            branch = questions.answer(self.matrix.cells, flow.row, flow.node)
            flow = descend(flow, branch, self.nodes.first, questions.width, self.matrix)

    def recount(self, flow: Flow) -> None:
        """Give the nodes that these entries are at the counts of these entries."""
        counts = flow.class_counts(self.matrix, len(self.nodes))
        reached = counts.any(axis=1)
        self.counts[reached] = counts[reached]
        if self.row_counts is not None:
            rows = np.bincount(flow.node, flow.rows(self.matrix), len(self.nodes))
            self.row_counts[reached] = rows[reached]

    def review(self, flow: Flow) -> Flow:
        """Decide about the nodes of one level. It gives the entries of those that had a branch raised."""
        level = np.flatnonzero(np.bincount(flow.node))
        self.expected[level] = self._estimate(self.counts[level])
        inner = level[self.source[level] != LEAF]
        flow = flow[self.source[flow.node] != LEAF]
        if not len(inner):
            return flow

        # The arrays from here on go with `inner`, and the children of those nodes lie end to end.
        width = self.nodes.questions.width[self.source[inner]]
        children = self.nodes.children_of(self.source[inner])
        heaviest = self._heaviest(children, width)
        as_leaf = self.expected[inner]
        as_subtree = np.add.reduceat(self.expected[children], starts(width))
        as_branch = self._estimate_if_raised(flow, inner, heaviest)
        is_pruned = as_leaf <= np.minimum(as_subtree, as_branch) + PRUNING_ALLOWANCE + TOLERANCE
        is_raised = ~is_pruned & (as_branch <= as_subtree + PRUNING_ALLOWANCE + TOLERANCE)

        action = np.select([is_pruned, is_raised], ["leaf", "raise"], "keep")
        weight = self.counts[inner].sum(axis=1)
        errors = weight - self.counts[inner].max(axis=1)
        node, child = self.source[inner], self.source[heaviest]
        columns = [node, child, weight, errors, as_leaf, as_subtree, as_branch, action]
        for fields in zip(*(column.tolist() for column in columns), strict=True):
            self.reviews.append(Review(*fields))

        self.expected[inner] = np.where(is_pruned, as_leaf, as_subtree)
        self.source[inner[is_pruned]] = LEAF
        self.source[inner[is_raised]] = child[is_raised]
        return flow[np.isin(flow.node, inner[is_raised])]

    def _estimate(self, counts: Floats) -> Floats:
        """The estimated errors of leaves with these counts, which are leaves × classes."""
        weight = counts.sum(axis=1)
        return estimated_errors(weight, weight - counts.max(axis=1), self.confidence)

    def _heaviest(self, children: Ints, width: Ints) -> Ints:
        """The heaviest of each family of `width` children. The last wins a tie."""
        first = starts(width)
        weight = self.counts[children].sum(axis=1)
        most = np.maximum.reduceat(weight, first)
        is_heaviest = weight >= most.repeat(width) - TOLERANCE
        return np.maximum.reduceat(np.where(is_heaviest, children, 0), first)

    def _estimate_if_raised(self, flow: Flow, inner: Ints, heaviest: Ints) -> Floats:
        """For each `inner` node, the estimated errors if all of its rows went down its `heaviest` branch."""
        at_heaviest = flow.moved(heaviest[np.searchsorted(inner, flow.node)])
        ends = Flow.join([level[self.source[level.node] == LEAF] for level in self.send(at_heaviest)])
        counts = ends.class_counts(self.matrix, len(self.nodes))
        leaves = np.flatnonzero(counts.any(axis=1))
        return np.bincount(self._subtree_of(heaviest)[leaves], self._estimate(counts[leaves]), len(inner))

    def _subtree_of(self, tops: Ints) -> Ints:
        """By node: the position in `tops` of the node that it is under. It means nothing for other nodes."""
        subtree = np.zeros(len(self.nodes), dtype=np.intp)
        subtree[tops] = np.arange(len(tops))
        level = tops
        while len(level):
            parents = level[self.source[level] != LEAF]
            sources = self.source[parents]
            level = self.nodes.children_of(sources)
            subtree[level] = subtree[parents].repeat(self.nodes.questions.width[sources])
        return subtree
