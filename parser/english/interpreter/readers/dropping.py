"""Taking sealed orders back."""

from collections.abc import Iterator

from engine.core.orders.sealed import sealed_by
from engine.core.state import Sealed
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import Meaning, Text, is_loose
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_SEALED_AS = {"attack": "Attack", "land": "Land", "reinforce": "Reinforce", "split": "Split", "fleet": "Move"}
_DROPPING = (*_SEALED_AS, *listed("drop orders pending everything order_number hex move this_turn correction number"))


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    own = sealed_by(situation.campaign, situation.me.name) if situation.me and not situation.answers_question else []
    for clause in text.clauses if own else ():
        verbs = clause.affirmed("drop")
        if not verbs or len(clause.strays(*_DROPPING)) > 3 or _is_landing(clause, verbs[0]):
            continue
        named = _named(clause, verbs, own)
        is_all = clause.has("everything") or any(term.text.endswith("orders") for term in clause.terms)
        is_first = not any(term.start < clause.start for term in text.every("hex", "node"))
        if named or is_all or (is_first and (clause.has("orders") or verbs[0].means("retraction"))):
            singly = [f"drop order {one.number}" for one in reversed(named or own)]
            first, *others = ["drop all orders"] if is_all and not named else singly
            is_doubtful = is_loose([clause], *_DROPPING, spare=1) or bool(others) or not (named or is_all)
            yield Meaning(first, [clause], first, "explicit", is_doubtful, others)


def _is_landing(clause: Clause, verb: Term) -> bool:
    """ "Drop 2000 on F6"."""
    return verb.means("land") and clause.has("number", "hex") and not clause.has("attack", "orders")


def _named(clause: Clause, verbs: list[Term], own: list[Sealed]) -> list[Sealed]:
    """By its number, by its kind, or else by a hex."""
    numbers, hexes = ({term.value for term in clause.every(sense)} for sense in ("order_number", "hex"))
    kinds = {tag for sense, tag in _SEALED_AS.items() if any(term not in verbs for term in clause.every(sense))}
    by_hex = [] if kinds else [one for one in own if hexes & set(map(str, one.action.values()))]
    return [one for one in own if one.number in numbers or one.action["type"] in kinds] or by_hex
