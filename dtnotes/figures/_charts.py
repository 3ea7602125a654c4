"""Line and bar charts of numbers that the reader has worked out."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import cycle
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from pandas.api.types import is_numeric_dtype

from dtnotes._engine.arrays import Floats
from dtnotes._messages import InputError, Joined, plain, say
from dtnotes._model.numbers import figure_text
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.fonts import SMALL, fitted
from dtnotes._render.pictures.painting import Backdrop, Overlaid
from dtnotes._render.pictures.palette import FAINT, INK, MUTED, NEUTRAL, PAPER, tint
from dtnotes._render.pictures.shapes import Pen, Shape, Stroke, dot, polyline
from dtnotes._render.plotting.charts import new_figure
from dtnotes._tables import Column

from ._axes import Scale, finished, framed_axes, key, quiet

Numbers: TypeAlias = "pd.DataFrame | pd.Series[Any] | Mapping[Any, Any]"

# None is the colour of a class, and each differs in its dashes too.
_PENS = (
    Pen(INK, 1.8),
    Pen(NEUTRAL, 1.8, (6.7, 2.9)),
    Pen("#a6443c", 1.8, (11.5, 2.9, 1.8, 2.9)),
    Pen(MUTED, 1.8, (1.8, 3)),
)
_DOT = 1.75  # its radius, in points
_FEW_POINTS = 16
_MOST_TICKS = 14
_MOST_BARS = 30


def _as_float(cell: Any) -> float:
    """A cell may be a Calculation, or a gap."""
    return math.nan if pd.isna(cell) else float(cell)


def _frame(numbers: Numbers, name: object) -> pd.DataFrame:
    """One column for each series."""
    if isinstance(numbers, Mapping):
        if all(isinstance(each, Mapping | pd.Series) for each in numbers.values()):
            numbers = pd.DataFrame(numbers)
        else:
            numbers = pd.Series(numbers, dtype=object)
    if isinstance(numbers, pd.Series):
        numbers = numbers.to_frame(str(name or numbers.name or say("figures.value")))
    frame = numbers.map(_as_float)
    frame = frame.replace([np.inf, -np.inf], np.nan)
    frame = frame.dropna(axis="columns", how="all")
    if frame.empty:
        raise InputError(say("figures.no_numbers"))
    return frame


def _text(value: object) -> str:
    return figure_text(float(value)) if isinstance(value, float) else str(value)


def _course(name: Hashable, series: "pd.Series[float]") -> object:
    known = series.dropna().round(9)
    return say(
        "figures.course",
        name=name,
        first=_text(known.iloc[0]),
        last=_text(known.iloc[-1]),
        most=_text(known.max()),
        at=_text(known.idxmax()),
    )


def _place(frame: pd.DataFrame, mark: Any) -> float:
    """Where an item of the index is along the x axis. Words stand at 0, 1, 2 and so on."""
    if is_numeric_dtype(frame.index):
        return float(mark)
    return float(list(frame.index).index(mark))


def _points(series: "pd.Series[float]") -> tuple[Floats, Floats]:
    """The x and y of the values that are known, from left to right."""
    if is_numeric_dtype(series.index):
        x = series.index.to_numpy(float)
    else:
        x = np.arange(len(series), dtype=float)
    order = np.argsort(x, kind="stable")
    is_known = series.notna().to_numpy()
    order = order[is_known[order]]
    return x[order], series.to_numpy(float)[order]


def _height(x: Floats, y: Floats, at: float) -> float:
    return float(np.interp(at, x, y, left=np.nan, right=np.nan))


def _description(frame: pd.DataFrame, x_label: str) -> list[object]:
    if is_numeric_dtype(frame.index):
        frame = frame.sort_index()
    courses = [_course(name, series) for name, series in frame.items()]
    return [say("figures.curves", x=x_label), *courses]


def _with_mark(description: list[object], mark: object) -> str:
    if mark is not None:
        description = [*description, say("figures.marked", at=_text(mark))]
    return plain(Joined(description, say("common.space")))


def curves(numbers: Numbers, *, x_label: str = "", y_label: str = "", mark: object = None) -> Picture:
    """A line for each column of a DataFrame, against its index.

    Parameters
    ----------
    numbers : DataFrame, Series or dict
        A dict gives one line, `{x: y}`, or several, `{name: {x: y}}`.
    x_label, y_label : str, optional
        By default the name of the index, and that of the only column.
    mark : optional
        An x to point out.

    Examples
    --------
    >>> curves({0: 0, 1: 1, 2: 4}, x_label="x", y_label="square")
    A line chart against x. square goes from 0 to 4, and is highest, 4, at 2.
    """
    frame = _frame(numbers, y_label)
    x_label, y_label = _labels(frame, x_label, y_label)
    figure = new_figure(5.6, _inches_high(frame))
    ax = quiet(figure.add_subplot(), x_label, y_label)
    lines = _plot(ax, frame)
    if mark is not None:
        at = _place(frame, mark)
        ax.axvline(at, color=MUTED, lw=0.8)
        for line, (_, series) in zip(lines, frame.items(), strict=True):
            height = _height(*_points(series), at)
            ax.plot(at, height, "o", color=line.get_color(), ms=9, mec="white", clip_on=False)
    if len(lines) > 1:
        key(figure, lines, list(frame.columns))
    return finished(figure, _with_mark(_description(frame, x_label), mark))


def _labels(frame: pd.DataFrame, x_label: str, y_label: str) -> tuple[str, str]:
    """The labels that were given, or else the frame's own names."""
    if not x_label:
        x_label = str(frame.index.name or "x")
    if not y_label and len(frame.columns) == 1:
        y_label = frame.columns[0]
    return x_label, y_label


def _inches_high(frame: pd.DataFrame) -> float:
    has_key = len(frame.columns) > 1
    return 3.0 if has_key else 2.7


def _plot(ax: Axes, frame: pd.DataFrame) -> list[Line2D]:
    """A line for each column, with the ticks and the grid that go with them."""
    if is_numeric_dtype(frame.index):
        whole = pd.api.types.is_integer_dtype(frame.index)
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
    else:
        ticks = range(0, len(frame), math.ceil(len(frame) / _MOST_TICKS))
        room = 6.4 * cast("Figure", ax.figure).get_figwidth() / len(ticks)
        ax.set_xticks(ticks, [fitted(frame.index[tick], room) for tick in ticks])
    ax.grid(axis="y", color=FAINT, lw=0.5)
    lines = []
    for pen, (_, series) in zip(cycle(_PENS), frame.items()):
        x, y = _points(series)
        lines += ax.plot(x, y, **_look(pen, points=len(x)))
    return lines


def _look(pen: Pen, points: int) -> dict[str, Any]:
    """A line through so many points in matplotlib's terms, which counts dashes in line widths."""
    look: dict[str, Any] = {"color": pen.colour, "lw": pen.width, "ls": "-", "marker": "", "ms": 2 * _DOT}
    if pen.dashes:
        look["ls"] = (0, [length / pen.width for length in pen.dashes])
    if points <= _FEW_POINTS:
        look["marker"] = "o"
    return look


class CurveAxes:
    """Axes with room for the curves of `frame`, which are drawn once. Curves are then laid over them.

    Each frame in `faint` has the same columns, and is drawn thinly behind.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        width: float,
        x_label: str = "",
        y_label: str = "",
        faint: Sequence[pd.DataFrame] = (),
    ) -> None:
        self._x_label, y_label = _labels(frame, x_label, y_label)
        heights = np.concatenate([each.to_numpy(float).ravel() for each in (frame, *faint)])

        def axes() -> Picture:
            figure = new_figure(width, _inches_high(frame), layout="none")
            samples = [Line2D([], [], **_look(pen, points=len(frame))) for pen in _PENS[: frame.shape[1]]]
            key_height = 0.0
            if len(samples) > 1:
                key_height = key(figure, samples, list(frame.columns))
            up = Scale(Column(y_label, "numeric", heights), heights)
            ax = quiet(framed_axes(figure, up, key_height), self._x_label, y_label)
            # The curves are plotted only so that the limits and the ticks suit them.
            for line in _plot(ax, frame):
                line.set_visible(False)
            for other in faint:
                for pen, (_, series) in zip(_PENS, other.items(), strict=False):
                    ax.plot(*_points(series), color=tint(pen.colour, 0.25), lw=0.8, zorder=1)
            return finished(figure, "")

        self._backdrop = Backdrop(axes)

    def through(self, frame: pd.DataFrame) -> Callable[[object], Picture]:
        """A function from a mark to the curves of any frame that fits these axes, with that mark."""
        points = self._backdrop.points
        limits = self._backdrop.chart.figure.axes[0].get_ylim()
        lines = [(pen, *_points(series)) for pen, (_, series) in zip(_PENS, frame.items(), strict=False)]
        description = _description(frame, self._x_label)
        drawn: list[Shape] = []
        for pen, x, y in lines:
            corners = points(x, y)
            drawn.append(Stroke(polyline(corners), pen))
            if len(corners) <= _FEW_POINTS:
                drawn += [dot(*corner, _DOT + 0.5, pen.colour) for corner in corners]

        def marked(mark: object) -> Picture:
            at = _place(frame, mark)
            shapes: list[Shape] = [Stroke(polyline(points(at, limits)), Pen(MUTED, 0.8)), *drawn]
            for pen, x, y in lines:
                [(across, down)] = points([at], _height(x, y, at))
                if not np.isnan(down):
                    shapes.append(dot(across, down, 4.5, pen.colour, Pen(PAPER, 1)))
            return Overlaid(self._backdrop, shapes, _with_mark(description, mark))

        return marked


def marked_curves(
    frame: pd.DataFrame,
    width: float,
    x_label: str = "",
    y_label: str = "",
    faint: Sequence[pd.DataFrame] = (),
) -> Callable[[object], Picture]:
    """A function from a mark to the frame's curves with that mark, for a slider to move."""
    return CurveAxes(frame, width, x_label, y_label, faint).through(frame)


def bars(numbers: Numbers, *, label: str = "") -> Picture:
    """A bar for each item of a dict or Series. The columns of a DataFrame stand side by side.

    Parameters
    ----------
    numbers : DataFrame, Series or dict
        At most 30 items, in at most four columns.
    label : str, optional
        What the numbers of a dict or Series are.

    Examples
    --------
    >>> bars({"age": 0.083, "credit": 0.363}, label="gain")
    A bar chart of gain: age 0.083, credit 0.363.
    """
    frame = _frame(numbers, label)
    if len(frame) > _MOST_BARS or frame.shape[1] > len(_PENS):
        raise InputError(say("figures.too_many_bars", rows=_MOST_BARS, columns=len(_PENS)))
    figure = new_figure(2 + 2.3 * max(frame.shape[1], 1.4), 0.65 + 0.28 * len(frame))
    axes = figure.subplots(1, frame.shape[1], sharey=True, squeeze=False)[0]
    words = []
    for ax, (name, series) in zip(axes, frame.items(), strict=True):
        heights = series.fillna(0).round(9)
        colours = [INK if height == heights.max() else NEUTRAL for height in heights]
        texts = ["" if np.isnan(value) else _text(value) for value in series]
        drawn = quiet(ax).barh(range(len(frame)), heights, 0.62, color=colours)
        ax.bar_label(drawn, texts, padding=3, fontsize=SMALL, color=INK)
        ax.set_title(fitted(name, 15), loc="left", fontsize=SMALL + 1, color=INK)
        ax.margins(x=0.3)
        ax.set_xticks([])
        ax.spines["bottom"].set_visible(False)
        ax.tick_params(length=0, labelcolor=INK)
        pairs = [f"{item} {text}" for item, text in zip(frame.index, texts, strict=True)]
        words.append(say("figures.bars", name=name, values=pairs))
    axes[0].set_yticks(range(len(frame)), [fitted(item, 19) for item in frame.index])
    axes[0].set_ylim(len(frame) - 0.5, -0.5)
    return finished(figure, Joined(words, say("common.space")))
