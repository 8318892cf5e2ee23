"""The actions of the hex campaign."""

from typing import Literal

from msgspec import Struct

from engine.core.actions import Action, BlockAction


class Split(Action, frozen=True):
    points: int
    fleet: str
    name: str
    hex: str | None = None


class Land(Action, frozen=True):
    points: int
    fleet: str
    hex: str


class Embark(Action, frozen=True):
    points: int
    hex: str
    fleet: str


class Attack(Action, frozen=True):
    target: str
    source: str
    points: int


class ElseAttack(Attack, frozen=True): ...


class Reinforce(Action, frozen=True):
    target: str
    source: str
    points: int


class Ready(Action, frozen=True): ...


class Unready(Action, frozen=True): ...


class Stand(Action, frozen=True):
    hex: str | None
    points: int | None


class Withdraw(Action, frozen=True):
    hex: str | None
    refuge: str


class Casualty(Struct, frozen=True):
    name: str
    points: int
    state: Literal["destroyed", "falling back", "devastated", "intact"]


class Casualties(BlockAction, frozen=True):
    battle: int | None
    army: str | None
    units: tuple[Casualty, ...] = ()


class Losses(Action, frozen=True):
    points: int
    battle: int | None
    army: str | None
