"""The sealed orders that an army can file, given those that it has filed. Rivals' are never looked at (C3)."""

from collections.abc import Iterator

from engine.core.events import passes
from engine.core.ids import ArmyName
from engine.core.names import fold
from engine.core.options import Blank, Offer, between, new_name, one_of
from engine.core.orders.offering import is_accepted
from engine.core.orders.sealed import unseal
from engine.core.state import Sealed
from engine.hex.actions import Embark, Split
from engine.hex.board import board_of
from engine.hex.fleets import FleetPhase
from engine.hex.plan import after_fleets, expected_ground, known_plan, slots_of
from engine.hex.readiness import check_step
from engine.hex.resolution import Resolution
from engine.hex.state import Fleet, HexTransition


def _plan_without(transition: HexTransition, slot: str) -> list[Sealed]:
    """What is left of the plan when a new order takes this slot."""
    return [one for one in known_plan(transition) if slot not in slots_of(transition, unseal(transition.rules, one))]


def _fleets(transition: HexTransition) -> list[tuple[Fleet, bool]]:
    """The army's fleets as its planned splits leave them, each with whether it has split (H8)."""
    if not passes(check_step, transition, "orders"):
        return []
    trial = transition.trial_copy()
    Resolution(trial, known_plan(transition)).each(Split, FleetPhase(trial).split)
    before = transition.game.fleets_of(transition.army.name)
    return [(fleet, fleet not in before) for fleet in trial.game.fleets_of(transition.army.name)]


def _whole_fleets(transition: HexTransition) -> list[Fleet]:
    return [fleet for fleet, has_split in _fleets(transition) if not has_split]


def _up_to(most: int, least: int = 1) -> Blank:
    return between("points", least, most, example=most)


def _attack_points(transition: HexTransition, army: ArmyName, target: str, available: int) -> Blank:
    """H11, H13. The transition may be a trial, which has no army of its own."""
    settings, garrison = transition.setup.settings, transition.game.garrisons.get(target)
    if garrison and transition.campaign.allied(army, garrison.army):
        return _up_to(0)
    least = min(settings.min_attack_points, garrison.points) if garrison else 1
    return _up_to(min(available, settings.max_battle_points), max(least, 1))


def move(transition: HexTransition) -> Iterator[Offer]:
    settings, board = transition.setup.settings, board_of(transition.setup)
    for fleet, has_split in _fleets(transition):
        reach = board.within_flight(fleet.hex, settings.split_speed if has_split else settings.fleet_speed)
        destination = one_of("hex", (name for name in reach if name != fleet.hex))
        yield Offer("move {mover} to {destination}", mover=fleet.name, destination=destination)


def split(transition: HexTransition) -> Iterator[Offer]:
    least, fleets = transition.setup.settings.min_split_points, [fleet for fleet, _ in _fleets(transition)]
    name = new_name("Outriders", (fleet.name for fleet in (*transition.game.fleets, *fleets)))
    for fleet in fleets:
        if is_accepted(transition, Split(least, fleet.name, str(name.example))):  # it may spoil the fleet's other order
            points = between("points", least, fleet.points - least)
            yield Offer("split {points} from {fleet} as {name}", points=points, fleet=fleet.name, name=name)


def land(transition: HexTransition) -> Iterator[Offer]:
    army = transition.army.name
    for fleet in _whole_fleets(transition):
        for target in board_of(transition.setup).planets_beside(fleet.hex):
            is_attack = transition.game.owner_of(target) not in (None, army)  # H10
            points = _attack_points(transition, army, target, fleet.points) if is_attack else _up_to(fleet.points)
            yield Offer("land {points} from {fleet} on {hex}", points=points, fleet=fleet.name, hex=target)


def embark(transition: HexTransition) -> Iterator[Offer]:
    for fleet in _whole_fleets(transition) if transition.setup.settings.embark else ():
        trial = transition.trial_copy()
        resolution, phase = Resolution(trial, _plan_without(transition, f"fleet {fold(fleet.name)}")), FleetPhase(trial)
        resolution.each(Split, phase.split)
        resolution.each(Embark, phase.embark)
        left = trial.game.garrisons_of(transition.army.name)
        for source in board_of(transition.setup).planets_beside(fleet.hex):
            points = _up_to(left.get(source, 0))
            yield Offer("embark {points} from {hex} on {fleet}", points=points, hex=source, fleet=fleet.name)


def _attacks(transition: HexTransition, pattern: str) -> Iterator[Offer]:
    if not passes(check_step, transition, "orders"):
        return
    army, (trial, _) = transition.army.name, after_fleets(transition, known_plan(transition))
    for source, available in trial.game.garrisons_of(army).items():
        for target in board_of(transition.setup).planets_beside(source):
            yield Offer(pattern, target=target, source=source, points=_attack_points(trial, army, target, available))


def attack(transition: HexTransition) -> Iterator[Offer]:
    return _attacks(transition, "attack {target} from {source} with {points}")


def else_attack(transition: HexTransition) -> Iterator[Offer]:
    """Only once there is a first attack for it to stand behind (H14)."""
    if _plan_without(transition, "Attack") != known_plan(transition):
        yield from _attacks(transition, "else attack {target} from {source} with {points}")


def reinforce(transition: HexTransition) -> Iterator[Offer]:
    if not passes(check_step, transition, "orders", "reinforce"):
        return
    trial, resolution = after_fleets(transition, known_plan(transition))
    held = expected_ground(trial, resolution, transition.army.name)
    for source, points in held.items():
        beside = board_of(transition.setup).planets_beside(source)
        target = one_of("hex", (name for name in beside if name in held or not trial.game.owner_of(name)))
        yield Offer(
            "reinforce {target} from {source} with {points}", target=target, source=source, points=_up_to(points)
        )
