"""Putting all that waits for a thread, or for one member, into as few posts as will hold it."""

import secrets
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace
from sqlalchemy import Connection

from digests.document import Block, Document, Heading, Rule
from digests.editions.documents import army_colours
from engine.core.events import ReplyTopic
from engine.core.ids import PersonId
from engine.core.outputs.battle_events import BattleOpened
from gateway.app import App
from gateway.channels.forum.accounts import Account
from gateway.channels.forum.intake.stored_posts import markup_of
from gateway.channels.forum.names import thread_channel
from gateway.channels.forum.outgoing.documents import document_of, without_addresses
from gateway.channels.forum.outgoing.news import take_news
from gateway.identity import Identity
from gateway.messages import ReplyContext
from gateway.publishing.forum_parts import posts_of
from gateway.settings.forums import Forum
from gateway.storage import campaigns, forum_messages, forum_posts, people, sent_words
from gateway.storage.campaigns import CampaignRow
from gateway.storage.forum_messages import EVERYONE, Content, ForumMessage
from gateway.storage.forum_posts import Part, Queue
from parser.posts.reader import fingerprints_of_post

_LONGEST_TITLE = 80  # SMF's, for a private message


def new_reference() -> str:
    return f"fp-{secrets.token_hex(5)}"


def bundle(app: App, account: Account) -> None:
    """While an earlier post still waits for its forum, what follows gathers for the next one."""
    with app.database.writing() as connection:
        read = account.with_orders
        waiting = forum_messages.waiting(connection, read[0].channel) if read else []
        for (slug, name), forum in account.entries.items():
            answers = [one for one in waiting if forum.orders and one.thread == forum.thread]
            row = campaigns.by_slug(connection, slug)
            if row is not None and not forum_posts.is_held_up(connection, Queue(row.id, name)):
                _for_thread(app, connection, forum, row, name, answers)
            elif row is None:  # there is no campaign to speak of in its thread yet
                waiting = [replace(one, thread="") if one in answers else one for one in waiting]
        in_private = sorted((one for one in waiting if not one.thread and one.member), key=lambda one: one.member)
        for member, messages in groupby(in_private, lambda one: one.member):
            if not forum_posts.is_held_up(connection, queue := Queue(None, read[0].channel, member)):
                _for_member(app, connection, read[0], queue, list(messages))


def _for_thread(
    app: App, connection: Connection, forum: Forum, row: CampaignRow, name: str, answers: list[ForumMessage]
) -> None:
    events = [event for answer in answers for event in answer.content.events]
    news = take_news(connection, forum, row, told=events)
    if not (answers or news.before or news.after):
        return
    campaign = campaigns.load(connection, row.id)[1]

    def worded(template: str, **facts: object) -> Document:
        text = app.wording.render(template, {"rules": row.rules, "zone": campaign.zone} | facts)
        return document_of(app, without_addresses(app, text.rstrip()), colours=army_colours(campaign))

    foot = worded(
        "forum/thread_foot.txt",
        name=forum.login or app.settings.name,
        asks=any(answer.content.asks for answer in answers),
        has_pairing=forum.orders and any(event.is_a(BattleOpened) for event in (*news.before, *events, *news.after)),
    )
    sections = [
        worded("forum/news.txt", news=news.before),
        *(answer.content.document for answer in answers),
        worded("forum/news.txt", news=news.after),
    ]
    whole = replace(foot, blocks=[*_between_rules(sections), *foot.blocks])
    reference = _queue(app, connection, forum, Queue(row.id, name), whole, answers, row.name)
    shown = Content(ReplyContext(row.id, ReplyTopic(seen=row.entry)))
    forum_messages.add(connection, Identity(forum.channel, EVERYONE), forum.thread, shown, app.clock(), reference)


def _for_member(app: App, connection: Connection, forum: Forum, queue: Queue, messages: list[ForumMessage]) -> None:
    documents = [one.content.document for one in messages if one.content.document]
    headed = [replace(one, blocks=[Heading(one.title), *one.blocks]) if one.title else one for one in documents]
    facts = {"title": documents[-1].title or app.settings.name, "more": len(documents) - 1}
    foot = document_of(app, app.wording.render("forum/private_foot.txt", {}))
    colours = {army: colour for one in documents for army, colour in one.colours.items()}
    whole = Document("", [*_between_rules(documents if len(documents) == 1 else headed), *foot.blocks], colours)
    title = app.wording.phrase("forum/phrases", "private_title", facts)
    if len(posts_of(whole, forum, app.settings)) > 1:  # each part is numbered beside its title
        whole = replace(whole, title=title)
    _queue(app, connection, forum, queue, whole, messages, title)


def _between_rules(documents: Sequence[Document | None]) -> list[Block]:
    """Each one's own small print needs no rule then."""
    sections = [[block for block in one.blocks if block != Rule()] for one in documents if one and one.blocks]
    return [block for blocks in sections for block in (Rule(), *blocks)][1:]


def _queue(
    app: App,
    connection: Connection,
    forum: Forum,
    queue: Queue,
    document: Document,
    messages: list[ForumMessage],
    title: str,
) -> str:
    """Gives the reference of the last post, with which the messages count as delivered."""
    now, reference = app.clock(), ""
    files = {name: content for message in messages for name, content in message.content.files.items()}
    reader = (
        people.look_up(connection, Identity(forum.channel, queue.recipient)).person.id
        if queue.recipient
        else PersonId("")
    )
    place = "" if queue.recipient else thread_channel(forum.channel, forum.thread)
    for post in posts_of(document, forum, app.settings):
        reference = new_reference()
        own = {name: files[name] for name in post.pictures if name in files}
        forum_posts.add(connection, queue, Part(reference, title[:_LONGEST_TITLE], post.text, {}, own, "answers"), now)
        sent_words.add(
            connection, reader, place or reference, fingerprints_of_post(post.text, markup_of(forum.kind)), now
        )
    forum_messages.put_into(connection, messages, reference)
    return reference
