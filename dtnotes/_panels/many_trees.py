"""Widgets about many trees: one tree's unsteadiness, forests, AdaBoost and gradient boosting."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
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

_RESAMPLES = 10
_DEEPEST = 10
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
    side = plain(say("course.side"))
    below = plain(say("course.below"))
    above = plain(say("course.above"))
    chance = Random(seed)
    points = []
    for _ in range(rows):
        x = round(6 * chance.random(), 2)
        y = round(4 * chance.random() - 2, 2)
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


# One tree's unsteadiness


def _error(model: TreeModel, data: Dataset) -> float:
    """The share of rows that a tree gets wrong or, in a regression, its mean squared error."""
    rows = rows_of(data)
    truth = rows.matched(model.schema.target)
    predicted = model.predicted(rows)
    if model.schema.classes:
        return float(np.average(truth != predicted, weights=rows.weights))
    return float(np.average((truth - predicted) ** 2, weights=rows.weights))


def _by_depth(train: Dataset) -> list[TreeModel]:
    """CART's tree at each depth from 0. It is grown once, and cut."""
    model = model_of(cart(train, max_depth=_DEEPEST))
    depth_of_node = np.array([depth for _, depth in sorted(model.nodes.depth_first())])
    trees = []
    for depth in range(_DEEPEST + 1):
        nodes, _ = model.nodes.cut_at(depth_of_node == depth)
        trees.append(TreeModel.of(model.require_training(), nodes))
    return trees


@dataclass(frozen=True, eq=False)
class _Halving:
    """A random half of a table, and the trees that are grown from it."""

    train: Dataset
    trees: list[TreeModel]  # by depth
    errors: pd.DataFrame  # a row for each depth; the training error, and then the test error

    @staticmethod
    def of(whole: Dataset, seed: int) -> "_Halving":
        train = test = whole
        if len(whole) > 1:
            train, test = whole.split(0.5, seed)
        trees = _by_depth(train)
        errors = {
            plain(say("widgets.training_error")): [_error(tree, train) for tree in trees],
            plain(say("widgets.test_error")): [_error(tree, test) for tree in trees],
        }
        depths = pd.Index(range(len(trees)), name=plain(say("widgets.depth")))
        return _Halving(train, trees, pd.DataFrame(errors, depths))

    def leaves(self, depth: int) -> float:
        return float(self.trees[depth].nodes.is_leaf.sum())


class _Overfitting:
    """The views of `overfitting`."""

    def __init__(self, whole: Dataset) -> None:
        self._table = table_of(whole)
        self._features = drawable(whole)
        self._halvings = [_Halving.of(whole, seed) for seed in range(_RESAMPLES)]
        self._has_classes = bool(self._halvings[0].trees[0].schema.classes)

        errors = [each.errors for each in self._halvings]
        self._mean_errors = pd.concat(errors).groupby(level=0).mean()
        measure = say("widgets.error_rate_curve") if self._has_classes else say("widgets.mean_squared_error")
        self._curves = marked_curves(self._mean_errors, CHART, y_label=plain(measure), faint=errors)

    def show(self, depth: int, number: int) -> View:
        chosen = self._halvings[number - 1]
        mean_leaves = float(np.mean([each.leaves(depth) for each in self._halvings]))
        result = [
            self._readout(say("widgets.on_average"), mean_leaves, self._mean_errors.iloc[depth]),
            self._readout(say("widgets.this_resample"), chosen.leaves(depth), chosen.errors.iloc[depth]),
        ]
        return View([], [self._curves(depth), self._picture(chosen, depth)], result)

    def _readout(self, opening: object, leaves: float, errors: "pd.Series[float]") -> Paragraph:
        figures: list[tuple[object, object]] = [(say("widgets.leaves"), figure_text(leaves, 1))]
        for name, error in errors.items():
            figures.append((name, _figure(error, self._has_classes)))
        return readout(figures, opening)

    def _picture(self, chosen: _Halving, depth: int) -> Picture:
        """A map of two features, the steps over one, or else the tree itself."""
        tree = chosen.trees[depth]
        if len(self._features) == 2:
            across, up = self._features
            return draw_regions(tree, table_of(chosen.train), across, up, CHART)
        if len(self._features) == 1 and not self._has_classes:
            return self._step_functions(chosen, depth)
        return outlined(tree)

    @cached_property
    def _backdrop(self) -> Backdrop:
        return rows_backdrop(self._table, self._features[0], regression=True, width=CHART)

    def _step_functions(self, chosen: _Halving, depth: int) -> Picture:
        """Every halving's prediction as a faint line, under that of the chosen one."""
        fits = {each: answers_of(each.trees[depth], self._table, self._features) for each in self._halvings}
        lines = [steps_on(self._backdrop, fit.edges[0], fit.predicted, faint=True) for fit in fits.values()]
        lines.append(steps_on(self._backdrop, fits[chosen].edges[0], fits[chosen].predicted))
        words = say("widgets.fits", target=self._table.target, x=self._features[0], n=_RESAMPLES, depth=depth)
        return Overlaid(self._backdrop, lines, plain(words))


def overfitting(data: Data = None) -> Explorable:
    """Slide the depth, and see CART's training and test error over ten random halvings of the table."""
    whole = _bills() if data is None else given(data, "")
    controls = [
        Control("slider", say("widgets.depth"), range(_DEEPEST + 1), start=1),
        Control("slider", say("widgets.resample_number"), range(1, _RESAMPLES + 1)),
    ]
    return Explorable(say("widgets.overfitting"), controls, _Overfitting(whole).show)


# Forests


def _out_of_bag(ensemble: Ensemble) -> float:
    """A forest's out-of-bag score, or NaN if its trees drew every row."""
    model = model_of(ensemble)
    assert isinstance(model, Forest)
    if len(model.out_of_bag.line) == 0:
        return np.nan
    return float(ensemble.out_of_bag())


@dataclass(frozen=True, eq=False)
class _ScoredForest:
    whole: Ensemble
    alone: list[float]  # each tree's own test score
    scores: pd.DataFrame  # of the vote, out of bag and on the test rows, by the number of trees as text
    curves: Callable[[object], Picture]

    @staticmethod
    def of(whole: Ensemble, test: Dataset) -> "_ScoredForest":
        model = model_of(whole)
        rows = rows_of(test)
        alone = []
        for nodes in model.nodes:
            member = TreeModel(model.schema, model.settings, nodes)
            alone.append(score(member, rows, rows.weights))

        forests = [whole.first(size) for size in _FOREST_SIZES]
        columns = {
            plain(say("widgets.out_of_bag")): [_out_of_bag(each) for each in forests],
            plain(held_out_score_name(whole)): [each.score(test) for each in forests],
        }
        sizes = pd.Index(map(str, _FOREST_SIZES), name=plain(say("widgets.trees")))
        scores = pd.DataFrame(columns, sizes)
        curves = marked_curves(scores.dropna(axis="columns", how="all"), CHART)
        return _ScoredForest(whole, alone, scores, curves)

    def readout(self, size: int) -> Paragraph:
        """The scores of the first so many trees, together and alone."""
        has_classes = bool(model_of(self.whole).schema.classes)
        scores = self.scores.loc[str(size)].to_dict()
        scores[plain(say("widgets.one_tree_alone"))] = np.mean(self.alone[:size])
        return readout((name, _figure(value, has_classes)) for name, value in scores.items())


def _roots(model: EnsembleModel) -> list[Step]:
    """How many of the trees start with each feature."""
    roots = Counter(nodes.questions.feature[0] for nodes in model.nodes if not nodes.is_leaf[0])
    if not roots:
        return []
    counts = []
    for feature, trees in roots.most_common():
        counts.append(say("widgets.so_many_roots", feature=model.schema.name(feature), n=trees))
    return [Paragraph(say("widgets.roots", roots=counts))]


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
        whole = learners.forest(rows, trees=_FOREST_SIZES[-1], features=features)
        return _ScoredForest.of(whole, held_out)

    def show(size: int, drawn: int, *chosen: Name) -> View:
        axes = chosen or tuple(usable)
        scored = grown(drawn, axes)
        model = model_of(scored.whole).first(size)
        pictures = [map_of(model, model.require_training().table, axes), scored.curves(str(size))]
        return View([], pictures, [scored.readout(size), *_roots(model)])

    controls = [
        Control("slider", say("widgets.trees"), _FOREST_SIZES),
        Control("slider", say("widgets.features_drawn"), range(1, min(len(usable), 2) + 1)),
    ]
    if len(usable) > 2:
        controls += axis_lists(usable)
    return Explorable(say("widgets.forest"), controls, show)


# Boosting


def _round(model: AdaBoost | GradientBoosting, number: int) -> list[Step]:
    """A round's working without its heading, which the slider makes needless."""
    return [step for step in round_steps(model, number - 1, full=False) if not isinstance(step, Heading)]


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
        tree = number - 1
        mistakes = say("widgets.some_of", some=count_text(wrong[tree]), all=len(chosen))
        figures = [
            (say("widgets.weighted_error"), number_text(model.rounds[tree].error)),
            (Math(r"\alpha"), figure_text(model.weights[tree])),
            (say("widgets.vote_is_wrong"), mistakes),
        ]
        return View(_round(model, number), [draw_weights(model, tree)], [readout(figures)])

    stepper = Control("stepper", say("widgets.round"), range(1, len(model.nodes) + 1))
    return Explorable(say("widgets.adaboost"), [stepper], show)


def _losses(model: GradientBoosting, data: Dataset) -> Floats:
    """The mean loss on some rows, at the start and after each round."""
    rows = rows_of(data).answered(model.schema)
    cells = model.cells(rows)
    truth = rows.matched(model.schema.target)
    terms = [np.full(len(truth), model.start)]
    for nodes, weight in zip(model.nodes, model.weights, strict=True):
        terms.append(weight * answers(nodes, cells))
    scores = np.cumsum(terms, axis=0)  # rounds × rows
    losses = model.booster.loss.of_rows(truth, scores)
    return np.asarray(np.average(losses, axis=1, weights=rows.weights))


@dataclass(frozen=True, eq=False)
class _Boosted:
    """Trees of depth 2 on one feature, after the last round."""

    model: GradientBoosting
    training_losses: Floats  # at the start, and after each round
    held_out_losses: Floats

    @staticmethod
    def of(rows: Dataset, held_out: Dataset, rate: float) -> "_Boosted":
        model = model_of(learners.gradient_boosting(rows, rounds=_ROUNDS[-1], rate=rate, max_depth=2))
        assert isinstance(model, GradientBoosting)
        return _Boosted(model, _losses(model, rows), _losses(model, held_out))

    @property
    def best_round(self) -> int:
        """The first with the lowest held-out loss."""
        return int(self.held_out_losses.round(12).argmin())

    @property
    def losses(self) -> dict[str, Floats]:
        return {
            plain(say("widgets.training_loss")): self.training_losses,
            plain(say("widgets.held_out_loss")): self.held_out_losses,
        }

    @cached_property
    def curves(self) -> Callable[[object], Picture]:
        measure = say("widgets.log_loss") if self.model.schema.classes else say("widgets.mean_squared_error")
        return marked_curves(pd.DataFrame(self.losses), CHART, plain(say("widgets.rounds")), plain(measure))

    def residuals(self, rounds: int) -> Floats:
        """Of the training rows, after so many rounds."""
        model = self.model
        scores = model.rounds[0].scores
        if rounds > 0:
            scores = model.rounds[rounds - 1].new_scores
        return model.matrix.outcome - model.booster.loss.prediction(scores)

    def backdrop(self, x: Name) -> Backdrop:
        """The rows, above axes with room for the largest residual."""
        table = self.model.require_training().table
        if self.model.schema.classes:
            return rows_backdrop(table, x, False, CHART, 1)
        return rows_backdrop(table, x, True, CHART, abs(self.residuals(0)).max())

    def picture(self, backdrop: Backdrop, x: Name, rounds: int) -> Picture:
        """The prediction after so many rounds, and the residuals that it leaves."""
        table = self.model.require_training().table
        fit = answers_of(self.model.first(rounds), table, [x])
        heights = fit.predicted
        if self.model.schema.classes:
            # The line is the probability of the second class, whose lane is at 1.
            heights = np.where(fit.predicted, fit.sureness, 1 - fit.sureness)
        line = steps_on(backdrop, fit.edges[0], heights)
        dots = residuals_on(backdrop, table, x, self.residuals(rounds))
        words = say("widgets.boosted_fit", target=table.target, x=x, n=rounds)
        return Overlaid(backdrop, [line, *dots], plain(words))

    def result(self, rounds: int) -> list[Step]:
        figures = [(name, _figure(losses[rounds])) for name, losses in self.losses.items()]
        lowest = _figure(self.held_out_losses[self.best_round])
        return [readout(figures), Paragraph(say("widgets.lowest_loss", loss=lowest, n=self.best_round))]

    def working(self, rounds: int) -> list[Step]:
        if rounds == 0 or len(self.model.require_training().table) > _BY_HAND:
            return []
        return _round(self.model, rounds)


def boosting(data: Data = None, test: Data = None) -> Explorable:
    """Boost trees of depth 2 on one feature, with sliders for the rounds and the rate."""
    if data is None:
        data = _bills()
    train, held_out = train_and_test(data, test, "")
    usable = drawable(train)
    if not usable:
        return nothing_to_show(say("widgets.no_features"))

    @lru_cache(maxsize=2 * len(_RATES))
    def grown(rate: float, x: Name) -> _Boosted:
        return _Boosted.of(only(train, [x]), held_out, rate)

    @lru_cache(maxsize=2)
    def backdrop(x: Name) -> Backdrop:
        return grown(_RATES[0], x).backdrop(x)  # it is the same at every rate

    def show(rounds: int, rate: float, x: Name = usable[0]) -> View:
        boosted = grown(rate, x)
        pictures = [boosted.picture(backdrop(x), x, rounds), boosted.curves(rounds)]
        return View(boosted.working(rounds), pictures, boosted.result(rounds))

    try:
        best_rounds = {grown(rate, usable[0]).best_round for rate in _RATES}
    except TableError:
        return nothing_to_show(say("widgets.needs_two_classes"))
    # The slider must stop at any round that is named as the best, and another feature's may be any.
    stops: Sequence[int] = range(_ROUNDS[-1] + 1)
    if len(usable) == 1:
        stops = sorted({*_ROUNDS, *best_rounds})
    controls = [
        Control("slider", say("widgets.rounds"), stops, start=1),
        Control("slider", say("widgets.rate"), _RATES, start=_RATES.index(0.3)),
    ]
    if len(usable) > 1:
        controls.append(feature_list(usable))
    return Explorable(say("widgets.boosting"), controls, show)
