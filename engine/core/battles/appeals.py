"""Disputing a battle that is settled. Its result stands until a referee corrects it (C45)."""

from engine.core.battles.past import PastBattle, past_battles
from engine.core.battles.selection import check_impartial, judges, plays_in
from engine.core.events import Refusal, ReplyTopic
from engine.core.outputs.corrections import AppealDismissed, Appealed, AppealNotice, NotYourResult
from engine.core.outputs.notices import News
from engine.core.outputs.refusals import ProxyInOwnBattle
from engine.core.results import Appeal
from engine.core.transition import AnyTransition


def battle_to_appeal(transition: AnyTransition, number: int | None) -> PastBattle | None:
    """The settled battle that is named or answered. Else the sender's latest, unless a report of theirs is open."""
    campaign, army = transition.campaign, transition.army.name
    number = transition.actor.answering.battle if number is None else number
    if number is not None:
        settled = () if number in campaign.battles else past_battles(transition)
        return next((past for past in settled if past.result.battle == number), None)
    if any(battle.claims for battle in campaign.battles_of(army)):
        return None
    return next((past for past in past_battles(transition) if army in past.battle.armies), None)


def check_may_appeal(transition: AnyTransition, past: PastBattle) -> None:
    if transition.army.name not in past.battle.armies:
        raise Refusal("C45", NotYourResult(id=past.battle.id))
    if transition.by_proxy and plays_in(transition.campaign, past.battle, transition.actor.person):
        raise Refusal("C4", ProxyInOwnBattle(battle=past.battle))


def appeal(transition: AnyTransition, past: PastBattle, reason: str) -> None:
    check_may_appeal(transition, past)
    campaign, battle, army = transition.campaign, past.battle, transition.army.name
    campaign.appeals[battle.id] = Appeal(army, reason)
    transition.emit(Appealed(battle=battle.id, army=army))
    notice = AppealNotice(past.result, campaign.appeals[battle.id])
    transition.notify(judges(campaign, battle), notice, ReplyTopic(battle.id))
    transition.notify([campaign.armies[other].player for other in battle.armies if other != army], News())


def appeals_for(transition: AnyTransition) -> list[PastBattle]:
    """Those that the sender may rule on."""
    campaign = transition.campaign
    settled = past_battles(transition) if campaign.appeals and transition.is_referee else ()
    appealed = (past for past in settled if past.battle.id in campaign.appeals)
    return [past for past in appealed if transition.actor.person in judges(campaign, past.battle)]


def dismiss(transition: AnyTransition, past: PastBattle) -> None:
    campaign, battle = transition.campaign, past.battle
    transition.refereeing = True
    del campaign.appeals[battle.id]
    transition.emit(AppealDismissed(battle=battle.id))
    check_impartial(transition, battle)
    transition.notify([campaign.armies[army].player for army in battle.armies], News())
