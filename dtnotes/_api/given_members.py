"""Several given trees on one table, or on none."""

import warnings
from typing import Any

import numpy as np

from dtnotes._messages import InputError, message_of, say
from dtnotes._model.alone import nested_alone
from dtnotes._model.fitted import TreeModel
from dtnotes._model.wrong_rows import with_predictions, wrong_rows
from dtnotes._support.arguments import as_list, is_number
from dtnotes._tables import Table, TableError, TableWarning
from dtnotes._tables.names import find

from .dataset import Dataset
from .learners import given_tree
from .predictor import model_of
from .tree import Tree


def listed_trees(argument: str, trees: Any) -> list[Any]:
    listed = as_list(trees)
    if not listed:
        raise InputError(say("given_ensemble.not_a_list", argument=argument))
    return listed


def members_on(trees: list[Any], table: Table) -> list[TreeModel]:
    """The trees with the rows sent down them. All of them then have the same table."""
    trees, table = _wrong_rows_as_columns(trees, table)
    trees = [_echoing(tree, table) if _names_a_column(tree, table) else tree for tree in trees]
    # A tree may name values that no row holds, or take a column of numbers as categories.
    for number, tree in enumerate(trees, 1):
        table = _member(number, tree, table).require_training().table
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", TableWarning)  # they have just been given
        return [_member(number, tree, table) for number, tree in enumerate(trees, 1)]


def _wrong_rows_as_columns(trees: list[Any], table: Table) -> tuple[list[Any], Table]:
    named = []
    for number, tree in enumerate(trees, 1):
        wrong = wrong_rows(tree)
        if wrong is None:
            named.append(tree)
            continue
        table = with_predictions(table, f"h{number}", wrong)
        named.append(_echoing(str(table.features[-1]), table))
    return named, table


def _names_a_column(tree: object, table: Table) -> bool:
    """A class of the same name comes first: that is the tree of one leaf."""
    if not isinstance(tree, str) or find(tree, table.features) is None:
        return False
    return find(tree, list(map(str, table.outcome.values))) is None


def _echoing(name: str, table: Table) -> object:
    """The tree that says whatever a column holds."""
    column = table.columns[table.position(name)]
    if not column.known().all():
        raise TableError(say("given_ensemble.gap_in_predictions", column=column.name))
    held = np.unique(column.cells).tolist()
    if column.kind == "numeric":
        said = [int(number) if number.is_integer() else number for number in held]
    else:
        said = [column.values[code] for code in held]
    if len(said) == 1:
        return said[0]
    return {column.name: {value: value for value in said}}


def members_alone(trees: list[Any]) -> list[TreeModel]:
    """The trees with no table. Whether bare numbers are classes or quantities is decided for all at once."""
    if any(wrong_rows(tree) is not None for tree in trees):
        raise InputError(say("given_ensemble.wrong_needs_two"))
    members = [_member(number, tree, None) for number, tree in enumerate(trees, 1)]
    regression = _predict_numbers(trees, members)
    criterion = "squared_error" if regression else "gain"
    for position, (tree, member) in enumerate(zip(trees, members, strict=True)):
        was_read_as_regression = not member.schema.classes
        if was_read_as_regression != regression and not _states_its_task(tree, member):
            members[position] = _member(position + 1, tree, None, criterion)
    return members


def _states_its_task(tree: Any, member: TreeModel) -> bool:
    has_words = not all(map(is_number, member.schema.classes))
    return isinstance(tree, Tree) or member.nodes.has_rows or has_words


def _predict_numbers(trees: list[Any], members: list[TreeModel]) -> bool:
    labels: list[object] = []
    for tree, member in zip(trees, members, strict=True):
        if _states_its_task(tree, member):
            return not member.schema.classes
        nodes = member.nodes
        if nodes.mean is None:
            labels += member.schema.classes
        else:
            labels += nodes.mean[nodes.is_leaf].tolist()
    # They are read as one tree with all of their leaves would be.
    all_leaves = {"tree": {f"leaf {number}": label for number, label in enumerate(labels)}}
    return nested_alone(all_leaves, None).table.is_regression


def _member(number: int, tree: Any, table: Table | None, criterion: str | None = None) -> TreeModel:
    data = None if table is None else Dataset(table)
    try:
        return model_of(given_tree(tree, data, criterion=criterion))
    except TableError as error:
        message = say("given_ensemble.in_tree", number=number, problem=message_of(error))
        raise TableError(message, error.choices) from None
