"""Tables whose file declares its columns. Their kinds, their order of values and unused values all stay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dtnotes._messages import excerpt, say, suggestion
from dtnotes._tables import kinds
from dtnotes._tables.cells import GAPS, clean
from dtnotes._tables.column import UNSEEN, Column, Name, code_type, recode
from dtnotes._tables.errors import TableError
from dtnotes._tables.labels import Labels
from dtnotes._tables.matching import positions_in
from dtnotes._tables.names import header_name
from dtnotes._tables.raw import Options, RawTable

from .file import File
from .grid import body_of, check_names, given_names


@dataclass(frozen=True)
class Attribute:
    """A declared column. One of no kind is decided from its cells, as in any other table."""

    name: str
    kind: Literal["numeric", "nominal", "ordered"] | None = None
    values: Sequence[str] = ()  # none if they are not listed
    role: Literal["target", "ignore", "index", "weight"] | None = None


def declared_table(
    attributes: Sequence[Attribute], rows: Mapping[int, Sequence[str]], file: File
) -> RawTable:
    """The table of these rows, which are keyed by their line in the file."""
    if file.options.transpose or file.options.header is False:
        raise file.error("declares_columns")
    names = [header_name(attribute.name) for attribute in attributes]
    if file.options.names is not None:
        names = given_names(len(names), file)
    check_names(names, file.source)
    if not rows:
        raise file.error("no_rows")
    for line, row in rows.items():
        if len(row) != len(names):
            raise file.error("undeclared_width", row=line, n=len(row), expected=len(names))

    table = RawTable(file.source, (), Labels.of(rows), file.notes, decimal_mark=".")
    body, _ = body_of(list(rows.values()), file)
    columns = [
        _held_to(each, replace(column, name=name), table)
        for each, name, column in zip(attributes, names, body, strict=True)
    ]

    def having(role: str) -> list[Name]:
        return [name for name, each in zip(names, attributes, strict=True) if each.role == role]

    target, index, weight = (next(iter(having(role)), None) for role in ("target", "index", "weight"))
    return replace(
        table,
        columns=tuple(columns),
        settled=frozenset(name for name, each in zip(names, attributes, strict=True) if each.kind),
        unlisted=frozenset(
            name
            for name, each in zip(names, attributes, strict=True)
            if each.kind == "nominal" and not each.values
        ),
        declared=Options(target=target, ignore=having("ignore"), index=index, weight=weight),
    )


def _held_to(attribute: Attribute, column: Column, table: RawTable) -> Column:
    """The column as its declaration has it."""
    if attribute.kind is None:
        return column
    if attribute.kind == "numeric":
        return replace(kinds.numeric(column, table, "tables.undeclared_word"), asked=column.asked)
    if not attribute.values:
        return replace(kinds.nominal(column, table), asked=column.asked)
    values = tuple(dict.fromkeys(value for value in map(clean, attribute.values) if value not in GAPS))
    declared = replace(column, kind=attribute.kind, values=values)
    codes = positions_in(declared, column.values)
    if UNSEEN in codes:
        value = column.values[codes.index(UNSEEN)]
        place = table.place(column.first_row(codes.index(UNSEEN)), column.name)
        hint = suggestion(value, values)
        raise TableError(say("tables.undeclared_value", place=place, value=excerpt(value), suggestion=hint))
    return replace(declared, cells=recode(column.cells, codes).astype(code_type(len(values))))
