"""The panels of the web pages, run in this Python."""

import base64
import json
import re
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dtnotes as dt
from dtnotes._panels.page.exercise import Exercise
from dtnotes._panels.page.homework import Homework
from dtnotes._panels.page.practice import Practice
from dtnotes._panels.page.session import Session, opening
from dtnotes._panels.solver import Solver
from dtnotes._solution import ALGORITHMS, PARAMETERS
from dtnotes._tables.loading import Upload

WALKS = "sky,wind,walk\nsun,calm,yes\nsun,gale,yes\nrain,calm,no\nrain,gale,no\nfog,calm,yes\nfog,gale,no\n"


def note(panel, name):
    element = panel.screen.elements().get(name)
    return "" if element is None else element.html


def choose(panel, name, words):
    panel.use(name, list(panel.screen.elements()[name].options).index(words))


def judged(panel, answer):
    panel.use("answer", answer)
    panel.use("check")
    return re.search(r'data-correct="(\w+)" data-mistake="(\w*)"', note(panel, "verdict")).groups()


@pytest.mark.parametrize(
    "fragment",
    [
        urlencode({"table": WALKS, "algorithm": "C4.5", "min-leaf": "1", "ignore": "wind"}),
        "table=loan&algorithm=j48&unpruned&notation=zhou&brief",
        "table=watermelon&prune=reduced-error&validation-rows=4,5,8&validation-rows=9,11",
        "table=loan&prune=reduced_error&validation=loan&ignore=age,credit",
        "table=loan&" + urlencode({"tree": '{"has_job": {"yes": "yes", "no": "no"}}'}),
    ],
)
def test_a_link_opens_solved_and_the_page_writes_one_that_opens_the_same(fragment):
    first = Homework(fragment)
    assert "left out" not in note(first, "messages")
    assert note(first, "solution")
    assert note(Homework(first.fragment()), "solution") == note(first, "solution")
    assert note(Homework(fragment.partition("&")[0]), "solution") != note(first, "solution")


def test_the_tree_and_the_predictions_come_before_the_working():
    solution = note(Homework(urlencode({"table": WALKS + "fog,calm,?\n"})), "solution")
    assert re.findall('<h2 id="(.*?)"', solution) == ["tree", "questions", "table", "growing", "rules"]


@pytest.mark.parametrize(
    ("algorithm", "said"), [("vote", "needs no table"), ("given_ensemble", "If the question has a table")]
)
def test_a_question_with_no_table_says_so_and_has_no_controls_for_one(algorithm, said):
    panel = Homework(f"algorithm={algorithm}")
    elements = panel.screen.elements()
    assert (elements["table"].text, said in elements["table"].placeholder) == ("", True)
    assert "target" not in elements
    panel.use("table", WALKS)
    assert ("target" in panel.screen.elements()) == (algorithm == "given_ensemble")


def test_what_a_link_gets_wrong_is_named_as_text():
    said = note(Homework("table=loan&algorithm=c46&trees=3&%3Cb%3E=1"), "messages")
    assert [each for each in ("algorithm=c46", "--trees", "&lt;b&gt;=1") if each not in said] == []
    damaged = Homework("table=%E5%A4")
    assert "damaged" in note(damaged, "messages")
    assert not note(damaged, "solution")


def test_a_link_cannot_name_a_file(tmp_path):
    (file := tmp_path / "walks.csv").write_text(WALKS, encoding="utf-8")
    assert not note(Homework(urlencode({"table": file})), "solution")
    assert "fog" not in str(Homework(urlencode({"table": "loan", "validation": file})).screen)


@given(
    st.dictionaries(
        st.sampled_from(list(PARAMETERS)),
        st.sampled_from(["", "1", "-1", "sky", "gini", "cart", "1/0", "<b>", "pessimistic", "{", "\0"]),
        max_size=3,
    )
)
def test_any_link_gives_a_solution_or_a_message(flags):
    page = Homework(urlencode({"table": WALKS, **flags}))
    assert note(page, "solution") or note(page, "messages")
    assert "<b>" not in note(page, "solution") + note(page, "messages")


def test_a_table_too_large_is_refused_however_it_comes():
    large = "a,b\n" + "x,y\n" * 250_000
    pasted, uploaded = Homework(), Homework()
    pasted.use("table", large)
    uploaded.use("upload", Upload(large.encode(), "large.csv"))
    for page in (pasted, uploaded, Homework(urlencode({"table": large}))):
        assert "up to 1 MB" in note(page, "messages")
        assert (note(page, "solution"), page.fragment()) == ("", None)
    assert "up to 1 MB" in note(Practice(urlencode({"table": large})), "messages")


def test_ones_own_numbers_and_tree_are_checked():
    """Li Hang's examples 5.2 to 5.4."""
    page = Homework("table=loan&view=check")
    assert not note(page, "solution")
    choose(page, "own-feature", "owns_house")
    assert judged(page, "0.420") == ("True", "")
    assert judged(page, "0.551") == ("False", "conditional_entropy")
    assert "owns_house" not in "".join(page.screen.elements()["own-rows"].options)
    choose(page, "own-rows", "a lower node (shows the splits)")
    choose(page, "own-rows", "owns_house = no")
    choose(page, "own-feature", "has_job")
    assert "data-correct" not in note(page, "verdict")
    assert judged(page, "0.918") == ("True", "")

    choose(page, "own-quantity", "a Gini index")
    choose(page, "own-rows", "all the rows")
    choose(page, "own-feature", "credit")
    page.use("own-cut", "fair")
    assert judged(page, "0.32") == ("True", "")

    choose(page, "own-quantity", "the whole tree")
    assert page.screen.elements()["answer"].text == ""
    tree = "{'owns_house': {'yes': 'yes', 'no': {'has_job': {'yes': 'yes', 'no': 'no'}}}}"
    assert judged(page, tree) == ("True", "")
    assert judged(page, tree[:-1]) == ("False", "unreadable")


def test_a_round_is_checked():
    """Li Hang's example 8.1: α₂ = 0.6496, from rounded weights."""
    page = Homework("table=adaboost&algorithm=adaboost&rounds=3&view=check")
    choose(page, "own-round", "2")
    assert judged(page, "0.6496") == ("True", "")
    assert judged(page, "[1/22, 1/22, 1/22, 1/6, 1/6, 1/6, 7/66, 7/66, 7/66, 1/22]") == ("True", "")


@pytest.mark.parametrize(
    ("fragment", "right", "wrong", "mistake"),
    [
        ("right=0,1,1,1", "[1/2, 1/6, 1/6, 1/6]", "1.099", "no_half"),
        ("outputs=0.1,0.6,0.7", "for", "against", "mean_for_majority"),
        ("trees=3&tree-error=0.4", "0.352", "0.288", "one_term"),
        (
            "given-trees=x < 2: a; x >= 2: b%0Ax < 5: a; x >= 5: b&weights=2,1&predict=x=3",
            "b",
            "a",
            "unweighted",
        ),
    ],
)
def test_given_parts_open_from_a_link_and_are_checked(fragment, right, wrong, mistake):
    fragment = f"table=&{fragment}"
    assert note(Homework(Homework(fragment).fragment()), "solution")
    page = Homework(f"{fragment}&view=check")
    assert judged(page, right) == ("True", "")
    assert judged(page, wrong) == ("False", mistake)


def test_a_proximity_is_checked():
    trees = "table=&given-trees=x < 2: a; x >= 2: b%0Ax < 5: a; x >= 5: b&view=check"
    assert "Give a row" in note(Homework(trees), "nothing-asked")
    page = Homework(f"{trees}&predict=x=1;x=3")
    choose(page, "own-quantity", "a proximity")
    assert judged(page, "1/2") == ("True", "")


@pytest.mark.parametrize(
    ("flags", "answer"),
    [
        ({"tree": "sea = warm: yes\nsea = cold: no"}, "{'sea': {'cold': 'no', 'warm': 'yes'}}"),
        ({"right": "1,1,1,0"}, "0.5 * ln(3)"),
        ({"tree-error": "0.2", "trees": "3"}, "3 * 0.2^2 * 0.8 + 0.2^3"),
    ],
)
def test_a_question_with_no_table_opens_from_a_link_and_is_checked(flags, answer):
    page = Homework(urlencode(flags))
    assert not note(page, "messages")
    assert note(page, "solution")
    assert "sunny" not in note(page, "solution")
    assert note(Homework(page.fragment()), "solution") == note(page, "solution")
    choose(page, "view", "Check my answer")
    assert judged(page, answer) == ("True", "")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_everything_that_is_on_offer_to_check_gets_a_verdict(algorithm):
    tree = "sky = sun: yes; sky = rain: no; sky = fog: no"
    given = {"given_tree": {"tree": tree.replace("; ", "\n")}, "given_ensemble": {"given-trees": tree}}
    given |= {"adaboost_round": {"right": "75%"}, "vote": {"outputs": "yes, no, no"}}
    given |= {"majority_error": {"tree-error": "0.2"}}
    flags = {"algorithm": algorithm, "trees": 3, "rounds": 2, **given.get(algorithm, {})}
    page = Homework(urlencode({"table": WALKS, "view": "check", **flags}))
    for position in range(len(page.screen.elements()["own-quantity"].options)):
        page.use("own-quantity", position)
        assert judged(page, "77.7")[0] == "False"


def test_the_quizs_link_opens_the_problem_on_show():
    quiz = Practice("seed=5")
    for _ in range(3):
        quiz.use("next")
    again = Practice(quiz.fragment())
    assert again.screen.view.steps[1:] == quiz.screen.view.steps[1:]
    quiz.use("next")
    again.use("next")
    assert again.fragment() == quiz.fragment()
    assert "usual quiz" in note(Practice("kind=astrology"), "messages")


def test_after_a_stop_what_was_typed_is_back_and_nothing_is_grown_until_asked():
    session, uses = Session(), [["table", WALKS], ["max_depth", "1"]]
    held = session.answer(json.dumps({"panel": 0, "opening": opening(Homework), "uses": uses, "held": True}))
    assert "Stopped." in held
    assert json.loads(held)["fragment"].endswith("&max-depth=1")
    assert "solution-title" in session.answer(json.dumps({"panel": 0, "uses": [["solve", None]]}))


def test_an_upload_comes_as_base_64():
    upload = {"name": "walks.csv", "content": base64.b64encode(WALKS.encode()).decode()}
    request = {"panel": 0, "opening": opening(Homework), "uses": [["upload", upload]]}
    assert "sky = fog" in Session().answer(json.dumps(request))


def test_an_exercise_keeps_the_slips_of_its_alpha():
    alpha = dt.adaboost(dt.load("adaboost"), rounds=1).weights[0]
    uses = [["answer", "0.847"], ["check", None]]
    reply = Session().answer(json.dumps({"panel": 0, "opening": opening(Exercise, alpha, {}), "uses": uses}))
    assert "no_half" in reply


def test_j48_can_be_left_unpruned():
    solver = Solver("loan")
    choose(solver, "algorithm", "J48")
    solver.use("unpruned", True)
    assert solver.screen.elements()["unpruned"].ticked
