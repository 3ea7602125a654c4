"""A tree's rules, evaluation and importances, each as working and as a DataFrame."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.nodes import Nodes
from dtnotes._messages import plain, say
from dtnotes._model.fitted import Fitted, TreeModel
from dtnotes._model.rows import Rows
from dtnotes._model.schema import Schema
from dtnotes._model.scoring import score, shuffled_scores
from dtnotes._support.progress import progress
from dtnotes._tables import UNSEEN
from dtnotes._working.evaluation import confusion_steps, regression_steps
from dtnotes._working.importance import ensemble_steps, shuffling_steps, tree_steps
from dtnotes._working.rules import Rule, measure_of, rule_steps, rules_of
from dtnotes._working.steps import Step

from .results import Confusion, Report

if TYPE_CHECKING:
    import pandas as pd


def rules(schema: Schema, nodes: Nodes) -> Report:
    found = rules_of(nodes)
    return Report(partial(rule_steps, schema, nodes, found), partial(_rule_frame, schema, nodes, found))


def _rule_frame(schema: Schema, nodes: Nodes, found: Sequence[Rule]) -> "pd.DataFrame":
    from dtnotes._frames.writing import labelled

    leaves = [rule.leaf for rule in found]
    columns: dict[str, Any] = {"conditions": [plain(rule.conditions(schema)) for rule in found]}
    if nodes.mean is None:
        columns["prediction"] = [schema.prediction(nodes, leaf) for leaf in leaves]
    else:
        columns["prediction"] = nodes.mean[leaves]
    if not nodes.has_rows:
        return labelled(columns, range(1, len(leaves) + 1))
    if nodes.row_counts is None:
        columns["rows"] = nodes.counts[leaves].sum(axis=1)
    else:  # the counts are weights
        columns["rows"] = nodes.rows[leaves]
    columns["coverage"] = nodes.weight[leaves] / nodes.weight[0]

    weight = np.where(nodes.weight > 0, nodes.weight, np.nan)[leaves]  # a leaf with no rows has no score
    if nodes.error is None:
        columns["accuracy"] = nodes.right[leaves] / weight
    else:
        columns[measure_of(nodes)] = np.sqrt(nodes.error[leaves] / weight)
    return labelled(columns, range(1, len(leaves) + 1))


def evaluation(model: Fitted, rows: Rows) -> Report:
    name = say("evaluation.tree" if isinstance(model, TreeModel) else "evaluation.ensemble")
    size = int(rows.counts.sum())
    if model.schema.classes:
        confusion = _confusion(model, rows)
        has_counts = isinstance(model, TreeModel) and model.nodes.has_rows
        knows_commonest = has_counts or not model.schema.from_tree
        baseline = model.commonest if knows_commonest else None
        steps = partial(confusion_steps, name, size, confusion.classes, confusion.counts, baseline)
        return Report(steps, partial(_confusion_frame, confusion), confusion=confusion)
    truth = rows.matched(model.schema.target).copy()  # the caller may go on to edit a DataFrame
    predicted = model.predicted(rows)
    steps = partial(regression_steps, name, size, truth, predicted, rows.own_weights)
    return Report(steps, partial(_frame_by_row, rows, {"true": truth, "predicted": predicted}))


def score_of_counts(model: TreeModel) -> float:
    """The accuracy or R² on the rows that a tree's leaves count."""
    model.require_counts()
    nodes = model.nodes
    if nodes.error is None:
        return float(nodes.right[nodes.is_leaf].sum() / nodes.weight[0])
    error = float(nodes.error[nodes.is_leaf].sum())
    if not nodes.error[0]:
        return float(error == 0)
    return 1 - error / float(nodes.error[0])


def evaluation_of_counts(model: TreeModel) -> Report:
    """The evaluation on the rows that a tree's leaves count."""
    model.require_counts()
    if not model.schema.classes:
        return evaluation(model, Rows.of(model.require_training().table))
    nodes = model.nodes
    classes = list(model.schema.classes)
    dtype = np.promote_types(nodes.counts.dtype, np.int64)
    by_prediction = np.zeros((len(classes), len(classes)), dtype)  # predicted × true
    np.add.at(by_prediction, nodes.majority[nodes.is_leaf], nodes.counts[nodes.is_leaf])
    confusion = Confusion(classes, by_prediction.T)
    size = round(float(nodes.rows[0]))
    steps = partial(confusion_steps, say("evaluation.tree"), size, classes, confusion.counts, model.commonest)
    return Report(steps, partial(_confusion_frame, confusion), confusion=confusion)


def _confusion(model: Fitted, rows: Rows) -> Confusion:
    target = model.schema.target
    truth = rows.matched(target).astype(np.int64)
    # A class that the tree has never seen gets a row of its own, after the others.
    is_unseen = truth == UNSEEN
    unseen = [str(rows.given(target.name).value_at(row)) for row in np.flatnonzero(is_unseen).tolist()]
    others, codes = np.unique(unseen, return_inverse=True)
    truth[is_unseen] = len(target.values) + codes
    classes = [*target.values, *others.tolist()]

    cell = truth * len(classes) + model.predicted(rows)  # each row's, in the flattened table
    counts = np.bincount(cell, rows.own_weights, len(classes) ** 2).reshape(len(classes), -1)
    are_whole = (counts == counts.round()).all() and counts.max() < 2**53
    return Confusion(classes, counts.astype(np.int64) if are_whole else counts)


def _confusion_frame(confusion: Confusion) -> "pd.DataFrame":
    from dtnotes._frames.writing import confusion_frame

    return confusion_frame(confusion.classes, confusion.counts)


def _frame_by_row(rows: Rows, columns: Mapping[str, Floats]) -> "pd.DataFrame":
    from dtnotes._frames.writing import by_row

    return by_row(rows, columns)


def by_impurity(model: Fitted) -> Report:
    decreases = model.decreases()
    summed = decreases.sum(axis=0)
    columns = {"importance": summed / (summed.sum() or 1), "fall": summed}
    steps = partial(_impurity_steps, model, decreases)
    return Report(steps, partial(_frame_by_feature, model.schema, columns))


def _impurity_steps(model: Fitted, decreases: Floats, full: bool) -> Iterable[Step]:
    if isinstance(model, TreeModel):
        return tree_steps(model, full)
    return ensemble_steps(model.schema, decreases, full)


def by_shuffling(model: Fitted, rows: Rows, seed: int) -> Report:
    whole = score(model, rows, rows.weights)
    with progress(say("importance.working")) as report:
        scores = shuffled_scores(model, rows, seed, report)
    decreases = np.where(np.isclose(scores, whole, rtol=0, atol=1e-12), 0, whole - scores)
    columns = {"importance": decreases.mean(axis=1), "deviation": decreases.std(axis=1)}
    steps = partial(shuffling_steps, model.schema, float(rows.counts.sum()), whole, scores)
    return Report(steps, partial(_frame_by_feature, model.schema, columns))


def _frame_by_feature(schema: Schema, columns: Mapping[str, Floats]) -> "pd.DataFrame":
    from dtnotes._frames.writing import labelled

    return labelled(columns, [column.name for column in schema.features], "feature")
