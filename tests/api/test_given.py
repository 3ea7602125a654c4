"""Trees that are given as nested dicts, and a root that is given."""

import json
import pickle
from fractions import Fraction

import pandas as pd
import pytest
from hypothesis import given

import dtnotes as dt
from dtnotes._messages import speaking
from tests.helpers import quietly
from tests.reading import check_lines, every_format, paths, prose
from tests.strategies import pruned_trees

TENNIS, NUMBERS = dt.load("play_tennis"), dt.load("regression")
WIND = {"Wind": {"Weak": "Yes", "Strong": "No"}}


@given(pruned_trees())
def test_a_tree_given_back_is_the_same_tree(pruned):
    tree, data = pruned
    again = dt.given_tree(tree.to_nested(), data)
    assert again.to_nested() == tree.to_nested()
    assert again.predict(data).tolist() == pytest.approx(tree.predict(data).tolist())
    counts = [[node["weight"] for node in each.to_dict()["nodes"]] for each in (tree, again)]
    assert counts[0] == pytest.approx(counts[1])


def test_a_leaf_keeps_its_label_against_its_rows_and_none_takes_the_majority():
    tree = dt.given_tree({"Outlook": {"Overcast": "No", "Sunny": None, "Rain": WIND}}, TENNIS)
    assert tree.to_nested() == {"Outlook": {"Overcast": "No", "Sunny": "No", "Rain": WIND}}
    assert tree.score(TENNIS) == (0 + 3 + 5) / 14
    assert tree.rules().frame["accuracy"].tolist() == [0, 3 / 5, 1, 1]
    assert tree.predict_proba({"Outlook": "Overcast"}).to_dict("records") == [{"No": 1, "Yes": 0}]
    assert "was given its label" in prose(tree.why({"Outlook": "Overcast"}))
    # With no Outlook: 4/14 wholly No, 5/14 three fifths No, and 5/14 Yes for the weak wind.
    assert tree.predict_proba({"Outlook": None, "Wind": "Weak"})["No"].item() == pytest.approx(1 / 2)


def test_a_label_that_settles_a_tie_holds_beside_rows_with_gaps():
    tree = dt.given_tree({"Wind": {"Weak": "Yes", "Strong": "Yes"}}, TENNIS)  # Strong is 3 : 3
    assert tree.predict([{"Wind": "Strong"}, {"Wind": None}]).tolist() == ["Yes", "Yes"]


def test_pruning_counts_the_errors_of_the_labels_that_were_given():
    tree = dt.given_tree({"Outlook": {"Overcast": "No", "Sunny": "No", "Rain": WIND}}, TENNIS)
    assert "4 + 2 + 0 + 0 + 4·0.5 = 8" in prose(tree.prune("penalty").explain())
    assert tree.prune("penalty").to_nested() == "Yes"
    assert tree.pruning_path(cost="error").to_numpy().tolist() == [[0, 1, pytest.approx(5 / 14)]]


def test_subtrees_with_no_rows():
    hot = {"Temperature": {"Hot": WIND, "Mild": "No", "Cool": None}}
    tree = dt.given_tree({"Outlook": {"Rain": hot, ("Sunny", "Overcast"): "Yes"}}, TENNIS)
    rows = [{"Outlook": "Rain", "Temperature": "Hot", "Wind": wind} for wind in ("Weak", "Strong")]
    assert tree.predict(rows).tolist() == ["Yes", "No"]
    assert tree.predict_proba(rows[0] | {"Wind": None}).sum(axis=1).item() == pytest.approx(1)
    working = [tree.explain(), tree.rules(), tree.importance(), tree.why(rows[1])]
    working += [tree.explain(path) for _, path in paths(tree)]
    working += [tree.prune(way).explain() for way in ("pep", "penalty", "pessimistic")]
    working += [tree.prune(way, alpha=0.01).explain() for way in ("loss", "cost_complexity")]
    assert check_lines(tree.explain()) is not None
    for each in working:
        assert all("nan" not in text for text in every_format(each))
    assert tree.plot(histograms=True, absent=True).texts


def test_a_rule_keeps_what_an_earlier_test_ruled_out():
    again = {"Outlook": {("Sunny", "Overcast"): "No", "Rain": "Yes"}}
    tree = dt.given_tree({"Outlook": {("Sunny", "Rain"): again, "Overcast": "Yes"}}, TENNIS)
    assert tree.rules().frame["conditions"][1] == "Outlook = Sunny"


def test_the_working_sets_a_split_beside_the_best():
    text = prose(dt.given_tree(WIND, TENNIS).explain([]))
    assert all(figure in text for figure in ("0.048", "0.247"))
    assert "Gini" in prose(dt.given_tree(WIND, TENNIS, criterion="gini").explain())
    assert "0.156" in prose(dt.given_tree(WIND, TENNIS, criterion="gain_ratio").explain())


def test_a_regression_leaf_keeps_its_number():
    tree = dt.given_tree({"x": {"> 2": None, "≤2": Fraction(9, 2)}}, NUMBERS)
    assert tree.to_nested() == {"x": {"<= 2": 4.5, "> 2": pytest.approx(7.11625)}}
    assert str(tree).startswith("x ≤ 2 → 4.5 (2 rows)\nx > 2 → 7.116 (mean of 8 rows)")
    assert tree.rules().frame["error"][1] == pytest.approx((0.25**2 / 2) ** 0.5)


def test_whole_numbers_are_a_quantity_if_the_leaves_are():
    hours = quietly("hours_played")
    grown = dt.id3(hours, criterion="standard_deviation", max_depth=1)
    assert dt.given_tree(grown.to_nested(), hours).score(hours) == pytest.approx(grown.score(hours))


def test_numbers_that_stand_for_categories_and_categories_that_look_like_cuts():
    fish = quietly(pd.DataFrame({"fins": [1, 1, 0], "age": ["<=30", ">30", "<=30"], "fish": [1, 0, 0]}))
    typed = {"fins": {0: 0, 1: {"age": {">30": 0, "<=30": 1}}}}
    for tree in (typed, json.loads(json.dumps(typed))):
        assert dt.given_tree(tree, fish).to_nested() == typed
        assert dt.given_tree(tree, fish).score(fish.frame) == 1


def test_a_group_of_values_as_json_can_write_it():
    tree = dt.given_tree({"Outlook": {"{Sunny, Rain}": None, "Overcast": None}}, TENNIS)
    assert tree.to_nested() == {"Outlook": {("Sunny", "Rain"): "No", "Overcast": "Yes"}}


def test_a_deep_tree_needs_no_recursion():
    tree = 0.5
    for step in range(1100):
        tree = {"x": {f"<= {step}": tree, f"> {step}": 1.5}}
    deep = dt.given_tree(tree, NUMBERS)
    assert (deep.depth, list(deep.to_nested()["x"])) == (1100, ["<= 1099", "> 1099"])


def _circle():
    tree = {"Wind": {"Weak": "Yes"}}
    tree["Wind"]["Strong"] = tree
    return tree


@pytest.mark.parametrize(
    ("tree", "data", "message"),
    [
        ({"Wnd": {"Weak": "Yes"}}, TENNIS, 'Did you mean "Wind"'),
        ({"Wind": {"Week": "Yes", "Strong": "No"}}, TENNIS, 'no value "Week". Did you mean "Weak"'),
        ({"Wind": {"Weak": "Yep", "Strong": "No"}}, TENNIS, 'At Wind = Weak, the leaf "Yep" is not a class'),
        ({"Outlook": {"Sunny": "No", "Rain": "Yes"}}, TENNIS, '"Outlook" = Overcast, so row D3'),
        ({"Wind": {("Weak", "Strong"): "No", "Weak": "No"}}, TENNIS, "Weak is on two branches"),
        ({"Wind": {("Weak", "Strong"): "No"}}, TENNIS, "only one branch"),
        ({"Wind": {(): "No", "Weak": "No"}}, TENNIS, "no value"),
        ({"Wind": {None: "No", "Weak": "No"}}, TENNIS, "no value"),
        ({"Weak": "Yes", "Strong": "No"}, TENNIS, "has 2 keys"),
        ({"Wind": "Yes"}, TENNIS, "needs a dict of its branches"),
        ({"Wind": {"Weak": ["Yes"], "Strong": "No"}}, TENNIS, "At Wind = Weak, .* not list"),
        ({"PlayTennis": {"Yes": "Yes", "No": "No"}}, TENNIS, "target"),
        (_circle(), TENNIS, "hold themselves"),
        ({"x": {"<= 2": 1, "> 3": 2}}, NUMBERS, "the same threshold"),
        ({"x": {"<= 2": 1, "3 to 5": 2, "> 5": 3}}, NUMBERS, "test it twice"),
        ({"x": {"<= 1e999": 1, "> 1e999": 2}}, NUMBERS, "the same threshold"),
        ({"x": {"< 3": 1, "> 3": 2}}, NUMBERS, "= 3, which neither"),
        ({"Wind": {"Weak": "Yes", "weak": "No", "Strong": "No"}}, TENNIS, "Weak is on two branches"),
        ({"Outlook": {"Sunny": "Maybe", "Overcast": "Yes", "Rain": "No"}}, TENNIS, "not a class"),
        ({"x": {"<= 2": "low", "> 2": 2}}, NUMBERS, "At x <= 2, the leaf is 'low'"),
        ({"x": {"<= 2": float("inf"), "> 2": 2}}, NUMBERS, "must be a number"),
    ],
)
def test_what_is_no_tree_of_this_table_is_refused_clearly(tree, data, message):
    with pytest.raises((ValueError, TypeError), match=message):
        dt.given_tree(tree, data)
    with speaking("zh"), pytest.raises((ValueError, TypeError), match=r"[一-鿿]"):
        dt.given_tree(tree, data)


INCOMES = pd.DataFrame(
    {"income": [0, 60, 80, 95, 100, 120], "cheats": ["no", "no", "yes", "yes", "yes", "no"]}
)
STRICT = {"income": {"< 80": "no", ">= 80": {"income": {"<= 100": "yes", "> 100": "no"}}}}


def test_a_value_at_a_strict_threshold_takes_the_high_side():
    tree = dt.given_tree(STRICT, INCOMES)
    assert tree.predict([{"income": each} for each in (79.99999999999999, 80, 100)]).tolist() == [
        "no",
        "yes",
        "yes",
    ]
    assert tree.to_nested() == STRICT
    assert str(tree).splitlines()[:2] == ["income < 80 → no (2 no, 0 yes)", "income ≥ 80"]
    assert all(rule in str(tree.rules()) for rule in ("income < 80", "80 ≤ income ≤ 100", "income > 100"))
    assert "income ≥ 80" in str(tree.explain([">="]))
    assert str(tree.explain([">="])) == str(tree.explain(["≥ 80"]))
    assert "≥ 80" in str(tree.why({"income": 80}))
    with pytest.raises(ValueError, match=">="):
        tree.explain([">"])


@pytest.mark.parametrize("threshold", ["0", "80", "0.1", "-1e-30", "80.000000000000000000001"])
def test_a_strict_threshold_is_saved(threshold, tmp_path):
    tree = dt.given_tree({"income": {f"≥{threshold}": "yes", f"<{threshold}": "no"}}, INCOMES)
    tree.save(tmp_path / "tree.json")
    expected = ["no" if income < Fraction(threshold) else "yes" for income in INCOMES["income"]]
    for again in (
        dt.load_tree(tmp_path / "tree.json"),
        dt.load_tree(tmp_path / "tree.json", data=INCOMES),
        pickle.loads(pickle.dumps(tree)),
    ):
        assert again.predict(INCOMES).tolist() == expected
        assert str(again) == str(tree)


def test_an_answer_with_strict_thresholds_is_judged_by_how_it_divides_the_rows():
    grown = dt.cart(INCOMES)
    assert dt.check(grown, STRICT)
    assert dt.check(grown, {"income": {"< 60": "no", ">= 60": "yes"}}).mistake == "wrong_threshold"


MITCHELL = {
    "Outlook": {
        "Sunny": {"Humidity": {"High": "No", "Normal": "Yes"}},
        "Overcast": "Yes",
        "Rain": {"Wind": {"Strong": "No", "Weak": "Yes"}},
    }
}


def test_a_few_test_rows_can_be_sent_down_a_tree_that_names_more_values(tmp_path):
    rows = pd.DataFrame(
        [["Sunny", "High", "Weak", "No"], ["Rain", "High", "Weak", "No"]],
        columns=["Outlook", "Humidity", "Wind", "PlayTennis"],
    )
    with pytest.warns(dt.TableWarning) as caught:
        tree = dt.given_tree(MITCHELL, rows)
    assert all(
        value in " ".join(str(each.message) for each in caught)
        for value in ("Overcast", "Normal", "Strong", "Yes")
    )
    assert (tree.score(rows), tree.score(TENNIS), tree.to_nested()) == (0.5, 1, MITCHELL)
    assert "Overcast" in str(tree.explain())
    tree.save(tmp_path / "tree.json")
    assert str(dt.load_tree(tmp_path / "tree.json", data=rows).explain()) == str(tree.explain())


def test_a_given_tree_cannot_be_grown_again_for_folds():
    with pytest.raises(ValueError, match="given, not grown"):
        dt.given_tree(WIND, TENNIS).prune("cost_complexity", folds=2)


def test_tans_greedy_tree_is_beaten_by_another_root():
    data = dt.load("class_columns")
    greedy, forced = (dt.id3(data, criterion="error", max_depth=2, root=root) for root in (None, "X"))
    assert (greedy.score(data), forced.score(data)) == (0.7, 0.9)
    assert "The root must test X." in prose(forced.explain())


@pytest.mark.parametrize("learner", [dt.id3, dt.c45, dt.cart])
def test_under_a_given_root_the_tree_is_grown_as_usual(learner):
    [(feature, branches)] = learner(TENNIS, root="Wind").to_nested().items()
    assert feature == "Wind"
    assert branches == {
        wind: learner(TENNIS.where({"Wind": wind})).to_nested() for wind in ("Weak", "Strong")
    }


def test_a_root_that_cannot_split_is_refused():
    with pytest.raises(dt.TableError, match='"Wind" cannot be the root'):
        dt.id3(TENNIS, root="Wind", min_leaf=7)


@pytest.mark.parametrize("learner", [dt.id3, dt.cart])
def test_gain_and_entropy_are_one(learner):
    assert learner(TENNIS, criterion="gain").to_dict() == learner(TENNIS, criterion="entropy").to_dict()
