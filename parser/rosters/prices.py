"""Find the price on a line, and with it what comes before and after."""

import re

from msgspec import Struct
from msgspec.structs import replace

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
# "Mob[2]" is the second Mob.
_BARE = re.compile(rf"(?:\(|\[(?!\d\])) ?{_AMOUNT} ?[)\]](?=[* ]*$)")
# With text behind it, a small number is a rule's, as in "Tough (3), Fast". In "Mob (20) 170" it counts models.
_BARE_BEFORE_TEXT = re.compile(rf"(?<=[^\W\d]|[)\d]) [(\[] ?(?=\d[\d,.]){_AMOUNT} ?[)\]](?!\W*\d+\W*$)")
_SURCHARGE = re.compile(rf"[(\[] ?\+ ?{_AMOUNT} ?(?:{POINTS}\.?)? ?[)\]]", _FLAGS)
# Only a few thousand is believed: in "Mob, 10 120" and "Mob,5,120" the first number counts models.
_TYPED_AMOUNT = r"(?P<points>(?<!,)[1-9][,.']\d{3}|[1-3] \d{3}|\d{1,6})(?:[.,]00?)?"
_TRAILING = re.compile(
    rf"(?P<gap>[,;:=@|–—-] ?| )(?<!\d[,.](?=\d\d?$)){_TYPED_AMOUNT} ?(?P<word>{POINTS})?[.,; ]*$",
    _FLAGS,
)
_WORDED = re.compile(rf"(?:^|(?<=[ ,]))(?<!\+ ){_TYPED_AMOUNT} ?(?!p\b){POINTS}\b\.?", _FLAGS)
_LEADING = re.compile(rf"(?P<points>[1-9],\d{{3}}|\d{{2,4}}|\d(?= ?p))(?: ?{POINTS})? [–—-] (?=.*[^\W\d])", _FLAGS)
_BETWEEN_MARKS = re.compile(r"(?<=[,|–—-] )(?P<points>\d{2,4})(?=(?:,| [|–—-]) [^\d]+$)")
_NAME_END = re.compile(r",(?![^()]*\))")
_ANY_PRICE = re.compile(rf"\d ?(?!p\b){POINTS}\b|[(\[] ?\+?\d{{2,4}} ?(?:[)\]]|$)", _FLAGS)


class Price(Struct, frozen=True):
    before: str
    points: int
    after: str
    is_bare: bool = False  # no word says that the number is points
    models: int | None = None


def exported_price(line: str) -> Price | None:
    """A price set off by brackets or bars, or in front of a dash, as builders write it."""
    if barred := "|" in line and _BARRED.search(line):
        # One Page Rules prints identical units once, with their number in front and the price of one.
        copied = re.match(r"(\d\d?)x .* Q\d\+ D\d\+", line)
        copies, size = int(copied[1]) if copied else 1, re.match(r"\[(\d{1,3})\]", barred[0])
        price = _price(line, barred)
        return replace(price, points=copies * price.points, models=copies * int(size[1]) if size else None)
    if leading := _LEADING.match(line):
        name, *wargear = _NAME_END.split(line[leading.end() :], maxsplit=1)
        if not (
            _BRACKETED.search(name) or _BARE.search(name)
        ):  # which a title such as "2027 - Rust Host [1200 pts]" has
            return Price(name, read_number(leading["points"]), "".join(wargear).strip())
    match = _BRACKETED.search(line) or _BARE.search(line) or _BARE_BEFORE_TEXT.search(line)
    return _price(line, match) if match else None


def opens_with_price(line: str) -> bool:
    return _LEADING.match(line) is not None


def surcharge(line: str) -> Price | None:
    """As in "Auxiliaries: 2 (+20 Points)"."""
    match = _SURCHARGE.search(line)
    return _price(line, match) if match else None


def has_price(line: str) -> bool:
    """Whether a reader would see points on the line, even where we cannot say what they are for."""
    return _ANY_PRICE.search(line) is not None or ends_in_typed_price(line)


def typed_price(line: str) -> Price | None:
    """A price as a person writes it: last on the line, or followed by a word for points."""
    trailing = _TRAILING.search(line)
    if trailing and (trailing["word"] or trailing["gap"] != " "):
        return _price(line, trailing)
    price, worded = exported_price(line), _WORDED.search(line)
    if price and not (price.is_bare and price.after.strip("*") and (worded or trailing)):
        return price
    match = worded or trailing or _BETWEEN_MARKS.search(line)
    return _price(line, match) if match else None


def ends_in_typed_price(line: str) -> bool:
    """True of "Mob, 60" and "Mob 60 pts", but not of the "Regiment 1" or "Drops: 2" of an export."""
    match = _TRAILING.search(line)
    return bool(match and (match["word"] or match["gap"] not in (" ", ": ", "-")))


def without_prices(wargear: str) -> str:
    return _BRACKETED.sub("", wargear).replace(" ,", ",")


def _price(line: str, match: re.Match[str]) -> Price:
    before, after = line[: match.start()], line[match.end() :]
    is_bare = not any(map(str.isalpha, match[0]))
    return Price(before.strip(" ,;:=–—-"), read_number(match["points"]), after.strip(), is_bare)
