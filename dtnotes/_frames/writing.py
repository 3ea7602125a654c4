"""Tables, predictions and reports as pandas objects.

What came from a DataFrame goes back as a plain DataFrame or Series, on that DataFrame's own index.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dtnotes._messages import say
from dtnotes._model.rows import Rows
from dtnotes._tables.column import Column, Value, all_whole
from dtnotes._tables.labels import Labels
from dtnotes._tables.table import Table

# Keys of `DataFrame.attrs`, by which a Dataset's frame remembers its columns of counts and of weights.
COUNTED_BY = "dtnotes.count"
WEIGHTED_BY = "dtnotes.weight"


class TextFrame(pd.DataFrame):
    """A DataFrame whose cells a notebook never takes for maths, so that $5-$10 stays as typed.

    As text, its columns line up in Chinese too.
    """

    @property
    def _constructor(self) -> type["TextFrame"]:
        return TextFrame

    def __repr__(self) -> str:
        with pd.option_context("display.unicode.east_asian_width", True):
            return super().__repr__()

    def _repr_html_(self) -> Any:
        with pd.option_context("display.html.use_mathjax", False):
            table = super()._repr_html_()  # type: ignore[misc]
        # pandas 2.2 writes only the class that MathJax 2 knows.
        return table and table.replace('tex2jax_ignore"', 'tex2jax_ignore mathjax_ignore"', 1)


def text_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """The same table, safe from MathJax.

    >>> "mathjax_ignore" in text_frame(pd.DataFrame({"price": ["$5-$10"]}))._repr_html_()
    True
    """
    return frame if isinstance(frame, TextFrame) else TextFrame(frame)


def index_of(labels: Labels) -> "pd.Index[Any]":
    cells = labels.tolist() if labels.cells.dtype == object else labels.cells.copy()
    index: pd.Index[Any] = pd.Index(cells, name=labels.name, tupleize_cols=False)
    return index


def _index_for(lines: Table | Rows) -> "pd.Index[Any]":
    return index_of(lines.labels) if lines.frame_index is None else lines.frame_index.copy()


def by_row(lines: Table | Rows, columns: Mapping[Any, Any]) -> pd.DataFrame:
    """A DataFrame with a row for each of these lines. Each column is an array, in their order."""
    frame = pd.DataFrame(columns, index=_index_for(lines))
    return text_frame(frame) if lines.frame_index is None else frame


def labelled(columns: Mapping[Any, Any], labels: Sequence[Any], name: str | None = None) -> pd.DataFrame:
    """The table of a report: a row for each label, under the heading `name`."""
    return TextFrame(columns, index=pd.Index(labels, name=name))


def confusion_frame(classes: Sequence[Any], counts: NDArray[Any]) -> pd.DataFrame:
    return TextFrame(counts.copy(), pd.Index(classes, name="true"), pd.Index(classes, name="predicted"))


def table_frame(table: Table) -> pd.DataFrame:
    """The features, then any counts and weights, then the target."""
    count, weight = table.tallies()
    tallies = [column for column in (count, weight) if column is not None]
    columns = (*table.columns, *tallies, table.outcome)
    frame = by_row(table, {column.name: series(column).array for column in columns})
    if count is not None:
        frame.attrs[COUNTED_BY] = count.name
    if weight is not None:
        frame.attrs[WEIGHTED_BY] = weight.name
    return frame


def predicted_cells(predicted: NDArray[Any], target: Column) -> Any:
    """Numbers, or positions in the target's values, as an array of what they stand for."""
    if target.kind == "numeric":
        return predicted.astype(float)
    if all(isinstance(each, str) for each in target.originals):
        return pd.Series(target.originals or target.values).array.take(predicted)
    return np.fromiter(target.originals, dtype=object).take(predicted)


def predictions(predicted: NDArray[Any], target: Column, rows: Rows) -> "pd.Series[Any]":
    """The Series that `predict` gives."""
    return pd.Series(predicted_cells(predicted, target), index=_index_for(rows), name=target.name)


def probabilities(shares: NDArray[Any], target: Column, rows: Rows) -> pd.DataFrame:
    """Rows × classes, as the DataFrame that `predict_proba` gives."""
    return by_row(rows, dict(enumerate(shares.T))).set_axis(pd.Index(target.values), axis="columns")


def series(column: Column) -> "pd.Series[Any]":
    """A fresh copy of the cells as plain values. Only an ordered column needs a Categorical."""
    complete = column.known().all()
    if column.kind == "numeric":
        numbers = pd.Series(column.cells, copy=True)
        if not all_whole(column.cells):
            return numbers
        return numbers.astype("int64" if complete else "Int64")  # only pandas' own integers hold a gap
    if column.kind == "ordered":
        levels: pd.Index[Any] = pd.Index(column.values)
        return pd.Series(pd.Categorical.from_codes(column.cells.copy(), levels, ordered=True))
    values = np.array([*column.values, np.nan], dtype=object)  # a gap's code is −1, and so takes the last
    cells = pd.Series(values.take(column.cells))
    if complete or all(isinstance(value, str) for value in column.values):
        return cells.infer_objects()
    return cells.convert_dtypes()


def count_table(feature: Column, outcome: Column, count: NDArray[np.int64] | None) -> pd.DataFrame:
    """Values by classes, with margins. Only the values that occur have a row."""
    feature = feature.coded()
    gap_code = len(feature.values)  # so that the gaps come after the values
    codes = np.where(feature.known(), feature.cells.astype(np.intp), gap_code)
    held, rows = np.unique(codes, return_inverse=True)
    counts = np.zeros((len(held) + 1, len(outcome.values) + 1), dtype=np.int64)
    np.add.at(counts, (rows, outcome.cells), 1 if count is None else count)
    counts[-1] = counts.sum(axis=0)
    counts[:, -1] = counts.sum(axis=1)

    values = [*feature.values, _margin("common.missing", feature.values)]
    down = [*(values[code] for code in held), _margin("common.total", feature.values)]
    across = [*outcome.values, _margin("common.total", outcome.values)]
    return TextFrame(counts, pd.Index(down, name=feature.name), pd.Index(across, name=outcome.name))


def _margin(key: str, taken: tuple[Value, ...]) -> str:
    """The word "total" or "missing", in brackets if a value is already called that."""
    word = str(say(key))
    while word in taken:
        word = f"({word})"
    return word
