"""Finding what is new or changed in a thread, at a cost that does not grow with it.

An idle poll reads the last page, and one older page, a different one each time. That finds an old post's edit in the
end. A post that a moderator lets in among older ones moves the last page's first post, and so is found at once.
"""

from collections.abc import Iterator, Mapping
from typing import Protocol

import msgspec
from msgspec import Struct

from gateway.channels.forum.backends.bulletin.shown import ShownPost, ThreadPage
from gateway.channels.forum.protocol import Place, Post, Reading

_MOST_PAGES = 10  # in one reading
_MOST_POSTS = 30  # likewise, give or take a page; each costs a request for its source
_RECENT_PAGES = 5
_CLOCK_MARGIN_SECONDS = 60


class Thread(Protocol):
    def page_holding(self, post: int | None) -> ThreadPage:
        """The last page for None. If the post is gone, any page up to the one where it stood."""

    def page_at(self, url: str) -> ThreadPage: ...

    def with_source(self, shown: ShownPost) -> Post: ...


class _Place(Struct):
    since: int  # posts up to this one are history
    newest: int  # the highest id that was seen
    top: int  # the first post on the page that was read last
    bottom: int  # and its last
    read: float  # when the end of the thread was last reached
    older: str | None = None  # the older page whose turn is next


def end_of(thread: Thread, now: float) -> Place:
    page = last_page(thread)
    newest = max(post.id for post in page.posts)
    return msgspec.structs.asdict(_Place(newest, newest, page.posts[0].id, page.posts[-1].id, _earlier(now, page)))


def last_page(thread: Thread) -> ThreadPage:
    *_, page = _onwards(thread, thread.page_holding(None))
    return page


def recent_posts(thread: Thread) -> Iterator[ShownPost]:
    """Newest first."""
    page = last_page(thread)
    for _ in range(_RECENT_PAGES):
        yield from reversed(page.posts)
        if not page.previous:
            return
        page = thread.page_at(page.previous)


def read(thread: Thread, stored: Place, known: Mapping[str, str], now: float) -> Reading:
    place = msgspec.convert(stored, _Place)
    first = thread.page_holding(place.bottom)
    if first.posts[0].id != place.top and not first.posts[0].id <= place.since <= first.posts[-1].id:
        first = thread.page_holding(place.since)
    fresh: dict[int, ShownPost] = {}

    def collect(page: ThreadPage) -> None:
        for post in page.posts:
            if post.id > place.since and not post.is_held and known.get(str(post.id)) != post.version:
                fresh[post.id] = post

    for count, page in enumerate(_onwards(thread, first), 1):
        collect(page)
        if count == _MOST_PAGES or len(fresh) >= _MOST_POSTS:
            break
    top = page.posts[0].id
    if page is first and top > place.since:
        older = thread.page_at(place.older) if place.older else thread.page_holding(place.since)
        collect(older)
        place.older = older.next if older.posts[-1].id < top else None
    posts = [_marked_if_late(thread.with_source(fresh[id]), place, known) for id in sorted(fresh)]
    place.top, place.bottom = top, page.posts[-1].id
    place.newest = max([place.newest, *fresh])
    if page.next is None:
        place.read = _earlier(now, first)
    return Reading(posts, msgspec.structs.asdict(place), is_complete=page.next is None)


def _onwards(thread: Thread, page: ThreadPage) -> Iterator[ThreadPage]:
    yield page
    ends = set()
    while page.next:
        ends.add(page.posts[-1].id)
        page = thread.page_at(page.next)
        if page.posts[-1].id in ends:  # a link that leads nowhere new must not be followed for ever
            page = msgspec.structs.replace(page, next=None)
        yield page


def _marked_if_late(post: Post, place: _Place, known: Mapping[str, str]) -> Post:
    """Neither board marks a post as approved, but one that an earlier reading should have seen must have been held."""
    is_late = int(post.id) <= place.newest or post.made.timestamp() < place.read - _CLOCK_MARGIN_SECONDS
    return msgspec.structs.replace(post, may_have_changed=True) if is_late or post.id in known else post


def _earlier(now: float, page: ThreadPage) -> float:
    """So that a board's slow clock does not make every post look late."""
    return min(now, page.served or now)
