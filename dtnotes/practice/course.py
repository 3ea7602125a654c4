"""The keys to the chapters' exercises, kept here so that a cell gives away neither answer nor method."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import exp, log2, sqrt

from dtnotes._messages import InputError, plain, say

__all__ = ["Key", "key_of"]

_Number = Fraction | float
_Slips = Mapping[str, _Number]  # by the name of a slip that `check` has words for, or by a message


@dataclass(frozen=True, repr=False)
class Key:
    """The `value` and the `slips` to give to `dt.check`."""

    value: _Number
    slips: _Slips


def _bits(*counts: int) -> float:
    """A leaf's rows times its entropy."""
    return sum(-count * log2(count / sum(counts)) for count in counts)


def _two_draws() -> Key:
    one_order = Fraction(6, 9) * Fraction(3, 8)
    with_replacement = 2 * Fraction(6, 9) * Fraction(3, 9)
    return Key(2 * one_order, {"one_order": one_order, "with_replacement": with_replacement})


def _smaller_tree() -> Key:
    fit, alpha = _bits(6, 3), 2
    slips: _Slips = {
        "no_penalty": fit,
        "one_penalty": fit + alpha,
        "leaf_count": fit + 3 * alpha,
        "unweighted_leaves": fit / 9 + 2 * alpha,
        plain(say("course.full_tree")): 3 * alpha,
    }
    return Key(fit + 2 * alpha, slips)


def _first_cut() -> Key:
    one_leaf = _bits(6, 9)
    two_leaves = _bits(6, 3)
    slips: _Slips = {
        plain(say("course.middle_tree")): two_leaves,
        plain(say("course.two_smaller_trees")): one_leaf - two_leaves,
        plain(say("course.per_leaf_saved")): one_leaf,
    }
    return Key(one_leaf / 2, slips)


def _pure_leaf() -> Key:
    limit = 1 - sqrt(0.25)
    return Key(2 * limit, {plain(say("course.rate_for_errors")): limit})


def _weakest_link() -> Key:
    root = Fraction(12, 25)
    has_job = Fraction(4, 9)
    slips: _Slips = {
        plain(say("course.stronger_link")): Fraction(9, 15) * has_job,
        plain(say("course.share_of_rows")): has_job,
        plain(say("course.per_leaf_saved")): root,
        plain(say("course.one_leaf_stays")): root / 3,
    }
    return Key(root / 2, slips)


def _precision(found: int, false_alarms: int, missed: int, accuracy: Fraction) -> Key:
    slips: _Slips = {
        plain(say("course.recall_for_precision")): Fraction(found, found + missed),
        plain(say("course.accuracy_for_precision")): accuracy,
    }
    return Key(Fraction(found, found + false_alarms), slips)


def _adelie() -> Key:
    return _precision(found=32, false_alarms=14, missed=0, accuracy=Fraction(56, 72))


def _disease() -> Key:
    return _precision(found=8, false_alarms=40, missed=2, accuracy=Fraction(958, 1000))


def _four_trees() -> Key:
    guesses, truth = [7, 9, 8, 12], 10
    mean = Fraction(sum(guesses), len(guesses))
    squares = sum(((guess - mean) ** 2 for guess in guesses), Fraction(0))
    slips: _Slips = {
        plain(say("course.error_for_variance")): (mean - truth) ** 2 + squares / 4,
        plain(say("course.bias_for_variance")): (mean - truth) ** 2,
        plain(say("course.sample_variance")): squares / 3,
    }
    return Key(squares / 4, slips)


def _three_trees() -> Key:
    all_right = 0.7**3
    one_wrong = 0.7**2 * 0.3
    slips: _Slips = {
        plain(say("course.all_three_right")): all_right,
        plain(say("course.just_two_right")): 3 * one_wrong,
        plain(say("course.three_ways")): all_right + one_wrong,
    }
    return Key(all_right + 3 * one_wrong, slips)


def _four_rows() -> Key:
    missed = Fraction(3, 4)
    slips: _Slips = {
        plain(say("course.in_bag")): 1 - missed**4,
        plain(say("course.one_draw")): missed,
        plain(say("course.large_table")): exp(-1),
    }
    return Key(missed**4, slips)


def _new_weight() -> Key:
    weight = Fraction(1, 8)
    error = Fraction(7, 36)
    slips: _Slips = {
        "wrong_way": weight / (2 * error),
        "not_normalised": weight * sqrt(error / (1 - error)),
    }
    return Key(weight / (2 * (1 - error)), slips)


def _three_leaves() -> Key:
    start = 20
    rate = Fraction(1, 10)
    leaves = 8 + 5 - 3
    slips: _Slips = {
        "no_rate": start + leaves,
        "step_alone": rate * leaves,
        plain(say("course.rate_on_start")): rate * (start + leaves),
    }
    return Key(start + rate * leaves, slips)


def _second_cut() -> Key:
    left, right = [-6.5, -7.5], [7.5]

    def saving(gradients: list[float], l2: int) -> float:
        return sum(gradients) ** 2 / (len(gradients) + l2)

    def gain(l2: int) -> float:
        return saving(left, l2) + saving(right, l2) - saving(left + right, l2)

    slips: _Slips = {
        "no_lambda": gain(0),
        "paper_half": gain(1) / 2,
        "node_left_out": saving(left, 1) + saving(right, 1),
    }
    return Key(gain(1), slips)


def _humidity() -> Key:
    # Each is the fall in bits over all the node's rows.
    at_root = _bits(5, 9) - _bits(5, 5)
    at_humidity = _bits(5, 5) - 2 * _bits(1, 4)
    slips: _Slips = {
        plain(say("course.gains_unweighted")): (at_humidity / 10) / (at_humidity / 10 + at_root / 14),
        plain(say("course.not_scaled")): at_humidity / 14,
    }
    return Key(at_humidity / (at_humidity + at_root), slips)


_KEYS = {
    "two_draws": _two_draws,
    "smaller_tree": _smaller_tree,
    "first_cut": _first_cut,
    "pure_leaf": _pure_leaf,
    "weakest_link": _weakest_link,
    "adelie": _adelie,
    "disease": _disease,
    "four_trees": _four_trees,
    "three_trees": _three_trees,
    "four_rows": _four_rows,
    "new_weight": _new_weight,
    "three_leaves": _three_leaves,
    "second_cut": _second_cut,
    "humidity": _humidity,
}


def key_of(exercise: str) -> Key:
    """The key to one of the course's exercises, with its slips worded in the present language.

    Parameters
    ----------
    exercise
        The name that the exercise's cell gives.

    Examples
    --------
    >>> import dtnotes as dt
    >>> key = key_of("two_draws")
    >>> dt.check(key.value, "4/9", slips=key.slips).mistake
    'with_replacement'
    """
    if exercise not in _KEYS:
        raise InputError(say("course.no_such_exercise", name=exercise))
    return _KEYS[exercise]()
