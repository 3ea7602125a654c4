"""Weka's ARFF.

No library reads all of it: SciPy's reader refuses sparse rows and strings, and liac-arff dates.
"""

import re
from collections.abc import Iterator, Sequence

from dtnotes._messages import excerpt
from dtnotes._tables.cells import GAPS
from dtnotes._tables.limits import check_shape
from dtnotes._tables.raw import RawTable

from .declared import Attribute, declared_table
from .file import File, Format

_START = re.compile(r"(?:\s|[%#].*\n)*+@(relation|attribute)\b", re.IGNORECASE)
# A quoted value, a bare one, a brace or a comment; or else a quotation mark that is never closed.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,{}%'"][^\s,{}%]*|[{},]|%.*|['"]""")
_NEEDS_CARE = re.compile(r"""['"{}%\s]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\n"}
_NUMERIC = ("numeric", "real", "integer")
_WEIGHT = "(weight)"


def _read(file: File) -> RawTable:
    check_shape(file.text.count("\n") - 10_000, 1, file.source)
    stripped = enumerate(map(str.strip, file.text.split("\n")), start=1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    attributes = _header(lines, file)
    data = dict(lines)  # those that the header has left
    check_shape(len(data), len(attributes), file.source)

    rows: dict[int, list[str]] = {}
    weights = {}
    for number, line in data.items():
        if not _NEEDS_CARE.search(line):
            rows[number] = line.removesuffix(",").split(",")
            continue
        tokens = _tokens(line, number, file)
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            weights[number] = tokens[-2]
            tokens = tokens[:-3]
        if tokens[:1] == ["{"]:
            rows[number] = _sparse(tokens, attributes, number, file)
        elif tokens:
            rows[number] = _values(tokens, len(attributes))
    if weights:
        for number, row in rows.items():
            if len(row) == len(attributes):  # any other is refused, with its own length
                row.append(weights.get(number, "1"))
        attributes.append(Attribute(_WEIGHT, role="weight"))
    return declared_table(attributes, rows, file)


def _header(lines: Iterator[tuple[int, str]], file: File) -> list[Attribute]:
    """The attributes, read from the lines up to @data."""
    attributes: list[Attribute] = []
    for number, line in lines:
        keyword = line.split()[0].lower()
        if keyword.startswith("@data"):
            return attributes
        if keyword == "@attribute":
            line = _with_whole_list(line, lines)
            attributes.append(_attribute(_tokens(line, number, file)[1:], number, file))
            check_shape(1, len(attributes), file.source)
        elif not keyword.startswith(("@relation", "@input", "@output", "#")):
            raise file.error("arff_line", row=number, text=excerpt(line))
    raise file.error("arff_no_data")


def _with_whole_list(line: str, following: Iterator[tuple[int, str]]) -> str:
    """A long list of values may go on over several lines."""
    if "{" not in line or "}" in line:
        return line
    for _, more in following:
        if more.startswith("@"):
            break
        line += f" {more}"
        if "}" in more:
            break
    return line


def _attribute(tokens: Sequence[str], number: int, file: File) -> Attribute:
    name = _unquoted(tokens[0]) if tokens else ""
    kind = tokens[1].lower() if len(tokens) > 1 else ""
    if kind == "{":
        if "}" not in tokens:
            raise file.error("open_brace", row=number)
        return Attribute(name, "nominal", _values(tokens[2 : tokens.index("}")]))
    if kind.startswith(_NUMERIC):
        return Attribute(name, "numeric")
    if kind in ("string", "date"):
        return Attribute(name, "nominal")
    raise file.error("arff_kind", row=number, column=excerpt(name), kind=excerpt(kind))


def _tokens(line: str, number: int, file: File) -> list[str]:
    tokens = [token for token in _TOKEN.findall(line) if token[0] != "%"]
    if "'" in tokens or '"' in tokens:
        raise file.error("open_quote", row=number)
    return tokens


def _values(tokens: Sequence[str], wanted: int | None = None) -> list[str]:
    """The values among tokens. As in Weka, spaces part them as commas do, unless that gives too many."""
    values = [_unquoted(token) for token in tokens if token != ","]
    if "," not in tokens or len(values) == wanted:
        return values
    cells: list[list[str]] = [[]]
    if tokens[-1] == ",":
        tokens = tokens[:-1]
    for token in tokens:
        if token == ",":
            cells.append([])
        else:
            cells[-1].append(_unquoted(token))
    return [" ".join(cell) for cell in cells]


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    value = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
    # To Weka, '?' and 'x ' are values of their own. They keep their quotes, or they would be a gap, and x.
    is_fragile = value != "" and (value in GAPS or value != value.strip())
    return "'" + value.replace(" ", "␣") + "'" if is_fragile else value


def _sparse(tokens: Sequence[str], attributes: Sequence[Attribute], number: int, file: File) -> list[str]:
    """A row given as {position value, ...}."""
    if "}" not in tokens:
        raise file.error("open_brace", row=number)
    row = [_left_out(attribute) for attribute in attributes]
    entries = [_unquoted(token) for token in tokens[1 : tokens.index("}")] if token != ","]
    positions = entries[::2]
    are_positions = all(each.isdecimal() and len(each) < 9 and int(each) < len(row) for each in positions)
    if len(entries) % 2 or not are_positions:
        raise file.error("arff_sparse", row=number, last=len(row) - 1)
    for position, value in zip(positions, entries[1::2], strict=True):
        row[int(position)] = value
    return row


def _left_out(attribute: Attribute) -> str:
    """What a sparse row means by giving no value."""
    if attribute.values:
        return attribute.values[0]
    return "0" if attribute.kind == "numeric" else "?"


ARFF = Format(lambda file: bool(_START.match(file.top)), _read)
