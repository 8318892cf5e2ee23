"""What Discourse says of posts, topics and users, as much of it as we use."""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath

from msgspec import Struct, field

from gateway.channels.forum.protocol import FileLink, Member, Post

_WRITTEN = (1, 2)  # plain, or in the staff's colour. The others are whispers and notes such as "closed"
_SAVING_TIME = timedelta(seconds=2)
_QUOTE_TAG = re.compile(r"(\[quote\b[^\]\n]{0,300}\]|\[/quote\])", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]\n]*)\]\(([^()\s]+)\)")


class User(Struct):
    id: int | None = None
    username: str = ""
    trust_level: int | None = None
    admin: bool = False
    moderator: bool = False
    can_send_private_messages: bool = True


class TopicPost(Struct):
    id: int
    raw: str | None = None  # left out of a hidden post
    post_number: int = 0
    topic_id: int = 0
    user_id: int | None = None
    username: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    version: int = 1
    post_type: int = 1
    hidden: bool = False  # by flags, until its author or a moderator brings it back
    user_deleted: bool = False
    deleted_at: str | None = None
    wiki: bool = False
    can_edit: bool = True
    reply_to_user: User | None = None
    mentioned_users: list[User] = []

    @property
    def is_withheld(self) -> bool:
        return self.hidden or self.user_deleted or self.deleted_at is not None

    @property
    def is_readable(self) -> bool:
        return self.post_type in _WRITTEN and not self.is_withheld

    @property
    def digest(self) -> str:
        """Discourse's own `version` misses the edits of a post's first five minutes."""
        return hashlib.sha256((self.raw or "").encode()).hexdigest()[:16]

    @property
    def is_edited(self) -> bool:
        made, changed = self.created_at, self.updated_at
        return self.version > 1 or bool(made and changed and changed - made > _SAVING_TIME)

    def is_by(self, username: str) -> bool:
        return (self.username or "").casefold() == username.casefold()

    def as_post(self, site: str, us: str, *, is_private: bool = False, is_late: bool = False) -> Post:
        raw, is_ours = self.raw or "", self.is_by(us)
        typed = _without_quotes(raw)
        # Ids below 1 are Discourse's own bots, and anyone may have written what stands in a wiki post.
        is_persons = self.user_id is not None and self.user_id > 0 and not self.wiki
        replies_to_us = self.reply_to_user is not None and self.reply_to_user.username.casefold() == us.casefold()
        mentions_us = re.search(rf"(?<!\w)@{re.escape(us)}(?![.-]?\w)", typed, re.IGNORECASE)
        others = (user for user in self.mentioned_users if user.username.casefold() != us.casefold())
        links = (_upload(site, label, address) for label, address in dict.fromkeys(_LINK.findall(typed)))
        return Post(
            str(self.id),
            Member(str(self.user_id), self.username or "") if is_persons or is_ours else None,
            (self.created_at or datetime.now(UTC)).astimezone(UTC),
            raw,
            self.digest,
            f"{site}/t/{self.topic_id}/{self.post_number}",
            is_private=is_private,
            is_ours=is_ours,
            may_have_changed=is_late or self.is_edited,
            is_for_us=replies_to_us or bool(mentions_us),
            mentions=tuple(Member(str(user.id), user.username) for user in others),
            files=tuple(link for link in links if link),
        )


class Stream(Struct):
    posts: list[TopicPost]
    stream: list[int] = []  # every post's id, oldest first


class _Details(Struct):
    can_create_post: bool = False  # left out unless it is true
    allowed_users: list[User] = []
    allowed_groups: list[object] = []


class Topic(Struct):
    post_stream: Stream
    highest_post_number: int = 0
    archetype: str = "regular"
    closed: bool = False
    archived: bool = False
    details: _Details | None = None

    @property
    def takes_our_reply(self) -> bool:
        return self.details.can_create_post if self.details else not (self.closed or self.archived)

    def is_only_with(self, member: str) -> bool:
        """Either of us can invite others to a private topic, or staff can make it public."""
        if self.archetype != "private_message" or self.details is None or self.details.allowed_groups:
            return False
        readers = {str(user.id) for user in self.details.allowed_users}
        return member in readers and len(readers) <= 2


class ListedTopic(Struct):
    id: int
    highest_post_number: int
    last_posted_at: datetime | None = None
    bumped_at: datetime | None = None

    @property
    def posted(self) -> float:
        moment = self.last_posted_at or self.bumped_at
        return moment.timestamp() if moment else 0

    @property
    def mark(self) -> list[float]:
        """It changes with each new post, and with an edit that bumps the topic."""
        return [self.highest_post_number, self.bumped_at.timestamp() if self.bumped_at else 0]


class TopicList(Struct):
    topics: list[ListedTopic] = field(default_factory=list)
    more_topics_url: str | None = None


def _without_quotes(raw: str) -> str:
    kept, depth = [], 0
    for number, piece in enumerate(_QUOTE_TAG.split(raw)):
        if number % 2:
            depth = max(depth - 1, 0) if piece.startswith("[/") else depth + 1
        elif not depth:
            kept.append(piece)
    return _QUOTED_LINE.sub("", "\n".join(kept))


def _upload(site: str, label: str, address: str) -> FileLink | None:
    """The label has the file's name, or for a picture that name less its ending, and then a bar."""
    file = address.rpartition("/")[2]
    stem, ending = label.partition("|")[0], PurePosixPath(file).suffix
    name = stem.removesuffix(ending) + ending if stem else file
    if re.fullmatch(r"upload://[A-Za-z0-9]+(\.[A-Za-z0-9]+)?", address):
        return FileLink(name, f"{site}/uploads/short-url/{file}")
    url = site + address if address.startswith("/uploads/") else address
    return FileLink(name, url) if url.startswith(f"{site}/uploads/") else None
