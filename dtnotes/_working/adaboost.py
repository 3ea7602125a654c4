"""The working of AdaBoost: in each round the stump and its rivals, the error, α and the new weights."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from dtnotes._engine.boosting import LARGEST_DENOMINATOR, AdaBoostRound
from dtnotes._engine.examine import examine, whole
from dtnotes._engine.matrix import Weights
from dtnotes._engine.settle import Candidate
from dtnotes._exact import Exact
from dtnotes._messages import Math, Strong, say
from dtnotes._model.ensembles import AdaBoost
from dtnotes._model.numbers import count_text, digits_for, figure_text
from dtnotes._model.training import Training

from .expressions import Exp, Ln, Minus, Over, Root, Shown, Times
from .lines import Writer, added, amount, concluded, estimate, fraction, line
from .members import line_grid, rival_steps, rule_bullets
from .steps import Equation, Line, Paragraph, Step
from .wording import sentences

MOST_TERMS = 8


def opening(model: AdaBoost) -> Paragraph:
    classes = model.classes_held
    return sentences(
        say("adaboost.opening"),
        say("adaboost.half") if classes <= 2 else say("adaboost.many_classes", n=classes),
    )


def weight_of_line(weights: Weights, line: int) -> Fraction | float:
    relative = 1.0 if weights.relative is None else weights.relative.item(line)
    return int(relative) * weights.unit if weights.exact else relative * float(weights.unit)


def number_text(number: Fraction | float) -> str:
    """An exact weight or error as a fraction, and any other to three significant digits."""
    if isinstance(number, Fraction):
        return str(number)
    return (
        figure_text(number, max(3, 2 - math.floor(math.log10(number)))) if number > 1e-9 else f"{number:.1e}"
    )


def _written(number: Fraction | float, write: Writer) -> Shown:
    return fraction(number) if isinstance(number, Fraction) else write(Exact.of(number))


def _equation(symbol: str, lines: list[Line], value: Fraction | float) -> Equation:
    exact = [line(fraction(value))] if isinstance(value, Fraction) else []
    return Equation(Math(symbol), concluded([*lines, *exact], Exact.of(value), digits_for(Exact.of(value))))


def round_steps(model: AdaBoost, tree: int, full: bool) -> Iterator[Step]:
    this, training = model.rounds[tree], model.tree_training(tree)
    table, classes = model.require_training().table, model.schema.classes
    if not this.weights.exact and tree and model.rounds[tree - 1].weights.exact:
        yield Paragraph(say("adaboost.decimals", most=f"{LARGEST_DENOMINATOR:,}"))
    yield from _choice(training, this, full)
    yield from rule_bullets(model.schema, this.nodes, full)
    yield Paragraph(say("adaboost.error"))
    yield _error(this, tree + 1, training)
    if this.new_weights is None:
        stop = say("adaboost.perfect", weight=figure_text(model.weights[tree])) if this.alpha else None
        yield Paragraph(stop or say("adaboost.chance", chance=str(1 - Fraction(1, model.classes_held))))
        return
    yield from _update(this, tree + 1, model.classes_held)

    def cells(row: int) -> list[object]:
        weights = [
            number_text(weight_of_line(each, row)) for each in (this.weights, this.new_weights) if each
        ]
        texts = [
            weights[0],
            classes[this.said[row]],
            say("adaboost.is_wrong" if this.wrong[row] else "adaboost.is_right"),
            weights[1],
        ]
        return list(map(Strong, texts)) if this.wrong[row] else texts

    header = [say("adaboost.weight"), say("adaboost.says"), "", say("adaboost.new_weight")]
    yield from line_grid(table, header, cells, full)
    wrong = list(model.first(tree + 1).training_errors())[-1]
    yield Paragraph(say("adaboost.so_far", n=tree + 1, wrong=count_text(wrong), total=table.size))


def _choice(training: Training, this: AdaBoostRound, full: bool) -> Iterator[Step]:
    sample, criterion = whole(training.matrix), training.settings.criterion
    before = criterion.exact_cost(sample.tally)  # the weights add up to 1

    def left(candidate: Candidate) -> Exact:
        return before - candidate.gain

    name = say(f"criteria.{criterion.name}_left")
    if not this.nodes.is_leaf[0]:
        yield Paragraph(say("adaboost.rivals", score=name))
        yield from rival_steps(
            training, examine(sample, training.settings), (this.nodes, 0), name, left, full
        )
    yield Paragraph(say("ensemble.tree_says"))


def _error(this: AdaBoostRound, number: int, training: Training) -> Equation:
    wrong, count = np.flatnonzero(this.wrong).tolist(), training.table.count
    value, lines = Exact.of(this.error), []

    def terms(write: Writer) -> Shown:
        weights = [_written(weight_of_line(this.weights, row), write) for row in wrong]
        if count is None:
            return added(weights)
        return added(Times(amount(int(count[row])), each) for row, each in zip(wrong, weights, strict=True))

    if 0 < len(wrong) <= MOST_TERMS:
        lines.append(estimate(terms, value, digits_for(value)))
    return _equation(f"e_{{{number}}}", lines, this.error if wrong else Fraction(0))


def _update(this: AdaBoostRound, number: int, classes: int) -> Iterator[Step]:
    error, alpha, e, a = this.error, this.alpha, f"e_{{{number}}}", rf"\alpha_{{{number}}}"
    half, normaliser = (
        fraction(Fraction(1, 2)),
        float(error * math.exp(alpha) + (1 - error) * math.exp(-alpha)),
    )

    def worked(symbol: str, general: str, build: Callable[[Writer], Shown], value: float) -> Equation:
        return _equation(
            symbol, [line(general), estimate(build, Exact.of(value), digits_for(Exact.of(value)))], value
        )

    def right(write: Writer) -> Shown:
        return _written(1 - error, write)

    def alpha_of(write: Writer) -> Shown:
        odds = (
            fraction((1 - error) / error)
            if isinstance(error, Fraction)
            else Over(right(write), _written(error, write))
        )
        return added([Times(half, Ln(odds)), *[Times(half, Ln(amount(classes - 1)))] * (classes > 2)])

    def normaliser_of(write: Writer) -> Shown:
        if classes == 2:
            return Times(amount(2), Root(Times(_written(error, write), right(write))))
        up = write(Exact.of(alpha))
        return added([Times(_written(error, write), Exp(up)), Times(right(write), Exp(Minus(up)))])

    more = r" + \frac{1}{2} \ln(K - 1)" * (classes > 2)
    yield worked(a, rf"\frac{{1}}{{2}} \ln\left(\frac{{1 - {e}}}{{{e}}}\right){more}", alpha_of, alpha)
    general = rf"{e} \exp({a}) + (1 - {e}) \exp(-{a})"
    yield worked(f"Z_{{{number}}}", general, normaliser_of, normaliser)
    up, down = (classes - 1) / (classes * error), 1 / (classes * (1 - error))
    yield sentences(
        say("adaboost.update", up=Strong(number_text(up)), down=Strong(number_text(down))),
        say("adaboost.balanced", share=str(1 - Fraction(1, classes))) if number == 1 else None,
    )
