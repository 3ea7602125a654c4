"""Every feature's best split at every node of a batch, side by side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, Ints, run_starts
from .splits import Split, Splits


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays are features × nodes. Where a feature cannot split a node, its gain is minus infinity."""

    searches: list[Splits]
    option: Ints
    gain: Floats
    split_information: Floats

    @staticmethod
    def of(searches: list[Splits], nodes: int) -> "Scores":
        """Each feature's first listed option at each node."""
        shape = (len(searches), nodes)
        option, gain, information = np.zeros(shape, dtype=np.int64), np.full(shape, -np.inf), np.ones(shape)
        for feature, splits in enumerate(searches):
            first = np.flatnonzero(run_starts(splits.node))
            node = splits.node[first]
            option[feature, node] = first
            gain[feature, node] = splits.gain[first]
            information[feature, node] = splits.split_information[first]
        return Scores(searches, option, gain, information)

    @cached_property
    def listed(self) -> Ints:
        """How many options are too close to the best for floats to tell."""
        return np.array([np.bincount(splits.node, minlength=self.gain.shape[1]) for splits in self.searches])

    def split(self, feature: int, node: int) -> Split:
        return self.searches[feature].split(self.option.item(feature, node))

    def close_splits(self, feature: int, node: int) -> list[Split]:
        first = self.option.item(feature, node)
        return [self.searches[feature].split(first + each) for each in range(self.listed[feature, node])]
