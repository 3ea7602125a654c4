"""The solver's controls, one for each parameter of a solution that a student would want to set."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from io import StringIO

from dtnotes._messages import plain, say
from dtnotes._panels.elements import Element, Group, Menu, Note, TextBox, Tick
from dtnotes._render.html import escape
from dtnotes._solution import ALGORITHMS, PARAMETERS
from dtnotes._solution.parameters import COLUMN, COLUMNS, SWITCH, TREE, TREES, Given, Parameter, Stage, items
from dtnotes._solution.recipe import for_learner, for_pruning, takes_validation
from dtnotes._tables import Name

from .settings import SolverSettings, Typed, rivals
from .words import SET_BY, choice_of, example_of, label_of

_MOST_TICKS = 100
_ENCODINGS = ("utf-8", "utf-16", "gbk", "big5", "cp1252")


@dataclass(frozen=True)
class _Entry:
    """A line of a menu, and what it sets."""

    words: object
    given: Given


class Form:
    """The controls that list columns follow the table, and the rest follow the algorithm.

    Parameters
    ----------
    settings
        What the controls show and change.
    changed
        Called after each change.
    """

    def __init__(self, settings: SolverSettings, changed: Callable[[], None]) -> None:
        self._settings = settings
        self._changed = changed
        self.columns: Sequence[Name] = []
        # What the table itself suggests. These two menus show what is in force, chosen or not.
        self.usual_target: Name | None = None  # None while it cannot be read, or a target is chosen
        self.usual_algorithm = "id3"

    @property
    def algorithm(self) -> str:
        return str(self._settings.values.get("algorithm", self.usual_algorithm))

    def given(self, *stages: Stage) -> Given:
        """What is set for these stages, apart from what does not apply, and so is out of sight."""
        names = {each.name for each in PARAMETERS.values() if each.stage in stages and self.applies(each)}
        return self._settings.given(names)

    def elements(self, stage: Stage) -> list[Element]:
        parameters = [each for each in PARAMETERS.values() if each.stage == stage and each.name not in SET_BY]
        return [self._element(parameter) for parameter in parameters if self.applies(parameter)]

    def applies(self, parameter: Parameter) -> bool:
        """Whether it is a setting of the algorithm and the pruning method that are chosen."""
        if parameter.stage in ("reading", "writing") or parameter.name == "algorithm":
            return True
        if parameter.name == "predict":  # a table can hold such rows itself
            return self.algorithm in ("given_tree", "given_ensemble")
        is_one_tree = not ALGORITHMS[self.algorithm].is_ensemble
        if parameter.name == "prune":
            return is_one_tree
        method = None
        if is_one_tree:
            method = self._settings.values.get("prune")
        if parameter.name == "validation_rows":
            return takes_validation(self.algorithm, method)
        return for_learner(parameter, self.algorithm) or for_pruning(parameter, method)

    def _set(self, name: str, given: Given) -> None:
        self._settings.change([name], given)
        if self._settings.values.get("criterion") not in ALGORITHMS[self.algorithm].criteria:
            self._settings.change(["criterion"], {})
        self._changed()

    def _element(self, parameter: Parameter) -> Element:
        entries = self._entries(parameter)
        if entries is not None:
            return self._menu(parameter.name, entries)
        if parameter.kind is SWITCH:
            return self._switch(parameter.name)
        if parameter.kind is COLUMNS and parameter.stage == "reading":
            return self._ticks(parameter.name)
        return self._box(parameter)

    def _entries(self, parameter: Parameter) -> list[_Entry] | None:
        """The lines of a parameter's menu, or None if it has another kind of control."""
        name = parameter.name
        detected = _Entry(say("solver.detected"), {})
        columns = [_Entry(column, {name: column}) for column in self.columns]
        if name == "target":
            return self._targets(columns)
        if name == "algorithm":
            return [self._algorithm_entry(each) for each in parameter.choices]
        if name == "index":
            return [detected, _Entry(say("solver.none"), {"no_index": True}), *columns]
        if name == "header":
            is_header = _Entry(say("solver.is_header"), {"header": True})
            return [detected, is_header, _Entry(say("solver.is_data"), {"no_header": True})]
        if name == "encoding":
            return [detected, *(_Entry(each, {name: each}) for each in _ENCODINGS)]
        if parameter.kind is COLUMN:
            return [_Entry(say("solver.none"), {}), *columns]
        if parameter.choices:
            return self._choices(parameter)
        return None

    def _choices(self, parameter: Parameter) -> list[_Entry]:
        """A line that leaves the parameter unset, and then one for each of its choices."""
        name = parameter.name
        choices = parameter.choices
        if name == "criterion":
            choices = ALGORITHMS[self.algorithm].criteria
        unset = say("solver.none") if name == "prune" else say("solver.usual")
        return [_Entry(unset, {}), *(_Entry(choice_of(name, each), {name: each}) for each in choices)]

    def _targets(self, columns: list[_Entry]) -> list[_Entry]:
        if self.usual_target is None:
            return [*columns, _Entry(say("solver.detected"), {})]
        usual = _Entry(self.usual_target, {})
        if self.usual_target not in self.columns:  # columns of counts make up a target
            return [*columns, usual]
        return [usual if entry.words == self.usual_target else entry for entry in columns]

    def _algorithm_entry(self, algorithm: str) -> _Entry:
        given = {} if algorithm == self.usual_algorithm else {"algorithm": algorithm}
        return _Entry(choice_of("algorithm", algorithm), given)

    def _menu(self, name: str, entries: list[_Entry]) -> Menu:
        chosen = self._settings.given(rivals([name]))
        if name == "algorithm":
            chosen = self._algorithm_entry(self.algorithm).given
        if chosen not in [entry.given for entry in entries]:  # as while the table cannot be read
            entries = [*entries, _Entry(chosen[name], chosen)]
        position = [entry.given for entry in entries].index(chosen)
        options = [plain(entry.words) for entry in entries]
        return Menu(name, plain(label_of(name)), options, position, partial(self._choose, name, entries))

    def _choose(self, name: str, entries: list[_Entry], position: int) -> None:
        self._set(name, entries[position].given)

    def _switch(self, name: str) -> Tick:
        def switch(is_on: bool) -> None:
            self._set(name, {name: True} if is_on else {})

        return Tick(name, plain(label_of(name)), name in self._settings.values, switch)

    def _ticks(self, name: str) -> Group:
        """A box to tick for each column. In a list, JupyterLab would keep the arrow keys for itself."""
        ticked = items(self._settings.values.get(name, []), self.columns)

        def tick(column: str, is_ticked: bool) -> None:
            columns = [each for each in ticked if each != column]
            if is_ticked:
                columns.append(column)
            self._set(name, {name: columns} if columns else {})

        elements: list[Element] = [Note(f"{name}-label", f"<strong>{escape(plain(label_of(name)))}</strong>")]
        offered = dict.fromkeys([*map(str, self.columns[:_MOST_TICKS]), *ticked])
        for position, column in enumerate(offered):
            elements.append(Tick(f"{name}-{position}", column, column in ticked, partial(tick, column)))
        return Group(name, elements, "ticks")

    def _box(self, parameter: Parameter) -> TextBox:
        name = parameter.name

        def enter(text: str) -> None:
            self._set(name, {name: Typed(text)} if text.strip() else {})

        label = plain(label_of(name))
        text = as_typed(self._settings.values.get(name, ""))
        if parameter.kind in (TREE, TREES):
            return TextBox(name, label, text, enter, example_of(name), "full", lines=5, is_live=True)
        is_long = parameter.kind.many or parameter.kind.is_long
        return TextBox(name, label, text, enter, example_of(name), "long" if is_long else "short")


def as_typed(value: object) -> str:
    """What a box shows for its value, which may have come from an answer.

    >>> as_typed(["sky", "wind, at noon"])
    'sky,"wind, at noon"'
    """
    if isinstance(value, Typed):
        return value.text
    if isinstance(value, dict):
        return "; ".join(f"{column}={as_typed(values)}" for column, values in value.items())
    if isinstance(value, list | tuple):
        line = StringIO()
        csv.writer(line, lineterminator="").writerow(value)
        return line.getvalue()
    return str(value)
