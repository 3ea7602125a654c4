"""Every feature's best split at every node of a batch, scored in floats."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .arrays import Bools, Floats, Groups, Ints, distinct
from .batch import BATCH_CELLS, Batch, most_entries
from .criteria import x_log_x
from .cuts import cuts
from .matrix import Feature
from .pairs import Limits, Pairs
from .settings import Settings
from .splits import LevelSplits, Split, Splits
from .subsets import groupings

# A table of every node, value and class is the quickest way to count, up to this many cells for each entry.
DENSE_CELLS = 8

Method: TypeAlias = Callable[[Pairs, Floats], Splits]


def method_for(feature: Feature, settings: Settings) -> Method:
    """The search for one kind of split. It lists each pair's options within a window of its best gain."""
    if feature.kind == "numeric" or (feature.kind == "ordered" and settings.shape != "multiway"):
        return cuts
    return _one_branch_per_value if settings.shape == "multiway" else groupings


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays are features × nodes, with the features in the order in which they win ties.

    Where a feature cannot split a node, its gain is minus infinity. `listed` options are too close to the
    best for floats to tell, out of all those `tried`. The scores are those of the first, which is number
    `option` in number `search` of the `searches`.
    """

    searches: list[Splits]
    search: Ints
    option: Ints
    listed: Ints
    tried: Ints
    gain: Floats
    split_information: Floats
    information_range: Floats  # how far apart the listed options' split informations are

    @staticmethod
    def blank(features: int, nodes: int) -> "Scores":
        shape = (features, nodes)
        search, option, listed, tried = (np.zeros(shape, dtype=np.int32) for _ in range(4))
        return Scores(
            [], search, option, listed, tried, np.full(shape, -np.inf), np.ones(shape), np.zeros(shape)
        )

    def fill(
        self,
        batch: Batch,
        limits: Limits,
        window: Floats,
        tried: Bools | None = None,
        tick: Callable[[], None] = lambda: None,
    ) -> None:
        """Search every feature, or only as `tried` says, by feature and node. `tick` is called as it goes."""
        features = batch.matrix.features
        priority = np.array(limits.settings.priority(len(features)))
        place = priority.argsort()
        for method, alike, dense in _alike(batch, limits.settings, tried):
            pairs = Pairs.of(batch, alike, limits, None if tried is None else tried[alike], dense)
            cell = place.take(pairs.feature) * batch.size + pairs.node
            self._enter(cell, method(pairs, window.take(pairs.node)))
            if pairs.has_gaps and limits.needs_mixed_rows:
                self.gain.put(cell[pairs.unmixed(self.gain.take(cell))], -np.inf)
            tick()

    def _enter(self, cell: Ints, splits: Splits) -> None:
        self.tried.put(cell, splits.tried)
        pairs, information = Groups(splits.pair), splits.split_information
        cell = cell.take(pairs.key)
        self.search.put(cell, len(self.searches))
        self.searches.append(splits)
        self.option.put(cell, pairs.first)
        self.listed.put(cell, pairs.sizes)
        self.gain.put(cell, splits.gain.take(pairs.first))
        if information.any():
            self.split_information.put(cell, information.take(pairs.first))
            if len(pairs.first) < len(information):
                self.information_range.put(cell, pairs.max(information) + pairs.max(-information))

    def splits_at(self, place: int, node: int) -> Splits:
        splits: Splits = self.searches[self.search.item(place, node)]
        return splits

    def close_splits(self, place: int, node: int) -> list[Split]:
        first, splits = self.option.item(place, node), self.splits_at(place, node)
        return [splits.split(first + each) for each in range(self.listed[place, node])]

    def record(self, winner: Ints, nodes: Ints, level: LevelSplits, numbers: Ints) -> None:
        """Put the `winner`'s split of some `nodes` into their level, in which the nodes have `numbers`."""
        search, option = self.search[winner[nodes], nodes], self.option[winner[nodes], nodes]
        for each in np.flatnonzero(np.bincount(search)).tolist():
            level.put(numbers.take(nodes[search == each]), self.searches[each], option[search == each])


def _alike(batch: Batch, settings: Settings, tried: Bools | None) -> Iterator[tuple[Method, list[int], bool]]:
    """Features to search at once, and whether in dense tables.

    With few rows, NumPy's time goes on being called, and not on the rows.
    """
    features, entries = batch.matrix.features, len(batch.flow)
    work = np.full(len(features), entries) if tried is None else tried @ batch.entries
    waiting: dict[tuple[Method, bool, bool], tuple[list[int], int]] = {}
    for feature in np.argsort(features.sizes, kind="stable").tolist():
        method, values = method_for(features[feature], settings), features[feature].size
        cells = values * batch.size * batch.labels
        # Whole rows that nearly all differ in their number are quicker to sort than to count.
        sortable = (
            method is cuts and batch.criterion.term and batch.entry_weight is None and 8 * values > entries
        )
        dense = tried is None and not sortable and 0 < cells <= min(DENSE_CELLS * entries + 1000, BATCH_CELLS)
        size, most = (
            (cells, 2**18) if dense else (work.item(feature), most_entries(batch.labels, tried is not None))
        )
        alike, total = waiting.get(kind := (method, dense, not dense and values > 256), ([], 0))
        if alike and total + size > most:
            yield method, alike, dense
            alike, total = [], 0
        if size:
            waiting[kind] = [*alike, feature], total + size
    yield from ((method, alike, dense) for (method, dense, _), (alike, _) in waiting.items())


def _one_branch_per_value(pairs: Pairs, window: Floats) -> Splits:
    owner, weight, rows, cost = _branches(pairs)

    def per_pair(values: Floats | None) -> Floats:
        return np.bincount(owner, values, len(pairs))

    branches, large = per_pair(None), pairs.limits.branches(pairs, owner, rows)
    allowed = pairs.limits.multiway(branches, per_pair(large) if isinstance(large, np.ndarray) else branches)
    pair = np.flatnonzero(allowed)
    information = np.zeros(len(pair))
    if pairs.settings.uses_ratio:
        information = pairs.split_information(pair, per_pair(x_log_x(weight)).take(pair))
    gain = (pairs.known.cost - per_pair(cost)).take(pair)
    return Splits(pairs.feature, allowed.astype(np.int64), pair, gain, information)


def _branches(pairs: Pairs) -> tuple[Ints, Floats, Floats, Floats]:
    """For each branch of each pair: the pair, and the branch's weight, rows and cost."""
    term = pairs.criterion.term
    if term is None or not pairs.in_runs or pairs.batch.labels <= 2:
        found = pairs.histogram
        return found.pair, found.weight, found.rows, pairs.criterion.cost(found.weight, found.sums)
    # With many values and many classes, nearly all cells of a count table are empty.
    known, codes = pairs.entries
    held, branch = distinct(known.flow.node * pairs.values + codes)
    occupied, cell = distinct(branch * known.labels + known.label)
    terms = np.bincount(occupied // known.labels, term(np.bincount(cell, known.entry_weight)))
    weight = np.bincount(branch, known.entry_weight)
    return (
        held // pairs.values,
        weight,
        known.count(branch, weight),
        pairs.criterion.float_cost(weight, terms),
    )
