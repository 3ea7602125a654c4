"""Writing the saved format. docs/saved-trees.md describes it."""

import json
import math
from collections.abc import Sequence
from copy import deepcopy
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

from dtnotes._engine.nodes import Nodes, StrictThreshold
from dtnotes._engine.settings import Settings
from dtnotes._exact import decimal_text
from dtnotes._messages import InputError, say
from dtnotes._support.files import write_atomically
from dtnotes._tables import Column

from .schema import Schema

FORMAT = 2

Record = dict[str, Any]


def write(schema: Schema, settings: Settings, nodes: Nodes, prunings: Sequence[Record]) -> Record:
    return {
        "format": FORMAT,
        **_target(schema.target),
        "classes": None if nodes.mean is not None else list(schema.classes),
        "nodes": [_node(schema, nodes, node) for node in range(len(nodes))],
        "features": [_feature(column) for column in schema.features],
        "grown": _grown(schema, settings, given=nodes.label is not None),
        "pruned": deepcopy(list(prunings)),
    }


def _grown(schema: Schema, settings: Settings, given: bool) -> Record:
    record: Record = {
        "criterion": settings.criterion.name,
        "select": settings.select,
        "splits": settings.shape,
        "min_gain": str(settings.min_gain),
        "max_depth": settings.max_depth,
        "min_leaf": settings.min_leaf,
        "prefer": [schema.name(feature) for feature in settings.prefer],
    }
    if given:
        record["given"] = True
    if schema.from_tree:
        record["no_table"] = True
    if settings.min_split != 2:
        record["min_split"] = settings.min_split
    if settings.root is not None:
        record["root"] = schema.name(settings.root)
    if settings.features_drawn:
        record["features_drawn"] = settings.features_drawn
        record["seed"] = settings.seed
    return record


def write_ensemble(schema: Schema, about: Record, trees: Sequence[Record]) -> Record:
    """`trees` are as `write` gives them. The features are listed once, for all."""
    return {
        "format": FORMAT,
        **about,
        **_target(schema.target),
        "classes": list(schema.classes) or None,
        "features": [_feature(column) for column in schema.features],
        "trees": [tree["nodes"] for tree in trees],
    }


def _feature(column: Column) -> Record:
    record: Record = {"name": column.name, "kind": column.kind}
    if column.kind != "numeric":
        record["values"] = list(column.values)
    if column.edges:
        record["edges"] = [edge if math.isfinite(edge) else None for edge in column.edges]
    if column.gaps:
        record["gaps"] = list(column.gaps)
    return record


def _target(column: Column) -> Record:
    record: Record = {"target": column.name}
    if column.gaps:
        record["target_gaps"] = list(column.gaps)
    return record


def _plain(weight: float) -> float:
    return int(weight) if weight == int(weight) else weight


def _node(schema: Schema, nodes: Nodes, node: int) -> Record:
    record: Record = {"weight": _plain(nodes.weight.item(node))}
    if nodes.mean is not None and nodes.error is not None:
        record |= {"prediction": nodes.mean.item(node), "squared_error": nodes.error.item(node)}
    else:
        record |= {
            "counts": list(map(_plain, nodes.counts[node].tolist())),
            "prediction": schema.prediction(nodes, node),
        }
    if nodes.row_counts is not None:
        record["rows"] = _plain(nodes.rows.item(node))
    if nodes.cover is not None:
        record["cover"] = nodes.cover.item(node)
    if nodes.label is not None and not math.isnan(nodes.label[node]):
        record["given"] = True
    if not nodes.is_leaf[node]:
        record |= _test(schema, nodes, node)
    return record


def _test(schema: Schema, nodes: Nodes, node: int) -> Record:
    questions = nodes.questions
    feature = questions.feature[node]
    record: Record = {"feature": schema.name(feature)}
    gap_branch = questions.gap_branch(node)
    if gap_branch is not None:
        record["missing"] = gap_branch

    if questions.is_numeric(node):
        record |= _threshold(questions.threshold[node], questions.cut.item(node))
        record["branches"] = [{"node": child} for child in nodes.children(node)]
    else:
        record["branches"] = [
            {"values": schema.values(feature, questions.codes(node, branch)), "node": child}
            for branch, child in enumerate(nodes.children(node))
        ]
    return record


def _threshold(shown: Decimal, cut: float) -> Record:
    record: Record = {"threshold": cut}
    if isinstance(shown, StrictThreshold):
        record["less_than"] = decimal_text(shown)
    elif Decimal(str(cut)) != shown:
        record["exact_threshold"] = decimal_text(shown)
    return record


def save(record: Record, path: str | PathLike[str]) -> None:
    """Write a new file, or replace a saved tree or ensemble. Any other file is left as it is."""
    file = Path(path)
    if file.is_file() and file.stat().st_size > 0 and not _holds_a_model(file):
        raise InputError(say("saving.other_file", path=path))
    write_atomically(path, json.dumps(record, ensure_ascii=False, allow_nan=False).encode() + b"\n")


def _holds_a_model(file: Path) -> bool:
    try:
        saved = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        return False
    if not isinstance(saved, dict):
        return False
    return "format" in saved and "target" in saved and ("nodes" in saved or "trees" in saved)
