"""Rows on their way down a tree. A row with a missing value goes down every branch, in shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, ranges
from .matrix import MISSING, UNSEEN, Matrix
from .nodes import Nodes, majority


@dataclass(frozen=True, eq=False)
class Flow:
    """Entries that each put a row, or a share of it, at a node. `share` is None while all are whole.

    In a forest a share may be over 1, for a row that was drawn several times.
    """

    node: Ints
    row: Ints
    share: Floats | None = None

    @staticmethod
    def at_root(rows: Ints) -> "Flow":
        return Flow(np.zeros(len(rows), dtype=np.int64), rows)

    @staticmethod
    def join(parts: Sequence["Flow"]) -> "Flow":
        whole = all(part.share is None for part in parts)
        return Flow(
            np.concatenate([part.node for part in parts]),
            np.concatenate([part.row for part in parts]),
            None if whole else np.concatenate([part.shares for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, entries: Ints | Bools | slice) -> "Flow":
        if isinstance(entries, np.ndarray) and entries.dtype == bool:
            # Finding the positions once is quicker than masking each array.
            return self if entries.all() else self[np.flatnonzero(entries)]
        if isinstance(entries, slice):
            return Flow(
                self.node[entries], self.row[entries], None if self.share is None else self.share[entries]
            )
        share = None if self.share is None else self.share.take(entries)
        return Flow(self.node.take(entries), self.row.take(entries), share)

    @property
    def shares(self) -> Floats:
        return np.ones(len(self)) if self.share is None else self.share

    def moved(self, node: Ints) -> "Flow":
        return Flow(node, self.row, self.share)

    def _times(self, by_line: Floats | None) -> Floats | None:
        if by_line is None:
            return self.share
        return by_line.take(self.row) if self.share is None else by_line.take(self.row) * self.share

    def rows(self, matrix: Matrix) -> Floats | None:
        """Each entry's count × share, or None if that is 1 for all."""
        return self._times(matrix.count)

    def weights(self, matrix: Matrix) -> Floats | None:
        """Each entry's count × relative weight × share, or None if that is 1 for all."""
        return self._times(matrix.line_weight)

    def class_counts(self, matrix: Matrix, nodes: int) -> Floats:
        """Nodes × classes, in relative weights. They are integers where that is exact."""
        cell, weights = self.node * matrix.classes + matrix.outcome.take(self.row), self.weights(matrix)
        if weights is not None:
            sums = np.bincount(cell, weights, nodes * matrix.classes).reshape(nodes, -1)
            return sums.astype(np.int64) if self.share is None and matrix.weights.exact else sums
        # With hundreds of classes these are most of a fit's memory, and bincount's are twice the size.
        counts = np.zeros(nodes * matrix.classes, dtype=np.int32)
        np.add.at(counts, cell, np.int32(1))
        return counts.reshape(nodes, -1)


def descend(flow: Flow, branch: Ints, first: Ints, width: Ints, weight: Floats | Matrix) -> Flow:
    """One step down. Rows with a gap are shared in proportion to the children's `weight`.

    For training rows give their Matrix, and it is the weight of those that have no gap. UNSEEN rows go no
    further.
    """
    known = flow.moved(first.take(flow.node) + branch)[branch >= 0]
    if len(known) == len(flow) or not len(gaps := flow[branch == MISSING]):
        return known
    if isinstance(weight, Matrix):
        weight = np.bincount(known.node, known.weights(weight), (first + width).max())
    copies = width[gaps.node]
    entry = np.repeat(np.arange(len(gaps)), copies)
    child = ranges(first[gaps.node], copies)
    total = np.bincount(entry, weight[child])[entry]
    # Only in a given tree can all the children be empty.
    share = np.where(total > 0, weight[child], 1) / np.where(total > 0, total, copies[entry])
    return Flow.join([known, Flow(child, gaps.row[entry], gaps.shares[entry] * share)[share > 0]])


def route(nodes: Nodes, cells: Floats) -> Iterator[tuple[Flow, Flow]]:
    """For each level, the rows that reach it and those of them that end there."""
    flow = Flow.at_root(np.arange(cells.shape[1]))
    while len(flow):
        leaf = nodes.is_leaf.take(flow.node)
        asked = flow[~leaf]
        branch = nodes.questions.answer(cells, asked.row, asked.node)
        yield flow, Flow.join([flow[leaf], asked[branch == UNSEEN]])
        flow = descend(asked, branch, nodes.first, nodes.questions.width, nodes.weight)


def endings(nodes: Nodes, cells: Floats) -> Flow:
    """Where each row ends: at leaves, or at a node that has no branch for its value."""
    if (leaves := _leaves(nodes, cells)) is not None:
        return Flow(leaves, np.arange(len(leaves)))
    return Flow.join([ended for _, ended in route(nodes, cells)])


def _leaves(nodes: Nodes, cells: Floats) -> Ints | None:
    """Each row's leaf, in half the time that `route` takes, or None as soon as a row has no branch."""
    rows = np.arange(cells.shape[1])
    at, leaves = np.zeros_like(rows), np.zeros_like(rows)
    while len(going := (~nodes.is_leaf.take(at)).nonzero()[0]):
        if len(going) < len(rows):
            rows, at = rows.take(going), at.take(going)
        branch = nodes.questions.answer(cells, rows, at)
        if branch.min() < 0:
            return None
        leaves[rows] = at = nodes.first.take(at) + branch
    return leaves


def class_shares(nodes: Nodes, ends: Flow, rows: int) -> Floats:
    """Rows × classes: the class shares of the nodes at which each row ends, mixed by weight.

    A leaf that was given its label against its rows has all of its share in that class.
    """
    predictor = nodes.predictor[ends.node]
    scale = ends.shares / nodes.weight[predictor]
    told = ends[nodes.overruled[ends.node]]
    scale[nodes.overruled[ends.node]] = 0
    shares = np.column_stack(
        [np.bincount(ends.row, counts[predictor] * scale, rows) for counts in nodes.counts.T]
    )
    if len(told):
        np.add.at(shares, (told.row, nodes.majority[told.node]), told.shares)
    return shares


def predictions(nodes: Nodes, ends: Flow, rows: int) -> Floats:
    """Each row's class code, or its number in a regression."""
    if nodes.mean is not None:
        return np.bincount(ends.row, nodes.mean[ends.node] * ends.shares, rows)
    if ends.share is not None or nodes.slack:
        predicted = majority(class_shares(nodes, ends, rows), nodes.slack)
        if nodes.label is None:
            return predicted
        ends = ends[ends.shares == 1]  # where a leaf's classes tie, its label settles it
    else:
        predicted = np.zeros(rows, dtype=np.int64)
    predicted[ends.row] = nodes.majority[ends.node]
    return predicted
