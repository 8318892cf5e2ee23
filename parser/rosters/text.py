"""Read a builder's text export, or a list typed by hand.

Formats are told by shape, not by builder. Where a shape has two meanings, the likelier is tried first, and the other
is taken only if it makes the units add up to the total that the list states.
"""

import re
from collections.abc import Iterator

from parser.rosters import words
from parser.rosters.chat import is_chat
from parser.rosters.entries import classify, starts_with_category
from parser.rosters.lines import Line, close_brackets, tidy, unwrap
from parser.rosters.model import ArmyList
from parser.rosters.prices import ends_in_typed_price, exported_price
from parser.rosters.records import has_records, lift_prices
from parser.rosters.tally import Doubtful, Tally
from parser.rosters.titles import take_title
from parser.rosters.typed import label_categories, one_unit_to_a_line

_BUILDERS_MARK = re.compile(rf"\+\+ .*\[|\+ [A-Z ]+:|Char\d+: |{words.CREDIT.pattern}|.* Q\d\+ D\d\+")


def read_text(raw_lines: list[str]) -> ArmyList:
    lines = [tidy(line) for line in raw_lines]
    if has_records(lines):
        readings = _readings(lift_prices(lines), by_hand=False)
    elif any(_BUILDERS_MARK.match(line.text) for line in lines):
        readings = _readings(lines, by_hand=False)
    else:
        labelled = label_categories(lines)
        by_hand = _is_typed_by_hand(labelled)
        readings = _readings(one_unit_to_a_line(labelled) if by_hand else lines, by_hand=by_hand)
    likeliest = next(readings)
    if likeliest.stated_points in (None, likeliest.points):
        return likeliest
    return next((army for army in readings if army.points == army.stated_points), likeliest)


def _is_typed_by_hand(lines: list[Line]) -> bool:
    lines = [line for line in lines if not is_chat(line.text)]
    exported = [line for line in lines if exported_price(line.text)]
    bullets_are_wargear = any(not line.bullet for line in exported)
    typed = sum(
        1
        for line in lines
        if not (bullets_are_wargear and line.bullet) and (ends_in_typed_price(line.text) or starts_with_category(line))
    )
    return 3 * typed >= len(exported)


def _readings(lines: list[Line], *, by_hand: bool) -> Iterator[ArmyList]:
    for eagerly in (True, False):
        joined = unwrap(lines, by_hand=by_hand, eagerly=eagerly)
        stated, entries = take_title([classify(close_brackets(line), by_hand) for line in joined], by_hand)
        for doubtful in Doubtful:
            yield Tally(by_hand, doubtful).read(entries, stated)
