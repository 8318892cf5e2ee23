"""What a node campaign keeps beside the core's state."""

from datetime import date, datetime

from msgspec import Struct

from engine.core.ids import ArmyName, ForceName
from engine.core.state import Campaign
from engine.core.transition import Transition
from engine.core.units import Unit
from engine.node.setup import NodeSetup


class Force(Struct, omit_defaults=True):
    name: ForceName
    army: ArmyName
    units: dict[int, Unit]  # a number is never used twice (N4)
    last_unit: int
    background: str = ""
    node: str | None = None
    has_deployed: bool = False
    arrival: int = 0  # its place in the order of arrival (N16)
    queued_since: datetime | None = None
    moved_on: date | None = None
    moves: int = 0  # on that day (N30)

    @property
    def points(self) -> int:
        return sum(unit.points for unit in self.units.values())


class Fight(Struct):
    """The forces in the battle at a node."""

    battle: int
    attacker: ForceName
    defender: ForceName


class NodeGame(Struct):
    ap: dict[ArmyName, int] = {}
    forces: dict[ForceName, Force] = {}
    control: dict[str, ArmyName] = {}
    fights: dict[str, Fight] = {}  # by node; a node with one is contested
    arrivals: int = 0
    deeds: dict[ArmyName, dict[str, list[datetime]]] = {}  # when each army performed each deed
    closed: dict[str, date | None] = {}  # each closed node, with the day on which it opens (N34)
    unfinished: list[ForceName] = []  # forces whose roster a mail has left illegal so far (N6)

    def forces_of(self, army: ArmyName) -> list[Force]:
        return [force for force in self.forces.values() if force.army == army]

    def forces_at(self, node: str) -> list[Force]:
        return sorted((force for force in self.forces.values() if force.node == node), key=lambda force: force.arrival)

    def is_fighting(self, force: Force) -> bool:
        fight = self.fights.get(force.node or "")
        return fight is not None and force.name in (fight.attacker, fight.defender)


NodeCampaign = Campaign[NodeSetup, NodeGame]
NodeTransition = Transition[NodeSetup, NodeGame]
