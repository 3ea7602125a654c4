"""`dtnotes solve` for a tree that has no training rows, and for test rows."""

import re

import pytest

import dtnotes as dt
from dtnotes._solution import FORMATS
from tests.solution.support import printed, rerun, run, written

OUTLINE = """sky = rainy: no (1 yes, 4 no)
sky = sunny, cloudy
    pay < 80K: no (1 yes, 2 no)
    pay >= 80K: yes (5 yes, 0 no)
"""
# As a leaf the sunny node says yes, which is right about rows 1 and 2. Its subtree is wrong about row 1.
ROWS = "sky,pay,walk\nsunny,70K,yes\ncloudy,90K,yes\nrainy,90K,no\nrainy,10K,no\n"


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "tree.txt").write_text(OUTLINE)
    return tmp_path / "tree.txt"


def check_reruns(notebook):
    pairs, variables = rerun(notebook)
    assert [shown for shown, _ in pairs] == [stored for _, stored in pairs]
    return variables


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_has_the_counted_score_and_the_answers(suffix, tree):
    rows = ["--predict", "sky=cloudy, pay=85,000", "--predict", "sky=rainy"]
    text = written(tree.with_name(f"out{suffix}"), "--tree", tree, *rows)
    assert "The score on the rows that the leaves count" in text
    assert "So class is" in text
    if suffix == ".txt":
        assert "11/13" in text
        assert re.search(r"\(1\) +cloudy +85,000 +yes\n\(2\) +rainy +no\n", text)
    if suffix == ".ipynb":
        assert check_reruns(text)["tree"].leaves == 3


def test_a_saved_tree_keeps_its_counts(tmp_path):
    dt.id3(dt.load("employees")).save(tmp_path / "tree.json")
    text = written(tmp_path / "out.ipynb", "--tree", tmp_path / "tree.json", "--prune", "loss", "--alpha", 2)
    assert check_reruns(text)["tree"].leaves == 2


@pytest.mark.parametrize("flags", [["--validation", "-"], ["-", "--validation-rows", "1-4"]])
def test_counts_at_the_leaves_and_a_table_to_prune_by(flags, tree):
    out = tree.with_name("out.ipynb")
    run(*flags, "--tree", tree, "--prune", "reduced_error", "-o", out, input=ROWS)
    pruned = check_reruns(out.read_text(encoding="utf-8"))["tree"]
    assert pruned.to_nested() == {"sky": {"rainy": "no", ("sunny", "cloudy"): "yes"}}


def test_a_table_of_test_rows_alone(tree):
    text = printed("-", "--tree", tree, "--test-rows", "1-4", input=ROWS)
    assert "3/4" in text.partition("The score on the test rows")[2]


def test_a_grown_tree_is_scored_on_test_rows_and_asked_about_a_row(tmp_path):
    flags = ["--test-rows", "11-14", "--validation-rows", "9-10", "--predict", "Outlook=Overcast"]
    text = written(tmp_path / "out.ipynb", "play_tennis", *flags, "--prune", "reduced_error")
    variables = check_reruns(text)
    assert [len(variables[name]) for name in ("data", "validation", "test")] == [8, 2, 4]
    assert "tree.evaluate(test)" in text
    assert "tree.why({'Outlook': 'Overcast'})" in text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--target", "walk"], "--target needs a table"),
        (["--test-rows", "1"], "--test-rows needs a table"),
        (["--max-depth", "1"], "--max-depth"),
        (["--algorithm", "id3"], "--tree"),
        (["--predict", "sunny"], "sky=sunny"),
    ],
)
def test_what_cannot_apply_is_refused(flags, words, tree):
    result = run("--tree", tree, *flags)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_a_learner_needs_some_rows():
    assert "--test-rows names every row" in run("loan", "--test-rows", "1-15").stderr
    assert "Give a table" in run().stderr


@pytest.mark.parametrize("missing", ["999", "age=999"])
def test_a_notebook_takes_the_same_cells_for_gaps_in_a_row_to_predict(missing, tmp_path):
    table = tmp_path / "ages.csv"
    table.write_text("age,y\n20,no\n25,no\n25,no\n30,no\n60,yes\n65,yes\n999,no\n", encoding="utf-8")
    flags = ["--algorithm", "c45", "--missing", missing, "--predict", "age=999"]
    tree = check_reruns(written(tmp_path / "out.ipynb", table, *flags))["tree"]
    # Four of the six known ages are low. As a number, 999 would go with the two that say yes.
    assert tree.predict({"age": 999}).item() == "no"
