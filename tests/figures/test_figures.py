"""What the course's figures hold. nbval sees only their descriptions."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_hex

import dtnotes as dt
from dtnotes._api.tree import sketch_of
from dtnotes._render.pictures.palette import class_colour, tint
from dtnotes._render.pictures.shapes import Block, Label
from tests.helpers import case, quietly
from tests.render.measure import faults


def dots_of(picture):
    """The label, colour and radius of each row's dot, in the order of drawing."""
    return [
        (label.text, dot.fill, dot.radius)
        for dot, label in pairwise(picture.drawing.shapes)
        if isinstance(dot, Block)
        and isinstance(label, Label)
        and label.x == pytest.approx(dot.x + dot.radius)
    ]


def test_groups_put_each_row_under_its_value_in_the_colour_of_its_class():
    picture = dt.figures.groups(dt.load("loan"), "owns_house")
    texts = " ".join(text.get_text() for text in picture.figure.axes[0].texts)
    assert "owns_house yes 4 8 9 10 11 12 0 : 6 no 1 2 5 6 7 15 3 13 14 6 : 3" in texts
    assert [colour for _, colour, _ in dots_of(picture)[-9:]] == [class_colour(0)] * 6 + [class_colour(1)] * 3


def test_a_declared_class_order_keeps_the_colours():
    for ordered in (None, {"good": ["yes", "no"]}):
        melons = dt.load("watermelon", ordered=ordered)
        assert sketch_of(dt.id3(melons)).colour(melons.classes.index("yes")) == class_colour(1)
        dots = dots_of(dt.figures.groups(melons.where({"good": "yes"})))
        assert {colour for _, colour, _ in dots} == {class_colour(1)}


def test_a_picture_shows_later_changes_to_its_figure():
    picture = dt.figures.bars({"a": 1})
    before = picture._repr_mimebundle_()[0]["image/png"]
    picture.figure.axes[0].set_title("changed")
    assert picture._repr_mimebundle_()[0]["image/png"] != before


def test_the_blocks_have_the_area_of_the_conditional_entropy():
    axes = dt.figures.gain_areas(dt.load("loan")).figure.axes
    steps = [ax.patches[-1].get_data() for ax in axes]
    areas = [each.values @ np.diff(each.edges) for each in steps]
    assert 0.970951 - np.array(areas) == pytest.approx([0.083007, 0.323650, 0.419973, 0.362990], abs=2e-6)


def test_the_gap_is_the_gain():
    gap = dt.figures.gain_gap(dt.load("loan"), "owns_house").figure.axes[0].lines[-1]
    assert gap.get_xydata().ravel() == pytest.approx([0.4, 0.550978, 0.4, 0.970951], abs=1e-6)


def test_the_star_is_at_the_best_threshold():
    _, star, _ = dt.figures.threshold(dt.load("watermelon_numeric"), "sugar").figure.axes[1].lines
    assert star.get_xydata()[0] == pytest.approx([0.126, 0.349294], abs=1e-6)


def test_the_steps_are_the_means_between_the_cuts():
    points = dt.load("regression")
    steps = dt.figures.step_function(dt.cart(points, max_depth=2), points, "x").figure.axes[0].patches[0]
    assert steps.get_data().edges[1:-1].tolist() == [3.5, 5.5, 7.5]
    assert steps.get_data().values == pytest.approx([4.72, 5.57, 7.475, 25.93 / 3])


@pytest.mark.parametrize("features", [("bill_length_mm", "body_mass_g"), ("body_mass_g", "bill_length_mm")])
def test_each_region_has_the_colour_of_its_prediction(features):
    data = dt.load("penguins", ignore=["island", "bill_depth_mm", "flipper_length_mm", "sex"])
    tree = dt.cart(data, max_depth=4)
    (mesh,) = dt.figures.regions(tree, data, *features).figure.findobj(QuadMesh)
    corners = mesh.get_coordinates()
    centres = pd.DataFrame(((corners[:-1, :-1] + corners[1:, 1:]) / 2).reshape(-1, 2), columns=features)
    expected = [tint(class_colour(data.classes.index(each)), 0.25) for each in tree.predict(centres)]
    assert list(map(to_hex, mesh.get_array().reshape(-1, 3))) == expected


@pytest.mark.parametrize("learner", ["forest", "adaboost", "xgboost"])
def test_an_ensembles_regions_have_the_hue_of_its_prediction(learner):
    melons = dt.load(dt.load("watermelon_numeric").frame[["density", "sugar", "good"]])
    settings = {"forest": {"trees": 5}, "adaboost": {"rounds": 5}, "xgboost": {"rounds": 5, "min_cover": 0}}
    model = getattr(dt, learner)(melons, **settings[learner])
    picture = dt.figures.regions(model, melons, "density", "sugar")
    (mesh,) = picture.figure.findobj(QuadMesh)
    corners, (red, _, blue) = mesh.get_coordinates(), mesh.get_array().reshape(-1, 3).T
    centres = pd.DataFrame(
        ((corners[:-1, :-1] + corners[1:, 1:]) / 2).reshape(-1, 2), columns=melons.features
    )
    assert np.where(blue > red, "no", "yes").tolist() == model.predict(centres).tolist()
    assert set(model.predict(centres)) == {"no", "yes"}
    assert faults(picture.figure) == faults(dt.figures.tree(model).figure) == []


def test_boosted_steps_and_trees_are_li_hangs():
    points = dt.load("boosting")
    model = dt.gradient_boosting(points, rounds=6, rate=1, max_depth=1, start=0)
    steps = dt.figures.step_function(model, points, "x").figure.axes[0].patches[0].get_data()
    # Example 8.2, which rounds at each step.
    assert steps.edges[1:-1].tolist() == [2.5, 3.5, 4.5, 6.5]
    assert steps.values == pytest.approx([5.63, 5.82, 6.56, 6.83, 8.95], abs=0.015)
    boosted = dt.figures.tree(dt.adaboost(dt.load("adaboost"), rounds=8))
    texts = {text.get_text() for text in boosted.figure.axes[0].texts}
    assert {"tree 1, weight 0.424", "≤ 8.5", "6 of 8 trees."} <= texts


def letters(classes, start=1):
    """Rows at x = start, start + 1 and so on, with these classes."""
    x = np.arange(start, start + len(classes)) + 0.0
    frame = pd.DataFrame({"x": x, "z": x % 2 + 0.5, "y": list(classes)})
    return dt.load(frame, target="y", index=False, numeric=["x", "z"])


def lanes_of_steps(picture):
    """The class in whose lane each step is drawn."""
    ax = picture.figure.axes[0]
    lanes = [label.get_text() for label in ax.get_yticklabels()]
    return [lanes[int(height)] for height in ax.patches[0].get_data().values]


B_THEN_C = {"x": {"<= 4.5": "b", "> 4.5": "c"}}
MODELS_OF_B_THEN_C = {
    "grown with another class": lambda: dt.cart(letters("aabbcc")),
    "boosted with another class": lambda: dt.adaboost(letters("aabbcc"), max_depth=2),
    "grown without a class": lambda: dt.cart(letters("bbcc", start=3)),
    "grown in another order": lambda: dt.cart(dt.load(letters("bbcc", start=3), ordered={"y": ["c", "b"]})),
    "given": lambda: dt.given_tree(B_THEN_C),
    "given ensemble": lambda: dt.given_ensemble([B_THEN_C]),
}


@pytest.mark.parametrize("classes", ["bbcc", "bbccA"])
@pytest.mark.parametrize("name", MODELS_OF_B_THEN_C)
def test_a_model_is_drawn_in_the_classes_of_rows_that_were_loaded_apart(name, classes):
    model = MODELS_OF_B_THEN_C[name]()
    rows = letters(classes, start=3)
    assert lanes_of_steps(dt.figures.step_function(model, rows, "x")) == ["b", "c"]

    mesh, *dots = dt.figures.regions(model, rows, "x", "z").figure.axes[0].collections
    colour_at = {x: to_hex(each.get_facecolor()[0]) for each in dots for x, _ in each.get_offsets()}
    fills = list(map(to_hex, mesh.get_array().reshape(-1, 3)))
    assert fills == [tint(colour_at[4], 0.25), tint(colour_at[5], 0.25)]
    assert len(set(colour_at.values())) == len(set(classes))


def test_steps_are_drawn_over_rows_that_lack_a_category_and_refused_over_a_new_one():
    def skies(values, classes):
        return dt.load(pd.DataFrame({"sky": values, "y": list(classes)}), target="y", index=False)

    tree = dt.id3(skies(["fog", "rain", "sun"], "aba"))
    picture = dt.figures.step_function(tree, skies(["sun", "rain"], "ab"), "sky")
    assert [label.get_text() for label in picture.figure.axes[0].get_xticklabels()] == ["fog", "rain", "sun"]
    assert lanes_of_steps(picture) == ["a", "b", "a"]
    with pytest.raises(dt.TableError, match="same table"):
        dt.figures.step_function(tree, skies(["sun", "snow"], "ab"), "sky")


def test_none_in_a_dict_is_a_gap_in_a_chart():
    (line,) = dt.figures.curves({1: dt.gini([1, 1]), 2: None, 3: 4}).figure.axes[0].lines
    assert line.get_xydata().tolist() == [[1, 0.5], [3, 4]]


def test_the_key_calls_a_leaf_a_mean_only_if_it_is_one():
    doses = dt.load("dosage")
    trees = [dt.cart(doses, criterion="squared_error"), dt.xgboost(doses, rounds=1).trees[0]]
    keys = [dt.figures.tree(tree).figure.axes[0].texts[-1].get_text() for tree in trees]
    assert keys == ["the mean of the rows in a leaf", "a leaf's value"]


COUNTED = "x,y,n\n1.5,no,3\n2.5,yes,1\n3.5,yes,2\n"


def test_figures_of_counts_are_those_of_the_rows_written_out():
    counted, written = (
        quietly(COUNTED, count="n"),
        quietly("x,y\n" + "1.5,no\n" * 3 + "2.5,yes\n" + "3.5,yes\n" * 2),
    )
    for draw in (dt.figures.groups, dt.figures.gain_areas, dt.figures.gain_gap, dt.figures.threshold):
        assert draw(counted, "x").description == draw(written, "x").description
    assert [label for label, _, _ in dots_of(dt.figures.groups(counted))] == list("111233")
    sketches = [sketch_of(dt.id3(each), histograms=True) for each in (counted, written)]
    assert sketches[0].box(0).tally == sketches[1].box(0).tally == "3 : 3"
    assert [each.box(0).histogram.weights.sum() for each in sketches] == [6, 6]
    assert sketches[0].box(2).rows == "2, 3×2"


def test_a_dots_area_goes_by_its_weight():
    weighted = quietly(COUNTED, weight="n")
    radii = np.array([radius for _, _, radius in dots_of(dt.figures.groups(weighted))])
    assert 3 * (radii / radii[0]) ** 2 == pytest.approx([3, 1, 2])
    dots = dt.figures.threshold(weighted, "x").figure.axes[0].collections
    areas = np.concatenate([each.get_sizes() for each in dots])
    assert 3 * areas / areas[0] == pytest.approx([3, 1, 2])


def test_curves_and_bars_take_calculations_and_keep_odd_names():
    picture = dt.figures.curves({"_a": {0: dt.gini([1, 1]), 1: dt.gini([1, 0])}, "$b$": {0: 0, 1: 1}})
    assert picture.figure.axes[0].lines[0].get_ydata().tolist() == [0.5, 0]
    assert [text.get_text() for text in picture.figure.legends[0].get_texts()] == ["_a", "$b$"]
    bars = dt.figures.bars({"even": dt.entropy([1, 1]), "pure": 0}).figure.axes[0].patches
    assert [bar.get_width() for bar in bars] == [1, 0]


@pytest.mark.usefixtures("no_system_fonts")
@pytest.mark.parametrize("table", ["watermelon_numeric", "long_labels", "special_labels"])
def test_no_figure_overlaps_or_clips_its_labels(table):
    dt.set_language("zh" if table == "watermelon_numeric" else "en")
    data = dt.load(table) if table == "watermelon_numeric" else case(table)
    first, last = data.features[0], data.features[-1]
    one = quietly(data.frame[[last, data.target]], index=False)
    pictures = [
        dt.figures.groups(data, first),
        dt.figures.gain_areas(data),
        dt.figures.bars(dt.compare(data).frame),
        dt.figures.step_function(dt.cart(one), one, last),
        *([dt.figures.gain_gap(data, first)] if len(data.classes) == 2 else []),
    ]
    assert [faults(picture.figure) for picture in pictures] == [[]] * len(pictures)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: dt.figures.gain_gap(dt.load("iris"), dt.load("iris").features[0]), "two classes"),
        (lambda: dt.figures.threshold(dt.load("loan"), "age"), "no threshold"),
        (lambda: dt.figures.groups(dt.load("loan"), "agee"), 'Did you mean "age"'),
        (
            lambda: dt.figures.regions(dt.id3(dt.load("loan")), dt.load("loan"), "age", "has_job"),
            "owns_house",
        ),
        (lambda: dt.figures.curves({}), "no numbers"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_a_reason(draw, message):
    with pytest.raises(ValueError, match=message):
        draw()
