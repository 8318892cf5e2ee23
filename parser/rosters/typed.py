"""The many places in which people type a unit's category, brought to one: "HQ: Gear Baron, hammer, 90"."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from parser.rosters import words
from parser.rosters.lines import Line, split_label

_Split = tuple[str, str] | None  # what may be a category, and the line without it

_WORDS = r"[^\W\d_]+(?: [^\W\d_]+){0,2}"
_BEFORE_MARK = re.compile(
    rf"({_WORDS})(?: ?[|/=>–—] ?| - ?|- |-(?=.*-\d))(?!\W*\d[\d,. ]*(?:{words.POINTS})?\W*$)(.+)", re.I
)
_CATEGORY = rf"{words.CATEGORY.pattern}|heavy|fast"
_PRICE = rf"\(?\d{{2,4}}(?:\ ?{words.POINTS})?\)?"
_FIRST_WORD = re.compile(rf"({_CATEGORY})\ (\d*\ ?[^\W\d].*\ {_PRICE})", re.I | re.X)
_LAST_WORD = re.compile(rf"(.+?)\ ({_CATEGORY})(\ {_PRICE})", re.I | re.X)
_WHOLE_UNIT = re.compile(rf"(?:\d{{1,3}}x? )?(?-i:[A-Z])[^\d:]* {_PRICE}", re.I)
_IN_BRACKETS = re.compile(rf"[(\[]({_WORDS})(?:[)\]]|, ?(?=\d))")
_PARTS = re.compile(r"[,;|](?![^()]*\))| [–—/-] ")


def label_categories(lines: list[Line]) -> list[Line]:
    """A word that we do not know is a category too, if most lines have a known one in its place."""
    priced = sum(1 for line in lines if re.search(r"\d", line.text))
    for split in (_before_mark, _in_brackets, _first_word, _last_word):
        found = {place: parts for place, line in enumerate(lines) if not line.label and (parts := _split(line, split))}
        known = {place: parts for place, parts in found.items() if words.TYPED_CATEGORY.fullmatch(parts[0])}
        is_unmarked = split in (_first_word, _last_word)
        if is_unmarked and not (len(known) > 1 and any(parts[0].upper() == "HQ" for parts in known.values())):
            continue  # "Lord Commander" and "Elite Guard" are names, unless the list also has "HQ Gear Baron"
        taken = found if 2 * len(known) > priced else known
        lines = [replace(line, text=": ".join(taken[n])) if n in taken else line for n, line in enumerate(lines)]
    return lines


def _split(line: Line, split: Callable[[str], _Split]) -> _Split:
    parts = split(line.text) if re.search(r"\d", line.text) and not words.TOTAL.match(line.text) else None
    return parts if parts and split_label(": ".join(parts))[0] else None


def _before_mark(text: str) -> _Split:
    found = _BEFORE_MARK.fullmatch(text)
    return (found[1], found[2]) if found else None


def _first_word(text: str) -> _Split:
    found = _FIRST_WORD.fullmatch(text)
    return (found[1], found[2]) if found else None


def _last_word(text: str) -> _Split:
    found = _LAST_WORD.fullmatch(text)
    return (found[2], found[1] + found[3]) if found else None


def _in_brackets(text: str) -> _Split:
    bracketed = list(_IN_BRACKETS.finditer(text))
    found = next((one for one in bracketed if words.TYPED_CATEGORY.fullmatch(one[1])), None)
    if not (found := found or next(iter(bracketed), None)):
        return None
    opening = "" if found[0].endswith((")", "]")) else found[0][0]  # of "(HQ, 90 pts)"
    rest = f"{text[: found.start()].rstrip()} {opening}{text[found.end() :].lstrip()}"
    return found[1], rest.replace(" ,", ",").strip(" :-")


def one_unit_to_a_line(lines: list[Line]) -> list[Line]:
    """Part "HQ: Gear Baron 90, Oil Seer 55"."""
    parted = []
    for line in lines:
        label, rest = split_label(line.text)
        parts = re.split(r"[,;] | (?:[+&]|and) ", rest)
        if len(parts) > 1 and all(map(_WHOLE_UNIT.fullmatch, parts)):
            parted += [replace(line, text=f"{label}: {part}" if label else part, width=0) for part in parts]
        else:
            parted.append(line)
    return parted


def typed_parts(before: str, after: str, category: str) -> tuple[str, str, list[str]]:
    """The name, category and wargear around a price, of "Boss, hammer" or a sheet's row such as "Boss;HQ"."""
    parts = [part.strip('" |/') for part in _PARTS.split(before) if part.strip('" |/')]
    if not category and len(parts) > 1:
        category = next((part for part in parts[1::-1] if words.TYPED_CATEGORY.fullmatch(part)), "")
        if category:
            parts.remove(category)
    if not category and words.TYPED_CATEGORY.fullmatch(after):
        category, after = after, ""
    gear = [part for part in [*parts[1:], after] if part and not words.PLACEHOLDER.fullmatch(part)]
    return (parts[0] if parts else ""), ("" if words.PLACEHOLDER.fullmatch(category) else category), gear
