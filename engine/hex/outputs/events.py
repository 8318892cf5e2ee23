"""The events of the hex campaign."""

from datetime import datetime
from typing import Any, Literal

from msgspec import UNSET, UnsetType

from engine.core.facts import Manoeuvre, Milestone, RefereeAct, Untold
from engine.core.ids import ArmyName, ForceName
from engine.hex.state import StepName

LossCause = Literal["battle", "withdrawal", "cut_off", "retired"]


class TurnBegan(Untold, frozen=True, tag="turn"):
    is_news = True
    turn: int
    initiative: list[ArmyName]


class TurnExtended(RefereeAct, frozen=True, tag="turn_extended"):
    turn: int
    step: StepName
    days: int
    deadline: datetime | None  # the battles step has none of its own


class StepClosed(RefereeAct, frozen=True, tag="step_closed"):
    turn: int
    step: StepName


class StepHeld(Untold, frozen=True, tag="step_held"):
    turn: int
    step: StepName
    army: ArmyName  # which is away
    deadline: datetime


class Readied(Untold, frozen=True, tag="ready"):
    army: ArmyName


class Unreadied(Untold, frozen=True, tag="unready"):
    army: ArmyName


class PointsChanged(Untold, frozen=True, tag="points"):
    army: ArmyName
    change: int
    why: Literal["start"] | LossCause
    place: str
    battle: int | UnsetType = UNSET
    listed: dict[str, Any] | UnsetType = UNSET  # the casualty list and the points fielded, for a correction (H31)
    fielded: int | UnsetType = UNSET


class WipedOut(Milestone, frozen=True, tag="out"):
    army: ArmyName


# Fleets


class FleetSplit(Manoeuvre, frozen=True, tag="split"):
    army: ArmyName
    fleet: ForceName
    part: ForceName
    points: int


class Flew(Manoeuvre, frozen=True, tag="flew"):
    army: ArmyName
    fleet: ForceName
    source: str
    target: str


class Embarked(Manoeuvre, frozen=True, tag="embarked"):
    army: ArmyName
    fleet: ForceName
    source: str
    points: int


class Landed(Manoeuvre, frozen=True, tag="landed"):
    army: ArmyName
    fleet: ForceName
    target: str
    points: int


class Merged(Manoeuvre, frozen=True, tag="merged"):
    army: ArmyName
    fleet: ForceName
    part: ForceName
    place: str


class Renamed(Manoeuvre, frozen=True, tag="renamed"):
    army: ArmyName
    fleet: ForceName
    name: str


# On the ground


class Attacked(Manoeuvre, frozen=True, tag="attacked"):
    army: ArmyName
    defender: ArmyName
    source: str
    target: str
    points: int


class CalledOff(Manoeuvre, frozen=True, tag="called_off"):
    army: ArmyName
    place: str


class MovedIn(Untold, frozen=True, tag="moved_in"):
    army: ArmyName
    source: str
    target: str
    points: int


class Withdrew(Manoeuvre, frozen=True, tag="withdrew"):
    army: ArmyName
    source: str
    target: str
    points: int
    die: int


class FellBack(Manoeuvre, frozen=True, tag="fell_back"):
    army: ArmyName
    source: str
    target: str
    points: int


class HeldOn(Manoeuvre, frozen=True, tag="held_on"):
    army: ArmyName
    attacker: ArmyName
    place: str


class Reinforced(Manoeuvre, frozen=True, tag="reinforced"):
    army: ArmyName
    source: str
    target: str
    points: int


# Casualties


class ListFiled(Untold, frozen=True, tag="list_filed"):
    battle: int
    army: ArmyName
    by: ArmyName | None


class UnitLost(Untold, frozen=True, tag="unit_lost"):
    state: str
    battle: int
    army: ArmyName
    unit: str
    points: int
