"""The events of the node campaign."""

from typing import Literal

from engine.core.facts import Manoeuvre, Milestone, Untold
from engine.core.ids import ArmyName, ForceName

ApCause = Literal["start", "income", "gift", "spent", "trailing"]


class ApChanged(Untold, frozen=True, tag="ap"):
    army: ArmyName
    change: int
    total: int
    why: ApCause

    @property
    def is_routine(self) -> bool:
        return self.why == "income"


# Rosters


class ForceCreated(Manoeuvre, frozen=True, tag="force_created"):
    army: ArmyName
    force: ForceName
    points: int
    units: int


class Described(Untold, frozen=True, tag="described"):
    army: ArmyName
    force: ForceName


class UnitsAdded(Manoeuvre, frozen=True, tag="units_added"):
    army: ArmyName
    force: ForceName
    units: int
    points: int


class UnitRetired(Manoeuvre, frozen=True, tag="unit_retired"):
    army: ArmyName
    force: ForceName
    unit: str
    points: int


class Fielded(Untold, frozen=True, tag="fielded"):
    army: ArmyName
    battle: int
    points: int
    units: list[str]


# On the map


class Deployed(Manoeuvre, frozen=True, tag="deployed"):
    army: ArmyName
    force: ForceName
    node: str


class Moved(Manoeuvre, frozen=True, tag="moved"):
    army: ArmyName
    force: ForceName
    start: str
    route: list[str]


class Queued(Manoeuvre, frozen=True, tag="queued"):
    army: ArmyName
    force: ForceName
    node: str
    behind: int


class Retreated(Manoeuvre, frozen=True, tag="retreated"):
    node: str
    army: ArmyName
    force: ForceName
    battle: int


class Destroyed(Milestone, frozen=True, tag="destroyed"):
    army: ArmyName
    force: ForceName
    battle: int


class DeedPerformed(Manoeuvre, frozen=True, tag="deed"):
    army: ArmyName
    force: ForceName
    deed: str
    node: str
