"""A casualty list as people type it: a unit, its points and its state, in any reasonable order (H19)."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine.hex.actions import Casualty, CasualtyState
from parser.english import mistakes
from parser.english.courtesies import BULLET
from parser.numbers import read_number
from parser.readings import Mistake

_NEVER_ON = r"(?:never|did ?n[o'’]t) (?:came on|come on|arrived?|deploy(?:ed)?)|not (?:deployed|fielded)"
_STATES: dict[CasualtyState, str] = {
    "destroyed": r"destroyed|dead|died|killed|slain|wiped(?: out)?|wrecked|lost",
    "falling back": r"falling[ -]?back|f[ae]ll[ -]?back|fleeing|fled|routed|broken",
    "devastated": r"devastated|(?:below|under|less than) half(?: strength)?",
    "intact": r"intact|alive|survived|unharmed|unhurt|fine|ok|okay|(?:at )?full strength|exactly half(?: strength)?",
    "never came on": rf"{_NEVER_ON}|(?:still |stayed )?in reserves?",
}
_WORDS = rf"\b(?:{'|'.join(_STATES.values())})\b"
_MARKS = r",;:|()\[\]–—=-"
_GAP = rf"[ {_MARKS}]{{1,8}}"
_NAME = r"(?P<name>.*?[^\W\d].*?)"
_WORD = rf"(?P<word>{_WORDS})"
_MODELS = r"(?P<left>\d{1,4}) ?(?:/|of|out of) ?(?P<full>\d{1,4})(?: models?)?(?: left| remain\w*| alive)?"
_STATE = rf"(?:{_WORD}|{_MODELS})"
# In "Squad 1,200,intact" every comma is a separator.
_POINTS = r"(?P<points>\d{1,3}(?:\.\d{3}|,\d{3}(?!,\S))|\d{1,6})(?: ?(?:points?|pts?|p)\b\.?)?"
# "Legion of the Dead, 200" has no state: before the points, only our own words or a mark can part one from the name.
_BEFORE_STATE = rf"(?: ?[{_MARKS}] ?|(?<!\bnot) (?=\d|{'|'.join(_STATES)}))"
_SHAPES = [
    re.compile(rf"{shape}[ .,;!|)\]]*", re.IGNORECASE)
    for shape in (
        f"{_NAME}{_GAP}{_POINTS}{_GAP}{_MODELS}{_GAP}{_WORD}",
        f"{_NAME}{_GAP}{_POINTS}{_GAP}{_WORD} ?[,(] ?{_MODELS}",
        f"{_NAME}{_GAP}{_POINTS}{_GAP}{_STATE}",
        f"{_NAME}{_BEFORE_STATE}{_STATE}{_GAP}{_POINTS}",
        f"{_WORD} ?[:–—-] ?{_NAME}{_GAP}{_POINTS}",
    )
]
_HEADING = re.compile(rf"({_WORDS}) ?:?", re.IGNORECASE)
_SUM = re.compile(r"(?i)(?:total|sum)(?: lost| losses| points)?\W+[\d,.]+ ?(?:points|pts)?\.?")
_REST = re.compile(
    rf"(?i)(?:(?:the )?(?:rest|others|remainder)|everything else)[ ,:]+(?:{_STATES['never came on']})\.?"
)
_LONGEST_LINE = 200


class ReadList(NamedTuple):
    units: tuple[Casualty, ...]
    remarks: list[str]
    unread: tuple[str, ...] = ()  # meant as units
    rest_never_came_on: bool = False


def read_casualties(lines: Iterable[str]) -> ReadList:
    """Raises Mistake if no unit can be read. A heading such as "Destroyed:" speaks for the units under it."""
    units, remarks, unread, heading, is_rest_explained = [], [], [], None, False
    for line in lines:
        text = re.sub(rf"^(?:{BULLET}|\|) |^[-*•](?=[^\W\d])", "", " ".join(line.split()))
        if found := _HEADING.fullmatch(text):
            heading = found[1]
        elif _REST.fullmatch(text):
            is_rest_explained = True
        elif re.search(rf"(?i)\d|{_WORDS}", text) and not _SUM.fullmatch(text):
            if unit := _casualty(text, heading):
                units.append(unit)
            else:
                unread.append(text)
        elif text:
            remarks.append(text)
    if unread and not units:
        raise Mistake(mistakes.UnreadableCasualty(line=unread[0]))
    return ReadList(tuple(units), remarks, tuple(line[:_LONGEST_LINE] for line in unread), is_rest_explained)


def _casualty(text: str, heading: str | None) -> Casualty | None:
    readings = [text, f"{text}, {heading}"] if heading and not re.search(r"\d ?/ ?\d", text) else [text]
    fitting = (shape.fullmatch(one) for one in readings if len(one) <= _LONGEST_LINE for shape in _SHAPES)
    found = next(filter(None, fitting), None)
    if found is None or (state := _state(found.groupdict())) is None:
        return None
    models = f"{found['left']}/{found['full']}" if found.groupdict().get("left") else None
    return Casualty(found["name"], read_number(found["points"]), state, models)


def _state(parts: dict[str, str | None]) -> CasualtyState | None:
    """None if the models make no sense, or say something other than the word beside them."""
    said = next((state for state, words in _STATES.items() if re.fullmatch(words, parts["word"] or "", re.I)), None)
    if not parts.get("left"):
        return said
    left, full = int(parts["left"] or 0), int(parts["full"] or 0)
    if not left <= full > 0:
        return None
    counted: CasualtyState = (
        "destroyed" if left == 0 else "devastated" if 2 * left < full else "intact"
    )  # H18: half is not
    return said or counted if said in (None, counted, "falling back") else None
