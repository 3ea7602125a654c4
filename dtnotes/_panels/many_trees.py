"""Widgets about many trees: one tree's unsteadiness, forests, AdaBoost and gradient boosting."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

import numpy as np
import pandas as pd

from dtnotes._api import ensemble_learners as learners
from dtnotes._api.dataset import Dataset, load, table_of
from dtnotes._api.ensemble import Ensemble
from dtnotes._api.learners import cart
from dtnotes._api.predictor import model_of, rows_of
from dtnotes._engine.arrays import Floats
from dtnotes._engine.forest import answers
from dtnotes._messages import Math, plain, say
from dtnotes._model.adaboost import AdaBoost
from dtnotes._model.ensembles import EnsembleModel
from dtnotes._model.fitted import TreeModel
from dtnotes._model.forest import Forest
from dtnotes._model.gradient_boosting import GradientBoosting
from dtnotes._model.numbers import count_text, figure_text
from dtnotes._model.scoring import score
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.painting import Backdrop, Overlaid
from dtnotes._tables import Name, TableError
from dtnotes._working.adaboost import number_text
from dtnotes._working.ensembles import round_steps
from dtnotes._working.steps import Heading, Paragraph, Step
from dtnotes.figures._charts import marked_curves
from dtnotes.figures._models import answers_of, draw_regions
from dtnotes.figures._rounds import draw_weights, residuals_on, rows_backdrop, steps_on

from .charts import CHART, axis_lists, feature_list, map_of
from .explorable import Control, Explorable, nothing_to_show
from .tables import (
    Data,
    drawable,
    given,
    held_out_score_name,
    only,
    train_and_test,
)
from .trees import outlined
from .view import View, readout

_RESAMPLES, _DEEPEST = 10, 10
_FOREST_SIZES = (1, 2, 3, 5, 10, 20, 50, 100)
_ADABOOST_ROUNDS = 10
_RATES = (0.05, 0.1, 0.3, 1)
_ROUNDS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100)
_BY_HAND = 20  # lines; a table this short has each round of boosting worked out


def _bills() -> Dataset:
    """The penguins' bill length, with their bill depth as the target."""
    birds = load("penguins")
    length, depth = birds.features[1:3]
    return load(birds.frame[[length, depth]].dropna(), target=depth, numeric=[length, depth])


def wave(rows: int, seed: int) -> Dataset:
    """Random points, each labelled as above or below the wave y = sin x. One label in ten is wrong."""
    side, below, above = plain(say("course.side")), plain(say("course.below")), plain(say("course.above"))
    chance = Random(seed)
    points = []
    for _ in range(rows):
        x, y = round(6 * chance.random(), 2), round(4 * chance.random() - 2, 2)
        is_above = y > math.sin(x)
        if chance.random() < 0.1:
            is_above = not is_above
        points.append({"x": x, "y": y, side: above if is_above else below})
    return load(points, target=side, numeric=["x", "y"], ordered={side: [below, above]})


def _figure(value: float, is_share: bool = False) -> str:
    """A share as a percentage, or any other number to three significant digits."""
    if np.isnan(value):
        return "–"
    if is_share:
        return f"{figure_text(100 * float(value), 1)}%"
    return figure_text(float(f"{value:.3g}"), 15)


def _error(model: TreeModel, data: Dataset) -> float:
    """The share of rows that a tree gets wrong or, in a regression, its mean squared error."""
    rows = rows_of(data)
    truth, predicted = rows.matched(model.schema.target), model.predicted(rows)
    errors = truth != predicted if model.schema.classes else (truth - predicted) ** 2
    return float(np.average(errors, weights=rows.weights))


def _by_depth(train: Dataset) -> list[TreeModel]:
    """CART's tree at each depth from 0. It is grown once, and cut."""
    model = model_of(cart(train, max_depth=_DEEPEST))
    depths = np.array([depth for _, depth in sorted(model.nodes.depth_first())])
    cuts = (model.nodes.cut_at(depths == depth)[0] for depth in range(_DEEPEST + 1))
    return [TreeModel.of(model.require_training(), nodes) for nodes in cuts]


def overfitting(data: Data = None) -> Explorable:
    """Slide the depth, and see CART's training and test error over ten random halvings of the table."""
    whole = _bills() if data is None else given(data, "")
    table, usable = table_of(whole), drawable(whole)
    halves = [whole.split(0.5, seed) if len(whole) > 1 else (whole, whole) for seed in range(_RESAMPLES)]
    trees = [_by_depth(train) for train, _ in halves]
    is_share = bool(trees[0][0].schema.classes)
    names = [plain(say("widgets.training_error")), plain(say("widgets.test_error"))]
    depths = pd.Index(range(_DEEPEST + 1), name=plain(say("widgets.depth")))
    errors = [
        pd.DataFrame([[_error(tree, part) for part in parts] for tree in grown], depths, names)
        for grown, parts in zip(trees, halves, strict=True)
    ]
    mean = pd.concat(errors).groupby(level=0).mean()
    measure = plain(say("widgets.error_rate_curve" if is_share else "widgets.mean_squared_error"))
    curves = marked_curves(mean, CHART, y_label=measure, faint=errors)

    @cache
    def backdrop() -> Backdrop:
        return rows_backdrop(table, usable[0], regression=True, width=CHART)

    def fit(depth: int, sample: int) -> Picture:
        if len(usable) == 2:
            return draw_regions(
                trees[sample][depth], table_of(halves[sample][0]), usable[0], usable[1], CHART
            )
        if is_share or len(usable) != 1:
            return outlined(trees[sample][depth])
        fits = [answers_of(grown[depth], table, usable) for grown in trees]
        lines = [steps_on(backdrop(), each.edges[0], each.predicted, faint=True) for each in fits]
        lines.append(steps_on(backdrop(), fits[sample].edges[0], fits[sample].predicted))
        words = say("widgets.fits", target=table.target, x=usable[0], n=_RESAMPLES, depth=depth)
        return Overlaid(backdrop(), lines, plain(words))

    def figures(of: pd.DataFrame, depth: int, leaves: float) -> list[tuple[object, object]]:
        texts = [_figure(error, is_share) for error in of.iloc[depth]]
        return [(say("widgets.leaves"), figure_text(leaves, 1)), *zip(names, texts, strict=True)]

    def show(depth: int, number: int) -> View:
        leaves = [float(grown[depth].nodes.is_leaf.sum()) for grown in trees]
        result = [
            readout(figures(mean, depth, float(np.mean(leaves))), say("widgets.on_average")),
            readout(figures(errors[number - 1], depth, leaves[number - 1]), say("widgets.this_resample")),
        ]
        return View([], [curves(depth), fit(depth, number - 1)], result)

    controls = [
        Control("slider", say("widgets.depth"), range(_DEEPEST + 1), 1),
        Control("slider", say("widgets.resample_number"), range(1, _RESAMPLES + 1)),
    ]
    return Explorable(say("widgets.overfitting"), controls, show)


def _out_of_bag(ensemble: Ensemble) -> float:
    """A forest's out-of-bag score, or NaN if its trees drew every row."""
    model = model_of(ensemble)
    assert isinstance(model, Forest)
    return float(ensemble.out_of_bag()) if len(model.out_of_bag.line) else np.nan


@dataclass(frozen=True, eq=False)
class _ScoredForest:
    whole: Ensemble
    alone: list[float]  # each tree's own test score
    scores: pd.DataFrame  # of the vote, out of bag and on the test rows, by the number of trees as text
    curves: Callable[[object], Picture]

    @staticmethod
    def of(whole: Ensemble, test: Dataset) -> "_ScoredForest":
        model, rows = model_of(whole), rows_of(test)
        members = (TreeModel(model.schema, model.settings, nodes) for nodes in model.nodes)
        scores = pd.DataFrame(
            [[_out_of_bag(some), some.score(test)] for some in map(whole.first, _FOREST_SIZES)],
            pd.Index(map(str, _FOREST_SIZES), name=plain(say("widgets.trees"))),
            [plain(say("widgets.out_of_bag")), plain(held_out_score_name(whole))],
        )
        curves = marked_curves(scores.dropna(axis="columns", how="all"), CHART)
        return _ScoredForest(whole, [score(each, rows, rows.weights) for each in members], scores, curves)


def _roots(model: EnsembleModel) -> list[Step]:
    """How many of the trees start with each feature."""
    roots = Counter(nodes.questions.feature[0] for nodes in model.nodes if not nodes.is_leaf[0])
    counts = [
        say("widgets.so_many_roots", feature=model.schema.name(at), n=n) for at, n in roots.most_common()
    ]
    return [Paragraph(say("widgets.roots", roots=counts))] if counts else []


def forest(data: Data = None, test: Data = None) -> Explorable:
    """Grow a forest on two features, with sliders for its trees and for the features drawn at each node."""
    if data is None:
        # The test rows are many, so that what the trees gain is far more than the luck of the draw.
        data = wave(200, seed=0)
        if test is None:
            test = wave(2000, seed=1)
    train, held_out = train_and_test(data, test, "")
    usable = drawable(train)
    if not usable:
        return nothing_to_show(say("widgets.no_features"))

    @lru_cache(maxsize=4)
    def grown(drawn: int, axes: tuple[Name, ...]) -> _ScoredForest:
        rows = only(train, axes)
        features = min(drawn, len(set(axes)))
        return _ScoredForest.of(learners.forest(rows, trees=_FOREST_SIZES[-1], features=features), held_out)

    def show(size: int, drawn: int, *chosen: Name) -> View:
        axes = chosen or tuple(usable)
        scored = grown(drawn, axes)
        model = model_of(scored.whole).first(size)
        figures = {
            **scored.scores.loc[str(size)],
            plain(say("widgets.one_tree_alone")): np.mean(scored.alone[:size]),
        }
        result = readout(
            (name, _figure(value, bool(model.schema.classes))) for name, value in figures.items()
        )
        pictures = [map_of(model, model.require_training().table, axes), scored.curves(str(size))]
        return View([], pictures, [result, *_roots(model)])

    controls = [
        Control("slider", say("widgets.trees"), _FOREST_SIZES),
        Control("slider", say("widgets.features_drawn"), range(1, min(len(usable), 2) + 1)),
    ]
    if len(usable) > 2:
        controls += axis_lists(usable)
    return Explorable(say("widgets.forest"), controls, show)


def _round(model: AdaBoost | GradientBoosting, number: int) -> list[Step]:
    """A round's working without its heading, which the slider makes needless."""
    return [step for step in round_steps(model, number - 1, False) if not isinstance(step, Heading)]


def adaboost(data: Data = None) -> Explorable:
    """Step through ten rounds of AdaBoost, with each row's weight as the area of a dot."""
    chosen = given(data, "adaboost")
    if table_of(chosen).is_regression:
        return nothing_to_show(say("widgets.needs_classes"))
    model = model_of(learners.adaboost(chosen, rounds=_ADABOOST_ROUNDS))
    assert isinstance(model, AdaBoost)
    if not model.nodes:
        return nothing_to_show(say("widgets.no_trees"))
    wrong = list(model.training_errors())

    def show(number: int) -> View:
        figures = [
            (say("widgets.weighted_error"), number_text(model.rounds[number - 1].error)),
            (Math(r"\alpha"), figure_text(model.weights[number - 1])),
            (
                say("widgets.vote_is_wrong"),
                say("widgets.some_of", some=count_text(wrong[number - 1]), all=len(chosen)),
            ),
        ]
        return View(_round(model, number), [draw_weights(model, number - 1)], [readout(figures)])

    stepper = Control("stepper", say("widgets.round"), range(1, len(model.nodes) + 1))
    return Explorable(say("widgets.adaboost"), [stepper], show)


def _losses(model: GradientBoosting, data: Dataset) -> Floats:
    """The mean loss on some rows, at the start and after each round."""
    rows = rows_of(data).answered(model.schema)
    cells, truth = model.cells(rows), rows.matched(model.schema.target)
    steps = [weight * answers(nodes, cells) for nodes, weight in zip(model.nodes, model.weights, strict=True)]
    scores = np.cumsum([np.full(len(truth), model.start), *steps], axis=0)
    return np.asarray(np.average(model.booster.loss.of_rows(truth, scores), axis=1, weights=rows.weights))


def _best_round(losses: pd.DataFrame) -> int:
    """The first round with the lowest held-out loss, which is the second column."""
    return int(losses.iloc[:, 1].round(12).argmin())


def boosting(data: Data = None, test: Data = None) -> Explorable:
    """Boost trees of depth 2 on one feature, with sliders for the rounds and the rate."""
    if data is None:
        data = _bills()
    train, held_out = train_and_test(data, test, "")
    usable = drawable(train)
    if not usable:
        return nothing_to_show(say("widgets.no_features"))

    @lru_cache(maxsize=2 * len(_RATES))
    def grown(rate: float, x: Name) -> tuple[GradientBoosting, pd.DataFrame, Callable[[object], Picture]]:
        """The model after its last round, its losses by round, and their curves."""
        rows = only(train, [x])
        model = model_of(learners.gradient_boosting(rows, rounds=_ROUNDS[-1], rate=rate, max_depth=2))
        assert isinstance(model, GradientBoosting)
        parts = {plain(say("widgets.training_loss")): rows, plain(say("widgets.held_out_loss")): held_out}
        losses = pd.DataFrame({name: _losses(model, part) for name, part in parts.items()})
        measure = say("widgets.log_loss" if model.schema.classes else "widgets.mean_squared_error")
        return model, losses, marked_curves(losses, CHART, plain(say("widgets.rounds")), plain(measure))

    def residuals(model: GradientBoosting, rounds: int) -> Floats:
        scores = model.rounds[rounds - 1].new_scores if rounds else model.rounds[0].scores
        return model.matrix.outcome - model.booster.loss.prediction(scores)

    @lru_cache(maxsize=2)
    def backdrop(x: Name) -> Backdrop:
        model = grown(_RATES[0], x)[0]
        largest = 1 if model.schema.classes else abs(residuals(model, 0)).max()
        return rows_backdrop(model.require_training().table, x, not model.schema.classes, CHART, largest)

    def show(rounds: int, rate: float, x: Name = usable[0]) -> View:
        model, losses, curves = grown(rate, x)
        table, so_far = model.require_training().table, model.first(rounds)
        fit = answers_of(so_far, table, [x])
        # Of two classes, the line is the probability of the second, whose lane is at 1.
        heights = fit.predicted
        if model.schema.classes:
            heights = np.where(fit.predicted, fit.sureness, 1 - fit.sureness)
        shapes = [
            steps_on(backdrop(x), fit.edges[0], heights),
            *residuals_on(backdrop(x), table, x, residuals(model, rounds)),
        ]
        picture = Overlaid(
            backdrop(x), shapes, plain(say("widgets.boosted_fit", target=table.target, x=x, n=rounds))
        )
        figures = [(name, _figure(loss)) for name, loss in losses.iloc[rounds].items()]
        best_round = _best_round(losses)
        best = say("widgets.lowest_loss", loss=_figure(losses.iloc[:, 1][best_round]), n=best_round)
        steps = _round(model, rounds) if rounds and len(table) <= _BY_HAND else []
        return View(steps, [picture, curves(rounds)], [readout(figures), Paragraph(best)])

    try:
        best_rounds = {_best_round(grown(rate, usable[0])[1]) for rate in _RATES}
    except TableError:
        return nothing_to_show(say("widgets.needs_two_classes"))
    # The slider must stop at any round that is named as the best, and another feature's may be any.
    stops = sorted({*_ROUNDS, *best_rounds}) if len(usable) == 1 else range(_ROUNDS[-1] + 1)
    controls = [
        Control("slider", say("widgets.rounds"), stops, 1),
        Control("slider", say("widgets.rate"), _RATES, _RATES.index(0.3)),
    ]
    if len(usable) > 1:
        controls.append(feature_list(usable))
    return Explorable(say("widgets.boosting"), controls, show)
