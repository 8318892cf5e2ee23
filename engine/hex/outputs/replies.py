"""What the hex campaign's orders tell their sender alone."""

from typing import Any

from engine.core.facts import Reply
from engine.core.ids import ArmyName
from engine.core.state import Battle, Sealed


class Filed(Reply, frozen=True, tag="filed"):
    sealed: Sealed
    replaced: list[Sealed]
    spoilt: list[Sealed]
    is_part: bool


class FiledByProxy(Reply, frozen=True, tag="filed_by_proxy"): ...


class Answered(Reply, frozen=True, tag="answered"):
    place: str | None
    sealed: Sealed


class ListRead(Reply, frozen=True, tag="list_read"):
    content: dict[str, Any]
    points: int
    fielded: int
    battle: Battle
    army: ArmyName
