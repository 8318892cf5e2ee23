"""What a corrected result changes on the board: the losses, and the ground if it is untouched (C44, H31)."""

from collections import Counter
from itertools import takewhile

from engine.core.events import Event, facts_of
from engine.core.ids import ArmyName
from engine.core.options import spell_name
from engine.core.outputs.corrections import BattleCorrected, LeftToMend
from engine.hex.board import board_of
from engine.hex.corrected_losses import HexCorrection, assault_of, correct_losses, first_loss
from engine.hex.fleets import make_names_unique
from engine.hex.forces import put_points_right
from engine.hex.outputs.draws import RefugeDraw
from engine.hex.outputs.events import FellBack, MovedIn, PointsChanged, TurnBegan
from engine.hex.outputs.rulings import PointsPutRight
from engine.hex.referee_orders import bring_back
from engine.hex.state import Assault, HexTransition

Changes = Counter[tuple[ArmyName, str]]
"""In the points that an army has in a hex."""


def put_right(transition: HexTransition, correction: HexCorrection) -> None:
    if not correction.now.battle.is_challenge:
        transition.game.chronicle += [event for event in transition.entry.events if event.is_a(BattleCorrected)]
        _Board(transition, correction).put_right()
        make_names_unique(transition)


class _Board:
    def __init__(self, transition: HexTransition, correction: HexCorrection) -> None:
        self._transition, self._correction, self._game = transition, correction, transition.game
        self._board, battle = board_of(transition.setup), correction.now.battle
        self._battle, self._attacker, self._defender, self._target = battle.id, *battle.sides, battle.place
        self._source = first_loss(correction, battle.attacker).place
        self._assault = assault_of(transition, correction)
        self._losses = {army: correct_losses(transition, correction, army) for army in battle.sides}
        this_turn = takewhile(lambda event: not event.is_a(TurnBegan), correction.events)
        self._change_of_hands = [event for event in this_turn if self._is_change_of_hands(event)]
        self._refuge = next((one.target for one in facts_of(FellBack, self._change_of_hands)), None)
        self._so_far = self._changes_so_far()

    def put_right(self) -> None:
        correction, assault = self._correction, self._assault
        if assault is not None and assault in self._game.assaults:
            assault.outcome, assault.lost = (
                correction.now.outcome,
                {army: one.now for army, one in self._losses.items()},
            )
            if self._game.step == "battles":  # H21 is still to come
                self._apply_losses()
                return
        touches = [event for event in correction.events if self._is_touch(event)]
        if assault is not None and not touches and (changes := self._changes_needed(assault)) is not None:
            self._apply(changes)
            return
        self._apply_losses()
        if (correction.was.outcome == "attacker") != (correction.now.outcome == "attacker"):
            self._transition.reply(LeftToMend(since=touches, orders=self._mending_orders()))

    def _is_change_of_hands(self, event: Event) -> bool:
        facts = event.facts
        return (
            (event.is_a(FellBack) and facts["source"] == self._target)
            or (event.is_a(MovedIn) and facts["target"] == self._target)
            or (event.is_a(PointsChanged) and (facts["why"], facts["place"]) == ("cut_off", self._target))
        )

    def _changes_so_far(self) -> Changes:
        changes: Changes = Counter()
        moves: list[FellBack | MovedIn] = [
            *facts_of(FellBack, self._change_of_hands),
            *facts_of(MovedIn, self._change_of_hands),
        ]
        for move in moves:
            changes[move.army, move.source] -= move.points
            changes[move.army, move.target] += move.points
        gains: list[PointsChanged | PointsPutRight] = [
            *self._correction.of_battle(PointsChanged),
            *facts_of(PointsChanged, self._change_of_hands),
            *self._correction.of_battle(PointsPutRight),
        ]
        for gain in gains:
            changes[gain.army, gain.place] += gain.change
        return changes

    def _is_touch(self, event: Event) -> bool:
        """Anything but this battle that moved points into or out of its hexes. Rivals' fleets share space (H9)."""
        facts = event.facts
        if facts.get("battle") == self._battle or event in self._change_of_hands or event.kind in ("control", "roll"):
            return False
        places = {facts.get(key) for key in ("place", "source", "target")}
        planets = self._board.planet_hexes
        return any(place in places and (place in planets or facts.get("army") == army) for army, place in self._so_far)

    def _before(self, army: ArmyName, place: str) -> int:
        return self._game.points_at(army, place) - self._so_far[army, place]

    def _changes_needed(self, assault: Assault) -> Changes | None:
        """From the board as it is. None if it cannot be made as H21 would have left it."""
        attacker, defender, source, target = self._attacker, self._defender, self._source, self._target
        lost = {army: one.now for army, one in self._losses.items()}
        right: Changes = Counter({(attacker, source): -lost[attacker], (defender, target): -lost[defender]})
        if self._correction.now.outcome == "attacker":
            staying = self._before(defender, target) - lost[defender]
            then, still = self._refuges()
            if staying and then and not still:
                return None
            leaving = staying if still else min(staying, max(assault.defender_fields - lost[defender], 0))
            right[defender, target] -= leaving
            if leaving and still:
                right[defender, self._pick_refuge(still)] += leaving
            if leaving == staying:
                moving = max(min(assault.declared, self._before(attacker, source)) - lost[attacker], 0)
                right.update({(attacker, source): -moving, (attacker, target): moving})
        right.subtract(self._so_far)
        return right if self._is_possible(right) else None

    def _refuges(self) -> tuple[list[str], list[str]]:
        """Those that the defender had, and of them those that it still has."""
        then = (self._correction.before or self._transition.campaign).game
        attacked = {assault.target for assault in then.assaults}
        beside = [name for name in self._board.planets_beside(self._target) if name not in attacked]
        had = [name for name in beside if then.owner_of(name) in (None, self._defender)]
        return had, [name for name in had if self._game.owner_of(name) in (None, self._defender)]

    def _pick_refuge(self, options: list[str]) -> str:
        taken = [name for name in options if self._so_far[self._defender, name]]
        own = [name for name in options if self._game.owner_of(name) == self._defender]
        return self._transition.pick(RefugeDraw(army=self._defender, place=self._target), taken or own or options)

    def _is_possible(self, changes: Changes) -> bool:
        armies = self._transition.campaign.armies
        after = {held: self._game.points_at(*held) + change for held, change in changes.items()}
        for (army, place), points in after.items():
            holder = self._game.owner_of(place)
            is_blocked = holder not in (None, army) and after.get((holder or army, place)) != 0
            if points < 0 or (points and (is_blocked or armies[army].retired or place not in self._board.places)):
                return False
        return True

    def _apply(self, changes: Changes) -> None:
        for (army, place), change in sorted(
            changes.items(), key=lambda one: one[1]
        ):  # a hex is left before it is taken
            if change:
                put_points_right(self._transition, army, place, change, self._battle)
            if change > 0:
                bring_back(self._transition, army)

    def _apply_losses(self) -> None:
        """Where the army fought or went from there. If it has left those hexes, where it is strongest."""
        for army, losses in self._losses.items():
            owed, places = losses.now - losses.was, self._holdings(army)
            home = self._source if army == self._attacker else self._target
            if owed < 0 and not self._transition.campaign.armies[army].retired:
                is_home_free = home in self._board.places and self._game.owner_of(home) in (None, army)
                is_undecided = self._assault in self._game.assaults and self._game.step == "battles"
                for place in [home] if is_home_free and (is_undecided or not places) else places[:1]:
                    self._apply(Counter({(army, place): -owed}))
            for place in places if owed > 0 else ():
                taken = min(owed, self._game.points_at(army, place))
                self._apply(Counter({(army, place): -taken}))
                owed -= taken

    def _holdings(self, army: ArmyName) -> list[str]:
        held = [*self._game.garrisons_of(army), *(fleet.hex for fleet in self._game.fleets_of(army))]
        near = [self._target, self._source if army == self._attacker else self._refuge]
        return sorted(
            held, key=lambda name: (near.index(name) if name in near else 2, -self._game.points_at(army, name))
        )

    def _mending_orders(self) -> list[str]:
        """They move points, so that neither army gains any."""
        game, target, now, assault = self._game, self._target, self._correction.now, self._assault
        holder = self._attacker if now.outcome == "attacker" else self._defender
        if game.owner_of(target) == holder or self._transition.campaign.armies[holder].retired:
            return []
        fielded = assault.fielded_by(holder) if assault else now.battle.points
        points = max(fielded - self._losses[holder].now, 0)
        settings: list[tuple[str, int, ArmyName]] = []
        if (other := game.owner_of(target)) and (refuge := self._room_for(other)):
            settings.append((refuge, game.points_at(other, refuge) + game.points_at(other, target), other))
        was_cut_off = holder == self._defender and facts_of(PointsChanged, self._change_of_hands)
        if not was_cut_off and (donor := next((n for n in self._holdings(holder) if n in game.garrisons), None)):
            points = min(points, game.points_at(holder, donor))
            settings.append((donor, game.points_at(holder, donor) - points, holder))
        settings.append((target, points, holder))
        return [f"set garrison {place} to {size} for {spell_name(army)}" for place, size, army in settings]

    def _room_for(self, army: ArmyName) -> str | None:
        own = [name for name in self._holdings(army) if name in self._game.garrisons and name != self._target]
        empty = [name for name in self._board.planets_beside(self._target) if name not in self._game.garrisons]
        beside = [name for name in own if name in self._board.planets_beside(self._target)]
        return next(iter([*beside, *empty, *own]), None)
