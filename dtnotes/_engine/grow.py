"""Growing trees one level at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Bools, Floats, Ints, distinct, ranges, run_starts, sort_with_order, starts
from .batch import Batch, mean_and_error, most_entries
from .flow import Flow, descend
from .j48 import J48
from .matrix import MISSING, Matrix
from .nodes import LEAF, Nodes, Questions, Stop
from .settings import Settings
from .splits import LevelSplits, Split
from .splitter import Splitter, child_keys, drawn_turns

# A row with a gap goes down every branch, and thousands of branches multiply such rows past any memory.
MOST_SHARES = 20_000_000

Progress: TypeAlias = Callable[[float], None]  # is told what share of the rows has come to rest in leaves


class TooManySharesError(ValueError):
    """Its argument is the feature whose gaps would make more than MOST_SHARES."""


def splitter_for(settings: Settings) -> Splitter:
    return (J48 if settings.select == "weka" else Splitter)(settings)


def threshold_of(matrix: Matrix, settings: Settings, split: Split) -> Decimal | None:
    return splitter_for(settings).threshold(matrix, split)


def grow(matrix: Matrix, settings: Settings, progress: Progress = lambda share: None) -> Nodes:
    return _grow(matrix, settings, Flow.at_root(matrix.canonical_rows()), [settings.seed], progress)[0]


def grow_below(matrix: Matrix, settings: Settings, flow: Flow, depth: int) -> Nodes:
    """The subtree that grows from the rows at one node, which is so far below the root."""
    left = None if settings.max_depth is None else settings.max_depth - depth
    return _grow(matrix, replace(settings, max_depth=left, root=None), flow, [settings.seed], lambda _: None)[
        0
    ]


def grow_together(
    matrix: Matrix, settings: Settings, flow: Flow, seeds: Sequence[int], progress: Progress
) -> list[Nodes]:
    """A tree for each seed, from the rows that `flow` puts at its root. Small trees are quicker together."""
    nodes, tree = _grow(matrix, settings, flow, seeds, progress)
    sorted_trees, order = sort_with_order(tree)
    return [nodes.take(kept) for kept in np.split(order, np.flatnonzero(run_starts(sorted_trees))[1:])]


def _grow(
    matrix: Matrix, settings: Settings, flow: Flow, seeds: Sequence[int], progress: Progress
) -> tuple[Nodes, Ints]:
    """The nodes of all the trees, level by level, and which tree each belongs to."""
    levels: list[tuple[Questions, Ints, _Totals, Ints]] = []
    tree, keys, features = np.arange(len(seeds)), np.array(seeds, dtype=np.uint64), len(matrix.features)
    while size := len(tree):
        forced = None if levels else settings.root
        splitter = splitter_for(
            settings if forced is None else replace(settings, min_gain=0 * settings.min_gain)
        )
        totals, level = _Totals.of(matrix, flow, size), LevelSplits.blank(size)
        stop = splitter.stops(totals.counts, totals.rows, totals.pure, len(levels))
        if not features:
            stop[stop == Stop.NOT] = Stop.NO_CANDIDATE
        if not (is_open := stop == Stop.NOT).any():
            levels.append((Questions.of_leaves(size), stop, totals, tree))
            break

        at_roots = levels[0][2] if levels else totals
        tick = partial(progress, 1 - totals.rows[is_open].sum() / at_roots.rows.sum())
        searched, order = sort_with_order(np.where(is_open, np.arange(size), size).take(flow.node))
        searched = searched[: searched.searchsorted(size)]
        flow = Flow(
            searched,
            flow.row.take(order := order[: len(searched)]),
            flow.share if flow.share is None else flow.share.take(order),
        )
        for nodes, batch in _batches(matrix, settings, flow):
            turn = None
            if forced is not None:
                turn = np.where(np.arange(features) == forced, 0, -1)[:, None]
            elif settings.features_drawn:
                turn = drawn_turns(keys.take(nodes), features, settings.features_drawn)
            stop[nodes] = splitter.choose(batch, splitter.search(batch, turn, tick)[0], level, nodes)

        flow = flow[(stop == Stop.NOT).take(flow.node)]
        questions = _questions(matrix, splitter, level, flow)
        levels.append((questions, stop, totals, tree))
        flow = _next_level(matrix, questions, flow, starts(questions.width))
        tree = tree.repeat(questions.width)
        if settings.features_drawn:
            keys = child_keys(keys.repeat(questions.width), ranges(0 * questions.width, questions.width))

    all_questions, stops, all_totals, trees = zip(*levels, strict=True)
    grown = _nodes(matrix, Questions.join(all_questions), np.concatenate(stops), all_totals)
    return replace(grown, slack=splitter.class_slack), np.concatenate(trees)


def counted(matrix: Matrix, questions: Questions, stop: Ints) -> Nodes:
    """A tree whose tests are given, with the training rows sent down it and counted.

    A row whose value has no branch stops there. If all of a node's rows have a gap, they go down in equal
    shares.
    """
    flow, first, size, totals = Flow.at_root(matrix.canonical_rows()), 0, 1, []
    while size:
        totals.append(_Totals.of(matrix, flow, size))
        level = np.arange(first, first + size)
        asked = questions.take(level, questions.feature[level] == LEAF)
        flow = _next_level(matrix, asked, flow[asked.feature.take(flow.node) != LEAF], starts(asked.width))
        first, size = first + size, int(asked.width.sum())
    nodes = _nodes(matrix, questions, stop, totals)
    return nodes if nodes.mean is None else replace(nodes, mean=nodes.mean[nodes.predictor])


class _Totals(NamedTuple):
    """What the nodes of a level hold, in relative weights."""

    counts: Floats  # nodes × classes
    rows: Floats
    pure: Bools
    moments: tuple[Floats, ...] = ()  # a regression's means and squared errors

    @staticmethod
    def of(matrix: Matrix, flow: Flow, size: int) -> "_Totals":
        moments = mean_and_error(matrix, flow, size) if matrix.regression else ()
        if moments:
            counts = np.bincount(flow.node, flow.weights(matrix), size)[:, None]
            counts = counts.astype(np.int64) if flow.share is None and matrix.weights.exact else counts
        else:
            counts = flow.class_counts(matrix, size)
        weighted = matrix.weights.relative is not None
        rows = np.bincount(flow.node, flow.rows(matrix), size) if weighted else counts.sum(axis=1)
        pure = moments[1] == 0 if moments else np.count_nonzero(counts, axis=1) == 1
        if counts.dtype.kind == "i":
            # The smallest type that holds them, which deep in a tree is one byte.
            counts = counts.astype(np.min_scalar_type(-int(counts.max()) - 1))
        return _Totals(counts, rows, pure, moments)


def _nodes(matrix: Matrix, questions: Questions, stop: Ints, levels: Sequence[_Totals]) -> Nodes:
    """The finished tree, in the table's own weights."""
    kind = np.result_type(np.int32, *(level.counts.dtype for level in levels))
    nodes = Nodes(questions, stop, np.concatenate([level.counts for level in levels], dtype=kind))
    unit = float(matrix.weights.unit)
    if matrix.regression:
        mean, error = map(np.concatenate, zip(*(level.moments for level in levels), strict=True))
        nodes = replace(nodes, mean=mean, error=error * unit)
    if matrix.weights.relative is None and unit == 1:
        return nodes
    rows = np.concatenate([level.rows for level in levels], dtype=float)
    return replace(nodes, counts=nodes.counts if unit == 1 else nodes.counts * unit, row_counts=rows)


def _next_level(matrix: Matrix, questions: Questions, flow: Flow, first: Ints) -> Flow:
    branch = questions.answer(matrix.cells, flow.row, flow.node)
    gaps_at = flow.node[branch == MISSING]
    if (shares := questions.width[gaps_at]).sum() > MOST_SHARES:
        raise TooManySharesError(int(np.bincount(questions.feature[gaps_at], shares).argmax()))
    return descend(flow, branch, first, questions.width, matrix)


def _batches(matrix: Matrix, settings: Settings, flow: Flow) -> Iterator[tuple[Ints, Batch]]:
    """Whole nodes at a time, renumbered from 0, with the numbers they had."""
    rows = most_entries(max(matrix.classes, len(matrix.features)), bool(settings.features_drawn))
    new_node = run_starts(flow.node)
    first = np.flatnonzero(new_node)
    bounds = first[run_starts(first // rows)].tolist()
    for start, end in zip(bounds, [*bounds[1:], len(flow)], strict=False):
        part, new = flow[start:end], new_node[start:end]
        yield part.node[new], Batch.of(matrix, settings.criterion, part.moved(np.cumsum(new) - 1))


def _questions(matrix: Matrix, splitter: Splitter, level: LevelSplits, flow: Flow) -> Questions:
    """The tests of a level. `flow` holds the rows of the nodes that split."""
    feature, size = level.feature, len(level.feature)
    cut, long_threshold = np.full(size, np.nan), np.full(size, None, dtype=object)
    numeric = np.append(matrix.features.is_numeric, False).take(feature)
    if len(at := np.flatnonzero(numeric)):
        cut[at], long_threshold[at] = splitter.thresholds(matrix, feature[at], level.between[:, at])

    by_subset = np.concatenate([np.zeros(0, dtype=np.int64), *level.edges])
    two_way = level.between[0] >= 0
    two_way[by_subset >> 33] = True
    by_value = (feature != LEAF) & ~numeric & ((level.between[0] >= 0) | ~two_way)
    node, code = _values_at(matrix, splitter, feature, by_value, flow)
    branch = ranges(np.zeros(size, dtype=np.int64), np.bincount(node, minlength=size))
    branch = np.where(two_way.take(node), code > level.between[0].take(node), branch)
    if len(by_subset):
        # In a tree of two-way splits, every branch is 0 or 1.
        edges = np.sort(np.concatenate([by_subset, (node << 32 | code) << 1 | branch]), kind="stable")
        node, code, branch = edges >> 33, edges >> 1 & 0xFFFFFFFF, edges & 1
    edges = np.bincount(node, minlength=size)
    return Questions(feature, np.where(two_way, 2, edges), long_threshold, cut, edges, code, branch)


def _values_at(
    matrix: Matrix, splitter: Splitter, feature: Ints, wanted: Bools, flow: Flow
) -> tuple[Ints, Ints]:
    """The pairs of a `wanted` node and a code of its feature that get a branch, in order."""
    sizes = np.append(matrix.features.sizes, 0).take(feature) * wanted
    if splitter.keeps_empty_branches or not wanted.any():
        return np.arange(len(sizes)).repeat(sizes), ranges(0 * sizes, sizes)
    asked, values = flow[wanted.take(flow.node)], sizes.max()
    cell = matrix.cells.take(feature.take(asked.node) * len(matrix) + asked.row).astype(np.int64)
    node, code = np.divmod(distinct((asked.node * values + cell)[cell != MISSING])[0], values)
    return node, code
