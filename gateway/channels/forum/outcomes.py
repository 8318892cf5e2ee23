"""How an attempt to post can end. No `why` holds a key or a webhook's address."""

from msgspec import Struct


class Posted(Struct, frozen=True):
    id: str  # empty if the forum took the post without naming it, as when it awaits a moderator


class TryLater(Struct, frozen=True):
    """This attempt posted nothing."""

    seconds: float | None
    why: str


class Refused(Struct, frozen=True):
    """This attempt posted nothing, and another would fail in the same way."""

    why: str


class Unknown(Struct, frozen=True):
    """The post may or may not be there."""

    why: str


Failure = TryLater | Refused | Unknown
Outcome = Posted | Failure
