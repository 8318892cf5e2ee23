"""Signatures that nothing marks. Their links and titles can read as orders: "Resume", "Map", "Team Leader".

The sign-off and the name stay typed, and so does a postscript.
"""

import re

from parser.mail.model import Line
from parser.mail.text import Row
from parser.mail.vocabulary import SIGN_OFF

_MOST_LINES = 40  # at the end of what was typed
_LONGEST_LINE = 200
_LONGEST_NAME_WORDS = 4
_URL = re.compile(r"https?://|\bwww\.")
# How a text part gives a link: its words, then its address in brackets, which may have wrapped onto the next line.
_LINK = re.compile(r"[A-Z][^\s<\[(]*(?: [^\s<\[(]+){0,2} ?[<\[(]https?://")
_BLOCK_END = re.compile(r"\W*end\b(?: of)?(?: (?!turn|campaign)\w+)?\W*", re.IGNORECASE)
_STATEMENT = re.compile(r"(?:I|We|P\.? ?S)\b|.*\d")


def mark_signature(lines: list[Line], rows: list[Row], sender_name: str) -> None:
    """`lines` are those of `rows`, place for place. A letter inside `say` … `end` keeps its own signature."""
    typed = [place for place, line in enumerate(lines) if line.role == "typed" and line.text]
    found = [place for place in typed if rows[place].link == "whole"]
    last = typed[-_MOST_LINES:]
    found += [place for place in last if _is_link(lines, place)]
    found += [place for place in _under_name(lines, last, sender_name) if _is_detail(_start(lines[place]), rows[place])]
    if found:
        block_end = max((place for place in last if _BLOCK_END.fullmatch(_start(lines[place]))), default=-1)
        for place in found:
            if place > block_end:
                lines[place] = Line(lines[place].text, "signature")


def _start(line: Line) -> str:
    return line.text[:_LONGEST_LINE].strip()


def _is_link(lines: list[Line], place: int) -> bool:
    text = lines[place].text
    if place + 1 < len(lines) and lines[place + 1].text.startswith(("<http", "[http")):
        text += lines[place + 1].text
    return "://" in text and _LINK.match(text) is not None and not _STATEMENT.match(text.partition("://")[0])


def _under_name(lines: list[Line], places: list[int], sender_name: str) -> list[int]:
    """The first line is never the closing: "Thanks Dave" opens a mail as often as it closes one."""
    first_name = sender_name.partition(" ")[0].casefold()
    for index in range(1, len(places) - 1):
        is_under_sign_off = index > 1 and SIGN_OFF.fullmatch(_start(lines[places[index - 1]])) is not None
        if _is_name(_start(lines[places[index]]), first_name, is_under_sign_off=is_under_sign_off):
            return places[index + 1 :]
    return []


def _is_name(text: str, first_name: str, *, is_under_sign_off: bool) -> bool:
    if not is_under_sign_off and not (first_name and first_name in text.casefold()):
        return False
    sign_off = SIGN_OFF.match(text)
    words = text[sign_off.end() if sign_off else 0 :].strip("-–—~*,.! ").split()
    if not 0 < len(words) <= _LONGEST_NAME_WORDS:
        return False
    is_capitalised = not any(word[0].islower() or word[0].isdigit() for word in (words[0], words[-1]))
    is_senders = words[0].casefold() == first_name
    return (is_senders and len(words) == 1) or (is_capitalised and (is_senders or is_under_sign_off))


def _is_detail(text: str, row: Row) -> bool:
    if row.link or _URL.search(text):
        return True
    words = text.strip("*_•·| ").split()
    if not words or not words[0][0].isupper() or _STATEMENT.match(text):
        return False
    return len(words) <= 2 or (len(words) <= _LONGEST_NAME_WORDS and text.istitle())
