"""What a picture shows, as plain data that can be stored and drawn again later.

Armies are named everywhere. An army's place in `armies`, the order of joining, gives it a colour and an emblem,
unless it has a badge.
"""

from typing import Literal

from msgspec import Struct

from engine.core.ids import MaybeArmy

Symbol = Literal["city", "port", "space", "ground"]


class Badge(Struct, frozen=True):
    """What an army has chosen to be drawn with."""

    army: str
    colour: int  # a place in the theme's palette
    emblem: str | None = None  # the name of a picture


class Force(Struct, frozen=True):
    name: str
    army: str


class Node(Struct, frozen=True):
    name: str
    kind: str = "ground"
    symbol: Symbol = "ground"
    position: tuple[float, float] | None = None  # x to the right, y down, on any scale
    region: str | None = None  # the planet or province
    owner: str | None = None
    forces: tuple[Force, ...] = ()
    battles: tuple[int, ...] = ()
    changed: bool = False  # changed hands this week
    closed: bool = False


class NodeScene(Struct, frozen=True, tag="node"):
    title: str
    subtitle: str
    armies: tuple[str, ...]
    nodes: tuple[Node, ...]
    links: tuple[tuple[str, str], ...] = ()  # pairs of node names, either way round
    highlight: str | None = None  # the army whose forces should stand out
    badges: tuple[Badge, ...] = ()
    background: str | None = None  # the name of a picture. Positions are then per cent of its width and height
    is_cropped: bool = False  # to the fronts of the army that stands out, for a phone


class Hex(Struct, frozen=True):
    """A flat-topped hex. Columns B, D, F… sit half a hex lower (H1)."""

    column: int  # A is 0
    row: int  # the top row is 0
    name: str
    planet: str | None = None
    owner: str | None = None
    garrison: int = 0
    changed: bool = False
    battle: bool = False


class Fleet(Struct, frozen=True):
    name: str
    army: str
    hex: str
    points: int


class Arrow(Struct, frozen=True):
    origin: str  # hex names
    target: str
    army: str
    kind: Literal["move", "attack"] = "move"


class HexScene(Struct, frozen=True, tag="hex"):
    title: str
    subtitle: str
    armies: tuple[str, ...]
    hexes: tuple[Hex, ...]
    fleets: tuple[Fleet, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    highlight: str | None = None
    is_cropped: bool = False  # to the fronts of that army, for a phone
    badges: tuple[Badge, ...] = ()
    background: str | None = None  # the name of a picture


Scene = NodeScene | HexScene


class Series(Struct, frozen=True):
    """One army's score in each edition. None is an edition before it joined; a short series is a late joiner's too."""

    army: MaybeArmy
    scores: tuple[int | None, ...]


class ScoreChart(Struct, frozen=True, tag="scores"):
    title: str
    unit: str
    labels: tuple[str, ...]  # one for each edition, oldest first
    series: tuple[Series, ...]  # in order of joining
    badges: tuple[Badge, ...] = ()
