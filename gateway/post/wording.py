"""Wording a letter from its templates."""

import re
from typing import Any

from msgspec import Struct

from digests.pictures.style import look_of
from engine.core.state import AnyCampaign
from gateway.office import Office
from gateway.post.html import disarm_html
from gateway.post.letters import Letter
from gateway.settings.model import Settings
from parser.mail.model import SENTINEL
from parser.orders.disarming import disarm, mark_if_runnable
from templates.escaping import one_line

_LONGEST_LOCAL_PART = 64  # RFC 5321


class Words(Struct):
    subject: str
    body: str  # without the frame, and so without the key
    text: str
    html: str | None = None


def view_of(office: Office, campaign: AnyCampaign | None, person: str = "") -> dict[str, Any]:
    """What every template may use."""
    view = {"gateway": office.settings.name, "address": office.settings.address, "campaign": campaign}
    if campaign is None:
        return view | {"rules": None, "zone": None, "me": None, "is_referee": False}
    is_referee = person in campaign.setup.referees
    return view | {
        "rules": campaign.setup.rules,
        "zone": campaign.zone,
        "me": campaign.army_of(person),
        "is_referee": is_referee,
    }


def word(office: Office, letter: Letter, person: str, key: str | None) -> Words:
    view = view_of(office, letter.campaign, person) | letter.facts | {"key": key}
    subject, _, body = office.wording.render(f"mail/{letter.kind}.txt", view).strip().partition("\n")
    if subject.startswith("Subject:"):
        subject = subject.removeprefix("Subject:")
    else:  # a club's own template may have left that line out
        subject, body = letter.campaign.setup.name if letter.campaign else office.settings.name, f"{subject}\n{body}"
    body = tidy(body)
    framed = office.wording.render("mail/frame.txt", view | {"body": body}).strip()
    html, page = letter.html, f"mail/{letter.kind}.html"
    if html is None and key is not None and office.wording.has(page, view):
        worded = {"kind": letter.kind, "subject": subject, "body": body, "sentinel": SENTINEL}
        look = look_of(letter.campaign.setup.theme if letter.campaign else "scifi", [])
        reply = {"reply_to": reply_address(office.settings, key)}
        html = disarm_html(office.wording.render(page, view | worded | look | reply))
    return Words(mark_if_runnable(one_line(subject)), body, disarm(f"{SENTINEL} {framed}\n"), html)


def reply_address(settings: Settings, key: str | None) -> str:
    local = f"{settings.address.rpartition('@')[0]}+{key}"
    fits = key and settings.plus_addressing and len(local) <= _LONGEST_LOCAL_PART
    return f"{local}@{settings.domain}" if fits else settings.address


def tidy(text: str) -> str:
    """Templates leave gaps where a part has nothing to say."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.splitlines())).strip()
