"""Keeping our own mail free of runnable lines, however a client re-wraps or quotes it."""

import re
from functools import cache

from parser.orders.grammar import opening_words
from parser.orders.model import CLOSING_MARK, OPENING_MARK
from parser.orders.sentences import read_line
from parser.orders.tidying import BULLET, LEAD_IN

_NO_BREAK_SPACE = "\u00a0"


def disarm(text: str) -> str:
    """Tie each word that could open an order to the word before it, and mark any line that is one already."""
    return tie_openings("\n".join(map(_mark_if_runnable, text.split("\n"))))


def tie_openings(text: str) -> str:
    """The text keeps its length."""
    return _breaks_before_orders().sub(_tie, text)


def _mark_if_runnable(line: str) -> str:
    if _opens_like_an_order().match(line) and read_line(line) != "marked":
        indent = len(line) - len(line.lstrip())
        return f"{line[:indent]}{OPENING_MARK}{line[indent:]}{CLOSING_MARK}"
    return line


def _tie(found: re.Match[str]) -> str:
    return found[0].replace(" ", _NO_BREAK_SPACE)


@cache
def _opening() -> str:
    words = "|".join(sorted(word.replace("'", "['’]") for word in opening_words()))
    return rf"(?:{BULLET} {{0,3}})?(?:{LEAD_IN}[,.!]? ){{0,4}}(?:{words})(?![\w'’-])"


@cache
def _opens_like_an_order() -> re.Pattern[str]:
    return re.compile(rf"\s*{_opening()}", re.IGNORECASE)


@cache
def _breaks_before_orders() -> re.Pattern[str]:
    return re.compile(rf"(?<=\S) +(?={_opening()})", re.IGNORECASE)
