"""How a call to a forum can fail. No `why` holds a password, a key or a webhook's address."""

from typing import Literal

from msgspec import Struct


class TryLater(Struct, frozen=True):
    """This attempt posted nothing."""

    seconds: float | None
    why: str


class Refused(Struct, frozen=True):
    """This attempt posted nothing, and another with the same post would fail in the same way."""

    why: str


class Unreachable(Struct, frozen=True):
    """This member cannot be sent a private message now, though others can."""

    why: str


class Unknown(Struct, frozen=True):
    """The post may or may not be there."""

    why: str


Obstacle = Literal[
    "password",  # or a key or token: never tried again until the settings change
    "login_captcha",
    "challenge",  # a page that checks for a browser
    "theme",  # a page that lacks what we look for
    "no_thread",  # it is missing, or hidden from us
    "no_content",  # Discord's message content intent is off
    "post_captcha",
    "locked",  # or we may not reply
    "held",  # the post was taken, and waits for a moderator
    "no_attachments",  # we may not upload, or there is no room
    "message_captcha",
    "no_messages",  # we may not use private messages
    "full_inbox",  # our own
    "other_site",  # the settings now name another forum, on which the same member ids are other people
]


class Blocked(Struct, frozen=True):
    """Only a person can clear the way. Unless the post is `held`, this attempt posted nothing."""

    obstacle: Obstacle
    why: str  # what the forum said or showed


Failure = TryLater | Refused | Unreachable | Unknown | Blocked


class Failed(Exception):
    def __init__(self, outcome: Failure, status: int | None = None) -> None:
        super().__init__(outcome.why)
        self.outcome = outcome
        self.status = status
