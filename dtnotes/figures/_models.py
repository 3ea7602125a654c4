"""Pictures of a model: its tree, and what it predicts along one feature or over two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from dtnotes._api.dataset import Dataset, RowsLike, table_of
from dtnotes._api.ensemble import Ensemble
from dtnotes._api.learners import given_tree
from dtnotes._api.predictor import model_of
from dtnotes._api.tree import Tree, sketch_of
from dtnotes._engine.arrays import Bools, Floats
from dtnotes._engine.flow import endings
from dtnotes._engine.nodes import LEAF, Nodes
from dtnotes._messages import Joined, plain, say
from dtnotes._model.alone import table_for
from dtnotes._model.ensembles import EnsembleModel
from dtnotes._model.fitted import TreeModel
from dtnotes._model.numbers import figure_text, quantity_text
from dtnotes._model.schema import Schema
from dtnotes._render.pictures.canvas import Picture
from dtnotes._render.pictures.cards import flowed
from dtnotes._render.pictures.fitting import NOTEBOOK_WIDTH, fit
from dtnotes._render.pictures.fonts import SIZE, ems, fitted
from dtnotes._render.pictures.painting import Drawn, tree_picture
from dtnotes._render.pictures.palette import INK, MUTED, NEUTRAL, PAPER, colours_of
from dtnotes._render.pictures.shapes import POINTS_PER_INCH, Drawing, column, lettering, padded
from dtnotes._render.plotting.charts import new_figure
from dtnotes._render.sketch import Sketch
from dtnotes._tables import UNSEEN, Column, Name, Table, TableError
from dtnotes._tables.column import recode
from dtnotes._tables.matching import match_column, positions_in

from ._axes import (
    SPREAD_UP,
    Scale,
    class_key,
    cuts_on,
    draw_dots,
    finished,
    framed_axes,
    key,
    quiet,
    target_scale,
)

_MOST_CELLS = 400  # along each feature
_MOST_VOTING_CELLS = 90  # since every tree of an ensemble is asked about every cell
_MOST_MEMBERS = 6
_MOST_NAMED = 60  # regions
_FEW_REGIONS = 6  # each has room for its class, so no key is needed
_MEMBER_ROOM = (330, 300)  # its width and height, in points


def tree(
    tree: Tree | Ensemble,
    *,
    row: "RowsLike | None" = None,
    pruned: bool = False,
    absent: bool = False,
    histograms: bool = False,
) -> Picture:
    """What `Tree.plot` draws, with alt text and without pyplot. Of an ensemble, its first six trees.

    Parameters
    ----------
    tree : Tree or Ensemble
        What to draw.
    row : dict, Series, or a table of one row, optional
        A row whose path is highlighted.
    pruned : bool, default False
        Whether to add what pruning cut, in grey.
    absent : bool, default False
        Whether to add dashed branches for values that a node's rows lack.
    histograms : bool, default False
        Whether each numeric node shows its rows and its cut.

    Examples
    --------
    >>> import dtnotes as dt
    >>> dt.figures.tree(dt.id3(dt.load("loan")))
    A decision tree that predicts approved, with 3 leaves and depth 2. Its root tests owns_house.
    """
    if not isinstance(tree, Ensemble):
        return tree_picture(described_sketch(tree, row, pruned, absent, histograms))
    model = model_of(tree)
    members = [Tree(model.tree(number)) for number in range(min(len(model.nodes), _MOST_MEMBERS))]
    return _side_by_side(model, [described_sketch(each, row, pruned, absent, histograms) for each in members])


def _side_by_side(model: EnsembleModel, sketches: Sequence[Sketch]) -> Picture:
    """An ensemble's first trees, each under its number and, unless they have equal votes, its weight."""
    title = "figures.member" if set(model.weights) == {1} else "figures.weighted_member"
    parts = []
    for tree, sketch in enumerate(sketches):
        words = plain(say(title, number=tree + 1, weight=figure_text(model.weights[tree])))
        heading = lettering([words], SIZE, INK, bold=True)
        parts.append(column([heading, fit(sketch, *_MEMBER_ROOM)], 0))
    # All are given one height, so that their headings stand level.
    tallest = max((part.height for part in parts), default=0)
    level = [Drawing(part.width, tallest, part.shapes) for part in parts]
    shown = plain(say("figures.members", shown=len(parts), n=len(model.nodes)))
    shows_all = 0 < len(parts) == len(model.nodes)
    caption = Drawing() if shows_all else lettering([shown], SIZE, MUTED)
    description = [shown, *(sketch.description for sketch in sketches)]
    drawing = padded(column([flowed(level, NOTEBOOK_WIDTH - 8, 6), caption], 2), 4)
    return Drawn(drawing, plain(Joined(description, say("common.space"))))


def described_sketch(
    tree: Tree, row: "RowsLike | None", pruned: bool = False, absent: bool = False, histograms: bool = False
) -> Sketch:
    """A tree's sketch, whose alt text also says what the options have added."""
    sketch = sketch_of(tree, row, pruned, absent, histograms)
    options = {"row": row is not None, "pruned": pruned, "absent": absent, "histograms": histograms}
    notes = [say(f"figures.tree_{option}") for option, chosen in options.items() if chosen]
    return replace(sketch, description=plain(Joined([sketch.description, *notes], say("common.space"))))


@dataclass(frozen=True, eq=False)
class Answers:
    """What a model says in each cell of a grid over one feature, or over two, as up × across."""

    scales: list[Scale]
    edges: list[Floats]  # of the cells, along each feature
    predicted: Floats  # class codes, or numbers
    region: Floats  # equal in cells that have no border between them
    sureness: Floats | float  # the winning class's share of an ensemble's vote


def _trees_of(model: TreeModel | EnsembleModel) -> Sequence[Nodes]:
    return [model.nodes] if isinstance(model, TreeModel) else model.nodes


def _tested_features(model: TreeModel | EnsembleModel) -> set[int]:
    by_node = {feature for nodes in _trees_of(model) for feature in nodes.questions.feature.tolist()}
    return by_node - {LEAF}


def _in_codes_of(schema: Schema, table: Table, features: Sequence[Name]) -> Table:
    """The table with its classes, and the values of these features, numbered as a model numbers them.

    Rows that were loaded apart from the model's own may lack some of them, or have them in another order.
    """
    known = {column.name: column for column in schema.features}
    columns = list(table.columns)
    for position in map(table.position, features):
        own = columns[position]
        model_column = known.get(own.name)
        if model_column is None or model_column.kind == "numeric" or model_column.values == own.values:
            continue
        codes = match_column(model_column, own, table.labels)
        if not (codes == UNSEEN).any():  # otherwise `answers_of` refuses to draw it
            columns[position] = replace(model_column, cells=codes)

    outcome = table.outcome
    if schema.classes and schema.classes != outcome.values:
        outcome = _with_classes_of(schema.target, outcome)
    return replace(table, columns=tuple(columns), outcome=outcome)


def _with_classes_of(target: Column, outcome: Column) -> Column:
    """The outcome in the codes of a model's target. Classes that the model lacks come after its own."""
    classes = list(target.values)
    codes = positions_in(target, outcome.values)
    for position, name in enumerate(outcome.values):
        if codes[position] < 0:
            codes[position] = len(classes)
            classes.append(name)
    return Column(outcome.name, target.kind, recode(outcome.cells, codes), tuple(classes))


def answers_of(model: TreeModel | EnsembleModel, table: Table, features: Sequence[Name]) -> Answers:
    """It raises TableError if the model tests any other feature than these."""
    trees = _trees_of(model)
    known = model.schema.features
    columns = [table.columns[table.position(feature)] for feature in features]
    # Each drawn feature's position in the model, or LEAF, which is −1, for one that the model lacks.
    positions = {(each.name, each.values): position for position, each in enumerate(known)}
    drawn = [positions.get((column.name, column.values), LEAF) for column in columns]
    others = sorted(_tested_features(model) - set(drawn))
    if others:
        raise TableError(say("figures.other_features", features=[known[each].name for each in others]))

    # The model is asked about the middle of each cell.
    scales = [Scale.of(column) for column in columns]
    most = _MOST_CELLS if len(trees) == 1 or len(features) == 1 else _MOST_VOTING_CELLS
    edges = [scale.edges(trees, feature, most) for scale, feature in zip(scales, drawn, strict=True)]
    middles = [(each[:-1] + each[1:]) / 2 for each in edges]
    mesh = np.meshgrid(*middles)
    cells = np.zeros((len(known) + 1, mesh[0].size))  # the spare row takes a feature that the model lacks
    cells[drawn] = [each.ravel() for each in mesh]
    shape = mesh[0].shape

    if isinstance(model, TreeModel):
        ends = endings(model.nodes, cells)
        leaf = ends.node[np.argsort(ends.row)].reshape(shape)
        by_node = model.nodes.majority if model.nodes.mean is None else model.nodes.mean
        return Answers(scales, edges, by_node[leaf], region=leaf, sureness=1)
    totals = model.totals(cells)
    predicted = model.decided(totals).reshape(shape)
    if not model.schema.classes:  # nearly every cell has a number of its own, so no borders are drawn
        return Answers(scales, edges, predicted, region=np.zeros(shape), sureness=1)
    sureness = model.shares_of(totals).max(axis=1).reshape(shape)
    return Answers(scales, edges, predicted, region=predicted, sureness=sureness)


def _model(tree: Tree | Ensemble) -> TreeModel | EnsembleModel:
    return cast("TreeModel | EnsembleModel", model_of(tree))


def _model_for(tree: Tree | Ensemble, data: Dataset | pd.DataFrame) -> TreeModel | EnsembleModel:
    """A tree that was given with no table learns its features' kinds, and its task, from this one."""
    model = _model(tree)
    if model.schema.from_tree and isinstance(model, TreeModel):
        return model_of(given_tree(tree, data))
    return model


def _borders(x: Floats, y: Floats, region: Floats) -> Floats:
    """The corners of the lines between regions, as 2 × points, with NaN between one line and the next."""
    # An upright line parts cell (i, j) from the one on its right, and a level one (k, m) from the one above.
    i, j = np.nonzero(np.diff(region, axis=1))
    k, m = np.nonzero(np.diff(region, axis=0))
    starts = np.hstack([[x[j + 1], y[i]], [x[m], y[k + 1]]])
    ends = np.hstack([[x[j + 1], y[i + 1]], [x[m + 1], y[k + 1]]])
    return np.stack([starts, ends, starts * np.nan], axis=2).reshape(2, -1)


def _fills(schema: Schema, answers: Answers) -> Floats:
    """Up × across × RGB. A class is paler where the vote is closer, and a number where it is lower."""
    if schema.classes:
        palette = np.array([to_rgb(colours_of(schema.target)(code)) for code in range(len(schema.classes))])
        colours = palette[answers.predicted]
        strength = 0.25 * np.asarray(answers.sureness) ** 2
    else:
        above = answers.predicted - answers.predicted.min()
        colours = np.array(to_rgb(NEUTRAL))
        strength = 0.05 + 0.55 * above / (above.max() or 1)
    # White, mixed with so much of the colour, and rounded to the 256 levels that an image has.
    levels = 255 - 255 * strength[..., None] * (1 - colours)
    return np.asarray(np.round(levels) / 255)


def _size(model: TreeModel | EnsembleModel) -> object:
    """Such as "a tree with 3 leaves", or "50 trees together"."""
    if isinstance(model, TreeModel):
        return say("figures.a_tree", leaves=say("common.leaves", n=int(model.nodes.is_leaf.sum())))
    return say("figures.trees", n=len(model.nodes))


def _shade_key(figure: Figure, schema: Schema, answers: Answers) -> float:
    """The shades of a regression's lowest and highest predictions. It gives its height in inches."""
    fills = _fills(schema, answers).reshape(-1, 3)
    predicted = answers.predicted.ravel()
    lowest = int(predicted.argmin())
    highest = int(predicted.argmax())
    ends = [lowest] if lowest == highest else [lowest, highest]
    patches = [Patch(facecolor=tuple(fills[end]), edgecolor=MUTED, lw=0.5) for end in ends]
    return key(figure, patches, [quantity_text(float(predicted[end])) for end in ends])


def _name_regions(ax: Axes, model: TreeModel, answers: Answers) -> None:
    """Write each leaf's class or mean in its region, if there is room."""
    x_edges, y_edges = answers.edges
    width, height = np.array(ax.bbox.size) / ax.figure.dpi * POINTS_PER_INCH
    leaves = np.unique(answers.region).tolist()
    if len(leaves) > _MOST_NAMED:
        return
    for leaf in leaves:
        # A leaf's values of a category may lie apart. Its name goes on the first block of them.
        is_leaf = answers.region == leaf
        left, right = _first_run(x_edges, is_leaf.any(axis=0))
        low, high = _first_run(y_edges, is_leaf.any(axis=1))
        # The size of the block and that of the name, in points.
        across = width * (right - left) / np.ptp(x_edges)
        up = height * (high - low) / np.ptp(y_edges)
        name = fitted(model.schema.prediction(model.nodes, leaf), 12)
        long = ems(name) * SIZE + 4
        thick = 1.3 * SIZE
        if across >= long and up >= thick:
            rotation = 0
        elif across >= thick and up >= long:
            rotation = 90
        else:
            continue
        text = ax.text((left + right) / 2, (low + high) / 2, name, ha="center", va="center", zorder=4)
        text.set(color=INK, fontsize=SIZE, rotation=rotation, parse_math=False)
        text.set_bbox({"facecolor": PAPER, "edgecolor": "none", "alpha": 0.7, "pad": 1.5})


def _first_run(edges: Floats, is_inside: Bools) -> tuple[float, float]:
    """The two ends of the first run of cells that are inside."""
    first = int(is_inside.argmax())
    length = int(np.append(is_inside[first:], False).argmin())
    return float(edges[first]), float(edges[first + length])


def _map(figure: Figure, schema: Schema, answers: Answers, key_height: float) -> Axes:
    """The regions and their borders, on labelled axes."""
    across, up = answers.scales
    x_edges, y_edges = answers.edges
    ax = quiet(framed_axes(figure, up, key_height), across.column.name, up.column.name)
    # As one image, thousands of cells do not each become an element of an SVG file.
    ax.pcolormesh(x_edges, y_edges, _fills(schema, answers), rasterized=answers.region.size > 300)
    ax.plot(*_borders(x_edges, y_edges, answers.region), color=MUTED, lw=0.8)
    across.label(ax.xaxis, 5.7 * figure.get_figwidth() - 2)
    up.label(ax.yaxis, 7)
    ax.set(xlim=across.limits, ylim=up.limits)
    return ax


def draw_regions(model: TreeModel | EnsembleModel, table: Table, x: Name, y: Name, width: float) -> Picture:
    """What `regions` draws, so many inches wide."""
    table = _in_codes_of(model.schema, table, [x, y])
    answers = answers_of(model, table, [x, y])
    regression = not model.schema.classes
    across, up = answers.scales
    figure = new_figure(width, 3.9, layout="none")
    if regression:
        schema = model.schema
        key_height = _shade_key(figure, schema, answers)
    else:
        schema = replace(model.schema, target=table.outcome)  # so that regions and dots share their colours
        key_height = class_key(figure, table.outcome)
    ax = _map(figure, schema, answers, key_height)
    draw_dots(ax, across.spread(), up.spread(SPREAD_UP), table, regression)
    if regression and isinstance(model, TreeModel):
        _name_regions(ax, model, answers)
    return finished(figure, say("figures.regions", x=x, y=y, model=_size(model)))


def _draw_regions_alone(model: TreeModel | EnsembleModel, x: Name | None, y: Name | None) -> Picture:
    """With no rows, each axis reaches a little past the thresholds on it."""
    schema = model.schema
    trees = _trees_of(model)
    columns = [_spanning(column, trees, feature) for feature, column in enumerate(schema.features)]
    blank = Column("", "nominal", np.zeros(1, dtype=np.intp), ("",))  # for a tree of fewer than two features
    table = replace(table_for(schema), columns=(*columns, blank))
    x, y = _axes_for(model, x, y)
    answers = answers_of(model, table, [x, y])

    height = 1.6 if y == "" else 3.9  # one feature needs only a strip
    figure = new_figure(5.6, height, layout="none")
    key_height = 0.0
    if not schema.classes:
        key_height = _shade_key(figure, schema, answers)
    elif not isinstance(model, TreeModel) or model.nodes.is_leaf.sum() > _FEW_REGIONS:
        key_height = class_key(figure, schema.target)
    ax = _map(figure, schema, answers, key_height)
    for axis, scale, edges in zip((ax.xaxis, ax.yaxis), answers.scales, answers.edges, strict=True):
        if scale.numeric:
            _tick_thresholds(axis, edges)
    if isinstance(model, TreeModel):
        _name_regions(ax, model, answers)
    features = [name for name in (x, y) if name != ""] or [schema.target.name]
    return finished(figure, say("figures.regions_alone", features=features, model=_size(model)))


def _tick_thresholds(axis: Axis, edges: Floats) -> None:
    """Put the ticks at the thresholds, which are the inner edges, unless their labels would collide."""
    cuts = edges[1:-1]
    if len(cuts) and np.diff(edges).min() > np.ptp(edges) / 12:
        cuts = np.where(abs(cuts) < 1e-300, 0, cuts)  # the cut of "< 0" is the float just below 0
        axis.set_ticks(cuts, [f"{cut:.10g}".replace("-", "−") for cut in cuts])


def _axes_for(model: TreeModel | EnsembleModel, x: Name | None, y: Name | None) -> tuple[Name, Name]:
    """An axis that is not named takes a tested feature, in the order of their names: X1 goes across.

    It is "" if no feature is left for it.
    """
    names = sorted((model.schema.features[feature].name for feature in _tested_features(model)), key=str)
    spare = iter(name for name in names if name not in (x, y))
    across = next(spare, "") if x is None else x
    up = next(spare, "") if y is None else y
    return across, up


def _spanning(column: Column, trees: Sequence[Nodes], feature: int) -> Column:
    """A column whose cells span its values, or its thresholds and one mean gap more on each side."""
    if column.kind != "numeric":
        return replace(column, cells=np.arange(len(column.values)))
    cuts = np.unique(cuts_on(feature, trees))
    if not len(cuts):
        return replace(column, cells=np.array([0.0, 1.0]))
    margin = np.ptp(cuts) / max(len(cuts) - 1, 1)
    if margin <= 1e-9 * abs(cuts[0]) or margin < 1e-300:  # they are all one threshold, so there is no gap
        margin = abs(round(float(cuts[0]), 12)) or 1
    return replace(column, cells=np.array([cuts[0] - margin, cuts[-1] + margin]))


def regions(
    tree: Tree | Ensemble,
    data: Dataset | pd.DataFrame | None = None,
    x: Name | None = None,
    y: Name | None = None,
) -> Picture:
    """A map of the leaves of a tree that tests only two features, with any rows on it as dots.

    A region shows its mean or, if there are no rows, its class.
    Of an ensemble it maps the predictions, more palely where the vote is close.

    Parameters
    ----------
    tree : Tree or Ensemble
        A model that tests only `x` and `y`.
    data : Dataset or DataFrame, optional
        The rows to draw as dots.
    x, y : str, optional
        The features along the two axes, of any kind. By default, those that the model tests.

    Examples
    --------
    >>> import dtnotes as dt
    >>> loans = dt.load("loan")
    >>> regions(dt.cart(loans), loans, "has_job", "owns_house")
    The rows by has_job and owns_house, on the regions of a tree with 3 leaves.
    """
    model = _model(tree)
    if data is None:
        return _draw_regions_alone(model, x, y)
    table = table_of(data)
    x, y = _axes_for(model, x, y)
    # If the model tests fewer than two features, the table's first others spread the rows out.
    spare = iter([name for name in table.features if name not in (x, y)])
    if x == "":
        x = next(spare, "")
    if y == "":
        y = next(spare, "")
    return draw_regions(_model_for(tree, data), table, x, y, 5.6)


def draw_steps(model: TreeModel | EnsembleModel, table: Table, x: Name, width: float) -> Picture:
    """What `step_function` draws, so many inches wide."""
    table = _in_codes_of(model.schema, table, [x])
    answers = answers_of(model, table, [x])
    regression = not model.schema.classes
    [across] = answers.scales
    up = target_scale(table, regression)
    figure = new_figure(width, 3, layout="none")
    ax = quiet(framed_axes(figure, up), x, table.target)
    ax.stairs(answers.predicted, answers.edges[0], baseline=None, color=INK, lw=2)
    draw_dots(ax, across.spread(), up.spread(SPREAD_UP), table, regression)
    across.label(ax.xaxis, 5.7 * width - 2)
    up.label(ax.yaxis, 7)
    ax.set_xlim(across.limits)
    return finished(figure, say("figures.steps", x=x, target=table.target, model=_size(model)))


def step_function(tree: Tree | Ensemble, data: Dataset | pd.DataFrame, x: Name) -> Picture:
    """The target against one feature, with the prediction of a tree or an ensemble that tests no other.

    Parameters
    ----------
    tree : Tree or Ensemble
        A model that tests only `x`.
    data : Dataset or DataFrame
        The rows to draw as dots.
    x : str
        The feature along the axis.

    Examples
    --------
    >>> import dtnotes as dt
    >>> points = dt.load("regression")
    >>> step_function(dt.cart(points, max_depth=2), points, "x")
    y against x, with the prediction of a tree with 4 leaves as flat steps.
    """
    return draw_steps(_model_for(tree, data), table_of(data), x, 5.6)
