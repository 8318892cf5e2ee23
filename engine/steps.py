"""The engine's front door. Each function leaves the state that it is given alone, and returns the next as an Entry."""

from dataclasses import replace
from datetime import datetime

from engine.core.actions import Action
from engine.core.days import ONE_DAY
from engine.core.events import Entry, Refusal
from engine.core.life import founding
from engine.core.life.clock import next_timer, ring_timers
from engine.core.life.phases import stop_clocks
from engine.core.life.todo import hear_from
from engine.core.orders.declaring import Order
from engine.core.orders.dispatch import carry_out, permitted
from engine.core.orders.sealed import unseal
from engine.core.play import Actor, AnyPlay, Occasion, Play
from engine.core.setup import Setup
from engine.core.state import AnyCampaign, Campaign, Sealed
from engine.rulesets import RULE_SETS, rules_of


def create(setup: Setup, secret_hash: str, occasion: Occasion) -> Entry:
    game = RULE_SETS[setup.rules].game_type()
    play = _begin(Campaign(setup=setup, game=game, clock=occasion.at, secret_hash=secret_hash), occasion)
    founding.found(play)
    return play.entry


def update(campaign: AnyCampaign, setup: Setup, occasion: Occasion) -> Entry:
    """Raises Flaw for a change that C1 does not allow."""
    play = _begin(campaign, occasion)
    founding.amend(play, setup)
    return play.entry


def apply(campaign: AnyCampaign, actor: Actor, action: Action, occasion: Occasion, typed: str = "") -> Entry:
    """Carry out one order, or raise Refusal."""
    play = _begin(campaign, occasion, actor)
    play.typed = typed
    if play.acting_for is not None:
        hear_from(play, play.acting_for)
    carry_out(play, action)
    return play.entry


def authorize(campaign: AnyCampaign, actor: Actor, action: Action, occasion: Occasion) -> Order:
    """The declaration of an order that the actor may give now, or raise Refusal."""
    return permitted(_begin(campaign, occasion, actor), action)


def next_due(campaign: AnyCampaign) -> datetime | None:
    postdated = _first_postdated(campaign)
    return min((due for due in (next_timer(campaign), postdated and postdated.due) if due), default=None)


def fire_next(campaign: AnyCampaign, occasion: Occasion) -> Entry:
    """Carry out what `next_due` says is due. The occasion must be at that moment."""
    postdated = _first_postdated(campaign)
    if postdated is not None and occasion.at != next_timer(campaign):
        return _run_postdated(campaign, postdated, occasion)
    play = _begin(campaign, occasion)
    ring_timers(play, occasion.at)
    return play.entry


def is_unheard_for_a_day(campaign: AnyCampaign, person: str, at: datetime) -> bool:
    army = campaign.army_of(person)
    return campaign.status == "running" and army is not None and at - campaign.paused_for - army.heard >= ONE_DAY


def hear(campaign: AnyCampaign, person: str, occasion: Occasion) -> Entry:
    """Note only that a player is not silent (C17). That is worth an entry a day."""
    play = _begin(campaign, occasion, Actor(person))
    hear_from(play, play.army)
    return play.entry


def roll_back(campaign: AnyCampaign, earlier: AnyCampaign, occasion: Occasion) -> Entry:
    play = _begin(founding.carry_over(earlier, campaign), replace(occasion, at=max(occasion.at, campaign.clock)))
    founding.announce_rollback(play, earlier, campaign)
    return play.entry


def halt(campaign: AnyCampaign, occasion: Occasion) -> Entry:
    """Pause because the gateway's clock has jumped, and ask the referees."""
    play = _begin(campaign, occasion)
    stop_clocks(play)
    play.emit("halted")
    play.tell(play.setup.referees, "halted")
    return play.entry


def _begin(campaign: AnyCampaign, occasion: Occasion, actor: Actor | None = None) -> AnyPlay:
    return Play(rules_of(campaign), campaign, occasion, actor)


def _first_postdated(campaign: AnyCampaign) -> Sealed | None:
    dated = [(sealed.due, place) for place, sealed in enumerate(campaign.sealed) if sealed.due]
    return campaign.sealed[min(dated)[1]] if dated and campaign.status == "running" else None


def _run_postdated(campaign: AnyCampaign, sealed: Sealed, occasion: Occasion) -> Entry:
    """N32: it is checked and paid for now. A refusal leaves nothing but the player's notice."""
    actor = Actor(campaign.armies[sealed.army].player)
    play = _begin(campaign, occasion, actor)
    failure = None
    try:
        carry_out(play, unseal(play.rules, sealed))
        play.rules.check_whole(play.campaign)
    except Refusal as refusal:
        play, failure = _begin(campaign, occasion, actor), refusal
    play.campaign.sealed.remove(sealed)
    play.tell(actor.person, "postdated", text=sealed.text, refusal=failure)
    return play.entry
