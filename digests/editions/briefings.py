"""What a battle is fought with and over: each side's forces, the mission and the ground."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from msgspec import UNSET, Struct

from digests.editions.battles import BattleNote
from engine.core.events import Event, Record, facts_of
from engine.core.missions import missions_of
from engine.core.outputs.battle_events import BattleOpened
from engine.core.state import AnyCampaign
from engine.core.units import Unit
from engine.hex.board import board_of
from engine.hex.outputs.events import PointsChanged
from engine.node.node_map import Place
from engine.node.outputs.events import Fielded


class Roster(Struct):
    """As it stands today, since the journal keeps no roster."""

    name: str
    points: int
    units: Sequence[Unit]


class Side(Struct):
    army: str
    faction: str
    rosters: list[Roster] = []
    fielded: int | None = None  # in points, where that is known
    picked: list[str] = []  # the units that it declared (N19)


class Briefing(Struct):
    mission: str
    sides: list[Side]  # the attacker, the defender, and then any stand-ins and allies
    place: Place | None = None  # the node
    planet: str | None = None  # of the hex


class Briefings:
    def __init__(self, campaign: AnyCampaign, records: Iterable[Record]) -> None:
        """The records must not be void."""
        self._campaign: Any = campaign  # its game is of the type that its rules say
        self._events: dict[int, list[tuple[Record, Event]]] = {}
        for record in records:
            for event in record.events:
                if isinstance(battle := event.facts.get("battle"), int):
                    self._events.setdefault(battle, []).append((record, event))

    def history_of(self, battle: int) -> list[tuple[Record, Event]]:
        return self._events.get(battle, [])

    def of(self, note: BattleNote) -> Briefing:
        campaign, events = self._campaign, [event for _, event in self.history_of(note.battle)]
        missions = [campaign.battles[note.battle].mission] if note.battle in campaign.battles else self._missions
        briefing = Briefing(
            next((mission.text for mission in missions if mission.name == note.mission), ""),
            [Side(army, campaign.armies[army].faction if army in campaign.armies else "") for army in note.armies],
        )
        adders = {"node": self._add_forces, "hex": self._add_points, "tournament": self._add_rosters}
        if add := adders.get(campaign.setup.rules):
            add(briefing, note, events)
        return briefing

    @cached_property
    def _missions(self) -> Sequence[Any]:
        return missions_of(self._campaign.setup)

    def _add_forces(self, briefing: Briefing, note: BattleNote, events: list[Event]) -> None:
        if note.place in self._campaign.setup.node_map.nodes:
            briefing.place = self._campaign.setup.node_map[note.place]
        met = next((opened.forces for opened in facts_of(BattleOpened, events)), UNSET) or []
        for side in briefing.sides:
            forces = self._campaign.game.forces_of(side.army)
            if side.army in (note.attacker, note.defender) and not note.is_challenge:  # N19
                is_waiting = note.battle in self._campaign.battles
                there = [one for one in forces if (one.node == note.place if is_waiting else one.name in met)]
                forces = there if is_waiting or met else forces
            side.rosters = [Roster(force.name, force.points, [*force.units.values()]) for force in forces]
            for fielded in facts_of(Fielded, events):
                if fielded.army == side.army:
                    side.fielded, side.picked = fielded.points, fielded.units

    def _add_points(self, briefing: Briefing, note: BattleNote, events: list[Event]) -> None:
        if note.is_challenge:
            return
        setup, board = self._campaign.setup, board_of(self._campaign.setup)
        briefing.planet = setup.board.planets.get(board.mark(note.place)) if note.place in board.places else None
        fielded = {loss.army: loss.fielded for loss in facts_of(PointsChanged, events) if loss.fielded is not UNSET}
        for assault in self._campaign.game.assaults:
            if assault.battle == note.battle:
                fielded = {army: assault.fielded_by(army) for army in (assault.attacker, assault.defender)}
        for side in briefing.sides:
            side.fielded = next((points for army, points in fielded.items() if army == side.army), None)

    def _add_rosters(self, briefing: Briefing, _: BattleNote, __: list[Event]) -> None:
        for side in briefing.sides:
            if roster := self._campaign.game.rosters.get(side.army):
                side.rosters = [Roster(roster.name, roster.points, roster.units)]
