"""Reading the saved format, and refusing whatever is not a whole, consistent tree or ensemble."""

import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, get_args

import numpy as np

from dtnotes._engine.criteria import CRITERIA, ENTROPY, SQUARED_ERROR
from dtnotes._engine.grow import splitter_for
from dtnotes._engine.nodes import LEAF, Nodes, Questions, Stop, StrictThreshold, float_cut
from dtnotes._engine.settings import Select, Settings, Shape
from dtnotes._messages import say
from dtnotes._tables import MISSING, Column

from .ensembles import (
    AdaBoost,
    EnsembleModel,
    Forest,
    GradientBoosting,
    adaboost_settings,
    forest_settings,
    residual_settings,
)
from .fitted import TreeModel
from .format import Record
from .given import Question, questions_of
from .schema import Schema

_NO_CELLS = np.empty(0)


class Damaged(Exception):
    """Its argument is the reason, in words."""


def field(record: object, name: str, valid: Callable[[Any], object], node: int | None = None) -> Any:
    value = record.get(name) if isinstance(record, dict) else None
    try:
        if isinstance(record, dict) and valid(value):
            return value
    except (TypeError, ValueError, KeyError, ArithmeticError):
        pass
    raise Damaged(
        say("errors.bad_field", field=name) if node is None else say("errors.bad_node", node=node, field=name)
    )


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _is_name(value: Any) -> bool:
    return type(value) in (str, int)


def _are_values(values: Any) -> bool:
    scalars = type(values) is list and all(
        isinstance(value, str | bool) or is_number(value) for value in values
    )
    return scalars and len(set(map(str, values))) == len(values)


def is_fraction(text: Any) -> bool:
    return type(text) is str and text.replace("/", "", 1).isdigit() and Fraction(text) <= sys.float_info.max


def version(saved: object) -> int:
    return int(field(saved, "format", lambda value: type(value) is int and value >= 1))


def parse(saved: Record, is_pruning: Callable[[Record], bool]) -> TreeModel:
    """A saved tree without its rows. Raises Damaged. `is_pruning` checks each entry under "pruned"."""
    records = field(
        saved, "nodes", lambda nodes: type(nodes) is list and nodes and all(type(n) is dict for n in nodes)
    )
    schema = _schema_of(saved, records)
    prunings = (
        field(
            saved,
            "pruned",
            lambda value: value is None or all(type(each) is dict and is_pruning(each) for each in value),
        )
        or ()
    )
    first_format, grown = version(saved) == 1, saved.get("grown")
    settings = _settings(grown, schema)
    if not first_format and grown is not None:
        settings = _later_settings(grown, schema, settings)
    given = (
        not first_format and grown is not None and field(grown, "given", lambda value: value in (None, True))
    )
    nodes = _nodes_of(records, schema, splitter_for(settings).class_slack, first_format, bool(given))
    return TreeModel(schema, settings, nodes, records=tuple(prunings))


def _schema_of(saved: Record, records: list[Record]) -> Schema:
    """The target and the features, which if they are not listed are read off the nodes in `records`."""
    classes = field(saved, "classes", lambda values: values is None or (values and _are_values(values)))
    target = Column(
        field(saved, "target", _is_name),
        "nominal" if classes else "numeric",
        _NO_CELLS,
        tuple(classes or ()),
    )
    listed = field(saved, "features", lambda value: value is None or type(value) is list)
    schema = Schema(tuple(map(_column, _implied_features(records) if listed is None else listed)), target)
    field(saved, "features", lambda _: _are_values([column.name for column in schema.features]))
    return schema


def _implied_features(records: list[Record]) -> list[Record]:
    """A file needs no list of its features, since those that it tests can be read off its nodes."""
    features: dict[str, Record] = {}
    for node, record in enumerate(records):
        if "feature" in record:
            name, kind = (
                field(record, "feature", _is_name, node),
                "numeric" if "threshold" in record else "nominal",
            )
            values = features.setdefault(str(name), {"name": name, "kind": kind, "values": []})["values"]
            for branch in field(record, "branches", lambda value: type(value) is list, node):
                taken = () if kind == "numeric" else field(branch, "values", _are_values, node)
                values += [value for value in taken if value not in values]
    return list(features.values())


def _column(record: Record) -> Column:
    kind = field(record, "kind", lambda value: value in ("nominal", "ordered", "numeric"))
    values = () if kind == "numeric" else tuple(field(record, "values", _are_values))
    edges = field(
        record,
        "edges",
        lambda e: e is None or (len(e) == len(values) + 1 and all(x is None or is_number(x) for x in e)),
    )
    edges = tuple(
        (math.inf if at else -math.inf) if edge is None else edge for at, edge in enumerate(edges or ())
    )
    return Column(field(record, "name", _is_name), kind, _NO_CELLS, values, edges)


def _settings(record: object, schema: Schema) -> Settings:
    criteria = {name: each for name, each in CRITERIA.items() if each.regression != bool(schema.classes)}
    if record is None:
        return Settings(ENTROPY if schema.classes else SQUARED_ERROR)
    names = [column.name for column in schema.features]
    return Settings(
        criteria[field(record, "criterion", criteria.get)],
        field(record, "select", lambda value: value in get_args(Select)),
        field(record, "splits", lambda value: value in get_args(Shape)),
        Fraction(field(record, "min_gain", is_fraction)),
        field(record, "max_depth", lambda value: value is None or type(value) is int),
        field(record, "min_leaf", lambda value: type(value) is int and 1 <= value <= 2**31),
        tuple(
            map(
                names.index,
                field(record, "prefer", lambda value: type(value) is list and set(value) <= set(names)),
            )
        ),
    )


def _later_settings(record: Record, schema: Schema, settings: Settings) -> Settings:
    """With those that format 2 adds."""
    names = [column.name for column in schema.features]
    root = field(record, "root", lambda value: value is None or (_is_name(value) and value in names))
    drawn = field(
        record, "features_drawn", lambda value: value is None or (type(value) is int and 0 < value < 2**31)
    )
    seed = field(record, "seed", lambda value: value is None or (type(value) is int and 0 <= value < 2**64))
    return replace(
        settings, root=None if root is None else names.index(root), features_drawn=drawn, seed=seed or 0
    )


def _level_order(records: list[Record]) -> list[int]:
    """The nodes level by level. Each must hang from exactly one branch."""
    order, unplaced = [0], set(range(1, len(records)))
    for node in order:
        if "feature" in records[node] or "branches" in records[node]:
            for branch in field(
                records[node], "branches", lambda value: type(value) is list and len(value) > 1, node
            ):
                order.append(
                    field(branch, "node", lambda child: type(child) is int and child in unplaced, node)
                )
                unplaced.remove(order[-1])
    if unplaced:
        raise Damaged(say("errors.bad_field", field="nodes"))
    return order


def _nodes_of(records: list[Record], schema: Schema, slack: float, first_format: bool, given: bool) -> Nodes:
    order, classes = _level_order(records), len(schema.classes)
    weighted = not first_format and "rows" in records[0]

    def column(name: str, valid: Callable[[Any], object]) -> Any:
        return np.array([field(records[node], name, valid, node) or 0 for node in order], dtype=float)

    def is_weight(value: Any) -> bool:
        return is_number(value) and 0 <= value < (2**31 if first_format else 1e300 if weighted else 2**62)

    weight, mean, error = column("weight", is_weight), None, None
    if classes:
        counts = column("counts", lambda value: len(value) == classes and all(map(is_weight, value)))
    else:
        counts, mean = weight[:, None], column("prediction", is_number)
        error = column("squared_error", lambda value: value is None or (is_number(value) and value >= 0))
    if (counts == counts.round()).all() and counts.max() < 2**62:
        counts = counts.astype(np.int32 if counts.max() < 2**31 else np.int64)
    rows = column("rows", lambda value: is_weight(value) and value < 2**62) if weighted else None
    newton = not first_format and not classes and "cover" in records[0]
    cover = column("cover", lambda value: is_number(value) and value >= 0) if newton else None
    label = np.array([_label(records[node], node, schema) for node in order]) if given else None
    questions = _questions(records, order, schema, given)
    stop = np.where(questions.feature == LEAF, Stop.GIVEN if given else Stop.PRUNED, Stop.NOT)
    nodes = Nodes(questions, stop, counts, mean, error, slack, rows, label, cover)

    below, dust = np.bincount(nodes.parent[1:], nodes.weight[1:], len(nodes)), 1e-8 * min(weight[0], 1)
    wrong = ~np.isclose(nodes.weight, weight, atol=dust) | (
        ~nodes.is_leaf & (~np.isclose(below, weight, atol=dust) | ((weight == 0) & (not given)))
    )
    wrong[0] |= weight[0] == 0 or nodes.rows[0] == 0
    if wrong.any():
        raise Damaged(say("errors.bad_node", node=order[int(wrong.argmax())], field="weight"))
    for position, node in enumerate(order if classes else ()):
        if records[node].get("prediction") != schema.prediction(nodes, position):
            raise Damaged(say("errors.bad_node", node=node, field="prediction"))
    return nodes


def _label(record: Record, node: int, schema: Schema) -> float:
    """The class code or the number that a leaf was given, or NaN."""
    if not field(
        record, "given", lambda value: not value or (value is True and "branches" not in record), node
    ):
        return math.nan
    if not schema.classes:
        return float(record["prediction"])
    return schema.classes.index(field(record, "prediction", schema.classes.__contains__, node))


def _questions(records: list[Record], order: list[int], schema: Schema, given: bool) -> Questions:
    positions = {column.name: position for position, column in enumerate(schema.features)}
    codes = [{str(value): code for code, value in enumerate(column.values)} for column in schema.features]
    return questions_of([_question(records[node], node, schema, positions, codes, given) for node in order])


def _question(
    record: Record,
    node: int,
    schema: Schema,
    positions: dict[Any, int],
    codes: list[dict[str, int]],
    given: bool,
) -> Question:
    if "branches" not in record:
        return Question()
    feature, branches = positions[field(record, "feature", positions.__contains__, node)], record["branches"]
    gaps = []
    if given and "missing" in record:
        gaps = [
            (MISSING, field(record, "missing", lambda at: type(at) is int and 0 <= at < len(branches), node))
        ]
    if schema.features[feature].kind == "numeric":
        cut = float(field(record, "threshold", lambda value: is_number(value) and len(branches) == 2, node))
        if given and "less_than" in record:
            text = field(
                record,
                "less_than",
                lambda text: type(text) is str and float_cut(StrictThreshold(text)) == cut,
                node,
            )
            return Question(feature, 2, StrictThreshold(text), cut, gaps)
        # A scikit-learn tree's threshold is shown without the dust that its single precision leaves.
        exact = field(
            record,
            "exact_threshold",
            lambda text: (
                text is None or (math.isfinite(Decimal(text)) if gaps else math.isclose(Decimal(text), cut))
            ),
            node,
        )
        return Question(feature, 2, Decimal(exact or str(cut)), cut, gaps)
    edges: dict[int, int] = {}
    unused = dict(codes[feature])
    for number, branch in enumerate(branches):
        values = field(
            branch,
            "values",
            lambda each: each and _are_values(each) and all(str(v) in unused for v in each),
            node,
        )
        edges |= {unused.pop(str(value)): number for value in values}
    return Question(feature, len(branches), edges=[*gaps, *edges.items()])


def _whole(least: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and least <= value <= 2**31


def _or_none(valid: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: value is None or valid(value)


def _is_size(value: Any) -> bool:
    return is_number(value) and value >= 0


_BOOSTING = {
    "rounds": _whole(1),
    "rate": _is_size,
    "max_depth": _or_none(_whole(1)),
    "start": _or_none(is_number),
}
# For each method: its model, its trees' settings, and what each saved option must be.
_SAVED: dict[
    str, tuple[type[EnsembleModel], Callable[..., Settings], Mapping[str, Callable[[Any], bool]]]
] = {
    "forest": (
        Forest,
        forest_settings,
        {
            "trees": _whole(1),
            "features": _or_none(_whole(1)),
            "seed": lambda value: type(value) is int,
            "samples": _or_none(lambda value: all(type(each) is list for each in value)),
            "max_depth": _or_none(_whole(0)),
            "min_leaf": _whole(1),
        },
    ),
    "adaboost": (
        AdaBoost,
        adaboost_settings,
        {
            "rounds": _whole(1),
            "max_depth": _or_none(_whole(1)),
            "criterion": lambda name: not CRITERIA[name].regression,
        },
    ),
    "gradient_boosting": (GradientBoosting, residual_settings, _BOOSTING),
    "xgboost": (
        GradientBoosting,
        residual_settings,
        _BOOSTING | dict.fromkeys(["l2", "gamma", "min_cover"], _is_size),
    ),
}


def parse_ensemble(saved: Record) -> EnsembleModel:
    """A saved ensemble without its rows. Raises Damaged."""
    method = field(saved, "ensemble", _SAVED.__contains__)
    kind, settings, checks = _SAVED[method]
    options = {name: field(saved.get("options"), name, valid) for name, valid in checks.items()}
    schema = _schema_of(saved | {"features": field(saved, "features", lambda value: type(value) is list)}, [])
    classes = len(schema.classes)
    field(
        saved, "classes", lambda _: classes > 0 if kind is AdaBoost else kind is Forest or classes in (0, 2)
    )
    trees = field(
        saved,
        "trees",
        lambda value: (
            type(value) is list
            and (value or kind is AdaBoost)
            and all(
                type(tree) is list and tree and all(type(node) is dict for node in tree) for tree in value
            )
        ),
    )
    weights = field(
        saved,
        "weights",
        lambda value: len(value) == len(trees) and all(is_number(each) and each > 0 for each in value),
    )
    model = kind(
        method=method,
        options=options,
        schema=schema,
        settings=settings(options, not classes) if kind is Forest else settings(options),
        nodes=(),
        weights=tuple(map(float, weights)),
        commonest=field(
            saved, "commonest", lambda value: value in range(classes or 1) and type(value) is int
        ),
        start=field(
            saved, "start", lambda value: is_number(value) and (kind is GradientBoosting or value == 0)
        ),
    )
    nodes = tuple(_nodes_of(tree, model.tree_schema, 0, False, False) for tree in trees)
    field(saved, "trees", lambda _: method != "xgboost" or all(each.cover is not None for each in nodes))
    return replace(model, nodes=nodes)
