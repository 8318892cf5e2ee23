"""Sealed and postdated orders: filing, listing and dropping them (C3, H6, N32)."""

from datetime import datetime

import msgspec

from engine.core.actions import Action, DropAllOrders, DropOrder, Pending
from engine.core.events import Refusal, passes
from engine.core.ids import ArmyName, PersonId
from engine.core.order_book import RUNNING, UNTIL_ENDED, Order
from engine.core.orders.dispatch import phase_objection
from engine.core.outputs.refusals import NoSuchSealedOrder
from engine.core.outputs.replies import Dropped, DroppedAll, PendingOrders
from engine.core.ruleset import AnyRuleSet
from engine.core.state import AnyCampaign, Army, Scripted, Sealed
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


def scripted_by(campaign: AnyCampaign, referee: PersonId) -> list[Scripted]:
    return sorted((one for one in campaign.scripted if one.referee == referee), key=lambda one: one.due)


def waiting_orders(transition: AnyTransition) -> list[Sealed | Scripted]:
    """The sender's own: those of their army, and those that they have scripted as a referee (C43)."""
    campaign, army = transition.campaign, transition.acting_for
    return [*(sealed_by(campaign, army.name) if army else ()), *scripted_by(campaign, transition.actor.person)]


def droppable(transition: AnyTransition) -> list[Sealed | Scripted]:
    return [order for order in waiting_orders(transition) if passes(_check_drop, transition, order)]


def _check_drop(transition: AnyTransition, order: Sealed | Scripted) -> None:
    if isinstance(order, Sealed):
        _check_running(transition)
        transition.rules.check_drop(transition, order)


def _check_running(transition: AnyTransition) -> None:
    if refusal := phase_objection(transition.campaign.status, RUNNING):
        raise refusal


def _drop(transition: AnyTransition, dropped: list[Sealed | Scripted]) -> None:
    campaign = transition.campaign
    campaign.sealed = [order for order in campaign.sealed if order not in dropped]
    campaign.scripted = [order for order in campaign.scripted if order not in dropped]


@Order(
    Pending,
    "player",
    UNTIL_ENDED,
    title="pending",
    usage="pending",
    example="pending",
    help="Lists your sealed and postdated orders, with their numbers.",
    question=True,
    personal=True,
    referees_too=True,
    privacy="private",
)
def pending(transition: AnyTransition, _: Pending) -> None:
    transition.reply(PendingOrders(sealed=waiting_orders(transition)))


@Order(
    DropOrder,
    "player",
    UNTIL_ENDED,
    title="drop order",
    usage="drop order N",
    example="drop order 2",
    help="Takes back a sealed or postdated order.",
    personal=True,
    referees_too=True,
    telltale=r"drop (?:order|#?\d+)",
    privacy="private",
)
def drop_order(transition: AnyTransition, action: DropOrder) -> None:
    own = waiting_orders(transition)
    dropped = next((sealed for sealed in own if sealed.number == action.number), None)
    if dropped is None:
        raise Refusal("C3", NoSuchSealedOrder(number=action.number, sealed=own))
    _check_drop(transition, dropped)
    _drop(transition, [dropped])
    transition.reply(Dropped(sealed=dropped))


@Order(
    DropAllOrders,
    "player",
    UNTIL_ENDED,
    title="drop all orders",
    usage="drop all orders",
    example="drop all orders",
    help="Takes back every sealed or postdated order that can still be taken back.",
    personal=True,
    referees_too=True,
    telltale="drop all (?:of )?(?:my |our |the )?orders",
    privacy="private",
)
def drop_all_orders(transition: AnyTransition, _: DropAllOrders) -> None:
    """With none to drop it is still done, so that the new orders below it run."""
    if not transition.is_referee:
        _check_running(transition)
    dropped = droppable(transition)
    transition.entry.is_drastic = any(isinstance(order, Scripted) for order in dropped)  # it may be a season's work
    _drop(transition, dropped)
    transition.reply(DroppedAll(dropped=dropped, kept=waiting_orders(transition)))


ORDERS = (pending, drop_order, drop_all_orders)
