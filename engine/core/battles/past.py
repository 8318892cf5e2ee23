"""Settled battles, as the journal has them. It is the same for those that an earlier version settled."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.events import Refusal, facts_of
from engine.core.outputs.battle_events import BattleResult, BattleSettled
from engine.core.outputs.corrections import BattleCorrected, NotSettled
from engine.core.outputs.refusals import NoSuchBattle
from engine.core.renaming import changes_since, renamed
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
    corrections: dict[int, tuple[int, BattleResult]] = {}
    for record in journal.holding(BattleCorrected):
        for corrected in facts_of(BattleCorrected, record.events):
            corrections.setdefault(corrected.battle, (record.number, corrected))
    for record in journal.holding(BattleSettled):
        if not campaign.is_void(record.number):  # a dry run's rollback is not in the journal
            for settled in reversed(facts_of(BattleSettled, record.events)):
                latest = corrections.get(settled.battle, (record.number, settled))
                yield PastBattle(record.number, _in_todays_names(campaign, *latest))


def _in_todays_names(campaign: AnyCampaign, entry: int, result: BattleResult) -> BattleResult:
    """C51. Options list every settled battle, so only the changes that touch this one are made."""
    names = {str(army) for army in PastBattle(entry, result).battle.armies}
    for change in changes_since(campaign, entry - 1):
        if change.what == "army" and change.old in names:
            names, result = names - {change.old} | {change.new}, renamed(result, [change])
    return result


def past_battle(transition: AnyTransition, number: int, rule: str) -> PastBattle:
    campaign = transition.campaign
    if not 0 < number <= campaign.last_battle:
        raise Refusal("C10", NoSuchBattle(id=number))
    found = next((past for past in past_battles(transition) if past.result.battle == number), None)
    if found is None:
        raise Refusal(rule, NotSettled(id=number, is_open=number in campaign.battles))
    return found


def as_played(transition: AnyTransition, past: PastBattle) -> Battle:
    """A battle that was rolled or forfeited lost its stand-ins and allies. If it was played after all, they count."""
    battle, journal, entry = past.battle, transition.actor.journal, past.entry - 1
    before = journal.state_after(entry) if journal and past.result.how != "played" else None
    if before and (arranged := before.battles.get(battle.id)) and (arranged.stand_ins or arranged.allies):
        arranged = renamed(arranged, changes_since(transition.campaign, entry))
        battle.stand_ins, battle.allies = arranged.stand_ins, arranged.allies
    return battle
