"""The working of gradient boosting: residuals, the tree, its leaves, the new predictions and the loss.

For XGBoost, also each node's gain from the gradients and curvatures.
"""

from collections.abc import Callable, Iterator

import numpy as np

from dtnotes._engine.arrays import Floats
from dtnotes._engine.boosting import LEAST_GAIN, LOG_LOSS, Booster, GradientRound
from dtnotes._engine.examine import candidate_at, examine, sample_at
from dtnotes._engine.nodes import Nodes, Stop
from dtnotes._engine.settings import TOLERANCE
from dtnotes._engine.settle import Candidate, Sample
from dtnotes._exact import Exact, as_meant
from dtnotes._messages import Math, Strong, say
from dtnotes._model.gradient_boosting import GradientBoosting
from dtnotes._model.numbers import count_text, digits_for, figure_text, quantity_text
from dtnotes._model.training import Training

from .expressions import Ln, Minus, Over, Shown, Square, Times
from .lines import NumberWriter, added, estimate, line
from .members import (
    MOST_RULES,
    at_node,
    chained,
    leaves_anchor,
    line_grid,
    lower_splits,
    node_anchor,
    rival_steps,
)
from .rules import rules_of
from .steps import Bullets, Equation, Grid, Heading, Paragraph, Step
from .wording import anchor_of, and_more, rows_text, sentences

MOST_SPLITS = 3  # of an XGBoost tree, in a round's working


def number(value: float) -> Exact:
    """Without the last digits of a float, so that 0.1 + 0.2 is written as 0.3."""
    return Exact.of(as_meant(float(f"{value:.12g}")))


def decimal(value: float) -> str:
    """A score, residual or sum as the working writes it."""
    return quantity_text(number(value))


def equation(
    symbol: str, general: str | None, build: Callable[[NumberWriter], Shown], value: float
) -> Equation:
    """Any `general` formula, the same with its numbers put in by `build`, and the result."""
    exact = number(value)
    digits = digits_for(exact, tolerance=1e-12)
    lines = [estimate(build, exact, digits)]
    if general is not None:
        lines.insert(0, line(general))
    return chained(symbol, lines, exact, digits)


def opening(model: GradientBoosting) -> Iterator[Step]:
    """The loss, the rate and the first score."""
    booster = model.booster
    classes = model.schema.classes
    names = {"first": classes[0], "second": classes[1]} if classes else {}
    loss = say(f"boosting.{booster.loss.name}", **names)
    yield sentences(loss, say("boosting.rate", rate=decimal(booster.rate)))
    yield from xgboost_settings(model)

    first = float(booster.loss.prediction(np.array(model.start)))
    if model.options["start"] is None:
        yield Paragraph(say(f"boosting.best_{booster.loss.name}", start=decimal(first)))
    else:
        yield Paragraph(say(f"boosting.given_{booster.loss.name}", start=decimal(first)))
    if booster.loss is LOG_LOSS:

        def log_odds(write: NumberWriter) -> Shown:
            return Ln(Over(write(number(first)), write(number(1 - first))))

        yield equation("F_0", r"\ln\left(\frac{p}{1 - p}\right)", log_odds, model.start)


def xgboost_settings(model: GradientBoosting) -> Iterator[Step]:
    if model.booster.gamma is not None:
        settings = {name: decimal(model.options[name]) for name in ("l2", "gamma", "min_cover")}
        yield Paragraph(say("boosting.xgboost", **settings))
        yield Bullets([say(f"boosting.paper_{name}") for name in ("half", "gamma", "cover", "gaps")])


def round_steps(model: GradientBoosting, round_: int, full: bool) -> Iterator[Step]:
    grown_on = "residual" if model.booster.gamma is None else "gradient"
    yield Paragraph(say(f"boosting.{grown_on}_{model.booster.loss.name}", before=scores_symbol(round_)))
    yield from tree_steps(model, round_, full)
    yield loss_change(model, model.rounds[round_])


def tree_steps(model: GradientBoosting, tree: int, full: bool) -> Iterator[Step]:
    """One tree's splits and leaves, and what it does to each row's score."""
    booster = model.booster
    training = model.tree_training(tree)
    nodes = model.nodes[tree]
    if booster.gamma is None:
        yield from _splits(training, tree, nodes, full)
    else:
        yield from _xgboost_tree(training, tree, model.unpruned[tree], nodes, full)
    yield from _leaves(training, booster, tree, nodes, full)

    round_ = tree // model.trees_per_round
    before = scores_symbol(round_)
    after = scores_symbol(round_ + 1)
    yield Paragraph(say("boosting.new_scores", before=before, after=after, rate=decimal(booster.rate)))
    header, columns = zip(*_tree_columns(model, tree, training.matrix.outcome), strict=True)
    table = model.require_training().table
    yield from line_grid(table, header, lambda row: [decimal(column.item(row)) for column in columns], full)


def loss_change(model: GradientBoosting, this: GradientRound) -> Paragraph:
    was = decimal(model.loss(this.scores))
    now = decimal(model.loss(this.new_scores))
    return Paragraph(say(f"boosting.{model.booster.loss.name}_change", before=was, after=Strong(now)))


def scores_symbol(rounds: int) -> Math:
    return Math(f"F_{{{rounds}}}")


def _tree_columns(model: GradientBoosting, tree: int, residuals: Floats) -> Iterator[tuple[object, Floats]]:
    """The heading of each column of a tree's table, and its number for each line."""
    booster = model.booster
    round_, position = divmod(tree, model.trees_per_round)
    this = model.rounds[round_]
    predicted = booster.loss.prediction(this.scores)
    # A round's arrays are classes × lines if it has a tree for each class, and otherwise just by line.
    scores = np.atleast_2d(this.scores)[position]
    new_scores = np.atleast_2d(this.new_scores)[position]

    yield scores_symbol(round_), scores
    if model.schema.classes:
        yield Math("p"), np.atleast_2d(predicted)[position]
    if booster.gamma is None:
        yield Math("r"), residuals
    else:
        yield Math("g"), -residuals
    curvature = booster.curvature(predicted, position)
    if curvature is not None:
        yield Math("h"), curvature
    yield say("boosting.leaf_value"), (new_scores - scores) / booster.rate
    yield scores_symbol(round_ + 1), new_scores


def _splits(training: Training, tree: int, nodes: Nodes, full: bool) -> Iterator[Step]:
    """The splits that were tried on the residuals, each with the squared error that it leaves."""

    def rivals_at(node: int) -> Iterator[Step]:
        sample = sample_at(training.matrix, nodes, node)
        before = training.settings.criterion.exact_cost(sample.tally)

        def left(candidate: Candidate) -> Exact:
            error = float(before - candidate.gain * candidate.weight)
            if error <= 1e-12 * float(before):  # all that is left is a rounding error
                return number(0.0)
            return number(error)

        found = examine(sample, training.settings)
        return rival_steps(training, found, (nodes, node), say("boosting.left"), left, full)

    if not nodes.is_leaf[0]:
        yield Paragraph(say("boosting.rivals"), node_anchor(tree, nodes, 0))
        yield from rivals_at(0)
        yield from lower_splits(training.schema, tree, nodes, rivals_at, full)


def _leaves(training: Training, booster: Booster, tree: int, nodes: Nodes, full: bool) -> Iterator[Step]:
    """A table of the leaves, each with its value and the sums that this comes from."""
    if nodes.cover is None:
        method = say("boosting.mean_leaves")
        sum_symbols = [Math(r"\sum r")]
    elif booster.gamma is None:
        method = say("boosting.newton_leaves")
        sum_symbols = [Math(r"\sum r"), Math(r"\sum h")]
    else:
        method = say("boosting.xgboost_leaves")
        sum_symbols = [Math("G"), Math("H")]
    yield Paragraph(method, leaves_anchor(tree))

    assert nodes.mean is not None
    rules = rules_of(nodes)
    rows = []
    for rule in rules if full else rules[:MOST_RULES]:
        size = count_text(nodes.weight.item(rule.leaf))
        sums = [decimal(total) for total in _leaf_sums(booster, nodes, rule.leaf)]
        value = decimal(nodes.mean.item(rule.leaf))
        rows.append([rule.conditions(training.schema), size, *sums, Strong(value)])
    yield Grid([say("boosting.leaf"), say("working.rows"), *sum_symbols, say("boosting.leaf_value")], rows)
    yield from and_more("ensemble.more_leaves", len(rules) - len(rows))


def _leaf_sums(booster: Booster, nodes: Nodes, leaf: int) -> list[float]:
    """What a leaf's value comes from: Σr; or Σr and Σh; or for XGBoost G, which is −Σr, and H."""
    assert nodes.mean is not None
    value = nodes.mean.item(leaf)
    if nodes.cover is None:
        return [value * nodes.weight.item(leaf)]
    cover = nodes.cover.item(leaf)
    if booster.gamma is None:
        return [value * cover, cover]
    return [-value * (cover + booster.l2), cover]


def newton_leaf(nodes: Nodes, node: int) -> object:
    """What a leaf of Friedman's boosting for two classes predicts, and how that is found."""
    assert nodes.mean is not None
    assert nodes.cover is not None
    value = nodes.mean.item(node)
    cover = nodes.cover.item(node)
    return say(
        "boosting.newton_leaf",
        total=decimal(value * cover),
        cover=decimal(cover),
        value=Strong(decimal(value)),
    )


def _settled(total: float, sample: Sample) -> float:
    """A sum of gradients, or 0 if they cancel but for rounding, which differs from one machine to another."""
    largest = float(np.abs(sample.matrix.outcome).max())
    return total if abs(total) > 1e-13 * largest * sample.rows else 0.0


def _node_sums(sample: Sample) -> tuple[float, float]:
    """Σr, which is −G, and the cover H of a node of an XGBoost tree."""
    _, residuals, cover = sample.tally
    return _settled(float(residuals), sample), float(cover)


def _xgboost_leaf(training: Training, nodes: Nodes, node: int) -> Iterator[Step]:
    booster = training.booster
    assert booster is not None
    assert nodes.mean is not None
    total, cover = map(number, _node_sums(sample_at(training.matrix, nodes, node)))
    value = 0.0 if total == 0 else nodes.mean.item(node)

    def build(write: NumberWriter) -> Shown:
        return Over(write(total), added([write(cover), write(number(booster.l2))]))

    if cover < booster.settings.min_cover and not value:
        yield Paragraph(say("boosting.no_cover", least=decimal(booster.settings.min_cover)))
    else:
        yield Paragraph(say("boosting.xgboost_leaf"))
        yield equation("w", r"-\frac{G}{H + \lambda}", build, value)


def _xgboost_tree(training: Training, tree: int, grown: Nodes, pruned: Nodes, full: bool) -> Iterator[Step]:
    booster = training.booster
    assert booster is not None
    splits = np.flatnonzero(~grown.is_leaf).tolist()
    shown = splits if full else splits[:MOST_SPLITS]
    for node in shown or [0]:  # a root that is a leaf says why
        yield at_node(training.schema, tree, grown, node)
        yield from _choice(training, grown, node, full)
    yield from and_more("forest.more_splits", len(splits) - len(shown))
    if booster.gamma and splits:
        cut = len(splits) - int((~pruned.is_leaf).sum())
        key = "boosting.pruned" if cut else "boosting.not_pruned"
        yield sentences(say("boosting.gamma", gamma=decimal(booster.gamma)), say(key, n=cut))


def xgboost_node_steps(training: Training, nodes: Nodes, node: int, full: bool) -> Iterator[Step]:
    """The working of one node of an XGBoost tree."""
    yield Heading(
        say("boosting.node", place=training.schema.place(nodes, node)), anchor=anchor_of(nodes, node)
    )
    yield from _choice(training, nodes, node, full)
    if nodes.is_leaf[node]:
        yield from _xgboost_leaf(training, nodes, node)


def _choice(training: Training, nodes: Nodes, node: int, full: bool) -> Iterator[Step]:
    """A node of an XGBoost tree: its sums, the splits that were tried, the best one's gain, and any stop."""
    settings = training.settings
    booster = training.booster
    assert booster is not None
    sample = sample_at(training.matrix, nodes, node)
    total, cover = _node_sums(sample)
    sums = say(
        "boosting.sums", rows=rows_text(sample.rows), gradient=decimal(-total), curvature=decimal(cover)
    )
    if nodes.stop[node] == Stop.MAX_DEPTH:
        yield sentences(sums, say("tree.max_depth", depth=settings.max_depth))
        return
    if nodes.stop[node] in (Stop.PURE, Stop.TOO_LIGHT):
        yield sentences(sums, say("boosting.alike"))
        return
    found = examine(sample, settings)
    if found.decision is None:
        yield sentences(sums, say("boosting.no_candidate", least=decimal(settings.min_cover)))
        return

    yield Paragraph(sums)
    yield from rival_steps(training, found, (nodes, node), say("boosting.gain"), _gain, full)
    if nodes.is_leaf[node]:
        best = found.decision.best[0]
    else:
        best = candidate_at(sample, nodes, node, settings.criterion)
    if best.missing:
        feature = training.schema.name(best.split.feature)
        yield Paragraph(say("boosting.known_rows", feature=feature, rows=rows_text(_rows_with_a_gap(best))))
    yield _gain_equation(best, booster.l2)
    if nodes.is_leaf[node]:
        yield Paragraph(_why_not_split(_gain(best), booster.gamma or 0))


def _rows_with_a_gap(candidate: Candidate) -> float:
    sample = candidate.sample
    gaps = sample.flow[candidate.branch == candidate.width]  # they have the number after the last branch
    rows = gaps.rows(sample.matrix)
    return len(gaps) if rows is None else float(rows.sum())


def _why_not_split(gain: Exact, gamma: float) -> object:
    if gain < LEAST_GAIN:
        return say("boosting.no_gain")
    if float(gain) < gamma * (1 - TOLERANCE):
        return say("boosting.below_gamma", gamma=decimal(gamma))
    return say("boosting.pruned_as_saved")


def _gain(candidate: Candidate) -> Exact:
    value = float(candidate.gain * candidate.weight)
    return number(value if abs(value) > 1e-11 else 0.0)


def _gain_equation(candidate: Candidate, l2: float) -> Equation:
    # Each side's tally is its weight, its Σr and its H.
    gradients = [_settled(-float(total), candidate.sample) for _, total, _ in candidate.branches]
    covers = [float(cover) for _, _, cover in candidate.branches]
    node_gradient = _settled(sum(gradients), candidate.sample)

    def build(write: NumberWriter) -> Shown:
        def similarity(gradient: float, cover: float) -> Shown:
            return Over(Square(write(number(gradient))), added([write(number(cover)), write(number(l2))]))

        left = similarity(gradients[0], covers[0])
        right = similarity(gradients[1], covers[1])
        undivided = similarity(node_gradient, sum(covers))
        return added([left, right, Minus(undivided)])

    general = r"\frac{G_L^2}{H_L + \lambda} + \frac{G_R^2}{H_R + \lambda} - \frac{G^2}{H + \lambda}"
    return equation(r"\mathrm{Gain}", general, build, float(_gain(candidate)))


def sum_steps(model: GradientBoosting, total: float) -> Iterator[Step]:
    """One row's prediction, from the sum of the values of its leaves."""
    rate = model.booster.rate
    classes = model.schema.classes
    target = model.schema.target.name
    score = model.start + rate * total

    def build(write: NumberWriter) -> Shown:
        return added([write(number(model.start)), Times(write(number(rate)), write(number(total)))])

    yield Paragraph(say("boosting.sum", total=decimal(total), rate=decimal(rate)))
    yield equation("F", None, build, score)
    if not classes:
        yield Paragraph(say("ensemble.so", target=target, prediction=Strong(decimal(score))))
        return
    predicted = classes[1] if score > 0 else classes[0]
    probability = figure_text(float(model.booster.loss.prediction(np.array(score))))
    yield sentences(
        say("boosting.probability", name=classes[1], probability=probability),
        say("boosting.even") if score == 0 else None,
        say("ensemble.so", target=target, prediction=Strong(predicted)),
    )
