"""Joining, teams, absence and leaving (C1, C2, C5, C17)."""

from functools import partial
from itertools import pairwise, product

from engine.core.actions import Away, Join, Replace, Resign, RetireArmy, Team
from engine.core.battles.arrangements import remove_guest
from engine.core.battles.pairing import notify_side, postpone, send_pairing
from engine.core.battles.settlement import forfeited, settle
from engine.core.days import ONE_DAY, local_after
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.lifecycle.room import warn_of_join
from engine.core.lifecycle.todo import hear_from
from engine.core.names import find_each, match
from engine.core.order_book import BEFORE_CLOSING, BUILDING, RUNNING, UNTIL_ENDED, Order
from engine.core.orders.sealed import drop_all
from engine.core.outputs.events import ArmyLeft, ArmyRetired, Joined, PlayerReplaced, TeamFormed, WentAway
from engine.core.outputs.notices import Briefing, ExtendedNotice, News, ReportNotice, Welcome
from engine.core.outputs.refusals import (
    AlreadyAway,
    AlreadyJoined,
    HasAnArmy,
    IsRetired,
    NoAbsenceLeft,
    NoRivalsLeft,
    NotInvited,
    TeammatesAtWar,
)
from engine.core.outputs.replies import AbsenceCut, NewDeadline
from engine.core.proposals import end_proposals
from engine.core.state import Army
from engine.core.transition import AnyTransition

EVERYONE = ("all", "everyone")


@Order(
    Join,
    "anyone",
    BUILDING,
    title="join",
    usage="join SLUG as ARMY [playing FACTION]",
    example="join marches as Rust Host playing Rustkin",
    help="Enters a campaign with a new army.",
    everyday=False,
    ending="new name",
)
def join(transition: AnyTransition, action: Join) -> None:
    campaign, person = transition.campaign, transition.actor.person
    if transition.acting_for is not None:
        raise Refusal("C2", AlreadyJoined(army=transition.army.name))
    if not (transition.setup.open or person in campaign.invited or transition.is_referee):
        raise Refusal("C1", NotInvited())
    name = ArmyName(transition.validate_new_name(action.army, [*campaign.armies, *EVERYONE], "army"))
    faction = transition.validate_new_name(action.faction, [], "faction") if action.faction else ""
    army = campaign.armies[name] = transition.acting_for = Army(
        name, person, heard=transition.game_time, faction=faction
    )
    transition.emit(Joined(army=name, faction=faction))
    transition.notify(person, Welcome())
    transition.rules.admit(transition, army)
    warn_of_join(transition)


@Order(
    Team,
    "referee",
    BEFORE_CLOSING,
    title="team",
    usage="team NAME: ARMY, ARMY…",
    example="team The Compact: Rust Host, Pale Court",
    help="Makes armies teammates. Sent again, it changes the team.",
    ending="known name",
)
def team(transition: AnyTransition, action: Team) -> None:
    armies = transition.campaign.armies
    members = list(dict.fromkeys(find_each(action.armies, armies, "army", "C5")))
    name = match(action.name, (army.team for army in armies.values() if army.team)) or transition.validate_new_name(
        action.name, [], "team"
    )
    for army in armies.values():
        if army.name in members:
            army.team = name
        elif army.team == name:
            army.team = None
    if transition.campaign.status != "muster":
        _check_teams(transition)
    transition.emit(TeamFormed(team=name, armies=members))
    told = (
        members if transition.campaign.status == "muster" else [army.name for army in transition.campaign.active_armies]
    )
    transition.notify([armies[army].player for army in told], News())


def _check_teams(transition: AnyTransition) -> None:
    campaign = transition.campaign
    for battle in campaign.battles.values():
        for one, other in product(*map(battle.armies_with, battle.sides)):
            if campaign.allied(one, other):
                raise Refusal("C5", TeammatesAtWar(armies=(one, other), place=battle.place))
    if all(campaign.allied(one.name, other.name) for one, other in pairwise(campaign.active_armies)):
        raise Refusal("C5", NoRivalsLeft())
    transition.rules.check_teams(campaign)


@Order(
    Away,
    "player",
    RUNNING,
    title="away until",
    usage="away until DATE",
    example="away until 14 March",
    help="Puts off your battles, and a hex step that needs your word. You can still be attacked.",
    telltale="away (?:until|till)",
)
def away(transition: AnyTransition, action: Away) -> None:
    army, allowance = transition.army, transition.setup.settings.away_days
    leaves = max(army.away_until or transition.now, transition.now)
    wanted = (action.until.next_from(transition.today) - leaves.astimezone(transition.campaign.zone).date()).days
    if wanted <= 0:
        raise Refusal("C17", AlreadyAway(until=leaves))
    days = min(wanted, allowance - army.away_days_used)
    if days <= 0:
        raise Refusal("C17", NoAbsenceLeft(allowance=allowance))
    army.away_days_used += days
    army.away_until = local_after(leaves, days * ONE_DAY, transition.campaign.zone)
    transition.emit(WentAway(army=army.name, days=days, until=army.away_until))
    if days < wanted:
        transition.reply(AbsenceCut(allowance=allowance))
    for battle in transition.campaign.battles_of(army.name):
        if battle.deadline and (battle.report is None or battle.awaits(army.name)):
            postpone(transition, battle, days * ONE_DAY)
            transition.reply(NewDeadline(battle=battle))
            notify_side(transition, battle, battle.opponent_of(army.name), partial(ExtendedNotice, away=army.name))
    transition.rules.went_away(transition, army)


@Order(
    Resign,
    "player",
    BUILDING,
    title="resign",
    usage="resign",
    example="resign",
    help="Leaves the campaign for good. Before the start, you can join again.",
    drastic=True,
    personal=True,
    everyday=False,
)
def resign(transition: AnyTransition, _: Resign) -> None:
    army = transition.army
    if transition.campaign.status == "muster":  # C2: nothing is left of it, not even its name
        transition.rules.retire(transition, army)
        del transition.campaign.armies[army.name]
        transition.emit(ArmyLeft(army=army.name))
    else:
        _retire(transition, army, resigned=True)
    transition.notify(transition.setup.referees, News())


@Order(
    RetireArmy,
    "referee",
    UNTIL_ENDED,
    title="retire army",
    usage="retire army ARMY",
    example="retire army Rust Host",
    help="Takes an army out of the campaign.",
    drastic=True,
    everyday=False,
)
def retire_army(transition: AnyTransition, action: RetireArmy) -> None:
    army = active_army(transition, action.army)
    _retire(transition, army, resigned=False)
    transition.notify(army.player, News())


def active_army(transition: AnyTransition, typed: str) -> Army:
    army = transition.find_army(typed)
    if army.retired:
        raise Refusal("C17", IsRetired(army=army.name))
    return army


def _retire(transition: AnyTransition, army: Army, *, resigned: bool) -> None:
    campaign = transition.campaign
    army.retired = True
    drop_all(transition, army)
    transition.emit(ArmyRetired(army=army.name, resigned=resigned))
    transition.refereeing = False
    unreported = [battle for battle in campaign.battles_of(army.name) if battle.report is None]
    transition.rules.retire(transition, army)
    end_proposals(transition, lambda terms: army.name in (terms.army, terms.other))
    for battle in unreported:
        if army.name not in battle.sides:
            remove_guest(transition, battle, army.name)
    if forfeits := [forfeited(battle, army.name) for battle in unreported if army.name in battle.sides]:
        settle(transition, *forfeits)


@Order(
    Replace,
    "referee",
    UNTIL_ENDED,
    title="replace",
    usage="replace ARMY with ADDRESS",
    example="replace Rust Host with bo@players.example",
    help="Gives an army to another player, who gets a briefing. The old player's reply keys stop working.",
    everyday=False,
    privacy="private",
)
def replace(transition: AnyTransition, action: Replace) -> None:
    army = active_army(transition, action.army)
    if other := transition.campaign.army_of(action.address):
        raise Refusal("C2", HasAnArmy(army=other.name))
    transition.emit(PlayerReplaced(army=army.name))
    transition.entry.revoked.append(army.player)
    transition.notify(army.player, News())
    army.player, army.away_until = action.address, None
    hear_from(transition, army)
    drop_all(transition, army)  # or giving an army away would be a way to read its sealed orders (C3)
    transition.rules.hand_over(transition, army)
    transition.notify(army.player, Briefing(details=transition.rules.situation(transition, army)))
    for battle in transition.campaign.battles_of(army.name):
        if battle.report is None:
            send_pairing(transition, battle)  # to both, since the opponent needs the new address (C3)
        elif battle.awaits(army.name):
            notify_side(transition, battle, army.name, ReportNotice)


ORDERS = (join, away, resign, team, replace, retire_army)
