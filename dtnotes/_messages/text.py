"""Messages as data. They become words only when shown, in the language of that moment."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .catalogue import template
from .spans import Code, Math, Span, Strong

_MARKUP = re.compile(r"\{(?P<value>\w+)\}|\$(?P<math>.+?)\$|\*\*(?P<strong>.+?)\*\*|`(?P<code>.+?)`")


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


def say(key: str, /, **values: object) -> Text:
    """The message "<area>.<name>". A list or tuple among the values is joined with commas.

    >>> str(say("common.rows", n=1)), str(say("common.rows", n=9))
    ('1 row', '9 rows')
    """
    return Text(key, values)


def _fill(source: str, values: Mapping[str, object]) -> Iterator[Span]:
    done = 0
    for match in _MARKUP.finditer(source):
        yield source[done : match.start()]
        done = match.end()
        if match["value"]:
            yield from spans(values[match["value"]])
        elif match["math"]:
            yield Math(match["math"])
        elif match["strong"]:
            yield Strong(Joined(tuple(_fill(match["strong"], values))))
        else:
            yield Code("".join(map(plain, _fill(match["code"], values))))
    yield source[done:]


def spans(content: object) -> Iterator[Span]:
    """Anything that can stand in a line, as a flat run of spans."""
    if isinstance(content, Text):
        source = template(content.key, singular=str(content.values.get("n")) == "1")
        yield from _fill(source, content.values)
    elif isinstance(content, list | tuple):
        yield from spans(Joined(content, say("common.comma")))
    elif isinstance(content, Joined):
        for position, part in enumerate(content.parts):
            if position:
                yield from spans(content.separator)
            yield from spans(part)
    else:
        yield content if isinstance(content, Math | Code | Strong) else str(content)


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
    return say("common.choices", choices=listed if len(listed) <= 20 else [*listed[:20], "…"])
