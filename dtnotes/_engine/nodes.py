"""A tree as flat arrays.

Nodes are numbered level by level, with each node's children side by side, so the number of branches
of each node is all it takes to know the shape.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from .arrays import Bools, Floats, Ints, ranges, starts
from .matrix import MISSING, UNSEEN
from .settings import TOLERANCE

LEAF = -1


class Stop(IntEnum):
    """Why a node is a leaf."""

    NOT = 0
    PURE = 1
    EMPTY = 2
    MAX_DEPTH = 3
    TOO_LIGHT = 4
    NO_CANDIDATE = 5
    MIN_GAIN = 6
    PRUNED = 7
    GIVEN = 8


class StrictThreshold(Decimal):
    """A given tree's threshold that itself takes the high side, so that its branches are "<" and "≥"."""


def float_cut(threshold: Decimal) -> float:
    """The largest float that, read as the decimal it prints as, takes a threshold's low side."""
    typed = Decimal(repr(cut := float(threshold)))
    is_low = typed < threshold if isinstance(threshold, StrictThreshold) else typed <= threshold
    return cut if is_low else math.nextafter(cut, -math.inf)


@dataclass(frozen=True, eq=False)
class Questions:
    """The question that each node asks. Categorical answers are listed as edges, sorted by node and code.

    A test of any kind may have an edge for MISSING, and then a row with a gap takes that branch alone.
    """

    feature: Ints  # or LEAF
    width: Ints  # the number of branches
    long_threshold: Floats  # a Decimal, or None where `cut` prints as the threshold
    cut: Floats  # a numeric test's threshold as a float; NaN for other tests
    edges: Ints  # how many edges each node has
    edge_code: Ints
    edge_branch: Ints

    @staticmethod
    def of_leaves(size: int) -> "Questions":
        none = np.zeros(size, dtype=np.int64)
        return Questions(none + LEAF, none, np.full(size, None), none + np.nan, none, none[:0], none[:0])

    @staticmethod
    def join(parts: Sequence["Questions"]) -> "Questions":
        return Questions(
            *(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Questions))
        )

    @cached_property
    def threshold(self) -> Floats:
        """Each numeric test's threshold, as a Decimal."""
        pairs = zip(self.long_threshold.tolist(), self.cut.tolist(), strict=True)
        return np.array([Decimal(repr(cut)) if long is None else long for long, cut in pairs], dtype=object)

    @cached_property
    def _first_edge(self) -> Ints:
        return starts(self.edges)

    @cached_property
    def _edge_keys(self) -> Ints:
        keys = np.repeat(np.arange(len(self.edges)) << 32, self.edges) + self.edge_code
        return np.append(keys, np.iinfo(np.int64).max)

    def take(self, nodes: Ints, leaf: Bools) -> "Questions":
        """The tests of these nodes, less those that are to be leaves."""
        edges = np.where(leaf, 0, self.edges[nodes])
        kept = ranges(self._first_edge[nodes], edges)
        return Questions(
            np.where(leaf, LEAF, self.feature[nodes]),
            np.where(leaf, 0, self.width[nodes]),
            self.long_threshold[nodes],
            np.where(leaf, np.nan, self.cut[nodes]),
            edges,
            self.edge_code[kept],
            self.edge_branch[kept],
        )

    def is_numeric(self, node: int) -> bool:
        return not math.isnan(self.cut[node])

    def codes(self, node: int, branch: int) -> list[int]:
        """The codes that take one branch of a categorical test."""
        span = slice(self._first_edge[node], self._first_edge[node] + self.edges[node])
        codes: list[int] = self.edge_code[span][self.edge_branch[span] == branch].tolist()
        return codes[codes[:1] == [MISSING] :]

    def gap_branch(self, node: int) -> int | None:
        """The one branch that a missing value takes, if the test has one."""
        edge = self._first_edge[node]
        return int(self.edge_branch[edge]) if self.edges[node] and self.edge_code[edge] == MISSING else None

    @cached_property
    def directs_gaps(self) -> bool:
        return bool((self.edge_code == MISSING).any())

    def answer(self, cells: Floats, rows: Ints, nodes: Ints) -> Ints:
        """The branch that each row takes at its node, or MISSING, or UNSEEN if there is none for it."""
        cell = cells.take(self.feature.take(nodes) * cells.shape[1] + rows)
        cut = self.cut.take(nodes)
        branch = (cell > cut).astype(np.int64)
        if cell.dtype.kind == "f":
            branch[np.isnan(cell)] = MISSING
        if len(self.edge_code):
            if self.directs_gaps:
                cut, cell = (
                    np.where(branch == MISSING, np.nan, cut),
                    np.where(branch == MISSING, MISSING, cell),
                )
            at = np.flatnonzero(np.isnan(cut))
            branch[at] = self._by_code(nodes.take(at), cell.take(at).astype(np.int64))
        return np.asarray(branch)

    def _by_code(self, nodes: Ints, code: Ints) -> Ints:
        if (table := self._branch_table) is not None:
            return np.asarray(
                table.take(nodes * table.shape[1] + np.minimum(code - UNSEEN, table.shape[1] - 1))
            )
        keys = (nodes << 32) + code
        edge = np.searchsorted(self._edge_keys, keys)
        found = self.edge_branch.take(edge, mode="clip")
        return np.where(self._edge_keys[edge] == keys, found, np.where(code == MISSING, code, UNSEEN))

    @cached_property
    def _branch_table(self) -> Ints | None:
        """Nodes × codes from UNSEEN up to one past the last, or None if there are too many codes for that."""
        if (codes := int(self.edge_code.max()) + 2 - UNSEEN) > 64:
            return None
        table = np.full((len(self.edges), codes), UNSEEN, dtype=np.int8)
        table[:, MISSING - UNSEEN] = MISSING
        table[np.arange(len(self.edges)).repeat(self.edges), self.edge_code - UNSEEN] = self.edge_branch
        return table


@dataclass(frozen=True, eq=False)
class Nodes:
    """`counts` is nodes × classes, in weight: count × weight × share, summed over the training rows.

    A regression has one class, and each node's mean and squared error.
    """

    questions: Questions
    stop: Ints
    counts: Floats
    mean: Floats | None = None
    error: Floats | None = None
    slack: float = 0  # classes whose weights are this close count as tied
    row_counts: Floats | None = None  # `rows`, if the rows were weighted
    label: Floats | None = None  # in a given tree: the class code or number that a leaf was given, or NaN
    cover: Floats | None = None  # Σ curvature, in a tree of boosting whose `mean` holds Newton steps

    def __len__(self) -> int:
        return len(self.stop)

    @cached_property
    def first(self) -> Ints:
        """Each node's first child."""
        return 1 + starts(self.questions.width)

    @cached_property
    def parent(self) -> Ints:
        """The root stands as its own parent."""
        return np.append(0, np.repeat(np.arange(len(self)), self.questions.width))

    @cached_property
    def is_leaf(self) -> Bools:
        return np.equal(self.questions.feature, LEAF)

    @cached_property
    def weight(self) -> Floats:
        return np.asarray(self.counts.sum(axis=1), dtype=float)

    @property
    def rows(self) -> Floats:
        """Each node's training rows, as count × share."""
        return self.weight if self.row_counts is None else self.row_counts

    @cached_property
    def levels(self) -> list[slice]:
        bounds = [0, 1]
        while bounds[-1] < len(self):
            bounds.append(int(self.first[bounds[-1]]))
        return [slice(*pair) for pair in pairwise(bounds)]

    @cached_property
    def predictor(self) -> Ints:
        """The node whose counts each node predicts from: itself, or the nearest above it that has rows."""
        predictor = np.where(self.weight > 0, np.arange(len(self)), self.parent)
        while self.weight[0] and not self.weight[predictor].all():
            predictor = predictor[predictor]
        return predictor

    @cached_property
    def majority(self) -> Ints:
        """The class that each node predicts: the label that it was given, or else its heaviest."""
        heaviest = majority(self.counts, self.slack)[self.predictor]
        if self.label is None or self.mean is not None:
            return heaviest
        return np.where(np.isnan(self.label), heaviest, self.label).astype(np.int64)

    @cached_property
    def overruled(self) -> Bools:
        """The leaves that were given a label which their rows would not have given them."""
        if self.label is None or self.mean is not None:
            return np.zeros(len(self), dtype=bool) if self.label is None else ~np.isnan(self.label)
        most = self.counts.max(axis=1)[self.predictor]
        return np.asarray(self.counts[self.predictor, self.majority] < most * (1 - TOLERANCE))

    @cached_property
    def right(self) -> Floats:
        """The weight of the training rows that each node gets right as a leaf."""
        if self.label is None:
            return np.asarray(self.counts.max(axis=1))
        return np.asarray(self.counts[np.arange(len(self)), self.majority])

    @cached_property
    def leaves_below(self) -> Ints:
        return self.summed_over_leaves(np.ones(len(self))).astype(np.int64)

    def children(self, node: int) -> range:
        return range(self.first[node], self.first[node] + self.questions.width[node])

    def path(self, node: int) -> list[int]:
        """From the root to the node, both included."""
        path = [node]
        while path[-1]:
            path.append(int(self.parent[path[-1]]))
        return path[::-1]

    def depth_first(self, below: float = math.inf) -> Iterator[tuple[int, int]]:
        """Each node whose number is `below` a limit, and its depth, in reading order."""
        waiting = [(0, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            waiting.extend((child, depth + 1) for child in reversed(self.children(node)) if child < below)

    def leaves_under(self, node: int, pruned: Bools) -> list[int]:
        """The leaves of a node's subtree, once the `pruned` nodes in it are leaves."""
        leaves, waiting = [], list(reversed(self.children(node)))
        while waiting:
            below = waiting.pop()
            if self.is_leaf[below] or pruned[below]:
                leaves.append(below)
            else:
                waiting.extend(reversed(self.children(below)))
        return leaves

    def over_children(self, values: Floats, level: slice) -> Floats:
        """For each node of a level, the sum of its children's values."""
        below = slice(level.stop, level.stop + self.questions.width[level].sum())
        return np.bincount(self.parent[below] - level.start, values[below], level.stop - level.start)

    def summed_over_leaves(self, values: Floats) -> Floats:
        sums = np.where(self.is_leaf, values, 0.0)
        for level in reversed(self.levels):
            sums[level] += self.over_children(sums, level)
        return sums

    def cut_at(self, pruned: Bools) -> tuple["Nodes", Ints]:
        """The tree with these nodes made leaves, and which node of this tree each of its nodes was."""
        return self.rewired(np.where(pruned | self.is_leaf, LEAF, np.arange(len(self))))

    def rewired(self, source: Ints) -> tuple["Nodes", Ints]:
        """The tree in which each node has the test and the children of its `source`, or is a LEAF."""
        levels = [np.zeros(1, dtype=np.int64)]
        while len(inner := source[levels[-1]][source[levels[-1]] != LEAF]):
            levels.append(ranges(self.first[inner], self.questions.width[inner]))
        kept = np.concatenate(levels)
        leaf = source[kept] == LEAF
        origin = np.where(leaf, kept, source[kept])
        stop = np.where(leaf & ~self.is_leaf[kept], Stop.PRUNED, self.stop[kept])
        return replace(self.take(kept), questions=self.questions.take(origin, leaf), stop=stop), origin

    def take(self, kept: Ints) -> "Nodes":
        """These nodes as they are. They must make a whole tree, level by level."""
        by_node = {name: each[kept] for name in _BY_NODE if (each := getattr(self, name)) is not None}
        return replace(self, questions=self.questions.take(kept, self.is_leaf[kept]), **by_node)


_BY_NODE = [field.name for field in fields(Nodes) if field.name not in ("questions", "slack")]


def majority(counts: Floats, slack: float) -> Ints:
    """The first class of the greatest weight, in each row of counts."""
    most = counts.max(axis=1, keepdims=True)
    first: Ints = (counts >= most * (1 - TOLERANCE) - slack).argmax(axis=1)
    return first
