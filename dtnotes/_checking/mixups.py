"""The slips of working a measure rightly, but on the wrong rows, the wrong feature or the wrong split."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dtnotes._api.dataset import Dataset
from dtnotes._api.measuring import Measurement, measurement_for
from dtnotes._exact import decimal_text, midpoint
from dtnotes._messages import say
from dtnotes._model import formulas
from dtnotes._model.formulas import Measure
from dtnotes._tables import Column, Table, TableError

from .answers import same
from .slips import Computation, Slip
from .thresholds import Thresholds

# Among more rivals than this, one would fit almost any answer by chance.
MOST_RIVALS = 20


class _Split(NamedTuple):
    """One way to split on a feature."""

    at: object  # as a measure takes it: a threshold, a list of values, or None for a branch for each
    name: object


def mixups(measurement: Measurement, asked: Computation) -> Iterator[Slip]:
    """Some may give the right value, or NaN. Counts typed by hand have none."""
    data = measurement.data
    if data is None:
        return
    column = None
    if measurement.feature is not None:
        column = data.columns[measurement.feature]
    yield from _by_lines(measurement, data, column)
    if data.parent is not None:
        yield from _from_parent(asked, data.parent, column)
    if column is not None:
        yield from _other_features(measurement.measure, data, column)
        yield from _other_splits(measurement, data, column)
        yield from _threshold_itself(measurement)


def thresholds_of(measurement: Measurement) -> Thresholds | None:
    """None unless it is the measure of a numeric feature."""
    data = measurement.data
    if data is None or measurement.feature is None or measurement.value is None:
        return None
    column = data.columns[measurement.feature]
    value = float(measurement.value)
    if column.kind != "numeric":
        return None

    def is_right(threshold: float) -> bool:
        return same(_value(measurement.measure, data, column, threshold), value)

    return Thresholds(str(column.name), _present(column), is_right)


def _present(column: Column) -> list[Any]:
    """The distinct numbers or codes in a column, in order."""
    return list(np.unique(column.cells[column.known()]).tolist())


def _measured(measure: Measure, data: Table, column: Column | None, at: object) -> Measurement | None:
    feature = None if column is None else column.name
    try:
        return measurement_for(measure, Dataset(data), feature, at)
    except TableError:  # a column with no known value, or a cut with no row on one side
        return None


def _value(measure: Measure, data: Table, column: Column | None, at: object = None) -> float:
    """NaN if there is none."""
    measured = _measured(measure, data, column, at)
    if measured is None or measured.value is None:
        return math.nan
    return float(measured.value)


def _by_lines(measurement: Measurement, data: Table, column: Column | None) -> Iterator[Slip]:
    """Taking each line for one row, whatever its count or its weight."""
    if data.count is None and data.weight is None:
        return
    # A measurement does not keep its `at`, so that is found again by the counts that it gives.
    possible: list[object] = [None]
    if column is not None:
        possible += [split.at for split in _splits(column)]
    measure = measurement.measure
    parts = sorted(measurement.partition.parts)
    for at in possible:
        found = _measured(measure, data, column, at)
        if found is not None and sorted(found.partition.parts) == parts:
            yield Slip("counts_ignored", _value(measure, replace(data, count=None), column, at))
            yield Slip("weights_ignored", _value(measure, replace(data, weight=None), column, at))
            return


def _from_parent(asked: Computation, parent: Table, column: Column | None) -> Iterator[Slip]:
    """For a subset: carrying the number of rows, or a figure, over from the table that it was taken from."""
    measure = asked.measure
    if measure.criterion.regression:
        return
    if parent.weight is None:
        sizes = {"parent": parent.size, "own": f"{sum(asked.counts.sizes):.12g}"}
        if asked.divided:
            yield Slip("parent_total", asked.worked(weights_over=parent.size), "mean", "parent_table", sizes)
        else:
            yield Slip("parent_total", asked.worked(shares_over=parent.size), "group", "parent_table", sizes)
    yield Slip("parent_value", _value(measure, parent, column), "counts" if asked.divided else "group")
    if not asked.counts.missing:
        impurity = replace(measure, formula=formulas.remaining, of_group=True)
        before = _value(impurity, parent, None)
        yield Slip("parent_value", asked.worked(before=before), "group", "parent_impurity")


def _splits(column: Column) -> list[_Split]:
    """The ways to split on a feature, if they are few. Two categories have only one, and it is left out."""
    present = _present(column)
    if not 1 < len(present) <= MOST_RIVALS:
        return []
    if column.kind == "numeric":
        cuts = [midpoint(low, high) for low, high in pairwise(present)]
        return [_Split(cut, f"≤ {decimal_text(cut)}") for cut in cuts]
    if len(present) == 2:
        return []
    splits = [_Split(None, say("slips.every_value"))]
    for code in present:
        value = column.values[code]
        splits.append(_Split([value], say("slips.one_value", value=value)))
    return splits


def _other_features(measure: Measure, data: Table, column: Column) -> Iterator[Slip]:
    if len(data.columns) > MOST_RIVALS:
        return
    for other in data.columns:
        if other is not column:
            names = {"other": other.name, "feature": column.name}
            yield Slip("other_feature", _value(measure, data, other), "counts", details=names)


def _other_splits(measurement: Measurement, data: Table, column: Column) -> Iterator[Slip]:
    if len(measurement.partition.parts) != 2:
        return
    variant = "not_best_split" if measurement.search else "other_split"
    for split in _splits(column):
        value = _value(measurement.measure, data, column, split.at)
        yield Slip("other_split", value, None, variant, {"split": split.name})


def _threshold_itself(measurement: Measurement) -> Iterator[Slip]:
    """Giving the best threshold in place of its score."""
    if not measurement.search:
        return
    sample, search = measurement.search
    threshold = search.best[0].split.midpoint(sample.matrix)
    if threshold:
        yield Slip("threshold", float(threshold))
