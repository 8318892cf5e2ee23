"""The vocabulary, from its files. They hold every word that the interpreter knows."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Phrase = tuple[str, ...]

_FILES_OF_SENSES = ("function_words", "battles", "maps", "people")


class Phrases(Generic[T]):
    """Finds the longest of its phrases that begins at a word."""

    def __init__(self, meanings: Mapping[Phrase, T]) -> None:
        self._meanings = meanings
        self._longest: dict[str, int] = {}
        for phrase in meanings:
            self._longest[phrase[0]] = max(len(phrase), self._longest.get(phrase[0], 0))
        self.words = frozenset(word for phrase in meanings for word in phrase)

    def at(self, words: Sequence[str], start: int) -> tuple[int, T] | None:
        for length in range(min(self._longest.get(words[start], 0), len(words) - start), 0, -1):
            if (meaning := self._meanings.get(tuple(words[start : start + length]))) is not None:
                return length, meaning
        return None


def read_vocabulary(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "vocabulary" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def spelling() -> dict[str, Any]:
    return read_vocabulary("spelling")


@cache
def senses() -> Phrases[frozenset[str]]:
    found: dict[Phrase, set[str]] = defaultdict(set)
    for name in _FILES_OF_SENSES:
        for sense, entries in read_vocabulary(name).items():
            for phrase in phrases_in(entries):
                found[phrase].add(sense)
    return Phrases({phrase: frozenset(of_it) for phrase, of_it in found.items()})


def phrases_in(entries: str) -> Iterator[Phrase]:
    return (phrase for entry in entries.split(",") for phrase in _phrases(entry))


def _phrases(entry: str) -> Iterator[Phrase]:
    slots = [
        [*(form for word in slot.removesuffix("?").split("/") for form in _forms(word)), *[""] * slot.endswith("?")]
        for slot in entry.split()
    ]
    return filter(None, (tuple(filter(None, words)) for words in product(*slots)))


def _forms(word: str) -> list[str]:
    if not word.endswith("+"):
        return [word]
    verb = word[:-1]
    stem = verb.removesuffix("e")
    stems = [stem, stem + stem[-1]]  # "drop" doubles its last letter; a form that is no word does no harm
    return [verb, f"{verb}s", f"{stem}es", *(stem + ending for stem in stems for ending in ("ed", "ing"))]


def listed(senses: str) -> tuple[str, ...]:
    return tuple(senses.split())
