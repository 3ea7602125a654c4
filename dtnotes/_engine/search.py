"""Every feature's best split at every node of a batch, scored in floats."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Bools, Floats, Groups, Ints
from .batch import BATCH_CELLS, Batch, most_entries
from .cuts import search_cuts
from .matrix import Feature
from .multiway import search_multiway
from .pairs import Limits, Pairs
from .settings import Settings
from .splits import LevelSplits, Split, Splits
from .subsets import search_subsets

# These decide how features are searched, and so the speed. They change no result.
# A dense table is the quickest way to count, up to this many cells for each entry and a few more.
_DENSE_CELLS_PER_ENTRY = 8
_DENSE_SPARE_CELLS = 1000
# Features are searched together until their dense tables have this many cells.
_MOST_DENSE_CELLS = 2**18
# Whole rows are quicker to sort than to count if fewer than this many share a value, on average.
_FEW_ROWS_PER_VALUE = 8
# Features with more values than this are searched apart from the others, whose keys then stay short.
_MANY_VALUES = 256

# Given pairs and a window for each, a search lists the options within that window of the pair's best gain.
Search: TypeAlias = Callable[[Pairs, Floats], Splits]
# It is called now and then during long work, so that a progress bar can move.
Tick: TypeAlias = Callable[[], None]


def search_for(feature: Feature, settings: Settings) -> Search:
    """The search for the kind of split that a feature gets."""
    if feature.kind == "numeric":
        return search_cuts
    if settings.shape == "multiway":
        return search_multiway
    if feature.kind == "ordered":
        return search_cuts
    return search_subsets


@dataclass(frozen=True, eq=False)
class Scores:
    """What the searches found for each feature at each node of a batch.

    The arrays are features × nodes. The features are in the order in which they win ties, and a feature's
    position in that order is its *rank*.

    A feature may list several options at a node, when floats cannot tell which is best. They lie side by side
    in `found[search]`, from position `option` on. The scores here are those of the first.
    """

    found: list[Splits]  # the result of each search that was made
    search: Ints
    option: Ints
    listed: Ints  # how many options are listed
    tried: Ints  # how many were scored
    gain: Floats  # minus infinity if the feature cannot split the node, or was not tried
    split_information: Floats
    information_range: Floats  # how far apart the listed options' split informations are

    @staticmethod
    def blank(features: int, nodes: int) -> "Scores":
        shape = (features, nodes)
        return Scores(
            found=[],
            search=np.zeros(shape, dtype=np.int32),
            option=np.zeros(shape, dtype=np.int32),
            listed=np.zeros(shape, dtype=np.int32),
            tried=np.zeros(shape, dtype=np.int32),
            gain=np.full(shape, -np.inf),
            split_information=np.ones(shape),
            information_range=np.zeros(shape),
        )

    def fill(self, batch: Batch, limits: Limits, window: Floats, wanted: Bools | None, tick: Tick) -> None:
        """Search every feature at every node, or only where `wanted`.

        `window` is by node. `wanted` is features × nodes, with the features in the table's order.
        """
        priority = limits.settings.priority(len(batch.matrix.features))
        rank = np.argsort(priority)
        for plan, features in _searched_together(batch, limits.settings, wanted):
            if plan.dense:
                pairs = Pairs.for_dense_tables(batch, features, limits)
            elif wanted is None:
                pairs = Pairs.of(batch, features, limits)
            else:
                pairs = Pairs.of(batch, features, limits, wanted[features])
            cell = rank.take(pairs.feature) * batch.size + pairs.node
            self._enter(cell, plan.search(pairs, window.take(pairs.node)))
            if pairs.has_gaps and limits.needs_mixed_rows:
                useless = pairs.have_one_outcome(self.gain.take(cell))
                self.gain.put(cell[useless], -np.inf)
            tick()

    def _enter(self, cell_of_pair: Ints, splits: Splits) -> None:
        """Write down one search. A pair's cell is its position in the flattened arrays."""
        self.tried.put(cell_of_pair, splits.tried)
        by_pair = Groups(splits.pair)
        cell = cell_of_pair.take(by_pair.key)  # of the pairs that have an option
        self.search.put(cell, len(self.found))
        self.found.append(splits)
        self.option.put(cell, by_pair.first)
        self.listed.put(cell, by_pair.sizes)
        self.gain.put(cell, splits.gain.take(by_pair.first))

        information = splits.split_information
        if not information.any():
            return  # no gain ratio needs it
        self.split_information.put(cell, information.take(by_pair.first))
        some_pair_has_several = len(information) > len(cell)
        if some_pair_has_several:
            self.information_range.put(cell, by_pair.max(information) - by_pair.min(information))

    def splits_at(self, rank: int, node: int) -> Splits:
        """The result of the search that covered a feature at a node."""
        splits: Splits = self.found[self.search.item(rank, node)]
        return splits

    def listed_splits(self, rank: int, node: int) -> list[Split]:
        splits = self.splits_at(rank, node)
        first = self.option.item(rank, node)
        return [splits.split(first + each) for each in range(self.listed[rank, node])]

    def record(self, winner: Ints, splitting: Bools, level: LevelSplits, number_in_level: Ints) -> None:
        """Give each node that is `splitting` the option of its `winner`, a rank. The arrays are by node."""
        nodes = np.flatnonzero(splitting)
        search = self.search[winner[nodes], nodes]
        option = self.option[winner[nodes], nodes]
        searches_with_winners = np.flatnonzero(np.bincount(search))
        for each in searches_with_winners.tolist():
            won_here = search == each
            level.put(number_in_level.take(nodes[won_here]), self.found[each], option[won_here])


class _Plan(NamedTuple):
    """How a feature is searched in a batch. Features with the same plan can be searched at once."""

    search: Search
    dense: bool
    many_values: bool


def _searched_together(
    batch: Batch, settings: Settings, wanted: Bools | None
) -> Iterator[tuple[_Plan, list[int]]]:
    """The features in groups, each as large as fits the processor's cache.

    With few rows, NumPy's time goes on being called and not on the rows, so fewer searches are quicker.
    """
    columns = batch.matrix.features
    drawn = wanted is not None
    entries = np.full(len(columns), len(batch.flow))  # by feature: how many are to be searched
    if wanted is not None:
        entries = wanted @ batch.entries

    # The group that is being gathered for each plan, and its size so far.
    gathering: dict[_Plan, tuple[list[int], int]] = {}
    for feature in np.argsort(columns.sizes, kind="stable").tolist():
        plan = _plan_for(columns[feature], batch, settings, drawn=drawn)
        if plan.dense:
            size = _dense_cells(columns[feature], batch)
            limit = _MOST_DENSE_CELLS
        else:
            size = entries.item(feature)
            limit = most_entries(batch.labels, drawn=drawn)
        if size == 0:
            continue
        group, group_size = gathering.get(plan, ([], 0))
        if group and group_size + size > limit:
            yield plan, group
            group, group_size = [], 0
        gathering[plan] = ([*group, feature], group_size + size)
    for plan, (group, _) in gathering.items():
        yield plan, group


def _plan_for(feature: Feature, batch: Batch, settings: Settings, *, drawn: bool) -> _Plan:
    search = search_for(feature, settings)
    entries = len(batch.flow)
    is_sum_over_classes = batch.criterion.term is not None
    can_sort = search is search_cuts and is_sum_over_classes and batch.entry_weight is None
    quicker_to_sort = can_sort and entries < _FEW_ROWS_PER_VALUE * feature.size
    most_cells = min(_DENSE_CELLS_PER_ENTRY * entries + _DENSE_SPARE_CELLS, BATCH_CELLS)
    if not drawn and not quicker_to_sort and 0 < _dense_cells(feature, batch) <= most_cells:
        return _Plan(search, dense=True, many_values=False)
    return _Plan(search, dense=False, many_values=feature.size > _MANY_VALUES)


def _dense_cells(feature: Feature, batch: Batch) -> int:
    return feature.size * batch.labels * batch.size
