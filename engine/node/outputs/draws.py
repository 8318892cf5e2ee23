"""What the dice of the node campaign decide."""

from engine.core.facts import Draw
from engine.core.ids import ArmyName, ForceName


class FirstForceDraw(Draw, frozen=True, tag="first_force"):
    army: ArmyName


class FirstNodeDraw(Draw, frozen=True, tag="first_node"):
    army: ArmyName


class DefenderDraw(Draw, frozen=True, tag="defender"):
    node: str


class SizeDraw(Draw, frozen=True, tag="size"):
    place: str


class RetreatDraw(Draw, frozen=True, tag="retreat"):
    army: ArmyName
    force: ForceName
    battle: int
