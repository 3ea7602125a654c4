"""Tables with no header, on their side or out of a PDF, and what their authors probably meant."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dtnotes as dt
from dtnotes._api.dataset import load_like, table_of
from dtnotes._support.files import DATA

from .support import cells, choices, kinds, quietly, readings

WORDS = "sun,calm,yes\nsun,gale,no\nrain,calm,no\nrain,gale,no\nsun,calm,yes\n"


def text_of(name, language="en"):
    return (DATA / language / f"{name}.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "name", ["loan", "employees", "restaurant", "watermelon_missing", "regression", "iris"]
)
def test_the_books_tables_with_and_without_a_header_and_on_their_side(name, language):
    text = text_of(name, language)
    whole = cells(dt.load(text))
    assert list(cells(dt.load(text.partition("\n")[2])).values()) == list(whole.values())
    sideways = "\n".join(map(",".join, zip(*(line.split(",") for line in text.splitlines()), strict=True)))
    assert cells(dt.load(sideways, transpose=True)) == whole
    assert cells(readings(sideways)[0][0]) == whole


@pytest.mark.parametrize(
    "text",
    [
        WORDS,
        WORDS * 50,
        "fog" + WORDS[3:],
        "?" + WORDS[3:],
        WORDS.replace("\n", ",\n"),
        WORDS.replace(",", " "),
        "My walks\n" + WORDS,
        "T,F,+\nT,T,+\nF,F,-\nF,T,-\nT,F,+\n",
        "1,2,yes\n4,9,no\n3,3,no\n2,7,yes\n8,1,no\n",
        "sun,calm,yes\n" * 3 + "rain,gale,no\n" * 2,
    ],
)
def test_no_header(text):
    data = dt.load(text)
    assert (data.features, data.target, len(data) % 5) == (["A1", "A2"], "class", 0)
    assert any("no header" in note for note in data.notes)


@pytest.mark.parametrize(
    "text",
    [
        "x,z,y\np,u,y\nq,v,n\np,v,y\n",
        "0,1,2\n5.1,3.5,a\n4.9,3.0,b\n",
        "2019,2020,grew\n5,7,yes\n9,4,no\n3,8,yes\n",
        "1,2,class\n0,1,yes\n1,0,no\n1,1,yes\n",
        "high,low,y\nhigh,p,a\nmid,q,b\nmid,p,a\nhigh,q,b\n",
    ],
)
def test_a_header_that_is_a_little_like_data(text):
    assert dt.load(text).features == text.split(",")[:2]


def test_where_it_cannot_be_told_the_option_is_named():
    text = "A,B,C\nA,B,C\nB,A,A\nA,B,B\nB,B,C\n".replace("A,B,C\nA,B,C", "A,B,C\nA,A,C")
    with pytest.raises(dt.TableError, match="header=False"):
        dt.load(text)
    assert (len(dt.load(text, header=True)), len(dt.load(text, header=False))) == (4, 5)


def test_names():
    for text in (WORDS, "sky,wind,walk\n" + WORDS, "a,b,class\n" + WORDS):
        data = dt.load(text, names=["sky", "wind", "walk"])
        assert (data.features, data.target, len(data)) == (["sky", "wind"], "walk", 5)
    assert (
        len(dt.load("a,b\n1,yes\n2,no\n", names=["x", "y"]))
        == len(dt.load("p,yes\nq,no\n", names=["x", "y"]))
        == 2
    )
    assert dt.load(WORDS, names=["sky", "wind"]).target == "class"
    with pytest.raises(dt.TableError, match="has 3 columns, but names= gives 4"):
        dt.load(WORDS, names=list("abcd"))


def test_more_rows_take_the_layout_of_the_first():
    assert len(load_like(dt.load(WORDS), "fog,calm,no\n")) == 1
    assert len(load_like(dt.load("sky,n,y\nsun,2,a\n", count="n"), "sky,n,y\nsun,7,a\n")) == 7
    assert len(load_like(dt.load("sky,yes,no\nsun,2,1\nrain,0,3\n"), "sky,yes,no\nsun,4,5\n")) == 9


def test_errors_in_a_table_on_its_side_name_the_line():
    with pytest.raises(dt.TableError, match='line "x", cell 3: "7O"'):
        dt.load("x,60,7O,80\ny,a,b,a\n", transpose=True)
    with pytest.raises(dt.TableError, match="row 2: other rows have 4 cells, but this one has 3"):
        dt.load("x,60,70,80\ny,a,b\n", transpose=True)


TAX = "1 Yes Single 125 No\n2 No Married 100 No\n3 No Single 70 No\n"
TAX += "4 Yes Married 120 No\n5 No Divorced 95 Yes\n"


@pytest.mark.parametrize(
    "text",
    [
        "Tid Refund Marital Status Taxable Income Cheat\n" + TAX,
        "Tid Refund Marital\nStatus\nTaxable\nIncome Cheat\n" + TAX,
        "Tid Refund Marital Status\n\nTaxable Income Cheat\n\n" + TAX.replace("\n", "\n\n"),
        "Tid Refund Marital Taxable Cheat\nStatus Income\n" + TAX,
        "Refund Marital Status Taxable Income Cheat\n" + TAX,
        "Consider the training examples that follow.\nTable 4.1. Returns\n"
        "Tid Refund Marital Status Taxable Income Cheat\n" + TAX + "Figure 2: Five of them\n",
    ],
)
def test_headings_of_two_words_and_on_two_lines(text):
    table = cells(dt.load(text, **choices(dt.load, text)[0]))
    assert list(table) == ["Refund", "Marital Status", "Taxable Income", "Cheat"]
    assert table["Taxable Income"] == [125, 100, 70, 120, 95]


def test_values_of_several_words():
    rows = [
        "bike rush hour wet yes",
        "bus rush hour wet no",
        "night train early dry yes",
        "bike early wet no",
    ]
    rows += ["bike early dry no", "night train rush hour dry no", "bus rush hour dry no"]
    text = "route start time weather late\n" + "\n".join(rows)
    table = cells(dt.load(text, **choices(dt.load, text)[0]))
    assert (table["route"][5], table["start time"][5]) == ("night train", "rush hour")
    ages = cells(dt.load("age student buys\n<= 30 no no\n31 . . . 40 no yes\n> 40 yes yes\n<= 30 yes yes\n"))
    assert ages["age"] == ["<= 30", "31 . . . 40", "> 40", "<= 30"]


SKY = "sun calm yes\nsun gale no\nrain calm no\nrain gale no\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sky wind today walk\n" + SKY, "rows have 3 cells.*names="),
        ("sky above\nwind today\ngo out\n" + SKY, "Which words belong together"),
        (
            "sky wind walk\n" + SKY + "sun very calm no\n",
            'row 6.*"sun | very calm | no" or "sun very | calm | no"',
        ),
        ("sky wind walk\n" + SKY + "sun no\n", "row 6.*only 2"),
        ("sky wind walk\n" + SKY + "sun no\nrain no\n", "row 6.*only 2"),
        (
            "sky wind go out\n" + "".join(f"D{n} {row}\n" for n, row in enumerate(SKY.splitlines(), 1)),
            "Which words belong together",
        ),
    ],
)
def test_what_cannot_be_told_is_named(text, message):
    with pytest.raises((dt.TableError, dt.TableWarning), match=message.replace("|", r"\|")):
        dt.load(text)


@pytest.mark.parametrize(
    ("last", "note"),
    [
        ("sun calm no doubt\n", "read as one value: no doubt"),
        ("Which is the root of the tree?\n", "Line 6 was skipped"),
    ],
)
def test_what_was_joined_or_skipped_is_noted(last, note):
    assert note in " ".join(dt.load("sky wind walk\n" + SKY + last).notes)


def test_names_put_a_paste_right():
    data = dt.load("sky wind today walk\n" + SKY, names=["sky", "wind today", "walk"])
    assert (data.features, len(data)) == (["sky", "wind today"], 4)


@pytest.mark.parametrize(
    "text",
    [
        "age,job,y\n23,p,a\n45,q,b\n31,p,a\n52,q,a\n38,p,b\n",
        "Pclass,fare,y\n1,71.3,a\n3,7.2,b\n2,13,a\n3,8,b\n",
        "Class,Sex,Survived\n1st,m,no\n2nd,f,yes\n",
        "Recency,Frequency,y\n12,50,a\n0,13,b\n",
        "height,weight,y\n170,65,a\n180,80,b\n",
        "a,b,y\n0,1,1\n1,0,1\n1,1,0\n",
        "编号,天气,y\n1,晴,a\n2,雨,b\n",
        "table,seats,y\nTable 1,4,a\nTable 5,2,b\n",
        "name,q1,q2,q3,q4,y\nAnn,y,n,y,y,n\nBo,n,n,y,n,y\nCy,y,y,n,n,y\n",
        "city,2019,2020,2021,2022\nOslo,3,4,6,7\nRome,5,9,8,2\n",
    ],
)
def test_ordinary_tables_get_no_question(text):
    assert dt.load(text).target == text.partition("\n")[0].split(",")[-1]


def test_every_feature_can_be_made_categorical():
    data = dt.load(
        "ID,a,b,y\n" + "".join(f"{n},01,{n % 2},{n % 2}\n" for n in range(1, 200)),
        categorical=True,
        numeric="b",
    )
    assert (kinds(data), cells(data)["a"][0], data.classes) == (["nominal", "numeric"], "01", [0, 1])


@pytest.mark.parametrize("times", [1, 60])
def test_rows_whose_class_is_a_question_mark_are_kept_aside(times):
    data = dt.load("x;sky;y\n" + "1,5;sun;0\n2,5;fog;1\n" * times + "2,25;snow;?\n")
    (row,) = table_of(data).to_classify
    assert (len(data), row.label, row.cells) == (2 * times, 2 * times + 1, {"x": 2.25, "sky": "snow"})
    assert dt.cart(data).predict(row.cells).tolist() == [1]


def test_a_list_of_one_name_is_that_name():
    assert dt.load("loan", target=["credit"]).target == "credit"
    with pytest.raises(dt.TableError, match="target= takes the name of one column"):
        dt.load("loan", target=["age", "credit"])


@given(
    st.lists(
        st.tuples(st.sampled_from("pq"), st.integers(1, 9), st.sampled_from("ab")), min_size=4, max_size=8
    ),
    st.integers(0, 9),
)
def test_counted_rows_split_as_the_same_rows_repeated(lines, seed):
    frame = pd.DataFrame(lines, columns=["A", "n", "y"])
    repeated = dt.load(frame.loc[np.repeat(frame.index, frame["n"]), ["A", "y"]])
    for one, other in zip(dt.load(frame, count="n").split(0.4, seed), repeated.split(0.4, seed), strict=True):
        assert one.counts("A").equals(other.counts("A"))


def test_a_billion_rows_split_in_proportion():
    _, test = quietly("A,n,y\np,6000000000,a\nq,3000000000,a\nq,1000000000,b\n", count="n").split(0.3)
    assert test.frame["n"].tolist() == [1_800_000_000, 900_000_000, 300_000_000]


@pytest.mark.parametrize("name", ["loan", "play_tennis", "buys_computer", "watermelon_numeric"])
def test_every_cell_on_a_line_of_its_own(name):
    text = text_of(name)
    assert cells(dt.load("Table 1: Rows\n" + text.replace(",", "\n"))) == cells(dt.load(text))


def test_a_first_row_with_rare_values_is_never_lost_in_silence():
    text = "fog,cool,high,yes\n" + "sun,hot,high,no\nrain,mild,low,yes\n"
    assert len(dt.load(text + "sun,mild,low,no\nrain,hot,high,no\n")) == 5
    with pytest.raises(dt.TableError, match="header=False"):
        dt.load(text + "sun,mild,low,no\nrain,hot,high,no\n" * 20)


def test_a_header_as_numpy_saves_it():
    assert dt.load("# a b y\n1 0 yes\n0 1 no\n1 1 yes\n").features == ["a", "b"]


@pytest.mark.parametrize("name", ["votes", "iris"])
def test_no_header_and_the_class_first(name):
    frame = dt.load(name).frame
    text = frame.iloc[:, ::-1].to_csv(header=False, index=False)
    assert choices(dt.load, text)[0] == {"target": "A1"}
    assert dt.load(text, target="A1").classes == dt.load(frame.to_csv(header=False, index=False)).classes


def made_up(names, rows, separator, *, numeric):
    """A header and rows that depend only on their positions."""
    lines = [separator.join(names)]
    for row in range(rows):
        cells = [f"{row * 7 % 3001}.5" if numeric else name[0] + "pqr"[row * row % 5 % 3] for name in names]
        lines.append(separator.join([*cells[:-1], "yes" if row % 3 else "no"]))
    return lines


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("second", [["aa", "bb", "y"], ["cc", "dd", "ee", "z"]], ids=["same", "other"])
@pytest.mark.parametrize(
    ("sizes", "separator", "between"),
    [
        ((10, 10), " ", ["", "Test data"]),
        ((150, 10), " ", [""]),
        ((150, 10), ",", [""]),
        ((10, 2500), "\t", ["", "Test data"]),
        ((2500, 10), ",", [",,"]),
    ],
)
def test_a_second_table_is_found_however_far_down(sizes, separator, between, second, numeric):
    upper = made_up(["aa", "bb", "y"], sizes[0], separator, numeric=numeric)
    lower = made_up(second, sizes[1], separator, numeric=numeric)
    text = "\n".join([*upper, *between, *lower])
    assert choices(dt.load, text)[:2] == [{"part": 1}, {"part": 2}]
    for part, lines in enumerate((upper, lower), start=1):
        assert cells(dt.load(text, part=part)) == cells(dt.load("\n".join(lines)))


def test_a_cell_below_skipped_lines_is_named_by_its_line_in_the_file():
    lower = ["size,z", "1.5,p", "2.5,q", "4.5,p", "7.5,q", "3.5,p"]
    text = "\n".join([*made_up(["aa", "bb", "y"], 150, ",", numeric=False), "", *lower, "2.O,q"])
    with pytest.raises(dt.TableError, match="row 159"):
        dt.load(text, skip=range(1, 153))


@pytest.mark.parametrize("rows", [20, 2500])
def test_a_long_preamble_may_be_skipped(rows):
    table = made_up(["aa", "bb", "y"], rows, ",", numeric=True)
    preamble = [f"setting {line},{line},on" for line in range(120)]
    assert cells(dt.load("\n".join([*preamble, *table]), skip=range(1, 121))) == cells(
        dt.load("\n".join(table))
    )


def test_a_long_table_with_blank_lines_is_one_table():
    table = made_up(["aa", "bb", "y"], 2500, ",", numeric=False)
    assert cells(dt.load("\n\n".join(table))) == cells(dt.load("\n".join(table)))


@pytest.mark.parametrize("rows", [20, 400, 2500])
@pytest.mark.parametrize("numeric", [False, True])
def test_a_caption_may_stand_below_a_table_of_any_length(rows, numeric):
    table = made_up(["aa", "bb", "y"], rows, ",", numeric=numeric)
    captioned = [*table, "Table 1: Buyers, by city"]
    assert cells(dt.load("\n".join(captioned))) == cells(dt.load("\n".join(table)))


@pytest.mark.parametrize("rows", [20, 1999, 2000, 2500])
def test_a_line_of_kinds_may_stand_in_a_table_of_any_length(rows):
    header, *body = made_up(["aa", "bb", "y"], rows, ",", numeric=True)
    data = dt.load("\n".join([header, "continuous,continuous,class", *body]))
    assert cells(data)["aa"] == [float(row.split(",")[0]) for row in body]
