"""What people have written and photographed, gathered from the journal (C54)."""

from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from engine.core.events import Event, Photo, Record, facts_of
from engine.core.ids import ArmyName
from engine.core.outputs.contributions import PhotosAdded, WrittenUp
from engine.core.outputs.events import Announced, StoryPosted


class Contribution(Struct, kw_only=True, omit_defaults=True):
    """A story, which has a title; an announcement; or all that one army has sent of one battle."""

    army: ArmyName | None  # None for a referee
    at: datetime
    battle: int | None = None
    title: str = ""
    text: str = ""
    photos: list[Photo] = []


def contributions_in(records: Iterable[Record], kept: Container[str]) -> list[Contribution]:
    """Oldest first. `kept` has the names of the pictures that have not been removed."""
    found: list[Contribution] = []
    of_battles: dict[tuple[int, ArmyName | None], Contribution] = {}

    def of_battle(battle: int, army: ArmyName | None, at: datetime) -> Contribution:
        if (battle, army) not in of_battles:
            found.append(of_battles.setdefault((battle, army), Contribution(army=army, at=at, battle=battle)))
        return of_battles[battle, army]

    for record in records:
        for event in record.events:
            if story := event.read(StoryPosted):
                found.append(Contribution(army=story.army, at=record.at, title=story.title, text=story.text))
            elif announced := event.read(Announced):
                found.append(Contribution(army=None, at=record.at, text=announced.text))
            elif written := event.read(WrittenUp):
                of_battle(written.battle, written.army, record.at).text = written.text
            elif added := event.read(PhotosAdded):
                owner = of_battle(added.battle, added.army, record.at) if added.battle else found[-1]
                owner.photos += [photo for photo in added.photos if photo.name in kept]
    return [one for one in found if one.text or one.photos]


def photos_sent(records: Iterable[Record]) -> list[tuple[Photo, ArmyName | None]]:
    """Each with its sender, whether it is still kept or not."""
    events = (event for record in records for event in record.events)
    return [(photo, added.army) for added in facts_of(PhotosAdded, events) for photo in added.photos]


def with_few_photos(contributions: Sequence[Contribution], most: int) -> list[Contribution]:
    """Each has its first photo shown before any has its second."""
    in_turn = (photo for row in zip_longest(*(one.photos for one in contributions)) for photo in row if photo)
    shown = set(list(in_turn)[:most])
    return [replace(one, photos=[photo for photo in one.photos if photo in shown]) for one in contributions]


def illustrated(writing: Event, contributions: Iterable[Contribution]) -> Event:
    """A story or an announcement, with its photos among its facts."""
    words = (writing.facts.get("army"), writing.facts.get("title", ""), writing.facts.get("text"))
    same = (one for one in contributions if one.battle is None and (one.army, one.title, one.text) == words)
    photos = [photo for one in same for photo in one.photos]
    return replace(writing, facts=writing.facts | {"photos": photos}) if photos else writing


def photo_file(slug: str, photo: Photo) -> str:
    return f"{slug}-photo-{photo.number}.jpg"


def photo_files(slug: str, contributions: Iterable[Contribution]) -> dict[str, str]:
    """From the name that each is shown under to the name that it is kept under."""
    return {photo_file(slug, photo): photo.name for one in contributions for photo in one.photos}
