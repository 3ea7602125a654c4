"""Three ways to see an information gain: as an area, as a gap, and against the threshold."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dtnotes._api.dataset import Dataset, dataset, table_of
from dtnotes._api.measuring import measurement_for
from dtnotes._engine.arrays import Floats
from dtnotes._engine.criteria import ENTROPY, Tally, x_log_x
from dtnotes._engine.examine import search_feature, whole
from dtnotes._engine.settings import Settings
from dtnotes._exact import decimal_text
from dtnotes._messages import Joined, Math, say
from dtnotes._model.formulas import MEASURES, impurity, remaining
from dtnotes._model.notation import notation
from dtnotes._model.numbers import figure_text, shares_text
from dtnotes._model.partition import Partition, Symbols
from dtnotes._model.training import training_for
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.fonts import SIZE, SMALL, ems, fitted
from dtnotes._render.pictures.palette import INK, LINE, MUTED, NEUTRAL, PAPER, WASH, tint
from dtnotes._render.pictures.shapes import POINTS_PER_INCH
from dtnotes._render.plotting.charts import new_figure
from dtnotes._tables import Name, Table, TableError

from ._axes import Scale, draw_dots, finished, quiet, target_scale

_MOST_PANELS = 6
_MOST_NAMED = 4  # branches, on the entropy curve
_MOST_DIVIDERS = 40  # the white lines between the blocks of a panel
_MOST_CUTS = 400


def _partition(data: Dataset, feature: Name) -> Partition:
    return measurement_for(MEASURES["information_gain"], data, feature, None).partition


def _draw_areas(ax: Axes, partition: Partition, room: float) -> object:
    """Draw one feature's panel, and give its alt text. `room` is the width of the axes, in ems."""
    known = sum(partition.sizes)
    # A block for each branch.
    widths = np.array(partition.sizes, dtype=float) / float(known)
    heights = [float(impurity(ENTROPY, part)) for part in partition.parts]
    right_edges = widths.cumsum()
    before = impurity(ENTROPY, partition.known)
    after = remaining(ENTROPY, partition)

    ax.axhspan(0, float(before), color=tint(NEUTRAL, 0.22), zorder=0)
    ax.axhline(float(before), color=INK, ls="--", lw=1)
    ax.stairs(heights, [0, *right_edges], fill=True, color=NEUTRAL)
    dividers = min(len(heights) - 1, _MOST_DIVIDERS)
    ax.vlines(right_edges[:dividers], 0, heights[:dividers], color=PAPER, lw=1.5)

    centres = right_edges - widths / 2
    shares = shares_text([float(size) for size in partition.sizes])
    labels = {}  # by their place along the axis
    for centre, width, name, share in zip(centres, widths, partition.names, shares, strict=True):
        if width * room > ems(share) + 0.3:
            labels[centre] = f"{fitted(name, width * room - 0.3)}\n{share}"
    ax.set_xticks(list(labels), list(labels.values()))
    ax.tick_params(axis="x", length=0)
    ax.set_xlim(0, 1)

    left = figure_text(after)
    area = say("figures.area", left=left, gain=figure_text(before - after))
    ax.set_title(f"{fitted(partition.feature, room - 2)}\n{area}", fontsize=SIZE, color=INK)
    return say("figures.areas_of", feature=partition.feature, after=left, before=figure_text(before))


def gain_areas(data: Dataset | pd.DataFrame, *features: Name) -> Picture:
    """Each branch as a block, as wide as its share of the rows and as tall as its entropy.

    The blocks' area is the conditional entropy, and the dashed line is at H(D).

    Parameters
    ----------
    data : Dataset or DataFrame
        The table.
    *features : str
        A chart is drawn for each. By default, for the first six.

    Examples
    --------
    >>> import dtnotes as dt
    >>> "owns_house leaves 0.551 of 0.971 bits" in gain_areas(dt.load("loan"), "owns_house").description
    True
    """
    data = dataset(data)
    if not features:
        features = tuple(data.features[:_MOST_PANELS]) or ("",)  # a table with none is refused below
    columns = 2 if len(features) == 4 else min(len(features), 3)
    lines = math.ceil(len(features) / columns)
    width = 3.4 if columns <= 2 else 8.4 / columns  # of a panel, in inches
    room = (width - 0.2) * POINTS_PER_INCH / SMALL
    figure = new_figure(0.6 + width * columns, 2.4 * lines)
    axes = figure.subplots(lines, columns, sharey=True, squeeze=False).ravel()
    words: list[object] = [say("figures.areas")]
    for position, (ax, feature) in enumerate(zip(axes, features, strict=False)):
        is_first_in_line = position % columns == 0
        quiet(ax, y_label=say("figures.entropy_bits") if is_first_in_line else "")
        words.append(_draw_areas(ax, _partition(data, feature), room))
    for ax in axes[len(features) :]:
        ax.remove()
    axes[0].set_ylim(0, 1.06 * max(1.0, np.log2(len(data.classes))))
    return finished(figure, Joined(words, say("common.space")))


def gain_gap(data: Dataset | pd.DataFrame, feature: Name) -> Picture:
    """For two classes: the branches on the entropy curve, their weighted mean, and the gain above it.

    Parameters
    ----------
    data : Dataset or DataFrame
        A table with two classes.
    feature : str
        The feature that divides the rows.

    Examples
    --------
    >>> import dtnotes as dt
    >>> "0.420 below the curve" in gain_gap(dt.load("loan"), "owns_house").description
    True
    """
    data = dataset(data)
    if len(data.classes) != 2:
        raise TableError(say("figures.two_classes", target=data.target, n=len(data.classes)))
    partition = _partition(data, feature)
    figure = new_figure(5.6, 3.1)
    x_label = say("figures.share_of", name=data.classes[0])
    ax = quiet(figure.add_subplot(), x_label, say("figures.entropy_bits"))
    shares = np.linspace(0, 1, 201)
    ax.plot(shares, -x_log_x(shares) - x_log_x(1 - shares), color=LINE, lw=1.8)

    share = _first_class_share(partition.known)
    before = impurity(ENTROPY, partition.known)
    after = remaining(ENTROPY, partition)
    _draw_branches(ax, partition, feature, mean=(share, float(after)))

    # The gain is the upright line from the branches' mean to the curve, with a symbol at each end.
    ax.plot([share, share], [float(after), float(before)], color=INK, lw=2.2, marker="o", ms=6)
    upper = Math(notation().symbol("impurity", ENTROPY, Symbols().rows))
    lower = Math(partition.symbol("remaining", ENTROPY))
    paper = {"fc": PAPER, "lw": 0, "pad": 1}
    ax.text(share, float(before) + 0.05, str(upper), ha="center", size=SMALL, color=INK)
    ax.text(share, float(after) - 0.13, str(lower), ha="center", size=SMALL, color=INK, bbox=paper)

    gap = figure_text(before - after)
    ax.set_title(str(say("figures.gap_title", feature=fitted(feature, 14), gap=gap)), size=SIZE, color=MUTED)
    ax.set(xlim=(-0.32, 1.32), ylim=(-0.16, 1.3), xticks=np.linspace(0, 1, 6), yticks=[0, 0.5, 1])
    return finished(figure, say("figures.gap", feature=feature, gap=gap))


def _first_class_share(tally: Tally) -> float:
    return float(tally[0] / sum(tally))


def _draw_branches(ax: Axes, partition: Partition, feature: Name, mean: tuple[float, float]) -> None:
    """Each branch as a dot on the entropy curve, with a line to their weighted mean."""
    names_at: dict[tuple[float, float], list[object]] = {}  # branches with the same shares are one dot
    for name, part in zip(partition.names, partition.parts, strict=True):
        point = (_first_class_share(part), float(impurity(ENTROPY, part)))
        names_at.setdefault(point, []).append(name)

    mean_x, mean_y = mean
    for (x, y), names in names_at.items():
        ax.plot([x, mean_x], [y, mean_y], color=NEUTRAL, lw=1.2, marker="o", markevery=[0], ms=8)
        if len(names_at) > _MOST_NAMED or abs(x - mean_x) <= 0.1:
            continue  # its name would run into another
        label = f"{fitted(feature, 6.5)}\n= {fitted(names, 5.5)}"
        # A name stands outside the curve.
        if x > 0.5:
            ax.text(x + 0.025, y + 0.04, label, ha="left", size=SMALL)
        else:
            ax.text(x - 0.025, y + 0.04, label, ha="right", size=SMALL)


@dataclass(frozen=True, eq=False)
class Cuts:
    """A feature's thresholds in rising order; of very many, an even sample that includes the best."""

    feature: Name
    thresholds: list[Decimal]
    gains: Floats
    best: int


def cuts_of(table: Table, feature: Name) -> Cuts:
    training = training_for(table, Settings(ENTROPY))
    position = table.position(feature)
    search = search_feature(whole(training.matrix), training.settings, position)
    if table.columns[position].kind != "numeric" or not search.best:
        raise TableError(say("figures.no_cuts", feature=feature))
    count = len(search.gains)
    # The best was settled exactly, so it is looked for among all whose floats come close.
    close = np.flatnonzero(search.gains > search.gains.max() - 1e-6).tolist()
    best = next(option for option in close if search.options.split(option) == search.best[0].split)
    kept = sorted({best, *range(0, count, math.ceil(count / _MOST_CUTS))})
    thresholds = [search.options.split(option).midpoint(training.matrix) or Decimal(0) for option in kept]
    return Cuts(feature, thresholds, search.gains[kept], kept.index(best))


def draw_cuts(table: Table, cuts: Cuts, at: Decimal, width: float = 6.4) -> Picture:
    """The rows over the curve of gains, with a line at the threshold `at`. `width` is in inches."""
    across = Scale.of(table.columns[table.position(cuts.feature)])
    up = target_scale(table, regression=False)
    figure = new_figure(width, 3.7, layout="none")
    above = figure.add_axes((0.17, 0.54, 0.8, 0.38), xlim=across.limits, ylim=up.limits, xticks=[])
    below = figure.add_axes((0.17, 0.14, 0.8, 0.35), xlim=across.limits)
    quiet(above)
    quiet(below, cuts.feature, say("criteria.gain_column"))
    draw_dots(above, across.places, up.spread(), table, regression=False)
    up.label(above.yaxis, 1.17 * width)
    x = np.array(cuts.thresholds, dtype=float)
    below.plot(x, cuts.gains, color=NEUTRAL, lw=1.6, marker="o" if len(x) <= 40 else "", ms=4)
    below.plot(x[cuts.best], cuts.gains[cuts.best], "*", color=INK, ms=13, clip_on=False)
    below.set_ylim(0, 1.12 * max(cuts.gains.max(), 0.01))
    for ax in (above, below):
        ax.axvspan(across.limits[0], float(at), color=WASH, zorder=0)
        ax.axvline(float(at), color=INK, lw=1.4)
    best = decimal_text(cuts.thresholds[cuts.best])
    gain = figure_text(float(cuts.gains[cuts.best]))
    above.set_title(str(say("figures.cut_title", at=decimal_text(at), best=best)), size=SIZE, color=MUTED)
    description = say("figures.cuts", feature=cuts.feature, at=decimal_text(at), best=best, gain=gain)
    return finished(figure, description)


def threshold(data: Dataset | pd.DataFrame, feature: Name) -> Picture:
    """The rows along a numeric feature, one lane for each class, over the gain of every threshold.

    Parameters
    ----------
    data : Dataset or DataFrame
        The table.
    feature : str
        A numeric feature. Of more than 400 thresholds, an even sample and the best are drawn.

    Examples
    --------
    >>> import dtnotes as dt
    >>> threshold(dt.load("watermelon_numeric"), "density").description.endswith("0.262, at 0.3815.")
    True
    """
    table = table_of(data)
    cuts = cuts_of(table, feature)
    return draw_cuts(table, cuts, cuts.thresholds[cuts.best])
