"""Every feature's best split at every node of a batch, side by side."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Groups, Ints
from .splits import Split, Splits


@dataclass(frozen=True, eq=False)
class Scores:
    """Arrays are features × nodes. Where a feature cannot split a node, its gain is minus infinity.

    `listed` options are too close to the best for floats to tell, out of all those `tried`. The scores are
    those of the first, which is number `option` in the feature's search.
    """

    searches: dict[int, Splits]
    option: Ints
    listed: Ints
    tried: Ints
    gain: Floats
    split_information: Floats
    information_range: Floats  # how far apart the listed options' split informations are

    @staticmethod
    def blank(features: int, nodes: int) -> "Scores":
        shape = (features, nodes)
        option, listed, tried = (np.zeros(shape, dtype=np.int32) for _ in range(3))
        return Scores({}, option, listed, tried, np.full(shape, -np.inf), np.ones(shape), np.zeros(shape))

    def enter(self, features: list[int], splits: Splits) -> None:
        """Fill in the rows of features that were searched together."""
        self.searches.update(dict.fromkeys(features, splits))
        self.tried[features] = splits.tried.reshape(len(features), -1)
        nodes, size, information = Groups(splits.node), self.gain.shape[1], splits.split_information
        cell = np.add.outer(np.multiply(features, size), np.arange(size)).take(nodes.key)
        self.option.put(cell, nodes.first)
        self.listed.put(cell, nodes.sizes)
        self.gain.put(cell, splits.gain.take(nodes.first))
        if information.any():
            self.split_information.put(cell, information.take(nodes.first))
            if len(nodes.first) < len(information):
                self.information_range.put(cell, nodes.max(information) + nodes.max(-information))

    def split(self, feature: int, node: int) -> Split:
        return self.searches[feature].split(self.option.item(feature, node))

    def close_splits(self, feature: int, node: int) -> list[Split]:
        first = self.option.item(feature, node)
        return [self.searches[feature].split(first + each) for each in range(self.listed[feature, node])]
