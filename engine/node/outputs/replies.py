"""What the node campaign's orders tell their sender alone."""

from datetime import datetime

from engine.core.facts import Reply
from engine.core.units import Unit
from engine.node.state import Force


class UnitsRead(Reply, frozen=True, tag="units_read"):
    units: dict[int, Unit]


class OtherTotal(Reply, frozen=True, tag="other_total"):
    stated: int | None
    points: int


class Rosters(Reply, frozen=True, tag="roster"):
    forces: list[Force]


class RouteCut(Reply, frozen=True, tag="route_cut"):
    untaken: list[str]


class Postdated(Reply, frozen=True, tag="postdated"):
    due: datetime
    number: int | None
    text: str


class ForceList(Reply, frozen=True, tag="force_list"):
    forces: list[Force]
