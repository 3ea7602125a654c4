"""What a widget is, apart from any front end: controls, and the view that each state of them gives.

A notebook runs an `Explorable` through `_panel`. The book lists its states and stores their views.
"""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from dtnotes._messages import Joined, Reader, Strong, plain, say
from dtnotes._render.html import HtmlWriter
from dtnotes._working.steps import Paragraph, Step
from dtnotes._working.wording import addressed

if TYPE_CHECKING:
    from dtnotes._render.pictures.canvas import Picture

State: TypeAlias = tuple[int, ...]  # for each control, the position of its value among its `values`
Box: TypeAlias = tuple[float, float, float, float]  # left, top, width, height, in fractions of a picture

_SMALLEST_SCALE = 0.85  # a picture shrinks this far to stay beside its neighbour
_AT_A_WIDGET = Reader(lambda option: option)  # who has no `.full()` to add


@dataclass(frozen=True)
class Link:
    """A part of a view's first picture. A click on it moves the list named `control` to `position`."""

    box: Box
    control: str
    position: int
    title: object


@dataclass(frozen=True)
class View:
    """What a widget shows: the `result` right under the controls, then the pictures beside the `steps`."""

    steps: Sequence[Step]
    pictures: Sequence["Picture"] = ()
    result: Sequence[Step] = ()
    links: Sequence[Link] = ()


@dataclass(frozen=True)
class Control:
    """One choice among `values`. A stepper is a slider with buttons for back, next and the end."""

    kind: Literal["list", "slider", "stepper", "tick"]
    label: object
    values: Sequence[Any] = (False, True)
    start: int = 0  # a position in `values`
    texts: Sequence[object] | None = None  # what each value is shown as, if not as itself
    resets: bool = False  # whether it goes back to `start` when an earlier control moves
    name: str = ""  # by which a `Link` finds it

    def text(self, position: int) -> str:
        return plain((self.values if self.texts is None else self.texts)[position])


@dataclass(frozen=True)
class Explorable:
    """A widget whose view is a pure function of its controls' values, which `show` takes in order.

    A control may be given as a function of the values of those before it.

    >>> size = Control("slider", "size", range(1, 3))
    >>> pair = Explorable("", [size, lambda size: Control("list", "item", range(size))], lambda *_: View([]))
    >>> list(pair.states()), pair.moved((1, 1), 0, 0)
    ([(0, 0), (1, 0), (1, 1)], (0, 0))
    """

    about: object
    controls: Sequence[Control | Callable[..., Control]]
    show: Callable[..., View]

    def _control(self, values: Sequence[object]) -> Control:
        """The control that follows those with these values."""
        control = self.controls[len(values)]
        return control if isinstance(control, Control) else control(*values)

    def _settled(self, wishes: Sequence[int], moved: int) -> list[tuple[Control, int]]:
        """Each control with the position nearest to its wish, or its start if it has none or resets."""
        settled: list[tuple[Control, int]] = []
        for number in range(len(self.controls)):
            control = self._control([each.values[position] for each, position in settled])
            restarts = number >= len(wishes) or (control.resets and number > moved)
            position = control.start if restarts else wishes[number]
            settled.append((control, min(max(position, 0), len(control.values) - 1)))
        return settled

    def start(self) -> State:
        return tuple(position for _, position in self._settled((), 0))

    def controls_at(self, state: State) -> list[Control]:
        return [control for control, _ in self._settled(state, len(state))]

    def moved(self, state: State, number: int, position: int) -> State:
        """The state after a move of one control. A later one keeps its position as far as it can."""
        wishes = (*state[:number], position, *state[number + 1 :])
        return tuple(position for _, position in self._settled(wishes, number))

    def states(self, state: State = (), values: tuple[object, ...] = ()) -> Iterator[State]:
        """Every state, or every one that begins as `state` does, whose controls have these `values`."""
        if len(state) == len(self.controls):
            yield state
            return
        for position, value in enumerate(self._control(values).values):
            yield from self.states((*state, position), (*values, value))

    def view(self, state: State) -> View:
        view = self.show(*(control.values[at] for control, at in self._settled(state, len(state))))
        return replace(view, steps=list(addressed(view.steps, _AT_A_WIDGET)))


def readout(figures: Iterable[tuple[object, object]], opening: object = None) -> Paragraph:
    """One line of the figures to watch, each after its name."""
    named = [say("widgets.figure", name=name, figure=Strong(figure)) for name, figure in figures]
    return Paragraph(Joined(named if opening is None else [opening, *named], "\u2003 "))


@cache
def style_sheet() -> str:
    """The CSS for `view_html`, within an element of the class dtnotes-panel."""
    return Path(__file__).with_name("panel.css").read_text(encoding="utf-8")


def embedded(picture: "Picture") -> str:
    """The picture as a data URL."""
    from dtnotes._render.pictures.canvas import light_svg

    return f"data:image/svg+xml;base64,{base64.b64encode(light_svg(picture).encode()).decode()}"


def _picture_html(picture: "Picture", source: str, links: Sequence[Link]) -> str:
    from dtnotes._render.pictures.canvas import page_size
    from dtnotes._render.pictures.svg import escaped

    width, height = page_size(picture)
    size = f"flex-basis:{_SMALLEST_SCALE * width:.0f}px;max-width:{width}px"
    # The keyboard reaches the same choices through the list itself.
    areas = "".join(
        '<span class="dtnotes-link" style="left:{:.2%};top:{:.2%};width:{:.2%};height:{:.2%}"'.format(
            *link.box
        )
        + f' data-control="{link.control}" data-position="{link.position}"'
        + f' title="{escaped(plain(link.title))}"></span>'
        for link in links
    )
    return (
        f'<div class="dtnotes-picture" style="{size}">'
        f'<img src="{source}" alt="{escaped(picture.description)}" width="{width}" height="{height}">'
        f"{areas}</div>"
    )


def view_html(view: View, source: Callable[["Picture"], str] = embedded) -> str:
    """A view as HTML with MathML. `source` gives the address of each picture."""
    if not (view.result or view.pictures or view.steps):
        return ""
    result, working = (HtmlWriter().document(steps) for steps in (view.result, view.steps))
    parts = [
        _picture_html(picture, source(picture), () if number else view.links)
        for number, picture in enumerate(view.pictures)
    ]
    parts += [f'<div class="dtnotes-working">{working}</div>'] * bool(working)
    answer = f'<div class="dtnotes-result" role="status">{result}</div>' * bool(result)
    return f'<div class="dtnotes-view">{answer}<div class="dtnotes-body">{"".join(parts)}</div></div>'
