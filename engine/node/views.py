"""The node campaign as a player's status and the public state show it."""

from typing import Any

from engine.core.state import Army
from engine.node.factions import faction_of, may_enter
from engine.node.movement import landing_grounds
from engine.node.node_map import NodeMap
from engine.node.state import Force, NodeCampaign, NodeTransition


def situation(transition: NodeTransition, army: Army) -> dict[str, Any]:
    node_map = NodeMap(transition.setup)

    def options(force: Force) -> list[str]:
        if force.node is None:
            return landing_grounds(transition.campaign, army.name)
        here = node_map[force.node]
        return [
            node
            for node in node_map.neighbours(here.name)
            if may_enter(transition.campaign, army.name, here, node_map[node])
        ]

    return {
        "forces": [(force, options(force)) for force in transition.game.forces_of(army.name)],
        "ground": [node for node, owner in transition.game.control.items() if owner == army.name],
        "deeds": faction_of(transition.campaign, army.name).deeds,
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
