"""A forum as channels: its private messages, and each thread. A message is worded at once, and posted with the rest."""

import re
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from digests.document import Block, Document, Heading, Image, Link, Paragraph, Plain, Span, Strong
from digests.editions.documents import army_colours
from digests.illustration import with_sizes
from gateway.app import App
from gateway.channels.forum.names import thread_channel
from gateway.channels.forum.outgoing.documents import document_of, without_addresses
from gateway.identity import Contact
from gateway.messages import Channel, Message
from gateway.rendering import render
from gateway.settings.forums import BulletinBoard, Forum
from gateway.storage import forum_messages, forum_states, notices
from gateway.storage.forum_messages import Content
from gateway.storage.forum_states import Told

_DRAWN = re.compile(r"-(?:map|front|scores)\.png$")


def forum_channels(app: App) -> dict[str, Channel]:
    read = [forum for forum in app.settings.forums if forum.orders]
    threads: dict[str, Channel] = {thread_channel(one.channel, one.thread): ThreadChannel(app, one) for one in read}
    return threads | {one.channel: PrivateMessages(app, [o for o in read if o.channel == one.channel]) for one in read}


class PrivateMessages:
    is_shared = False

    def __init__(self, app: App, forums: list[Forum]) -> None:
        self._app, self._forums = app, forums

    def deliver(self, connection: Connection, reader: Contact, message: Message, now: datetime) -> None:
        slug = message.campaign.setup.slug if message.campaign else None
        forum = next((forum for forum in self._forums if forum.campaign.lower() == slug), None)
        if message.is_digest and message.thread is None and forum:
            return  # they read it in the thread
        content = _content(self._app, connection, forum or self._forums[0], reader, message, in_public=False)
        id = forum_messages.add(connection, reader.identity, "", content, now)
        notices.track(connection, forum_messages.ticket_of(id), reader.person.id, message, now)


class ThreadChannel:
    is_shared = True

    def __init__(self, app: App, forum: Forum) -> None:
        self._app, self._forum = app, forum

    def deliver(self, connection: Connection, reader: Contact, message: Message, now: datetime) -> None:
        content = _content(self._app, connection, self._forum, reader, message, in_public=True)
        assert content.document is not None
        title: list[Block] = [Heading(content.document.title)] if _own_document(message) else []
        blocks = [Paragraph(_salutation(message)), *title, *content.document.blocks]
        content = replace(
            content,
            document=replace(content.document, title="", blocks=blocks),
            events=message.facts.get("events", []),
            asks=message.kind == "public_answer" and message.facts["asks"],
        )
        forum_messages.add(connection, reader.identity, self._forum.thread, content, now)


def _salutation(message: Message) -> list[Span]:
    """One post answers several members, so each answer opens with whom it is for, as a link to their post."""
    assert message.thread is not None, "only an answer goes to a thread"
    name, url, army = message.thread.subject, message.thread.references[-1], message.facts.get("army")
    who: list[Span] = [Link(name, url) if url else Strong(name)]
    return [*who, Plain(" ("), Strong(army), Plain("):")] if army else [*who, Plain(":")]


def _content(
    app: App, connection: Connection, forum: Forum, reader: Contact, message: Message, *, in_public: bool
) -> Content:
    """A bulletin board has little room for attachments, so there a map is a link to the one in the standing post."""
    files = {one.name: one.content for one in message.attachments if one.media_type.startswith("image/")}
    if isinstance(forum, BulletinBoard):
        files = {name: content for name, content in files.items() if in_public and not _DRAWN.search(name)}
    document = _own_document(message)
    if document is None:
        title, text = _words(app, connection, forum, reader, message, has_map=bool(files), in_public=in_public)
        colours = army_colours(message.campaign) if message.campaign else message.facts.get("colours")
        document = document_of(app, without_addresses(app, text) if in_public else text, title, colours)
        document = replace(document, blocks=[*document.blocks, *(Image(name, title, None, "") for name in files)])
    blocks = [block for block in document.blocks if not isinstance(block, Image) or block.url or block.name in files]
    return Content(message.context, with_sizes(replace(document, blocks=blocks), files), files)


def _own_document(message: Message) -> Document | None:
    """A digest or a battle's post needs no pasting here, and is shown as it is."""
    facts = message.facts
    document: Document | None = facts["issue"].document if message.kind == "digest" else facts.get("document")
    return document


def _words(
    app: App, connection: Connection, forum: Forum, reader: Contact, message: Message, *, has_map: bool, in_public: bool
) -> tuple[str, str]:
    if message.kind == "public_answer":
        return "", message.facts["text"]
    if message.kind == "map":
        told = forum_states.read(connection, forum_states.told_in(forum), Told)
        facts = {"is_attached": has_map, "url": told.standing_url if told else ""}
        return app.wording.phrase("forum/phrases", "map_title", {}), app.wording.phrase("forum/phrases", "map", facts)
    rendered = render(app, connection, message, reader.person.id, in_public=in_public)
    return rendered.subject, rendered.body
