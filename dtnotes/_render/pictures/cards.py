"""How a node and the legend look. A test is a white card with corners; a leaf is rounded and tinted."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dtnotes._messages import say
from dtnotes._render.sketch import Box, Sketch, ValuePlot

from .fonts import ems, wrap
from .palette import FADED, FAINT, INK, LINE, MUTED, NEUTRAL, PAPER, WASH, tint
from .shapes import Block, Drawing, Pen, Shape, Stroke, Style, column, lettering, row, straight

_BINS = 18
_THINNEST = 0.3  # points; thinner parts could not be seen, and hundreds of classes would make thousands

_WIDEST_PARAGRAPH = 34  # ems

_DASHES = {"absent": (3.5, 2.2), "open": (1.1, 1.7)}
_STACK_OFFSET = 2.2
_HIGHLIGHT = Pen(INK, 2.2)

_MOST_CLASSES = 12
_REGRESSION_LEAF = (tint(NEUTRAL), Pen(NEUTRAL, 1))
_STATES = {
    "pruned": (WASH, Pen(FAINT, 0.9)),
    "absent": (PAPER, Pen(MUTED, 0.9, _DASHES["absent"])),
    "open": (PAPER, Pen(MUTED, 0.9, _DASHES["open"])),
}


def _parts(lengths: Sequence[float], colour: Callable[[int], str]) -> list[tuple[float, float, str]]:
    """The start, length and colour of each part of a stacked bar. The thinnest are pooled in grey."""
    visible = [(length, colour(position)) for position, length in enumerate(lengths) if length >= _THINNEST]
    pooled = sum(length for length in lengths if length < _THINNEST)
    if pooled:
        visible.append((pooled, FAINT))
    parts = []
    start = 0.0
    for length, fill in visible:
        parts.append((start, length, fill))
        start += length
    return parts


def class_bar(counts: Sequence[float], width: float, height: float, colour: Callable[[int], str]) -> Drawing:
    """Each class's share of the width; nothing at a node with no rows or no classes."""
    total = sum(counts)
    if total <= 0:
        return Drawing()
    parts = _parts([width * count / total for count in counts], colour)
    return Drawing(width, height, tuple(Block(x, 0, length, height, fill) for x, length, fill in parts))


def _binned(histogram: ValuePlot) -> tuple[NDArray[np.float64], int]:
    """The weights as bins × classes, and the number of bins below the cut. No bin straddles the cut."""
    # Halved, so that the distance between the largest floats of either sign is still finite.
    offsets = histogram.values / 2 - histogram.threshold / 2
    span = max(offsets.max(), 0) - min(offsets.min(), 0)

    # Each row's bin, numbered from the cut: 0 is the last one below it, and 1 the first above.
    bins = np.ceil(offsets / (span or 1) * _BINS).astype(np.intp)
    is_above = histogram.values > histogram.threshold
    bins = np.where(is_above, np.maximum(bins, 1), bins)  # a tiny offset may have been rounded to 0
    # Each side has a bin, even if it has no rows.
    first = min(int(bins.min()), 0)
    last = max(int(bins.max()), 1)

    weights = np.zeros((last - first + 1, int(histogram.classes.max()) + 1))
    np.add.at(weights, (bins - first, histogram.classes), histogram.weights)
    return weights, 1 - first


def _number(value: float) -> str:
    text = f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.4g}"
    return text.replace("-", "−")


def class_histogram(histogram: ValuePlot, style: Style, colour: Callable[[int], str]) -> Drawing:
    """Stacked class bars over the range of the feature, with a dashed line at the cut."""
    if not histogram.weights.any():
        return Drawing()
    weights, bins_below = _binned(histogram)
    low = lettering([_number(histogram.values.min())], style.small, MUTED)
    high = lettering([_number(histogram.values.max())], style.small, MUTED)
    usual_ems = 8 if style.tight else 10.5
    width = max(style.size * usual_ems, low.width + high.width + style.size)
    axis_y = 3.2 * style.size
    bin_width = width / len(weights)

    # The bars rise from the axis, and the tallest takes nine tenths of the room above it.
    heights = weights * (0.9 * axis_y / weights.sum(axis=1).max())  # bins × classes
    shapes: list[Shape] = []
    for position, stack in enumerate(heights.tolist()):
        left = position * bin_width + 0.3
        for start, height, fill in _parts(stack, colour):
            shapes.append(Block(left, axis_y - start - height, bin_width - 0.6, height, fill))

    cut_x = bins_below * bin_width
    labels_y = axis_y + 1.5
    shapes.append(Stroke(straight((0, axis_y), (width, axis_y)), Pen(LINE, 0.6)))
    shapes.append(Stroke(straight((cut_x, 0), (cut_x, axis_y + 1)), Pen(INK, 1, (2.5, 1.5))))
    shapes += low.at(0, labels_y)
    shapes += high.at(width - high.width, labels_y)
    return Drawing(width, labels_y + low.height, tuple(shapes))


@dataclass(frozen=True)
class Card:
    """A node, with the label and the pen of the branch that leads to it."""

    body: Drawing
    label: Drawing
    pen: Pen


@lru_cache(maxsize=4096)
def _text(text: str, size: float, width: float, style: Style, colour: str, bold: bool = False) -> Drawing:
    """Text in type of `size` points, wrapped at `width` ems."""
    if style.most_lines > 4:
        # Where nothing is to be cut, a whole paragraph of a label grows in width as well as in height.
        paragraph_width = round(math.sqrt(2.6 * ems(text, bold)))
        width = max(width, min(paragraph_width, _WIDEST_PARAGRAPH))
    return lettering(wrap(text, width, style.most_lines, bold), size, colour, bold)


def _grey(position: int) -> str:
    return (LINE, FAINT, FADED)[position % 3]


def _paint(box: Box, class_colour: Callable[[int], str], *, leaf: bool) -> tuple[str, Pen]:
    """The fill and the outline."""
    if box.state == "pruned":
        fill = WASH
        pen = Pen(FAINT, 0.9)
    elif not leaf or box.state == "open":
        fill = PAPER
        pen = Pen(MUTED, 0.9)
    else:
        colour = NEUTRAL if box.winner is None else class_colour(box.winner)
        strength = 0.07 if box.state == "absent" else 0.18
        fill = tint(colour, strength)
        pen = Pen(colour, 1)
    if box.highlighted:
        pen = _HIGHLIGHT
    return fill, replace(pen, dashes=_DASHES.get(box.state))


def _branch_pen(box: Box) -> Pen:
    pen = Pen(FAINT if box.state == "pruned" else LINE, 1.1)
    if box.highlighted:
        pen = _HIGHLIGHT
    if box.state == "absent":
        pen = replace(pen, dashes=_DASHES["absent"])
    return pen


def _framed(
    content: Drawing, style: Style, fill: str, pen: Pen, *, rounded: bool, node: int | None = None
) -> Drawing:
    """The content in the middle of its outline, with a margin around it."""
    side_ems = 0.45 if style.tight else 0.7
    side_margin = side_ems * style.size
    top_margin = 0.32 * style.size
    width = max(content.width, style.size) + 2 * side_margin
    height = max(content.height, style.size) + 2 * top_margin
    radius = min(style.size, height / 2) if rounded else 0.15 * style.size
    outline = Block(0, 0, width, height, fill, pen, radius, "node", node)
    return Drawing(width, height, (outline, *content.at((width - content.width) / 2, top_margin)))


def _stacked(front: Drawing) -> Drawing:
    """The card on top of a pile, as a sign that more lies behind it."""
    pile = (
        Block(offset, offset, front.width, front.height, WASH, Pen(LINE, 0.7), 1.5)
        for offset in (2 * _STACK_OFFSET, _STACK_OFFSET)
    )
    return Drawing(front.width + 2 * _STACK_OFFSET, front.height + 2 * _STACK_OFFSET, (*pile, *front.shapes))


def _hidden_note(leaves: int, style: Style) -> Drawing:
    return lettering([str(say("pictures.hidden_leaves", n=f"{leaves:,}"))], style.small, INK)


def _content(box: Box, style: Style, class_colour: Callable[[int], str], *, folded: bool) -> Drawing:
    """What a card says: its title, a chart of its classes, their counts, and which rows it holds."""
    if box.state == "pruned":
        ink = muted = FADED
        colour: Callable[[int], str] = _grey
    else:
        ink = INK
        muted = MUTED
        colour = class_colour

    # Bold type is wide, and a crowded tree needs the width more than the emphasis.
    title = _text(box.title, style.size, style.line_width, style, ink, bold=not style.tight)
    note_width = round(max(title.width / style.small, 0.75 * style.line_width, 7))  # in ems
    tally = lettering(wrap(box.tally, note_width + 2, min(3, style.most_lines)), style.small, ink)
    # In braces, as a set: bare numbers would read as more counts.
    note = "{" + box.rows + "}" if box.rows else box.caption
    rows = _text(note, style.small, note_width, style, muted)
    hidden = _hidden_note(box.leaves, style) if folded else Drawing()

    if style.sideways and (folded or not box.children):
        # Sideways, the ends of the branches are what fills the height, so each takes a single line.
        bar = class_bar(box.counts, 2.2 * style.size, 0.55 * style.size, colour)
        return row([bar, title, tally, rows, hidden], 0.6 * style.size)
    if box.histogram and not folded:
        chart = class_histogram(box.histogram, style, colour)
    else:
        least_ems = 2.4 if style.tight else 3.4
        width = max(title.width, tally.width, rows.width, least_ems * style.size)
        chart = class_bar(box.counts, min(width, 9 * style.size), 0.45 * style.size, colour)
    notes = column([tally, rows, hidden], 0)
    return column([title, chart, notes], 0.2 * style.size)


def node_card(sketch: Sketch, node: int, style: Style, *, leaf: bool, folded: bool) -> Card:
    box = sketch.box(node)
    colour = sketch.colour
    content = _content(box, style, colour, folded=folded)
    fill, outline = _paint(box, colour, leaf=leaf)
    body = _framed(content, style, fill, outline, rounded=leaf, node=node)
    if folded:
        body = _stacked(body)

    width = style.line_width
    if style.sideways and style.line_width > 10:
        # Sideways, a long value costs less on one line than on two, unless the style is short of width.
        width *= 2
    ink = FADED if box.state == "pruned" else INK
    label = _text(box.edge, style.medium, width, style, ink, bold=box.highlighted)
    return Card(body, label, _branch_pen(box))


def surplus_card(branches: int, leaves: int, style: Style) -> Card:
    """What stands for the branches of a node that there is no room for."""
    words = str(say("pictures.more_branches", n=f"{branches:,}"))
    hidden = _hidden_note(leaves, style)
    if style.sideways:
        title = lettering(wrap(words, 20, 3), style.size, INK)
        content = row([title, hidden], 0.6 * style.size)
    else:
        title = lettering(wrap(words, 8, 3), style.size, INK)
        content = column([title, hidden], 0)
    body = _stacked(_framed(content, style, PAPER, Pen(MUTED, 0.9), rounded=False))
    return Card(body, lettering(["…"], style.medium, INK), Pen(LINE, 1.1))


def listed_classes(sketch: Sketch, boxes: Sequence[Box]) -> tuple[int, ...]:
    """Every class, in the order of the tallies; or of many classes, those that the most leaves predict."""
    if len(sketch.classes) <= _MOST_CLASSES:
        return tuple(range(len(sketch.classes)))
    leaves = [box for box in boxes if not box.children] or boxes
    winners = Counter(box.winner for box in leaves if box.winner is not None)
    return tuple(sorted(position for position, _ in winners.most_common(_MOST_CLASSES)))


def flowed(entries: Iterable[Drawing], width: float, gap: float) -> Drawing:
    """The entries side by side, on as many centred lines as the width calls for."""
    lines: list[list[Drawing]] = [[]]
    for entry in entries:
        taken = sum(other.width + gap for other in lines[-1])
        if lines[-1] and taken + entry.width > width:
            lines.append([])
        lines[-1].append(entry)
    return column([row(line, gap) for line in lines], gap / 4)


def legend(
    sketch: Sketch, classes: Sequence[int], states: frozenset[str], style: Style, width: float
) -> Drawing:
    """The colour of each of these classes, and below them the look of a node in each of these states."""
    size = style.medium

    def words(text: object, colour: str = INK, bold: bool = False) -> Drawing:
        lines = wrap(str(text), min(width / size - 3, 30), min(style.most_lines, 3), bold)
        # Flush, so that a name stays by its swatch in a narrower font than it was measured in.
        return lettering(lines, size, colour, bold, flush=True)

    def entry(text: object, fill: str, pen: Pen | None = None) -> Drawing:
        """A class has a square of its colour. A kind of node has a small card, outlined with `pen`."""
        height = 0.95 * size
        if pen is None:
            length = height
            ink = INK
        else:
            length = 1.7 * size
            ink = MUTED
        swatch = Drawing(length, height, (Block(0, 0, length, height, fill, pen, 2),))
        return row([swatch, words(text, ink)], 0.4 * size)

    entries = []
    if sketch.target:
        entries.append(words(say("pictures.legend_title", target=sketch.target), bold=True))
    for position in classes:
        entries.append(entry(sketch.classes[position], sketch.colour(position)))
    if not sketch.classes:
        meaning = say("pictures.mean" if sketch.means else "pictures.leaf_value")
        entries.append(entry(meaning, *_REGRESSION_LEAF))
    others = len(sketch.classes) - len(classes)
    if others:
        entries.append(words(say("pictures.more_classes", n=f"{others:,}"), MUTED))

    state_entries = []
    for state, (fill, pen) in _STATES.items():
        if state in states:
            state_entries.append(entry(say(f"pictures.{state}"), fill, pen))
    return column([flowed(entries, width, size), flowed(state_entries, width, size)], size / 2)


def caption(hidden: int, total: int, style: Style, width: float) -> Drawing:
    words = str(say("pictures.folded", n=f"{hidden:,}", total=f"{total:,}"))
    return lettering(wrap(words, 0.95 * width / style.medium, 6), style.medium, MUTED)
