"""The fleet phase (H7 to H10, H26). Each function carries out one order, or raises why it is impossible."""

from itertools import count

from engine.core.actions import Move
from engine.core.events import Refusal
from engine.core.names import find, fold, match
from engine.hex.actions import Attack, Embark, Land, Split
from engine.hex.board import board_of
from engine.hex.forces import check_amount, happen, land, lift, scuttle_empty_fleets
from engine.hex.state import Arrow, Fleet, HexPlay


class FleetPhase:
    def __init__(self, play: HexPlay) -> None:
        self._play = play
        self._board = board_of(play.setup)
        self._owners_at_start = {name: garrison.army for name, garrison in play.game.garrisons.items()}
        self._has_split: set[tuple[str, str]] = set()
        self.landing_attacks: dict[str, Attack] = {}

    def _fleet(self, army: str, typed: str) -> Fleet:
        fleets = {fleet.name: fleet for fleet in self._play.game.fleets_of(army)}
        return fleets[find(typed, fleets, "fleet", "H7")]

    def split(self, army: str, order: Split) -> None:
        play, fleet = self._play, self._fleet(army, order.fleet)
        least = play.setup.settings.min_split_points
        if not least <= order.points <= fleet.points - least:
            raise Refusal("H8", "bad_split", fleet=fleet.name, points=fleet.points, least=least)
        if match(order.name, (own.name for own in play.game.fleets_of(army))):
            raise Refusal("C2", "name_taken", what="fleet", name=order.name)
        fleet.points -= order.points
        play.game.fleets.append(Fleet(order.name, army, fleet.hex, order.points))
        self._has_split |= {(army, fleet.name), (army, order.name)}
        happen(play, "split", army=army, fleet=fleet.name, part=order.name, points=order.points)

    def move(self, army: str, order: Move) -> None:
        play, fleet = self._play, self._fleet(army, order.mover)
        has_split = (army, fleet.name) in self._has_split
        speed = play.setup.settings.split_speed if has_split else play.setup.settings.fleet_speed
        reach = self._board.within_flight(fleet.hex, speed)
        target, elsewhere = order.destination, [name for name in reach if name != fleet.hex]
        self._board.check(target, elsewhere)
        if target not in reach:
            raise Refusal(
                "H8" if has_split else "H7",
                "cannot_fly",
                fleet=fleet.name,
                target=target,
                is_planet=self._board.is_planet(target),
                speed=speed,
                has_split=has_split,
                reach=elsewhere,
                beside=[] if has_split else self._board.planets_beside(fleet.hex),
            )
        if target != fleet.hex:
            happen(play, "flew", army=army, fleet=fleet.name, source=fleet.hex, target=target)
            play.game.arrows.append(Arrow(army, fleet.hex, target, "move"))
            fleet.hex = target

    def embark(self, army: str, order: Embark) -> None:
        play, fleet = self._play, self._fleet(army, order.fleet)
        if not play.setup.settings.embark:
            raise Refusal("H26", "no_embarking")
        self._check_alongside(fleet, order.hex, "H26")
        check_amount("H26", order.points, play.game.garrisons_of(army).get(order.hex, 0), order.hex)
        happen(play, "embarked", army=army, fleet=fleet.name, source=order.hex, points=order.points)
        lift(play, order.hex, order.points)
        fleet.points += order.points
        play.game.arrows.append(Arrow(army, order.hex, fleet.hex, "move"))

    def land(self, army: str, order: Land) -> None:
        play, fleet = self._play, self._fleet(army, order.fleet)
        self._check_alongside(fleet, order.hex, "H10")
        check_amount("H10", order.points, fleet.points, fleet.name)
        if self._owners_at_start.get(order.hex, army) != army:
            self.landing_attacks[army] = Attack(order.hex, fleet.hex, order.points)
            return
        if (first := play.game.owner_of(order.hex)) not in (None, army):
            raise Refusal("H10", "landed_first", army=first, target=order.hex)
        happen(play, "landed", army=army, fleet=fleet.name, target=order.hex, points=order.points)
        fleet.points -= order.points
        land(play, army, order.hex, order.points)
        play.game.arrows.append(Arrow(army, fleet.hex, order.hex, "move"))

    def _check_alongside(self, fleet: Fleet, target: str, rule: str) -> None:
        if (fleet.army, fleet.name) in self._has_split:
            raise Refusal("H8", "split_cannot_land", fleet=fleet.name)
        beside = self._board.planets_beside(fleet.hex)
        self._board.check(target, beside)
        if target not in beside:
            raise Refusal(rule, "not_alongside", fleet=fleet.name, place=fleet.hex, target=target, beside=beside)

    def finish(self) -> None:
        """H9: one army's fleets in one hex merge, and the oldest name survives."""
        play = self._play
        scuttle_empty_fleets(play)
        oldest: dict[tuple[str, str], Fleet] = {}
        for fleet in play.game.fleets:
            survivor = oldest.setdefault((fleet.army, fleet.hex), fleet)
            if survivor is not fleet:
                survivor.points += fleet.points
                happen(play, "merged", army=fleet.army, fleet=survivor.name, part=fleet.name, place=fleet.hex)
        play.game.fleets = list(oldest.values())
        make_names_unique(play)


def make_names_unique(play: HexPlay) -> None:
    """Two armies may secretly choose one name, and refusing the second would give away the first's order."""
    everyone = {fold(fleet.name) for fleet in play.game.fleets}
    seen = set()
    for fleet in play.game.fleets:
        if fold(fleet.name) in seen:
            name = next(name for number in count(2) if fold(name := f"{fleet.name} {number}") not in everyone)
            happen(play, "renamed", army=fleet.army, fleet=fleet.name, name=name)
            fleet.name = name
            everyone.add(fold(name))
        seen.add(fold(fleet.name))
