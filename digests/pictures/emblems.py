"""An army's own emblem, as a round badge in so few colours that a map's palette can hold them all."""

from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

_COLOURS = 8


@lru_cache(maxsize=32)
def _reduced(png: bytes) -> Image.Image:
    with Image.open(BytesIO(png), formats=["PNG"]) as image:
        return image.convert("RGB").quantize(_COLOURS, Image.Quantize.FASTOCTREE).convert("RGB")


@lru_cache(maxsize=32)
def colours_in(png: bytes) -> list[str]:
    """The commonest first."""
    pixels = np.asarray(_reduced(png)).reshape(-1, 3)
    colours, counts = np.unique(pixels, axis=0, return_counts=True)
    return [f"#{colour.tobytes().hex()}" for colour in colours[np.argsort(-counts, kind="stable")]]


def disc_of(png: bytes, diameter: int) -> Image.Image:
    disc = _reduced(png).resize((diameter, diameter), Image.Resampling.HAMMING)
    mask = Image.new("L", (diameter * 4, diameter * 4))
    ImageDraw.Draw(mask).ellipse((0, 0, diameter * 4 - 1, diameter * 4 - 1), fill=255)
    disc.putalpha(mask.reduce(4))
    return disc
