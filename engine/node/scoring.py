"""Income, weekly scoring, deeds and the final count (N1, N24 to N27)."""

from collections import Counter, defaultdict

from engine.core.days import ONE_DAY
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.names import find, read_pair
from engine.core.order_book import RUNNING, Order
from engine.core.outputs.notices import News
from engine.core.ruleset import Score
from engine.core.scoring.victory import score, score_stories
from engine.node.action_points import gain, spend
from engine.node.actions import Perform
from engine.node.closures import open_due
from engine.node.factions import faction_of
from engine.node.forces import check_free, own_force
from engine.node.outputs.events import DeedPerformed
from engine.node.outputs.refusals import DeedTooSoon, DeedUsedUp, WrongPlaceForDeed
from engine.node.state import NodeCampaign, NodeTransition


def midnight(transition: NodeTransition, week_ended: bool) -> None:
    if week_ended:
        _score_ground(transition)
        _help_the_trailing(transition)
    open_due(transition)
    for army in transition.campaign.active_armies:
        gain(transition, army.name, transition.setup.settings.daily_ap, "income")


def _score_ground(transition: NodeTransition) -> None:
    node_map = transition.setup.node_map
    values: dict[ArmyName, list[int]] = defaultdict(list)
    for node, army in transition.game.control.items():
        if node not in transition.game.fights and (vp := node_map[node].vp):
            values[army].append(vp)
    for army_in_play in transition.campaign.active_armies:
        held = values[army_in_play.name]
        score(transition, army_in_play, sum(held), "ground", nodes=len(held))


def _help_the_trailing(transition: NodeTransition) -> None:
    """N36."""
    settings, armies = transition.setup.settings, transition.campaign.active_armies
    best = max((army.vp for army in armies), default=0)
    for army in armies:
        if settings.trailing_ap and 100 * army.vp < settings.trailing_percent * best:
            before = len(transition.entry.events)
            gain(transition, army.name, settings.trailing_ap, "trailing")
            if gained := transition.entry.events[before:]:  # none, at the cap (N29)
                transition.notify(army.player, News(events=gained))


def _for_unspent_ap(campaign: NodeCampaign, army: ArmyName) -> int:
    return campaign.game.ap[army] // campaign.setup.settings.ap_per_vp


def final_scoring(transition: NodeTransition) -> None:
    transition.game.fights.clear()  # those of the battles that lapsed (C8)
    score_stories(transition)
    for army in transition.campaign.active_armies:
        score(transition, army, _for_unspent_ap(transition.campaign, army.name), "unspent")


def scores(campaign: NodeCampaign) -> dict[ArmyName, Score]:
    held = Counter(campaign.game.control.values())
    return {
        name: Score(
            {"vp": army.vp, "nodes": held[name], "ap": campaign.game.ap[name]}, to_come=_for_unspent_ap(campaign, name)
        )
        for name, army in campaign.armies.items()
    }


@Order(
    Perform,
    "player",
    RUNNING,
    title="perform",
    usage="perform DEED with FORCE",
    example="perform Salvage with First Spear",
    help="Does one of your faction's deeds, for victory points.",
    everyday=False,
    ending="known name",
)
def perform(transition: NodeTransition, action: Perform) -> None:
    army = transition.army
    deeds = {deed.name: deed for deed in faction_of(transition.campaign, army.name).deeds}
    deed, force = read_pair(
        action.deed, "with", action.force, lambda d, f: (deeds[find(d, deeds, "deed", "N26")], own_force(transition, f))
    )
    check_free(transition, force)
    if force.node is None or (deed.kinds and transition.setup.node_map[force.node].kind not in deed.kinds):
        raise Refusal("N26", WrongPlaceForDeed(deed=deed, force=force))
    done = transition.game.deeds.setdefault(army.name, {}).setdefault(deed.name, [])
    if deed.times is not None and len(done) >= deed.times:
        raise Refusal("N26", DeedUsedUp(deed=deed))
    if done and (wait := done[-1] + deed.every_days * ONE_DAY - transition.game_time).total_seconds() > 0:
        raise Refusal("N26", DeedTooSoon(deed=deed, again=transition.now + wait))
    done.append(transition.game_time)
    transition.emit(DeedPerformed(army=army.name, force=force.name, deed=deed.name, node=force.node))
    score(transition, army, deed.vp, "deed")
    spend(transition, deed.ap)
