"""A given tree with no table. Its features, values and classes are those that it names.

If its leaves have counts, the nodes above get their sums. If not, every node has a weight of 0.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.settings import Settings
from dtnotes._messages import excerpt, say
from dtnotes._support.arguments import is_number
from dtnotes._tables import Column, Name, Table, Value
from dtnotes._tables.cells import folded, scalar
from dtnotes._tables.labels import Labels
from dtnotes._tables.matching import positions_in
from dtnotes._tables.numerals import number

from .branches import SIGN, Leaf, other_than, side_of, span_of, values_of
from .fitted import TreeModel
from .groups import whole_values
from .nested import Nested, TypedNode, shape_of, typed_nodes
from .schema import ANY_OTHER, Schema

MOST_ROWS = 10**15  # at a leaf, so that sums stay whole

_NO_CODES = np.empty(0, dtype=np.int32)
# If a tree names one of a pair, and otherwise only "not that", the other is known.
_PAIRS = (("yes", "no"), ("true", "false"), ("1", "0"), ("是", "否"))


def nested_alone(tree: object, regression: bool | None) -> Nested:
    """The tree on a table with no rows. If `regression` is None, the leaves decide."""
    nodes = typed_nodes(tree, None)
    leaves = [node for node in nodes if not node.keys]
    if regression is None:
        regression = _are_quantities([node.leaf for node in leaves])
    target = Column(str(say("alone.quantity")), "numeric", np.empty(0))
    if not regression:
        named = [name for node in leaves for name in (*(node.leaf.counts or ()), node.leaf.label)]
        classes = _distinct(name for name in named if name is not None)
        target = Column(str(say("alone.class")), "nominal", _NO_CODES, _in_class_order(classes, leaves))

    tests: dict[str, list[tuple[Any, ...]]] = {}
    names: dict[str, Name] = {}
    for node in nodes:
        if node.keys:
            names.setdefault(folded(node.name), node.name)
            tests.setdefault(folded(node.name), []).append(node.keys)
    while folded(target.name) in names:
        target = replace(target, name=f"({target.name})")
    features = tuple(_feature(name, tests[spelling]) for spelling, name in names.items())
    by_value = {folded(feature.name) for feature in features if feature.kind != "numeric"}
    for node in nodes:
        if node.keys and folded(node.name) in by_value:
            _require_categories(node)
    nodes = [node._replace(name=names[folded(node.name)]) if node.keys else node for node in nodes]
    return Nested.on(nodes, table_for(Schema(features, target)))


def table_for(schema: Schema) -> Table:
    """A table with these columns, and no rows."""
    regression = not schema.classes
    task: Any = "quantity" if regression else "classes"
    return Table(schema.features, schema.target, regression, Labels.counting(0), task)


def _are_quantities(leaves: Sequence[Leaf]) -> bool:
    """Whole numbers are classes if there are only two, or if they count up from −1, 0 or 1."""
    for leaf in leaves:
        if leaf.counts is not None:
            return False
        if leaf.is_class is not None:
            return not leaf.is_class
    labels = [leaf.label for leaf in leaves if leaf.label is not None]
    if not labels or not all(map(is_number, labels)):
        return False
    if any(label != int(label) for label in labels):
        return True
    codes = sorted(set(map(int, labels)))
    count_up = codes[0] in (-1, 0, 1) and codes[-1] - codes[0] == len(codes) - 1
    return len(codes) > 2 and not count_up


def _distinct(values: Iterable[object]) -> tuple[Value, ...]:
    """Each in its first spelling."""
    first: dict[object, Value] = {}
    for value in map(scalar, values):
        first.setdefault(meaning_of(value), value)
    return tuple(first.values())


def meaning_of(value: Value) -> object:
    """The same for "Yes" and "yes", though not for "A" and "a"."""
    size = number(value)
    if size is not None:
        return size
    return folded(value) if len(str(value)) > 2 or folded(value) == "no" else value


def _in_class_order(classes: tuple[Value, ...], leaves: Sequence[TypedNode]) -> tuple[Value, ...]:
    """Counts give their own order. Bare labels are sorted, as a table's classes are."""
    if any(node.leaf.counts for node in leaves):
        return classes
    return tuple(sorted(classes, key=lambda name: (number(name) or 0, str(name))))


def _feature(name: Name, tests: Sequence[Sequence[Any]]) -> Column:
    """A feature's column, from the branches of each test of it."""
    keys = [key for branches in tests for key in branches]
    if all(map(side_of, keys)):
        return Column(name, "numeric", np.empty(0))
    whole = whole_values(tests)
    values = _distinct(value for key in keys for value in other_than(key, whole) or values_of(key, whole))
    if any(map(other_than, keys)):
        values += unnamed_values(values)
    return _binned(name, values) or Column(name, "nominal", _NO_CODES, values)


def _limits(value: object) -> tuple[float, float] | None:
    """The least and the greatest float of a value such as "< 5" or "31..40"."""
    span = span_of(value)
    if span is None:
        return None
    least = -math.inf
    greatest = math.inf
    for side in span:
        limit = float(side.number)
        if side.sign in ("<", ">"):
            limit = math.nextafter(limit, -math.inf if side.is_low else math.inf)
        if side.is_low:
            greatest = min(greatest, limit)
        else:
            least = max(least, limit)
    return least, greatest


def _binned(name: Name, values: Sequence[Value]) -> Column | None:
    """If the values are ranges that hold every number, as "<= 30", "31..40" and "> 40" do: their column."""
    limits = {value: found for value in values if (found := _limits(value)) is not None}
    if len(limits) < len(values):
        return None
    in_order = sorted(limits, key=limits.__getitem__)
    if (limits[in_order[0]][0], limits[in_order[-1]][1]) != (-math.inf, math.inf):
        return None
    edges = []
    for (_, end), (start, _) in pairwise(limits[value] for value in in_order):
        if start != math.nextafter(end, math.inf) and not (end.is_integer() and start == end + 1):
            return None
        edges.append(end)
    return Column(name, "ordered", _NO_CODES, tuple(in_order), (-math.inf, *edges, math.inf))


def _require_categories(node: TypedNode) -> None:
    """Beside words, "< 100" can name a category. Comparisons that are alone, or that overlap, cannot."""
    keys = [excerpt(str(key)) for key in node.keys[:6]]
    if all(isinstance(key, str) and re.match(SIGN, key) for key in node.keys):
        if all(map(side_of, node.keys)):
            raise node.error("alone.two_kinds", feature=node.name)
        raise node.error("alone.no_threshold", feature=node.name, keys=keys)
    compared = [key for key in node.keys if side_of(key)]
    for (_, end), (start, _) in pairwise(sorted(filter(None, map(_limits, compared)))):
        if start <= end:
            raise node.error("alone.overlap", feature=node.name, keys=keys)


def unnamed_values(values: tuple[Value, ...]) -> tuple[Value, ...]:
    """What a branch such as "≠ yes" stands for, beyond the `values` that are named."""
    spellings = set(map(folded, values))
    for pair in _PAIRS:
        if spellings <= set(pair):
            return tuple(each for each in pair if each not in spellings)
    return (ANY_OTHER,)


def model_alone(nested: Nested, settings: Settings) -> TreeModel:
    """The tree with the rows that its leaves count, if they count any."""
    schema = Schema(nested.table.columns, nested.table.outcome, from_tree=True)
    shape = shape_of(nested, schema)
    label = np.array([node.code_of(node.leaf.label, schema) for node in nested.nodes])
    _require_answers(nested.nodes)
    if schema.classes:
        nodes = _with_counts(shape, nested.nodes, schema, label)
    else:
        nodes = _with_means(shape, nested.nodes, label)
    nested.require_two_branches()
    return TreeModel(schema, settings, nodes)


def _require_answers(nodes: Sequence[TypedNode]) -> None:
    """Every leaf has counts, or else every leaf has a label."""
    leaves = [node for node in nodes if not node.keys]
    has_counts = any(node.leaf.counts for node in leaves)
    for node in leaves:
        counts = node.leaf.counts
        if has_counts and counts is None:
            raise node.error("alone.some_counts")
        if counts and not all(0 <= count <= MOST_ROWS for count in counts.values()):
            raise node.error("alone.bad_count")
    counted = {folded(name) for node in leaves for name in node.leaf.counts or ()}
    labelled = [node for node in leaves if node.leaf.label is not None]
    if counted and labelled and counted.isdisjoint(folded(node.leaf.label) for node in labelled):
        raise labelled[0].error("alone.other_counts", label=labelled[0].leaf.label)
    if any(sum((node.leaf.counts or {}).values()) for node in leaves):
        return
    for node in leaves:
        if node.leaf.label is None:
            raise node.error("alone.no_label")


def _with_counts(shape: Nodes, typed: Sequence[TypedNode], schema: Schema, label: Floats) -> Nodes:
    counts = np.zeros((len(shape), len(schema.classes)))
    for position, node in enumerate(typed):
        given = node.leaf.counts or {}
        for code, count in zip(positions_in(schema.target, given), given.values(), strict=True):
            if code < 0:
                raise node.error("alone.no_label")
            counts[position, code] += float(count)
    counts = np.column_stack([shape.summed_over_leaves(by_node) for by_node in counts.T])
    if (counts == counts.round()).all():
        counts = counts.astype(np.int64)
    return replace(shape, counts=counts, label=label)


def _with_means(shape: Nodes, typed: Sequence[TypedNode], label: Floats) -> Nodes:
    """A node's squared error is that of its children, and of their means about its own."""
    rows = np.array([node.leaf.rows or 0 for node in typed], dtype=float)
    if not rows[shape.is_leaf].all():
        return replace(shape, mean=np.nan_to_num(label), error=np.zeros(len(shape)), label=label)
    weight = shape.summed_over_leaves(rows)
    mean = np.where(shape.is_leaf, label, shape.summed_over_leaves(rows * label) / weight)
    error = np.array([node.leaf.error or 0 for node in typed], dtype=float)
    about_parent = weight * (mean - mean[shape.parent]) ** 2
    for level in reversed(shape.levels):
        error[level] += shape.over_children(error + about_parent, level)
    return replace(shape, counts=weight[:, None], mean=mean, error=error, label=np.full(len(shape), np.nan))
