"""A table written out as Python, so that a notebook needs no file."""

import math
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from dtnotes._api.dataset import Dataset, load, table_of
from dtnotes._api.tree import Tree
from dtnotes._tables import Column, Name, Table


def arguments(given: Mapping[str, object], separator: str = ", ") -> str:
    """Keyword arguments as Python, each after the separator."""
    return "".join(f"{separator}{name}={_as_python(value)}" for name, value in given.items())


def _as_python(value: object) -> str:
    if isinstance(value, Tree):
        return f"dt.load_tree({value.to_dict()!r})"
    if isinstance(value, str) and "\n" in value:  # an outline keeps its shape
        lines = "".join(f"    {line!r}\n" for line in value.splitlines(keepends=True))
        return f"(\n{lines})"
    return repr(value)


def plain_number(cell: object) -> object:
    """A whole number as it was typed: 3, and not 3.0. Anything else is left as it is."""
    if isinstance(cell, float) and repr(cell).endswith(".0"):
        return int(cell)
    return cell


def written_out(variable: str, data: Dataset) -> tuple[str, Dataset]:
    """Code that loads the table from literals, and what it gives. Every kind is stated, and none guessed."""
    table = table_of(data)
    count, weight = table.tallies()
    tallies = [column for column in (count, weight) if column is not None]
    columns = [*table.columns, *tallies, table.outcome]
    numeric = [column.name for column in table.columns if column.kind == "numeric"]
    if table.numeric_target:
        numeric.append(table.target)
    nominal = [column for column in columns if column.kind == "nominal" and column.name not in numeric]
    ordered = {column.name: list(column.values) for column in columns if column.kind == "ordered"}

    options: dict[str, Any] = {"target": table.target, "index": _label_column(table)}
    if nominal:
        options["categorical"] = [column.name for column in nominal]
    if numeric:
        options["numeric"] = numeric
    if ordered:
        options["ordered"] = ordered
    if count is not None:
        options["count"] = count.name
    if weight is not None:
        options["weight"] = weight.name
    gaps = {column.name: list(column.gaps) for column in columns if column.gaps}
    if gaps:  # the cells have none of them left, but a row to predict may
        options["missing"] = gaps

    with warnings.catch_warnings(action="ignore"):  # they were given when the file was read
        code, reloaded = _as_rows(variable, table, columns, options)
        if not _keeps_order(nominal, table_of(reloaded)):
            code, reloaded = _as_arff(variable, table, columns, options)
    return code, reloaded


def _keeps_order(columns: Sequence[Column], reloaded: Table) -> bool:
    """The order of values is that of the branches, and it settles ties. That of plain rows is sorted."""
    orders = {column.name: column.values for column in (*reloaded.columns, reloaded.outcome)}
    return all(column.values == orders[column.name] for column in columns)


def _loading(variable: str, source: str, options: Mapping[str, Any]) -> str:
    """The call of `load`, with an argument on each line."""
    keywords = arguments(options, separator=",\n    ")
    return f"{variable} = dt.load(\n    {source}{keywords},\n)"


def _list_literal(variable: str, items: Sequence[object]) -> str:
    """The assignment of a list, with an item on each line."""
    lines = "".join(f"    {item!r},\n" for item in items)
    return f"{variable} = [\n{lines}]"


def _as_rows(
    variable: str, table: Table, columns: Sequence[Column], options: Mapping[str, Any]
) -> tuple[str, Dataset]:
    header = [column.name for column in columns]
    cells = list(map(_literals, columns))
    if options["index"] is not False:
        header.insert(0, options["index"])
        cells.insert(0, labels_of(table))
    rows = [header, *map(list, zip(*cells, strict=True))]
    options = {"header": True, **options}
    code = _list_literal("rows", rows) + "\n" + _loading(variable, "rows", options)
    return code, load(rows, **options)


def _label_column(table: Table) -> Name | Literal[False]:
    """The heading under which the row labels are written, or False if they are just 1 to n."""
    if table.labels.name is None and labels_of(table) == list(range(1, len(table) + 1)):
        return False
    name = "#" if table.labels.name is None else table.labels.name
    while name in (*table.features, table.target):
        name = f"({name})"
    return name


def _arff_value(value: object) -> str:
    """A name or a cell as ARFF writes it. None is a gap."""
    if value is None:
        return "?"
    text = str(value)
    if re.fullmatch(r"[\w.+-]+", text):
        return text
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text).replace("\n", r"\n") + "'"


def arff_list(values: Iterable[object]) -> str:
    """The kind of a column that has these values, in this order."""
    return "{" + ", ".join(map(_arff_value, values)) + "}"


def arff_lines(kinds: Mapping[Name, str], rows: Iterable[Iterable[object]]) -> list[str]:
    """A whole ARFF file, from each column's kind by its name."""
    attributes = [f"@attribute {_arff_value(name)} {kind}" for name, kind in kinds.items()]
    data = [", ".join(map(_arff_value, row)) for row in rows]
    return ["@relation table", *attributes, "@data", *data]


def _as_arff(
    variable: str, table: Table, columns: Sequence[Column], options: Mapping[str, Any]
) -> tuple[str, Dataset]:
    """ARFF lists each column's values, in order, with any that no row holds."""
    kinds: dict[Name, str] = {}
    cells = []  # column by column
    if options["index"] is not False:
        kinds[options["index"]] = "string"
        cells.append(labels_of(table))
    for column in columns:
        is_numeric = column.kind == "numeric" or column.name in options.get("numeric", ())
        kinds[column.name] = "numeric" if is_numeric else arff_list(column.values)
        cells.append(_literals(column))
    lines = arff_lines(kinds, zip(*cells, strict=True))

    # The file itself now states the kinds.
    options = {name: given for name, given in options.items() if name not in ("categorical", "numeric")}
    code = _list_literal("lines", lines) + "\n" + _loading(variable, r'"\n".join(lines)', options)
    return code, load("\n".join(lines), **options)


def labels_of(table: Table) -> list[object]:
    return [label if isinstance(label, str | int | float | None) else str(label) for label in table.labels]


def _literals(column: Column) -> list[object]:
    if column.kind != "numeric":
        return [None if code < 0 else column.values[code] for code in column.cells.tolist()]
    return [None if math.isnan(cell) else plain_number(cell) for cell in column.cells.tolist()]
