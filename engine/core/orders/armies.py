"""Joining, teams, absence and leaving (C1, C2, C5, C17)."""

from engine.core.actions import Away, Join, Replace, Resign, RetireArmy, Team
from engine.core.battles.pairing import postpone, send_pairing, tell_side
from engine.core.battles.settling import forfeited, settle
from engine.core.days import ONE_DAY
from engine.core.events import Refusal
from engine.core.life.todo import hear_from
from engine.core.names import find_each, match
from engine.core.orders.declaring import BUILDING, MUSTER, RUNNING, UNTIL_ENDED, Order
from engine.core.orders.sealed import drop_all
from engine.core.play import AnyPlay
from engine.core.state import Army

EVERYONE = ("all", "everyone")


@Order(
    Join,
    "anyone",
    BUILDING,
    usage="join SLUG as ARMY [playing FACTION]",
    example="join marches as Rust Host playing Rustkin",
    help="Enters a campaign with a new army.",
)
def join(play: AnyPlay, action: Join) -> None:
    campaign, person = play.campaign, play.actor.person
    if play.acting_for is not None:
        raise Refusal("C2", "already_joined", army=play.army.name)
    if not (play.setup.open or person in campaign.invited or play.is_referee):
        raise Refusal("C1", "not_invited")
    name = play.coin(action.army, [*campaign.armies, *EVERYONE], "army")
    faction = play.coin(action.faction, [], "faction") if action.faction else ""
    army = campaign.armies[name] = play.acting_for = Army(name, person, heard=play.game_time, faction=faction)
    play.emit("joined", army=name, faction=faction)
    play.tell(person, "welcome")
    play.rules.admit(play, army)


@Order(
    Team,
    "referee",
    MUSTER,
    usage="team NAME: ARMY, ARMY…",
    example="team The Compact: Rust Host, Pale Court",
    help="Makes armies teammates. Sent again, it changes the team.",
)
def team(play: AnyPlay, action: Team) -> None:
    armies = play.campaign.armies
    members = list(dict.fromkeys(find_each(action.armies, armies, "army", "C5")))
    name = match(action.name, (army.team for army in armies.values() if army.team)) or play.coin(
        action.name, [], "team"
    )
    for army in armies.values():
        if army.name in members:
            army.team = name
        elif army.team == name:
            army.team = None
    play.emit("team", team=name, armies=members)
    play.tell([armies[member].player for member in members], "news")


@Order(
    Away,
    "player",
    RUNNING,
    usage="away until DATE",
    example="away until 14 March",
    help="Puts off the deadlines of your battles. You can still be attacked.",
)
def away(play: AnyPlay, action: Away) -> None:
    army, allowance = play.army, play.setup.settings.away_days
    leaves = max(army.away_until or play.now, play.now)
    wanted = (action.until.next_from(play.today) - leaves.astimezone(play.campaign.zone).date()).days
    if wanted <= 0:
        raise Refusal("C17", "already_away", until=leaves)
    days = min(wanted, allowance - army.away_days_used)
    if days <= 0:
        raise Refusal("C17", "no_absence_left", allowance=allowance)
    army.away_days_used += days
    army.away_until = leaves + days * ONE_DAY
    play.emit("away", army=army.name, days=days, until=army.away_until)
    if days < wanted:
        play.confide("absence_cut", allowance=allowance)
    for battle in play.campaign.battles_of(army.name):
        if battle.deadline and (battle.report is None or battle.awaits(army.name)):
            postpone(play, battle, days * ONE_DAY)
            play.confide("new_deadline", battle=battle)
            tell_side(play, battle, battle.opponent_of(army.name), "extended", away=army.name)


@Order(
    Resign,
    "player",
    BUILDING,
    usage="resign",
    example="resign",
    help="Leaves the campaign for good.",
    drastic=True,
    personal=True,
)
def resign(play: AnyPlay, _: Resign) -> None:
    _retire(play, play.army, resigned=True)
    play.tell(play.setup.referees, "news")


@Order(
    RetireArmy,
    "referee",
    UNTIL_ENDED,
    usage="retire army ARMY",
    example="retire army Rust Host",
    help="Takes an army out of the campaign.",
    drastic=True,
)
def retire_army(play: AnyPlay, action: RetireArmy) -> None:
    army = active_army(play, action.army)
    _retire(play, army, resigned=False)
    play.tell(army.player, "news")


def active_army(play: AnyPlay, typed: str) -> Army:
    army = play.find_army(typed)
    if army.retired:
        raise Refusal("C17", "retired", army=army.name)
    return army


def _retire(play: AnyPlay, army: Army, *, resigned: bool) -> None:
    campaign = play.campaign
    army.retired = True
    drop_all(play, army)
    play.emit("army_retired", army=army.name, resigned=resigned)
    play.refereeing = False
    unreported = [battle for battle in campaign.battles_of(army.name) if battle.report is None]
    play.rules.retire(play, army)
    if unreported:
        settle(play, *[forfeited(battle, army.name) for battle in unreported])


@Order(
    Replace,
    "referee",
    UNTIL_ENDED,
    usage="replace ARMY with ADDRESS",
    example="replace Rust Host with bo@players.example",
    help="Gives an army to another player, who gets a briefing. The old player's reply keys stop working.",
)
def replace(play: AnyPlay, action: Replace) -> None:
    army = active_army(play, action.army)
    if other := play.campaign.army_of(action.address):
        raise Refusal("C2", "has_an_army", army=other.name)
    play.emit("replaced", army=army.name)
    play.entry.revoked.append(army.player)
    play.tell(army.player, "news")
    army.player, army.away_until = action.address, None
    hear_from(play, army)
    drop_all(play, army)  # or giving an army away would be a way to read its sealed orders (C3)
    play.rules.hand_over(play, army)
    play.tell(army.player, "briefing", **play.rules.situation(play, army))
    for battle in play.campaign.battles_of(army.name):
        if battle.report is None:
            send_pairing(play, battle)  # to both, since the opponent needs the new address (C3)
        elif battle.awaits(army.name):
            tell_side(play, battle, army.name, "report")


ORDERS = (join, away, resign, team, replace, retire_army)
