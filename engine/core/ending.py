"""From closing to the final table (C8)."""

from engine.core.events import Award, Event, Honour, Revocation
from engine.core.ids import ArmyName
from engine.core.outputs.battle_events import BattleLapsed, arrangements, describe
from engine.core.outputs.corrections import HonourLost, WinnersChanged
from engine.core.outputs.events import ClosingBegan, Ended, HonourEarned, TableHeld
from engine.core.outputs.notices import ClosingNotice
from engine.core.proposals import end_proposals
from engine.core.scoring.honours import final_honours
from engine.core.scoring.standings import standings
from engine.core.state import Battle
from engine.core.transition import AnyTransition


def begin_closing(transition: AnyTransition) -> None:
    campaign = transition.campaign
    if campaign.status == "paused":  # a result settled in a pause can end a last round; the clocks still stand (C7)
        campaign.resumes_as = "closing"
    else:
        campaign.status = "closing"
    campaign.sealed = []
    end_proposals(transition, lambda terms: terms.change == "challenge")
    campaign.timers = {name: due for name, due in campaign.timers.items() if name in ("midnight", "todo")}
    campaign.timers["finish"] = transition.after(transition.setup.settings.closing_days)
    for battle in campaign.battles.values():
        if battle.report is None:
            battle.timers = {}
    transition.emit(ClosingBegan(until=campaign.timers["finish"]))
    transition.notify(campaign.people, ClosingNotice(until=campaign.timers["finish"]))


def begin_finishing(transition: AnyTransition) -> None:
    transition.campaign.finishing = True
    transition.campaign.timers.pop("finish", None)
    end_if_nothing_holds(transition)
    if transition.campaign.status != "ended":
        transition.emit(TableHeld(battles=list(transition.campaign.battles)))


def end_if_nothing_holds(transition: AnyTransition) -> None:
    campaign = transition.campaign
    if not campaign.finishing or campaign.status == "ended":
        return
    transition.refereeing = False
    for battle in list(campaign.battles.values()):
        if battle.report is None:
            lapse_battle(transition, battle)
    if not campaign.battles:
        _end(transition)


def _end(transition: AnyTransition) -> None:
    campaign = transition.campaign
    transition.rules.final_scoring(transition)
    campaign.status = "ended"
    campaign.timers = {}
    campaign.paused_at = campaign.resumes_at = None
    campaign.winners = _leaders(transition)
    transition.emit(Ended(winners=campaign.winners))
    _honour(transition, earned_honours(transition))


def recount(transition: AnyTransition, honours: list[tuple[ArmyName, Honour]]) -> None:
    """A result was corrected after the end, when those were the honours (C44)."""
    campaign = transition.campaign
    if (winners := _leaders(transition)) != campaign.winners:
        campaign.winners = winners
        transition.emit(WinnersChanged(winners))
    earned = earned_honours(transition)
    for army, honour in honours:
        if (army, honour) not in earned:
            transition.entry.merits.append(Revocation(campaign.armies[army].player, honour))
            transition.emit(HonourLost(army, honour))
    _honour(transition, [one for one in earned if one not in honours])


def earned_honours(transition: AnyTransition) -> list[tuple[ArmyName, Honour]]:
    table = standings(transition.rules, transition.campaign)
    return final_honours(transition.campaign, table, transition.rules.winners_honour)


def _leaders(transition: AnyTransition) -> list[ArmyName]:
    return [
        line.army for line in standings(transition.rules, transition.campaign) if line.rank == 1 and not line.retired
    ]


def _honour(transition: AnyTransition, honours: list[tuple[ArmyName, Honour]]) -> None:
    """And publish the final edition."""
    for army, honour in honours:
        transition.entry.merits.append(Award(transition.campaign.armies[army].player, honour))
        transition.emit(HonourEarned(army=army, honour=honour))
    transition.entry.edition = True


def lapse_battle(transition: AnyTransition, battle: Battle) -> Event:
    """It was never reported, and has no result (C8, C34)."""
    del transition.campaign.battles[battle.id]
    end_proposals(transition, lambda terms: terms.battle == battle.id)
    return transition.emit(BattleLapsed(*describe(battle), **arrangements(battle)))
