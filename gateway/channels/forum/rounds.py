"""One forum's round: read it, and once what was read has been run, write to it."""

import logging
import traceback
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from gateway.app import App
from gateway.channels.forum.accounts import Account, accounts_of
from gateway.channels.forum.alerts import label_of
from gateway.channels.forum.intake.poller import has_yet_to_begin, poll
from gateway.channels.forum.intake.stored_posts import SOURCE
from gateway.channels.forum.outgoing.bundles import bundle
from gateway.channels.forum.outgoing.failures import give_up
from gateway.channels.forum.outgoing.poster import post_ready
from gateway.channels.forum.sessions import ForumSession, forum_session
from gateway.orders.transaction import game_transaction
from gateway.storage import forum_posts, forum_states, inbox
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.forum_states import Login

log = logging.getLogger(__name__)


def read_accounts(app: App) -> list[str]:
    """Gives what could not be read, and why."""
    return [fault for account in accounts_of(app) for fault in _read(app, account)]


def write_to_forums(app: App) -> None:
    for account in accounts_of(app):
        try:
            _write(app, account)
        except PASSING_FAULTS:
            raise
        except Exception as error:  # it must not stop the other forums, and its words may quote a private message
            where = traceback.format_tb(error.__traceback__)[-1].rstrip()
            log.error("No post for %s could be made: %s\n%s", label_of(account.first), type(error).__name__, where)
    _give_up_orphans(app)


def _give_up_orphans(app: App) -> None:
    accounts = accounts_of(app)
    with app.database.reading() as connection:
        ready = forum_posts.ready(connection, app.clock())
    for post in ready:
        if not any(account.entry_for(post) for account in accounts):
            with game_transaction(app) as transaction:
                give_up(transaction, post, "That forum is no longer in fieldpost.toml.", "text")


def duties_of_forums(app: App, is_stopping: Callable[[], bool]) -> dict[str, Callable[[], None]]:
    """Steps for `serve` to repeat, each on its own thread, so that a slow forum keeps no other waiting."""
    accounts = enumerate(accounts_of(app), 1)
    duties = {f"forum {n} ({label_of(one.first)})": _Duty(app, one, is_stopping).step for n, one in accounts}
    return duties | {"forum queue": partial(_give_up_orphans, app)}


class _Duty:
    """What a poll finds is answered in one post, and news waits for the next poll."""

    def __init__(self, app: App, account: Account, is_stopping: Callable[[], bool]) -> None:
        self._app, self._account, self._is_stopping = app, account, is_stopping
        self._interval = timedelta(seconds=min(forum.poll_seconds for forum in account.entries.values()))
        self._has_polled = False

    def step(self) -> None:
        app, account, now = self._app, self._account, self._app.clock()
        with app.database.reading() as connection:
            polled = (forum_states.read(connection, account.name, Login) or Login()).polled
            is_all_run = not inbox.has_waiting(connection, SOURCE)
            has_posts = any(map(account.entry_for, forum_posts.ready(connection, now)))
        is_time = polled is None or not polled <= now < polled + self._interval
        if self._has_polled and (is_all_run or is_time):
            self._has_polled = False
            _write(app, account, self._is_stopping)
        elif is_time:
            _read(app, account)
            self._has_polled = True
        elif has_posts:
            _write(app, account, self._is_stopping, gathers=False)


def _read(app: App, account: Account) -> list[str]:
    with forum_session(app, account) as session:
        if session is None:
            return []
        session.login.polled = app.clock()
        return poll(session) if account.with_orders else []


def _write(app: App, account: Account, is_stopping: Callable[[], bool] = bool, *, gathers: bool = True) -> None:
    with forum_session(app, account) as session:
        if session is None or session.is_resting:
            return
        if has_yet_to_begin(session):  # or an answer to our first post would be taken for the thread's history
            poll(session)
        post_ready(session, is_stopping)  # a queue that has been held up may now move, and then more can join it
        if gathers:
            bundle(app, account)
            post_ready(session, is_stopping)
            _refresh_standing_posts(session)
            post_ready(session, is_stopping)


def _refresh_standing_posts(session: ForumSession) -> None:
    for (_, name), forum in session.account.entries.items():
        if forum.has_news:
            from gateway.channels.forum.outgoing.standing_posts import refresh_standing_post  # it draws

            refresh_standing_post(session.app, forum, name)
