"""How answers are typed."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import dtnotes as dt
from dtnotes.practice._answers import read

ENTROPY = dt.entropy([6, 3])  # 0.918296


@pytest.mark.parametrize(
    "typed",
    [
        "-6/9*log2(6/9)-3/9*log2(3/9)",
        "−6/9·log₂(6/9) − 3/9·log₂(3/9)",
        "－６／９×ｌｏｇ２（６／９）－３／９×ｌｏｇ２（３／９）",
        "-6、9*log2（6、9）-3、9*log2【3、9】",
        "-(6/9)log2(6/9) - (3/9)log2(3/9)",
        "-6/9 log2 6/9 - 3/9 log2 3/9",
        "-6/9log6/9-3/9log3/9",
        "-2/3log2/3-1/3log1/3",
        "-0.667log0.667-0.333log0.333",
        "-[2/3 x log(2/3) + 1/3 x log(1/3)]",
        "-⅔log₂⅔ - ⅓log₂⅓",
        "-2/3*log(2/3, 2) - 1/3*log(1/3, 2)",
        "-2/3*math.log2(2/3) - 1/3*np.log2(1/3)",
        "(-2/3*math.log(2/3) - 1/3*ln(1/3)) / ln 2",
        "lg3/lg2 - 2÷3",
        "log₂3 − 2/3",
        "LOG_2(3) – 2/3",
        r"$-\frac{6}{9}\log_2\frac{6}{9} - \dfrac{3}{9}\cdot\log_{2}\left(\frac{3}{9}\right)$",
        "-6/9*log2(6/9)-3/9*log2(3/9)-0/9*log2(0/9)",
        "H(D) = 0.390 + 0.528 ≈ 0.918 bits",
        "0.390 + 0.528 =",
        "-0.667*log2(0.667)-0.333*log2(0.333)",
        "=0.918",
        "≈ .918",
        "about 0.92 bit.",
        "0.918 (bits)",
        "约等于０。９１８比特。",
        "0,918",
        "0.918…",
        "91.8%",
        "92 ％",
        "9.18e-1",
        "\u200b0.918\u00a0\n",
    ],
)
def test_ways_to_type_an_entropy(typed):
    assert dt.check(ENTROPY, typed).correct


@pytest.mark.parametrize(
    "typed",
    [
        "36/81",
        "1-(6/9)^2-(3/9)^2",
        "1-(6/9)**2-(3/9)**2",
        "1 − (6/9)² − (3/9)²",
        "1-（6/9）……2-（3/9）……2",
        "2(6/9)(3/9)",
        "2x6/9x3/9",
        "4·9⁻¹",
        "√16/9",
    ],
)
def test_ways_to_type_a_gini_index(typed):
    assert dt.check(dt.gini([6, 3]), typed).correct


@pytest.mark.parametrize(
    ("typed", "value"),
    [("-2^2", -4), ("2^3^2", 512), ("2^-1", 0.5), ("8/4/2", 1), ("1-2-3", -4), ("1/2(4)", 2), ("1--1", 2)],
)
def test_precedence(typed, value):
    assert read(typed).value == value


@pytest.mark.parametrize(
    "answer",
    [
        0.918,
        np.float32(0.91829586),
        np.float64(0.92),
        Decimal("0.918"),
        math.log2(3) - 2 / 3,
        dt.entropy([1, 2]),
        sympy.log(3, 2) - sympy.Rational(2, 3),
        sympy.Float("0.918"),
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_kinds_of_number(answer):
    assert dt.check(ENTROPY, answer).correct


@pytest.mark.parametrize("answer", [None, ..., "", " \t", "...", "…", "?"])
def test_no_answer_yet_gives_nothing_away(answer):
    verdict = dt.check(ENTROPY, answer)
    assert (verdict.correct, verdict.mistake) == (False, None)
    assert verdict.message.startswith("No answer yet")
    assert not any(map(str.isdigit, verdict.message))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("9^9^9^9", "too large"),
        ("9**9**9**9**9", "too large"),
        ("((9^99)^99)^99", "too large"),
        ("1e999999999", "too large"),
        ("1e999", "too large"),
        ("9" * 500, "too large"),
        (10**5000, "too large"),
        (Fraction(10**400, 3), "too large"),
        ("1+" * 100_000, "longer than 1000"),
        ("(" * 400 + "1" + ")" * 400, "nested"),
        ("-" * 900 + "1", "nested"),
        ("1^" * 400 + "1", "nested"),
        ("ln " * 300 + "1", "nested"),
        ("(1/2", "stops too soon"),
        ("(0.918", "stops too soon"),
        ("1/2)", '")" is not expected'),
        ("0.9 18", '"18" is not expected'),
        ("log23", '"log23" is not expected'),
        ("log3(9)", '"log3" is not expected'),
        ("print(1)", '"print" is not expected'),
        ([0.918], "type list"),
        (True, "type bool"),
        (sympy.Symbol("x"), "type Symbol"),
        (1j, "type complex"),
    ],
    ids=range(24),
)
def test_what_cannot_be_read_says_why(answer, reason):
    verdict = dt.check(ENTROPY, answer)
    assert (verdict.correct, verdict.mistake) == (False, "unreadable")
    assert reason in verdict.message


@pytest.mark.parametrize(
    "answer", ["1/0", "log2(-1)", "log2(0)", "(-8)^0.5", "log(2, 1)", math.inf, math.nan]
)
def test_a_formula_with_no_value(answer):
    assert "does have a value" in dt.check(ENTROPY, answer).message


def test_typed_text_stays_text():
    assert "&lt;" in dt.check(ENTROPY, "<b>")._repr_mimebundle_()["text/markdown"]


PIECES = [*"0129.+-*/^()%,=²₂ e", "log", "log2", "ln", "sqrt", r"\frac", "99", "e-", "e9", "bits"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_gets_a_verdict(typed):
    assert dt.check(ENTROPY, typed).message


@given(st.lists(st.integers(0, 30), min_size=2, max_size=5).filter(any))
def test_every_line_of_the_working_is_a_right_answer(counts):
    for calculation in (dt.entropy(counts), dt.gini(counts)):
        equation = calculation._steps()[1]
        for line in equation.lines[1:]:
            assert dt.check(calculation, line.formula.write(tex=False)).correct
            assert dt.check(calculation, line.formula.write(tex=True)).correct
