"""Words to terms: each name, amount or phrase of the vocabulary, with the senses that it may have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from parser.english.interpreter.lexicon import senses
from parser.english.interpreter.quantities import date_at, days_at, number_at
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.words import Word, without_slip, words_of

NEUTRAL = frozenset(
    {"filler", "courtesy", "greeting", "sign_off", "request", "conjunction", "determiner", "is", "mark"}
    | {"me", "them", "you", "referee", "to", "from", "with", "by", "future"}
)
"""Senses that can stand in any order without changing it."""

_HIGHEST_SCORE = 200
_Match = tuple[int, frozenset[str], Any]


@dataclass(frozen=True, eq=False)
class Term:
    text: str
    senses: frozenset[str]  # none for a word that we do not know
    start: int  # in the message
    end: int
    value: Any = None  # of an amount or a hex; of a name, everything that it fits
    is_capitalised: bool = False

    def means(self, *wanted: str) -> bool:
        return not self.senses.isdisjoint(wanted)

    @property
    def is_neutral(self) -> bool:
        return not self.senses.isdisjoint(NEUTRAL)


def terms_of(text: str, situation: Situation, start: int = 0, end: int | None = None) -> list[Term]:
    words = [Word(w.text, w.start + start, w.end + start) for w in words_of(text[start:end])]
    words = list(_rejoined(_without_hyphens(words), situation))
    texts = [without_slip(word.text, situation.names.words) for word in words]
    terms, place = [], 0
    while place < len(words):
        is_capitalised = text[words[place].start].isupper()
        matches = _matches(texts, place, situation, is_capitalised=is_capitalised)
        length, of_it, value = max(matches, key=lambda match: match[0])
        if length > 1 and not of_it & {"node", "army", "named_force"}:
            length, of_it, value = _short_of_a_name(texts, place, (length, of_it, value), situation)
        said = " ".join(texts[place : place + length])
        terms.append(Term(said, of_it, words[place].start, words[place + length - 1].end, value, is_capitalised))
        place += length
    return terms


def _without_hyphens(words: list[Word]) -> list[Word]:
    """The hyphen of "un-ready" or "no-show" ends no clause."""
    inside = {
        mark
        for first, mark, second in zip(words, words[1:], words[2:], strict=False)
        if mark.text == "-" and second.start - first.end == 1
        if first.text == "not" or ((phrase := senses().at([first.text, second.text], 0)) and phrase[0] == 2)
    }
    return [word for word in words if word not in inside]


def _rejoined(words: list[Word], situation: Situation) -> Iterator[Word]:
    """Dictation writes "south fall"."""
    place = 0
    while place < len(words):
        pair = words[place : place + 2]
        is_split = len(pair) == 2 and pair[0].text.isalpha() and pair[0].text + pair[1].text in situation.names.words
        yield Word(pair[0].text + pair[1].text, pair[0].start, pair[1].end) if is_split else pair[0]
        place += 1 + is_split


def _matches(words: Sequence[str], start: int, situation: Situation, *, is_capitalised: bool) -> Iterator[_Match]:
    """Of two that are as long, the first counts."""
    phrase, name = senses().at(words, start), situation.names.at(words, start)
    if name and not (name[1].is_personal and phrase and phrase[0] >= name[0] and not is_capitalised):  # Will, Mark
        yield (
            name[0],
            name[1].senses | (phrase[1] & NEUTRAL if phrase and phrase[0] == name[0] else frozenset()),
            name[1].values,
        )
    yield from _amounts(words, start, situation, phrase[1] if phrase and phrase[0] == 1 else frozenset())
    if phrase:
        length, of_it = phrase
        yield length, of_it | ({"filler"} if _are_neutral(words[start : start + length]) else set()), None
    word = words[start]
    if word.endswith("ly") and len(word) > 5 and not is_capitalised:  # an adverb that matters is in the vocabulary
        yield 1, frozenset({"filler"}), word
    yield 1, frozenset({"address"} if "@" in word[1:] else () if word[0].isalnum() else {"mark"}), word


def _are_neutral(words: Sequence[str]) -> bool:
    return len(words) > 1 and all((one := senses().at([word], 0)) and one[1] & NEUTRAL for word in words)


def _short_of_a_name(words: Sequence[str], start: int, match: _Match, situation: Situation) -> _Match:
    """A phrase may not take the first word of a name, as "take back" would from "take Back Lane"."""
    for inner in range(1, match[0]):
        if (name := situation.names.at(words, start + inner)) and inner + name[0] > match[0]:
            shorter = senses().at(words[: start + inner], start)
            return (shorter[0], shorter[1], None) if shorter else (1, frozenset(), words[start])
    return match


def _amounts(words: Sequence[str], start: int, situation: Situation, also: frozenset[str]) -> Iterator[_Match]:
    word = words[start]
    rest = start + 1 + (words[start + 1 : start + 2] in (["#"], ["no"], ["number"]))
    following = number_at(words, rest) if rest < len(words) else None
    if (
        following
        and not days_at(words, rest)
        and word in ("battle", "#", "turn", "round", "order", "entry")
        and following[1] < 200
    ):
        sense = {"battle": "battle_number", "#": "battle_number", "order": "order_number", "entry": "entry_number"}
        yield rest - start + following[0], frozenset({sense.get(word, "game")}), following[1]
    if board := situation.board:
        if word.upper() in board.places or (re.fullmatch(r"[a-z]\d\d?", word) and word not in senses().words):
            yield 1, frozenset({"hex"}), word.upper()
        elif following and word not in "ai" and (name := f"{word.upper()}{following[1]}") in board.places:
            yield 1 + following[0], frozenset({"hex"}), name
    if day := date_at(words, start, situation.today):
        yield day[0], (also if day[0] == 1 else frozenset()) | {"date"}, day[1]
    if days := days_at(words, start):
        yield days[0], frozenset({"days"}), days[1]
    if number := number_at(words, start):
        yield from _number_or_score(words, start, number, situation, also)


def _number_or_score(
    words: Sequence[str], start: int, number: tuple[int, int], situation: Situation, also: frozenset[str]
) -> Iterator[_Match]:
    length, value = number
    behind = start + length
    joint = behind + (words[behind : behind + 1] == ["points"])
    is_joined = joint + 1 < len(words) and words[joint] in ("-", ":", "to", "against", ";")
    other = number_at(words, joint + 1) if is_joined and not date_at(words, joint + 1, situation.today) else None
    if other and max(value, other[1]) < _HIGHEST_SCORE:
        yield joint + 1 + other[0] - start, frozenset({"score"}), (value, other[1])
    if words[start] == "two" and behind < len(words) and _is_place(words, behind, situation):  # dictated
        yield 1, frozenset({"to"}), None
    yield length, (also if length == 1 else frozenset()) | {"number"}, value


def _is_place(words: Sequence[str], start: int, situation: Situation) -> bool:
    start += words[start] == "the" and start + 1 < len(words)
    name = situation.names.at(words, start)
    if name is not None:
        return "node" in name[1].senses
    return any("hex" in of_it for _, of_it, _ in _amounts(words[start : start + 2], 0, situation, frozenset()))
