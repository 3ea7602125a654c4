"""The best split of each node in a batch. Floats decide, and close calls are settled exactly."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import weka
from .arrays import Bools, Floats, Ints
from .batch import Batch
from .nodes import Stop
from .rules import TOLERANCE, Rules
from .scores import Scores
from .search import search_all
from .settle import Sample, best_by_gain, best_by_merit, decide, score
from .splits import Split
from .ties import is_clear_cut, is_small


class _Ranking(NamedTuple):
    """Each node's choice as floats see it, and where they may be wrong."""

    winner: Ints
    stop: Ints
    contenders: Bools  # features × nodes
    close: Bools  # the contenders may be in the wrong order, or on the wrong side of `min_gain`
    borderline: Bools  # a gain may be on the wrong side of the mean


def choose(batch: Batch, rules: Rules, tick: Callable[[], None]) -> tuple[dict[int, Split], Ints]:
    """The split of each node that gets one, and for the others the reason why not."""
    if not batch.table.features:
        return {}, np.full(batch.size, Stop.NO_CANDIDATE)
    if rules.select == "weka":
        contest = weka.contest(batch, search_all(batch, rules, weka.WINDOW * batch.weight, tick))
        return _splits(contest.scores, contest.winner, contest.stop), contest.stop

    scores = search_all(batch, rules, batch.margin, tick)
    winner, stop, contenders, close, borderline = _rank(batch, scores, rules)
    chosen = _splits(scores, winner, stop)
    for node in np.flatnonzero(batch.exact & (close | borderline)).tolist():
        sample = Sample(batch.table, batch.rows_of(node), present_only=True)
        finalists = [
            best_by_gain([sample.candidate(split, rules.criterion) for split in scores.close_splits(f, node)])
            for f in np.flatnonzero(contenders[:, node]).tolist()
        ]
        best = decide(finalists, rules).best[0] if borderline[node] else best_by_merit(finalists, rules)
        chosen[node], stop[node] = best.split, Stop.NOT
        if rules.min_gain and score(best, rules) < rules.min_gain:
            del chosen[node]
            stop[node] = Stop.MIN_GAIN
        tick()
    return chosen, stop


def _splits(scores: Scores, winner: Ints, stop: Ints) -> dict[int, Split]:
    splitting = np.flatnonzero(stop == Stop.NOT)
    pairs = zip(winner[splitting].tolist(), splitting.tolist(), strict=True)
    return {node: scores.split(feature, node) for feature, node in pairs}


def _rank(batch: Batch, scores: Scores, rules: Rules) -> _Ranking:
    nodes, margin, information = np.arange(batch.size), batch.margin, scores.split_information
    valid = eligible = scores.gain > -np.inf
    gain = np.where(valid, scores.gain, 0)
    small, borderline = is_small(batch, rules), np.zeros(batch.size, dtype=bool)
    # A ratio's rounding error grows with the node, as its denominator can be as small as two bits.
    window = np.where(batch.exact & rules.uses_ratio, margin, TOLERANCE)

    def scored(information: Floats) -> Floats:
        result: Floats = gain / (np.maximum(information, 1e-300) if rules.uses_ratio else batch.weight)
        return result

    def merit(information: Floats) -> Floats:
        least_information = rules.select == "split_information"
        return np.where(
            eligible, -information / batch.weight if least_information else scored(information), -np.inf
        )

    if rules.filters_by_mean:
        mean = gain.sum(axis=0) / np.maximum(valid.sum(axis=0), 1)
        eligible, on_the_mean = valid & (gain >= mean - margin), valid & (abs(gain - mean) <= 2 * margin)
        all_equal = (valid.sum(axis=0) == 1) | (small & (on_the_mean == valid).all(axis=0))
        borderline = on_the_mean.any(axis=0) & ~all_equal

    merits = merit(information)
    contenders = eligible & (merits >= merits.max(axis=0) - window)
    winner = contenders.argmax(axis=0)
    shortfall = float(rules.min_gain) - scored(information)[winner, nodes]
    stop = np.select([~valid.any(axis=0), shortfall > window], [Stop.NO_CANDIDATE, Stop.MIN_GAIN], Stop.NOT)

    # Where floats can tell that a feature has the very same scores as the winner, the first stands.
    certain = small if rules.uses_ratio else small | is_clear_cut(batch, gain[winner, nodes])
    twin = certain & (abs(gain - gain[winner, nodes]) <= margin)
    if rules.uses_ratio:
        twin &= abs(information - information[winner, nodes]) <= margin
        # Which of a feature's close cuts is best decides its split information, and so its merit.
        leeway = np.where(certain, 0, scores.information_range)
        floor = merit(information + leeway).max(axis=0)
        contenders = eligible & (merit(information - leeway) >= floor - window)
    twin[winner, nodes] = True
    close = (contenders & (~twin | (~certain & (scores.listed > 1)))).any(axis=0)

    if rules.min_gain:
        close |= valid.any(axis=0) & (abs(shortfall) <= window)
    if rules.filters_by_mean:
        contenders |= valid & borderline
    return _Ranking(winner, stop, contenders, close, borderline)
