"""A club's own picture behind its map. It gives up detail to fit a forum's limit, so that the names need not."""

from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image

# From the finest: the side of the squares that it is made of, in pixels, and how many colours it keeps. A phone shows
# three pixels as one, so squares lose less there than a blur of the same cost would.
DETAILS = ((1, 48), (1, 20), (2, 28), (2, 16), (3, 20), (3, 13), (4, 14), (5, 12), (6, 10), (8, 10))
USUAL_DETAIL = 3
_VEIL = 0.18  # of the theme's own ground, so that pieces and roads stand out
_LEAST_DIFFERENCE = 7  # between two of its colours: a border between nearer ones costs bytes and shows nothing

Corners = tuple[float, float, float, float]


class Backdrop(NamedTuple):
    file: bytes
    whole: Corners  # the picture covers this, centred
    shown: tuple[int, int, int, int]  # the part of that which is on the page
    veil: str


def size_of(file: bytes) -> tuple[int, int]:
    return Image.open(BytesIO(file)).size


@lru_cache(maxsize=6)
def pixels_of(backdrop: Backdrop, detail: int) -> Image.Image:
    """In flat areas of few colours, which is what a PNG stores well."""
    picture = _veiled(backdrop.file, backdrop.veil)
    whole, shown = np.reshape(backdrop.whole, (2, 2)), np.reshape(backdrop.shown, (2, 2))
    zoom = ((whole[1] - whole[0]) / picture.size).max()
    part = np.clip((shown - whole.mean(axis=0)) / zoom + np.divide(picture.size, 2), 0, picture.size)
    (width, height), (left, top, right, bottom) = (shown[1] - shown[0]).tolist(), part.ravel().tolist()
    side = DETAILS[detail][0]
    across, down = -(-width // side), -(-height // side)
    small = picture.resize((across, down), Image.Resampling.BILINEAR, (left, top, right, bottom))
    swatch = Image.new("P", (1, 1))
    swatch.putpalette(b"".join(bytes.fromhex(colour[1:]) for colour in colours_of(backdrop, detail)))
    flat = small.quantize(palette=swatch, dither=Image.Dither.NONE)
    return flat.resize((across * side, down * side)).crop((0, 0, width, height)).convert("RGBA")


def colours_of(backdrop: Backdrop, detail: int) -> list[str]:
    return _colours(backdrop.file, backdrop.veil, detail)


@lru_cache(maxsize=len(DETAILS))
def _colours(file: bytes, veil: str, detail: int) -> list[str]:
    side, count = DETAILS[detail]
    sample = _veiled(file, veil).reduce(side)
    sample.thumbnail((160, 160), Image.Resampling.NEAREST)
    found = np.reshape(sample.quantize(count, Image.Quantize.MAXCOVERAGE, kmeans=4).getpalette() or [], (-1, 3))[:count]
    kept = [found[0]]
    for colour in found:
        if np.linalg.norm(kept - colour, axis=1).min() >= _LEAST_DIFFERENCE + 2 * side:
            kept.append(colour)
    return [f"#{bytes(colour.tolist()).hex()}" for colour in kept]


@lru_cache(maxsize=1)
def _veiled(file: bytes, veil: str) -> Image.Image:
    picture = Image.open(BytesIO(file)).convert("RGB")
    return Image.blend(picture, Image.new("RGB", picture.size, veil), _VEIL)
