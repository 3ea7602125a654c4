"""A forest: trees that are grown on samples of the rows, and have one vote each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from dtnotes._engine.arrays import Floats, Ints
from dtnotes._engine.criteria import CRITERIA, GINI, SQUARED_ERROR
from dtnotes._engine.forest import (
    Bag,
    grow_forest,
    grow_on_features,
    out_of_bag,
    tree_seeds,
    with_features,
)
from dtnotes._engine.nodes import majority
from dtnotes._engine.settings import Settings
from dtnotes._messages import say
from dtnotes._tables import Table

from .ensembles import EnsembleModel, about_rows
from .fitted import TreeModel
from .training import Training


def forest_settings(options: Mapping[str, Any], regression: bool) -> Settings:
    usual = SQUARED_ERROR if regression else GINI
    features = options["features"]
    return Settings(
        CRITERIA[options.get("criterion", usual.name)],
        shape="subsets",
        max_depth=options["max_depth"],
        min_leaf=options["min_leaf"],
        min_split=options.get("min_split", 2),
        features_drawn=None if isinstance(features, list) else features,
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Forest(EnsembleModel):
    size_option = "trees"

    @staticmethod
    def grown(training: Training, method: str, options: Mapping[str, Any]) -> "Forest":
        forest = Forest(
            method=method,
            options=options,
            settings=training.settings,
            nodes=(),
            weights=(),
            **about_rows(training),
        )
        seeds = tree_seeds(options["seed"], options["trees"])
        samples = (forest.bag.sample(forest.items(tree)) for tree in range(len(seeds)))
        with training.growing(say("ensemble.growing")) as report:
            if forest.own_features is None:
                nodes = grow_forest(training.matrix, training.settings, samples, seeds, report)
            else:
                nodes = grow_on_features(
                    training.matrix, training.settings, samples, forest.own_features, report
                )
        return replace(forest, nodes=tuple(nodes), weights=(1.0,) * len(nodes))

    def regrown(self, table: Table) -> "Forest":
        return self.grown(Training(table, self.settings), self.method, self.options)

    @cached_property
    def own_features(self) -> list[list[int]] | None:
        """The positions of each tree's features, if those were given."""
        listed = self.options["features"]
        if not isinstance(listed, list):
            return None
        positions = {column.name: position for position, column in enumerate(self.schema.features)}
        return [sorted(positions[name] for name in names) for names in listed]

    def first(self, rounds: int) -> Self:
        first = super().first(rounds)
        # Given samples and features are lists with an entry for each tree, and are cut short too.
        by_tree = {name: given[:rounds] for name, given in self.options.items() if isinstance(given, list)}
        return replace(first, options={**first.options, **by_tree})

    @cached_property
    def bag(self) -> Bag:
        return Bag.of(self.require_training().matrix)

    def items(self, tree: int) -> Ints:
        """What one tree drew from the bag."""
        given = self.options["samples"]
        if given is None:
            return self.bag.bootstrap(self.options["seed"], tree)
        line_of = {str(label): line for line, label in enumerate(self.require_training().table.labels)}
        return self.bag.items_of(np.array([line_of[label] for label in given[tree]]))

    def tree_training(self, tree: int) -> Training:
        training = self.require_training()
        lines, count = self.bag.sample(self.items(tree))
        order = lines.argsort()
        table = replace(training.table.take(lines[order]), count=count[order].astype(np.int64))
        if self.own_features is not None:
            table = replace(table, columns=tuple(table.columns[each] for each in self.own_features[tree]))
        return Training(table, self.tree_settings(tree))

    def _member(self, tree: int) -> TreeModel:
        """A tree that was given its features knows no others."""
        member = super()._member(tree)
        if self.own_features is None:
            return member
        own = self.own_features[tree]
        schema = replace(self.schema, features=tuple(self.schema.features[each] for each in own))
        nodes = with_features(member.grown, {feature: position for position, feature in enumerate(own)})
        return replace(member, schema=schema, grown=nodes)

    def tree_settings(self, tree: int) -> Settings:
        return replace(self.settings, seed=tree_seeds(self.options["seed"], tree + 1)[-1])

    @cached_property
    def out_of_bag(self) -> "OutOfBag":
        matrix = self.require_training().matrix
        samples = (self.items(tree) for tree in range(len(self.nodes)))
        votes, voters = out_of_bag(matrix, self.bag, self.nodes, samples)

        items = np.flatnonzero(voters)
        items = items[self.bag.line[items].argsort(kind="stable")]
        votes = votes[items]
        voters = voters[items]
        predicted = votes[:, 0] / voters if matrix.regression else majority(votes, 0)

        line = self.bag.line[items]
        rows = self.bag.rows[items]
        weight = rows
        if matrix.weights.relative is not None:
            weight = rows * matrix.weights.relative[line]
        return OutOfBag(items, line, rows, weight, votes, voters, matrix.outcome[line], predicted)


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """Arrays by item of the bag, for those that some tree left out, in the table's order."""

    item: Ints
    line: Ints  # of the table
    rows: Floats  # how many the item stands for
    weight: Floats  # of those rows together
    votes: Floats  # items × classes or, in a regression, items × 1 with the sum of the answers
    voters: Ints  # how many trees left it out
    truth: Floats
    predicted: Floats
