"""Counts, or a regression's numbers, that are given by hand and not as a table of rows.

What pandas and NumPy hand over often has the shape of counts and is something else. Where the meaning is
evident it is taken, and otherwise `count_doubts` asks. A dict is never doubted.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from dtnotes._engine.criteria import Moments, Tally, pooled
from dtnotes._exact import as_meant, as_typed
from dtnotes._messages import LANGUAGES, InputError, say, speaking
from dtnotes._model.formulas import Measure
from dtnotes._model.partition import Partition
from dtnotes._model.training import FEW_NUMBERS, LARGEST_TARGET
from dtnotes._support.arguments import is_number
from dtnotes._support.foreign import is_frame, is_series

from . import count_doubts as doubts

_LARGEST_TOTAL = 10**12  # beyond this, factoring a count could take minutes
_OTHER_TOTALS = {"Total", "All", "Sum", "总计"}  # as pandas, R and Excel call a margin

Names = tuple[object, ...]


@dataclass(frozen=True)
class TypedCounts:
    """What was given by hand, and what the working should say of it."""

    partition: Partition
    are_shares: bool = False  # whether the numbers are parts of one whole, and not numbers of rows
    totals_left_out: bool = False  # whether a last row and column with no names were taken for totals


def is_collection(thing: object) -> bool:
    """Whether it holds several things. A dict does, and a text does not."""
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes)


def is_count_table(data: object) -> bool:
    """`Dataset.counts` and `pd.crosstab` name both axes, which a table of rows does not."""
    if not is_frame(data) or data.index.name is None or data.columns.name is None:
        return False
    return all(dtype.kind in "biuf" for dtype in data.dtypes)


def typed(measure: Measure, data: object) -> TypedCounts:
    """What a list, dict, array, Series or count table stands for."""
    if isinstance(data, np.ndarray) and data.shape[1:] == (1,) and measure.of_group:
        data = data[:, 0]  # as frame[["y"]].values gives
    if measure.criterion.regression:
        return TypedCounts(_of_numbers(measure, data))

    data = _unpacked(measure, data)
    if is_frame(data):
        return _of_count_frame(measure, data)
    items, names = _items(data)
    if _is_divided(measure, items):
        return _of_table(data, items, names, say("working.unnamed_feature"))
    return _of_group(data, items, names)


def _unpacked(measure: Measure, data: object) -> object:
    """Counts by two columns as a count table, and the pair from `np.unique` as a dict, if that is evident."""
    if is_series(data) and data.index.nlevels > 1:
        if measure.of_group or data.index.nlevels > 2:
            raise InputError(say("counts.two_levels"))
        return data.unstack(fill_value=0)
    if doubts.is_unique_pair(data):
        values, counts = data
        if measure.of_split and values.dtype.kind in "iuf":
            raise InputError(say("counts.unique"))
        return dict(zip(values.tolist(), counts.tolist(), strict=True))
    return data


def _items(thing: Any) -> tuple[list[Any], Names]:
    """The items of a list, and also the names of those of a dict or Series."""
    if _is_named(thing):
        return [item for _, item in thing.items()], tuple(name for name, _ in thing.items())
    if not is_collection(thing):
        raise InputError(say("errors.bad_counts", value=repr(thing)))
    return list(thing), ()


def _is_named(thing: object) -> bool:
    return isinstance(thing, Mapping) or is_series(thing)


def _is_divided(measure: Measure, items: list[Any]) -> bool:
    """Whether the items are groups. It raises if the measure is not one for that shape."""
    divided = bool(items) and all(map(is_collection, items))
    if divided and not measure.of_split:
        raise InputError(say("errors.nested_counts"))
    if not divided and not measure.of_group:
        raise InputError(say("errors.flat_counts"))
    return divided


def _of_group(source: object, items: list[Any], classes: Names) -> TypedCounts:
    doubts.require_no_column(source)
    counts = [_count(item) for item in items]
    if _ends_in_named_total(classes, [[count] for count in counts]):
        counts = counts[:-1]
        classes = classes[:-1]
    elif not isinstance(source, Mapping):
        doubts.require_plain_group(source, counts)
    (tally,) = _tallies([counts])
    return TypedCounts(Partition(tally, classes=classes), doubts.are_shares(counts))


def _of_count_frame(measure: Measure, frame: Any) -> TypedCounts:
    if frame.empty:
        raise InputError(say("errors.no_counts"))
    rows = [row for _, row in frame.iterrows()]
    table = _of_table(frame, rows, tuple(frame.index), frame.index.name)
    if measure.of_split:
        return table
    undivided = Partition(table.partition.whole, classes=table.partition.classes)
    return TypedCounts(undivided, table.are_shares, table.totals_left_out)


def _of_table(source: object, rows: list[Any], values: Names, feature: object) -> TypedCounts:
    """A count table, which has a row for each of the feature's `values`."""
    counts, classes = _counts_by_class(rows)
    total_row = _ends_in_named_total(values, counts)
    total_column = _ends_in_named_total(classes, doubts.transposed(counts))
    if total_row and str(values[-2]).strip("()") in _words("common.missing"):
        raise InputError(say("errors.counts_with_gaps", row=values[-2]))

    in_doubt = not isinstance(source, Mapping)
    unnamed_totals = in_doubt and not (total_row and total_column) and doubts.has_both_totals(counts)
    if unnamed_totals and not (total_row or total_column):
        doubts.require_evident_totals(source, counts)
    if total_row or unnamed_totals:
        counts = counts[:-1]
    if total_column or unnamed_totals:
        counts = [row[:-1] for row in counts]
        classes = classes[:-1]

    if in_doubt:
        doubts.require_group_sizes(counts)
        if not is_frame(source) and not isinstance(rows[0], Mapping) and not unnamed_totals:
            doubts.require_plain_table(source, counts)

    tallies = _tallies(counts)
    if not classes:
        classes = tuple(say("working.class_number", number=k + 1) for k in range(len(counts[0])))
    are_shares = doubts.are_shares([count for row in counts for count in row])
    return TypedCounts(_divided(tallies, classes, feature, values), are_shares, unnamed_totals)


def _counts_by_class(rows: list[Any]) -> tuple[list[list[Fraction]], Names]:
    """Each row's counts, in one order, and the classes if the rows name them."""
    classes: Names = ()
    if all(map(_is_named, rows)):
        # Named counts, such as Counters, come in any order and leave out a class that is absent.
        named = [dict(row.items()) for row in rows]
        classes = tuple(dict.fromkeys(name for row in named for name in row))
        rows = [[row.get(name, 0) for name in classes] for row in named]

    counts = [[_count(item) for item in _items(row)[0]] for row in rows]
    if len({len(row) for row in counts}) > 1:
        raise InputError(say("errors.ragged_counts"))
    if not any(map(any, counts)):
        raise InputError(say("errors.no_counts"))
    return counts, classes


def _divided(
    tallies: list[Tally],
    classes: Names,
    feature: object,
    values: Names,
    numbers: tuple[tuple[Fraction, ...], ...] = (),
) -> Partition:
    """The partition into those of the groups that have rows."""
    if not values:
        values = tuple(say("working.value_number", number=row + 1) for row in range(len(tallies)))
    kept = [row for row, tally in enumerate(tallies) if any(tally)]
    branches = tuple(tallies[row] for row in kept)
    names = tuple(values[row] for row in kept)
    return Partition(pooled(branches), branches, classes, feature, names, numbers=numbers)


@cache
def _words(key: str) -> set[str]:
    """A message in every language."""
    words = set()
    for language in LANGUAGES:
        with speaking(language):
            words.add(str(say(key)))
    return words


def _ends_in_named_total(names: Names, rows: doubts.Counts) -> bool:
    """Whether the last row is called a total, and is one."""
    if len(names) < 2 or str(names[-1]).strip("()") not in _words("common.total") | _OTHER_TOTALS:
        return False
    return all(math.isclose(sum(inner), last) for *inner, last in doubts.transposed(rows))


def _count(count: Any) -> Fraction:
    if isinstance(count, str | bool | np.bool_):
        raise InputError(say("errors.labels_as_counts", value=count))
    if not is_number(count) or count < 0:
        raise InputError(say("errors.bad_counts", value=repr(count)))
    return as_meant(count)


def _tallies(rows: doubts.Counts) -> list[Tally]:
    counts = [count for row in rows for count in row]
    if not any(counts):
        raise InputError(say("errors.no_counts"))
    if sum(counts) > _LARGEST_TOTAL:
        raise InputError(say("errors.long_counts"))
    common_denominator = math.lcm(*(count.denominator for count in counts))
    if sum(counts) * common_denominator > _LARGEST_TOTAL:
        return [tuple(map(float, row)) for row in rows]  # such as probabilities drawn at random
    return [tuple(each.numerator if each.denominator == 1 else each for each in row) for row in rows]


def _of_numbers(measure: Measure, data: object) -> Partition:
    """A regression's numbers, as one group or as several."""
    if is_frame(data):
        raise InputError(say("errors.bad_numbers", value="DataFrame"))
    items, names = _items(data)
    divided = _is_divided(measure, items)
    groups = [_items(item)[0] for item in items] if divided else [items]

    numbers = tuple(_numbers(group) for group in groups)
    tallies: list[Tally] = [Moments(len(group), sum(group), sum(y * y for y in group)) for group in numbers]
    if sum(map(len, numbers)) > FEW_NUMBERS:  # too many to write out
        numbers = ()
    if divided:
        return _divided(tallies, (), say("working.unnamed_feature"), names, numbers)
    return Partition(tallies[0], classes=names, numbers=numbers)


def _numbers(group: Sequence[Any]) -> tuple[Fraction, ...]:
    if not group:
        raise InputError(say("errors.bad_numbers", value=repr(group)))
    for number in group:
        if not is_number(number):
            raise InputError(say("errors.bad_numbers", value=repr(number)))
        if abs(number) > LARGEST_TARGET:
            raise InputError(say("errors.too_large", most=LARGEST_TARGET))
    return tuple(map(as_typed, group))
