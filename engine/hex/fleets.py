"""The fleet phase (H7 to H10, H26). Each function carries out one order, or raises why it is impossible."""

from itertools import count

from engine.core.actions import Move
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find, fold, match
from engine.core.outputs.refusals import NameTaken
from engine.hex.actions import Attack, Embark, Land, Split
from engine.hex.board import board_of
from engine.hex.forces import check_amount, emit_for_report, land, lift, remove_empty_fleets
from engine.hex.outputs.events import Embarked, FleetSplit, Flew, Landed, Merged, Renamed
from engine.hex.outputs.refusals import BadSplit, CannotFly, LandedFirst, NoEmbarking, NotAlongside, SplitCannotLand
from engine.hex.state import Arrow, Fleet, HexTransition


class FleetPhase:
    def __init__(self, transition: HexTransition) -> None:
        self._transition = transition
        self._board = board_of(transition.setup)
        self._owners_at_start = {name: garrison.army for name, garrison in transition.game.garrisons.items()}
        self._has_split: set[tuple[ArmyName, str]] = set()
        self.landing_attacks: dict[ArmyName, Attack] = {}

    def _fleet(self, army: ArmyName, typed: str) -> Fleet:
        fleets = {fleet.name: fleet for fleet in self._transition.game.fleets_of(army)}
        return fleets[find(typed, fleets, "fleet", "H7")]

    def split(self, army: ArmyName, order: Split) -> None:
        transition, fleet = self._transition, self._fleet(army, order.fleet)
        least = transition.setup.settings.min_split_points
        if not least <= order.points <= fleet.points - least:
            raise Refusal("H8", BadSplit(fleet=fleet.name, points=fleet.points, least=least))
        if match(order.name, (own.name for own in transition.game.fleets_of(army))):
            raise Refusal("C2", NameTaken(what="fleet", name=order.name))
        fleet.points -= order.points
        transition.game.fleets.append(Fleet(order.name, army, fleet.hex, order.points))
        self._has_split |= {(army, fleet.name), (army, order.name)}
        emit_for_report(transition, FleetSplit(army=army, fleet=fleet.name, part=order.name, points=order.points))

    def move(self, army: ArmyName, order: Move) -> None:
        transition, fleet = self._transition, self._fleet(army, order.mover)
        has_split = (army, fleet.name) in self._has_split
        speed = transition.setup.settings.split_speed if has_split else transition.setup.settings.fleet_speed
        reach = self._board.within_flight(fleet.hex, speed)
        target, elsewhere = order.destination, [name for name in reach if name != fleet.hex]
        self._board.check(target, elsewhere)
        if target not in reach:
            raise Refusal(
                "H8" if has_split else "H7",
                CannotFly(
                    fleet=fleet.name,
                    target=target,
                    is_planet=self._board.is_planet(target),
                    speed=speed,
                    has_split=has_split,
                    reach=elsewhere,
                    beside=[] if has_split else self._board.planets_beside(fleet.hex),
                ),
            )
        if target != fleet.hex:
            emit_for_report(transition, Flew(army=army, fleet=fleet.name, source=fleet.hex, target=target))
            transition.game.arrows.append(Arrow(army, fleet.hex, target, "move"))
            fleet.hex = target

    def embark(self, army: ArmyName, order: Embark) -> None:
        transition, fleet = self._transition, self._fleet(army, order.fleet)
        if not transition.setup.settings.embark:
            raise Refusal("H26", NoEmbarking())
        self._check_alongside(fleet, order.hex, "H26")
        check_amount("H26", order.points, transition.game.garrisons_of(army).get(order.hex, 0), order.hex)
        emit_for_report(transition, Embarked(army=army, fleet=fleet.name, source=order.hex, points=order.points))
        lift(transition, order.hex, order.points)
        fleet.points += order.points
        transition.game.arrows.append(Arrow(army, order.hex, fleet.hex, "move"))

    def land(self, army: ArmyName, order: Land) -> None:
        transition, fleet = self._transition, self._fleet(army, order.fleet)
        self._check_alongside(fleet, order.hex, "H10")
        check_amount("H10", order.points, fleet.points, fleet.name)
        if self._owners_at_start.get(order.hex, army) != army:
            self.landing_attacks[army] = Attack(order.hex, fleet.hex, order.points)
            return
        if (first := transition.game.owner_of(order.hex)) not in (None, army):
            raise Refusal("H10", LandedFirst(army=first, target=order.hex))
        emit_for_report(transition, Landed(army=army, fleet=fleet.name, target=order.hex, points=order.points))
        fleet.points -= order.points
        land(transition, army, order.hex, order.points)
        transition.game.arrows.append(Arrow(army, fleet.hex, order.hex, "move"))

    def _check_alongside(self, fleet: Fleet, target: str, rule: str) -> None:
        if (fleet.army, fleet.name) in self._has_split:
            raise Refusal("H8", SplitCannotLand(fleet=fleet.name))
        beside = self._board.planets_beside(fleet.hex)
        self._board.check(target, beside)
        if target not in beside:
            raise Refusal(rule, NotAlongside(fleet=fleet.name, place=fleet.hex, target=target, beside=beside))

    def finish(self) -> None:
        """H9: one army's fleets in one hex merge, and the oldest name survives."""
        transition = self._transition
        remove_empty_fleets(transition)
        oldest: dict[tuple[ArmyName, str], Fleet] = {}
        for fleet in transition.game.fleets:
            survivor = oldest.setdefault((fleet.army, fleet.hex), fleet)
            if survivor is not fleet:
                survivor.points += fleet.points
                emit_for_report(
                    transition, Merged(army=fleet.army, fleet=survivor.name, part=fleet.name, place=fleet.hex)
                )
        transition.game.fleets = list(oldest.values())
        make_names_unique(transition)


def make_names_unique(transition: HexTransition) -> None:
    """Two armies may secretly choose one name, and refusing the second would give away the first's order."""
    everyone = {fold(fleet.name) for fleet in transition.game.fleets}
    seen = set()
    for fleet in transition.game.fleets:
        if fold(fleet.name) in seen:
            name = next(name for number in count(2) if fold(name := f"{fleet.name} {number}") not in everyone)
            emit_for_report(transition, Renamed(army=fleet.army, fleet=fleet.name, name=name))
            fleet.name = name
            everyone.add(fold(name))
        seen.add(fold(fleet.name))
