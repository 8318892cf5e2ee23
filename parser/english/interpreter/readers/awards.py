"""A referee's gifts and fines: "Give Ann and Bob 5 AP each", "3 VP to Iron Choir for the paint job"."""

from collections.abc import Iterator

from engine.core.options import spell_name
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.lexicon import listed
from parser.english.interpreter.meanings import Meaning, Text, armies_in, corrected, with_fragments
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_GIVING = listed("give dock number ap vp story army everyone both correction points")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    if not situation.is_referee:
        return
    for group in with_fragments(
        text, ("ap", "vp"), ("army", "everyone"), ("give", "dock", "both", "correction", "number")
    ):
        for clause in group:
            if units := clause.affirmed("ap", "vp"):
                own = [one for one in group if one is clause or not one.has("ap", "vp")]
                yield from _awards(own, clause, units[0], text, situation)


def _awards(own: list[Clause], clause: Clause, unit: Term, text: Text, situation: Situation) -> Iterator[Meaning]:
    reason = _reason(clause, unit)
    terms = [
        term for one in own for term in one.terms if reason is None or not reason.start <= term.start <= clause.end
    ]
    amounts, is_changed = corrected(own, "number")
    amounts = [term for term in amounts if term in terms]
    armies = [spell_name(army) for army in armies_in(terms, situation)]
    is_by_pronoun = not armies and any(term.text in ("him", "her") for term in terms)
    if is_by_pronoun:
        earlier = [term for term in text.every("army") if term.start < clause.start]
        armies = [spell_name(army) for army in armies_in(earlier[-1:], situation)]
    if not armies and any(term.means("everyone") for term in terms):
        armies = ["all"] if unit.means("ap") else [spell_name(army.name) for army in situation.campaign.active_armies]
    if not armies or not (amounts or any(term.text in ("a", "an") for term in clause.before(unit))):
        return
    amount = (amounts[-1].value if amounts else 1) * (-1 if _is_fine(terms, text) else 1)
    why = f" for {text.typed[reason.end : clause.end].strip()}" if reason and unit.means("vp") else ""
    story = " story" if any(term.means("story") for term in terms) else ""
    when = "".join([f"on {term.value}: " for term in terms if term.means("date")][-1:])
    orders = [
        when + (f"give {amount} ap to {army}" if unit.means("ap") else f"award {amount}{story} vp to {army}{why}")
        for army in armies
    ]
    strays = [term for term in terms if not term.is_neutral and not term.means(*_GIVING)]
    is_given = any(term.means("give", "dock") and term.text not in ("has", "have") for term in terms)
    is_doubtful = is_changed or len(amounts) > 1 or clause.is_hedged or len(strays) > 3 * is_given
    is_doubtful |= is_by_pronoun or bool(when)
    is_doubtful |= not is_given and any(term.means("is") or term.text in ("has", "have") for term in terms)
    is_doubtful |= any(term.means("not", "caution") and not term.means("harmless") for term in strays)
    if any(len(term.value) > 1 for term in terms if term.means("army")):
        yield Meaning(orders[0], own, orders[0], "explicit", True, orders[1:])
        return
    for order, army in zip(orders, armies, strict=True):
        yield Meaning(order, own, f"{unit.text} {army}", "explicit", is_doubtful, reads=("ap", "vp", "number"))


def _reason(clause: Clause, unit: Term) -> Term | None:
    """The word that brings it in."""
    for term in clause.after(unit):
        if term.text in ("for", "because") and not any(one.means("army", "everyone") for one in clause.after(term)[:1]):
            return term
    return None


def _is_fine(terms: list[Term], text: Text) -> bool:
    words = {term.text for term in terms}
    has_minus = any(text.typed[: term.start].endswith(" -") for term in terms if term.means("number"))
    is_taken = bool(words & {"off", "from", "away"})
    return has_minus or is_taken or any(term.means("dock") and not term.is_neutral for term in terms)
