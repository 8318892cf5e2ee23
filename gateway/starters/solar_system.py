"""Laying out a fair solar system.

The home worlds stand at equal steps on one ring of hexes round a rich core world. So every army starts beside a
planet of the same shape, as far from the core, and from each of its neighbours, as every other army.
"""

import random
from itertools import count
from string import ascii_lowercase

from engine.hex.board import hex_name

Axial = tuple[int, int]

_DIRECTIONS: tuple[Axial, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_LEAST_RADIUS = 4
_LEAST_SPACING = 5
_SPACING_FOR_MOONS = 8
_NAMES = (
    *("Anvil", "Bellow", "Cairn", "Dross", "Eyrie", "Fallow", "Gannet", "Harrow", "Islet", "Jasper", "Kiln", "Lantern"),
    *("Marl", "Nettle", "Ossuary", "Pallid", "Quern", "Rime", "Sorrel", "Tallow", "Umber", "Vesper", "Wick", "Yarrow"),
)


def solar_system(players: int, seed: int) -> dict[str, str]:
    """The blanks of the hex starter file."""
    chance = random.Random(f"{players} {seed}")
    radius = next(r for r in count(_LEAST_RADIUS) if 6 * r % players == 0 and 6 * r // players >= _LEAST_SPACING)
    ring, spacing = _ring(radius)[:: chance.choice((1, -1))], 6 * radius // players
    turn = chance.randrange(len(ring))
    ring = ring[turn:] + ring[:turn]
    homes = range(0, len(ring), spacing)
    core = [(0, 0), *_ring(1)] + (_ring(2) if players > 6 and chance.random() < 0.5 else [])
    planets = [core, *(_home_world(ring[place + 1], ring[place + 2], radius) for place in homes)]
    if spacing >= _SPACING_FOR_MOONS:
        moon = chance.randrange(4, spacing - 2)
        planets += [[ring[place + moon]] for place in homes]
    edge = radius + 1
    marks = {
        _offset(place, edge): letter
        for letter, planet in zip(ascii_lowercase, planets, strict=False)
        for place in planet
    }
    rows = (" ".join(marks.get((column, row), ".") for column in range(2 * edge + 1)) for row in range(2 * edge + 1))
    names = zip(ascii_lowercase, chance.sample(_NAMES, len(planets)), strict=False)
    return {
        "players": str(players),
        "fleet_speed": str(max(2, radius // 3 + 1)),
        "rows": "\n".join(rows),
        "planets": ", ".join(f'{letter} = "{name}"' for letter, name in names),
        "starts": ", ".join(f'"{hex_name(*_offset(ring[place], edge))}"' for place in homes),
    }


def _ring(radius: int) -> list[Axial]:
    return [
        (corner[0] * radius + along[0] * step, corner[1] * radius + along[1] * step)
        for corner, along in zip(_DIRECTIONS, (*_DIRECTIONS[2:], *_DIRECTIONS[:2]), strict=True)
        for step in range(radius)
    ]


def _home_world(one: Axial, other: Axial, radius: int) -> list[Axial]:
    """Two hexes of the ring, and the one outside it that touches both."""
    return [one, other, *(_around(one) & _around(other) & set(_ring(radius + 1)))]


def _around(place: Axial) -> set[Axial]:
    return {(place[0] + q, place[1] + r) for q, r in _DIRECTIONS}


def _offset(place: Axial, edge: int) -> tuple[int, int]:
    """To the board's columns and rows, with the core in the middle (H1)."""
    column = place[0] + edge
    return column, place[1] + column // 2 - edge // 2 + edge
