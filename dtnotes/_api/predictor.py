"""What a Tree and an Ensemble do alike: predicting, scoring and saving."""

from collections.abc import Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dtnotes._messages import say
from dtnotes._model.fitted import Fitted
from dtnotes._model.format import save
from dtnotes._model.rows import Rows
from dtnotes._model.scoring import score
from dtnotes._support.arguments import any_seed
from dtnotes._support.foreign import is_frame, is_series

from .dataset import Dataset, RowsLike, table_of
from .reports import by_impurity, by_shuffling, evaluation
from .results import Report

if TYPE_CHECKING:
    import pandas as pd

Model = TypeVar("Model", bound=Fitted, covariant=True)


class Predictor(Generic[Model]):
    """The public face of a model: anything that turns rows into predictions."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def predict(self, rows: RowsLike) -> "pd.Series[Any]":
        """The class, or number, for each row.

        A row with a missing value follows every branch, in shares. A row with a value that has no branch
        takes the answer of that node.

        Parameters
        ----------
        rows : DataFrame, Dataset, dict or list of dicts
            Columns are found by name, and any others are passed over.

        Examples
        --------
        >>> import dtnotes as dt
        >>> dt.id3(dt.load("loan")).predict({"owns_house": "no", "has_job": "yes"}).item()
        'yes'
        """
        from dtnotes._frames.writing import predictions

        given = rows_of(rows)
        target = given.spelling(self._model.schema.target)
        return predictions(self._model.predicted(given), target, given)

    def predict_proba(self, rows: RowsLike) -> "pd.DataFrame":
        """Each class's share of the training rows at the leaf that each row reaches.

        Parameters
        ----------
        rows : DataFrame, Dataset, dict or list of dicts
            Columns are found by name, and any others are passed over.

        Examples
        --------
        >>> import dtnotes as dt
        >>> stump = dt.id3(dt.load("loan"), max_depth=1)
        >>> stump.predict_proba({"owns_house": "no"}).round(3).to_dict("records")
        [{'no': 0.667, 'yes': 0.333}]
        """
        from dtnotes._frames.writing import probabilities

        self._model.schema.require_classes("predict_proba")
        given = rows_of(rows)
        return probabilities(self._model.class_shares(given), self._model.schema.target, given)

    def score(self, data: RowsLike) -> float:
        """The share of rows predicted rightly or, for a regression, R² = 1 − Σ(y − ŷ)² / Σ(y − ȳ)².

        Parameters
        ----------
        data : DataFrame, Dataset, dict or list of dicts
            Rows whose answers are known.

        Examples
        --------
        >>> import dtnotes as dt
        >>> employees = dt.load("employees")
        >>> dt.id3(employees).score(employees)
        0.9
        """
        rows = rows_of(data).answered(self._model.schema)
        return score(self._model, rows, rows.weights)

    def evaluate(self, data: RowsLike) -> Report:
        """The accuracy, confusion table, precision, recall and F1, or a regression's errors and R².

        Parameters
        ----------
        data : DataFrame, Dataset, dict or list of dicts
            Rows whose answers are known.

        Examples
        --------
        >>> import dtnotes as dt
        >>> employees = dt.load("employees")
        >>> dt.id3(employees).evaluate(employees).frame.to_numpy().tolist()
        [[5, 0], [1, 4]]
        """
        return evaluation(self._model, rows_of(data).answered(self._model.schema))

    def importance(self, data: "RowsLike | None" = None, *, seed: int = 0) -> Report:
        """How much each feature matters. The `frame` has a row for each, and a column "importance".

        With no `data`, it is the feature's share of the fall in impurity over all splits, as in
        scikit-learn. With `data`, it is the mean fall in `score` when its column is shuffled five times.

        Parameters
        ----------
        data : DataFrame or Dataset, optional
            Rows whose answers are known, to shuffle.
        seed : int, default 0
            Decides the shuffles.

        Examples
        --------
        >>> import dtnotes as dt
        >>> dt.cart(dt.load("loan")).importance().frame["importance"].round(3).to_dict()
        {'age': 0.0, 'has_job': 0.556, 'owns_house': 0.444, 'credit': 0.0}
        """
        if data is None:
            return by_impurity(self._model)
        return by_shuffling(self._model, rows_of(data).answered(self._model.schema), any_seed(seed))

    def to_dict(self) -> dict[str, Any]:
        """The saved format: flat JSON, root first, with no training rows.

        >>> import dtnotes as dt
        >>> dt.id3(dt.load("loan")).to_dict()["nodes"][1]
        {'weight': 6, 'counts': [0, 6], 'prediction': 'yes'}
        """
        return self._model.to_dict()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tree as JSON, for `load_tree`. If that fails, a file already there stays as it was.

        Parameters
        ----------
        path : str or path
            The file to write.
        """
        save(self.to_dict(), path)


def model_of(predictor: Predictor[Model]) -> Model:
    """The plain record behind a Tree or an Ensemble."""
    return predictor._model


def rows_of(rows: RowsLike) -> Rows:
    """Whatever a caller gave as rows, in the form that a model takes."""
    if isinstance(rows, Dataset):
        return Rows.of(table_of(rows))
    if is_frame(rows):
        from dtnotes._frames.reading import rows_of_frame

        return rows_of_frame(rows)
    if isinstance(rows, Mapping) or is_series(rows):
        return Rows.of_records([dict(rows.items())])
    if isinstance(rows, list | tuple) and all(isinstance(row, Mapping) for row in rows):
        return Rows.of_records(rows)
    raise TypeError(str(say("errors.not_rows", kind=type(rows).__name__)))
