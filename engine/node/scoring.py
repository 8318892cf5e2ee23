"""Income, weekly scoring, deeds and the final count (N1, N24 to N27)."""

from collections import Counter, defaultdict

from engine.core.days import ONE_DAY
from engine.core.events import Refusal
from engine.core.names import find, read_pair
from engine.core.orders.declaring import RUNNING, Order
from engine.core.ruleset import Score
from engine.core.scoring.victory import score, score_stories
from engine.node.actions import Perform
from engine.node.chart import Chart
from engine.node.factions import faction_of
from engine.node.forces import check_free, own_force
from engine.node.purse import gain, spend
from engine.node.state import NodeCampaign, NodePlay


def midnight(play: NodePlay, week_ended: bool) -> None:
    if week_ended:
        _score_ground(play)
    for army in play.campaign.active_armies:
        gain(play, army.name, play.setup.settings.daily_ap, "income")


def _score_ground(play: NodePlay) -> None:
    chart = Chart(play.setup)
    values: dict[str, list[int]] = defaultdict(list)
    for node, army in play.game.control.items():
        if node not in play.game.fights and (vp := chart[node].vp):
            values[army].append(vp)
    for army_in_play in play.campaign.active_armies:
        held = values[army_in_play.name]
        score(play, army_in_play, sum(held), "ground", nodes=len(held))


def final_scoring(play: NodePlay) -> None:
    play.game.fights.clear()  # those of the battles that lapsed (C8)
    score_stories(play)
    for army in play.campaign.active_armies:
        score(play, army, play.game.ap[army.name] // play.setup.settings.ap_per_vp, "unspent")


def scores(campaign: NodeCampaign) -> dict[str, Score]:
    held = Counter(campaign.game.control.values())
    return {
        name: Score({"vp": army.vp, "nodes": held[name], "ap": campaign.game.ap[name]})
        for name, army in campaign.armies.items()
    }


@Order(
    Perform,
    "player",
    RUNNING,
    usage="perform DEED with FORCE",
    example="perform Salvage with First Spear",
    help="Does one of your faction's deeds, for victory points.",
)
def perform(play: NodePlay, action: Perform) -> None:
    army = play.army
    deeds = {deed.name: deed for deed in faction_of(play.campaign, army.name).deeds}
    deed, force = read_pair(
        action.deed, "with", action.force, lambda d, f: (deeds[find(d, deeds, "deed", "N26")], own_force(play, f))
    )
    check_free(play, force)
    if force.node is None or (deed.kinds and Chart(play.setup)[force.node].kind not in deed.kinds):
        raise Refusal("N26", "wrong_place_for_deed", deed=deed, force=force)
    done = play.game.deeds.setdefault(army.name, {}).setdefault(deed.name, [])
    if deed.times is not None and len(done) >= deed.times:
        raise Refusal("N26", "deed_used_up", deed=deed)
    if done and (wait := done[-1] + deed.every_days * ONE_DAY - play.game_time).total_seconds() > 0:
        raise Refusal("N26", "deed_too_soon", deed=deed, again=play.now + wait)
    done.append(play.game_time)
    play.emit("deed", army=army.name, force=force.name, deed=deed.name, node=force.node)
    score(play, army, deed.vp, "deed")
    spend(play, deed.ap)
