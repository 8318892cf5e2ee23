"""Settling battles: the result is published, the rule set carries it out, and both players are told."""

from functools import partial

from msgspec import UNSET

from engine.core.battles.pairing import notify_sides
from engine.core.ending import end_if_nothing_holds
from engine.core.events import Duel
from engine.core.ids import ArmyName
from engine.core.outputs.battle_events import BattleSettled, describe
from engine.core.outputs.draws import ResultDraw
from engine.core.outputs.notices import ResultNotice
from engine.core.ruleset import Settlement
from engine.core.state import Battle, Outcome
from engine.core.transition import AnyTransition

ROLLED: dict[int, Outcome] = {1: "attacker", 2: "attacker", 3: "draw", 4: "draw", 5: "defender", 6: "defender"}  # C15


def settle(transition: AnyTransition, *settlements: Settlement) -> None:
    """Battles that end at one instant are settled together (N22)."""
    was_refereeing = transition.refereeing
    transition.refereeing = False  # what follows from a ruling is the rules' doing
    for settlement in settlements:
        _record(transition, settlement)
    transition.rules.settled(transition, list(settlements))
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
    del transition.campaign.battles[battle.id]
    winner, how, total = settlement.winner, settlement.how, settlement.total
    transition.emit(
        BattleSettled(*describe(battle), winner=winner, how=how, total=total, score=settlement.score or UNSET)
    )
    notify_sides(transition, battle, partial(ResultNotice, winner=winner, how=how, total=total))
    if settlement.how != "played":
        return  # C15, C16: no wins and no rating
    attacker, defender = (transition.campaign.armies[name] for name in battle.sides)
    transition.entry.merits.append(Duel(attacker.player, defender.player, settlement.outcome))
    for army in (attacker, defender):
        own = settlement.result_for(army.name)
        army.wins += own == "win"
        army.draws += own == "draw"
        army.losses += own == "loss"
