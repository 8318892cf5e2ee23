"""Yes or no to what another player has offered: a challenge, a new size, a stand-in or an ally."""

from collections.abc import Iterator

from parser.english.interpreter.meanings import Meaning, Text
from parser.english.interpreter.readers.agreement import agreements_in
from parser.english.interpreter.situation import Situation


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    """While a report or a question of ours waits for the writer too, their yes is to that."""
    me = situation.me
    if me is None or situation.answers_question or any(one.awaits(me.name) for one in situation.own_battles):
        return
    waiting = situation.campaign.proposals_for(me.name)
    answered = [proposal for proposal in waiting if proposal.id == situation.topic.seen]
    for agreement in agreements_in(text) if waiting else ():
        first, *others = (
            f"{'accept' if agreement.agrees else 'decline'} offer {one.id}" for one in answered or waiting
        )
        is_doubtful = agreement.is_doubtful or not answered or bool(text.every("node", "hex"))
        yield Meaning(first, agreement.clauses, "offer", agreement.support, is_doubtful, others)
