"""The state that anyone may see: no address and no sealed order (C3). A rule set extends these with its own fields."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from engine.core.ids import ArmyName
from engine.core.state import Phase


class PublicArmy(Struct, frozen=True):
    name: ArmyName
    faction: str
    team: str | None
    retired: bool
    rank: int
    wins: int
    draws: int
    losses: int
    figures: dict[str, int]  # the rule set's columns, which JSON and templates get beside the other fields


class PublicBattle(Struct, frozen=True):
    id: int
    place: str
    attacker: ArmyName
    defender: ArmyName
    status: Literal["open", "reported", "disputed"]
    mission: str
    points: int
    deadline: datetime | None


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
