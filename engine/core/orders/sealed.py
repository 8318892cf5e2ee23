"""Sealed and postdated orders: filing, listing and dropping them (C3, H6, N32)."""

from datetime import datetime

import msgspec

from engine.core.actions import Action, DropOrder, Pending
from engine.core.events import Refusal
from engine.core.orders.declaring import BEFORE_CLOSING, RUNNING, Order
from engine.core.play import AnyPlay
from engine.core.ruleset import AnyRuleSet
from engine.core.state import AnyCampaign, Army, Sealed


def seal(play: AnyPlay, action: Action, text: str, due: datetime | None = None) -> Sealed:
    army = play.army
    army.last_sealed += 1
    sealed = Sealed(army.name, army.last_sealed, text, msgspec.to_builtins(action), due, play.by_proxy)
    play.campaign.sealed.append(sealed)
    return sealed


def unseal(rules: AnyRuleSet, sealed: Sealed) -> Action:
    kind = next(order.action for order in rules.orders if order.action.__name__ == sealed.action["type"])
    return msgspec.convert(sealed.action, kind)


def sealed_by(campaign: AnyCampaign, army: str) -> list[Sealed]:
    return [sealed for sealed in campaign.sealed if sealed.army == army]


def drop_all(play: AnyPlay, army: Army) -> None:
    play.campaign.sealed = [sealed for sealed in play.campaign.sealed if sealed.army != army.name]


@Order(
    Pending,
    "player",
    BEFORE_CLOSING,
    usage="pending",
    example="pending",
    help="Lists your sealed and postdated orders, with their numbers.",
    question=True,
    personal=True,
)
def pending(play: AnyPlay, _: Pending) -> None:
    play.confide("pending", sealed=sealed_by(play.campaign, play.army.name))


@Order(
    DropOrder,
    "player",
    RUNNING,
    usage="drop order N",
    example="drop order 2",
    help="Takes back a sealed or postdated order.",
    personal=True,
)
def drop_order(play: AnyPlay, action: DropOrder) -> None:
    own = sealed_by(play.campaign, play.army.name)
    dropped = next((sealed for sealed in own if sealed.number == action.number), None)
    if dropped is None:
        raise Refusal("C3", "no_such_sealed_order", number=action.number, sealed=own)
    play.rules.check_drop(play, dropped)
    play.campaign.sealed.remove(dropped)
    play.confide("dropped", sealed=dropped)


ORDERS = (pending, drop_order)
