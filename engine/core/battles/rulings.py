"""The referees' orders about a battle: uphold, cancel, rule, forfeit and extend."""

from datetime import timedelta

from engine.core.actions import Cancel, Extend, Forfeit, Rule
from engine.core.battles.choosing import battle_to_rule_on, check_impartial, check_seen, choose_battle
from engine.core.battles.claims import agree_to_all, await_answer, pass_on
from engine.core.battles.pairing import postpone, set_deadline, tell_sides
from engine.core.battles.settling import forfeited, settle
from engine.core.days import ONE_DAY
from engine.core.events import Refusal
from engine.core.life.ending import end_if_nothing_holds
from engine.core.names import find
from engine.core.orders.declaring import UNDER_WAY, Order
from engine.core.play import AnyPlay
from engine.core.state import Battle, Outcome, Report

_LONGEST_EXTENSION_DAYS = 366


def uphold(play: AnyPlay, battle: Battle) -> None:
    if battle.report is None:
        raise Refusal("C12", "not_reported", battle=battle)
    check_seen(play, battle, battle.claims)
    play.refereeing = True
    play.emit("upheld", battle=battle.id)
    agree_to_all(battle)
    _decide(play, battle)


def _decide(play: AnyPlay, battle: Battle) -> None:
    battle.dispute = None
    await_answer(play, battle)  # for any part of the report that is still to come
    pass_on(play, battle, None)


@Order(
    Cancel,
    "referee",
    UNDER_WAY,
    usage="cancel [battle N]",
    example="cancel battle 3",
    help="Throws out a report, and reopens the battle.",
)
def cancel(play: AnyPlay, action: Cancel) -> None:
    battle = battle_to_rule_on(play, action.battle)
    if not battle.claims:
        raise Refusal("C12", "not_reported", battle=battle)
    check_seen(play, battle, battle.claims)
    if battle.report is not None:
        days = max((battle.time_left or timedelta()) / ONE_DAY, play.setup.settings.reopen_days)  # C13
        set_deadline(play, battle, play.after(days))
    battle.report = battle.dispute = None
    battle.annexes, battle.wants_random, battle.overdue = {}, [], False
    play.emit("cancelled", battle=battle.id, deadline=battle.deadline)
    tell_sides(play, battle, "news" if play.campaign.finishing else "reopened")  # too late to play it again (C8)
    end_if_nothing_holds(play)


@Order(
    Rule,
    "referee",
    UNDER_WAY,
    usage="rule [battle N] ARMY wins [total], or rule [battle N] draw",
    example="rule battle 3 Rust Host wins",
    help="Enters the right result. It counts as played.",
)
def rule(play: AnyPlay, action: Rule) -> None:
    outcome: Outcome = "draw"
    if action.winner is None:
        battle = battle_to_rule_on(play, action.battle)
    else:
        battle, winner = _battle_with(play, action.battle, action.winner)
        outcome = battle.win_for(winner)
    total = action.margin == "total"
    battle.report = Report(by=None, entry=play.entry.number, agreed=list(battle.sides), outcome=outcome, total=total)
    play.emit("ruled", battle=battle.id, winner=battle.winner(outcome), total=total)
    _decide(play, battle)


def _battle_with(play: AnyPlay, number: int | None, typed: str) -> tuple[Battle, str]:
    army = play.find_army(typed).name
    battle = choose_battle(play, number, lambda b: army in b.sides and b.with_referees, lambda b: army in b.sides)
    check_impartial(play, battle)
    return battle, find(army, battle.sides, "side", "C12")


@Order(
    Forfeit,
    "referee",
    UNDER_WAY,
    usage="forfeit battle N by ARMY",
    example="forfeit battle 3 by Rust Host",
    help="Gives the battle to the opponent of a no-show. Like a rolled result, it scores nothing.",
)
def forfeit(play: AnyPlay, action: Forfeit) -> None:
    battle, army = _battle_with(play, action.battle, action.army)
    play.emit("forfeit", battle=battle.id, army=army)
    settle(play, forfeited(battle, army))


@Order(
    Extend,
    "referee",
    ("running", "paused"),
    usage="extend battle N by N days",
    example="extend battle 3 by 7 days",
    help="Gives a battle more time.",
)
def extend(play: AnyPlay, action: Extend) -> None:
    battle = battle_to_rule_on(play, action.battle)
    if not 1 <= action.days <= _LONGEST_EXTENSION_DAYS:
        raise Refusal("C16", "bad_extension", longest=_LONGEST_EXTENSION_DAYS)
    postpone(play, battle, action.days * ONE_DAY)
    play.emit("extended", battle=battle.id, days=action.days, deadline=battle.deadline)
    tell_sides(play, battle, "extended", away=None)


ORDERS = (cancel, rule, forfeit, extend)
