"""Why a node order is refused."""

from datetime import datetime

from engine.core.facts import Reason
from engine.core.state import Battle
from engine.core.units import Unit
from engine.node.setup import Deed
from engine.node.state import Force


class TooDear(Reason, frozen=True, tag="too_dear"):
    cost: int
    balance: int


class NoChange(Reason, frozen=True, tag="no_change"): ...


class CannotPostdate(Reason, frozen=True, tag="cannot_postdate"): ...


class TooManyPostdated(Reason, frozen=True, tag="too_many_postdated"):
    most: int


# Rosters


class NotYourForce(Reason, frozen=True, tag="not_your_force"):
    force: Force


class Engaged(Reason, frozen=True, tag="engaged"):
    force: Force
    battle: int
    fighting: bool


class WhichUnit(Reason, frozen=True, tag="which_unit"):
    force: Force
    numbers: list[int]


class OverLimit(Reason, frozen=True, tag="over_limit"):
    force: Force
    limit: int
    units: list[Unit]


class LacksCategory(Reason, frozen=True, tag="lacks_category"):
    force: Force
    short: dict[str, int]
    units: list[Unit]


class TooManyFielded(Reason, frozen=True, tag="too_many_fielded"):
    battle: Battle
    points: int


class CannotField(Reason, frozen=True, tag="cannot_field"):
    line: str


class WhichToField(Reason, frozen=True, tag="which_to_field"):
    line: str
    picks: list[tuple[Force, int]]


# On the map


class AlreadyDeployed(Reason, frozen=True, tag="already_deployed"):
    force: Force


class NotDeployed(Reason, frozen=True, tag="not_deployed"):
    force: Force
    allowed: list[str]


class CannotDeployThere(Reason, frozen=True, tag="cannot_deploy_there"):
    force: Force
    node: str
    allowed: list[str]


class NoLink(Reason, frozen=True, tag="no_link"):
    force: Force
    here: str
    there: str
    links: list[str]
    way: list[str] | None


class CannotLaunch(Reason, frozen=True, tag="cannot_launch"):
    here: str
    there: str
    grounded: bool


class TooFarToday(Reason, frozen=True, tag="too_far_today"):
    force: Force
    limit: int
    left: int


class LeaveQueueHome(Reason, frozen=True, tag="leave_queue_home"):
    force: Force


# Deeds


class WrongPlaceForDeed(Reason, frozen=True, tag="wrong_place_for_deed"):
    deed: Deed
    force: Force


class DeedUsedUp(Reason, frozen=True, tag="deed_used_up"):
    deed: Deed


class DeedTooSoon(Reason, frozen=True, tag="deed_too_soon"):
    deed: Deed
    again: datetime
