"""The half of a back end that is the same on SMF and phpBB."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Protocol

from gateway.channels.forum.backends.bulletin import reading
from gateway.channels.forum.backends.bulletin.browser import TooLarge
from gateway.channels.forum.backends.bulletin.login import Login
from gateway.channels.forum.backends.bulletin.shown import ShownPost
from gateway.channels.forum.outcomes import Blocked, Failed
from gateway.channels.forum.protocol import Draft, FileLink, Member, Place, Post, Reading

HELD = Blocked("held", "Our posts wait for a moderator's approval.")


class Inbox(Protocol):
    def end(self) -> Place: ...

    def read(self, place: Place, known: Mapping[str, str]) -> Reading: ...

    def clear(self, ids: Collection[str]) -> None: ...

    def find(self, reference: str, recipient: Member) -> str | None: ...

    def check(self) -> None: ...


class Writer(Protocol):
    def post(self, draft: Draft) -> str: ...

    def edit(self, id: str, draft: Draft) -> bool: ...

    def send_privately(self, recipient: Member, draft: Draft) -> str: ...

    def reply_obstacles(self) -> list[Blocked]: ...

    def message_obstacles(self) -> list[Blocked]: ...


def our_post(thread: reading.Thread, us: Member, reference: str) -> ShownPost | None:
    ours = (post for post in reading.recent_posts(thread) if post.is_by(us))
    return next((post for post in ours if post.has_reference(reference)), None)


class BulletinBackend:
    def __init__(self, login: Login, thread: reading.Thread, inbox: Inbox, writer: Writer) -> None:
        self._login = login
        self._thread = thread
        self._inbox = inbox
        self._writer = writer
        self._held: set[str] = set()  # the references that `find` saw on posts that wait for a moderator

    @property
    def session(self) -> dict[str, Any]:
        return self._login.session

    @property
    def us(self) -> Member:
        return self._login.us

    def end_of_thread(self) -> Place:
        return reading.end_of(self._thread, self._login.pace.now())

    def read_thread(self, place: Place, known: Mapping[str, str]) -> Reading:
        return reading.read(self._thread, place, known, self._login.pace.now())

    def end_of_inbox(self) -> Place:
        return self._inbox.end()

    def read_inbox(self, place: Place, known: Mapping[str, str], members: Collection[str]) -> Reading:
        return self._inbox.read(place, known)

    def clear_inbox(self, stored: Sequence[Post]) -> None:
        if ids := [post.id for post in stored if post.is_private]:
            self._inbox.clear(ids)

    def fetch(self, file: FileLink, most_bytes: int) -> bytes | None:
        browser = self._login.browser
        if not browser.owns(file.url):
            return None
        try:
            page = browser.get(file.url, most_bytes)
        except Failed as failure:
            leads_elsewhere = isinstance(failure.outcome, Blocked) and failure.outcome.obstacle == "no_thread"
            if isinstance(failure, TooLarge) or leads_elsewhere:
                return None
            raise
        is_file = page.status == 200 and "text/html" not in page.headers.get("Content-Type", "")
        return page.content if is_file else None

    def post(self, draft: Draft) -> str:
        if draft.reference in self._held:
            raise Failed(HELD)
        return self._writer.post(draft)

    def edit(self, id: str, draft: Draft) -> bool:
        return self._writer.edit(id, draft)

    def send_privately(self, recipient: Member, draft: Draft) -> str:
        return self._writer.send_privately(recipient, draft)

    def find(self, reference: str, recipient: Member | None = None) -> str | None:
        if recipient:
            return self._inbox.find(reference, recipient)
        post = our_post(self._thread, self.us, reference)
        if post and post.is_held:
            self._held.add(reference)
        return str(post.id) if post and not post.is_held else None

    def check(self) -> list[Blocked]:
        if found := _obstacles(self.end_of_thread):
            return found  # the rest would fail for the same reason
        found = _obstacles(self._writer.reply_obstacles) + _obstacles(self._writer.message_obstacles)
        return list({blocked.obstacle: blocked for blocked in found + _obstacles(self._inbox.check)}.values())

    def close(self) -> None:
        self._login.browser.close()


def _obstacles(attempt: Callable[[], object]) -> list[Blocked]:
    try:
        found = attempt()
    except Failed as failure:
        if isinstance(failure.outcome, Blocked):
            return [failure.outcome]
        raise
    return found if isinstance(found, list) else []
