"""The solver's controls, one for each parameter of a solution that a student would want to set."""

import html
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets

from dtnotes._engine.criteria import CRITERIA
from dtnotes._messages import Option, plain, say
from dtnotes._render.html import escape
from dtnotes._solution import ALGORITHMS, PARAMETERS
from dtnotes._solution.nested import parsed_tree
from dtnotes._solution.parameters import COLUMN, COLUMNS, SWITCH, TREE, Given, Parameter, parameter_for
from dtnotes._solution.recipe import for_learner, for_pruning, takes_validation
from dtnotes._tables import Name

from ._panel import checkbox, dropdown, labelled, offer

_MOST_TICKS = 100
_ENCODINGS = ("utf-8", "utf-16", "gbk", "big5", "cp1252")
# Parameters that are set by the control of another.
_SET_BY = {"no_index": "index", "no_header": "header", "validation": "validation_rows"}

# The server drops a message of over 10 MiB with no word to either side, and the button then waits for ever
# for an answer. So only the browser can refuse the file. The button's <input> is not in the page, and is
# met by standing in for its `click` during a click on the button.
_GUARD = """
const box = this.closest(".dtnotes-upload"), refusal = box.querySelector("[role=alert]");
const check = event => {
  refusal.hidden = ![...event.target.files].some(file => file.size > LIMIT);
  if (!refusal.hidden) { event.stopImmediatePropagation(); event.target.value = ""; }
};
box.addEventListener("click", () => {
  const inputs = HTMLInputElement.prototype, click = HTMLElement.prototype.click;
  inputs.click = function () { this.addEventListener("change", check, true); click.call(this); };
  setTimeout(() => delete inputs.click);
}, true);
"""
_MEGABYTES = 10


@dataclass(frozen=True)
class Field:
    """A control. `given` reads it, and `reset` restores its default, for a table with these columns."""

    control: Any
    given: Callable[[], Given]
    reset: Callable[[Sequence[Name]], None]
    lists_columns: bool = False


def label_of(name: str) -> object:
    return say(f"solver.{_SET_BY.get(name, name)}")


def choice_of(name: str, value: str) -> object:
    """How a menu shows one of a parameter's choices."""
    if name == "algorithm":
        return ALGORITHMS[value].title
    if name == "prune":
        return say(f"pruning.{value}_title")
    return say(f"criteria.{value}_name" if value in CRITERIA else f"solver_choices.{value}")


def setting_of(name: str, value: object) -> object:
    """A control's label with what it is set to, as in "ignore: name, town"."""
    parameter = PARAMETERS[name]
    if name == "header":
        value = say("solver.is_header")
    elif parameter.kind is SWITCH:
        return say(f"solver.{name}")
    elif isinstance(value, dict):
        value = list(value)
    shown = choice_of(name, str(value)) if value in parameter.choices else value
    return say("solver.setting", label=label_of(name), value=shown)


def control_for(option: Option) -> object:
    """How a message names the control for one of Python's arguments."""
    parameter = parameter_for(option.name, option.value)
    if parameter is None:
        return option
    name = parameter.name
    return say(
        "solver.control", label=label_of(name) if option.value is None else setting_of(name, option.value)
    )


def _menu(
    name: str, first: Mapping[str, tuple[object, Given]], choices: Iterable[tuple[object, str]] | None
) -> Field:
    """A dropdown of `first` (entries with their words and what they give), then `choices` or the columns."""
    menu = dropdown(label_of(name), [])
    fixed = list(choices or ())

    def reset(columns: Sequence[Name]) -> None:
        rest = fixed if choices is not None else [(str(each), each) for each in columns]
        offer(menu, [*((words, key) for key, (words, _) in first.items()), *rest])
        menu.index = 0 if menu.options else None

    def given() -> Given:
        if menu.index is None:
            return {}
        return list(first.values())[menu.index][1] if menu.index < len(first) else {name: menu.value}

    return Field(menu, given, reset, lists_columns=choices is None)


class _Ticks(ipywidgets.Box, ipywidgets.ValueWidget):  # type: ignore[misc]
    """A box to tick for each column. In a list, JupyterLab would keep the arrow keys for itself."""

    def __init__(self, label: object) -> None:
        super().__init__(value=(), layout={"flex_flow": "row wrap", "grid_gap": "0 1em", "width": "100%"})
        self._label = ipywidgets.HTML(f"<strong>{escape(plain(label))}</strong>")

    def offer(self, names: Sequence[Name]) -> None:
        boxes = {str(name): checkbox(name) for name in names[:_MOST_TICKS]}

        def ticked(change: object) -> None:
            self.value = tuple(name for name, box in boxes.items() if box.value)

        for box in boxes.values():
            box.observe(ticked, "value")
        self.children, self.value, self._boxes = [self._label, *boxes.values()], (), boxes

    def tick(self, names: Iterable[Name]) -> None:
        for name in self._boxes.keys() & map(str, names):
            self._boxes[name].value = True


def _plain_field(parameter: Parameter, control: Any, read: Callable[[Any], object]) -> Field:
    """A control that gives nothing while it is empty, and otherwise what `read` makes of its value."""
    empty = control.value

    def given() -> Given:
        value = control.value.strip() if isinstance(control.value, str) else control.value
        return {parameter.name: read(value)} if value else {}

    return Field(control, given, lambda columns: setattr(control, "value", empty))


def _text(parameter: Parameter) -> Field:
    kind = parameter.kind
    box = ipywidgets.Text(
        continuous_update=False,
        placeholder=plain(say(f"solver_examples.{parameter.name}")),
        layout={"width": "auto", "max_width": "98%"},
        **labelled(label_of(parameter.name)),
    )
    box.add_class("dtnotes-long" if kind.many else "dtnotes-short")
    # A semicolon does what repeating a flag does.
    return _plain_field(
        parameter, box, lambda typed: parameter.value_of(re.split("[;；]", typed) if kind.many else typed)
    )


def _tree_box(parameter: Parameter) -> Field:
    example = {
        plain(say("solver_examples.feature")): {
            plain(say("solver_examples.value")): plain(say("solver_examples.label")),
            "…": "…",
        }
    }
    box = ipywidgets.Textarea(
        placeholder=json.dumps(example, ensure_ascii=False),
        rows=3,
        layout={"width": "99%"},
        **labelled(label_of(parameter.name)),
    )
    return _plain_field(parameter, box, parsed_tree)


def _field(parameter: Parameter) -> Field:
    name, kind = parameter.name, parameter.kind
    detected: dict[str, tuple[object, Given]] = {"": (say("solver.detected"), {})}
    if name == "index":
        return _menu(name, detected | {"none": (say("solver.none"), {"no_index": True})}, None)
    if name == "header":
        chosen = {
            "yes": (say("solver.is_header"), {"header": True}),
            "no": (say("solver.is_data"), {"no_header": True}),
        }
        return _menu(name, detected | chosen, ())
    if name == "encoding":
        return _menu(name, detected, [(each, each) for each in _ENCODINGS])
    # Two controls always show what is in force, and so have no empty entry.
    empty = say("solver.none" if kind is COLUMN or name == "prune" else "solver.usual")
    first: dict[str, tuple[object, Given]] = {} if name in ("target", "algorithm") else {"": (empty, {})}
    if parameter.choices:
        return _menu(name, first, [(choice_of(name, each), each) for each in parameter.choices])
    if kind is COLUMN:
        return _menu(name, first, None)
    if kind is SWITCH:
        return _plain_field(parameter, checkbox(label_of(name)), bool)
    if kind is COLUMNS and parameter.stage == "reading":
        ticks = _Ticks(label_of(name))
        return Field(ticks, lambda: {name: list(ticks.value)} if ticks.value else {}, ticks.offer, True)
    return _tree_box(parameter) if kind is TREE else _text(parameter)


def show(control: Any, is_shown: bool) -> None:
    control.layout.display = None if is_shown else "none"


class Form:
    """All the controls. Those that list columns follow the table, and the rest the algorithm."""

    def __init__(self) -> None:
        self._fields = {name: _field(each) for name, each in PARAMETERS.items() if name not in _SET_BY}
        self._usual: dict[str, object] = {"algorithm": "id3"}  # what the table itself suggests
        self._header: Sequence[Name] = ()
        self._last: tuple[Sequence[Name], Given] = (), {}  # the header before this one, and its choices
        self.reset(self._fields)

    def __getitem__(self, name: str) -> Any:
        return self._fields[name].control

    def controls(self, stage: str) -> list[Any]:
        return [self[name] for name in self._fields if PARAMETERS[name].stage == stage]

    def values(self) -> list[object]:
        return [self[name].value for name in self._fields]

    def given(self, *stages: str) -> Given:
        """What is set on the controls of these stages, apart from those that do not apply, and are hidden."""
        given: dict[str, Any] = {}
        for name, field in self._fields.items():
            if PARAMETERS[name].stage in stages and field.control.layout.display != "none":
                given |= field.given()
        return {name: value for name, value in given.items() if (name, value) not in self._usual.items()}

    def reset(self, names: Iterable[str]) -> None:
        for name in names:
            self._fields[name].reset(self._header)

    def clear(self) -> None:
        """Forget everything but the algorithm."""
        self._header, self._last = (), ((), {})
        self.reset(self._fields.keys() - {"algorithm"})

    def choose(self, choices: Given) -> None:
        """Set controls that list columns. A column that is not on offer is passed over."""
        for name, chosen in choices.items():
            if isinstance(self[name], _Ticks):
                self[name].tick(chosen)
            elif any(chosen == value for _, value in self[name].options):
                self[name].value = chosen

    def suggest(self, name: str, usual: object) -> None:
        """Show the target or algorithm that the table suggests, unless the student has chosen another."""
        if self[name].value == self._usual.get(name):
            if all(usual != value for _, value in self[name].options):  # columns of counts make up a target
                offer(self[name], [*self[name].options, (usual, usual)])
            self[name].value = self._usual[name] = usual

    def insist(self, name: str) -> None:
        """Take what a control shows as the student's choice, even if the table suggested it."""
        self._usual[name] = None

    def offer_columns(self, header: Sequence[Name]) -> None:
        """Choices stand as long as the header does, and outlast a moment in which the table is unreadable."""
        if list(header) == list(self._header):
            return
        listing = [name for name, field in self._fields.items() if field.lists_columns]
        if self._header:
            chosen = {name: self[name].value for name in listing}
            self._last = (
                self._header,
                {name: each for name, each in chosen.items() if (name, each) not in self._usual.items()},
            )
        self._header = header
        self.reset(listing)
        self["target"].value = self._usual["target"] = header[-1] if header else None
        if header == self._last[0]:
            self.choose(self._last[1])

    def offer_settings(self) -> None:
        """Show the settings of the algorithm and the pruning method that are chosen, and no others."""
        algorithm = self["algorithm"].value
        is_one_tree = not ALGORITHMS[algorithm].is_ensemble
        method = self["prune"].value if self["prune"].value and is_one_tree else None
        others = {
            "algorithm": True,
            "prune": is_one_tree,
            "validation_rows": takes_validation(algorithm, method),
        }
        for name in self._fields:
            parameter = PARAMETERS[name]
            is_setting = for_learner(parameter, algorithm) or for_pruning(parameter, method)
            show(self[name], others.get(name, is_setting or parameter.stage in ("reading", "writing")))
        criteria = [(choice_of("criterion", each), each) for each in ALGORITHMS[algorithm].criteria]
        offer(self["criterion"], [(say("solver.usual"), ""), *criteria])


def guarded(upload: Any) -> Any:
    """An upload button, with the message that takes the place of a file that is too large to send."""
    script = html.escape(_GUARD.replace("LIMIT", str(_MEGABYTES * 10**6)))
    refusal = escape(plain(say("solver.too_large", limit=_MEGABYTES)))
    guard = ipywidgets.HTML(
        f'<style onload="{script}"></style><strong role="alert" hidden>{refusal}</strong>'
    )
    box = ipywidgets.Box([upload, guard], layout={"flex_flow": "row wrap", "max_width": "100%"})
    box.add_class("dtnotes-upload")
    return box
