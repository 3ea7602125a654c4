"""The standard slide metadata of a chapter, which `nbconvert --to slides` and RISE read.

A section is a slide, and the rest of it goes below on subslides. The answers and long working are left out.
The sizes are for a deck of 1340 by 780 with no prompts, on which no line of code is cut off.
"""

import math
import re
from itertools import zip_longest

from nbformat import NotebookNode

LINES_ON_A_SLIDE = 26
LONGEST_WORKING = 30  # lines
OVERFLOW_TAG = "overflow"
_CHARACTERS_IN_A_LINE = 110
_LINES_IN_A_PICTURE = 16


def _text_of(output: NotebookNode) -> str:
    return output.get("text") or output.get("data", {}).get("text/plain", "")


def _is_long_working(output: NotebookNode) -> bool:
    lines = _text_of(output).splitlines()
    return "text/markdown" in output.get("data", {}) and len(lines) > LONGEST_WORKING


def _is_left_out(cell: NotebookNode) -> bool:
    if cell.cell_type == "markdown":
        return cell.source.startswith(("<details>", "Next: "))
    if "answer = ..." in cell.source:
        return len(cell.outputs) == 1  # any output but the verdict is part of the question
    return "dt.widgets." not in cell.source and any(map(_is_long_working, cell.outputs))


def _height(cell: NotebookNode) -> int:
    """About how many lines of a slide the cell takes."""
    if cell.cell_type == "markdown":
        blocks = re.split(r"\n(?=\n|[-|] |\d\. )", cell.source)
        return sum(math.ceil(len(block) / _CHARACTERS_IN_A_LINE) + block.startswith("\n") for block in blocks)
    height = len(cell.source.splitlines()) + 2
    for output in cell.outputs:
        if "image/png" in output.get("data", {}):
            height += _LINES_IN_A_PICTURE
        elif "text/markdown" in output.get("data", {}):
            height += len(_text_of(output).splitlines()) * 3 // 2  # tables and formulas are set loosely
        else:
            height += len(_text_of(output).splitlines())
    return height


def _room_needed(cell: NotebookNode, following: NotebookNode | None) -> int:
    """A single line of prose leads into the code after it, and so must share its slide."""
    if cell.cell_type != "markdown" or _height(cell) > 1:
        return _height(cell)
    if following is None or following.cell_type != "code" or _is_left_out(following):
        return _height(cell)
    return _height(cell) + _height(following)


def tag_overflow(notebook: NotebookNode) -> None:
    """Tag what follows a widget's first picture. A slide has no room for it, so a deck drops it."""
    for cell in notebook.cells:
        if cell.cell_type != "code" or "dt.widgets." not in cell.source:
            continue
        is_slide_full = False
        for output in cell.outputs:
            if is_slide_full:
                output.metadata["tags"] = [OVERFLOW_TAG]
            elif "image/png" in output.get("data", {}):
                is_slide_full = True


def mark_slides(notebook: NotebookNode) -> None:
    """Set each cell's slide type, from its source and its stored outputs."""
    filled = 0
    for cell, following in zip_longest(notebook.cells, notebook.cells[1:]):
        if _is_left_out(cell):
            kind = "skip"
        elif cell.cell_type == "markdown" and cell.source.startswith("#"):
            kind, filled = "slide", _height(cell)
        elif filled > 1 and filled + _room_needed(cell, following) > LINES_ON_A_SLIDE:
            kind, filled = "subslide", _height(cell)
        else:
            kind, filled = "-", filled + _height(cell)
        cell.metadata["slideshow"] = {"slide_type": kind}
