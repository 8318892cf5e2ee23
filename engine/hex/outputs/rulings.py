"""What is said when a referee changes the running board (H30)."""

from engine.core.facts import Reason, RefereeAct, Reply, Untold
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


class LossesCorrected(Untold, frozen=True, tag="losses_corrected"):
    army: ArmyName
    battle: int
    was: int
    now: int


class DieReread(Untold, frozen=True, tag="die_reread"):
    army: ArmyName
    battle: int
    unit: str
    points: int
    needs: int
    die: int


class PointsPutRight(Untold, frozen=True, tag="points_put_right"):
    army: ArmyName
    place: str
    change: int
    battle: int


class LossesWereGiven(Reply, frozen=True, tag="losses_were_given"):
    army: ArmyName
    points: int


class ListNotKept(Reply, frozen=True, tag="list_not_kept"):
    army: ArmyName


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
