"""Nodes that are searched together, so that each NumPy call serves all of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Bools, Floats, Ints, starts
from .criteria import Criterion
from .flow import Flow
from .rules import TOLERANCE
from .table import MISSING, Feature, Table

# Sums of decimals get long, so beyond this many rows a regression's close calls go by TOLERANCE.
EXACT_REGRESSION_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Batch:
    """The rows of nodes 0 to `size` - 1, sorted by node.

    Each entry adds its `amount` to the total of its `label`. In a classification that is its weight, to
    its class. A regression has one label, and adds the row's distance from the node's mean.
    """

    table: Table
    criterion: Criterion
    flow: Flow
    size: int
    label: Ints
    amount: Floats | None

    @staticmethod
    def of(table: Table, criterion: Criterion, flow: Flow) -> "Batch":
        size, outcome = int(flow.node[-1]) + 1, table.outcome[flow.row]
        if not table.regression:
            return Batch(table, criterion, flow, size, outcome.astype(np.int64), flow.weight)
        mean, error = mean_and_error(flow, table.outcome, size)
        # In standard deviations, so that one tolerance suits every node, whatever the units.
        deviation = np.sqrt(np.where(error > 0, error, 1) / np.bincount(flow.node, flow.weight))
        amount = flow.weights * (outcome - mean[flow.node]) / deviation[flow.node]
        return Batch(table, criterion, flow, size, np.zeros_like(flow.node), amount)

    def known(self, feature: Feature) -> tuple["Batch", Ints]:
        """The entries that have a value for the feature, and those values."""
        codes = feature.codes.take(self.flow.row)
        if not feature.has_gaps:
            return self, codes
        kept = np.flatnonzero(codes != MISSING)
        amount = None if self.amount is None else self.amount[kept]
        return Batch(self.table, self.criterion, self.flow[kept], self.size, self.label[kept], amount), codes[
            kept
        ]

    def rows_of(self, node: int) -> Flow:
        return self.flow[self.first_entry[node] : self.first_entry[node] + self.entries[node]]

    @cached_property
    def entries(self) -> Ints:
        return np.bincount(self.flow.node, minlength=self.size)

    @cached_property
    def first_entry(self) -> Ints:
        return starts(self.entries)

    @cached_property
    def weight(self) -> Floats:
        return np.bincount(self.flow.node, self.flow.weight, self.size)

    @cached_property
    def cell(self) -> Ints:
        """Each entry's place in `totals`."""
        cell: Ints = self.label * self.size + self.flow.node
        return cell

    @cached_property
    def totals(self) -> Floats:
        """Labels × nodes."""
        return np.bincount(self.cell, self.amount, self.table.classes * self.size).reshape(-1, self.size)

    @cached_property
    def cost(self) -> Floats:
        return self.criterion.cost(self.weight, self.criterion.term(self.totals).sum(axis=0))

    @cached_property
    def margin(self) -> Floats:
        """Gains closer than this may be in the wrong order, or be equal without looking it."""
        return TOLERANCE * self.weight

    @cached_property
    def exact(self) -> Bools:
        """The nodes whose close calls are settled exactly: those that hold whole rows only."""
        if self.table.regression and len(self.table) > EXACT_REGRESSION_ROWS:
            return np.zeros(self.size, dtype=bool)
        return np.equal(np.bincount(self.flow.node, self.flow.weights != 1, self.size), 0)


def mean_and_error(flow: Flow, outcome: Floats, nodes: int) -> tuple[Floats, Floats]:
    """Each node's mean and sum of squared deviations. If its rows agree, these are exact."""
    values = outcome[flow.row]
    anchor = np.zeros(nodes)
    anchor[flow.node] = values
    offset = np.bincount(flow.node, flow.weights * (values - anchor[flow.node]), nodes)
    mean = anchor + offset / np.bincount(flow.node, flow.weight, nodes)
    return mean, np.bincount(flow.node, flow.weights * (values - mean[flow.node]) ** 2, nodes)
