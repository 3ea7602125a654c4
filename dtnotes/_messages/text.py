"""The current language and its templates, and messages, which become words only when they are shown."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .spans import Code, Math, Option, Span, Strong

LANGUAGES = ("en", "zh")

_current = "en"

_MARKUP = re.compile(
    r"\{(?P<value>\w+)\}|\$(?P<math>.+?)\$|\*\*(?P<strong>.+?)\*\*|@`(?P<option>.+?)`|`(?P<code>.+?)`"
)
_UNQUOTED = {"": None, "True": True, "False": False}  # what may follow the = of an option
_HAN = "[\u4e00-\u9fff]"
_SPACED_OPTION = re.compile(r" ?@`(.+?)` ?")
_SPACED_VALUE = re.compile(rf"(?<={_HAN}) (?=\{{(?P<after>\w+)\}})|\{{(?P<before>\w+)\}} (?={_HAN})")


def language() -> str:
    return _current


def set_language(language: str) -> None:
    """Choose the language of all wording and of the built-in tables. No number changes.

    Parameters
    ----------
    language : {"en", "zh"}
        English or Chinese.

    Examples
    --------
    >>> set_language("en")
    """
    global _current
    if language not in LANGUAGES:
        raise ValueError(_template("common.unknown_language").format(language=repr(language)))
    _current = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use a language for the length of a `with` block."""
    before = _current
    set_language(language)
    try:
        yield
    finally:
        set_language(before)


@cache
def _area(language: str, area: str) -> dict[str, str | dict[str, str]]:
    with (Path(__file__).parent / language / f"{area}.toml").open("rb") as file:
        return tomllib.load(file)


def _template(key: str, *, singular: bool = False, outside: bool = False) -> str:
    """The template for "<area>.<name>". An entry is one string, or a table of `one` and `other`.

    For a reader `outside` Python, the entry "<name>_outside" is taken if there is one.
    """
    area, name = key.split(".")
    entries = _area(_current, area)
    entry = entries[name]
    if outside:
        entry = entries.get(f"{name}_outside", entry)
    if isinstance(entry, str):
        return entry
    return entry["one"] if singular else entry["other"]


@dataclass(frozen=True)
class Text:
    """A catalogue key and the values for its placeholders. A value called `n` picks the plural."""

    key: str
    values: Mapping[str, object]

    def __str__(self) -> str:
        return plain(self)


@dataclass(frozen=True)
class Joined:
    """Several things in a row, with a separator between them."""

    parts: Sequence[object]
    separator: object = ""

    def __str__(self) -> str:
        return plain(self)


@dataclass(frozen=True)
class Reader:
    """Someone who is not writing Python: at the command line, or in front of a widget."""

    option: Callable[[Option], object]  # their flag or control for an option
    for_all: object = ""  # the sentence that tells them how to see what was left out

    def words(self, content: object) -> Joined:
        """`content`, with its advice put in this reader's terms."""
        return Joined(tuple(spans(content, self)))


def say(key: str, /, **values: object) -> Text:
    """The message "<area>.<name>". A list or tuple among the values is joined with commas.

    >>> str(say("common.rows", n=1)), str(say("common.rows", n=9))
    ('1 row', '9 rows')
    """
    return Text(key, values)


def _fill(source: str, values: Mapping[str, object], reader: Reader | None = None) -> Iterator[Span]:
    done = 0
    for match in _MARKUP.finditer(source):
        yield source[done : match.start()]
        done = match.end()
        if match["value"]:
            yield from spans(values[match["value"]], reader)
        elif match["math"]:
            yield Math(match["math"])
        elif match["strong"]:
            yield Strong(Joined(tuple(_fill(match["strong"], values, reader))))
        elif match["option"]:
            yield from spans(_option(match["option"], values), reader)
        else:
            yield Code(_filled(match["code"], values))
    yield source[done:]


def _closed_up(source: str, values: Mapping[str, object], reader: Reader | None) -> str:
    """A template less each space that would stand between Chinese of its own and Chinese in a value.

    The space is there for a value that is a number or a file name. A control's name, in quotes, needs none.
    """

    def closed(match: re.Match[str]) -> str:
        if match["after"]:
            neighbour = plain(values[match["after"]])[:1]
        else:
            neighbour = plain(values[match["before"]])[-1:]
        return match[0].strip() if re.match(_HAN, neighbour) else match[0]

    def closed_option(match: re.Match[str]) -> str:
        is_quoted = reader and plain(reader.option(_option(match[1], values))).startswith("“")
        return match[0].strip() if is_quoted else match[0]

    if source.isascii():
        return source
    source = _SPACED_VALUE.sub(closed, source)
    return _SPACED_OPTION.sub(closed_option, source)


def _filled(source: str, values: Mapping[str, object]) -> str:
    return "".join(map(plain, _fill(source, values)))


def _option(source: str, values: Mapping[str, object]) -> Option:
    """The span for `name`, `name=` or `name=value`. It is cut up before the user's words are put in.

    In `name=[{columns}]`, a list of names is written as Python would quote it.
    """
    name, _, written = source.partition("=")
    several = values.get(written.strip("[]{}"))
    if isinstance(several, list):
        quoted = ", ".join(f'"{each}"' for each in several)
        return Option(f"{name}=[{quoted}]", name, ",".join(map(str, several)))
    value: str | bool | None
    if written in _UNQUOTED:
        value = _UNQUOTED[written]
    else:
        value = _filled(written.strip('[]"'), values)
    return Option(_filled(source, values), _filled(name, values), value)


def spans(content: object, reader: Reader | None = None) -> Iterator[Span]:
    """Anything that can stand in a line, as a flat run of spans: for `reader`, or else for Python."""
    if isinstance(content, Text):
        singular = str(content.values.get("n")) == "1"
        source = _template(content.key, singular=singular, outside=reader is not None)
        values = {"for_all": reader.for_all, **content.values} if reader else content.values
        yield from _fill(_closed_up(source, values, reader), values, reader)
    elif isinstance(content, list | tuple):
        yield from spans(Joined(content, say("common.comma")), reader)
    elif isinstance(content, Joined):
        for position, part in enumerate(content.parts):
            if position:
                yield from spans(content.separator, reader)
            yield from spans(part, reader)
    elif reader and isinstance(content, Option):
        yield from spans(reader.option(content))
    elif reader and isinstance(content, Strong):
        yield Strong(reader.words(content.content))
    elif isinstance(content, Math | Code | Strong):
        yield content
    else:
        yield str(content)


def plain(content: object) -> str:
    """The same with no markup, for terminals, pictures and error messages."""
    return "".join(plain(span.content) if isinstance(span, Strong) else str(span) for span in spans(content))


def suggestion(wrong: object, choices: Iterable[object]) -> Text | str:
    """The sentence that follows an unknown name: the nearest choice, or else the choices.

    >>> str(suggestion("Agee", ["age", "job"]))
    'Did you mean "age"?'
    """
    by_key = {str(choice).casefold(): choice for choice in choices}
    nearest = difflib.get_close_matches(str(wrong).casefold(), by_key, n=1, cutoff=0.5)
    if nearest:
        return say("common.did_you_mean", name=by_key[nearest[0]])
    listed = list(by_key.values())
    if not listed:
        return ""
    return say("common.choices", choices=a_few(listed, 20))


def a_few(things: Sequence[object], most: int = 8) -> list[object]:
    """The start of a list, so that a message stays short."""
    return [*things[:most], "…"] if len(things) > most else list(things)


def excerpt(text: object, most: int = 60) -> str:
    """The start of a cell or line, so that a message stays short."""
    whole = str(text)
    return whole if len(whole) <= most else whole[:most] + "…"
