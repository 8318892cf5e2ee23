"""Settling battles: the result is published, the rule set carries it out, and both players are told."""

from engine.core.battles.pairing import battle_facts, tell_sides
from engine.core.events import Duel
from engine.core.life.ending import end_if_nothing_holds
from engine.core.play import AnyPlay
from engine.core.ruleset import Settlement
from engine.core.state import Battle, Outcome

ROLLED: dict[int, Outcome] = {1: "attacker", 2: "attacker", 3: "draw", 4: "draw", 5: "defender", 6: "defender"}  # C15


def settle(play: AnyPlay, *settlements: Settlement) -> None:
    """Battles that end at one instant are settled together (N22)."""
    was_refereeing = play.refereeing
    play.refereeing = False  # what follows from a ruling is the rules' doing
    for settlement in settlements:
        _record(play, settlement)
    play.rules.settled(play, list(settlements))
    end_if_nothing_holds(play)
    play.refereeing = was_refereeing


def settle_if_agreed(play: AnyPlay, battle: Battle) -> bool:
    whole = all(name in battle.annexes for name in play.rules.annexes(battle))
    if not (battle.report and whole and all(claim.stands for claim in battle.claims)):
        return False
    settle(play, Settlement(battle, battle.report.outcome, "played", battle.report.total))
    return True


def rolled(play: AnyPlay, battle: Battle) -> Settlement:
    return Settlement(battle, ROLLED[play.roll("result", battle=battle.id)], "rolled")


def forfeited(battle: Battle, by: str) -> Settlement:
    return Settlement(battle, battle.win_for(battle.opponent_of(by)), "forfeit")


def _record(play: AnyPlay, settlement: Settlement) -> None:
    battle = settlement.battle
    del play.campaign.battles[battle.id]
    result = {"winner": settlement.winner, "how": settlement.how, "total": settlement.total}
    play.emit("battle_settled", **battle_facts(battle), **result)
    tell_sides(play, battle, "result", **result)
    if settlement.how != "played":
        return  # C15, C16: no wins and no rating
    attacker, defender = (play.campaign.armies[name] for name in battle.sides)
    play.entry.merits.append(Duel(attacker.player, defender.player, settlement.outcome))
    for army in (attacker, defender):
        own = settlement.result_for(army.name)
        army.wins += own == "win"
        army.draws += own == "draw"
        army.losses += own == "loss"
