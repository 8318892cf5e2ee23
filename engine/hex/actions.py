"""The actions of the hex campaign."""

from typing import Literal

from msgspec import Struct

from engine.core.actions import Action, BlockAction


class Split(Action, frozen=True, tag="Split"):
    points: int
    fleet: str
    name: str
    hex: str | None = None


class Land(Action, frozen=True, tag="Land"):
    points: int
    fleet: str
    hex: str


class Embark(Action, frozen=True, tag="Embark"):
    points: int
    hex: str
    fleet: str


class Attack(Action, frozen=True, tag="Attack"):
    target: str
    source: str
    points: int


class ElseAttack(Attack, frozen=True, tag="ElseAttack"): ...


class Reinforce(Action, frozen=True, tag="Reinforce"):
    target: str
    source: str
    points: int


class Ready(Action, frozen=True, tag="Ready"): ...


class Unready(Action, frozen=True, tag="Unready"): ...


class Stand(Action, frozen=True, tag="Stand"):
    hex: str | None
    points: int | None


class Withdraw(Action, frozen=True, tag="Withdraw"):
    hex: str | None
    refuge: str


CasualtyState = Literal["destroyed", "falling back", "devastated", "intact", "never came on"]


class Casualty(Struct, frozen=True, omit_defaults=True):
    name: str
    points: int
    state: CasualtyState
    models: str | None = None  # as in "4/10", if the list gave them


class Casualties(BlockAction, frozen=True, tag="Casualties"):
    battle: int | None
    army: str | None
    units: tuple[Casualty, ...] = ()
    unread: tuple[str, ...] = ()  # lines that were meant as units
    rest_never_came_on: bool = False


class RestNeverCameOn(Action, frozen=True, tag="RestNeverCameOn"):
    battle: int | None
    army: str | None


class Losses(Action, frozen=True, tag="Losses"):
    points: int
    battle: int | None
    army: str | None


class ExtendTurn(Action, frozen=True, tag="ExtendTurn"):
    days: int


class CloseStep(Action, frozen=True, tag="CloseStep"): ...


class SetGarrison(Action, frozen=True, tag="SetGarrison"):
    hex: str
    points: int
    army: str | None
