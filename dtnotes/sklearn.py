"""Our trees as scikit-learn estimators, for pipelines and searches. It needs the extra `dtnotes[sklearn]`.

>>> import dtnotes as dt
>>> loans = dt.load("loan").frame
>>> model = TreeClassifier("id3").fit(loans.drop(columns="approved"), loans["approved"])
>>> model.tree_.to_nested()
{'owns_house': {'no': {'has_job': {'no': 'no', 'yes': 'yes'}}, 'yes': 'yes'}}
"""

import inspect
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._api import learners
from ._api.dataset import Dataset, load, table_of
from ._api.predictor import model_of, rows_of
from ._api.tree import Tree
from ._engine.criteria import CRITERIA
from ._messages import InputError, say
from ._support.arguments import one_of
from ._tables import Column, TableWarning
from ._tables.names import header_name

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_array,
        check_consistent_length,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )
except ImportError as error:
    raise ImportError(str(say("estimators.not_installed"))) from error

__all__ = ["TreeClassifier", "TreeRegressor"]

_LEARNERS: dict[str, Callable[..., Tree]] = {
    "cart": learners.cart,
    "id3": learners.id3,
    "c45": learners.c45,
    "j48": learners.j48,
}


class _TreeEstimator(BaseEstimator):  # type: ignore[misc]
    """What the classifier and the regressor share. As scikit-learn asks, only `fit` checks arguments."""

    tree_: Tree

    def __init__(
        self,
        algorithm: str = "cart",
        criterion: str | None = None,
        max_depth: int | None = None,
        min_leaf: int | None = None,
        alpha: float | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.alpha = alpha

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the fall in impurity. `tree_.importance()` shows the working."""
        check_is_fitted(self)
        shares = self.tree_.importance().frame["importance"]
        return shares.reindex(list(map(header_name, self._names())), fill_value=0.0).to_numpy()

    def _names(self) -> list[str]:
        if hasattr(self, "feature_names_in_"):
            return list(self.feature_names_in_)
        return [f"x{number}" for number in range(self.n_features_in_)]

    def _frame(self, rows: Any, *, fitting: bool) -> pd.DataFrame:
        """Rows of any kind as a DataFrame, once they are known to have the columns that were fitted."""
        if not fitting:
            check_is_fitted(self)
        if isinstance(rows, pd.DataFrame) and not rows.empty:
            frame: pd.DataFrame = validate_data(self, rows, reset=fitting, skip_check_array=True)
        else:
            array = validate_data(self, rows, reset=fitting, dtype=None, ensure_all_finite=False)
            frame = pd.DataFrame(array)
        return frame.set_axis(self._names(), axis="columns").infer_objects()

    def _grow(self, data: Dataset, criteria: list[str]) -> None:
        """Set `tree_`. `criteria` are those that suit the target, with the usual one first."""
        learner = _LEARNERS[one_of("algorithm", self.algorithm, _LEARNERS)]
        regression = table_of(data).numeric_target
        criterion = self.criterion
        if criterion is not None:
            one_of("criterion", criterion, criteria)
        elif regression:
            criterion = criteria[0]

        wanted = {"criterion": criterion, "max_depth": self.max_depth, "min_leaf": self.min_leaf}
        options = {name: value for name, value in wanted.items() if value is not None}
        for name in options:
            if name not in inspect.signature(learner).parameters:
                key = "estimators.classes_only" if regression else "estimators.unused"
                raise InputError(say(key, algorithm=self.algorithm, argument=name))

        tree = learner(data, **options)
        if self.alpha is not None:
            tree = tree.prune("cost_complexity", alpha=self.alpha)
        self.tree_ = tree


def _dataset(frame: pd.DataFrame, target: Column, sample_weight: Any, has_types: bool) -> Dataset:
    """The features as `load` reads them, with this target. Rows of weight 0 are left out.

    `has_types` is whether the caller gave a DataFrame, in which each column has a type of its own.
    """
    check_consistent_length(frame, target.cells)
    kept = np.arange(len(frame))
    weight = None
    if sample_weight is not None:
        weight = _weights(sample_weight, len(frame))
        kept = np.flatnonzero(weight)
        weight = weight[kept]

    name = str(target.name)
    while name in map(header_name, frame.columns):
        name = f"({name})"
    numeric = [header_name(column) for column, cells in frame.items() if cells.dtype.kind in "iuf"]
    codes = [header_name(column) for column, cells in frame.items() if _holds_codes(cells, has_types)]
    # The target is put in afterwards, so that none of its classes is respelled or taken for a gap.
    with_stand_in = frame.iloc[kept].assign(**{name: "a"})
    with warnings.catch_warnings(action="ignore", category=TableWarning):
        loaded = load(with_stand_in, target=name, index=False, numeric=numeric, categorical=codes)
    outcome = replace(target.take(kept), name=name).coded()
    regression = target.kind == "numeric"
    table = replace(
        table_of(loaded),
        outcome=outcome,
        numeric_target=regression,
        task="quantity" if regression else "classes",
        like_codes=(),  # an estimator cannot be asked, and takes numbers as its peers do
        weight=weight,
    )
    return Dataset(table)


def _weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    weight = np.asarray(sample_weight, dtype=float)
    if weight.ndim == 0:
        weight = np.full(rows, weight)
    if weight.shape != (rows,) or not np.isfinite(weight).all() or weight.min() < 0 or not weight.any():
        raise InputError(say("estimators.bad_weights", n=rows))
    return weight


def _holds_codes(cells: "pd.Series[Any]", has_types: bool) -> bool:
    """Whether a column is digits that were kept as text on purpose.

    A leading zero shows that. So does a DataFrame's column of nothing but digits, which would otherwise have
    been read as numbers. In an array, one column of words is enough to make text of all the others.
    """
    if cells.dtype.kind != "O":
        return False
    texts = [cell for cell in cells.dropna().tolist() if isinstance(cell, str)]
    distinct = set(texts)
    if any(re.fullmatch("0[0-9]+", text) for text in distinct):
        return True
    all_text = len(texts) > 0 and len(texts) == cells.count()
    return has_types and all_text and all(text.isdecimal() for text in distinct)


def _target(estimator: _TreeEstimator, y: Any) -> tuple[str, NDArray[Any]]:
    """The target's name, and its cells as one column with no gaps."""
    if y is None:
        validate_data(estimator, y=None)  # which raises in scikit-learn's own words
    cells = check_array(y, ensure_2d=False, dtype=None, input_name="y")
    own_name = getattr(y, "name", None)  # a Series has one
    name = str(header_name(own_name)) if own_name else "y"
    return name, column_or_1d(cells, warn=True)


class TreeClassifier(ClassifierMixin, _TreeEstimator):  # type: ignore[misc]
    """A classification tree that takes words and gaps as they are. Once fitted, `tree_` is a `dt.Tree`.

    Parameters
    ----------
    algorithm : {"cart", "id3", "c45", "j48"}, default "cart"
        The learner.
    criterion : str, optional
        One that the learner takes. By default, its own.
    max_depth : int, optional
        The most questions on a path.
    min_leaf : int, optional
        The fewest rows on a branch. By default, the learner's own.
    alpha : float, optional
        Prune by cost and complexity, as scikit-learn's `ccp_alpha` does.

    Examples
    --------
    >>> import dtnotes as dt
    >>> birds = dt.load("penguins").frame
    >>> model = TreeClassifier(max_depth=2).fit(birds.drop(columns="species"), birds["species"])
    >>> model.tree_.leaves, model.classes_.tolist()
    (4, ['Adelie', 'Chinstrap', 'Gentoo'])
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree.

        Parameters
        ----------
        X : DataFrame or array
            The features: numbers, words or gaps.
        y : Series or array
            The class of each row.
        sample_weight : array, optional
            Each row's say in the criterion. A row of weight 0 is left out.
        """
        frame = self._frame(X, fitting=True)
        name, cells = _target(self, y)
        check_classification_targets(cells)
        classes, codes = np.unique(cells, return_inverse=True)
        values = [each if isinstance(each, str | int | float) else str(each) for each in classes.tolist()]
        target = Column(name, "nominal", codes, tuple(values))
        others = [name for name, each in CRITERIA.items() if not each.regression and name != "gini"]
        data = _dataset(frame, target, sample_weight, isinstance(X, pd.DataFrame))
        self._grow(data, ["gini", "gain", *others])
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, features)
            With the columns that `fit` was given.
        """
        rows = rows_of(self._frame(X, fitting=False))
        return np.asarray(self.classes_[model_of(self.tree_).predicted(rows)])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Rows × `classes_`: each class's share of the training rows at the leaf that each row reaches.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, features)
            With the columns that `fit` was given.
        """
        rows = rows_of(self._frame(X, fitting=False))
        return model_of(self.tree_).class_shares(rows)


class TreeRegressor(RegressorMixin, _TreeEstimator):  # type: ignore[misc]
    """A regression tree that takes words and gaps as they are. Once fitted, `tree_` is a `dt.Tree`.

    Parameters
    ----------
    algorithm : {"cart", "id3"}, default "cart"
        The learner.
    criterion : {"squared_error", "standard_deviation"}, optional
        By default, the squared error.
    max_depth : int, optional
        The most questions on a path.
    min_leaf : int, optional
        The fewest rows on a branch.
    alpha : float, optional
        Prune by cost and complexity, as scikit-learn's `ccp_alpha` does.

    Examples
    --------
    >>> TreeRegressor(max_depth=1).fit([[1], [2], [3], [4]], [1, 3, 10, 12]).predict([[0], [9]]).tolist()
    [2.0, 11.0]
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree.

        Parameters
        ----------
        X : DataFrame or array
            The features: numbers, words or gaps.
        y : Series or array
            The number of each row.
        sample_weight : array, optional
            Each row's say in the criterion. A row of weight 0 is left out.
        """
        frame = self._frame(X, fitting=True)
        name, cells = _target(self, y)
        numbers = check_array(cells, ensure_2d=False, dtype=float, input_name="y")
        data = _dataset(frame, Column(name, "numeric", numbers), sample_weight, isinstance(X, pd.DataFrame))
        self._grow(data, [name for name, each in CRITERIA.items() if each.regression])
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The number for each row.

        Parameters
        ----------
        X : DataFrame or array of shape (rows, features)
            With the columns that `fit` was given.
        """
        rows = rows_of(self._frame(X, fitting=False))
        return model_of(self.tree_).predicted(rows).astype(float)
