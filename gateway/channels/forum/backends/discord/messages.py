"""A Discord message, as much of it as we use, and the post that it is to us."""

import hashlib
import re
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct

from gateway.channels.forum.protocol import FileLink, Member, Post

_LONGEST_TEXT = 2000
_LONGEST_NONCE = 25
_WRITTEN = (0, 19)  # a plain message and a reply. The other types tell of pins, arrivals and the like
_MENTION = re.compile(r"<@(?:!?|(&))([0-9]+)>")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)[0-9]+>")


class User(Struct):
    id: int
    username: str = ""
    global_name: str | None = None
    bot: bool = False

    @property
    def member(self) -> Member:
        return Member(str(self.id), self.global_name or self.username)


class _Attachment(Struct):
    filename: str
    url: str


class _Original(Struct):
    author: User


class Message(Struct):
    id: int
    author: User
    timestamp: datetime
    content: str = ""
    type: int = 0
    edited_timestamp: datetime | None = None
    webhook_id: int | None = None
    mentions: list[User] = []
    mention_roles: list[int] = []
    referenced_message: _Original | None = None
    attachments: list[_Attachment] = []
    embeds: list[dict[str, Any]] = []
    sticker_items: list[Any] = []
    message_snapshots: list[Any] = []  # what it forwards, which is quoted and so is not read
    poll: Any = None

    @property
    def is_written(self) -> bool:
        return self.type in _WRITTEN

    @property
    def is_by_person(self) -> bool:
        return not (self.author.bot or self.webhook_id)

    @property
    def is_blank(self) -> bool:
        """No one can send this, but it is what a bot without the message content intent is shown."""
        parts = self.content, self.attachments, self.embeds, self.sticker_items, self.message_snapshots, self.poll
        return self.is_by_person and not any(parts)

    @property
    def version(self) -> str:
        return hashlib.sha256(self.content.encode()).hexdigest()[:16]

    def bears(self, reference: str) -> bool:
        nonce = nonce_of(reference)
        footers = (embed.get("footer", {}).get("text") for embed in self.embeds)
        return self.content.endswith(f"-# {nonce}") or nonce in footers

    def as_post(self, us: Member, our_role: int | None, url: str, *, is_private: bool) -> Post:
        members = {user.member.id: user.member for user in self.mentions} | {us.id: us}

        def name(mention: re.Match[str]) -> str:
            is_role, id = mention.groups()
            member = (us if int(id) == our_role else None) if is_role else members.get(id)
            return f"@{member.name}" if member else mention[0]

        addressed = [*self.mentions, *([self.referenced_message.author] if self.referenced_message else [])]
        is_ours = str(self.author.id) == us.id
        return Post(
            str(self.id),
            self.author.member if self.is_by_person or is_ours else None,
            self.timestamp.astimezone(UTC),
            _CUSTOM_EMOJI.sub(r"\1", _MENTION.sub(name, self.content)),
            self.version,
            url,
            is_private=is_private,
            is_ours=is_ours,
            may_have_changed=self.edited_timestamp is not None,
            is_for_us=any(str(user.id) == us.id for user in addressed) or our_role in self.mention_roles,
            mentions=tuple(user.member for user in self.mentions if not user.bot and str(user.id) != us.id),
            files=tuple(FileLink(file.filename, file.url) for file in self.attachments),
        )


def nonce_of(reference: str) -> str:
    is_short = len(reference) <= _LONGEST_NONCE
    return reference if is_short else hashlib.sha256(reference.encode()).hexdigest()[:_LONGEST_NONCE]


def with_reference(text: str, reference: str) -> tuple[str, list[dict[str, Any]]]:
    """The text and its embeds. A nonce cannot be read back, so the reference is also in small print."""
    marked = f"{text}\n-# {nonce_of(reference)}"
    if len(marked.encode("utf-16-le")) // 2 <= _LONGEST_TEXT:
        return marked, []
    return text, [{"footer": {"text": nonce_of(reference)}}]
