"""Read a builder's text export, or a list typed by hand.

Formats are told by shape, not by builder. Where a shape has two meanings, the likelier is tried first, and the other
is taken only if it makes the units add up to the total that the list states.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from engine.core.units import Unit
from parser.rosters import words
from parser.rosters.entries import Entry, Kind, classify
from parser.rosters.lines import Line, lift_prices, split_label, tidy, unwrap
from parser.rosters.model import ArmyList, UnreadableList, shorten, tidy_unit
from parser.rosters.prices import ends_in_typed_price, exported_price, without_prices
from parser.rosters.titles import take_title

_BUILDERS_MARK = re.compile(
    r"\+\+ .*\[|\+ [A-Z ]+:|Char\d+: |(?:Exported|Created) with |Exporté avec |Exportiert |.* Q\d\+ D\d\+"
)
_ATTACHED_AS = re.compile(r"Attached as: .*\((.+)\)", re.IGNORECASE)
_NESTED_BULLETS = ("•", "◦", ".")


class _Draft(Struct):
    entry: Entry
    category: str
    wargear: list[str]

    def unit(self) -> Unit:
        return tidy_unit(self.entry.name, self.category, self.entry.points, map(without_prices, self.wargear))


def read_text(raw_lines: list[str]) -> ArmyList:
    lines = lift_prices([tidy(line) for line in raw_lines])
    readings = _readings(lines, _is_typed_by_hand(lines))
    likeliest = next(readings)
    if likeliest.stated_points in (None, likeliest.points):
        return likeliest
    return next((army for army in readings if army.points == army.stated_points), likeliest)


def _is_typed_by_hand(lines: list[Line]) -> bool:
    if any(_BUILDERS_MARK.match(line.text) for line in lines):
        return False
    exported = sum(1 for line in lines if exported_price(line.text))
    typed = sum(
        1
        for line in lines
        if not (exported and line.bullet) and (ends_in_typed_price(line.text) or _starts_with_category(line))
    )
    return 3 * typed >= exported


def _starts_with_category(line: Line) -> bool:
    label, rest = split_label(line.text)
    return bool(words.CATEGORY.fullmatch(label)) and any(letter.isalpha() for letter in rest)


def _readings(lines: list[Line], by_hand: bool) -> Iterator[ArmyList]:
    for eagerly in (True, False):
        entries = [classify(line, by_hand) for line in unwrap(lines, by_hand=by_hand, eagerly=eagerly)]
        stated, entries = take_title(entries, by_hand)
        for nested_are_units in (False, True):
            units, unread = _gather(entries, by_hand, nested_are_units)
            yield ArmyList(units, stated, unread)


def _gather(entries: list[Entry], by_hand: bool, nested_are_units: bool) -> tuple[list[Unit], list[str]]:
    drafts: list[_Draft] = []
    unread: list[Line] = []
    heading = ""
    current: _Draft | None = None
    for entry in entries:
        line = entry.line
        is_nested = current is not None and _is_nested(entry, current.entry, by_hand)
        if entry.kind is Kind.HEADING:
            heading, current = entry.name, None
        elif entry.kind is Kind.PRICED and (nested_are_units or not is_nested):
            current = _Draft(entry, entry.category or heading, [entry.wargear])
            drafts.append(current)
        elif current and (role := _ATTACHED_AS.fullmatch(line.text)):
            current.category = role[1]
        elif current and entry.kind in (Kind.PRICED, Kind.OTHER) and (is_nested or words.UPGRADE.fullmatch(line.label)):
            current.wargear.append(line.text)
        elif by_hand and entry.kind in (Kind.OTHER, Kind.NOTE):
            unread.append(line)
    units = [draft.unit() for draft in drafts if draft.entry.points or by_hand]
    if unpriced := next(filter(_starts_with_category, unread), None):
        raise UnreadableList("no_points", units, line=shorten(unpriced.text))
    return units, [shorten(line.text) for line in unread]


def _is_nested(entry: Entry, unit: Entry, by_hand: bool) -> bool:
    line, above = entry.line, unit.line
    if by_hand and (_starts_with_category(line) or (entry.kind is Kind.PRICED and not line.bullet)):
        return False
    if line.bullet and not above.bullet:
        return not by_hand or entry.kind is not Kind.PRICED or line.bullet in _NESTED_BULLETS
    if line.bullet != above.bullet and line.bullet.startswith(_NESTED_BULLETS):
        return True
    # A paste often loses the indent of its first line only.
    return line.indent > above.indent and not (entry.kind is Kind.PRICED and not line.bullet and "]" not in line.text)
