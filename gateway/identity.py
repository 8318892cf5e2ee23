"""People, and the identities by which they write to us and are written to."""

from typing import Literal

from msgspec import Struct

from engine.core.ids import PersonId

MAIL = "mail"

Proof = Literal["none", "sender", "host"]
"""How sure we are of who gives an order: not at all, as sure as their channel can be, or on the host's word."""


class Identity(Struct, frozen=True):
    channel: str
    handle: str  # who they are on that channel: a mail address, or a forum's member id

    def __str__(self) -> str:
        """A mail address stands alone, as campaigns and reply keys have it. No address holds a colon."""
        return self.handle if self.channel == MAIL else f"{self.channel}:{self.handle}"

    @property
    def is_mail(self) -> bool:
        return self.channel == MAIL

    @classmethod
    def parse(cls, text: str) -> "Identity":
        channel, colon, handle = text.partition(":")
        return cls(channel, handle) if colon else cls(MAIL, text)


class Person(Struct, frozen=True):
    id: PersonId  # their first identity, even once that is removed
    key_generation: int = 0  # `new key` raises it, which revokes every earlier key
    preferred: Identity | None = None  # where their notices go, if not to their oldest identity
    name: str = ""
    chose_name: bool = False  # with `call me`, so that no channel's name for them replaces it
    key_serial: int = 0  # how often single keys have been revoked


class Contact(Struct, frozen=True):
    """An identity, with what we know of it."""

    identity: Identity
    person: Person
    bounces: int = 0
    position: int = 0  # among its person's identities: a newer one has a higher one
