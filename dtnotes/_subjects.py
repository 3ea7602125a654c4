"""What a measure is taken of: a table and a feature, or counts typed by hand."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from ._arguments import dataset, is_number
from ._engine.criteria import SQUARED_ERROR, Count, Moments, Tally, pooled
from ._engine.examine import Entrant, enter, whole
from ._engine.nodes import float_cut
from ._engine.rules import Rules
from ._engine.splits import Split
from ._exact import as_typed
from ._learners import training_for
from ._messages import say, suggestion
from ._tables import Column, Dataset, TableError, match
from ._working.partition import Measure, Partition, Symbols, criterion_of
from ._working.schema import sides
from ._working.steps import Step
from ._working.training import FEW_NUMBERS, Training

_LARGEST_TOTAL = 10**12  # beyond this, factoring a count could take minutes


@dataclass(frozen=True, eq=False)
class Subject:
    """A measure and its counts. `data` and `feature` are None for counts typed by hand."""

    measure: Measure
    partition: Partition
    data: Dataset | None = None
    feature: int | None = None
    search: tuple[Training, Entrant] | None = None  # how the threshold was found, if it was not given

    def steps(self, full: bool) -> list[Step]:
        from ._working.measures import measure_steps
        from ._working.options import option_steps

        preface: Iterable[Step] = ()
        if self.search is not None:
            training, entrant = self.search
            preface = option_steps(training, whole(training.table), entrant, full)
        return measure_steps(self.measure, self.partition, list(preface), full)


def subject_of(measure: Measure, data: object, feature: object, at: object) -> Subject:
    if isinstance(data, Dataset | pd.DataFrame | str):
        return _of_table(measure, dataset(data), feature, at)
    if feature is not None or at is not None:
        raise ValueError(str(say("errors.feature_with_counts")))
    return Subject(measure, _typed(measure, data))


def _of_table(measure: Measure, data: Dataset, feature: object, at: object) -> Subject:
    if feature is None and (at is not None or measure not in ("entropy", "gini", "squared_error")):
        raise TableError(
            say("errors.needs_feature", suggestion=say("common.choices", choices=data.features[:20]))
        )
    position = None if feature is None else data._position(feature)
    columns = () if position is None else (data._columns[position],)
    training = training_for(replace(data, _columns=columns), Rules(criterion_of(measure)))
    sample = whole(training.table)
    if position is None:
        return Subject(measure, training.partition(sample, None, Symbols()), data)

    column, split, search, names = data._columns[position], Split(0), None, None
    if not column.known().any():
        raise TableError(say("errors.all_missing", feature=column.name))
    if at is not None:
        split, names = _split_at(training, column, at)
    elif column.kind == "numeric":
        entrant = enter(sample, training.rules, 0)
        if entrant.best:
            split, search = entrant.best[0].split, (training, entrant)
        else:
            training = training_for(replace(data, _columns=(column.coded(),)), training.rules)
    candidate = sample.candidate(split, training.rules.criterion)
    partition = training.partition(sample, candidate, Symbols())
    if not all(partition.sizes):
        raise TableError(say("errors.one_sided", value=repr(at), feature=column.name))
    return Subject(measure, replace(partition, names=names or partition.names), data, position, search)


def _split_at(training: Training, column: Column, at: Any) -> tuple[Split, tuple[str, str] | None]:
    if column.kind == "numeric":
        if not is_number(at):
            raise TableError(say("errors.bad_threshold", feature=column.name, value=repr(at)))
        threshold = at if isinstance(at, Decimal) else Decimal(str(float(at)))
        low = int(np.searchsorted(training.table.features[0].numbers, float_cut(threshold), side="right")) - 1
        return Split(0, between=(low, max(low, 0))), sides(threshold)
    values = list(at) if _is_list(at) else [at]
    codes = match(column, pd.Series(values, dtype=object)).tolist()
    for value, code in zip(values, codes, strict=True):
        if code < 0:
            hint = suggestion(value, column.values)
            raise TableError(say("errors.unknown_value", feature=column.name, value=value, suggestion=hint))
    return Split(0, chosen=tuple(codes)), None


def _is_list(thing: object) -> bool:
    return isinstance(thing, Iterable) and not isinstance(thing, str | bytes)


def _items(thing: Any) -> tuple[list[Any], tuple[object, ...]]:
    """The items of a list, and also the names of those of a dict or Series."""
    if isinstance(thing, Mapping | pd.Series):
        return [item for _, item in thing.items()], tuple(name for name, _ in thing.items())
    return (list(thing) if _is_list(thing) else [thing]), ()


def _typed(measure: Measure, data: object) -> Partition:
    rows, names = _items(data)
    nested = bool(rows) and all(map(_is_list, rows))
    if nested and measure == "entropy":
        raise ValueError(str(say("errors.nested_counts")))
    if not nested and measure not in ("entropy", "gini", "squared_error"):
        raise ValueError(str(say("errors.flat_counts")))
    groups = [_items(row)[0] for row in rows] if nested else [rows]
    numbers: tuple[tuple[Fraction, ...], ...] = ()
    if criterion_of(measure) is SQUARED_ERROR:
        numbers = tuple(tuple(_numbers(group)) for group in groups)
        tallies: list[Tally] = [
            Moments(len(group), sum(group), sum(y * y for y in group)) for group in numbers
        ]
        numbers = numbers if sum(map(len, numbers)) <= FEW_NUMBERS else ()
    else:
        tallies = _counts(groups)
    if not nested:
        return Partition(tallies[0], classes=names, numbers=numbers)
    names = names or tuple(say("working.value_number", number=row + 1) for row in range(len(rows)))
    kept = [row for row, tally in enumerate(tallies) if any(tally)]
    branches = tuple(tallies[row] for row in kept)
    classes = tuple(say("working.class_number", number=each + 1) for each in range(len(tallies[0])))
    feature = say("working.unnamed_feature")
    return Partition(
        pooled(branches), branches, classes, feature, tuple(names[row] for row in kept), numbers=numbers
    )


def _numbers(group: list[Any]) -> Iterator[Fraction]:
    for number in group or [group]:
        if not is_number(number):
            raise ValueError(str(say("errors.bad_numbers", value=repr(number))))
        yield as_typed(number)


def _count(count: Any) -> Count:
    if not is_number(count) or count < 0:
        raise ValueError(str(say("errors.bad_counts", value=repr(count))))
    exact = as_typed(count)
    simple = exact.limit_denominator(10**6)
    exact = simple if float(simple) == count else exact  # 1/3, typed as a division
    return exact.numerator if exact.denominator == 1 else exact


def _counts(groups: list[list[Any]]) -> list[Tally]:
    tallies = [tuple(map(_count, group)) for group in groups]
    if len({len(tally) for tally in tallies}) > 1:
        raise ValueError(str(say("errors.ragged_counts")))
    counts = [Fraction(count) for tally in tallies for count in tally]
    if not any(counts):
        raise ValueError(str(say("errors.no_counts")))
    if sum(counts) * math.lcm(*(count.denominator for count in counts)) > _LARGEST_TOTAL:
        raise ValueError(str(say("errors.long_counts")))
    return tallies
