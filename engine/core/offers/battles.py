"""What players and referees can order about a battle."""

from collections.abc import Iterator

from engine.core import actions
from engine.core.battles.appeals import appeals_for, battle_to_appeal, check_may_appeal
from engine.core.battles.past import as_played, past_battles
from engine.core.battles.selection import check_seen, judges, own_battle, plays_in
from engine.core.events import passes
from engine.core.options import Blank, Offer, between, one_of
from engine.core.orders.rulings import LONGEST_EXTENSION_DAYS
from engine.core.ruleset import OfferTable
from engine.core.state import Battle
from engine.core.transition import AnyTransition


def own_battles(transition: AnyTransition) -> list[Battle]:
    battles = transition.campaign.battles_of(transition.acting_for.name) if transition.acting_for else []
    return [battle for battle in battles if passes(own_battle, transition, battle.id)]


def battles_to_rule_on(transition: AnyTransition) -> list[Battle]:
    campaign = transition.campaign
    return [battle for battle in campaign.battles.values() if transition.actor.person in judges(campaign, battle)]


def report(transition: AnyTransition) -> Iterator[Offer]:
    for battle in own_battles(transition):
        result = one_of("result", ("win", "draw", "loss"))
        yield Offer("report battle {battle} {result}", battle=battle.id, result=result)


def _approve(transition: AnyTransition) -> Iterator[Offer]:
    campaign, own = transition.campaign, own_battles(transition)
    for battle in campaign.battles.values():
        if battle in own:
            claims = [claim for claim in battle.claims if battle.side_of(transition.army.name) not in claim.agreed]
        elif transition.is_referee and battle.report and not plays_in(campaign, battle, transition.actor.person):
            claims = battle.claims
        else:
            continue
        if claims and passes(check_seen, transition, battle, claims):
            yield Offer("approve battle {battle}", battle=battle.id)
    for past in appeals_for(transition):
        yield Offer("approve battle {battle}", battle=past.battle.id)


def _dispute(transition: AnyTransition) -> Iterator[Offer]:
    """Of the settled battles, only the one that a bare `dispute` would mean."""
    past = battle_to_appeal(transition, None) if transition.acting_for else None
    if past and past.battle.id not in transition.campaign.appeals and passes(check_may_appeal, transition, past):
        yield Offer("dispute battle {battle} {reason}", battle=past.battle.id, reason=Blank("text", "that is wrong"))
    for battle in own_battles(transition):
        if battle.report and battle.awaits(transition.army.name):
            reason = Blank("text", "the game ended differently")
            yield Offer("dispute battle {battle} {reason}", battle=battle.id, reason=reason)


def _random(transition: AnyTransition) -> Iterator[Offer]:
    for battle in own_battles(transition):
        has_asked = battle.side_of(transition.army.name) in battle.wants_random
        if battle.report is None and not has_asked and not battle.is_challenge:
            yield Offer("random battle {battle}", battle=battle.id)


def _cancel(transition: AnyTransition) -> Iterator[Offer]:
    for battle in battles_to_rule_on(transition):
        if battle.claims and passes(check_seen, transition, battle, battle.claims):
            yield Offer("cancel battle {battle}", battle=battle.id)


def rule(transition: AnyTransition) -> Iterator[Offer]:
    for battle in battles_to_rule_on(transition):
        yield Offer("rule battle {battle} {winner} wins", battle=battle.id, winner=one_of("army", battle.sides))
        yield Offer("rule battle {battle} draw", battle=battle.id)


def correct(transition: AnyTransition, *, with_margins: bool = False) -> Iterator[Offer]:
    for past in past_battles(transition):
        battle, result = as_played(transition, past) if transition.acting_for else past.battle, past.result
        if transition.actor.person not in judges(transition.campaign, battle):
            continue
        stands = (result.winner, result.total) if result.how == "played" else ()
        marginal, total = ([army for army in battle.sides if (army, margin) != stands] for margin in (False, True))
        yield Offer("correct battle {battle} {winner} wins", battle=battle.id, winner=one_of("army", marginal))
        if with_margins:
            winner = one_of("army", total)
            yield Offer(
                "correct battle {battle} {winner} wins {margin}", battle=battle.id, winner=winner, margin="total"
            )
        if stands != (None, False):
            yield Offer("correct battle {battle} draw", battle=battle.id)


def _forfeit(transition: AnyTransition) -> Iterator[Offer]:
    for battle in battles_to_rule_on(transition):
        yield Offer("forfeit battle {battle} by {army}", battle=battle.id, army=one_of("army", battle.sides))


def _extend(transition: AnyTransition) -> Iterator[Offer]:
    for battle in battles_to_rule_on(transition):
        days = between("number", 1, LONGEST_EXTENSION_DAYS, example=7)
        yield Offer("extend battle {battle} by {days} days", battle=battle.id, days=days)


OFFERS: OfferTable[AnyTransition] = {
    actions.ReportResult: report,
    actions.Approve: _approve,
    actions.DisputeReport: _dispute,
    actions.Random: _random,
    actions.Cancel: _cancel,
    actions.Rule: rule,
    actions.Correct: correct,
    actions.Forfeit: _forfeit,
    actions.Extend: _extend,
}
