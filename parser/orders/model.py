"""What the typed lines of one mail come to."""

from typing import Any, Literal

from msgspec import Struct

from engine.core.actions import Action
from parser.mail.model import Attachment, Line

OPENING_MARK, CLOSING_MARK = "«", "»"
"""Around every example and echo in our own mail, so that none of it can ever be read as an order."""

Reservation = Literal[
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
    """A line that was meant as an order and cannot be read. Its sentence is the template block named `reason`."""

    def __init__(self, reason: str, /, **facts: Any) -> None:
        super().__init__(reason)
        self.reason = reason
        self.facts = facts


class Statement(Struct):
    """One order. It has an action, a mistake, or, where only its block is at fault, both."""

    text: str  # its first line, as typed
    action: Action | None = None
    mistake: Mistake | None = None
    block: list[str] = []
    unclosed: bool = False  # its block had no `end`, and was ended before the next order
    literal: Action | None = None  # tried first: the reading in which a courtesy or an emoji is part of a name


class Aside(Struct):
    """A line that is not run, and is listed in the confirmation."""

    text: str
    why: Reservation
    literal: Action | None = None  # run after all, if the campaign has a name with that "?" or "if" in it
    place: int = 0  # the number of statements above it


class Source(Struct):
    """All that a script is read from, so that held orders can be read again on release."""

    lines: list[Line]
    attachments: list[Attachment] = []


class Script(Struct):
    source: Source
    statements: list[Statement] = []
    asides: list[Aside] = []
    is_cut_short: bool = False  # the text was too long to read to its end

    @property
    def orders(self) -> list[str]:
        return [statement.text for statement in self.statements if statement.action]

    @property
    def skipped(self) -> list[str]:
        """The lines that look like orders and are not run."""
        misread = [statement.text for statement in self.statements if not statement.action]
        return misread + [aside.text for aside in self.asides if aside.why != "chat"]
