"""A DataFrame as a table to load, or as rows to predict."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dtnotes._messages import say
from dtnotes._model.rows import Rows, repeated_among
from dtnotes._tables import kinds
from dtnotes._tables.cells import as_floats, coded_column, is_null
from dtnotes._tables.column import Column, Name
from dtnotes._tables.errors import TableError
from dtnotes._tables.labels import Labels
from dtnotes._tables.limits import check_shape
from dtnotes._tables.names import find, header_name
from dtnotes._tables.raw import Notes, Options, RawTable
from dtnotes._tables.read.dataset import with_labels_as_a_column
from dtnotes._tables.read.file import File
from dtnotes._tables.read.grid import read_grid
from dtnotes._tables.read.objects import names_of_columns
from dtnotes._tables.read.surroundings import CellGrid

from .writing import COUNTED_BY, WEIGHTED_BY


def read_frame(frame: pd.DataFrame, options: Options, notes: Notes) -> RawTable:
    file = File("", say("tables.data_frame"), options, notes)
    check_shape(*frame.shape, file.source)
    is_unnamed = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    if options.transpose and not _has_default_index(frame):
        frame = frame.T
    elif options.transpose or (options.header and is_unnamed):
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        header = [] if is_unnamed else [list(frame.columns)]
        return read_grid(CellGrid([*header, *rows], typed=True, top=0), file)
    return with_labels_as_a_column(_raw_table(frame, file), options)


def read_series(columns: Mapping[Any, Any], options: Options, notes: Notes) -> RawTable:
    """A dict of columns, some of them pandas' own. They are paired by position, whatever their indexes."""
    file = File("", say("tables.table"), options, notes)
    length = max(map(len, columns.values()))
    for name, cells in columns.items():
        if len(cells) != length:
            raise file.error("uneven_column", column=name, n=len(cells), expected=length)
    frame = pd.DataFrame({name: pd.Series(cells).array for name, cells in columns.items()})
    return replace(_raw_table(frame, file), rows=Labels.counting(length), frame_index=None)


def _raw_table(frame: pd.DataFrame, file: File) -> RawTable:
    names = names_of_columns(list(frame.columns), file)
    labels = labels_of(frame)
    own_labels = None if _has_default_index(frame) else labels
    table = RawTable(
        file.source, (), labels, file.notes, own_labels, typed=True, frame_index=frame.index.copy()
    )

    columns = []
    settled = set()  # the names of those whose kind pandas has stated
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if find(name, file.options.ignored()) is not None and cells.dtype == object:
            cells = cells.astype(str)  # it may hold anything at all, lists included
        column = column_of(name, cells)
        if column.kind == "numeric":
            column = replace(column, cells=column.cells.copy())  # the caller may go on to edit the DataFrame
        if isinstance(cells.dtype, pd.CategoricalDtype):
            column = _categories(column, cells.dtype, table)
            settled.add(name)
        columns.append(column)
    count, weight = _tallies_named(frame)
    return replace(
        table,
        columns=tuple(columns),
        settled=frozenset(settled),
        declared=Options(count=count, weight=weight),
    )


def _categories(column: Column, dtype: pd.CategoricalDtype, table: RawTable) -> Column:
    if dtype.ordered:
        return replace(kinds.occurring(column), kind="ordered")
    return kinds.nominal(column, table)


def _tallies_named(frame: pd.DataFrame) -> tuple[Name | None, Name | None]:
    """The columns of counts and of weights, if this is the `frame` of a Dataset that had them."""

    def named_by(attribute: str) -> Name | None:
        name: Name | None = frame.attrs.get(attribute)
        return name if name in frame.columns else None  # the column may have been dropped since

    return named_by(COUNTED_BY), named_by(WEIGHTED_BY)


def _has_default_index(frame: pd.DataFrame) -> bool:
    index = frame.index
    return isinstance(index, pd.RangeIndex) and (index.start, index.step, index.name) == (0, 1, None)


def labels_of(frame: pd.DataFrame) -> Labels:
    index = frame.index.to_flat_index()
    name = None if index.name is None else header_name(index.name)
    if index.dtype == np.int64:
        return Labels(index.to_numpy(copy=True), name)
    return Labels.of((None if is_null(label) else label for label in index.tolist()), name)


def column_of(name: Name, cells: "pd.Series[Any]") -> Column:
    """A column as it stands: numeric if it is stored as numbers, else its distinct cleaned cells."""
    numbers = _numbers(cells)
    if numbers is not None:
        return Column(name, "numeric", numbers)
    codes, distinct = _factorize(name, cells)
    column = coded_column(name, codes, list(distinct))
    if column.values == tuple(distinct):
        return column
    return replace(column, originals=_originals(column, codes, distinct))


def _numbers(cells: "pd.Series[Any]") -> NDArray[np.float64] | None:
    """The cells as floats. None if they are not stored as numbers, or if floats could not hold them."""
    if cells.dtype.kind not in "fiu":
        return None
    if isinstance(cells.dtype, np.dtype):
        return as_floats(cells.to_numpy())
    # pandas' own types hold NA, which has no place among NumPy's integers.
    if cells.dtype.kind == "f":
        width = getattr(cells.dtype, "itemsize", 8)  # in bytes; a sparse type does not say
        return as_floats(cells.to_numpy(dtype=f"f{width}", na_value=np.nan))
    integers = cells.dropna().to_numpy(dtype=f"{cells.dtype.kind}8")
    if as_floats(integers) is None:
        return None
    return cells.to_numpy(dtype=np.float64, na_value=np.nan)


def _factorize(name: Name, cells: "pd.Series[Any]") -> tuple[NDArray[Any], NDArray[Any]]:
    """Each cell's position among the distinct cells, or −1 for a gap; and those distinct cells."""
    distinct: Any
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes = cells.cat.codes.to_numpy()
        distinct = cells.cat.categories
    else:
        try:
            codes, distinct = cells.factorize()
        except TypeError:
            raise TableError(say("tables.nested_cells", column=name)) from None
    if distinct.dtype.kind == "f":
        return codes, np.asarray(distinct)  # their own width decides the decimals that they stand for
    return codes, np.asarray(distinct, dtype=object)


def _originals(column: Column, codes: NDArray[Any], distinct: NDArray[Any]) -> tuple[object, ...]:
    """For each of the column's cleaned values, the commonest of the cells that it came from."""
    originals: list[object] = list(column.values)
    held, first_rows, times = np.unique(codes, return_index=True, return_counts=True)
    for each in np.argsort(times, kind="stable"):  # the commonest comes last, and so is the one that stays
        value = column.cells[first_rows[each]]
        if value >= 0:
            originals[value] = distinct[held[each]]
    return tuple(originals)


class _Columns(Mapping[str, Column]):
    """A DataFrame's columns by name. Each is read when first needed, since a tree may test only a few."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame
        self._positions = {str(header_name(name)): at for at, name in enumerate(frame.columns)}
        self._read: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._read:
            self._read[name] = column_of(name, self._frame.iloc[:, self._positions[name]])
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return name in self._positions

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


def rows_of_frame(frame: pd.DataFrame) -> Rows:
    repeated = repeated_among(frame.columns)
    rows = Rows(labels_of(frame), _Columns(frame), repeated, frame_index=frame.index)
    return rows.tallied_by(*_tallies_named(frame))
