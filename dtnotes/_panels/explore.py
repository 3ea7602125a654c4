"""Click any node of any tree, and read its working."""

from functools import lru_cache
from typing import Any

from dtnotes._api.dataset import load
from dtnotes._api.ensemble import Ensemble
from dtnotes._api.learners import id3
from dtnotes._api.predictor import model_of
from dtnotes._api.tree import Tree
from dtnotes._messages import Strong, plain, say
from dtnotes._model.fitted import TreeModel
from dtnotes._model.schema import tally_of
from dtnotes._render.pictures.painting import node_boxes
from dtnotes._working.explanation import one_node
from dtnotes._working.steps import Paragraph, Step
from dtnotes._working.wording import makeup, rows_text, sentences

from .explorable import Control, Explorable, nothing_to_show
from .trees import in_brief, outlined
from .view import Link, View

_DEEPEST_INDENT = 12


def _node_list(model: TreeModel) -> Control:
    """Every node, in the order of an outline."""
    schema = model.schema
    nodes = model.nodes
    texts: dict[int, str] = {}
    for node, depth in nodes.depth_first():
        if depth == 0:
            texts[node] = plain(say("tree.root"))
        else:
            indent = "\u2003" * min(depth - 1, _DEEPEST_INDENT)
            texts[node] = indent + plain(schema.condition(nodes, node))
    label = say("widgets.which_node")
    return Control("list", label, list(texts), texts=list(texts.values()), resets=True, name="node")


def _node_view(model: TreeModel, nodes_listed: Control, node: int, in_full: bool) -> View:
    """The tree with the path to a node outlined, and that node's working."""
    schema = model.schema
    nodes = model.nodes
    picture = outlined(model, set(nodes.path(node)), node)
    positions = {each: position for position, each in enumerate(nodes_listed.values)}
    links = [
        Link(box, "node", positions[each], schema.place(nodes, each))
        for each, box in node_boxes(picture).items()
    ]
    if nodes.is_leaf[node]:
        outcome = say("widgets.node_predicts", prediction=Strong(schema.prediction(nodes, node)))
    else:
        outcome = say("widgets.node_tests", feature=Strong(schema.name(nodes.questions.feature[node])))
    rows = rows_text(float(nodes.rows[node]))
    if schema.classes:
        tally = tally_of(nodes, int(nodes.predictor[node]))
        is_weighted = nodes.row_counts is not None
        held = say("widgets.node_holds", rows=rows, makeup=makeup(tally, schema.classes, is_weighted))
    else:  # a boosted or given leaf's value is not its rows' mean
        held = say("widgets.node_size", rows=rows)
    steps: list[Step] = list(one_node(model, node, False))
    if model.training is None:
        steps.append(Paragraph(say("errors.needs_data")))
    result = sentences(held if nodes.rows[node] else None, outcome)
    return View(steps if in_full else in_brief(steps), [picture], [result], links)


def every_node(tree: Tree | Ensemble | None = None) -> Explorable:
    """A list of the nodes, after a stepper for the trees of an ensemble. By default it is the loan tree."""
    if tree is None:
        tree = id3(load("loan"))
    if not isinstance(tree, Tree | Ensemble):
        raise TypeError(str(say("widgets.not_a_tree", kind=type(tree).__name__)))
    members: list[Control] = []
    if isinstance(tree, Ensemble):
        if not tree.weights:
            return nothing_to_show(say("widgets.no_trees"))
        members = [Control("stepper", say("widgets.which_member"), range(1, len(tree.weights) + 1))]

    @lru_cache(maxsize=4)
    def listed(number: int = 1) -> tuple[TreeModel, Control]:
        model = model_of(tree) if isinstance(tree, Tree) else model_of(tree).tree(number - 1)
        return model, _node_list(model)

    def show(*values: Any) -> View:
        *number, node, in_full = values
        return _node_view(*listed(*number), node, in_full)

    def nodes(*number: int) -> Control:
        return listed(*number)[1]

    in_full = Control("tick", say("widgets.every_candidate"))
    return Explorable(say("widgets.explore"), [*members, nodes, in_full], show)
