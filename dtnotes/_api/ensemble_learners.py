"""The four learners of many trees."""

import math
import warnings
from collections.abc import Iterable, Sequence, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from dtnotes._engine.boosting import HIGHEST_ADABOOST_RATE
from dtnotes._engine.criteria import CRITERIA, GINI, NAMED, SQUARED_ERROR
from dtnotes._engine.settings import Settings
from dtnotes._messages import InputError, a_few, say
from dtnotes._model.adaboost import AdaBoost, adaboost_settings
from dtnotes._model.forest import Forest, forest_settings
from dtnotes._model.gradient_boosting import GradientBoosting
from dtnotes._model.training import LARGEST_TARGET, training_for
from dtnotes._support.arguments import any_seed, as_list, is_list, is_number, one_of, size, whole_number
from dtnotes._tables import Name, Table, TableError, TableWarning
from dtnotes._tables.meaning import regresses, require_classes
from dtnotes._tables.names import find

from .dataset import Data, table_of
from .ensemble import Ensemble
from .given_members import listed_trees, members_on

MOST_TREES = 10_000
USUAL_TREES = 100  # `forest`'s default, which gives way to a list for each tree
LARGEST_FIRST_SCORE = 1000


def _how_many(argument: str, value: object) -> int:
    number = whole_number(argument, value, 1)
    if number > MOST_TREES:
        raise InputError(say("ensemble.too_many", argument=argument, value=value, most=f"{MOST_TREES:,}"))
    return number


def _depth(max_depth: int | None, least: int = 1) -> int | None:
    return None if max_depth is None else whole_number("max_depth", max_depth, least)


def forest(
    data: Data,
    *,
    trees: int = 100,
    features: str | int | Iterable[Iterable[Name]] | None = "sqrt",
    seed: int = 0,
    samples: Iterable[Iterable[object]] | None = None,
    max_depth: int | None = None,
    min_leaf: int = 1,
    min_split: int = 2,
    criterion: str | None = None,
) -> Ensemble:
    """Grow CART trees on bootstrap samples. They vote for a class, or their numbers are averaged.

    A tied vote goes to the first class.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    trees : int, default 100
        How many to grow.
    features : "sqrt", int, None or list of lists, default "sqrt"
        How many features each node draws at random and tries. None is all of them, which is bagging.
        A list of names for each tree gives the only features that it may test.
    seed : int, default 0
        A seed gives the same forest on every machine.
    samples : list of lists, optional
        Each tree's row labels, with repeats, in place of random ones.
    max_depth : int, optional
        The most questions on a path.
    min_leaf : int, default 1
        The fewest rows in a branch.
    min_split : int, default 2
        The fewest rows in a node that is split. A row counts as often as it was drawn.
    criterion : str, optional
        What a split is scored by, as in `cart`. By default "gini", or "squared_error" for a quantity.

    Examples
    --------
    >>> import dtnotes as dt
    >>> bagged = forest(dt.load("loan"), features=None, samples=[[1, 1, 3, 4], [2, 8, 8, 15]])
    >>> [tree.leaves for tree in bagged.trees]
    [2, 2]
    """
    table = table_of(data)
    listed = None if samples is None else _labels(table, samples)
    own_features = _own_features(table, features) if is_list(features) else None
    options: dict[str, Any] = {
        "trees": _forest_size(_how_many("trees", trees), listed, own_features),
        "features": own_features or _features_drawn(features, len(table.columns)),
        "seed": any_seed(seed),
        "samples": listed,
        "max_depth": _depth(max_depth, 0),
        "min_leaf": whole_number("min_leaf", min_leaf, 1),
    }
    # The options are saved as they stand here, and these two only if they are not the default.
    min_split = whole_number("min_split", min_split, 2)
    if min_split > 2:
        options["min_split"] = min_split
    if criterion is None:
        regression = regresses(table)
    else:
        chosen = NAMED[one_of("criterion", criterion, NAMED)]
        options["criterion"] = chosen.name
        regression = chosen.regression
    training = training_for(table, forest_settings(options, regression))
    return Ensemble(Forest.grown(training, "forest", options))


def _forest_size(trees: int, samples: Sized | None, features: Sized | None) -> int:
    """Lists with an entry for each tree settle it, and must agree."""
    size = trees
    if samples is not None:
        size = len(samples)
        if trees not in (USUAL_TREES, size):
            raise InputError(say("ensemble.samples_and_trees", samples=size, trees=trees))
    if features is not None and len(features) != size:
        if samples is not None or trees != USUAL_TREES:
            raise InputError(say("ensemble.features_and_trees", lists=len(features), trees=size))
        size = len(features)
    return _how_many("trees", size)


def _own_features(table: Table, features: Any) -> list[list[Name]]:
    """Each tree's features, by the table's names for them and in its order."""
    listed = [as_list(names) for names in features]
    if not listed or not all(listed):
        raise InputError(say("ensemble.bad_feature_lists"))
    positions = [sorted(set(map(table.position, names))) for names in listed]
    return [[table.features[position] for position in own] for own in positions]


def _features_drawn(features: object, available: int) -> int | None:
    """How many features a node draws, or None if that is all of them."""
    if features is None:
        return None
    drawn = features
    if isinstance(features, str) and features == "sqrt":
        drawn = math.isqrt(available)
    fewest = min(1, available)  # a table may have no features
    if isinstance(drawn, bool) or not isinstance(drawn, int | np.integer) or not fewest <= drawn <= available:
        raise InputError(say("ensemble.bad_features", value=repr(features), n=available))
    return int(drawn) if drawn < available else None


def _labels(table: Table, samples: Iterable[Iterable[object]]) -> list[list[str]]:
    """Each sample's row labels as text, once they are known to be the table's."""
    listed = [list(map(str, as_list(sample))) for sample in as_list(samples)]
    if not listed or not all(listed):
        raise InputError(say("ensemble.bad_samples"))
    known = dict.fromkeys(map(str, table.labels))
    if len(known) < len(table):
        raise TableError(say("ensemble.labels_repeat"))
    unknown = [label for sample in listed for label in sample if label not in known]
    if unknown:
        raise TableError(say("tables.unknown_row", label=unknown[0], labels=a_few(list(known), 20)))
    return listed


def adaboost(
    data: Data,
    *,
    rounds: int = 50,
    max_depth: int | None = 1,
    criterion: str = "error",
    stumps: Iterable[Any] | None = None,
    rate: float = 1,
) -> Ensemble:
    """Grow small trees one after another, each with more weight on the rows that the last got wrong.

    A tree with weighted error e votes with α = ½ ln((1 − e) / e), and with K classes ½ ln(K − 1) more.
    It stops at a tree with no error, or at one that is no better than chance.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    rounds : int, default 50
        The most trees to grow.
    max_depth : int or None, default 1
        The most questions on a path. The trees are CART's.
    criterion : {"error", "gini", "entropy"}, default "error"
        What a split is scored by.
    stumps : list, optional
        The only candidates, each as `given_tree` takes it, or the name of a column that holds its
        predictions, or with two classes a list of the labels of the rows that it gets wrong.
        A round takes the one of least error, and the first wins a tie.
    rate : float, default 1
        The learning rate, up to 2. It multiplies α, in the vote and in the new weights.

    Examples
    --------
    >>> import dtnotes as dt
    >>> print(adaboost(dt.load("adaboost"), rounds=3).trees[2])  # doctest: +ELLIPSIS
    x ≤ 5.5 → -1 ...
    x > 5.5 → 1 ...
    """
    table = table_of(data)
    for_classes = [name for name, each in CRITERIA.items() if not each.regression]
    impurity = "entropy" if criterion == "gain" else criterion
    options: dict[str, Any] = {
        "rounds": _how_many("rounds", rounds),
        "max_depth": _depth(max_depth),
        "criterion": one_of("criterion", impurity, for_classes),
    }
    if not is_number(rate) or not 0 < float(rate) <= HIGHEST_ADABOOST_RATE:
        raise InputError(say("adaboost.bad_rate", value=repr(rate), most=HIGHEST_ADABOOST_RATE))
    if rate != 1:
        options["rate"] = float(rate)
    require_classes(table, "AdaBoost")

    candidates = []
    if stumps is not None:
        if max_depth != 1 or criterion != "error":
            raise InputError(say("adaboost.nothing_grown"))
        members = members_on(listed_trees("stumps", stumps), table)
        if not all(member.schema.classes for member in members):
            raise InputError(say("adaboost.stumps_of_numbers", target=table.target))
        table = members[0].require_training().table  # with any values and columns that the stumps have added
        candidates = [member.nodes for member in members]
        options["max_depth"] = None
    model = AdaBoost.grown(training_for(table, adaboost_settings(options)), "adaboost", options, candidates)
    if not model.nodes:
        key = "adaboost.no_stump" if candidates else "ensemble.no_trees"
        warnings.warn(TableWarning(say(key)), stacklevel=2)
    return Ensemble(model)


def gradient_boosting(
    data: Data,
    *,
    rounds: int = 100,
    rate: float = 0.1,
    max_depth: int | None = 3,
    start: float | None = None,
) -> Ensemble:
    """Friedman's gradient boosting: F = start + rate · Σ trees, with each tree grown on the residuals so far.

    The loss is the squared error or, for classes, the log loss. With three classes or more, each has its own
    F and its own tree in every round, and the probabilities are their softmax.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    rounds : int, default 100
        How many trees to grow: with three classes or more, for each class.
    rate : float, default 0.1
        The learning rate, by which each tree is multiplied.
    max_depth : int or None, default 3
        The most questions on a path.
    start : float, optional
        The first prediction, by default the best constant. For two classes, a probability of the second.
        For more, the first F of every class, so that they start equally likely.

    Examples
    --------
    >>> import dtnotes as dt
    >>> sums = gradient_boosting(dt.load("boosting"), rounds=2, rate=1, max_depth=1, start=0)
    >>> sums.predict({"x": 1}).round(2).item()
    5.72
    """
    return _boosted("gradient_boosting", table_of(data), rounds, rate, max_depth, start)


def xgboost(
    data: Data,
    *,
    rounds: int = 100,
    rate: float = 0.3,
    max_depth: int | None = 6,
    l2: float = 1,
    gamma: float = 0,
    min_cover: float = 1,
    start: float | None = None,
) -> Ensemble:
    """XGBoost's exact method. With G and H the sums of the gradients and curvatures of a group of rows:

    a leaf's value is −G / (H + λ), where λ is `l2`, and a split gains its sides' G² / (H + λ) less the
    node's. As in the library, and unlike the paper, there is no ½.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    rounds : int, default 100
        How many trees to grow: with three classes or more, for each class.
    rate : float, default 0.3
        The learning rate, by which each tree is multiplied.
    max_depth : int or None, default 6
        The most questions on a path.
    l2 : float, default 1
        λ, the penalty on the square of a leaf's value.
    gamma : float, default 0
        Splits that gain less are pruned.
    min_cover : float, default 1
        The least H on each side of a split.
    start : float, optional
        The first prediction, by default the best constant. For two classes, a probability of the second.
        For more, the first F of every class, so that they start equally likely.

    Examples
    --------
    >>> import dtnotes as dt
    >>> doses = dt.load("dosage")
    >>> xgboost(doses, rounds=1, max_depth=2, start=0.5).predict(doses).round(3).tolist()
    [-1.075, 1.9, 1.9, -0.625]
    """
    penalties = {
        "l2": float(size("l2", l2)),
        "gamma": float(size("gamma", gamma)),
        "min_cover": float(size("min_cover", min_cover)),
    }
    return _boosted("xgboost", table_of(data), rounds, rate, max_depth, start, **penalties)


def _boosted(
    method: str,
    table: Table,
    rounds: int,
    rate: float,
    max_depth: int | None,
    start: float | None,
    **penalties: float,
) -> Ensemble:
    if not is_number(rate) or not float(rate) > 0:
        raise InputError(say("ensemble.bad_rate", value=repr(rate)))
    regression = _predicts_numbers(table)
    classes: Sequence[object] = ()
    if not regression:
        table = replace(table, outcome=table.outcome.without_absent())
        classes = table.outcome.values
    if len(classes) == 1:
        raise TableError(say("ensemble.one_class", method=method, target=table.target))
    rounds = _how_many("rounds", rounds)
    if len(classes) > 2 and rounds * len(classes) > MOST_TREES:
        raise InputError(
            say("ensemble.too_many_classes", n=len(classes), rounds=rounds, most=f"{MOST_TREES:,}")
        )
    options = {
        "rounds": rounds,
        "rate": float(rate),
        "max_depth": _depth(max_depth),
        "start": _start(start, classes),
        **penalties,
    }
    training = training_for(table, Settings(SQUARED_ERROR if regression else GINI))
    return Ensemble(GradientBoosting.grown(training, method, options))


def _start(start: float | None, classes: Sequence[object]) -> float | None:
    if start is None:
        return None
    if len(classes) == 2 and not (is_number(start) and 0 < float(start) < 1):
        raise InputError(say("ensemble.bad_probability", value=repr(start), name=classes[1]))
    # Beside a larger score, a leaf's value would be lost in the rounding.
    if len(classes) > 2 and not (is_number(start) and abs(start) <= LARGEST_FIRST_SCORE):
        raise InputError(say("ensemble.bad_first_score", value=repr(start), most=LARGEST_FIRST_SCORE))
    if not (is_number(start) and abs(start) < LARGEST_TARGET):
        raise InputError(say("ensemble.bad_start", value=repr(start)))
    return float(start)


def _predicts_numbers(table: Table) -> bool:
    """Whether to take the squared error. With no criterion to ask for it by, `numeric=` does."""
    if regresses(table):
        return True
    if not table.numeric_target:
        return False
    values = len(table.outcome.values)
    is_stated_numeric = find(table.target, table.given.numbers()) is not None
    return values == 1 or (is_stated_numeric and values > 2)
