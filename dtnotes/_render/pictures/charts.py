"""The small charts inside a node: its class counts, and the histogram of its feature."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..sketch import Histogram
from .palette import FAINT, INK, LINE, MUTED
from .shapes import Block, Drawing, Pen, Shape, Stroke, lettering, straight
from .style import Style

_BINS = 18
_THINNEST = 0.3  # points; thinner parts could not be seen, and hundreds of classes would make thousands


def _parts(lengths: Sequence[float], colour: Callable[[int], str]) -> list[tuple[float, float, str]]:
    """The start, length and colour of each part of a stacked bar. The thinnest are pooled in grey."""
    visible = [(length, colour(position)) for position, length in enumerate(lengths) if length >= _THINNEST]
    if pooled := sum(length for length in lengths if length < _THINNEST):
        visible.append((pooled, FAINT))
    parts, start = [], 0.0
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


def _binned(histogram: Histogram) -> tuple[NDArray[np.float64], int]:
    """The weights by bin and class, and the number of bins below the cut. No bin straddles the cut."""
    # Halved, so that the distance between the largest floats of either sign is still finite.
    offsets = histogram.values / 2 - histogram.threshold / 2
    span = max(offsets.max(), 0) - min(offsets.min(), 0)
    steps = np.ceil(offsets / (span or 1) * _BINS).astype(np.intp)
    steps = np.where(histogram.values > histogram.threshold, np.maximum(steps, 1), steps)
    first, last = min(int(steps.min()), 0), max(int(steps.max()), 1)
    weights = np.zeros((last - first + 1, int(histogram.classes.max()) + 1))
    np.add.at(weights, (steps - first, histogram.classes), histogram.weights)
    return weights, 1 - first


def _number(value: float) -> str:
    return (f"{value:.0f}" if 1e3 <= abs(value) < 1e7 else f"{value:.4g}").replace("-", "−")


def class_histogram(histogram: Histogram, style: Style, colour: Callable[[int], str]) -> Drawing:
    """Stacked class bars over the range of the feature, with a dashed line at the cut."""
    if not histogram.weights.any():
        return Drawing()
    weights, below = _binned(histogram)
    low, high = (
        lettering([_number(end)], style.small, MUTED)
        for end in (histogram.values.min(), histogram.values.max())
    )
    width = max(style.size * (8 if style.tight else 10.5), low.width + high.width + style.size)
    floor = 3.2 * style.size
    step = width / len(weights)
    shapes: list[Shape] = [
        Block(number * step + 0.3, floor - start - length, step - 0.6, length, fill)
        for number, lengths in enumerate(weights * (0.9 * floor / weights.sum(axis=1).max()))
        for start, length, fill in _parts(lengths.tolist(), colour)
    ]
    shapes.append(Stroke(straight((0, floor), (width, floor)), Pen(LINE, 0.6)))
    shapes.append(Stroke(straight((below * step, 0), (below * step, floor + 1)), Pen(INK, 1, (2.5, 1.5))))
    shapes += low.at(0, floor + 1.5) + high.at(width - high.width, floor + 1.5)
    return Drawing(width, floor + 1.5 + low.height, tuple(shapes))
