"""The calls, examples, limits and links in docs/."""

import doctest
import json
import pickle
import re
import textwrap
from fractions import Fraction

import pandas as pd
import pytest

import dtnotes as dt
from dtnotes._api import counts as _counts
from dtnotes._engine import criteria, j48, matrix, settings, subsets
from dtnotes._messages.text import _area
from dtnotes._model import training
from dtnotes._panels.solver.words import choice_of
from dtnotes._working import comparison, equations, explanation, links, options, pruning
from dtnotes._working.rules import MOST_RULES

from .helpers import ROOT
from .model.test_saving import KINDS, LATER, fixture, places
from .reading import check_lines, prose

PAGES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("docs/*.md"))}
CONVENTIONS = PAGES["conventions"]
SAVED = PAGES["saved-trees"]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if "```pycon" in page])
def test_the_examples_give_what_they_show(name, tmp_path, monkeypatch):
    page = PAGES[name]
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, "page", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (results.failed, results.attempted > 3) == (0, True)


def anchors(path):
    """The ids that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_leads_to_a_file_and_a_heading():
    """Building the book finds these too, but takes minutes."""
    broken = []
    for source in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = re.sub(r"<!-- web:.*?-->", "", source.read_text(encoding="utf-8"))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = source.parent / name if name else source
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{source.name}: {name}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("call", sorted(set(re.findall(r"`((?:dt|tree)\.\w+\(.*?)`", CONVENTIONS))))
def test_each_call_runs_and_shows_its_working(call):
    data, validation = dt.load("loan").split()
    result = eval(call, {"dt": dt, "data": data, "validation": validation, "tree": dt.id3(data)})
    if isinstance(result, pd.DataFrame):
        assert {"alpha", "cost"} <= set(result)
    elif isinstance(result, dt.Tree):
        assert re.search("Node D: the root|Result", str(result.explain()))
    else:
        row = next(line for line in CONVENTIONS.splitlines() if f"`{call}`" in line)
        assert re.match(r".*?\)", repr(result))[0] == re.sub(r"[\\*]", "", row.split(" | ")[1])


def short(number):
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{number:.0e}")


@pytest.mark.parametrize(
    "statement",
    [
        f"a regression, every subset of up to {subsets.FEW_VALUES} values",
        f"above 1, every subset of up to {subsets.MOST_VALUES} values",
        f"within {short(settings.TOLERANCE)} per row",
        f"within {short(j48.TOLERANCE)}, as in Weka",
        f"a regression of over {matrix.EXACT_REGRESSION_ROWS:,} rows",
        f"may have {training.MOST_CLASSES:,} classes",
        f"targets within ±{short(training.LARGEST_TARGET)}.",
        f"may come to {short(_counts._LARGEST_TOTAL)} in all",
        f"{explanation.WHOLE_TREE} splits and {explanation.MOST_NODES} nodes",
        f"for {comparison.WORKED_IN_FULL} features",
        f" {options.LISTED_IN_FULL} two-way splits",
        f" {equations.MOST_TERMS} branches",
        f" {pruning.MOST_NODES} nodes of a pruning",
        f" {links.MOST_STEPS} steps",
        f" {MOST_RULES} rules",
    ],
)
def test_the_limits_stated_are_the_codes(statement):
    assert statement in CONVENTIONS.replace("\n", " ")


@pytest.mark.parametrize(
    ("values", "classes", "remark"),
    [
        (5, "xy", "There are 15 ways to divide"),
        (6, "xy", "The best of all subsets is always one of the 5 cuts"),
        (12, "xyz", "There are 2047 ways to divide"),
        (13, "xyz", "This can miss the best subset"),
    ],
)
def test_the_working_says_how_subsets_were_searched(values, classes, remark):
    data = pd.DataFrame({"A": [f"v{n}" for n in range(values)] * 2, "y": list(classes * 13)[:values] * 2})
    assert remark in prose(dt.cart(data, max_depth=1).explain([]))


def test_the_file_shown_is_a_tree(tmp_path):
    (text,) = blocks(SAVED, "json")
    (tmp_path / "tree.json").write_text(text, encoding="utf-8")
    assert dt.load_tree(tmp_path / "tree.json").to_dict()["nodes"] == json.loads(text)["nodes"]


def test_every_key_that_is_written_is_described():
    keys = {key for kind in KINDS | LATER for _, key, _ in places(fixture(kind)) if isinstance(key, str)}
    assert {key for key in keys if f"`{key}`" not in SAVED} == set()


def test_the_recipe_for_a_criterion_is_enough(monkeypatch):
    page = PAGES["development"]
    names = dict(vars(criteria))
    exec(textwrap.dedent(blocks(page, "python")[0]), names)
    for table in (criteria.CRITERIA, criteria.NAMED):
        monkeypatch.setitem(table, "cubic", names["CUBIC"])
    for name in re.findall(r"`(cubic_\w+)`", page):
        monkeypatch.setitem(_area("en", "criteria"), name, "cubic")
    loans = dt.load("loan")
    # 1 − (6³ + 9³)/15³ before, and 9/15 · (1 − (6³ + 3³)/9³) after.
    assert dt.impurity_decrease(loans, "owns_house", criterion="cubic") == Fraction(18, 25) - Fraction(2, 5)
    tree = dt.cart(dt.load("watermelon_missing"), criterion="cubic", max_depth=2)
    boosted = dt.adaboost(loans, rounds=2, criterion="cubic")
    for working in (
        tree.explain(),
        tree.importance(),
        tree.prune("cost_complexity", leaves=2).explain(),
        boosted.explain(),
    ):
        assert "cubic" in str(working)
    check_lines(dt.id3(loans, criterion="cubic").explain())
    assert str(pickle.loads(pickle.dumps(tree)).explain()) == str(tree.explain())
    assert dt.check(dt.impurity_decrease(loans, "owns_house", criterion="cubic"), 0.4).mistake == "remaining"
    assert str(choice_of("criterion", "cubic")) == "cubic"


def test_the_files_that_the_tour_names_exist():
    page = PAGES["development"]
    named = set(re.findall(r"`([\w/]+\.py)`", page)) - {"_tables/read/NAME.py"}
    present = [path.as_posix() for folder in ("dtnotes", "tests") for path in (ROOT / folder).rglob("*.py")]
    assert len(named) > 20
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in present)] == []
