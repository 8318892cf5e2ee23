"""Who may join, who referees, and acting for a player (C1, C4)."""

from msgspec.structs import replace

from engine.core.actions import ActFor, AddReferee, Invite, RemoveReferee
from engine.core.events import Refusal
from engine.core.ids import PersonId
from engine.core.lifecycle.creation import send_invitation
from engine.core.order_book import BEFORE_CLOSING, UNTIL_ENDED, Order
from engine.core.orders.dispatch import carry_out, declared
from engine.core.outputs.events import ActedFor, Invited, RefereesChanged
from engine.core.outputs.notices import ActedForNotice, Appointment, StoodDownNotice
from engine.core.outputs.refusals import AlreadyReferee, CannotRemoveReferee, HasAnArmy, NotByProxy
from engine.core.outputs.replies import InvitationSent
from engine.core.transition import AnyTransition


@Order(
    Invite,
    "referee",
    BEFORE_CLOSING,
    title="invite",
    usage="invite ADDRESS",
    example="invite ann@players.example",
    help="Lets someone join, and mails them how.",
    everyday=False,
)
def invite(transition: AnyTransition, action: Invite) -> None:
    if army := transition.campaign.army_of(action.address):
        raise Refusal("C2", HasAnArmy(army=army.name))
    send_invitation(transition, action.address)
    transition.emit(Invited())
    transition.reply(InvitationSent(address=action.address))


@Order(
    AddReferee,
    "referee",
    UNTIL_ENDED,
    title="add referee",
    usage="add referee ADDRESS",
    example="add referee sam@club.example",
    help="Makes someone a referee beside you.",
    telltale="add referee",
)
def add_referee(transition: AnyTransition, action: AddReferee) -> None:
    if action.address in transition.setup.referees:
        raise Refusal("C4", AlreadyReferee(address=action.address))
    _set_referees(transition, (*transition.setup.referees, action.address))
    transition.notify(action.address, Appointment())


@Order(
    RemoveReferee,
    "referee",
    UNTIL_ENDED,
    title="remove referee",
    usage="remove referee ADDRESS",
    example="remove referee sam@club.example",
    help="Stands a referee down. One must remain.",
)
def remove_referee(transition: AnyTransition, action: RemoveReferee) -> None:
    others = tuple(referee for referee in transition.setup.referees if referee != action.address)
    if not others or others == transition.setup.referees:
        raise Refusal("C4", CannotRemoveReferee())
    _set_referees(transition, others)
    transition.notify(action.address, StoodDownNotice())


def _set_referees(transition: AnyTransition, referees: tuple[PersonId, ...]) -> None:
    transition.campaign.setup = replace(transition.setup, referees=referees)
    transition.emit(RefereesChanged(count=len(referees)))


@Order(
    ActFor,
    "referee",
    UNTIL_ENDED,
    title="as",
    usage="as ARMY: ORDER",
    example="as Rust Host: report loss",
    help="Gives an order for a player, who is told.",
)
def act_for(transition: AnyTransition, action: ActFor) -> None:
    army = transition.find_army(action.army)
    order = declared(transition.rules, action.order)
    if not order.may_be_by_proxy:
        raise Refusal("C4", NotByProxy())
    transition.emit(ActedFor(army=army.name))
    transition.acting_for, transition.by_proxy, transition.typed = army, True, action.text
    transition.notify(army.player, ActedForNotice(text=action.text))
    carry_out(transition, action.order)


ORDERS = (invite, add_referee, remove_referee, act_for)
