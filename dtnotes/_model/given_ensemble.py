"""An ensemble of given trees. With no table, each names its own features, and they are brought together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.criteria import ENTROPY, SQUARED_ERROR
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.settings import Settings
from dtnotes._messages import say
from dtnotes._tables import MISSING, Column, Table, TableError, Value
from dtnotes._tables.cells import folded
from dtnotes._tables.matching import positions_in
from dtnotes._tables.numerals import number

from .ensembles import EnsembleModel, about_rows, shaped_like
from .fitted import TreeModel
from .given import Question, given_model, questions_of
from .groups import codes_of_parts
from .rows import Rows
from .schema import ANY_OTHER, Schema
from .training import Training

METHOD = "given_ensemble"


def given_settings(schema: Schema) -> Settings:
    return Settings(ENTROPY if schema.classes else SQUARED_ERROR)


@dataclass(frozen=True, eq=False, kw_only=True)
class GivenEnsemble(EnsembleModel):
    size_option = "trees"

    @staticmethod
    def of(members: Sequence[TreeModel], weights: Sequence[float]) -> "GivenEnsemble":
        """Either all the members have one table, or none has any."""
        training = members[0].training
        about: dict[str, Any]
        if training is None:
            schema = _common_schema([member.schema for member in members])
            about = {"schema": schema, "commonest": 0}
            nodes = [_recoded(member, schema) for member in members]
        else:
            about = about_rows(training)
            nodes = [member.nodes for member in members]
        return GivenEnsemble(
            method=METHOD,
            options={"trees": len(members), "no_table": training is None},
            settings=given_settings(members[0].schema),
            nodes=tuple(nodes),
            weights=tuple(weights),
            **about,
        )

    def regrown(self, table: Table) -> "GivenEnsemble":
        training = Training(table, self.settings)
        members = [given_model(training, nodes.questions, nodes.label) for nodes in self.nodes]
        return self.of(members, self.weights)

    @property
    def has_weighted_vote(self) -> bool:
        return set(self.weights) != {1}

    def cells(self, rows: Rows) -> Floats:
        """In a tree with no counts to fall back on, each row must find a branch at every test."""
        cells = super().cells(rows)
        for nodes in self.nodes:
            if not nodes.has_rows:
                rows.require_branches(self.schema, nodes, cells)
        return cells

    def tree_settings(self, tree: int) -> Settings:
        return shaped_like(self.settings, self.nodes[tree])

    def tree_training(self, tree: int) -> Training:
        training = self.require_training()
        return Training(training.table, self.tree_settings(tree), training.matrix)


def _common_schema(schemas: Sequence[Schema]) -> Schema:
    features: dict[str, Column] = {}
    for schema in schemas:
        for column in schema.features:
            name = folded(column.name)
            known = features.get(name, column)
            if (known.kind == "numeric") != (column.kind == "numeric"):
                raise TableError(say("given_ensemble.two_kinds", feature=column.name))
            features[name] = _with_values(known, column.values)

    target = schemas[0].target
    for schema in schemas:
        target = _with_values(target, schema.target.values)
    if target.values != schemas[0].classes:
        in_order = sorted(target.values, key=lambda name: (number(name) or 0, str(name)))
        target = replace(target, values=tuple(in_order))
    while folded(target.name) in features:
        target = replace(target, name=f"({target.name})")
    return Schema(tuple(features.values()), target, from_tree=True)


def _with_values(column: Column, values: Sequence[Value]) -> Column:
    """The column with those of the values that it lacks in any spelling."""
    if not values:
        return column
    new = [value for value, code in zip(values, positions_in(column, values), strict=True) if code < 0]
    if not new:
        return column
    return replace(column, values=(*column.values, *new), originals=(), edges=())


def _recoded(member: TreeModel, schema: Schema) -> Nodes:
    """A tree in the positions and codes of a schema that has all of its features, values and classes."""
    nodes = member.nodes
    questions = questions_of([_question(member, node, schema) for node in range(len(nodes))])
    nodes = replace(nodes, questions=questions, class_tolerance=0)
    if not schema.classes:
        return nodes
    codes = np.array(positions_in(schema.target, member.schema.target.values))
    counts = np.zeros((len(nodes), len(schema.classes)), dtype=nodes.counts.dtype)
    counts[:, codes] = nodes.counts
    # Each leaf keeps its class, though the order that settled a tie may have changed.
    label = np.where(nodes.is_leaf, codes[member.nodes.majority], np.nan)
    return replace(nodes, counts=counts, label=label)


def _question(member: TreeModel, node: int, schema: Schema) -> Question:
    if member.nodes.is_leaf[node]:
        return Question()
    questions = member.nodes.questions
    own = member.schema.features[questions.feature[node]]
    feature = [folded(column.name) for column in schema.features].index(folded(own.name))
    width = questions.width.item(node)
    gap_branch = questions.gap_branch(node)
    edges = [] if gap_branch is None else [(MISSING, gap_branch)]
    if questions.is_numeric(node):
        return Question(feature, width, questions.threshold[node], questions.cut.item(node), edges)

    branch_of = {code: branch for branch in range(width) for code in questions.codes(node, branch)}
    # A branch such as "≠ red" also takes the values that only other trees name.
    any_other = own.values.index(ANY_OTHER) if ANY_OTHER in own.values else MISSING
    values = schema.features[feature].values
    for code, own_code in enumerate(positions_in(own, values)):
        own_codes = [own_code]
        if own_code < 0:
            own_codes = codes_of_parts(own, values[code]) or [any_other]
        branch, *others = {branch_of.get(each) for each in own_codes}
        if branch is not None and not others:
            edges.append((code, branch))
    return Question(feature, width, edges=edges)
