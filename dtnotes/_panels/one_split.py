"""Widgets about one group of rows or one split: impurity, gain, gain ratio and the threshold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from dtnotes._api import measures
from dtnotes._api.dataset import Dataset, load, table_of
from dtnotes._api.measuring import measurement_for
from dtnotes._api.results import Calculation, steps_of, value_of
from dtnotes._engine.arrays import Floats
from dtnotes._engine.criteria import ENTROPY, ERROR, GINI, pooled, x_log_x
from dtnotes._exact import Exact, decimal_text
from dtnotes._messages import InputError, Text, language, plain, say
from dtnotes._model import formulas
from dtnotes._model.formulas import MEASURES
from dtnotes._model.numbers import digits_for, figure_text
from dtnotes._model.partition import Partition, Symbols
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.groups import RowGroup, divide, draw_groups, line_counts
from dtnotes._tables import Name, Table, built_in_title
from dtnotes._working import equations
from dtnotes._working.steps import Paragraph, Step
from dtnotes._working.wording import book_symbols
from dtnotes.figures._charts import CurveAxes, marked_curves
from dtnotes.figures._gain import Cuts, cuts_of, draw_cuts

from .charts import CHART, feature_list
from .explorable import Control, Explorable, nothing_to_show
from .tables import (
    Data,
    given,
)
from .trees import ROOM
from .view import View, readout

_MOST_SLIDERS = 8
_MOST_CUTS = 30
_TEXTBOOK = ("loan", "employees", "play_tennis", "buys_computer", "restaurant", "watermelon")


@dataclass(frozen=True)
class _Impurity:
    title: object
    of_shares: Callable[[Floats], Floats]  # from classes × points, to a value for each point


_ENTROPY = _Impurity(say("widgets.entropy_curve"), lambda p: 0 - x_log_x(p).sum(axis=0))
_GINI = _Impurity(say("widgets.gini_curve"), lambda p: 1 - (p**2).sum(axis=0))
_ERROR_RATE = _Impurity(say("widgets.error_rate_curve"), lambda p: 1 - p.max(axis=0))


def _starting_counts(data: "Data | Iterable[int]") -> tuple[list[object], list[int]]:
    """The name of each class, and how many rows it has. There are at least two."""
    if data is None or isinstance(data, Dataset | pd.DataFrame | str):
        table = table_of(given(data, "loan"))
        names = list[object](table.outcome.values)
        counts = np.bincount(table.outcome.cells, line_counts(table), len(names)).astype(np.int64).tolist()
    else:
        typed = measurement_for(MEASURES["entropy"], data, None, None).partition
        if not all(isinstance(count, int) for count in typed.whole):
            raise InputError(say("widgets.whole_counts"))
        names = list(typed.classes)
        counts = list(typed.whole)
    if len(counts) < 2:
        counts.append(0)
    while len(names) < len(counts):
        names.append(say("working.class_number", number=len(names) + 1))
    return names, counts


def _count_sliders(
    about: object,
    data: "Data | Iterable[int]",
    shown: Sequence[_Impurity],
    working: Callable[[list[object], list[int]], Sequence[Step]],
) -> Explorable:
    """A slider for each class, with the impurities that are `shown` and their `working`."""
    names, start = _starting_counts(data)
    top = max(20, 2 * max(start))
    impurities = {plain(each.title): each.of_shares for each in shown}

    def curves(rest: Sequence[float]) -> pd.DataFrame:
        """Against the first class's share, with the other classes keeping the proportions of `rest`."""
        first = np.linspace(0, 1, 201)
        every = np.vstack([first, np.outer(np.divide(rest, sum(rest)), 1 - first)])
        return pd.DataFrame({title: impurity(every) for title, impurity in impurities.items()}, first)

    # Every impurity is highest where the others are equal, so those curves set the axes for all.
    equal = [1] * (len(start) - 1)
    if isinstance(names[0], Text):
        across = say("figures.share_of_unnamed", name=names[0])
    else:
        across = say("figures.share_of", name=names[0])
    axes = CurveAxes(curves(equal), CHART, plain(across))

    @lru_cache(maxsize=8)
    def marked(rest: tuple[float, ...]) -> Callable[[object], Picture]:
        return axes.through(curves(rest))

    def show(*slid: int) -> View:
        counts = [*slid, *start[_MOST_SLIDERS:]]
        if not any(counts):
            return View([Paragraph(say("widgets.no_rows"))])
        mix = np.array(counts) / sum(counts)
        rest = counts[1:] if any(counts[1:]) else equal
        chart = marked(tuple(count / sum(rest) for count in rest))(float(mix[0]))
        result = readout((title, figure_text(float(impurity(mix)))) for title, impurity in impurities.items())
        return View(working(names, counts), [chart], [result])

    sliders = [
        Control("slider", name, range(top + 1), count) for name, count in zip(names, start, strict=True)
    ]
    return Explorable(about, sliders[:_MOST_SLIDERS], show)


def entropy(data: "Data | Iterable[int]" = None) -> Explorable:
    """A slider for each class's count, with the entropy's working and its point on the curve."""

    def working(names: list[object], counts: list[int]) -> Sequence[Step]:
        classes = [plain(name) if isinstance(name, Text) else name for name in names]
        return steps_of(measures.entropy(dict(zip(classes, counts, strict=True))))

    return _count_sliders(say("widgets.entropy"), data, [_ENTROPY], working)


def impurity(data: "Data | Iterable[int]" = None) -> Explorable:
    """The same sliders as `entropy`, with the Gini index and the error rate beside the entropy."""

    def working(names: list[object], counts: list[int]) -> Sequence[Step]:
        return [equations.of_group(each, Symbols().rows, tuple(counts)) for each in (ENTROPY, GINI, ERROR)]

    return _count_sliders(say("widgets.impurity"), data, [_ENTROPY, _GINI, _ERROR_RATE], working)


def _gain_figure(gain: Calculation) -> tuple[object, str]:
    """A figure for a readout, to as many decimals as the working ends on."""
    value = value_of(gain) or Exact.of(0)
    return say("working.information_gain"), figure_text(value, digits_for(value))


def gain(data: Data = None) -> Explorable:
    """Choose a feature, and see its groups and its gain. With no `data`, choose a textbook table too."""
    edition = language()

    @cache
    def loaded(name: str = "") -> Dataset:
        return load(name, language=edition) if name else given(data, "")

    def features(*name: str) -> Control:
        columns = table_of(loaded(*name)).columns
        return feature_list([column.name for column in columns if column.known().any()], resets=True)

    def show(*chosen: Any) -> View:
        *name, feature = chosen
        table = table_of(loaded(*name))
        working = measures.information_gain(loaded(*name), feature)
        picture = draw_groups(table, feature, divide(table, feature), widest=1.5 * ROOM[0])
        return View(steps_of(working), [picture], [readout([_gain_figure(working)])])

    if data is None:
        titles = [built_in_title(name) for name in _TEXTBOOK]
        tables = Control("list", say("widgets.table"), _TEXTBOOK, texts=titles)
        return Explorable(say("widgets.gain"), [tables, features], show)
    if not features().values:
        return nothing_to_show(say("widgets.no_features"))
    return Explorable(say("widgets.gain"), [features()], show)


def _halved(group: RowGroup) -> list[RowGroup]:
    """A group's rows dealt alternately into two piles, so that the cut knows nothing of the class."""
    ends = np.cumsum(group.counts)
    starts = ends - group.counts
    # Of the first n rows that are dealt, (n + 1) // 2 go to the first pile.
    first = (ends + 1) // 2 - (starts + 1) // 2
    second = group.counts - first
    return [RowGroup("", group.lines[pile > 0], pile[pile > 0]) for pile in (first, second)]


def _ever_finer(table: Table, feature: Name) -> list[list[RowGroup]]:
    """The feature's own groups, and then the same with the largest halved, again and again."""
    stages = [divide(table, feature)]
    while len(stages[-1]) < table.size and len(stages) <= _MOST_CUTS:
        groups = stages[-1]
        largest = int(np.argmax([group.counts.sum() for group in groups]))
        stages.append([*groups[:largest], *_halved(groups[largest]), *groups[largest + 1 :]])
    return stages


def gain_ratio(data: Data = None) -> Explorable:
    """Halve a feature's largest group again and again, until it is no better than a row number."""
    table = table_of(given(data, "loan"))
    dividing = [column.name for column in table.columns if np.count_nonzero(column.coded().tally()) > 1]
    if not dividing:
        return nothing_to_show(say("widgets.no_features"))

    def partition_of(groups: list[RowGroup]) -> Partition:
        branches = tuple(group.tally(table) for group in groups)
        return Partition(pooled(branches), branches)

    def gain_and_ratio(groups: list[RowGroup]) -> dict[str, Exact]:
        partition = partition_of(groups)
        return {
            plain(say("working.information_gain")): formulas.decrease(ENTROPY, partition),
            plain(say("working.gain_ratio")): formulas.ratio(ENTROPY, partition) or Exact.of(0),
        }

    @cache
    def stages(feature: Name) -> list[list[RowGroup]]:
        return _ever_finer(table, feature)

    @cache
    def curves(feature: Name) -> Callable[[object], Picture]:
        branches = pd.Index(map(len, stages(feature)), name=plain(say("widgets.branches")))
        return marked_curves(pd.DataFrame(map(gain_and_ratio, stages(feature)), branches).map(float), CHART)

    def cuts(feature: Name) -> Control:
        return Control("slider", say("widgets.extra_cuts"), range(len(stages(feature))), resets=True)

    def show(feature: Name, cuts: int) -> View:
        groups = stages(feature)[cuts]
        partition = partition_of(groups)
        steps: list[Step] = [
            Paragraph(say("widgets.cut_into", **book_symbols(), feature=feature, n=len(groups))),
            equations.decrease_equation(ENTROPY, partition, 3, general=False),
            equations.split_information(partition, 3, general=False, full=False),
            equations.ratio(partition, 3, general=False),
        ]
        pictures = [curves(feature)(len(groups)), draw_groups(table, feature, groups, widest=1.75 * ROOM[0])]
        figures = [(name, figure_text(value)) for name, value in gain_and_ratio(groups).items()]
        return View(steps, pictures, [readout(figures)])

    return Explorable(say("widgets.gain_ratio"), [feature_list(dividing), cuts], show)


def threshold(data: Data = None) -> Explorable:
    """Move a cut through the midpoints of a numeric feature, over the curve of their gains."""
    chosen = given(data, "watermelon_numeric")
    table = table_of(chosen)
    numeric = [each.name for each in table.columns if each.kind == "numeric" and len(each.coded().values) > 1]
    if not numeric:
        return nothing_to_show(say("widgets.no_numbers"))

    @cache
    def cuts(feature: Name) -> Cuts:
        return cuts_of(table, feature)

    def slider(feature: Name) -> Control:
        places = cuts(feature).thresholds
        texts = [decimal_text(each) for each in places]
        return Control("slider", say("widgets.cut"), places, len(places) // 2, texts, resets=True)

    def show(feature: Name, at: Decimal) -> View:
        working = measures.information_gain(chosen, feature, at=at)
        result = readout([(say("widgets.cut"), decimal_text(at)), _gain_figure(working)])
        return View(steps_of(working), [draw_cuts(table, cuts(feature), at, CHART)], [result])

    return Explorable(say("widgets.threshold"), [feature_list(numeric), slider], show)
