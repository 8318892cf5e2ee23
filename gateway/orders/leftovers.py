"""The pictures and words of a message that no order took: we offer to keep them, or say that we have not (C54)."""

from dataclasses import dataclass, replace

from engine.core.actions import AddPhotos, WriteUp
from engine.core.events import Event, Refusal
from engine.core.facts import Reply
from engine.core.outputs.battle_events import Approved, Reported
from engine.core.outputs.replies import AlreadyReported
from gateway.orders import questions, replies
from gateway.orders.contributions import battle_to_tell, chronicle_of
from gateway.orders.receipt import Receipt
from gateway.orders.request import Request
from gateway.storage import holds
from gateway.storage.holds import Hold, extras_of
from parser.orders.model import Extras, Statement

_RESULTS = (Reported, Approved, AlreadyReported)


@dataclass(frozen=True)
class Leftovers:
    notes: list[Reply]
    offer: Hold | None = None


def deal_with_leftovers(request: Request, receipt: Receipt | None, asked: int | None) -> Leftovers:
    """`asked` is the hold that our answer is about, if there is one. They may be waiting with it."""
    extras = receipt.leftovers if receipt else request.extras
    if extras == Extras() or (receipt and receipt.dry_run):
        return Leftovers([])
    limits = request.transaction.app.settings.limits
    notes: list[Reply] = [
        replies.PictureNotKept(one.name, one.problem, limits) for one in extras.pictures if one.problem
    ]
    photos = tuple(picture for picture in extras.pictures if picture.photo)
    hold = _hold(request, asked)
    if hold and extras_of(hold.content) == extras:
        return Leftovers([replies.PicturesWait(len(photos))] if photos else [])
    request = replace(request, chosen=(receipt and receipt.context.campaign) or request.chosen, extras=Extras(photos))
    may_offer = hold is None and request.requester.proof != "none" and not (receipt and receipt.failed)
    if may_offer and (offer := _offer(request, receipt, extras.write_up)):
        return Leftovers([*notes, *offer.notes], offer.offer)
    return Leftovers([*notes, replies.PicturesUnused(len(photos))] if photos else notes)


def _hold(request: Request, id: int | None) -> Hold | None:
    own = holds.find(request.transaction.connection, person=request.requester.person) if id is not None else []
    return next((hold for hold in own if hold.id == id), None)


def is_offer(hold: Hold) -> bool:
    """It needs no answer, and so is not put again."""
    first = hold.content.actions[0].action if isinstance(hold.content, holds.HeldActions) else None
    return first is not None and first["type"] in (WriteUp.__struct_config__.tag, AddPhotos.__struct_config__.tag)


def _offer(request: Request, receipt: Receipt | None, words: str) -> Leftovers | None:
    photos = len(request.extras.pictures)
    if not (words or photos):
        return None
    try:
        in_hand = _battle_in(receipt) or request.actor.answering.battle
        battle = battle_to_tell(request, in_hand)
    except Refusal:
        return None
    is_fought = chronicle_of(request).battles[battle].status != "open"
    is_about_it = _battle_in(receipt) or ((in_hand or photos) and not (receipt and receipt.lines))
    if words and is_fought and is_about_it:
        lines = words.splitlines()
        statement = Statement(f"write-up battle {battle}", WriteUp(battle, lines=tuple(lines)), block=lines)
    elif photos:
        statement, words = Statement(f"add photos to battle {battle}", AddPhotos(battle)), ""
    else:
        return None
    choices = questions.rehearsed(request, [[statement]])
    if choices[0].rehearsal.failed:
        return None
    return Leftovers([replies.OfferToKeep(battle, words, photos)], questions.ask(request, choices).hold)


def _battle_in(receipt: Receipt | None) -> int | None:
    events = (event for line in (receipt.lines if receipt else ()) for event in line.events if isinstance(event, Event))
    results = (event for event in events if any(event.kind == kind.__struct_config__.tag for kind in _RESULTS))
    return next((int(event.facts["battle"]) for event in results), None)
