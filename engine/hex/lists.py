"""Filing a side's casualty list, or its losses, as part of a battle's report (H19, H20)."""

from typing import Any

import msgspec

from engine.core.battles.claims import file_report_part
from engine.core.battles.selection import check_impartial, choose_battle, judges, own_battle, plays_in
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find
from engine.core.order_book import UNDER_WAY, Order
from engine.core.state import Battle
from engine.hex.actions import Casualties, Losses
from engine.hex.outputs.events import ListFiled
from engine.hex.outputs.refusals import MoreThanFielded, NoCasualties, WhoseLosses
from engine.hex.outputs.replies import ListRead
from engine.hex.state import HexTransition


@Order(
    Casualties,
    "combatant",
    UNDER_WAY,
    title="casualties",
    usage="casualties [battle N] [of ARMY] … end",
    example="casualties\nScrap Mob, 60, destroyed\nGear Baron, 90, intact\nRivet Guard, 200, 4/10\nend",
    help="Lists how each unit ended the battle: destroyed, falling back, devastated, intact, or its models left.",
    everyday=False,
    needs_a_battle=True,
    block="list",
)
def casualties(transition: HexTransition, action: Casualties) -> None:
    if not action.units:
        raise Refusal("H19", NoCasualties())
    _file(
        transition,
        action,
        sum(unit.points for unit in action.units),
        {"units": msgspec.to_builtins(list(action.units))},
    )


@Order(
    Losses,
    "combatant",
    UNDER_WAY,
    title="losses",
    usage="losses POINTS [battle N] [of ARMY]",
    example="losses 350",
    help="Gives a side's losses in place of a list, if you rolled tenacity at the table.",
    everyday=False,
    needs_a_battle=True,
    ending="known name",
)
def losses(transition: HexTransition, action: Losses) -> None:
    _file(transition, action, action.points, {"points": action.points})


def _file(transition: HexTransition, action: Casualties | Losses, points: int, content: dict[str, Any]) -> None:
    if action.army is None and transition.acting_for is None:
        raise Refusal("H19", WhoseLosses())
    named = transition.find_army(action.army).name if action.army else transition.army.name
    battle = _battle_meant(transition, action.battle, named)
    army = find(named, battle.sides, "side", "H19")
    if is_ruling(transition, battle):
        transition.refereeing, by = True, None
        check_impartial(transition, battle)
    else:
        own_battle(transition, battle.id)
        by = transition.army.name
    if points > (fielded := transition.game.assault_in(battle.id).fielded_by(army)):
        raise Refusal("H20", MoreThanFielded(army=army, points=points, fielded=fielded))
    transition.emit(ListFiled(battle=battle.id, army=army, by=by))
    transition.reply(ListRead(content=content, points=points, fielded=fielded))
    file_report_part(transition, battle, army, content, by)


def _battle_meant(transition: HexTransition, number: int | None, army: ArmyName) -> Battle:
    """An army can fight twice in a turn. A list goes with the report above it, or else with the one that lacks it."""
    own = transition.acting_for.name if transition.acting_for else None
    fitting = [
        battle for battle in transition.campaign.battles_of(army) if transition.is_referee or own in battle.sides
    ]
    if number is None:
        number = next((battle.id for battle in fitting if _follows_on(transition, battle, army)), None)
    return choose_battle(
        transition,
        number,
        lambda b: b in fitting and transition.is_referee and b.with_referees,
        lambda b: b in fitting and b.report is not None and army not in b.annexes,
        lambda b: b in fitting,
        lambda b: own in b.sides,
    )


def _follows_on(transition: HexTransition, battle: Battle, army: ArmyName) -> bool:
    """The journal's last entry is the sender's word on this battle, and they have not given this list since."""
    sender = None if is_ruling(transition, battle) else transition.army.name
    latest = max((claim.entry for claim in battle.claims if claim.by == sender), default=None)
    listed = battle.annexes.get(army)
    is_given = listed is not None and listed.by == sender and listed.entry >= (battle.report or listed).entry
    return latest == transition.entry.number - 1 and not is_given


def is_ruling(transition: HexTransition, battle: Battle) -> bool:
    """C4: in their own battle a referee is a player, until as sole referee they have ruled on it."""
    person = transition.actor.person
    if not transition.is_referee or person not in judges(transition.campaign, battle):
        return False
    return not plays_in(transition.campaign, battle, person) or (battle.report is not None and battle.report.by is None)
