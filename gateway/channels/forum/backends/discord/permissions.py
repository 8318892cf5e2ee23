"""What Discord lets a bot do in a channel, found without trying it."""

from functools import reduce
from operator import or_

from msgspec import Struct

from gateway.channels.forum.backends.discord.api import Api
from gateway.channels.forum.outcomes import Blocked, Obstacle

_ADMINISTRATOR = 1 << 3
_SEND_MESSAGES = 1 << 11
_ATTACH_FILES = 1 << 15
_READ_MESSAGE_HISTORY = 1 << 16
_SEND_MESSAGES_IN_THREADS = 1 << 38
_MESSAGE_CONTENT = 1 << 18 | 1 << 19  # an application's flags: granted on review, or switched on by its owner
_THREADS = (10, 11, 12)
_HOLDING_NO_MESSAGES = (4, 15, 16)  # a category, a forum channel and a media channel

NO_HISTORY = Blocked("no_thread", "The bot lacks the permission Read Message History in that channel.")
NO_CONTENT = Blocked("no_content", "The bot's Message Content Intent is off, so Discord shows it empty messages.")


class _Overwrite(Struct):
    id: int
    allow: int = 0
    deny: int = 0


class _ThreadState(Struct):
    locked: bool = False


class Channel(Struct):
    id: int
    type: int = 0
    guild_id: int | None = None
    parent_id: int | None = None
    last_message_id: int | None = None
    permission_overwrites: list[_Overwrite] = []
    thread_metadata: _ThreadState | None = None


class _Tags(Struct):
    bot_id: int | None = None


class _Role(Struct):
    id: int
    permissions: int = 0
    tags: _Tags | None = None


class _Membership(Struct):
    roles: list[int]


class _Application(Struct):
    flags: int = 0


def has_content_intent(api: Api) -> bool | None:
    """None if Discord does not say."""
    application = api.get_if_there("/applications/@me", _Application)
    return bool(application.flags & _MESSAGE_CONTENT) if application else None


def own_role(api: Api, channel: Channel, bot: int) -> int | None:
    """A bot has a role of the same name, which people often pick by mistake when they mention it."""
    roles = api.get_if_there(f"/guilds/{channel.guild_id}/roles", list[_Role]) or []
    return next((role.id for role in roles if role.tags and role.tags.bot_id == bot), None)


def obstacles_in(api: Api, channel: Channel, bot: int) -> list[Blocked]:
    if channel.type in _HOLDING_NO_MESSAGES:
        return [Blocked("no_thread", "That channel holds no messages of its own. Give the id of a thread in it.")]
    is_thread = channel.type in _THREADS
    granted = _permissions(api, api.get(f"/channels/{channel.parent_id}", Channel) if is_thread else channel, bot)
    sending = (
        (_SEND_MESSAGES_IN_THREADS, "Send Messages in Threads") if is_thread else (_SEND_MESSAGES, "Send Messages")
    )
    needed: dict[Obstacle, tuple[int, str]] = {
        "no_thread": (_READ_MESSAGE_HISTORY, "Read Message History"),
        "locked": sending,
        "no_attachments": (_ATTACH_FILES, "Attach Files"),
    }
    found = [
        Blocked(obstacle, f"The bot lacks the permission {name} in that channel.")
        for obstacle, (bit, name) in needed.items()
        if granted is not None and not granted & bit
    ]
    if channel.thread_metadata and channel.thread_metadata.locked:
        found.append(Blocked("locked", "That thread is locked."))
    return found


def _permissions(api: Api, channel: Channel, bot: int) -> int | None:
    """The server's roles, then the channel's overwrites: for everyone, for the bot's roles, and for the bot."""
    guild = channel.guild_id
    roles = api.get_if_there(f"/guilds/{guild}/roles", list[_Role]) if guild else None
    membership = api.get_if_there(f"/guilds/{guild}/members/{bot}", _Membership) if roles else None
    if not (guild and roles and membership):
        return None
    granted = reduce(or_, (role.permissions for role in roles if role.id in (guild, *membership.roles)), 0)
    if granted & _ADMINISTRATOR:
        return ~0
    for ids in ([guild], membership.roles, [bot]):
        overwrites = [one for one in channel.permission_overwrites if one.id in ids]
        granted &= ~reduce(or_, (one.deny for one in overwrites), 0)
        granted |= reduce(or_, (one.allow for one in overwrites), 0)
    return granted
