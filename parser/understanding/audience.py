"""The words of a message that are no orders, and whom they are for."""

from itertools import groupby

from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.situation import Situation
from parser.understanding.findings import Finding
from parser.understanding.message import Message
from parser.understanding.model import Audience, Words
from parser.understanding.remarks import has_unknown_word

_TELLS_OF_PLANS = ("hex", "node", "named_fleet", "fleet", "attack", "land", "reinforce", "withdraw")
_LONGEST_WORDS = 20_000


def words_in(message: Message, findings: list[Finding], remarks: list[Clause], situation: Situation) -> Words | None:
    """A resignation or an absence is news for a person too, so only the game's own orders are left out."""
    text = message.text
    orders = [one for one in findings if one.exact or not (one.is_enquiry or one.meaning.subject in ("resign", "away"))]
    is_personal = any(one.meaning.subject in ("resign", "away") for one in findings if not one.exact)
    is_loose = any(len(clause.strays()) > 3 for one in findings if not one.exact for clause in one.meaning.clauses)
    if not orders and (remarks or is_loose or situation.answers_person or (is_personal and text.every("referee"))):
        clauses, typed = text.clauses, text.typed
    else:  # "We played last night" and "oops" are part of the order, and no news to a referee
        remarks = [
            one
            for one in remarks
            if has_unknown_word(one) or one.is_question or one.has("more_time") or situation.answers_person
        ]
        clauses, typed = remarks, "\n".join(_stretches(message, orders, remarks))
    if not clauses or not typed.strip():
        return None
    may_reveal = situation.seals_orders and any(
        not term.is_neutral and (term.value or clause.has("me", "number"))
        for clause in clauses
        for term in clause.every(*_TELLS_OF_PLANS)
    )
    return Words(typed.strip()[:_LONGEST_WORDS], _audience(clauses, situation), may_reveal)


def _stretches(message: Message, orders: list[Finding], remarks: list[Clause]) -> list[str]:
    """Each run of clauses between orders that has a remark in it, with the mark that ends it."""
    in_orders = {clause for finding in orders for clause in finding.meaning.clauses}
    starts = [placed.start for placed in message.statements]

    def run_of(clause: Clause) -> int | None:
        return None if clause in in_orders or clause.is_signature else sum(start < clause.start for start in starts)

    runs = [list(run) for key, run in groupby(message.text.clauses, run_of) if key is not None]
    said = set(remarks)
    return [
        message.text.typed[run[0].start : run[-1].end] + run[-1].ending.strip("\n,;-()")
        for run in runs
        if not said.isdisjoint(run)
    ]


def _audience(clauses: list[Clause], situation: Situation) -> Audience:
    if situation.answers_person:
        return "sender"
    if any(clause.has("referee", "more_time") for clause in clauses):
        return "referee"
    battle = situation.campaign.battles.get(situation.topic.battle or 0)
    of_dates = sum(len(clause.every("arranging", "date")) for clause in clauses)
    is_to_arrange = battle in situation.own_battles and battle is not None and battle.report is None
    return "opponent" if is_to_arrange and of_dates > 1 else "nobody in particular"
