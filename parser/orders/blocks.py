"""Orders that run on to `end`: where the block stops, and what its lines mean."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from engine.core.actions import Action, BlockAction, ListAction, PrefixAction, Say
from engine.hex.actions import Casualties
from parser.mail.model import Attachment
from parser.orders.casualties import read_casualties
from parser.orders.model import Aside, Mistake
from parser.orders.sentences import Reading
from parser.rosters.model import ArmyList, ListLimits, UnreadableList
from parser.rosters.reader import read_roster

END = re.compile(r"(?i)\s*(?:[-*•] ?|\d{1,3}[.)] ?)?end(?: (?:force|list|say|story|message))?[.!]?\s*")


def innermost(action: Action) -> Action:
    return innermost(action.order) if isinstance(action, PrefixAction) else action


def opens_block(reading: Reading) -> bool:
    return isinstance(reading, Action) and isinstance(innermost(reading), BlockAction | ListAction)


def find_end(texts: Sequence[str], readings: Sequence[Reading], start: int) -> tuple[int, bool]:
    """Where the block that begins at `start` stops, and whether an `end` stands there.

    An `end` beyond the opening of another block is that block's. One without its own stops at the first line that
    looks like an order, so that it swallows none, and `say` posts none to a rival.
    """
    first_order = None
    for place in range(start, len(texts)):
        text, reading = texts[place], readings[place]
        if END.fullmatch(text):
            return place, True
        if opens_block(reading) and not _reads_as_prose(text):
            return first_order or place, False
        if first_order is None and reading not in ("chat", "negation"):
            first_order = place
    return first_order or len(texts), False


def _reads_as_prose(text: str) -> bool:
    return bool(re.match(r"(?i)\s*(?:story|describe|add)\b.*[.!?,]$", text))


class BlockFiller:
    """Gives each block's action its content. Attached lists go, in order, to the orders that have none pasted."""

    def __init__(self, attachments: Sequence[Attachment], limits: ListLimits) -> None:
        self._attachments = list(attachments)
        self._limits = limits
        self.unread: list[Aside] = []

    def fill(self, action: Action, lines: list[str]) -> Action:
        if isinstance(action, PrefixAction):
            return replace(action, order=self.fill(action.order, lines))
        if isinstance(action, ListAction):
            army_list = self._read_list(lines)
            self.unread += [Aside(text, "chat") for text in army_list.unread]
            return replace(action, units=tuple(army_list.units), stated_points=army_list.stated_points)
        if isinstance(action, Casualties):
            return replace(action, units=read_casualties(lines))
        return replace(action, lines=tuple(lines))

    def _read_list(self, lines: list[str]) -> ArmyList:
        try:
            if self._attachments and not any(re.search(r"\d", line) for line in lines):
                self.unread += [Aside(line, "chat") for line in lines if line.strip()]
                return read_roster(self._attachments.pop(0).content, self._limits)
            return read_roster("\n".join(lines), self._limits)
        except UnreadableList as unreadable:
            raise Mistake("unreadable_list", problem=unreadable) from None


def one_line_message(action: Action) -> Say | None:
    """ "say to ARMY: TEXT", which needs no block."""
    if not isinstance(action, Say):
        return None
    army, _, text = action.army.partition(": ")
    return Say(army, lines=(text,)) if text else None
