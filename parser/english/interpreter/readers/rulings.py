"""A referee's word on a battle: its result, its report, a forfeit, or more time."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import takewhile

from engine.core.options import spell_name
from engine.core.state import Battle
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import (
    Meaning,
    Text,
    armies_in,
    battles_meant,
    corrected,
    for_each_battle,
    is_loose,
)
from parser.english.interpreter.readers.agreement import agreements_in
from parser.english.interpreter.readers.losses import losses_in, margin_in
from parser.english.interpreter.readers.results import VERBS, results_in
from parser.english.interpreter.situation import Situation

_OF_THE_BATTLE = ("game", "report", "army", "battle_number", "node", "hex", "both")
_EXTENDING = (
    "extend",
    "deadline",
    "days",
    "date",
    "until",
    "correction",
    "give",
    "move",
    "arranging",
    "everyone",
    "orders",
    "this_turn",
    *_OF_THE_BATTLE,
)


def read(text: Text, situation: Situation) -> list[Meaning]:
    """In their own battle a referee is a player (C4), unless they answer the mail that asks for their ruling."""
    judged = {option.battle for option in situation.options.of("rule")} if situation.is_referee else set()
    battles = [
        b
        for b in situation.campaign.battles.values()
        if b.id in judged and (b not in situation.own_battles or b.with_referees)
    ]
    meant = battles_meant(text, situation, battles)
    return for_each_battle([b for b in meant if b.with_referees] or meant, partial(_read, text, situation))


def _read(text: Text, situation: Situation, battle: Battle) -> list[Meaning]:
    forfeits = list(_forfeit(text, situation, battle))
    taken = [clause for meaning in forfeits for clause in meaning.clauses]
    rest = Text(text.typed, [clause for clause in text.clauses if clause not in taken and not clause.has("ap", "vp")])
    results = list(_result(rest, situation, battle))
    if results:  # the "ok" of "ok, call it a draw"
        rest = Text(text.typed, [one for one in rest.clauses if not (one.has("yes") and one in results[-1].clauses)])
    on_report = list(_on_the_report(rest, situation, battle)) if battle.report else []
    if results and not rest.every("replay"):  # "Overturn it, Bob wins"
        for meaning in (one for one in on_report if one.order.startswith("cancel")):
            meaning.order = results[-1].order
    rulings = [*results, *on_report]
    return sorted([*forfeits, *rulings, *_extension(text, situation, battle)], key=lambda one: one.clauses[0].start)


def _result(text: Text, situation: Situation, battle: Battle) -> Iterator[Meaning]:
    results = [result for result in results_in(text, situation, battle) if not result.is_denied]
    margin, clauses, is_unsure = margin_in(text, situation)
    for result in results:
        outcome = f"{spell_name(result.winner)} wins{margin}" if result.winner else "draw"
        is_as_reported = battle.report and battle.winner(battle.report.outcome) == result.winner and not margin
        order = (
            f"approve battle {battle.id}"
            if is_as_reported and battle not in situation.own_battles
            else f"rule battle {battle.id} {outcome}"
        )
        is_doubtful = (
            result.is_doubtful or is_unsure or not (battle.with_referees or text.every("battle_number", "game"))
        )
        yield Meaning(order, result.clauses + clauses, "ruling", result.support, is_doubtful, reads=VERBS)
    yield from losses_in(text, situation, battle, results) if results else ()


def _on_the_report(text: Text, situation: Situation, battle: Battle) -> Iterator[Meaning]:
    thrown_out = [
        c
        for c in text.clauses
        if c.affirmed("throw_out", "replay") and len(c.strays("throw_out", "replay", *_OF_THE_BATTLE)) <= 1
    ]
    for clause in thrown_out:
        if clause.has("dispute") and any(
            term.means("dispute") and not term.means("throw_out") for term in clause.terms
        ):
            yield Meaning(f"approve battle {battle.id}", [clause], "ruling", is_doubtful=True)
        else:
            is_doubtful = is_loose([clause], "throw_out", "replay", *_OF_THE_BATTLE)
            yield Meaning(f"cancel battle {battle.id}", [clause], "ruling", is_doubtful=is_doubtful)
    rest = Text(text.typed, [clause for clause in text.clauses if clause not in thrown_out])
    for agreement in [] if situation.answers_question else agreements_in(rest):
        (clause,) = agreement.clauses
        named = armies_in(clause.terms, situation)
        if battle.dispute and named == [battle.dispute.by]:  # "Bob is right"
            version = battle.dispute.report
            winner = battle.winner(version.outcome) if version else battle.dispute.by
            theirs = f"rule battle {battle.id} {f'{spell_name(winner)} wins' if winner else 'draw'}"
            order = theirs if agreement.agrees else f"approve battle {battle.id}"
            yield Meaning(
                order, [clause], "ruling", is_doubtful=True, others=[f"cancel battle {battle.id}"] * agreement.agrees
            )
        elif agreement.agrees and (agreement.support != "bare" or not thrown_out):
            is_doubtful = agreement.is_doubtful or agreement.support == "bare" or clause.has("dispute")
            yield Meaning(f"approve battle {battle.id}", [clause], "ruling", agreement.support, is_doubtful)


def _forfeit(text: Text, situation: Situation, battle: Battle) -> Iterator[Meaning]:
    for clause in text.clauses:
        if not (verbs := clause.affirmed("forfeit")) or clause.is_future(verbs[0]):
            continue
        named = [term for term in text.every("army", "named_force") if term.start < clause.end]
        sides = [army for army in armies_in(clause.every("army") or named[-1:], situation) if army in battle.sides]
        if sides:
            first = clause.every("army")[:1]
            is_for = (clause.has("won") and clause.terms[-1] not in first) or any(
                term.means("to") for one in first for term in clause.before(one)[-1:]
            )
            is_for |= (
                verbs[0].means("walkover") and not clause.has("lost", "losses", "by") and len(sides) == 1 == len(first)
            )
            army = battle.opponent_of(sides[0]) if is_for else sides[0]
            is_doubtful = is_for or is_loose([clause], "forfeit", *_OF_THE_BATTLE, spare=2)
            yield Meaning(
                f"forfeit battle {battle.id} by {spell_name(army)}", [clause], "ruling", "anchored", is_doubtful
            )


def _extension(text: Text, situation: Situation, battle: Battle) -> Iterator[Meaning]:
    if battle.deadline is None or (text.every("step") and not text.every("battle_number", "game")):
        return
    for clauses, days, is_doubtful in extensions_in(text, battle.deadline.astimezone(situation.campaign.zone).date()):
        yield Meaning(
            f"extend battle {battle.id} by {days} days",
            clauses,
            "extension",
            "anchored",
            is_doubtful,
            reads=("days", "date"),
        )


def extensions_in(text: Text, due: date) -> Iterator[tuple[list[Clause], int, bool]]:
    """More time, as a length or as a new date. Gives the clauses, the days, and whether that is in doubt."""
    for place, clause in enumerate(text.clauses):
        lengths = [term for term in clause.every("days", "date") if clause.asserts(term) and not clause.denies(term)]
        is_more = any(word in term.text for term in lengths for word in ("more", "extra", "another", "further"))
        is_more |= any(one.has("battle_number", "step", "everyone") for one in clause.neighbours) and clause.has("days")
        is_more |= clause.has("give") and clause.has("days")
        if (
            not lengths
            or not (is_more or clause.has("extend", "deadline", "until"))
            or clause.has("pause", "away", "ap")
        ):
            continue
        group = [
            clause,
            *takewhile(lambda one: not one.strays("days", "date", "number", "correction"), text.clauses[place + 1 :]),
        ]
        group = group if not any(one.has("number") for one in group[1:]) else text.clauses[place : place + 3]
        kept, is_changed = (
            corrected(group, "days") if any(t.means("days") for t in lengths) else corrected(group, "date")
        )
        days = kept[-1].value if kept[-1].means("days") else (kept[-1].value - due).days
        if numbers := [
            term for one in text.clauses[place + 1 : place + 3] for term in one.every("number") if not term.is_neutral
        ]:
            days, is_changed = numbers[-1].value, True  # "5 days, no, make it 3"
        if days > 0:
            is_vague = any(word in kept[-1].text for word in ("few", "month"))
            yield group, days, is_changed or is_vague or not _is_plainly_granted(clause, group)


def _is_plainly_granted(clause: Clause, group: list[Clause]) -> bool:
    """Not "they have had three more days", nor "the library has extended my loan by a week"."""
    is_told = any(term.text in ("had", "extended", "gave") or term.means("future") for term in clause.terms)
    is_of_the_game = any(one.has("battle_number", "game", "step", "this_turn", "orders") for one in group)
    return not is_told and not is_loose(group, *_EXTENDING, "step", spare=3 * is_of_the_game)
