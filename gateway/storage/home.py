"""The home's one row: its secret, and what it knows of its own uptime and mailbox."""

from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, select, update

from gateway.storage import documents
from gateway.storage.arrivals import Bookmark
from gateway.storage.tables import home

_READ = select(home)


class HomeRow(Struct):
    id: int
    created: datetime
    secret: bytes
    heartbeat: datetime | None  # when anything last ran on the real clock
    served: datetime | None  # when `serve` last ran
    down_since: datetime | None
    grace_until: datetime | None
    bookmark: bytes | None
    polls_failing_since: datetime | None
    format: int  # of the bookmark
    ticked: datetime | None  # when `tick` last ran
    rehearsed: datetime | None  # when either of them last ran under --now, on that clock
    gap_began: datetime | None  # the last heartbeat before its latest long gap

    @property
    def place_in_mailbox(self) -> Bookmark | None:
        if self.bookmark is None:
            return None
        return msgspec.json.decode(documents.upgraded("bookmark", self.bookmark, self.format), type=Bookmark)


def read(connection: Connection) -> HomeRow:
    return HomeRow(*connection.execute(_READ).one())


def lock(connection: Connection) -> HomeRow:
    return HomeRow(*connection.execute(_READ.with_for_update()).one())


def change(connection: Connection, **values: object) -> None:
    connection.execute(update(home).values(values))


def set_bookmark(connection: Connection, bookmark: Bookmark, **values: object) -> None:
    change(connection, bookmark=msgspec.json.encode(bookmark), format=documents.FORMAT, **values)
