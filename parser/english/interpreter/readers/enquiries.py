"""Asking how things stand. An answer changes nothing, so these are read generously and never asked about."""

from collections.abc import Iterator

from engine.core.options import spell_name
from engine.node.state import NodeGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, armies_in
from parser.english.interpreter.situation import Situation

_ORDERS = ("pending", "standings", "map", "roster", "status", "rules", "history", "digest", "help")
_ASKING = ("show", "asking", "permission", "request")
_DETAILS = (
    *_ORDERS,
    *_ASKING,
    "campaign",
    "game",
    "army",
    "named_force",
    "ap",
    "vp",
    "points",
    "force",
    "supposing",
    "orders",
    "step",
    "arranging",
)


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    for clause in text.clauses:
        for order in _ORDERS:
            if any(_is_asked_for(clause, term.text) and not clause.denies(term) for term in clause.every(order)):
                yield from (Meaning(one, [clause], one) for one in _orders(order, clause, situation))
                break
        else:
            if _asks_how_things_stand(clause) and situation.me and not clause.is_signature:
                yield Meaning("status", [clause], "status")


def _asks_how_things_stand(clause: Clause) -> bool:
    """Where or when, of the writer's own forces or game."""
    is_asking = clause.ending == "?" or clause.has("show") or clause.terms[0].means("asking")
    words = {word for term in clause.terms for word in term.text.split()}
    is_own = clause.has("named_force", "force", "fleet", "game", "orders", "ap") and not clause.has(
        "supposing", "permission"
    )
    return is_asking and is_own and bool(words & {"where", "when", "date", "long", "many"})


def _is_asked_for(clause: Clause, words: str) -> bool:
    is_question_itself = words.startswith(("wh", "how", "until when", "by when"))
    if (
        clause.has("drop", "ready", "more_time", "idiom", "unfollow", "follow") and not is_question_itself
    ) or clause.is_signature:
        return False
    if clause.has("future", "later") and not is_question_itself:
        return False
    is_asking = clause.has(*_ASKING) or clause.ending == "?" or clause.is_polite
    strays = len(clause.strays(*_DETAILS))
    return (is_question_itself and strays <= 5) or (is_asking and strays <= 3) or len(clause.strays("campaign")) == 1


def _orders(order: str, clause: Clause, situation: Situation) -> list[str]:
    game = situation.campaign.game
    if order == "pending" and not (situation.me and situation.options.of("pending")):
        return ["status"]
    if order != "roster":
        return [order] if situation.options.of(order) else []
    if not isinstance(game, NodeGame):
        return []
    named = [name for term in clause.every("named_force") for name in term.value]
    armies = armies_in(clause.every("army"), situation)
    if clause.has("them") and not named and not armies and situation.me:
        armies = [battle.opponent_of(situation.me.name) for battle in situation.own_battles]
    forces = named or [force.name for army in armies for force in game.forces_of(army)]
    return [f"roster {spell_name(force)}" for force in forces] or ["roster"] * (situation.me is not None)
