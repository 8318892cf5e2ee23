"""A bot that polls one channel, and the direct messages of the members whom we know."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct, field

from gateway.channels.forum.backends.connection import Rejected, origin_of
from gateway.channels.forum.backends.discord import permissions
from gateway.channels.forum.backends.discord.api import USER_AGENT, Api, code_of, message_body
from gateway.channels.forum.backends.discord.direct_channels import DirectChannels, Opened
from gateway.channels.forum.backends.discord.messages import Message, User, nonce_of, with_reference
from gateway.channels.forum.backends.discord.permissions import NO_CONTENT, NO_HISTORY, Channel
from gateway.channels.forum.backends.pace import Pace
from gateway.channels.forum.outcomes import Blocked, Failed, Obstacle, Refused, Unreachable
from gateway.channels.forum.protocol import Draft, FileLink, Member, Place, Post, Reading
from gateway.settings.forums import Discord

_PAGE = 100
_READ_AGAIN = 25  # of a channel's latest messages, to notice edits
_PAGES_SEARCHED = 5
_PICTURE_SERVERS = [("https", "cdn.discordapp.com", None), ("https", "media.discordapp.net", None)]
_UNKNOWN_CHANNEL, _MISSING_ACCESS, _ARCHIVED = 10003, 50001, 50083


class _Session(Struct):
    us: Member | None = None
    guild: int | None = None
    role: int | None = None
    deleted: int | None = None  # a message that the channel still names as its last
    waits: dict[str, float] = {}
    direct: Opened = field(default_factory=Opened)


class _Sent(Struct):
    id: int


class DiscordBackend:
    def __init__(self, settings: Discord, session: Mapping[str, Any], pace: Pace) -> None:
        self._session = msgspec.convert(session, _Session)
        self._api = Api(settings, self._session.waits, pace)
        self._direct = DirectChannels(self._api, self._session.direct, pace)
        self._channel = str(settings.channel_id)
        self._reads_orders = settings.orders
        self._pace = pace

    @property
    def session(self) -> dict[str, Any]:
        self._session.waits = self._api.waits
        return dict(msgspec.to_builtins(self._session))

    @property
    def us(self) -> Member:
        self._session.us = self._session.us or self._api.get("/users/@me", User).member
        return self._session.us

    def end_of_thread(self) -> Place:
        with _refusal_as("no_thread"):
            latest = self._messages(self._channel, limit=1)
            if latest:
                self._described()  # for the addresses of posts
            else:
                self._check_history(after=0)
        return {"after": str(latest[0].id if latest else 0)}

    def read_thread(self, place: Place, known: Mapping[str, str]) -> Reading:
        with _refusal_as("no_thread"):
            page = self._messages(self._channel, after=place["after"])
            if not page:
                self._check_history(after=int(place["after"]))
        fresh = _fresh(page, known)
        if any(message.is_blank for message in fresh) and not permissions.has_content_intent(self._api):
            raise Failed(NO_CONTENT)
        if self._session.role is None and any(one.mention_roles for one in fresh) and (channel := self._described()):
            self._session.role = permissions.own_role(self._api, channel, int(self.us.id))
        posts = [self._post(message, self._channel) for message in fresh]
        return Reading(posts, {"after": _moved_on(place["after"], page)}, is_complete=len(page) < _PAGE)

    def end_of_inbox(self) -> Place:
        return {"since": self._pace.now(), "after": {}}

    def read_inbox(self, place: Place, known: Mapping[str, str], members: Collection[str]) -> Reading:
        after, posts, is_complete = dict(place["after"]), [], True
        for member, channel in self._direct.to_poll(set(members) - {self.us.id}).items():
            try:
                page = self._messages(channel, after=after.get(member, "0"))
            except Rejected as rejected:
                if not isinstance(rejected.outcome, Refused | Unreachable):
                    raise
                self._direct.drop(member)
                continue
            theirs = [one for one in page if one.is_by_person and one.timestamp.timestamp() >= place["since"]]
            posts += [self._post(message, channel) for message in _fresh(theirs, known)]
            after[member] = _moved_on(after.get(member, "0"), page)
            is_complete &= len(page) < _PAGE
        return Reading(sorted(posts, key=lambda post: int(post.id)), place | {"after": after}, is_complete)

    def clear_inbox(self, stored: Sequence[Post]) -> None:
        """It never fills up."""

    def fetch(self, file: FileLink, most_bytes: int) -> bytes | None:
        own = [*_PICTURE_SERVERS, origin_of(self._api.url)]
        return self._api.connection.download(
            file.url, most_bytes, lambda url: USER_AGENT if origin_of(url) in own else None
        )

    def post(self, draft: Draft) -> str:
        try:
            with _refusal_as("locked"):
                return self._send(self._channel, draft)
        except Failed as failure:
            if draft.pictures and isinstance(failure.outcome, Blocked) and failure.outcome.obstacle == "locked":
                raise Failed(next(iter(self._obstacles()), failure.outcome)) from None  # it may be the pictures
            raise

    def send_privately(self, recipient: Member, draft: Draft) -> str:
        try:
            return self._send(self._direct.of(recipient.id), draft)
        except Rejected as rejected:
            if isinstance(rejected.outcome, Refused) and rejected.status in (403, 404):
                raise Failed(Unreachable(rejected.why)) from None
            raise

    def edit(self, id: str, draft: Draft) -> bool:
        text, embeds = with_reference(draft.text, draft.reference)
        body = message_body(text, draft.pictures, embeds=embeds)
        try:
            self._api.call("PATCH", f"/channels/{self._channel}/messages/{id}", _Sent, **body)
        except Rejected as rejected:
            is_closed = rejected.status in (403, 404) or code_of(rejected) == _ARCHIVED
            if is_closed and isinstance(rejected.outcome, Refused):
                return False
            raise
        return True

    def find(self, reference: str, recipient: Member | None = None) -> str | None:
        channel = self._direct.of(recipient.id) if recipient else self._channel
        older: dict[str, int] = {}
        with _refusal_as("no_thread"):
            for _ in range(_PAGES_SEARCHED):
                page = self._messages(channel, **older)
                if not (page or older or recipient):
                    self._check_history(after=0)
                for message in page:
                    if message.bears(reference) and str(message.author.id) == self.us.id:
                        return str(message.id)
                if len(page) < _PAGE:
                    break
                older = {"before": page[0].id}
        return None

    def check(self) -> list[Blocked]:
        found: list[Blocked] = []
        try:
            if self._reads_orders and permissions.has_content_intent(self._api) is False:
                found.append(NO_CONTENT)
            with _refusal_as("no_thread"):
                found += self._obstacles()
                latest = self._messages(self._channel, limit=_READ_AGAIN)
                if not latest:
                    self._check_history(after=0)
            if self._reads_orders and any(message.is_written and message.is_blank for message in latest):
                found += [] if permissions.has_content_intent(self._api) else [NO_CONTENT]
        except Failed as failure:
            if not isinstance(failure.outcome, Blocked):
                raise
            found.append(failure.outcome)
        return list(dict.fromkeys(found))

    def close(self) -> None:
        self._api.connection.close()

    def _messages(self, channel: str, **query: str | int) -> list[Message]:
        """Oldest first, though Discord gives the newest first."""
        page = self._api.get(f"/channels/{channel}/messages", list[Message], **{"limit": _PAGE, **query})
        return sorted(page, key=lambda message: message.id)

    def _send(self, channel: str, draft: Draft) -> str:
        text, embeds = with_reference(draft.text, draft.reference)
        body = message_body(text, draft.pictures, embeds=embeds, nonce=nonce_of(draft.reference), enforce_nonce=True)
        return str(self._api.call("POST", f"/channels/{channel}/messages", _Sent, **body).id)

    def _post(self, message: Message, channel: str) -> Post:
        is_private = channel != self._channel
        guild = "@me" if is_private else self._session.guild
        url = f"https://discord.com/channels/{guild}/{channel}/{message.id}" if guild else ""
        return message.as_post(self.us, self._session.role, url, is_private=is_private)

    def _described(self) -> Channel | None:
        channel = self._api.get_if_there(f"/channels/{self._channel}", Channel)
        self._session.guild = channel.guild_id if channel else None
        return channel

    def _obstacles(self) -> list[Blocked]:
        channel = self._described()
        return permissions.obstacles_in(self._api, channel, int(self.us.id)) if channel else []

    def _check_history(self, after: int) -> None:
        """Without the permission to read it, a channel looks empty. It still names its last message."""
        last = channel.last_message_id if (channel := self._described()) else None
        if last is None or last <= after or last == self._session.deleted:
            return
        try:
            if self._api.get_if_there(f"/channels/{self._channel}/messages/{last}", _Sent) is None:
                self._session.deleted = last
        except Rejected as rejected:
            raise Failed(NO_HISTORY if isinstance(rejected.outcome, Refused) else rejected.outcome) from None


def _fresh(page: Sequence[Message], known: Mapping[str, str]) -> list[Message]:
    return [message for message in page if message.is_written and known.get(str(message.id)) != message.version]


def _moved_on(after: str, page: Sequence[Message]) -> str:
    return str(page[-_READ_AGAIN - 1].id) if len(page) > _READ_AGAIN else after


@contextmanager
def _refusal_as(obstacle: Obstacle) -> Iterator[None]:
    try:
        yield
    except Rejected as rejected:
        if isinstance(rejected.outcome, Refused) and rejected.status in (403, 404):
            is_hidden = code_of(rejected) in (_UNKNOWN_CHANNEL, _MISSING_ACCESS)
            raise Failed(Blocked("no_thread" if is_hidden else obstacle, rejected.why), rejected.status) from None
        raise
