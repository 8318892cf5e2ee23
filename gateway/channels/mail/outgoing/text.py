"""Wording a letter from its templates."""

import re
from typing import Any

from msgspec import Struct

from digests.pictures.style import look_of
from engine.core.ids import PersonId
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.channels.mail.outgoing.html import disarm_html
from gateway.messages import Message
from gateway.settings.model import Settings
from parser.mail.model import SENTINEL
from parser.orders.disarming import disarm, mark_if_runnable
from templates.escaping import one_line

_LONGEST_LOCAL_PART = 64  # RFC 5321


class RenderedMessage(Struct):
    subject: str
    body: str  # without the frame, and so without the key
    text: str
    html: str | None = None


def view_of(app: App, campaign: AnyCampaign | None, person: str = "") -> dict[str, Any]:
    """What every template may use."""
    view = {"gateway": app.settings.name, "address": app.settings.address, "campaign": campaign}
    if campaign is None:
        return view | {"rules": None, "zone": None, "me": None, "is_referee": False}
    is_referee = person in campaign.setup.referees
    return view | {
        "rules": campaign.setup.rules,
        "zone": campaign.zone,
        "me": campaign.army_of(PersonId(person)),
        "is_referee": is_referee,
    }


def word(app: App, message: Message, person: str, key: str | None) -> RenderedMessage:
    view = view_of(app, message.campaign, person) | message.facts | {"key": key}
    subject, _, body = app.wording.render(f"mail/{message.kind}.txt", view).strip().partition("\n")
    if subject.startswith("Subject:"):
        subject = subject.removeprefix("Subject:")
    else:  # a club's own template may have left that line out
        subject, body = message.campaign.setup.name if message.campaign else app.settings.name, f"{subject}\n{body}"
    body = tidy(body)
    framed = app.wording.render("mail/frame.txt", view | {"body": body}).strip()
    html, page = message.html, f"mail/{message.kind}.html"
    if html is None and key is not None and app.wording.has(page, view):
        worded = {"kind": message.kind, "subject": subject, "body": body, "sentinel": SENTINEL}
        look = look_of(message.campaign.setup.theme if message.campaign else "scifi", [])
        reply = {"reply_to": reply_address(app.settings, key)}
        html = disarm_html(app.wording.render(page, view | worded | look | reply))
    return RenderedMessage(mark_if_runnable(one_line(subject)), body, disarm(f"{SENTINEL} {framed}\n"), html)


def reply_address(settings: Settings, key: str | None) -> str:
    local = f"{settings.address.rpartition('@')[0]}+{key}"
    fits = key and settings.plus_addressing and len(local) <= _LONGEST_LOCAL_PART
    return f"{local}@{settings.domain}" if fits else settings.address


def tidy(text: str) -> str:
    """Templates leave gaps where a part has nothing to say."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.splitlines())).strip()
