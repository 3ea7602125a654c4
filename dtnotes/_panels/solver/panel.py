"""The solver's state: the table that came in last, the settings, and what came of them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeGuard

from dtnotes._api.dataset import Dataset
from dtnotes._messages import Joined, Option, Reader, message_of, plain, say
from dtnotes._panels.elements import Button, Element, FilePicker, Group, Menu, Note, TextBox, Tick
from dtnotes._panels.panel import Panel, Screen
from dtnotes._panels.view import View
from dtnotes._render.html import escape
from dtnotes._solution import ALGORITHMS, FORMATS, PARAMETERS, Solution, Tables, recipe_for, solve, tables_for
from dtnotes._solution.choices import as_parameters
from dtnotes._solution.contents import is_short
from dtnotes._solution.parameters import Given
from dtnotes._solution.reading import LAYOUT, as_grid, cells_of, load_options
from dtnotes._solution.recipe import usual_algorithm
from dtnotes._tables import Name, TableError, built_in_title
from dtnotes._tables.errors import Choice
from dtnotes._tables.loading import Source, Upload, is_built_in
from dtnotes._tables.raw import Options, RawTable
from dtnotes._tables.read import File
from dtnotes._tables.read.built_in import BUILT_IN
from dtnotes._working.steps import Heading, Paragraph

from .as_read import editable
from .form import Form
from .pasted import Pasted, lines_differ
from .question import Readings
from .settings import SolverSettings
from .views import answer_view, link_html, working_view
from .words import control_for, notice_html, setting_of

# Of a table that is edited in the box.
_MOST_CELLS = 50_000
_MOST_BYTES = 250_000


@dataclass
class _Outcome:
    """How far solving got. A change to the table or to any setting starts a new one."""

    reading: Given = field(default_factory=dict)  # the options that the table is read with
    cells: RawTable | None = None
    solution: Solution | None = None
    view: View = field(default_factory=lambda: View([]))
    refusal: object = None
    question: Readings | None = None
    messages: list[object] = field(default_factory=list)
    link: str = ""  # as HTML


def _is_text(source: object) -> TypeGuard[str]:
    return isinstance(source, str) and ("\n" in source or "\r" in source)


class Solver(Panel):
    """Paste or upload a table, and see it worked through. It starts with `source`, or else an example."""

    suffixes: Sequence[str] = tuple(FORMATS)  # of the files that it offers

    def __init__(
        self, source: "Dataset | Source | None" = None, settings: SolverSettings | None = None
    ) -> None:
        if source is None:
            source = plain(say("solver.example"))
        self._source = source
        self._text = ""
        self._pasted: Pasted | None = None
        if _is_text(source) and source.strip():
            self._text = source
            self._pasted = Pasted.of(source)
        self._settings = settings or SolverSettings()
        self._form = Form(self._settings, self._solve)
        self._last_columns: list[Name] = []  # of the last reading that gave any
        self._is_unfolded = False
        self._shows_working = False
        self._suffix = self.suffixes[0]
        self._solve()
        super().__init__(say("solver.about"))

    def still(self) -> View:
        """With no controls beside it, a view must give its own reason."""
        outcome = self._outcome
        if outcome.refusal is None:
            return outcome.view
        return replace(outcome.view, result=[Paragraph(outcome.refusal)])

    # Taking a table

    def _paste(self, text: str) -> None:
        if text.strip():  # an empty box may be about to get the same table again
            self._note_table(Pasted.of(text))
        if lines_differ(self._text, text, self._outcome.reading.get("skip", ())):
            self._settings.change(["skip"], {})  # or another row would be left out
        self._put_in_the_box(text)
        self._solve()

    def _note_table(self, pasted: Pasted) -> None:
        before = self._pasted
        if before is None or not before.is_same_table(pasted):
            self._start_clean()
        elif pasted.names is None:
            pasted = replace(pasted, names=before.names)
        self._pasted = pasted

    def _put_in_the_box(self, text: str) -> None:
        self._text = text
        self._source = text + "\n"  # with no line break, it would be taken for a path

    def _take(self, source: Upload | str) -> None:
        self._start_clean()
        self._source = source
        self._text = ""
        self._pasted = None
        self._solve()

    def _take_built_in(self, position: int) -> None:
        if position > 0:
            self._take(list(BUILT_IN)[position - 1])

    def _start_clean(self) -> None:
        self._settings.clear()
        self._last_columns = []

    def _edit_as_read(self) -> None:
        """Go on from the table as text. With no edit, the text gives the same table."""
        cells = self._outcome.cells
        too_long = say("solver.too_long_to_edit", limit=f"{_MOST_CELLS:,}")
        if cells is None:
            self._edit_the_file(too_long)
        elif len(cells.rows) * len(cells.columns) > _MOST_CELLS:
            self._outcome.messages.append(too_long)
        else:
            self._edit_the_cells(cells)

    def _edit_the_cells(self, cells: RawTable) -> None:
        written = editable(self._source, cells, self._settings)
        if written is None:
            self._edit_the_file(say("solver.cannot_edit"))
            return
        self._settings.change(LAYOUT, {})
        self._settings.take_declared(written.roles)
        self._edit(written.text)

    def _edit_the_file(self, excuse: object) -> None:
        """An upload goes into the box as it is. Text is there already, and anything else gets the excuse."""
        source = self._source
        if _is_text(source):
            return
        if not isinstance(source, Upload) or len(source.content) > _MOST_BYTES:
            self._outcome.messages.append(excuse)
            return
        options = Options(encoding=self._settings.values.get("encoding"))
        try:
            text = File(source.content, source.name, options).text
        except ValueError:
            if self._outcome.cells is not None:  # or the message beside the box says why already
                self._outcome.messages.append(excuse)
            return
        self._edit(text)

    def _edit(self, text: str) -> None:
        self._put_in_the_box(text)
        self._pasted = Pasted.of(text)
        self._solve()

    # Solving

    def _solve(self) -> None:
        outcome = _Outcome()
        self._outcome = outcome
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                solution = self._grown(self._read())
                outcome.view = self._view_of(solution)
                outcome.solution = solution
            except ValueError as error:
                self._refuse(error)
        for warning in caught:
            if isinstance(warning.message, Warning):
                advice = say("solve.warning", warning=message_of(warning.message))
                outcome.messages.append(Reader(control_for).words(advice))

    def _press_solve(self) -> None:
        """A click anywhere sends what was typed in the small boxes, so the button need do nothing more."""

    def _is_empty(self) -> bool:
        return _is_text(self._source) and not self._source.strip()

    def _read(self) -> Tables:
        """Whether or not the table can be read, the controls then suit it."""
        form = self._form
        outcome = self._outcome
        form.columns = []
        form.usual_target = None
        algorithm = ALGORITHMS[form.algorithm]
        if self._is_empty() and "data" not in algorithm.needs:
            return tables_for(None, {})
        if "data" not in algorithm.takes:
            outcome.messages.append(say("solver.no_table_needed"))
            return tables_for(None, {})
        outcome.reading = form.given("reading")
        outcome.cells = cells_of(self._source, outcome.reading)
        form.columns = [name for name in outcome.cells.names if name != ""]

        self._settings.forget_columns(set(self._last_columns) - set(form.columns))
        self._last_columns = list(form.columns)
        outcome.reading = form.given("reading")
        tables = tables_for(self._source, outcome.reading)
        if "target" not in outcome.reading:
            form.usual_target = tables.whole.target
        form.usual_algorithm = usual_algorithm(tables.whole)
        return tables

    def _grown(self, tables: Tables) -> Solution:
        """A tree that cannot be pruned yet is left unpruned, with a message."""
        growing = self._form.given("writing", "growing")
        try:
            given = {**growing, **self._form.given("pruning")}
            held_out = tables.holding_out(given.get("validation_rows", ()))
            return solve(held_out, recipe_for(held_out, given))
        except ValueError as error:
            if ALGORITHMS[self._form.algorithm].is_ensemble:
                raise
            unpruned = solve(tables, recipe_for(tables, growing))  # fails too, unless pruning is at fault
            message = say("solver.not_pruned", error=message_of(error))
            self._outcome.messages.append(Reader(control_for).words(message))
            return unpruned

    def _refuse(self, error: ValueError) -> None:
        outcome = self._outcome
        if isinstance(error, TableError) and error.choices:
            outcome.refusal = Reader(control_for).words(say("solver.question", error=message_of(error)))
            outcome.question = Readings(error.choices, load_options(outcome.reading), self._answer)
        else:
            outcome.refusal = Reader(self._revealed).words(say("solver.error", error=message_of(error)))
        if outcome.cells is not None and "data" not in ALGORITHMS[self._form.algorithm].needs:
            outcome.messages.append(say("solver.tree_alone"))
        if outcome.cells is not None:
            outcome.view = View([Heading(say("solver.as_read")), as_grid(outcome.cells)])

    def _revealed(self, option: Option) -> object:
        """The name of a control that an error advises. If it is folded away, it is brought out."""
        parameter = PARAMETERS.get(option.name)
        if parameter is not None and parameter.stage == "reading" and parameter.name != "target":
            self._is_unfolded = True
        return control_for(option)

    def _answer(self, choice: Choice, words: str) -> None:
        self._settings.answer(words, as_parameters(choice))
        self._solve()

    def _undo_answer(self) -> None:
        self._settings.undo_answer()
        self._solve()

    # Showing

    def _view_of(self, solution: Solution) -> View:
        return working_view(solution) if self._shows_working else answer_view(solution)

    def _is_in_full(self, solution: Solution) -> bool:
        return is_short(solution)

    def _unfold(self, is_unfolded: bool) -> None:
        self._is_unfolded = is_unfolded

    def _choose_view(self, position: int) -> None:
        self._shows_working = position == 1
        self._solve()

    def _choose_format(self, position: int) -> None:
        self._suffix = self.suffixes[position]
        self._make_file()

    def _make_file(self) -> None:
        outcome = self._outcome
        if outcome.solution is None:
            outcome.link = escape(plain(say("solver.nothing_to_download")))
        else:
            outcome.link = link_html(outcome.solution, self._suffix, self._is_in_full(outcome.solution))

    def draw(self) -> Screen:
        above = [
            self._box_and_messages(),
            self._sources(),
            *self._reading_controls(),
            self._in_force(),
            Group("growing", self._form.elements("growing")),
            Group("pruning", self._form.elements("pruning")),
            self._output(),
        ]
        return Screen(above, self._outcome.view)

    def _reading_controls(self) -> list[Group]:
        """How the table is read. A question that goes without a table has none of these."""
        roles: list[Element] = []
        folded: list[Element] = []
        if not self._goes_without_a_table():
            target, *others, test_rows = self._form.elements("reading")
            # A box to tick, since an accordion cannot be opened from the keyboard.
            unfold = Tick("unfold", plain(say("solver.more")), self._is_unfolded, self._unfold)
            edit = Button("edit", plain(say("solver.edit")), self._edit_as_read)
            roles = [target, test_rows, unfold, edit]
            if self._is_unfolded:
                folded = others
        return [Group("roles", roles), Group("reading", folded, "folded")]

    def _goes_without_a_table(self) -> bool:
        algorithm = ALGORITHMS[self._form.algorithm]
        if "data" not in algorithm.takes:
            return True
        has_rows = not self._is_empty() or "validation" in self._settings.values
        return "data" not in algorithm.needs and not has_rows

    def _placeholder(self) -> object:
        algorithm = ALGORITHMS[self._form.algorithm]
        if "data" not in algorithm.takes:
            return say("solver.table_unused")
        if isinstance(self._source, Upload):
            return say("solver.uploaded", name=self._source.name)
        if self._goes_without_a_table():
            return say("solver.table_optional")
        return say("solver.paste")

    def _box_and_messages(self) -> Group:
        """Beside the table, messages are in sight and move no control as they come and go."""
        placeholder = plain(self._placeholder())
        # It is live. Otherwise the link could still be clicked for the table before.
        box = TextBox("table", "", self._text, self._paste, placeholder, "full", lines=7, is_live=True)

        outcome = self._outcome
        messages = list(outcome.messages)
        if outcome.refusal is not None:
            messages.insert(0, outcome.refusal)
        aside: list[Element] = []
        if messages:
            aside.append(Note("messages", "".join(dict.fromkeys(map(notice_html, messages)))))
        if outcome.question is not None:
            aside += outcome.question.elements()
        if self._settings.answers:
            label = say("solver.undo_answer", choice=self._settings.answers[-1].words)
            aside.append(Button("undo-answer", plain(label), self._undo_answer))
        return Group("pasting", [box, Group("aside", aside, "aside")])

    def _sources(self) -> Group:
        titles = [plain(say("solver.no_table")), *(plain(built_in_title(name)) for name in BUILT_IN)]
        position = 0
        if is_built_in(self._source):
            position = 1 + BUILT_IN.index(str(self._source))
        elements: list[Element] = [
            Button("solve", plain(say("solver.solve")), self._press_solve),
            FilePicker("upload", plain(say("solver.upload")), self._take),
            Menu("built-in", plain(say("solver.table")), titles, position, self._take_built_in),
        ]
        return Group("sources", elements)

    def _in_force(self) -> Group:
        """The reading options are named even while their controls are folded away."""
        elements: list[Element] = []
        chosen = [
            setting_of(name, value) for name, value in self._outcome.reading.items() if name != "target"
        ]
        if chosen:
            said = say("solver.in_force", settings=Joined(chosen, say("solver.semicolon")))
            elements.append(Note("chosen", notice_html(said)))
        return Group("in-force", elements)

    def _output(self) -> Group:
        views = [plain(say("solver.answer")), plain(say("solver.working"))]
        elements: list[Element] = [
            Menu("view", "", views, int(self._shows_working), self._choose_view, as_tabs=True),
            *self._form.elements("writing"),
            *self._downloading(),
        ]
        return Group("output", elements)

    def _downloading(self) -> list[Element]:
        position = self.suffixes.index(self._suffix)
        return [
            Menu("format", plain(say("solver.format")), self.suffixes, position, self._choose_format),
            Button("make-file", plain(say("solver.make_file")), self._make_file),
            Note("link", self._outcome.link),
        ]
