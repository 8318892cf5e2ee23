"""Who may join, who referees, and acting for a player (C1, C4)."""

from msgspec.structs import replace

from engine.core.actions import ActFor, AddReferee, Invite, RemoveReferee
from engine.core.events import Refusal
from engine.core.orders.declaring import BEFORE_CLOSING, UNTIL_ENDED, Order
from engine.core.orders.dispatch import carry_out, declared
from engine.core.play import AnyPlay


@Order(
    Invite,
    "referee",
    BEFORE_CLOSING,
    usage="invite ADDRESS",
    example="invite ann@players.example",
    help="Lets someone join, and mails them how.",
)
def invite(play: AnyPlay, action: Invite) -> None:
    if army := play.campaign.army_of(action.address):
        raise Refusal("C2", "has_an_army", army=army.name)
    send_invitation(play, action.address)
    play.emit("invited")
    play.confide("invitation_sent", address=action.address)


def send_invitation(play: AnyPlay, address: str) -> None:
    if address not in play.campaign.invited:
        play.campaign.invited.append(address)
    play.tell(address, "invitation")


@Order(
    AddReferee,
    "referee",
    UNTIL_ENDED,
    usage="add referee ADDRESS",
    example="add referee sam@club.example",
    help="Makes someone a referee beside you.",
)
def add_referee(play: AnyPlay, action: AddReferee) -> None:
    if action.address in play.setup.referees:
        raise Refusal("C4", "already_referee", address=action.address)
    _set_referees(play, (*play.setup.referees, action.address))
    play.tell(action.address, "appointment")


@Order(
    RemoveReferee,
    "referee",
    UNTIL_ENDED,
    usage="remove referee ADDRESS",
    example="remove referee sam@club.example",
    help="Stands a referee down. One must remain.",
)
def remove_referee(play: AnyPlay, action: RemoveReferee) -> None:
    others = tuple(referee for referee in play.setup.referees if referee != action.address)
    if not others or others == play.setup.referees:
        raise Refusal("C4", "cannot_remove_referee")
    _set_referees(play, others)
    play.tell(action.address, "stood_down")


def _set_referees(play: AnyPlay, referees: tuple[str, ...]) -> None:
    play.campaign.setup = replace(play.setup, referees=referees)
    play.emit("referees_changed", count=len(referees))


@Order(
    ActFor,
    "referee",
    UNTIL_ENDED,
    usage="as ARMY: ORDER",
    example="as Rust Host: report loss",
    help="Gives an order for a player, who is told.",
)
def act_for(play: AnyPlay, action: ActFor) -> None:
    army = play.find_army(action.army)
    order = declared(play.rules, action.order)
    if order.role not in ("player", "combatant") or order.personal or order.run is None:
        raise Refusal("C4", "not_by_proxy")
    play.emit("acted_for", army=army.name)
    play.acting_for, play.by_proxy, play.typed = army, True, action.text
    play.tell(army.player, "acted_for", text=action.text)
    carry_out(play, action.order)


ORDERS = (invite, add_referee, remove_referee, act_for)
