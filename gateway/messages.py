"""A letter: one mail to one person, before it is worded."""

from typing import Any

from msgspec import Struct

from engine.core.state import AnyCampaign
from gateway.channels.mail.keys import ReplyContext


class Thread(Struct, frozen=True):
    """The mail that a letter answers."""

    subject: str
    references: tuple[str, ...]  # its own Message-ID last


class Attachment(Struct, frozen=True):
    name: str
    media_type: str
    content: bytes
    inline: bool = False  # the HTML part shows it, as cid:NAME


class Message(Struct, kw_only=True):
    to: str
    kind: str  # names its template, `mail/KIND.txt`, and `mail/KIND.html` if it has one
    facts: dict[str, Any] = {}
    campaign: AnyCampaign | None = None
    context: ReplyContext = ReplyContext()  # what its reply key will say
    thread: Thread | None = None
    html: str | None = None  # already written, since it is the same for every reader
    attachments: list[Attachment] = []
    is_digest: bool = False  # digests are passed around, so they carry no key
