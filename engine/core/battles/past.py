"""Settled battles, as the journal has them. It is the same for those that an earlier version settled."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.events import Event, Record, Refusal, facts_of
from engine.core.outputs.battle_events import BattleResult, BattleSettled
from engine.core.outputs.corrections import BattleCorrected, NotSettled
from engine.core.outputs.refusals import NoSuchBattle
from engine.core.renaming import in_todays_names
from engine.core.ruleset import Settlement
from engine.core.setup import Mission
from engine.core.state import AnyCampaign, Battle
from engine.core.transition import AnyTransition


class PastBattle(NamedTuple):
    entry: int  # that settled it
    result: BattleResult  # as last corrected

    @property
    def battle(self) -> Battle:
        result = self.result
        return Battle(
            id=result.battle,
            entry=self.entry,
            place=result.place,
            attacker=result.attacker,
            defender=result.defender,
            mission=Mission(name=result.mission),
            points=result.points,
            paired_points=result.paired_points or None,
            stand_ins=result.stand_ins or {},
            allies=result.allies or {},
            is_challenge=bool(result.is_challenge),
        )

    @property
    def settlement(self) -> Settlement:
        battle, result = self.battle, self.result
        outcome = battle.win_for(result.winner) if result.winner else "draw"
        return Settlement(battle, outcome, result.how, result.total, result.score or None)


def past_battles(transition: AnyTransition) -> Iterator[PastBattle]:
    """The last to be settled comes first."""
    campaign, journal = transition.campaign, transition.actor.journal
    if journal is None or campaign.last_battle == len(campaign.battles):
        return
    corrections: dict[int, BattleResult] = {}
    for record in journal.holding(BattleCorrected):
        for corrected in facts_of(BattleCorrected, _events_of(campaign, record)):
            corrections.setdefault(corrected.battle, corrected)
    for record in journal.holding(BattleSettled):
        if not campaign.is_void(record.number):  # a dry run's rollback is not in the journal
            for settled in reversed(facts_of(BattleSettled, _events_of(campaign, record))):
                yield PastBattle(record.number, corrections.get(settled.battle, settled))


def _events_of(campaign: AnyCampaign, record: Record) -> list[Event]:
    return in_todays_names(campaign, [record])[0].events


def past_battle(transition: AnyTransition, number: int, rule: str) -> PastBattle:
    campaign = transition.campaign
    if not 0 < number <= campaign.last_battle:
        raise Refusal("C10", NoSuchBattle(id=number))
    found = next((past for past in past_battles(transition) if past.result.battle == number), None)
    if found is None:
        raise Refusal(rule, NotSettled(id=number, is_open=number in campaign.battles))
    return found
