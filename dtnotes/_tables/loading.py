"""`load`: telling what a source is, and handing it to its reader."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

import pandas as pd

from .._messages import language as current_language
from .._messages import say, speaking, suggestion
from .build import build
from .built_in import BUILT_IN, read_built_in
from .column import Name, Value
from .dataset import Dataset
from .errors import TableError, TableWarning, excerpt
from .frames import read_dataset, read_frame
from .limits import MEGABYTES, check_bytes
from .raw import Notes, Options, RawTable
from .text import decode, read_text
from .workbook import is_workbook, read_workbook


def load(
    source: "str | os.PathLike[str] | pd.DataFrame | Dataset",
    *,
    target: Name | None = None,
    categorical: Iterable[Name] | Name = (),
    numeric: Iterable[Name] | Name = (),
    ordered: Mapping[Any, Sequence[Value]] | None = None,
    ignore: Iterable[Name] | Name = (),
    index: Name | Literal[False] | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    language: str | None = None,
) -> Dataset:
    """Read a table from a file, a built-in name, pasted text or a DataFrame.

    `target` is the column to predict, by default the last. `categorical` and `numeric` overrule the
    kind that a column seems to have, and `ordered={"age": ["young", "middle", "old"]}` gives one an
    order. `ignore` leaves columns out. `index` names the column of row labels, or is False for none.
    `encoding` is for text files, `sheet` for workbooks, and `language` picks a built-in table's edition.

    What was assumed is in the result's `notes`. What is ambiguous raises TableError.

    >>> days = load('''
    ... sky    wind  walk
    ... sunny  3     yes
    ... rainy  7     no
    ... ''')
    >>> days.features, days.classes
    (['sky', 'wind'], ['no', 'yes'])
    """
    options = Options(target, categorical, numeric, ordered, ignore, index, encoding, sheet, language)
    if isinstance(source, Dataset):
        return _reloaded(source, options)
    if isinstance(source, pd.DataFrame):
        return _finish(read_frame(source, options), options)
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        pasted = say("tables.pasted_text")
        check_bytes(len(source), pasted)
        return _finish(read_text(source, options, pasted, Notes()), options)
    if not isinstance(source, str | os.PathLike):
        raise TableError(say("tables.bad_source", type=type(source).__name__))

    if isinstance(source, str) and source in BUILT_IN and not Path(source).is_file():
        with speaking(language or current_language()):
            table = read_built_in(source, current_language())
        return _finish(table, options, source)
    name = Path(source).name
    return _finish(_read_bytes(_contents(source), name, options), options, name)


def load_bytes(content: bytes, name: str, **options: Any) -> Dataset:
    """The same for an upload or standard input. `name` is what messages call it.

    >>> load_bytes(b"sky;walk\\nsunny;yes\\nrainy;no\\n", "walks.csv").target
    'walk'
    """
    chosen = Options(**options)
    return _finish(_read_bytes(content, name, chosen), chosen, name)


def _contents(source: "str | os.PathLike[str]") -> bytes:
    given = os.fspath(source)
    path = Path(given).expanduser() if given.startswith(("~/", f"~{os.sep}")) else Path(given)
    try:
        if not given or not path.exists():
            raise _not_found(path, given)
        if path.is_dir():
            raise TableError(say("tables.folder", source=given))
        check_bytes(path.stat().st_size, path.name)
        with path.open("rb") as file:
            # A pipe has no size to check beforehand.
            return file.read() if path.is_file() else file.read(MEGABYTES * 1_000_000 + 1)
    except OSError as error:
        raise TableError(
            say("tables.unreadable", source=excerpt(given, 200), reason=error.strerror)
        ) from None


def _not_found(path: Path, given: str) -> TableError:
    if "://" in given:
        return TableError(say("tables.address", source=given))
    if not path.suffix and PureWindowsPath(given).name == given:
        nearby = [each.name for each in Path().glob("*.*") if each.stem == given]
        return TableError(
            say("tables.unknown_table", source=given, suggestion=suggestion(given, nearby or BUILT_IN))
        )
    return TableError(say("tables.no_file", source=given, folder=path.absolute().parent))


def _read_bytes(content: bytes, name: str, options: Options) -> RawTable:
    source = name or say("tables.table")
    check_bytes(len(content), source)
    notes = Notes()
    if is_workbook(content):
        return read_workbook(content, options.sheet, source, notes)
    return read_text(decode(content, options.encoding, source, notes), options, source, notes)


def _reloaded(data: Dataset, options: Options) -> Dataset:
    """A Dataset under new options. Whatever they do not mention stays as it was."""
    if not options.named() and options.index is None:
        return data
    again = build(read_dataset(data, options), options, data._name)
    again = replace(again, _ignored=(*data._ignored, *again._ignored))
    if again.target == data.target and again._numeric_target and data._numeric_target:
        # The values of the whole table decide the task, even in a subset.
        return replace(again, _outcome=data._outcome)
    return again


def _finish(table: RawTable, options: Options, name: str = "") -> Dataset:
    data = build(table, options, name)
    for warning in table.notes.warnings:
        warnings.warn(str(warning), TableWarning, stacklevel=3)
    return data
