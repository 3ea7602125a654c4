"""What a measure is taken of: a table and a feature, or counts typed by hand."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from dtnotes._engine.criteria import Criterion
from dtnotes._engine.examine import FeatureSearch, search_feature, whole
from dtnotes._engine.nodes import float_cut
from dtnotes._engine.settings import Settings
from dtnotes._engine.splits import Split
from dtnotes._exact import Exact
from dtnotes._messages import InputError, say, suggestion
from dtnotes._model.formulas import Measure
from dtnotes._model.partition import Partition, Symbols
from dtnotes._model.schema import sides
from dtnotes._model.training import Training, training_for
from dtnotes._support.arguments import is_number
from dtnotes._support.foreign import is_frame
from dtnotes._tables import Column, Table, TableError, match
from dtnotes._tables.meaning import require_classes, require_known_kinds
from dtnotes._working.calculation import measure_steps
from dtnotes._working.options import option_steps
from dtnotes._working.shares import opening_of_shares
from dtnotes._working.steps import Paragraph, Step

from .counts import is_collection, is_count_table, typed
from .dataset import Dataset, table_of


@dataclass(frozen=True, eq=False)
class Measurement:
    """A measure and its counts. `data` and `feature` are None for counts typed by hand."""

    measure: Measure
    partition: Partition
    data: Table | None = None
    feature: int | None = None
    searched: Training | None = None  # the one column, if its threshold was not given
    are_shares: bool = False  # these two are as in `TypedCounts`
    totals_left_out: bool = False

    @property
    def value(self) -> Exact | None:
        return self.measure.value(self.partition)

    def symbol(self) -> str:
        return self.measure.symbol(self.partition)

    @property
    def search(self) -> tuple[Training, FeatureSearch] | None:
        """How the threshold was found. It is found again, so that a result need not keep every cut."""
        training = self.searched
        if training is None:
            return None
        return training, search_feature(whole(training.matrix), training.settings, 0)

    def steps(self, full: bool) -> list[Step]:
        preface: list[Step] = []
        search = self.search
        if search is not None:
            preface += option_steps(*search, full)
        opening, *rest = measure_steps(self.measure, self.partition, preface, full)
        if self.are_shares:
            opening = opening_of_shares(self.measure, self.partition)
        if self.totals_left_out:
            return [opening, Paragraph(say("counts.totals_left_out")), *rest]
        return [opening, *rest]


def measurement_for(measure: Measure, data: object, feature: object, at: object) -> Measurement:
    is_table = isinstance(data, Dataset | str) or is_frame(data)
    if is_table and feature is not None:
        return _of_feature(measure, table_of(data), feature, at)
    if is_table and not is_count_table(data):
        return _of_target(measure, table_of(data), at)
    if feature is not None or at is not None:
        raise InputError(say("errors.feature_with_counts"))
    given = typed(measure, data)
    return Measurement(
        measure, given.partition, are_shares=given.are_shares, totals_left_out=given.totals_left_out
    )


def require_suitable_target(criterion: Criterion, data: Table) -> None:
    """Ask before a measure of classes takes each number of a quantity for a class."""
    if not criterion.regression:
        require_classes(data, say("ask.this_measure"))


def _of_target(measure: Measure, data: Table, at: object) -> Measurement:
    """A table's rows as one group."""
    if at is not None or not measure.of_group:
        choices = say("common.choices", choices=data.features[:20])
        raise TableError(say("errors.needs_feature", suggestion=choices))
    require_suitable_target(measure.criterion, data)
    training = training_for(replace(data, columns=()), Settings(measure.criterion))
    return Measurement(measure, training.partition(whole(training.matrix), None, Symbols()), data)


def _of_feature(measure: Measure, data: Table, feature: object, at: object) -> Measurement:
    """A table's rows as a feature divides them. The engine is given that one column, as its feature 0."""
    position = data.position(feature)
    column = data.columns[position]
    if not column.known().any():
        raise TableError(say("errors.all_missing", feature=column.name))
    require_suitable_target(measure.criterion, data)
    if not is_number(at):  # a threshold says that the feature is a quantity
        require_known_kinds(data, [column.name])
    training = training_for(replace(data, columns=(column,)), Settings(measure.criterion))
    sample = whole(training.matrix)

    split = Split(0)  # a branch for each value
    searched = None
    names = None
    if at is not None and column.kind == "numeric":
        threshold = _threshold(column, at)
        split = _split_at_threshold(training, threshold)
        names = sides(threshold)
    elif at is not None:
        split = _split_of_values(column, at)
    elif column.kind == "numeric":
        found = search_feature(sample, training.settings, 0)
        if found.best:
            split = found.best[0].split
            searched = training
        else:  # it has one number, which then names its one branch
            training = training_for(replace(data, columns=(column.coded(),)), training.settings)

    partition = training.partition(sample, sample.candidate(split, measure.criterion), Symbols())
    if not all(partition.sizes):
        raise TableError(say("errors.one_sided", value=repr(at), feature=column.name))
    if names is not None:
        partition = replace(partition, names=names)
    return Measurement(measure, partition, data, position, searched)


def _threshold(column: Column, at: Any) -> Decimal:
    if not is_number(at):
        raise TableError(say("errors.bad_threshold", feature=column.name, value=repr(at)))
    return at if isinstance(at, Decimal) else Decimal(str(float(at)))


def _split_at_threshold(training: Training, threshold: Decimal) -> Split:
    numbers = training.matrix.features[0].numbers
    last_low = int(np.searchsorted(numbers, float_cut(threshold), side="right")) - 1
    return Split(0, between=(last_low, max(last_low, 0)))


def _split_of_values(column: Column, at: Any) -> Split:
    """These values against the rest."""
    values = list(at) if is_collection(at) else [at]
    codes = match(column, values).tolist()
    for value, code in zip(values, codes, strict=True):
        if code < 0:
            hint = suggestion(value, column.values)
            raise TableError(say("errors.unknown_value", feature=column.name, value=value, suggestion=hint))
    return Split(0, chosen=tuple(codes))
