"""A corrected battle's losses, from the lists that were filed and the dice that were rolled (C44, H31)."""

from collections import defaultdict

from msgspec import UNSET

from engine.core.events import facts_of
from engine.core.ids import ArmyName
from engine.core.outputs.events import Roll
from engine.core.ruleset import Correction
from engine.hex.actions import Casualty
from engine.hex.casualties import default_losses, is_lost_outright, tenacity_needed, units_at_risk
from engine.hex.casualty_list import CasualtyList
from engine.hex.forces import emit_for_report
from engine.hex.outputs.draws import TenacityDraw
from engine.hex.outputs.events import ListFiled, PointsChanged, UnitLost
from engine.hex.outputs.rulings import DieReread, ListNotKept, LossesCorrected, LossesWereGiven
from engine.hex.setup import HexSettings, HexSetup
from engine.hex.state import Assault, HexGame, HexTransition

HexCorrection = Correction[HexSetup, HexGame]


def assault_of(transition: HexTransition, correction: HexCorrection) -> Assault | None:
    """This turn's, or else from the state before it was settled, if that is still kept."""
    assaults = [*transition.game.assaults, *(correction.before.game.assaults if correction.before else ())]
    return next((assault for assault in assaults if assault.battle == correction.now.battle.id), None)


def first_loss(correction: HexCorrection, army: ArmyName) -> PointsChanged:
    return next(loss for loss in correction.of_battle(PointsChanged) if loss.army == army)


def correct_losses(transition: HexTransition, correction: HexCorrection, army: ArmyName) -> LossesCorrected:
    settings, now = (correction.before or transition.campaign).setup.settings, correction.now
    earlier = [-first_loss(correction, army).change]
    earlier += [one.now for one in correction.of_battle(LossesCorrected) if one.army == army]
    filed, fielded = _list_of(transition, correction, army, settings)
    if filed.units:
        dice = _dice_rolled(correction, army)
        units = units_at_risk(settings, now, army, filed, fielded)
        lost = sum(unit.points for unit in units if _is_lost(transition, correction, army, unit, settings, dice))
    elif filed.points is UNSET:
        lost = default_losses(settings, now, army)
    else:
        lost = filed.points
        transition.reply(LossesWereGiven(army=army, points=lost))
    corrected = LossesCorrected(army=army, battle=now.battle.id, was=earlier[-1], now=lost)
    emit_for_report(transition, corrected)
    return corrected


def _list_of(
    transition: HexTransition, correction: HexCorrection, army: ArmyName, settings: HexSettings
) -> tuple[CasualtyList, int]:
    """With the points that the army fielded, or 0 if that is not known."""
    loss, before, battle = first_loss(correction, army), correction.before, correction.now.battle.id
    if loss.listed is not UNSET:
        return CasualtyList.of(loss.listed), loss.fielded or 0
    # It was settled before the journal kept lists.
    assault = assault_of(transition, correction)
    filed_then = [one for one in facts_of(ListFiled, correction.records[0].events) if one.army == army and not one.by]
    if before and assault and battle in before.battles and not filed_then:
        part = before.battles[battle].annexes.get(army)
        return CasualtyList.of(part.content if part else {}), assault.fielded_by(army)
    events = [event for event in correction.records[0].events if event.facts.get("battle") == battle]
    known = [event.facts for event in events if event.is_a(UnitLost) or event.is_a(TenacityDraw)]
    units = [Casualty(one["unit"], one["points"], one["state"]) for one in known if one["army"] == army]
    transition.reply(ListNotKept(army=army))
    was_default = -loss.change in (correction.now.battle.points * percent // 100 for percent in _percents(settings))
    return CasualtyList(units=units, points=UNSET if units or was_default else -loss.change), 0


def _percents(settings: HexSettings) -> tuple[int, ...]:
    return settings.winner_percent, settings.draw_percent, settings.loser_percent


def _dice_rolled(correction: HexCorrection, army: ArmyName) -> dict[tuple[str, int, str], list[int]]:
    """By unit. Units that are alike take theirs in turn."""
    dice = defaultdict(list)
    for event in correction.events:
        draw, roll = event.read(TenacityDraw), event.read(Roll)
        if draw and roll and (draw.battle, draw.army) == (correction.now.battle.id, army):
            dice[draw.unit, draw.points, draw.state].append(roll.value)
    return dice


def _is_lost(
    transition: HexTransition,
    correction: HexCorrection,
    army: ArmyName,
    unit: Casualty,
    settings: HexSettings,
    dice: dict[tuple[str, int, str], list[int]],
) -> bool:
    if is_lost_outright(unit):
        return True
    battle, rolled = correction.now.battle.id, dice[unit.name, unit.points, unit.state]
    needs = tenacity_needed(settings, correction.now, army, is_devastated=unit.state == "devastated")
    if needs is None:
        return False
    if not rolled:  # as for a supposed winner's intact units
        draw = TenacityDraw(needs=needs, state=unit.state, battle=battle, army=army, unit=unit.name, points=unit.points)
        return transition.roll(draw) < needs
    die = rolled.pop(0)
    transition.emit(DieReread(army=army, battle=battle, unit=unit.name, points=unit.points, needs=needs, die=die))
    return die < needs
