"""A tree's whole working, or one node's, from how it was grown and what was cut from it."""

from collections.abc import Iterator, Sequence

import numpy as np

from dtnotes._engine.nodes import Nodes, Stop
from dtnotes._messages import say
from dtnotes._model.fitted import TreeModel
from dtnotes._model.history import Account, Pruning
from dtnotes._model.schema import Schema, branch_of, in_ascii, signs
from dtnotes._model.training import Training

from .alone import node_alone_steps, tree_alone_steps
from .growth import leaf_text, node_steps
from .pruning import sizes
from .steps import Heading, Paragraph, Step
from .wording import sentences

WHOLE_TREE = 8  # a tree with more splits than this shows only its top
TOP_SPLITS = 3
MOST_NODES = 40


def _outcome_steps(schema: Schema, pruning: Pruning, full: bool) -> Iterator[Step]:
    yield sentences(say("pruning.saved"), sizes(pruning))


# Of a pruning that cannot be done again, since its validation rows were not saved.
OUTCOME = Account(_outcome_steps, lambda schema, pruning, node: [Paragraph(say("pruning.saved"))])


def whole_tree(model: TreeModel, full: bool) -> Iterator[Step]:
    """The prunings that were asked for or, if there is none to show, how the tree was grown."""
    asked = [pruning for pruning in model.history if not pruning.by_learner]
    for pruning in asked:
        yield from pruning.account.whole(model.schema, pruning, full)
    has_pruning_to_show = bool(asked) and asked[-1].account is not OUTCOME
    if model.schema.from_tree and not has_pruning_to_show:
        yield from tree_alone_steps(model, full)
    if model.training is not None and not has_pruning_to_show:
        by_learner = [pruning for pruning in model.history if pruning.by_learner]
        yield from _growing(model.training, model.grown, by_learner, full)


def _growing(training: Training, grown: Nodes, prunings: Sequence[Pruning], full: bool) -> Iterator[Step]:
    """The rules, the working of each node, and then the `prunings` that the learner itself makes."""
    schema = training.schema
    # Pre-pruning is done by cutting a grown tree, but it is told as if each split were checked when made.
    pre_pruning = None
    nodes = grown
    origin = np.arange(len(grown))  # each node's number in the grown tree
    if prunings and prunings[0].holdout is not None:
        pre_pruning = prunings[0]
        nodes = pre_pruning.after
        origin = pre_pruning.origin
    yield _opening(training, grown, is_pre_pruned=pre_pruning is not None)

    shown = len(nodes) if full else _top_size(nodes)
    for node, _ in nodes.depth_first(below=shown):
        as_grown = int(origin[node])
        yield from node_steps(training, grown, as_grown, full)
        if pre_pruning is not None and not grown.is_leaf[as_grown]:
            yield from pre_pruning.account.one_node(schema, pre_pruning, as_grown)
    if shown < len(nodes):
        next_path = path_to(schema, nodes, shown)
        yield Heading(say("tree.rest"), anchor="rest")
        yield Paragraph(say("tree.more_nodes", n=len(nodes) - shown, path=repr(next_path)))
    for pruning in prunings:
        yield from pruning.account.whole(schema, pruning, full)


def _opening(training: Training, grown: Nodes, *, is_pre_pruned: bool) -> Paragraph:
    """What is predicted, and by which rules the tree is grown."""
    schema = training.schema
    settings = training.settings
    is_given = (grown.stop == Stop.GIVEN).any()
    rule = settings.select if settings.uses_ratio else settings.criterion.name
    key = "given.opening" if is_given else "tree.opening"
    said = [
        say(key, target=schema.target.name, n=training.table.size),
        say(f"criteria.{rule}_rule"),
        say(f"tree.{settings.shape}_shape"),
    ]
    if settings.root is not None:
        said.append(say("given.forced_root", feature=schema.name(settings.root)))
    if grown.questions.directs_gaps:
        said.append(say("given.own_gaps"))
    if is_pre_pruned:
        said.append(say("pruning.validation"))
    return sentences(*said)


def _top_size(nodes: Nodes) -> int:
    """How many nodes the brief working shows. They are numbered level by level, so these are the first."""
    splits = np.flatnonzero(~nodes.is_leaf)
    if len(splits) > WHOLE_TREE:
        return min(MOST_NODES, int(splits[TOP_SPLITS]))
    return min(MOST_NODES, len(nodes))


def path_to(schema: Schema, nodes: Nodes, node: int) -> list[object]:
    """The argument of `explain` that names a node."""
    path: list[object] = []
    questions = nodes.questions
    for child in nodes.path(node)[1:]:
        parent, branch = branch_of(nodes, child)
        if questions.is_numeric(parent):
            path.append(in_ascii(signs(questions.threshold[parent])[branch]))
        else:
            values = schema.values(questions.feature[parent], questions.codes(parent, branch))
            path.append(values[0])
    return path


def one_node(model: TreeModel, node: int, full: bool) -> Iterator[Step]:
    """How one node of the tree as it stands was grown, and what each pruning made of it."""
    # Pruning renumbers the nodes. These are its numbers before each pruning, and then now.
    numbers = [node]
    for pruning in reversed(model.history):
        numbers.insert(0, int(pruning.origin[numbers[0]]))
    as_grown = numbers[0]

    # When J48 raises a subtree, its nodes get other rows than they were grown from.
    has_other_rows = not np.allclose(model.grown.counts[as_grown], model.nodes.counts[node])
    if has_other_rows:
        yield Paragraph(say("weka.moved"))
    if model.training is not None:
        yield from node_steps(model.training, model.grown, as_grown, full)
    elif model.schema.from_tree:
        yield from node_alone_steps(model, as_grown, full)
    for pruning, number in zip(model.history, numbers, strict=False):
        if pruning.before.is_leaf[number]:
            continue
        steps = list(pruning.account.one_node(model.schema, pruning, number))
        if steps:
            yield Heading(say("pruning.heading"), 2)
            yield from steps
    if model.nodes.is_leaf[node] and (has_other_rows or model.nodes.stop[node] == Stop.PRUNED):
        yield Paragraph(leaf_text(model.schema, model.nodes, node))
