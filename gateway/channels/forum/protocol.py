"""What the forum channel asks of a back end. Each call may raise `Failed`, whose outcome says what to do next."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, Protocol

from msgspec import Struct

from gateway.channels.forum.outcomes import Blocked

Place = dict[str, Any]
"""How far a back end has read, in its own terms: small, JSON, and committed together with the posts that it covers."""


class Member(Struct, frozen=True):
    id: str
    name: str  # as shown today; it can change, and another member can take it


class FileLink(Struct, frozen=True):
    name: str
    url: str


class Post(Struct, frozen=True):
    """A post in the thread, or a private message to us."""

    id: str  # digits; a post and a private message may share one
    author: Member | None  # None for a guest, a deleted member, or another bot
    made: datetime
    source: str  # in the forum's own markup, with no signature
    version: str  # changes when the text does, as far as the page that lists it shows
    url: str = ""
    is_private: bool = False
    is_ours: bool = False
    may_have_changed: bool = False  # it is marked as edited or moderated, or could have been edited unseen
    is_for_us: bool = False  # the forum itself says that it replies to us or mentions us
    mentions: Sequence[Member] = ()  # the others, whom it stands for as `@NAME` in `source`
    files: Sequence[FileLink] = ()  # uploaded to the forum, and outside any quote


class Reading(Struct, frozen=True):
    posts: Sequence[Post]  # oldest first: those that are not among the known, or whose version differs
    place: Place
    is_complete: bool = True  # False if there is more to read at once


class Draft(Struct, frozen=True):
    reference: str  # up to 25 letters, digits and dashes, which the back end puts in the post for `find`
    title: str
    text: str  # in the forum's markup. A picture stands in it as an image whose address is its file's name
    pictures: Mapping[str, bytes] = {}
    follows: str | None = None  # the id that `post` gave for the first part of the same digest


class Writer(Protocol):
    def post(self, draft: Draft) -> str:
        """Gives the new post's id. It makes one attempt, and never retries by itself."""

    def find(self, reference: str, recipient: Member | None = None) -> str | None:
        """The id of our recent post, or private message, with this reference. `Unknown` if there is no telling."""

    def check(self) -> list[Blocked]:
        """All that would stop us, found without posting."""

    def close(self) -> None: ...


class Backend(Writer, Protocol):
    """It is made from its settings and the last `session`, so that a `tick` need not log in each time."""

    @property
    def session(self) -> dict[str, Any]:
        """JSON: cookies, who we are, and when we last wrote."""

    @property
    def us(self) -> Member: ...

    def end_of_thread(self) -> Place:
        """The place from which only what is posted after now will be read."""

    def read_thread(self, place: Place, known: Mapping[str, str]) -> Reading:
        """`known` has the version of each post that has been stored."""

    def end_of_inbox(self) -> Place: ...

    def read_inbox(self, place: Place, known: Mapping[str, str], members: Collection[str]) -> Reading:
        """`members` are the ids of the people whom we know, for a forum that has no list of its messages."""

    def clear_inbox(self, stored: Sequence[Post]) -> None:
        """Make room, on a forum whose inbox fills up."""

    def fetch(self, file: FileLink, most_bytes: int) -> bytes | None:
        """From the forum's own servers only. None if it is too large or gone."""

    def edit(self, id: str, draft: Draft) -> bool:
        """Replace the text and pictures of a post of ours. False if it is gone, or can no longer be edited."""

    def send_privately(self, recipient: Member, draft: Draft) -> str:
        """As `post`. Pictures are left out where private messages take none."""
