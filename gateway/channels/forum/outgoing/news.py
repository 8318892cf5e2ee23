"""A thread's news. It is read from the journal, which holds nothing private, whichever channel the orders came by."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from engine.core.events import Event, Record
from engine.core.outputs.events import ControlChanged
from engine.core.outputs.undo import Undid
from gateway.settings.forums import Forum
from gateway.storage import campaigns, forum_states
from gateway.storage.campaigns import CampaignRow
from gateway.storage.forum_states import Told


class News(NamedTuple):
    """Less what the same post's answers tell."""

    before: list[Event]  # the orders that it answers
    after: list[Event]


def take_news(connection: Connection, forum: Forum, row: CampaignRow, *, told: Iterable[Event]) -> News:
    """All since it was last taken. A new thread starts from now."""
    news, name = News([], []), forum_states.told_in(forum)
    state = forum_states.read(connection, name, Told)
    if not forum.has_news or (state and state.entry == row.entry):
        return news
    forum_states.write(connection, name, replace(state, entry=row.entry) if state else Told(row.entry))
    if state is None:
        return news
    repeated, part = [*map(_as_stored, told)], news.before
    for record in list(campaigns.records(connection, row.id, after=state.entry, until=row.entry)):
        for event in () if record.void else record.events:
            undone = _news_undone_by(connection, row.id, event, state.entry)
            if _as_stored(event) in repeated:
                part = news.after
            elif undone or _is_news(event, record):
                part.append(event)
            part += [Event("retracted", {"event": one}) for one in undone]
    return news


def _is_news(event: Event, record: Record) -> bool:
    """Ground that changes hands is news after a battle or a turn. After a mere march it can wait for the digest."""
    return event.is_news or (event.is_a(ControlChanged) and any(other.is_news for other in record.events))


def _as_stored(event: Event) -> bytes:
    return msgspec.json.encode((event.kind, event.facts), order="sorted")


def _news_undone_by(connection: Connection, id: int, event: Event, told_until: int) -> list[Event]:
    """An entry's number means nothing to a thread, so what it was told is named."""
    undid = event.read(Undid)
    if undid is None:
        return []
    records = list(campaigns.records(connection, id, after=min(undid.entries) - 1, until=told_until))
    return [one for record in records if record.number in undid.entries for one in record.events if one.is_news]
