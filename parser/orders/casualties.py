"""A casualty list as people type it: a unit, its points and its state, in any reasonable order (H19)."""

import re
from collections.abc import Iterable
from typing import Literal

from engine.hex.actions import Casualty
from parser.numbers import read_number
from parser.orders.model import Mistake
from parser.orders.tidying import BULLET

State = Literal["destroyed", "falling back", "devastated", "intact"]

_STATES: dict[State, str] = {
    "destroyed": r"destroyed|dead|killed|slain|wiped(?: out)?|lost",
    "falling back": r"falling[ -]back|fell back|fleeing|fled|routed|broken",
    "devastated": r"devastated|(?:below|under) half(?: strength)?",
    "intact": r"intact|alive|survived|unharmed|unhurt|fine|ok|okay|(?:at )?full strength",
}
_MODELS = r"(?P<left>\d{1,4}) ?(?:/|of|out of) ?(?P<full>\d{1,4})(?: models?)?(?: left| remain\w*| alive)?"
_STATE = rf"(?:(?P<word>{'|'.join(_STATES.values())})|{_MODELS})"
_POINTS = r"(?P<points>\d{1,3}[,.]\d{3}|\d{1,6})(?: ?(?:points?|pts?))?"
_GAP = r"[\s,;:|()\[\]–—=-]{1,8}"
_SHAPES = [
    re.compile(rf"(?P<name>.+?){_GAP}{first}{_GAP}{second}[\s.!)\]]*", re.IGNORECASE)
    for first, second in ((_POINTS, _STATE), (_STATE, _POINTS))
]
_LONGEST_LINE = 200


def read_casualties(lines: Iterable[str]) -> tuple[Casualty, ...]:
    texts = (re.sub(rf"^{BULLET} ", "", " ".join(line.split())) for line in lines)
    return tuple(_casualty(text) for text in texts if text)


def _casualty(text: str) -> Casualty:
    shapes = _SHAPES if len(text) <= _LONGEST_LINE else []
    found = next(filter(None, (shape.fullmatch(text) for shape in shapes)), None)
    if found is None or (found["left"] and not int(found["left"]) <= int(found["full"]) > 0):
        raise Mistake("unreadable_casualty", line=text)
    return Casualty(found["name"], read_number(found["points"]), _state(found))


def _state(found: re.Match[str]) -> State:
    if found["word"]:
        return next(state for state, words in _STATES.items() if re.fullmatch(words, found["word"], re.IGNORECASE))
    left, full = int(found["left"]), int(found["full"])
    return "destroyed" if left == 0 else "devastated" if 2 * left < full else "intact"  # H18: exactly half is not
