"""A battle's deadline and its agreed date, as a calendar file (RFC 5545)."""

import re
from datetime import UTC, datetime, timedelta

from gateway.app import App
from gateway.messages import Attachment, Message
from gateway.rendering import view_of
from templates.escaping import one_line

_SET_A_DATE = ("pairing", "extended", "reopened", "line_up", "game_date")
_LONGEST_LINE_BYTES = 75


def calendar_of(app: App, message: Message, now: datetime) -> list[Attachment]:
    """One file, or none. A later deadline of the same battle replaces the earlier in the reader's calendar."""
    campaign, battle = message.campaign, message.facts.get("battle")
    if message.kind not in _SET_A_DATE or campaign is None or battle is None:
        return []
    view = view_of(app, campaign) | message.facts

    def entry(name: str, phrases: str, *times: str) -> list[str]:
        return [
            "BEGIN:VEVENT",
            f"UID:{name}.{battle.id}.{campaign.setup.slug}@{app.settings.domain}",
            f"SEQUENCE:{campaign.last_entry}",
            f"DTSTAMP:{_moment(now)}",
            *times,
            f"SUMMARY:{_text(app.wording.phrase('calendar', f'{phrases}summary', view))}",
            f"DESCRIPTION:{_text(app.wording.phrase('calendar', f'{phrases}description', view))}",
            *("TRANSP:TRANSPARENT", "END:VEVENT"),
        ]

    entries = []
    if day := battle.playing_on:
        entries += entry(
            "game", "game_", f"DTSTART;VALUE=DATE:{day:%Y%m%d}", f"DTEND;VALUE=DATE:{day + timedelta(1):%Y%m%d}"
        )
    if due := battle.deadline:
        entries += entry("battle", "", f"DTSTART:{_moment(due)}", f"DTEND:{_moment(due + timedelta(minutes=15))}")
    if not entries or (message.kind == "line_up" and battle.report):
        return []
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Fieldpost//EN", "METHOD:PUBLISH", *entries, "END:VCALENDAR"]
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
