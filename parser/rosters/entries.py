"""Say what one line of a text list is, by its shape."""

import re
from enum import Enum, auto

from msgspec import Struct

from parser.numbers import NUMBER, read_number
from parser.rosters import words
from parser.rosters.chat import is_chat
from parser.rosters.counts import count_alone, count_in_front, split_count
from parser.rosters.lines import Line, split_label
from parser.rosters.prices import Price, exported_price, surcharge, typed_price
from parser.rosters.typed import typed_parts

_TOTAL = re.compile(
    rf"(?:^|\| )(?:{words.TOTAL.pattern})[\ :=,;–-]*"
    rf"(?:(?P<points>{NUMBER})(?![^\W\d]|\d)|(?P<glued>{NUMBER}){words.POINTS}|(?=[(\[]))",
    re.IGNORECASE | re.VERBOSE,
)
_SPENT_OF_LIMIT = re.compile(rf"(?<![\d,.])(\d[\d,.]{{0,6}}) ?/ ?{NUMBER} ?(?:{words.POINTS}\b|\]$)", re.IGNORECASE)
_CHARACTER_TAG = re.compile(r"char ?\d+", re.IGNORECASE)
_SLOT_NUMBER = re.compile(r" ?\d+$")
_PLACEHOLDER_NAME = re.compile(r"UNIT(?:$|,)")


class Kind(Enum):
    BLANK = auto()
    TOTAL = auto()
    HEADING = auto()
    PRICED = auto()
    SURCHARGE = auto()
    NOTE = auto()
    CHAT = auto()
    PLACEHOLDER = auto()
    OTHER = auto()


class Entry(Struct):
    kind: Kind
    line: Line
    name: str = ""
    points: int = 0
    category: str = ""
    wargear: str = ""
    models: int | None = None
    is_bare: bool = False  # no word says that its number is points


def classify(line: Line, by_hand: bool) -> Entry:
    if not line.text:
        return Entry(Kind.BLANK, line)
    bare = line.text.strip("+#=|*-–—_ ")
    if (total := _total(bare)) is not None:
        return Entry(Kind.TOTAL, line, points=total)
    label, rest = split_label(bare)
    if _PLACEHOLDER_NAME.match(rest):
        return Entry(Kind.PLACEHOLDER, line)
    price = typed_price(bare) if by_hand else exported_price(bare)
    if words.NOTE.fullmatch(label) or words.SUBTOTAL.fullmatch(price.before if price else bare):
        return _unpriced(line) if surcharge(bare) and line.text[0] != "+" else Entry(Kind.NOTE, line)
    if not by_hand and (words.ATTACHMENT.match(bare) or words.CREDIT.match(bare)) and (not price or price.is_bare):
        return Entry(Kind.OTHER if line.bullet and not price else Kind.NOTE, line)
    if line.text[0] in "+&" and not line.text.endswith("+") and not line.text.startswith("++"):
        return Entry(Kind.OTHER if by_hand else Kind.NOTE, line)  # New Recruit's header block
    # A builder's own price is believed, whatever a player has called the unit.
    if not line.bullet and (by_hand or not price or price.is_bare) and is_chat(bare):
        return Entry(Kind.CHAT, line)
    name = (price.before if price else bare).strip("+#=:; ")
    if words.GROUP.fullmatch(name) or words.GROUP.fullmatch(bare):
        return Entry(Kind.HEADING, line)
    if _is_heading(line, name, price, by_hand):
        return Entry(Kind.HEADING, line, re.sub(r" ?\[.*", "", name), price.points if price else 0)
    if price is None:
        return _unpriced(line)
    if rest and words.UPGRADE.fullmatch(label) and not by_hand:
        return Entry(Kind.OTHER, line, points=price.points)
    return _priced(line, price, by_hand)


def _total(text: str) -> int | None:
    if match := _TOTAL.search(text):
        if number := match["points"] or match["glued"]:
            return read_number(number)
        return price.points if (price := exported_price(text)) else 0
    spent = "/" in text and _SPENT_OF_LIMIT.search(text)
    return read_number(spent[1]) if spent else None


def _is_heading(line: Line, name: str, price: Price | None, by_hand: bool) -> bool:
    if line.text.startswith(("+", "#", "==", "--")):
        return True
    if price:
        # "Lord, 90" is a unit, and "Core Units [500 pts]" a heading with its subtotal.
        is_plural = name.lower().endswith("s") or name.lower() in ("hq", "core", "special", "rare", "battleline")
        return is_plural and not line.bullet and not price.after.strip(":") and bool(words.CATEGORY.fullmatch(name))
    if line.bullet and not line.text.endswith("-"):
        return False
    if (words.TYPED_CATEGORY if by_hand else words.CATEGORY).fullmatch(name):
        return True
    if words.UPGRADE.fullmatch(name) and not name.isupper():
        return False
    is_short = len(name.split()) <= 5 and not re.search(r"[\d,:()]", name)
    return is_short and (name.isupper() or line.text.endswith(":")) and (by_hand or not line.indent)


def _priced(line: Line, price: Price, by_hand: bool) -> Entry:
    before, after = price.before, price.after.strip(" :,;|•·–—-*")
    if not before:  # "90 pts Gear Baron"
        before, after = after if by_hand else "", ""
    label, name = split_label(before)
    if _CHARACTER_TAG.fullmatch(label):
        category = "Character"
    elif by_hand or words.CATEGORY.fullmatch(_SLOT_NUMBER.sub("", label)) or count_in_front(name)[0]:
        category = _SLOT_NUMBER.sub("", label)
    else:
        category, name = "", before
    models = price.models
    if by_hand:
        name, category, gear = typed_parts(name, after, category)
        models = next(filter(None, map(count_alone, gear)), None)
        after = ", ".join(part for part in gear if not count_alone(part))
    count, name = split_count(name)
    kind = Kind.PRICED if any(letter.isalpha() for letter in name) else Kind.OTHER
    return Entry(kind, line, name, price.points, category, after, models or count, price.is_bare)


def _unpriced(line: Line) -> Entry:
    extra = None if line.bullet or words.UPGRADE.fullmatch(line.label) else surcharge(line.text)
    if extra and any(map(str.isalpha, extra.before)):
        label, rest = split_label(extra.before)
        return Entry(Kind.SURCHARGE, line, label or rest, extra.points, wargear=rest if label else "")
    return Entry(Kind.OTHER, line)


def starts_with_category(line: Line) -> bool:
    label, rest = split_label(line.text)
    return bool(words.CATEGORY.fullmatch(label)) and any(map(str.isalpha, rest.partition("(+")[0]))
