"""`load`, and the Dataset that it gives."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dtnotes._messages import a_few, say, suggestion
from dtnotes._render.markdown import bundle
from dtnotes._render.plaintext import TextWriter
from dtnotes._support.foreign import is_frame, is_index
from dtnotes._tables.column import UNSEEN, Column, Name, Value
from dtnotes._tables.errors import TableError
from dtnotes._tables.loading import Foreign, Source, read_like, read_table, reloaded
from dtnotes._tables.matching import positions_in
from dtnotes._tables.names import find, listed
from dtnotes._tables.numerals import DecimalMark
from dtnotes._tables.options import Options
from dtnotes._tables.ranges import binned, edges_meant
from dtnotes._tables.table import Table, split_rows
from dtnotes._working.dataset import table_steps

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows with features and a target. `load` makes one, and nothing changes it afterwards.

    A subset inherits the column kinds, the class order and the task.

    >>> import dtnotes as dt
    >>> loans = dt.load("loan")
    >>> len(loans), loans.features, loans.target, loans.classes
    (15, ['age', 'has_job', 'owns_house', 'credit'], 'approved', ['no', 'yes'])
    """

    _table: Table

    @property
    def features(self) -> list[Name]:
        """The names of the columns that a tree may split on."""
        return self._table.features

    @property
    def target(self) -> Name:
        """The name of the column to predict."""
        return self._table.outcome.name

    @property
    def classes(self) -> list[Value]:
        """The target's values, in the order that counts follow and that settles ties."""
        return list(self._table.outcome.values)

    @property
    def notes(self) -> list[str]:
        """What was assumed while reading."""
        return [str(note) for note in self._table.notes]

    @property
    def frame(self) -> "pd.DataFrame":
        """A copy as a DataFrame, to look at, or to edit and load again.

        Counts and weights are columns of it, just before the target. Its index is the row labels or, if
        the table was loaded from a DataFrame, that DataFrame's own.
        """
        from dtnotes._frames.writing import table_frame

        return table_frame(self._table)

    def __len__(self) -> int:
        return self._table.size

    def counts(self, feature: Name) -> "pd.DataFrame":
        """How many rows of each class have each value of a feature, with margins.

        Parameters
        ----------
        feature : str or int
            The feature whose values are the table's rows.

        Examples
        --------
        >>> import dtnotes as dt
        >>> dt.load("loan").counts("owns_house").loc["no"].to_dict()
        {'no': 6, 'yes': 3, 'total': 9}
        """
        from dtnotes._frames.writing import count_table

        table = self._table
        return count_table(table.columns[table.position(feature)], table.outcome, table.count)

    def where(self, conditions: Mapping[Any, object]) -> "Dataset":
        """The rows that have the given value, or one of a list of values, in each column named.

        Parameters
        ----------
        conditions : dict
            For each column, a value or a list of values. None picks the missing ones.

        Examples
        --------
        >>> import dtnotes as dt
        >>> len(dt.load("loan").where({"owns_house": "no", "age": ["young", "old"]}))
        7
        """
        if not isinstance(conditions, Mapping):
            raise TableError(say("tables.where_needs_mapping"))
        keep = np.ones(len(self._table), dtype=bool)
        for name, wanted in conditions.items():
            is_target = find(name, [self.target]) is not None
            column = self._table.outcome if is_target else self._table.columns[self._table.position(name)]
            keep &= _holds(column.coded(), listed(wanted))
        if not keep.any():
            asked = [f"{name} = {wanted}" for name, wanted in conditions.items()]
            raise TableError(say("tables.no_such_rows", conditions=asked))
        return Dataset(replace(self._table.take(np.flatnonzero(keep)), parent=self._table))

    def rows(self, labels: Iterable[object] | Value) -> "Dataset":
        """The rows with these labels, in the order given.

        Parameters
        ----------
        labels : list
            Row labels, as the working shows them. An Index, such as `data.frame.query(...).index`, picks the
            rows that `frame` has under it.

        Examples
        --------
        >>> import dtnotes as dt
        >>> dt.load("play_tennis").rows(["D3", "D1"]).frame["Outlook"].tolist()
        ['Overcast', 'Sunny']
        """
        by_label: dict[str, list[int]] = {}
        for position, label in enumerate(self._labels_meant_by(labels)):
            by_label.setdefault(str(label), []).append(position)
        positions = []
        for label in listed(labels):
            if str(label) not in by_label:
                raise TableError(say("tables.unknown_row", label=label, labels=a_few(list(by_label), 20)))
            positions += by_label[str(label)]
        if not positions:
            raise TableError(say("tables.no_labels_given"))
        return Dataset(replace(self._table.take(positions), parent=self._table))

    def _labels_meant_by(self, labels: object) -> Iterable[object]:
        if is_index(labels) and self._table.frame_index is not None:
            return self._table.frame_index
        return self._table.labels

    def bin(self, feature: Name, edges: Iterable[float] | float) -> "Dataset":
        """The same table with a numeric feature cut into ordered ranges. An edge goes to the low side.

        Parameters
        ----------
        feature : str or int
            The numeric feature to cut.
        edges : list of float, or float
            The edges, in rising order. A lone whole number that could not be an edge is how many ranges of
            equal width to make. One that could be either raises TableError.

        Examples
        --------
        >>> import dtnotes as dt
        >>> dt.load("regression").bin("x", [3, 7]).counts("x")["total"].to_dict()
        {'≤ 3': 3, '4–7': 4, '> 7': 3, 'total': 10}
        """
        columns = list(self._table.columns)
        position = self._table.position(feature)
        columns[position] = binned(columns[position], edges_meant(columns[position], edges))
        return Dataset(replace(self._table, columns=tuple(columns)))

    def split(self, test_size: float = 0.3, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Training rows and test rows, each class in proportion. A seed gives the same split everywhere.

        Parameters
        ----------
        test_size : float, default 0.3
            The share of the rows to hold out, between 0 and 1.
        seed : int, default 0
            Decides which they are.

        Examples
        --------
        >>> import dtnotes as dt
        >>> train, test = dt.load("iris").split(0.3, seed=0)
        >>> len(train), len(test)
        (105, 45)
        """
        if not isinstance(test_size, Real) or not 0 < test_size < 1:
            raise TableError(say("tables.bad_test_size", test_size=repr(test_size)))
        if not isinstance(seed, Integral):
            raise TableError(say("tables.bad_seed", seed=repr(seed)))
        wanted = round(len(self) * test_size)
        if not 0 < wanted < len(self):
            raise TableError(
                say("tables.empty_part", test_size=test_size, rows=say("common.rows", n=len(self)))
            )
        train, test = split_rows(self._table, wanted, int(seed))
        return Dataset(train), Dataset(test)

    def __repr__(self) -> str:
        return TextWriter().document(table_steps(self._table))

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> Mapping[str, object]:
        return bundle(list(table_steps(self._table)))


def _holds(column: Column, wanted: list[object]) -> NDArray[np.bool_]:
    codes = positions_in(column, wanted)
    if UNSEEN in codes:
        value = wanted[codes.index(UNSEEN)]
        hint = suggestion(value, column.values)
        raise TableError(say("tables.unknown_value", column=column.name, value=value, suggestion=hint))
    return np.isin(column.cells, codes)


Data: TypeAlias = "Dataset | pd.DataFrame"
RowsLike: TypeAlias = (
    "pd.DataFrame | Dataset | Mapping[Any, Any] | pd.Series[Any] | Sequence[Mapping[Any, Any]]"
)


def load(
    source: Source | Dataset,
    *,
    target: Name | None = None,
    categorical: Iterable[Name] | Name | bool = (),
    numeric: Iterable[Name] | Name = (),
    ordered: Mapping[Any, Sequence[Value]] | None = None,
    ignore: Iterable[Name] | Name = (),
    index: Name | Literal[False] | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    language: str | None = None,
    header: bool | None = None,
    names: Iterable[Name] | None = None,
    transpose: bool = False,
    count: Iterable[Name] | Name | None = None,
    weight: Name | None = None,
    missing: Iterable[Value] | Value | Mapping[Any, Iterable[Value] | Value] = (),
    decimal: DecimalMark | None = None,
    skip: Iterable[object] | Value = (),
    part: int | None = None,
) -> Dataset:
    """Read a table from a file, a built-in name, pasted text, a DataFrame or a list of rows.

    What is evident is acted on, and stated in the result's `notes`. An option always wins.

    Parameters
    ----------
    source : path, str, DataFrame, list, dict, array or Dataset
        The table. A string is pasted text if it has a line break, and else a file or a built-in name.
    target : str or int, optional
        The column to predict. By default it is the last, if nothing speaks against that.
    categorical, numeric : list of names, optional
        Columns whose kind you state. `categorical=True` is every feature that is not in `numeric`.
    ordered : dict, optional
        For a column, its values in order, as in `{"age": ["young", "middle", "old"]}`.
    ignore : list of names, optional
        Columns to leave out.
    index : str, int or False, optional
        The column of row labels. False takes no column for labels or for names.
    encoding : str, optional
        Of a text file. By default it is detected.
    sheet : str or int, optional
        Of a workbook: a name, or a position from 0.
    language : {"en", "zh"}, optional
        The edition of a built-in table.
    header : bool, optional
        Whether the first line names the columns.
    names : list of str, optional
        The names of the columns, in place of the header, or of A1, A2, ... and class. With one too few,
        the last is class.
    transpose : bool, default False
        Whether the table has one line for each column.
    count : name or list of names, optional
        The column that says how many rows each line stands for, or one such column for each class.
    weight : str or int, optional
        The column of positive weights, which may be fractions such as 1/6.
    missing : list or dict, optional
        Cells that stand for an unknown value, besides ? and an empty cell. For one column alone,
        `{"age": [999]}` or `["age=999"]`.
    decimal : {".", ","}, optional
        The decimal mark, for a number such as 1.500 that reads either way.
    skip : list of int, optional
        Rows to leave out, by their line in the file, or by their label in a DataFrame.
    part : int, optional
        Which of several tables in one text to read, counted from 1.

    Raises
    ------
    TableError
        If the table is damaged, or could be read in ways that give different results. Its `choices` are
        then those readings.

    Examples
    --------
    >>> import dtnotes as dt
    >>> days = dt.load('''
    ... sky    wind  walk
    ... sunny  3     yes
    ... rainy  7     no
    ... ''')
    >>> days.features, days.classes
    (['sky', 'wind'], ['no', 'yes'])
    """
    options = Options(
        target=target,
        categorical=categorical,
        numeric=numeric,
        ordered=ordered,
        ignore=ignore,
        index=index,
        encoding=encoding,
        sheet=sheet,
        language=language,
        header=header,
        names=names,
        transpose=transpose,
        count=count,
        weight=weight,
        missing=missing,
        decimal=decimal,
        skip=skip,
        part=part,
    )
    if not isinstance(source, Dataset):
        return Dataset(read_table(readable(source), options))
    again = reloaded(source._table, options.checked())
    return source if again is source._table else Dataset(again)


def readable(source: Source) -> Source:
    """The source, with its reader if it is made of pandas' objects."""
    if is_frame(source):
        from dtnotes._frames.reading import read_frame

        return Foreign(partial(read_frame, source))
    if isinstance(source, Mapping) and _are_pandas_columns(source.values()):
        from dtnotes._frames.reading import read_series

        return Foreign(partial(read_series, source))
    return source


def _are_pandas_columns(parts: Iterable[object]) -> bool:
    if not all(isinstance(part, Sized) and not isinstance(part, str | Mapping) for part in parts):
        return False
    return any(type(part).__module__.partition(".")[0] == "pandas" for part in parts)


def load_source(source: Source, options: Options) -> Dataset:
    """The same, for an upload or standard input too.

    >>> from dtnotes._tables.loading import Upload
    >>> load_source(Upload(b"sky;walk\\nsunny;yes\\nrainy;no\\n", "walks.csv"), Options()).target
    'walk'
    """
    return Dataset(read_table(readable(source), options))


def load_like(model: Dataset, source: Source, encoding: str | None = None) -> Dataset:
    """More rows of a loaded table."""
    return Dataset(read_like(model._table, source, encoding))


def dataset(data: object) -> Dataset:
    """What a caller passed as `data`."""
    if isinstance(data, Dataset):
        return data
    if is_frame(data):
        return load(data)
    raise TypeError(str(say("errors.not_a_table", kind=type(data).__name__)))


def table_of(data: object) -> Table:
    """The same as a Table. This is the one way behind a Dataset's public face."""
    return dataset(data)._table


def subset(data: Dataset, positions: ArrayLike) -> Dataset:
    """The lines at these positions, which may repeat."""
    return Dataset(data._table.take(positions))
