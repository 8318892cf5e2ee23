"""Keeping and removing photos, emblems and write-ups (C53, C54): the part that needs the journal and the pictures."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from engine import steps
from engine.core.actions import Action, AddPhotos, ChooseEmblem, RemovePhoto, RemoveWriteUp, WriteUp
from engine.core.events import Entry, Photo, Refusal
from engine.core.facts import Reply
from engine.core.ids import PersonId
from engine.core.names import find
from engine.core.offers.campaign import SOME_TEXT
from engine.core.offers.profiles import WRITE_UP
from engine.core.options import Option, one_of
from engine.core.outputs.contributions import EmblemChosen, PhotosAdded
from engine.core.state import AnyCampaign
from engine.rulesets import declaration_of
from gateway.orders import refusals, replies
from gateway.orders.chronicle import Chronicle
from gateway.orders.request import Request, Result
from gateway.storage import editions
from parser.english.blocks import innermost
from parser.pictures.model import Picture


def chronicle_of(request: Request) -> Chronicle:
    return Chronicle(request.transaction.connection, request.opened.row.id, request.campaign)


def apply_with_pictures(request: Request, action: Action) -> Result:
    """The first order that can use the message's pictures takes them."""
    inner = innermost(action)
    if not (request.extras.pictures and declaration_of(type(inner)).takes_photos):
        return Result(entry=_step(request, action))
    return _with_emblem(request, action) if isinstance(inner, ChooseEmblem) else _with_photos(request, action)


def _step(request: Request, action: Action, photos: Sequence[Photo] = ()) -> Entry:
    inputs = replace(request.inputs, photos=tuple(photos)) if photos else request.inputs
    return steps.apply(request.campaign, request.actor, action, inputs, request.typed)


def _with_emblem(request: Request, action: Action) -> Result:
    pictures = request.extras.pictures
    usable = [picture for picture in pictures if picture.emblem]
    if not usable:
        return Result(entry=_step(request, action))
    chosen = min(usable, key=lambda picture: picture.is_logo)
    name = _name_for(request, chosen.emblem, "png")
    entry = _step(request, action, [Photo(0, name)])
    if not any(event.is_a(EmblemChosen) for event in entry.events):
        return Result(entry=entry)
    return _taking(request, entry, {name: chosen.emblem}, [one for one in pictures if one is not chosen], [])


def _with_photos(request: Request, action: Action) -> Result:
    chronicle, limits = chronicle_of(request), request.transaction.app.settings.limits
    army = request.campaign.army_of(request.requester.person)
    room = max(0, limits.photos_per_army - sum(sender == (army and army.name) for _, sender in chronicle.photos))
    usable = [picture for picture in request.extras.pictures if picture.photo]
    files = {_name_for(request, picture.photo, "jpg"): picture.photo for picture in usable[:room]}
    photos = [Photo(number, name) for number, name in enumerate(files, chronicle.last_photo + 1)]
    if not photos and isinstance(action, AddPhotos):
        raise Refusal("C54", refusals.NoRoomForPhotos(limits.photos_per_army))
    entry = _step(request, action, photos)
    if photos and not any(event.is_a(PhotosAdded) for event in entry.events):
        return Result(entry=entry)
    told: list[Reply] = [replies.PhotosKept([photo.number for photo in photos])] if photos else []
    told += [replies.PictureNotKept(picture.name, "full", limits) for picture in usable[room:]]
    return _taking(request, entry, files, [one for one in request.extras.pictures if not one.photo], told)


def _name_for(request: Request, content: bytes, suffix: str) -> str:
    """No two sendings share one, so that erasing a picture touches no other. It cannot be guessed from the picture."""
    salt = f"{request.opened.row.secret} {request.campaign.last_entry}".encode()
    return f"{editions.SENT}{hashlib.sha256(salt + content).hexdigest()[:20]}.{suffix}"


def _taking(request: Request, entry: Entry, files: dict[str, bytes], left: list[Picture], told: list[Reply]) -> Result:
    if not (request.is_dry_run or request.is_preview):
        editions.keep_pictures(request.transaction.connection, files)
    return Result(told, entry, then=replace(request, extras=structs.replace(request.extras, pictures=tuple(left))))


def battle_to_tell(request: Request, number: int | None) -> int:
    """The one named, or answered, or else the sender's that was last reported, settled or opened."""
    person, answering, chronicle = request.requester.person, request.actor.answering.battle, chronicle_of(request)
    own = chronicle.battles_of(person)
    allowed = chronicle.battles if person in request.campaign.setup.referees else {note.battle for note in own}
    latest = sorted(own, key=lambda note: note.status != "open")[-1].battle if own else None
    meant = number or answering or latest
    if meant is None or meant not in allowed:
        raise Refusal("C54", refusals.NoBattleToTell(meant))
    return meant


def tell_of_battle(request: Request, action: WriteUp | AddPhotos) -> Result:
    steps.authorize(request.campaign, request.actor, action, request.inputs)
    battle = battle_to_tell(request, action.battle)
    if isinstance(action, AddPhotos):
        if not any(picture.photo for picture in request.extras.pictures):
            raise Refusal("C54", refusals.NoPhotos())
        return apply_with_pictures(request, AddPhotos(battle))
    request = replace(request, extras=structs.replace(request.extras, write_up=""))
    result = apply_with_pictures(request, structs.replace(action, battle=battle))
    return Result([replies.WriteUpKept(battle), *result.replies], result.entry, result.then or request)


def remove_photo(request: Request, action: RemovePhoto) -> Result:
    steps.authorize(request.campaign, request.actor, action, request.inputs)
    senders = {photo.number: army for photo, army in chronicle_of(request).photos}
    if action.number not in senders:
        raise Refusal("C54", refusals.NoSuchPhoto(action.number))
    return Result([replies.Erased()], _step(request, RemovePhoto(action.number, senders[action.number])))


def remove_write_up(request: Request, action: RemoveWriteUp) -> Result:
    campaign, person = request.campaign, request.requester.person
    steps.authorize(campaign, request.actor, action, request.inputs)
    battle, own = action.battle or request.actor.answering.battle, campaign.army_of(person)
    fitting = [one for one in chronicle_of(request).write_ups if battle in (None, one.battle)]
    if action.army is not None:
        army = find(action.army, campaign.armies, "army", "C2")
        fitting = [one for one in fitting if one.army == army]
    else:
        fitting = [one for one in fitting if one.army == (own and own.name)] or (fitting if battle else [])
    if not fitting:
        raise Refusal("C54", refusals.NoWriteUp())
    if battle and len(fitting) > 1:
        raise Refusal("C54", refusals.WhichWriteUp(battle, next(one.army for one in fitting if one.army)))
    return Result([replies.Erased()], _step(request, RemoveWriteUp(fitting[-1].battle, fitting[-1].army)))


def options_in(chronicle: Chronicle, campaign: AnyCampaign, person: PersonId) -> Iterator[Option]:
    """Those that the engine cannot offer, since only the journal shows them."""
    army, is_referee = campaign.army_of(person), person in campaign.setup.referees
    if army is None and not is_referee:
        return
    lines = structs.replace(SOME_TEXT, field="lines")
    for note in chronicle.battles_of(person):
        if note.how == "played":
            yield Option(declaration_of(WriteUp), WRITE_UP, {"battle": note.battle}, (lines,))
    if numbers := [photo.number for photo, sender in chronicle.photos if is_referee or (army and sender == army.name)]:
        blank = structs.replace(one_of("number", numbers), field="number")
        yield Option(declaration_of(RemovePhoto), "remove photo {number}", {}, (blank,))
    for one in chronicle.write_ups:
        is_own, pattern = one.army == (army and army.name), "remove write-up battle {battle}"
        if is_own and one.battle:
            yield Option(declaration_of(RemoveWriteUp), pattern, {"battle": one.battle}, ())
        elif is_referee and one.battle and one.army:
            yield Option(
                declaration_of(RemoveWriteUp), f"{pattern} by {{army}}", {"battle": one.battle, "army": one.army}, ()
            )
