"""What is said when a referee changes the running map (N33, N34)."""

from datetime import datetime

from engine.core.facts import Manoeuvre, Milestone, Reason, RefereeAct, Reply
from engine.core.ids import ArmyName, ForceName
from engine.node.state import Force


class Handed(RefereeAct, frozen=True, tag="handed"):
    node: str
    army: ArmyName | None


class Placed(RefereeAct, frozen=True, tag="placed"):
    army: ArmyName
    force: ForceName
    start: str | None
    node: str | None  # None is off the map


class NodeClosed(RefereeAct, frozen=True, tag="node_closed"):
    node: str
    until: datetime | None


class NodeOpened(Milestone, frozen=True, tag="node_opened"):
    node: str


class Returned(Manoeuvre, frozen=True, tag="returned"):
    army: ArmyName
    force: ForceName
    node: str
    battle: int


class ScoredSince(Reply, frozen=True, tag="scored_since"):
    node: str
    weeks: int
    orders: list[str]


class StillStanding(Reply, frozen=True, tag="still_standing"):
    node: str
    forces: list[Force]


class IsClosed(Reason, frozen=True, tag="is_closed"):
    node: str


class IsNotClosed(Reason, frozen=True, tag="is_not_closed"):
    node: str
    closed: list[str]


class AlreadyHeld(Reason, frozen=True, tag="already_held"):
    node: str
    army: ArmyName | None


class AlreadyThere(Reason, frozen=True, tag="already_there"):
    force: Force


class BattleIsReported(Reason, frozen=True, tag="battle_is_reported"):
    force: Force
    battle: int


class NoMoreBattles(Reason, frozen=True, tag="no_more_battles"):
    node: str


class RivalsShareNode(Reason, frozen=True, tag="rivals_share_node"):
    node: str
    forces: tuple[Force, Force]
