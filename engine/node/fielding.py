"""The units that a player may use in a battle, and declaring a pick of them (N19)."""

import re

from engine.core.battles.pairing import notify_side
from engine.core.battles.selection import own_battle
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find, fold, match
from engine.core.order_book import Order
from engine.core.outputs.notices import News
from engine.core.outputs.refusals import AlreadyPlayed, EmptyBlock
from engine.core.state import Battle
from engine.core.units import are_alike
from engine.node.actions import Field
from engine.node.outputs.events import Fielded
from engine.node.outputs.refusals import CannotField, TooManyFielded, WhichToField
from engine.node.outputs.state import NodeBriefing
from engine.node.state import Force, NodeCampaign, NodeTransition

_Pick = tuple[Force, int]


def briefing(campaign: NodeCampaign, battle: Battle) -> NodeBriefing:
    return {
        "place": campaign.setup.node_map[battle.place],
        "forces": {army: forces_to_pick_from(campaign, battle, army) for army in battle.armies},
    }


def forces_to_pick_from(campaign: NodeCampaign, battle: Battle, army: ArmyName) -> list[Force]:
    """Whoever has no force in the fight may use any of their own (C33, C34)."""
    if battle.is_challenge or army not in battle.sides:
        return campaign.game.forces_of(army)
    return [force for force in campaign.game.forces_at(battle.place) if force.army == army]


@Order(
    Field,
    "player",
    ("running", "closing"),
    title="field",
    usage="field [battle N] … end",
    example="field\n1\nScrap Mob\nSecond Spear: 3\nend",
    help="Declares the units that you will use, one to a line, and checks them against the battle's size.",
    needs_a_battle=True,
    block="list",
)
def field(transition: NodeTransition, action: Field) -> None:
    army = transition.army.name
    battle = own_battle(transition, action.battle, lambda battle: battle.report is None)
    if battle.report is not None:
        raise Refusal("N19", AlreadyPlayed(battle=battle))
    forces = forces_to_pick_from(transition.campaign, battle, army)
    picks: list[_Pick] = []
    for line in filter(None, (line.strip().lstrip("-*• ") for line in action.lines)):
        for typed in re.split(r"[, ]+", line) if re.fullmatch(r"\d+([, ]+\d+)+", line) else [line]:
            picks.append(_read_pick(forces, typed, picks))
    units = [force.units[number] for force, number in picks]
    points = sum(unit.points for unit in units)
    if not units:
        raise Refusal("N19", EmptyBlock())
    if points > battle.points:
        raise Refusal("N19", TooManyFielded(battle=battle, points=points))
    transition.emit(Fielded(army=army, battle=battle.id, points=points, units=[unit.name for unit in units]))
    notify_side(transition, battle, battle.opponent_of(army), News)


def _read_pick(forces: list[Force], line: str, taken: list[_Pick]) -> _Pick:
    """A unit's number or name, after "FORCE:" where that is needed. A line copied from the pairing works too."""
    before, _, after = line.rpartition(":")
    if name := match(before, (force.name for force in forces)):
        forces, line = [force for force in forces if force.name == name], after.strip()
    everything = [(force, number) for force in forces for number in force.units]
    names = dict.fromkeys(force.units[number].name for force, number in everything)
    numbered = re.match(r"#?(\d{1,6})(?:[.)]|$)", line)
    if numbered and not match(line, names):
        fitting = [(force, number) for force, number in everything if number == int(numbered[1])]
    elif not match(line, names) and (counted := [pick for pick in everything if _has_counted_name(pick, line)]):
        fitting = counted
    else:
        wanted = fold(find(line, names, "unit", "N19"))
        fitting = [(force, number) for force, number in everything if fold(force.units[number].name) == wanted]
    free = [pick for pick in fitting if pick not in taken]
    if not free:
        raise Refusal("N19", CannotField(line=line))
    if not are_alike([force.units[number] for force, number in free]):  # among identical units the choice is no guess
        raise Refusal("N19", WhichToField(line=line, picks=free))
    return free[0]


def _has_counted_name(pick: _Pick, typed: str) -> bool:
    force, number = pick
    return fold(force.units[number].counted_name) == fold(typed)
