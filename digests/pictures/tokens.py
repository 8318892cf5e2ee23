"""The playing pieces, drawn alike on a map and in its legend."""

from typing import NamedTuple

from matplotlib.path import Path

from digests.pictures import shapes
from digests.pictures.geometry import Point
from digests.pictures.scenes import Badge
from digests.pictures.sheet import Sheet
from digests.pictures.style import army_colour, ink_on

_BAR = Path([(-0.66, -0.19), (0.66, -0.19), (0.66, 0.19), (-0.66, 0.19), (-0.66, -0.19)], closed=True)


class Livery(NamedTuple):
    """How an army is told from the others: by colour, and by emblem for those who cannot rely on colour."""

    colour: str
    emblem: Path | None = None
    picture: bytes | None = None  # an emblem of the army's own, which takes that one's place on a piece


def liveries(sheet: Sheet, armies: tuple[str, ...]) -> dict[str | None, Livery]:
    """Each army's livery, and under None that of no army."""
    dressed: dict[str | None, Livery] = {None: Livery(sheet.theme.neutral)}
    for index, army in enumerate(armies):
        badge = sheet.style.badges.get(army, Badge(army, index))
        picture = sheet.style.emblems.get(badge.emblem or "")
        dressed[army] = Livery(army_colour(badge.colour, sheet.style.theme), shapes.emblem(index), picture)
    return dressed


def wash(sheet: Sheet, owner: str | None, highlight: str | None) -> float:
    """How strongly land is tinted with its owner's colour. On one army's own map, the others' land is fainter."""
    if owner is None:
        return 0
    return sheet.theme.wash * (1 if highlight in (None, owner) else 0.4)


def piece(sheet: Sheet, shape: Path, at: Point, size: float, livery: Livery) -> None:
    sheet.draw(shape, at, size, fill=livery.colour, edge=sheet.theme.outline, line=max(1, size * 0.11))
    if livery.picture is not None:
        sheet.paste(livery.picture, at, size * (0.74 if shape is shapes.DISC else 0.6))
    elif livery.emblem is not None:
        sheet.draw(livery.emblem, at, size * 0.5, fill=ink_on(livery.colour))


def force(sheet: Sheet, at: Point, size: float, livery: Livery) -> None:
    """A shield with a bright rim, which is what tells a force from the place that it stands on."""
    sheet.draw(shapes.SHIELD, at, size, edge=sheet.theme.outline, line=size * 0.42)
    sheet.draw(shapes.SHIELD, at, size, fill=livery.colour, edge="#ffffff", line=size * 0.17)
    if livery.picture is not None:
        sheet.paste(livery.picture, at, size * 0.7)
    elif livery.emblem is not None:
        sheet.draw(livery.emblem, at, size * 0.54, fill=ink_on(livery.colour))


def battle(sheet: Sheet, at: Point, size: float) -> None:
    sheet.draw(shapes.BURST, at, size, fill=sheet.theme.alarm, edge=sheet.theme.outline, line=size * 0.09)
    sheet.draw(shapes.SWORDS, at, size * 0.54, fill="#ffffff")


def changed(sheet: Sheet, at: Point, size: float) -> None:
    sheet.draw(shapes.DASHED_RING, at, size, edge=sheet.theme.ink, line=max(1.5, size * 0.09))


def closed(sheet: Sheet, at: Point, size: float) -> None:
    """A no-entry sign."""
    sheet.draw(shapes.DISC, at, size, fill=sheet.theme.alarm, edge="#ffffff", line=size * 0.14)
    sheet.draw(_BAR, at, size, fill="#ffffff")


def spotlight(sheet: Sheet, at: Point, size: float) -> None:
    sheet.draw(shapes.DISC, at, size, fill=sheet.theme.spotlight, edge=sheet.theme.outline, line=size * 0.08)


def fitted(sheet: Sheet, text: str, at: Point, size: float, room: float, colour: str, halo: str | None = None) -> None:
    """Write a number whole, however small that makes it."""
    sheet.write(text, at, min(size, room / (sheet.bold.width(text, 1) or 1)), colour, halo=halo)
