"""What the node campaign adds to the public state, and to what a player is shown of their own army."""

from collections.abc import Sequence
from typing import TypedDict

from msgspec import Struct

from engine.core.ids import ArmyName
from engine.core.outputs.state import PublicState
from engine.node.node_map import Place
from engine.node.setup import Deed
from engine.node.state import Force


class PublicUnit(Struct, frozen=True):
    number: int
    name: str
    category: str
    points: int
    wargear: str
    models: int | None


class PublicForce(Struct, frozen=True):
    name: str
    army: ArmyName
    node: str | None
    points: int
    background: str
    units: list[PublicUnit]


class PublicNodeState(PublicState, frozen=True):
    forces: list[PublicForce]
    control: dict[str, ArmyName | None]
    closed: list[str]


class NodeSituation(TypedDict):
    forces: list[tuple[Force, list[str]]]  # each with the nodes that it may go to
    ground: list[str]
    deeds: Sequence[Deed]
    costs: dict[str, int]  # of raising a force, and of changing a unit


class NodeBriefing(TypedDict):
    place: Place
    forces: dict[ArmyName, list[Force]]
