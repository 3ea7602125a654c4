"""What is wrong with a rendered figure, measured on what matplotlib really draws."""

import warnings
from unittest import mock

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import findfont, get_font
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

SMALLEST_TYPE = 7


SIZES, _measure = {}, RendererAgg.get_text_width_height_descent


def _remembered_size(renderer, text, font, ismath):
    """matplotlib measures a text again for each figure, and most texts recur in many."""
    if (key := (text, font.copy(), ismath, renderer.dpi)) not in SIZES:
        SIZES[key] = _measure(renderer, text, font, ismath)
    return SIZES[key]


def _draw(figure):
    """The outline of each text that is drawn. A figure holds others, such as ticks out of range."""
    canvas = figure.canvas if isinstance(figure.canvas, FigureCanvasAgg) else FigureCanvasAgg(figure)
    drawn, draw = {}, Text.draw

    def noted(text, renderer):
        drawn[text] = None
        draw(text, renderer)

    with (
        mock.patch.object(Text, "draw", noted),
        mock.patch.object(RendererAgg, "get_text_width_height_descent", _remembered_size),
        # Filling in the letters would be half the time, and nothing here looks at pixels.
        mock.patch.object(RendererAgg, "draw_text", return_value=None),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas.draw()
        renderer = canvas.get_renderer()
        return {
            text: _outline(text, renderer) for text in drawn if text.get_visible() and text.get_text().strip()
        }


def _outline(text, renderer):
    """The rectangle of a text, turned as the text is, less the pixel that rounding may add on each side."""
    # Text's own method leaves out the arrow of an annotation.
    extent = upright = Text.get_window_extent(text, renderer)
    if angle := text.get_rotation():
        text.set_rotation(0)
        upright = Text.get_window_extent(text, renderer)
        text.set_rotation(angle)
    size = np.maximum(upright.size - 2, 0.1)
    place = (
        Affine2D()
        .translate(-0.5, -0.5)
        .scale(*size)
        .rotate_deg(angle)
        .translate(*extent.get_points().mean(0))
    )
    return place.transform_path(Path.unit_rectangle())


def _patches(artists, label):
    patches = [each for each in artists if isinstance(each, Patch) and each.get_label() == label]
    return {patch: patch.get_transform().transform_path(patch.get_path()) for patch in patches}


def _bounds(path):
    return Bbox([path.vertices.min(axis=0), path.vertices.max(axis=0)])


def _overlapping(these, those):
    """The pairs of keys whose boxes touch, from two dicts of boxes."""
    a, b = (np.array([box.extents for box in each.values()]).reshape(-1, 4) for each in (these, those))
    touch = ((a[:, None, :2] <= b[None, :, 2:]) & (b[None, :, :2] <= a[:, None, 2:])).all(axis=2)
    rows, columns = list(these), list(those)
    return [(rows[i], columns[j]) for i, j in np.argwhere(np.triu(touch, 1) if these is those else touch)]


def _within(inner, outer):
    return outer.contains(*inner.min) and outer.contains(*inner.max)


def _missing_glyphs(text):
    fonts = []
    for family in text.get_fontfamily():
        properties = text.get_fontproperties().copy()
        properties.set_family([family])
        fonts.append(get_font(findfont(properties)))
    characters = sorted(set(text.get_text()) - {"\n"})
    return [
        character
        for character in characters
        if not any(font.get_char_index(ord(character)) for font in fonts)
    ]


def _text_faults(figure, outlines, bounds):
    for text in outlines:
        name = repr(text.get_text())
        if text.get_fontsize() < SMALLEST_TYPE:
            yield f"small type: {name} is {text.get_fontsize():g} pt"
        if missing := _missing_glyphs(text):
            yield f"missing glyph: {missing} in {name}"
        clip = text.get_clip_box() if text.get_clip_on() else None
        if not all(_within(bounds[text], frame) for frame in (figure.bbox, clip) if frame is not None):
            yield f"clipped: {name}"
    for one, other in _overlapping(bounds, bounds):
        if outlines[one].intersects_path(outlines[other]):
            yield f"overlap: {one.get_text()!r} and {other.get_text()!r}"


def _tree_faults(figure, texts):
    artists = [artist for ax in figure.axes for artist in ax.get_children()]
    nodes = {patch: _bounds(path).padded(-0.5) for patch, path in _patches(artists, "_node").items()}
    # A node is painted just before its own texts, so a text within any other node is on the wrong one.
    owners, latest = {}, None
    for artist in artists:
        latest = artist if artist in nodes else latest
        owners[artist] = latest

    def name(node):
        return next((repr(text.get_text()) for text in texts if owners.get(text) is node), "a node")

    for node, frame in nodes.items():
        if not (_within(frame, figure.bbox) and _within(frame, node.axes.bbox)):
            yield f"clipped: the node of {name(node)}"
    for node, text in _overlapping(nodes, texts):
        if not (_within(texts[text], nodes[node]) and owners.get(text) is node):
            yield f"overlap: {text.get_text()!r} and the node of {name(node)}"
    for one, other in _overlapping(nodes, nodes):
        yield f"overlap: the nodes of {name(one)} and {name(other)}"

    branches, frames = _patches(artists, "_branch"), nodes | texts
    for branch, artist in _overlapping({each: _bounds(path) for each, path in branches.items()}, frames):
        if branches[branch].intersects_bbox(frames[artist], filled=False):
            what = f"the node of {name(artist)}" if artist in nodes else repr(artist.get_text())
            yield f"crossed: a branch runs through {what}"


def faults(figure) -> list[str]:
    """Small type, missing glyphs, and clipped or overlapping text in any figure; in a tree, also nodes that
    overlap or leave their axes, text that spills from a node, and branches that run through anything."""
    outlines = _draw(figure)
    bounds = {text: _bounds(outline) for text, outline in outlines.items()}
    return [*_text_faults(figure, outlines, bounds), *_tree_faults(figure, bounds)]
