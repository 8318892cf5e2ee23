"""What a hex campaign keeps beside the core's state."""

from typing import Any, Literal

from msgspec import Struct

from engine.core.events import Event
from engine.core.ids import ArmyName, ForceName
from engine.core.results import Outcome
from engine.core.state import Campaign
from engine.core.transition import Transition
from engine.hex.setup import HexSetup

StepName = Literal["orders", "answers", "battles", "reinforce"]


class Fleet(Struct):
    name: ForceName
    army: ArmyName
    hex: str
    points: int


class Garrison(Struct):
    army: ArmyName
    points: int


class Assault(Struct, kw_only=True):
    """An attack on a garrison. The declared points stay where they are until it is won."""

    attacker: ArmyName
    defender: ArmyName
    source: str  # a space hex, for a landing
    target: str
    declared: int
    base: int  # H12
    attacker_fields: int
    defender_fields: int  # the most that it may, until it has answered
    battle: int | None = None
    outcome: Outcome | None = None
    lost: dict[ArmyName, int] = {}
    played_at: int | None = None  # a smaller base, to which both sides are scaled (C32)

    def fielded_by(self, army: ArmyName) -> int:
        return self.brought_by(army) * (self.played_at or self.base) // self.base

    def brought_by(self, army: ArmyName) -> int:
        return self.attacker_fields if army == self.attacker else self.defender_fields


class Lapse(Struct):
    """A sealed order that had become impossible, with the refusal that says why (H6)."""

    army: ArmyName
    text: str
    rule: str | None
    reason: str
    facts: dict[str, Any]


class Arrow(Struct):
    army: ArmyName
    source: str
    target: str
    kind: Literal["move", "attack"]


class HexGame(Struct):
    turn: int = 0
    step: StepName | None = None
    step_entry: int = 0
    initiative: list[ArmyName] = []
    ready: list[ArmyName] = []
    out: list[ArmyName] = []  # H24
    fleets: list[Fleet] = []  # oldest first
    garrisons: dict[str, Garrison] = {}
    assaults: list[Assault] = []  # this turn's
    arrows: list[Arrow] = []  # the moves and attacks since orders were last carried out
    chronicle: list[Event] = []  # for this turn's report
    lapses: list[Lapse] = []

    def fleets_of(self, army: ArmyName) -> list[Fleet]:
        return [fleet for fleet in self.fleets if fleet.army == army]

    def garrisons_of(self, army: ArmyName) -> dict[str, int]:
        return {name: garrison.points for name, garrison in self.garrisons.items() if garrison.army == army}

    def points_of(self, army: ArmyName) -> int:
        return sum(fleet.points for fleet in self.fleets_of(army)) + sum(self.garrisons_of(army).values())

    def owner_of(self, name: str) -> ArmyName | None:
        return self.garrisons[name].army if name in self.garrisons else None

    def points_at(self, army: ArmyName, name: str) -> int:
        if self.owner_of(name) == army:
            return self.garrisons[name].points
        return sum(fleet.points for fleet in self.fleets_of(army) if fleet.hex == name)

    def assault_in(self, battle: int) -> Assault:
        return next(assault for assault in self.assaults if assault.battle == battle)


HexCampaign = Campaign[HexSetup, HexGame]
HexTransition = Transition[HexSetup, HexGame]
