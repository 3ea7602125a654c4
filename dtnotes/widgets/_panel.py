"""What every widget is made of: controls, and a view that is drawn again when one of them changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import ipywidgets
from IPython.display import display

from dtnotes._messages import plain, say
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
        self._pictures, self._working = ipywidgets.HTML(), ipywidgets.HTMLMath()
        # JupyterLab's own class for rendered text, which follows the light and the dark theme.
        self._working.add_class("jp-RenderedHTMLCommon")
        self._blank = ipywidgets.Box(layout={"display": "none"})
        super().__init__([*controls, self._pictures, self._working])
        for control in controls:
            self.watch(control)
        self.refresh()

    def watch(self, controls: Any) -> None:
        for control in descendants(controls):
            if isinstance(control, ipywidgets.Button):
                control.on_click(self.refresh)
            elif isinstance(control, ipywidgets.ValueWidget) and not isinstance(control, ipywidgets.HTML):
                control.observe(self.refresh, "value")

    def refresh(self, change: object = None) -> None:
        if self._held:
            return
        with self.holding():
            view = self._view()
        self._pictures.value = "".join(picture.html() for picture in view.pictures)
        self._working.value = MathJaxWriter().document(view.steps)

    @contextmanager
    def holding(self) -> Iterator[None]:
        """For changing several controls without drawing each state in between."""
        before, self._held = self._held, True
        try:
            yield
        finally:
            self._held = before

    def _still(self) -> View:
        with self.holding():
            view = self._view()
        return View([Paragraph(say("widgets.still", about=self._about)), *view.steps], view.pictures)

    def _repr_mimebundle_(self, **options: object) -> dict[str, object]:
        return {**super()._repr_mimebundle_(), **bundle(self._still().steps)}

    def _ipython_display_(self) -> None:
        view = self._still()
        display(super()._repr_mimebundle_() | bundle(view.steps), raw=True)  # type: ignore[no-untyped-call]
        # An output shows one of its forms only, so each still picture is an output of its own. Where
        # widgets are live, an empty one shows in its place.
        for picture in view.pictures:
            data, metadata = picture._repr_mimebundle_()
            display(self._blank._repr_mimebundle_() | data, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        return plain(self._about)


def labelled(label: object) -> dict[str, Any]:
    """The options that give a control a label, shown whole and as text."""
    return {
        "description": escape(plain(label)),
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
