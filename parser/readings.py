"""What one typed line can come to, in any language."""

from typing import Any, Literal

from msgspec import Struct

from engine.core.actions import Action
from engine.core.facts import Reason

OPENING_MARK, CLOSING_MARK = "«", "»"
"""Around every example and echo in our own mail, so that none of it can ever be read as an order."""

IgnoreReason = Literal[
    "question",
    "condition",
    "negation",
    "roundabout",
    "marked",
    "copied",
    "wrapped",
    "unclosed",
    "chat",
    "signature",
    "below",
    "attached",
    "subject",
]


class Mistake(Exception):
    """A line that was meant as an order and cannot be read."""

    def __init__(self, cause: Reason) -> None:
        super().__init__(cause.kind)
        self.cause = cause

    @property
    def reason(self) -> str:
        return self.cause.kind

    @property
    def facts(self) -> dict[str, Any]:
        return self.cause.facts


Reading = Action | Mistake | IgnoreReason


class IgnoredLine(Struct):
    """A line that is not run, and is listed in the confirmation."""

    text: str
    why: IgnoreReason
    literal: Action | None = None  # run after all, if the campaign has a name with that "?" or "if" in it
    place: int = 0  # the number of statements above it
    has_price: bool = False  # a line of an army list whose points were not counted, so it is always named
