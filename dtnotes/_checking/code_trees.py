"""What is wrong with the tree that a student's ID3 returned."""

import math
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from dtnotes._messages import Code, Joined, say

from .methods import Method
from .small_tables import SmallTable

TIED = 1e-9
SMALL_GAIN = 0.1  # to stop only under this suggests a least gain
DEEP = 3  # and to stop only this far down, a limit on the depth

SHORT = reprlib.Repr()
SHORT.maxlevel = 8
SHORT.maxdict = 6
SHORT.maxstring = 60
SHORT.maxother = 120


@dataclass(frozen=True)
class Fault:
    """`name` is the verdict's `mistake`, and `words` say what is wrong."""

    name: str | None
    words: object = None


@dataclass(frozen=True)
class _Node:
    """The rows `here` of the `whole` table, and the features and values that lead to them."""

    here: SmallTable
    whole: SmallTable
    path: Mapping[str, object]

    def fault(self, name: str, words: object) -> Fault:
        if not self.path:
            return Fault(name, Joined([say("code.at_root"), words]))
        conditions = [Code(f"{feature} = {value}") for feature, value in self.path.items()]
        return Fault(name, Joined([say("code.below", path=conditions), words]))

    def has_majority(self, label: object) -> bool:
        tally = self.here.tally()
        return _is_among(label, [each for each in tally if tally[each] == max(tally.values())])


def tree_fault(tree: object, table: SmallTable) -> Fault | None:
    """The first fault from the top down. Where the best gain is 0, a leaf and a split both pass."""
    return next(_faults(tree, _Node(table, table, {})), None)


def _faults(tree: object, node: _Node) -> Iterator[Fault]:
    if not isinstance(tree, Mapping):
        yield from _leaf_faults(tree, node)
        return
    feature, branches = next(iter(tree.items()), ("", None))
    if len(tree) != 1 or not isinstance(branches, Mapping):
        yield node.fault("not_a_tree", say("code.not_a_tree"))
    elif feature not in node.here.features:
        yield node.fault("not_a_feature", say("code.not_a_feature", feature=Code(SHORT.repr(feature))))
    elif len(node.here.tally()) == 1:
        yield node.fault("overgrown", say("code.overgrown"))
    elif feature in node.path:
        yield node.fault("overgrown", say("code.asked_again", feature=Code(feature)))
    elif not _is_best(feature, _scores(node.here, "information_gain")):
        yield _wrong_feature(feature, node)
    else:
        yield from _branch_faults(feature, branches, node)


def _leaf_faults(label: object, node: _Node) -> Iterator[Fault]:
    best_gain = max(_scores(node.here, "information_gain").values())
    if label is None:
        yield node.fault("not_a_tree", say("code.no_subtree"))
    elif not _is_among(label, node.whole.tally()):
        yield node.fault("not_a_tree", say("code.not_a_tree"))
    elif best_gain > TIED:
        yield node.fault("incomplete", _why_it_stopped(best_gain, node))
    elif not node.has_majority(label):
        yield node.fault("wrong_leaf", say("code.wrong_leaf"))


def _why_it_stopped(best_gain: float, node: _Node) -> object:
    if best_gain < SMALL_GAIN:
        return say("code.small_gain", gain=f"{best_gain:.2g}")
    if len(node.path) >= DEEP:
        return say("code.too_shallow")
    return say("code.incomplete")


def _wrong_feature(feature: str, node: _Node) -> Fault:
    gains = _scores(node.here, "information_gain")
    named = Code(feature)
    mistake = "wrong_node" if node.path else "wrong_root"
    if 0 < round(gains[feature], 2) == round(max(gains.values()), 2):
        return node.fault(mistake, say("code.nearly_best", feature=named))
    if _is_best(feature, _scores(node.here, "gain_ratio")):
        return node.fault("gain_ratio", say("code.gain_ratio", feature=named))
    at_root = _scores(node.whole, "information_gain")
    if node.path and _is_best(feature, {name: at_root[name] for name in at_root if name not in node.path}):
        return node.fault("parent_value", say("code.parent_value", feature=named))
    varying = [name for name in gains if len(node.here.groups(name)) > 1]
    if all(gains[feature] <= gains[name] + TIED for name in varying):
        return node.fault("lowest_gain", say("code.lowest_gain", feature=named))
    return node.fault(mistake, say("code.not_best", feature=named))


def _branch_faults(feature: str, branches: Mapping[object, object], node: _Node) -> Iterator[Fault]:
    groups = node.here.groups(feature)
    for value in groups:
        if value not in branches:
            words = say("code.missing_branch", feature=Code(feature), value=Code(repr(value)))
            yield node.fault("missing_branch", words)
    for value, subtree in branches.items():
        if value in groups:
            yield from _faults(subtree, _Node(groups[value], node.whole, {**node.path, feature: value}))
        elif not node.has_majority(subtree):
            yield node.fault("wrong_leaf", say("code.empty_branch", value=Code(SHORT.repr(value))))


def _scores(table: SmallTable, measure: str) -> dict[str, float]:
    """The measure of each feature, with 0 for the gain ratio of a constant one."""
    scores = {name: Method().work(measure, table.counts(name)) for name in table.features}
    return {name: 0 if math.isnan(score) else score for name, score in scores.items()}


def _is_best(feature: str, scores: Mapping[str, float]) -> bool:
    return scores[feature] >= max(scores.values()) - TIED


def _is_among(label: object, labels: Iterable[object]) -> bool:
    """Whether a leaf is one of these classes. It may be anything, even an array."""
    try:
        return label in set(labels)
    except TypeError:
        return False
