"""The part of a campaign file that is its map. It can be read while the rest still has mistakes."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from engine.core.setup import Setup
from engine.hex.board import Board, read_hex
from engine.hex.setup import Drawing
from engine.node.node_map import BUILT_IN_KINDS, Node, Traits
from engine.node.setup import NodeSetup
from parser.toml_files import convert

__all__ = [
    "MAP_KEYS",
    "MapTables",
    "Node",
    "Traits",
    "is_map_alone",
    "is_off_picture",
    "map_of",
    "read_map_tables",
    "table_of",
]

MAP_KEYS = ("background", "kinds", "nodes", "board")


class MapTables(Struct):
    rules: str
    background: str | None = None
    kinds: dict[str, Traits] = {}
    nodes: tuple[Node, ...] = ()
    board: Drawing = Drawing(rows="")

    @property
    def all_kinds(self) -> dict[str, Traits]:
        """What a kind of the campaign's leaves out comes from the built-in one of its name (N13)."""

        def filled(name: str) -> Traits:
            layers = (BUILT_IN_KINDS.get(name, Traits()), self.kinds.get(name, Traits()))
            return Traits(**{key: value for one in layers for key, value in asdict(one).items() if value is not None})

        return {name: filled(name) for name in ("ground", *BUILT_IN_KINDS, *self.kinds)}

    @property
    def hexes(self) -> tuple[list[str], dict[str, str], list[str]]:
        """The board's rows without spaces, its planets, and those of its starts that are on it."""
        board, starts = Board(self.board.rows), dict.fromkeys(map(read_hex, self.board.starts))
        return board.rows, dict(self.board.planets), [start for start in starts if start in board.places]


def read_map_tables(table: dict[str, Any], rules: str, file_name: str) -> MapTables:
    """Raises FileMistake if a value is of the wrong type."""
    return convert({"rules": rules} | {key: table[key] for key in MAP_KEYS if key in table}, MapTables, file_name)


def table_of(setup: Setup) -> dict[str, Any]:
    whole: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(setup))
    return whole


def map_of(setup: Setup) -> dict[str, Any]:
    """As a file that `is_map_alone` would have it."""
    whole = table_of(setup)
    return {key: whole[key] for key in ("slug", *MAP_KEYS) if whole.get(key)}


def is_off_picture(setup: Setup) -> bool:
    """Whether it has a background, and positions that cannot be per cent of it."""
    nodes = setup.nodes if isinstance(setup, NodeSetup) and setup.background else ()
    return any(not 0 <= part <= 100 for node in nodes for part in node.position or ())


def is_map_alone(table: dict[str, Any]) -> bool:
    """Such a file changes the map of the campaign that it names, and nothing else (C42)."""
    return (
        isinstance(table.get("slug"), str)
        and bool(table.keys() & {"nodes", "board"})
        and table.keys() <= {"slug", *MAP_KEYS}
    )
