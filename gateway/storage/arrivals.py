"""What every way in hands to the inbox."""

from datetime import datetime
from typing import Literal

from msgspec import Struct


class Arrival(Struct):
    raw: bytes
    envelope_sender: str | None  # "" is the null sender of a bounce; None is unknown
    recipient: str
    arrived: datetime | None  # when the mailbox took it, in UTC; None means now
    source: Literal["smtp", "imap", "junk", "pipe"]  # "junk" is the mailbox's spam folder
    size: int = 0  # set only for a mail over the size limit, whose `raw` is then just the headers


class Bookmark(Struct, frozen=True, omit_defaults=True):
    """The poller's place in the mailbox."""

    uid_validity: int
    last_uid: int  # everything up to this one is dealt with
    polled_at: datetime  # when the last good poll began
    junk: "Bookmark | None" = None  # its place in the junk folder, once that has been read
