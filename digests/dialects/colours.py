"""An army's colour as text, for a board whose theme may be light or dark."""

from colorsys import hls_to_rgb, rgb_to_hls
from functools import cache

# Between these, the contrast is over 3 to 1 both on white and on a dark grey, which WCAG asks of bold text.
_DARKEST, _LIGHTEST = 0.17, 0.23
_STEP = 0.005


def luminance(colour: str) -> float:
    red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in _channels(colour))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


@cache
def readable(colour: str) -> str:
    """The same hue, made no lighter or darker than it must be."""
    hue, lightness, saturation = rgb_to_hls(*_channels(colour))
    while not _DARKEST <= (found := luminance(colour)) <= _LIGHTEST:
        lightness += _STEP if found < _DARKEST else -_STEP
        colour = "#" + bytes(round(255 * one) for one in hls_to_rgb(hue, lightness, saturation)).hex()
    return colour


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour.removeprefix("#"))]
