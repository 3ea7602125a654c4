"""A tree's whole working, or one node's, from how it was grown and what was cut from it."""

from collections.abc import Iterator, Sequence
from pkgutil import resolve_name

import numpy as np

from dtnotes._engine.nodes import Nodes, Stop
from dtnotes._messages import say
from dtnotes._model.fitted import TreeModel
from dtnotes._model.history import Pruning
from dtnotes._model.schema import Schema, in_ascii, signs
from dtnotes._model.training import Training

from .growth import leaf_text, node_steps
from .pruning import Account, sizes
from .steps import Heading, Paragraph, Step
from .wording import sentences

WHOLE_TREE = 8  # a tree with more splits than this shows only its top
TOP_SPLITS = 3
MOST_NODES = 40


def account_of(pruning: Pruning) -> Account:
    """The working of a pruning's method."""
    account: Account = resolve_name(f"{__package__}.{pruning.request.method.working}")
    return account


def _outcome_steps(schema: Schema, pruning: Pruning, full: bool) -> Iterator[Step]:
    yield sentences(say("pruning.saved"), sizes(pruning))


# Of a pruning that cannot be done again, since its validation rows were not saved.
OUTCOME = Account(_outcome_steps, lambda schema, pruning, node: [Paragraph(say("pruning.saved"))])


def whole_tree(model: TreeModel, full: bool) -> Iterator[Step]:
    """The prunings that were asked for or, if there is none to show, how the tree was grown."""
    asked = [pruning for pruning in model.history if not pruning.by_learner]
    for pruning in asked:
        yield from account_of(pruning).whole(model.schema, pruning, full)
    if model.training is not None and (not asked or account_of(asked[-1]) is OUTCOME):
        by_learner = [pruning for pruning in model.history if pruning.by_learner]
        yield from _growing(model.training, model.grown, by_learner, full)


def _growing(training: Training, grown: Nodes, prunings: Sequence[Pruning], full: bool) -> Iterator[Step]:
    schema, settings = training.schema, training.settings
    checked = prunings[0] if prunings and prunings[0].holdout is not None else None
    nodes, origin = (checked.after, checked.origin) if checked else (grown, np.arange(len(grown)))
    given = (grown.stop == Stop.GIVEN).any()
    rule = settings.select if settings.uses_ratio else settings.criterion.name
    yield sentences(
        say("given.opening" if given else "tree.opening", target=schema.target.name, n=training.table.size),
        say(f"criteria.{rule}_rule"),
        say(f"tree.{settings.shape}_shape"),
        None if settings.root is None else say("given.forced_root", feature=schema.name(settings.root)),
        say("given.own_gaps") if grown.questions.directs_gaps else None,
        say("pruning.validation") if checked else None,
    )

    # Nodes are numbered level by level, so the top of the tree is the nodes with the lowest numbers.
    splits, shown = np.flatnonzero(~nodes.is_leaf), len(nodes)
    if not full:
        shown = min(MOST_NODES, splits[TOP_SPLITS] if len(splits) > WHOLE_TREE else shown)
    for node, _ in nodes.depth_first(below=shown):
        yield from node_steps(training, grown, int(origin[node]), full)
        if checked and not grown.is_leaf[origin[node]]:
            yield from account_of(checked).one_node(schema, checked, int(origin[node]))
    if shown < len(nodes):
        yield Heading(say("tree.rest"), anchor="rest")
        yield Paragraph(
            say("tree.more_nodes", n=len(nodes) - shown, path=repr(path_to(schema, nodes, shown)))
        )
    for pruning in prunings:
        yield from account_of(pruning).whole(schema, pruning, full)


def path_to(schema: Schema, nodes: Nodes, node: int) -> list[object]:
    """The argument of `explain` that names a node."""
    path: list[object] = []
    for child in nodes.path(node)[1:]:
        parent = int(nodes.parent[child])
        branch = child - int(nodes.first[parent])
        if nodes.questions.is_numeric(parent):
            path.append(in_ascii(signs(nodes.questions.threshold[parent])[branch]))
        else:
            path.append(
                schema.values(nodes.questions.feature[parent], nodes.questions.codes(parent, branch))[0]
            )
    return path


def one_node(model: TreeModel, node: int, full: bool) -> Iterator[Step]:
    """How one node of the tree as it stands was grown, and what each pruning made of it."""
    schema, training, grown, prunings, final = (
        model.schema,
        model.training,
        model.grown,
        model.history,
        model.nodes,
    )
    was = [node]
    for pruning in reversed(prunings):
        was.insert(0, int(pruning.origin[was[0]]))
    moved = not np.allclose(grown.counts[was[0]], final.counts[node])
    if moved:
        yield Paragraph(say("weka.moved"))
    if training is not None:
        yield from node_steps(training, grown, was[0], full)
    for pruning, then in zip(prunings, was, strict=False):
        if not pruning.before.is_leaf[then] and (
            steps := list(account_of(pruning).one_node(schema, pruning, then))
        ):
            yield Heading(say("pruning.heading"), 2)
            yield from steps
    if final.is_leaf[node] and (moved or final.stop[node] == Stop.PRUNED):
        yield Paragraph(leaf_text(schema, final, node))
