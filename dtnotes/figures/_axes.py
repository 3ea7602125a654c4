"""What the charts share: quiet axes, labels that fit, a key, and rows as dots along columns of any kind."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dtnotes._engine.arrays import Floats
from dtnotes._engine.nodes import Nodes
from dtnotes._messages import plain, say
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.fonts import SIZE, SMALL, ems, fitted
from dtnotes._render.pictures.groups import line_counts, line_weights
from dtnotes._render.pictures.palette import INK, LINE, MUTED, NEUTRAL, PAPER, colours_of
from dtnotes._render.pictures.shapes import POINTS_PER_INCH
from dtnotes._render.plotting.charts import finish
from dtnotes._tables import Column, Table, TableError

MOST_IN_KEY = 8
# So that colour is never the only difference between classes.
_MARKERS = "os^DvP<X"

_MOST_DOTS = 2000
_MOST_TICKS = 8
_SMALLEST_DOT = 5  # these two are areas, in square points
_LARGEST_DOT = 500
# Irrational steps, so that rows which share a word fan out evenly, and differently along the two axes.
SPREAD_ACROSS = 0.618034
SPREAD_UP = 0.754878


def marker(position: int) -> str:
    return _MARKERS[position % len(_MARKERS)]


def label_x(ax: Axes, label: object) -> None:
    ax.set_xlabel(fitted(label, 28), color=INK, fontsize=SIZE)


def quiet(ax: Axes, x_label: object = "", y_label: object = "") -> Axes:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(LINE)
    ax.tick_params(color=LINE, labelcolor=MUTED, labelsize=SMALL)
    ax.set_facecolor("none")
    label_x(ax, x_label)
    ax.set_ylabel(fitted(y_label, 13, 2), color=INK, fontsize=SIZE)
    return ax


def key(figure: Figure, handles: Sequence[Artist], labels: Sequence[object]) -> float:
    """Put a legend above the chart, in as many columns as fit, and give its height in inches."""
    names = [fitted(label, 16) for label in labels]
    column_width = (max(map(ems, names)) + 4) * SMALL / POINTS_PER_INCH
    columns = max(1, min(len(names), int(figure.get_figwidth() / column_width)))
    legend = figure.legend(
        handles,
        # matplotlib leaves out a label that starts with an underscore, unless it is set afterwards.
        ["."] * len(names),
        loc="outside upper center",
        ncols=columns,
        frameon=False,
        fontsize=SMALL,
        labelcolor=INK,
        handletextpad=0.4,
        columnspacing=1.4,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    rows = math.ceil(len(names) / columns)
    return (1 + 1.6 * rows) * SMALL / POINTS_PER_INCH


def class_key(figure: Figure, target: Column) -> float:
    """`key`, for the classes of a target."""
    shown: list[object] = list(target.values[:MOST_IN_KEY])
    class_colour = colours_of(target)
    handles = [Line2D([], [], marker=marker(i), color=class_colour(i), ls="") for i in range(len(shown))]
    hidden = len(target.values) - len(shown)
    if hidden:
        handles.append(Line2D([], [], ls=""))
        shown.append(say("pictures.more_classes", n=hidden))
    return key(figure, handles, shown)


def finished(figure: Figure, description: object) -> Picture:
    finish(figure)
    return Picture(figure, plain(description))


def cuts_on(feature: int, trees: Sequence[Nodes]) -> Floats:
    """The cut of every node that tests a numeric feature. LEAF, for a feature that they lack, has none."""
    cuts = [np.empty(0)]  # AdaBoost may have no tree
    for nodes in trees:
        tests_it = ~nodes.is_leaf & (nodes.questions.feature == feature)
        cuts.append(nodes.questions.cut[tests_it])
    return np.concatenate(cuts)


@dataclass(frozen=True, eq=False)
class Scale:
    """`places` has each row's place, or NaN. Values that are words stand at 0, 1, 2 and so on."""

    column: Column
    places: Floats

    @staticmethod
    def of(column: Column) -> "Scale":
        if not column.known().any():
            raise TableError(say("errors.all_missing", feature=column.name))
        return Scale(column, np.where(column.known(), column.cells, np.nan))

    @property
    def numeric(self) -> bool:
        return self.column.kind == "numeric"

    @property
    def limits(self) -> tuple[float, float]:
        if not self.numeric:
            return -0.5, len(self.column.values) - 0.5
        low = float(np.nanmin(self.places))
        high = float(np.nanmax(self.places))
        span = high - low
        if span == 0:
            span = abs(high) or 1
        margin = 0.05 * span
        return low - margin, high + margin

    def spread(self, stride: float = SPREAD_ACROSS) -> Floats:
        """The places, with rows of one word fanned out so that each can be seen."""
        if self.numeric:
            return self.places
        offsets = np.arange(len(self.places)) * stride % 1 - 0.5
        return self.places + 0.55 * offsets

    def edges(self, trees: Sequence[Nodes], feature: int, most: int) -> Floats:
        """The places between which no tree's answer can change; of more than `most`, evenly spaced ones."""
        low, high = self.limits
        if not self.numeric:
            return np.arange(low, high + 1)
        cuts = np.clip(cuts_on(feature, trees), low, high)
        edges = np.unique(np.concatenate([[low, high], cuts]))
        return edges if len(edges) <= most else np.linspace(low, high, most)

    def label(self, axis: Axis, room: float) -> None:
        """Name the words along an axis. `room` is in ems: for each on a y axis, for all on an x axis."""
        if self.numeric:
            return
        words = self.column.values
        ticks = range(0, len(words), math.ceil(len(words) / _MOST_TICKS))
        width = room
        if axis is axis.axes.xaxis:
            width = room / len(ticks) - 0.5
        axis.set_ticks(ticks, [fitted(words[tick], width) for tick in ticks])


def framed_axes(figure: Figure, up: Scale, above: float = 0) -> Axes:
    """Axes with room for their labels, and for so many inches `above`. A layout engine is much slower."""
    width, height = figure.get_size_inches()
    if up.numeric:
        ticks = [f"{end:.3g}" if abs(end) < 100 else f"{end:.0f}"[:7] for end in up.limits]
        tick_ems = max(map(ems, ticks)) + 1
    else:
        tick_ems = max(ems(fitted(value, 7)) for value in up.column.values)

    # All of these are in inches.
    label = 0.55 if "\n" in fitted(up.column.name, 13, 2) else 0.38
    left = label + max(tick_ems, 2.6) * SMALL / POINTS_PER_INCH
    right = 0.25
    bottom = 0.52
    top = max(above, 0.2)
    across = width - left - right
    tall = height - bottom - top
    ax = figure.add_axes((left / width, bottom / height, across / width, tall / height))
    # Making ticks, and measuring them to place the labels, is a third of the time that a chart takes.
    ax.locator_params(nbins=5)
    ax.xaxis.set_label_coords(0.5, -0.28 / tall)
    ax.yaxis.set_label_coords((label - 0.16 - left) / across, 0.5)
    return ax


def target_scale(table: Table, regression: bool) -> Scale:
    """The target along an axis: as numbers in a regression, and otherwise one lane for each class."""
    target = table.outcome
    if regression:
        return Scale.of(Column(target.name, "numeric", np.array(target.values, float)[target.cells]))
    return Scale.of(target)


def draw_dots(ax: Axes, x: Floats, y: Floats, table: Table, regression: bool) -> None:
    """The lines by class, each with an area that goes by its count and weight; of many, an even sample."""
    lines = np.arange(0, len(table), math.ceil(len(table) / _MOST_DOTS))
    codes = np.zeros_like(lines) if regression else table.outcome.cells[lines]
    masses = (line_counts(table) * line_weights(table))[lines]
    usual = 46 if len(lines) <= 40 else 20
    # The mean area stays the same, so that a row is seen to grow or shrink, unless the largest would swamp.
    areas = np.maximum(masses * min(usual / masses.mean(), _LARGEST_DOT / masses.max()), _SMALLEST_DOT)
    class_colour = colours_of(table.outcome)
    for shape in np.unique(codes % MOST_IN_KEY).tolist():
        chosen = codes % MOST_IN_KEY == shape
        fills = [NEUTRAL if regression else class_colour(code) for code in codes[chosen].tolist()]
        # matplotlib is much quicker when it is given one size and one colour for all.
        sizes = areas[chosen]
        if np.ptp(areas) == 0 and len(set(fills)) == 1:
            sizes = sizes[:1]
            fills = fills[:1]
        at = lines[chosen]
        ax.scatter(x[at], y[at], sizes, fills, marker=marker(shape), ec=PAPER, lw=0.5, zorder=3)
