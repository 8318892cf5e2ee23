"""The notices of the hex campaign."""

from typing import Literal

from msgspec import UNSET, UnsetType

from engine.core.events import Event
from engine.core.facts import NoticeFacts
from engine.core.scoring.standings import Standing
from engine.hex.outputs.state import HexSituation
from engine.hex.state import Assault, Lapse


class TurnSheet(NoticeFacts, frozen=True, tag="sheet"):
    begins_wait = True
    details: HexSituation
    reminder: Literal[True] | UnsetType = UNSET


class AttackNotice(NoticeFacts, frozen=True, tag="attack"):
    begins_wait = True
    assault: Assault
    refuges: list[str]
    can_stand: bool
    reminder: Literal[True] | UnsetType = UNSET


class GivenUpNotice(NoticeFacts, frozen=True, tag="given_up"):
    assault: Assault


class CalledOffNotice(NoticeFacts, frozen=True, tag="called_off"):
    assault: Assault


class LapsesNotice(NoticeFacts, frozen=True, tag="orders_lapsed"):
    lapses: list[Lapse]


class ResolvedNotice(NoticeFacts, frozen=True, tag="orders_resolved"): ...


class TurnReport(NoticeFacts, frozen=True, tag="turn_report"):
    turn: int
    chronicle: list[Event]
    lapses: list[Lapse]
    table: list[Standing]
