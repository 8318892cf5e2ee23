"""Putting a message into words, as every channel that carries text does."""

import re
from typing import Any

from msgspec import Struct

from engine import steps
from engine.core.ids import PersonId
from engine.core.state import AnyCampaign
from engine.core.transition import Actor
from gateway.app import App
from gateway.messages import Message
from templates.escaping import one_line


class RenderedMessage(Struct):
    subject: str
    body: str
    view: dict[str, Any]  # what its template was given, for the channel's own frame around it


def view_of(app: App, campaign: AnyCampaign | None, person: PersonId | None = None) -> dict[str, Any]:
    """What every template may use."""
    view = {"gateway": app.settings.name, "address": app.settings.address, "campaign": campaign}
    if campaign is None:
        return view | {"rules": None, "zone": None, "me": None, "is_referee": False, "options": None}
    is_referee = person in campaign.setup.referees
    return view | {
        "rules": campaign.setup.rules,
        "zone": campaign.zone,
        "me": campaign.army_of(person) if person else None,
        "is_referee": is_referee,
        "options": steps.options(campaign, Actor(person), campaign.clock) if person else None,
    }


def render(app: App, message: Message, reader: PersonId, key: str | None = None) -> RenderedMessage:
    view = view_of(app, message.campaign, reader) | message.facts | {"key": key}
    subject, _, body = app.wording.render(f"mail/{message.kind}.txt", view).strip().partition("\n")
    if subject.startswith("Subject:"):
        subject = subject.removeprefix("Subject:")
    else:  # a club's own template may have left that line out
        subject, body = message.campaign.setup.name if message.campaign else app.settings.name, f"{subject}\n{body}"
    return RenderedMessage(one_line(subject), tidy(body), view)


def tidy(text: str) -> str:
    """Templates leave gaps where a part has nothing to say."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.splitlines())).strip()
