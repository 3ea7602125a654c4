"""Pictures that change from one round or sample to the next: AdaBoost's weights, and fits over the rows."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dtnotes._engine.arrays import Floats, Ints
from dtnotes._engine.matrix import Weights
from dtnotes._messages import plain, say
from dtnotes._model.adaboost import AdaBoost
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.fonts import SMALL, ems, fitted
from dtnotes._render.pictures.groups import colour_key
from dtnotes._render.pictures.painting import Backdrop, Drawn
from dtnotes._render.pictures.palette import INK, LINE, MUTED, NEUTRAL, colours_of, tint
from dtnotes._render.pictures.shapes import (
    Block,
    Drawing,
    Label,
    Pen,
    Shape,
    Stroke,
    column,
    dot,
    padded,
    polyline,
)
from dtnotes._render.plotting.charts import new_figure
from dtnotes._tables import Name, Table
from dtnotes._working.adaboost import number_text, weight_of_line
from dtnotes._working.dataset import cell_text

from ._axes import SPREAD_UP, Scale, draw_dots, finished, framed_axes, label_x, quiet, target_scale

_MOST_COLUMNS = 12
_COLUMN = 32  # points, for each row
_MARGIN = 62  # points, for the names of the bands
_MOST_RESIDUALS = 400


def _weights_of(weights: Weights, lines: Ints) -> Floats:
    return np.array([float(weight_of_line(weights, line)) for line in lines.tolist()])


def _lines_to_show(model: AdaBoost) -> Ints:
    """The same lines for every round: all of a few, or else from the most often missed to the least."""
    table = model.require_training().table
    lines = np.arange(len(table))
    if len(table) > _MOST_COLUMNS:
        times_missed = np.sum([each.wrong for each in model.rounds], axis=0)
        ranked = np.argsort(-times_missed, kind="stable")
        # Most rows are never missed, so the sample leans towards the hard ones.
        skipped = np.linspace(0, 1, _MOST_COLUMNS) ** 3 * (len(table) - _MOST_COLUMNS)  # before each one
        lines = np.sort(ranked[skipped.astype(int) + np.arange(_MOST_COLUMNS)])
    if len(table.columns) == 1:  # the rows then stand in the order of that feature
        lines = lines[np.argsort(table.columns[0].cells[lines], kind="stable")]
    return lines


class _Bands:
    """The strips of a round's picture. Each has its name on the left, and a column for each of `lines`."""

    def __init__(self, model: AdaBoost, lines: Ints) -> None:
        self._lines = lines
        self._colour = colours_of(model.schema.target)
        self._truth = model.require_training().table.outcome.cells[lines].tolist()
        self._centres = [_MARGIN + _COLUMN * (place + 0.5) for place in range(len(lines))]
        # The heaviest of any round fills a column, so that a dot's size means the same in every round.
        every = [each for one in model.rounds for each in (one.weights, one.new_weights) if each is not None]
        self._heaviest = max(_weights_of(each, lines).max() for each in every)

    def headings(self, name: object, words: Sequence[object]) -> Drawing:
        return self._band(name, 14, self._texts(words, 10, SMALL))

    def weights(self, name: object, weights: Weights) -> Drawing:
        """A dot whose area is the row's weight, over that weight: as a fraction, if they all fit."""
        numbers = _weights_of(weights, self._lines)
        radii = np.maximum((_COLUMN - 1) / 2 * np.sqrt(numbers / self._heaviest), 1)
        shapes: list[Shape] = []
        for x, radius, code in zip(self._centres, radii.tolist(), self._truth, strict=True):
            shapes.append(dot(x, _COLUMN / 2, radius, self._colour(code)))

        size = 8
        words = [number_text(weight_of_line(weights, line)) for line in self._lines.tolist()]
        if any(ems(word) * size >= _COLUMN - 1 for word in words):
            words = [f"{number:.3f}" for number in numbers]
        shapes += self._texts(words, _COLUMN + 9, size)
        return self._band(name, _COLUMN + 12, shapes)

    def answers(self, name: object, said: Floats) -> Drawing:
        """A tile in the colour of the class that is said, with a cross if that is wrong."""
        shapes: list[Shape] = []
        for x, code, true_code in zip(self._centres, said[self._lines].tolist(), self._truth, strict=True):
            colour = self._colour(code)
            is_right = code == true_code
            pen = Pen(colour, 0.8) if is_right else Pen(INK, 1.6)
            shapes.append(Block(x - _COLUMN / 2 + 2, 3, _COLUMN - 4, 16, tint(colour, 0.45), pen, 3))
            if not is_right:
                shapes.append(Label(x, 14.8, "✗", 11, INK))
        return self._band(name, 22, shapes)

    def _texts(self, words: Sequence[object], y: float, size: float) -> list[Shape]:
        room = _COLUMN / size - 0.1  # in ems
        return [
            Label(x, y, fitted(word, room), size, INK) for x, word in zip(self._centres, words, strict=True)
        ]

    def _band(self, name: object, height: float, shapes: Sequence[Shape]) -> Drawing:
        name_lines = fitted(name, _MARGIN / SMALL - 0.3, 2).split("\n")
        first_baseline = height / 2 + SMALL * (0.35 - 0.6 * (len(name_lines) - 1))  # which centres them
        labels = []
        for number, text in enumerate(name_lines):
            labels.append(Label(0, first_baseline + 1.2 * SMALL * number, text, SMALL, MUTED, flush=True))
        return Drawing(_MARGIN + _COLUMN * len(self._lines), height, (*labels, *shapes))


def draw_weights(model: AdaBoost, tree: int) -> Picture:
    """A column for each row: its weight as a dot, the tree's answer, its new weight, and the vote so far."""
    training = model.require_training()
    table = training.table
    this = model.rounds[tree]
    lines = _lines_to_show(model)
    heading: object
    if len(table.columns) == 1:
        heading = table.columns[0].name
        names = [cell_text(table.columns[0], line) for line in lines.tolist()]
    else:
        heading = say("figures.row")
        names = list(table.labels[lines])
    so_far = model.first(tree + 1)
    vote = so_far.decided(so_far.totals(training.matrix.cells))

    band = _Bands(model, lines)
    bands = [
        band.headings(heading, names),
        band.weights(say("figures.weight"), this.weights),
        band.answers(say("figures.tree_says", number=tree + 1), this.said),
    ]
    if this.new_weights is not None:
        bands.append(band.weights(say("figures.new_weight"), this.new_weights))
    bands.append(band.answers(say("figures.vote_so_far"), vote))
    key = colour_key(table, bands[0].width)
    missed = [name for name, wrong in zip(names, this.wrong[lines], strict=True) if wrong]
    words = say(
        "figures.weights" if missed else "figures.weights_all_right",
        number=tree + 1,
        heading=heading,
        rows=missed,
    )
    return Drawn(padded(column([*bands, key], 7), 6), plain(words))


def rows_backdrop(
    table: Table, x: Name, regression: bool, width: float, residual: float | None = None
) -> Backdrop:
    """The target against a feature. Given the largest `residual`, it has empty axes below for residuals."""
    across = Scale.of(table.columns[table.position(x)])
    up = target_scale(table, regression)

    def chart() -> Picture:
        figure = new_figure(width, 3 if residual is None else 4.2, layout="none")
        ax = quiet(framed_axes(figure, up), "", table.target)
        draw_dots(ax, across.spread(), up.spread(SPREAD_UP), table, regression)
        up.label(ax.yaxis, 7)
        ax.set(xlim=across.limits, ylim=up.limits)
        lowest = ax if residual is None else _residual_axes(figure, ax, residual)
        label_x(lowest, x)
        across.label(lowest.xaxis, 5.7 * width - 2)
        return finished(figure, "")

    return Backdrop(chart)


def _residual_axes(figure: Figure, above: Axes, largest: float) -> Axes:
    """Empty axes about 0, in room that is taken from the bottom of those `above`."""
    left, bottom, width, height = above.get_position().bounds
    above.set(position=(left, bottom + 0.42 * height, width, 0.58 * height), xticks=[])
    ax = quiet(figure.add_axes((left, bottom, width, 0.36 * height)), "", say("ensemble.residual"))
    reach = 1.08 * (largest or 1)
    ax.set(xlim=above.get_xlim(), ylim=(-reach, reach))
    ax.axhline(0, color=LINE, lw=0.8)
    return ax


def _inside(backdrop: Backdrop, x: Floats, y: Floats, axes: int) -> list[tuple[float, float]]:
    """Where these values are on the page. Those above or below the axes are drawn at their edge."""
    low, high = backdrop.chart.figure.axes[axes].get_ylim()
    return backdrop.points(x, np.clip(y, low, high), axes)


def steps_on(backdrop: Backdrop, edges: Floats, heights: Floats, *, faint: bool = False) -> Shape:
    """A step function over the rows of a `rows_backdrop`."""
    corners = _inside(backdrop, np.repeat(edges, 2)[1:-1], np.repeat(heights, 2), 0)
    return Stroke(polyline(corners), Pen(tint(INK, 0.4), 0.6) if faint else Pen(INK, 1.8))


def residuals_on(backdrop: Backdrop, table: Table, x: Name, residuals: Floats) -> list[Shape]:
    """A dot for each line's residual, in the lower axes of a `rows_backdrop`; of many, an even sample."""
    every = slice(None, None, math.ceil(len(table) / _MOST_RESIDUALS))
    places = Scale.of(table.columns[table.position(x)]).spread()
    radius = 3 if len(table) <= 40 else 1.7
    return [dot(*point, radius, NEUTRAL) for point in _inside(backdrop, places[every], residuals[every], 1)]
