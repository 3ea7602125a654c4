"""Telling what a source is, and handing it to its reader."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import excerpt, say, speaking, suggestion
from dtnotes._messages import language as current_language

from .column import Name
from .errors import TableError, TableWarning
from .limits import check_bytes, read_within_limit
from .meaning import interpret
from .names import find, listed
from .options import Options
from .raw import Notes, RawTable
from .read import File, read_file
from .read.built_in import BUILT_IN, read_built_in
from .read.dataset import read_dataset
from .read.objects import read_object
from .table import Table


@dataclass(frozen=True)
class Upload:
    """A file that is not on the disk. `name` is what messages call it."""

    content: bytes
    name: str


@dataclass(frozen=True)
class Foreign:
    """A table that only a layer above can read, as `_frames` reads a DataFrame."""

    read: Callable[[Options, Notes], RawTable]


class DataFrameLike(Protocol):
    """A DataFrame, in annotations. `_api.dataset.readable` makes it Foreign before it gets here."""

    @property
    def columns(self) -> Any: ...


Source: TypeAlias = (
    str
    | os.PathLike[str]
    | Sequence[Any]
    | Mapping[Any, Any]
    | NDArray[Any]
    | DataFrameLike
    | Upload
    | Foreign
)


def read_table(source: Source, options: Options) -> Table:
    options = options.checked()
    with _answering(options):
        return _finish(*_read(source, options, Notes()), options)


def read_cells(source: Source, options: Options) -> RawTable:
    """The named columns, which can be had even where a cell or a role would stop `load`."""
    options = options.checked()
    with _answering(options):
        return _read(source, options, Notes())[0]


def read_like(model: Table, source: Source, encoding: str | None = None) -> Table:
    """More rows of a loaded table. They take its layout, its target, its kinds and no other column."""
    numeric = [column.name for column in model.columns if column.kind == "numeric"]
    if model.numeric_target:
        numeric.append(model.target)
    categorical = [name for name in (*model.features, model.target) if name not in numeric]
    layout = replace(model.options, encoding=encoding, count=(), weight=None)
    with _without_choices():
        table, name = _read(source, replace(layout, categorical=categorical), Notes())

    def present(names: object) -> list[Name]:
        return [each for each in listed(names) if each is not None and find(each, table.names) is not None]

    counts, weights, labels = map(present, (model.options.count, model.options.weight, model.labels.name))
    used = [*numeric, *categorical, *counts, *weights]
    options = Options(
        target=None if len(counts) > 1 else model.target,  # columns of counts make up their own
        categorical=present(categorical),
        numeric=present(numeric),
        ignore=[each for each in table.names if find(each, used) is None],
        index=next(iter(labels), False),
        count=counts,
        weight=next(iter(weights), None),
        missing=layout.missing,
        decimal=layout.decimal,
    )
    with _without_choices():
        return _finish(replace(table, has_known_roles=True), name, options)


@contextmanager
def _answering(options: Options) -> Iterator[None]:
    """A question's choices are given the caller's options too, so that each is a whole way to load."""
    try:
        yield
    except TableError as error:
        if not error.choices:
            raise
        raise TableError(error.message, [options.with_choice(each) for each in error.choices]) from None


@contextmanager
def _without_choices() -> Iterator[None]:
    """For a second file. An option would go to the first, so it cannot answer a question about this."""
    try:
        yield
    except TableError as error:
        raise TableError(error.message) from None


def is_built_in(source: object) -> bool:
    return isinstance(source, str) and source in BUILT_IN and not Path(source).is_file()


def _read(source: Source, options: Options, notes: Notes) -> tuple[RawTable, str]:
    """The cells, and the table's name if it has one."""
    if isinstance(source, Foreign):
        return source.read(options, notes), ""
    if isinstance(source, list | tuple | Mapping | np.ndarray):
        return read_object(source, File("", say("tables.table"), options, notes)), ""
    if isinstance(source, Upload):
        return read_file(
            File(source.content, source.name or say("tables.table"), options, notes)
        ), source.name
    if not isinstance(source, str | os.PathLike):
        raise TableError(say("tables.bad_source", type=type(source).__name__))
    if isinstance(source, str) and _is_pasted(source):
        return read_file(File(source, say("tables.pasted_text"), options, notes)), ""
    if is_built_in(source):
        if options.transpose or options.header is False or options.names is not None:
            raise TableError(say("tables.built_in_layout", source=source))
        with speaking(options.language or current_language()):
            return read_built_in(str(source), current_language()), str(source)
    given = os.fspath(source)
    path = Path(given).expanduser() if given.startswith(("~/", f"~{os.sep}")) else Path(given)
    return read_file(File(_contents(path, given), path.name, options, notes, path)), path.name


def _is_pasted(text: str) -> bool:
    """Whether a string is a table and not the name of one. JSON and Python can do with one line."""
    is_literal = text.rstrip().endswith(("]", "}", ")")) and sum(map(text.count, "[{(")) > 1
    return "\n" in text or "\r" in text or (is_literal and not os.path.exists(text))  # noqa: PTH110


def _contents(path: Path, given: str) -> bytes:
    try:
        if not given or not path.exists():
            raise _not_found(path, given)
        if path.is_dir():
            raise TableError(say("tables.folder", source=given))
        check_bytes(path.stat().st_size, path.name)
        with path.open("rb") as file:
            return file.read() if path.is_file() else read_within_limit(file)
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


def reloaded(data: Table, options: Options) -> Table:
    """A Dataset under new options. Whatever they do not mention stays as it was."""
    together = Options(**data.given.with_choice(options.given())).checked()
    options = _not_yet_applied(options, data)
    if options == Options():
        return data
    with _answering(options):
        again = interpret(read_dataset(data, options), options, data.name)
    is_renamed = options.names is not None
    has_same_target = again.target == data.target and not is_renamed
    again = replace(
        again,
        like_codes=tuple(name for name in data.like_codes if find(name, options.named()) is None),
        ignored=(*data.ignored, *again.ignored),
        to_classify=data.to_classify if has_same_target and again.features == data.features else (),
        options=replace(data.options, count=options.count or data.options.count),
        given=together,
    )
    if not (has_same_target and again.numeric_target and data.numeric_target):
        return again
    # The values of the whole table decide the task, even in a subset.
    is_answered = data.task == "unknown" and find(data.target, options.numbers()) is not None
    return replace(again, outcome=data.outcome, task="quantity" if is_answered else data.task)


def _not_yet_applied(options: Options, data: Table) -> Options:
    """A choice repeats the options that made the Dataset, such as to ignore a column that is now gone."""
    earlier = data.given.given()
    new = {option: value for option, value in options.given().items() if earlier.get(option) != value}
    for about_files in ("encoding", "sheet", "language"):
        new.pop(about_files, None)
    return Options(**new).checked()


def _finish(table: RawTable, name: str, options: Options) -> Table:
    data = interpret(table, options, name)
    for warning in table.notes.warnings:
        warnings.warn(TableWarning(warning), stacklevel=4)
    return data
