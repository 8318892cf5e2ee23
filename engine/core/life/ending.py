"""From closing to the final table (C8)."""

from engine.core.battles.pairing import battle_facts
from engine.core.events import Award
from engine.core.play import AnyPlay
from engine.core.scoring.honours import final_honours
from engine.core.scoring.standings import standings


def begin_closing(play: AnyPlay) -> None:
    campaign = play.campaign
    if campaign.status == "paused":  # a result settled in a pause can end a last round; the clocks still stand (C7)
        campaign.resumes_as = "closing"
    else:
        campaign.status = "closing"
    campaign.sealed = []
    campaign.timers = {name: due for name, due in campaign.timers.items() if name in ("midnight", "todo")}
    campaign.timers["finish"] = play.after(play.setup.settings.closing_days)
    for battle in campaign.battles.values():
        if battle.report is None:
            battle.timers = {}
    play.emit("closing", until=campaign.timers["finish"])
    play.tell(campaign.people, "closing", until=campaign.timers["finish"])


def begin_finishing(play: AnyPlay) -> None:
    play.campaign.finishing = True
    play.campaign.timers.pop("finish", None)
    end_if_nothing_holds(play)
    if play.campaign.status != "ended":
        play.emit("table_held", battles=list(play.campaign.battles))


def end_if_nothing_holds(play: AnyPlay) -> None:
    campaign = play.campaign
    if not campaign.finishing or campaign.status == "ended":
        return
    play.refereeing = False
    for battle in list(campaign.battles.values()):
        if battle.report is None:
            del campaign.battles[battle.id]
            play.emit("battle_lapsed", **battle_facts(battle))
    if not campaign.battles:
        _end(play)


def _end(play: AnyPlay) -> None:
    campaign = play.campaign
    play.rules.final_scoring(play)
    table = standings(play.rules, campaign)
    campaign.status = "ended"
    campaign.timers = {}
    campaign.paused_at = None
    campaign.winners = [line.army for line in table if line.rank == 1 and not line.retired]
    play.emit("ended", winners=campaign.winners)
    for army, honour in final_honours(campaign, table, play.rules.winners_honour):
        play.entry.merits.append(Award(campaign.armies[army].player, honour))
        play.emit("honour", army=army, honour=honour)
    play.entry.edition = True
