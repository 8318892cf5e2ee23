"""The forum channel's part in working through the inbox."""

from sqlalchemy import Connection

from gateway.app import App
from gateway.channels.forum.intake import stored_posts
from gateway.channels.forum.intake.answering import CHAT, answer
from gateway.channels.forum.intake.contexts import campaign_meant
from gateway.channels.forum.intake.edits import note_edit
from gateway.channels.forum.intake.incoming import IncomingPost, examine
from gateway.identity import Identity
from gateway.messages import Message, ReplyContext, private
from gateway.orders.concerns import Concerns, concerns_of
from gateway.orders.request import Requester
from gateway.orders.transaction import GameTransaction
from gateway.storage.inbox import StoredMessage, Verdict


class PostReader:
    def examine(self, app: App, connection: Connection, stored: StoredMessage) -> IncomingPost:
        return examine(app, connection, stored)

    def concerns(self, connection: Connection, incoming: IncomingPost) -> Concerns:
        stored, person = incoming.stored, incoming.sender.person.id
        context = ReplyContext(campaign_meant(connection, stored, person))
        return concerns_of(connection, Requester(stored.identity, person, "sender", context), incoming.script)

    def deal_with(self, transaction: GameTransaction, incoming: IncomingPost) -> Verdict:
        transaction.lists = incoming.lists
        if incoming.stored.is_edit:
            return note_edit(transaction, incoming)
        return answer(transaction, incoming) if incoming.is_for_us else CHAT

    def say_parked(self, transaction: GameTransaction, stored: StoredMessage) -> None:
        transaction.send(Identity.parse(stored.sender), Message("parked", [private(id=stored.id)]))

    def text_of(self, raw: bytes) -> str:
        post = stored_posts.decoded(raw).post
        return f"{post.url}\n\n{post.source}".strip()
