"""Photos, write-ups and emblems (C53, C54).

Settled battles and what was sent of them live in the journal alone. So the gateway looks up the battle or the photo
that an order means, and fills that in before it comes here.
"""

from msgspec import UNSET

from engine.core.actions import AddPhotos, ChooseEmblem, RemoveEmblem, RemovePhoto, RemoveWriteUp, WriteUp
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.order_book import ALWAYS, Order
from engine.core.orders.messages import text_of
from engine.core.outputs.contributions import (
    EmblemChosen,
    EmblemRemoved,
    HowToSendEmblem,
    NoEmblem,
    NotYoursToRemove,
    PhotoRemoved,
    PhotosAdded,
    Removal,
    WriteUpRemoved,
    WrittenUp,
)
from engine.core.outputs.events import Announced
from engine.core.outputs.notices import News
from engine.core.transition import AnyTransition


def add_photos(transition: AnyTransition) -> None:
    """Those that the order has left, to the result, story or announcement that it gave."""
    photos, events = transition.photos, transition.entry.events
    if not photos or not events:
        return
    battle = next((number for event in events if isinstance(number := event.facts.get("battle"), int)), UNSET)
    if battle is not UNSET or any(event.section == "writing" for event in events):
        is_referees = any(event.is_a(Announced) for event in events) or (
            transition.refereeing and not transition.by_proxy
        )
        transition.emit(PhotosAdded(None if is_referees else _sender(transition), list(photos), battle))


def _sender(transition: AnyTransition) -> ArmyName | None:
    transition.refereeing |= transition.acting_for is None
    return transition.acting_for.name if transition.acting_for else None


@Order(
    WriteUp,
    "combatant",
    ALWAYS,
    title="write-up",
    usage="write-up [battle N] … end",
    example="write-up battle 3\nThe ford ran red by the second turn.\nend",
    help="Keeps your story of a battle, with any photos, for the digest and the board. Sent again, it replaces yours.",
    personal=True,
    block="prose",
    takes_photos=True,
)
def write_up(transition: AnyTransition, action: WriteUp) -> None:
    assert action.battle is not None
    transition.emit(WrittenUp(_sender(transition), action.battle, text_of(action)))


@Order(
    AddPhotos,
    "combatant",
    ALWAYS,
    title="add photos",
    usage="add photos [to battle N]",
    example="add photos to battle 3",
    help="Keeps the attached photos with a battle. Those sent with a result, story or announcement need no order.",
    personal=True,
    takes_photos=True,
    telltale="add photos?",
)
def add_photos_to_battle(transition: AnyTransition, action: AddPhotos) -> None:
    assert action.battle is not None
    transition.emit(PhotosAdded(_sender(transition), list(transition.photos), action.battle))
    transition.photos = ()


@Order(
    RemovePhoto,
    "combatant",
    ALWAYS,
    title="remove photo",
    usage="remove photo N",
    example="remove photo 4",
    help="Erases a photo that you sent. A referee can remove anyone's.",
    personal=True,
    telltale="remove (?:photo|picture)s?",
    for_good=True,
)
def remove_photo(transition: AnyTransition, action: RemovePhoto) -> None:
    _remove(transition, PhotoRemoved(_owner(transition, action.army), action.number))


@Order(
    RemoveWriteUp,
    "combatant",
    ALWAYS,
    title="remove write-up",
    usage="remove write-up [battle N] [by ARMY]",
    example="remove write-up battle 3",
    help="Erases your story of a battle. A referee can remove anyone's.",
    personal=True,
    ending="known name",
    telltale="remove write-up",
    for_good=True,
)
def remove_write_up(transition: AnyTransition, action: RemoveWriteUp) -> None:
    assert action.battle is not None
    _remove(transition, WriteUpRemoved(_owner(transition, action.army), action.battle))


def _owner(transition: AnyTransition, army: str | None) -> ArmyName | None:
    return ArmyName(army) if army else None


def _remove(transition: AnyTransition, removal: Removal) -> None:
    is_own = transition.acting_for is not None and transition.acting_for.name == removal.army
    if not (is_own or transition.is_referee):
        raise Refusal("C54", NotYoursToRemove())
    transition.refereeing = not is_own
    transition.emit(removal)
    if not is_own and removal.army in transition.campaign.armies:
        transition.notify(transition.campaign.armies[removal.army].player, News())


@Order(
    ChooseEmblem,
    "player",
    ALWAYS,
    title="emblem",
    usage="emblem",
    example="emblem",
    help="Makes the attached picture your army's emblem, on the map and the board.",
    takes_photos=True,
)
def choose_emblem(transition: AnyTransition, _: ChooseEmblem) -> None:
    if not transition.photos:
        transition.reply(HowToSendEmblem())
        return
    transition.army.emblem, transition.photos = transition.photos[0].name, ()
    transition.emit(EmblemChosen(transition.army.name, transition.army.emblem))


@Order(
    RemoveEmblem,
    "combatant",
    ALWAYS,
    title="remove emblem",
    usage="remove emblem",
    example="remove emblem",
    help="Erases your army's emblem. A referee sends it behind `as ARMY:`.",
    for_good=True,
)
def remove_emblem(transition: AnyTransition, _: RemoveEmblem) -> None:
    army = transition.army
    if army.emblem is None:
        raise Refusal("C53", NoEmblem())
    transition.emit(EmblemRemoved(army.name))
    army.emblem = None


ORDERS = (write_up, add_photos_to_battle, remove_photo, remove_write_up, choose_emblem, remove_emblem)
