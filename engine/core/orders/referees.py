"""Who may join, who referees, and acting for a player (C1, C4)."""

from msgspec import UNSET
from msgspec.structs import replace

from engine.core.actions import ActFor, AddReferee, Invite, RemoveReferee
from engine.core.events import Refusal
from engine.core.ids import PersonId
from engine.core.lifecycle.creation import send_invitation
from engine.core.lifecycle.room import warn_of_invitations
from engine.core.order_book import BEFORE_CLOSING, UNTIL_ENDED, Order
from engine.core.orders.dispatch import carry_out, declared
from engine.core.outputs.events import ActedFor, Invited, RefereesChanged
from engine.core.outputs.notices import ActedForNotice, Appointment, StoodDownNotice
from engine.core.outputs.refusals import AlreadyReferee, CannotRemoveReferee, HasAnArmy, NotByProxy, TooManyAtOnce
from engine.core.outputs.replies import InvitationSent, NotInvitedAgain
from engine.core.transition import AnyTransition

MOST_INVITED_AT_ONCE = 50


@Order(
    Invite,
    "referee",
    BEFORE_CLOSING,
    title="invite",
    usage="invite ADDRESS[, ADDRESS…]",
    example="invite ann@players.example",
    help="Lets people join, and mails them how.",
    everyday=False,
    privacy="private",
    for_good=True,
)
def invite(transition: AnyTransition, action: Invite) -> None:
    campaign, people = transition.campaign, dict.fromkeys((action.address, *(action.others or ())))
    if len(people) > MOST_INVITED_AT_ONCE:
        raise Refusal("C1", TooManyAtOnce(most=MOST_INVITED_AT_ONCE))
    invited = []
    for person in people:
        army = campaign.army_of(person)
        if army and army.retired and campaign.status == "muster":
            del campaign.armies[army.name]  # C2: so that its player can join again
        elif army and len(people) == 1:
            raise Refusal("C2", HasAnArmy(army=army.name))
        elif army:
            transition.reply(NotInvitedAgain(address=person, army=army.name))
            continue
        send_invitation(transition, person)
        invited.append(person)
    if invited:
        transition.emit(Invited(count=len(invited) if len(invited) > 1 else UNSET))
        transition.reply(InvitationSent(address=", ".join(invited)))
    warn_of_invitations(transition)


@Order(
    AddReferee,
    "referee",
    UNTIL_ENDED,
    title="add referee",
    usage="add referee ADDRESS",
    example="add referee sam@club.example",
    help="Makes someone a referee beside you.",
    telltale="add referee",
    privacy="private",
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
    privacy="private",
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
