"""Mail from a file, or from a mail server's pipe."""

from typing import BinaryIO

from gateway.storage.arrivals import Arrival


def piped(stream: BinaryIO, most_bytes: int, envelope_sender: str | None, recipient: str) -> Arrival:
    """A mail from a file or a pipe. Of one over the limit only the headers are kept, so that its sender can be told."""
    raw = stream.read(most_bytes + 1)
    if len(raw) <= most_bytes:
        return Arrival(raw, envelope_sender, recipient, None, "pipe")
    size = len(raw) + sum(map(len, iter(lambda: stream.read(1 << 20), b"")))
    headers = raw[: 1 << 16].replace(b"\r\n", b"\n").partition(b"\n\n")[0] + b"\n\n"
    return Arrival(headers, envelope_sender, recipient, None, "pipe", size)
