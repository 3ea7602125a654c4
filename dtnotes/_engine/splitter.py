"""The best split of each node. Floats decide, and close calls are settled exactly."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from dtnotes._exact import midpoint
from dtnotes._support.seeds import Chance

from .arrays import Bools, Floats, Ints
from .batch import Batch
from .criteria import GINI
from .matrix import Matrix
from .nodes import Stop, float_cut
from .pairs import Limits
from .search import Scores
from .settings import TOLERANCE, Settings
from .settle import Candidate, Sample, best_by_gain, best_by_merit, decide, score
from .splits import LevelSplits, Split


@dataclass(frozen=True, eq=False)
class Splitter(Limits):
    """How the textbook's learners stop, choose a split and place a threshold. `j48.J48` overrides it."""

    class_slack = 0.0  # classes whose weights are this close count as tied
    keeps_empty_branches = False
    weights_are_rows = False  # whether the size of the weights matters, so that they must average 1

    def stops(self, counts: Floats, rows: Floats, pure: Bools, depth: int) -> Ints:
        """The reasons for stopping that need no search. `counts` is nodes × classes."""
        # A later reason overrules. Without the first, rows with gaps would be shared ever more finely.
        stop = np.where(rows <= 1 + TOLERANCE, Stop.TOO_LIGHT, Stop.NOT)
        if depth == self.settings.max_depth:
            stop[:] = Stop.MAX_DEPTH
        stop[pure] = Stop.PURE
        stop[rows == 0] = Stop.EMPTY
        return stop

    def window(self, batch: Batch) -> Floats:
        """How far below a feature's best gain its other splits can still matter."""
        return batch.margin

    def search(
        self, batch: Batch, turn: Ints | None = None, tick: Callable[[], None] = lambda: None
    ) -> tuple[Scores, Bools | None]:
        """The scores, and which features were tried at each node if not all were.

        `turn` is features × nodes. Those of turn 0 are tried, then if none can split the node those of 1,
        and so on. A feature whose turn is negative is never tried.
        """
        scores, window = Scores.blank(len(batch.matrix.features), batch.size), self.window(batch)
        if turn is None:
            scores.fill(batch, self, window, None, tick)
            return scores, None
        # Few nodes need a second turn, so they search several at once and keep the first that serves.
        start, stop, final = 0, 1, int(turn.max())
        while start <= final and (waiting := np.isinf(scores.gain).all(axis=0)).any():
            scores.fill(batch, self, window, (turn >= start) & (turn < stop) & waiting, tick)
            start, stop = stop, 8 * stop
        turn_by_place = turn.take(self.settings.priority(len(turn)), axis=0)
        last = np.where(np.isinf(scores.gain), final, turn_by_place).min(axis=0)
        scores.gain[turn_by_place > last] = -np.inf
        return scores, (turn >= 0) & (turn <= last)

    def choose(self, batch: Batch, scores: Scores, level: LevelSplits, numbers: Ints) -> Ints:
        """Put each node's split into `level`, at its place in `numbers`. Returns why the others have none."""
        ranking, settings = Ranking(batch, scores, self.settings), self.settings
        stop, close = ranking.stops(), ranking.close_calls()
        stop[close] = Stop.MIN_GAIN
        winner, priority = ranking.winner.copy(), settings.priority(len(batch.matrix.features))
        for node in close.tolist():
            best = ranking.settled(node)
            if not settings.min_gain or score(best, settings) >= settings.min_gain:
                winner[node], stop[node] = priority.index(best.split.feature), Stop.NOT
                scores.option[winner[node], node] += scores.close_splits(winner[node], node).index(best.split)
        scores.record(winner, np.flatnonzero(stop == Stop.NOT), level, numbers)
        return stop

    def thresholds(self, matrix: Matrix, features: Ints, between: Ints) -> tuple[Floats, Floats]:
        """For cuts between pairs of codes, each threshold as a float, and as a Decimal if that says more.

        A threshold is the midpoint of two decimals as typed. Where those are short it is found in floats.
        """
        numbers = matrix.features.numbers(features, between)
        scale = 10.0 ** np.clip(13 - np.ceil(np.log10(np.maximum(abs(numbers).max(axis=0), 1e-9))), 0, 22)
        whole = np.rint(np.clip(numbers, -1e14, 1e14) * scale)
        cut, exact = whole.sum(axis=0) / scale / 2, np.full(len(features), None, dtype=object)
        for each in np.flatnonzero((whole / scale != numbers).any(axis=0)).tolist():
            exact[each] = midpoint(*numbers[:, each].tolist())
            cut[each] = float_cut(exact[each])
        return cut, exact

    def threshold(self, matrix: Matrix, split: Split) -> Decimal | None:
        """The same for one split, or None if it is not on a number."""
        if (
            split.threshold is not None
            or split.between is None
            or not matrix.features.is_numeric[split.feature]
        ):
            return split.threshold
        cut, exact = self.thresholds(matrix, np.array([split.feature]), np.array(split.between)[:, None])
        return Decimal(repr(cut.item())) if exact[0] is None else Decimal(exact[0])


_CHILDREN, _FEATURES = Chance(0, "children"), Chance(0, "features")


def child_keys(parent_key: Ints, branch: Ints) -> Ints:
    """A node's key decides which features it draws. The root's is the tree's seed."""
    return _CHILDREN.hashed(parent_key.astype(np.uint64) + branch.astype(np.uint64))


def drawn_turns(keys: Ints, features: int, at_a_time: int) -> Ints:
    """Features × nodes: the features of each node in a random order, taken so many at a time."""
    lots = _FEATURES.hashed(_FEATURES.hashed(keys)[:, None] + np.arange(features, dtype=np.uint64))
    turn = np.empty((features, len(keys)), dtype=np.int16)
    turn[lots.argsort(axis=1), np.arange(len(keys))[:, None]] = np.arange(features) // at_a_time
    return turn


@dataclass(frozen=True, eq=False)
class Ranking:
    """The choice of feature as floats see it, and where they may be wrong. Arrays are features × nodes."""

    batch: Batch
    scores: Scores
    settings: Settings

    @cached_property
    def valid(self) -> Bools:
        return np.isfinite(self.scores.gain)

    @cached_property
    def gain(self) -> Floats:
        """A negative gain is only rounding or, in XGBoost, as useless as none."""
        return np.maximum(self.scores.gain, 0)

    @cached_property
    def above_mean(self) -> Floats:
        result: Floats = self.gain - self.gain.sum(axis=0) / np.maximum(self.valid.sum(axis=0), 1)
        return result

    @cached_property
    def eligible(self) -> Bools:
        return (
            self.valid & (self.above_mean >= -self.batch.margin)
            if self.settings.filters_by_mean
            else self.valid
        )

    @cached_property
    def window(self) -> Floats:
        """Merits closer than this are in doubt."""
        # A ratio's rounding error grows with the node, as its denominator can be as small as two bits.
        return np.where(self.batch.exact & self.settings.uses_ratio, self.batch.margin, TOLERANCE)

    def score(self, information: Floats) -> Floats:
        """The gain per row, or the gain ratio."""
        per = np.maximum(information, 1e-100) if self.settings.uses_ratio else self.batch.weight
        result: Floats = self.gain / per
        return result

    def merit(self, information: Floats) -> Floats:
        """What eligible features are ranked by. It never rises with the split information."""
        by_information = self.settings.selection.least_information
        merit = -information / self.batch.weight if by_information else self.score(information)
        return np.where(self.eligible, merit, -np.inf)

    @cached_property
    def near_best(self) -> Bools:
        merit = self.merit(self.scores.split_information)
        near: Bools = self.eligible & (merit >= merit.max(axis=0) - self.window)
        return near

    @cached_property
    def winner(self) -> Ints:
        first: Ints = self.near_best.argmax(axis=0)
        return first

    def of_winner(self, values: Floats) -> Floats:
        chosen: Floats = values[self.winner, np.arange(self.batch.size)]
        return chosen

    @cached_property
    def shortfall(self) -> Floats:
        """How far the winner's score is below `min_gain`."""
        batch, least = self.batch, float(self.settings.min_gain)
        per = batch.weight * float(batch.matrix.weights.unit) if batch.criterion.summed else 1
        return least / batch.cost_unit / per - self.of_winner(self.score(self.scores.split_information))

    def stops(self) -> Ints:
        short = self.shortfall > self.window
        if self.settings.min_gain:
            # However small `min_gain` is beside the node's costs, a gain of 0 does not reach it.
            short |= self.of_winner(self.gain) <= self.batch.margin
        stop = np.where(short, Stop.MIN_GAIN, Stop.NOT)
        return np.where(self.valid.any(axis=0), stop, Stop.NO_CANDIDATE)

    @cached_property
    def certain(self) -> Bools:
        """The nodes at which a score that looks equal to the winner's is equal."""
        batch, few = self.batch, self.batch.criterion.few_rows[self.settings.shape != "multiway"]
        # Each claim is for whole rows with no gaps, and tests/engine/test_few_rows.py proves it.
        # Whatever the criterion, two lines can be split in one way only.
        certain: Bools = (batch.weight <= few) | (batch.entries <= 2)
        if few and not self.settings.uses_ratio:
            # The winner leaves every branch pure, and a branch that is not pure costs 1 or more.
            certain |= (self.of_winner(self.gain) > batch.cost - 0.5) & (batch.margin < 0.25)
            if batch.criterion is GINI:
                # Each row has a class of its own, so a branch costs one less than its size.
                certain |= batch.totals.max(axis=0) == 1
        return certain & batch.complete

    @cached_property
    def borderline(self) -> Bools:
        """The nodes at which a gain may be on the wrong side of the mean."""
        if not self.settings.filters_by_mean:
            return np.zeros(self.batch.size, dtype=bool)
        on_the_mean = self.valid & (abs(self.above_mean) <= 2 * self.batch.margin)
        all_equal = (self.valid.sum(axis=0) == 1) | (self.certain & (on_the_mean == self.valid).all(axis=0))
        doubt: Bools = on_the_mean.any(axis=0) & ~all_equal
        return doubt

    @cached_property
    def contenders(self) -> Bools:
        """The features that may turn out to win, or at a borderline node to count in the mean."""
        if not self.settings.uses_ratio:
            return self.near_best
        # Which of a feature's close cuts is best decides its split information, and so its merit.
        information, leeway = self.scores.split_information, self.scores.information_range * ~self.certain
        to_beat = self.merit(information + leeway).max(axis=0) - self.window
        hopeful: Bools = self.eligible & (self.merit(information - leeway) >= to_beat)
        return hopeful | (self.valid & self.borderline)

    def close_calls(self) -> Ints:
        """The nodes to settle in exact numbers."""
        if not self.batch.exact.any():
            return np.zeros(0, dtype=np.int64)
        twin = self.certain
        for values in [self.gain, self.scores.split_information] if self.settings.uses_ratio else [self.gain]:
            twin = twin & (abs(values - self.of_winner(values)) <= self.batch.margin)
        # The winner stands against its twins, which come after it, but maybe not against its own other cuts.
        twin[self.winner, np.arange(self.batch.size)] |= self.of_winner(self.scores.listed) == 1
        doubt = self.borderline | (self.contenders & ~twin).any(axis=0)
        if self.settings.min_gain:
            doubt |= self.valid.any(axis=0) & (abs(self.shortfall) <= self.window)
        return np.flatnonzero(doubt & self.batch.exact)

    def settled(self, node: int) -> Candidate:
        """The winner at one node, by exact numbers."""
        sample = Sample(self.batch.matrix, self.batch.rows_of(node), present_only=True)
        finalists = [
            best_by_gain(
                [
                    sample.candidate(split, self.settings.criterion)
                    for split in self.scores.close_splits(place, node)
                ]
            )
            for place in np.flatnonzero(self.contenders[:, node]).tolist()
        ]
        if self.borderline[node]:
            return decide(finalists, self.settings).best[0]
        return best_by_merit(finalists, self.settings)
