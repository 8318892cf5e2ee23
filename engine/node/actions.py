"""The actions of the node campaign."""

from engine.core.actions import Action, BlockAction, ListAction, PrefixAction
from engine.core.days import Day


class CreateForce(ListAction, frozen=True):
    name: str


class CopyForce(Action, frozen=True):
    source: str
    name: str


class Describe(BlockAction, frozen=True):
    force: str


class AddUnits(ListAction, frozen=True):
    force: str


class RetireUnit(Action, frozen=True):
    unit: str
    force: str


class Roster(Action, frozen=True):
    force: str | None


class Deploy(Action, frozen=True):
    force: str
    node: str


class Field(BlockAction, frozen=True):
    battle: int | None


class Perform(Action, frozen=True):
    deed: str
    force: str


class Postdate(PrefixAction, frozen=True):
    day: Day


class GiveAp(Action, frozen=True):
    ap: int
    army: str
