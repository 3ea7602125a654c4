"""The working of AdaBoost: in each round the stump and its rivals, the error, α and the new weights."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice

import numpy as np

from dtnotes._engine.boosting import LARGEST_DENOMINATOR, AdaBoostRound, least_errors
from dtnotes._engine.examine import examine, sample_at
from dtnotes._engine.matrix import Weights
from dtnotes._engine.nodes import Nodes
from dtnotes._engine.settle import Candidate
from dtnotes._exact import Exact, as_meant
from dtnotes._messages import Joined, Math, Strong, a_few, say
from dtnotes._model.adaboost import AdaBoost
from dtnotes._model.numbers import count_text, digits_for, figure_text
from dtnotes._model.schema import Schema
from dtnotes._model.training import Training

from .expressions import Exp, Ln, Minus, Over, Root, Shown, Times
from .gradients import decimal
from .gradients import number as without_noise
from .lines import NumberWriter, added, amount, estimate, fraction, line
from .members import (
    chained,
    leaves_anchor,
    line_grid,
    lower_splits,
    node_anchor,
    rival_steps,
    rule_bullets,
    some,
)
from .rules import rules_of
from .steps import Equation, Grid, Paragraph, Step
from .wording import and_more, sentences

MOST_TERMS = 8
MOST_STUMPS = 12
MOST_LEAVES = 4  # of a given stump, in the table of candidates


@dataclass(frozen=True)
class Update:
    """What a round's α and new weights are worked from."""

    error: Fraction | float
    alpha: float
    classes: int = 2
    rate: float = 1
    subscript: str = ""  # of its symbols, in TeX

    @property
    def normaliser(self) -> float:
        return float(self.error * math.exp(self.alpha) + (1 - self.error) * math.exp(-self.alpha))


def opening(model: AdaBoost) -> Paragraph:
    classes = model.classes_held
    return sentences(
        say("adaboost.opening_stumps" if model.stumps else "adaboost.opening"),
        say("adaboost.many_classes", n=classes) if classes > 2 else None,
        say("adaboost.rate", rate=decimal(model.rate)) if model.rate != 1 else None,
    )


def closing(model: AdaBoost, *, last_is_shown: bool) -> Iterator[Step]:
    """What follows the table of every α, which is what a reader holds against another book's."""
    count = len(model.rounds)
    if not last_is_shown and model.dropped:
        yield Paragraph(say("adaboost.stopped_chance", number=count))
    elif not last_is_shown and model.rounds[-1].new_weights is None:
        yield Paragraph(say("adaboost.stopped_perfect", number=count))
    if any(each.new_weights is not None for each in model.rounds):
        yield Paragraph(say("adaboost.half"))


def weight_of_line(weights: Weights, line: int) -> Fraction | float:
    relative = 1.0 if weights.relative is None else weights.relative.item(line)
    if weights.exact:
        return int(relative) * weights.unit
    return relative * float(weights.unit)


def number_text(number: Fraction | float) -> str:
    """An exact weight or error as a fraction, and any other to three significant digits."""
    if isinstance(number, Fraction):
        return str(number)
    if number <= 1e-9:
        return f"{number:.1e}"
    return figure_text(number, max(3, 2 - math.floor(math.log10(number))))


def _written(number: Fraction | float, write: NumberWriter) -> Shown:
    return fraction(number) if isinstance(number, Fraction) else write(Exact.of(number))


def _worked(symbol: str, general: str, build: Callable[[NumberWriter], Shown], value: float) -> Equation:
    """A formula, the same with its numbers put in by `build`, and the result."""
    result = without_noise(value)
    digits = digits_for(result)
    return chained(symbol, [line(general), estimate(build, result, digits)], result, digits)


def round_steps(model: AdaBoost, tree: int, full: bool) -> Iterator[Step]:
    this = model.rounds[tree]
    training = model.tree_training(tree)
    number = tree + 1
    update = Update(this.error, this.alpha, model.classes_held, model.rate, f"_{{{number}}}")
    was_exact = tree > 0 and model.rounds[tree - 1].weights.exact
    if was_exact and not this.weights.exact and model.rate == 1:
        yield Paragraph(say("adaboost.decimals", most=f"{LARGEST_DENOMINATOR:,}"))
    if model.stumps:
        yield from _choice_among_stumps(model, this, full)
    else:
        yield from _choice(training, tree, this.nodes, full)
    yield from rule_bullets(model.schema, this.nodes, full)
    yield Paragraph(say("adaboost.error"))
    yield error_equation(update, _wrong_rows(this, training))
    if this.alpha == 0:
        yield Paragraph(say("adaboost.chance", chance=_chance(model.classes_held)))
        return
    if this.new_weights is None:
        yield Paragraph(say("adaboost.perfect", weight=figure_text(model.weights[tree])))
        return

    yield from update_steps(update, is_first=number == 1)
    table = model.require_training().table
    header = [say("adaboost.weight"), say("adaboost.says"), "", say("adaboost.new_weight")]
    yield from line_grid(table, header, partial(_line_cells, model, this), full)
    wrong = next(islice(model.training_errors(), tree, None))  # the later rounds are not worked out
    yield Paragraph(say("adaboost.so_far", n=number, wrong=count_text(wrong), total=table.size))


def _chance(classes: int) -> str:
    """The error of guessing."""
    return str(1 - Fraction(1, classes))


def _line_cells(model: AdaBoost, this: AdaBoostRound, line: int) -> list[object]:
    """A line's weight, the tree's answer and the new weight. They are bold if the answer is wrong."""
    assert this.new_weights is not None
    weight = number_text(weight_of_line(this.weights, line))
    new_weight = number_text(weight_of_line(this.new_weights, line))
    answer = model.schema.classes[this.said[line]]
    if this.wrong[line]:
        return [Strong(cell) for cell in (weight, answer, say("adaboost.is_wrong"), new_weight)]
    return [weight, answer, say("adaboost.is_right"), new_weight]


def _choice(training: Training, tree: int, nodes: Nodes, full: bool) -> Iterator[Step]:
    """The splits that were tried for a grown tree, each with the weighted impurity that it leaves."""
    criterion = training.settings.criterion
    name = say(f"criteria.{criterion.name}_left")

    def rivals_at(node: int) -> Iterator[Step]:
        sample = sample_at(training.matrix, nodes, node)
        before = criterion.exact_cost(sample.tally) / sum(sample.tally)

        def left(candidate: Candidate) -> Exact:
            return before - candidate.gain

        found = examine(sample, training.settings)
        if node != 0:
            yield Paragraph(say("adaboost.within_node"))
        yield from rival_steps(training, found, (nodes, node), name, left, full, with_sides=True)

    if not nodes.is_leaf[0]:
        yield Paragraph(say("adaboost.rivals", score=name), node_anchor(tree, nodes, 0))
        yield from rivals_at(0)
        yield from lower_splits(training.schema, tree, nodes, rivals_at, full)
    yield Paragraph(say("ensemble.tree_says"), leaves_anchor(tree))


def _choice_among_stumps(model: AdaBoost, this: AdaBoostRound, full: bool) -> Iterator[Step]:
    """Each given stump, with the rows that it gets wrong and their weight."""
    training = model.require_training()
    candidates = model.booster.candidates(training.matrix, this.weights)
    best = least_errors(candidates)  # their positions
    taken = best[0]
    shown = sorted({*some(len(candidates), MOST_STUMPS, full), taken})
    rows = []
    for position in shown:
        candidate = candidates[position]
        missed = training.table.labels[np.flatnonzero(candidate.wrong)].tolist()
        cells = [position + 1, _rules_in_a_line(model.schema, candidate.nodes)]
        if missed:
            most = len(missed) if full else MOST_TERMS
            cells += [a_few(missed, most), number_text(candidate.error)]
        else:
            cells += [say("adaboost.none_wrong"), "0"]
        if position == taken:
            cells = [Strong(cell) for cell in cells]
        rows.append(cells)
    header = [say("adaboost.stump"), say("ensemble.says"), say("adaboost.gets_wrong"), Math("e")]
    yield Grid(header, rows, labels=3)
    yield from and_more("ensemble.more_trees", len(candidates) - len(shown))
    yield sentences(
        say("adaboost.stumps_tie", n=len(best)) if len(best) > 1 else None,
        say("adaboost.stump_taken", number=taken + 1),
    )


def _rules_in_a_line(schema: Schema, nodes: Nodes) -> object:
    rules = rules_of(nodes)
    said: list[object] = [
        Joined([rule.conditions(schema), " → ", schema.prediction(nodes, rule.leaf)])
        for rule in rules[:MOST_LEAVES]
    ]
    if len(rules) > MOST_LEAVES:
        said.append("…")
    return Joined(said, say("adaboost.between_rules"))


def _wrong_rows(this: AdaBoostRound, training: Training) -> list[tuple[int, Fraction | float]]:
    """The count and the weight of the lines that are wrong: of too many to write out, one more than fit."""
    counts = training.table.count
    wrong = []
    for position in np.flatnonzero(this.wrong)[: MOST_TERMS + 1].tolist():
        count = 1 if counts is None else int(counts[position])
        wrong.append((count, weight_of_line(this.weights, position)))
    return wrong


def error_equation(update: Update, wrong: Sequence[tuple[int, Fraction | float]]) -> Equation:
    """`wrong` has, for each group of wrong rows, how many they are and the weight of one."""
    has_counts = any(count > 1 for count, _ in wrong)

    def terms(write: NumberWriter) -> Shown:
        if has_counts:
            return added(Times(amount(count), _written(weight, write)) for count, weight in wrong)
        return added(_written(weight, write) for _, weight in wrong)

    error = update.error if wrong else Fraction(0)
    result = Exact.of(error)
    digits = digits_for(result)
    lines = []
    if 0 < len(wrong) <= MOST_TERMS:
        lines.append(estimate(terms, result, digits))
    if isinstance(error, Fraction):
        lines.append(line(fraction(error)))
    return chained(f"e{update.subscript}", lines, result, digits)


def update_steps(update: Update, is_first: bool) -> Iterator[Step]:
    """α, the normaliser, and what the weights of the wrong rows and of the right ones are multiplied by."""
    yield _alpha(update)
    yield _normaliser(update)
    error = update.error
    classes = update.classes
    if update.rate == 1:  # exp(±α) / Z then comes to these, which are exact if the error is
        up = (classes - 1) / (classes * error)
        down = 1 / (classes * (1 - error))
    else:
        up = math.exp(update.alpha) / update.normaliser
        down = math.exp(-update.alpha) / update.normaliser
    yield sentences(
        say("adaboost.update", up=Strong(number_text(up)), down=Strong(number_text(down))),
        say("adaboost.balanced", share=_chance(classes)) if is_first and update.rate == 1 else None,
    )


def _alpha(update: Update) -> Equation:
    error = update.error
    half = fraction(Fraction(1, 2))

    def build(write: NumberWriter) -> Shown:
        if isinstance(error, Fraction):
            odds = fraction((1 - error) / error)
        else:
            odds = Over(_written(1 - error, write), _written(error, write))
        terms = [Times(half, Ln(odds))]
        if update.classes > 2:
            terms.append(Times(half, Ln(amount(update.classes - 1))))
        if update.rate == 1:
            return added(terms)
        return Times(write(Exact.of(as_meant(update.rate))), added(terms))

    e = f"e{update.subscript}"
    general = rf"\frac{{1}}{{2}} \ln\left(\frac{{1 - {e}}}{{{e}}}\right)"
    if update.classes > 2:
        general += r" + \frac{1}{2} \ln(K - 1)"
    if update.rate != 1:
        general = rf"\lambda \left({general}\right)"
    return _worked(rf"\alpha{update.subscript}", general, build, update.alpha)


def _normaliser(update: Update) -> Equation:
    def build(write: NumberWriter) -> Shown:
        wrong = _written(update.error, write)
        right = _written(1 - update.error, write)
        if update.classes == 2 and update.rate == 1:
            return Times(amount(2), Root(Times(wrong, right)))
        exponent = write(Exact.of(update.alpha))
        return added([Times(wrong, Exp(exponent)), Times(right, Exp(Minus(exponent)))])

    e = f"e{update.subscript}"
    alpha = rf"\alpha{update.subscript}"
    times = "" if update.subscript else r" \cdot"  # a bare e would run into "exp"
    general = rf"{e}{times} \exp({alpha}) + (1 - {e}){times} \exp(-{alpha})"
    return _worked(f"Z{update.subscript}", general, build, update.normaliser)
