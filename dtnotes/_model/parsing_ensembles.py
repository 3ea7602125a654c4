"""Reading a saved ensemble, and refusing one that is not whole and consistent."""

import math
from dataclasses import replace
from typing import Any

from dtnotes._engine.boosting import HIGHEST_ADABOOST_RATE
from dtnotes._engine.criteria import CRITERIA
from dtnotes._engine.nodes import Nodes
from dtnotes._support.arguments import is_number

from .adaboost import AdaBoost, adaboost_settings
from .ensembles import EnsembleModel
from .fields import Fields
from .forest import Forest, forest_settings
from .format import Record
from .given_ensemble import GivenEnsemble, given_settings
from .gradient_boosting import GradientBoosting, residual_settings
from .parsing import listed_schema
from .parsing_nodes import Extras, node_records, read_nodes
from .schema import Schema


def parse_ensemble(saved: Record) -> EnsembleModel:
    """A saved ensemble without its rows. Raises Damaged."""
    file = Fields(saved)
    method = file.choice("ensemble", ("forest", "adaboost", "gradient_boosting", "xgboost", "given_ensemble"))
    model = _without_trees(file, method, listed_schema(file))

    # AdaBoost has no tree if its first was no better than chance.
    trees = file.items("trees", least=0 if method == "adaboost" else 1)
    file.require("trees", len(trees) % model.trees_per_round == 0)
    weights = file.numbers("weights", len(trees))
    file.require("weights", all(weight > 0 for weight in weights))
    if isinstance(model, AdaBoost) and file.has("stumps"):
        stumps = [_nodes(file, "stumps", tree, model, given=True) for tree in file.items("stumps", least=1)]
        model = replace(model, stumps=tuple(stumps))
    given = isinstance(model, GivenEnsemble) or (isinstance(model, AdaBoost) and bool(model.stumps))
    nodes = [_nodes(file, "trees", tree, model, given) for tree in trees]
    if isinstance(model, Forest) and model.own_features is not None:
        file.require("features", len(model.own_features) == len(nodes))
        for tree, own in zip(nodes, model.own_features, strict=True):
            file.require("trees", set(tree.questions.feature[~tree.is_leaf].tolist()) <= set(own))
    return replace(model, nodes=tuple(nodes), weights=tuple(map(float, weights)))


def _nodes(file: Fields, key: str, tree: object, model: EnsembleModel, given: bool) -> Nodes:
    records = node_records(file, key, tree)
    extras = Extras(given=given, rows=records[0].has("rows"), cover=records[0].has("cover"))
    file.require(key, extras.cover or model.method != "xgboost")
    return read_nodes(records, model.tree_schema, extras, class_tolerance=0)


def _without_trees(file: Fields, method: str, schema: Schema) -> EnsembleModel:
    classes = len(schema.classes)
    kind: type[EnsembleModel]
    if method == "forest":
        kind = Forest
        options = _forest_options(file.part("options"), schema)
        settings = forest_settings(options, regression=not classes)
    elif method == "given_ensemble":
        kind = GivenEnsemble
        options = _given_options(file.part("options"))
        settings = given_settings(schema)
        schema = replace(schema, from_tree=options["no_table"])
    elif method == "adaboost":
        file.require("classes", classes > 0)
        kind = AdaBoost
        options = _adaboost_options(file.part("options"))
        settings = adaboost_settings(options)
    else:
        file.require("classes", classes != 1)
        kind = GradientBoosting
        options = _boosting_options(file.part("options"), method)
        settings = residual_settings(options)

    has_score_for_each_class = kind is GradientBoosting and classes > 2
    starts = _starts(file, scores=classes if has_score_for_each_class else 1)
    file.require("start", kind is GradientBoosting or starts == (0,))
    return kind(
        method=method,
        options=options,
        schema=schema,
        settings=settings,
        nodes=(),
        weights=(),
        commonest=file.whole("commonest", most=max(classes - 1, 0)),
        starts=starts,
    )


def _starts(file: Fields, scores: int) -> tuple[float, ...]:
    """A number, or a list if a row has several scores."""
    if scores == 1:
        return (file.number("start"),)
    starts = file.items("start")
    file.require("start", len(starts) == scores and all(map(is_number, starts)))
    return tuple(starts)


def _forest_options(options: Fields, schema: Schema) -> dict[str, Any]:
    samples = None
    if options.has("samples"):
        samples = options.items("samples")
        options.require("samples", all(isinstance(sample, list) for sample in samples))
    read = {
        "trees": options.whole("trees", least=1),
        "features": _forest_features(options, schema),
        "seed": options.whole("seed", least=-math.inf, most=math.inf),
        "samples": samples,
        "max_depth": options.optional_whole("max_depth"),
        "min_leaf": options.whole("min_leaf", least=1),
    }
    if options.has("min_split"):
        read["min_split"] = options.whole("min_split", least=2)
    if options.has("criterion"):
        read["criterion"] = options.choice("criterion", _criteria(regression=not schema.classes))
    return read


def _forest_features(options: Fields, schema: Schema) -> object:
    """How many are drawn at a node, or a list of names for each tree."""
    if not isinstance(options.record.get("features"), list):
        return options.optional_whole("features", least=1)
    known = [column.name for column in schema.features]
    listed = options.items("features")
    for names in listed:
        options.require("features", isinstance(names, list) and all(name in known for name in names))
        options.require("features", 0 < len(names) == len(set(names)))
    return listed


def _criteria(regression: bool) -> list[str]:
    return [name for name, criterion in CRITERIA.items() if criterion.regression == regression]


def _given_options(options: Fields) -> dict[str, Any]:
    return {"trees": options.whole("trees", least=1), "no_table": options.flag("no_table")}


def _adaboost_options(options: Fields) -> dict[str, Any]:
    read: dict[str, Any] = {
        "rounds": options.whole("rounds", least=1),
        "max_depth": options.optional_whole("max_depth", least=1),
        "criterion": options.choice("criterion", _criteria(regression=False)),
    }
    if options.has("rate"):
        read["rate"] = options.number("rate")
        options.require("rate", 0 < read["rate"] <= HIGHEST_ADABOOST_RATE)
    return read


def _boosting_options(options: Fields, method: str) -> dict[str, Any]:
    read = {
        "rounds": options.whole("rounds", least=1),
        "rate": options.number("rate", least=0),
        "max_depth": options.optional_whole("max_depth", least=1),
        "start": options.number("start") if options.has("start") else None,
    }
    if method == "xgboost":
        for key in ("l2", "gamma", "min_cover"):
            read[key] = options.number(key, least=0)
    return read
