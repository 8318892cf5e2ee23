"""What a settled battle costs: casualties, tenacity and the fall-back (H17, H18, H21, H22)."""

from msgspec import UNSET

from engine.core.ids import ArmyName
from engine.core.outputs.battle_events import BattleSettled
from engine.core.ruleset import Settlement
from engine.hex.actions import Casualty
from engine.hex.answers import move_in
from engine.hex.casualty_list import CasualtyList
from engine.hex.forces import emit_for_report, lose, march
from engine.hex.ground import refuges
from engine.hex.outputs.draws import RefugeDraw, TenacityDraw
from engine.hex.outputs.events import FellBack, HeldOn, UnitLost
from engine.hex.readiness import end_early_if_all_in
from engine.hex.setup import HexSettings
from engine.hex.state import Assault, HexTransition

_LEFT_OFF = "Points left off the list"


def take_losses(transition: HexTransition, settlements: list[Settlement]) -> None:
    for settlement in settlements:
        battle = settlement.battle
        assault = transition.game.assault_in(battle.id)
        assault.outcome = settlement.outcome
        transition.game.chronicle += [
            event
            for event in transition.entry.events
            if (settled := event.read(BattleSettled)) and settled.battle == battle.id
        ]
        for army, place in ((assault.attacker, assault.source), (assault.defender, assault.target)):
            filed = CasualtyList.of(battle.annexes[army].content if settlement.how == "played" else {})
            fielded = assault.fielded_by(army)
            points = _losses_of(transition, settlement, army, filed, fielded)
            assault.lost[army] = lose(
                transition, army, place, points, "battle", battle.id, listed=filed.content, fielded=fielded
            )
    end_early_if_all_in(transition)


def _losses_of(
    transition: HexTransition, settlement: Settlement, army: ArmyName, filed: CasualtyList, fielded: int
) -> int:
    settings = transition.setup.settings
    if filed.units:
        units = units_at_risk(settings, settlement, army, filed, fielded)
        return sum(unit.points for unit in units if _is_lost(transition, settlement, army, unit))
    return default_losses(settings, settlement, army) if filed.points is UNSET else filed.points


def units_at_risk(
    settings: HexSettings, settlement: Settlement, army: ArmyName, filed: CasualtyList, fielded: int
) -> list[Casualty]:
    """H20."""
    units = [unit for unit in filed.units if unit.state != "never came on"]
    if (
        (left_off := filed.unexplained(fielded))
        and settlement.result_for(army) == "loss"
        and settings.unlisted_points_test
    ):
        units.append(Casualty(_LEFT_OFF, left_off, "intact"))
    return units


def default_losses(settings: HexSettings, settlement: Settlement, army: ArmyName) -> int:
    """H22."""
    percents = {"win": settings.winner_percent, "draw": settings.draw_percent, "loss": settings.loser_percent}
    return settlement.battle.points * percents[settlement.result_for(army)] // 100


def is_lost_outright(unit: Casualty) -> bool:
    """H17."""
    return unit.state in ("destroyed", "falling back")


def _is_lost(transition: HexTransition, settlement: Settlement, army: ArmyName, unit: Casualty) -> bool:
    battle = settlement.battle.id
    if is_lost_outright(unit):
        transition.emit(UnitLost(state=unit.state, battle=battle, army=army, unit=unit.name, points=unit.points))
        return True
    needs = tenacity_needed(transition.setup.settings, settlement, army, is_devastated=unit.state == "devastated")
    if needs is None:
        return False
    tenacity = TenacityDraw(needs=needs, state=unit.state, battle=battle, army=army, unit=unit.name, points=unit.points)
    return transition.roll(tenacity) < needs


def tenacity_needed(
    settings: HexSettings, settlement: Settlement, army: ArmyName, *, is_devastated: bool
) -> int | None:
    """H18's table."""
    table, result = settings.tenacity, settlement.result_for(army)
    other, devastated = {
        "win": (table.victor if settings.victor_rolls_all else None, table.victor_devastated),
        "draw": (None, table.draw_devastated),
        "loss": (table.total, table.total_devastated)
        if settlement.total
        else (table.marginal, table.marginal_devastated),
    }[result]
    return devastated if is_devastated else other


def change_hands(transition: HexTransition) -> None:
    """H21. Every garrison falls back before any attacker moves, so none escapes through the hex that it came from."""
    game = transition.game
    won = [assault for assault in game.assaults if assault.outcome == "attacker"]
    for assault in sorted(won, key=lambda assault: game.initiative.index(assault.defender)):
        if game.owner_of(assault.target):
            _fall_back(transition, assault)
    for assault in won:
        if game.owner_of(assault.target):
            emit_for_report(transition, HeldOn(army=assault.defender, attacker=assault.attacker, place=assault.target))
        else:
            move_in(transition, assault)


def _fall_back(transition: HexTransition, assault: Assault) -> None:
    army, place, options = assault.defender, assault.target, refuges(transition, assault)
    if not options:
        if survivors := assault.defender_fields - assault.lost[army]:
            lose(transition, army, place, survivors, "cut_off")
        return
    own = [name for name in options if transition.game.owner_of(name) == army]
    refuge = transition.pick(RefugeDraw(army=army, place=place), own or options)
    points = transition.game.points_at(army, place)
    emit_for_report(transition, FellBack(army=army, source=place, target=refuge, points=points))
    march(transition, army, place, refuge, points)
