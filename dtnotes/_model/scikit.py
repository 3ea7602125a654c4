"""Reading a fitted scikit-learn tree. It goes by the tree's attributes, so it does not import the library."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.criteria import ENTROPY, GINI, SQUARED_ERROR
from dtnotes._engine.settings import Settings, Shape
from dtnotes._messages import InputError, a_few, say, suggestion
from dtnotes._support.arguments import is_number
from dtnotes._tables import MISSING, UNSEEN, Column, Table, TableError
from dtnotes._tables.cells import scalar
from dtnotes._tables.matching import positions_in
from dtnotes._tables.names import find

from .fitted import TreeModel
from .given import Question, given_model, questions_of
from .training import training_for

LEFT = 0
RIGHT = 1

# For each categorical feature that was tested on the way to a node, the codes that can reach the node.
Reaching: TypeAlias = Mapping[int, set[int]]


def is_estimator(thing: object) -> bool:
    return hasattr(thing, "get_params")


@dataclass(frozen=True)
class _Input:
    """A column that the fitted tree was given. It stands for one of the table's features."""

    feature: int
    flag: int | None = None  # for a one-hot column, the code of the value that it flags
    categories: tuple[object, ...] | None = None  # for one of `categorical_features`, in the tree's order


def fitted_settings(fitted: Any) -> Settings:
    """Ours that are nearest to a fitted tree's own. It raises if the estimator is not one fitted tree."""
    _require_one_tree(fitted)
    if not hasattr(fitted, "classes_"):
        criterion = SQUARED_ERROR
    elif fitted.criterion == "gini":
        criterion = GINI
    else:
        criterion = ENTROPY

    shape: Shape = "subsets" if _categorical_positions(fitted) else "one_vs_rest"
    min_leaf = fitted.min_samples_leaf
    if min_leaf < 1:  # a share of the rows
        min_leaf = math.ceil(min_leaf * fitted.tree_.n_node_samples[0])
    min_split = fitted.min_samples_split
    if min_split <= 1:  # a share too
        min_split = max(2, math.ceil(min_split * fitted.tree_.n_node_samples[0]))
    return Settings(criterion, shape=shape, min_leaf=int(min_leaf), min_split=int(min_split))


def _require_one_tree(fitted: Any) -> None:
    kind = type(fitted).__name__
    if hasattr(fitted, "splitter") and not hasattr(fitted, "tree_"):
        raise InputError(say("given.not_fitted", kind=kind))
    if not hasattr(getattr(fitted, "tree_", None), "children_left") or fitted.n_outputs_ != 1:
        raise InputError(say("given.not_one_tree", kind=kind))


def fitted_model(fitted: Any, table: Table, settings: Settings) -> TreeModel:
    """The fitted tree with the table's rows sent down it. Its leaves, and its way with gaps, stay its own."""
    tree = fitted.tree_
    inputs = _with_categories(fitted, _inputs(fitted, table), table)
    columns = _columns_as_fitted(table.columns, inputs)
    order, questions = _questions(tree, inputs, columns)
    columns, questions = _with_gaps_named(columns, questions)
    table = replace(table, columns=tuple(columns))

    if settings.criterion.regression:
        predicted = tree.value[order, 0, 0]
    else:
        table, codes = _with_classes(table, fitted.classes_.tolist())
        predicted = np.array(codes)[tree.value[order, 0].argmax(axis=1)]
    is_leaf = tree.children_left[order] < 0
    label = np.where(is_leaf, predicted, np.nan)
    return given_model(training_for(table, settings), questions_of(questions), label)


def _inputs(fitted: Any, table: Table) -> list[_Input]:
    """What each of the fitted tree's columns stands for: by its name, or with no names by its position."""
    if not hasattr(fitted, "feature_names_in_"):
        if fitted.n_features_in_ != len(table.columns):
            raise TableError(say("given.other_inputs", n=fitted.n_features_in_, features=len(table.columns)))
        return [_Input(feature) for feature in range(len(table.columns))]

    flags = _one_hot_columns(table)
    inputs = []
    for name in fitted.feature_names_in_:
        feature = find(name, table.features)
        if feature is not None:
            inputs.append(_Input(feature))
        elif name in flags:
            inputs.append(flags[name])
        else:
            hint = suggestion(name, table.features)
            raise TableError(say("given.unknown_input", name=name, suggestion=hint))
    return inputs


def _one_hot_columns(table: Table) -> dict[str, _Input]:
    """Every one-hot column that the table could give, as pandas and scikit-learn both name them."""
    flags = {}
    for feature, column in enumerate(table.columns):
        if column.kind == "numeric":
            continue
        for code, value in [*enumerate(column.values), (MISSING, "nan"), (MISSING, "None")]:
            flags[f"{column.name}_{value}"] = _Input(feature, flag=code)
    return flags


def _categorical_positions(fitted: Any) -> list[int]:
    """The columns that it splits by their categories, as scikit-learn can from version 1.10."""
    is_categorical = getattr(fitted, "is_categorical_", None)
    if is_categorical is None:
        return []
    return np.flatnonzero(is_categorical).tolist()


def _with_categories(fitted: Any, inputs: list[_Input], table: Table) -> list[_Input]:
    """The inputs, with the categories of those that have them. scikit-learn has no public name for these."""
    inputs = list(inputs)
    for number, position in enumerate(_categorical_positions(fitted)):
        source = inputs[position]
        count = int(fitted._categorical_counts[position])
        if source.flag is not None:
            categories: Sequence[object] = (0, 1)
        elif fitted._categorical_encoder is None:
            categories = _categories_of_a_forest(table.columns[source.feature], count)
        else:
            categories = fitted._categorical_encoder.categories_[number].tolist()
        inputs[position] = replace(source, categories=tuple(categories))
    return inputs


def _categories_of_a_forest(column: Column, count: int) -> list[Any]:
    """A forest numbers the sorted categories, and its trees know only how many there were."""
    values: list[Any] = list(column.coded().without_absent().values)
    if len(values) != count:
        raise TableError(say("given.forest_categories", feature=column.name, n=count, held=len(values)))
    if all(map(is_number, values)):
        return sorted(values)
    return sorted(values, key=str)


def _columns_as_fitted(columns: Sequence[Column], inputs: list[_Input]) -> list[Column]:
    """Each feature as the kind of column that the fitted tree took it for."""
    fitted = list(columns)
    for source in inputs:
        if source.flag is not None:
            continue
        if source.categories is None:
            fitted[source.feature] = _as_numbers(columns[source.feature])
        else:
            fitted[source.feature] = _as_categories(columns[source.feature], source.categories)
    return fitted


def _number(value: object) -> float | None:
    """What scikit-learn makes of a category that it is given as a number, if it takes it at all."""
    if is_number(value):
        return float(str(value))
    return {"false": 0.0, "true": 1.0}.get(str(value).lower())


def _as_numbers(column: Column) -> Column:
    """Categories that are numbers become numbers. True and False keep their names."""
    if column.kind == "numeric":
        return column
    if None in map(_number, column.values):
        raise TableError(say("given.encoded", feature=column.name))
    if not all(map(is_number, column.values)):
        return column
    numbers = np.array([*column.values, math.nan], dtype=float)  # MISSING is −1, and so takes the last
    return Column(column.name, "numeric", numbers[column.cells])


def _as_categories(column: Column, categories: Sequence[object]) -> Column:
    """The column as categories, with any of the fitted tree's that no row holds."""
    column = column.coded()
    codes = positions_in(column, categories)
    if column.values and max(codes) < 0:
        fitted = a_few(categories)
        own = a_few(column.values)
        raise TableError(say("given.other_categories", feature=column.name, fitted=fitted, own=own))
    absent = [category for category, code in zip(categories, codes, strict=True) if code == UNSEEN]
    return _widened(column, absent)


def _widened(column: Column, values: Sequence[object]) -> Column:
    return replace(column, values=(*column.values, *map(scalar, values)), cells=column.cells.astype(np.int32))


def _questions(tree: Any, inputs: list[_Input], columns: list[Column]) -> tuple[list[int], list[Question]]:
    """The fitted tree's nodes level by level, and what each asks."""
    left = tree.children_left  # by node, and −1 for a leaf
    right = tree.children_right
    order = []
    questions = []
    waiting: list[tuple[int, Reaching]] = [(0, {})]
    for node, reaching in waiting:
        order.append(node)
        if left[node] < 0:
            questions.append(Question())
            continue

        source = inputs[tree.feature[node]]
        question = _question(tree, node, source, columns[source.feature])
        if source.categories is None:
            waiting += [(left[node], reaching), (right[node], reaching)]
        else:
            question = _among(question, reaching)
            waiting.append((left[node], _reaching_branch(question, LEFT, reaching)))
            waiting.append((right[node], _reaching_branch(question, RIGHT, reaching)))
        questions.append(question)
    return order, questions


def _among(question: Question, reaching: Reaching) -> Question:
    """The question without the values that a test above it has sent elsewhere."""
    if question.feature not in reaching:
        return question
    codes = reaching[question.feature] | {MISSING}
    return question._replace(edges=[(code, branch) for code, branch in question.edges if code in codes])


def _reaching_branch(question: Question, branch: int, reaching: Reaching) -> Reaching:
    codes = {code for code, taken in question.edges if taken == branch}
    return {**reaching, question.feature: codes}


def _question(tree: Any, node: int, source: _Input, column: Column) -> Question:
    threshold = tree.threshold[node]
    gap_branch = LEFT if tree.missing_go_to_left[node] else RIGHT
    if column.kind == "numeric":
        cut = _last_on_the_left(threshold)
        shown = _shown(threshold, cut, column.cells)
        return Question(source.feature, 2, shown, cut, [(MISSING, gap_branch)])

    codes = [MISSING, *range(len(column.values))]
    if source.flag is not None:
        branches = _branches(tree, node, [code == source.flag for code in codes])
    elif source.categories is None:
        branches = [gap_branch, *_branches(tree, node, [_number(value) for value in column.values])]
    else:
        by_code = _category_branches(tree, node, source.categories, column)
        # scikit-learn takes a value that it has never seen for a missing one.
        branches = [by_code.get(code, gap_branch) for code in codes]
    return Question(source.feature, 2, edges=list(zip(codes, branches, strict=True)))


def _category_branches(tree: Any, node: int, categories: Sequence[object], column: Column) -> dict[int, int]:
    """The branch of each of the fitted tree's categories, by its code in the table."""
    numbered = [math.nan if _is_nan(category) else number for number, category in enumerate(categories)]
    by_code: dict[int, int] = {}
    codes = positions_in(column, categories)
    for code, branch in zip(codes, _branches(tree, node, numbered), strict=True):
        if by_code.setdefault(code, branch) != branch:
            alike = [repr(each) for each, other in zip(categories, codes, strict=True) if other == code]
            raise TableError(say("given.one_value_here", feature=column.name, values=a_few(alike)))
    return by_code


def _is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def _branches(tree: Any, node: int, cells: Sequence[float | None]) -> list[int]:
    """The branch that each cell takes at a node.

    scikit-learn keeps a set of categories as bits or as the seed of a hash. So as to depend on neither, the
    node is copied into a tree of its own, and that tree is asked.
    """
    make, arguments, state = tree.__reduce__()
    kept = [node, tree.children_left[node], tree.children_right[node]]
    nodes = state["nodes"][kept]
    nodes["left_child"] = [1, -1, -1]
    nodes["right_child"] = [2, -1, -1]
    stump = make(*arguments)
    stump.__setstate__({"max_depth": 1, "node_count": 3, "nodes": nodes, "values": state["values"][kept]})

    rows = np.zeros((len(cells), tree.n_features), dtype=np.float32)
    rows[:, tree.feature[node]] = cells
    return [LEFT if leaf == 1 else RIGHT for leaf in stump.apply(rows)]


def _with_gaps_named(columns: list[Column], questions: list[Question]) -> tuple[list[Column], list[Question]]:
    """A branch is called by its values, so one that only the gaps take gets the value "(missing)"."""
    named_columns = list(columns)
    named_questions = []
    for question in questions:
        known_branches = {branch for code, branch in question.edges if code != MISSING}
        if len(known_branches) == 1:
            column = columns[question.feature]
            gap_branch = dict(question.edges)[MISSING]
            if gap_branch in known_branches:
                raise TableError(say("given.gaps_alone", feature=column.name))
            named_columns[question.feature] = _widened(column, [f"({say('common.missing')})"])
            question = question._replace(edges=[*question.edges, (len(column.values), gap_branch)])
        named_questions.append(question)
    return named_columns, named_questions


def _last_on_the_left(threshold: float) -> float:
    """The largest number that is at most the threshold in single precision, which inputs are put in."""
    if math.isinf(threshold):  # a test of whether the value is missing
        return float(np.finfo(np.float32).max)
    low = np.float32(threshold)
    if float(low) > threshold:
        low = np.nextafter(low, np.float32(-np.inf))
    high = np.nextafter(low, np.float32(np.inf))
    halfway = (float(low) + float(high)) / 2
    if np.float32(halfway) == low:
        return halfway
    return math.nextafter(halfway, -math.inf)


def _shown(threshold: float, cut: float, cells: Floats) -> Decimal:
    """The threshold without the error of single precision, 2.45 for 2.44999998, unless a row could tell."""
    if math.isinf(threshold):
        threshold = cut
    low = cells[cells <= cut].max(initial=-np.inf)
    high = cells[cells > cut].min(initial=np.inf)
    # The threshold is halfway between two rounded values, so its error is at their size and not at its own.
    size = max(abs(each) for each in (low, high, cut) if math.isfinite(each))
    for digits in range(1, 10):
        short = float(f"{threshold:.{digits}g}")
        if abs(short - cut) <= size * 2.0**-22 and low <= short < high:
            return Decimal(repr(short))
    return Decimal(repr(cut))


def _with_classes(table: Table, classes: list[Any]) -> tuple[Table, list[int]]:
    """The table with any of the fitted tree's classes that it lacks, and the codes of all of them."""
    outcome = table.outcome
    absent = [name for name, code in zip(classes, positions_in(outcome, classes), strict=True) if code < 0]
    if absent and len(classes) - len(absent) < len(outcome.values):
        own = list(outcome.values[:8])
        raise TableError(say("given.other_classes", target=table.target, fitted=classes[:8], own=own))
    outcome = _widened(outcome, absent)
    return replace(table, outcome=outcome), positions_in(outcome, classes)
