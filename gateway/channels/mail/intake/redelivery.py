"""Telling a mail that comes again from a different one with the same Message-ID.

Some clients reuse an ID, and a relay may change the headers and add a banner or a footer. So what counts is what was
typed, and in answer to what.
"""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from itertools import takewhile
from zlib import crc32

from sqlalchemy import Connection

from gateway.app import App
from gateway.channels.mail.keys import blank_keys
from gateway.storage import inbox
from gateway.storage.inbox import StoredMessage
from parser.mail.model import Mail
from parser.mail.reader import read_mail
from parser.orders.model import Script
from parser.orders.script import script_of_mail

_HEAD_BYTES = 9
_MOST_LINES = 50
_RULE = re.compile(r"\s*[-_=*]{3,80}")
_SURELY_LATER = timedelta(days=1)  # more than a sender's clock is wrong by


def summary_of(mail: Mail, script: Script) -> bytes:
    """Whether it has exact orders; a hash of them, its files and the mail it answers; and one of each typed line."""
    head = hashlib.sha256(mail.headers.in_reply_to.encode())
    orders = [statement for statement in script.statements if statement.action]
    for statement in orders:
        head.update(_words(" ".join([statement.text, *(() if statement.unclosed else statement.block)])) + b"\n")
    for attachment in mail.attachments if orders else ():
        head.update(attachment.content)
    is_whole = bool(orders) and not any(statement.unclosed for statement in orders)
    typed = (line.text for line in mail.lines if line.role == "typed" and line.text)
    lines = [] if is_whole else [*map(_words, takewhile(lambda text: not _RULE.fullmatch(text), typed))]
    lines[_MOST_LINES:] = [b" ".join(lines[_MOST_LINES:])] if lines[_MOST_LINES:] else []
    return bytes([is_whole]) + head.digest()[: _HEAD_BYTES - 1] + b"".join(crc32(line).to_bytes(4) for line in lines)


def _words(text: str) -> bytes:
    return b" ".join(text.encode(errors="replace").split())


def is_redelivery(app: App, connection: Connection, stored: StoredMessage, mail: Mail, summary: bytes) -> bool:
    """The first with its ID is looked into only on a retry, since a copy may have run while it was parked."""
    if stored.status == "deferred" or not (stored.reuses_id or stored.is_retried):
        return False
    date = _date_of(mail)
    for earlier in inbox.with_same_id(connection, stored.id):
        if date and min(date, stored.due) - earlier.arrived > _SURELY_LATER:
            continue
        known = earlier.summary or _summary_from_raw(app, connection, earlier.id)
        if known is None or _is_same(known, summary):
            return True
    return False


def _date_of(mail: Mail) -> datetime | None:
    try:
        date = parsedate_to_datetime(mail.headers.date)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _summary_from_raw(app: App, connection: Connection, id: int) -> bytes | None:
    """For mail that the first release dealt with. Once that is pruned, its Message-ID is all that we know."""
    raw = inbox.raw_of(connection, id)
    if raw is None:
        return None
    mail = read_mail(raw, app.mail_limits)
    blank_keys(mail)
    return summary_of(mail, script_of_mail(mail, None))


def _is_same(one: bytes, other: bytes) -> bool:
    shorter, longer = sorted((one[_HEAD_BYTES:], other[_HEAD_BYTES:]), key=len)
    return one[:_HEAD_BYTES] == other[:_HEAD_BYTES] and (shorter in longer if shorter else not longer)
