"""Lines that stand for several rows, and rows with weights."""

import pandas as pd
import pytest

import dtnotes as dt
from dtnotes._api.dataset import table_of

COUNTED = "sky,n,walk\nsun,3,yes\nrain,1000000000,no\nsun,2,no\nfog,0,maybe\n"


def test_a_line_stands_for_its_count():
    data = dt.load(COUNTED, count="n")
    assert (len(data), data.features, data.classes) == (1_000_000_005, ["sky"], ["no", "yes"])
    assert data.counts("sky").loc["sun"].tolist() == [2, 3, 5]
    assert len(data.where({"sky": "sun"})) == 5
    assert data.frame.to_dict("list") == {
        "sky": ["sun", "rain", "sun"],
        "n": [3, 10**9, 2],
        "walk": ["yes", "no", "no"],
    }
    assert "1000000000" in repr(data)
    assert len(dt.load(data, target="sky")) == len(dt.load(data.frame, count="n")) == len(data)


def test_a_column_of_counts_for_each_class():
    data = dt.load("sky,yes,no\nsun,3,2\nrain,0,4\nfog,0,0\n", count=["yes", "no"])
    assert (len(data), data.target, data.classes) == (9, "class", ["yes", "no"])
    assert data.counts("sky").values.tolist() == [[0, 4, 4], [3, 2, 5], [3, 6, 9]]


def test_weights_may_be_fractions():
    data = dt.load("x,y,w\n1,a,1/6\n2,b,0.5\n3,a,1 / 3\n", weight="w", index=False)
    assert (len(data), data.features, data.target) == (3, ["x"], "y")
    assert table_of(data).weight.tolist() == [1 / 6, 1 / 2, 1 / 3]
    assert "1/6" in repr(data)


@pytest.mark.parametrize(
    ("option", "cell"),
    [*(("count", cell) for cell in ("2.5", "-1", "many", "", "inf")), ("weight", "0"), ("weight", "1/0")],
)
def test_a_bad_count_or_weight_is_pointed_out(option, cell):
    with pytest.raises(dt.TableError, match=f'row 3, column "n": a {option} must be .*"{cell}"'):
        dt.load(f"sky,n,walk\nsun,3,yes\nrain,{cell},no\n", **{option: "n"})


@pytest.mark.parametrize(("cell", "complaint"), [(0, "every count is 0"), (10**16, "limit")])
def test_counts_that_add_up_to_nothing_or_too_much(cell, complaint):
    with pytest.raises(dt.TableError, match=complaint):
        dt.load(pd.DataFrame({"sky": ["sun"], "n": [cell], "walk": ["yes"]}), count="n")


def test_a_column_has_one_role():
    with pytest.raises(dt.TableError, match="both"):
        dt.load(COUNTED, count="n", target="n")


def test_the_margins_of_a_table_of_counts():
    text = "sky,yes,no,Total\nsun,3,2,5\nrain,1,4,5\n"
    assert dt.load(text, count=["yes", "no"]).features == ["sky"]
    assert len(dt.load(text + "Total,4,6,10\n", count=["yes", "no"])) == 10
