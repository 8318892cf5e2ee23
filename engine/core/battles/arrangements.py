"""Resizing, stand-ins, allies and challenges (C32 to C34): whether the terms can stand, and carrying them out."""

from datetime import date

from engine.core.battles.pairing import open_battle, send_line_up, set_size
from engine.core.days import ONE_DAY
from engine.core.events import Refusal, passes
from engine.core.ids import ArmyName
from engine.core.missions import missions_for
from engine.core.order_book import RUNNING
from engine.core.outputs.draws import MissionDraw
from engine.core.outputs.games import (
    AgainstOwnTeam,
    Allied,
    AlreadyTakesPart,
    BadSize,
    HasStandIn,
    LeftBattle,
    NoChallengesLeft,
    ProposalAccepted,
    Resized,
    SameSize,
    StoodIn,
)
from engine.core.outputs.notices import News
from engine.core.outputs.refusals import IsRetired, WrongPhase
from engine.core.proposals import end_proposals
from engine.core.ruleset import ANY_SIZE
from engine.core.state import Army, Battle, Proposal, Terms
from engine.core.transition import AnyTransition

CHALLENGE_PLACE = "the proving ground"


def sizes_of(transition: AnyTransition, battle: Battle) -> tuple[int, int]:
    return ANY_SIZE if battle.is_challenge else transition.rules.sizes(transition.campaign, battle)


def check_terms(transition: AnyTransition, terms: Terms) -> None:
    if terms.battle is None:
        _check_challenge(transition, terms)
        return
    battle = transition.campaign.battles[terms.battle]
    if terms.points is None:
        _check_guest(transition, battle, terms)
    elif terms.points == battle.points:
        raise Refusal("C32", SameSize(battle=battle))
    else:
        _check_size("C32", terms.points, *sizes_of(transition, battle))


def _check_size(rule: str, points: int, least: int, most: int) -> None:
    if not least <= points <= most:
        raise Refusal(rule, BadSize(least=least, most=most))


def _check_guest(transition: AnyTransition, battle: Battle, terms: Terms) -> None:
    campaign, guest = transition.campaign, terms.army
    if guest in battle.armies:
        raise Refusal("C33", AlreadyTakesPart(army=guest, battle=battle))
    if terms.change == "stand_in" and terms.other in battle.stand_ins.values():
        raise Refusal("C33", HasStandIn(army=terms.other, battle=battle))
    _check_rivals(transition, guest, battle.armies_with(battle.opponent_of(terms.other)))
    if battle.is_challenge and terms.change == "ally":
        _check_allowance(transition, campaign.armies[guest])


def _check_challenge(transition: AnyTransition, terms: Terms) -> None:
    if transition.campaign.status not in RUNNING:
        raise Refusal("C34", WrongPhase(phases=RUNNING))
    _check_rivals(transition, terms.army, [terms.other])
    _check_size("C34", terms.points or 0, *ANY_SIZE)
    for name in (terms.army, terms.other):
        _check_allowance(transition, transition.campaign.armies[name])


def _check_rivals(transition: AnyTransition, army: ArmyName, opponents: list[ArmyName]) -> None:
    for name in (army, *opponents):
        if transition.campaign.armies[name].retired:
            raise Refusal("C17", IsRetired(army=name))
    for opponent in opponents:
        if transition.campaign.allied(army, opponent):
            raise Refusal("C5", AgainstOwnTeam(army=army, other=opponent))


def _check_allowance(transition: AnyTransition, army: Army) -> None:
    limit = transition.setup.settings.challenges_per_week
    if len(_challenges_this_week(transition, army)) >= limit:
        raise Refusal("C34", NoChallengesLeft(army=army.name, limit=limit))


def _challenges_this_week(transition: AnyTransition, army: Army) -> list[date]:
    monday = transition.today - transition.today.weekday() * ONE_DAY
    return [day for day in army.challenges if day >= monday]


def _count_challenge(transition: AnyTransition, name: ArmyName) -> None:
    army = transition.campaign.armies[name]
    army.challenges = [*_challenges_this_week(transition, army), transition.today]


def carry_out_terms(transition: AnyTransition, terms: Terms) -> None:
    if terms.battle is None:
        _open_challenge(transition, terms)
    else:
        battle = transition.campaign.battles[terms.battle]
        send_line_up(transition, battle, transition.emit(_change(transition, battle, terms)))
    end_impossible_proposals(transition)


def _change(transition: AnyTransition, battle: Battle, terms: Terms) -> Resized | StoodIn | Allied:
    if terms.points is not None:
        was = battle.points
        set_size(transition, battle, terms.points)
        return Resized(battle.id, terms.points, was)
    if terms.change == "stand_in":
        battle.stand_ins[terms.army] = terms.other
        return StoodIn(battle.id, terms.army, terms.other)
    battle.allies[terms.army] = terms.other
    if battle.is_challenge:
        _count_challenge(transition, terms.army)
    return Allied(battle.id, terms.army, terms.other)


def _open_challenge(transition: AnyTransition, terms: Terms) -> None:
    assert terms.points is not None
    missions = missions_for(transition.setup, terms.points)
    battle = open_battle(
        transition,
        place=CHALLENGE_PLACE,
        attacker=terms.army,
        defender=terms.other,
        mission=transition.pick(MissionDraw(place=CHALLENGE_PLACE), missions, lambda mission: mission.name),
        points=terms.points,
        days=transition.setup.settings.challenge_days,
        is_challenge=True,
    )
    for army in battle.sides:
        _count_challenge(transition, army)
    send_line_up(transition, battle, None)


def consent(transition: AnyTransition, proposal: Proposal, side: ArmyName) -> None:
    proposal.waiting.remove(side)
    transition.emit(ProposalAccepted(proposal.id, transition.army.name, proposal.terms, list(proposal.waiting)))
    if not proposal.waiting:
        transition.campaign.proposals.remove(proposal)


def agree_to_reported_size(transition: AnyTransition, battle: Battle, side: ArmyName) -> None:
    """A size that was offered before the report is shown with it, and so is approved with it (C32)."""
    for proposal in transition.campaign.proposals_for(side):
        terms = proposal.terms
        was_shown = battle.report is not None and proposal.id < battle.report.entry
        if (
            (terms.change, terms.battle) == ("resize", battle.id)
            and was_shown
            and passes(check_terms, transition, terms)
        ):
            consent(transition, proposal, side)
            transition.emit(_change(transition, battle, terms))


def end_impossible_proposals(transition: AnyTransition) -> None:
    end_proposals(transition, lambda terms: not passes(check_terms, transition, terms))


def remove_guest(transition: AnyTransition, battle: Battle, army: ArmyName) -> None:
    battle.stand_ins.pop(army, None)
    battle.allies.pop(army, None)
    left = transition.emit(LeftBattle(battle.id, army))
    transition.notify(transition.campaign.armies[army].player, News(events=[left]))
    send_line_up(transition, battle, left)
