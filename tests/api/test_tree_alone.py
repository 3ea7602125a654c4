"""A given tree with no table. The trees are from Tan, Steinbach and Kumar, chapter 4 of the first edition."""

import json

import pandas as pd
import pytest

import dtnotes as dt

BY_INCOME = {"Income": {"< 80K": "No", "> 80K": "Yes"}}
CHEAT = {"Refund": {"Yes": "No", "No": {"Status": {"Single, Divorced": BY_INCOME, "Married": "No"}}}}
ROW = {"Refund": "no", "Status": "Divorced", "Income": "95K"}
COUNTS = [(8, 4), (3, 4), (4, 1), (5, 1)]
COUNTED = {"A": {f"a{n}": {"yes": yes, "no": no} for n, (yes, no) in enumerate(COUNTS)}}


def test_a_tree_alone_answers_and_numbers_its_leaves():
    tree = dt.given_tree(CHEAT)
    rows = [ROW, ROW | {"Status": "Married"}, {"Refund": "Yes"}, ROW | {"Income": 79_999}]
    assert tree.predict(rows).tolist() == ["Yes", "No", "No", "No"]
    assert tree.leaf(rows).tolist() == [3, 4, 1, 2]
    assert tree.predict_proba(ROW).to_dict("records") == [{"No": 0, "Yes": 1}]
    assert str(tree.why(ROW)).endswith("That is leaf 3. So class is Yes.")
    assert tree.rules().frame["conditions"][4] == "Refund = No and Status = Married"


def test_it_is_scored_on_rows_whatever_their_class_is_called():
    tree = dt.given_tree(CHEAT)
    rows = pd.DataFrame([ROW | {"Cheat": "Yes"}, ROW | {"Cheat": "No"}, ROW | {"Cheat": "Yes"}])
    assert tree.score(rows) == pytest.approx(2 / 3)
    assert "commonest" not in str(tree.evaluate(rows))


@pytest.mark.parametrize(
    ("change", "words"), [({"Status": "Widowed"}, "no branch"), ({"Income": None}, "none")]
)
def test_with_no_counts_it_does_not_guess(change, words):
    with pytest.raises(dt.TableError, match=words):
        dt.given_tree(CHEAT).predict(ROW | change)


@pytest.mark.parametrize(
    "use", [dt.Tree.score, dt.Tree.importance, dt.Tree.pruning_path, lambda tree: tree.prune("pep")]
)
def test_what_takes_rows_asks_for_counts(use):
    with pytest.raises(ValueError, match="counts at its leaves"):
        use(dt.given_tree(CHEAT))


def test_counts_give_errors_and_pruning():
    """The lecture's example: 9 errors become 11 with the penalty, and the root's 10 become 10.5."""
    tree = dt.given_tree(COUNTED)
    assert tree.score() == pytest.approx(21 / 30)
    assert tree.evaluate().frame.to_numpy().tolist() == [[17, 3], [6, 4]]
    pruned = tree.prune("penalty")
    assert pruned.leaves == 1
    assert "from 11/30 to 10.5/30" in str(pruned.explain())


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("criterion", ["gain", "gini", "error"])
def test_counts_act_as_the_rows_would(criterion, language):
    dt.set_language(language)
    rows = [(value, name) for value, leaf in COUNTED["A"].items() for name in leaf for _ in range(leaf[name])]
    with_rows = dt.given_tree(COUNTED, pd.DataFrame(rows, columns=["A", "class"]), criterion=criterion)
    alone = dt.given_tree(COUNTED, criterion=criterion)
    pd.testing.assert_frame_equal(alone.pruning_path(), with_rows.pruning_path())
    assert alone.prune("pessimistic").leaves == with_rows.prune("pessimistic").leaves
    assert alone.predict_proba({"A": None})["yes"].item() == pytest.approx(2 / 3)
    assert "9/30" in str(alone.explain())


@pytest.mark.parametrize("given", [CHEAT, COUNTED, {"x < 1": {"yes": 0.5, "no": 2}}, "yes"])
def test_it_saves_and_opens(given, tmp_path):
    tree = dt.given_tree(given)
    tree.save(tmp_path / "tree.json")
    reopened = dt.load_tree(tmp_path / "tree.json")
    assert (str(reopened), str(reopened.explain())) == (str(tree), str(tree.explain()))


def test_a_saved_tree_with_no_rows_needs_its_labels(tmp_path):
    saved = dt.given_tree(CHEAT).to_dict()
    del saved["nodes"][1]["given"]
    (tmp_path / "tree.json").write_text(json.dumps(saved))
    with pytest.raises(ValueError, match="damaged"):
        dt.load_tree(tmp_path / "tree.json")


@pytest.mark.parametrize(
    ("labels", "are_classes"),
    [((0, 1, 0), True), ((1, 2, 3), True), ((15, 5, 0), False), ((0.5, 1, 1), False)],
)
def test_numbers_at_the_leaves(labels, are_classes):
    tree = {"x": dict(zip("abc", labels, strict=True))}
    assert (dt.given_tree(tree).to_dict()["classes"] is not None) == are_classes
    assert dt.given_tree(tree, criterion="squared_error").to_dict()["classes"] is None


def test_a_question_answered_by_yes_and_no():
    tree = dt.given_tree({"x ≥ 2?": {"True": "A", "False": {"colour = red": {"yes": "B", "no": "C"}}}})
    rows = [{"x": 2}, {"x": 1, "colour": "red"}, {"x": 1, "colour": "blue"}]
    assert tree.predict(rows).tolist() == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        ({"x": {"a": {"yes": 1}, "b": "no"}}, "no counts"),
        ({"x": {"a": {"yes": -1}, "b": {"no": 2}}}, "0 or more"),
        ({"x": {"a": None, "b": "no"}}, "needs a class"),
        ({"x": {"< 1": "yes", ">= 2": "no"}}, "same threshold"),
        ({"x": {"a": "yes"}}, "one branch"),
    ],
)
def test_refusals(tree, words):
    with pytest.raises(dt.TableError, match=words):
        dt.given_tree(tree)


def test_a_row_that_ends_at_no_one_leaf_has_no_number():
    tree = dt.id3(dt.load("loan"))
    leaves = tree.leaf([{"owns_house": "yes"}, {"owns_house": None, "has_job": "no"}])
    assert (leaves[0], leaves.isna()[1]) == (1, True)


FEW_A = {"A": 1, "B": 0}
MANY_B = {"A": 0, "B": 5}  # so that a row which finds no branch is given B


@pytest.mark.parametrize("value", ["this or that", "Paris, France", "本科或硕士", "a or b or c", "(none)"])
@pytest.mark.parametrize("other", ["other", "≠ {}"])
def test_a_row_takes_the_branch_that_is_spelled_as_its_value(value, other):
    tree = dt.given_tree({"x": {value: FEW_A, other.format(value): MANY_B}})
    rows = [{"x": value}, {"x": "other"}]
    assert tree.predict(rows).tolist() == ["A", "B"]
    assert dt.load_tree(tree.to_dict()).predict(rows).tolist() == ["A", "B"]
    table = dt.load(pd.DataFrame({"x": [value, "other"], "y": ["A", "B"]}), index=False)
    assert dt.given_tree({"x": {value: "A", other.format(value): "B"}}, table).score(table) == 1


def test_a_tree_that_was_read_alone_takes_a_table_with_the_whole_value():
    table = dt.load(pd.DataFrame({"x": ["this or that", "other"], "y": ["A", "B"]}), index=False)
    alone = dt.given_tree({"x": {"this or that": "A", "other": "B"}})
    assert dt.given_tree(alone, table).score(table) == 1


@pytest.mark.parametrize(
    "values",
    [("tea or coffee", "tea", "coffee"), ("Smith, Ann", "Smith, John", "Doe, Jim"), ("茶或咖啡", "茶", "水")],
)
def test_branches_that_would_overlap_as_groups_are_one_value_each(values):
    tree = dt.given_tree({"x": dict(zip(values, "ABC", strict=True))})
    assert tree.to_nested() == {"x": dict(zip(values, "ABC", strict=True))}
    assert tree.predict([{"x": value} for value in values]).tolist() == list("ABC")


def test_braces_always_make_a_group():
    with pytest.raises(dt.TableError, match="tea is on two branches"):
        dt.given_tree({"x": {"{tea, coffee}": "A", "tea": "B"}})


@pytest.mark.parametrize(
    ("branches", "value", "said"),
    [
        ({"a or b": {"x": {"a": FEW_A, "b": FEW_A}}, "c": MANY_B}, "a or b", "several values"),
        ({"very low or low": FEW_A, "high": MANY_B}, "low", "only a part"),
        ({"a, b": FEW_A, "b, c": MANY_B}, "c", "only a part"),
        ({"1, 2": FEW_A, "2, 3": MANY_B}, 1, "only a part"),
    ],
)
def test_a_row_is_refused_if_its_branch_depends_on_the_reading(branches, value, said):
    with pytest.raises(dt.TableError, match=said):
        dt.given_tree({"x": branches}).predict({"x": value})


def test_trees_that_read_a_value_differently_vote_on_it_together():
    as_group = {"x": {"tea or coffee": FEW_A, "water": MANY_B}}
    as_one = {"x": {"tea or coffee": FEW_A, "tea": MANY_B, "water": MANY_B}}
    ensemble = dt.given_ensemble([as_group, as_group, as_one])
    assert ensemble.predict({"x": "tea or coffee"}).item() == "A"


def test_the_branch_for_all_other_values_is_printed_as_it_is_typed():
    outline = "x = a → A\nx ≠ a\n    x ∈ {b, c} → B\n    x ∉ {b, c} → C"
    tree = dt.given_tree(outline)
    assert [line.strip("│| ") for line in str(tree).splitlines()] == list(
        map(str.strip, outline.splitlines())
    )
    assert "…" not in str(tree.rules()) + str(tree.why({"x": "d"})) + str(tree.explain())
    assert dt.given_tree(str(tree)).predict([{"x": value} for value in "abcd"]).tolist() == list("ABBC")
