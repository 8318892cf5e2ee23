"""The players' orders that arrange a game: its date and size, who plays it, and challenges (C31 to C34)."""

from functools import partial

from engine.core.actions import Ally, Challenge, PlayingOn, Resize, StandDown, StandIn
from engine.core.battles.arrangements import remove_guest
from engine.core.battles.pairing import notify_sides, set_deadline
from engine.core.battles.selection import choose_battle, own_battle
from engine.core.days import ONE_DAY, start_of
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import match
from engine.core.order_book import RUNNING, UNDER_WAY, Order
from engine.core.orders.consent import ask_or_carry_out
from engine.core.outputs.games import DateAgreed, DateNotice, DateTooLate, NoBattleOfTheirs, NoGuest
from engine.core.outputs.refusals import AlreadyPlayed, WhichBattle
from engine.core.state import Battle, Terms
from engine.core.transition import AnyTransition


@Order(
    PlayingOn,
    "player",
    ("running", "closing"),
    title="playing",
    usage="playing [battle N] on DATE",
    example="playing on 14 March",
    help="Gives the date that you have agreed. The reminders move to it, and you both get it for your calendars.",
    needs_a_battle=True,
)
def playing_on(transition: AnyTransition, action: PlayingOn) -> None:
    battle = own_battle(transition, action.battle, lambda b: b.report is None)
    if battle.report is not None:
        raise Refusal("C31", AlreadyPlayed(battle=battle))
    campaign = transition.campaign
    day = action.day.next_from(transition.today - ONE_DAY if action.day.month else transition.today)
    deadline = battle.deadline or campaign.timers.get("finish")
    if deadline and start_of(day, campaign.zone) >= deadline:
        raise Refusal("C31", DateTooLate(battle=battle, deadline=deadline))
    battle.playing_on, before = day, battle.deadline
    if before:
        set_deadline(transition, battle, max(before, start_of(day + ONE_DAY, campaign.zone)))
    moved = battle.deadline if battle.deadline != before else None
    agreed = transition.emit(DateAgreed(battle.id, transition.army.name, day, moved))
    notify_sides(transition, battle, partial(DateNotice, change=agreed))


@Order(
    Resize,
    "player",
    UNDER_WAY,
    title="resize",
    usage="resize [battle N] to POINTS",
    example="resize to 1000",
    help="Changes a battle to the size that you really play, once your opponent accepts.",
    everyday=False,
    needs_a_battle=True,
)
def resize(transition: AnyTransition, action: Resize) -> None:
    battle, army = own_battle(transition, action.battle), transition.army.name
    ask_or_carry_out(transition, Terms("resize", army, battle.opponent_of(army), battle.id, action.points))


@Order(
    StandIn,
    "player",
    UNDER_WAY,
    title="stand in for",
    usage="stand in for ARMY [in battle N]",
    example="stand in for Rust Host",
    help="Plays their battle, once both sides accept. The result is theirs, and the rating yours.",
    ending="known name",
    telltale="stand in for",
)
def stand_in(transition: AnyTransition, action: StandIn) -> None:
    side = transition.find_army(action.army).name
    battle = _battle_of(transition, action.battle, side)
    ask_or_carry_out(transition, Terms("stand_in", transition.army.name, side, battle.id))


@Order(
    Ally,
    "player",
    UNDER_WAY,
    title="ally with",
    usage="ally with ARMY [in battle N]",
    example="ally with Rust Host",
    help="Joins their side of a battle, or asks them to join yours, once all accept. Each army scores.",
    ending="known name",
    telltale="ally with",
)
def ally(transition: AnyTransition, action: Ally) -> None:
    own, named = transition.army.name, transition.find_army(action.army).name
    number = action.battle or transition.actor.answering.battle
    meant = transition.campaign.battles.get(number or 0)
    to_join = [battle for battle in _battles_owned(transition, named) if own not in battle.armies]
    is_host = own in meant.sides and named not in meant.armies if meant else not (to_join or action.battle)
    guest, side = (named, own) if is_host and _battles_owned(transition, own) else (own, named)
    ask_or_carry_out(transition, Terms("ally", guest, side, _battle_of(transition, action.battle, side).id))


def _battles_owned(transition: AnyTransition, army: ArmyName) -> list[Battle]:
    return [battle for battle in transition.campaign.battles.values() if army in battle.sides]


def _battle_of(transition: AnyTransition, number: int | None, army: ArmyName) -> Battle:
    """The mail that is answered may be about another of the sender's battles, and then it says nothing."""
    owned = _battles_owned(transition, army)
    if number is not None:
        fitting = [battle for battle in [choose_battle(transition, number)] if battle in owned]
    else:
        answered = [battle for battle in owned if battle.id == transition.actor.answering.battle]
        fitting = answered or [battle for battle in owned if battle.report is None] or owned
    if len(fitting) > 1:
        raise Refusal("C33", WhichBattle(battles=fitting))
    if not fitting:
        raise Refusal("C33", NoBattleOfTheirs(army=army, number=number))
    return fitting[0]


@Order(
    StandDown,
    "player",
    UNDER_WAY,
    title="stand down",
    usage="stand down [battle N]",
    example="stand down",
    help="Leaves a battle that you joined as a stand-in or ally. In your own battle, it takes it back from a stand-in.",
    needs_a_battle=True,
)
def stand_down(transition: AnyTransition, action: StandDown) -> None:
    army = transition.army.name
    battle = own_battle(transition, action.battle, lambda b: guest_to_leave(b, army) is not None)
    if (guest := guest_to_leave(battle, army)) is None:
        raise Refusal("C33", NoGuest(battle=battle))
    if battle.report is not None:
        raise Refusal("C33", AlreadyPlayed(battle=battle))
    remove_guest(transition, battle, guest)


def guest_to_leave(battle: Battle, army: ArmyName) -> ArmyName | None:
    if army not in battle.sides:
        return army
    return next((guest for guest, side in battle.stand_ins.items() if side == army), None)


@Order(
    Challenge,
    "player",
    RUNNING,
    title="challenge",
    usage="challenge ARMY [at POINTS]",
    example="challenge Rust Host at 1000",
    help="Offers an extra game, which scores but moves nothing on the map.",
    ending="known name",
    may_be_prose=True,
)
def challenge(transition: AnyTransition, action: Challenge) -> None:
    typed, points = action.army, action.points
    if whole := match(f"{typed} at {points}", transition.campaign.armies):
        typed, points = whole, None
    size = transition.setup.settings.challenge_points if points is None else points
    ask_or_carry_out(transition, Terms("challenge", transition.army.name, transition.find_army(typed).name, None, size))


ORDERS = (playing_on, resize, stand_in, ally, stand_down, challenge)
