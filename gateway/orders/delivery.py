"""Handing a message to its reader's channel."""

import logging
import secrets
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from engine.rulesets import rules_of
from gateway.app import App
from gateway.identity import Contact, Identity
from gateway.messages import Message, Recipient
from gateway.storage import notices, people

log = logging.getLogger(__name__)


def deliver(app: App, connection: Connection, to: Recipient, message: Message, now: datetime) -> None:
    """A channel that others can read gets only the public parts. The whole then goes another way, if there is one."""
    message = _with_step(message)
    reader = people.look_up(connection, to) if isinstance(to, Identity) else people.preferred_contact(connection, to)
    channel = app.channels.get((message.thread and message.thread.shared_channel) or reader.identity.channel)
    if channel is not None and not channel.is_shared:
        channel.deliver(connection, reader, message, now)
        return
    if channel is not None and (shown := message.in_public()):
        channel.deliver(connection, reader, shown, now)
        if all(part.is_public for part in message.parts):
            return
    if other := _private_contact(app, connection, reader):
        app.channels[other.identity.channel].deliver(connection, other, replace(message, thread=None), now)
    else:
        log.warning("A message (%s) was not sent: this home has no private way to %s.", message.kind, reader.identity)
        ticket = secrets.token_hex()
        notices.track(connection, ticket, reader.person.id, message, now)
        notices.mark_unreachable(connection, ticket)


def _with_step(message: Message) -> Message:
    campaign = message.campaign
    step = rules_of(campaign).step(campaign) if campaign and message.context.campaign else None
    return replace(message, context=replace(message.context, step=step.number)) if step else message


def _private_contact(app: App, connection: Connection, reader: Contact) -> Contact | None:
    for identity in (reader.identity, *people.identities_of(connection, reader.person.id)):
        if identity.channel in app.channels and not app.channels[identity.channel].is_shared:
            return people.look_up(connection, identity)
    return None
