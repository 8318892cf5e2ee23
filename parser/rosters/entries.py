"""Say what one line of a text list is, by its shape."""

import re
from enum import Enum, auto

from msgspec import Struct

from parser.numbers import NUMBER, read_number
from parser.rosters import words
from parser.rosters.lines import Line, split_label
from parser.rosters.prices import Price, exported_price, typed_price

_TOTAL = re.compile(
    rf"(?:^|\| )(?:{words.TOTAL.pattern})[\ :=,;–-]*"
    rf"(?:(?P<points>{NUMBER})(?![^\W\d]|\d)|(?P<glued>{NUMBER}){words.POINTS}|(?=[(\[]))",
    re.IGNORECASE | re.VERBOSE,
)
_SPENT_OF_LIMIT = re.compile(rf"(?<![\d,.])(\d[\d,.]{{0,6}}) ?/ ?{NUMBER} ?(?:{words.POINTS}\b|\]$)", re.IGNORECASE)
_CHARACTER_TAG = re.compile(r"char ?\d+", re.IGNORECASE)
_SLOT_NUMBER = re.compile(r" ?\d+$")
_COUNT = re.compile(r"\d{1,3} ?[x×] |\d{1,3} (?=[^\W\d])")


class Kind(Enum):
    BLANK = auto()
    TOTAL = auto()
    HEADING = auto()
    PRICED = auto()
    NOTE = auto()
    OTHER = auto()


class Entry(Struct):
    kind: Kind
    line: Line
    name: str = ""
    points: int = 0
    category: str = ""
    wargear: str = ""
    counted: bool = False  # its name had a number of models in front


def classify(line: Line, by_hand: bool) -> Entry:
    if not line.text:
        return Entry(Kind.BLANK, line)
    bare = line.text.strip("+#=|*-–—_ ")
    if (total := _total(bare)) is not None:
        return Entry(Kind.TOTAL, line, points=total)
    label, rest = split_label(bare)
    price = typed_price(bare) if by_hand else exported_price(bare)
    if words.NOTE.fullmatch(label) or words.SUBTOTAL.fullmatch(price.before if price else bare):
        return Entry(Kind.NOTE, line)
    if line.text[0] in "+&" and not line.text.endswith("+") and not line.text.startswith("++"):
        return Entry(Kind.OTHER if by_hand else Kind.NOTE, line)  # New Recruit's header block
    name = (price.before if price else bare).strip("+#=:; ")
    if words.GROUP.fullmatch(name) or words.GROUP.fullmatch(bare):
        return Entry(Kind.HEADING, line)
    if _is_heading(line, name, price, by_hand):
        return Entry(Kind.HEADING, line, re.sub(r" ?\[.*", "", name), price.points if price else 0)
    if price is None or (rest and words.UPGRADE.fullmatch(label) and not by_hand):
        return Entry(Kind.OTHER, line)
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
    if words.CATEGORY.fullmatch(name):
        return True
    is_short = len(name.split()) <= 5 and not re.search(r"[\d,:()]", name)
    return is_short and (name.isupper() or line.text.endswith(":")) and (by_hand or not line.indent)


def _priced(line: Line, price: Price, by_hand: bool) -> Entry:
    before, after = price.before, price.after.strip(" :,;–—-*")
    if not before:  # "90 pts - Gear Baron"
        before, after = after if by_hand else "", ""
    label, name = split_label(before)
    if _CHARACTER_TAG.fullmatch(label):
        category = "Character"
    elif by_hand or words.CATEGORY.fullmatch(_SLOT_NUMBER.sub("", label)) or _COUNT.match(name):
        category = _SLOT_NUMBER.sub("", label)
    else:
        category, name = "", before
    if by_hand:
        name, category, gear = _typed_parts(name, category)
        after = ", ".join(filter(None, [*gear, after]))
    count = _COUNT.match(name)
    name = name[count.end() :] if count else name
    kind = Kind.PRICED if any(letter.isalpha() for letter in name) else Kind.OTHER
    return Entry(kind, line, name, price.points, category, after, counted=bool(count))


def _typed_parts(text: str, category: str) -> tuple[str, str, list[str]]:
    """The name, category and wargear of "Boss, hammer", "HQ - Boss" or a sheet's row such as "Boss;HQ"."""
    parts = [part.strip('" ') for part in re.split(r"[,;](?![^()]*\))| [–—-] ", text) if part.strip('" ')]
    if not category and len(parts) > 1:
        category = next((part for part in parts[1::-1] if words.CATEGORY.fullmatch(part)), "")
        if category:
            parts.remove(category)
    return (parts[0] if parts else ""), category, parts[1:]
