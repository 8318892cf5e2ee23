"""The referees' orders about a battle: uphold, cancel, rule, forfeit and extend."""

from datetime import timedelta
from functools import partial

from msgspec import UNSET

from engine.core.actions import Cancel, Extend, Forfeit, Rule
from engine.core.battles.claims import agree_to_all, await_answer, game_score, pass_on
from engine.core.battles.pairing import notify_sides, postpone, set_deadline
from engine.core.battles.selection import battle_to_rule_on, check_impartial, check_seen, choose_battle
from engine.core.battles.settlement import forfeited, settle
from engine.core.days import ONE_DAY
from engine.core.ending import end_if_nothing_holds
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find
from engine.core.order_book import UNDER_WAY, Order
from engine.core.outputs.battle_events import Cancelled, Extended, Forfeited, Ruled, Upheld
from engine.core.outputs.notices import ExtendedNotice, News, ReopenedNotice
from engine.core.outputs.refusals import BadExtension, NotReported
from engine.core.results import Outcome, Report
from engine.core.state import Battle
from engine.core.transition import AnyTransition

LONGEST_EXTENSION_DAYS = 366


def uphold(transition: AnyTransition, battle: Battle) -> None:
    if battle.report is None:
        raise Refusal("C12", NotReported(battle=battle))
    check_seen(transition, battle, battle.claims)
    transition.refereeing = True
    transition.emit(Upheld(battle=battle.id))
    agree_to_all(battle)
    _decide(transition, battle)


def _decide(transition: AnyTransition, battle: Battle) -> None:
    battle.dispute = None
    await_answer(transition, battle)  # for any part of the report that is still to come
    pass_on(transition, battle, None)


@Order(
    Cancel,
    "referee",
    UNDER_WAY,
    title="cancel",
    usage="cancel [battle N]",
    example="cancel battle 3",
    help="Throws out a report, and reopens the battle.",
    everyday=False,
    needs_a_battle=True,
)
def cancel(transition: AnyTransition, action: Cancel) -> None:
    battle = battle_to_rule_on(transition, action.battle)
    if not battle.claims:
        raise Refusal("C12", NotReported(battle=battle))
    check_seen(transition, battle, battle.claims)
    if battle.report is not None:
        days = max((battle.time_left or timedelta()) / ONE_DAY, transition.setup.settings.reopen_days)  # C13
        set_deadline(transition, battle, transition.after(days))
    battle.report = battle.dispute = None
    battle.annexes, battle.wants_random, battle.overdue = {}, [], False
    transition.emit(Cancelled(battle=battle.id, deadline=battle.deadline))
    is_too_late = transition.campaign.finishing  # to play it again (C8)
    notify_sides(transition, battle, News if is_too_late else ReopenedNotice)
    end_if_nothing_holds(transition)


@Order(
    Rule,
    "referee",
    UNDER_WAY,
    title="rule",
    usage="rule [battle N] ARMY wins [total] [SCORE], or rule [battle N] draw",
    example="rule battle 3 Rust Host wins",
    help="Enters the right result. It counts as played.",
    everyday=False,
    needs_a_battle=True,
    ending="known name",
    takes_photos=True,
)
def rule(transition: AnyTransition, action: Rule) -> None:
    outcome: Outcome = "draw"
    if action.winner is None:
        battle = battle_to_rule_on(transition, action.battle)
    else:
        battle, winner = _battle_with(transition, action.battle, action.winner)
        outcome = battle.win_for(winner)
    total, score = action.margin == "total", game_score(action.score, outcome)
    battle.report = Report(
        by=None, entry=transition.entry.number, agreed=list(battle.sides), outcome=outcome, total=total, score=score
    )
    transition.emit(Ruled(battle=battle.id, winner=battle.winner(outcome), total=total, score=score or UNSET))
    _decide(transition, battle)


def _battle_with(transition: AnyTransition, number: int | None, typed: str) -> tuple[Battle, ArmyName]:
    army = transition.find_army(typed).name
    battle = choose_battle(
        transition,
        number,
        lambda b: army in b.armies and b.with_referees,
        lambda b: army in b.sides,
        lambda b: army in b.armies,
    )
    check_impartial(transition, battle)
    return battle, find(battle.side_of(army), battle.sides, "side", "C12")


@Order(
    Forfeit,
    "referee",
    UNDER_WAY,
    title="forfeit battle",
    usage="forfeit battle N by ARMY",
    example="forfeit battle 3 by Rust Host",
    help="Gives the battle to the opponent of a no-show. It scores nothing, unless a tournament counts it as a bye.",
    everyday=False,
    needs_a_battle=True,
    ending="known name",
)
def forfeit(transition: AnyTransition, action: Forfeit) -> None:
    battle, army = _battle_with(transition, action.battle, action.army)
    transition.emit(Forfeited(battle=battle.id, army=army))
    settle(transition, forfeited(battle, army))


@Order(
    Extend,
    "referee",
    ("running", "paused"),
    title="extend battle",
    usage="extend battle N by N days",
    example="extend battle 3 by 7 days",
    help="Gives a battle more time.",
    everyday=False,
    needs_a_battle=True,
)
def extend(transition: AnyTransition, action: Extend) -> None:
    battle = battle_to_rule_on(transition, action.battle)
    check_extension(action.days)
    postpone(transition, battle, action.days * ONE_DAY)
    transition.emit(Extended(battle=battle.id, days=action.days, deadline=battle.deadline))
    notify_sides(transition, battle, partial(ExtendedNotice, away=None))


def check_extension(days: int) -> None:
    if not 1 <= days <= LONGEST_EXTENSION_DAYS:
        raise Refusal("C16", BadExtension(longest=LONGEST_EXTENSION_DAYS))


ORDERS = (cancel, rule, forfeit, extend)
