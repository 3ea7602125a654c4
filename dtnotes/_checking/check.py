"""`check`, and the answer key that it makes of its arguments."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from dtnotes._api.costs import Cost
from dtnotes._api.ensemble import Alpha, ProximityReport, RoundWorking, VoteWorking
from dtnotes._api.given_parts import MajorityReport, RoundReport, Vote
from dtnotes._api.measuring import Measurement
from dtnotes._api.results import Calculation, Working, confusion_of, measurement_of
from dtnotes._api.tree import Tree
from dtnotes._messages import InputError, say
from dtnotes._support.arguments import whole_number

from .answers import exact_value
from .cost_key import cost_key
from .differences import check_tree
from .evaluated import accuracy_key, check_scores
from .given_keys import (
    check_new_weights,
    check_proximities,
    check_vote,
    majority_key,
    mean_key,
    proximity_key,
)
from .key import MOST_DECIMALS, AnswerKey
from .mixups import mixups
from .round_keys import alpha_key, check_rows, is_by_row, round_key
from .slips import Computation, Slip, plain_slips, rare_slips, slips_in
from .verdict import Verdict

Number: TypeAlias = Calculation | Fraction | Decimal | float

# The slips that an exercise can name in `slips=`, and have worded for it in either language.
NAMED = (
    "no_penalty",
    "one_penalty",
    "leaf_count",
    "unweighted_leaves",
    "no_standard_error",
    "no_half_error",
    "with_replacement",
    "one_order",
    "no_half",
    "log2",
    "not_normalised",
    "wrong_way",
    "no_rate",
    "step_alone",
    "no_lambda",
    "paper_half",
    "node_left_out",
)


def check(
    calculation: Number | Working | Tree,
    answer: object,
    *,
    decimals: int | None = None,
    slips: Mapping[str, Number] | None = None,
) -> Verdict:
    """Whether `answer` is the value of a calculation, or of a plain number, and if not, what went wrong.

    A number is right if it is exact, right to the digits given (two decimals at least), or what comes of
    keeping three decimals in every step. A verdict on a wrong number does not give the right one. For a tree,
    the verdict names the highest node that differs, and either side of a true tie is right.

    Parameters
    ----------
    calculation
        A measure or a plain number; a Tree; a round of boosting, `ensemble.explain(at)` or
        `adaboost_round(right)`; an evaluation, `tree.evaluate(data)`; a vote, `vote(outputs)` or
        `ensemble.why(row)`; `majority_error(trees, error)`; or `ensemble.proximity(rows)`.
    answer
        A number, or text such as "36/81", "71%" or "-6/9*log2(6/9)-3/9*log2(3/9)". `...` or None is no
        answer yet. For a Tree, it is a Tree, an outline or dicts. For a round, it is a list of the rows' new
        weights or predictions; or one number: AdaBoost's α, XGBoost's gain at the root, or the loss. For an
        evaluation, it is the accuracy, or a dict such as {"recall": {"yes": 0.8}, "f1": ...}. For a vote, it
        is the class, the mean, or a dict with "majority", "mean" or "by_mean". For proximities, it is the
        table, or a dict such as {(1, 2): "2/3"}.
    decimals
        How many decimals must be right, from 0 to 10. Nothing is then allowed for rounding along the way.
    slips
        An exercise's own slips. Each maps a sentence, or the name of a slip that dtnotes has words for, to
        the value that it gives.

    Examples
    --------
    >>> import dtnotes as dt
    >>> outlook = dt.information_gain(dt.load("play_tennis"), "Outlook")
    >>> dt.check(outlook, "0.25").correct, dt.check(outlook, 0.246).correct
    (True, True)
    >>> dt.check(outlook, 0.694).mistake, dt.check(outlook, 0.246, decimals=3).mistake
    ('conditional_entropy', 'rounding')
    >>> dt.check(3, 5, slips={"Count the leaves, not the nodes.": 5})
    ✗ Not yet. Count the leaves, not the nodes.
    >>> dt.check(dt.id3(dt.load("loan")), {"owns_house": {"yes": "yes", "no": "no"}}).mistake
    'incomplete'
    """
    if isinstance(calculation, Tree):
        if decimals is not None or slips is not None:
            raise TypeError(str(say("check.numbers_only")))
        return check_tree(calculation, answer)
    if slips is None:
        verdict = _check_in_parts(calculation, answer, _decimals(decimals))
        if verdict is not None:
            return verdict
    return answer_key(calculation, decimals=decimals, slips=slips).judge(answer)


def _check_in_parts(calculation: object, answer: object, decimals: int | None) -> Verdict | None:
    """The verdict on an answer that may be more than one number. None if it is to be judged as one."""
    if isinstance(calculation, RoundWorking) and is_by_row(answer):
        return check_rows(calculation.model, calculation.round, answer, decimals)
    if isinstance(calculation, RoundReport) and is_by_row(answer):
        return check_new_weights(calculation.given, answer, decimals)
    if isinstance(calculation, Vote | VoteWorking):
        return check_vote(calculation.ballot, answer, decimals)
    if isinstance(calculation, ProximityReport):
        return check_proximities(calculation.found, answer, decimals)
    table = confusion_of(calculation)
    if table is not None and isinstance(answer, Mapping):
        return check_scores(table, answer, decimals)
    return None


def answer_key(
    calculation: Number | Working, *, decimals: int | None = None, slips: Mapping[str, Number] | None = None
) -> AnswerKey:
    """The key that `check` judges by, for the same arguments. It works out its slips only once."""
    key = _key_of(calculation)
    own = _own_slips(slips)
    return replace(key, find_slips=lambda: [*own, *key.find_slips()], decimals=_decimals(decimals))


def _decimals(decimals: object) -> int | None:
    if decimals is None:
        return None
    number = whole_number("decimals", decimals, 0)
    if number > MOST_DECIMALS:
        raise InputError(say("check.too_many_decimals"))
    return number


def _key_of(calculation: object) -> AnswerKey:
    if isinstance(calculation, RoundWorking):
        return round_key(calculation.model, calculation.round)
    if isinstance(calculation, RoundReport):
        return alpha_key(float(calculation.given.error))
    if isinstance(calculation, Vote | VoteWorking):
        return mean_key(calculation.ballot)
    if isinstance(calculation, ProximityReport) and len(calculation.found.labels) == 2:
        return proximity_key(calculation.found, 0, 1)
    if isinstance(calculation, MajorityReport):
        return majority_key(calculation.majority)
    if isinstance(calculation, Cost):
        return cost_key(calculation.parts)
    if isinstance(calculation, Alpha):
        return alpha_key(calculation.error, calculation.classes, calculation.rate)
    table = confusion_of(calculation)
    if table is not None:
        return accuracy_key(table)
    value = exact_value(calculation)
    if value is None or not (isinstance(calculation, Calculation) or math.isfinite(value)):
        raise TypeError(str(say("check.not_a_calculation", kind=type(calculation).__name__)))
    if not isinstance(calculation, Calculation):
        return AnswerKey(value, lambda: plain_slips(value))
    measurement = measurement_of(calculation)
    if measurement is None:
        return AnswerKey(value, lambda: [Slip("sign", -value)], from_rounded_parts=True)
    return AnswerKey(value, lambda: _slips_of(measurement), measurement)


def _slips_of(measurement: Measurement) -> Iterator[Slip]:
    asked = Computation.of(measurement.measure, measurement.partition)
    yield from slips_in(asked.measure, asked.counts, asked.divided)
    yield from mixups(measurement, asked)
    yield from rare_slips(asked)


def _own_slips(slips: object) -> list[Slip]:
    if slips is None:
        return []
    if not isinstance(slips, Mapping):
        raise TypeError(str(say("check.bad_slips")))
    own = []
    for name, number in slips.items():
        value = exact_value(number)
        if not isinstance(name, str) or not name or value is None:
            raise TypeError(str(say("check.bad_slips")))
        own.append(Slip(name, value, message=None if name in NAMED else name))
    return own
