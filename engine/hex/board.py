"""The board's geometry (H1). Hexes are flat-topped, and columns B, D, F… sit half a hex lower."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from string import ascii_uppercase

from engine.core.events import Refusal
from engine.core.names import fold
from engine.core.setup import SetupMistake
from engine.hex.outputs.refusals import OffTheBoard
from engine.hex.setup import HexSetup

SPACE = "."
_MOST_HEXES = 2500


class Board:
    def __init__(self, drawing: str) -> None:
        self.rows = ["".join(line.split()) for line in drawing.splitlines() if line.strip()]
        self.places = {
            hex_name(column, row): (column, row) for row, marks in enumerate(self.rows) for column in range(len(marks))
        }
        self._names = {place: name for name, place in self.places.items()}
        self.planet_hexes = [name for name in self.places if self.is_planet(name)]

    def mark(self, name: str) -> str:
        column, row = self.places[name]
        return self.rows[row][column]

    def is_planet(self, name: str) -> bool:
        return self.mark(name) != SPACE

    def check(self, name: str, choices: Sequence[str]) -> None:
        """Refuse a hex that is off the board, offering the choices that the order does have."""
        if name not in self.places:
            raise Refusal("H1", OffTheBoard(typed=name, last=next(reversed(self.places)), choices=choices))

    def neighbours(self, name: str) -> list[str]:
        column, row = self.places[name]
        side_rows = (row, row + 1) if column % 2 else (row - 1, row)
        around = sorted([(column, row - 1), (column, row + 1), *product((column - 1, column + 1), side_rows)])
        return [self._names[place] for place in around if place in self._names]

    def planets_beside(self, name: str) -> list[str]:
        return [other for other in self.neighbours(name) if self.is_planet(other)]

    def within_flight(self, start: str, speed: int) -> list[str]:
        """The hexes that a fleet can reach through space (H7), its own among them."""
        reached, edge = {start}, {start}
        for _ in range(speed):
            edge = {there for here in edge for there in self.neighbours(here) if not self.is_planet(there)} - reached
            reached |= edge
            if not edge:
                break
        return sorted(reached, key=self.places.__getitem__)

    def coast(self) -> list[str]:
        """The space hexes that touch a planet."""
        beside = {there for here in self.planet_hexes for there in self.neighbours(here) if not self.is_planet(there)}
        return sorted(beside, key=self.places.__getitem__)


def read_hex(typed: str) -> str:
    return "".join(fold(typed).split()).upper()


def hex_name(column: int, row: int) -> str:
    """Both count from 0. After column Z come AA, AB…"""
    first, last = divmod(column, 26)
    return f"{hex_name(first - 1, 0)[:-1] if first else ''}{ascii_uppercase[last]}{row + 1}"


@lru_cache(maxsize=32)
def _board(drawing: str) -> Board:
    return Board(drawing)


def board_of(setup: HexSetup) -> Board:
    return _board(setup.board.rows)


def starting_hexes(setup: HexSetup) -> list[str]:
    return [read_hex(start) for start in setup.board.starts] or board_of(setup).coast()


def mistakes_in(setup: HexSetup) -> Iterator[SetupMistake]:
    if setup.settings.min_attack_points > setup.settings.max_battle_points:
        problem = f"it is more than max_battle_points, which is {setup.settings.max_battle_points}. Lower it."
        yield SetupMistake(("settings", "min_attack_points"), problem, ("settings.max_battle_points",))
    if len("".join(setup.board.rows.split())) > _MOST_HEXES:
        yield SetupMistake(("board", "rows"), f"the board has over {_MOST_HEXES:,} hexes. Make it smaller.")
        return
    for problem in _drawing_problems(setup):
        yield SetupMistake(("board", "rows"), problem, ("board.planets",))
    for problem in _start_problems(setup) if board_of(setup).planet_hexes else ():
        yield SetupMistake(("board", "starts"), problem, ("board.rows",))


def _drawing_problems(setup: HexSetup) -> Iterator[str]:
    board = board_of(setup)
    widths = [len(row) for row in board.rows]
    usual = max(widths, key=widths.count, default=0)
    known = {SPACE, *setup.board.planets}
    for number, row in enumerate(board.rows, 1):
        if len(row) != usual:
            yield f"row {number} has {len(row)} hexes, and the others have {usual}. Even it up."
        for mark in sorted(set(row) - known):
            fix = f'Add {mark} = "A name" to planets, or write a dot for space.'
            yield f'row {number} has "{mark}", which is no planet. {fix}'
        known.update(row)
    if not board.planet_hexes:
        yield "there is no planet. Draw one with a letter, and name that letter in planets."


def _start_problems(setup: HexSetup) -> Iterator[str]:
    coast = board_of(setup).coast()
    for start, count in Counter(map(read_hex, setup.board.starts)).items():
        if start not in coast:
            yield f'"{start}" is not a space hex that touches a planet (H2). Try {", ".join(coast[:8])}.'
        if count > 1:
            yield f'"{start}" is a duplicate. Each army needs a hex of its own (H2).'
    if len(starting_hexes(setup)) < 2:
        yield "too few starting hexes: list at least two space hexes that touch a planet (H2)."
