"""Gather a text list's entries into units, and keep account of every line with a price that is not one."""

import re
from enum import Enum, auto

from msgspec import Struct

from engine.core.units import Unit
from parser.rosters import words
from parser.rosters.counts import count_alone, count_below
from parser.rosters.entries import Entry, Kind, starts_with_category
from parser.rosters.lines import Line
from parser.rosters.model import ArmyList, UnreadableList, shorten, tidy_unit
from parser.rosters.prices import has_price, without_prices

_ATTACHED_AS = re.compile(r"Attached as: .*\((.+)\)", re.IGNORECASE)
_NESTED_BULLETS = ("•", "◦", ".")
_DASHES = ("-", "–", "—")
_CHEAPEST_USUAL_UNIT = 15


class Doubtful(Enum):
    """Which are counted, of the priced lines under a unit and of surcharges such as "Auxiliaries: 2 (+20 Points)"."""

    LIKELY = auto()
    NONE = auto()
    ALL_NESTED = auto()
    ALL_SURCHARGES = auto()


class _Draft(Struct):
    entry: Entry
    category: str
    below: list[Line] = []
    models: int | None = None

    def unit(self) -> Unit:
        entry = self.entry
        wargear = map(without_prices, [entry.wargear, *(line.text for line in self.below)])
        models = entry.models or self.models or count_below(self.below)
        return tidy_unit(entry.name, self.category, entry.points, wargear, models)


class Tally:
    def __init__(self, by_hand: bool, doubtful: Doubtful) -> None:
        self._by_hand, self._doubtful = by_hand, doubtful
        self._drafts: list[_Draft] = []
        self._current: _Draft | None = None
        self._heading: Entry | None = None
        self._unread: list[Entry] = []
        self._maybe_included: list[Entry] = []  # in the price of another line

    def read(self, entries: list[Entry], stated: int | None) -> ArmyList:
        for entry in entries:
            if entry.kind not in (Kind.BLANK, Kind.TOTAL):
                self._take(entry)
        self._close_heading()
        if self._by_hand:
            self._drop_stray_numbers()
        army = ArmyList([draft.unit() for draft in self._drafts if draft.entry.points or self._by_hand], stated)
        if self._by_hand and (unpriced := next(filter(_is_half_a_unit, self._unread), None)):
            raise UnreadableList("no_points", army.units, line=shorten(unpriced.line.text))
        unproven = [] if army.points == stated else [e for e in self._maybe_included if e.points != stated]
        army.unread = [shorten(entry.line.text) for entry in self._unread + unproven]
        army.uncounted = [shorten(entry.line.text) for entry in [*filter(_has_price, self._unread), *unproven]]
        return army

    def _take(self, entry: Entry) -> None:
        line, current = entry.line, self._current
        is_nested = current is not None and _is_nested(entry, current.entry, self._by_hand)
        if entry.kind is Kind.HEADING:
            self._close_heading()
            self._heading, self._current = entry, None
        elif entry.kind is Kind.PRICED and not (current and is_nested and self._is_wargear(entry, current.entry)):
            self._current = _Draft(entry, entry.category or (self._heading.name if self._heading else ""))
            self._drafts.append(self._current)
        elif entry.kind is Kind.SURCHARGE and self._counts_surcharge():
            self._drafts.append(_Draft(entry, ""))
        elif current and (role := _ATTACHED_AS.fullmatch(line.text)):
            current.category = role[1]
        elif current and (models := count_alone(line.text)):
            current.models = models
        elif current and entry.kind is not Kind.NOTE and (is_nested or words.UPGRADE.fullmatch(line.label)):
            current.below.append(line)
            if entry.points:
                self._maybe_included.append(entry)
        elif self._by_hand or (self._drafts and _is_remark(entry)):
            self._unread.append(entry)
        elif (self._drafts or entry.kind is not Kind.NOTE) and has_price(line.text):
            self._maybe_included.append(entry)

    def _is_wargear(self, entry: Entry, unit: Entry) -> bool:
        if self._doubtful in (Doubtful.NONE, Doubtful.ALL_NESTED):
            return self._doubtful is Doubtful.NONE
        # Some builders list a leader's units under it, on dashes. A part cannot cost more than the whole.
        is_led = entry.line.bullet in _DASHES and not entry.line.label and (entry.models or entry.is_bare)
        return not is_led and (entry.points <= unit.points or not unit.points)

    def _counts_surcharge(self) -> bool:
        """Under a unit, one is usually in that unit's price already."""
        return self._doubtful is Doubtful.ALL_SURCHARGES or (self._doubtful is not Doubtful.NONE and not self._drafts)

    def _close_heading(self) -> None:
        """A category with a price and nothing under it may have been meant as a unit."""
        heading = self._heading
        if heading and heading.points and not self._current and (self._drafts or self._by_hand):
            self._maybe_included.append(heading)

    def _drop_stray_numbers(self) -> None:
        """Chat in words that we do not know, at the list's end."""
        kept = len(self._drafts)
        while kept and _may_be_stray(self._drafts[kept - 1].entry):
            kept -= 1
        units = [draft.entry for draft in self._drafts[:kept]]
        are_marked = len(units) > 1 and all(unit.category or not unit.is_bare for unit in units)
        are_dear = bool(units) and all(unit.points >= 2 * _CHEAPEST_USUAL_UNIT for unit in units)
        strays = []
        while len(self._drafts) > kept:
            is_small = self._drafts[-1].entry.points < _CHEAPEST_USUAL_UNIT
            if not (are_dear if is_small else are_marked):
                break
            strays.append(self._drafts.pop().entry)
        self._unread += reversed(strays)


def _may_be_stray(entry: Entry) -> bool:
    """It has nothing of a unit but a number, and reads like a sentence."""
    if entry.category or entry.models or entry.line.bullet or not entry.is_bare or not entry.points:
        return False
    if entry.points < _CHEAPEST_USUAL_UNIT:
        return entry.line.text[0].islower() or entry.line.text.count(" ") > 2
    return sum(word.islower() for word in re.split(r" w(?:ith|/) ", entry.name)[0].split()[1:]) > 1


def _has_price(entry: Entry) -> bool:
    has_number = entry.kind is Kind.OTHER and re.search(r"\b\d{2,4}\b", entry.line.text) is not None
    return has_number or entry.kind is Kind.PRICED or has_price(entry.line.text)


def _is_remark(entry: Entry) -> bool:
    """In an export, whose own lines start with a capital."""
    return entry.kind is Kind.CHAT or (entry.line.text[0].islower() and "://" not in entry.line.text)


def _is_half_a_unit(entry: Entry) -> bool:
    return entry.kind in (Kind.OTHER, Kind.NOTE) and starts_with_category(entry.line)


def _is_nested(entry: Entry, unit: Entry, by_hand: bool) -> bool:
    line, above = entry.line, unit.line
    if entry.kind in (Kind.CHAT, Kind.PLACEHOLDER):
        return False
    if by_hand and (starts_with_category(line) or (entry.kind is Kind.PRICED and not line.bullet)):
        return False
    if line.bullet and not above.bullet:
        return not by_hand or entry.kind is not Kind.PRICED or line.bullet in _NESTED_BULLETS
    if line.bullet != above.bullet and line.bullet.startswith(_NESTED_BULLETS):
        return True
    # A paste often loses the indent of its first line only.
    return line.indent > above.indent and not (entry.kind is Kind.PRICED and not line.bullet and "]" not in line.text)
