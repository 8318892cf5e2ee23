"""Settling battles: the result is published, the rule set carries it out, and both players are told."""

from functools import partial

from msgspec import UNSET

from engine.core.battles.pairing import notify_army, set_size
from engine.core.ending import end_if_nothing_holds
from engine.core.events import Duel
from engine.core.ids import ArmyName
from engine.core.outputs.battle_events import BattleSettled, arrangements, describe
from engine.core.outputs.draws import ResultDraw
from engine.core.outputs.games import GuestResultNotice
from engine.core.outputs.notices import ResultNotice
from engine.core.proposals import end_proposals
from engine.core.results import Outcome
from engine.core.ruleset import Settlement
from engine.core.state import Battle
from engine.core.transition import AnyTransition

ROLLED: dict[int, Outcome] = {1: "attacker", 2: "attacker", 3: "draw", 4: "draw", 5: "defender", 6: "defender"}  # C15


def settle(transition: AnyTransition, *settlements: Settlement) -> None:
    """Battles that end at one instant are settled together (N22)."""
    was_refereeing = transition.refereeing
    transition.refereeing = False  # what follows from a ruling is the rules' doing
    for settlement in settlements:
        _record(transition, settlement)
        if settlement.battle.is_challenge:
            transition.rules.score_challenge(transition, settlement)
    if paired := [settlement for settlement in settlements if not settlement.battle.is_challenge]:
        transition.rules.settled(transition, paired)
    end_if_nothing_holds(transition)
    transition.refereeing = was_refereeing


def settle_if_agreed(transition: AnyTransition, battle: Battle) -> bool:
    whole = not battle.lacks_any(transition.rules.report_parts(battle))
    if not (battle.report and whole and all(claim.stands for claim in battle.claims)):
        return False
    settle(transition, Settlement(battle, battle.report.outcome, "played", battle.report.total, battle.report.score))
    return True


def rolled(transition: AnyTransition, battle: Battle) -> Settlement:
    return Settlement(battle, ROLLED[transition.roll(ResultDraw(battle=battle.id))], "rolled")


def forfeited(battle: Battle, by: ArmyName) -> Settlement:
    return Settlement(battle, battle.win_for(battle.opponent_of(by)), "forfeit")


def _record(transition: AnyTransition, settlement: Settlement) -> None:
    battle = settlement.battle
    winner, how, total = settlement.winner, settlement.how, settlement.total
    for army in battle.sides:
        notify_army(transition, battle, army, partial(ResultNotice, winner=winner, how=how, total=total))
    for army in battle.guests:
        notify_army(transition, battle, army, partial(GuestResultNotice, result=settlement.result_for(army)))
    if how != "played":
        _restore_pairing(transition, battle)
    del transition.campaign.battles[battle.id]
    score = settlement.score or UNSET
    transition.emit(
        BattleSettled(*describe(battle), winner=winner, how=how, total=total, score=score, **arrangements(battle))
    )
    end_proposals(transition, lambda terms: terms.battle == battle.id)
    if how != "played":
        return  # C15, C16: no wins and no rating
    transition.entry.merits.append(duel_of(transition, settlement))
    count_result(transition, settlement)


def duel_of(transition: AnyTransition, settlement: Settlement) -> Duel:
    battle, armies = settlement.battle, transition.campaign.armies
    (attacker, *attackers), (defender, *defenders) = (
        [armies[army].player for army in battle.at_table(side)] for side in battle.sides
    )
    return Duel(attacker, defender, settlement.outcome, tuple(attackers), tuple(defenders))


def count_result(transition: AnyTransition, settlement: Settlement, times: int = 1) -> None:
    for name in settlement.scorers:
        army, own = transition.campaign.armies[name], settlement.result_for(name)
        army.wins += times * (own == "win")
        army.draws += times * (own == "draw")
        army.losses += times * (own == "loss")


def _restore_pairing(transition: AnyTransition, battle: Battle) -> None:
    """Arrangements are for a game. A battle that was not played ends as it was paired."""
    battle.stand_ins, battle.allies = {}, {}
    if battle.paired_points:
        set_size(transition, battle, battle.paired_points)
