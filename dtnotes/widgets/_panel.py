"""What every widget is made of: controls, and a view that is drawn again when one of them changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython.display import display

from dtnotes._messages import Strong, plain, say
from dtnotes._render.bundle import bundle
from dtnotes._render.html import MathJaxWriter, escape
from dtnotes._working.steps import Paragraph, Step

if TYPE_CHECKING:
    from dtnotes._render.pictures.canvas import Picture


@dataclass(frozen=True)
class View:
    """What a widget shows under its controls: pictures side by side, then working."""

    steps: Sequence[Step]
    pictures: Sequence["Picture"] = ()


def descendants(widget: Any) -> Iterator[Any]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """A live widget that leaves its first state in the notebook, for a reader with no kernel.

    `view` is called again whenever a control's value changes or a button is clicked. Handlers that were
    attached to the controls beforehand run first.
    """

    def __init__(self, about: object, controls: Sequence[Any], view: Callable[[], View]) -> None:
        self._about, self._view, self._held = about, view, False
        self._pictures = ipywidgets.HTML()
        # As a block it has the page's width, so centred formulas stay put from one state to the next.
        self._working = ipywidgets.HTMLMath(layout={"display": "block"})
        # JupyterLab's own class for rendered text, which follows the light and the dark theme.
        self._working.add_class("jp-RenderedHTMLCommon")
        self._blank = ipywidgets.Box(layout={"display": "none"})
        super().__init__([*controls, self._pictures, self._working])
        self.add_class("dtnotes-panel")
        self._pictures.add_class("dtnotes-view")
        self._working.add_class("dtnotes-view")
        for control in controls:
            self.watch(control)
        with self.holding():
            self._draw(view())

    def watch(self, controls: Any) -> None:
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
            view = View([Paragraph(Strong(str(error)))])
        self._draw(view)

    def _draw(self, view: View) -> None:
        self._shown = view
        # JupyterLab centres tables everywhere but in a cell's own output.
        working = MathJaxWriter().document(view.steps)
        self._working.value = working.replace("<table>", '<table style="margin-left:0">')
        # Last, since painting is the slow part, and the formula need not wait for it.
        self._pictures.value = " ".join(picture._kept[0]["text/html"] for picture in view.pictures)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """For changing several controls without drawing each state in between."""
        before, self._held = self._held, True
        try:
            yield
        finally:
            self._held = before

    def _notice(self) -> Step:
        return Paragraph(say("widgets.still", about=self._about))

    def _repr_mimebundle_(self, **options: object) -> dict[str, object]:
        return {**super()._repr_mimebundle_(), **bundle([self._notice(), *self._shown.steps])}

    def _ipython_display_(self) -> None:
        display(super()._repr_mimebundle_() | bundle([self._notice()]), raw=True)  # type: ignore[no-untyped-call]
        # An output shows one of its forms only, so each part of the still is an output of its own. Where
        # widgets are live, an empty one shows in its place.
        stills = [picture._kept for picture in self._shown.pictures]
        if self._shown.steps:
            stills.append((bundle(self._shown.steps), {}))
        for data, metadata in stills:
            display(self._blank._repr_mimebundle_() | data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        return plain(self._about)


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


def slider(label: object, value: float, low: float, high: float, step: float = 1, **settings: Any) -> Any:
    kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
    return kind(
        value=value, min=low, max=high, step=step, layout={"width": "24em"}, **labelled(label), **settings
    )


def button(label: object, action: Callable[[], object]) -> Any:
    made = ipywidgets.Button(description=plain(label), layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def row(*controls: Any) -> Any:
    """Controls side by side, wrapping on a narrow page."""
    return ipywidgets.Box(
        controls, layout={"flex_flow": "row wrap", "align_items": "center", "grid_gap": "0 1em"}
    )
