"""What players can order to arrange their games."""

from collections.abc import Iterator
from datetime import timedelta

from engine.core import actions
from engine.core.battles.arrangements import sizes_of
from engine.core.days import ONE_DAY
from engine.core.events import passes
from engine.core.offers.battles import own_battles
from engine.core.options import Offer, between, one_of
from engine.core.orders.consent import check_may_answer, check_may_ask, check_proxy, declinable
from engine.core.orders.games import guest_to_leave
from engine.core.ruleset import ANY_SIZE, OfferTable
from engine.core.state import Terms
from engine.core.transition import AnyTransition


def _playing_on(transition: AnyTransition) -> Iterator[Offer]:
    campaign, today = transition.campaign, transition.today
    for battle in own_battles(transition):
        if battle.report is None and (deadline := battle.deadline or campaign.timers.get("finish")):
            last = min((deadline - timedelta(seconds=1)).astimezone(campaign.zone).date(), today + 365 * ONE_DAY)
            day = between("date", today, last, example=min(today + ONE_DAY, last))
            yield Offer("playing battle {battle} on {day}", battle=battle.id, day=day)


def _resize(transition: AnyTransition) -> Iterator[Offer]:
    """Smaller and larger are two offers, since the present size is none. One that waits is not made again."""
    waiting = {one.terms.battle for one in transition.campaign.proposals if one.terms.change == "resize"}
    for battle in own_battles(transition):
        least, most = sizes_of(transition, battle)
        smaller = between("points", least, min(most, battle.points - 1), example=max(least, battle.points // 2))
        larger = between("points", max(least, battle.points + 1), most, example=min(most, battle.points * 2))
        for points in () if battle.id in waiting else (smaller, larger):
            yield Offer("resize battle {battle} to {points}", battle=battle.id, points=points)


def _stand_in(transition: AnyTransition) -> Iterator[Offer]:
    own = transition.army.name
    for battle in transition.campaign.battles.values():
        sides = [side for side in battle.sides if _may_ask(transition, Terms("stand_in", own, side, battle.id))]
        yield Offer("stand in for {army} in battle {battle}", army=one_of("army", sides), battle=battle.id)


def _ally(transition: AnyTransition) -> Iterator[Offer]:
    campaign, own = transition.campaign, transition.army.name
    for battle in campaign.battles.values():
        if own in battle.sides:
            terms = {guest: Terms("ally", guest, own, battle.id) for guest in campaign.armies}
        else:
            terms = {side: Terms("ally", own, side, battle.id) for side in battle.sides}
        armies = [army for army in terms if _may_ask(transition, terms[army])]
        yield Offer("ally with {army} in battle {battle}", army=one_of("army", armies), battle=battle.id)


def _stand_down(transition: AnyTransition) -> Iterator[Offer]:
    for battle in own_battles(transition):
        if battle.report is None and guest_to_leave(battle, transition.army.name):
            yield Offer("stand down battle {battle}", battle=battle.id)


def _challenge(transition: AnyTransition) -> Iterator[Offer]:
    campaign, own, usual = transition.campaign, transition.army.name, transition.setup.settings.challenge_points
    asked = {one.terms.other for one in campaign.proposals if one.terms.change == "challenge" and one.by == own}
    rivals = [army for army in campaign.armies if _may_ask(transition, Terms("challenge", own, army, None, usual))]
    army = one_of("army", [rival for rival in rivals if rival not in asked])
    yield Offer("challenge {army} at {points}", army=army, points=between("points", *ANY_SIZE, example=usual))


def _may_ask(transition: AnyTransition, terms: Terms) -> bool:
    return passes(check_may_ask, transition, terms)


def _accept(transition: AnyTransition) -> Iterator[Offer]:
    for proposal in transition.campaign.proposals_for(transition.army.name) if transition.acting_for else ():
        if passes(check_may_answer, transition, proposal.terms):
            yield Offer("accept offer {offer}", offer=proposal.id)


def _decline(transition: AnyTransition) -> Iterator[Offer]:
    for proposal in declinable(transition):
        if passes(check_proxy, transition, proposal.terms):
            yield Offer("decline offer {offer}", offer=proposal.id)


OFFERS: OfferTable[AnyTransition] = {
    actions.PlayingOn: _playing_on,
    actions.Resize: _resize,
    actions.StandIn: _stand_in,
    actions.Ally: _ally,
    actions.StandDown: _stand_down,
    actions.Challenge: _challenge,
    actions.Accept: _accept,
    actions.Decline: _decline,
}
