"""A page's state as the fragment of its address. Anyone can write one, so it is only ever parsed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, quote, urlencode

from dtnotes._messages import Code, InputError, excerpt, say
from dtnotes._panels.solver.form import as_typed
from dtnotes._panels.solver.settings import Typed
from dtnotes._solution import ALGORITHMS, PARAMETERS
from dtnotes._solution.algorithms import chosen_algorithm
from dtnotes._solution.parameters import COLUMN, COLUMNS, FILE, SWITCH, Given, Parameter
from dtnotes._tables.loading import is_built_in

Pairs: TypeAlias = Sequence[tuple[str, str]]

EMPTY = "\n"  # a table with nothing in it
MEGABYTES = 1  # of a table, whether it is pasted, uploaded or in a link
LONGEST_LINK = 100_000  # characters, of one that a page writes
_LONGEST_READ = 4 * MEGABYTES * 10**6  # a byte of the table may take three characters
_MOST_KEYS = 500
_ON = ("", "1", "true", "yes", "on")
_OFF = ("0", "false", "no", "off")


def too_large() -> InputError:
    return InputError(say("page.too_large", limit=MEGABYTES))


def check_size(table: str | bytes) -> None:
    content = table.encode("utf-8", "replace") if isinstance(table, str) else table
    if len(content) > MEGABYTES * 10**6:
        raise too_large()


def _normalised(word: str) -> str:
    """As on the command line, so that C4.5, reduced-error and --max-depth are understood."""
    return word.strip().lower().lstrip("-").replace("-", "_").replace(".", "")


def pairs_in(fragment: str) -> Pairs:
    """The keys and their texts.

    >>> pairs_in("table=a%2Cb%0A1%2C2&Max-Depth=2&transpose")
    [('table', 'a,b\\n1,2'), ('max_depth', '2'), ('transpose', '')]
    """
    if len(fragment) > _LONGEST_READ:
        raise too_large()
    try:
        pairs = parse_qsl(fragment, keep_blank_values=True, errors="strict", max_num_fields=_MOST_KEYS)
    except ValueError:
        raise InputError(say("page.damaged_link")) from None
    return [(_normalised(key), text) for key, text in pairs]


def fragment_of(pairs: Pairs) -> str | None:
    """None if it would be too long for a link."""
    fragment = urlencode(pairs, quote_via=quote, errors="replace")
    return fragment if len(fragment) <= LONGEST_LINK else None


def as_source(text: str) -> str:
    """A table of the course by its name, or else the table's own text: never a path."""
    return text if is_built_in(text) or text.endswith("\n") else text + "\n"


def left_out(parts: Iterable[str]) -> object:
    """The message for parts of a link that could not be followed."""
    return say("page.left_out", parts=[Code(str(excerpt(part))) for part in list(parts)[:5]])


@dataclass
class SolverLink:
    """What a link to the solver asks for. `values` are as `SolverSettings` keeps them."""

    table: str | None = None
    values: dict[str, Any] = field(default_factory=dict)
    full: bool | None = None
    is_checking: bool = False
    not_understood: list[str] = field(default_factory=list)

    @staticmethod
    def of(fragment: str) -> "SolverLink":
        """
        >>> link = SolverLink.of("table=loan&algorithm=C4.5&ignore=age&ignore=credit&colour=red")
        >>> link.values, link.not_understood
        ({'algorithm': 'c45', 'ignore': ['age', 'credit']}, ['colour=red'])
        """
        link = SolverLink()
        for key, text in pairs_in(fragment):
            try:
                link._take(key, text)
            except LookupError:
                link.not_understood.append(f"{key}={text}" if text else key)
        algorithm = chosen_algorithm(link.values)
        if algorithm is not None:
            link.values["algorithm"] = algorithm
            if link.table is None and "data" not in ALGORITHMS[algorithm].needs:
                link.table = EMPTY  # and not the example, whose rows are no part of this problem
        return link

    def _take(self, key: str, text: str) -> None:
        if key == "table":
            self.table = as_source(text)
        elif key in ("full", "brief"):
            self.full = _is_on(text) == (key == "full")
        elif key == "view":
            self.is_checking = {"check": True, "solution": False}[text]
        elif key != "language":  # by which the script has chosen the page
            self._set(PARAMETERS[key], text)

    def _set(self, parameter: Parameter, text: str) -> None:
        name = parameter.name
        kind = parameter.kind
        values = self.values
        if kind is SWITCH:
            if _is_on(text):
                values[name] = True
        elif not text.strip():
            raise LookupError
        elif parameter.choices:
            values[name] = {_normalised(each): each for each in parameter.choices}[_normalised(text)]
        elif kind is FILE:
            values[name] = as_source(text)
        elif kind is COLUMN or name == "encoding":
            values[name] = text
        elif kind is COLUMNS and parameter.stage == "reading":
            values.setdefault(name, []).append(text)
        elif kind.many and name in values:
            values[name] = Typed(f"{values[name].text};{text}")
        else:
            values[name] = Typed(text)


def _is_on(text: str) -> bool:
    if text.lower() not in _ON + _OFF:
        raise LookupError
    return text.lower() in _ON


def pairs_for(values: Given) -> Pairs:
    """The settings under the names of their flags.

    >>> pairs_for({"max_depth": Typed("2"), "no_header": True, "ignore": ["a", "b, c"]})
    [('max-depth', '2'), ('no-header', '1'), ('ignore', 'a'), ('ignore', 'b, c')]
    """
    pairs = []
    for name, value in values.items():
        key = PARAMETERS[name].flag.removeprefix("--")
        if value is True:
            pairs.append((key, "1"))
        elif PARAMETERS[name].kind is COLUMNS and isinstance(value, list):
            pairs += [(key, str(column)) for column in value]
        else:
            pairs.append((key, as_typed(value)))
    return pairs
