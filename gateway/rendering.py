"""Putting a message into words, as every channel that carries text does."""

import re
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct
from sqlalchemy import Connection

from engine import steps
from engine.core.ids import PersonId
from engine.core.state import AnyCampaign
from engine.core.transition import Actor
from gateway.app import App
from gateway.identity import Identity
from gateway.messages import Message
from gateway.storage import campaigns, forum_members, people
from gateway.storage.journals import StoredJournal
from templates.escaping import one_line

_NO_FIRST_NAME = re.compile(r".|.*[.,]|mrs?|m[sx]|miss|dr|prof|the", re.IGNORECASE)
_LOOK_UPS = ("name_of", "first_name_of", "address_of")


class RenderedMessage(Struct):
    subject: str
    body: str
    view: dict[str, Any]  # what its template was given, for the channel's own frame around it


def view_of(app: App, campaign: AnyCampaign | None) -> dict[str, Any]:
    """What every template may use."""
    view: dict[str, Any] = {"gateway": app.settings.name, "address": app.settings.address, "campaign": campaign}
    view["site_url"] = app.settings.web and app.settings.web.url
    if campaign is None:
        return view | {"rules": None, "zone": None, "me": None, "is_referee": False}
    return view | {"rules": campaign.setup.rules, "zone": campaign.zone, "me": None, "is_referee": False}


def view_for(
    app: App, connection: Connection, campaign: AnyCampaign | None, reader: PersonId, *, in_public: bool = False
) -> dict[str, Any]:
    """What a template for one reader may use. Where others read along, it can look up no name or address."""
    if in_public:
        return (
            view_for(app, connection, campaign, reader) | dict.fromkeys(_LOOK_UPS, lambda _: "") | {"in_public": True}
        )
    view = view_of(app, campaign) | {"name_of": partial(people.name_of, connection), "options": None}
    view["contact_of"] = contact_of = partial(_contact_of, app, connection)
    view["address_of"] = lambda person: contact_of(people.address_of(connection, person))
    view["reads_mail"] = lambda: people.preferred_contact(connection, reader).identity.is_mail
    if campaign is None:
        return view
    return view | {
        "first_name_of": partial(_first_name_of, connection),
        "me": campaign.army_of(reader),
        "is_referee": reader in campaign.setup.referees,
        "options": steps.options(campaign, _actor(connection, campaign, reader), campaign.clock),
    }


def _contact_of(app: App, connection: Connection, written: str) -> str:
    """A member's id means nothing to a reader, and must not pass for an address (C62)."""
    identity = Identity.parse(written.partition("#")[0] if ":" in written else written)
    if identity.is_mail or not identity.handle.isdecimal():
        return written
    forum = app.settings.forums_by_channel.get(identity.channel)
    facts = {
        "id": identity.handle,
        "name": forum_members.name_of(connection, identity),
        "kind": forum.kind if forum else identity.channel,
        "site": urlsplit(forum.address).hostname if forum else None,
    }
    return app.wording.phrase("people", "member", facts)


def _actor(connection: Connection, campaign: AnyCampaign, reader: PersonId) -> Actor:
    """Only a referee's mail offers orders about settled battles, so nobody else's pays for the look-up."""
    row = campaigns.by_slug(connection, campaign.setup.slug) if reader in campaign.setup.referees else None
    return Actor(reader, journal=StoredJournal(connection, row) if row else None)


def _first_name_of(connection: Connection, id: PersonId) -> str:
    """A name that someone chose is used whole, and so is one that opens with a title or an initial."""
    person = people.look_up(connection, Identity.parse(id)).person
    first = person.name.partition(" ")[0]
    return person.name if person.chose_name or _NO_FIRST_NAME.fullmatch(first) else first


def render(
    app: App,
    connection: Connection,
    message: Message,
    reader: PersonId,
    key: str | None = None,
    *,
    in_public: bool = False,
) -> RenderedMessage:
    view = view_for(app, connection, message.campaign, reader, in_public=in_public) | message.facts
    view["key"] = key
    view["postscripts"] = [app.wording.phrase("answers", one.kind, view | one.facts) for one in message.postscripts]
    subject, _, body = app.wording.render(f"mail/{message.kind}.txt", view).strip().partition("\n")
    if subject.startswith("Subject:"):
        subject = subject.removeprefix("Subject:")
    else:  # a club's own template may have left that line out
        subject, body = message.campaign.setup.name if message.campaign else app.settings.name, f"{subject}\n{body}"
    body += "".join(f"\n\n{text}" for text in view["postscripts"] if text not in body)
    return RenderedMessage(one_line(subject), tidy(body), view)


def tidy(text: str) -> str:
    """Templates leave gaps where a part has nothing to say."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.splitlines())).strip()
