"""Keeping our own mail free of lines that are orders as they stand. `echoes` deals with those that wrapping makes."""

from functools import lru_cache

from engine.core.actions import Action
from parser.english.sentences import read_line
from parser.mail.model import HIDDEN_MARK
from parser.readings import CLOSING_MARK, OPENING_MARK


def disarm(text: str) -> str:
    """A hidden mark may have come in with words that a player copied from an old mail."""
    return "\n".join(map(_mark_if_runnable, text.replace(HIDDEN_MARK, "").split("\n")))


def _mark_if_runnable(line: str) -> str:
    if line.startswith(OPENING_MARK) or not _is_runnable(line):
        return line
    indent = len(line) - len(line.lstrip())
    return f"{line[:indent]}{OPENING_MARK}{line[indent:]}{CLOSING_MARK}"


@lru_cache(maxsize=1024)  # most of our lines are the same in every mail
def _is_runnable(line: str) -> bool:
    return isinstance(read_line(line), Action)
