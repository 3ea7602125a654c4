"""Trees that are given and not grown: their tests are laid down, and the rows are then sent through them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.flow import route
from dtnotes._engine.grow import counted
from dtnotes._engine.nodes import LEAF, Nodes, Questions, Stop
from dtnotes._messages import a_few, say
from dtnotes._tables import TableError

from .fitted import TreeModel
from .training import Training


class Question(NamedTuple):
    """What one node asks. With no arguments, it is a leaf."""

    feature: int = LEAF
    width: int = 0
    threshold: Decimal | None = None
    cut: float = math.nan
    edges: Sequence[tuple[int, int]] = ()  # pairs of a code, or MISSING, and the branch that it takes


def questions_of(asked: Sequence[Question]) -> Questions:
    """The engine's form of a tree's questions, which must be listed level by level."""
    features, widths, thresholds, cuts, edges = zip(*asked, strict=True)
    all_edges = [edge for of_node in edges for edge in sorted(of_node)]
    codes, branches = np.array(all_edges, dtype=np.int64).reshape(-1, 2).T
    return Questions(
        feature=np.array(features),
        width=np.array(widths),
        long_threshold=np.array(thresholds, dtype=object),
        cut=np.array(cuts),
        edges=np.array([len(of_node) for of_node in edges]),
        edge_code=codes,
        edge_branch=branches,
    )


def given_model(training: Training, questions: Questions, label: Floats | None) -> TreeModel:
    """The tree with these questions. `label` is each leaf's class code or number, or NaN to go by its rows.

    It raises TableError if a row has a value for which its node has no branch.
    """
    stop = np.where(questions.feature == LEAF, Stop.GIVEN, Stop.NOT)
    with training.growing(say("errors.growing")):
        nodes = counted(training.matrix, questions, stop)
    _require_branches(training, nodes)
    if label is not None and nodes.mean is not None and nodes.error is not None:
        mean = np.where(np.isnan(label), nodes.mean, label)
        # A label that is the mean anyway is not kept as one, so that the working can say "the mean".
        apart = ~np.isclose(mean, nodes.mean, rtol=1e-12, atol=0)
        # About any other number than the mean, each row's squared error grows by the square of the distance.
        error = nodes.error + np.where(apart, nodes.weight * (mean - nodes.mean) ** 2, 0)
        label = np.where(apart | (nodes.weight == 0), label, np.nan)
        nodes = replace(nodes, mean=mean, error=error)
    return TreeModel.of(training, replace(nodes, label=label))


def _require_branches(training: Training, nodes: Nodes) -> None:
    schema = training.schema
    for _, ended in route(nodes, training.matrix.cells):
        stopped = ended[~nodes.is_leaf[ended.node]]
        if not len(stopped):
            continue
        node = int(stopped.node.min())
        feature = nodes.questions.feature[node]
        rows = np.sort(stopped.row[stopped.node == node])
        codes = np.unique(training.table.columns[feature].cells[rows]).tolist()
        message = say(
            "given.no_branch",
            place=schema.place(nodes, node),
            feature=schema.name(feature),
            values=a_few(schema.values(feature, codes)),
            row=training.table.labels[rows[0]],
        )
        raise TableError(message)
