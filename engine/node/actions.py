"""The actions of the node campaign."""

from engine.core.actions import Action, BlockAction, ListAction, PrefixAction
from engine.core.days import Day


class CopyForce(Action, frozen=True, tag="CopyForce"):
    source: str
    name: str


class Describe(BlockAction, frozen=True, tag="Describe"):
    force: str


class AddUnits(ListAction, frozen=True, tag="AddUnits"):
    force: str


class RetireUnit(Action, frozen=True, tag="RetireUnit"):
    unit: str
    force: str


class Deploy(Action, frozen=True, tag="Deploy"):
    force: str
    node: str


class Field(BlockAction, frozen=True, tag="Field"):
    battle: int | None


class Perform(Action, frozen=True, tag="Perform"):
    deed: str
    force: str


class Postdate(PrefixAction, frozen=True, tag="Postdate"):
    day: Day


class GiveAp(Action, frozen=True, tag="GiveAp"):
    ap: int
    army: str


class Hand(Action, frozen=True, tag="Hand"):
    node: str
    army: str


class PlaceForce(Action, frozen=True, tag="PlaceForce"):
    force: str
    node: str


class CloseNode(Action, frozen=True, tag="CloseNode"):
    node: str
    until: Day | None = None


class OpenNode(Action, frozen=True, tag="OpenNode"):
    node: str
