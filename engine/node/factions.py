"""What an army's faction changes (N26). A faction that the campaign does not list changes nothing."""

from typing import Literal

from engine.core.ids import ArmyName
from engine.core.names import match
from engine.node.node_map import Place
from engine.node.setup import Faction
from engine.node.state import NodeCampaign

_PLAIN = Faction(name="none")


def faction_of(campaign: NodeCampaign, army: ArmyName) -> Faction:
    factions = {faction.name: faction for faction in campaign.setup.factions}
    return factions.get(match(campaign.armies[army].faction, factions) or "", _PLAIN)


def cost_of(campaign: NodeCampaign, army: ArmyName, action: Literal["create", "deploy", "move", "unit"]) -> int:
    usual: int = getattr(campaign.setup.settings.costs, action)
    return faction_of(campaign, army).costs.get(action, usual)


def cost_to_enter(campaign: NodeCampaign, army: ArmyName, place: Place) -> int:
    return cost_of(campaign, army, "move") if place.enter_ap is None else place.enter_ap  # N13


def battle_vp_of(campaign: NodeCampaign, army: ArmyName, result: Literal["win", "draw", "loss"]) -> int:
    usual: int = getattr(campaign.setup.settings.battle_vp, result)
    return faction_of(campaign, army).battle_vp.get(result, usual)


def may_enter(campaign: NodeCampaign, army: ArmyName, here: Place, there: Place) -> bool:
    """N12: only the step from the surface into space needs a capability. N34: nobody enters a closed node."""
    if there.name in campaign.game.closed:
        return False
    capability = faction_of(campaign, army).space
    return here.space or not there.space or capability == "anywhere" or (capability == "ports" and here.port)
