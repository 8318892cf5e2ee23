"""What every way in hands to the inbox."""

from datetime import datetime
from typing import BinaryIO, Literal

from msgspec import Struct


class Arrival(Struct):
    raw: bytes
    envelope_sender: str | None  # "" is the null sender of a bounce; None is unknown
    recipient: str
    arrived: datetime | None  # when the mailbox took it, in UTC; None means now
    source: Literal["smtp", "imap", "pipe"]
    size: int = 0  # set only for a mail over the size limit, whose `raw` is then just the headers


class Bookmark(Struct, frozen=True):
    """The poller's place in the mailbox."""

    uid_validity: int
    last_uid: int  # everything up to this one is dealt with
    polled_at: datetime  # when the last good poll began


def piped(stream: BinaryIO, most_bytes: int, envelope_sender: str | None, recipient: str) -> Arrival:
    """A mail from a file or a pipe. Of one over the limit only the headers are kept, so that its sender can be told."""
    raw = stream.read(most_bytes + 1)
    if len(raw) <= most_bytes:
        return Arrival(raw, envelope_sender, recipient, None, "pipe")
    size = len(raw) + sum(map(len, iter(lambda: stream.read(1 << 20), b"")))
    headers = raw[: 1 << 16].replace(b"\r\n", b"\n").partition(b"\n\n")[0] + b"\n\n"
    return Arrival(headers, envelope_sender, recipient, None, "pipe", size)
