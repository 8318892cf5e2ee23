"""Themes and army colours. This loads no drawing library, so web pages can use it."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, Literal

from jinja2 import Template
from msgspec import Struct, field

from digests.pictures.scenes import Badge
from engine.core.colours import PALETTES

ThemeName = Literal["scifi", "parchment"]


def english_words() -> dict[str, str]:
    """The legend's words as shipped, by block name."""
    legend = Template(files("templates").joinpath("common/legend.txt").read_text(encoding="utf-8"))
    return {name: "".join(block(legend.new_context())) for name, block in legend.blocks.items()}


class Style(Struct, frozen=True):
    theme: ThemeName = "scifi"
    font: str | None = None  # a family or a file, for scripts beyond DejaVu's Latin, Greek and Cyrillic
    words: Mapping[str, str] = field(default_factory=english_words)  # every block of common/legend.txt
    badges: Mapping[str, Badge] = {}  # by army, of the picture in hand
    emblems: Mapping[str, bytes] = {}  # PNG files, by the names that badges give
    backgrounds: Mapping[str, bytes] = {}  # JPEG files, by the names that scenes give


class Theme(Struct, frozen=True, kw_only=True):
    in_space: bool  # stars, globes and rockets, or else sea, coasts and castles
    typeface: str
    paper: str  # behind the title, the legend and charts
    ink: str
    muted: str
    accent: str
    void: str  # space or sea
    land: str
    coast: str
    shallows: tuple[tuple[float, float], ...]  # bands round the land, outermost first: (reach, share of `coast`)
    border: str
    wash: float  # how strongly an army's colour tints its land
    road: str
    plate: str  # behind a name
    neutral: str  # a piece that is nobody's
    outline: str
    alarm: str
    spotlight: str
    armies: tuple[str, ...]


# fmt: off
THEMES: dict[ThemeName, Theme] = {
    "scifi": Theme(
        in_space=True, typeface="DejaVuSans",
        paper="#0d1526", ink="#f2f6fc", muted="#9fb0c8", accent="#5fd4e8",
        void="#060a14", land="#1f2f4d", coast="#5fb8e8", shallows=((20, 0.09), (9, 0.24), (3.5, 0.9)),
        border="#0a101e", wash=0.48, road="#b4c4dc", plate="#0a101e",
        neutral="#77869e", outline="#05080f", alarm="#d81e3c", spotlight="#ffffff",
        armies=tuple(PALETTES["scifi"].values()),
    ),
    "parchment": Theme(
        in_space=False, typeface="DejaVuSerif",
        paper="#f3e7c9", ink="#33230f", muted="#62513a", accent="#8a2b18",
        void="#cfc49f", land="#f1e2b8", coast="#4a3a22",
        shallows=((20, 0.07), (10, 0.16), (3.5, 1)),
        border="#a08a60", wash=0.42, road="#6e5230", plate="#faf2dc",
        neutral="#cdb98c", outline="#2b1d0c", alarm="#b3161f", spotlight="#ffd21f",
        armies=tuple(PALETTES["parchment"].values()),
    ),
}
# fmt: on


def army_colour(index: int, theme: ThemeName) -> str:
    """The `#rrggbb` of the army that joined in this place, from 0. After sixteen they repeat."""
    colours = THEMES[theme].armies
    return colours[index % len(colours)]


def look_of(theme: ThemeName, armies: Sequence[str], badges: Sequence[Badge] = ()) -> dict[str, Any]:
    """The colours of a campaign's maps, for the pages and mails around them."""
    places = {army: place for place, army in enumerate(armies)} | {badge.army: badge.colour for badge in badges}
    return {"theme": THEMES[theme], "colours": {army: army_colour(place, theme) for army, place in places.items()}}


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on this colour."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in _channels(colour))
    return "#10100e" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 else "#ffffff"


def mix(base: str, other: str, share: float) -> str:
    """A flat blend: unlike transparency, it adds only one colour to the picture's palette."""
    pairs = zip(_channels(base), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))
