"""Opening a saved tree, and growing it again if its training rows are given back."""

import json
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from dtnotes._engine.nodes import LEAF, Nodes, Questions
from dtnotes._messages import InputError, say
from dtnotes._model.ensembles import EnsembleModel
from dtnotes._model.fitted import TreeModel
from dtnotes._model.format import FORMAT
from dtnotes._model.given import given_model
from dtnotes._model.history import Pruning, PruningMethod, Request
from dtnotes._model.parsing import Damaged, parse, version
from dtnotes._model.parsing_ensembles import parse_ensemble
from dtnotes._model.schema import Schema
from dtnotes._model.training import Training
from dtnotes._tables import UNSEEN, Column, Table, TableError
from dtnotes._tables.labels import Labels
from dtnotes._tables.task import Task
from dtnotes._working.explanation import OUTCOME

from .dataset import Data
from .ensemble import Ensemble
from .predictor import rows_of
from .pruning import is_pruning, replayed
from .tree import Tree


def load_tree(path: str | PathLike[str] | dict[str, Any], *, data: "Data | None" = None) -> Any:
    """Open a Tree or an Ensemble that `save` wrote.

    A damaged file, or one in a newer format, raises ValueError.

    Parameters
    ----------
    path : str, path or dict
        The file, or what `to_dict` gave.
    data : Dataset, optional
        The rows that it was grown on, which bring `explain()` back.

    Examples
    --------
    >>> import dtnotes as dt, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     dt.id3(dt.load("loan")).save(f"{folder}/loan.json")
    ...     load_tree(f"{folder}/loan.json").leaves
    3
    """
    if isinstance(path, dict):
        return reopened(json.dumps(path).encode(), "dict", data)
    return reopened(Path(path).read_bytes(), path, data)


def reopened(content: bytes, source: object, data: "Data | None" = None) -> Tree | Ensemble:
    """The model in a saved file's bytes. `source` is what messages call the file."""
    try:
        saved = _parsed(content, source)
    except Damaged as damage:
        raise InputError(say("errors.damaged", path=source, reason=damage.args[0])) from None

    model = saved if data is None else _with_rows(saved, data)
    if model is None:
        raise TableError(say("errors.other_data", path=source))
    return Tree(model) if isinstance(model, TreeModel) else Ensemble(model)


def _parsed(content: bytes, source: object) -> TreeModel | EnsembleModel:
    """The model without its rows. Raises Damaged."""
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        raise Damaged(say("errors.not_json")) from None
    if version(saved) > FORMAT:
        raise InputError(say("errors.newer", path=source, found=saved["format"], known=FORMAT))
    if "ensemble" in saved:
        return parse_ensemble(saved)
    return parse(saved, is_pruning)


def _with_rows(saved: TreeModel | EnsembleModel, data: Data) -> TreeModel | EnsembleModel | None:
    """The model grown again from these rows, or None if they are not the ones that it was grown from."""
    table = _table_for(saved.schema, data)
    if table is None:
        return None
    if isinstance(saved, TreeModel):
        return _regrown(saved, table)
    return _regrown_ensemble(saved, table)


def _table_for(schema: Schema, data: Data) -> Table | None:
    """The rows in a saved model's own codes, or None if they hold values that it has never seen."""
    rows = rows_of(data)
    if not rows.is_table and rows.labels.tolist() == list(range(len(rows.labels))):
        rows = replace(rows, labels=Labels.counting(len(rows.labels)))  # as `load` labels a DataFrame's
    rows = rows.answered(schema)
    features = [replace(column, cells=rows.matched(column)) for column in schema.features]
    target = replace(schema.target, cells=rows.matched(schema.target))
    if any(_has_unseen(column) for column in (*features, target)):
        return None
    table = Table(tuple(features), target.coded(), target.kind == "numeric", rows.labels)
    task: Task = "classes" if schema.classes else "quantity"
    return replace(table, task=task, count=rows.count, weight=rows.weight, frame_index=rows.frame_index)


def _regrown_ensemble(saved: EnsembleModel, table: Table) -> EnsembleModel | None:
    samples = saved.options.get("samples") or ()  # a forest's, if they were given
    sampled = {str(label) for sample in samples for label in sample}
    if not sampled <= set(map(str, table.labels)):
        return None
    model = saved.regrown(table)
    if len(model.nodes) != len(saved.nodes) or not np.allclose(model.weights, saved.weights):
        return None
    for regrown, original in zip(model.nodes, saved.nodes, strict=True):
        if len(regrown) != len(original) or _cut_down_to(regrown, original) is None:
            return None
    return model


def _regrown(saved: TreeModel, table: Table) -> TreeModel | None:
    training = Training(table, saved.settings)
    if saved.nodes.label is not None:  # it was given, and not grown
        return _recounted(saved, training)

    grown = TreeModel.of(training, training.grow())
    stages = list(replayed(grown, saved.records))
    # Folds go by the order of the rows, so the last pruning may come out otherwise than when it was saved.
    # The saved tree is looked for in the most pruned stage first.
    for stage in reversed(stages):
        cut = _cut_down_to(stage.nodes, saved.nodes)
        if cut is None:
            continue
        history = stage.history
        if len(cut.after) < len(cut.before):
            history = (*history, cut)
        return replace(stage, history=history, records=saved.records)

    # A file may hold splits that part known rows of one class from rows with gaps, which growing never makes.
    if training.matrix.has_gaps:
        return _recounted(saved, training)
    return None


def _recounted(saved: TreeModel, training: Training) -> TreeModel | None:
    """The saved tree as a given one, if these rows fill its nodes as the file says."""
    try:
        model = given_model(training, saved.nodes.questions, saved.nodes.label)
    except TableError:
        return None
    if not _same_rows(model.nodes, saved.nodes):
        return None
    return replace(saved, grown=replace(saved.nodes, stop=model.nodes.stop), training=training)


def _same_rows(one: Nodes, other: Nodes) -> bool:
    if one.mean is not None and other.mean is not None and not np.allclose(one.mean, other.mean, atol=0):
        return False
    are_whole = one.counts.dtype.kind == "i"
    relative = 1e-10 if are_whole else 1e-5
    absolute = 1e-8 * min(one.weight[0], 1)  # the weights may all be tiny
    return np.allclose(one.counts, other.counts, rtol=relative, atol=absolute)


def _same_questions(one: Questions, other: Questions) -> bool:
    return (
        np.array_equal(one.feature, other.feature)
        and np.array_equal(one.cut, other.cut, equal_nan=True)
        and np.array_equal(one.edge_code, other.edge_code)
        and np.array_equal(one.edge_branch, other.edge_branch)
    )


def _has_unseen(column: Column) -> bool:
    return column.kind != "numeric" and bool((column.cells == UNSEEN).any())


def _cut_down_to(whole: Nodes, saved: Nodes) -> Pruning | None:
    """The pruning that makes one tree of the other, if the saved one is the top of the whole."""
    origin = [0]  # for each node of the saved tree, its number in the whole one
    for node in range(len(saved)):
        if not saved.is_leaf[node]:
            if whole.questions.width[origin[node]] != saved.questions.width[node]:
                return None
            origin += whole.children(origin[node])
    pruned = np.zeros(len(whole), dtype=bool)
    pruned[origin] = saved.questions.feature == LEAF
    after, kept = whole.cut_at(pruned)
    if not _same_questions(after.questions, saved.questions) or not _same_rows(after, saved):
        return None
    return Pruning(Request(_OUTCOME), whole, after, kept)


# What stands in a tree's history for prunings that cannot be done again.
_OUTCOME = PruningMethod("saved", None, OUTCOME)
