"""Yes or no to what another player has offered: a challenge, a new size, a stand-in or an ally."""

from collections.abc import Iterator

from engine.core.options import spell_name
from engine.core.state import Terms
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import Meaning, Text
from parser.english.interpreter.readers.agreement import agreements_in
from parser.english.interpreter.situation import Situation

_OF_A_SIZE = listed("number points game yes no not correction permission arranging supposing")
_LEAST_SIZE, _SIZE_STEP = 100, 25


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    """While a report or a question of ours waits for the writer too, their yes is to that."""
    me = situation.me
    if me is None or situation.answers_question or any(one.awaits(me.name) for one in situation.own_battles):
        return
    waiting = situation.campaign.proposals_for(me.name)
    answered = [proposal for proposal in waiting if proposal.id == situation.topic.seen]
    if counters := [meaning for proposal in answered for meaning in _other_size(text, proposal.terms)]:
        yield from counters
        return
    for agreement in agreements_in(text) if waiting else ():
        first, *others = (
            f"{'accept' if agreement.agrees else 'decline'} offer {one.id}" for one in answered or waiting
        )
        is_doubtful = agreement.is_doubtful or not answered or bool(text.every("node", "hex"))
        yield Meaning(first, agreement.clauses, "offer", agreement.support, is_doubtful, others)


def _other_size(text: Text, terms: Terms) -> Iterator[Meaning]:
    """ "Yes, but at 750" and "How about 500?" challenge in return."""
    sizes = [
        term.value
        for clause in text.clauses
        for term in clause.every("number")
        if term.value >= _LEAST_SIZE and term.value != terms.points and not clause.denies(term)
        if not (clause.is_signature or clause.has("date") or term.value % _SIZE_STEP)
        and len(clause.strays(*_OF_A_SIZE)) <= 1
    ]
    if sizes and terms.change == "challenge" and not text.every("node", "hex"):
        order = f"challenge {spell_name(terms.army)} at {sizes[-1]}"
        yield Meaning(order, text.clauses, "offer", "anchored", is_doubtful=True)
