"""Find the price on a line, and with it what comes before and after."""

import re

from msgspec import Struct

from parser.numbers import NUMBER, read_number
from parser.rosters.words import POINTS

_AMOUNT = rf"(?P<points>{NUMBER})(?:[.,]00?)?"
_FLAGS = re.IGNORECASE

# "(90 Points)", "[5 PL, -1CP, 90pts]". "(+15 pts)" is part of a price above it, and does not match.
_BRACKETED = re.compile(
    rf"[(\[](?:[^()\[\]]{{1,60}}?(?:, |; | / | - |[a-z],| (?=\d+pts)))?? ?{_AMOUNT} ?{POINTS}\.?"
    r"(?: ?[,;/|][^()\[\]]{1,60})? ?[)\]]",
    _FLAGS,
)
_BARRED = re.compile(rf"(?:\[\d+\] ?)?(?:Q\d\+ D\d\+ ?)?\| ?{_AMOUNT} ?{POINTS} ?(?:\|.*|$)", _FLAGS)
_BARE = re.compile(rf"[(\[]{_AMOUNT}[)\]](?=[* ]*$)")
# Only a few thousand is believed: in "Mob, 10 120" and "Mob,5,120" the first number counts models.
_TYPED_AMOUNT = r"(?P<points>(?<!,)[1-9][,.']\d{3}|[1-3] \d{3}|\d{1,6})(?:[.,]00?)?"
_TRAILING = re.compile(
    rf"(?P<gap>[,;:=@–—-] ?| )(?<!\d[,.](?=\d\d?$)){_TYPED_AMOUNT} ?(?P<word>{POINTS})?[.,; ]*$",
    _FLAGS,
)
_WORDED = re.compile(rf"(?:^|(?<=[ ,]))(?<!\+ ){_TYPED_AMOUNT} ?(?!p\b){POINTS}\b\.?", _FLAGS)
_LEADING = re.compile(r"(?P<points>\d{2,4}) [–-] ")


class Price(Struct, frozen=True):
    before: str
    points: int
    after: str


def exported_price(line: str) -> Price | None:
    """A price set off by brackets or bars, as builders write it."""
    if barred := "|" in line and _BARRED.search(line):
        # One Page Rules prints identical units once, with their number in front and the price of one.
        copies = re.match(r"(\d\d?)x .* Q\d\+ D\d\+", line)
        return _price(line, barred, int(copies[1]) if copies else 1)
    match = _BRACKETED.search(line) or _BARE.search(line)
    return _price(line, match) if match else None


def typed_price(line: str) -> Price | None:
    """A price as a person writes it: last on the line, or followed by a word for points."""
    trailing = _TRAILING.search(line)
    if trailing and (trailing["word"] or trailing["gap"] != " "):
        return _price(line, trailing)
    if price := exported_price(line):
        return price
    match = _WORDED.search(line) or _LEADING.match(line) or trailing
    return _price(line, match) if match else None


def ends_in_typed_price(line: str) -> bool:
    """True of "Mob, 60" and "Mob 60 pts", but not of the "Regiment 1" or "Drops: 2" of an export."""
    match = _TRAILING.search(line)
    return bool(match and (match["word"] or match["gap"] not in (" ", ": ", "-")))


def without_prices(wargear: str) -> str:
    return _BRACKETED.sub("", wargear).replace(" ,", ",")


def _price(line: str, match: re.Match[str], copies: int = 1) -> Price:
    before, after = line[: match.start()], line[match.end() :]
    return Price(before.strip(" ,;:=–—-"), copies * read_number(match["points"]), after.strip())
