"""What can stand for ADDRESS in an order: a mail address, or a forum member's id, @name or profile link (C62)."""

import re
from urllib.parse import unquote, urlsplit

from engine.core.events import Refusal
from gateway.identity import Identity
from gateway.orders import refusals
from gateway.orders.transaction import GameTransaction
from gateway.settings.forums import Discord, Forum
from gateway.storage import forum_members, people

_MEMBER_ID = re.compile(r"[?;&]u=([0-9]+)\b|/users/([0-9]+)/?$")
_USERNAME = re.compile(r"/u/([^/?#]+)")


def identity_meant(transaction: GameTransaction, typed: str) -> Identity:
    """Refuses one that this home knows nothing of and could not write to."""
    settings, forums = transaction.app.settings, transaction.app.settings.forums_by_channel
    if typed.startswith("@"):
        return _member_named(transaction, typed[1:], list(forums))
    if typed.lower().startswith(("http://", "https://")):
        return _member_linked(transaction, typed)
    identity = Identity.parse(typed)
    can_be_reached = bool(settings.address) if identity.is_mail else identity.channel in forums
    if not (can_be_reached or identity.channel in transaction.app.channels or _is_known(transaction, identity)):
        raise Refusal("C62", refusals.NoMailbox() if identity.is_mail else refusals.NoSuchForum(typed, list(forums)))
    return identity


def _is_known(transaction: GameTransaction, identity: Identity) -> bool:
    """They can still be removed, after their channel has gone from the settings."""
    return people.is_in_use(transaction.connection, identity)


def _member_named(transaction: GameTransaction, name: str, channels: list[str]) -> Identity:
    found = [one for one in forum_members.named(transaction.connection, name) if one.channel in channels]
    if len({people.person_at(transaction.connection, str(one)) for one in found}) != 1:
        raise Refusal("C62", refusals.WhichMember(name, [*map(str, found)]) if channels else refusals.NoForum())
    return found[0]


def _member_linked(transaction: GameTransaction, link: str) -> Identity:
    for channel, forum in transaction.app.settings.forums_by_channel.items():
        if not _is_on(forum, link):
            continue
        if id := _MEMBER_ID.search(link):
            return Identity(channel, (id[1] or id[2]).lstrip("0"))
        if name := _USERNAME.search(link):
            return _member_named(transaction, unquote(name[1]), [channel])
    raise Refusal("C62", refusals.NotAProfile())


def _is_on(forum: Forum, link: str) -> bool:
    def bare(url: str) -> str:
        parts = urlsplit(url.lower())
        return parts.netloc.removeprefix("www.") + re.sub(r"/(index\.php)?$", "", parts.path) + "/"

    try:
        return bare(link).startswith(bare("https://discord.com" if isinstance(forum, Discord) else forum.url))
    except ValueError:
        return False
