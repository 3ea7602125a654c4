"""The working of cost-complexity pruning: the weakest link of each subtree, and the subtree chosen."""

from collections.abc import Iterator

import numpy as np

from dtnotes._engine.arrays import Bools, Floats
from dtnotes._engine.weakest import CrossValidation, Links
from dtnotes._exact import Exact, total
from dtnotes._messages import Math, Strong, Text, say
from dtnotes._model.history import Pruning
from dtnotes._model.numbers import (
    decimals,
    digits_for,
    figure_text,
    over_text,
    quantity_text,
    recognised,
    setting_text,
    share_text,
)
from dtnotes._model.schema import Schema

from .expressions import Minus, Over, Root, Shown, Square, Times
from .lines import Writer, added, amount, concluded, equation, estimate, figure, fraction_or_figure, line
from .pruning import Account, heading, sizes, tie_rule
from .steps import Equation, Grid, Heading, Paragraph, Step
from .wording import and_more, rows_text, sentences

MOST_STEPS = 4  # worked in full
MOST_LINKS = 6
MOST_SUBTREES = 16


def _links(pruning: Pruning) -> Links:
    assert pruning.links is not None
    return pruning.links


def _subtree(step: int) -> Math:
    return Math(f"T_{{{step}}}")


def _around(chosen: int, count: int, most: int, full: bool) -> range:
    start = 0 if full else max(0, min(chosen - most // 2, count - most))
    return range(start, count if full else min(count, start + most))


def link_steps(schema: Schema, pruning: Pruning, full: bool) -> Iterator[Step]:
    links, nodes = _links(pruning), pruning.before
    criterion = links.cost.criterion
    cost = "squared_error" if nodes.error is not None else criterion.name if criterion else "error"
    yield sentences(say("pruning.cost_complexity"), say(f"criteria.{cost}_cost"))
    if free := int(nodes.is_leaf.sum() - links.leaves[0]):
        yield Paragraph(say("pruning.free_links", leaves=say("common.leaves", n=free)))
    chosen = max(pruning.chosen, 0)
    worked = _around(chosen, len(links) - 1, MOST_STEPS, full)
    for step in worked:
        yield from _weakest(schema, pruning, links, step, full)
    yield from and_more("pruning.more_steps", len(links) - 1 - len(worked))

    crossed, request = pruning.cross_validation, pruning.request
    yield Heading(say("pruning.result"))
    listed = list(_around(chosen, len(links), MOST_SUBTREES, full))
    if crossed is not None:
        # The subtree of least error sets the limit, so it is listed however far away it is.
        listed = sorted({*listed, crossed.chosen(one_se=False, strict=request.strict)})
        yield Paragraph(say("folds.pruning", folds=crossed.folds, rows=rows_text(crossed.rows)))
    yield _subtree_grid(pruning, links, listed, chosen)
    yield from and_more("pruning.more_subtrees", len(links) - len(listed))
    if crossed is not None:
        yield from _cross_validated(pruning, crossed)
    else:
        yield sentences(_reason(pruning), None if request.leaves else tie_rule(pruning), sizes(pruning))


def _subtree_grid(pruning: Pruning, links: Links, listed: list[int], chosen: int) -> Grid:
    """The subtrees of the path, with how each does on rows that it was not grown from, if that is known."""
    alphas, classes = [links.alpha(step) for step in listed], pruning.before.mean is None
    digits = digits_for(*alphas, tolerance=1e-15)
    columns: list[tuple[object, list[object]]] = [
        (say("pruning.subtree"), [_subtree(step) for step in listed]),
        (say("pruning.from_alpha"), [figure_text(alpha, digits) for alpha in alphas]),
        (say("pruning.leaves"), [links.leaves[step] for step in listed]),
        (Math("C(T)"), [figure_text(cost, digits) for cost in links.costs[listed].tolist()]),
    ]
    if pruning.validation_costs is not None and pruning.holdout is not None:
        size, costs = pruning.holdout.size, pruning.validation_costs[listed].tolist()
        if classes:
            columns.append(
                (say("pruning.accuracy"), [share_text(round(size - each, 9), size) for each in costs])
            )
        else:
            columns.append((say("criteria.squared_error_column"), list(map(quantity_text, costs))))
    if (crossed := pruning.cross_validation) is not None:
        places = _places(crossed, pruning)
        tried = [
            figure_text(each, digits) if each < np.inf else "∞" for each in crossed.tried[listed].tolist()
        ]
        errors: list[object] = [
            _rate_text(loss, crossed.rows, places) if classes else figure_text(loss / crossed.rows, places)
            for loss in crossed.loss[listed].tolist()
        ]
        columns += [
            (say("folds.tried"), list(tried)),
            (say("folds.error_rate" if classes else "folds.mean_square"), errors),
        ]
    rows = [list(row) for row in zip(*(cells for _, cells in columns), strict=True)]
    rows[listed.index(chosen)][1:] = map(Strong, rows[listed.index(chosen)][1:])
    return Grid([name for name, _ in columns], rows)


def _reason(pruning: Pruning) -> Text:
    """Why the chosen subtree was taken, if not by cross-validation."""
    request = pruning.request
    # Strict pruning keeps even the splits that save nothing, which T₀ lacks.
    uncut = pruning.after.is_leaf.sum() > _links(pruning).leaves[0]
    subtree = say("pruning.whole_tree") if uncut else _subtree(max(pruning.chosen, 0))
    if request.alpha is not None:
        return say("pruning.best_at_alpha", alpha=setting_text(request.alpha), subtree=subtree)
    if request.leaves is not None:
        return say("pruning.small_enough", leaves=say("common.leaves", n=request.leaves), subtree=subtree)
    return say("pruning.best_on_validation", subtree=subtree)


def _places(crossed: CrossValidation, pruning: Pruning) -> int:
    """Enough decimals to tell the least error and its limit from the errors nearest to them."""
    best = crossed.chosen(one_se=False, strict=pruning.request.strict)
    marks = [crossed.error[best], crossed.error[best] + crossed.standard_error[best]]
    near = [each for mark in marks for each in crossed.error[np.argsort(abs(crossed.error - mark))[:3]]]
    return digits_for(*(Exact.of(float(f"{each:.10g}")) for each in (*marks, *near)))


def _rate_text(part: float, whole: float, digits: int) -> str:
    """Such as "2/15 ≈ 0.133"."""
    value = Exact.of(recognised(part)) / recognised(whole)
    return (
        f"{over_text(part, whole)} {'≈' if decimals(value, digits)[1] else '='} {figure_text(value, digits)}"
    )


def _cross_validated(pruning: Pruning, crossed: CrossValidation) -> Iterator[Step]:
    """Which row of the table to take: that of least error, or the smallest within a standard error of it."""
    best, digits = crossed.chosen(one_se=False, strict=pruning.request.strict), _places(crossed, pruning)
    least = Exact.of(recognised(float(crossed.loss[best]))) / recognised(crossed.rows)
    found = say("folds.least", subtree=_subtree(best), error=figure_text(least, digits))
    if not pruning.request.one_se:
        yield sentences(found, tie_rule(pruning), sizes(pruning))
        return
    classes, margin = pruning.before.mean is None, Exact.of(float(crossed.standard_error[best]))
    yield sentences(found, say("folds.noisy" if classes else "folds.noisy_squares"))

    def root(write: Writer) -> Shown:
        if classes:
            variance: Shown = Times(write(least), added([amount(1), Minus(write(least))]))
        else:
            squares = Exact.of(float(crossed.squares[best] / crossed.rows))
            variance = added([write(squares), Minus(Square(write(least)))])
        return Root(Over(variance, amount(recognised(crossed.rows))))

    general = r"\sqrt{\frac{R (1 - R)}{N}}" if classes else r"\sqrt{\frac{Q - R^2}{N}}"
    limit = estimate(lambda write: added([write(least), write(margin)]), least + margin, digits)
    worked = estimate(root, margin, digits, carried=limit.decimals)
    loss, carried = Exact.of(recognised(float(crossed.loss[best]))), max(limit.decimals, worked.decimals)
    mean = estimate(
        lambda write: Over(write(loss), amount(recognised(crossed.rows))), least, digits, carried=carried
    )
    yield equation("R", [mean], least, digits, carried=carried)
    yield equation(r"\mathrm{SE}", [line(general), worked], margin, digits, carried=limit.decimals)
    yield equation(r"R + \mathrm{SE}", [limit], least + margin, digits)
    yield sentences(say("folds.within", subtree=_subtree(pruning.chosen)), sizes(pruning))


def _weakest(schema: Schema, pruning: Pruning, links: Links, step: int, full: bool) -> Iterator[Step]:
    rows = float(links.cost.nodes.weight[0])
    inner = links.step > step
    lost, saved = _below(links, inner)
    strength = np.where(inner, saved / np.maximum(lost, 1), np.inf) / rows
    weakest = np.flatnonzero(links.step == step + 1).tolist()
    ranked = list(dict.fromkeys([*weakest, *np.argsort(strength, kind="stable")[: inner.sum()].tolist()]))
    listed = ranked if full else ranked[:MOST_LINKS]
    digits = digits_for(*(Exact.of(float(f"{strength[node]:.10g}")) for node in listed))

    yield Heading(say("pruning.link_step", before=_subtree(step), after=_subtree(step + 1)))
    grid = []
    for node in listed:
        as_leaf = links.cost.floats[node] / rows
        costs = [figure_text(float(cost), digits) for cost in (as_leaf, max(as_leaf - saved[node] / rows, 0))]
        cells = [
            heading(schema, pruning.before, node),
            *costs,
            int(lost[node]) + 1,
            figure_text(float(strength[node]), digits),
        ]
        grid.append([Strong(cell) if node in weakest else cell for cell in cells])
    yield Grid([Math("t"), Math("C(t)"), Math("C(T_t)"), Math("|T_t|"), Math("g(t)")], grid)
    yield from and_more("pruning.more_links", len(ranked) - len(listed))
    yield _link_equation(links, weakest[0], step, digits)


def _below(links: Links, inner: Bools) -> tuple[Floats, Floats]:
    """For each node of a subtree, the leaves that cutting it would lose and the cost that they save."""
    nodes = links.cost.nodes
    lost, saved = np.where(inner, nodes.questions.width - 1.0, 0), np.where(inner, links.saving, 0)
    for level in reversed(nodes.levels):
        lost[level] += nodes.over_children(lost, level)
        saved[level] += nodes.over_children(saved, level)
    return lost, saved


def _link_equation(links: Links, node: int, step: int, digits: int) -> Equation:
    nodes, rows = links.cost.nodes, float(links.cost.nodes.weight[0])
    leaves = nodes.leaves_under(node, links.step <= step)
    as_leaf, as_subtree = links.cost.exact(node) / rows, total(map(links.cost.exact, leaves)) / rows
    value, lost = (as_leaf - as_subtree) / (len(leaves) - 1), added([amount(len(leaves)), Minus(amount(1))])
    exact = links.cost.is_exact and value.rational is not None
    worked = estimate(
        lambda write: Over(added([write(as_leaf), Minus(write(as_subtree))]), lost),
        value,
        digits,
        fraction_or_figure if exact else figure,
    )
    lines = [line(r"\frac{C(t) - C(T_t)}{|T_t| - 1}"), worked]
    return Equation(Math(rf"\alpha_{{{step + 1}}}"), concluded(lines, value, digits, as_fraction=exact))


def link_decision(schema: Schema, pruning: Pruning, node: int) -> Iterator[Step]:
    """When one node is cut, on the way from the whole tree to its root."""
    links = _links(pruning)
    step = int(links.step[node])
    alpha = links.alpha(step)
    yield Paragraph(
        say("pruning.link_of_node", subtree=_subtree(step), alpha=figure_text(alpha, digits_for(alpha)))
    )


COST_COMPLEXITY = Account(link_steps, link_decision)
