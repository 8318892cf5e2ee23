"""The actions that every rule set shares. Names are as typed; the engine matches them to the campaign."""

from typing import Literal

from msgspec import Struct

from engine.core.days import Day
from engine.core.ids import PersonId
from engine.core.units import Unit


class Action(Struct, frozen=True, tag_field="type"):
    """One order, understood. Its fields follow the words of its grammar rule, which has the same name.

    Sealed and held orders are stored under their tag, so a tag never changes.
    """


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


class Join(Action, frozen=True, tag="Join"):
    slug: str | None
    army: str
    faction: str | None = None


class CreateForce(ListAction, frozen=True, tag="CreateForce"):
    name: str


class Roster(Action, frozen=True, tag="Roster"):
    force: str | None


class Status(Action, frozen=True, tag="Status"): ...


class Standings(Action, frozen=True, tag="Standings"): ...


class Rules(Action, frozen=True, tag="Rules"): ...


class Say(BlockAction, frozen=True, tag="Say"):
    army: str


class Story(BlockAction, frozen=True, tag="Story"):
    title: str


class Away(Action, frozen=True, tag="Away"):
    until: Day


class Pending(Action, frozen=True, tag="Pending"): ...


class DropOrder(Action, frozen=True, tag="DropOrder"):
    number: int


class DropAllOrders(Action, frozen=True, tag="DropAllOrders"): ...


class Resign(Action, frozen=True, tag="Resign"): ...


class Move(Action, frozen=True, tag="Move"):
    mover: str
    destination: str


class ReportResult(Action, frozen=True, tag="ReportResult"):
    battle: int | None
    result: Literal["win", "draw", "loss"]
    margin: Literal["marginal", "total"] | None
    score: tuple[int, int] | None = None  # the sender's own first


class Approve(Action, frozen=True, tag="Approve"):
    battle: int | None


class DisputeReport(Action, frozen=True, tag="DisputeReport"):
    battle: int | None
    reason: str | None


class Random(Action, frozen=True, tag="Random"):
    battle: int | None


class PlayingOn(Action, frozen=True, tag="PlayingOn"):
    battle: int | None
    day: Day


class Resize(Action, frozen=True, tag="Resize"):
    battle: int | None
    points: int


class StandIn(Action, frozen=True, tag="StandIn"):
    army: str
    battle: int | None = None


class Ally(Action, frozen=True, tag="Ally"):
    army: str
    battle: int | None = None


class StandDown(Action, frozen=True, tag="StandDown"):
    battle: int | None


class Challenge(Action, frozen=True, tag="Challenge"):
    army: str
    points: int | None = None


class Accept(Action, frozen=True, tag="Accept"):
    offer: int | None = None
    battle: int | None = None


class Decline(Action, frozen=True, tag="Decline"):
    offer: int | None = None
    battle: int | None = None


class Invite(Action, frozen=True, tag="Invite"):
    address: PersonId
    others: tuple[PersonId, ...] | None = None


class AddReferee(Action, frozen=True, tag="AddReferee"):
    address: PersonId


class RemoveReferee(Action, frozen=True, tag="RemoveReferee"):
    address: PersonId


class Start(Action, frozen=True, tag="Start"): ...


class Pause(Action, frozen=True, tag="Pause"): ...


class PauseUntil(Action, frozen=True, tag="PauseUntil"):
    until: Day


class Resume(Action, frozen=True, tag="Resume"): ...


class EndCampaign(Action, frozen=True, tag="EndCampaign"): ...


class Finish(Action, frozen=True, tag="Finish"): ...


class Cancel(Action, frozen=True, tag="Cancel"):
    battle: int | None


class Rule(Action, frozen=True, tag="Rule"):
    battle: int | None
    winner: str | None = None
    margin: Literal["marginal", "total"] | None = None
    score: tuple[int, int] | None = None


class Team(Action, frozen=True, tag="Team"):
    name: str
    armies: str


class Forfeit(Action, frozen=True, tag="Forfeit"):
    battle: int | None
    army: str


class Extend(Action, frozen=True, tag="Extend"):
    battle: int | None
    days: int


class AwardVp(Action, frozen=True, tag="AwardVp"):
    vp: int
    story: str | None
    army_and_reason: str


class ActFor(PrefixAction, frozen=True, tag="ActFor"):
    army: str


class Replace(Action, frozen=True, tag="Replace"):
    army: str
    address: PersonId


class RetireArmy(Action, frozen=True, tag="RetireArmy"):
    army: str


class Announce(BlockAction, frozen=True, tag="Announce"): ...


class Schedule(PrefixAction, frozen=True, tag="Schedule"):
    day: Day


class SetSetting(Action, frozen=True, tag="SetSetting"):
    setting: str
    value: str


class SetEnd(Action, frozen=True, tag="SetEnd"):
    last_day: Day


class RenameArmy(Action, frozen=True, tag="RenameArmy"):
    name: str


class RenameForce(Action, frozen=True, tag="RenameForce"):
    force: str
    name: str


class ChooseFaction(Action, frozen=True, tag="ChooseFaction"):
    faction: str


class ChooseColour(Action, frozen=True, tag="ChooseColour"):
    colour: str


class DescribeArmy(BlockAction, frozen=True, tag="DescribeArmy"): ...


class Correct(Action, frozen=True, tag="Correct"):
    battle: int
    winner: str | None = None
    margin: Literal["marginal", "total"] | None = None
    score: tuple[int, int] | None = None


class ChooseEmblem(Action, frozen=True, tag="ChooseEmblem"): ...


class RemoveEmblem(Action, frozen=True, tag="RemoveEmblem"): ...


class WriteUp(BlockAction, frozen=True, tag="WriteUp"):
    battle: int | None


class AddPhotos(Action, frozen=True, tag="AddPhotos"):
    battle: int | None


class RemovePhoto(Action, frozen=True, tag="RemovePhoto"):
    number: int
    army: str | None = None  # that sent it, which the gateway looks up


class RemoveWriteUp(Action, frozen=True, tag="RemoveWriteUp"):
    battle: int | None
    army: str | None
