"""How well a model does on rows whose answers are known, and how much each feature has to do with it."""

import warnings
from collections.abc import Callable

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._support.seeds import Chance
from dtnotes._tables import TableWarning

from .fitted import Fitted
from .rows import Rows

SHUFFLES = 5  # of each feature
_MOST_COPIES = 10_000  # beyond this, the lines of a table of counts are not written out row by row


def squared_error(truth: Floats, predicted: Floats | float, weights: Floats) -> float:
    return float((weights * (truth - predicted) ** 2).sum())


def r_squared(truth: Floats, predicted: Floats, weights: Floats) -> float:
    """With a constant truth there is nothing to explain: 1 for a perfect prediction, else 0."""
    error = squared_error(truth, predicted, weights)
    if truth.min() == truth.max():
        return float(error == 0)
    return 1 - error / squared_error(truth, float(np.average(truth, weights=weights)), weights)


def score(model: Fitted, rows: Rows, weights: Floats) -> float:
    """The accuracy or R² on rows that all have a target, each counting for its weight."""
    truth = rows.matched(model.schema.target)
    return score_of(truth, model.predicted(rows), weights, of_classes=bool(model.schema.classes))


def score_of(truth: Floats, predicted: Floats, weights: Floats, of_classes: bool) -> float:
    if of_classes:
        return float(np.average(truth == predicted, weights=weights))
    return r_squared(truth, predicted, weights)


def shuffled_scores(model: Fitted, rows: Rows, seed: int, report: Callable[[float], None]) -> Floats:
    """Features × SHUFFLES: the score when that feature's cells are dealt out to the rows at random."""
    # A line that stands for several rows is written out as copies, which share its weight.
    count = rows.counts
    scale = min(1, _MOST_COPIES / count.sum())
    copies = np.ceil(count * scale).astype(np.int64)
    lines = np.repeat(np.arange(len(count)), copies)  # the line of each copy
    written = rows.take(lines)
    weights = (rows.weights / copies)[lines]

    # Evenly spaced rows of the table give their cells. If every row was written out, that is each row once.
    places = (np.arange(len(lines)) + 0.5) * (count.sum() / len(lines))
    donors = count.cumsum().searchsorted(places)  # the lines of those rows

    features = model.schema.features
    scores = np.empty((len(features), SHUFFLES))
    with warnings.catch_warnings(action="ignore", category=TableWarning):  # they were given unshuffled
        for feature, shuffle in np.ndindex(scores.shape):
            report(feature / len(features))
            order = Chance(seed, "shuffle", feature, shuffle).permutation(len(lines))
            shuffled = written.with_cells(features[feature].name, rows, donors[order])
            scores[feature, shuffle] = score(model, shuffled, weights)
    return scores
