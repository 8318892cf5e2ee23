"""What can be ordered now in a node campaign."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.core.actions import CreateForce, Move, Roster
from engine.core.days import ONE_DAY
from engine.core.events import passes
from engine.core.offers.battles import own_battles
from engine.core.offers.campaign import LARGEST_GIFT, SOME_TEXT
from engine.core.offers.common import COMMON_OFFERS
from engine.core.options import Blank, Offer, between, new_name, one_of, spell_name
from engine.core.orders.offering import is_accepted, options_for
from engine.core.orders.sealed import sealed_by
from engine.core.ruleset import OfferTable
from engine.node import actions, referee_options
from engine.node.factions import cost_of, cost_to_enter, faction_of, may_enter
from engine.node.fielding import forces_to_pick_from
from engine.node.forces import check_free, check_roster
from engine.node.movement import check_may_leave, check_pace, deploy, landing_grounds, move
from engine.node.postdated import MOST_WAITING
from engine.node.scoring import perform
from engine.node.state import Force, NodeTransition

_EXAMPLE_UNIT_POINTS = 100


def _own_forces(transition: NodeTransition) -> list[Force]:
    return transition.game.forces_of(transition.army.name)


def _free_forces(transition: NodeTransition) -> list[Force]:
    return [force for force in _own_forces(transition) if passes(check_free, transition, force)]


def _legal(transition: NodeTransition, forces: list[Force]) -> list[Force]:
    """A setting may have changed since a roster was checked (C42)."""
    return [force for force in forces if passes(check_roster, transition.setup.settings, force)]


def _can_pay(transition: NodeTransition, cost: int) -> bool:
    return cost <= transition.game.ap[transition.army.name]


def _move(transition: NodeTransition) -> Iterator[Offer]:
    """One step. A longer route is these, one after another."""
    campaign, node_map = transition.campaign, transition.setup.node_map
    for force in _own_forces(transition):
        if force.node is None or not passes(check_pace, transition, force, 1):
            continue
        reach = [
            there.name
            for there in map(node_map.__getitem__, node_map.neighbours(force.node))
            if passes(check_may_leave, transition, force, [there.name])
            and may_enter(campaign, force.army, node_map[force.node], there)
            and _can_pay(transition, cost_to_enter(campaign, force.army, there))
        ]
        costs = tuple(cost_to_enter(campaign, force.army, node_map[name]) for name in reach)
        destination = replace(one_of("node", reach), costs=costs)
        yield Offer("move {mover} to {destination}", mover=force.name, destination=destination)


def _deploy(transition: NodeTransition) -> Iterator[Offer]:
    army, forces = transition.army.name, _own_forces(transition)
    is_first = not any(force.has_deployed for force in forces)  # N7
    cost = 0 if is_first else cost_of(transition.campaign, army, "deploy")
    for force in forces:
        if force.node is None and (is_first or _can_pay(transition, cost)):
            grounds = landing_grounds(transition.campaign, army)
            node = replace(one_of("node", grounds), costs=(cost,) * len(grounds))
            yield Offer("deploy {force} to {node}", force=force.name, node=node)


def _can_raise_force(transition: NodeTransition) -> bool:
    return _can_pay(transition, cost_of(transition.campaign, transition.army.name, "create"))


def _roster_blank(categories: list[str], most: int) -> Blank:
    points = min(_EXAMPLE_UNIT_POINTS, most // len(categories))
    example = "\n".join(f"{category}: Recruits, {points}" for category in categories)
    return Blank("roster", example if points > 0 else None, most=most)


def _create_force(transition: NodeTransition) -> Iterator[Offer]:
    if _can_raise_force(transition):
        settings = transition.setup.settings
        required = [category for category, needed in settings.requirement.items() for _ in range(needed)]
        yield Offer(
            "create force {name}\n{units}\nend",
            name=new_name("New Force", transition.game.forces),
            units=_roster_blank(required or ["Troops"], settings.force_points),
        )


def _copy_force(transition: NodeTransition) -> Iterator[Offer]:
    for force in _legal(transition, _own_forces(transition)) if _can_raise_force(transition) else ():
        name = new_name("New Force", transition.game.forces)
        yield Offer("copy force {source} as {name}", source=force.name, name=name)


def _describe(transition: NodeTransition) -> Iterator[Offer]:
    for force in _own_forces(transition):
        yield Offer("describe {force}\n{lines}\nend", force=force.name, lines=SOME_TEXT)


def _changeable_forces(transition: NodeTransition) -> list[Force]:
    can_pay = _can_pay(transition, cost_of(transition.campaign, transition.army.name, "unit"))
    return [force for force in _free_forces(transition) if can_pay or not force.has_deployed]  # N3


def _add_units(transition: NodeTransition) -> Iterator[Offer]:
    for force in _legal(transition, _changeable_forces(transition)):
        units = _roster_blank(["Troops"], transition.setup.settings.force_points - force.points)
        yield Offer("add to {force}\n{units}\nend", force=force.name, units=units)


def _retire_unit(transition: NodeTransition) -> Iterator[Offer]:
    """Only the units that the roster is legal without (N6)."""
    for force in _changeable_forces(transition):
        spare = {
            str(number): unit.name
            for number, unit in force.units.items()
            if passes(check_roster, transition.setup.settings, _without_unit(force, number))
        }
        yield Offer("retire {unit} from {force}", unit=one_of("unit", spare, spare.values()), force=force.name)


def _without_unit(force: Force, retired: int) -> Force:
    return replace(force, units={number: unit for number, unit in force.units.items() if number != retired})


def _field(transition: NodeTransition) -> Iterator[Offer]:
    for battle in own_battles(transition):
        if battle.report is None:
            picks = {
                f"{spell_name(force.name)}: {number}": unit.name
                for force in forces_to_pick_from(transition.campaign, battle, transition.army.name)
                for number, unit in force.units.items()
                if unit.points <= battle.points
            }
            lines = replace(one_of("units", picks, picks.values()), most=battle.points)
            yield Offer("field battle {battle}\n{lines}\nend", battle=battle.id, lines=lines)


def _perform(transition: NodeTransition) -> Iterator[Offer]:
    deeds = faction_of(transition.campaign, transition.army.name).deeds
    for force in _free_forces(transition):
        possible = [deed.name for deed in deeds if is_accepted(transition, actions.Perform(deed.name, force.name))]
        yield Offer("perform {deed} with {force}", deed=one_of("deed", possible), force=force.name)


def _postdate(transition: NodeTransition) -> Iterator[Offer]:
    """What could be done on the map today. A referee is offered none, since the limit counts sealed orders."""
    if transition.by_proxy or len(sealed_by(transition.campaign, transition.army.name)) >= MOST_WAITING:
        return
    day = between("date", transition.today + ONE_DAY, transition.today + 366 * ONE_DAY)
    for order in (move, deploy, perform):
        for option in options_for(transition, order):
            yield Offer("on {day}: ", option, day=day)


def _give_ap(transition: NodeTransition) -> Iterator[Offer]:
    cap, balances = transition.setup.settings.max_ap, transition.game.ap
    armies = [army.name for army in transition.campaign.active_armies if cap is None or balances[army.name] < cap]
    if armies:
        ap = between("number", 1, LARGEST_GIFT, example=10)
        yield Offer("give {ap} ap to {army}", ap=ap, army=one_of("army", [*armies, "all"]))


OFFERS: OfferTable[NodeTransition] = {
    **COMMON_OFFERS,
    **referee_options.OFFERS,
    Move: _move,
    actions.Deploy: _deploy,
    CreateForce: _create_force,
    actions.CopyForce: _copy_force,
    actions.Describe: _describe,
    actions.AddUnits: _add_units,
    actions.RetireUnit: _retire_unit,
    Roster: lambda transition: [Offer("roster {force}", force=one_of("force", transition.game.forces))],
    actions.Field: _field,
    actions.Perform: _perform,
    actions.Postdate: _postdate,
    actions.GiveAp: _give_ap,
}
