"""Checking an answer against a tree that has no table, by the regions of the two trees' leaves."""

from collections.abc import Iterator

from dtnotes._engine.nodes import Nodes
from dtnotes._messages import say
from dtnotes._model.alone import table_for
from dtnotes._model.fitted import TreeModel
from dtnotes._model.nested import Nested, shape_of
from dtnotes._working.rules import Rule, rules_of, shared_region

from .key import AnswerKey


def their_nodes(ours: TreeModel, answer: object) -> Nodes:
    """The answer's tests and labels, in our codes. It raises TableError if they are not of our features."""
    return shape_of(Nested.of(answer, table_for(ours.schema)), ours.schema)


def _overlaps(ours: TreeModel, theirs: Nodes) -> Iterator[tuple[Rule, Rule, Rule]]:
    """Each leaf of ours and of theirs that some row could reach together, and where."""
    their_rules = rules_of(theirs)
    for our in rules_of(ours.nodes):
        for their in their_rules:
            shared = shared_region(our, their)
            if shared is not None:
                yield our, their, shared


def other_answer(ours: TreeModel, theirs: Nodes) -> tuple[str, object] | None:
    """A region in which their tree answers otherwise, or not at all: the mistake's name, and its words."""
    schema = ours.schema
    nodes = ours.nodes
    assert theirs.label is not None
    answered = set()
    for our, their, shared in _overlaps(ours, theirs):
        answered.add(our.leaf)
        if nodes.mean is None:
            agrees = bool(theirs.label[their.leaf] == nodes.majority[our.leaf])
        else:
            agrees = bool(AnswerKey(nodes.mean.item(our.leaf), list).judge(theirs.label.item(their.leaf)))
        if not agrees:
            labels = {
                "label": schema.prediction(theirs, their.leaf),
                "right": schema.prediction(nodes, our.leaf),
            }
            return "wrong_leaf", say("differences.other_answer", region=shared.conditions(schema), **labels)
    for our in rules_of(nodes):
        if our.leaf not in answered:
            return "missing_branch", say("differences.no_answer", region=our.conditions(schema))
    return None


def other_pruning(ours: TreeModel, theirs: Nodes) -> tuple[str, object] | None:
    """A leaf of either tree that the other divides."""
    met: dict[tuple[str, int], Rule] = {}
    for our, their, _ in _overlaps(ours, theirs):
        if ("ours", our.leaf) in met:
            return "unpruned", say("differences.region_unpruned", region=our.conditions(ours.schema))
        if ("theirs", their.leaf) in met:
            return "over_pruned", say("differences.region_over_pruned", region=their.conditions(ours.schema))
        met["ours", our.leaf] = our
        met["theirs", their.leaf] = their
    return other_answer(ours, theirs)
