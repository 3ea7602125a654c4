"""`dtnotes solve`: a table in, a worked solution out."""

import codecs
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from dtnotes._api.reopening import reopened
from dtnotes._messages import LANGUAGES, InputError, message_of, say, speaking
from dtnotes._render.pages import text_page
from dtnotes._render.plaintext import Terminal
from dtnotes._solution import (
    ALGORITHMS,
    FORMATS,
    PARAMETERS,
    Solution,
    document,
    recipe_for,
    solve,
    tables_for,
)
from dtnotes._solution.algorithms import chosen_algorithm
from dtnotes._solution.choices import with_flags
from dtnotes._solution.contents import is_short
from dtnotes._solution.formats import parts
from dtnotes._solution.nested import parsed_tree
from dtnotes._solution.parameters import COMMAND_LINE, SWITCH, TREES, Parameter
from dtnotes._solution.recipe import for_learner
from dtnotes._solution.typed_parts import parsed_trees
from dtnotes._support.files import expanded
from dtnotes._support.keeping import write_sealed
from dtnotes._tables import TableError
from dtnotes._tables.limits import read_within_limit
from dtnotes._tables.loading import Upload
from dtnotes._tables.read import File

from .help import Command, Flag


def _refusal(key: str, **values: object) -> ValueError:
    return InputError(say(f"solve.{key}", **values))


def _normalised(token: str) -> str:
    """So that C4.5, reduced-error and --max_depth are understood too."""
    return token.lower().replace("_", "-").replace(".", "")


def _flag(parameter: Parameter) -> Flag:
    settings: dict[str, Any]
    if parameter.kind is SWITCH:
        settings = {"is_flag": True}
    elif parameter.choices:
        settings = {
            "type": click.Choice(parameter.choices),
            "metavar": f"[{'|'.join(parameter.choices)}]" if len(parameter.choices) < 4 else "NAME",
        }
    else:
        settings = {"metavar": parameter.kind.metavar, "multiple": parameter.kind.many}
    flag = Flag([parameter.flag], **settings)
    flag.section = "options" if parameter.stage == "writing" else parameter.stage
    if parameter.stage == "growing":
        takers = [name for name in ALGORITHMS if for_learner(parameter, name)]
        if takers:
            flag.remark = say("help_solve.only_for", algorithms=takers)
    return flag


@click.command(
    "solve",
    cls=Command,
    values={"formats": list(FORMATS)}
    | {name: each.choices for name, each in PARAMETERS.items() if each.choices},
    context_settings={"token_normalize_func": _normalised},
)
@click.argument("file", required=False)
@click.option("-o", "--output", metavar="OUT")
@click.option("--language", type=click.Choice(LANGUAGES), default="en")
@click.option("--full/--brief", default=None)
def command(file: str | None, output: str | None, language: str, full: bool | None, **flags: Any) -> None:
    # Warnings come last, where a long solution cannot scroll them away, and not at all after an error.
    with speaking(language), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        given = _given(flags)
        if file is None and chosen_algorithm(given) is None:
            raise _refusal("no_file")
        inputs = _input_files(file, flags)
        if output is not None:
            _check_output(expanded(output), inputs)
        given = _with_files_read(given)
        solution = _solved(None if file is None else _source(file), given)
        if full is None:
            full = is_short(solution)
        if output is None:
            news = _print(solution, full)
        else:
            news = _write(solution, full, expanded(output))
        _tell(caught, news)


command.params += map(_flag, PARAMETERS.values())


def _input_files(table: str | None, flags: Mapping[str, Any]) -> list[str]:
    names = [table, flags["validation"], flags["tree"]]
    names += [flags[name] for name, parameter in PARAMETERS.items() if parameter.kind is TREES]
    if names.count("-") > 1:
        raise _refusal("one_standard_input")
    return [name for name in names if name is not None]


def _with_files_read(given: Mapping[str, Any]) -> dict[str, Any]:
    """The values, with what each file holds in place of its name."""
    read = dict(given)
    for name, file in given.items():
        if name == "validation":
            read[name] = _source(file)
        elif name == "tree":
            read[name] = _tree_in(file)
        elif PARAMETERS[name].kind is TREES:
            read[name] = parsed_trees(_text_in(file))
    return read


def _tell(caught: Sequence[warnings.WarningMessage], news: Sequence[object]) -> None:
    """Each warning once, and then the news, on standard error."""
    advice = [message_of(each.message) for each in caught if isinstance(each.message, Warning)]
    messages = [*(say("solve.warning", warning=each) for each in advice), *news]
    for line in dict.fromkeys(str(COMMAND_LINE.words(each)) for each in messages):
        click.echo(line, err=True)


def _solved(source: str | Upload | None, given: Mapping[str, Any]) -> Solution:
    try:
        tables = tables_for(source, given)
        return solve(tables, recipe_for(tables, given))
    except TableError as error:
        if not error.choices:
            raise
        raise InputError(with_flags(error)) from None


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The value of each flag that was typed."""
    given = {}
    for name, typed in flags.items():
        if typed not in (None, (), False):
            given[name] = PARAMETERS[name].value_of(typed)
    return given


def _source(name: str) -> str | Upload:
    return Upload(read_within_limit(sys.stdin.buffer), "") if name == "-" else name


def _text_in(name: str) -> str:
    with nullcontext(sys.stdin.buffer) if name == "-" else expanded(name).open("rb") as file:
        return File(read_within_limit(file), name).text


def _tree_in(name: str) -> object:
    """The tree in a file, in a form that `given_tree` takes."""
    text = _text_in(name)
    tree = parsed_tree(text)
    is_saved = isinstance(tree, dict) and {"format", "nodes"} <= tree.keys()
    return reopened(text.encode(), name) if is_saved else tree


def _check_output(path: Path, inputs: Sequence[str]) -> None:
    if path.exists():
        # Unlike Path.expanduser, this passes over a name that only looks like a home folder.
        read = [Path(os.path.expanduser(name)) for name in inputs]  # noqa: PTH111
        states = [each.stat() for each in read if each.exists()]
        with suppress(OSError):  # standard input need not be a file
            if "-" in inputs:
                states.append(os.fstat(sys.stdin.fileno()))
        if any(os.path.samestat(path.stat(), each) for each in states):
            raise _refusal("is_input", path=path)
    if path.suffix.lower() not in FORMATS:
        raise _refusal("bad_suffix", path=path, formats=list(FORMATS))
    if not path.parent.is_dir():
        raise _refusal("no_folder", folder=path.parent)


def _print(solution: Solution, full: bool) -> list[object]:
    """Print the solution, spelled for the terminal. Gives what the user must be told afterwards."""
    terminal = Terminal(sys.stdout.encoding)
    if codecs.lookup(sys.stdout.encoding).name.startswith("utf") and not sys.stdout.isatty():
        # As `-o` writes it, digest and all, since this may well end up in a file that `-o` later replaces.
        sys.stdout.write(document(solution, ".txt", full=full).decode())
    else:
        sys.stdout.write(text_page(solution.title, parts(solution, full), terminal))
    sys.stdout.flush()
    if not terminal.used_codes:
        return []
    return [say("solve.warning", warning=say("solve.unspellable", encoding=sys.stdout.encoding))]


def _write(solution: Solution, full: bool, path: Path) -> list[object]:
    """Write the solution, and keep any other work that is in its place. Gives what the user must be told."""
    kept = write_sealed(path, document(solution, path.suffix.lower(), full=full))
    news: list[object] = []
    if kept is not None:
        news.append(say("solve.kept", path=path, kept=kept))
    news.append(say("solve.wrote", path=path))
    return news
