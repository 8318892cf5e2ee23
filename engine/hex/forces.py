"""Moving and losing points. They change only here: they are never created, and every loss is an event (H24)."""

from typing import Any

from engine.core.events import Refusal
from engine.hex.state import Arrow, Fleet, Garrison, HexPlay


def happen(play: HexPlay, kind: str, /, **facts: Any) -> None:
    """Publish an event, and keep it for the turn report."""
    play.emit(kind, **facts)
    play.game.chronicle.append(play.entry.events[-1])


def launch(play: HexPlay, army: str, start: str, points: int) -> None:
    """H2."""
    play.game.fleets.append(Fleet(f"{army} Fleet", army, start, points))
    play.emit("points", army=army, change=points, why="start", place=start)


def lose(play: HexPlay, army: str, place: str, points: int, why: str, **facts: object) -> int:
    lost = min(points, play.game.points_at(army, place))
    _take(play, army, place, lost, **facts)
    happen(play, "points", army=army, change=-lost, why=why, place=place, **facts)
    return lost


def march(play: HexPlay, army: str, source: str, target: str, points: int) -> None:
    """From a garrison or a fleet, into a planet hex that is the army's own or empty."""
    _take(play, army, source, points)
    land(play, army, target, points)
    if points and Arrow(army, source, target, "attack") not in play.game.arrows:
        play.game.arrows.append(Arrow(army, source, target, "move"))


def land(play: HexPlay, army: str, target: str, points: int) -> None:
    if points and target not in play.game.garrisons:
        play.game.garrisons[target] = Garrison(army, 0)
        play.emit("control", place=target, army=army, loser=_last_owner(play, target, army))
    if points:
        assert play.game.owner_of(target) == army, "no hex holds two armies"
        play.game.garrisons[target].points += points


def _last_owner(play: HexPlay, target: str, army: str) -> str | None:
    return next((a.defender for a in play.game.assaults if a.target == target and a.defender != army), None)


def lift(play: HexPlay, place: str, points: int, **facts: object) -> None:
    garrison = play.game.garrisons[place]
    garrison.points -= points
    if garrison.points == 0:  # H3
        del play.game.garrisons[place]
        play.emit("control", place=place, army=None, loser=garrison.army, **facts)


def _take(play: HexPlay, army: str, place: str, points: int, **facts: object) -> None:
    if play.game.owner_of(place) == army:
        lift(play, place, points, **facts)
    elif points:
        next(fleet for fleet in play.game.fleets_of(army) if fleet.hex == place).points -= points
        scuttle_empty_fleets(play)


def scuttle_empty_fleets(play: HexPlay) -> None:
    if not play.setup.settings.embark:  # H26: otherwise it stays, as a transport
        play.game.fleets = [fleet for fleet in play.game.fleets if fleet.points]


def check_amount(rule: str, points: int, most: int, where: str) -> None:
    if not 0 < points <= most:
        raise Refusal(rule, "bad_amount", points=points, most=most, where=where)
