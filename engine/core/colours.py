"""The armies' colours (C53). An army holds a place in the palette, so it keeps its own if the theme changes."""

import colorsys
import math
from collections.abc import Sequence

from engine.core.ids import ArmyName
from engine.core.names import match
from engine.core.state import AnyCampaign

# The first seven hues follow Okabe and Ito's palette for colour-blind readers. Each colour after the eighth is the one
# furthest from all before it under simulated protanopia, deuteranopia and tritanopia.
# fmt: off
PALETTES = {
    "scifi": {
        "orange": "#e69f00", "sky blue": "#56b4e9", "green": "#00a878", "yellow": "#f5ec62",
        "red": "#d9541a", "blue": "#3a6ff0", "pink": "#d982b5", "white": "#f2f2f2",
        "brown": "#995c3d", "purple": "#b22db2", "mint": "#66ff99", "olive": "#98b262",
        "teal": "#598080", "peach": "#ffb2b2", "slate": "#7a6b99", "lavender": "#8c9fff",
    },
    "parchment": {
        "orange": "#e09a10", "sky blue": "#56b4e9", "green": "#00876a", "yellow": "#f0e050",
        "red": "#b8400f", "blue": "#1f4fa8", "pink": "#c56fa0", "black": "#33302e",
        "violet": "#9f40ff", "olive": "#998e54", "purple": "#661a66", "brown": "#804033",
        "peach": "#e6aca1", "lime": "#8fcc70", "lavender": "#9f8cff", "rose": "#e63973",
    },
}
# fmt: on

_MOST_BRIGHTENING = 120  # of 255: navy is still a blue, but no colour passes for black


def colour_names(campaign: AnyCampaign) -> list[str]:
    return list(PALETTES[campaign.setup.theme])


def colour_places(campaign: AnyCampaign) -> dict[ArmyName, int]:
    """An army that has none yet gets that of its turn to join, or else the first that is free."""
    size = len(colour_names(campaign))
    taken = {army.colour for army in campaign.armies.values()}
    places = {}
    for turn, army in enumerate(campaign.armies.values()):
        free = (place for place in (turn % size, *range(size)) if place not in taken)
        places[army.name] = next(free, turn % size) if army.colour is None else army.colour
        taken.add(places[army.name])
    return places


def colours_of(campaign: AnyCampaign) -> dict[ArmyName, str]:
    names = colour_names(campaign)
    return {army: names[place] for army, place in colour_places(campaign).items()}


def nearest_colour(campaign: AnyCampaign, typed: str) -> str | None:
    """The palette's nearest to one of its own names, a CSS name or #rrggbb. None if nothing there is like it."""
    palette = PALETTES[campaign.setup.theme]
    if name := match(typed, palette):
        return name
    from PIL.ImageColor import getrgb  # Pillow is otherwise loaded only for a picture

    for spelling in (typed.replace(" ", ""), typed.split()[-1]):  # "dark red" is one, and "blood red" is a red
        if name := match(spelling, palette):
            return name
        try:
            wanted = getrgb(spelling)[:3]
        except ValueError:
            continue
        nearest = min(palette, key=lambda name: math.dist(_by_hue(wanted), _by_hue(getrgb(palette[name]))))
        if max(getrgb(palette[nearest])) - max(wanted) <= _MOST_BRIGHTENING:
            return nearest
    return None


def _by_hue(rgb: Sequence[int]) -> tuple[float, float, float]:
    """A point in a space where hue counts for more than darkness, as it does when people name a colour."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in rgb))
    return saturation * math.cos(hue * math.tau), saturation * math.sin(hue * math.tau), value * 0.8
