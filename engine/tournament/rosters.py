"""Each army's one roster (T3)."""

from engine.core.actions import CreateForce, Roster
from engine.core.battles.pairing import about
from engine.core.events import Refusal
from engine.core.names import match
from engine.core.order_book import ALWAYS, BUILDING, Order
from engine.core.outputs.notices import News
from engine.tournament.outputs import RosterFiled, RosterFixed, RosterRead, RosterShown, RosterTooLarge
from engine.tournament.state import ArmyRoster, TournamentTransition


def check_may_file(transition: TournamentTransition) -> None:
    has_started = transition.campaign.status != "muster"
    if has_started and transition.army.name in transition.game.rosters and not transition.by_proxy:
        raise Refusal("T3", RosterFixed())


@Order(
    CreateForce,
    "player",
    BUILDING,
    title="create force",
    usage="create force NAME … end",
    example="create force First Spear\nHQ: Gear Baron, hammer, 90\nTroops: Scrap Mob, 60\nTroops: Riveters, 200\nend",
    help="Enters your roster. Type its units, paste your builder's list, or attach the file.",
    everyday=False,
    ending="new name",
    block="list",
)
def create_force(transition: TournamentTransition, action: CreateForce) -> None:
    check_may_file(transition)
    army, rosters, limit = transition.army.name, transition.game.rosters, transition.setup.settings.points
    name = transition.validate_new_name(
        action.name, [one.name for one in rosters.values() if one.army != army], "force"
    )
    points = sum(unit.points for unit in action.units)
    if points > limit:
        raise Refusal("T3", RosterTooLarge(points=points, limit=limit))
    rosters[army] = ArmyRoster(name, army, points, action.units)
    filed = transition.emit(RosterFiled(army=army, force=name, points=points, units=len(action.units)))
    transition.reply(RosterRead(roster=rosters[army], stated=action.stated_points))
    for battle in transition.campaign.battles_of(army):
        opponent = transition.campaign.armies[battle.opponent_of(army)]
        transition.notify(opponent.player, News(events=[filed]), about(transition, battle))


@Order(
    Roster,
    "anyone",
    ALWAYS,
    title="roster",
    usage="roster ARMY",
    example="roster Rust Host",
    help="Any army's roster, by its name or the army's. With no name, your own.",
    question=True,
    everyday=False,
    ending="known name",
    may_be_prose=True,
)
def roster(transition: TournamentTransition, action: Roster) -> None:
    rosters = transition.game.rosters
    owners = {one.name: one.army for one in rosters.values()}
    if action.force is None:
        army = transition.acting_for.name if transition.acting_for else None
    elif name := match(action.force, owners):
        army = owners[name]
    else:
        army = transition.find_army(action.force).name
    transition.reply(RosterShown(roster=rosters.get(army) if army else None, army=army))
