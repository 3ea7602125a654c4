"""After "Edit as read" with no edit, the solver has the same table and the same solution."""

import json

import pandas as pd
import pytest

import dtnotes as dt
from dtnotes._api.dataset import table_of
from dtnotes._panels.page.homework import Homework
from dtnotes._panels.solver import Solver
from dtnotes._panels.solver.settings import SolverSettings
from dtnotes._tables import BUILT_IN
from dtnotes._tables.loading import Upload
from tests.helpers import CASES, ROOT, quietly

HOMEWORK = ROOT / "tests" / "homework"
FILES = [
    *(HOMEWORK / name for name in json.loads((HOMEWORK / "expected.json").read_bytes())),
    *(ROOT / "tests" / "defaults").glob("*.arff"),
    *(ROOT / "tests" / "defaults").glob("*.tab"),
    *(
        CASES / name
        for name in ("excel_mixed.xlsx", "zh_title_merged.xlsx", "zh_gbk.csv", "leading_zeros.csv")
    ),
]
TIED = """@relation walks
@attribute sky {sunny, foggy, 'light rain'}
@attribute wind {3, 1, 2}
@attribute walk {yes, no}
@data
sunny,1,yes,{2}
sunny,1,no,{2}
'light rain',3,no
'light rain',?,no
sunny,2,?
"""


def press(solver, key):
    solver.use(key, None)


def facts(solver):
    """The table and its solution, through their public faces."""
    solution = solver._outcome.solution
    assert solution is not None, solver._outcome.refusal
    data = solution.tables.whole
    table = table_of(data)
    columns = [*table.columns, table.outcome, *filter(None, table.tallies())]
    return {
        "columns": [(str(each.name), each.kind, list(map(str, each.values))) for each in columns],
        "cells": data.frame.rename_axis(None).to_csv(),
        "tallies": [each.cells.tolist() for each in table.tallies() if each],
        "task": table.task,
        "to classify": [(row.label, dict(row.cells)) for row in table.to_classify],
        "tree": str(solution.final),
    }


def edited(source, **settings):
    """The solver after the button, once it is known to have changed nothing."""
    solver = Solver(source, SolverSettings(settings))
    while solver._outcome.question is not None:
        press(solver, "choice-0")
    before = facts(solver)
    press(solver, "edit")
    assert solver._text.count("\n") > 2
    assert facts(solver) == before
    return solver


@pytest.mark.parametrize("path", sorted(FILES), ids=lambda path: path.name)
def test_a_file_of_any_format(path):
    edited(path)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_table_of_the_course(name):
    edited(name, max_depth=2)


def test_a_declared_order_still_settles_a_tie_and_an_unused_value_stays():
    solver = edited(Upload(TIED.encode(), "walks.arff"), root="sky")
    tree = solver._outcome.solution.final
    assert list(tree.predict({"sky": "sunny", "wind": 1})) == ["yes"]  # 2 against 2, and declared first
    assert "@attribute sky {sunny, foggy, 'light rain'}" in solver._text


@pytest.mark.parametrize("name", ["loan", "class_columns", "regression"])
def test_the_link_to_an_edited_table_gives_the_same_solution(name):
    page = Homework(f"table={name}")
    before = facts(page)
    press(page, "edit")
    assert f"table={name}" not in page.fragment()
    assert facts(Homework(page.fragment())) == before


def test_a_plain_table_stays_plain():
    solver = edited("sky\twalk\nsun\tyes\nrain\tno\nsun\tyes\n")
    assert solver._text == "sky,walk\nsun,yes\nrain,no\nsun,yes\n"
    assert solver._settings.values == {}


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("sky,walk\nsun,yes\nrain,no\nsun,no\nfog,yes\nsun,no\n", {"skip": ["4"]}),
        ("pay;buys\n1.500;no\n2.250;yes\n1.750;no\n", {}),
        ("km;buys\n1,125;no\n2,250;yes\n1,750;no\n", {"decimal": ","}),
        (",sky,walk\nb,sun,yes\na,rain,no\nc,sun,yes\n", {}),
        ("size,buys\nbig,no\nsmall,yes\nmid,no\n", {"ordered": {"size": ["small", "mid", "big"]}}),
        (TIED, {"numeric": ["wind"], "algorithm": "cart"}),
        (TIED, {"target": "wind", "ignore": ["walk"]}),
    ],
)
def test_options_that_are_in_force(text, settings):
    edited(Upload(text.encode(), "table"), **settings)


def test_a_role_that_the_student_has_overruled_stays_overruled():
    text = "note\tsky\twalk\nd\td\td\nignore\t\tclass\np\tsun\tyes\nq\tsun\tno\np\train\tyes\n"
    solver = edited(text, categorical=["note"])
    assert table_of(solver._outcome.solution.tables.whole).features == ["note", "sky"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: dt.load("loan").where({"owns_house": "no"}),
        lambda: dt.load("loan", ordered={"age": ["young", "middle", "old"]}),
        lambda: dt.load("sky,walk\nsun,yes\nrain,no\nsun,yes\nfog,no\n").rows([4, 2, 1]),
        lambda: dt.load("sky,walk\nsun,yes\nrain,?\nrain,no\nsun,yes\n"),
        lambda: quietly(HOMEWORK / "class_columns.csv", count=["no", "yes"]),
        lambda: dt.load(TIED),
        lambda: pd.DataFrame(
            {
                "size": pd.Categorical(["big", "small", "big"], ["small", "big"]),
                "km": [1.5, None, 3],
                "buys": [True, False, True],
            },
            index=["c", "a", "b"],
        ),
    ],
    ids=["subset", "ordered", "picked", "to classify", "counts", "weights", "frame"],
)
def test_a_table_from_python(make):
    edited(make())


def test_a_table_that_no_text_can_hold_is_left_as_it_is():
    rows = [["x", "y"], *([x, x % 3] for x in range(9)), [9, 0.5]]
    solver = Solver(dt.load(rows).rows(range(1, 10)))  # alone, these would be three classes
    before = facts(solver)
    press(solver, "edit")
    assert "cannot be edited here" in str(solver._outcome.messages[-1])
    assert facts(solver) == before
