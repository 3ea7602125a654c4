"""A widget in a notebook: ipywidgets controls, and a view that is drawn again when one of them changes."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import ipywidgets
from IPython.display import display

from dtnotes._messages import Strong, message_of, plain, say
from dtnotes._render.html import HtmlWriter, escape
from dtnotes._render.markdown import bundle
from dtnotes._working.steps import Paragraph

from ._view import Control, Explorable, style_sheet, view_html
from ._view import View as View

# ipywidgets cannot listen to the page from Python. This runs when a panel's style sheet enters the page.
# JupyterLab would take a letter or an arrow on a closed list for one of its own commands, so only the keys
# that save, run or leave a cell are let out. A click on a link moves its list, as the reader would.
_ON_LOAD = """
const panel = this.closest(".dtnotes-panel");
panel.onkeydown = key => {
    const leaves = key.key == "Escape" || (key.shiftKey && key.key == "Enter");
    if (!(leaves || key.ctrlKey || key.metaKey)) key.stopPropagation();
};
panel.onclick = ({target: {dataset}}) => {
    const list = dataset.control && panel.querySelector(`.dtnotes-${dataset.control} select`);
    if (!list) return;
    list.selectedIndex = dataset.position;
    list.dispatchEvent(new Event("change", {bubbles: true}));
};
"""


def descendants(widget: Any) -> Iterator[Any]:
    """A widget and all that it holds, in order."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """A live widget that leaves its first state in the notebook, for a reader with no kernel.

    `view` is called again whenever a control's value changes or a button is clicked. Handlers that were
    attached to the controls beforehand run first.
    """

    def __init__(
        self,
        about: object,
        controls: Sequence[Any],
        view: Callable[[], View],
        explorable: Explorable | None = None,
    ) -> None:
        self._about, self._view, self._explorable, self._held = about, view, explorable, False
        stale = HtmlWriter().inline(say("widgets.stale"))
        fittings = ipywidgets.HTML(
            f'<style onload="{html.escape(_ON_LOAD)}">{style_sheet()}</style>'
            f'<div class="dtnotes-stale" role="alert">{stale}</div>',
            layout={"display": "block", "margin": "0"},
        )
        self._output = ipywidgets.HTML(layout={"display": "block"})
        self._blank = ipywidgets.Box(layout={"display": "none"})
        super().__init__([fittings, *controls, self._output])
        self.add_class("dtnotes-panel")
        for control in controls:
            self.watch(control)
        with self.holding():
            self._draw(view())

    def watch(self, controls: Any) -> None:
        """Draw the view again when one of these controls is used."""
        for control in descendants(controls):
            if isinstance(control, ipywidgets.Button):
                control.on_click(self.refresh)
            elif isinstance(control, ipywidgets.ValueWidget) and not isinstance(control, ipywidgets.HTML):
                control.observe(self.refresh, "value")

    def refresh(self, change: object = None) -> None:
        if self._held:
            return
        try:
            with self.holding():
                view = self._view()
        except ValueError as error:
            # JupyterLab would only log it, and leave the last state on show as if it were the answer.
            view = View([Paragraph(Strong(message_of(error)))])
        self._draw(view)

    def _draw(self, view: View) -> None:
        if view is not getattr(self, "_shown", None):
            self._shown, self._output.value = view, view_html(view)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """For changing several controls without drawing each state in between."""
        before, self._held = self._held, True
        try:
            yield
        finally:
            self._held = before

    def _opening(self) -> list[Any]:
        return [Paragraph(say("widgets.still", about=self._about)), *self._shown.result]

    def _repr_mimebundle_(self, **options: object) -> dict[str, object]:
        return {**super()._repr_mimebundle_(), **bundle([*self._opening(), *self._shown.steps])}

    def _ipython_display_(self) -> None:
        display(super()._repr_mimebundle_() | bundle(self._opening()), raw=True)  # type: ignore[no-untyped-call]
        # An output shows one of its forms only, so each part of the still is an output of its own. Where
        # widgets are live, an empty one shows in its place.
        stills = [picture._repr_mimebundle_() for picture in self._shown.pictures]
        if self._shown.steps:
            stills.append((bundle(self._shown.steps), {}))
        for data, metadata in stills:
            display(self._blank._repr_mimebundle_() | data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        return plain(self._about)


def shown_by(panel: Panel) -> View:
    """The view that a panel has on show."""
    return panel._shown


def explorable_of(panel: Panel) -> Explorable | None:
    """A panel's states and views, or None if it keeps a history or takes free text, and so needs Python."""
    return panel._explorable


def labelled(label: object) -> dict[str, Any]:
    """The options that give a control a label, shown whole and as text."""
    return {
        # ipywidgets looks for maths in a label's source, where an entity is safe and a bare sign is not.
        "description": escape(plain(label)).replace("$", "&#36;").replace("\\", "&#92;"),
        "description_allow_html": True,
        "style": {"description_width": "initial"},
    }


def dropdown(label: object, options: Iterable[tuple[object, object]], **settings: Any) -> Any:
    """`options` pairs what is shown with its value."""
    shown = [(plain(text), value) for text, value in options]
    return ipywidgets.Dropdown(
        options=shown, layout={"width": "auto", "max_width": "32em"}, **labelled(label), **settings
    )


def offer(menu: Any, options: Iterable[tuple[object, object]]) -> None:
    """Change what a dropdown offers, keeping its choice if that is still there."""
    shown, chosen = tuple((plain(text), value) for text, value in options), menu.value
    if shown != tuple(menu.options):
        menu.options = shown
        values = [value for _, value in shown]
        menu.index = values.index(chosen) if chosen in values else 0 if values else None


def checkbox(label: object) -> Any:
    return ipywidgets.Checkbox(indent=False, layout={"width": "auto"}, **labelled(label))


def button(label: object, action: Callable[[], object]) -> Any:
    made = ipywidgets.Button(description=plain(label), layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def row(*controls: Any) -> Any:
    """Controls side by side, wrapping on a narrow page."""
    return ipywidgets.Box(
        controls, layout={"flex_flow": "row wrap", "align_items": "center", "grid_gap": "0 1em"}
    )


def _widget_for(control: Control) -> Any:
    """An ipywidgets control of the right kind, which `_set` then fills."""
    if control.kind == "tick":
        return checkbox(control.label)
    if control.kind == "list":
        return dropdown(control.label, []).add_class(f"dtnotes-{control.name or 'list'}")
    look = {"layout": {"width": "23em", "max_width": "100%"}, **labelled(control.label)}
    # A range may be too long to list.
    if isinstance(control.values, range) and control.values.step == 1 and control.texts is None:
        return ipywidgets.IntSlider(**look)
    return ipywidgets.SelectionSlider(options=[0], **look)


def _set(widget: Any, control: Control, position: int) -> None:
    """Give an ipywidgets control the values of a `Control`, and move it to one of them."""
    widget.disabled = control.kind != "list" and len(control.values) == 1
    if isinstance(widget, ipywidgets.Checkbox):
        widget.value = control.values[position]
    elif isinstance(widget, ipywidgets.IntSlider):
        with widget.hold_trait_notifications():
            widget.min, widget.max = control.values[0], control.values[-1]
        widget.value = control.values[position]
    else:
        options = tuple((control.text(at), value) for at, value in enumerate(control.values))
        if widget.options != options:
            widget.options = options
        widget.index = position


def _position(widget: Any) -> int:
    """Which of its values an ipywidgets control is at."""
    if isinstance(widget, ipywidgets.Checkbox):
        return int(widget.value)
    return int(widget.value - widget.min if isinstance(widget, ipywidgets.IntSlider) else widget.index)


def _step_buttons(slider: Any) -> list[Any]:
    def move(by: int) -> None:
        slider.value += by  # it stops at its ends

    return [
        button(say("widgets.back"), partial(move, -1)),
        button(say("widgets.forward"), partial(move, 1)),
        button(say("widgets.to_the_end"), lambda: move(slider.max)),
    ]


def live(explorable: Explorable) -> Panel:
    """A panel with an ipywidgets control for each of the explorable's."""
    state, view = explorable.start(), None
    controls = explorable.controls_at(state)
    widgets = [_widget_for(control) for control in controls]

    def set_all() -> None:
        for widget, control, position in zip(widgets, explorable.controls_at(state), state, strict=True):
            _set(widget, control, position)

    def present_view() -> View:
        nonlocal state, view
        moves = [(number, _position(widget)) for number, widget in enumerate(widgets)]
        if move := next(((number, to) for number, to in moves if to != state[number]), None):
            state, view = explorable.moved(state, *move), None
            set_all()
        view = view or explorable.view(state)
        return view

    set_all()
    shown = [
        row(widget, *_step_buttons(widget)) if control.kind == "stepper" else widget
        for control, widget in zip(controls, widgets, strict=True)
    ]
    return Panel(explorable.about, [row(*shown)], present_view, explorable)
