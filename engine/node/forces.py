"""Battleforces and their rosters (N4 to N6)."""

import re
from collections import Counter

from engine.core.actions import CreateForce, ListAction, Roster
from engine.core.events import Refusal
from engine.core.names import find, fold, match, read_pair
from engine.core.order_book import ALWAYS, BUILDING, Order
from engine.core.orders.messages import text_of
from engine.core.renaming import present_name
from engine.core.units import Unit
from engine.node.action_points import spend
from engine.node.actions import AddUnits, CopyForce, Describe, RetireUnit
from engine.node.factions import cost_of
from engine.node.outputs.events import Described, ForceCreated, UnitRetired, UnitsAdded
from engine.node.outputs.refusals import Engaged, LacksCategory, NotYourForce, OverLimit, WhichUnit
from engine.node.outputs.replies import ForceList, OtherTotal, Rosters, UnitsRead
from engine.node.setup import NodeSettings
from engine.node.state import Force, NodeCampaign, NodeGame, NodeTransition


def own_force(transition: NodeTransition, typed: str) -> Force:
    forces = transition.game.forces
    name = match(typed, forces) or match(present_name(transition.campaign, typed, "force"), forces)  # C51
    if name and forces[name].army != transition.army.name:
        raise Refusal("C2", NotYourForce(force=forces[name]))
    return forces[
        name or find(typed, (force.name for force in transition.game.forces_of(transition.army.name)), "force")
    ]


def check_free(transition: NodeTransition, force: Force) -> None:
    if fight := transition.game.fights.get(force.node or ""):
        raise Refusal("N17", Engaged(force=force, battle=fight.battle, fighting=transition.game.is_fighting(force)))


def find_unit(force: Force, typed: str) -> int:
    """N4: by its number, or by its name if that is unique, with or without its count of models."""
    if (numbered := re.fullmatch(r"(?i)(?:unit |#)?(\d{1,6})\.?", typed)) and int(numbered[1]) in force.units:
        return int(numbered[1])
    numbers = [n for n, unit in force.units.items() if fold(unit.name) != fold(typed) == fold(unit.counted_name)]
    if not numbers:
        name = find(typed, dict.fromkeys(unit.name for unit in force.units.values()), "unit", "N4")
        numbers = [number for number, unit in force.units.items() if fold(unit.name) == fold(name)]
    if len(numbers) > 1:
        raise Refusal("N4", WhichUnit(force=force, numbers=numbers))
    return numbers[0]


def check_roster(settings: NodeSettings, force: Force) -> None:
    units = list(force.units.values())
    if force.points > settings.force_points:
        raise Refusal("N4", OverLimit(force=force, limit=settings.force_points, units=units))
    aliases = {_singular(alias): _singular(category) for alias, category in settings.aliases.items()}
    own = [_singular(unit.category) for unit in units]
    counts = Counter(counted for category in own for counted in {category, aliases.get(category)})
    short = {name: needed for name, needed in settings.requirement.items() if counts[_singular(name)] < needed}
    if short or not units:
        raise Refusal("N5", LacksCategory(force=force, short=short, units=units))


def _singular(category: str) -> str:
    return re.sub(r"(?<=o)es$|s$", "", fold(category).rstrip(":"))


def check_rosters_whole(campaign: NodeCampaign) -> None:
    for name in campaign.game.unfinished:
        check_roster(campaign.setup.settings, campaign.game.forces[name])


def _changed(transition: NodeTransition, force: Force, units: int) -> None:
    """N6: a roster may be illegal between two orders of one mail, but not after the last."""
    spend(transition, units * cost_of(transition.campaign, force.army, "unit") if force.has_deployed else 0)  # N3
    unfinished = transition.game.unfinished = [name for name in transition.game.unfinished if name != force.name]
    try:
        check_roster(transition.setup.settings, force)
    except Refusal:
        unfinished.append(force.name)


def _raise_force(transition: NodeTransition, typed: str, units: tuple[Unit, ...]) -> Force:
    name = transition.validate_new_name(typed, transition.game.forces, "force")
    force = Force(name, transition.army.name, dict(enumerate(units, 1)), last_unit=len(units))
    check_roster(transition.setup.settings, force)
    transition.game.forces[name] = force
    transition.emit(ForceCreated(army=force.army, force=name, points=force.points, units=len(units)))
    transition.reply(UnitsRead(units=force.units))
    spend(transition, cost_of(transition.campaign, force.army, "create"))
    return force


def _note_other_total(transition: NodeTransition, action: ListAction) -> None:
    points = sum(unit.points for unit in action.units)
    if action.stated_points not in (None, points):
        transition.reply(OtherTotal(stated=action.stated_points, points=points))


@Order(
    CreateForce,
    "player",
    BUILDING,
    title="create force",
    usage="create force NAME … end",
    example="create force First Spear\nHQ: Gear Baron, hammer, 90\nTroops: Scrap Mob, 60\nTroops: Riveters, 200\nend",
    help="Raises a battleforce. Type its units, paste your builder's list, or attach the file.",
    everyday=False,
    ending="new name",
    block="list",
)
def create_force(transition: NodeTransition, action: CreateForce) -> None:
    _raise_force(transition, action.name, action.units)
    _note_other_total(transition, action)


@Order(
    CopyForce,
    "player",
    BUILDING,
    title="copy force",
    usage="copy force NAME as NAME",
    example="copy force First Spear as Second Spear",
    help="Raises a battleforce with the roster of one of yours, from this campaign or an earlier one.",
    everyday=False,
    ending="new name",
)
def copy_force(transition: NodeTransition, action: CopyForce) -> None:
    sources = {force.name: force for force in transition.game.forces_of(transition.army.name)}
    for campaign in [] if transition.by_proxy else transition.actor.other_campaigns():
        if isinstance(campaign.game, NodeGame) and (army := campaign.army_of(transition.actor.person)):
            for force in campaign.game.forces_of(army.name):
                sources.setdefault(force.name, force)
    source, name = read_pair(action.source, "as", action.name, lambda old, new: (find(old, sources, "force"), new))
    _raise_force(transition, name, tuple(sources[source].units.values())).background = sources[source].background


@Order(
    Describe,
    "player",
    BUILDING,
    title="describe",
    usage="describe FORCE … end",
    example="describe First Spear\nThey walked out of the foundry and never went back.\nend",
    help="Gives a battleforce its background text.",
    everyday=False,
    block="list",
    may_be_prose=True,
)
def describe(transition: NodeTransition, action: Describe) -> None:
    force = own_force(transition, action.force)
    force.background = text_of(action)
    transition.emit(Described(army=force.army, force=force.name))


@Order(
    AddUnits,
    "player",
    BUILDING,
    title="add to",
    usage="add to FORCE … end",
    example="add to First Spear\nTroops: Scrap Mob, 10 with torches, 70\nend",
    help="Adds units to a roster.",
    block="list",
    may_be_prose=True,
    telltale="add to",
)
def add_units(transition: NodeTransition, action: AddUnits) -> None:
    force = own_force(transition, action.force)
    check_free(transition, force)
    added = dict(enumerate(action.units, force.last_unit + 1))
    force.units |= added
    force.last_unit += len(added)
    transition.emit(UnitsAdded(army=force.army, force=force.name, units=len(added), points=force.points))
    transition.reply(UnitsRead(units=added))
    _note_other_total(transition, action)
    _changed(transition, force, len(added))


@Order(
    RetireUnit,
    "player",
    BUILDING,
    title="retire",
    usage="retire UNIT from FORCE",
    example="retire 3 from First Spear",
    help="Takes a unit off a roster, by its number or its name.",
    everyday=False,
    ending="known name",
)
def retire_unit(transition: NodeTransition, action: RetireUnit) -> None:
    def read(unit: str, typed_force: str) -> tuple[Force, int]:
        force = own_force(transition, typed_force)
        return force, find_unit(force, unit)

    force, number = read_pair(action.unit, "from", action.force, read)
    check_free(transition, force)
    unit = force.units.pop(number)
    transition.emit(UnitRetired(army=force.army, force=force.name, unit=unit.name, points=force.points))
    _changed(transition, force, 1)


@Order(
    Roster,
    "anyone",
    ALWAYS,
    title="roster",
    usage="roster FORCE",
    example="roster First Spear",
    help="Any battleforce's units and background, or all of an army's. With no name, your own.",
    question=True,
    everyday=False,
    ending="known name",
    may_be_prose=True,
)
def roster(transition: NodeTransition, action: Roster) -> None:
    game, typed = transition.game, action.force
    if typed is None and transition.acting_for is None:
        transition.reply(ForceList(forces=list(game.forces.values())))
    elif typed is None:
        transition.reply(Rosters(forces=game.forces_of(transition.army.name)))
    elif not match(typed, game.forces) and (army := match(typed, transition.campaign.armies)):
        forces = game.forces_of(army)
        transition.reply(Rosters(forces=forces) if forces else ForceList(forces=[]))
    else:
        transition.reply(Rosters(forces=[game.forces[find(typed, game.forces, "force")]]))


ORDERS = (create_force, copy_force, describe, add_units, retire_unit, roster)
