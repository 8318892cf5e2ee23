"""Pixels to files that a forum will accept."""

from collections.abc import Iterator, Sequence
from io import BytesIO

import numpy as np
from PIL import Image

_COLOURS = (96, 48, 28)
_SHRINK = 0.85
_FRAME_MS, _LAST_FRAME_MS = 900, 3000


def png_within(image: Image.Image, limit: int) -> bytes:
    """The best PNG that fits in `limit` bytes: colours are given up first, then size."""
    return next(png for png in map(png_of, _ever_coarser(image.convert("RGB"))) if len(png) <= limit)


def png_of(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def gif_of(frames: Sequence[Image.Image], paper: str) -> bytes:
    """A looping animation that rests on its last frame. One palette serves all, so only changes are stored."""
    width, height = max(frame.width for frame in frames), max(frame.height for frame in frames)
    reel = Image.new("RGB", (width, height * len(frames)), paper)
    for index, frame in enumerate(frames):
        reel.paste(frame, (0, index * height))
    reel = _in_colours(reel, _palette(reel, 128))
    first, *rest = (reel.crop((0, top, width, top + height)) for top in range(0, reel.height, height))
    file = BytesIO()
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()


def _ever_coarser(image: Image.Image) -> Iterator[Image.Image]:
    palette = _palette(image, _COLOURS[0])
    for colours in _COLOURS:
        yield _in_colours(image, palette[:colours])
    scale = 1.0
    while True:
        scale *= _SHRINK
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
        yield _in_colours(image.resize(size, Image.Resampling.BOX), palette[: _COLOURS[-1]])


def _palette(image: Image.Image, most: int) -> list[bytes]:
    """The picture's own colours, most needed first.

    Pillow's quantisers average, which would shift an army's colour and merge a small army's with its neighbour's.
    Here each pick is the colour that the picks so far serve worst.
    """
    sample = image.resize((image.width // 2 + 1, image.height // 2 + 1), Image.Resampling.NEAREST)
    packed, counts = np.unique(np.asarray(sample.convert("RGBX")).view(np.uint32), return_counts=True)
    colours = packed.view(np.uint8).reshape(-1, 4)[:, :3]
    values = colours.astype(np.int64)
    error = np.full(len(colours), 3 * 255**2)
    picks: list[bytes] = []
    while len(picks) < most and error.any():
        pick = np.argmax(error * counts)
        picks.append(colours[pick].tobytes())
        error = np.minimum(error, ((values - values[pick]) ** 2).sum(axis=1))
    return picks


def _in_colours(image: Image.Image, palette: list[bytes]) -> Image.Image:
    swatch = Image.new("P", (1, 1))
    swatch.putpalette(b"".join(palette))
    return image.quantize(palette=swatch, dither=Image.Dither.NONE)
