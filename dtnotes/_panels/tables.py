"""The table that a widget is given, and how a model does on its rows."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from dtnotes._api.dataset import Dataset, dataset, load, table_of
from dtnotes._api.learners import id3
from dtnotes._api.predictor import Predictor, model_of
from dtnotes._api.tree import Tree
from dtnotes._messages import say
from dtnotes._model.numbers import figure_text, share_text
from dtnotes._tables import Name

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "Dataset | pd.DataFrame | str | None"


def given(data: Data, default: str) -> Dataset:
    """The table that a widget was given, or else the built-in one that it uses by default."""
    if data is None or isinstance(data, str):
        return load(data or default)
    return dataset(data)


def train_and_test(data: Data, test: Data, default: str) -> tuple[Dataset, Dataset]:
    """The rows to grow trees from and those to score them on. Without `test`, three in ten are held out."""
    table = given(data, default)
    if test is not None:
        return table, given(test, default)
    if len(table) > 1:
        return table.split(0.3, seed=0)
    return table, table


def id3_on(data: Dataset, min_gain: Fraction | int = 0) -> Tree:
    """ID3's tree: by the information gain or, if the target is a quantity, by the squared error."""
    criterion = "squared_error" if table_of(data).is_regression else "gain"
    return id3(data, min_gain=min_gain, criterion=criterion)


def drawable(data: Dataset) -> list[Name]:
    """The features that have any value, the numeric ones first."""
    columns = [column for column in table_of(data).columns if column.known().any()]
    return [column.name for column in sorted(columns, key=lambda column: column.kind != "numeric")]


def only(data: Dataset, features: Iterable[Name]) -> Dataset:
    """The table with just these features, less the rows that lack one of them.

    A row with a gap cannot be drawn, so splits that it alone causes would seem to have no reason.
    """
    table = table_of(data)
    columns = tuple(table.columns[position] for position in sorted(set(map(table.position, features))))
    complete = np.flatnonzero(np.all([column.known() for column in columns], axis=0))
    table = replace(table, columns=columns)
    return Dataset(table.take(complete) if len(complete) else table)


def score_of(predictor: Predictor[Any], data: Dataset) -> str:
    """Such as "5/7 ≈ 71.4%", or a regression's R²."""
    return score_text(predictor.score(data), data, is_share=bool(model_of(predictor).schema.classes))


def score_text(score: float, data: Dataset, *, is_share: bool) -> str:
    """A share of the rows of `data`, as a fraction unless they are weighted; or else an R²."""
    if not is_share:
        return f"R² = {figure_text(score)}"
    if table_of(data).weight is not None:
        return f"{figure_text(100 * score, 1)}%"
    return share_text(round(score * len(data)), len(data))


def training_score_name(predictor: Predictor[Any]) -> object:
    """What `score_of` is called on the training rows."""
    if model_of(predictor).schema.classes:
        return say("widgets.on_training")
    return say("widgets.on_training_fit")


def held_out_score_name(predictor: Predictor[Any]) -> object:
    """What `score_of` is called on the test rows."""
    if model_of(predictor).schema.classes:
        return say("widgets.on_test")
    return say("widgets.on_test_fit")


def scores(tree: Tree, train: Dataset, test: Dataset) -> list[tuple[object, str]]:
    """How a tree does on both parts of a table, each score after its name."""
    return [
        (training_score_name(tree), score_of(tree, train)),
        (held_out_score_name(tree), score_of(tree, test)),
    ]
