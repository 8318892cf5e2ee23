"""A player's word on their own battle: its result, their answer to the opponent's report, or a wish to roll for it."""

from collections.abc import Iterator
from functools import partial

from engine.core.ids import ArmyName
from engine.core.state import Battle
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, battles_meant, for_each_battle, is_loose
from parser.english.interpreter.readers.agreement import Agreement, agreements_in
from parser.english.interpreter.readers.losses import losses_in, margin_in
from parser.english.interpreter.readers.results import PARTIES, VERBS, Result, results_in, score_in
from parser.english.interpreter.situation import Situation

_LONGEST_REASON = 1500


def read(text: Text, situation: Situation) -> list[Meaning]:
    battles = battles_meant(text, situation, situation.own_battles)
    awaiting = [battle for battle in battles if situation.me and battle.awaits(situation.me.name)]
    if awaiting and agreements_in(text):
        battles = awaiting
    return for_each_battle(battles, partial(_read, text, situation)) or list(_appeal(text, situation))


def _appeal(text: Text, situation: Situation) -> Iterator[Meaning]:
    """In reply to the result of a battle that is settled (C45)."""
    battle = situation.topic.battle
    is_settled = battle is not None and battle not in situation.campaign.battles and not situation.answers_question
    objections = [one for one in agreements_in(text) if not one.agrees and one.support != "bare"] if is_settled else []
    if objections and any(option.battle == battle for option in situation.options.of("dispute")):
        yield Meaning(
            f"dispute battle {battle} {_reason(text)}",
            text.clauses,
            "answer",
            is_doubtful=objections[0].is_doubtful,
            owns_clauses=True,
        )


def _read(text: Text, situation: Situation, battle: Battle) -> list[Meaning]:
    assert situation.me is not None
    results = results_in(text, situation, battle)
    losses = list(losses_in(text, situation, battle, results))
    if battle.report is not None and battle.awaits(situation.me.name):
        return _answer(text, situation, battle, results, losses)
    reports = [_report(result, text, situation, battle) for result in results if not result.is_denied]
    reports = reports or [one for result in results[-1:] for one in _other_outcomes(result, situation, battle)]
    return [*reports, *losses, *(_roll(text, situation, battle) if battle.report is None else ())]


def _report(result: Result, text: Text, situation: Situation, battle: Battle) -> Meaning:
    outcome = "draw" if result.winner is None else "win" if result.winner == situation.own_side(battle) else "loss"
    margin, clauses, is_unsure = margin_in(text, situation) if result.winner else ("", [], False)
    is_doubtful = result.is_doubtful or is_unsure or any(not term.means("them") for term in text.every("third_party"))
    order = f"report battle {battle.id} {outcome}{margin}{score_in(text, result)}"
    reads = (*VERBS, "unplayed", *(("number", "losses") if situation.board else ()))
    return Meaning(order, result.clauses + clauses, "result", result.support, is_doubtful, reads=reads)


def _other_outcomes(denied: Result, situation: Situation, battle: Battle) -> Iterator[Meaning]:
    """ "I didn't win" leaves two."""
    (clause,) = denied.clauses
    if denied.winner and any(term.text in ("did", "did not") for term in clause.terms) and len(clause.strays()) == 2:
        outcome = "loss" if denied.winner == situation.own_side(battle) else "win"
        first, second = (f"report battle {battle.id} {one}" for one in (outcome, "draw"))
        yield Meaning(first, [clause], "result", is_doubtful=True, others=[second], reads=(*VERBS, "unplayed"))


def _answer(
    text: Text, situation: Situation, battle: Battle, results: list[Result], losses: list[Meaning]
) -> list[Meaning]:
    """A result of the writer's own agrees with the report or contradicts it, just as "yes" or "no" does."""
    assert battle.report is not None and situation.me is not None
    is_shown = situation.answers_notice and situation.topic.seen is not None
    said = [] if situation.answers_question else agreements_in(text)
    for agreement in said:
        agreement.is_doubtful |= agreement.support == "bare" and not is_shown
        agreement.is_doubtful |= agreement.support == "bare" and not agreement.agrees and len(text.clauses) > 1
    winner = battle.winner(battle.report.outcome)
    telling = [one for one in results if not one.is_denied or one.winner == winner]
    said += [
        Agreement(
            one.winner == winner and not one.is_denied,
            one.clauses,
            one.support,
            one.is_doubtful or _may_be_an_echo(one, winner),
        )
        for one in telling
    ]
    margin, clauses, _ = margin_in(text, situation)
    if margin and (margin == " total") != battle.report.total:
        said = [one for one in said if not one.agrees] + [Agreement(False, clauses, "plain", False)]
    theirs = [one for one in losses if one.subject.removeprefix("losses ") in battle.annexes]
    if other_figures := [one for one in theirs if not _is_as_filed(one, battle)]:
        said.append(Agreement(False, other_figures[0].clauses, "plain", True))
    if any(one.support != "bare" or one.agrees for one in said):  # the "no" of "No, all good"
        said = [one for one in said if one.agrees or one.support != "bare" or not any(other.agrees for other in said)]
    approve, dispute = f"approve battle {battle.id}", f"dispute battle {battle.id} {_reason(text)}"
    reads = ("approve", "dispute", "wrong", "unplayed", *(("number", "losses") if situation.board else ()))
    meanings = [
        Meaning(
            approve if one.agrees else dispute,
            one.clauses,
            "answer",
            one.support,
            one.is_doubtful,
            reads=reads * one.agrees,
        )
        for one in sorted(said, key=lambda one: one.clauses[0].start)
    ]
    for meaning in meanings[-1:]:
        meaning.clauses = meaning.clauses + clauses + [clause for one in theirs for clause in one.clauses]
        if meaning.order == dispute:  # all the rest is its reason
            meaning.clauses += [clause for clause in text.clauses if not clause.has("retraction", "later", "supposing")]
    is_disputed = any(meaning.order == dispute for meaning in meanings)
    return meanings + [one for one in losses if one not in theirs and not (is_disputed and one.is_doubtful)]


def _may_be_an_echo(result: Result, winner: ArmyName | None) -> bool:
    """ "A win, eh" names no one, so the win may be the one that was reported."""
    (clause, *_), is_decided = result.clauses, None not in (winner, result.winner)
    return is_decided and not clause.has(*PARTIES) and (result.winner != winner or clause.terms[0].text == "a")


def _is_as_filed(losses: Meaning, battle: Battle) -> bool:
    filed = battle.annexes[losses.subject.removeprefix("losses ")].content
    return losses.order.startswith(f"losses {filed.get('points')} ")


def _reason(text: Text) -> str:
    """All that they wrote, less a first word that is only the order."""
    clauses: list[Clause] = [
        c for c in text.clauses if not c.is_signature and not (c.has("greeting") and not c.strays())
    ]
    first = clauses[0].terms[0] if clauses else None
    start = 0 if first is None else first.end if first.text in ("dispute", "disputed") else first.start
    reason = " ".join(text.typed[start : clauses[-1].end if clauses else 0].split()).lstrip(",:;.!-–— ")
    return f": {reason[:_LONGEST_REASON]}" if reason else ""


def _roll(text: Text, situation: Situation, battle: Battle) -> Iterator[Meaning]:
    order = f"random battle {battle.id}"
    for clause in text.clauses:
        if (verbs := clause.affirmed("roll")) and not (verbs[0].text == "rolled" and not clause.has("game", "is")):
            is_doubtful = is_loose(
                [clause], "roll", "game", "battle_number", "yes", "move", "approve", "not", "army", spare=2
            )
            yield Meaning(order, [clause], "roll", is_doubtful=is_doubtful)
    if situation.me and battle.opponent_of(situation.me.name) in battle.wants_random and not situation.answers_question:
        for agreement in agreements_in(text):
            if agreement.agrees:
                is_doubtful = agreement.is_doubtful or not situation.answers_notice
                yield Meaning(order, agreement.clauses, "roll", agreement.support, is_doubtful)
