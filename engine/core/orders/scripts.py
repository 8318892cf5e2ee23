"""A referee's orders for a later date (C43). `engine.steps` carries them out."""

import msgspec

from engine.core.actions import Resume, Schedule
from engine.core.days import start_of
from engine.core.events import Refusal
from engine.core.order_book import UNTIL_ENDED, Order
from engine.core.orders.dispatch import declared
from engine.core.orders.offering import refusal_of
from engine.core.orders.sealed import scripted_by
from engine.core.outputs.amendments import BadValue, CannotScript, ScriptedReply, TooManyScripted
from engine.core.outputs.refusals import UnknownName
from engine.core.state import AnyCampaign, Scripted
from engine.core.transition import AnyTransition

MOST_SCRIPTED = 200


@Order(
    Schedule,
    "referee",
    UNTIL_ENDED,
    title="on",
    usage="on DATE: REFEREE'S ORDER",
    example="on 14 March: announce\nThe thaw has come.\nend",
    help="Gives a referee's order as that day begins. Nobody else sees it until then.",
    privacy="sealed",
)
def schedule(transition: AnyTransition, action: Schedule) -> None:
    campaign, referee, order = transition.campaign, transition.actor.person, declared(transition.rules, action.order)
    if order.run is None or order.needs_a_battle or isinstance(action.order, Schedule | Resume):
        raise Refusal("C43", CannotScript())
    if len(scripted_by(campaign, referee)) >= MOST_SCRIPTED:
        raise Refusal("C43", TooManyScripted(most=MOST_SCRIPTED))
    due = start_of(action.day.next_from(transition.today), campaign.zone)
    refusal = refusal_of(transition, action.order)
    if refusal and isinstance(refusal.cause, UnknownName | BadValue):  # a slip, which waiting will not mend
        raise refusal
    scripted = Scripted(
        referee, _next_number(transition), action.text, msgspec.to_builtins(action.order), due, transition.now
    )
    campaign.scripted.append(scripted)
    transition.entry.is_drastic = order.drastic
    transition.reply(ScriptedReply(scripted, refusal))


def _next_number(transition: AnyTransition) -> int:
    """A referee who plays has one run of numbers, so that `drop order N` means one thing."""
    army, referee, last = transition.acting_for, transition.actor.person, transition.campaign.last_scripted
    last[referee] = 1 + max(last.get(referee, 0), army.last_sealed if army else 0)
    if army:
        army.last_sealed = last[referee]
    return last[referee]


def first_scripted(campaign: AnyCampaign) -> Scripted | None:
    waiting = [] if campaign.status in ("paused", "ended") else campaign.scripted
    return min(waiting, key=lambda scripted: scripted.due, default=None)
