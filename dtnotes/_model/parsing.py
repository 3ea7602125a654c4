"""Reading the saved format, and refusing whatever is not a whole, consistent tree.

docs/saved-trees.md describes the format. A tree's nodes are read in `parsing_nodes`,
and an ensemble in `parsing_ensembles`.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np

from dtnotes._engine.criteria import CRITERIA, ENTROPY, SQUARED_ERROR
from dtnotes._engine.grow import splitter_for
from dtnotes._engine.settings import Select, Settings, Shape
from dtnotes._support.arguments import is_number
from dtnotes._tables import Column, Name, Value
from dtnotes._tables.column import Kind

from .fields import Damaged, Fields, is_fraction
from .fitted import TreeModel
from .format import Record
from .parsing_nodes import Extras, node_records, read_nodes
from .schema import Schema

__all__ = ["Damaged", "is_fraction", "listed_schema", "parse", "version"]

_NO_CELLS = np.empty(0)


def version(saved: object) -> int:
    """The number of the format that some JSON says it is in. Raises Damaged."""
    file = Fields(saved if isinstance(saved, dict) else {})
    return file.whole("format", least=1, most=math.inf)


def parse(saved: Record, is_pruning: Callable[[Record], bool]) -> TreeModel:
    """A saved tree without its rows. Raises Damaged. `is_pruning` checks each entry under "pruned"."""
    file = Fields(saved)
    records = node_records(file, "nodes", saved.get("nodes"))
    features = _listed_features(file) if file.has("features") else _tested_features(records)
    schema = _schema(file, features)
    prunings = _prunings(file, is_pruning)

    settings = Settings(ENTROPY if schema.classes else SQUARED_ERROR)
    if file.has("grown"):
        settings = _settings(file.part("grown"), schema)

    # Format 1 asks a reader to ignore the keys that it does not know, and those of format 2 are such keys.
    extras = Extras()
    if version(saved) >= 2:
        given = False  # whether the tree was handed over, and not grown
        if file.has("grown"):
            settings = _with_format_2_settings(file.part("grown"), schema, settings)
            given = file.part("grown").flag("given")
            has_no_table = given and file.part("grown").flag("no_table")  # so the tree named its features
            schema = replace(schema, from_tree=has_no_table)
        extras = Extras(given=given, rows=records[0].has("rows"), cover=records[0].has("cover"))

    nodes = read_nodes(records, schema, extras, splitter_for(settings).class_tolerance)
    return TreeModel(schema, settings, nodes, records=prunings)


def listed_schema(file: Fields) -> Schema:
    """The target and the features of a file that lists them."""
    return _schema(file, _listed_features(file))


def _schema(file: Fields, features: list[Column]) -> Schema:
    names = {str(column.name) for column in features}
    file.require("features", len(names) == len(features))
    if file.has("classes"):
        target = Column(file.name("target"), "nominal", _NO_CELLS, file.values("classes", least=1))
    else:
        target = Column(file.name("target"), "numeric", _NO_CELLS)
    if file.has("target_gaps"):
        target = replace(target, gaps=file.values("target_gaps"))
    return Schema(tuple(features), target)


def _listed_features(file: Fields) -> list[Column]:
    columns = []
    for feature in file.parts("features"):
        kind: Kind = feature.choice("kind", get_args(Kind))
        values = () if kind == "numeric" else feature.values("values")
        edges = _edges(feature, len(values)) if feature.has("edges") else ()
        gaps = feature.values("gaps") if feature.has("gaps") else ()
        columns.append(Column(feature.name("name"), kind, _NO_CELLS, values, edges, gaps=gaps))
    return columns


def _edges(feature: Fields, ranges: int) -> tuple[float, ...]:
    """The edges of a binned feature's ranges. JSON has no infinity, so an open end is null."""
    edges = list(feature.items("edges"))
    feature.require("edges", len(edges) == ranges + 1)
    feature.require("edges", all(edge is None or is_number(edge) for edge in edges))
    if edges[0] is None:
        edges[0] = -math.inf
    numbers = tuple(math.inf if edge is None else edge for edge in edges)
    feature.require("edges", all(low < high for low, high in pairwise(numbers)))
    return numbers


def _tested_features(records: list[Fields]) -> list[Column]:
    """A file needs no list of its features, since those that it tests can be read off its nodes."""
    kinds: dict[Name, Kind] = {}
    values: dict[Name, list[Value]] = {}
    for record in records:
        if not record.has("feature"):
            continue
        name = record.name("feature")
        kinds.setdefault(name, "numeric" if record.has("threshold") else "nominal")
        known = values.setdefault(name, [])
        if kinds[name] == "nominal":
            for branch in record.parts("branches"):
                known += [value for value in branch.values("values") if value not in known]
    return [Column(name, kind, _NO_CELLS, tuple(values[name])) for name, kind in kinds.items()]


def _prunings(file: Fields, is_pruning: Callable[[Record], bool]) -> tuple[Record, ...]:
    if not file.has("pruned"):
        return ()
    prunings = tuple(pruning.record for pruning in file.parts("pruned"))
    try:
        file.require("pruned", all(map(is_pruning, prunings)))
    except (TypeError, ValueError, KeyError, ArithmeticError):  # it takes its arguments' types on trust
        raise file.damaged("pruned") from None
    return prunings


def _settings(grown: Fields, schema: Schema) -> Settings:
    regression = not schema.classes
    criteria = [name for name, criterion in CRITERIA.items() if criterion.regression == regression]
    names = [column.name for column in schema.features]
    preferred = grown.items("prefer")
    grown.require("prefer", all(name in names for name in preferred))
    return Settings(
        criterion=CRITERIA[grown.choice("criterion", criteria)],
        select=grown.choice("select", get_args(Select)),
        shape=grown.choice("splits", get_args(Shape)),
        min_gain=grown.fraction("min_gain"),
        max_depth=grown.optional_whole("max_depth", most=math.inf),
        min_leaf=grown.whole("min_leaf", least=1),
        prefer=tuple(names.index(name) for name in preferred),
    )


def _with_format_2_settings(grown: Fields, schema: Schema, settings: Settings) -> Settings:
    names = [column.name for column in schema.features]
    root = names.index(grown.choice("root", names)) if grown.has("root") else None
    return replace(
        settings,
        root=root,
        min_split=grown.optional_whole("min_split", least=2, most=math.inf) or 2,
        features_drawn=grown.optional_whole("features_drawn", least=1),
        seed=grown.optional_whole("seed", most=2**64 - 1) or 0,
    )
