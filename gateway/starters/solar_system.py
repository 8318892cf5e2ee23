"""Laying out a fair solar system.

The home worlds stand at equal steps on one ring of hexes round a rich core world, with moons between them and, where
there is room, a belt of outposts further in. A ring of hexes has corners, so equal steps are not always equal flights:
layouts are drawn until one gives every army the same prospects.
"""

import random
from itertools import count
from string import ascii_letters

from engine.hex.board import SPACE, Board, hex_name

Axial = tuple[int, int]

_DIRECTIONS: tuple[Axial, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_LEAST_RADIUS = 4
_LEAST_SPACING = 5
_SPACING_FOR_MOONS = 8
_RADIUS_FOR_A_BELT = 7
_TRIES_FOR_A_BELT = 12
_NAMES = (
    *("Anvil", "Bellow", "Cairn", "Dross", "Eyrie", "Fallow", "Gannet", "Harrow", "Islet", "Jasper", "Kiln", "Lantern"),
    *("Marl", "Nettle", "Ossuary", "Pallid", "Quern", "Rime", "Sorrel", "Tallow", "Umber", "Vesper", "Wick", "Yarrow"),
    *("Zenith", "Ember", "Flint", "Gorse"),
)


def solar_system(players: int, seed: int) -> dict[str, str]:
    """The blanks of the hex starter file."""
    chance = random.Random(f"{players} {seed}")
    radius = next(r for r in count(_LEAST_RADIUS) if 6 * r % players == 0 and 6 * r // players >= _LEAST_SPACING)
    for attempt in count():
        has_belt = radius >= _RADIUS_FOR_A_BELT and attempt < _TRIES_FOR_A_BELT
        planets, places = _lay_out(players, radius, chance, has_belt=has_belt)
        rows, starts = _draw(planets, radius + 1), [hex_name(*_offset(place, radius + 1)) for place in places]
        board = Board(rows)
        if len({_prospects(board, start, players) for start in starts}) == 1:
            break
    names = zip(ascii_letters, chance.sample(_NAMES, len(planets)), strict=False)
    return {
        "players": str(players),
        "fleet_speed": str(max(2, radius // 3 + 1)),
        "rows": rows,
        "planets": ", ".join(f'{mark} = "{name}"' for mark, name in names),
        "starts": ", ".join(f'"{start}"' for start in starts),
    }


def _lay_out(
    players: int, radius: int, chance: random.Random, *, has_belt: bool
) -> tuple[list[list[Axial]], list[Axial]]:
    """The planets (the core, the home worlds, then the rest), and the starting hexes."""
    ring, spacing = _ring(radius)[:: chance.choice((1, -1))], 6 * radius // players
    turn = chance.randrange(len(ring))
    ring = ring[turn:] + ring[:turn]
    homes, depth = range(0, len(ring), spacing), chance.choice((1, 2))
    core = [(0, 0), *_ring(1), *(_ring(2) if players > 6 else [])]
    planets = [core, *(_world(ring[place + 1], ring[place + 2], radius)[: 2 + depth] for place in homes)]
    if spacing >= _SPACING_FOR_MOONS:
        moon, size = chance.randrange(4, spacing - 2), chance.choice((1, 2))
        planets += [_world(ring[place + moon], ring[place + moon + 1], radius)[::2][:size] for place in homes]
    if has_belt:
        inward, along = chance.randrange(3, radius - 3), chance.randrange(spacing)
        planets += [[_towards_core(ring[place + along], radius, inward)] for place in homes]
    return planets, [ring[place] for place in homes]


def _prospects(board: Board, start: str, players: int) -> tuple[int | None, ...]:
    """The hexes that a fleet can land on at once, and its flights to the core and to the nearest unclaimed world."""
    flights: dict[str, int] = {}
    for hexes in range(len(board.rows)):
        for place in board.within_flight(start, hexes):
            for planet in board.planets_beside(place):
                flights.setdefault(board.mark(planet), hexes)
        unclaimed = [flight for mark, flight in flights.items() if ascii_letters.index(mark) > players]
        if "a" in flights and (unclaimed or hexes > flights["a"]):
            break
    return len(board.planets_beside(start)), flights.get("a"), min(unclaimed, default=None)


def _draw(planets: list[list[Axial]], edge: int) -> str:
    marks = {
        _offset(place, edge): mark for mark, planet in zip(ascii_letters, planets, strict=False) for place in planet
    }
    across = range(2 * edge + 1)
    return "\n".join(" ".join(marks.get((column, row), SPACE) for column in across) for row in across)


def _ring(radius: int) -> list[Axial]:
    return [
        (corner[0] * radius + along[0] * step, corner[1] * radius + along[1] * step)
        for corner, along in zip(_DIRECTIONS, (*_DIRECTIONS[2:], *_DIRECTIONS[:2]), strict=True)
        for step in range(radius)
    ]


def _world(one: Axial, other: Axial, radius: int) -> list[Axial]:
    """Two hexes of the ring, then the one outside it that touches both, then the one inside."""
    return [one, other, *sorted(_around(one) & _around(other), key=_ring(radius - 1).__contains__)]


def _towards_core(place: Axial, radius: int, steps: int) -> Axial:
    inner = _ring(radius - steps)
    return inner[round(_ring(radius).index(place) * (radius - steps) / radius) % len(inner)]


def _around(place: Axial) -> set[Axial]:
    return {(place[0] + q, place[1] + r) for q, r in _DIRECTIONS}


def _offset(place: Axial, edge: int) -> tuple[int, int]:
    """To the board's columns and rows, with the core in the middle (H1)."""
    column = place[0] + edge
    return column, place[1] + column // 2 - edge // 2 + edge
