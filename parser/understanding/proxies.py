"""Lines that a referee writes for an army, as in "as Rust Host: we lost". Their words are read as its player's (C4)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import structs

from engine.core.ids import ArmyName
from engine.core.options import spell_name
from engine.rulesets import declaration_of
from parser.english.blocks import innermost
from parser.english.interpreter.clauses import Clause, clauses_of
from parser.english.interpreter.meanings import Meaning, Reader, Text, armies_in
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import terms_of
from parser.english.sentences import action_of

_OPENING = re.compile(r"(?im)^[^\w\n]{0,4}(?:\d{1,3}[.)] )?(?:as|on behalf of) (?!for |to )([^:\n]{1,200}):(.*)")
_MOST_READ = 10


@dataclass(frozen=True)
class ProxyLine:
    armies: list[ArmyName]  # more than one if the name fits several
    clauses: list[Clause]
    words: tuple[int, int]  # where those behind the colon start and stop


def proxy_lines(text: Text, situation: Situation) -> Iterator[ProxyLine]:
    for line in _OPENING.finditer(text.typed) if situation.is_referee else ():
        clauses = [one for one in text.clauses if line.start() <= one.start < line.end()]
        terms = [term for one in clauses for term in one.terms if line.start(1) <= term.start < line.end(1)]
        armies = armies_in([term for term in terms if term.means("army")], situation)
        if armies and all(term.means("army", "force") or term.is_neutral for term in terms):
            yield ProxyLine(armies, clauses, line.span(2))


def read_for_armies(lines: list[ProxyLine], text: Text, situation: Situation, read: Reader) -> Iterator[Meaning]:
    """Each is asked about, since its words are at second hand."""
    for line in (one for one in lines[:_MOST_READ] if len(one.armies) == 1):
        prefix, as_player = f"as {spell_name(line.armies[0])}: ", _as_player_of(line.armies[0], situation)
        words = Text(text.typed[: line.words[1]] + "\n", clauses_of(terms_of(text.typed, as_player, *line.words)))
        for meaning in read(words, as_player) if words.clauses else ():
            if all(_may_be_by_proxy(order) for order in (meaning.order, *meaning.others)):
                subject = meaning.subject and prefix + meaning.subject
                others = [prefix + order for order in meaning.others]
                yield Meaning(prefix + meaning.order, line.clauses, subject, "anchored", True, others)


def _as_player_of(army: ArmyName, situation: Situation) -> Situation:
    """Without the player's sealed orders, of which a referee must learn nothing (C3)."""
    campaign = structs.replace(situation.campaign, sealed=[one for one in situation.campaign.sealed if one.by_proxy])
    options = situation.options.on_behalf_of(army)
    return Situation(campaign, campaign.armies[army].player, options, situation.today, situation.people)


def _may_be_by_proxy(order: str) -> bool:
    action = None if "\n" in order else action_of(order)
    return action is not None and declaration_of(type(innermost(action))).may_be_by_proxy
