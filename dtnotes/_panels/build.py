"""Build a tree yourself, and then compare it with ID3's."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np

from dtnotes._api.learners import given_tree
from dtnotes._api.predictor import model_of
from dtnotes._api.tree import Tree
from dtnotes._engine.examine import examine, sample_at
from dtnotes._engine.grow import threshold_of
from dtnotes._messages import Joined, Strong, plain, say
from dtnotes._model.formulas import MEASURES
from dtnotes._model.numbers import digits_for, score_text
from dtnotes._model.schema import branch_of, in_ascii, sides
from dtnotes._model.training import Training
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.groups import RowGroup, draw_groups, line_counts
from dtnotes._render.pictures.painting import node_boxes
from dtnotes._working.calculation import measure_steps
from dtnotes._working.comparison import Comparison
from dtnotes._working.growth import symbols_at
from dtnotes._working.steps import Grid, Paragraph

from .elements import Button, Element, Group, Menu, Tick
from .panel import Panel, Screen
from .tables import Data, held_out_score_name, id3_on, score_of, scores, train_and_test, training_score_name
from .trees import ROOM, outlined
from .view import Link, View, readout

Path: TypeAlias = tuple[int, ...]  # the branches from the root, which stay the same as the tree grows
Test: TypeAlias = tuple[object, list[object]]  # a feature and its branches, as `given_tree` takes them

_MOST_GAINS = 24


def _nested(tests: Mapping[Path, Test], path: Path = ()) -> Any:
    """The tree from `path` down, as `given_tree` takes it. Its leaves go by their rows."""
    if path not in tests:
        return None
    feature, branches = tests[path]
    return {feature: {key: _nested(tests, (*path, number)) for number, key in enumerate(branches)}}


@dataclass(frozen=True, eq=False)
class _Built:
    """The reader's tree, judged as ID3 with this `training` would judge it."""

    tree: Tree
    training: Training

    @cached_property
    def open_leaves(self) -> dict[Path, int]:
        """The leaves whose rows differ in their target, and in some feature too."""
        matrix = self.training.matrix
        nodes = model_of(self.tree).nodes

        def is_open(node: int) -> bool:
            rows = sample_at(matrix, nodes, node).flow.row
            codes = (feature.codes[rows] for feature in matrix.features)
            separable = any(len(np.unique(each[each >= 0])) > 1 for each in codes)
            return separable and len(np.unique(matrix.outcome[rows])) > 1

        leaves = {}
        for node, _ in nodes.depth_first():
            # Where values are missing, a leaf may have nothing to gain from any feature that divides it.
            if nodes.is_leaf[node] and is_open(node) and self.comparison(node).partitions:
                path = tuple(branch_of(nodes, step)[1] for step in nodes.path(node)[1:])
                leaves[path] = node
        return leaves

    def comparison(self, node: int) -> Comparison:
        nodes = model_of(self.tree).nodes
        examination = examine(sample_at(self.training.matrix, nodes, node), self.training.settings)
        return Comparison(self.training, examination, symbols_at(nodes, node))

    def place(self, node: int) -> object:
        return self.training.schema.place(model_of(self.tree).nodes, node)


def _test(comparison: Comparison, feature: int) -> Test:
    """A feature's best split at a node."""
    training = comparison.training
    candidate = comparison.examination.searches[feature].best[0]
    threshold = threshold_of(training.matrix, training.settings, candidate.split)
    if threshold is None:
        branches: list[object] = [tuple(training.schema.values(feature, each)) for each in candidate.groups()]
    else:
        branches = list(map(in_ascii, sides(threshold)))
    return training.schema.name(feature), branches


def _gains(comparison: Comparison, chosen: int) -> Paragraph:
    """Every feature's gain, from the highest down, with those that are exactly equal marked as a tie."""
    gains = {feature: comparison.gain(partition) for feature, partition in comparison.partitions.items()}
    digits = digits_for(*gains.values(), tolerance=comparison.examination.tolerance)

    def name_of(feature: int) -> object:
        name = comparison.name(feature)
        return Strong(name) if feature == chosen else name

    ranks: list[object] = []
    for gain, tied in groupby(comparison.ranking[:_MOST_GAINS], gains.__getitem__):
        names = [name_of(feature) for feature in tied]
        figure = score_text(gain, digits)
        if len(names) > 1:
            ranks.append(say("widgets.tied_gains", features=Joined(names, " = "), gain=figure))
        else:
            ranks.append(say("widgets.one_gain", features=names[0], gain=figure))
    if len(gains) > _MOST_GAINS:
        ranks.append("…")
    return Paragraph(say("widgets.figure", name=say("widgets.gains_here"), figure=Joined(ranks, " > ")))


def _preview(comparison: Comparison, feature: int) -> Picture:
    """The rows of a node, and the groups that a feature would put them in."""
    table = comparison.training.table
    flow = comparison.examination.sample.flow
    order = np.argsort(flow.row)
    lines = flow.row[order]
    counts = line_counts(table)[lines] * flow.shares[order]
    branch = comparison.examination.searches[feature].best[0].branch[order]
    names = comparison.partitions[feature].names

    groups = []
    for position, name in enumerate(names):
        goes_here = branch == position
        groups.append(RowGroup(name, lines[goes_here], counts[goes_here]))
    has_gap = ~np.isin(branch, range(len(names)))
    groups.append(RowGroup(say("common.missing"), lines[has_gap], counts[has_gap]))
    shown = [group for group in groups if len(group.lines)]
    return draw_groups(table, comparison.name(feature), shown, RowGroup("", lines, counts), 1.2 * ROOM[0])


class Builder(Panel):
    """The tests that the reader has chosen so far, in order, and the leaf and feature of the next."""

    def __init__(self, data: Data = None, test: Data = None) -> None:
        self._train, self._test = train_and_test(data, test, "watermelon")
        self._rival = id3_on(self._train)
        self._tests: dict[Path, Test] = {}
        self._is_comparing = False
        self._rebuild()
        super().__init__(say("widgets.build"))

    def _rebuild(self, wanted: Path | None = None) -> None:
        """Make the tree from the tests, and go to the `wanted` leaf or else to the first that is open."""
        tree = given_tree(_nested(self._tests), self._train)
        self._built = _Built(tree, model_of(self._rival).require_training())
        self._leaves = list(self._built.open_leaves)
        self._choose_leaf(self._leaves.index(wanted) if wanted in self._leaves else 0)

    def _choose_leaf(self, position: int) -> None:
        self._leaf = position
        self._rank = 0  # the feature's position on the list, which runs from the highest gain down

    def _choose_feature(self, position: int) -> None:
        self._rank = position

    def _compare(self, is_comparing: bool) -> None:
        self._is_comparing = is_comparing

    def _node(self) -> int:
        return self._built.open_leaves[self._leaves[self._leaf]]

    def _split(self) -> None:
        comparison = self._built.comparison(self._node())
        self._tests[self._leaves[self._leaf]] = _test(comparison, comparison.ranking[self._rank])
        self._rebuild()

    def _undo(self) -> None:
        path, _ = self._tests.popitem()
        self._rebuild(path)

    def draw(self) -> Screen:
        if not self._leaves:
            return Screen([self._controls([])], self._both_trees(Paragraph(say("widgets.finished")), []))
        comparison = self._built.comparison(self._node())
        feature = comparison.ranking[self._rank]
        if self._is_comparing:
            view = self._both_trees(_gains(comparison, feature), [self._node()])
        else:
            view = self._next_split(comparison, feature)
        features = [plain(comparison.name(each)) for each in comparison.ranking]
        return Screen([self._controls(features)], view)

    def _controls(self, features: list[str]) -> Group:
        is_finished = not self._leaves
        places = [plain(self._built.place(node)) for node in self._built.open_leaves.values()]
        leaf = None if is_finished else self._leaf
        rank = None if is_finished else self._rank
        elements: list[Element] = [
            Menu("leaf", plain(say("widgets.node")), places, leaf, self._choose_leaf, is_finished),
            Menu("feature", plain(say("widgets.feature")), features, rank, self._choose_feature, is_finished),
            Button("split", plain(say("widgets.split")), self._split, is_finished),
            Button("undo", plain(say("widgets.undo")), self._undo, disabled=not self._tests),
            Tick("compare", plain(say("widgets.compare")), self._is_comparing, self._compare),
        ]
        return Group("controls", elements)

    def _next_split(self, comparison: Comparison, feature: int) -> View:
        """The tree so far, and what the feature would do to the chosen leaf."""
        built = self._built
        picture = outlined(model_of(built.tree), [self._node()])
        boxes = node_boxes(picture)
        links = [
            Link(boxes[leaf], "leaf", position, built.place(leaf))
            for position, leaf in enumerate(built.open_leaves.values())
            if leaf in boxes
        ]
        measure = MEASURES["squared_error" if built.training.regression else "information_gain"]
        partition = replace(comparison.partitions[feature], symbols=comparison.symbols)
        steps = [Paragraph(say("widgets.preview")), *measure_steps(measure, partition, [], False)]
        so_far = [(say("widgets.leaves"), built.tree.leaves), *scores(built.tree, self._train, self._test)]
        result = [_gains(comparison, feature), readout(so_far)]
        return View(steps, [picture, _preview(comparison, feature)], result, links)

    def _both_trees(self, opening: Paragraph, highlighted: Collection[int]) -> View:
        """The reader's tree beside ID3's, under their sizes and scores."""
        own = self._built.tree
        rival = self._rival

        def line(title: object, tree: Tree) -> list[object]:
            return [title, tree.leaves, tree.depth, score_of(tree, self._train), score_of(tree, self._test)]

        sizes = [say("widgets.leaves"), say("widgets.depth")]
        header = ["", *sizes, training_score_name(rival), held_out_score_name(rival)]
        grid = Grid(header, [line(say("widgets.yours"), own), line(say("widgets.id3s"), rival)])
        is_same = own.to_nested() == rival.to_nested()
        verdict = say("widgets.same_tree") if is_same else say("widgets.which_tree")
        pictures = [outlined(model_of(own), highlighted), outlined(model_of(rival))]
        return View([], pictures, [opening, grid, Paragraph(verdict)])
