"""Which order of a hex turn some words come to. That follows from the verb and from the ground."""

from dataclasses import dataclass, field

from engine.core.ids import ArmyName
from engine.core.options import spell_name
from engine.core.orders.sealed import sealed_by
from engine.core.state import Sealed
from engine.hex.board import Board
from engine.hex.setup import HexSetup
from engine.hex.state import Fleet, HexGame
from parser.english.interpreter.situation import Situation


@dataclass
class Plan:
    """The army's ground and fleets, as the orders so far would leave them."""

    situation: Situation
    game: HexGame
    setup: HexSetup
    board: Board
    fleets: list[Fleet]
    held: dict[str, int]
    sealed: list[Sealed]
    last_hex: str | None = None


@dataclass
class Parts:
    """What was said of one order."""

    verb: str | None
    source: str | None = None
    target: str | None = None
    points: int | None = None
    share: float | None = None  # of whatever there is
    fleets: list[Fleet] = field(default_factory=list)
    mentions_fleet: bool = False
    name: str = ""
    is_doubtful: bool = False

    def amount(self, available: int) -> int:
        self.is_doubtful |= self.points is None and self.share is None
        return self.points or int(available * (self.share or 1))


def plan_of(situation: Situation) -> Plan | None:
    campaign, board, me = situation.campaign, situation.board, situation.me
    game, setup = campaign.game, campaign.setup
    if not (isinstance(game, HexGame) and isinstance(setup, HexSetup) and board and me):
        return None
    held, sealed = game.garrisons_of(me.name), sealed_by(campaign, me.name)
    for landing in (one.action for one in sealed if one.action["type"] == "Land"):
        held[landing["hex"].upper()] = held.get(landing["hex"].upper(), 0) + landing["points"]
    plan = Plan(situation, game, setup, board, game.fleets_of(me.name), held, sealed)
    return plan if game.step in ("orders", "reinforce") else None


def amend_last_order(parts: Parts, plan: Plan) -> Parts | None:
    """ "Make it 1300" changes the last order that was sealed."""
    for stored in (sealed.action for sealed in reversed(plan.sealed)):
        if (
            (parts.points or parts.share)
            and "points" in stored
            and parts.verb in (None, "move", stored["type"].lower())
        ):
            parts.verb, parts.is_doubtful = stored["type"].lower(), True
            parts.source, parts.target = stored.get("source"), stored.get("target") or stored.get("hex")
            return parts
    return None


def aim_at_armies(parts: Parts, armies: list[ArmyName], plan: Plan) -> None:
    """ "Attack Bob with all of G7", where just one of Bob's hexes is in reach."""
    source = parts.source or parts.target
    sources = [name for name in plan.held if source in (None, name)]
    targets = {one for name in sources for one in plan.board.planets_beside(name) if plan.game.owner_of(one) in armies}
    if len(targets) == 1:
        parts.source, parts.target, parts.is_doubtful = source, targets.pop(), True


def orders_for(parts: Parts, plan: Plan) -> list[str]:
    """The likeliest first."""
    board, target = plan.board, parts.target
    if parts.verb == "split":
        return _split(parts, plan)
    if parts.verb == "embark":
        return _embark(parts, plan)
    if target is None:
        beside = [
            name for fleet in parts.fleets[:1] for name in board.planets_beside(fleet.hex) if parts.verb == "land"
        ]
        return [order for name in beside for order in _land(parts, name, plan)]
    if target not in board.places or not board.is_planet(target):
        return _fly(parts, target, plan)
    sources = [parts.source] if parts.source else [name for name in board.planets_beside(target) if name in plan.held]
    is_from_space = parts.source in {fleet.hex for fleet in plan.fleets} or (parts.mentions_fleet and not parts.source)
    is_beside_fleet = any(target in board.planets_beside(fleet.hex) for fleet in parts.fleets)
    may_be_landing = is_beside_fleet and not parts.source and (not sources or parts.verb in ("move", None))
    if (parts.verb == "land" and parts.source not in plan.held) or is_from_space or may_be_landing:
        parts.is_doubtful |= parts.verb != "land" and not is_from_space
        return _land(parts, target, plan)
    return _over_ground(parts, target, sources or list(plan.held)[:1], plan)


def _fly(parts: Parts, target: str, plan: Plan) -> list[str]:
    parts.is_doubtful |= (parts.verb not in ("move", None) and not parts.mentions_fleet) or parts.points is not None
    parts.is_doubtful |= parts.verb is None and not parts.mentions_fleet and parts.source is None
    able = [one for one in parts.fleets if target in plan.board.within_flight(one.hex, plan.setup.settings.fleet_speed)]
    parts.fleets = able or parts.fleets[:1]
    return [f"move {spell_name(fleet.name)} to {target}" for fleet in parts.fleets]


def _fleets_beside(parts: Parts, place: str, plan: Plan) -> list[Fleet]:
    beside = [fleet for fleet in parts.fleets if place in plan.board.planets_beside(fleet.hex)]
    parts.fleets = beside or parts.fleets[:1]
    return parts.fleets


def _embark(parts: Parts, plan: Plan) -> list[str]:
    if (source := parts.source or parts.target) is None:
        return []
    points = parts.amount(plan.held.get(source, 0))
    return [f"embark {points} from {source} on {spell_name(one.name)}" for one in _fleets_beside(parts, source, plan)]


def _land(parts: Parts, target: str, plan: Plan) -> list[str]:
    fleets = _fleets_beside(parts, target, plan)
    for fleet in fleets[:1]:
        plan.held[target] = plan.held.get(target, 0) + parts.amount(fleet.points)
    return [f"land {parts.amount(fleet.points)} from {spell_name(fleet.name)} on {target}" for fleet in fleets]


def _over_ground(parts: Parts, target: str, sources: list[str], plan: Plan) -> list[str]:
    is_enemy = plan.game.owner_of(target) is not None and target not in plan.held
    verb = parts.verb if parts.verb in ("attack", "reinforce") else "attack" if is_enemy else "reinforce"
    if verb == "attack" and target in plan.held:
        verb, parts.is_doubtful = "reinforce", True
    parts.is_doubtful |= parts.verb is None and not is_enemy and target not in plan.held
    held = {name: plan.held.get(name, 0) for name in sources}
    able = sorted((name for name in sources if held[name] >= (parts.points or 0)), key=lambda name: -held[name])
    most = plan.setup.settings.max_battle_points if verb == "attack" else max(held.values(), default=0)
    return [f"{verb} {target} from {name} with {parts.amount(min(held[name], most))}" for name in able or sources[:1]]


def _split(parts: Parts, plan: Plan) -> list[str]:
    offered = plan.situation.options.of("split")
    name = parts.name or (str(offered[0].blank("name").example) if offered else "Outriders")
    flight = f" to {parts.target}" if parts.target else ""
    parts.is_doubtful |= not (parts.points or parts.share)
    parts.share = parts.share or 0.5
    return [f"split {parts.amount(one.points)} from {spell_name(one.name)} as {name}{flight}" for one in parts.fleets]
