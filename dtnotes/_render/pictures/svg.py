"""A drawing written as SVG, with its text left to the browser's fonts. It is small, and quick to make."""

import html
import re
from collections.abc import Iterable, Sequence

from .palette import PAPER
from .shapes import Block, Drawing, Label, Pen, Point, Shape, Stroke

# Labels are measured in DejaVu Sans. None of the others is wider, so a label stays in its box.
FONTS = "'DejaVu Sans',Verdana,'PingFang SC','Microsoft YaHei','Noto Sans CJK SC',sans-serif"


def escaped(text: str) -> str:
    """Text for an attribute or an element. XML has no way to write most control characters."""
    return html.escape(re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text))


def _number(value: float) -> str:
    return f"{round(value, 1):zg}"


def _outline(pen: Pen | None) -> str:
    if pen is None:
        return ""
    dashes = f' stroke-dasharray="{" ".join(map(str, pen.dashes))}"' if pen.dashes else ""
    return f' stroke="{pen.colour}" stroke-width="{pen.width:g}"{dashes}'


def _path(points: Sequence[Point]) -> str:
    """A chain of Bézier curves. One whose control points are its ends is written as a line."""
    written = [f"{_number(x)},{_number(y)}" for x, y in points]
    path = f"M{written[0]}"
    for first in range(0, len(written) - 1, 3):
        start, control, next_control, end = written[first : first + 4]
        if control == start and next_control == end:
            path += f"L{end}"
        else:
            path += f"C{control} {next_control} {end}"
    return path


def _element(shape: Shape) -> str:
    match shape:
        case Label(x, y, text, size, colour, bold, flush):
            look = ""
            if bold:
                look += ' font-weight="bold"'
            if flush:
                look += ' text-anchor="start"'
            place = f'x="{_number(x)}" y="{_number(y)}"'
            return f'<text {place} font-size="{size:g}" fill="{colour}"{look}>{escaped(text)}</text>'
        case Block(x, y, width, height, fill, pen, radius):
            place = 'x="{}" y="{}" width="{}" height="{}"'.format(*map(_number, (x, y, width, height)))
            corners = f' rx="{_number(radius)}"' if radius else ""
            return f'<rect {place}{corners} fill="{fill}"{_outline(pen)}/>'
        case Stroke(points, pen):
            return f'<path d="{_path(points)}" fill="none"{_outline(pen)}/>'


def drawing_svg(drawing: Drawing) -> str:
    """A whole SVG file, on white paper."""
    width = _number(drawing.width)
    height = _number(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt"'
        f' viewBox="0 0 {width} {height}" font-family="{FONTS}" text-anchor="middle">'
        f'<rect width="100%" height="100%" fill="{PAPER}"/>{"".join(map(_element, drawing.shapes))}</svg>'
    )


def overlaid(svg: str, shapes: Iterable[Shape]) -> str:
    """An SVG file whose units are points, with more shapes on top."""
    below = svg[: svg.rindex("</svg>")]
    above = "".join(map(_element, shapes))
    return f"{below}{above}</svg>"
