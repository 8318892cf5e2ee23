"""Storing mail, which comes before acknowledging it."""

from datetime import datetime

import msgspec

from gateway.desk.sitting import sitting_of
from gateway.desk.trouble import alert_everyone
from gateway.office import Office
from gateway.storage import home, inbox
from gateway.storage.allowances import HOUR
from gateway.transports.arrival import Arrival, Bookmark
from parser.mail.headers import read_headers


def receive(office: Office, arrival: Arrival, bookmark: Bookmark | None = None) -> None:
    headers = read_headers(arrival.raw)
    with office.database.writing() as connection:
        inbox.add(connection, arrival, headers, office.clock())
        if bookmark is not None:
            home.change(connection, bookmark=msgspec.json.encode(bookmark))
    office.mail_came.set()


class MailboxProgress:
    """Where the poller keeps its mail and its place."""

    def __init__(self, office: Office) -> None:
        self._office = office

    def created(self) -> datetime:
        with self._office.database.reading() as connection:
            return home.read(connection).created

    def bookmark(self) -> Bookmark | None:
        with self._office.database.reading() as connection:
            return home.read(connection).place_in_mailbox

    def store(self, arrival: Arrival, bookmark: Bookmark) -> None:
        receive(self._office, arrival, bookmark)

    def polled(self, bookmark: Bookmark) -> None:
        with self._office.database.writing() as connection:
            home.change(connection, bookmark=msgspec.json.encode(bookmark), polls_failing_since=None)

    def failed(self, why: str) -> None:
        with sitting_of(self._office) as sitting:
            since = home.read(sitting.connection).polls_failing_since
            if since is None:
                home.change(sitting.connection, polls_failing_since=sitting.now)
            elif sitting.now - since >= HOUR:
                alert_everyone(sitting, "polls_failing", since=since, why=why)
