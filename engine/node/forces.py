"""Battleforces and their rosters (N4 to N6)."""

import re
from collections import Counter

from engine.core.actions import ListAction
from engine.core.events import Refusal
from engine.core.names import find, fold, match, read_pair
from engine.core.orders.declaring import ALWAYS, BUILDING, Order
from engine.core.orders.messages import text_of
from engine.core.units import Unit
from engine.node.actions import AddUnits, CopyForce, CreateForce, Describe, RetireUnit, Roster
from engine.node.factions import cost_of
from engine.node.purse import spend
from engine.node.setup import NodeSettings
from engine.node.state import Force, NodeCampaign, NodeGame, NodePlay


def own_force(play: NodePlay, typed: str) -> Force:
    forces = play.game.forces
    if (name := match(typed, forces)) and forces[name].army != play.army.name:
        raise Refusal("C2", "not_your_force", force=forces[name])
    return forces[name or find(typed, (force.name for force in play.game.forces_of(play.army.name)), "force")]


def check_free(play: NodePlay, force: Force) -> None:
    if fight := play.game.fights.get(force.node or ""):
        raise Refusal("N17", "engaged", force=force, battle=fight.battle, fighting=play.game.is_fighting(force))


def find_unit(force: Force, typed: str) -> int:
    """N4: by its number, or by its name if that is unique."""
    if (numbered := re.fullmatch(r"(?i)(?:unit |#)?(\d{1,6})\.?", typed)) and int(numbered[1]) in force.units:
        return int(numbered[1])
    name = find(typed, dict.fromkeys(unit.name for unit in force.units.values()), "unit", "N4")
    numbers = [number for number, unit in force.units.items() if fold(unit.name) == fold(name)]
    if len(numbers) > 1:
        raise Refusal("N4", "which_unit", force=force, numbers=numbers)
    return numbers[0]


def _check_roster(settings: NodeSettings, force: Force) -> None:
    units = list(force.units.values())
    if force.points > settings.force_points:
        raise Refusal("N4", "over_limit", force=force, limit=settings.force_points, units=units)
    aliases = {_singular(alias): _singular(category) for alias, category in settings.aliases.items()}
    own = [_singular(unit.category) for unit in units]
    counts = Counter(counted for category in own for counted in {category, aliases.get(category)})
    short = {name: needed for name, needed in settings.requirement.items() if counts[_singular(name)] < needed}
    if short or not units:
        raise Refusal("N5", "lacks_category", force=force, short=short, units=units)


def _singular(category: str) -> str:
    return re.sub(r"(?<=o)es$|s$", "", fold(category).rstrip(":"))


def check_rosters_whole(campaign: NodeCampaign) -> None:
    for name in campaign.game.unfinished:
        _check_roster(campaign.setup.settings, campaign.game.forces[name])


def _changed(play: NodePlay, force: Force, units: int) -> None:
    """N6: a roster may be illegal between two orders of one mail, but not after the last."""
    spend(play, units * cost_of(play.campaign, force.army, "unit") if force.has_deployed else 0)  # N3
    unfinished = play.game.unfinished = [name for name in play.game.unfinished if name != force.name]
    try:
        _check_roster(play.setup.settings, force)
    except Refusal:
        unfinished.append(force.name)


def _raise_force(play: NodePlay, typed: str, units: tuple[Unit, ...]) -> Force:
    name = play.coin(typed, play.game.forces, "force")
    force = Force(name, play.army.name, dict(enumerate(units, 1)), last_unit=len(units))
    _check_roster(play.setup.settings, force)
    play.game.forces[name] = force
    play.emit("force_created", army=force.army, force=name, points=force.points, units=len(units))
    play.confide("units_read", units=force.units)
    spend(play, cost_of(play.campaign, force.army, "create"))
    return force


def _note_other_total(play: NodePlay, action: ListAction) -> None:
    points = sum(unit.points for unit in action.units)
    if action.stated_points not in (None, points):
        play.confide("other_total", stated=action.stated_points, points=points)


@Order(
    CreateForce,
    "player",
    BUILDING,
    usage="create force NAME … end",
    example="create force First Spear\nHQ: Gear Baron, hammer, 90\nTroops: Scrap Mob, 60\nTroops: Riveters, 200\nend",
    help="Raises a battleforce. Type its units, paste your builder's list, or attach the file.",
)
def create_force(play: NodePlay, action: CreateForce) -> None:
    _raise_force(play, action.name, action.units)
    _note_other_total(play, action)


@Order(
    CopyForce,
    "player",
    BUILDING,
    usage="copy force NAME as NAME",
    example="copy force First Spear as Second Spear",
    help="Raises a battleforce with the roster of one of yours, from this campaign or an earlier one.",
)
def copy_force(play: NodePlay, action: CopyForce) -> None:
    sources = {force.name: force for force in play.game.forces_of(play.army.name)}
    for campaign in [] if play.by_proxy else play.actor.other_campaigns():
        if isinstance(campaign.game, NodeGame) and (army := campaign.army_of(play.actor.person)):
            for force in campaign.game.forces_of(army.name):
                sources.setdefault(force.name, force)
    source, name = read_pair(action.source, "as", action.name, lambda old, new: (find(old, sources, "force"), new))
    _raise_force(play, name, tuple(sources[source].units.values())).background = sources[source].background


@Order(
    Describe,
    "player",
    BUILDING,
    usage="describe FORCE … end",
    example="describe First Spear\nThey walked out of the foundry and never went back.\nend",
    help="Gives a battleforce its background text.",
)
def describe(play: NodePlay, action: Describe) -> None:
    force = own_force(play, action.force)
    force.background = text_of(action)
    play.emit("described", army=force.army, force=force.name)


@Order(
    AddUnits,
    "player",
    BUILDING,
    usage="add to FORCE … end",
    example="add to First Spear\nTroops: Scrap Mob, 10 with torches, 70\nend",
    help="Adds units to a roster.",
)
def add_units(play: NodePlay, action: AddUnits) -> None:
    force = own_force(play, action.force)
    check_free(play, force)
    added = dict(enumerate(action.units, force.last_unit + 1))
    force.units |= added
    force.last_unit += len(added)
    play.emit("units_added", army=force.army, force=force.name, units=len(added), points=force.points)
    play.confide("units_read", units=added)
    _note_other_total(play, action)
    _changed(play, force, len(added))


@Order(
    RetireUnit,
    "player",
    BUILDING,
    usage="retire UNIT from FORCE",
    example="retire 3 from First Spear",
    help="Takes a unit off a roster, by its number or its name.",
)
def retire_unit(play: NodePlay, action: RetireUnit) -> None:
    def read(unit: str, typed_force: str) -> tuple[Force, int]:
        force = own_force(play, typed_force)
        return force, find_unit(force, unit)

    force, number = read_pair(action.unit, "from", action.force, read)
    check_free(play, force)
    unit = force.units.pop(number)
    play.emit("unit_retired", army=force.army, force=force.name, unit=unit.name, points=force.points)
    _changed(play, force, 1)


@Order(
    Roster,
    "reader",
    ALWAYS,
    usage="roster FORCE",
    example="roster First Spear",
    help="Any battleforce's units and background. With no name, all of your own.",
    question=True,
)
def roster(play: NodePlay, action: Roster) -> None:
    forces = play.game.forces
    shown = [forces[find(action.force, forces, "force")]] if action.force else play.game.forces_of(play.army.name)
    play.confide("roster", forces=shown)


ORDERS = (create_force, copy_force, describe, add_units, retire_unit, roster)
