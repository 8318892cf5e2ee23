"""What a reader finds in some clauses, and the parts that several readers share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from engine.core.ids import ArmyName
from engine.core.state import Battle
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

Support = Literal["bare", "plain", "anchored", "explicit"]
"""How much a reading rests on: a word such as "yes", a sentence such as "I won", one with a name or a score in it too,
or one that could be about nothing but this map."""

_CHANGES_AN_ORDER = listed(
    "number hex node army named_force date days not later elsewhere correction retraction wrong unplayed idiom relation"
)


@dataclass
class Meaning:
    order: str  # in exact words
    clauses: list[Clause]
    subject: str = ""  # two meanings with one subject are the writer in two minds
    support: Support = "plain"
    is_doubtful: bool = False
    others: list[str] = field(default_factory=list)  # orders that fit as well, such as for another battle
    reads: tuple[str, ...] = ()  # senses of which none should be left over in the message
    owns_clauses: bool = False  # they are its text, and no other order is to be read in them


@dataclass(frozen=True)
class Text:
    """A message as the readers see it."""

    typed: str
    clauses: list[Clause]

    def every(self, *senses: str) -> list[Term]:
        return [term for clause in self.clauses for term in clause.every(*senses)]

    def of(self, clauses: Sequence[Clause]) -> str:
        return " ".join(self.typed[clauses[0].start : clauses[-1].end].split())


Reader = Callable[[Text, Situation], Iterable[Meaning]]


def is_loose(clauses: Iterable[Clause], *expected: str, spare: int = 0) -> bool:
    """Whether the clauses hold what the reading does not explain. Some words may be spare, as mere colour."""
    clauses = list(clauses)
    strays = [term for clause in clauses for term in clause.strays(*expected)]
    is_changed = any(term.means(*_CHANGES_AN_ORDER) and not term.means("harmless") for term in strays)
    is_conditional = any(term.means("caution", "until", "asking") and not term.means("harmless") for term in strays)
    return is_changed or is_conditional or len(strays) > spare or any(clause.is_hedged for clause in clauses)


def armies_in(terms: Iterable[Term], situation: Situation) -> list[ArmyName]:
    names = (name for term in terms if term.means("army", "named_force", "named_fleet") for name in term.value)
    return list(dict.fromkeys(filter(None, map(situation.army_with, names))))


def battles_meant(text: Text, situation: Situation, battles: Sequence[Battle]) -> list[Battle]:
    """By its number, by the message that is answered, or by its place or its armies."""
    numbers = [term.value for term in text.every("battle_number")]
    if numbers or situation.topic.battle:
        return [battle for battle in battles if battle.id in (numbers or [situation.topic.battle])]
    places = {name for term in text.every("node") for name in term.value} | {term.value for term in text.every("hex")}
    others = set(armies_in([term for term in text.every("army", "named_force") if not term.means("me")], situation))
    named = [battle for battle in battles if battle.place in places or others & set(battle.armies)]
    return named or list(battles)


def for_each_battle(battles: Sequence[Battle], read: Callable[[Battle], list[Meaning]]) -> list[Meaning]:
    """Where several battles fit, the writer is to choose."""
    readings = [meanings for battle in battles[:9] if (meanings := read(battle))]
    for meaning in readings[0] if len(readings) > 1 else ():
        meaning.is_doubtful = True
        if len(readings[0]) == 1:
            meaning.others = [other[0].order for other in readings[1:]]
    return readings[0] if readings else []


def with_fragments(text: Text, verbs: Sequence[str], values: Sequence[str], also: Sequence[str]) -> list[list[Clause]]:
    """Each clause with one of the verbs, and with the clauses beside it that only give more of its values.

    So "Attack H7, from G7, 400 points" is one group, and so is a form with a label on each line.
    """
    groups: list[list[Clause]] = []
    is_open = False
    for clause in text.clauses:
        is_fragment = not clause.has(*verbs) and not clause.strays(*values, *also)
        if is_open and is_fragment and not clause.is_signature:
            groups[-1] += [clause] if clause.has(*values, "correction", "not") else []
        elif (
            is_open
            and not any(one.has(*verbs) or one.strays(*values, *also) for one in groups[-1])
            and not clause.strays(*verbs, *values, *also)
        ):
            groups[-1].append(clause)
        elif is_open := clause.has(*verbs, *values):
            groups.append([clause])
    return groups


def corrected(group: Sequence[Clause], sense: str) -> tuple[list[Term], bool]:
    """The values of a kind, less those that are denied or taken back, and whether any was: "1300, sorry, 1100"."""
    kept: list[Term] = []
    is_changed = is_correcting = False
    for clause in group:
        for term in clause.terms:
            if term.means(sense) and clause.denies(term) and not is_correcting:
                is_changed = True
            elif term.means(sense):
                if is_correcting and kept:
                    kept.pop()
                    is_changed = True
                kept.append(term)
                is_correcting = False
            elif term.means("correction"):
                is_correcting = True
            elif term.means("hex", "number", "node"):
                is_correcting = False
    return kept, is_changed


def term_before(group: Sequence[Clause], term: Term) -> Term | None:
    """The word that gives a value its part, such as "from". Articles and the like are passed over."""
    terms = [one for clause in group for one in clause.terms]
    earlier = reversed(terms[: terms.index(term)])
    skipped = ("determiner", "place_word", "force", "mark", "them", "third_party")
    return next((one for one in earlier if one.means("to", "from", "via") or not one.means(*skipped)), None)
