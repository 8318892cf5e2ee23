"""The state that anyone may see: no address and no sealed order (C3). A rule set extends these with its own fields."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from engine.core.ids import ArmyName
from engine.core.state import Phase, Terms


class PublicArmy(Struct, frozen=True):
    name: ArmyName
    faction: str
    team: str | None
    retired: bool
    rank: int
    wins: int
    draws: int
    losses: int
    to_come: int  # what the final count would add to its score today
    figures: dict[str, int]  # the rule set's columns, which JSON and templates get beside the other fields
    colour: str
    background: str


class PublicBattle(Struct, frozen=True):
    id: int
    place: str
    attacker: ArmyName
    defender: ArmyName
    status: Literal["open", "reported", "disputed"]
    mission: str
    points: int
    deadline: datetime | None
    playing_on: date | None
    stand_ins: dict[ArmyName, ArmyName]  # from each to the side that it plays for
    allies: dict[ArmyName, ArmyName]
    challenge: bool


class PublicProposal(Struct, frozen=True):
    id: int
    by: ArmyName
    terms: Terms
    waiting: list[ArmyName]
    deadline: datetime


class PublicState(Struct, frozen=True):
    slug: str
    name: str
    rules: str
    timezone: str
    status: Phase
    started: datetime | None
    ends: datetime | None
    secret_hash: str
    winners: list[ArmyName]
    armies: list[PublicArmy]
    battles: list[PublicBattle]
    offers: list[PublicProposal]
