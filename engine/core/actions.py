"""The actions that every rule set shares. Names are as typed; the engine matches them to the campaign."""

from typing import Literal

from msgspec import Struct

from engine.core.days import Day
from engine.core.units import Unit


class Action(Struct, frozen=True, tag=True):
    """One order, understood. Its fields follow the words of its grammar rule, which has the same name."""


class BlockAction(Action, frozen=True, kw_only=True):
    """An order whose lines run on to `end`."""

    lines: tuple[str, ...] = ()


class ListAction(Action, frozen=True, kw_only=True):
    """An order that takes an army list, pasted under it or attached."""

    units: tuple[Unit, ...] = ()
    stated_points: int | None = None


class PrefixAction(Action, frozen=True, kw_only=True):
    """Words in front of another order."""

    order: Action
    text: str


class Join(Action, frozen=True):
    slug: str | None
    army: str
    faction: str | None = None


class Status(Action, frozen=True): ...


class Standings(Action, frozen=True): ...


class Rules(Action, frozen=True): ...


class Say(BlockAction, frozen=True):
    army: str


class Story(BlockAction, frozen=True):
    title: str


class Away(Action, frozen=True):
    until: Day


class Pending(Action, frozen=True): ...


class DropOrder(Action, frozen=True):
    number: int


class Resign(Action, frozen=True): ...


class Move(Action, frozen=True):
    mover: str
    destination: str


class ReportResult(Action, frozen=True):
    battle: int | None
    result: Literal["win", "draw", "loss"]
    margin: Literal["marginal", "total"] | None


class Approve(Action, frozen=True):
    battle: int | None


class DisputeReport(Action, frozen=True):
    battle: int | None
    reason: str | None


class Random(Action, frozen=True):
    battle: int | None


class Invite(Action, frozen=True):
    address: str


class AddReferee(Action, frozen=True):
    address: str


class RemoveReferee(Action, frozen=True):
    address: str


class Start(Action, frozen=True): ...


class Pause(Action, frozen=True): ...


class Resume(Action, frozen=True): ...


class EndCampaign(Action, frozen=True): ...


class Finish(Action, frozen=True): ...


class Cancel(Action, frozen=True):
    battle: int | None


class Rule(Action, frozen=True):
    battle: int | None
    winner: str | None = None
    margin: Literal["marginal", "total"] | None = None


class Team(Action, frozen=True):
    name: str
    armies: str


class Forfeit(Action, frozen=True):
    battle: int | None
    army: str


class Extend(Action, frozen=True):
    battle: int | None
    days: int


class AwardVp(Action, frozen=True):
    vp: int
    story: str | None
    army_and_reason: str


class ActFor(PrefixAction, frozen=True):
    army: str


class Replace(Action, frozen=True):
    army: str
    address: str


class RetireArmy(Action, frozen=True):
    army: str


class Announce(BlockAction, frozen=True): ...
