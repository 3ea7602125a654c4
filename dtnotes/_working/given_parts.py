"""The working of a given round of AdaBoost, and of a vote among given outputs."""

import math
from collections.abc import Iterator
from fractions import Fraction

from dtnotes._exact import Exact
from dtnotes._messages import Math, Strong, a_few, say
from dtnotes._model.given_parts import HALF, Ballot, GivenRound
from dtnotes._model.numbers import digits_for

from .adaboost import Update, error_equation, number_text, update_steps
from .expressions import Over, Shown, Times
from .gradients import decimal
from .lines import NumberWriter, added, estimate
from .members import MOST_LINES, chained, some
from .steps import Equation, Grid, Paragraph, Step
from .wording import and_more, sentences, votes_for

# Given weights whose common denominator is above this were typed as decimals, and are written as such.
LARGEST_DENOMINATOR = 999
MOST_TERMS = 12


def round_steps(given: GivenRound, full: bool) -> Iterator[Step]:
    in_fractions = given.given_total is None or _are_short(given)

    def shown(number: Fraction) -> Fraction | float:
        return number if in_fractions else float(number)

    update = Update(shown(given.error), given.alpha)
    lines = zip(given.right, given.count, given.weights, strict=True)
    wrong = [(count, shown(weight)) for right, count, weight in lines if not right]
    distinct_weights = {weight for _, weight in wrong}
    if len(distinct_weights) == 1:  # the error is then one product, and not a sum of like terms
        [weight] = distinct_weights
        wrong = [(sum(count for count, _ in wrong), weight)]

    yield sentences(_first_weights(given), say("vote.error"))
    yield error_equation(update, wrong)
    if given.error >= HALF:
        yield Paragraph(say("vote.chance" if given.error == HALF else "vote.worse_than_chance"))
    yield from update_steps(update, is_first=True)
    yield from _weight_grid(given, in_fractions, full)
    yield Paragraph(say("adaboost.half"))


def _are_short(given: GivenRound) -> bool:
    return math.lcm(*{weight.denominator for weight in given.weights}) <= LARGEST_DENOMINATOR


def _first_weights(given: GivenRound) -> object:
    if given.form == "accuracy":
        return say("vote.accuracy", accuracy=decimal(float(1 - given.error)))
    if given.given_total is None:
        return say("vote.equal_weights", n=sum(given.count))
    if given.given_total == 1:
        return None
    return say("vote.scaled_weights", total=decimal(float(given.given_total)))


def _weight_grid(given: GivenRound, in_fractions: bool, full: bool) -> Iterator[Step]:
    """Each line's weight before and after. The wrong lines are in bold."""

    def text(weight: Fraction) -> str:
        if not weight:
            return "0"
        return number_text(weight if in_fractions else float(weight))

    header: list[object] = ["", say("adaboost.weight"), say("adaboost.new_weight")]
    if given.form == "rows":
        header.insert(0, say("ensemble.row"))
    elif given.form == "counts":
        header = ["", say("working.rows"), say("vote.weight_of_each"), say("adaboost.new_weight")]
    if in_fractions:
        header.append(say("vote.in_decimals"))

    rows = []
    for line in some(len(given.right), MOST_LINES, full):
        cells: list[object] = [say("adaboost.is_right" if given.right[line] else "adaboost.is_wrong")]
        if given.form == "rows":
            cells.insert(0, line + 1)
        elif given.form == "counts":
            cells.append(given.count[line])
        new_weight = given.new_weights[line]
        cells += [text(given.weights[line]), text(new_weight)]
        if in_fractions:
            cells.append(number_text(float(new_weight)) if new_weight else "0")
        if not given.right[line]:
            cells = [Strong(cell) for cell in cells]
        rows.append(cells)
    yield Grid(header, rows, labels=2 if given.form == "rows" else 1)
    yield from and_more("ensemble.more_rows", len(given.right) - len(rows))


def vote_steps(ballot: Ballot, full: bool) -> Iterator[Step]:
    if ballot.kind == "probabilities":
        return _probability_steps(ballot, full)
    if ballot.kind == "quantities":
        return _quantity_steps(ballot, full)
    return _class_steps(ballot, full)


def _probability_steps(ballot: Ballot, full: bool) -> Iterator[Step]:
    """Probabilities are combined both ways, by their majority and by their mean, which may disagree."""
    yield Paragraph(say("vote.probabilities"))
    yield from _output_grid(ballot, full)
    yield _majority(ballot)
    yield Paragraph(say("vote.mean_probability"))
    yield _mean(ballot, "p")
    by_mean = ballot.mean > HALF
    yield sentences(
        say("vote.above_half" if by_mean else "vote.not_above_half"),
        say("vote.disagree") if by_mean != ballot.winners[0] else None,
    )


def _quantity_steps(ballot: Ballot, full: bool) -> Iterator[Step]:
    yield from _output_grid(ballot, full)
    yield Paragraph(say("vote.mean_quantity"))
    yield _mean(ballot, "y")


def _class_steps(ballot: Ballot, full: bool) -> Iterator[Step]:
    """The majority. Classes of ±1 also have a signed sum, and other numbers might have been quantities."""
    yield from _output_grid(ballot, full)
    yield _majority(ballot)
    if not ballot.has_mean:
        return
    outputs = set(ballot.outputs)
    is_tied = len(ballot.winners) > 1
    if outputs == {-1, 1} and not is_tied:  # a sum of 0 has no sign
        yield Paragraph(say("vote.signed_sum", total=decimal(float(ballot.total))))
    elif not outputs <= {0, 1, -1}:
        yield Paragraph(say("vote.if_quantities"))
        yield _mean(ballot, "y")


def class_name(ballot: Ballot, vote: object) -> object:
    if ballot.kind == "probabilities":
        return say("vote.for" if vote else "vote.against")
    return vote


def _output_grid(ballot: Ballot, full: bool) -> Iterator[Step]:
    header: list[object] = [say("ensemble.tree"), say("ensemble.says")]
    if ballot.kind == "probabilities":
        header = [say("ensemble.tree"), Math("p"), say("vote.votes")]
    if ballot.is_weighted:
        header.append(say("vote.weight"))

    votes = ballot.votes
    rows = []
    for tree in some(len(votes), MOST_LINES, full):
        cells: list[object] = [tree + 1]
        if ballot.kind != "classes":
            cells.append(decimal(float(ballot.outputs[tree])))
        if ballot.kind != "quantities":
            cells.append(class_name(ballot, votes[tree]))
        if ballot.is_weighted:
            cells.append(decimal(float(ballot.weights[tree])))
        rows.append(cells)
    yield Grid(header, rows, labels=2 if ballot.kind == "classes" else 1)
    yield from and_more("ensemble.more_trees", len(votes) - len(rows))


def _majority(ballot: Ballot) -> Paragraph:
    totals = {name: decimal(float(total)) for name, total in ballot.totals.items()}
    winner = ballot.winners[0]
    is_tied = len(ballot.winners) > 1
    if ballot.kind == "probabilities":
        return sentences(
            say("vote.for_and_against", ayes=totals[True], noes=totals[False]),
            say("vote.tie_is_against") if is_tied else None,
            say("vote.majority_for" if winner else "vote.majority_against"),
        )
    votes = [votes_for(total, name) for name, total in totals.items()]
    return sentences(
        say("vote.weighted_vote" if ballot.is_weighted else "forest.vote_is", votes=a_few(votes, 12)),
        say("ensemble.tied_vote") if is_tied else None,
        say("vote.majority", name=Strong(winner)),
    )


def _mean(ballot: Ballot, symbol: str) -> Equation:
    mean = Exact.of(ballot.mean)
    digits = digits_for(mean)
    weight = Exact.of(sum(ballot.weights, Fraction(0)))

    def terms(write: NumberWriter) -> Shown:
        outputs = [write(Exact.of(output)) for output in ballot.outputs]
        if ballot.is_weighted:
            weights = [write(Exact.of(each)) for each in ballot.weights]
            outputs = list(map(Times, weights, outputs))
        return Over(added(outputs), write(weight))

    def quotient(write: NumberWriter) -> Shown:
        return Over(write(Exact.of(ballot.total)), write(weight))

    lines = []
    if len(ballot.outputs) <= MOST_TERMS:
        lines.append(estimate(terms, mean, digits))
    lines.append(estimate(quotient, mean, digits))
    return chained(rf"\bar{{{symbol}}}", lines, mean, digits)
