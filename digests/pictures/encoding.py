"""Sheets to files that a forum will accept."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from digests.pictures.backdrops import DETAILS
from digests.pictures.sheet import Sheet

_MANY_BLENDS, _FEW_BLENDS = 32, 6
_SHRINK = 0.93
_FRAME_WIDTH = 900
_FRAME_MS, _LAST_FRAME_MS = 900, 3000


def png_within(sheet: Sheet, limit: int) -> bytes:
    """The best PNG that fits in `limit` bytes: smooth edges are given up first, then size, but never a colour."""
    if sheet.pictures and (png := _with_less_detail(sheet, limit)):
        return png
    return next(png for png in map(png_of, _ever_coarser(sheet)) if len(png) <= limit)


def _with_less_detail(sheet: Sheet, limit: int) -> bytes | None:
    """The club's picture gives way before all else. If that is not enough, the sheet is left at its least detail."""

    @cache
    def png(detail: int) -> bytes:
        sheet.detail = detail
        image = sheet.image(smooth="pieces").convert("RGB")
        return png_of(_in_colours(image, _palette(image, sheet.colours(), _FEW_BLENDS)))

    finest = bisect_left(range(len(DETAILS)), True, key=lambda detail: len(png(detail)) <= limit)
    return png(finest) if finest < len(DETAILS) else None


def png_of(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def gif_of(sheets: Sequence[Sheet]) -> bytes:
    """A looping animation that rests on its last frame. One palette serves all, so only changes are stored."""
    height = max(sheet.height * _FRAME_WIDTH // sheet.width for sheet in sheets)
    colours = sorted({colour for sheet in sheets for colour in sheet.colours()})
    palette = _palette(_frame(sheets[-1], height), colours, 2 * _MANY_BLENDS)
    first, *rest = (_in_colours(_frame(sheet, height), palette) for sheet in sheets)
    file = BytesIO()
    durations = [_FRAME_MS] * len(rest) + [_LAST_FRAME_MS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()


def _frame(sheet: Sheet, height: int) -> Image.Image:
    """Scaled by width alone and padded below, so that the map keeps still as the legend grows."""
    frame = Image.new("RGB", (_FRAME_WIDTH, height), sheet.theme.paper)
    frame.paste(_scaled(sheet.image().convert("RGB"), _FRAME_WIDTH / sheet.width, Image.Resampling.HAMMING))
    return frame


def _ever_coarser(sheet: Sheet) -> Iterator[Image.Image]:
    colours, image = sheet.colours(), sheet.image(smooth="pieces" if sheet.is_dense else "all").convert("RGB")
    palette = _palette(image, colours, _FEW_BLENDS if sheet.is_dense else _MANY_BLENDS)
    if not sheet.is_dense:
        yield _in_colours(image, palette)
        image = sheet.image(smooth="pieces").convert("RGB")
    yield _in_colours(image, palette[: len(colours) + _FEW_BLENDS])
    # Hard edges clog small letters less when drawn at twice the size and then sampled.
    double, scale = _in_colours(sheet.image(smooth="none", zoom=2).convert("RGB"), palette[: len(colours)]), 0.5
    while True:
        yield _scaled(double, scale, Image.Resampling.NEAREST)
        scale *= _SHRINK


def _scaled(image: Image.Image, scale: float, resampling: Image.Resampling) -> Image.Image:
    return image.resize((max(1, round(image.width * scale)), max(1, round(image.height * scale))), resampling)


def _palette(image: Image.Image, colours: list[str], blends: int) -> list[bytes]:
    """The colours that were drawn, then the blends along edges that those before them serve worst.

    Pillow's quantisers average, which would shift an army's colour or merge a small army's with another's.
    """
    sample = image.resize((image.width // 3 + 1, image.height // 3 + 1), Image.Resampling.NEAREST)
    packed, counts = np.unique(np.asarray(sample.convert("RGBX")).view(np.uint32), return_counts=True)
    seen = packed.view(np.uint8).reshape(-1, 4)[:, :3]

    def error_of(colour: bytes) -> NDArray[np.int64]:
        return np.asarray(((seen - np.array(list(colour))) ** 2).sum(axis=1))

    palette = [bytes.fromhex(colour[1:]) for colour in colours]
    error = np.min([error_of(colour) for colour in palette], axis=0)
    for _ in range(blends):
        palette.append(seen[np.argmax(error * counts)].tobytes())
        error = np.minimum(error, error_of(palette[-1]))
    return list(dict.fromkeys(palette))[:256]


def _in_colours(image: Image.Image, palette: list[bytes]) -> Image.Image:
    swatch = Image.new("P", (1, 1))
    swatch.putpalette(b"".join(palette))
    return image.quantize(palette=swatch, dither=Image.Dither.NONE)
