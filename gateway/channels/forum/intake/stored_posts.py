"""A post as the inbox keeps it: as it was at first sight, with all that is needed to run it."""

from datetime import datetime

from msgspec import Struct

from gateway.channels.forum.protocol import Member, Post
from gateway.identity import Identity
from gateway.storage import documents
from parser.posts.model import Markup, PostText
from parser.posts.reader import read_post

SOURCE = "forum"

_MARKUPS: dict[str, Markup] = {"discord": "markdown", "discourse": "discourse"}


class File(Struct, frozen=True):
    name: str
    content: bytes | None  # None if it was too large, or gone


class StoredPost(Struct, frozen=True):
    post: Post
    author: Member
    kind: str  # of forum
    channel: str
    thread: str  # empty for a private message
    slugs: list[str]  # the thread's campaign; for a private message, all that this forum has
    us: Member
    gateway: str  # the name of this home, by which members may call us too
    seen: datetime
    entries: dict[int, int]  # the latest of each of those campaigns at that moment
    files: list[File] = []
    is_edit: bool = False

    @property
    def identity(self) -> Identity:
        return Identity(self.channel, self.author.id)

    @property
    def key(self) -> str:
        """A post and a private message may have the same id."""
        return f"{self.channel} {'message' if self.post.is_private else 'post'} {self.post.id}"

    @property
    def our_names(self) -> list[str]:
        return [self.us.name, self.gateway]

    @property
    def markup(self) -> Markup:
        return markup_of(self.kind)

    def text(self) -> PostText:
        return read_post(self.post.source, self.markup, self.our_names)


def markup_of(kind: str) -> Markup:
    return _MARKUPS.get(kind, "bbcode")


def encoded(stored: StoredPost) -> bytes:
    return documents.packed(stored)


def decoded(raw: bytes) -> StoredPost:
    return documents.unpacked("stored post", raw, StoredPost)
