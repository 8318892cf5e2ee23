"""Saying that a hex turn's orders are complete, or that there are none."""

from collections.abc import Iterator

from engine.hex.state import HexGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import Meaning, Support, Text, is_loose
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_READY = listed("ready idle this_turn orders pending yes fleet force everything not status")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    game = situation.campaign.game
    if situation.me is None or not isinstance(game, HexGame) or game.step not in ("orders", "reinforce"):
        return
    for clause in text.clauses:
        if clause.affirmed("unready"):
            yield Meaning("unready", [clause], "ready", is_doubtful=is_loose([clause], "unready", *_READY))
        elif words := _words(clause, has_other_orders=bool(text.every("hex"))):
            yield from _ready(clause, words)


def _words(clause: Clause, *, has_other_orders: bool) -> list[Term]:
    """ "The rest will hold", beside an attack, does not say that nothing more is to come."""
    idle = [] if has_other_orders and clause.has("the_rest", "force") else clause.affirmed("idle")
    return [term for term in clause.affirmed("ready") if not clause.is_future(term)] or idle


def _ready(clause: Clause, words: list[Term]) -> Iterator[Meaning]:
    is_last_word = words[-1] is clause.terms[-1] and words[-1].text in ("ready", "done") and clause.has("hex")
    strays = clause.strays(*_READY)
    is_of_another_thing = any(not term.senses for term in clause.before(words[0])[-2:] + clause.after(words[-1])[:3])
    is_own_clause = len(strays) <= 1 and not clause.has("hex", "date") and not is_of_another_thing
    if (is_last_word or is_own_clause) and not clause.is_of_someone_else(words[0]):
        is_plain = any(word.text.startswith("ready") or " " in word.text for word in words) or len(clause.terms) > 1
        support: Support = "plain" if is_plain else "bare"
        is_doubtful = clause.is_hedged or (bool(strays) and not is_last_word)
        yield Meaning("ready", [clause], "ready", support, is_doubtful, reads=("hex", "number"))
