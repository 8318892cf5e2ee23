"""The node campaign as a player's status and the public state show it."""

from msgspec.structs import asdict

from engine.core.outputs.state import PublicState
from engine.core.state import Army
from engine.node.factions import cost_of, faction_of, may_enter
from engine.node.movement import landing_grounds
from engine.node.outputs.state import NodeSituation, PublicForce, PublicNodeState, PublicUnit
from engine.node.state import Force, NodeCampaign, NodeTransition


def situation(transition: NodeTransition, army: Army) -> NodeSituation:
    node_map = transition.setup.node_map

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
        "costs": {
            "create": cost_of(transition.campaign, army.name, "create"),
            "unit": cost_of(transition.campaign, army.name, "unit"),
        },
    }


def publish(campaign: NodeCampaign, common: PublicState) -> PublicNodeState:
    game = campaign.game
    return PublicNodeState(
        **asdict(common),
        forces=[_public_force(force) for force in game.forces.values()],
        control={node.name: game.control.get(node.name) for node in campaign.setup.nodes},
        closed=[node.name for node in campaign.setup.nodes if node.name in game.closed],
    )


def _public_force(force: Force) -> PublicForce:
    units = [
        PublicUnit(number, unit.name, unit.category, unit.points, unit.wargear, unit.models)
        for number, unit in force.units.items()
    ]
    return PublicForce(force.name, force.army, force.node, force.points, force.background, units)
