"""Campaigns and their journals. The state that each entry left is kept as `states.py` says."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from engine.core.events import Award, Duel, Entry, Event, Merit, Record
from engine.core.ids import PersonId
from engine.core.scoring.honours import as_corrected
from engine.core.state import AnyCampaign
from engine.rulesets import RULE_SETS
from engine.steps import next_due
from gateway.errors import UserError
from gateway.storage import documents, locks, members, present_states, states
from gateway.storage.database import HOW_TO_MEND, PASSING_FAULTS
from gateway.storage.prepared import PreparedInsert
from gateway.storage.states import Stored
from gateway.storage.tables import campaigns, journal, merits, past_states

log = logging.getLogger(__name__)


class CampaignRow(Struct):
    id: int
    slug: str
    name: str
    rules: str
    status: str
    secret: str  # of its dice; public only once it has ended (C19)
    entry: int
    next_due: datetime | None


class UnreadableCampaign(UserError):
    """What is stored of one campaign is damaged, or from a newer version."""


_ROWS = select(*campaigns.c[CampaignRow.__struct_fields__])
_LOAD = _ROWS.add_columns(campaigns.c.format, campaigns.c.state).where(campaigns.c.id == bindparam("id"))
_BY_SLUG = _ROWS.where(campaigns.c.slug == bindparam("slug"))
_DUE = select(campaigns.c.id).where(campaigns.c.next_due <= bindparam("until")).order_by(campaigns.c.next_due)
_APPEND = PreparedInsert(lambda _: insert(journal))
_POINT = update(campaigns).where(campaigns.c.id == bindparam("campaign"))
_EVENTS = msgspec.json.Decoder(list[Event])
_MERIT = msgspec.json.Decoder(Merit)


def every(connection: Connection, limit: int | None = None) -> list[CampaignRow]:
    return [_as_it_stands(connection, row) for row in connection.execute(_ROWS.order_by(campaigns.c.id).limit(limit))]


def by_slug(connection: Connection, slug: str) -> CampaignRow | None:
    row = connection.execute(_BY_SLUG, {"slug": slug.lower()}).first()
    return _as_it_stands(connection, row) if row else None


def _as_it_stands(connection: Connection, columns: Sequence[Any]) -> CampaignRow:
    row = CampaignRow(*columns)
    return msgspec.structs.replace(row, **present_states.unsaved_columns(connection, row.id))


def named(connection: Connection, slug: str) -> CampaignRow:
    """For the console, where a wrong slug is the user's mistake."""
    if row := by_slug(connection, slug):
        return row
    raise UserError(f"There is no campaign {slug!r}. `fieldpost campaign list` shows those in this home.")


def due_by(connection: Connection, until: datetime) -> list[int]:
    return list(connection.scalars(_DUE, {"until": until}))


def load(connection: Connection, id: int) -> tuple[CampaignRow, AnyCampaign]:
    present_states.save(connection, id)
    *columns, format, packed = connection.execute(_LOAD, {"id": id}).one()
    row = CampaignRow(*columns)
    stored = Stored(row.entry, format, packed)
    present_states.note_loaded(connection, id, stored, row.name, row.status)
    with naming_faults(row.slug):
        return row, RULE_SETS[row.rules].decoder.decode(stored.unpacked().upgraded)


@contextmanager
def naming_faults(slug: str) -> Iterator[None]:
    """For reading what is stored of a campaign. A decoder's own words may quote a sealed order, and are left out."""
    try:
        yield
    except (*PASSING_FAULTS, UnreadableCampaign):
        raise
    except Exception as error:
        why = f": {error}" if isinstance(error, UserError) else f", and may be damaged.\n{HOW_TO_MEND}"
        raise UnreadableCampaign(f"The campaign {slug} cannot be read{why}") from error


def others_played_by(connection: Connection, person: PersonId, besides: int) -> list[AnyCampaign]:
    """Newest first."""
    played = (one.campaign for one in members.of_person(connection, person) if one.role == "player")
    return [load(connection, id)[1] for id in played if id != besides]


def state_at(connection: Connection, row: CampaignRow, entry: int, *, even_void: bool = False) -> AnyCampaign | None:
    """The state just after an entry, unless it is unknown, pruned or void."""
    present_states.save(connection, row.id)
    is_void = connection.scalar(select(journal.c.void).filter_by(campaign=row.id, entry=entry))
    state = None if is_void is None or (is_void and not even_void) else states.at(connection, row.id, entry)
    return RULE_SETS[row.rules].decoder.decode(state.upgraded) if state else None


def entries_with_state(connection: Connection, row: CampaignRow) -> set[int]:
    present_states.save(connection, row.id)
    is_kept = journal.c.entry.in_(select(past_states.c.entry).filter_by(campaign=row.id))
    kept = select(journal.c.entry).filter_by(campaign=row.id, void=False)
    return set(connection.scalars(kept.where(is_kept | (journal.c.entry == row.entry))))


def add(connection: Connection, campaign: AnyCampaign, secret: str) -> CampaignRow:
    locks.require(connection, locks.WHOLE_HOME)
    setup = campaign.setup
    values = {"slug": setup.slug, "name": setup.name, "rules": setup.rules, "status": campaign.status, "entry": 0}
    id = connection.execute(insert(campaigns).values(secret=secret, **values).returning(campaigns.c.id)).scalar_one()
    return CampaignRow(id, setup.slug, setup.name, setup.rules, campaign.status, secret, 0, None)


def append(
    connection: Connection, row: CampaignRow, entry: Entry, *, restorable: bool = True, message: int | None = None
) -> None:
    locks.require(connection, locks.of_campaigns(row.id))
    campaign = entry.campaign
    _APPEND.run(
        connection,
        {
            "campaign": row.id,
            "entry": entry.number,
            "at": entry.at,
            "format": documents.FORMAT,
            "events": msgspec.json.encode(entry.public_events),
            "void": False,
            "message": message or entry.number,
            "cause": msgspec.json.encode(entry.cause),
        },
    )
    row.entry, row.name, row.status = entry.number, campaign.setup.name, campaign.status
    row.next_due = next_due(campaign)
    if restorable:  # one that is not is half of a change, whose other half follows in this transaction
        columns = {"name": row.name, "status": row.status, "next_due": row.next_due}
        present_states.advance(connection, row.id, states.of(entry.number, campaign), columns)
    for merit in entry.merits:
        document = documents.columns(merit)
        connection.execute(insert(merits).values(campaign=row.id, entry=entry.number, at=entry.at, **document))


def put_off(connection: Connection, id: int, until: datetime) -> None:
    connection.execute(_POINT, {"campaign": id, "next_due": until})


def void_after(connection: Connection, row: CampaignRow, entry: int) -> None:
    connection.execute(update(journal).where(journal.c.campaign == row.id, journal.c.entry > entry).values(void=True))
    connection.execute(delete(merits).where(merits.c.campaign == row.id, merits.c.entry > entry))  # C27


def records(
    connection: Connection,
    id: int,
    *,
    after: int = 0,
    until: int | None = None,
    newest_first: bool = False,
    holding: str = "",
) -> Iterator[Record]:
    """The entries that hold a public event, void ones too. `holding` skips those that cannot have such a kind."""
    columns = journal.c
    query = (
        select(columns.entry, columns.at, columns.events, columns.format, columns.void)
        .where(columns.campaign == id, columns.entry > after, columns.events != b"[]")
        .order_by(columns.entry.desc() if newest_first else columns.entry)
    )
    with connection.execute(query if until is None else query.where(columns.entry <= until)) as rows:
        for number, at, events, format, void in rows:
            if holding.encode() not in events:
                continue
            yield Record(number, at, _EVENTS.decode(documents.upgraded("events", events, format)), void)


def all_merits(connection: Connection, until: datetime | None = None) -> list[Duel | Award]:
    """Of every campaign, in the order that they were earned. One that is damaged stops no other campaign's digest."""
    columns = merits.c["campaign", "entry", "document", "format"]
    query = select(campaigns.c.slug, *columns).join(campaigns).order_by(*merits.c["at", "id"])
    found = []
    for slug, id, entry, *stored in connection.execute(query.where(merits.c.at <= until) if until else query):
        try:
            found.append((id, entry, _MERIT.decode(documents.upgraded("merit", *stored))))
        except (ValueError, msgspec.DecodeError):
            log.warning("A result in the campaign %s cannot be read, and is left out of the ratings.", slug)
    return as_corrected(found)


def last_merit(connection: Connection) -> tuple[int, int | None]:
    """How many there are, and the newest one's id. Ratings and honours change only with these."""
    count, newest = connection.execute(select(func.count(), func.max(merits.c.id))).one()
    return count, newest


def merits_of(connection: Connection, id: int) -> list[Merit]:
    rows = connection.execute(select(*merits.c["document", "format"]).where(merits.c.campaign == id))
    return [_MERIT.decode(documents.upgraded("merit", *row)) for row in rows]
