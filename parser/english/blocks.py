"""Orders that run on to `end`: where the block stops, and what its lines mean."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from engine.core.actions import Action, ListAction, PrefixAction, Say
from engine.hex.actions import Casualties
from engine.rulesets import declaration_of, every_order
from parser.english import mistakes
from parser.english.courtesies import first_word
from parser.english.hedges import PROSE
from parser.mail.model import HIDDEN_MARK, Attachment, Line
from parser.readings import IgnoredLine, Mistake, Reading
from parser.rosters.model import ArmyList, ListBudget, UnreadableList

END = re.compile(
    r"(?i)\s*(?:[-*•] ?|\d{1,3}[.)] ?)?[*«]{0,2}end\u034f?(?: (?:of )?(?:force|list|say|story|message|casualties))?"
    r"[*»]{0,2}(?:[.!]*|[,.!] ?(?:thanks|thank you|cheers)[.!]*)\s*"
)

_PRICE = re.compile(r"(?i)[,:(\[–—-] ?\d[\d,.]{0,6}[\])]?$|\d ?(?:pts?|points?)[\])]?(?::.*)?$")
_LIST_ENTRY = re.compile(r"\s*[.•◦+-]|\s*\d+x? |.*, ?\d+ ?(?:,|$)|.*\d ?(?:pts?|points?)\b")


def innermost(action: Action) -> Action:
    return innermost(action.order) if isinstance(action, PrefixAction) else action


def _block_of(action: Action) -> str | None:
    return declaration_of(type(innermost(action))).block


def takes_list(action: Action | None) -> bool:
    return action is not None and isinstance(innermost(action), ListAction)


def opens_block(reading: Reading) -> bool:
    return isinstance(reading, Action) and _block_of(reading) is not None


def reads_as_prose(text: str) -> bool:
    """As "Story of my life!" does. It opens a block only if it has an `end` of its own."""
    is_sentence = text.rstrip().endswith(("!", "?", ",", ".")) and not text.istitle()
    may_be = any(
        order.may_be_prose and order.block and order.verb == first_word(text.lstrip()) for order in every_order()
    )
    return may_be and (is_sentence or PROSE.match(text) is not None)


class BlockEnds:
    """Finds where blocks stop. An `end` beyond the opening of another block is that block's."""

    def __init__(self, lines: Sequence[Line], readings: Sequence[Reading]) -> None:
        self._lines, self._readings = lines, readings
        self._last_end = next((n for n in range(len(readings) - 1, -1, -1) if END.fullmatch(lines[n].text)), -1)

    def find(self, action: Action, start: int) -> tuple[int, bool]:
        """Where the block stops, and whether an `end` stands there.

        One without its own stops at the first line that looks like an order, so that it swallows none, and `say`
        posts none to a rival.
        """
        is_list = _block_of(action) == "list"
        first_order = None
        for place in range(start, len(self._readings)):
            text, reading = self._lines[place].text, self._readings[place]
            if END.fullmatch(text):
                return place, True
            if reading == "chat" or (is_list and _is_list_entry(text, reading)):
                continue
            if _may_open_block(reading) and (first_order or not reads_as_prose(text)):
                return first_order or place, False
            if not (opens_block(reading) and place < self._last_end):
                first_order = first_order or place
            if place > self._last_end:
                break
        return first_order or len(self._readings), False


def _may_open_block(reading: Reading) -> bool:
    """A misspelt opening has an `end` of its own too."""
    if isinstance(reading, Mistake):
        return any(order.block and order.verb == reading.facts.get("verb") for order in every_order())
    return opens_block(reading)


def _is_list_entry(text: str, reading: Reading) -> bool:
    """As "Attack Bike, 60" is."""
    is_unread = isinstance(reading, Mistake) and reading.reason != "misspelt"
    return (is_unread and bool(_LIST_ENTRY.match(text[:200]))) or bool(re.search(r", ?\d{1,4}$", text[-8:]))


class BlockFiller:
    """Gives each block's action its content. Attached lists go, in order, to the orders that have none pasted."""

    def __init__(self, attachments: Sequence[Attachment], budget: ListBudget) -> None:
        self._attachments = list(attachments)
        self._budget = budget
        self.unread: list[IgnoredLine] = []

    def fill(self, action: Action, lines: Sequence[Line]) -> Action:
        if isinstance(action, PrefixAction):
            return replace(action, order=self.fill(action.order, lines))
        if isinstance(action, ListAction):
            army_list = self._read_list(texts_of(lines))
            uncounted = set(army_list.uncounted)
            self.unread += [IgnoredLine(text, "chat", has_price=text in uncounted) for text in army_list.unread]
            return replace(action, units=tuple(army_list.units), stated_points=army_list.stated_points)
        if isinstance(action, Casualties):
            from parser.english.casualties import read_casualties  # slow to load, as the lists' reader is

            units, remarks, unread, is_rest_explained = read_casualties(texts_of(lines))
            self.unread += [IgnoredLine(text, "chat") for text in remarks]
            return replace(action, units=units, unread=unread, rest_never_came_on=is_rest_explained)
        return replace(action, lines=tuple(texts_of(lines)))

    def _read_list(self, lines: list[str]) -> ArmyList:
        from parser.rosters.reader import read_within  # slow to load, and few messages hold a list

        try:
            if self._attachments and not any(_PRICE.search(line[-200:]) for line in lines):
                self.unread += [IgnoredLine(line, "chat") for line in lines if line.strip()]
                return read_within(self._attachments.pop(0).content, self._budget)
            return read_within("\n".join(lines), self._budget)
        except UnreadableList as unreadable:
            raise Mistake(mistakes.BadList(problem=unreadable)) from None


def texts_of(lines: Sequence[Line]) -> list[str]:
    return [line.text.replace(HIDDEN_MARK, "") for line in lines]


def one_line_message(action: Action) -> Action | None:
    """ "say to ARMY: TEXT", which needs no block."""
    if isinstance(action, PrefixAction):
        message = one_line_message(action.order)
        return replace(action, order=message) if message else None
    if not isinstance(action, Say):
        return None
    army, _, text = action.army.partition(": ")
    return Say(army, lines=(text,)) if text else None
