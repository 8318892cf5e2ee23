"""Correcting the result of one settled battle (C44). The rule set puts right what followed from it."""

from msgspec import UNSET

from engine.core.actions import Correct
from engine.core.battles.claims import game_score
from engine.core.battles.past import PastBattle, as_played, past_battle
from engine.core.battles.selection import check_impartial
from engine.core.battles.settlement import count_result, duel_of
from engine.core.ending import earned_honours, recount
from engine.core.events import Record, Refusal, ReplyTopic, Revision
from engine.core.names import find
from engine.core.order_book import SINCE_START, Order
from engine.core.outputs.battle_events import BattleSettled, arrangements, describe
from engine.core.outputs.corrections import BattleCorrected, CorrectedNotice, SameResult
from engine.core.renaming import changes_since, in_todays_names, renamed
from engine.core.results import Outcome
from engine.core.ruleset import Correction, Settlement
from engine.core.transition import AnyTransition


@Order(
    Correct,
    "referee",
    SINCE_START,
    title="correct battle",
    usage="correct battle N ARMY wins [total], or correct battle N draw",
    example="correct battle 3 Rust Host wins",
    help="Changes the result of a settled battle, and what followed from it. No other battle is touched.",
    drastic=True,
    needs_a_battle=True,
    telltale=r"correct (?:battle|#)",
    ending="known name",
)
def correct(transition: AnyTransition, action: Correct) -> None:
    campaign, journal, past = (
        transition.campaign,
        transition.actor.journal,
        past_battle(transition, action.battle, "C44"),
    )
    assert journal is not None
    before = renamed(journal.state_after(past.entry - 1), changes_since(campaign, past.entry - 1))  # C51
    was, now = past.settlement, _right_result(transition, past, action)
    if (was.outcome, was.how, was.total, was.score) == (now.outcome, now.how, now.total, now.score):
        raise Refusal("C44", SameResult(id=action.battle))
    honours = earned_honours(transition) if campaign.status == "ended" else None
    result = transition.emit(_published(was, now))
    check_impartial(transition, now.battle)
    transition.refereeing = False  # what follows is the rules' doing
    records = in_todays_names(campaign, journal.since(past.entry))
    count_result(transition, was, times=-1)
    count_result(transition, now)
    rated = _duel_kept(records, action.battle)
    transition.entry.merits.append(Revision(*rated, now.outcome) if rated else duel_of(transition, now))
    transition.rules.corrected(transition, Correction(was, now, records, before))
    if honours is not None:
        recount(transition, honours)
    campaign.appeals.pop(action.battle, None)
    players = [campaign.armies[army].player for army in now.battle.armies]
    transition.notify(players, CorrectedNotice(result), ReplyTopic(action.battle))


def _right_result(transition: AnyTransition, past: PastBattle, action: Correct) -> Settlement:
    was, battle = past.settlement, as_played(transition, past)
    outcome: Outcome = "draw"
    if action.winner is not None:
        winner = find(transition.find_army(action.winner).name, battle.armies, "side", "C44")
        outcome = battle.win_for(battle.side_of(winner))
    score = game_score(action.score, outcome) or (was.score if outcome == was.outcome else None)
    return Settlement(battle, outcome, "played", action.margin == "total", score)


def _published(was: Settlement, now: Settlement) -> BattleCorrected:
    return BattleCorrected(
        *describe(now.battle),
        winner=now.winner,
        how=now.how,
        total=now.total,
        score=now.score or UNSET,
        was_winner=was.winner,
        was_how=was.how,
        was_total=was.total,
        was_score=was.score,
        **arrangements(now.battle),
    )


def _duel_kept(records: list[Record], battle: int) -> tuple[int, int] | None:
    """Its entry and its place there. An entry keeps one duel for each played result, in their order."""
    for record in records:
        results = (event.read(BattleSettled) or event.read(BattleCorrected) for event in record.events)
        played = [result.battle for result in results if result and result.how == "played"]
        if battle in played:
            return record.number, played.index(battle)
    return None
