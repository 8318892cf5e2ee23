"""Keeping our own mail free of runnable lines, however a client re-wraps or quotes it.

Examples and echoes stand between visible marks, but a re-wrapped line may begin anywhere: in a long quotation, or at
an army called "Approve". So each word at which an order could then begin gets a hidden mark behind it. Other words
are left exactly as they are.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from engine.core.actions import Action
from parser.english.courtesies import FRONT, first_word
from parser.english.grammar import may_be_order, opening_words
from parser.english.sentences import read_line
from parser.mail.model import HIDDEN_MARK
from parser.readings import CLOSING_MARK, OPENING_MARK, Mistake

_NARROWEST_WRAP = 36
_WIDEST_WRAP = 100
_LONGEST_REJOINED = 320  # the reader joins a broken order up again
_LONGEST_USUAL_TEXT = 4000
_MOST_WEIGHED = 600
_WORD = re.compile(r"[^\W_](?:[^\W_]|['’\u0300-\u034e])*")
_BREAK = re.compile(r"\s+|(?<=\w-)(?=\w)|$")
_FRONT_BEFORE = re.compile(rf"(?<![^\s-]){FRONT}$", re.IGNORECASE)


def disarm(text: str) -> str:
    text = "\n".join(map(mark_if_runnable, text.split("\n")))
    return with_hidden_marks(text, places_to_mark(text))


def mark_if_runnable(line: str) -> str:
    if not _is_runnable(line):
        return line
    indent = len(line) - len(line.lstrip())
    return f"{line[:indent]}{OPENING_MARK}{line[indent:]}{CLOSING_MARK}"


def with_hidden_marks(text: str, places: list[int]) -> str:
    return HIDDEN_MARK.join(text[start:stop] for start, stop in zip([0, *places], [*places, None], strict=True))


def places_to_mark(text: str) -> list[int]:
    places, start = [], 0
    if len(text) > _LONGEST_USUAL_TEXT and len(ends := [word.end() for word in _openings(text)]) > _MOST_WEIGHED:
        return ends  # marking them all is as safe, and keeps the cost of a strange text down
    for paragraph in text.split("\n\n"):
        stop = start + len(paragraph)
        places += [start + place for place in _places_in(paragraph, text[stop : stop + _WIDEST_WRAP])]
        start = stop + 2
    return places


@lru_cache(maxsize=1024)  # most of our lines are the same in every mail
def _is_runnable(line: str) -> bool:
    return not line.startswith(OPENING_MARK) and isinstance(read_line(line), Action)


@lru_cache(maxsize=512)
def _places_in(paragraph: str, following: str) -> list[int]:
    """A client may run paragraphs together, too."""
    text = paragraph + following
    return [word.end() for word in _openings(paragraph) if _may_open_order(text, word.start())]


def _openings(text: str) -> list[re.Match[str]]:
    known = opening_words()
    words = _WORD.finditer(text)
    return [word for word in words if (word[0].lower() if word[0].isascii() else first_word(word[0])) in known]


def _may_open_order(text: str, start: int) -> bool:
    ahead = text[start : start + _LONGEST_REJOINED].replace("*", "").replace("_", "")  # bold is read too
    if text.endswith(OPENING_MARK, 0, start) or not may_be_order(" ".join(ahead.split())):
        return False
    front = _FRONT_BEFORE.search(" ".join(text[max(0, start - _WIDEST_WRAP) : start + 1].split())[:-1])
    return front is not None and _wraps_into_order(ahead, len(front[0]))


@lru_cache(maxsize=4096)
def _wraps_into_order(text: str, front: int) -> bool:
    for line in _first_lines(text, front):
        reading = read_line(line)
        if isinstance(reading, Action):
            return True
        if len(line) > _WIDEST_WRAP and not isinstance(reading, Mistake):
            return False
    return False


def _first_lines(text: str, front: int) -> Iterator[str]:
    """Each way in which a line that begins here could end: where ours did, or before a word that does not fit."""
    gaps = list(_BREAK.finditer(text))
    for gap, following in zip(gaps, [*gaps[1:], None], strict=True):
        if following is None or "\n" in gap[0] or front + following.start() > _NARROWEST_WRAP:
            yield text[: gap.start()]
