"""The working of feature importance: by the decrease in impurity, and by shuffling."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.prune import TrainingCost
from dtnotes._exact import Exact, total
from dtnotes._messages import Math, say
from dtnotes._model.fitted import TreeModel
from dtnotes._model.numbers import count_text, digits_for, figure_text, recognised
from dtnotes._model.schema import Schema

from .expressions import Minus, Shown, Times
from .lines import NumberWriter, added, equation, estimate, line, shares
from .node_costs import MOST_LEAVES
from .pruning import heading
from .steps import Equation, Grid, Heading, Paragraph, Step
from .wording import and_more, rows_text, sentences

WORKED_SPLITS = 3
MOST_SPLITS = 12
MOST_FEATURES = 20
MOST_TREES = 3

_Column: TypeAlias = tuple[object, list[str]]  # its title, and a cell for each feature


def tree_steps(model: TreeModel, full: bool) -> Iterator[Step]:
    """Each split's decrease in impurity, and then each feature's share of them all."""
    schema = model.schema
    cost = model.impurity
    nodes = cost.nodes
    if nodes.mean is None:
        impurity = say(f"criteria.{model.settings.criterion.name}_name")
    else:
        impurity = say("importance.mean_squared_error")
    opening = [say("importance.by_impurity", impurity=impurity)]
    if nodes is not model.nodes:
        opening.append(say("pruning.scaled", rows=rows_text(float(nodes.weight[0]))))
    yield sentences(*opening)

    splits = np.flatnonzero(~nodes.is_leaf).tolist()
    digits = digits_for(Exact.of(float(cost.savings.max() / nodes.weight[0])))
    for node in splits if full else splits[:WORKED_SPLITS]:
        yield Heading(heading(schema, nodes, node))
        yield _decrease(cost, node, digits)
    if len(splits) > 1:
        listed = splits if full else splits[:MOST_SPLITS]
        yield Heading(say("importance.splits"))
        yield _split_grid(schema, cost, listed, digits)
        yield from and_more("pruning.more_nodes", len(splits) - len(listed))

    times_tested = np.bincount(nodes.questions.feature[splits], minlength=len(schema.features))
    times = (say("importance.times"), [str(count) for count in times_tested])
    yield from _totals(schema, model.decreases()[0], [times], full)


def _split_grid(schema: Schema, cost: TrainingCost, splits: list[int], digits: int) -> Grid:
    nodes = cost.nodes
    rows = []
    for node in splits:
        weight = float(nodes.weight[node])
        before = after = 0.0  # a given tree may split a node that has no rows
        if weight:
            before = cost.floats[node] / weight
            after = (cost.floats[node] - cost.savings[node]) / weight
        decrease = cost.savings[node] / nodes.weight[0]
        figures = [figure_text(float(value), digits) for value in (before, after, decrease)]
        rows.append([heading(schema, nodes, node), count_text(weight), *figures])
    return Grid([Math("t"), Math("N_t"), Math("i(t)"), say("importance.after"), Math(r"\Delta(t)")], rows)


def _decrease(cost: TrainingCost, node: int, digits: int) -> Equation:
    nodes = cost.nodes
    children = [child for child in nodes.children(node) if nodes.weight[child]]
    # The exact weights of the root, the node and its children.
    weight = {each: recognised(float(nodes.weight[each])) for each in (0, node, *children)}
    value = cost.exact_difference([node], children) / weight[0]

    def impurity(of: int) -> Exact:
        return cost.exact(of) / weight[of] if weight[of] else Exact.of(0)

    def substituted(write: NumberWriter) -> Shown:
        if len(children) > MOST_LEAVES:
            below = [write(total(map(cost.exact, children)) / weight[node])]
        else:
            parts = shares([weight[child] for child in children])
            below = [Times(part, write(impurity(child))) for part, child in zip(parts, children, strict=True)]
        [node_share] = shares([weight[node]], weight[0])
        return Times(node_share, added([write(impurity(node)), *map(Minus, below)]))

    general = line(r"\frac{N_t}{N} \left(i(t) - \sum_v \frac{N_v}{N_t} i(v)\right)")
    return equation(r"\Delta(t)", [general, estimate(substituted, value, digits)], value, digits)


def ensemble_steps(schema: Schema, decreases: Floats, full: bool) -> Iterator[Step]:
    """`decreases` is trees × features: what each tree gives each feature."""
    yield Paragraph(say("importance.of_trees", n=len(decreases)))
    digits = digits_for(Exact.of(float(decreases.max(initial=0))))
    columns: list[_Column] = []
    for number, by_feature in enumerate(decreases[:MOST_TREES].tolist(), 1):
        cells = [figure_text(decrease, digits) for decrease in by_feature]
        columns.append((say("importance.tree", n=number), cells))
    yield from _totals(schema, decreases.sum(axis=0), columns, full)


def _totals(schema: Schema, decreases: Floats, columns: list[_Column], full: bool) -> Iterator[Step]:
    yield Heading(say("pruning.result"))
    if not decreases.any():
        yield Paragraph(say("importance.none"))
        return
    digits = digits_for(Exact.of(float(decreases.max())))
    summed = (say("importance.summed"), [figure_text(each, digits) for each in decreases.tolist()])
    yield from _ranking(schema, [*columns, summed], decreases / decreases.sum(), full)
    yield Paragraph(say("importance.shares", total=figure_text(float(decreases.sum()), digits)))


def shuffling_steps(schema: Schema, rows: float, whole: float, scores: Floats, full: bool) -> Iterator[Step]:
    """`whole` is the score on the rows as they are, and `scores` is features × shuffles."""
    measure = say("folds.accuracy" if schema.classes else "folds.r_squared")
    yield sentences(
        say("importance.unshuffled", rows=rows_text(rows), measure=measure, score=figure_text(whole)),
        say("importance.by_shuffling", times=scores.shape[1]),
    )

    def cells(by_feature: Floats) -> list[str]:
        return [figure_text(score) for score in by_feature.tolist()]

    columns: list[_Column] = [
        (say("importance.lowest_score"), cells(scores.min(axis=1))),
        (say("importance.highest_score"), cells(scores.max(axis=1))),
        (say("importance.mean_score"), cells(scores.mean(axis=1))),
    ]
    mean_drop = (whole - scores).mean(axis=1)
    yield from _ranking(schema, columns, mean_drop, full)
    yield Paragraph(say("importance.caution"))


def _ranking(schema: Schema, columns: list[_Column], importance: Floats, full: bool) -> Iterator[Step]:
    """A table with a row for each feature, the most important first."""
    importance = importance.round(12) + 0.0  # so that rounding errors break no tie, and leave no −0
    ranked = np.argsort(-importance, kind="stable").tolist()
    rows = []
    for feature in ranked if full else ranked[:MOST_FEATURES]:
        cells = [column[feature] for _, column in columns]
        rows.append([schema.name(feature), *cells, figure_text(float(importance[feature]))])
    titles = [title for title, _ in columns]
    yield Grid([say("importance.feature"), *titles, say("importance.importance")], rows)
    yield from and_more("importance.more", len(ranked) - len(rows))
