"""What the typed lines of one mail come to."""

from msgspec import Struct

from engine.core.actions import Action
from parser.mail.model import Attachment, Line
from parser.pictures.model import Picture
from parser.readings import IgnoredLine, Mistake


class Statement(Struct):
    """One order. It has an action, a mistake, or, where only its block is at fault, both."""

    text: str  # its first line, as typed
    action: Action | None = None
    mistake: Mistake | None = None
    block: list[str] = []
    unclosed: bool = False  # its block had no `end`, and was ended before the next order
    literal: Action | None = None  # tried first: the reading in which a courtesy or an emoji is part of a name
    is_confirmed: bool = False  # its sender has seen its effect, and said to go ahead
    span: tuple[int, int] = (0, 0)  # where its lines start and stop in the source
    is_interpreted: bool = False  # its text is our reading of its sender's words, so they would not know it


class Extras(Struct, frozen=True, omit_defaults=True):
    """What came with a message's orders and may be worth keeping. It waits with them for a `yes`."""

    pictures: tuple[Picture, ...] = ()
    write_up: str = ""  # words that may be the story of a battle

    def with_those_of(self, other: "Extras") -> "Extras":
        return Extras(tuple(dict.fromkeys((*other.pictures, *self.pictures))), self.write_up or other.write_up)


class Source(Struct):
    """All that a script is read from, so that held orders can be read again on release."""

    lines: list[Line]
    attachments: list[Attachment] = []
    is_hinted: bool = False  # its mail had a hint of a machine, so its sentences may be a responder's
    extras: Extras = Extras()
    is_interpreted: bool = False  # the lines are our reading of what was typed


class Script(Struct):
    source: Source
    statements: list[Statement] = []
    ignored_lines: list[IgnoredLine] = []
    is_cut_short: bool = False  # the text was too long to read to its end

    @property
    def orders(self) -> list[str]:
        return [statement.text for statement in self.statements if statement.action]

    @property
    def skipped(self) -> list[str]:
        """The lines that look like orders and are not run."""
        misread = [statement.text for statement in self.statements if not statement.action]
        return misread + [ignored.text for ignored in self.ignored_lines if ignored.why != "chat" or ignored.has_price]
