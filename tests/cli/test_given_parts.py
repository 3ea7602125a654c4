"""Ensembles from given parts, in `dtnotes solve` and in the solver."""

import math

import pytest

import dtnotes as dt
from dtnotes._solution import ALGORITHMS
from dtnotes._solution.typed_parts import parsed_trees
from dtnotes.widgets import solver
from tests.api.test_given_ensembles import HEART, LI_HANG
from tests.cli.test_tree_alone import check_reruns
from tests.solution.support import printed, run, written
from tests.widgets.hands import choose
from tests.widgets.test_solver import page, paste

ONE_LINE_EACH = "x < 2.5: 1; x >= 2.5: -1\nx < 8.5 → 1; x ≥ 8.5 → -1\nx < 5.5: -1; x >= 5.5: 1\n"
ALPHAS = [0.4236, 0.6496, 0.7520]  # Li Hang's example 8.1
ROWS = ["--predict", "x=0", "--predict", "x=4"]


@pytest.mark.parametrize(
    "text",
    [
        ONE_LINE_EACH,
        ONE_LINE_EACH.replace("\n", "\r\n\r\n").replace("; ", "\r\n"),
        f"stumps = {LI_HANG}",
        ",\n".join(map(str, LI_HANG)),
    ],
)
def test_each_way_to_type_several_trees(text):
    model = dt.adaboost(dt.load("adaboost"), rounds=3, stumps=parsed_trees(text))
    assert model.weights == pytest.approx(ALPHAS, abs=1e-4)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("flags", "figures"),
    [
        (["--right", "0,1,1,1,1,1,1"], "1/12"),
        (["--right", "对=429，错=143"], "1/858"),
        (["--right", "75%"], "0.549"),
        (["--right", "right wrong right", "--weights", "1/2, 1/4, 1/4"], "1/3"),
        (["--outputs", "0.1 0.15 0.2 0.2 0.55 0.6 0.6 0.65 0.7 0.75"], "4.5/10 = 0.45"),
        (["--outputs", "+1,-1,-1,+1", "--weights", ".61,.53,.88,.34"], "−0.46"),
        (["--trees", "3", "--tree-error", "40%"], "0.288 + 0.064 = 0.352"),
        (["--given-trees", "-", "--weights", "0.42,0.65,0.75", *ROWS, "--proximity"], "2/3"),
        (["adaboost", "--given-trees", "-", "--weights", "0.42,0.65,0.75"], "10/10"),
        (["adaboost", "--stumps", "-", "--rounds", "3"], "0.752"),
    ],
)
def test_the_answer_is_printed_and_its_notebook_gives_the_same(flags, figures, language, tmp_path):
    assert figures in printed(*flags, "--language", language, input=ONE_LINE_EACH)
    if language == "en":
        run(*flags, "-o", tmp_path / "out.ipynb", input=ONE_LINE_EACH)
        check_reruns((tmp_path / "out.ipynb").read_text(encoding="utf-8"))


def test_a_rate_and_a_forests_own_features(tmp_path):
    flags = ["--algorithm", "adaboost", "--rounds", 1, "--rate", "1/2"]
    model = check_reruns(written(tmp_path / "rate.ipynb", "adaboost", *flags))["model"]
    assert model.weights == pytest.approx([math.log(7 / 3) / 4])

    flags = ["--algorithm", "forest", "--criterion", "entropy", "--samples", "1,2,2,5,5; 1,2,2,4,5"]
    flags += ["--features", "exercise,family", "--features", "smoker,obese", "--proximity"]
    text = " ".join(printed("-", *flags, input=HEART).split())
    assert "exercise = daily → low" in text
    assert "smoker = true → high" in text
    assert "1 1 0/2 2/2 0/2 0/2" in text.partition("The proximities")[2]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--algorithm", "vote"], "--outputs"),
        (["--algorithm", "given_ensemble"], "--given-trees"),
        (["--algorithm", "adaboost_round"], "--right"),
        (["--tree-error", "0.2"], "--trees"),
        (["--trees", "3", "--algorithm", "majority_error"], "--tree-error"),
        (["--right", "1,-1,1"], '"-1" is neither'),
        (["--right", "75"], "such as 75%"),
        (["--right", "0.75", "--weights", "1,2"], "each row"),
        (["--outputs", "0.1,O.6"], '"O.6"'),
        (["--outputs", "a,b", "--weights", "1"], "--weights must"),
        (["loan", "--outputs", "a,b"], "takes no table"),
        (["--stumps", "-"], "AdaBoost needs a table"),
        (["--given-trees", "-", "--proximity"], "two rows"),
        (["--tree", "-"], "--given-trees"),
        (["loan", "--proximity"], "forest, given_ensemble"),
        (["-", "--stumps", "-"], "standard input"),
    ],
)
def test_what_is_missing_or_cannot_apply_is_named(flags, words):
    result = run(*flags, input=ONE_LINE_EACH)
    assert result.exit_code == 2
    assert words in result.stderr


def test_the_file_of_stumps_is_not_written_over(tmp_path):
    (tmp_path / "stumps.txt").write_text(ONE_LINE_EACH, encoding="utf-8")
    result = run("adaboost", "--stumps", tmp_path / "stumps.txt", "-o", tmp_path / "stumps.txt")
    assert "is being read" in result.stderr


@pytest.mark.parametrize(
    ("table", "algorithm", "typed", "figures"),
    [
        (None, "adaboost_round", {"which rows are right": "right=429, wrong=143"}, "1/858"),
        (None, "vote", {"what each tree says": "a, b, b", "their weights": "3, 1, 1"}, "3 for a, 2 for b"),
        (None, "majority_error", {"trees": "3", "error of one tree": "0.4"}, "0.288"),
        ("", "given_ensemble", {"the trees": ONE_LINE_EACH, "rows to predict": "x=7"}, "2 for class 1"),
        ("a,b,y\nu,u,u\nv,u,v\nv,v,v", "given_ensemble", {"the trees": "a, b"}, "2/3"),
        ("x,y\n1,1\n3,1\n4,-1\n9,-1", "adaboost", {"only these stumps": ONE_LINE_EACH, "rounds": "1"}, "3/4"),
    ],
)
def test_the_solver_takes_each(table, algorithm, typed, figures):
    panel = solver()
    if table is not None:
        paste(panel, table)
    choose(panel, "algorithm", str(ALGORITHMS[algorithm].title))
    for label, text in typed.items():
        choose(panel, label, text)
    assert figures in " ".join([page(panel).text, *page(panel).cells])
    assert "cannot be solved" not in page(panel).text


def test_a_saved_tree_may_come_from_standard_input(tmp_path):
    dt.id3(dt.load("loan")).save(saved := tmp_path / "tree.json")
    piped = printed("loan", "--tree", "-", input=saved.read_bytes())
    assert "owns_house = yes" in piped
    assert piped == printed("loan", "--tree", saved)
