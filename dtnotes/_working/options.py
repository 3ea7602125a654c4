"""The ways in which one feature could divide a node in two, and the best of them."""

from collections.abc import Iterator

import numpy as np

from dtnotes._engine.criteria import Criterion, Moments, Tally, weight_of
from dtnotes._engine.examine import FeatureSearch
from dtnotes._engine.subsets import MOST_VALUES, subset_method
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
_FEWEST_FOR_CURVE = 4  # thresholds
_MOST_COUNTS = 4  # with more classes, a side gives only its number of rows


def shown_score(criterion: Criterion, partition: Partition) -> Exact:
    """What the books list for a split: the fall in impurity, or the impurity that is left."""
    if criterion.by_decrease:
        return formulas.decrease(criterion, partition)
    return formulas.remaining(criterion, partition)


def score_name(criterion: Criterion) -> Text:
    name = criterion.decrease_name if criterion.by_decrease else criterion.remaining_name
    return say(f"criteria.{name}_column")


def split_text(partition: Partition) -> object:
    """Such as "≤ 2.5", or "young | middle, old"."""
    if isinstance(partition.names[0], list):
        return Joined(partition.names, " | ")
    return partition.names[0]


def option_steps(
    training: Training, search: FeatureSearch, full: bool, cuts_message: str = "choice.cuts"
) -> Iterator[Step]:
    """The splits that were tried on a feature, in a table and as a curve, and the best of them.

    An option goes by its position among `search.options`.
    """
    criterion = training.settings.criterion
    options = search.options
    count = len(options.gain)
    is_numeric = training.matrix.features[search.feature].kind == "numeric"
    if count == 1 and not is_numeric:
        return
    yield Paragraph(_opening(training, search, cuts_message))

    winner = search.best[0]
    ranked = np.argsort(-options.gain, kind="stable").tolist()
    best = next(option for option in ranked if options.split(option) == winner.split)
    if full or count <= LISTED_IN_FULL:
        listed = list(range(count))
    else:
        listed = sorted({best, *ranked[:BEST_FEW]})
    partitions = {}
    for option in listed:
        candidate = winner.sample.candidate(options.split(option), criterion)
        partitions[option] = training.partition(winner.sample, candidate, Symbols())
    scores = {option: shown_score(criterion, partition) for option, partition in partitions.items()}
    digits = digits_for(*scores.values(), tolerance=1e-12)

    rows = []
    for option, partition in partitions.items():
        sides = [_side_text(part, partition.weighted) for part in partition.parts]
        score = score_text(scores[option], digits, as_fraction=criterion.fractions)
        cells = [split_text(partition), *sides, score]
        rows.append([Strong(cell) for cell in cells] if option == best else cells)
    yield Grid(_header(training, search.feature, is_numeric), rows)
    yield from and_more("choice.more_options", count - len(rows))

    if is_numeric and count >= _FEWEST_FOR_CURVE:
        yield _curve(training, search, best, partitions[best], digits)
    if count > 1:
        said = [say("choice.best_option", split=split_text(partitions[best]))]
        if len(search.best) > 1:
            said.append(say("choice.tied_cuts" if is_numeric else "choice.tied_subsets", n=len(search.best)))
        yield sentences(*said)


def _header(training: Training, feature: int, is_numeric: bool) -> list[object]:
    """The feature, what each of the two sides holds, and the score."""
    classes = training.schema.classes
    inside: object
    if training.regression:
        inside = say("working.mean")
    elif len(classes) <= _MOST_COUNTS:
        inside = Joined(classes, " : ")
    else:
        inside = say("working.rows")
    which = "low_high" if is_numeric else "first_second"
    sides = [say(f"choice.{which}_{side}", inside=inside) for side in (1, 2)]
    return [training.schema.name(feature), *sides, score_name(training.settings.criterion)]


def _opening(training: Training, search: FeatureSearch, cuts_message: str) -> Text:
    kind = training.matrix.features[search.feature].kind
    count = len(search.options.gain)
    if kind == "numeric":
        return say(cuts_message, n=count)
    if kind == "ordered":
        return say("choice.ordered_cuts", n=count)
    values = sum(map(len, search.best[0].groups()))
    how = subset_method(training.matrix, training.settings, values)
    return say(f"choice.subsets_{how}", n=count, values=values, most=MOST_VALUES)


def _side_text(tally: Tally, weighted: bool) -> object:
    weight = weight_of(tally)
    if isinstance(tally, Moments):
        size = say("working.of_weight", weight=count_text(weight, True)) if weighted else rows_text(weight)
        return say("choice.mean_of_rows", mean=mean_text(tally), rows=size)
    if len(tally) > _MOST_COUNTS:
        return count_text(weight, weighted)
    return " : ".join(count_text(count, weighted) for count in tally)


def _curve(training: Training, search: FeatureSearch, best: int, chosen: Partition, digits: int) -> Curve:
    """The score at evenly spaced thresholds, and at the best and the worst."""
    criterion = training.settings.criterion
    count = len(search.gains)
    spaced = np.linspace(0, count - 1, min(count, CURVE_POINTS)).round().astype(int).tolist()
    points = sorted({best, int(search.gains.argmin()), *spaced})
    thresholds = [search.options.split(point).midpoint(training.matrix) or 0 for point in points]
    # Each score is the best one's, moved by how much less the impurity decreases. The engine gives that
    # decrease per row of the node, but what is left is listed as a sum, or per row whose value is known.
    if criterion.by_decrease:
        slope = 1.0
    elif criterion.summed:
        slope = -float(chosen.weight)
    else:
        slope = -float(chosen.weight) / float(sum(chosen.sizes))
    scores = float(shown_score(criterion, chosen)) + slope * (search.gains[points] - search.gains[best])
    name = training.schema.name(search.feature)
    score = score_name(criterion)
    # No score is below 0, but for a rounding error.
    least = figure_text(max(float(scores.min()), 0.0), digits)
    most = figure_text(max(float(scores.max()), 0.0), digits)
    description = say("choice.curve", score=score, feature=name, least=least, most=most)
    return Curve(list(map(float, thresholds)), scores.tolist(), points.index(best), name, score, description)
