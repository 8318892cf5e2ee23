"""Sealed and postdated orders: filing, listing and dropping them (C3, H6, N32)."""

from datetime import datetime

import msgspec

from engine.core.actions import Action, DropAllOrders, DropOrder, Pending
from engine.core.events import Refusal, passes
from engine.core.ids import ArmyName
from engine.core.order_book import BEFORE_CLOSING, RUNNING, Order
from engine.core.outputs.refusals import NoSuchSealedOrder
from engine.core.outputs.replies import Dropped, DroppedAll, PendingOrders
from engine.core.ruleset import AnyRuleSet
from engine.core.state import AnyCampaign, Army, Sealed
from engine.core.transition import AnyTransition


def seal(transition: AnyTransition, action: Action, text: str, due: datetime | None = None) -> Sealed:
    army = transition.army
    army.last_sealed += 1
    sealed = Sealed(army.name, army.last_sealed, text, msgspec.to_builtins(action), due, transition.by_proxy)
    transition.campaign.sealed.append(sealed)
    return sealed


def unseal(rules: AnyRuleSet, sealed: Sealed) -> Action:
    return rules.orders.action_of(sealed.action)


def sealed_by(campaign: AnyCampaign, army: ArmyName) -> list[Sealed]:
    return [sealed for sealed in campaign.sealed if sealed.army == army]


def drop_all(transition: AnyTransition, army: Army) -> None:
    transition.campaign.sealed = [sealed for sealed in transition.campaign.sealed if sealed.army != army.name]


def droppable(transition: AnyTransition) -> list[Sealed]:
    own = sealed_by(transition.campaign, transition.army.name)
    return [sealed for sealed in own if passes(transition.rules.check_drop, transition, sealed)]


@Order(
    Pending,
    "player",
    BEFORE_CLOSING,
    title="pending",
    usage="pending",
    example="pending",
    help="Lists your sealed and postdated orders, with their numbers.",
    question=True,
    personal=True,
)
def pending(transition: AnyTransition, _: Pending) -> None:
    transition.reply(PendingOrders(sealed=sealed_by(transition.campaign, transition.army.name)))


@Order(
    DropOrder,
    "player",
    RUNNING,
    title="drop order",
    usage="drop order N",
    example="drop order 2",
    help="Takes back a sealed or postdated order.",
    personal=True,
    telltale=r"drop (?:order|#?\d+)",
)
def drop_order(transition: AnyTransition, action: DropOrder) -> None:
    own = sealed_by(transition.campaign, transition.army.name)
    dropped = next((sealed for sealed in own if sealed.number == action.number), None)
    if dropped is None:
        raise Refusal("C3", NoSuchSealedOrder(number=action.number, sealed=own))
    transition.rules.check_drop(transition, dropped)
    transition.campaign.sealed.remove(dropped)
    transition.reply(Dropped(sealed=dropped))


@Order(
    DropAllOrders,
    "player",
    RUNNING,
    title="drop all orders",
    usage="drop all orders",
    example="drop all orders",
    help="Takes back every sealed or postdated order that can still be taken back.",
    personal=True,
    telltale="drop all (?:of )?(?:my |our |the )?orders",
)
def drop_all_orders(transition: AnyTransition, _: DropAllOrders) -> None:
    """With none to drop it is still done, so that the new orders below it run."""
    campaign, dropped = transition.campaign, droppable(transition)
    campaign.sealed = [sealed for sealed in campaign.sealed if sealed not in dropped]
    transition.reply(DroppedAll(dropped=dropped, kept=sealed_by(campaign, transition.army.name)))


ORDERS = (pending, drop_order, drop_all_orders)
