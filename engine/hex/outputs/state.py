"""What the hex campaign adds to the public state, and to what a player is shown of their own army."""

from datetime import datetime
from typing import TypedDict

from engine.core.ids import ArmyName
from engine.core.outputs.state import PublicBattle, PublicState
from engine.core.state import Sealed
from engine.hex.state import Assault, Fleet, Garrison, StepName


class PublicHexBattle(PublicBattle, frozen=True):
    base: int
    attacker_fields: int
    defender_fields: int
    fielded: dict[ArmyName, int]


class PublicHexState(PublicState, frozen=True):
    turn: int
    turns: int
    step: StepName | None
    step_ends: datetime | None
    initiative: list[ArmyName]
    fleets: list[Fleet]
    garrisons: dict[str, Garrison]


class FleetChoices(TypedDict):
    fleet: Fleet
    reach: list[str]
    beside: list[str]


class GarrisonChoices(TypedDict):
    place: str
    points: int
    beside: list[str]


class AnswerChoices(TypedDict):
    assault: Assault
    refuges: list[str]
    can_stand: bool


class HexSituation(TypedDict):
    fleets: list[FleetChoices]
    garrisons: list[GarrisonChoices]
    attacks: list[AnswerChoices]
    awaited: list[ArmyName]
    filed: list[Sealed]


class HexBriefing(TypedDict):
    assault: Assault
    refuges: list[str]
    may_be_cut_off: bool  # other beaten garrisons could take them all
