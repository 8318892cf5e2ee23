"""Filing a side's casualty list, or its losses, as part of a battle's report (H19, H20)."""

from collections.abc import Sequence
from math import ceil

from msgspec.structs import replace

from engine.core.battles.claims import file_report_part
from engine.core.battles.selection import check_impartial, choose_battle, judges, own_battle, plays_in
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find
from engine.core.order_book import UNDER_WAY, Order
from engine.core.results import ReportPart
from engine.core.state import Battle
from engine.hex.actions import Casualties, Losses, RestNeverCameOn
from engine.hex.casualty_list import CasualtyList
from engine.hex.outputs.events import ListFiled
from engine.hex.outputs.refusals import MoreThanFielded, NoCasualties, NoLossesInChallenge, NothingLeftOff, WhoseLosses
from engine.hex.outputs.replies import ListRead
from engine.hex.state import HexCampaign, HexTransition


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
    battle, army, by = _subject(transition, action)
    listed = CasualtyList(list(action.units), unread=list(action.unread), rest_never_came_on=action.rest_never_came_on)
    if (earlier := battle.annexes.get(army)) and earlier.is_partial and earlier.by == by:
        listed = CasualtyList.of(earlier.content).mended_by(listed)
    _file(transition, battle, army, by, listed)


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
    _file(transition, *_subject(transition, action), CasualtyList(points=action.points))


@Order(
    RestNeverCameOn,
    "combatant",
    UNDER_WAY,
    title="rest never came on",
    usage="rest never came on [battle N] [of ARMY]",
    example="rest never came on",
    help="Says that the points left off a casualty list never reached the table. Both players must agree.",
    needs_a_battle=True,
    ending="known name",
)
def rest_never_came_on(transition: HexTransition, action: RestNeverCameOn) -> None:
    battle, army, by = _subject(transition, action)
    if not unexplained_points(transition, battle, army):
        raise Refusal("H20", NothingLeftOff(army=army))
    earlier = battle.annexes[army]
    listed = replace(CasualtyList.of(earlier.content), unread=[], rest_never_came_on=True)
    is_favour = army in earlier.agreed and not earlier.is_partial  # which its side need not be asked to accept
    _file(transition, battle, army, by, listed, [army] if is_favour else [])


def unexplained_points(transition: HexTransition, battle: Battle, army: ArmyName) -> int:
    part = battle.annexes.get(army)
    fielded = transition.game.assault_in(battle.id).fielded_by(army)
    return CasualtyList.of(part.content).unexplained(fielded) if part else 0


def _subject(
    transition: HexTransition, action: Casualties | Losses | RestNeverCameOn
) -> tuple[Battle, ArmyName, ArmyName | None]:
    """The battle, the side whose casualties they are, and the army that says so, or None for a referee."""
    if action.army is None and transition.acting_for is None:
        raise Refusal("H19", WhoseLosses())
    named = transition.find_army(action.army).name if action.army else transition.army.name
    battle = _battle_meant(transition, action.battle, named)
    if battle.is_challenge:
        raise Refusal("C34", NoLossesInChallenge(battle=battle))
    army = find(battle.side_of(named), battle.sides, "side", "H19")
    if is_ruling(transition, battle):
        transition.refereeing, by = True, None
        check_impartial(transition, battle)
    else:
        own_battle(transition, battle.id)
        by = battle.side_of(transition.army.name)
    return battle, army, by


def _file(
    transition: HexTransition,
    battle: Battle,
    army: ArmyName,
    by: ArmyName | None,
    listed: CasualtyList,
    agreed: Sequence[ArmyName] = (),
) -> None:
    """Two lists that match approve each other."""
    points = listed.total
    if points > (fielded := transition.game.assault_in(battle.id).fielded_by(army)):
        raise Refusal("H20", MoreThanFielded(army=army, points=points, fielded=fielded))
    transition.emit(ListFiled(battle=battle.id, army=army, by=by))
    part = ReportPart(
        by=by, entry=transition.entry.number, agreed=[], content=listed.content, is_partial=bool(listed.unread)
    )
    if (earlier := battle.annexes.get(army)) and earlier.content:
        before = CasualtyList.of(earlier.content)
        if listed.says_the_same(before):
            agreed, part.changes = earlier.agreed, earlier.changes
        else:
            part.changes = listed.changes_from(before)
    transition.reply(ListRead(content=part.content, points=points, fielded=fielded, battle=battle, army=army))
    file_report_part(transition, battle, army, part, agreed)


def _battle_meant(transition: HexTransition, number: int | None, army: ArmyName) -> Battle:
    """An army can fight twice in a turn. A list goes with the report above it, or else with the one that lacks it."""
    own = transition.acting_for.name if transition.acting_for else None
    fitting = [
        battle
        for battle in transition.campaign.battles_of(army)
        if not battle.is_challenge and (transition.is_referee or own in battle.armies)
    ]
    if number is None:
        number = next((battle.id for battle in fitting if _follows_on(transition, battle, army)), None)
    return choose_battle(
        transition,
        number,
        lambda b: b in fitting and transition.is_referee and b.with_referees,
        lambda b: b in fitting and b.report is not None and b.lacks_any([b.side_of(army)]),
        lambda b: b in fitting,
        lambda b: own in b.armies,
    )


def _follows_on(transition: HexTransition, battle: Battle, army: ArmyName) -> bool:
    """The journal's last entry is the sender's word on this battle, and they have not given this list since."""
    sender = None if is_ruling(transition, battle) else battle.side_of(transition.army.name)
    latest = max((claim.entry for claim in battle.claims if claim.by == sender), default=None)
    listed = battle.annexes.get(battle.side_of(army))
    is_given = (
        listed is not None
        and not listed.is_partial
        and listed.by == sender
        and listed.entry >= (battle.report or listed).entry
    )
    return latest == transition.entry.number - 1 and not is_given


def is_ruling(transition: HexTransition, battle: Battle) -> bool:
    """C4: in their own battle a referee is a player, until as sole referee they have ruled on it."""
    person = transition.actor.person
    if not transition.is_referee or person not in judges(transition.campaign, battle):
        return False
    return not plays_in(transition.campaign, battle, person) or (battle.report is not None and battle.report.by is None)


def sizes(campaign: HexCampaign, battle: Battle) -> tuple[int, int]:
    """No larger than the garrisons allow, and no smaller than the lists that are in (C32)."""
    assault, least = campaign.game.assault_in(battle.id), 1
    for army in battle.sides:
        listed = CasualtyList.of(battle.annexes[army].content).total if army in battle.annexes else 0
        least = max(least, ceil(listed * assault.base / assault.brought_by(army)))
    return least, assault.base


def note_size(transition: HexTransition, battle: Battle) -> None:
    transition.game.assault_in(battle.id).played_at = battle.points if battle.paired_points else None
