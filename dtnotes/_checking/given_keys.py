"""Checking answers about a given round of AdaBoost, a vote, its error, and proximities."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from dtnotes._messages import InputError, say
from dtnotes._model.given_parts import HALF, Ballot, GivenRound
from dtnotes._model.majority import Majority
from dtnotes._model.proximity import Proximity
from dtnotes._support.foreign import is_frame

from .answers import is_blank
from .key import AnswerKey
from .methods import BY_HAND
from .round_keys import by_line, check_lines, is_by_row, weight_key
from .slips import Slip, plain_slips
from .verdict import Verdict, first_wrong, right, unanswered, unreadable, wrong

# A vote on probabilities, as its working words it.
_SIDES = {"for": True, "against": False, "支持": True, "反对": False}


def check_new_weights(given: GivenRound, answer: object, decimals: int | None) -> Verdict:
    """`answer` lists the new weights, or maps labels to them. The labels of groups are True and False."""
    values = by_line(given.labels, answer)
    if isinstance(values, Verdict):
        return values
    lines = [
        (float(weight), not is_right) for weight, is_right in zip(given.weights, given.right, strict=True)
    ]
    rows = lines if given.form == "rows" and len(lines) <= BY_HAND else []
    error = float(given.error)
    keys = [weight_key(lines[line][0], error, lines[line][1], rows=rows) for line in values]
    return check_lines(given.labels, values, keys, decimals)


def mean_key(ballot: Ballot) -> AnswerKey:
    if not ballot.has_mean:
        raise InputError(say("ensemble_slips.no_mean"))
    slips = [
        Slip("unweighted", float(_unweighted(ballot).mean), message=say("ensemble_slips.equal_say")),
        Slip("not_normalised", float(ballot.total), message=say("ensemble_slips.sum_for_mean")),
        Slip(
            "not_normalised",
            float(ballot.total / len(ballot.weights)),
            message=say("ensemble_slips.by_count"),
        ),
    ]
    if ballot.kind == "probabilities":
        share = float(ballot.totals[True] / sum(ballot.weights))
        slips.append(Slip("share_of_votes", share, message=say("ensemble_slips.share_of_votes")))
    mean = float(ballot.mean)
    return AnswerKey(mean, lambda: [*slips, *plain_slips(mean)], called="mean|average|平均")


def _unweighted(ballot: Ballot) -> Ballot:
    return replace(ballot, weights=[Fraction(1)] * len(ballot.weights))


def check_vote(ballot: Ballot, answer: object, decimals: int | None) -> Verdict:
    """`answer` is the majority's class, or the mean, or a dict with "majority", "mean" or "by_mean"."""
    if not isinstance(answer, Mapping):
        return _check_part(ballot, _part_meant(ballot, answer), answer, decimals)
    parts = _parts(ballot)
    if not answer.keys() <= set(parts):
        return unreadable(say("ensemble_slips.vote_parts", parts=parts))
    return first_wrong(
        (say("ensemble_slips.at_part", part=part), _check_part(ballot, part, value, decimals))
        for part, value in answer.items()
    )


def _parts(ballot: Ballot) -> list[str]:
    if ballot.kind == "probabilities":
        return ["majority", "mean", "by_mean"]
    if ballot.kind == "quantities":
        return ["mean"]
    return ["majority", "mean"] if ballot.has_mean else ["majority"]


def _part_meant(ballot: Ballot, answer: object) -> str:
    """A class is an answer about the majority, and any other number about the mean."""
    if not ballot.has_mean or _class_named(ballot, answer) is not None:
        return "majority"
    return "mean"


def _class_named(ballot: Ballot, answer: object) -> object:
    typed = str(answer).strip().replace("−", "-")
    if ballot.kind == "probabilities" and typed.casefold() in _SIDES:
        return _SIDES[typed.casefold()]
    for name in ballot.classes:
        if typed in (str(name), f"+{name}"):
            return name
    alike = [name for name in ballot.classes if str(name).casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else None


def _check_part(ballot: Ballot, part: str, answer: object, decimals: int | None) -> Verdict:
    if part == "mean":
        return replace(mean_key(ballot), decimals=decimals).judge(answer)
    if is_blank(answer):
        return unanswered()
    named = _class_named(ballot, answer)
    if named is None:
        return unreadable(say("common.choices", choices=[str(name) for name in ballot.classes]))
    if part == "by_mean":
        return _check_by_mean(ballot, named)
    if named in ballot.winners:
        return right(say("ensemble_slips.tied") if len(ballot.winners) > 1 else None)
    if ballot.kind == "probabilities" and named == (ballot.mean > HALF):
        return wrong("mean_for_majority", say("ensemble_slips.mean_for_majority"))
    if named in _unweighted(ballot).winners:
        return wrong("unweighted", say("ensemble_slips.equal_say"))
    return wrong(None, say("ensemble_slips.count_votes"))


def _check_by_mean(ballot: Ballot, named: object) -> Verdict:
    if ballot.mean == HALF:
        return right(say("ensemble_slips.tied"))
    if named == (ballot.mean > HALF):
        return right()
    if named in ballot.winners:
        return wrong("majority_for_mean", say("ensemble_slips.majority_for_mean"))
    return wrong(None, say("ensemble_slips.compare_mean"))


def majority_key(majority: Majority) -> AnswerKey:
    value = majority.value
    trees = majority.trees

    def slips() -> Iterator[Slip]:
        without_ways = sum(map(majority.chance_of_one_way, majority.fatal_counts))
        values = {
            "ties_lost": value + majority.tie / 2,
            "ties_won": value - majority.tie / 2,
            "right_instead": 1 - value,
            "one_term": majority.chance(trees // 2 + 1),
            "one_order": without_ways,
            "all_wrong": majority.chance(trees),
        }
        for name, slipped in values.items():
            if slipped != value:
                yield Slip(name, float(slipped), message=say(f"majority.{name}"))

    return AnswerKey(float(value), slips, is_share=True)


def proximity_key(found: Proximity, one: int, other: int) -> AnswerKey:
    value = found.of(one, other)

    def slips() -> Iterator[Slip]:
        yield Slip(
            "not_normalised", found.together.item(one, other), message=say("ensemble_slips.count_of_trees")
        )
        yield Slip("same_answer", found.agreement(one, other), message=say("ensemble_slips.same_answer"))
        yield Slip("distance", 1 - value, message=say("ensemble_slips.distance"))

    return AnswerKey(value, slips, called="prox|邻近", is_share=True)


def check_proximities(found: Proximity, answer: Any, decimals: int | None) -> Verdict:
    """`answer` is the whole table, or a dict from pairs of labels; for two rows, it may be one number."""
    if is_blank(answer):
        return unanswered()
    if len(found.labels) == 2 and not is_by_row(answer) and not is_frame(answer):
        return replace(proximity_key(found, 0, 1), decimals=decimals).judge(answer)
    values = _by_pair(found, answer)
    if values is None:
        return unreadable(say("ensemble_slips.proximity_form", n=len(found.labels)))
    return first_wrong(
        (
            say("ensemble_slips.at_pair", one=found.labels[one], other=found.labels[other]),
            replace(proximity_key(found, one, other), decimals=decimals).judge(value),
        )
        for (one, other), value in values.items()
    )


def _by_pair(found: Proximity, answer: Any) -> dict[tuple[int, int], object] | None:
    """The values by the positions of their two rows. None if the answer has another form."""
    rows = len(found.labels)
    if not isinstance(answer, Mapping):
        table = np.array(answer, dtype=object)
        if table.shape != (rows, rows):
            return None
        return {(one, other): table[one, other] for one, other in product(range(rows), repeat=2)}

    positions = {str(label): position for position, label in enumerate(found.labels)}
    values = {}
    for pair, value in answer.items():
        if not isinstance(pair, tuple) or len(pair) != 2 or not all(str(each) in positions for each in pair):
            return None
        values[positions[str(pair[0])], positions[str(pair[1])]] = value
    return values
