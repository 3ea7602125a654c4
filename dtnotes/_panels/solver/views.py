"""A solution as the solver shows it, and as a link to its file."""

import base64
import html
import warnings
from collections.abc import Collection
from pathlib import PurePath

from dtnotes._api.dataset import table_of
from dtnotes._api.ensemble import Ensemble
from dtnotes._messages import Reader, plain, say
from dtnotes._panels.view import View
from dtnotes._render.html import escape
from dtnotes._render.pages import Part, TreePart
from dtnotes._render.pictures.painting import tree_picture
from dtnotes._solution import Solution, document
from dtnotes._solution.contents import is_short
from dtnotes._solution.formats import parts
from dtnotes._working.steps import Grid, Heading, Paragraph, Step

from .words import control_for


def _sections(solution: Solution, names: Collection[str]) -> list[Part]:
    """Some sections of a solution, in brief, with their advice naming the solver's controls."""
    for_all = say("solver.ask_for_all") if is_short(solution) else say("solve.ask_for_all")
    return parts(solution, False, Reader(control_for, for_all), names)


def _steps(solution: Solution, *names: str) -> list[Step]:
    """The same, with smaller headings than a page has."""
    steps: list[Step] = []
    for part in _sections(solution, names):
        if isinstance(part, Heading):
            steps.append(Heading(part.text, part.level + 1))
        elif isinstance(part, Step):
            steps.append(part)
    return steps


def working_view(solution: Solution) -> View:
    return View(_steps(solution, "growing", "given", "pruning", "rounds", "working"))


def answer_view(solution: Solution) -> View:
    """The answers to any questions, then the pictures of the trees beside the table and the rules."""
    drawn = [part for part in _sections(solution, ("tree", "trees")) if isinstance(part, TreePart)]
    questions = _steps(solution, "questions")
    grids = [step for step in questions if isinstance(step, Grid)]
    result = list[Step](grids[:1])
    final = solution.final
    if isinstance(final, Ensemble) and len(drawn) < len(final.weights):
        result.append(Paragraph(say("solver.first_trees", shown=len(drawn), n=len(final.weights))))
    tables = ("table", "validation", "test_table")
    scores = ("score", "counted_score", "test")
    steps = _steps(solution, *tables, "working", "rules", "importance", *scores) + questions
    steps += _steps(solution, "proximity")
    return View(steps, [tree_picture(each.sketch) for each in drawn], result)


def link_html(solution: Solution, suffix: str, full: bool) -> str:
    """A link that holds the whole file."""
    with warnings.catch_warnings(action="ignore"):  # they are on show already
        content = document(solution, suffix, full=full)
    table = PurePath(table_of(solution.tables.whole).name).stem
    words = [table, solution.recipe.algorithm, solution.recipe.method, "solution"]
    name = "-".join(word for word in words if word) + suffix
    address = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    label = escape(plain(say("solver.download", name=name)))
    return f'<a download="{html.escape(name)}" href="{address}">{label}</a>'
