"""The best split of each node in a batch. Floats decide, and close calls are settled exactly."""

from operator import attrgetter

import numpy as np

from . import weka
from .arrays import Bools, Ints
from .batch import Batch
from .nodes import Stop
from .rules import TOLERANCE, Rules
from .scores import Scores
from .search import search
from .settle import Sample, decide
from .splits import Split

# So few rows allow so few gains that unequal ones are never within the margin, which a test proves by
# listing them all. In such a node, gains that look equal are equal. Nearly all ties arise in them.
FEW_ROWS = 16


def choose(batch: Batch, rules: Rules) -> tuple[dict[int, Split], Ints]:
    """The split of each node that gets one, and for the others the reason why not."""
    priority = rules.priority(len(batch.table.features))
    if not priority:
        return {}, np.full(batch.size, Stop.NO_CANDIDATE)
    window = np.full(batch.size, weka.WINDOW) * batch.weight if rules.select == "weka" else batch.margin
    scores = Scores.of([search(batch, feature, rules, window) for feature in priority], batch.size)
    doubtful: dict[int, list[int]] = {}
    if rules.select == "weka":
        contest = weka.contest(batch, scores)
        scores, winner, stop = contest.scores, contest.winner, contest.stop
    else:
        winner, stop, doubtful = _rank(batch, scores, rules)

    splitting = np.flatnonzero(stop == Stop.NOT)
    chosen = {
        node: scores.split(feature, node)
        for node, feature in zip(splitting.tolist(), winner[splitting].tolist(), strict=True)
    }
    for node, contenders in doubtful.items():
        sample = Sample(batch.table, batch.rows_of(node))
        options = (
            [sample.candidate(s, rules.criterion) for s in scores.close_splits(f, node)] for f in contenders
        )
        decision = decide([max(each, key=attrgetter("gain")) for each in options], rules)
        chosen[node], stop[node] = decision.best[0].split, Stop.NOT
        if not decision.enough:
            del chosen[node]
            stop[node] = Stop.MIN_GAIN
    return chosen, stop


def _rank(batch: Batch, scores: Scores, rules: Rules) -> tuple[Ints, Ints, dict[int, list[int]]]:
    """Each node's winner and stop as floats see them, and the contenders wherever they may be wrong."""
    nodes, margin = np.arange(batch.size), batch.margin
    valid = scores.gain > -np.inf
    gain = np.where(valid, scores.gain, 0)
    score = gain / (np.maximum(scores.split_information, 1e-300) if rules.uses_ratio else batch.weight)
    # A ratio's rounding error grows with the node, as its denominator can be as small as two bits.
    window = np.where(batch.exact & rules.uses_ratio, margin, TOLERANCE)

    mean = (
        gain.sum(axis=0) / np.maximum(valid.sum(axis=0), 1) if rules.filters_by_mean else np.full(1, -np.inf)
    )
    eligible = valid & (gain >= mean - margin)
    merit = -scores.split_information / batch.weight if rules.select == "split_information" else score
    merit = np.where(eligible, merit, -np.inf)
    near = eligible & (merit >= merit.max(axis=0) - window)
    winner = near.argmax(axis=0)
    shortfall = float(rules.min_gain) - score[winner, nodes]
    stop = np.select([~valid.any(axis=0), shortfall > window], [Stop.NO_CANDIDATE, Stop.MIN_GAIN], Stop.NOT)

    small = _is_small(batch)
    # In a small node, floats can tell whether a feature has the very same scores as the winner.
    twin = small & (abs(gain - gain[winner, nodes]) <= margin)
    twin &= (
        abs(scores.split_information - scores.split_information[winner, nodes]) <= margin
        if rules.uses_ratio
        else True
    )
    twin[winner, nodes] = True
    contenders = valid if rules.uses_ratio else near
    doubt = (near & ~twin).any(axis=0) | (~small & (contenders & (scores.listed > 1)).any(axis=0))
    if rules.filters_by_mean:
        on_the_mean = valid & (abs(gain - mean) <= margin)
        all_equal = (valid.sum(axis=0) == 1) | (small & (on_the_mean == valid).all(axis=0))
        doubt |= on_the_mean.any(axis=0) & ~all_equal
    if rules.min_gain:
        doubt |= abs(shortfall) <= window
    doubtful = np.flatnonzero(doubt & batch.exact & valid.any(axis=0)).tolist()
    return winner, stop, {node: np.flatnonzero(contenders[:, node]).tolist() for node in doubtful}


def _is_small(batch: Batch) -> Bools:
    # A regression's gains can be anything, but two rows can be split in one way only.
    small = batch.entries <= (2 if batch.table.regression else FEW_ROWS)
    for feature in batch.table.features:
        if feature.has_gaps:
            small &= batch.known(feature)[0].entries == batch.entries
    return small
