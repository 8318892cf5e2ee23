"""Frames: the orders that are known by a cue, and filled in from the words around it. Their files explain them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from parser.english.interpreter.lexicon import Phrase, Phrases, listed, phrases_in, read_vocabulary

_FILES_OF_FRAMES = ("player_frames", "referee_frames", "enquiry_frames")


@dataclass(frozen=True)
class Frame:
    title: str  # of the order
    gives: str
    cues: Phrases[bool]  # whether each is plain enough to act on
    hints: tuple[tuple[Phrases[bool], ...], ...]  # each has parts, which may stand apart and in any order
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
            Phrases({cue: key == "plain" for key in ("asks", "plain") for cue in _cues_in(entry.get(key, ""))}),
            tuple(tuple(map(_part, hint.split("&"))) for hint in entry.get("hints", "").split(",") if hint.strip()),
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
    hinted = (word for frame in frames() for hint in frame.hints for part in hint for word in part.words)
    return frozenset(word for frame in frames() for word in frame.cues.words).union(hinted)


@cache
def _groups() -> dict[str, str]:
    return read_vocabulary("cue_groups")


def _cues_in(entries: str) -> Iterator[Phrase]:
    for entry in entries.split(","):
        if group := re.search(r"<(\w+)>", entry):
            for words in _groups()[group[1]].split(","):
                yield from _cues_in(entry.replace(group[0], words, 1))
        else:
            yield from phrases_in(entry)


def _part(entry: str) -> Phrases[bool]:
    return Phrases(dict.fromkeys(_cues_in(entry), False))
