"""Erasing the photos, emblems and write-ups that have been removed or taken back (C54)."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import Connection, update

from digests.editions.contributions import photos_sent
from engine.core.events import Entry, Event, Record, facts_of
from engine.core.outputs.contributions import EmblemChosen, EmblemRemoved, PhotoRemoved, WriteUpRemoved, WrittenUp
from engine.core.outputs.undo import Undid
from engine.core.renaming import changes_since, in_todays_names, renamed
from gateway.storage import campaigns, documents, editions
from gateway.storage.tables import journal


def erase_what_is_removed(connection: Connection, campaign: int, entry: Entry) -> None:
    for event in entry.public_events:
        if photo := event.read(PhotoRemoved):
            sent = photos_sent(campaigns.records(connection, campaign))
            editions.erase_pictures(connection, [one.name for one, _ in sent if one.number == photo.number])
        elif removed := event.read(EmblemRemoved):
            editions.erase_pictures(connection, _emblems_of(connection, campaign, entry, removed.army))
        elif chosen := event.read(EmblemChosen):  # the one before it stays, for an undo
            editions.erase_pictures(connection, _emblems_of(connection, campaign, entry, chosen.army)[:-2])
        elif write_up := event.read(WriteUpRemoved):
            _erase_write_up(connection, campaign, entry, write_up)
        elif undid := event.read(Undid):
            since = campaigns.records(connection, campaign, after=min(undid.entries) - 1)
            _erase_pictures_of(connection, [record for record in since if record.number in undid.entries])


def _emblems_of(connection: Connection, campaign: int, entry: Entry, army: str | None) -> list[str]:
    records = in_todays_names(entry.campaign, campaigns.records(connection, campaign))
    events = (event for record in records if not record.void for event in record.events)
    return [emblem.picture for emblem in facts_of(EmblemChosen, events) if emblem.army == army]


def _erase_pictures_of(connection: Connection, records: list[Record]) -> None:
    emblems = facts_of(EmblemChosen, (event for record in records for event in record.events))
    names = [*(photo.name for photo, _ in photos_sent(records)), *(emblem.picture for emblem in emblems)]
    editions.erase_pictures(connection, names)


def _erase_write_up(connection: Connection, campaign: int, entry: Entry, removed: WriteUpRemoved) -> None:
    """Every version of it, from the journal and from the digests that printed one."""
    stored, which = list(campaigns.records(connection, campaign)), (removed.battle, removed.army)
    for record, today in zip(stored, in_todays_names(entry.campaign, stored), strict=True):
        if any((written.battle, written.army) == which for written in facts_of(WrittenUp, today.events)):
            row = update(journal).filter_by(campaign=campaign, entry=record.number)
            connection.execute(row.values(events=_without_text(record.events), format=documents.FORMAT))
    for issue in editions.every(connection, campaign):
        for printed in renamed(issue.edition.contributions, changes_since(entry.campaign, issue.edition.entry)):
            if (printed.battle, printed.army) == which and printed.text:
                editions.rewrite(connection, campaign, issue.without_write_up(printed.text))


def _without_text(events: Iterable[Event]) -> bytes:
    return msgspec.json.encode(
        [msgspec.structs.replace(e, facts=e.facts | {"text": ""}) if e.is_a(WrittenUp) else e for e in events]
    )
