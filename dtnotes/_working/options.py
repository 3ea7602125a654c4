"""The ways in which one feature could divide a node in two, and the best of them."""

from collections.abc import Iterator

import numpy as np

from dtnotes._engine.criteria import Criterion, Moments, Tally, weight_of
from dtnotes._engine.examine import FeatureSearch
from dtnotes._engine.subsets import MOST_VALUES, method
from dtnotes._exact import Exact
from dtnotes._messages import Joined, Strong, Text, say
from dtnotes._model import formulas
from dtnotes._model.numbers import count_text, digits_for, figure_text, score_text
from dtnotes._model.partition import Partition, Symbols
from dtnotes._model.training import Training

from .steps import Curve, Grid, Paragraph, Step
from .wording import and_more, mean_text, rows_text, sentences

LISTED_IN_FULL = 16
BEST_FEW = 5
CURVE_POINTS = 120


def shown_score(criterion: Criterion, partition: Partition) -> Exact:
    """What the books list for a split: the fall in impurity, or the impurity that is left."""
    return (formulas.decrease if criterion.by_decrease else formulas.remaining)(criterion, partition)


def score_name(criterion: Criterion) -> Text:
    return say(
        f"criteria.{criterion.decrease_name if criterion.by_decrease else criterion.remaining_name}_column"
    )


def split_text(partition: Partition) -> object:
    """Such as "≤ 2.5", or "young | middle, old"."""
    return Joined(partition.names, " | ") if isinstance(partition.names[0], list) else partition.names[0]


def option_steps(
    training: Training, search: FeatureSearch, full: bool, cuts_message: str = "choice.cuts"
) -> Iterator[Step]:
    """The splits that were tried on a feature, in a table and as a curve, and the best of them."""
    options, criterion, sample = search.options, training.settings.criterion, search.best[0].sample
    count, winner = len(options.gain), search.best[0]
    numeric = training.matrix.features[search.feature].kind == "numeric"
    if count == 1 and not numeric:
        return
    yield Paragraph(_opening(training, search, cuts_message))

    ranked = np.argsort(-options.gain, kind="stable").tolist()
    best = next(option for option in ranked if options.split(option) == winner.split)
    listed = range(count) if full or count <= LISTED_IN_FULL else sorted({best, *ranked[:BEST_FEW]})
    candidates = [sample.candidate(options.split(option), criterion) for option in listed]
    partitions = [training.partition(sample, candidate, Symbols()) for candidate in candidates]
    scores = [shown_score(criterion, partition) for partition in partitions]
    digits = digits_for(*scores, tolerance=1e-12)
    rows = []
    for option, partition, score in zip(listed, partitions, scores, strict=True):
        cells = [split_text(partition), *(_side_text(part, partition.weighted) for part in partition.parts)]
        cells.append(score_text(score, digits, as_fraction=criterion.fractions))
        rows.append([Strong(cell) if option == best else cell for cell in cells])
    which = "low_high" if numeric else "first_second"
    inside: object = say("working.mean") if training.regression else Joined(training.schema.classes, " : ")
    inside = inside if len(training.schema.classes) <= 4 else say("working.rows")
    header = [say(f"choice.{which}_{side}", inside=inside) for side in (1, 2)]
    yield Grid([training.schema.name(search.feature), *header, score_name(criterion)], rows)
    yield from and_more("choice.more_options", count - len(rows))

    chosen = partitions[listed.index(best)]
    if numeric and count >= 4:
        yield _curve(training, search, best, chosen, digits)
    tie = say("choice.tied_cuts" if numeric else "choice.tied_subsets", n=len(search.best))
    if count > 1:
        yield sentences(
            say("choice.best_option", split=split_text(chosen)), tie if len(search.best) > 1 else None
        )


def _opening(training: Training, search: FeatureSearch, cuts_message: str) -> Text:
    matrix, settings, winner = training.matrix, training.settings, search.best[0]
    kind, count = matrix.features[search.feature].kind, len(search.options.gain)
    if kind == "numeric":
        return say(cuts_message, n=count)
    if kind == "ordered":
        return say("choice.ordered_cuts", n=count)
    values = sum(map(len, winner.groups()))
    return say(f"choice.subsets_{method(matrix, settings, values)}", n=count, values=values, most=MOST_VALUES)


def _side_text(tally: Tally, weighted: bool) -> object:
    weight = weight_of(tally)
    if isinstance(tally, Moments):
        size = say("working.of_weight", weight=count_text(weight, True)) if weighted else rows_text(weight)
        return say("choice.mean_of_rows", mean=mean_text(tally), rows=size)
    return " : ".join(count_text(each, weighted) for each in (tally if len(tally) <= 4 else [weight]))


def _curve(training: Training, search: FeatureSearch, best: int, chosen: Partition, digits: int) -> Curve:
    criterion, count = training.settings.criterion, len(search.falls)
    spaced = np.linspace(0, count - 1, min(count, CURVE_POINTS)).round().astype(int).tolist()
    points = sorted({best, int(search.falls.argmin()), *spaced})
    thresholds = [search.options.split(point).midpoint(training.matrix) or 0 for point in points]
    # Each score is the best one's, moved by how much less the impurity falls.
    scale = float(chosen.weight) / (1 if criterion.summed else float(sum(chosen.sizes)))
    slope = 1 if criterion.by_decrease else -scale
    scores = float(shown_score(criterion, chosen)) + slope * (search.falls[points] - search.falls[best])
    name, score = training.schema.name(search.feature), score_name(criterion)
    least, most = (figure_text(max(float(end), 0.0), digits) for end in (scores.min(), scores.max()))
    description = say("choice.curve", score=score, feature=name, least=least, most=most)
    return Curve(list(map(float, thresholds)), scores.tolist(), points.index(best), name, score, description)
