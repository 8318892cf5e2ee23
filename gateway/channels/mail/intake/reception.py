"""Storing mail, which comes before acknowledging it."""

from datetime import datetime

from gateway.app import App
from gateway.channels.mail.intake.strangers import check_room
from gateway.orders.alerts import alert_everyone
from gateway.orders.transaction import game_transaction
from gateway.storage import home, inbox
from gateway.storage.arrivals import Arrival, Bookmark
from gateway.storage.rate_limits import HOUR
from parser.mail.headers import read_headers


def receive(app: App, arrival: Arrival, bookmark: Bookmark | None = None) -> None:
    headers = read_headers(arrival.raw)
    with app.database.writing() as connection:
        if arrival.source == "smtp":  # a mailbox and a pipe hand over one mail at a time
            check_room(app, connection, headers.sender, len(arrival.raw))
        inbox.add(connection, arrival, headers, app.clock())
        if bookmark is not None:
            home.set_bookmark(connection, bookmark)
    app.mail_came.set()


class MailboxProgress:
    """Where the poller keeps its mail and its place."""

    def __init__(self, app: App) -> None:
        self._app = app

    def created(self) -> datetime:
        with self._app.database.reading() as connection:
            return home.read(connection).created

    def bookmark(self) -> Bookmark | None:
        with self._app.database.reading() as connection:
            return home.read(connection).place_in_mailbox

    def store(self, arrival: Arrival, bookmark: Bookmark) -> None:
        receive(self._app, arrival, bookmark)

    def polled(self, bookmark: Bookmark) -> None:
        with self._app.database.writing() as connection:
            home.set_bookmark(connection, bookmark, polls_failing_since=None)

    def failed(self, why: str) -> None:
        with game_transaction(self._app) as transaction:
            since = home.read(transaction.connection).polls_failing_since
            if since is None:
                home.change(transaction.connection, polls_failing_since=transaction.now)
            elif transaction.now - since >= HOUR:
                alert_everyone(transaction, "polls_failing", since=since, why=why)
