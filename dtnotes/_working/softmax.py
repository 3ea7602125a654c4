"""The working of gradient boosting for three classes or more: a tree for each, and the softmax."""

from collections.abc import Iterator, Sequence

import numpy as np

from dtnotes._messages import Math, Strong, say
from dtnotes._model.gradient_boosting import GradientBoosting
from dtnotes._model.numbers import figure_text

from .gradients import decimal, loss_change, scores_symbol, tree_steps, xgboost_settings
from .members import line_grid, some
from .steps import Grid, Heading, Paragraph, Step
from .wording import and_more, sentences

MOST_CLASSES = 5  # whose trees are worked in a round


def opening(model: GradientBoosting) -> Iterator[Step]:
    booster = model.booster
    classes = model.schema.classes
    yield sentences(say("softmax.opening", n=len(classes)), say("boosting.rate", rate=decimal(booster.rate)))
    yield from xgboost_settings(model)
    if model.options["start"] is not None:
        yield Paragraph(say("softmax.given_start", start=decimal(model.starts[0]), n=len(classes)))
        return
    yield Paragraph(say("softmax.best_start"))
    shares = booster.loss.prediction(np.array(model.starts)).tolist()
    rows = zip(classes, map(decimal, shares), map(decimal, model.starts), strict=True)
    yield Grid([say("softmax.class"), Math("p"), Math(r"F_0 = \ln p")], list(rows))


def round_steps(model: GradientBoosting, round_: int, full: bool) -> Iterator[Step]:
    booster = model.booster
    classes = model.schema.classes
    before = scores_symbol(round_)
    if booster.gamma is None:
        factor = booster.curvature_factor(len(classes))
        yield Paragraph(say("softmax.residuals", before=before, factor=str(factor), inverse=str(1 / factor)))
    else:
        yield Paragraph(say("softmax.gradients", before=before))

    shown = some(len(classes), MOST_CLASSES, full)
    for position in shown:
        yield Heading(say("softmax.tree_heading", name=classes[position]), level=2)
        yield from tree_steps(model, model.trees_of(round_)[position], full)
    yield from and_more("softmax.more_classes", len(classes) - len(shown))

    this = model.rounds[round_]
    probabilities = booster.loss.prediction(this.new_scores)  # classes × lines

    def cells(line: int) -> list[object]:
        return [figure_text(probabilities.item(position, line)) for position in shown]

    yield Heading(say("softmax.probabilities_heading"), level=2)
    yield Paragraph(say("softmax.probabilities", after=scores_symbol(round_ + 1)))
    header = [say("softmax.probability_of", name=classes[position]) for position in shown]
    yield from line_grid(model.require_training().table, header, cells, full)
    yield loss_change(model, this)


def sum_steps(model: GradientBoosting, leaf_values: Sequence[float]) -> Iterator[Step]:
    """One row's class, from the value of its leaf in each tree."""
    classes = model.schema.classes
    rate = model.booster.rate
    by_round = np.reshape(leaf_values, (-1, len(classes)))  # rounds × classes
    sums = by_round.sum(axis=0)
    scores = np.array(model.starts) + rate * sums
    probabilities = model.booster.loss.prediction(scores)
    winner = model.decided(scores[None]).item()

    rows = []
    for position, name in enumerate(classes):
        numbers = [model.starts[position], sums.item(position), scores.item(position)]
        cells = [name, *map(decimal, numbers), figure_text(probabilities.item(position))]
        if position == winner:
            cells = [Strong(cell) for cell in cells]
        rows.append(cells)
    yield Paragraph(say("softmax.sums", rate=decimal(rate)))
    yield Grid([say("softmax.class"), Math("F_0"), say("softmax.sum"), Math("F"), Math("p")], rows)

    tied = np.isclose(probabilities, probabilities.max(), rtol=1e-9, atol=0).sum() > 1
    yield sentences(
        say("ensemble.tied_vote") if tied else None,
        say("ensemble.so", target=model.schema.target.name, prediction=Strong(classes[winner])),
    )
