"""Growing our tree again, with its ties settled in other ways."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtnotes._engine.examine import examine, sample_at
from dtnotes._engine.grow import counted, grow_below
from dtnotes._engine.nodes import Nodes, Stop
from dtnotes._model.fitted import TreeModel
from dtnotes._model.given import Question, questions_of

from .pairing import NodePair, filled_children, question_at, question_for


class _Place(NamedTuple):
    """A node of our tree, or of a subtree that was grown again, and their node if the same rows reach one."""

    nodes: Nodes
    node: int
    their_node: int | None


def with_their_ties(ours: TreeModel, theirs: TreeModel) -> TreeModel | None:
    """Our tree, unpruned, as it grows if every tie goes their way. None if they settled none another way."""
    questions: list[Question] = []
    stops: list[int] = []
    has_tie = False
    waiting = [_Place(ours.grown, 0, 0)]
    for nodes, node, their_node in waiting:
        stops.append(nodes.stop.item(node))
        their_children: dict[int, int] = {}
        if their_node is not None:
            pair = NodePair(ours, nodes, node, theirs, their_node)
            their_children = pair.branches() or {}
            tie = None if their_children else pair.tie()
            if tie is not None:
                has_tie = True
                questions.append(tie)
                waiting += _grown_below(pair, tie)
                continue
        questions.append(question_at(nodes, node))
        waiting += [_Place(nodes, child, their_children.get(child)) for child in nodes.children(node)]
    if not has_tie:
        return None

    training = ours.require_training()
    grown = counted(training.matrix, questions_of(questions), np.array(stops))
    grown = replace(grown, class_tolerance=ours.grown.class_tolerance)
    return TreeModel(ours.schema, ours.settings, grown, training)


def _grown_below(pair: NodePair, tie: Question) -> list[_Place]:
    """The root of the subtree that grows on each branch of a test that ties."""
    sample = pair.sample
    at_root = np.zeros(len(sample.flow), np.int64)
    branch_of_row = questions_of([tie]).answer(sample.matrix.cells, sample.flow.row, at_root)
    their_children = filled_children(pair.theirs.nodes, pair.their_node)
    depth = len(pair.theirs.nodes.path(pair.their_node))

    roots = []
    for branch in range(tie.width):
        # The two tests divide the rows alike, so any row of our branch shows which of theirs it is.
        their_branches = pair.their_split.branch[branch_of_row == branch]
        their_child = None
        flow = sample.flow[:0]
        if len(their_branches):
            their_child = their_children[their_branches[0]]
            flow = replace(pair, their_node=their_child).sample.flow
        subtree = grow_below(sample.matrix, pair.ours.settings, flow, depth)
        roots.append(_Place(subtree, 0, their_child))
    return roots


def other_growths(grown: TreeModel, theirs: TreeModel, their_node: int) -> Iterator[TreeModel]:
    """Our unpruned tree as it grows with each other choice at the ties that their pruning has hidden.

    Only the ties at or below `their_node` are tried, and the trees with the fewest changes come first.
    """
    waiting = deque([(grown, -1)])
    while waiting:
        model, last_changed = waiting.popleft()
        # Nodes are numbered level by level, so a change leaves the numbers of the earlier ones as they were.
        for node in _hidden_tests(model, theirs, their_node):
            if node > last_changed:
                for other in _with_other_tests(model, node):
                    yield other
                    waiting.append((other, node))


def _hidden_tests(ours: TreeModel, theirs: TreeModel, top: int) -> list[int]:
    """Our tests that lie at or below a leaf of theirs, in their subtree at `top`."""
    hidden = []
    # Our node, theirs if they have one there, and whether it lies in the subtree at `top`.
    waiting: list[tuple[int, int | None, bool]] = [(0, 0, False)]
    for node, their_node, is_inside in waiting:
        if ours.nodes.is_leaf[node]:
            continue
        is_inside = is_inside or their_node == top
        if their_node is not None and not theirs.nodes.is_leaf[their_node]:
            pairs = NodePair(ours, ours.nodes, node, theirs, their_node).branches() or {}
            waiting += [(child, their_child, is_inside) for child, their_child in pairs.items()]
        elif is_inside:
            hidden.append(node)
            waiting += [(child, None, True) for child in ours.nodes.children(node)]
    return sorted(hidden)


def _with_other_tests(ours: TreeModel, node: int) -> Iterator[TreeModel]:
    """The tree with each other test that scores as well at one node."""
    found = examine(sample_at(ours.require_training().matrix, ours.nodes, node), ours.settings)
    searches = found.searches
    if found.decision is not None:
        searches = [searches[candidate.split.feature] for candidate in found.decision.best]
    candidates = [candidate for search in searches for candidate in search.best]
    if len(candidates) < 2:
        return
    for candidate in candidates:
        question = question_for(candidate, ours.settings)
        if question is None:
            continue
        other = with_their_ties(ours, _path_to(ours, node, question))
        if other is not None:
            yield other


def _path_to(ours: TreeModel, end: int, last: Question) -> TreeModel:
    """A tree with only our tests on the way to the node `end`, and then the `last` one."""
    above = set(ours.nodes.path(end))
    questions: list[Question] = []
    waiting: list[int | None] = [0]  # None is a leaf under the last test
    for node in waiting:
        if node == end:
            questions.append(last)
            waiting += [None] * last.width
        elif node is not None and node in above:
            questions.append(question_at(ours.nodes, node))
            waiting += ours.nodes.children(node)
        else:
            questions.append(Question())
    training = ours.require_training()
    nodes = counted(training.matrix, questions_of(questions), np.full(len(questions), Stop.GIVEN))
    return TreeModel(ours.schema, ours.settings, nodes, training)
