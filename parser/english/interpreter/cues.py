"""Finding a frame's cue in a clause. Cues are matched word by word, so they never change how terms are cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, zip_longest
from typing import NamedTuple

from engine.core.colours import colour_names
from engine.core.orders.settings import settable
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.frames import Frame, cue_words
from parser.english.interpreter.lexicon import Phrases, listed, senses, spelling
from parser.english.interpreter.meanings import Text
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term
from parser.english.interpreter.words import Word, words_of

CUE = "cue"
_KINDS = {
    "army": "ARMY",
    "named_force": "FORCE",
    "named_fleet": "FORCE",
    "battle_number": "BATTLE",
    **{sense: sense.upper() for sense in listed("node hex date days number address colour setting")},
}
_NAMES = ("army", "named_force", "named_fleet", "node", "hex")
_IN_A_FRAGMENT = (*_KINDS, "points", "until", "correction", "amounting")


class _Word(NamedTuple):
    text: str  # for a name or an amount, its kind in capitals
    alone: Term  # what it is without the rest of its term
    term: Term


@dataclass(frozen=True)
class Cued:
    """A passage with a cue in it."""

    clauses: list[Clause]
    whole: Clause  # all of them as one. The cue's words have no sense but CUE, and its names keep theirs
    cue: list[Term]
    is_plain: bool


@dataclass(frozen=True)
class Passage:
    """A clause, with those beside it that only give more names and amounts: "Pair Ann / and Bob"."""

    clauses: list[Clause]
    words: list[_Word]
    is_as_typed: bool = True  # or else its pronouns stand for the names before them

    @cached_property
    def _texts(self) -> list[str]:
        return [word.text for word in self.words]

    def cued_by(self, frame: Frame) -> Cued | None:
        found = list(self._matches(frame.cues))
        if not found:
            return None
        places, is_plain = max(found, key=lambda one: len(one[0]))
        return self._cued(places, is_plain=is_plain and self.is_as_typed)

    def hinted_by(self, frame: Frame) -> Cued | None:
        hints = (hint for hint in frame.hints if not any(part.words.isdisjoint(self._texts) for part in hint))
        found = [places for hint in hints if (places := self._places_of(hint))]
        return self._cued(max(found, key=len), is_plain=False) if found else None

    def _matches(self, phrases: Phrases[bool]) -> Iterator[tuple[range, bool]]:
        for start, text in enumerate(self._texts):
            if text in phrases.words and (match := phrases.at(self._texts, start)):
                yield range(start, start + match[0]), match[1]

    def _places_of(self, hint: Sequence[Phrases[bool]]) -> list[int]:
        """Empty unless each part has words of its own."""
        places: set[int] = set()
        for part in hint:
            free = [span for span, _ in self._matches(part) if places.isdisjoint(span)]
            if not free:
                return []
            longest = max(free, key=len)
            places.update(longest)
        return sorted(places)

    def _cued(self, places: Sequence[int], *, is_plain: bool) -> Cued:
        said = {place: self.words[place] for place in places}
        cue = {
            place: word.term if word.text.isupper() else replace(word.alone, senses=frozenset({CUE}))
            for place, word in said.items()
        }
        broken = {word.term for word in said.values()}
        rest = [word.alone if word.term in broken else word.term for word in self.words]
        terms = list(dict.fromkeys(cue.get(place, term) for place, term in enumerate(rest)))
        whole = replace(self.clauses[0], terms=terms, ending=self.clauses[-1].ending)
        return Cued(self.clauses, whole, list(cue.values()), is_plain)


def passages_in(text: Text, situation: Situation) -> list[Passage]:
    groups: list[list[Clause]] = []
    for clause in (one for one in text.clauses if not one.is_signature):
        is_amount = _is_fragment(clause) and not clause.has(*_NAMES, "me", "address")  # "I challenge Bob. 750 points"
        last = groups[-1] if groups and (groups[-1][-1].sentence == clause.sentence or is_amount) else []
        is_hyphenated = bool(last) and text.typed[last[-1].end : clause.start] == "-"
        if last and (is_hyphenated or _is_fragment(clause) or all(map(_is_fragment, last))):
            last.append(clause)
        else:
            groups.append([clause])
    values = _other_values(situation)
    typed = (
        [word for clause in group for term in clause.terms for word in _words(term, text.typed)] for group in groups
    )
    return [
        Passage(group, list(_with_values(_without_articles(words), values)))
        for group, words in zip(groups, typed, strict=True)
    ]


def with_pronouns_named(passages: Sequence[Passage]) -> Iterator[Passage]:
    """Each passage in which a pronoun can stand for the last name of its kind: "Bob is ill. I'll cover for him"."""
    named: dict[str, Term] = {}
    for passage in passages:
        words, own = [], {word.text for word in passage.words}
        for word in passage.words:
            kinds = [kind for kind in _pronouns().get(word.text, ()) if kind in named and kind not in own]
            if kinds:
                term = replace(word.alone, senses=named[kinds[0]].senses, value=named[kinds[0]].value)
                own.add(kinds[0])
            words.append(_Word(kinds[0], term, term) if kinds else word)
        named |= {word.text: word.term for word in passage.words if word.text.isupper() and not word.term.means("me")}
        if words != passage.words:
            yield Passage(passage.clauses, words, is_as_typed=False)


def whole_sentences(passages: Sequence[Passage]) -> Iterator[Passage]:
    """Those of more than one passage."""
    for _, group in groupby(passages, lambda one: one.clauses[0].sentence):
        if len(parts := list(group)) > 1:
            yield Passage([c for one in parts for c in one.clauses], [word for one in parts for word in one.words])


@cache
def _pronouns() -> dict[str, list[str]]:
    return {word: kinds.split() for word, kinds in spelling()["pronouns"].items()}


def _without_articles(words: Sequence[_Word]) -> list[_Word]:
    """ "Shut the Deep Mines"."""
    pairs = zip_longest(words, words[1:])
    return [word for word, name in pairs if not (word.text == "the" and name and name.term.means(*_NAMES))]


def _is_fragment(clause: Clause) -> bool:
    is_an_order = clause.has("to") and clause.has("named_force", "named_fleet", "hex")  # "First Spear to Ford"
    return clause.has(*_KINDS, "me") and not is_an_order and not clause.strays(*_IN_A_FRAGMENT)


def _words(term: Term, typed: str) -> Iterator[_Word]:
    kind = next((kind for sense, kind in _KINDS.items() if term.means(sense)), None)
    if kind and not (kind == "NUMBER" and term.is_neutral):
        term = replace(term, senses=term.senses - {"later"})  # "tomorrow" is as good a date as any
        yield _Word(kind, term, term)
        return
    texts, spans = term.text.split(), words_of(typed[term.start : term.end])
    for place, text in enumerate(texts):
        span = spans[place] if len(spans) == len(texts) else Word(text, 0, term.end - term.start)
        known = senses().at([text], 0)
        alone = Term(text, known[1] if known else frozenset(), term.start + span.start, term.start + span.end)
        as_typed = span.text if span.text in cue_words() else text  # "battles" is no slip for "battle"
        yield _Word(as_typed, alone if texts[1:] else term, term)


def _other_values(situation: Situation) -> Phrases[tuple[str, str]]:
    """Colours and settings, which are no terms. A setting of one word, such as `open`, is too like any other word."""
    settings = settable(situation.campaign.setup) if situation.is_referee else {}
    return Phrases(
        {tuple(name.split()): ("colour", name) for name in colour_names(situation.campaign)}
        | {tuple(key.split("_")): ("setting", key) for key in settings if "_" in key}
    )


def _with_values(words: Sequence[_Word], values: Phrases[tuple[str, str]]) -> Iterator[_Word]:
    texts, place = [word.text for word in words], 0
    while place < len(words):
        length, (sense, value) = values.at(texts, place) or (1, ("", ""))
        term = Term(value, frozenset({sense}), words[place].alone.start, words[place + length - 1].alone.end, value)
        yield _Word(_KINDS[sense], term, term) if sense else words[place]
        place += length
