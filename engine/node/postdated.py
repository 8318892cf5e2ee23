"""Postdated orders (N32). The core's clock carries them out."""

from engine.core.actions import PrefixAction
from engine.core.days import start_of
from engine.core.events import Refusal
from engine.core.order_book import RUNNING, Order
from engine.core.orders.dispatch import declared
from engine.core.orders.sealed import seal, sealed_by
from engine.node.actions import Postdate
from engine.node.outputs.refusals import CannotPostdate, TooManyPostdated
from engine.node.outputs.replies import Postdated
from engine.node.state import NodeTransition

MOST_WAITING = 50


@Order(
    Postdate,
    "player",
    RUNNING,
    title="on",
    usage="on DATE: ORDER",
    example="on Friday: move First Spear to Karsk",
    help="Seals an order until that day begins. It is checked and paid for then.",
    privacy="sealed",
)
def postdate(transition: NodeTransition, action: Postdate) -> None:
    order = declared(transition.rules, action.order)
    if order.role != "player" or order.personal or isinstance(action.order, PrefixAction):
        raise Refusal("N32", CannotPostdate())
    if transition.by_proxy and order.needs_a_battle:  # it would run as the player's, even in the referee's own battle
        raise Refusal("C4", CannotPostdate())
    if len(sealed_by(transition.campaign, transition.army.name)) >= MOST_WAITING:
        raise Refusal("N32", TooManyPostdated(most=MOST_WAITING))
    due = start_of(action.day.next_from(transition.today), transition.campaign.zone)
    sealed = seal(transition, action.order, action.text, due)
    transition.reply(Postdated(due=due, number=None if transition.by_proxy else sealed.number, text=action.text))
