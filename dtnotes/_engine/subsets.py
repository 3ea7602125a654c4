"""CART's two-way splits of a nominal feature: some of its values against the rest."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Literal

import numpy as np

from .arrays import Bools, Floats, Ints, distinct, ranges, starts
from .batch import Batch
from .rules import Rules
from .splits import Split, Splits, heavy_enough, shortlist, two_way_information
from .table import Table

# Every subset is tried up to this many values (2,047 splits), when sorting could miss the best.
MOST_VALUES = 12
# Up to this many, every subset is tried regardless, so that the working can list them all.
FEW_VALUES = 5


def method(table: Table, rules: Rules, values: int) -> Literal["one_vs_rest", "all", "sorted", "guessed"]:
    """How the subsets of so many values are searched.

    With two classes, or in a regression, the best subset is a cut of the values sorted by their share
    of one class or by their mean (Breiman et al., 1984). Otherwise that order is only a good guess.
    """
    if rules.shape == "one_vs_rest":
        return "one_vs_rest"
    sorting_is_enough = table.classes <= 2 and rules.min_leaf == 1
    if values <= (FEW_VALUES if sorting_is_enough else MOST_VALUES):
        return "all"
    return "sorted" if sorting_is_enough else "guessed"


@cache
def _all_subsets(values: int) -> Bools:
    """Subsets × values. Each split appears once, as its smaller side, the smallest first."""
    sides = [
        side
        for size in range(1, values // 2 + 1)
        for side in combinations(range(values), size)
        if 2 * size < values or side[0] == 0
    ]
    return np.array([[value in side for value in range(values)] for side in sides])


def _in_pieces(present: Ints, classes: int) -> Iterator[tuple[Ints, int]]:
    """Nodes that hold the same number of values, few enough at a time to bound memory."""
    for values in np.unique(present[present >= 2]).tolist():
        nodes = np.flatnonzero(present == values)
        step = max(1, 2**21 // (max(values, 2 ** min(values - 1, MOST_VALUES)) * classes))
        for start in range(0, len(nodes), step):
            yield nodes[start : start + step], values


def groupings(batch: Batch, feature: int, rules: Rules, window: Floats) -> Splits:
    column, classes = batch.table.features[feature], batch.table.classes
    known, codes = batch.known(column)
    pairs, pair = distinct(known.flow.node * column.size + codes)
    present = np.bincount(pairs // max(column.size, 1), minlength=batch.size)
    # One column for each pair of a node and a value: its weight, then its total for each label.
    totals = np.bincount(known.label * len(pairs) + pair, known.amount, classes * len(pairs))
    sums = np.vstack([np.bincount(pair, known.flow.weight), totals.reshape(classes, len(pairs))]).astype(
        float
    )
    first = starts(present)

    found: list[tuple[Ints, Floats, Floats, Ints, Ints]] = [
        (pair[:0], sums[0, :0], sums[0, :0], pair[:0], pair[:0])
    ]
    tried = np.zeros(batch.size, dtype=np.int64)
    for nodes, values in _in_pieces(present, classes):
        at = first[nodes, None] + np.arange(values)  # nodes × values
        how = method(batch.table, rules, values)
        if how == "all":
            low = sums[:, at] @ _all_subsets(values).T.astype(float)
        elif how == "one_vs_rest":
            low = sums[:, at if values > 2 else at[:, :1]]
        else:
            share = sums[1 + known.totals[:, nodes].argmax(axis=0)[:, None], at] / sums[0, at]
            at = np.take_along_axis(at, np.argsort(share, axis=1, kind="stable"), axis=1)
            low = sums[:, at].cumsum(axis=2)[..., :-1]
        high = sums[:, at].sum(axis=2, keepdims=True) - low
        costs = (
            rules.criterion.cost(side[0], rules.criterion.term(side[1:]).sum(axis=0)) for side in (low, high)
        )
        gain = known.cost[nodes, None] - sum(costs)

        allowed = heavy_enough(batch, known, rules, nodes[:, None], np.minimum(low[0], high[0]))
        tried[nodes] = allowed.sum(axis=1)
        which, option = np.nonzero(allowed)
        best = shortlist(nodes[which], gain[which, option], window)
        which, option = which[best], option[best]
        if how == "all":
            members = _all_subsets(values)[option]
            sizes, chosen = members.sum(axis=1), at[which][members]
        else:
            sizes = np.ones_like(option) if how == "one_vs_rest" else option + 1
            chosen = at.take(ranges(which * values + option + 1 - sizes, sizes))
        found.append(
            (nodes[which], gain[which, option], low[0, which, option], sizes, pairs[chosen] % column.size)
        )

    node, gain, low, sizes, chosen = (np.concatenate(part) for part in zip(*found, strict=True))
    start = starts(sizes)

    def split(option: int) -> Split:
        side = set(chosen[start[option] : start[option] + sizes[option]].tolist())
        if rules.shape == "subsets":
            # The branch with the first value comes first.
            here = (pairs[first[node[option]] :][: present[node[option]]] % column.size).tolist()
            side = side if here[0] in side else set(here) - side
        return Split(feature, chosen=tuple(sorted(side)))

    return Splits(node, gain, two_way_information(batch, known, node, low), tried, split)
