"""Text to words in one spelling, each with its place in the text."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.core.names import fold
from parser.english.interpreter.lexicon import Phrase, senses, spelling

_WORD = re.compile(
    r"""[\w.+'=#-]{1,64}@[\w-]+(?:\.[\w-]+)+ | \d{4}-\d\d-\d\d | \d\d?[:.]\d\d ?[ap]m\b
      | \d{1,3}(?:[,.]\d{3})+(?!\d) | \d+[.,]\d+(?=\ ?k\b) | \d+(?:st|nd|rd|th)\b | \d+
      | [^\W\d_]{1,2}\d{1,3}\b | [^\W\d_]+(?:['’][^\W\d_]+)* | [-=]+>|[>→➡] | :-?[()](?!\w) | \.{2,}|…
      | \n | [^\w\s]""",
    re.VERBOSE | re.IGNORECASE,
)
_SILENT = re.compile(r"[\"'“”‘’«»*_`~\ufe0f\U0001f3fb-\U0001f3ff]")
_SAME_AS = {"–": "-", "—": "-", "…": "...", "•": "-", "|": ";", "/": ";"}


class Word(NamedTuple):
    text: str
    start: int
    end: int


@cache
def _standard_forms() -> dict[str, list[str]]:
    forms = spelling()["stands_for"]
    return {other.strip(): standard.split() for standard, others in forms.items() for other in others.split(",")}


def words_of(text: str) -> list[Word]:
    words = []
    for found in _WORD.finditer(text):
        standard, (start, end) = _standard(found[0]), found.span()
        if standard[1:] == ["'s"]:
            words += [Word(standard[0], start, end - 2), Word("'s", end - 2, end)]
        else:
            words += [Word(word, start, end) for word in standard]
    return words


@lru_cache(maxsize=8192)
def _standard(typed: str) -> list[str]:
    if _SILENT.fullmatch(typed):
        return []
    if typed.endswith((">", "→", "➡")):
        return ["->"]
    word = fold(typed) if typed[0].isalnum() else _SAME_AS.get(typed, "..." if typed.startswith("..") else typed)
    if word in _standard_forms():
        return _standard_forms()[word]
    return [word[:-2], "'s"] if word.endswith("'s") else [word.replace(":-", ":")]


@lru_cache(maxsize=4096)
def phrase_of(name: str) -> Phrase:
    return tuple(word.text for word in words_of(name))


@cache
def _slips(kind: str) -> frozenset[str]:
    return frozenset(spelling()["slips"][kind].split())


def without_slip(word: str, name_words: Collection[str]) -> str:
    """The one word of a name or an order that this is a slip for, or else the word itself."""
    if len(word) < 4 or not word.isalpha() or word in name_words or word in senses().words or word in _slips("never"):
        return word
    for candidates in (name_words, _slips("forgiven")):
        near = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=2 if len(word) > 7 else 1)
        meant = [one for one, _, _ in near if _is_slip_for(word, one, is_name=candidates is name_words)]
        if len(meant) == 1:
            return meant[0]
    return word


def _is_slip_for(typed: str, meant: str, *, is_name: bool) -> bool:
    """A short word is one letter from too many others, so there only two letters may have changed places."""
    return sorted(typed) == sorted(meant) or (typed[0] == meant[0] and len(meant) >= (5 if is_name else 6))
