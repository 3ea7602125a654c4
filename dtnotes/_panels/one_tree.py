"""Widgets about one tree: a row's path, growth, pruning, regions, and resampled training rows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import chain, count

import numpy as np
import pandas as pd

from dtnotes._api.dataset import Dataset, subset, table_of
from dtnotes._api.learners import cart, id3
from dtnotes._api.predictor import model_of, rows_of
from dtnotes._api.results import steps_of
from dtnotes._api.tree import Tree
from dtnotes._engine.arrays import Floats
from dtnotes._engine.flow import route
from dtnotes._messages import Strong, plain, say
from dtnotes._model.fitted import TreeModel
from dtnotes._model.scoring import r_squared
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.sketch import Sketcher
from dtnotes._support.seeds import resampled_rows
from dtnotes._tables import Column, Name
from dtnotes._working.growth import node_steps
from dtnotes._working.steps import Grid, Paragraph
from dtnotes.figures._charts import marked_curves
from dtnotes.figures._models import described_sketch

from .charts import CHART, axis_lists, map_of
from .explorable import Control, Explorable, nothing_to_show
from .tables import (
    Data,
    drawable,
    given,
    held_out_score_name,
    id3_on,
    only,
    score_of,
    score_text,
    scores,
    train_and_test,
    training_score_name,
)
from .trees import in_brief, outlined, small_tree
from .view import View, readout

_MOST_QUESTIONS = 8
_MOST_NUMBERS = 200
_PATH_DEPTH = 4
_REGIONS_DEPTH = 10
_RESAMPLE_DEPTH = 3
_SMALL_ALPHAS = (0, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_READABLE = 10  # leaves
_SAMPLES = 25
_LISTED = 5  # of the latest samples
_MOST_DRAWS = 10_000


def _question(column: Column) -> Control:
    """A control for one feature, which starts at the first row's answer."""
    coded = column.coded()
    first = coded.values[coded.cells[coded.known()][0]]
    if column.kind != "numeric":
        return Control("list", column.name, column.values, column.values.index(first))
    stride = math.ceil(len(coded.values) / _MOST_NUMBERS)
    numbers = sorted({first, *coded.values[::stride]})
    return Control("slider", column.name, numbers, numbers.index(first))


def path(data: Data = None) -> Explorable:
    """Give a value for each feature, and see the path that the row takes through the tree."""
    chosen = given(data, "loan")
    table = table_of(chosen)
    learner = cart if table.is_regression else id3
    tree = learner(chosen, max_depth=_PATH_DEPTH)
    model = model_of(tree)
    tested = model.nodes.questions.feature
    asked = {
        position: column
        for position, column in enumerate(table.columns)
        if column.known().any() and (len(table.columns) <= _MOST_QUESTIONS or position in tested)
    }

    def show(*values: object) -> View:
        answers = {column.name: value for column, value in zip(asked.values(), values, strict=True)}
        cells = model.one_row(rows_of(answers))[0]
        reached = np.concatenate([flow.node for flow, _ in route(model.nodes, cells)])
        unasked = [
            say("widgets.answer", feature=column.name, value=answers[column.name])
            for position, column in asked.items()
            if position not in tested[reached]
        ]
        note = [Paragraph(say("widgets.unasked", answers=unasked))] if unasked else []
        *questions, verdict = steps_of(tree.why(answers))
        return View([*questions, *note], [small_tree(described_sketch(tree, answers))], [verdict])

    return Explorable(say("widgets.path"), [*map(_question, asked.values())], show)


def _so_far(model: TreeModel, visited: Sequence[int]) -> Picture:
    """The tree once these nodes have been looked at, with the last of them highlighted."""
    waiting = np.ones(len(model.nodes), dtype=bool)
    waiting[list(visited)] = False
    nodes, origin = model.nodes.cut_at(waiting)
    current = set(np.flatnonzero(origin == visited[-1]).tolist())
    open_leaves = set(np.flatnonzero(waiting[origin]).tolist())
    return small_tree(Sketcher(model.schema, nodes, model.training, current, waiting=open_leaves).sketch())


def growth(data: Data = None) -> Explorable:
    """Visit ID3's nodes one at a time, with a slider for the threshold ε."""
    table = given(data, "loan")

    @lru_cache(maxsize=4)
    def grown(epsilon: float) -> tuple[TreeModel, list[int]]:
        model = model_of(id3_on(table, Fraction(str(epsilon))))
        return model, [node for node, _ in model.nodes.depth_first()]

    def stepper(epsilon: float, in_full: bool) -> Control:
        return Control("stepper", say("widgets.step_name"), range(1, len(grown(epsilon)[1]) + 1))

    def show(epsilon: float, in_full: bool, step: int) -> View:
        model, order = grown(epsilon)
        steps = list(node_steps(model.require_training(), model.nodes, order[step - 1], full=False))
        if not in_full:
            steps = in_brief(steps)
        if step == len(order):
            where = say("widgets.last_step", step=step, steps=len(order))
        else:
            where = say("widgets.step", step=step, steps=len(order))
        return View(steps, [_so_far(model, order[:step])], [Paragraph(where)])

    epsilons = [hundredths / 100 for hundredths in range(101)]
    slider = Control("slider", "ε", epsilons, texts=[f"{each:.2f}" for each in epsilons])
    controls = (slider, Control("tick", say("widgets.every_candidate")), stepper)
    return Explorable(say("widgets.growth"), controls, show)


def _ever_smaller(tree: Tree, rows: int) -> dict[str, Tree]:
    """The tree of so many rows at round values of α, up to the first that leaves only the root."""

    def pruned(alpha: float) -> Tree:
        if model_of(tree).schema.classes:
            return tree.prune("loss", alpha=alpha)
        return tree.prune("cost_complexity", alpha=Fraction(alpha) / rows)  # the same, with squared errors

    trees: dict[str, Tree] = {}
    for alpha in chain(_SMALL_ALPHAS, (digit * 10**power for power in count(1) for digit in (1, 2, 5))):
        last = pruned(alpha)
        trees[f"{alpha:g}"] = last
        if alpha and last.leaves == 1:
            break
    return trees


def _size_and_scores(tree: Tree, train: Dataset, test: Dataset) -> list[tuple[object, object]]:
    """The figures of a readout: a tree's size, and how it does on both parts of a table."""
    return [(say("widgets.leaves"), tree.leaves), *scores(tree, train, test)]


def pruning(data: Data = None, test: Data = None) -> Explorable:
    """Prune ID3's tree by the loss C_α, with a slider for α, and see the training and test accuracy."""
    train, held_out = train_and_test(data, test, "votes")
    trees = _ever_smaller(id3_on(train), len(train))
    accuracy = {
        plain(training_score_name(trees["0"])): [tree.score(train) for tree in trees.values()],
        plain(held_out_score_name(trees["0"])): [tree.score(held_out) for tree in trees.values()],
    }
    curves = marked_curves(pd.DataFrame(accuracy, pd.Index(list(trees), name="α")), CHART)

    def show(alpha: str) -> View:
        tree = trees[alpha]
        result = readout([(say("widgets.depth"), tree.depth), *_size_and_scores(tree, train, held_out)])
        return View([], [curves(alpha), outlined(model_of(tree))], [result])

    start = next(position for position, tree in enumerate(trees.values()) if tree.leaves <= _READABLE)
    return Explorable(say("widgets.pruning"), [Control("slider", "α", list(trees), start)], show)


def regions(data: Data = None, test: Data = None) -> Explorable:
    """Grow CART on two features to a chosen depth, and see its regions; on one, its step function."""
    train, held_out = train_and_test(data, test, "penguins")
    usable = drawable(train)
    if not usable:
        return nothing_to_show(say("widgets.no_features"))

    def show(depth: int, *axes: Name) -> View:
        rows = only(train, axes)
        tree = cart(rows, max_depth=depth)
        chart = map_of(model_of(tree), table_of(rows), axes)
        return View([], [chart, outlined(model_of(tree))], [readout(_size_and_scores(tree, rows, held_out))])

    depth = Control("slider", say("widgets.depth"), range(_REGIONS_DEPTH + 1), 2)
    return Explorable(say("widgets.regions"), [depth, *axis_lists(usable)], show)


def bootstrap(data: Dataset, seed: int) -> Dataset:
    """As many rows again, drawn with replacement."""
    table = table_of(data)
    if table.count is None:
        return subset(data, resampled_rows(len(table), seed))
    # Of very many rows, each draw stands for a bundle.
    bundle = math.ceil(Fraction(table.size, _MOST_DRAWS))
    drawn = np.array(resampled_rows(table.size // bundle, seed)) * bundle
    lines, times = np.unique(table.count.cumsum().searchsorted(drawn, "right"), return_counts=True)
    return Dataset(replace(table.take(lines), count=times * bundle))


def _together(model: TreeModel, predicted: Floats, test: Dataset) -> str:
    """The score of several trees' vote, or of their mean. `predicted` is trees × rows."""
    rows = rows_of(test)
    classes = model.schema.classes
    truth = rows.matched(model.schema.target)
    if not classes:
        return score_text(r_squared(truth, predicted.mean(axis=0), rows.weights), test, is_share=False)
    votes = np.zeros((len(truth), len(classes)))
    np.add.at(votes, (np.arange(len(truth)), predicted), 1)
    accuracy = np.average(votes.argmax(axis=1) == truth, weights=rows.weights)
    return score_text(float(accuracy), test, is_share=True)


def resample(data: Data = None, test: Data = None) -> Explorable:
    """Grow CART to depth 3 on one bootstrap sample after another, and let the trees vote."""
    train, held_out = train_and_test(data, test, "penguins")

    @cache
    def grown(seed: int) -> tuple[Tree, Floats, list[object]]:
        """A sample's tree, its predictions for the test rows, and its line in the table."""
        tree = cart(bootstrap(train, seed), max_depth=_RESAMPLE_DEPTH)
        model = model_of(tree)
        root = model.schema.condition(model.nodes, 1) if tree.leaves > 1 else "–"
        return tree, model.predicted(rows_of(held_out)), [seed, root, tree.leaves, score_of(tree, held_out)]

    def show(sample: int) -> View:
        trees, predicted, lines = zip(*map(grown, range(1, sample + 1)), strict=True)
        model = model_of(trees[-1])
        header = [say("widgets.sample"), say("widgets.root_test"), say("widgets.leaves")]
        score = _together(model, np.array(predicted), held_out)
        if model.schema.classes:
            together = say("widgets.together", n=sample, score=Strong(score))
        else:
            together = say("widgets.together_fit", n=sample, score=Strong(score))
        grid = Grid([*header, held_out_score_name(trees[0])], lines[-_LISTED:], 2)
        return View([grid], [outlined(model)], [Paragraph(together)])

    slider = Control("slider", say("widgets.sample"), range(1, _SAMPLES + 1))
    return Explorable(say("widgets.resample"), [slider], show)
