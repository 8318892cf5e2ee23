"""Reading a forum's threads and our private messages into the inbox. Posts and the place after them commit together."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from msgspec.structs import replace
from sqlalchemy import Connection

from gateway.channels.forum.alerts import label_of, obstacle_of, tell_referees
from gateway.channels.forum.intake import stored_posts
from gateway.channels.forum.intake.files import with_files
from gateway.channels.forum.intake.stored_posts import SOURCE, StoredPost
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, TryLater
from gateway.channels.forum.protocol import Backend, Post, Reading
from gateway.channels.forum.sessions import ForumSession
from gateway.identity import Identity
from gateway.orders.transaction import game_transaction
from gateway.settings.forums import Forum
from gateway.storage import campaigns, forum_members, forum_states, inbox, members, people
from gateway.storage.forum_states import Feed, Told
from gateway.storage.rate_limits import HOUR

log = logging.getLogger(__name__)

_MOST_ROUNDS = 20  # of a feed that has more to give, in one poll
_CLOCK_STEP = timedelta(seconds=1)  # forums give whole seconds
_OF_ONE_THREAD = ("no_thread", "no_content")
_RECENT_WRITERS = 20
_RESTING = TryLater(None, "It has asked us to wait.")


@dataclass(frozen=True)
class _Source:
    name: str
    forums: list[Forum]  # whose orders may come this way
    is_private: bool


def poll(session: ForumSession) -> list[str]:
    """Gives what could not be read, and why."""
    read = session.account.with_orders
    sources = [_Source(forum_states.thread_of(forum), [forum], False) for forum in read]
    faults: list[str] = []
    failure: Failure | None = _RESTING if session.is_resting else None
    for source in [*sources, _Source(forum_states.inbox_of(read[0]), read, True)]:
        poller = _FeedPoller(session, source)
        if failure is None or obstacle_of(failure) in _OF_ONE_THREAD:  # or the next would only meet it again
            failure = poller.read()
        if failure is not None:
            poller.note_failure(failure)
            faults.append(f"{label_of(read[0])} could not be read. {failure.why}")
    return list(dict.fromkeys(faults))


def has_yet_to_begin(session: ForumSession) -> bool:
    with session.app.database.reading() as connection:
        names = map(forum_states.thread_of, session.account.with_orders)
        return any(forum_states.read(connection, name, Feed) is None for name in names)


class _FeedPoller:
    def __init__(self, session: ForumSession, source: _Source) -> None:
        self._session, self._app, self._source = session, session.app, source
        self._forum = source.forums[0]
        self._began = self._app.clock()
        with self._app.database.reading() as connection:
            self._feed = forum_states.read(connection, source.name, Feed) or Feed(self._began, self._forum.site)

    def read(self) -> Failure | None:
        try:
            with self._session.backend(self._forum) as backend:
                for _ in range(_MOST_ROUNDS):
                    reading = self._ask(backend)
                    self._store(backend, reading)
                    if self._source.is_private and reading.posts:
                        backend.clear_inbox(reading.posts)
                    if reading.is_complete:
                        break
        except Failed as failure:
            if isinstance(failure.outcome, TryLater):
                self._session.rest(failure.outcome)
            return failure.outcome
        return None

    def _ask(self, backend: Backend) -> Reading:
        place, known = self._feed.place, self._feed.known
        if place is None:
            return Reading([], backend.end_of_inbox() if self._source.is_private else backend.end_of_thread())
        if self._source.is_private:
            return backend.read_inbox(place, known, self._members_who_may_write())
        return backend.read_thread(place, known)

    def _members_who_may_write(self) -> list[str]:
        """Those in its campaigns, and then those who last posted, since a newcomer may write before they join."""
        channel, found = self._forum.channel, []
        with self._app.database.reading() as connection:
            for row in self._campaigns(connection):
                for role in ("referee", "player", "invited"):
                    for person in members.with_role(connection, row.id, role):
                        found += [
                            one.handle for one in people.identities_of(connection, person) if one.channel == channel
                        ]
            for forum in self._source.forums:
                thread = forum_states.read(connection, forum_states.thread_of(forum), Feed)
                found += thread.writers if thread else []
        return list(dict.fromkeys(found))

    def _campaigns(self, connection: Connection) -> Iterator[campaigns.CampaignRow]:
        return filter(None, (campaigns.by_slug(connection, forum.campaign) for forum in self._source.forums))

    def _store(self, backend: Backend, reading: Reading) -> None:
        app, old = self._app, self._feed
        posts = [with_files(app, backend, stored) for stored in self._as_stored(backend, reading.posts)]
        writers = [*(stored.author.id for stored in reversed(posts)), *old.writers]
        feed = Feed(
            self._began if reading.is_complete else old.read_at,
            self._forum.site,
            reading.place,
            old.known | {post.id: post.version for post in reading.posts},
            list(dict.fromkeys(writers))[:_RECENT_WRITERS],
        )
        with app.database.writing() as connection:
            for stored in posts:
                self._add(connection, stored)
            if not self._source.is_private:
                self._note_standing_post(connection, reading.posts)
            forum_states.write(connection, self._source.name, feed)
        self._feed = feed
        if posts:
            app.mail_came.set()
        if old.is_reported:
            with game_transaction(app) as transaction:
                tell_referees(transaction, self._source.forums, "forum_back")

    def _as_stored(self, backend: Backend, posts: Sequence[Post]) -> list[StoredPost]:
        forum, slugs = self._forum, [forum.campaign.lower() for forum in self._source.forums]
        with self._app.database.reading() as connection:
            entries = {row.id: row.entry for row in self._campaigns(connection)}
        where = (forum.kind, forum.channel, "" if self._source.is_private else forum.thread, slugs)
        return [
            StoredPost(post, post.author, *where, backend.us, self._app.settings.name, self._began, entries)
            for post in posts
            if post.author and not post.is_ours
        ]

    def _add(self, connection: Connection, stored: StoredPost) -> None:
        for member in (stored.author, *stored.post.mentions):
            forum_members.note(connection, Identity(stored.channel, member.id), member.name)
        at, raw = self._counts_from(stored.post), stored_posts.encoded(stored)
        is_known = stored.post.id in self._feed.known  # which outlasts the inbox's memory of it
        if is_known or inbox.add_once(connection, SOURCE, stored.identity, stored.key, raw, at) is None:
            edit = stored_posts.encoded(replace(stored, is_edit=True))
            key = f"{stored.key} {stored.post.version}"
            inbox.add_once(connection, SOURCE, stored.identity, key, edit, self._began)

    def _counts_from(self, post: Post) -> datetime:
        """C56. One that was made before our last look, and was not there then, has waited for a moderator."""
        last_look = self._feed.read_at
        if post.may_have_changed or post.made + _CLOCK_STEP <= last_look:
            return self._began
        return min(max(post.made, last_look), self._began)

    def _note_standing_post(self, connection: Connection, posts: Sequence[Post]) -> None:
        name = forum_states.told_in(self._forum)
        told = forum_states.read(connection, name, Told) if any(post.is_ours for post in posts) else None
        if told and (url := next((post.url for post in posts if post.id == told.standing_id), "")):
            forum_states.write(connection, name, replace(told, standing_url=url))

    def note_failure(self, failure: Failure) -> None:
        """A forum that is only down may be back within the hour, and then nobody need hear of it."""
        log.warning("%s could not be read: %s", label_of(self._forum), failure.why)
        obstacle, since = obstacle_of(failure), self._feed.failing_since or self._began
        feed = replace(self._feed, failing_since=since, obstacle=obstacle, why=failure.why)
        with game_transaction(self._app) as transaction:
            is_told_by_thread = self._source.is_private and self._threads_fail(transaction.connection)
            if (isinstance(failure, Blocked) or transaction.now - since >= HOUR) and not is_told_by_thread:
                hours = self._forum.wait_hours if feed.may_hide_orders else 0
                facts = {"since": since, "why": failure.why, "hours": hours, "is_private": self._source.is_private}
                tell_referees(transaction, self._source.forums, "forum_unread", obstacle, **facts)
                feed = replace(feed, is_reported=True)
            forum_states.write(transaction.connection, self._source.name, feed)

    def _threads_fail(self, connection: Connection) -> bool:
        feeds = (forum_states.read(connection, forum_states.thread_of(forum), Feed) for forum in self._source.forums)
        return all(feed and feed.failing_since for feed in feeds)
