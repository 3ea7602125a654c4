"""The shapes that a drawing is made of, and its style. Lengths are in points, and y grows downwards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from .fonts import ems

Point: TypeAlias = tuple[float, float]

_LINE_HEIGHT = 1.25  # in ems, as is the depth of the baseline below the top of a line
_BASELINE = 0.96
_HINTING = 1.03  # text can come out a little wider than its outlines once it is fitted to pixels

SMALLEST_TYPE = 7.0
POINTS_PER_INCH = 72
PIXELS_PER_INCH = 96  # as CSS counts them


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float
    dashes: tuple[float, ...] | None = None  # the lengths of a dash and of a gap, in turn


# Shapes are tuples, since fitting a tree moves tens of thousands of them.
class Label(NamedTuple):
    """One line of text, placed by the middle of its baseline, or by its left end if it is `flush`."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    bold: bool = False
    flush: bool = False

    def moved(self, right: float, down: float) -> "Label":
        return Label(self.x + right, self.y + down, *self[2:])


class Block(NamedTuple):
    """A rectangle, placed by its top left corner. The outline of a tree's node has that `node`'s number."""

    x: float
    y: float
    width: float
    height: float
    fill: str
    pen: Pen | None = None
    radius: float = 0
    role: Literal["node", "mark"] = "mark"
    node: int | None = None

    def moved(self, right: float, down: float) -> "Block":
        return Block(self.x + right, self.y + down, *self[2:])


class Stroke(NamedTuple):
    """A chain of cubic Bézier curves: a start, then two control points and an end for each."""

    points: tuple[Point, ...]
    pen: Pen
    role: Literal["branch", "mark"] = "mark"

    def moved(self, right: float, down: float) -> "Stroke":
        return Stroke(tuple((x + right, y + down) for x, y in self.points), self.pen, self.role)


Shape: TypeAlias = Label | Block | Stroke


@dataclass(frozen=True)
class Drawing:
    """Shapes in the order in which they are painted, and the space that they take from the origin."""

    width: float = 0
    height: float = 0
    shapes: tuple[Shape, ...] = ()

    def at(self, x: float, y: float) -> list[Shape]:
        return [shape.moved(x, y) for shape in self.shapes]


def straight(start: Point, end: Point) -> tuple[Point, ...]:
    return (start, start, end, end)


def polyline(corners: Sequence[Point]) -> tuple[Point, ...]:
    """The points of a `Stroke` that runs straight from each corner to the next."""
    return (corners[0], *(point for pair in pairwise(corners) for point in straight(*pair)[1:]))


def dot(x: float, y: float, radius: float, colour: str, pen: Pen | None = None) -> Block:
    """A circle, placed by its centre."""
    return Block(x - radius, y - radius, 2 * radius, 2 * radius, colour, pen, radius)


def padded(drawing: Drawing, margin: float) -> Drawing:
    """The drawing with a margin on every side."""
    return Drawing(drawing.width + 2 * margin, drawing.height + 2 * margin, tuple(drawing.at(margin, margin)))


def lettering(
    lines: Sequence[str], size: float, colour: str, bold: bool = False, *, flush: bool = False
) -> Drawing:
    """Lines of text, centred or else flush left."""
    width = _HINTING * size * max((ems(line, bold) for line in lines), default=0)
    x = 0 if flush else width / 2
    labels = []
    for number, line in enumerate(lines):
        if line:
            baseline = size * (_BASELINE + _LINE_HEIGHT * number)
            labels.append(Label(x, baseline, line, size, colour, bold, flush))
    return Drawing(width, size * _LINE_HEIGHT * len(lines), tuple(labels))


def column(parts: Iterable[Drawing], gap: float) -> Drawing:
    """The parts that are not empty, one below another and centred."""
    present = [part for part in parts if part.shapes]
    width = max((part.width for part in present), default=0)
    shapes = []
    y = 0.0
    for part in present:
        shapes += part.at((width - part.width) / 2, y)
        y += part.height + gap
    return Drawing(width, max(y - gap, 0), tuple(shapes))


def row(parts: Iterable[Drawing], gap: float) -> Drawing:
    """The parts that are not empty, side by side and centred."""
    present = [part for part in parts if part.shapes]
    height = max((part.height for part in present), default=0)
    shapes = []
    x = 0.0
    for part in present:
        shapes += part.at(x, (height - part.height) / 2)
        x += part.width + gap
    return Drawing(max(x - gap, 0), height, tuple(shapes))


@dataclass(frozen=True)
class Style:
    size: float  # of a name, in points; all spacing is in proportion to it
    line_width: float  # in ems, at which a name is wrapped
    sideways: bool = False  # the root is on the left, not on top
    squeezed: bool = False  # subtrees may lean, to fit the width
    most_lines: int = 12

    @property
    def small(self) -> float:
        """The size of counts and notes."""
        return max(SMALLEST_TYPE, self.size - 1.5)

    @property
    def medium(self) -> float:
        """The size of the values on branches, and of the legend."""
        return max(SMALLEST_TYPE, self.size - 0.5)

    @property
    def tight(self) -> bool:
        return self.size < 9
