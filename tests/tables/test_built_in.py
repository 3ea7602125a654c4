"""The tables that come with the course."""

import numpy as np
import pytest

from dtnotes._api.dataset import load
from dtnotes._messages import set_language
from dtnotes._support.files import DATA
from dtnotes._tables import BUILT_IN

from .support import kinds, values

# Features, and rows in each class, as their sources give them.
SHAPES = {
    "loan": (4, [6, 9]),
    "employees": (3, [5, 5]),
    "play_tennis": (4, [5, 9]),
    "buys_computer": (4, [5, 9]),
    "restaurant": (10, [6, 6]),
    "watermelon": (6, [9, 8]),
    "watermelon_numeric": (8, [9, 8]),
    "watermelon_missing": (6, [9, 8]),
    "regression": (1, [1] * 10),
    "votes": (16, [267, 168]),
    "penguins": (6, [152, 68, 124]),
    "iris": (4, [50, 50, 50]),
    "department_counts": (3, [113, 52]),
    "class_columns": (3, [100, 100]),
    "four_leaves": (1, [20, 10]),
    "hours_played": (4, [1, 1, 2, 1, 1, 1, 1, 1, 2, 1, 2]),
    "adaboost": (1, [4, 6]),
    "boosting": (1, [1] * 10),
    "dosage": (1, [1] * 4),
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_editions_agree_position_for_position(name):
    english, chinese = load(name), load(name, language="zh")
    assert (len(english.features), english.counts(english.features[0]).iloc[-1, :-1].tolist()) == SHAPES[name]
    assert english.classes == (["Yes", "No"] if name == "four_leaves" else sorted(english.classes))
    assert english.notes == chinese.notes == []
    assert list(english._table.labels) == list(chinese._table.labels)
    assert kinds(english) == kinds(chinese)
    assert "ordered" not in kinds(english)
    for one, other in zip(
        (*english._table.columns, english._table.outcome),
        (*chinese._table.columns, chinese._table.outcome),
        strict=True,
    ):
        np.testing.assert_array_equal(one.cells, other.cells)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_file_is_listed_and_credited(language):
    assert {path.stem for path in (DATA / language).iterdir()} == set(BUILT_IN)
    credits = (DATA / "README.md").read_text(encoding="utf-8")
    assert all(f"`{name}`" in credits for name in BUILT_IN)


def test_values_are_in_the_order_of_the_book():
    loans = load("loan")
    assert [values(loans, feature) for feature in loans.features] == [
        ("young", "middle", "old"),
        ("yes", "no"),
        ("yes", "no"),
        ("fair", "good", "excellent"),
    ]
    assert values(load("restaurant"), "Pat") == ("None", "Some", "Full")
    assert values(load("votes"), "crime") == ("yes", "no", "neither")


def test_the_edition_follows_the_language():
    set_language("zh")
    assert (load("loan").target, load("loan", language="en").target) == ("类别", "approved")


def test_the_gaps_in_penguins():
    assert load("penguins").frame.isna().sum().tolist() == [0, 2, 2, 2, 2, 11, 0]


def test_labels_can_be_made_a_feature():
    assert kinds(load("loan", index=False))[0] == "numeric"
    assert values(load("loan", categorical=["ID"]), "ID") == tuple(range(1, 16))
    assert values(load("play_tennis", index=False), "Day")[:2] == ("D1", "D2")


def test_the_class_order_can_be_declared():
    assert load("watermelon", language="zh", ordered={"好瓜": ["是", "否"]}).classes == ["是", "否"]
