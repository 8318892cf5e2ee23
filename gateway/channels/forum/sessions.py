"""Talking to a forum: one process at a time, logged in once, and never again with a password that it has refused."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from gateway.app import App
from gateway.channels.forum.accounts import Account, secret_of, signature
from gateway.channels.forum.backends import pace
from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.outcomes import Blocked, Failed, Failure, TryLater, Unknown
from gateway.channels.forum.protocol import Backend, Writer
from gateway.settings.forums import Discord, Forum, site_at
from gateway.storage import forum_states, tables
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.forum_states import Feed, Login
from gateway.storage.leases import free_orphans

log = logging.getLogger(__name__)

_LONGEST_REST = timedelta(hours=6)


class ForumSession:
    """Within `backend` or `writer`, all that goes wrong with the forum comes out as `Failed`."""

    def __init__(self, app: App, account: Account, login: Login) -> None:
        self.app = app
        self.account = account
        self.login = login
        self._open: tuple[Forum, Backend] | None = None

    @property
    def is_resting(self) -> bool:
        until, now = self.login.resting_until, self.app.clock()
        return until is not None and now < until <= now + _LONGEST_REST

    def rest(self, asked: TryLater) -> None:
        if asked.seconds:
            self.login.resting_until = self.app.clock() + min(timedelta(seconds=asked.seconds), _LONGEST_REST)

    @contextmanager
    def backend(self, forum: Forum) -> Iterator[Backend]:
        with self._guarded(forum):
            if self._open is None or self._open[0] is not forum:
                self.close()
                self._open = forum, self.app.stand_in_forum or open_backend(forum, self.login.session, pace.REAL_TIME)
            yield self._open[1]

    @contextmanager
    def writer(self, forum: Forum) -> Iterator[Writer]:
        if not (isinstance(forum, Discord) and forum.webhook_url):
            with self.backend(forum) as backend:
                yield backend
            return
        from gateway.channels.forum.backends.discord import DiscordWebhook

        webhook = DiscordWebhook(forum)
        try:
            with self._guarded(forum):
                yield webhook
        finally:
            webhook.close()

    def remember(self, forum: Forum, failure: Failure) -> None:
        if isinstance(failure, Blocked) and failure.obstacle == "password":
            self.login.refused, self.login.why_refused = signature(self.app, secret_of(forum)), failure.why

    def close(self) -> None:
        if self._open is not None:
            backend, self._open = self._open[1], None
            self.login.session = backend.session
            backend.close()

    @contextmanager
    def _guarded(self, forum: Forum) -> Iterator[None]:
        if self.login.refused == signature(self.app, secret_of(forum)):
            raise Failed(Blocked("password", self.login.why_refused))
        self._check_in(forum)
        try:
            yield
        except Failed as failure:
            self.remember(forum, failure.outcome)
            raise
        except PASSING_FAULTS:
            raise
        except Exception as error:  # one forum's odd page must not stop the others, and its words may hold a secret
            log.error("%s: %s\n%s", forum.site, type(error).__name__, traceback.format_tb(error.__traceback__)[-1])
            raise Failed(Unknown(f"Fieldpost met a fault of its own ({type(error).__name__}).")) from None

    def _check_in(self, forum: Forum) -> None:
        with self.app.database.writing() as connection:
            is_ours = forum_states.renew(connection, self.account.name, self.app.clock())
            inbox = forum_states.read(connection, forum_states.inbox_of(forum), Feed) if forum.orders else None
        if not is_ours:
            raise Failed(TryLater(None, "Another process has taken over."))
        if inbox and inbox.place is not None and inbox.site not in (forum.site, site_at(forum.moved_from or "")):
            raise Failed(Blocked("other_site", f"The members called {forum.channel} are those of {inbox.site}."))


@contextmanager
def forum_session(app: App, account: Account, patience_seconds: int = 0) -> Iterator[ForumSession | None]:
    """None while another process has one."""
    for seconds_left in range(patience_seconds, -1, -1):
        with app.database.writing() as connection:
            free_orphans(connection, tables.forum_states, app.clock())
            login = forum_states.lease(connection, account.name, app.clock())
        if login is not None or not seconds_left:
            break
        pace.REAL_TIME.sleep(1)
    if login is None:
        yield None
        return
    session = ForumSession(app, account, login)
    try:
        yield session
    finally:
        session.close()
        with app.database.writing() as connection:
            forum_states.release(connection, account.name, login)
