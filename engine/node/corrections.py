"""What a corrected result changes in a node campaign: points, and the ground and forces if they are untouched (C44)."""

from itertools import takewhile

from engine.core.events import Event
from engine.core.ids import ArmyName
from engine.core.options import spell_name
from engine.core.outputs.battle_events import BattleOpened
from engine.core.outputs.corrections import LeftToMend
from engine.core.outputs.events import ControlChanged, VpChanged
from engine.core.ruleset import Correction
from engine.core.scoring.victory import rescore
from engine.node.aftermath import refuges, retreat
from engine.node.factions import battle_vp_of
from engine.node.ground import enemies_at, occupy, put, release
from engine.node.outputs.events import Deployed, Destroyed, Moved, Queued, Retreated
from engine.node.outputs.rulings import Placed, Returned, ScoredSince
from engine.node.setup import NodeSetup
from engine.node.state import Force, NodeGame, NodeTransition

NodeCorrection = Correction[NodeSetup, NodeGame]

_ON_THE_MAP = (Moved, Deployed, Queued, Retreated, Destroyed, Placed, ControlChanged, BattleOpened)


def put_right(transition: NodeTransition, correction: NodeCorrection) -> None:
    was, now, before = correction.was, correction.now, correction.before
    for army in now.scorers:
        vp = battle_vp_of(
            before if before and army in before.armies else transition.campaign, army, now.result_for(army)
        )
        rescore(transition, transition.campaign.armies[army], vp, correction.of_battle(VpChanged), now.battle.id)
    moved_nothing = now.battle.is_challenge or (before is not None and before.is_closing)  # C8
    if was.winner != now.winner and not moved_nothing and now.battle.place in transition.setup.node_map.nodes:
        _Ground(transition, correction).put_right()


class _Ground:
    def __init__(self, transition: NodeTransition, correction: NodeCorrection) -> None:
        self._transition, self._correction, self._game = transition, correction, transition.game
        self._battle, self._node, self._winner = (
            correction.now.battle.id,
            correction.now.battle.place,
            correction.now.winner,
        )
        fight = correction.before.game.fights.get(self._node) if correction.before else None
        retreats: list[Retreated | Destroyed] = [*correction.of_battle(Retreated), *correction.of_battle(Destroyed)]
        self._names = {fight.attacker, fight.defender} if fight else {event.force for event in retreats}
        self._fighters = [force for force in self._game.forces.values() if force.name in self._names]
        self._is_known = fight is not None and len(self._fighters) == len(self._names)
        self._beaten = [force for force in self._fighters if force.army not in (self._winner, *self._beaten_before)]

    @property
    def _beaten_before(self) -> list[ArmyName]:
        return [army for army in self._correction.was.battle.sides if army != self._correction.was.winner]

    def put_right(self) -> None:
        touches = [event for event in self._correction.events if self._is_touch(event)]
        if self._is_known and not touches and self._can_be_redone():
            self._redo()
        else:
            self._transition.reply(LeftToMend(since=touches, orders=self._mending_orders()))
        self._list_weekly_points()

    def _is_touch(self, event: Event) -> bool:
        facts = event.facts
        if facts.get("battle") == self._battle or not isinstance(event.typed, _ON_THE_MAP) or facts.get("is_challenge"):
            return False
        places = {*(facts.get(key) for key in ("node", "place", "start")), *facts.get("route", ())}
        return self._node in places or facts.get("force") in self._names

    def _can_be_redone(self) -> bool:
        """Not if a refuge has been lost since, or if the queue would have to fight when play is over."""
        has_company = any(force not in self._fighters for force in self._game.forces_at(self._node))
        if has_company and self._transition.campaign.status not in ("running", "paused"):
            return False
        return all(self._refuges_now(force) or not self._refuges_then(force) for force in self._beaten)

    def _refuges_then(self, force: Force) -> list[str]:
        before = self._correction.before or self._transition.campaign
        return refuges(before, force, self._node, set(before.game.fights))

    def _refuges_now(self, force: Force) -> list[str]:
        campaign = self._transition.campaign
        return [
            node
            for node in self._refuges_then(force)
            if node in campaign.setup.node_map.nodes
            and node not in (*self._game.fights, *self._game.closed)
            and campaign.allied(force.army, self._game.control.get(node, force.army))
            and not enemies_at(campaign, force, node)
        ]

    def _holder(self, winner: ArmyName | None) -> ArmyName | None:
        """C5: a teammate's ground keeps its owner."""
        before = self._correction.before
        owner = before.game.control.get(self._node) if before else None
        holder = owner if before and owner and winner and before.allied(winner, owner) else winner
        return None if holder is None or self._transition.campaign.armies[holder].retired else holder

    def _redo(self) -> None:
        transition, node = self._transition, self._node
        for force in self._beaten:
            force.node = None
            retreat(transition, force, self._battle, self._refuges_now(force))
        victor = next((force for force in self._fighters if force.army == self._winner), None)
        if victor is not None:
            put(transition, victor, node)
            self._give_back_refuge(victor)
            victor.arrival = self._arrival_then(victor)
            transition.emit(Returned(army=victor.army, force=victor.name, node=node, battle=self._battle))
        loser, holder = self._game.control.pop(node, None), self._holder(self._winner)
        if holder is not None:
            self._game.control[node] = holder
        if holder != loser:
            transition.emit(ControlChanged(place=node, army=holder, loser=loser, battle=self._battle))
        occupy(transition, node, victor, self._battle)

    def _give_back_refuge(self, force: Force) -> None:
        """One that it took only by retreating there (N35)."""
        for taken in self._correction.of_battle(ControlChanged):
            is_held = taken.army == force.army == self._game.control.get(taken.place)
            if is_held and taken.place != self._node and not self._game.forces_at(taken.place):
                release(self._transition, taken.place, self._battle)

    def _arrival_then(self, force: Force) -> int:
        """N16."""
        assert self._correction.before is not None
        return self._correction.before.game.forces[force.name].arrival

    def _mending_orders(self) -> list[str]:
        node, holder = spell_name(self._node), self._holder(self._winner)
        orders = []
        if self._game.control.get(self._node) != holder:
            orders.append(f"hand {node} to {spell_name(holder) if holder else 'nobody'}")
        places = {
            force.name: next(iter(self._refuges_now(force) or self._refuges_then(force)), None)
            for force in self._beaten
        }
        places |= {force.name: self._node for force in self._fighters if force.army == self._winner}
        for name, place in places.items():
            if self._game.forces[name].node != place:
                orders.append(f"place {spell_name(name)} at {spell_name(place) if place else 'nowhere'}")
        return orders

    def _list_weekly_points(self) -> None:
        """Past Sundays are not scored again, since the right holder might have lost the node by then."""

        def is_still_held(event: Event) -> bool:
            return not (self._is_touch(event) and event.facts.get("place") == self._node)

        held = takewhile(lambda record: all(map(is_still_held, record.events)), self._correction.records)
        weeks = sum(any(event.facts.get("why") == "ground" for event in record.events) for record in held)
        wrong, right = self._holder(self._correction.was.winner), self._holder(self._winner)
        if (vp := weeks * self._transition.setup.node_map[self._node].vp) and wrong != right:
            awards = [(army, change) for army, change in ((wrong, -vp), (right, vp)) if army]
            orders = [f"award {change} vp to {spell_name(army)} for battle {self._battle}" for army, change in awards]
            self._transition.reply(ScoredSince(node=self._node, weeks=weeks, orders=orders))
