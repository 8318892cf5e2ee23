"""Moving and losing points. They change only here: only a referee creates any, and every loss is an event (H24)."""

from typing import Any

from msgspec import UNSET, UnsetType

from engine.core.events import Refusal
from engine.core.facts import EventFacts
from engine.core.ids import ArmyName
from engine.core.outputs.events import ControlChanged
from engine.hex.board import board_of
from engine.hex.outputs.events import LossCause, PointsChanged
from engine.hex.outputs.refusals import BadAmount
from engine.hex.outputs.rulings import PointsPutRight
from engine.hex.state import Arrow, Fleet, Garrison, HexTransition


def emit_for_report(transition: HexTransition, event: EventFacts) -> None:
    """Publish an event, and keep it for the turn report."""
    transition.game.chronicle.append(transition.emit(event))


def first_fleet_name(army: str) -> str:
    return f"{army} Fleet"


def launch(transition: HexTransition, army: ArmyName, start: str, points: int) -> None:
    """H2."""
    transition.game.fleets.append(Fleet(first_fleet_name(army), army, start, points))
    transition.emit(PointsChanged(army=army, change=points, why="start", place=start))


def lose(
    transition: HexTransition,
    army: ArmyName,
    place: str,
    points: int,
    why: LossCause,
    battle: int | UnsetType = UNSET,
    **record: Any,
) -> int:
    lost = min(points, transition.game.points_at(army, place))
    _take(transition, army, place, lost, battle)
    emit_for_report(transition, PointsChanged(army=army, change=-lost, why=why, place=place, battle=battle, **record))
    return lost


def march(transition: HexTransition, army: ArmyName, source: str, target: str, points: int) -> None:
    """From a garrison or a fleet, into a planet hex that is the army's own or empty."""
    _take(transition, army, source, points)
    land(transition, army, target, points)
    if points and Arrow(army, source, target, "attack") not in transition.game.arrows:
        transition.game.arrows.append(Arrow(army, source, target, "move"))


def land(transition: HexTransition, army: ArmyName, target: str, points: int) -> None:
    if points and target not in transition.game.garrisons:
        transition.game.garrisons[target] = Garrison(army, 0)
        transition.emit(ControlChanged(place=target, army=army, loser=_last_owner(transition, target, army)))
    if points:
        assert transition.game.owner_of(target) == army, "no hex holds two armies"
        transition.game.garrisons[target].points += points


def _last_owner(transition: HexTransition, target: str, army: ArmyName) -> ArmyName | None:
    return next((a.defender for a in transition.game.assaults if a.target == target and a.defender != army), None)


def lift(transition: HexTransition, place: str, points: int, battle: int | UnsetType = UNSET) -> None:
    garrison = transition.game.garrisons[place]
    garrison.points -= points
    if garrison.points == 0:  # H3
        del transition.game.garrisons[place]
        transition.emit(ControlChanged(place=place, army=None, loser=garrison.army, battle=battle))


def _take(transition: HexTransition, army: ArmyName, place: str, points: int, battle: int | UnsetType = UNSET) -> None:
    if transition.game.owner_of(place) == army:
        lift(transition, place, points, battle)
    elif points:
        next(fleet for fleet in transition.game.fleets_of(army) if fleet.hex == place).points -= points
        remove_empty_fleets(transition)


def put_points_right(transition: HexTransition, army: ArmyName, place: str, change: int, battle: int) -> None:
    """H31."""
    game = transition.game
    emit_for_report(transition, PointsPutRight(army=army, place=place, change=change, battle=battle))
    if change < 0:
        _take(transition, army, place, -change, battle)
    elif board_of(transition.setup).is_planet(place):
        land(transition, army, place, change)
    elif fleet := next((fleet for fleet in game.fleets_of(army) if fleet.hex == place), None):
        fleet.points += change
    else:
        game.fleets.append(Fleet(f"{army} Fleet", army, place, change))


def remove_empty_fleets(transition: HexTransition) -> None:
    if not transition.setup.settings.embark:  # H26: otherwise it stays, as a transport
        transition.game.fleets = [fleet for fleet in transition.game.fleets if fleet.points]


def check_amount(rule: str, points: int, most: int, where: str) -> None:
    if not 0 < points <= most:
        raise Refusal(rule, BadAmount(points=points, most=most, where=where))
