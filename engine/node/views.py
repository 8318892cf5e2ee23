"""The node campaign as a player's status and the public state show it."""

from typing import Any

from engine.core.state import Army
from engine.node.chart import Chart
from engine.node.factions import faction_of, may_enter
from engine.node.movement import landing_grounds
from engine.node.state import Force, NodeCampaign, NodePlay


def situation(play: NodePlay, army: Army) -> dict[str, Any]:
    chart = Chart(play.setup)

    def options(force: Force) -> list[str]:
        if force.node is None:
            return landing_grounds(play.campaign, army.name)
        here = chart[force.node]
        return [node for node in chart.neighbours(here.name) if may_enter(play.campaign, army.name, here, chart[node])]

    return {
        "forces": [(force, options(force)) for force in play.game.forces_of(army.name)],
        "ground": [node for node, owner in play.game.control.items() if owner == army.name],
        "deeds": faction_of(play.campaign, army.name).deeds,
    }


def publish(campaign: NodeCampaign, view: dict[str, Any]) -> None:
    game = campaign.game
    view["forces"] = [
        {
            "name": force.name,
            "army": force.army,
            "node": force.node,
            "points": force.points,
            "background": force.background,
            "units": [
                {
                    "number": n,
                    "name": unit.name,
                    "category": unit.category,
                    "points": unit.points,
                    "wargear": unit.wargear,
                }
                for n, unit in force.units.items()
            ],
        }
        for force in game.forces.values()
    ]
    view["control"] = {node.name: game.control.get(node.name) for node in campaign.setup.nodes}
