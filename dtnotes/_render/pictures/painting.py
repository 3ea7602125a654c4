"""Pictures that are made of shapes: a drawing by itself, or shapes laid over a chart."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from dtnotes._render.sketch import Sketch

from .canvas import Picture, light_svg
from .fitting import NOTEBOOK_HEIGHT, NOTEBOOK_WIDTH, fit
from .shapes import POINTS_PER_INCH, Block, Drawing, Point, Shape
from .svg import drawing_svg, overlaid

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Drawn(Picture):
    """The picture of a drawing."""

    def __init__(self, drawing: Drawing, description: str) -> None:
        super().__init__(None, description)
        self.drawing = drawing

    def _make_figure(self) -> "Figure":
        from dtnotes._render.plotting.artists import figure_of

        return figure_of(self.drawing)

    def _light_svg(self) -> str:
        return drawing_svg(self.drawing)

    def _light_size(self) -> tuple[float, float]:
        return self.drawing.width, self.drawing.height


def tree_picture(sketch: Sketch, width: float = NOTEBOOK_WIDTH, height: float = NOTEBOOK_HEIGHT) -> Drawn:
    """The tree in at most so many points."""
    return Drawn(fit(sketch, width, height), sketch.description)


def node_boxes(picture: Drawn) -> dict[int, tuple[float, float, float, float]]:
    """The left, top, width and height of each node that is drawn, as fractions of the picture's size."""
    width = picture.drawing.width
    height = picture.drawing.height
    return {
        shape.node: (shape.x / width, shape.y / height, shape.width / width, shape.height / height)
        for shape in picture.drawing.shapes
        if isinstance(shape, Block) and shape.node is not None
    }


class Backdrop:
    """A chart that is drawn once, and on which shapes are then laid, as a slider moves."""

    def __init__(self, make: Callable[[], Picture]) -> None:
        self._make = make
        self.chart = make()
        self.svg = light_svg(self.chart)  # which also settles where the axes are
        self.width, self.height = self.chart.figure.get_size_inches() * POINTS_PER_INCH

    def points(self, x: ArrayLike, y: ArrayLike, axes: int = 0) -> list[Point]:
        """Where these data of one of the chart's axes lie, in points from its top left corner."""
        figure = self.chart.figure
        inches = figure.axes[axes].transData + figure.dpi_scale_trans.inverted()
        placed = inches.transform(np.column_stack(np.broadcast_arrays(x, y))) * POINTS_PER_INCH
        return [(across, self.height - up) for across, up in placed.tolist()]

    def figure_with(self, shapes: Sequence[Shape]) -> "Figure":
        """A new copy of the chart's figure, with the shapes painted over it."""
        from dtnotes._render.plotting.artists import paint_over

        figure = self._make().figure
        figure.set_layout_engine("none")
        for ax, settled in zip(figure.axes, self.chart.figure.axes, strict=True):
            ax.set_position(settled.get_position())
        paint_over(figure, Drawing(self.width, self.height, tuple(shapes)))
        return figure


class Overlaid(Picture):
    """A backdrop with shapes on it."""

    def __init__(self, backdrop: Backdrop, shapes: Sequence[Shape], description: str) -> None:
        super().__init__(None, description)
        self.backdrop = backdrop
        self.shapes = shapes

    def _make_figure(self) -> "Figure":
        return self.backdrop.figure_with(self.shapes)

    def _light_svg(self) -> str:
        return overlaid(self.backdrop.svg, self.shapes)

    def _light_size(self) -> tuple[float, float]:
        return self.backdrop.width, self.backdrop.height
