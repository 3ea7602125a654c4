"""The four learners, each one choice of the engine's parts, and trees that are given."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from dtnotes._engine.criteria import ENTROPY, GINI, NAMED, SQUARED_ERROR, Criterion
from dtnotes._engine.nodes import Stop
from dtnotes._engine.settings import Select, Settings, Shape
from dtnotes._messages import InputError, say
from dtnotes._model.alone import model_alone, nested_alone
from dtnotes._model.boxes import are_rules, smallest_tree
from dtnotes._model.fitted import TreeModel
from dtnotes._model.nested import Nested
from dtnotes._model.outlines import is_outline, read_outline
from dtnotes._model.rule_lists import is_our_table, read_rules, tree_of
from dtnotes._model.scikit import fitted_model, fitted_settings, is_estimator
from dtnotes._model.training import Training, training_for
from dtnotes._support.arguments import confidence_level, least_score, one_of, whole_number
from dtnotes._tables import Name, TableError
from dtnotes._tables.meaning import regresses, require_classes, require_known_kinds
from dtnotes._tables.names import listed

from .dataset import Data, dataset, table_of
from .predictor import model_of
from .pruning import pruned
from .tree import Tree

_SELECT: tuple[Select, ...] = ("mean_gain", "ratio", "split_information")
_SPLITS: tuple[Shape, ...] = ("subsets", "one_vs_rest")


def _criterion(name: str) -> Criterion:
    return NAMED[one_of("criterion", name, NAMED)]


def grown(training: Training) -> Tree:
    return Tree(TreeModel.of(training, training.grow()))


def _fit(
    data: Data,
    settings: Settings,
    min_gain: float | Fraction,
    max_depth: int | None,
    min_leaf: int,
    min_split: int,
    prefer: Iterable[Name],
    root: Name | None = None,
    validation: "Data | None" = None,
) -> Tree:
    table = table_of(data)
    preferred = () if prefer is None else listed(prefer)
    settings = replace(
        settings,
        min_gain=least_score("min_gain", min_gain),
        max_depth=None if max_depth is None else whole_number("max_depth", max_depth, 0),
        min_leaf=whole_number("min_leaf", min_leaf, 1),
        min_split=whole_number("min_split", min_split, 2),
        prefer=tuple(map(table.position, preferred)),
        root=None if root is None else table.position(root),
    )
    tree = grown(training_for(table, settings))
    if settings.root is not None and model_of(tree).nodes.stop[0] == Stop.NO_CANDIDATE:
        raise TableError(say("given.bad_root", feature=table.features[settings.root]))
    # Whether a split stands depends on no other node, so cutting afterwards gives the same tree as stopping.
    if validation is None:
        return tree
    return Tree(pruned(model_of(tree), "validation", validation=validation))


def id3(
    data: Data,
    *,
    criterion: str | None = None,
    min_gain: float | Fraction = 0,
    max_depth: int | None = None,
    min_leaf: int = 1,
    min_split: int = 2,
    validation: "Data | None" = None,
    prefer: Iterable[Name] = (),
    root: Name | None = None,
) -> Tree:
    """Grow a tree with one branch for each value, by the highest information gain.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    criterion : str, optional
        "gain" (or "entropy": they are one), "gini" or "error" for classes; "squared_error",
        "mean_squared_error" or "standard_deviation" for a quantity.
        The default is "gain", or "squared_error" for a quantity.
    min_gain : float or Fraction, default 0
        A node stays a leaf if its best gain, or other decrease, is below this.
    max_depth : int, optional
        The most questions on a path.
    min_leaf : int, default 1
        The fewest rows in a branch.
    min_split : int, default 2
        The fewest rows in a node that is split.
    validation : Dataset or DataFrame, optional
        Rows to pre-prune by: a node stays a leaf if its split does no better on them.
    prefer : list of names, optional
        Features that win a tie. Otherwise it goes to the first column.
    root : str or int, optional
        The feature that must be tested first.

    Examples
    --------
    >>> import dtnotes as dt
    >>> print(id3(dt.load("loan")))
    owns_house = yes → yes (0 no, 6 yes)
    owns_house = no
    |   has_job = yes → yes (0 no, 3 yes)
    |   has_job = no → no (6 no, 0 yes)
    """
    data = dataset(data)
    if criterion is None:
        criterion = "squared_error" if regresses(table_of(data)) else "gain"
    require_known_kinds(table_of(data))
    settings = Settings(_criterion(criterion))
    return _fit(data, settings, min_gain, max_depth, min_leaf, min_split, prefer, root, validation)


def c45(
    data: Data,
    *,
    select: str = "mean_gain",
    min_gain: float | Fraction = 0,
    max_depth: int | None = None,
    min_leaf: int = 1,
    min_split: int = 2,
    validation: "Data | None" = None,
    prefer: Iterable[Name] = (),
    root: Name | None = None,
) -> Tree:
    """Grow a tree by gain ratio, unpruned, as courses teach it.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    select : {"mean_gain", "ratio", "split_information"}, default "mean_gain"
        The best ratio among features with at least the mean gain; the best ratio; or the least split
        information among features with at least the mean gain.
    min_gain : float or Fraction, default 0
        A node stays a leaf if its best ratio is below this.
    max_depth : int, optional
        The most questions on a path.
    min_leaf : int, default 1
        The fewest rows in a branch.
    min_split : int, default 2
        The fewest rows in a node that is split.
    validation : Dataset or DataFrame, optional
        Rows to pre-prune by: a node stays a leaf if its split does no better on them.
    prefer : list of names, optional
        Features that win a tie. Otherwise it goes to the first column.
    root : str or int, optional
        The feature that must be tested first.

    Examples
    --------
    >>> import dtnotes as dt
    >>> c45(dt.load("play_tennis")).leaves
    5
    """
    data = dataset(data)
    require_classes(table_of(data), "C4.5")
    require_known_kinds(table_of(data))
    settings = Settings(ENTROPY, one_of("select", select, _SELECT))
    return _fit(data, settings, min_gain, max_depth, min_leaf, min_split, prefer, root, validation)


def j48(data: Data, *, prune: bool = True, confidence: float = 0.25, min_leaf: int = 2) -> Tree:
    """Grow the tree that Weka's J48 grows.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    prune : bool, default True
        False is Weka's `-U`.
    confidence : float, default 0.25
        Weka's `-C`. A lower one prunes more.
    min_leaf : int, default 2
        Weka's `-M`: at least two branches must have so many rows.

    Examples
    --------
    >>> import dtnotes as dt
    >>> j48(dt.load("iris")).leaves
    5
    """
    data = dataset(data)
    require_classes(table_of(data), "J48")
    confidence = confidence_level(confidence)
    model = model_of(_fit(data, Settings(ENTROPY, "weka"), 0, None, min_leaf, 2, ()))
    model = pruned(model, "collapse")
    return Tree(pruned(model, "raising", confidence=confidence) if prune else model)


def cart(
    data: Data,
    *,
    criterion: str | None = None,
    splits: str = "subsets",
    max_depth: int | None = None,
    min_leaf: int = 1,
    min_split: int = 2,
    prefer: Iterable[Name] = (),
    root: Name | None = None,
) -> Tree:
    """Grow a tree of two-way splits.

    Parameters
    ----------
    data : Dataset or DataFrame
        The rows to learn from.
    criterion : str, optional
        Any of `id3`'s. By default "gini", or "squared_error" if the target is a quantity.
    splits : {"subsets", "one_vs_rest"}, default "subsets"
        How categories are divided in two.
    max_depth : int, optional
        The most questions on a path.
    min_leaf : int, default 1
        The fewest rows in a branch.
    min_split : int, default 2
        The fewest rows in a node that is split.
    prefer : list of names, optional
        Features that win a tie. Otherwise it goes to the first column.
    root : str or int, optional
        The feature that must be tested first.

    Examples
    --------
    >>> import dtnotes as dt
    >>> print(cart(dt.load("regression"), max_depth=1))
    x ≤ 5.5 → 5.06 (mean of 5 rows)
    x > 5.5 → 8.176 (mean of 5 rows)
    """
    data = dataset(data)
    if criterion is None:
        criterion = "squared_error" if regresses(table_of(data)) else "gini"
    settings = Settings(_criterion(criterion), shape=one_of("splits", splits, _SPLITS))
    return _fit(data, settings, 0, max_depth, min_leaf, min_split, prefer, root)


def given_tree(tree: Any, data: "Data | None" = None, *, criterion: str | None = None) -> Tree:
    """A tree that is given, alone or with the rows of `data` sent down it: to score, prune, draw or explain.

    Parameters
    ----------
    tree : dict, str, list of rules, Tree or a fitted scikit-learn tree
        Nested dicts are {feature: {branch: subtree}}. A branch is a value, a tuple of values, or "<= 2.5" and
        "> 2.5" (or "< 3" and ">= 3"). A leaf keeps its label whatever its rows are, and None takes their
        majority or mean. A leaf may also be its class counts, such as {"yes": 4, "no": 1}.
        Text is an indented outline, as `print(tree)`, Weka, rpart and `export_text` write one,
        or rules such as "if Wind = Weak and Humidity = High then No", one to a line.
        Rules or boxes, [({"X1": "< 1", "X2": ">= 1"}, 15), ...], give the smallest tree that fits them.
        A scikit-learn tree's inputs are the table's features, or one-hot columns of them.
    data : Dataset or DataFrame, optional
        The rows to send down it. With none, the features, values and classes are those that the tree names,
        and its rows are those that its leaves count.
    criterion : str, optional
        By which `explain()` sets each split beside the best: one of `id3`'s, or "gain_ratio". By default it
        is a fitted tree's own; "gini" if a branch has several values; and otherwise "gain".

    Examples
    --------
    >>> import dtnotes as dt
    >>> loans = dt.load("loan")
    >>> tree = given_tree({"has_job": {"yes": "yes", "no": None}}, loans)
    >>> print(tree)
    has_job = yes → yes (0 no, 5 yes)
    has_job = no → no (6 no, 4 yes)
    """
    table = None if data is None else table_of(data)
    own = getattr(tree, "tree_", tree)  # an estimator of `dtnotes.sklearn` keeps a Tree there
    if isinstance(own, Tree):
        if table is None:
            return _rejudged(own, criterion)
        tree = own.to_nested()
    if isinstance(tree, str) and is_outline(tree):
        rules = read_rules(tree)
        if rules:
            # A grown tree has no rule for a value that no row at the node had.
            tree = tree_of(rules, table, fills_holes=is_our_table(tree))
        else:
            tree = read_outline(tree, needs_counts=table is None)
    elif are_rules(tree):
        tree = smallest_tree(tree, table)
    if is_estimator(tree):
        if table is None:
            raise InputError(say("alone.estimator"))
        return Tree(fitted_model(tree, table, _judged_by(criterion, fitted_settings(tree))))
    if table is None:
        regression = None  # unless a criterion says, the leaves do
        if criterion is not None:
            regression = _judged_by(criterion, Settings(ENTROPY)).criterion.regression
        nested = nested_alone(tree, regression)
        return Tree(model_alone(nested, _judged_by(criterion, _usual_settings(nested))))
    nested = Nested.of(tree, table).with_absent_values()
    return Tree(nested.model(_judged_by(criterion, _usual_settings(nested))))


def _rejudged(tree: Tree, criterion: str | None) -> Tree:
    """A Tree's tests and counts, without its table."""
    model = model_of(tree)
    settings = _judged_by(criterion, model.settings)
    is_regression = not model.schema.classes
    if settings.criterion.regression != is_regression:
        raise InputError(say("alone.other_task", criterion=criterion))
    nodes = model.nodes
    if nodes.label is None:
        nodes = replace(nodes, label=np.full(len(nodes), np.nan))
    nodes = replace(nodes, stop=np.where(nodes.is_leaf, Stop.GIVEN, Stop.NOT))
    return Tree(TreeModel(replace(model.schema, from_tree=True), settings, nodes))


def _usual_settings(nested: Nested) -> Settings:
    settings = Settings(GINI, shape="subsets") if nested.has_groups else Settings(ENTROPY)
    if nested.regression:
        return replace(settings, criterion=SQUARED_ERROR)
    return settings


def _judged_by(criterion: str | None, usual: Settings) -> Settings:
    if criterion is None:
        return usual
    if one_of("criterion", criterion, [*NAMED, "gain_ratio"]) == "gain_ratio":
        return replace(usual, criterion=ENTROPY, select="ratio", shape="multiway")
    return replace(usual, criterion=NAMED[criterion])
