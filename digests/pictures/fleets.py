"""Fleets on a hex map: their ships, and their names."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from digests.pictures import frame, shapes, tokens
from digests.pictures.geometry import Point
from digests.pictures.labels import Room, ways_to_set
from digests.pictures.scenes import Fleet, HexScene
from digests.pictures.sheet import Box, Sheet
from digests.pictures.style import ink_on

_LARGEST_SHIP = 72
_STACKING = 0.72  # the distance between two ships in one hex, for their size


def _stack(fleets: Sequence[Fleet], radius: float) -> tuple[list[str], float]:
    """The armies in one hex, and the size of a ship."""
    armies = list(dict.fromkeys(fleet.army for fleet in fleets))
    return armies, min(_LARGEST_SHIP, radius * min(0.84, 1.5 / len(armies)))


def ships_box(fleets: Sequence[Fleet], at: Point, radius: float) -> Box:
    armies, size = _stack(fleets, radius)
    return Box.about(at, size * 2.1, size * _STACKING * len(armies))


def draw_fleets(sheet: Sheet, scene: HexScene, fleets: Sequence[Fleet], at: Point, radius: float) -> None:
    """One ship for each army in the hex, with its points in all."""
    armies, size = _stack(fleets, radius)
    for place, army in enumerate(armies):
        points = sum(fleet.points for fleet in fleets if fleet.army == army)
        _ship(sheet, scene, army, points, (at[0], at[1] + (place - (len(armies) - 1) / 2) * size * _STACKING), size)


def _ship(sheet: Sheet, scene: HexScene, army: str, points: int, at: Point, size: float) -> None:
    """An empty transport is hollow."""
    (colour, emblem, picture), (x, y), theme = tokens.liveries(sheet, scene.armies)[army], at, sheet.theme
    hull, rim = (colour, theme.outline) if points else (theme.void, colour)
    if army == scene.highlight:
        sheet.draw(shapes.SHIP, at, size, edge=theme.spotlight, line=size * 0.24)
    sheet.draw(shapes.SHIP, at, size, fill=hull, edge=rim, line=size * (0.05 if points else 0.1))
    if picture is not None:
        sheet.paste(picture, (x - size * 0.61, y), size * 0.28)
    elif emblem is not None:
        sheet.draw(shapes.DISC, (x - size * 0.61, y), size * 0.24, fill=ink_on(colour))  # or a cross reads as a plus
        sheet.draw(emblem, (x - size * 0.61, y), size * 0.155, fill=colour)
    tokens.fitted(sheet, f"{points:,}", (x + size * 0.27, y), size * 0.42, size * 1.18, ink_on(hull))


def name_fleets(
    sheet: Sheet, room: Room, fleets: Sequence[Fleet], centres: dict[str, Point], radius: float, size: float
) -> list[Fleet]:
    """Write each name under its ship. Gives the fleets that share a hex or have no room, for the legend."""
    unnamed = []
    for place in dict.fromkeys(fleet.hex for fleet in fleets):
        here = [fleet for fleet in fleets if fleet.hex == place]
        ships = ships_box(here, centres[place], radius)
        if len(here) > 1:
            _caption(sheet, room, ships, (f"×{len(here)}",), size)
            unnamed += here
            continue
        ways = ways_to_set(here[0].name, sheet.bold, size, radius * 2.5)
        whole = [lines for lines in ways if " ".join(lines) == here[0].name]
        if not any(_caption(sheet, room, ships, lines, size) for lines in whole):
            unnamed += here
    return unnamed


def _caption(sheet: Sheet, room: Room, ships: Box, lines: tuple[str, ...], size: float) -> bool:
    width, height = max(sheet.bold.width(line, size) for line in lines), (size + 0.5) * len(lines)
    below = ships.bottom + height / 2 + np.array([size * 0.3, 1])  # clear of a spotlit rim, if there is room
    found = room.among(np.array([(ships.centre[0], y) for y in below]), width, height)
    if found is None:
        return False
    room.take(box := found[1])
    for number, line in enumerate(lines):
        sheet.write(
            line, (box.centre[0], box.top + (size + 0.5) * (number + 0.5)), size, sheet.theme.ink, halo=sheet.theme.void
        )
    return True


def fleet_keys(sheet: Sheet, scene: HexScene, fleets: Sequence[Fleet]) -> list[frame.Key]:
    liveries = tokens.liveries(sheet, scene.armies)
    return [
        frame.Key(
            f"{fleet.hex} {fleet.name}",
            partial(sheet.draw, shapes.SHIP, fill=liveries[fleet.army].colour, edge=sheet.theme.outline),
        )
        for fleet in dict.fromkeys(fleets)
    ]
