"""What we have to say to someone, before any channel has worded it, and what a channel must do to carry it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from engine.core.events import ReplyTopic
from engine.core.facts import Reply
from engine.core.ids import PersonId
from engine.core.state import AnyCampaign
from gateway.identity import Contact, Identity

if TYPE_CHECKING:
    from sqlalchemy import Connection


class ReplyContext(Struct, frozen=True):
    """What a message was about. Its channel hands this back with a reply to it."""

    campaign: int | None = None
    about: ReplyTopic = ReplyTopic()
    hold: int | None = None
    is_answer: bool = False  # to something that its reader sent, so a bare "yes" to it approves nothing
    passed: int | None = None  # it carried someone's words: see `storage/passed_words.py`
    step: int | None = None  # the number of the step in which it was sent (H29)


class Thread(Struct, frozen=True):
    """What a message answers, in its channel's own terms."""

    subject: str
    references: tuple[str, ...]  # the id of the one that is answered comes last
    is_proven: bool = True  # to come from its reader
    shared_channel: str | None = None  # that the answer goes to, if it was asked where others can read


class Attachment(Struct, frozen=True):
    name: str
    media_type: str
    content: bytes
    inline: bool = False  # shown in place, as cid:NAME


def picture_file(name: str, content: bytes, *, inline: bool = False) -> Attachment:
    return Attachment(name, "image/jpeg" if name.endswith(".jpg") else "image/png", content, inline)


class Part(Struct, frozen=True):
    """Some of what a message says. Anyone may read a public part, and only the message's reader a private one."""

    is_public: bool
    facts: Mapping[str, Any]  # variables of the message's template
    attachments: Sequence[Attachment] = ()


def public(*attachments: Attachment, **facts: Any) -> Part:
    return Part(True, facts, attachments)


def private(*attachments: Attachment, **facts: Any) -> Part:
    return Part(False, facts, attachments)


class Message(Struct, frozen=True):
    kind: str  # names its template
    parts: Sequence[Part] = ()
    campaign: AnyCampaign | None = None  # private, since it holds every address and sealed order
    context: ReplyContext = ReplyContext()
    thread: Thread | None = None
    html: str | None = None  # public, and already written, since it is the same for every reader
    is_digest: bool = False  # it is passed around, so a reply to it proves nothing
    waits: tuple[int | None, ...] = ()  # those that it begins (C29), which `storage/notices.py` keeps track of
    postscripts: tuple[Reply, ...] = ()  # private; put below what its template says, unless that places them

    @property
    def facts(self) -> dict[str, Any]:
        return {name: fact for part in self.parts for name, fact in part.facts.items()}

    @property
    def attachments(self) -> list[Attachment]:
        return [attachment for part in self.parts for attachment in part.attachments]

    def with_postscripts(self, *postscripts: Reply) -> "Message":
        return replace(self, postscripts=(*self.postscripts, *postscripts))

    def in_public(self) -> "Message | None":
        """As much of it as anyone may read, if that is anything."""
        parts = [part for part in self.parts if part.is_public]
        if parts and self.campaign is not None:
            parts.append(public(rules=self.campaign.setup.rules, zone=self.campaign.zone))
        context = replace(self.context, passed=None)
        return Message(self.kind, parts, None, context, self.thread, self.html, self.is_digest) if parts else None


Recipient = Identity | PersonId
"""An answer goes to the identity that asked. Anything else goes to a person, where they prefer to have it."""


class Channel(Protocol):
    is_shared: bool
    """Others can read what it carries, so it is handed only public parts."""

    def deliver(self, connection: "Connection", reader: Contact, message: Message, now: datetime) -> None:
        """Word the message, and put it on its way within this transaction."""
