"""What is said when a referee changes the running board (H40)."""

from engine.core.facts import Reason, RefereeAct
from engine.core.ids import ArmyName


class GarrisonSet(RefereeAct, frozen=True, tag="garrison_set"):
    place: str
    army: ArmyName | None  # None if the hex is now empty
    points: int
    held_by: ArmyName | None  # before
    held: int


class BoardRedrawn(RefereeAct, frozen=True, tag="board_redrawn"):
    planets: list[str]  # the hexes that have become planet
    space: list[str]  # those that have become space, or are gone


class NoGarrisonInSpace(Reason, frozen=True, tag="no_garrison_in_space"):
    place: str


class WhoseGarrison(Reason, frozen=True, tag="whose_garrison"):
    place: str
    points: int


class GarrisonUnchanged(Reason, frozen=True, tag="garrison_unchanged"):
    place: str


class GarrisonEngaged(Reason, frozen=True, tag="garrison_engaged"):
    place: str
    army: ArmyName
    least: int
