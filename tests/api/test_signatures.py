"""What has been released stays. `released/` holds its signatures as stubs, and its flags."""

import inspect
import re
import shutil
from pathlib import Path

import click
import griffe
import pytest

import dtnotes as dt
import dtnotes.sklearn
from dtnotes._cli import main

from ..helpers import ROOT

RELEASED = Path(__file__).parent / "released"
RELEASED_KINDS = (
    "entropy gain gain_ratio gini id3 threshold pruning "
    "pruning_loss missing regression confusion adaboost boosting"
)


@pytest.fixture(scope="module")
def today():
    return griffe.load("dtnotes", search_paths=[ROOT], try_relative_path=False)


def breaks(stubs, today):
    """griffe's findings. An attribute's value is left out, since a stub has none."""
    found = griffe.find_breaking_changes(
        griffe.load("dtnotes", search_paths=[stubs], try_relative_path=False), today
    )
    return [each.explain() for each in found if each.kind != griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE]


def test_every_released_signature_is_still_there(today):
    assert breaks(RELEASED, today) == []


@pytest.mark.parametrize(
    ("released", "instead"),
    [("test_size=0.3", "test_size=0.2"), ("def id3(", "def id4("), ("seed=0", "sown=0")],
)
def test_a_break_is_found(released, instead, today, tmp_path):
    shutil.copytree(RELEASED, tmp_path / "stubs")
    stub = tmp_path / "stubs" / "dtnotes" / "__init__.pyi"
    stub.write_text(stub.read_text(encoding="utf-8").replace(released, instead), encoding="utf-8")
    assert breaks(tmp_path / "stubs", today)


@pytest.mark.parametrize("line", (RELEASED / "flags.txt").read_text(encoding="utf-8").splitlines())
def test_every_released_flag_is_still_taken(line):
    name, spellings, rest = re.fullmatch(
        r"dtnotes(?: (lab|solve|worksheet|mark))? (\S+) ?(.*)", line
    ).groups()
    command = main.get_command(click.Context(main), name) if name else main
    flags = {spelling: each for each in command.params for spelling in (*each.opts, *each.secondary_opts)}
    (flag,) = {flags[spelling] for spelling in spellings.split("/")}
    assert "..." not in rest or flag.multiple or flag.nargs == -1
    assert "(required)" in rest or not flag.required
    if isinstance(flag.type, click.Choice):
        assert set(rest.split()[0].split("|")) <= set(flag.type.choices)


def test_every_class_keeps_its_base():
    bases = {
        dt.TableError: ValueError,
        dt.TableWarning: UserWarning,
        dt.Calculation: dt.Working,
        dt.Report: dt.Working,
    }
    assert all(issubclass(kind, base) for kind, base in bases.items())


def test_every_released_kind_of_problem_is_still_there():
    assert set(RELEASED_KINDS.split()) <= set(dt.practice.KINDS)


def public_functions():
    for module in (dt, dt.figures, dt.widgets, dt.practice, dtnotes.sklearn):
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isclass(thing):
                members = inspect.getmembers(thing, inspect.isfunction)
                yield from (each for name, each in members if not name.startswith("_"))
            elif inspect.isfunction(thing):
                yield thing


def test_every_public_function_lists_its_arguments():
    ours = [each for each in public_functions() if each.__module__.startswith("dtnotes")]
    unlisted = {}
    for function in ours:
        sections = griffe.Docstring(inspect.getdoc(function) or "").parse("numpy", warnings=False)
        lists = [each.value for each in sections if each.kind is griffe.DocstringSectionKind.parameters]
        listed = {argument.name.lstrip("*") for arguments in lists for argument in arguments}
        lacking = set(inspect.signature(function).parameters) - listed - {"self"}
        if lacking:
            unlisted[function.__qualname__] = lacking
    assert dt.id3 in ours
    assert unlisted == {}
