"""Small PNG files that look like the large ones."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_PALETTE_SIZE = 256
_UNSEEN_ERROR = 0.8  # a mean squared error per pixel; below it, more colours only make a larger file
_UNSEEN_DISTANCE = 40  # in RGB, for the few pixels at the edge of a letter
_MOST_COLOURS = 20_000  # more than this is a photograph or a gradient, which a palette would band


def _palette(
    colours: NDArray[np.float32], counts: NDArray[np.float32]
) -> tuple[list[int], NDArray[np.uint8]]:
    """Which colours to keep, and for every colour the nearest of those.

    Each round keeps the colour whose pixels are the worst served so far. Pillow's own methods average
    colours instead, which turns white paper faintly grey and shifts the colours of the classes.
    """
    channels = np.ascontiguousarray(colours.T)
    kept: list[int] = []
    nearest = np.zeros(len(colours), np.uint8)
    errors = np.full(len(colours), 3 * 256**2, np.float32)
    for place in range(min(_PALETTE_SIZE, len(colours))):
        kept.append(int((errors * counts).argmax()))
        distances = ((channels - channels[:, kept[-1], None]) ** 2).sum(axis=0)
        nearest[distances < errors] = place
        errors = np.minimum(errors, distances)
        if errors @ counts < _UNSEEN_ERROR * counts.sum() and errors.max() < _UNSEEN_DISTANCE**2:
            break
    return kept, nearest


def _with_palette(image: Image.Image) -> Image.Image:
    census = image.getcolors(_MOST_COLOURS)
    if census is None:
        return image.convert("RGB")
    colours = np.array([colour for _, colour in census], np.uint8)
    kept, nearest = _palette(
        colours[:, :3].astype(np.float32), np.array([count for count, _ in census], np.float32)
    )
    lookup = np.zeros(1 << 24, np.uint8)
    lookup[colours.view("<u4")[:, 0] & 0xFFFFFF] = nearest
    indexed = Image.fromarray(lookup[np.asarray(image).view("<u4")[..., 0] & 0xFFFFFF])
    indexed.putpalette(colours[kept, :3].tobytes())
    return indexed


def encode(image: Image.Image, dpi: float) -> bytes:
    """An opaque RGBA image as a PNG, with one byte a pixel where it is a drawing in flat colours."""
    file = BytesIO()
    _with_palette(image).save(file, "png", dpi=(dpi, dpi))
    return file.getvalue()
