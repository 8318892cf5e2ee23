"""A battle's deadline as a calendar file (RFC 5545)."""

import re
from datetime import UTC, datetime, timedelta

from gateway.app import App
from gateway.messages import Attachment, Message
from gateway.rendering import view_of
from templates.escaping import one_line

_SET_A_DEADLINE = ("pairing", "extended", "reopened")
_LONGEST_LINE_BYTES = 75


def calendar_of(app: App, message: Message, now: datetime) -> list[Attachment]:
    """One file, or none. A later deadline of the same battle replaces the earlier in the reader's calendar."""
    campaign, battle = message.campaign, message.facts.get("battle")
    if message.kind not in _SET_A_DEADLINE or campaign is None or battle is None or battle.deadline is None:
        return []
    view = view_of(app, campaign) | message.facts
    summary, description = (_text(app.wording.phrase("calendar", part, view)) for part in ("summary", "description"))
    lines = [
        *("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Fieldpost//EN", "METHOD:PUBLISH", "BEGIN:VEVENT"),
        f"UID:battle.{battle.id}.{campaign.setup.slug}@{app.settings.domain}",
        f"SEQUENCE:{campaign.last_entry}",
        f"DTSTAMP:{_moment(now)}",
        f"DTSTART:{_moment(battle.deadline)}",
        f"DTEND:{_moment(battle.deadline + timedelta(minutes=15))}",
        f"SUMMARY:{summary}",
        f"DESCRIPTION:{description}",
        *("TRANSP:TRANSPARENT", "END:VEVENT", "END:VCALENDAR"),
    ]
    return [Attachment(f"battle-{battle.id}.ics", "text/calendar", b"".join(map(_folded, lines)))]


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _text(text: str) -> str:
    return re.sub(r"[\\;,]", r"\\\g<0>", one_line(text))


def _folded(line: str) -> bytes:
    rest, folded = line.encode(), b""
    while len(rest) > _LONGEST_LINE_BYTES:
        head = rest[:_LONGEST_LINE_BYTES].decode(errors="ignore").encode()  # never in the middle of a character
        rest, folded = b" " + rest[len(head) :], folded + head + b"\r\n"
    return folded + rest + b"\r\n"
