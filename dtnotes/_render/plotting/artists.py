"""A drawing painted with matplotlib, on a figure of its own or in given axes."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation

from dtnotes._render.pictures.fitting import NOTEBOOK_HEIGHT, NOTEBOOK_WIDTH, fit
from dtnotes._render.pictures.palette import PAPER
from dtnotes._render.pictures.shapes import POINTS_PER_INCH, Block, Drawing, Label, Pen, Shape, Stroke
from dtnotes._render.sketch import Sketch

from .charts import new_figure
from .typefaces import font_families, replace_missing_glyphs, weight


def _patch(path: Path, fill: str, pen: Pen | None, role: str) -> PathPatch:
    # A name that begins with an underscore tells nodes from branches, yet stays out of any legend.
    patch = PathPatch(path, facecolor=fill, edgecolor="none", linewidth=0, linestyle="-", label=f"_{role}")
    if pen:
        patch.set(edgecolor=pen.colour, linewidth=pen.width, capstyle="butt", joinstyle="round", snap=False)
        if pen.dashes:
            # matplotlib counts dashes in line widths.
            patch.set_linestyle((0, [length / pen.width for length in pen.dashes]))
    return patch


def _artist(shape: Shape) -> Artist:
    match shape:
        case Label(x, y, text, size, colour, bold, flush):
            font = FontProperties(family=font_families(), style="normal", weight=weight(bold), size=size)
            return Text(
                x,
                y,
                text,
                color=colour,
                ha="left" if flush else "center",
                fontproperties=font,
                usetex=False,
                parse_math=False,
            )
        case Block(x, y, width, height, fill, pen, radius, role):
            corners = BoxStyle.Round(0, radius) if radius else BoxStyle.Square(0)
            return _patch(corners(x, y, width, height, 1), fill, pen, role)
        case Stroke(points, pen, role):
            codes = [Path.MOVETO] + [Path.CURVE4] * (len(points) - 1)
            return _patch(Path(points, codes), "none", pen, role)


def _paint(drawing: Drawing, ax: Axes) -> None:
    # Shapes are measured in points, as type is, and hang from the top of the axes. So the picture keeps its
    # proportions at any resolution, and when a layout engine later moves or stretches the axes.
    inches = Affine2D().translate(-drawing.width / 2, 0).scale(1 / POINTS_PER_INCH, -1 / POINTS_PER_INCH)
    top = ScaledTranslation(0.5, 1, BboxTransformTo(ax.bbox))
    transform = inches + ax.figure.dpi_scale_trans + top
    artists = [_artist(shape) for shape in drawing.shapes]
    for artist in artists:
        artist.set_transform(transform)
        artist.set_clip_on(False)
        artist.set_in_layout(False)
        ax.add_artist(artist)
    ax.set_axis_off()
    replace_missing_glyphs(artist for artist in artists if isinstance(artist, Text))


def paint_over(figure: Figure, drawing: Drawing) -> Axes:
    """Paint the drawing in new axes that cover the whole figure."""
    ax = figure.add_axes((0, 0, 1, 1))
    _paint(drawing, ax)
    return ax


def figure_of(drawing: Drawing) -> Figure:
    """A figure of just the drawing's size, which pyplot knows nothing of."""
    figure = new_figure(drawing.width / POINTS_PER_INCH, drawing.height / POINTS_PER_INCH, layout="none")
    paint_over(figure, drawing)
    return figure


def draw_tree(sketch: Sketch, ax: Axes | None = None) -> Axes:
    """Draw the tree within `ax`, folded as far as that takes, or on a new pyplot figure of just its size."""
    if ax is not None:
        points_per_pixel = POINTS_PER_INCH / ax.figure.dpi
        _paint(fit(sketch, ax.bbox.width * points_per_pixel, ax.bbox.height * points_per_pixel), ax)
        return ax

    from matplotlib import pyplot  # only here, since it picks a backend and keeps every figure

    drawing = fit(sketch, NOTEBOOK_WIDTH, NOTEBOOK_HEIGHT)
    inches = drawing.width / POINTS_PER_INCH, drawing.height / POINTS_PER_INCH
    return paint_over(pyplot.figure(figsize=inches, facecolor=PAPER, layout="none"), drawing)
