"""Growing trees one level at a time. `_grow` is the algorithm, and the rest is its steps and its callers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from . import draws
from .arrays import Bools, Groups, Ints, as_positions, offsets, sort_with_order, starts, take_if_any
from .batch import Batch, batches, most_entries, pieces
from .flow import Flow, descend
from .j48 import J48
from .levels import Contents, assembled, questions_for
from .matrix import MISSING, Matrix
from .nodes import LEAF, Nodes, Questions, Stop
from .search import Scores, Tick
from .settings import Settings
from .splits import LevelSplits, Split
from .splitter import Splitter

# A row with a gap goes down every branch, and thousands of branches multiply such rows past any memory.
MOST_SHARES = 20_000_000

Progress: TypeAlias = Callable[[float], None]  # is told what share of the rows has come to rest in leaves


class TooManySharesError(ValueError):
    """Its argument is the feature whose gaps would make more than MOST_SHARES."""


def _no_progress(share: float) -> None:
    pass


def splitter_for(settings: Settings) -> Splitter:
    if settings.select == "weka":
        return J48(settings)
    return Splitter(settings)


def threshold_of(matrix: Matrix, settings: Settings, split: Split) -> Decimal | None:
    return splitter_for(settings).threshold(matrix, split)


def grow(matrix: Matrix, settings: Settings, progress: Progress = _no_progress) -> Nodes:
    """The tree that grows from all the rows."""
    flow = Flow.at_root(matrix.canonical_rows())
    nodes, _ = _grow(matrix, settings, _Frontier.of_roots(flow, [settings.seed]), progress)
    return nodes


def grow_below(matrix: Matrix, settings: Settings, flow: Flow, depth: int) -> Nodes:
    """The subtree that grows from the rows at one node, which is `depth` levels below the root."""
    settings = replace(settings, root=None)
    if settings.max_depth is not None:
        settings = replace(settings, max_depth=settings.max_depth - depth)
    nodes, _ = _grow(matrix, settings, _Frontier.of_roots(flow, [settings.seed]), _no_progress)
    return nodes


def grow_together(
    matrix: Matrix, settings: Settings, flow: Flow, seeds: Sequence[int], progress: Progress
) -> list[Nodes]:
    """A tree for each seed, from the rows that `flow` puts at its root. Small trees are quicker together."""
    nodes, tree = _grow(matrix, settings, _Frontier.of_roots(flow, seeds), progress)
    sorted_trees, order = sort_with_order(tree)
    nodes_of_each_tree = np.split(order, Groups(sorted_trees).first[1:])
    return [nodes.take(own) for own in nodes_of_each_tree]


@dataclass(frozen=True, eq=False)
class _Frontier:
    """The deepest nodes so far, of all the trees that grow together. They are numbered from 0."""

    depth: int
    flow: Flow  # their entries: an entry is a row, or a share of one, at a node
    tree: Ints  # by node: the tree that it is in
    key: Ints  # by node: what it draws its features by

    @staticmethod
    def of_roots(flow: Flow, seeds: Sequence[int]) -> "_Frontier":
        return _Frontier(0, flow, np.arange(len(seeds)), np.array(seeds, dtype=np.uint64))

    @property
    def size(self) -> int:
        return len(self.tree)


class _Level(NamedTuple):
    """A finished level. Each part is by node."""

    questions: Questions
    stop: Ints
    contents: Contents
    tree: Ints


def _grow(matrix: Matrix, settings: Settings, frontier: _Frontier, progress: Progress) -> tuple[Nodes, Ints]:
    """The nodes of all the trees, level by level, and by node the tree that it is in."""
    splitter = splitter_for(settings)
    levels: list[_Level] = []
    while frontier.size:
        # Count what each node holds. Some are leaves at once: the pure ones, for instance.
        contents = Contents.of(matrix, frontier.flow, frontier.size)
        stop = _stops_without_search(matrix, splitter, contents, frontier.depth)
        is_open = stop == Stop.NOT
        if not is_open.any():
            levels.append(_Level(Questions.of_leaves(frontier.size), stop, contents, frontier.tree))
            break

        # Find the best split of each of the others. Those with none that is good enough are leaves too.
        tick = partial(progress, _share_in_leaves(levels, contents, is_open))
        frontier = _sorted_by_node(frontier, is_open)
        splits, stop = _best_splits(matrix, settings, frontier, stop, tick)
        frontier = _without_leaves(frontier, stop)
        questions = questions_for(matrix, splitter, splits, frontier.flow)
        levels.append(_Level(questions, stop, contents, frontier.tree))

        # Send the rows down the new branches.
        frontier = _children(matrix, settings, frontier, questions)
    return _joined(matrix, splitter, levels)


def _stops_without_search(matrix: Matrix, splitter: Splitter, contents: Contents, depth: int) -> Ints:
    stop = splitter.stops(contents.counts, contents.rows, contents.pure, depth)
    if not matrix.features:
        stop[stop == Stop.NOT] = Stop.NO_CANDIDATE
    return stop


def _share_in_leaves(levels_above: list[_Level], contents: Contents, is_open: Bools) -> float:
    at_roots = contents
    if levels_above:
        at_roots = levels_above[0].contents
    return float(1 - contents.rows[is_open].sum() / at_roots.rows.sum())


def _sorted_by_node(frontier: _Frontier, is_open: Bools) -> _Frontier:
    """The frontier with only its open nodes' entries, sorted by node. Every node keeps its number."""
    flow = frontier.flow
    # The entries of the other nodes are sorted to the end, and cut off there. Narrow keys are quick to move.
    last = frontier.size
    sort_key = np.where(is_open, np.arange(frontier.size), last).astype(np.min_scalar_type(last))
    sorted_keys, order = sort_with_order(sort_key.take(flow.node))
    kept = sorted_keys.searchsorted(sorted_keys.dtype.type(last))
    node = as_positions(sorted_keys[:kept])
    order = order[:kept]
    return replace(frontier, flow=Flow(node, flow.row.take(order), take_if_any(flow.share, order)))


def _best_splits(
    matrix: Matrix, settings: Settings, frontier: _Frontier, stop: Ints, tick: Tick
) -> tuple[LevelSplits, Ints]:
    """The splits of the nodes that have entries, and `stop` with the reasons of those that find none."""
    # A feature given for the root holds for the first level alone, so each level has a splitter of its own.
    if frontier.depth > 0:
        settings = replace(settings, root=None)
    elif settings.root is not None:
        settings = replace(settings, min_gain=Fraction(0))  # a given root is taken whatever its gain
    splitter = splitter_for(settings)

    splits = LevelSplits.blank(frontier.size)
    stop = stop.copy()
    for nodes, batch in batches(matrix, settings, frontier.flow):
        scores = _scores(splitter, batch, frontier.key.take(nodes), tick)
        stop[nodes] = splitter.choose(batch, scores, splits, nodes)
    return splits, stop


def _scores(splitter: Splitter, batch: Batch, keys: Ints, tick: Tick) -> Scores:
    """Score the features that a batch's nodes may test: a given root's, those that a forest draws, or all."""
    settings = splitter.settings
    features = len(batch.matrix.features)
    if settings.root is not None:
        draw = draws.only(settings.root, features, batch.size)
    elif settings.features_drawn:
        draw = draws.random_draws(keys, features, settings.features_drawn)
    else:
        return splitter.search(batch, tick)
    scores, _ = splitter.search_drawn(batch, draw, tick)
    return scores


def _without_leaves(frontier: _Frontier, stop: Ints) -> _Frontier:
    """The frontier with only the entries of the nodes that split. Every node keeps its number."""
    has_split = stop == Stop.NOT
    return replace(frontier, flow=frontier.flow[has_split.take(frontier.flow.node)])


def _children(matrix: Matrix, settings: Settings, parents: _Frontier, questions: Questions) -> _Frontier:
    # In pieces, the arrays of this step stay in the processor's cache.
    parts = pieces(parents.flow, most_entries(cells_per_entry=1, drawn=False))
    flow = _sent_down(matrix, questions, parts)
    tree = parents.tree.repeat(questions.width)
    key = parents.key.repeat(questions.width)
    if settings.features_drawn:
        key = draws.child_keys(key, offsets(questions.width))
    return _Frontier(parents.depth + 1, flow, tree, key)


def _sent_down(matrix: Matrix, questions: Questions, parts: list[Flow]) -> Flow:
    """The entries of the next level, from those of the nodes that have a test. No node is in two `parts`."""
    branches = [questions.answer(matrix.cells, part.row, part.node) for part in parts]
    if matrix.has_gaps:
        gaps = [part.node[branch == MISSING] for part, branch in zip(parts, branches, strict=True)]
        _refuse_too_many_shares(questions, np.concatenate(gaps))
    first_child = starts(questions.width)
    below = [
        descend(part, branch, first_child, questions.width, matrix)
        for part, branch in zip(parts, branches, strict=True)
    ]
    return Flow.join(below)


def _refuse_too_many_shares(questions: Questions, node_of_gap: Ints) -> None:
    """`node_of_gap` is by entry with a gap. Each would get a share on every branch of its node."""
    shares = questions.width[node_of_gap]
    if shares.sum(dtype=np.int64) > MOST_SHARES:
        shares_by_feature = np.bincount(questions.feature[node_of_gap], shares)
        raise TooManySharesError(int(shares_by_feature.argmax()))


def _joined(matrix: Matrix, splitter: Splitter, levels: list[_Level]) -> tuple[Nodes, Ints]:
    questions = Questions.join([level.questions for level in levels])
    stop = np.concatenate([level.stop for level in levels])
    nodes = assembled(matrix, questions, stop, [level.contents for level in levels])
    tree = np.concatenate([level.tree for level in levels])
    return replace(nodes, class_tolerance=splitter.class_tolerance), tree


def counted(matrix: Matrix, questions: Questions, stop: Ints) -> Nodes:
    """A tree whose tests are given, with the training rows sent down it and counted.

    A row whose value has no branch stops there. If all of a node's rows have a gap, they go down in equal
    shares. The nodes must be numbered level by level, as a grown tree's are.
    """
    flow = Flow.at_root(matrix.canonical_rows())
    levels = []
    level = np.arange(1)  # the numbers of its nodes in the whole tree
    while len(level):
        levels.append(Contents.of(matrix, flow, len(level)))
        is_leaf = questions.feature[level] == LEAF
        asked = questions.take(level, is_leaf)
        flow = _sent_down(matrix, asked, [flow[~is_leaf.take(flow.node)]])
        level = level[-1] + 1 + np.arange(asked.width.sum())
    nodes = assembled(matrix, questions, stop, levels)
    if nodes.mean is None:
        return nodes
    # A node that no row reaches takes the mean of the nearest above it that has rows.
    return replace(nodes, mean=nodes.mean[nodes.predictor])
