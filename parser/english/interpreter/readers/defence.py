"""The answer to an attack in a hex campaign: to stand, or to withdraw."""

from collections.abc import Iterator

from engine.core.options import Option
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import Meaning, Support, Text, corrected, is_loose, term_before, with_fragments
from parser.english.interpreter.situation import Situation

_LEAST_FORCE = 100  # a smaller number elsewhere in the message counts something else
_ANSWERING = listed("stand withdraw move hex number points everything force place_word correction army not game yes no")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    stands, retreats = situation.options.of("stand"), situation.options.of("withdraw")
    attacked = list(dict.fromkeys(str(option.fixed["hex"]) for option in (*stands, *retreats)))
    verbs, values = ("stand", "withdraw", "move"), ("hex", "number", "everything")
    for group in with_fragments(text, verbs, values, ("points", "correction", "force")) if attacked else ():
        (hexes, is_changed), (numbers, is_recounted) = corrected(group, "hex"), corrected(group, "number")
        refuges = [term.value for term in hexes if term.value not in attacked]
        stance = _stance(group, has_refuge=bool(refuges))
        if stance is None or sum(len(clause.strays(*_ANSWERING)) for clause in group) > (6 if hexes or numbers else 2):
            continue
        places = [term.value for term in hexes if term.value in attacked]
        places = places or [place for place in attacked if place == situation.topic.place] or attacked
        amounts = [
            term
            for term in numbers or text.every("number")
            if not term.is_neutral and (numbers or term.value >= _LEAST_FORCE)
        ]
        if stance == "stand":
            orders = [f"stand at {place}" + "".join(f" with {term.value}" for term in amounts[-1:]) for place in places]
        else:
            earlier = [
                one.value for one in text.every("hex") if one.start < group[0].start and one.value not in attacked
            ]
            orders = [order for place in places for order in _withdrawals(place, refuges or earlier, retreats)]
            is_changed |= bool(earlier) and not refuges
        is_doubtful = len(orders) > 1 or is_changed or is_recounted or (stance == "stand" and bool(refuges))
        is_doubtful |= is_loose(group, *_ANSWERING, spare=2 * bool(hexes or numbers))
        is_doubtful |= any(term.text.startswith("match") for clause in group for term in clause.terms)
        is_doubtful |= any(term.text == "it" for clause in group for term in clause.terms[:2]) and not hexes
        support: Support = "anchored" if hexes else "plain"
        for order in orders[:1]:
            yield Meaning(order, group, f"answer {places[0]}", support, is_doubtful, orders[1:], ("hex", "number"))


def _stance(group: list[Clause], *, has_refuge: bool) -> str | None:
    for clause in group:
        verbs = [term for term in clause.every("stand", "withdraw") if clause.asserts(term)]
        if verbs and (clause.is_of_someone_else(verbs[0]) or _is_a_thing(clause)):
            return None
        if verbs := [verb for verb in verbs if not clause.denies(verb)] or verbs:  # "Run rather than fight"
            is_retreat = verbs[-1].means("withdraw")
            if not clause.denies(verbs[-1]):
                return "withdraw" if is_retreat else "stand"
            # "No retreat!" stands, but "I would rather not go to F6" only rules one way out.
            is_clear = not has_refuge and (is_retreat or not clause.strays(*_ANSWERING))
            return ("stand" if is_retreat else "withdraw") if is_clear else None
        words = [term_before(group, term) for term in clause.affirmed("hex")]
        if has_refuge and any(word and word.means("to") for word in words):
            return "withdraw"
    return None


def _is_a_thing(clause: Clause) -> bool:
    """ "My flying stand has snapped"."""
    verb = clause.every("stand", "withdraw")[0]
    is_noun = any(term.means("determiner") for term in clause.before(verb)[-2:]) and " " not in verb.text
    return is_noun and any(not term.senses for term in clause.terms) and not clause.has("hex")


def _withdrawals(place: str, named: list[str], options: list[Option]) -> list[str]:
    offered = [str(value) for option in options if option.fixed["hex"] == place for value in option.blanks[0].values]
    return [f"withdraw from {place} to {refuge}" for refuge in named[-1:] or offered]
