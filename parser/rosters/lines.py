"""Tidy the lines of a text list, and rejoin those that mail has wrapped."""

import re

from msgspec import Struct
from msgspec.structs import replace

from parser.rosters.chat import is_chat
from parser.rosters.prices import ends_in_typed_price, exported_price, opens_with_price
from parser.rosters.words import CATEGORY, POINTS

_LONGEST_LINE = 1_000
_WRAP_COLUMNS = range(58, 81)
_DECORATION = re.compile(
    r"\*\*|__|`|\[/?(?:b|i|u|size|color|list|spoiler)(?:=[^\]]{1,20})?\]|[\u200b\u200e\u200f\u2060\ufeff]",
    re.IGNORECASE,
)
# Full-width forms, as an East Asian keyboard gives them, and other brackets.
_PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("【】〔〕{}", "[][]()")
_PRICE = rf"\d[\d,.]{{1,5}}(?: ?{POINTS})?"
_HALF_BRACKETED = re.compile(rf" ?[(\[] ?({_PRICE})$| ({_PRICE})[)\]]$", re.IGNORECASE)
_BULLET = re.compile(r"(?:[•◦▪▫‣·●○■⁃] ?|[.*–—] |-(?!-) ?|(?:\d\d?[.)]|\d [–-]) (?=\D))+")
_COLUMN_GAP = re.compile(r"(?<=\w)\t+(?=\w)|(?<=[\w)]) ?\.{3,} ?(?=\d)")
_LABEL = re.compile(r"([^\W\d_][^:,()\[\]|]{0,29}?) ?: ?(.*)")


class Line(Struct):
    text: str  # without its indent and bullet; empty for a blank line or a rule
    indent: int
    bullet: str
    width: int

    @property
    def label(self) -> str:
        return split_label(self.text)[0]


def split_label(text: str) -> tuple[str, str]:
    match = _LABEL.fullmatch(text)
    return (match[1], match[2]) if match else ("", text)


def tidy(raw: str) -> Line:
    plain = _DECORATION.sub("", raw[:_LONGEST_LINE]).translate(_PLAIN_FORMS)
    if plain.lstrip().startswith("«"):  # copied from a mail of ours
        plain = plain.replace("«", "").replace("»", "")
    text = " ".join(_COLUMN_GAP.sub(", ", plain).split())
    bullet = match[0] if (match := _BULLET.match(text)) else ""
    text = text.removeprefix(bullet) if re.search(r"[^\W_]|[)\]]", text) else ""
    return Line(text, len(plain) - len(plain.lstrip()), bullet.strip(), len(raw.rstrip()))


def close_brackets(line: Line) -> Line:
    """Mend a price that lost one of its brackets. Only after unwrapping, which may bring the other one."""
    if (line.text.count("(") + line.text.count("[")) == (line.text.count(")") + line.text.count("]")):
        return line
    return replace(line, text=_HALF_BRACKETED.sub(lambda price: f" ({price[1] or price[2]})", line.text, count=1))


def unwrap(lines: list[Line], *, by_hand: bool, eagerly: bool) -> list[Line]:
    """`eagerly` also joins a line that could be either a priced piece of wargear or a unit without any."""
    column = max((line.width for line in lines if " " in line.text), default=0)
    joined = [Line("", 0, "", 0)]
    for line in lines:
        above = joined[-1]
        # Mail may have taken a bullet's indent away after it wrapped the line.
        needed = above.width + 1 + len(line.text.partition(" ")[0]) + (6 if above.bullet else 0)
        was_full = column in _WRAP_COLUMNS and needed > max(column, 68)
        can_join = above.text and line.text and not line.bullet and len(above.text) < _LONGEST_LINE
        goes_on = can_join and (
            _continues_typed(above, line, was_full) if by_hand else _continues(above, line, was_full, eagerly)
        )
        if goes_on and not _borders_on_chat(above, line):
            joined[-1] = Line(f"{above.text} {line.text}", above.indent, above.bullet, line.width)
        else:
            joined.append(line)
    return joined[1:]


def _borders_on_chat(above: Line, line: Line) -> bool:
    if is_chat(above.text):
        return not (above.bullet or line.text[0].islower())
    return is_chat(line.text) and bool(exported_price(above.text) or ends_in_typed_price(above.text))


def _continues(above: Line, line: Line, was_full: bool, eagerly: bool) -> bool:
    if line.text[0] in "+#" or CATEGORY.fullmatch(line.text.rstrip(":")):
        return False
    if _closes_a_bracket(above.text, line.text):
        return True
    price = exported_price(line.text)
    if price is None:
        return was_full and not line.label and not line.text.isupper()
    if opens_with_price(above.text) or opens_with_price(line.text):
        return was_full and not opens_with_price(line.text) and "," in above.text
    if not price.before or above.text.endswith(","):
        return True
    in_wargear = bool(above.bullet) or "]:" in above.text
    if not in_wargear:
        return was_full and not exported_price(above.text) and above.text[0] not in "+#&" and "|" not in line.text
    # Only the builders that use square brackets price wargear as they price units.
    if "]" not in line.text or "|" in line.text or price.after.startswith(":"):
        return False
    return price.after.startswith((",", ")")) or (was_full and eagerly)


def _closes_a_bracket(above: str, text: str) -> bool:
    return bool(re.search(r"[(\[][^()\[\]]*$", above[-80:]) and re.match(r"[^()\[\]]*[)\]]", text))


def _continues_typed(above: Line, line: Line, was_full: bool) -> bool:
    if CATEGORY.fullmatch(line.label or line.text):
        return False
    if not ends_in_typed_price(above.text) and not exported_price(above.text):
        return was_full or (above.text.endswith(",") and bool(above.label))
    # "…, 10" then "with wrenches, 60", or "…, 60" then "pts".
    return was_full and bool(above.label) and not line.label and above.text[-1].isdigit() and line.text[0].islower()
