"""By how much a battle of a hex campaign was won, and at what cost."""

from collections.abc import Iterator

from engine.core.ids import ArmyName
from engine.core.options import spell_name
from engine.core.state import Battle
from engine.hex.state import HexGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, corrected, is_loose
from parser.english.interpreter.readers.results import DETAILS, PARTIES, SHARES, VERBS, Result, side_named
from parser.english.interpreter.situation import Situation
from parser.english.interpreter.terms import Term

_LOSS_DETAILS = ("losses", "number", "amounting", "both", "correction", "no_losses", "manner", *DETAILS)
_LEAST_LOSSES = 20  # a smaller number is a score, or counts models


def margin_in(text: Text, situation: Situation) -> tuple[str, list[Clause], bool]:
    """ " total" or " marginal" or nothing, where it is said, and whether that is in doubt."""
    said = [
        (clause, term, term.means("total") != clause.denies(term))
        for clause in (text.clauses if situation.board else ())
        for term in clause.every("total", "marginal")
        if clause.asserts(term) and not (clause.has("number") and not clause.has(*VERBS))
    ]
    if not said:
        hints = [clause for clause in text.clauses if clause.affirmed("rout")] if situation.board else []
        return (" total", hints, True) if hints else ("", [], False)
    _, term, is_total = said[-1]
    is_sure = len({total for _, _, total in said}) == 1 and (not is_total or term.text in ("total", "major", "tabled"))
    clauses = [clause for clause, _, _ in said]
    return (
        " total" if is_total else " marginal",
        clauses,
        not is_sure or is_loose(clauses, *_LOSS_DETAILS, "not", "hex", spare=3),
    )


def losses_in(text: Text, situation: Situation, battle: Battle, results: list[Result]) -> Iterator[Meaning]:
    """An amount belongs to whoever is named before it, or else after it, or else to the writer."""
    if situation.board is None:
        return
    is_about_losses = False
    for clause in text.clauses:
        amounts = [
            t for t in clause.affirmed("number") if t.value >= _LEAST_LOSSES or (t.value == 0 and clause.has("losses"))
        ]
        amounts = [t for t in amounts if not any(one.means("by") for one in clause.before(t)[-1:])]
        amounts = [t for t in amounts if not any(one.text == "out of" for one in clause.before(t)[-1:])]
        amounts += [term for term in clause.every("no_losses") if clause.asserts(term)]
        is_fragment = not clause.strays(*_LOSS_DETAILS) and (is_about_losses or bool(results))
        is_result = any(clause in result.clauses for result in results) and not amounts
        is_about_losses |= clause.has("losses", "no_losses") and not is_result
        is_guess = clause.has("points") and bool(results or battle.report)
        is_guess |= battle.report is not None and clause.has("me") and not clause.strays(*_LOSS_DETAILS)
        if not amounts:
            yield from _shares(clause, situation, battle)
        if not (clause.has("losses", "no_losses") or is_fragment or is_guess) or clause.has("future"):
            continue
        for amount in amounts:
            if any(not term.senses for term in clause.after(amount)[:1]):
                continue
            is_doubtful = (
                is_loose([clause], *_LOSS_DETAILS, "yes", "approve", "correct", spare=3) or not is_about_losses
            )
            is_doubtful |= len(corrected([clause], "number")[0]) < len(clause.every("number"))
            for army in _whose(clause, amount, amounts, situation, battle):
                yield _losses(amount.value or 0, army, battle, clause, is_doubtful=is_doubtful)


def _shares(clause: Clause, situation: Situation, battle: Battle) -> Iterator[Meaning]:
    """ "I lost the lot" and "lost about half", of what was fielded."""
    game = situation.campaign.game
    for verb in [term for term in clause.affirmed("losses") if not clause.is_future(term)][:1]:
        behind = clause.after(verb)[:3]
        shares = [(term, share) for term in behind for sense, share in SHARES.items() if term.means(sense)]
        if shares and isinstance(game, HexGame) and not clause.strays(*_LOSS_DETAILS, *SHARES):
            term, share = shares[0]
            for army in _whose(clause, term, [term], situation, battle):
                points = round(game.assault_in(battle.id).fielded_by(army) * share)
                yield _losses(points, army, battle, clause, is_doubtful=True)


def _losses(points: int, army: ArmyName, battle: Battle, clause: Clause, *, is_doubtful: bool) -> Meaning:
    order = f"losses {points} battle {battle.id} of {spell_name(army)}"
    return Meaning(order, [clause], f"losses {army}", "anchored", is_doubtful, reads=("number", "no_losses"))


def _whose(clause: Clause, amount: Term, amounts: list[Term], situation: Situation, battle: Battle) -> list[ArmyName]:
    if clause.has("both"):
        return list(battle.sides)
    named_first = any(term.means(*PARTIES) for term in clause.before(amounts[0]))
    nearest = reversed(clause.before(amount)) if named_first else clause.after(amount)
    behind = [term for term in clause.after(amount)[:4] if not term.means("points")]
    if (
        behind
        and behind[0].text in ("of mine", "off", "of", "from")
        and (victim := next((t for t in behind if t.means(*PARTIES)), None))
    ):
        return [side] if (side := side_named(victim, situation, battle)) else []
    party = next((term for term in nearest if term.means(*PARTIES) or term.text.endswith((" me", " side"))), None)
    if party is not None and party.means(*PARTIES):
        side = side_named(party, situation, battle)
    elif party is not None and any(word in party.text for word in ("his", "her")) and situation.me:
        side = battle.opponent_of(situation.me.name)
    else:
        side = situation.own_side(battle)
    if side in battle.sides and side and any(term.means("kill") for term in clause.before(amount)):
        side = battle.opponent_of(side)
    return [side] if side in battle.sides and side else []
