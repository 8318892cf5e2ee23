"""Moving and losing points. They change only here: they are never created, and every loss is an event (H24)."""

from typing import Any

from engine.core.events import Refusal
from engine.hex.state import Arrow, Fleet, Garrison, HexTransition


def emit_for_report(transition: HexTransition, kind: str, /, **facts: Any) -> None:
    """Publish an event, and keep it for the turn report."""
    transition.emit(kind, **facts)
    transition.game.chronicle.append(transition.entry.events[-1])


def launch(transition: HexTransition, army: str, start: str, points: int) -> None:
    """H2."""
    transition.game.fleets.append(Fleet(f"{army} Fleet", army, start, points))
    transition.emit("points", army=army, change=points, why="start", place=start)


def lose(transition: HexTransition, army: str, place: str, points: int, why: str, **facts: object) -> int:
    lost = min(points, transition.game.points_at(army, place))
    _take(transition, army, place, lost, **facts)
    emit_for_report(transition, "points", army=army, change=-lost, why=why, place=place, **facts)
    return lost


def march(transition: HexTransition, army: str, source: str, target: str, points: int) -> None:
    """From a garrison or a fleet, into a planet hex that is the army's own or empty."""
    _take(transition, army, source, points)
    land(transition, army, target, points)
    if points and Arrow(army, source, target, "attack") not in transition.game.arrows:
        transition.game.arrows.append(Arrow(army, source, target, "move"))


def land(transition: HexTransition, army: str, target: str, points: int) -> None:
    if points and target not in transition.game.garrisons:
        transition.game.garrisons[target] = Garrison(army, 0)
        transition.emit("control", place=target, army=army, loser=_last_owner(transition, target, army))
    if points:
        assert transition.game.owner_of(target) == army, "no hex holds two armies"
        transition.game.garrisons[target].points += points


def _last_owner(transition: HexTransition, target: str, army: str) -> str | None:
    return next((a.defender for a in transition.game.assaults if a.target == target and a.defender != army), None)


def lift(transition: HexTransition, place: str, points: int, **facts: object) -> None:
    garrison = transition.game.garrisons[place]
    garrison.points -= points
    if garrison.points == 0:  # H3
        del transition.game.garrisons[place]
        transition.emit("control", place=place, army=None, loser=garrison.army, **facts)


def _take(transition: HexTransition, army: str, place: str, points: int, **facts: object) -> None:
    if transition.game.owner_of(place) == army:
        lift(transition, place, points, **facts)
    elif points:
        next(fleet for fleet in transition.game.fleets_of(army) if fleet.hex == place).points -= points
        remove_empty_fleets(transition)


def remove_empty_fleets(transition: HexTransition) -> None:
    if not transition.setup.settings.embark:  # H26: otherwise it stays, as a transport
        transition.game.fleets = [fleet for fleet in transition.game.fleets if fleet.points]


def check_amount(rule: str, points: int, most: int, where: str) -> None:
    if not 0 < points <= most:
        raise Refusal(rule, "bad_amount", points=points, most=most, where=where)
