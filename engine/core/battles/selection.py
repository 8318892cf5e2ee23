"""Which battle an order means, and whether its sender may speak of it."""

from collections.abc import Callable

from engine.core.events import Refusal, ReplyTopic
from engine.core.ids import PersonId
from engine.core.outputs.battle_events import SoleRefereeRuled
from engine.core.outputs.refusals import (
    BattleOver,
    NoBattle,
    NoSuchBattle,
    NotYourBattle,
    OwnBattle,
    ProxyInOwnBattle,
    ReportChanged,
    WhichBattle,
)
from engine.core.results import Claim
from engine.core.state import AnyCampaign, Battle
from engine.core.transition import AnyTransition


def choose_battle(transition: AnyTransition, number: int | None, *preferences: Callable[[Battle], bool]) -> Battle:
    """The battle named, or answered, or else the only one that meets the first preference that any meets."""
    battles = transition.campaign.battles
    answering = transition.actor.answering
    if number is None:
        number = answering.battle
    if number is not None:
        if number not in battles:
            is_over = 0 < number <= transition.campaign.last_battle
            raise Refusal("C10", BattleOver(id=number) if is_over else NoSuchBattle(id=number))
        return battles[number]
    # A held order cannot have meant a battle that opened while it was held (C9).
    known = [battle for battle in battles.values() if answering.seen is None or battle.entry <= answering.seen]
    for preferred in preferences:
        fitting = [battle for battle in known if preferred(battle)]
        if len(fitting) > 1:
            raise Refusal("C10", WhichBattle(battles=fitting))
        if fitting:
            return fitting[0]
    raise Refusal("C10", NoBattle())


def own_battle(
    transition: AnyTransition, number: int | None, preferred: Callable[[Battle], bool] = lambda _: True
) -> Battle:
    army = transition.army.name
    battle = choose_battle(transition, number, lambda b: army in b.armies and preferred(b), lambda b: army in b.armies)
    if army not in battle.armies:
        raise Refusal("C10", NotYourBattle(battle=battle))
    if transition.by_proxy and plays_in(transition.campaign, battle, transition.actor.person):
        raise Refusal("C4", ProxyInOwnBattle(battle=battle))
    return battle


def battle_to_rule_on(transition: AnyTransition, number: int | None) -> Battle:
    battle = choose_battle(transition, number, lambda b: b.with_referees, lambda b: bool(b.claims), lambda _: True)
    check_impartial(transition, battle)
    return battle


def check_impartial(transition: AnyTransition, battle: Battle) -> None:
    if transition.actor.person not in judges(transition.campaign, battle):
        raise Refusal("C4", OwnBattle(battle=battle))
    if plays_in(transition.campaign, battle, transition.actor.person):
        transition.emit(SoleRefereeRuled(battle=battle.id))


def plays_in(campaign: AnyCampaign, battle: Battle, person: PersonId) -> bool:
    return any(campaign.armies[army].player == person for army in battle.armies)


def judges(campaign: AnyCampaign, battle: Battle) -> list[PersonId]:
    """The referees who may rule on a battle: those not in it, if there are any (C4)."""
    referees = list(campaign.setup.referees)
    return [referee for referee in referees if not plays_in(campaign, battle, referee)] or referees


def check_seen(transition: AnyTransition, battle: Battle, claims: list[Claim]) -> None:
    """An approval is of the report that it answers (C14)."""
    answering = transition.actor.answering
    if answering.seen is None or answering.battle not in (None, battle.id):
        return
    if transition.campaign.is_void(answering.seen) or any(claim.entry > answering.seen for claim in claims):
        raise Refusal("C14", ReportChanged(battle=battle), about=ReplyTopic(battle.id, transition.entry.number - 1))
