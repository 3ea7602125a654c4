"""Predictions in the terms of a table's DataFrame: its index, and its spelling of the classes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .column import Column
from .display import TextFrame
from .matching import positions_in
from .names import find, header_name
from .table import Origin


def _row_by_row(operator: str) -> Callable[["Predictions", Any], Any]:
    return lambda self, other: getattr(self._facing(getattr(other, "index", None)), operator)(other)


class Predictions(pd.Series):
    """A Series under a Dataset's labels, which still finds its rows in the DataFrame that was loaded.

    The Dataset labels rows from 1, or by an ID column, where the DataFrame counts them from 0. Aligned by
    label, `df["p"] = tree.predict(dt.load(df))` would put each prediction one row down.
    """

    __eq__, __ne__, __lt__, __gt__ = map(_row_by_row, ("__eq__", "__ne__", "__lt__", "__gt__"))
    __le__, __ge__, __sub__, __rsub__ = map(_row_by_row, ("__le__", "__ge__", "__sub__", "__rsub__"))
    __add__, __radd__, __mul__, __rmul__ = map(_row_by_row, ("__add__", "__radd__", "__mul__", "__rmul__"))
    __truediv__, __rtruediv__ = map(_row_by_row, ("__truediv__", "__rtruediv__"))

    def reindex(self, index: Any = None, **how: Any) -> Any:  # type: ignore[override]
        """What pandas calls to store a Series in a DataFrame."""
        return self._facing(index).reindex(index, **how)

    def _facing(self, index: object) -> "pd.Series[Any]":
        """A plain Series, under the DataFrame's labels if `index` is that DataFrame's."""
        plain = pd.Series(self)
        origin = getattr(self, "_origin", None)
        if (
            origin
            and isinstance(index, pd.Index)
            and index.equals(origin.index)
            and self.index is self._labels
        ):
            return plain.set_axis(origin.labels)
        return plain


def with_originals(outcome: Column, frame: pd.DataFrame | None) -> Column:
    """The target with its classes as the DataFrame has them, so that predictions equal its cells."""
    position = None if frame is None else find(outcome.name, [header_name(name) for name in frame.columns])
    if frame is None or position is None or frame.dtypes.iloc[position].kind in "biuf":
        return outcome
    if not outcome.values or not all(isinstance(value, str) for value in outcome.values):
        return outcome
    cells = frame.iloc[:, position]
    if not outcome.originals and set(cells.iloc[:1000].tolist()) == set(outcome.values):
        return outcome
    for part in (cells.iloc[:1000], cells):  # the top usually has every class
        # Of two spellings of one class, the commoner is the last to be entered, and stays.
        spellings = list(part.value_counts(ascending=True).index)
        by_code = dict(zip(positions_in(outcome, spellings), spellings, strict=True))
        if by_code.keys() >= set(range(len(outcome.values))):
            break
    originals = tuple(
        by_code.get(code, value) for code, value in enumerate(outcome.originals or outcome.values)
    )
    return replace(outcome, originals=() if originals == outcome.values else originals)


def predictions(
    predicted: NDArray[Any], target: Column, labels: "pd.Index[Any]", origin: Origin | None
) -> "pd.Series[Any]":
    """Numbers, or positions in the target's values, as the Series that `predict` gives."""
    if target.kind == "numeric":
        values: Any = predicted.astype(float)
    elif all(isinstance(each, str) for each in target.originals):
        values = pd.Series(target.originals or target.values).array.take(predicted)
    else:
        values = np.fromiter(target.originals, dtype=object).take(predicted)
    return _placed(pd.Series(values, index=labels.copy(), name=target.name), origin)


def _placed(series: "pd.Series[Any]", origin: Origin | None) -> "pd.Series[Any]":
    if origin is None:
        return series
    placed = Predictions(series)
    object.__setattr__(placed, "_origin", origin)
    object.__setattr__(placed, "_labels", placed.index)
    return placed


class _PlacedFrame(TextFrame):
    """A frame whose columns find their rows in the DataFrame that was loaded, as Predictions do."""

    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        unmoved = isinstance(found, pd.Series) and self.index is getattr(self, "_labels", None)
        return _placed(found, vars(self)["_origin"]) if unmoved else found


def probabilities(
    shares: NDArray[Any], target: Column, labels: "pd.Index[Any]", origin: Origin | None
) -> pd.DataFrame:
    """Rows × classes, as the DataFrame that `predict_proba` gives."""
    return placed_frame(pd.DataFrame(shares, labels, pd.Index(target.values)), origin)


def placed_frame(by_row: pd.DataFrame, origin: Origin | None) -> pd.DataFrame:
    """A copy of a frame with a line for each of `origin`'s labels, whose columns can be stored back."""
    frame = _PlacedFrame(by_row.set_axis(by_row.index.copy()), copy=True)
    object.__setattr__(frame, "_origin", origin)
    object.__setattr__(frame, "_labels", frame.index)
    return frame
