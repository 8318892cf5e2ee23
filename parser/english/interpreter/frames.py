"""Frames: the orders that are known by a cue, and filled in from the words around it. Their files explain them."""

from dataclasses import dataclass
from functools import cache

from parser.english.interpreter.lexicon import Phrases, listed, phrases_in, read_vocabulary

_FILES_OF_FRAMES = ("player_frames", "referee_frames", "enquiry_frames")


@dataclass(frozen=True)
class Frame:
    title: str  # of the order
    gives: str
    cues: Phrases[bool]  # whether each is plain enough to act on
    also: tuple[str, ...]
    unless: tuple[str, ...]
    is_offered: bool
    rules: str | None


@cache
def frames() -> list[Frame]:
    return [
        Frame(
            title,
            entry["gives"],
            Phrases({cue: key == "plain" for key in ("asks", "plain") for cue in phrases_in(entry.get(key, ""))}),
            listed(entry.get("also", "")),
            listed(entry.get("unless", "")),
            entry.get("offered", True),
            entry.get("rules"),
        )
        for name in _FILES_OF_FRAMES
        for title, entries in read_vocabulary(name).items()
        for entry in entries
    ]


@cache
def cue_words() -> frozenset[str]:
    return frozenset(word for frame in frames() for word in frame.cues.words)
