"""Reading one saved tree's list of nodes, which may come in any order, into the engine's arrays."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.nodes import LEAF, Nodes, Stop, StrictThreshold, float_cut
from dtnotes._tables import MISSING

from .fields import Fields
from .given import Question, questions_of
from .schema import Schema

_MOST_ROWS = 2**62  # so that their sums fit in 64-bit integers
_LARGEST_WEIGHT = 1e300


@dataclass(frozen=True)
class Extras:
    """Which of the keys that format 2 adds are in a tree's nodes."""

    given: bool = False  # "given", "missing" and "less_than", in a tree that was not grown
    rows: bool = False  # in a tree of weighted rows
    cover: bool = False  # in a tree of boosting


def node_records(file: Fields, key: str, tree: object) -> list[Fields]:
    """The nodes of a tree that the file has under `key`, each with its number for the messages."""
    if not isinstance(tree, list) or not tree or not all(isinstance(node, dict) for node in tree):
        raise file.damaged(key)
    return [Fields(node, number) for number, node in enumerate(tree)]


def read_nodes(records: list[Fields], schema: Schema, extras: Extras, class_tolerance: float) -> Nodes:
    """Raises Damaged unless they make one tree, whose weights add up and whose predictions follow."""
    records = _level_by_level(records)
    limit = _LARGEST_WEIGHT if extras.rows else _MOST_ROWS
    weight = _column(records, "weight", least=0, below=limit)
    if schema.classes:
        counts = np.array([node.numbers("counts", len(schema.classes), limit) for node in records], float)
    else:
        counts = weight[:, None]

    reader = _QuestionReader(schema, extras.given)
    questions = questions_of([reader.question(node) for node in records])
    at_leaves = Stop.GIVEN if extras.given else Stop.PRUNED  # a file does not say why growing stopped
    stop = np.where(questions.feature == LEAF, at_leaves, Stop.NOT)
    nodes = Nodes(questions, stop, _whole_if_so(counts), class_tolerance=class_tolerance)

    if not schema.classes:
        nodes = replace(nodes, mean=_column(records, "prediction"), error=_squared_errors(records))
    if not schema.classes and extras.cover:
        nodes = replace(nodes, cover=_column(records, "cover", least=0))
    if extras.rows:
        nodes = replace(nodes, row_counts=_column(records, "rows", least=0, below=_MOST_ROWS))
    if extras.given:
        nodes = replace(nodes, label=np.array([_label(node, schema) for node in records]))

    _check_weights(records, nodes, weight, extras.given)
    _check_root(records[0], nodes, schema)
    if schema.classes:
        _check_predictions(records, nodes, schema)
    return nodes


def _is_test(node: Fields) -> bool:
    return node.has("feature") or node.has("branches")


def _level_by_level(records: list[Fields]) -> list[Fields]:
    """The engine's order. Each node but the root must hang from exactly one branch."""
    ordered = [records[0]]
    unplaced = set(range(1, len(records)))
    for node in ordered:
        if not _is_test(node):
            continue
        for branch in node.parts("branches", least=2):
            child = branch.whole("node")
            branch.require("node", child in unplaced)
            unplaced.remove(child)
            ordered.append(records[child])
    if unplaced:
        raise Fields({}).damaged("nodes")
    return ordered


def _column(records: list[Fields], key: str, least: float = -math.inf, below: float = math.inf) -> Floats:
    return np.array([node.number(key, least, below) for node in records], dtype=float)


def _squared_errors(records: list[Fields]) -> Floats:
    errors = np.zeros(len(records))
    for position, node in enumerate(records):
        if node.has("squared_error"):
            errors[position] = node.number("squared_error", least=0)
    return errors


def _whole_if_so(counts: Floats) -> Floats:
    """As integers, if no row was shared or weighted, which is how a grown tree has them."""
    if (counts != counts.round()).any() or counts.max() >= _MOST_ROWS:
        return counts
    return counts.astype(np.int32 if counts.max() < 2**31 else np.int64)


def _label(node: Fields, schema: Schema) -> float:
    """The class code or the number that a leaf was given, or NaN."""
    if not node.flag("given"):
        return math.nan
    node.require("given", not _is_test(node))
    if schema.classes:
        return schema.classes.index(node.choice("prediction", schema.classes))
    return float(node.number("prediction"))


def _check_weights(records: list[Fields], nodes: Nodes, weight: Floats, given: bool) -> None:
    """A node's weight is the sum of its counts, and of its children's weights."""
    tolerance = 1e-8 * min(weight[0], 1)
    of_children = np.bincount(nodes.parent[1:], nodes.weight[1:], len(nodes))
    is_test = ~nodes.is_leaf

    wrong = ~np.isclose(nodes.weight, weight, atol=tolerance)
    wrong |= is_test & ~np.isclose(of_children, weight, atol=tolerance)
    if not given:
        wrong |= is_test & (weight == 0)
    if wrong.any():
        raise records[int(wrong.argmax())].damaged("weight")


def _check_root(root: Fields, nodes: Nodes, schema: Schema) -> None:
    """Only a tree with no table may have no rows, and then each of its leaves has a label."""
    if nodes.has_rows and nodes.rows[0]:
        return
    is_labelled = nodes.label is not None and not np.isnan(nodes.label[nodes.is_leaf]).any()
    root.require("weight", schema.from_tree and is_labelled)


def _check_predictions(records: list[Fields], nodes: Nodes, schema: Schema) -> None:
    for position, node in enumerate(records):
        node.require("prediction", node.record.get("prediction") == schema.prediction(nodes, position))


class _QuestionReader:
    """Turns the names in a node's test into positions and codes."""

    def __init__(self, schema: Schema, given: bool) -> None:
        self.features = schema.features
        self.given = given
        self.positions = {column.name: position for position, column in enumerate(schema.features)}
        self.codes = [
            {str(value): code for code, value in enumerate(column.values)} for column in schema.features
        ]

    def question(self, node: Fields) -> Question:
        if not _is_test(node):
            return Question()
        name = node.name("feature")
        node.require("feature", name in self.positions)
        feature = self.positions[name]
        branches = node.parts("branches")

        gap_edges = []
        if self.given and node.has("missing"):
            gap_edges.append((MISSING, node.whole("missing", most=len(branches) - 1)))
        if self.features[feature].kind != "numeric":
            return Question(feature, len(branches), edges=gap_edges + self._edges(feature, branches))

        node.require("threshold", len(branches) == 2)
        cut = float(node.number("threshold"))
        return Question(feature, 2, self._threshold(node, cut, bool(gap_edges)), cut, gap_edges)

    def _edges(self, feature: int, branches: list[Fields]) -> list[tuple[int, int]]:
        """Pairs of a code and its branch. No value may be on two branches."""
        branch_of: dict[int, int] = {}
        for number, branch in enumerate(branches):
            for value in branch.values("values", least=1):
                code = self.codes[feature].get(str(value))
                if code is None or code in branch_of:
                    raise branch.damaged("values")
                branch_of[code] = number
        return list(branch_of.items())

    def _threshold(self, node: Fields, cut: float, from_scikit_learn: bool) -> Decimal:
        """The threshold as it is shown. `cut` is the float that divides the numbers."""
        if self.given and node.has("less_than"):
            strict = StrictThreshold(node.decimal("less_than"))
            node.require("less_than", float_cut(strict) == cut)
            return strict
        if not node.has("exact_threshold"):
            return Decimal(str(cut))
        exact = node.decimal("exact_threshold")
        # scikit-learn's is shown without the error of its single precision, and so may be further off.
        node.require("exact_threshold", from_scikit_learn or math.isclose(exact, cut))
        return exact
