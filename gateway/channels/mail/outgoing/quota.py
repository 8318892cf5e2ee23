"""Sharing out `sends_per_day`, so that no flood of other mail can stop a game."""

from datetime import datetime

from sqlalchemy import Connection

from engine.core.ids import PersonId
from gateway.messages import Message
from gateway.settings.model import Settings
from gateway.storage import members, outbox
from gateway.storage.outbox import Outgoing
from gateway.storage.rate_limits import DAY

FIRST, USUAL, LAST, FOR_STRANGERS = range(4)
"""Priorities. The first two are game mail."""

_PRIORITIES = {"challenge": LAST, "new_address": LAST, "sign_in": LAST} | dict.fromkeys(
    ("pairing", "report", "dispute", "sheet", "attack"), FIRST
)


def priority_of(settings: Settings, connection: Connection, reader: PersonId, message: Message) -> int:
    usual = LAST if message.is_digest else _PRIORITIES.get(message.kind, USUAL)
    if share_of(settings, FIRST) is None:
        return usual
    is_asked_for = message.thread is not None or message.kind in ("new_address", "address_check")
    if is_asked_for and not members.takes_part(connection, reader):
        return FOR_STRANGERS
    is_chatter = message.kind == "message" and message.facts.get("speaker") is not None
    return LAST if is_chatter or (message.thread and not message.thread.is_proven) else usual


def share_of(settings: Settings, priority: int) -> int | None:
    """How many mails of this priority and lower ones may go in a day. None if there is no limit."""
    outbound = settings.outbound
    if outbound is None or outbound.sends_per_day is None:
        return None
    kept = outbound.sends_per_day * outbound.game_mail_percent // 100
    return max(1, outbound.sends_per_day - kept * max(0, priority - USUAL))


def lease(settings: Settings, connection: Connection, now: datetime, most: int) -> list[Outgoing]:
    if share_of(settings, FIRST) is None:
        return outbox.lease(connection, now, most)
    batch: list[Outgoing] = []
    for priorities in (FIRST, USUAL), (LAST,), (FOR_STRANGERS,):
        share = share_of(settings, priorities[0]) or 0
        most = min(most, share - outbox.taken_since(connection, now - DAY, now, priorities[0]))
        leased = outbox.lease(connection, now, most, priorities) if most > 0 else []
        batch += leased
        most -= len(leased)
    return batch
