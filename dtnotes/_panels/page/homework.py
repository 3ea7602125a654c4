"""The solver as a page: opened from a link, with the whole solution or a check of one's own work."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeGuard

from dtnotes._messages import InputError, Reader, message_of, plain, say
from dtnotes._panels.elements import Element, Group, Menu, Note, Tick
from dtnotes._panels.panel import Screen
from dtnotes._panels.solver.settings import SolverSettings
from dtnotes._panels.solver.words import control_for, notice_html
from dtnotes._panels.view import View
from dtnotes._render.html import HtmlWriter
from dtnotes._render.pages import Part, html_body
from dtnotes._solution import PARAMETERS, Solution, Tables, tables_for
from dtnotes._solution.contents import is_short
from dtnotes._solution.formats import parts
from dtnotes._tables.loading import is_built_in
from dtnotes._working.steps import Heading

from .address import EMPTY, SolverLink, check_size, fragment_of, left_out, pairs_for
from .limited import LimitedSolver
from .own_answer import OwnAnswer

_ANSWERS = ("tree", "questions")  # the sections that a reader comes for


def _is_section_heading(part: Part) -> TypeGuard[Heading]:
    return isinstance(part, Heading) and bool(part.anchor) and not part.level


def _answers_first(every: Sequence[Part]) -> list[Part]:
    """On a screen, the tree and the predictions would otherwise lie many pages down."""
    answers: list[Part] = []
    rest: list[Part] = []
    section = rest
    for part in every:
        if _is_section_heading(part):
            section = answers if part.anchor in _ANSWERS else rest
        section.append(part)
    return answers + rest


def solution_html(solution: Solution, full: bool) -> str:
    """What `dtnotes solve` writes, with the answers first, and its advice naming the page's controls."""
    inline = HtmlWriter().inline
    every = _answers_first(parts(solution, full, Reader(control_for, say("page.ask_for_all"))))
    top = f'<p class="solution-title">{inline(solution.title)}</p>'
    sections = [part for part in every if _is_section_heading(part)]
    if len(sections) > 1:
        links = " ".join(f'<a href="#{section.anchor}">{inline(section.text)}</a>' for section in sections)
        top += f"\n<nav>{links}</nav>"
    body = html_body(every).replace('<div class="tree">', '<div class="tree sideways">')
    return f'<div class="solution">{top}\n\n{body}</div>'


class Homework(LimitedSolver):
    """It starts as the `fragment` of an address says, and `fragment()` gives the present one."""

    def __init__(self, fragment: str = "", is_held: bool = False) -> None:
        self._about_the_link: list[object] = []
        try:
            link = SolverLink.of(fragment)
        except InputError as error:
            link = SolverLink(table=EMPTY)
            self._about_the_link.append(message_of(error))
        self.is_held = is_held
        self._full = link.full
        self._was_in_full = False
        self._is_checking = link.is_checking
        self._own_answer = OwnAnswer()
        self._solution_html = ""
        super().__init__(link.table, SolverSettings(link.values))

        unused = [PARAMETERS[name].flag for name in link.values if not self._is_in_force(name)]
        if link.not_understood or unused:
            self._about_the_link.append(left_out([*link.not_understood, *unused]))
        self._outcome.messages[:0] = self._about_the_link
        self.screen = self.draw()

    def fragment(self) -> str | None:
        """None if the table cannot go in a link: it was uploaded, or it is too long."""
        table = self._source if is_built_in(self._source) else self._text
        if not isinstance(table, str) or not (table or isinstance(self._source, str)):
            return None
        values = {name: value for name, value in self._settings.values.items() if self._is_in_force(name)}
        pairs = [("table", table), *pairs_for(values)]
        if self._full is not None:
            pairs.append(("full" if self._full else "brief", "1"))
        if self._is_checking:
            pairs.append(("view", "check"))
        return fragment_of(pairs)

    def _is_in_force(self, name: str) -> bool:
        """A table of validation rows, which only a link can give, applies where their labels would."""
        return self._form.applies(PARAMETERS["validation_rows" if name == "validation" else name])

    def _start_clean(self) -> None:
        super()._start_clean()
        self._full = None

    def _read(self) -> Tables:
        tables = super()._read()
        values = self._settings.values
        if "validation" not in values or "validation_rows" in values or not self._is_in_force("validation"):
            return tables
        check_size(values["validation"])
        return tables_for(self._source, {**self._outcome.reading, "validation": values["validation"]})

    def _is_in_full(self, solution: Solution) -> bool:
        return is_short(solution) if self._full is None else self._full

    def _view_of(self, solution: Solution) -> View:
        """A view has no place for a whole page, which therefore stands below as a note."""
        self._was_in_full = self._is_in_full(solution)
        self._solution_html = solution_html(solution, self._was_in_full)
        return View([])

    def _choose_view(self, position: int) -> None:
        self._is_checking = position == 1

    def _choose_full(self, is_full: bool) -> None:
        self._full = is_full
        self._solve()

    def _output(self) -> Group:
        views = [plain(say("page.whole_solution")), plain(say("page.check_mine"))]
        tabs = Menu("view", "", views, int(self._is_checking), self._choose_view, as_tabs=True)
        return Group("output", [tabs])

    def draw(self) -> Screen:
        screen = super().draw()
        solution = self._outcome.solution
        if solution is None:
            return replace(
                screen, below=[Note("no-solution", notice_html(say("solver.nothing_to_download")))]
            )
        if self._is_checking:
            return replace(screen, below=self._own_answer.elements(solution))
        writing: list[Element] = [
            *self._form.elements("writing"),
            Tick("full", plain(say("page.full")), self._was_in_full, self._choose_full),
            *self._downloading(),
        ]
        return replace(screen, below=[Group("writing", writing), Note("solution", self._solution_html)])
