"""A Calculation as a number, and the many ways to give it counts."""

import math
import pickle
from collections import Counter
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy.stats import entropy

import dtnotes as dt
from tests.reading import check_lines, prose

H = math.log2(3) - 2 / 3


@pytest.mark.parametrize("spec", ["1f", "12f", "012f", ">3f", ".>12f", "12.4f", "f"])
def test_a_width_is_not_taken_for_a_number_of_decimals(spec):
    assert format(dt.entropy([6, 3]), spec) == format(H, spec)


def test_it_converts_and_formats_as_a_float_does():
    number = dt.entropy([6, 3])
    assert float(number) == pytest.approx(H, rel=1e-15)
    assert (int(number), round(number), round(number, 2), math.ceil(number), math.trunc(number)) == (
        0,
        1,
        0.92,
        1,
        0,
    )
    assert f"{number} {number:.1%} {number:7.2f} {number:+.3g}" == "0.918 91.8%    0.92 +0.918"
    assert [2**number, number**2, number + 0.5, number // 0.25, number % 0.5] == pytest.approx(
        [2**H, H**2, H + 0.5, 3, H - 0.5]
    )
    assert sympy.simplify(number.to_sympy() - sympy.log(3, 2)) == sympy.Rational(-2, 3)


@pytest.mark.parametrize(
    "same", [F(12, 25), 0.48, 12 / 25, np.float64(0.48), Decimal("0.48"), dt.gini([3, 2])]
)
def test_it_equals_its_value_in_any_type_on_either_side(same):
    number = dt.gini([6, 9])
    assert (number == same, number <= same, number >= same, number < same) == (True, True, True, False)
    assert same == number


def test_comparison_is_exact():
    assert dt.gini([6, 3]) == 4 / 9
    assert dt.gini([6, 3]) != 0.444444444444
    assert dt.entropy([6, 3]) not in (0.918, "0.918", None, math.nan)
    assert -math.inf < dt.entropy([10**6 + 1, 10**6]) < 1
    assert len({dt.entropy([6, 3]), dt.entropy([1, 2]), dt.entropy([1, 1]), 1}) == 2


def test_arithmetic_stays_exact():
    loan = dt.load("loan")
    gain = dt.entropy(loan) - dt.conditional_entropy(loan, "age")
    assert gain == dt.information_gain(loan, "age")
    assert gain / dt.split_information(loan, "age") == dt.gain_ratio(loan, "age")
    assert F(9, 15) * dt.entropy([6, 3]) == dt.conditional_entropy(loan, "owns_house")
    assert abs(-gain) == +gain == 1 - (1 - gain)
    assert repr(gain) == "H(D) − H(D|A) ≈ 0.083"
    with pytest.raises(ZeroDivisionError):
        gain / dt.entropy([3, 0])


@pytest.mark.parametrize(
    "counts",
    [
        (6, 3),
        np.array([6, 3], dtype=np.uint8),
        [6.0, 0, 3.0],
        [2 / 3, 1 - 2 / 3],
        [F(2, 3), F(1, 3)],
        [Decimal("2.2"), Decimal("1.1")],
        Counter("aab"),
        pd.Series(list("aab")).value_counts(),
        pd.DataFrame({"A": list("pqp"), "y": list("aab")}),
    ],
)
def test_counts_in_any_form(counts):
    assert dt.entropy(counts) == dt.entropy([6, 3])


def test_computed_probabilities():
    curve = [[p, 1 - p] for p in np.linspace(0, 1, 101)]
    drawn = np.random.default_rng(0).dirichlet([1, 1, 1], 10).tolist()
    for shares in curve + drawn:
        assert float(dt.entropy(shares)) == pytest.approx(entropy(shares, base=2), abs=1e-14)
    assert "−3/10·log₂(3/10) − 7/10·log₂(7/10)" in str(dt.entropy([1 - 0.7, 0.7]))
    for shares in drawn:
        assert check_lines(dt.entropy(shares)) == round(entropy(shares, base=2), 3)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("measure", [dt.conditional_entropy, dt.gain_ratio, dt.gini])
def test_count_tables_in_any_form(measure, language):
    dt.set_language(language)
    loan = dt.load("loan", language="en")
    age, approved = loan.frame["age"], loan.frame["approved"]
    for table in [
        [[3, 2], [2, 3], [0, 0], [1, 4]],
        np.array([[3, 2], [2, 3], [1, 4]]),
        {"young": {"no": 3, "yes": 2}, "middle": {"yes": 3, "no": 2}, "old": {"yes": 4, "no": 1}},
        loan.counts("age"),
        pd.crosstab(age, approved),
        pd.crosstab(age, approved, margins=True),
    ]:
        assert measure(table) == measure(loan, "age")
    assert dt.entropy(loan.counts("age")) == dt.entropy(loan)


def test_named_counts_may_leave_out_a_class():
    named = dt.information_gain({"own": Counter(yes=6), "rent": Counter(no=6, yes=3)})
    assert named == dt.information_gain(dt.load("loan"), "owns_house")


def test_a_last_row_that_only_happens_to_be_a_sum_is_no_margin():
    table = pd.DataFrame([[1, 2], [1, 2]], pd.Index(["p", "q"], name="A"), pd.Index(["n", "y"], name="y"))
    assert dt.split_information(table) == 1


def test_an_empty_class_is_explained():
    assert "0 log₂ 0 is taken as 0" in prose(dt.entropy([4, 0]))


def test_many_thresholds_are_cut_short_until_all_are_asked_for():
    data = pd.DataFrame({"x": np.arange(200) / 2, "y": ["n"] * 70 + ["y"] * 130})
    gain = dt.information_gain(data, "x")
    assert "194 weaker splits are not listed. Add .full()" in prose(gain)
    assert prose(gain).count("The best") == 1
    assert all(f"≤ {cut / 2 + 0.25} " in prose(gain.full()) for cut in (0, 100, 198))


def test_it_can_be_pickled_with_its_working():
    ratio = dt.gain_ratio(dt.load("iris"), "petal_width_cm")
    again = pickle.loads(pickle.dumps(ratio))
    assert (again, str(again)) == (ratio, str(ratio))
