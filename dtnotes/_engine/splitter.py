"""The rules of growth: when a node stops, which split it takes, and where the threshold goes."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from dtnotes._exact import midpoint

from .arrays import Bools, Floats, Ints, Objects
from .batch import Batch
from .draws import NEVER
from .matrix import Matrix
from .nodes import Stop, float_cut
from .pairs import Limits
from .ranking import Ranking
from .search import Scores, Tick
from .settings import TOLERANCE
from .settle import score
from .splits import LevelSplits, Split

# Few nodes need a second draw, so each further search covers this many times as many draws.
_DRAWS_GROWTH = 8
# Decimals of up to this many digits can be added and halved in floats, and still print as they should.
_SHORT_DIGITS = 13
# No higher power of ten is exactly a float.
_MOST_DECIMALS = 22


def _no_tick() -> None:
    pass


@dataclass(frozen=True, eq=False)
class Splitter(Limits):
    """The rules of the textbook's learners. `j48.J48` overrides them."""

    class_tolerance = 0.0  # classes whose weights are this close count as tied
    keeps_empty_branches = False  # whether a value that does not occur at a node has a branch all the same
    weights_must_average_one = False  # whether their size matters, and not just their proportions

    def stops(self, counts: Floats, rows: Floats, pure: Bools, depth: int) -> Ints:
        """By node: its reason to stop without a search, or Stop.NOT. `counts` is nodes × classes."""
        # Where several reasons hold, the last is the one given.
        stop = np.full(len(rows), Stop.NOT)
        stop[rows <= 1 + TOLERANCE] = Stop.TOO_LIGHT  # or rows with gaps would be shared ever more finely
        if self.settings.min_split > 2:
            stop[rows < self.settings.min_split - TOLERANCE] = Stop.TOO_LIGHT
        if depth == self.settings.max_depth:
            stop[:] = Stop.MAX_DEPTH
        stop[pure] = Stop.PURE
        stop[rows == 0] = Stop.EMPTY
        return stop

    def window(self, batch: Batch) -> Floats:
        """By node: how far below a feature's best gain its other options can still matter."""
        return batch.tolerance

    def search(self, batch: Batch, tick: Tick = _no_tick) -> Scores:
        """Score every feature at every node."""
        scores = Scores.blank(len(batch.matrix.features), batch.size)
        scores.fill(batch, self, self.window(batch), None, tick)
        return scores

    def search_drawn(self, batch: Batch, draw: Ints, tick: Tick = _no_tick) -> tuple[Scores, Bools]:
        """Score each node's features draw by draw, up to the first draw that has one which can split it.

        It gives the scores, whose features are in order of priority, and a mask of the features that were
        tried. `draw` says in which draw, from 0, each feature comes up at each node; NEVER is below them all.
        It and the mask are features × nodes, in the table's order.
        """
        features = len(batch.matrix.features)
        scores = Scores.blank(features, batch.size)
        window = self.window(batch)
        final_draw = int(draw.max())
        start, end = 0, 1
        while start <= final_draw:
            has_no_split = np.isinf(scores.gain).all(axis=0)
            if not has_no_split.any():
                break
            wanted = (start <= draw) & (draw < end) & has_no_split
            scores.fill(batch, self, window, wanted, tick)
            start, end = end, _DRAWS_GROWTH * end

        # A search may have covered draws beyond the one that was needed. Their scores are struck out.
        draw_by_rank = draw.take(self.settings.priority(features), axis=0)
        last_needed = np.where(np.isinf(scores.gain), final_draw, draw_by_rank).min(axis=0)
        scores.gain[draw_by_rank > last_needed] = -np.inf
        return scores, (draw != NEVER) & (draw <= last_needed)

    def choose(self, batch: Batch, scores: Scores, level: LevelSplits, number_in_level: Ints) -> Ints:
        """Put each node's best split into `level`. It gives, by node, why it has none, or Stop.NOT.

        Floats decide, except at the nodes where they are too close to call. This uses up `scores`: at such a
        node, it is left pointing at the winning option.
        """
        settings = self.settings
        priority = settings.priority(len(batch.matrix.features))
        ranking = Ranking(batch, scores, settings)
        winner = ranking.winner.copy()
        stop = ranking.stops()
        for node in ranking.close_calls().tolist():
            best = ranking.exact_winner(node)
            if settings.min_gain and score(best, settings) < settings.min_gain:
                stop[node] = Stop.MIN_GAIN
                continue
            stop[node] = Stop.NOT
            rank = priority.index(best.split.feature)
            winner[node] = rank
            # The best option need not be the first that its feature listed.
            scores.option[rank, node] += scores.listed_splits(rank, node).index(best.split)
        scores.record(winner, stop == Stop.NOT, level, number_in_level)
        return stop

    def thresholds(self, matrix: Matrix, features: Ints, between: Ints) -> tuple[Floats, Objects]:
        """By cut: its threshold as a float, and as a Decimal if the float does not print as it, or else None.

        `between` is 2 × cuts. A threshold is the midpoint of the two numbers as they were typed, so that of
        0.1 and 0.7 is 0.4. Short decimals are scaled to whole numbers, whose midpoint floats get right.
        """
        numbers = matrix.features.numbers(features, between)
        # The floor and the clipping keep clear of log 0 and of overflow. Such cuts come out as long ones.
        size = np.maximum(abs(numbers).max(axis=0), 1e-9)
        decimals = np.clip(_SHORT_DIGITS - np.ceil(np.log10(size)), 0, _MOST_DECIMALS)
        scale = 10.0**decimals
        largest = 10.0 ** (_SHORT_DIGITS + 1)
        scaled = np.rint(np.clip(numbers, -largest, largest) * scale)
        cut = scaled.sum(axis=0) / scale / 2

        long_threshold = np.full(len(features), None, dtype=object)
        is_long = (scaled / scale != numbers).any(axis=0)
        for each in np.flatnonzero(is_long).tolist():
            low, high = numbers[:, each].tolist()
            long_threshold[each] = midpoint(low, high)
            cut[each] = float_cut(long_threshold[each])
        return cut, long_threshold

    def threshold(self, matrix: Matrix, split: Split) -> Decimal | None:
        """The threshold of one split, or None if it is not a cut of a numeric feature."""
        if split.threshold is not None:
            return split.threshold
        if split.between is None or not matrix.features.is_numeric[split.feature]:
            return None
        between = np.array(split.between).reshape(2, 1)
        cut, long_threshold = self.thresholds(matrix, np.array([split.feature]), between)
        if long_threshold[0] is None:
            return Decimal(repr(cut.item()))
        return Decimal(long_threshold[0])
