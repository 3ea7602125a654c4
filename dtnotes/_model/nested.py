"""A tree as nested dicts, {feature: {branch: subtree}}, which is how students' own programs write one."""

import math
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from dtnotes._engine.nodes import LEAF, Nodes, Questions, Stop, float_cut
from dtnotes._engine.settings import Settings
from dtnotes._messages import Joined, a_few, excerpt, message_of, say, suggestion
from dtnotes._support.arguments import is_number
from dtnotes._tables import MISSING, UNSEEN, Column, Table, TableError, TableWarning
from dtnotes._tables.cells import folded, is_scalar, scalar
from dtnotes._tables.matching import positions_in
from dtnotes._tables.names import find
from dtnotes._tables.numerals import number

from .branches import Leaf, are_counts, as_test, other_than, side_of, values_of
from .encoded import decoded
from .fitted import TreeModel
from .given import Question, given_model, questions_of
from .schema import Schema, in_ascii, sides
from .training import LARGEST_TARGET, training_for

MOST_NODES = 200_000  # dicts that share their parts can stand for any number
_FEW_CLASSES = 5  # a target with more whole numbers than this may be a quantity
_MOST_STEPS = 5


def to_nested(schema: Schema, nodes: Nodes) -> Any:
    """The dicts of a tree, or the label of a tree that is one leaf."""
    questions = nodes.questions
    made: list[Any] = [None] * len(nodes)
    for node in reversed(range(len(nodes))):
        if not nodes.is_leaf[node]:
            subtrees = [made[child] for child in nodes.children(node)]
            branches = dict(zip(_keys(schema, questions, node), subtrees, strict=True))
            made[node] = {schema.name(questions.feature[node]): branches}
        elif nodes.mean is None:
            made[node] = schema.classes[nodes.majority[node]]
        else:
            made[node] = nodes.mean.item(node)
    return made[0]


def _keys(schema: Schema, questions: Questions, node: int) -> list[object]:
    """For each branch of a test: its side of the threshold, its value, or a tuple of its values."""
    if questions.is_numeric(node):
        return list(map(in_ascii, sides(questions.threshold[node])))
    keys = []
    for branch in range(questions.width.item(node)):
        values = schema.values(questions.feature[node], questions.codes(node, branch))
        keys.append(values[0] if len(values) == 1 else tuple(values))
    return keys


class TypedNode(NamedTuple):
    """A node as it was typed: a leaf, or a feature's name and the keys of its branches."""

    place: tuple[object, ...]  # the last few conditions on the way to it
    leaf: Leaf = Leaf()
    name: Any = None
    keys: tuple[Any, ...] = ()
    feature: int | None = None  # its position, once there is a table

    @property
    def label(self) -> Any:
        return self.leaf.answer

    def error(self, key: str, **values: object) -> TableError:
        return TableError(say(key, place=list(self.place) or say("tree.root"), **values))

    def code_of(self, label: Any, schema: Schema) -> float:
        """The class code or the number of a label of this leaf, or NaN for None."""
        target = schema.target
        if label is None:
            return math.nan
        if not schema.classes:
            if not is_number(label) or abs(float(label)) > LARGEST_TARGET:
                raise self.error("given.not_a_number", target=target.name, label=excerpt(repr(label)))
            return float(label)
        [code] = positions_in(target, [label])
        if code < 0:
            hint = suggestion(label, schema.classes)
            raise self.error(
                "given.unknown_class", target=target.name, label=excerpt(str(label)), suggestion=hint
            )
        return code


def typed_nodes(tree: object, table: Table | None) -> list[TypedNode]:
    """The nodes of nested dicts, level by level."""
    nodes: list[TypedNode] = []
    waiting = [(tree, tuple[object, ...](), 0)]
    seen = set[int]()
    for typed, place, depth in waiting:
        node = TypedNode(place)
        leaf = _leaf(typed, table)
        if leaf is not None:
            nodes.append(node._replace(leaf=leaf))
            continue
        seen.add(id(typed))
        # A path that is longer than there are dicts has gone round in a circle.
        if depth >= len(seen) or len(waiting) > MOST_NODES:
            raise TableError(say("given.too_large", most=f"{MOST_NODES:,}"))
        name, branches = _test(typed, node, table)
        keys = tuple(branches)
        if _is_cut_in(table, name, keys):
            keys = tuple(sorted(keys, key=lambda key: side_of(key) or ("",)))  # the low side first
        nodes.append(node._replace(name=name, keys=keys))
        above = place
        if len(place) >= _MOST_STEPS:
            above = ("…", *place[2 - _MOST_STEPS :])
        for key in keys:
            has_sign = side_of(key) or other_than(key)
            condition = Joined([name, " " if has_sign else " = ", excerpt(str(key))])
            waiting.append((branches[key], (*above, condition), depth + 1))
    return nodes


def _leaf(typed: Any, table: Table | None) -> Leaf | None:
    if isinstance(typed, Leaf):
        return typed
    if is_scalar(typed):
        return Leaf(typed)
    if table is None and isinstance(typed, list) and len(typed) > 1 and all(map(is_number, typed)):
        return Leaf(counts={f"#{position}": count for position, count in enumerate(typed, 1)})
    if are_counts(typed) and (table is None or min(positions_in(table.outcome, typed)) >= 0):
        return Leaf(counts=typed)
    return None


def _test(typed: object, node: TypedNode, table: Table | None) -> tuple[Any, Mapping[Any, Any]]:
    """A test's feature and branches. A name such as "age < 30" is a question, unless it is a column's."""
    name, branches = _only_entry(typed, node)
    if table is None or find(name, table.features) is None:
        name, branches = as_test(name, branches) or (name, branches)
    if table is None:
        return name, branches
    return decoded(name, branches, table)


def _is_cut_in(table: Table | None, name: Any, keys: tuple[Any, ...]) -> bool:
    if table is None:
        return len(keys) == 2 and all(map(side_of, keys))
    return _is_cut(table.columns[table.position(name)], keys)


@dataclass(frozen=True, eq=False)
class Nested:
    """Nested dicts that have the shape of a tree, on features that the table has."""

    table: Table
    nodes: list[TypedNode]  # level by level

    @staticmethod
    def of(tree: object, table: Table) -> "Nested":
        return Nested.on(typed_nodes(tree, table), table)

    @staticmethod
    def on(nodes: list[TypedNode], table: Table) -> "Nested":
        placed = [node._replace(feature=table.position(node.name)) if node.keys else node for node in nodes]
        return Nested(table, placed)

    @property
    def regression(self) -> bool:
        """Whether the leaves are quantities: by the target's own kind, or since they are not its values."""
        if self.table.is_regression or not self.table.numeric_target:
            return self.table.is_regression
        values = set(self.table.outcome.values)
        others = [node.label for node in self.nodes if is_number(node.label) and node.label not in values]
        return any(not isinstance(label, Integral) or len(values) > _FEW_CLASSES for label in others)

    @property
    def has_groups(self) -> bool:
        for node in self.nodes:
            if node.feature is None or any(map(side_of, node.keys)):
                continue
            column = self.table.columns[node.feature].coded()
            if any(len(_values(column, key)) > 1 for key in node.keys):
                return True
        return False

    def with_absent_values(self) -> "Nested":
        """On a table that also knows the values that only the tree names, as a few test rows may lack some.

        If the tree leaves out a value that the table has, the strange one is taken for a slip, and not added.
        """
        named: dict[int, list[Any]] = {}
        for node in self.nodes:
            if node.feature is None:
                continue
            column = self.table.columns[node.feature]
            if not _is_cut(column, node.keys):
                for key in node.keys:
                    named.setdefault(node.feature, []).extend(_values(column.coded(), key))
        columns = list(self.table.columns)
        for feature, values in named.items():
            columns[feature] = _widened(columns[feature], values)
        outcome = self.table.outcome
        if len(outcome.values) == 1 and not self.regression:
            outcome = _widened(outcome, [node.label for node in self.nodes if node.label is not None])
        return replace(self, table=replace(self.table, columns=tuple(columns), outcome=outcome))

    def model(self, settings: Settings) -> TreeModel:
        """The tree with the table's rows sent down it. The working judges its splits by `settings`."""
        # A column of numbers such as 0 and 1 is categorical to a tree that has a branch for each.
        by_value = {node.feature for node in self.nodes if node.keys and not any(map(side_of, node.keys))}
        columns = tuple(
            each.coded() if at in by_value else each for at, each in enumerate(self.table.columns)
        )
        coded = replace(self, table=replace(self.table, columns=columns))
        training = training_for(coded.table, settings)
        questions = coded.questions()
        labels = np.array([node.code_of(node.label, training.schema) for node in self.nodes])
        model = given_model(training, questions, labels)
        self.require_two_branches()
        return model

    def questions(self) -> Questions:
        return questions_of([_question(self.table.columns, node) for node in self.nodes])

    def require_two_branches(self) -> None:
        for node in self.nodes:
            if node.feature is not None and len(node.keys) == 1:
                raise node.error("given.one_branch", feature=self.table.columns[node.feature].name)


def shape_of(nested: Nested, schema: Schema) -> Nodes:
    """The tests and labels alone, with no rows at any node."""
    questions = nested.questions()
    stop = np.where(questions.feature == LEAF, Stop.GIVEN, Stop.NOT)
    label = np.array([node.code_of(node.label, schema) for node in nested.nodes])
    counts = np.zeros((len(stop), len(schema.classes) or 1))
    return Nodes(questions, stop, counts, mean=None if schema.classes else label, label=label)


def _only_entry(typed: object, node: TypedNode) -> tuple[Any, Mapping[Any, Any]]:
    """A test's feature and branches."""
    if not isinstance(typed, Mapping):
        raise TypeError(str(message_of(node.error("given.not_a_node", kind=type(typed).__name__))))
    if len(typed) != 1:
        raise node.error("given.not_one_feature", n=len(typed))
    [(name, branches)] = typed.items()
    if not isinstance(branches, Mapping) or not branches:
        raise node.error("given.no_branches", feature=name)
    return name, branches


def _is_cut(column: Column, keys: tuple[Any, ...]) -> bool:
    """Whether the keys are sides of a threshold. "<=30" can just as well be the name of a category."""
    return any(map(side_of, keys)) and (column.kind == "numeric" or all(map(is_number, column.values)))


def _question(columns: tuple[Column, ...], node: TypedNode) -> Question:
    if node.feature is None:
        return Question()
    column = columns[node.feature]
    if _is_cut(column, node.keys):
        return _by_threshold(node.feature, column, node)
    edges: dict[int, int] = {}
    for branch, key in enumerate(node.keys):
        for code in _codes(column, key, node):
            if edges.setdefault(code, branch) != branch:
                raise node.error("given.two_branches", feature=column.name, value=column.values[code])
    return Question(node.feature, len(node.keys), edges=list(edges.items()))


def _by_threshold(feature: int, column: Column, node: TypedNode) -> Question:
    """A cut of a numeric column. In one whose categories are numbers, it makes two groups of them."""
    threshold = _threshold(column, node)
    cut = float_cut(threshold)
    if column.kind == "numeric":
        _require_same_scale(column, node, cut)
        return Question(feature, 2, threshold, cut)
    edges = {code: int(float(value) > cut) for code, value in enumerate(column.values)}
    if len(set(edges.values())) == 1:
        raise node.error("given.one_branch", feature=column.name)
    return Question(feature, 2, edges=list(edges.items()))


def _require_same_scale(column: Column, node: TypedNode, cut: float) -> None:
    """Against a table in thousands, "< 80K" sends every row the same way. So does "< 80" against 60K."""
    known = column.cells[column.known()]
    if not len(known):
        return
    meant = None
    scaled = re.search(r"([\d.]+) ?[kKM千万萬亿億]", str(node.keys[0]))
    if scaled is not None:
        unscaled = number(scaled[1])
        if unscaled is not None and known.min() <= unscaled <= known.max() < cut:
            meant = scaled[1]
    elif 0 < 100 * cut < known.min():
        in_full = [cut * scale for scale in (10**3, 10**4, 10**6)]
        meant = next((f"{each:.15g}" for each in in_full if known.min() <= each <= known.max()), None)
    if meant is not None:
        raise node.error("given.other_scale", feature=column.name, branch=node.keys[0], number=meant)


def _threshold(column: Column, node: TypedNode) -> Decimal:
    """Books also draw "< 80" beside "> 80". That will do if no row has 80, which then takes the high side."""
    found = [side for side in map(side_of, node.keys) if side is not None and math.isfinite(side.number)]
    if len(found) == len(node.keys) == 2 and found[0].number == found[1].number:
        low, high = found
        if (low.sign, high.sign) in (("<=", ">"), ("<", ">=")):
            return low.threshold
        if (low.sign, high.sign) == ("<", ">"):
            if float(low.number) in column.coded().values:
                raise node.error("given.on_threshold", feature=column.name, number=str(low.number))
            return low.threshold
    raise node.error("given.bad_cut", feature=column.name, keys=[excerpt(str(key)) for key in node.keys[:6]])


def _values(column: Column, key: object) -> list[Any]:
    """The values that take a branch. Text that is itself a value of the column is not taken apart."""
    if _code(column, key) >= 0:
        return [key]
    left_out = other_than(key, column.values)
    if left_out is None:
        return _rejoined(column, values_of(key))
    codes = positions_in(column, left_out)
    if min(codes) < 0:
        return left_out  # to be refused as a value that the column lacks
    return [value for code, value in enumerate(column.values) if code not in codes]


def _rejoined(column: Column, parts: list[Any]) -> list[Any]:
    """A tree that was read with no table has ("tea", "coffee") for what a table may call "tea or coffee"."""
    if len(parts) < 2 or any(_code(column, part) >= 0 for part in parts):
        return parts
    spellings = list(map(folded, parts))
    for value in column.values:
        if list(map(folded, values_of(value))) == spellings:
            return [value]
    return parts


def _code(column: Column, value: object) -> int:
    return positions_in(column, [value])[0] if is_scalar(value) else MISSING


def _widened(column: Column, named: list[Any]) -> Column:
    """The column with the `named` values that it lacks. It is left as it is if they look like slips."""
    known = column.coded()
    codes = {value: _code(known, value) for value in dict.fromkeys(named)}
    absent = tuple({str(value): scalar(value) for value, code in codes.items() if code == UNSEEN}.values())
    spellings = {str(value).casefold() for value in known.values}
    misspelt = any(str(value).casefold() in spellings for value in absent)
    names_every_value = set(np.flatnonzero(known.tally())) <= set(codes.values())
    if not absent or misspelt or known.edges or not names_every_value:
        return column
    warnings.warn(TableWarning(say("given.absent", column=known.name, values=a_few(absent))), stacklevel=4)
    return replace(
        known,
        cells=known.cells.astype(np.int32),
        values=known.values + absent,
        originals=known.originals and known.originals + absent,
    )


def _codes(column: Column, key: object, node: TypedNode) -> list[int]:
    values = _values(column, key)
    codes = [_code(column, value) for value in values]
    for value, code in zip(values or [key], codes or [-1], strict=True):
        if code < 0:
            hint = suggestion(value, column.values)
            raise node.error(
                "given.unknown_value", feature=column.name, value=excerpt(str(value)), suggestion=hint
            )
    return codes
