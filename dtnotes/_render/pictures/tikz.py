"""A tree, written as TikZ."""

import re
from collections.abc import Callable

from dtnotes._render.sketch import Sketch

from .fitting import fit
from .shapes import Block, Label, Pen, Shape, Stroke

# In points: a text block of 16 cm by 22 cm.
_WIDTH = 453
_HEIGHT = 623
# TeX's text fonts lack these and drop them without an error, which would change what a branch means.
_SIGNS = {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∈": r"\in", "∉": r"\notin"}


def _number(value: float) -> str:
    return f"{round(value, 2):zg}"


def _point(x: float, y: float) -> str:
    return f"({_number(x)},{_number(y)})"


def _colour(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"{{rgb,255:red,{red};green,{green};blue,{blue}}}"


def _pen_options(pen: Pen | None) -> list[str]:
    if pen is None:
        return []
    options = [f"draw={_colour(pen.colour)}", f"line width={_number(pen.width)}bp"]
    if pen.dashes:
        options.append("dash pattern=on {}bp off {}bp".format(*map(_number, pen.dashes)))
    return options


def _typeset(text: str, escape: Callable[[str], str]) -> str:
    pieces = filter(None, re.split(f"([{''.join(_SIGNS)}])", text))
    return "".join(f"${_SIGNS[piece]}$" if piece in _SIGNS else escape(piece) for piece in pieces)


def _command(shape: Shape, escape: Callable[[str], str]) -> str:
    match shape:
        case Label(x, y, text, size, colour, bold, flush):
            font = rf"\fontsize{{{_number(size)}bp}}{{{_number(size)}bp}}\selectfont"
            if bold:
                font += r"\bfseries"
            options = [
                f"anchor={'base west' if flush else 'base'}",
                f"text={_colour(colour)}",
                rf"font=\sffamily{font}",
            ]
            return rf"\node[{', '.join(options)}] at {_point(x, y)} {{{_typeset(text, escape)}}};"
        case Block(x, y, width, height, fill, pen, radius):
            options = [f"fill={_colour(fill)}", *_pen_options(pen)]
            if radius:
                options.append(f"rounded corners={_number(radius)}bp")
            return rf"\path[{', '.join(options)}] {_point(x, y)} rectangle {_point(x + width, y + height)};"
        case Stroke(points, pen):
            path, *rest = (_point(*point) for point in points)
            for first in range(0, len(rest), 3):
                control, next_control, end = rest[first : first + 3]
                path += f" .. controls {control} and {next_control} .. {end}"
            return rf"\path[{', '.join(_pen_options(pen))}] {path};"


def tree_tikz(sketch: Sketch, escape: Callable[[str], str]) -> str:
    """A `tikzpicture` that fits an A4 page and needs no TikZ library. `escape` makes text safe for LaTeX.

    Labels are measured in DejaVu Sans, which is wider than TeX's usual fonts, so they stay in their boxes.
    """
    drawing = fit(sketch, _WIDTH, _HEIGHT)
    lines = [
        r"\begin{tikzpicture}[x=1bp, y=-1bp, every node/.style={inner sep=0}]",
        rf"\useasboundingbox (0,0) rectangle {_point(drawing.width, drawing.height)};",
        *(_command(shape, escape) for shape in drawing.shapes),
        r"\end{tikzpicture}",
    ]
    return "\n".join(lines)
