"""Tables as people abbreviate and annotate them give the same tree as the table in full."""

import pandas as pd
import pytest

import dtnotes as dt

from .support import cells, choices

IN_FULL = "sky,wind,walk\nsun,calm,yes\nsun,gale,no\nsun,calm,yes\nrain,calm,no\nrain,gale,no\nfog,calm,yes\n"
HEADER, *ROWS = IN_FULL.splitlines()

SHORTENED = {
    "ditto marks": IN_FULL.replace("sun,gale", "〃,gale").replace("no\nsun", "no\n〃"),
    "merged cells": IN_FULL.replace("sun,gale", ",gale")
    .replace("no\nsun", "no\n")
    .replace("rain,gale", ",gale"),
    "an initial": IN_FULL.replace("fog,calm,yes", "fog,calm,Y").replace("rain,gale,no", "rain,gale,N"),
    "a class explained once": IN_FULL.replace("yes", "yes (positive)", 1).replace("no", "no (negative)", 1),
    "a line of kinds": "\n".join([HEADER, "categorical,categorical,class", *ROWS]),
    "a tibble": "\n".join(
        ["# A tibble: 6 × 3", "  sky wind walk", "  <chr> <chr> <fct>"]
        + [f"{number} {row.replace(',', ' ')}" for number, row in enumerate(ROWS, start=1)]
    ),
    "drawn boxes": "\n".join(
        ["┌───┬───┬───┐", f"│{HEADER}│", "├───┼───┼───┤", *(f"│{row}│" for row in ROWS), "└───┴───┴───┘"]
    ).replace(",", "│"),
}


@pytest.mark.parametrize("name", SHORTENED)
def test_it_is_the_table_in_full(name):
    assert cells(dt.load(SHORTENED[name])) == cells(dt.load(IN_FULL))


def test_gaps_in_the_first_column_are_not_filled_down():
    text = IN_FULL.replace("sun,gale", ",gale").replace("rain,gale", ",gale")
    assert cells(dt.load(text))["sky"] == ["sun", None, "sun", "rain", None, "fog"]


def test_neither_numbers_nor_what_an_option_calls_missing_are_filled_down():
    assert cells(dt.load("a,y\n1.5,p\n,q\n2.5,p\n"))["a"] == [1.5, None, 2.5]
    assert cells(dt.load("a,y\nsun,p\nlost,q\nfog,p\n", missing=["lost"]))["a"] == ["sun", None, "fog"]


def test_initials_stay_apart_among_other_values():
    assert cells(dt.load("wind,y\nN,a\nNO,b\nS,a\nN,b\n"))["wind"] == ["N", "NO", "S", "N"]


def test_a_row_to_predict_may_use_an_initial():
    tree = dt.id3(dt.load("job,loan\nyes,granted\nno,refused\nno,refused\n"))
    assert list(tree.predict([{"job": "Y"}, {"job": "n"}])) == ["granted", "refused"]


def test_a_box_that_is_not_ticked_is_an_answer():
    data = dt.load("name,hair,eggs,mammal\ncat,✓,,✓\nhen,,✓,\ndog,✓,,✓\nfrog,,?,\n")
    assert len(data) == 4
    assert float(dt.information_gain(data, "hair")) == 1
    assert cells(data)["eggs"] == ["–", "✓", "–", None]


@pytest.mark.parametrize("dash", ["-", "—"])
def test_zhous_table_with_dashes_for_its_gaps(dash):
    data = dt.load(dt.load("watermelon_missing").frame.to_csv(na_rep=dash))
    # Zhou, section 4.4.2.
    assert float(dt.information_gain(data, "colour")) == pytest.approx(0.252, abs=0.001)


def test_a_dash_in_one_column_is_asked_about_but_never_beside_a_plus():
    text = "pet,wind,y\ncat,calm,+\n-,gale,-\ndog,calm,+\n-,calm,+\ncat,gale,-\n"
    assert choices(dt.load, text) == [{"missing": ["-"]}, {"categorical": ["pet"]}]
    read = cells(dt.load(text, missing=["-"]))
    assert (read["pet"], read["y"]) == (["cat", None, "dog", None, "cat"], list("+-++-"))


def test_rows_that_a_column_holds_out():
    parts = ["part", "train", "train", "test", "train", "train", "test"]
    text = "\n".join(f"{row},{part}" for row, part in zip([HEADER, *ROWS], parts, strict=True))
    training, everything = (dt.load(text, **choice) for choice in choices(dt.load, text))
    assert cells(training)["sky"] == ["sun", "sun", "rain", "rain"]
    assert cells(everything) == cells(dt.load(IN_FULL))


def test_rows_under_a_line_that_holds_them_out():
    text = "\n".join([HEADER, "训练集,,", *ROWS[:4], "验证集,,", *ROWS[4:]])
    training, everything = (dt.load(text, **choice) for choice in choices(dt.load, text))
    assert cells(training)["sky"] == ["sun", "sun", "sun", "rain"]
    assert cells(everything) == cells(dt.load(IN_FULL))


def test_a_train_is_also_a_way_to_travel():
    assert dt.load("way,late\ntrain,yes\nbus,no\ntest,no\ntrain,yes\n").features == ["way"]


AGES = [23, 31, 38, 44, 47, 52, 58, 61]


def one_column(numbers):
    return "age,y\n" + "".join(f"{number},{'pq'[row % 2]}\n" for row, number in enumerate(numbers))


@pytest.mark.parametrize(
    ("gap", "others"),
    [
        *((gap, AGES) for gap in (-1, -9, -99, -999, -99999, 999, 9999, 999.9, -99.9)),
        (-999, [-12.5, 3, 30.5]),
        (99, [1, 5, 2, 5, 3]),
    ],
)
def test_a_number_that_may_stand_for_a_gap_is_asked_about(gap, others):
    text = one_column([*others, gap, gap])
    as_gap, as_number = (cells(dt.load(text, **choice))["age"] for choice in choices(dt.load, text))
    assert as_gap == [*others, None, None]
    assert as_number == [*others, gap, gap]


@pytest.mark.parametrize(
    "numbers",
    [[*AGES, 99, 99], [199, 499, 999], [-1, 0, 1, -1, 2], [*AGES, -1], [-99, -40, 12], [0, 99, 0, 99]],
    ids=str,
)
def test_nines_that_are_like_their_column_are_numbers(numbers):
    assert cells(dt.load(one_column(numbers)))["age"] == numbers


MARKS = "effort,mark,rest,y\n1,99,2,p\n99,72,99,q\n5,85,1,p\n2,99,4,q\n"


def test_a_gap_in_some_columns_stays_a_number_in_another():
    as_gaps, as_numbers = choices(dt.load, MARKS)
    assert as_numbers == {"numeric": ["effort", "rest"]}
    assert cells(dt.load(MARKS, **as_gaps)) == {
        "effort": [1, None, 5, 2],
        "mark": [99, 72, 85, 99],
        "rest": [2, None, 1, 4],
        "y": ["p", "q", "p", "q"],
    }


def test_gaps_may_be_given_column_by_column():
    table = cells(dt.load(MARKS, missing={"effort": 99, "rest": [99, 1]}))
    assert (table["mark"], table["rest"]) == ([99, 72, 85, 99], [2, None, None, 4])
    with pytest.raises(dt.TableError, match='Did you mean "effort"'):
        dt.load(MARKS, missing={"efort": 99})


def test_a_gap_may_be_spelled_with_an_equals_sign():
    assert cells(dt.load("a,y\nx=0,p\nu,q\nv,p\nu,p\n", missing=["x=0"]))["a"] == [None, "u", "v", "u"]


def test_postcodes_are_asked_about():
    text = "rooms,zip,sold\n3,10001,yes\n2,94305,no\n3,10001,no\n"
    assert choices(dt.load, text) == [{"categorical": ["zip"]}, {"numeric": ["zip"]}]


@pytest.mark.parametrize("firsts", ["8:00 8:30 9:15 7:45 10:05 7:10", "1/2 3/4 1/4 2/3 1/3 1/5"])
def test_times_and_fractions_are_not_taken_for_labels_unasked(firsts):
    rows = [f"{first},{row}" for first, row in zip(firsts.split(), ROWS, strict=True)]
    text = "\n".join([f"start,{HEADER}", *rows])
    assert choices(dt.load, text) == [{"index": "start"}, {"categorical": ["start"]}]


def test_libsvms_format_is_refused():
    with pytest.raises(dt.TableError, match="LIBSVM"):
        dt.load("+1 1:0.5 2:1.5\n-1 1:0.2 3:3\n+1 2:0.9 3:1\n")


@pytest.mark.parametrize("cell", ["-999.0", "-999,00", "−999", "-999 kg"])
def test_a_number_is_a_gap_however_it_is_spelled(cell):
    text = f"mass;y\n1 kg;p\n{cell};q\n3 kg;p\n"
    assert cells(dt.load(text, **choices(dt.load, text)[0]))["mass"] == [1, None, 3]


@pytest.mark.parametrize("learner", [dt.c45, dt.cart, dt.j48, dt.adaboost])
@pytest.mark.parametrize("binned", [False, True])
def test_a_model_knows_its_tables_gaps_in_rows_to_predict(learner, binned, tmp_path):
    ages = [20, 25, 30, 50, 55, 60, 65, -999, 22]
    raw = pd.DataFrame({"age": ages, "y": [*"nnnyyyyy", "lost"]})
    with pytest.warns(dt.TableWarning):
        data = dt.load(raw, missing={"age": -999, "y": "lost"})
    model = learner(data.bin("age", [40]) if binned else data)
    model.save(tmp_path / "model.json")
    for each in (model, dt.load_tree(tmp_path / "model.json")):
        # Four of the seven known ages are above 40, so a gap goes with them, where -999 would not.
        assert each.predict({"age": -999}).item() == "y"
        assert each.score(raw) == 1


def test_a_dash_beside_a_plus_is_a_gap_only_where_its_column_is_named():
    text = "a,y\n+,p\n-,q\no,p\n+,q\n-,p\n"
    assert cells(dt.load(text, missing="-"))["a"] == ["+", "-", "o", "+", "-"]
    assert cells(dt.load(text, missing={"a": "-"}))["a"] == ["+", None, "o", "+", None]


def test_dashes_that_are_gaps_in_one_column_stay_an_answer_in_another():
    text = "sky,tick,y\nsun,x,p\n-,-,q\nrain,x,p\nfog,-,q\nsun,-,p\n"
    table = cells(dt.load(text, **choices(dt.load, text)[0]))
    assert table["sky"] == ["sun", None, "rain", "fog", "sun"]
    assert table["tick"] == ["x", "-", "x", "-", "-"]


@pytest.mark.parametrize("heading", ["x>=1", "score!", "a=b"])
def test_a_column_with_signs_in_its_name_may_have_its_own_gaps(heading):
    text = MARKS.replace("effort", heading)
    assert cells(dt.load(text, **choices(dt.load, text)[0]))[heading] == [1, None, 5, 2]
