"""All that can be known of a post without the write lock."""

from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from gateway.app import App
from gateway.channels.forum.intake import stored_posts
from gateway.channels.forum.intake.addressing import is_addressed, quotations_of_us, without_bare_answers
from gateway.channels.forum.intake.files import attachments_of, pictures_of
from gateway.channels.forum.intake.stored_posts import StoredPost
from gateway.channels.forum.names import thread_channel
from gateway.identity import Contact
from gateway.storage import people, sent_words
from gateway.storage.inbox import StoredMessage
from parser.orders.model import Extras, Script
from parser.orders.posts import script_of_post
from parser.orders.script import open_lists
from parser.posts.model import Quotation
from parser.rosters.model import ListBudget


@dataclass(frozen=True)
class IncomingPost:
    row: StoredMessage
    stored: StoredPost
    sender: Contact
    script: Script
    is_addressed: bool
    quotations: list[Quotation]  # of our posts
    lists: ListBudget

    @property
    def is_for_us(self) -> bool:
        return self.is_addressed or bool(self.script.orders)


def examine(app: App, connection: Connection, row: StoredMessage, stored: StoredPost | None = None) -> IncomingPost:
    stored = stored or stored_posts.decoded(row.raw)
    sender, text = people.look_up(connection, stored.identity), stored.text()
    is_to_us = is_addressed(stored, text)
    ours = partial(
        sent_words.that_may_come_back, connection, sender.person.id, thread_channel(stored.channel, stored.thread)
    )
    script = script_of_post(
        text if is_to_us else without_bare_answers(text), None, attachments=attachments_of(stored), sent=ours
    )
    incoming = IncomingPost(
        row, stored, sender, script, is_to_us, quotations_of_us(stored, text), ListBudget(app.list_limits)
    )
    if incoming.is_for_us and not stored.is_edit:
        open_lists(script, incoming.lists)
        script.source.extras = Extras(pictures_of(app, stored))
    return incoming
