"""What the forum will not take to a member goes by mail instead, if they have linked an address (C59)."""

from msgspec.structs import replace

from digests.dialects.posts import render_mail_text
from digests.document import Image
from gateway.identity import Contact, Identity
from gateway.messages import Message, private
from gateway.orders.transaction import GameTransaction
from gateway.storage import campaigns, forum_messages, forum_posts, notices, people
from gateway.storage.forum_messages import ForumMessage
from gateway.storage.forum_posts import Queue


def send_by_mail(transaction: GameTransaction, queue: Queue, forum: str) -> bool:
    """All the private messages that wait for this member, so that none overtakes another. False if there is no way."""
    connection, member = transaction.connection, Identity(queue.forum, queue.recipient)
    address = _working_address(transaction, member)
    if address is None:
        return False
    for message in forum_messages.take_unsent(connection, member):
        if mail := _as_mail(transaction, message, forum):
            transaction.send(address.identity, mail)
    forum_posts.drop_all(connection, queue)
    return True


def _working_address(transaction: GameTransaction, member: Identity) -> Contact | None:
    contacts = people.contacts_of(transaction.connection, people.look_up(transaction.connection, member).person.id)
    usable = (one for one in contacts if one.identity.is_mail and one.identity.channel in transaction.app.channels)
    return next((one for one in usable if not one.bounces), None)


def _as_mail(transaction: GameTransaction, message: ForumMessage, forum: str) -> Message | None:
    """A reply to it means what a reply to the private message would have, and it begins the same waits."""
    connection, document, context = transaction.connection, message.content.document, message.content.context
    if document is None:
        return None
    text = render_mail_text(replace(document, blocks=[one for one in document.blocks if not isinstance(one, Image)]))
    campaign = campaigns.load(connection, context.campaign)[1] if context.campaign else None
    waits = notices.waits_of(connection, forum_messages.ticket_of(message.id))
    return Message("rerouted", [private(title=document.title, text=text, forum=forum)], campaign, context, waits=waits)
