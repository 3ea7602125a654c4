"""The choices of a question about a table: as parameters, as flags to type, and as words for a button."""

import csv
import io
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from dtnotes._messages import Joined, a_few, say
from dtnotes._tables import TableError
from dtnotes._tables.errors import Choice
from dtnotes._tables.names import listed

from .parameters import PARAMETERS, SWITCH, parameter_for


def as_parameters(choice: Choice) -> dict[str, Any]:
    """A choice as the values of the parameters that would give it.

    >>> as_parameters({"header": False, "count": "n"})
    {'no_header': True, 'count': ['n']}
    """
    given: dict[str, Any] = {}
    for option, value in choice.items():
        parameter = parameter_for(option, value)
        if parameter is None:
            continue  # the language, which is no parameter of a solution
        if parameter.kind is SWITCH:
            given[parameter.name] = True
        elif parameter.kind.many and not isinstance(value, dict):
            given[parameter.name] = list(map(str, listed(value)))
        else:
            given[parameter.name] = value
    return given


def as_flags(choice: Choice) -> str:
    """A choice as it is typed after `dtnotes solve FILE`.

    >>> as_flags({"names": ["sky", "play tennis"], "header": False})
    '--names "sky,play tennis" --no-header'
    """
    words = []
    for name, value in as_parameters(choice).items():
        parameter = PARAMETERS[name]
        if parameter.kind is SWITCH:
            words.append(parameter.flag)
        elif isinstance(value, dict):
            for column, levels in value.items():
                words += [parameter.flag, _quoted(f"{column}={_with_commas(levels)}")]
        else:
            text = _with_commas(value) if parameter.kind.many else str(value)
            words += [parameter.flag, _quoted(text)]
    return " ".join(words)


def _with_commas(items: Sequence[object]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(items)
    return line.getvalue()


def _quoted(word: str) -> str:
    """Double quotes serve on Windows too, but do not stop a shell from reading $ and the like."""
    if re.fullmatch(r"[\w.,+-]+", word):
        return word
    if re.search(r'["$`\\!]', word):
        return shlex.quote(word)
    return f'"{word}"'


def with_flags(error: TableError) -> Joined:
    """A question, and below it each of its choices as flags."""
    lines = [f"  {as_flags(choice)}" for choice in error.choices]
    return Joined([error.message, say("ask.on_command_line"), *lines], "\n")


def in_words(choice: Choice, among: Sequence[Choice] = ()) -> Joined:
    """What a button says of a choice. What it shares with all that it is `among` goes without saying.

    >>> str(in_words({"target": "mpg", "ignore": ["name"]}))
    'predict "mpg"; leave out name'
    """
    own = {
        option: value
        for option, value in choice.items()
        if len(among) < 2 or any(other.get(option) != value for other in among)
    }
    if "names" in own:  # they say it all
        own = {"names": own["names"]}
    return Joined(list(_parts(own or choice)), say("ask.and"))


def _parts(choice: Choice) -> Iterator[object]:
    for option, value in choice.items():
        several = a_few(listed(value), 6)
        match option:
            case "target":
                yield say("ask.target_is", column=value)
            case "index" if value is not False:
                yield say("ask.index_is", column=value)
            case "ignore":
                yield say("ask.ignore", columns=several)
            case "categorical" if value is not True:
                yield say("ask.categorical", columns=several)
            case "numeric":
                yield say("ask.numeric", columns=several)
            case "count":
                yield say("ask.count_is", columns=several)
            case "names":
                yield say("ask.names", headings=Joined(value, " | "))
            case "header":
                yield say("ask.is_header" if value else "ask.is_data")
            case "transpose":
                yield say("ask.transpose")
            case "skip":
                yield say("ask.skip", n=len(several), rows=several)
            case "part":
                yield say("ask.table", number=value)
            case "missing":
                yield say("ask.missing", values=several)
            case "decimal":
                yield say("ask.decimal_point" if value == "." else "ask.decimal_comma")
            case "encoding":
                yield say("ask.encoding_is", encoding=value)
