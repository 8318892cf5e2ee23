"""What the dice of the node campaign decide."""

from engine.core.facts import Draw


class FirstForceDraw(Draw, frozen=True, tag="first_force"):
    army: str


class FirstNodeDraw(Draw, frozen=True, tag="first_node"):
    army: str


class DefenderDraw(Draw, frozen=True, tag="defender"):
    node: str


class SizeDraw(Draw, frozen=True, tag="size"):
    place: str


class RetreatDraw(Draw, frozen=True, tag="retreat"):
    army: str
    force: str
    battle: int
