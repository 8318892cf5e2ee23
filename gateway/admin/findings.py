"""What the doctor has to say about one thing."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAULT"]  # a note is worth a look, but stops nothing
    topic: str
    words: str  # of a note or a fault, they say how to mend it


def printable(words: str) -> str:
    """What a stranger or another's server wrote may not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in words)
