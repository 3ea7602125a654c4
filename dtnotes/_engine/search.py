"""Scoring the splits of a batch of nodes on one feature, in floats.

With missing values, the gain is that of the rows whose value is known. As a cost, that already has
C4.5's factor in it: the share of rows that are known.
"""

import numpy as np

from . import weka
from .arrays import Floats, Ints, distinct, run_starts, sort_with_order
from .batch import Batch
from .criteria import x_log_x
from .rules import Rules
from .splits import Split, Splits, heavy_enough, shortlist, split_information, two_way_information
from .subsets import groupings


def search(batch: Batch, feature: int, rules: Rules, window: Floats) -> Splits:
    """Each node's best splits on a feature: those within its `window` of the best gain."""
    kind = batch.table.features[feature].kind
    if kind == "numeric" or (kind == "ordered" and rules.shape != "multiway"):
        return _cuts(batch, feature, rules, window)
    if rules.shape == "multiway":
        return _one_branch_per_value(batch, feature, rules)
    return groupings(batch, feature, rules, window)


def _one_branch_per_value(batch: Batch, feature: int, rules: Rules) -> Splits:
    column = batch.table.features[feature]
    known, codes = batch.known(column)
    owner, weight, terms = _branches(known, codes, column.size)

    def per_node(values: Floats) -> Floats:
        return np.bincount(owner, values, batch.size)

    if rules.select == "weka":
        allowed = per_node(weight >= rules.min_leaf - weka.TOLERANCE) >= 2
    else:
        branches = per_node(weight > 0)
        allowed = branches >= 2
        if rules.min_leaf > 1:
            allowed &= per_node((weight > 0) & heavy_enough(batch, known, rules, owner, weight)) == branches
    node = np.flatnonzero(allowed)
    gain = (known.cost - per_node(rules.criterion.cost(weight, terms)))[node]
    information = np.zeros(len(node))
    if rules.uses_ratio:
        information = split_information(batch, known, node, per_node(x_log_x(weight))[node])
    split = Split(feature)
    return Splits(node, gain, information, allowed.astype(np.int64), lambda _: split)


def _branches(known: Batch, codes: Ints, values: int) -> tuple[Ints, Floats, Floats]:
    """For each pair of a node and a value: the node, the weight, and the criterion's terms."""
    classes, term = known.table.classes, known.criterion.term
    cells = values * classes * known.size
    if cells <= 8 * len(codes) + 4096:
        cell = np.multiply(codes, classes * known.size, dtype=np.int64) + known.cell
        counts = np.bincount(cell, known.amount, cells).reshape(values, classes, known.size)
        return (
            np.tile(np.arange(known.size), values),
            counts.sum(axis=1).ravel(),
            term(counts).sum(axis=1).ravel(),
        )
    # With many values or classes, nearly all cells are empty, so count only those that occur.
    pairs, pair = distinct(known.flow.node * values + codes)
    occupied, cell = distinct(pair * classes + known.label)
    terms = np.bincount(occupied // classes, term(np.bincount(cell, known.amount)))
    return pairs // values, np.bincount(pair, known.flow.weight), terms


def _cuts(batch: Batch, feature: int, rules: Rules, window: Floats) -> Splits:
    """Sort each node's rows by value, and score a cut after every run of equal values."""
    column = batch.table.features[feature]
    known, codes = batch.known(column)
    bits = column.size.bit_length()
    keys, order = sort_with_order(known.flow.node << bits | codes)
    new_value = run_starts(keys)
    new_value[known.first_entry[known.entries > 0]] = False
    at = np.flatnonzero(new_value)  # the first entry on the high side of each cut
    node = known.flow.node.take(at)

    def low_side(amounts: Floats) -> Floats:
        running = np.zeros(len(amounts) + 1, dtype=np.result_type(amounts, np.int64))
        np.cumsum(amounts, out=running[1:])
        result: Floats = running.take(at) - running.take(known.first_entry).take(node)
        return result

    low = (
        at - known.first_entry.take(node) if known.flow.weight is None else low_side(known.flow.weight[order])
    )
    high = known.weight.take(node) - low
    if rules.select == "weka" or rules.min_leaf > 1:
        if rules.select == "weka":
            step = column.numbers[codes[order[at]]] - column.numbers[codes[order[at - 1]]]
            allowed = weka.admissible(known, rules, node, np.minimum(low, high), step)
        else:
            allowed = heavy_enough(batch, known, rules, node, np.minimum(low, high))
        at, node, low, high = at[allowed], node[allowed], low[allowed], high[allowed]

    label, term, cost = known.label.take(order), rules.criterion.term, rules.criterion.cost
    amount = None if known.amount is None else known.amount.take(order)
    low_terms, high_terms = np.zeros(len(at)), np.zeros(len(at))
    for present in np.flatnonzero(known.totals.any(axis=1) | batch.table.regression):
        below = low_side(label == present if amount is None else amount * (label == present))
        low_terms += term(below)
        high_terms += term(known.totals[present].take(node) - below)
    gain = known.cost.take(node) - cost(low, low_terms) - cost(high, high_terms)

    best = shortlist(node, gain, window)
    sides = np.column_stack([codes[order[at[best] - 1]], codes[order[at[best]]]])
    return Splits(
        node[best],
        gain[best],
        two_way_information(batch, known, node[best], low[best]),
        np.bincount(node, minlength=batch.size),
        lambda option: Split(feature, between=(sides.item(option, 0), sides.item(option, 1))),
    )
