"""A map in words: each place, who is there, and what it is next to."""

from typing import Any

from msgspec import Struct

from digests.pictures.scenes import Hex, HexScene, Node, NodeScene, Scene
from engine.core.state import AnyCampaign
from engine.hex.board import board_of
from engine.node.node_map import Place


class PlaceNote(Struct):
    drawn: Node | Hex
    neighbours: list[str]
    traits: Place | None = None  # of a node


def places_on(scene: Scene | None, campaign: AnyCampaign) -> list[PlaceNote]:
    """Every node, by name; or every planet hex, by planet."""
    setup: Any = campaign.setup  # of the rule set that has such a scene
    match scene:
        case NodeScene():
            beside: dict[str, set[str]] = {node.name: set() for node in scene.nodes}
            for one, other in scene.links:
                beside[one].add(other)
                beside[other].add(one)
            traits = setup.node_map
            nodes = sorted(scene.nodes, key=lambda node: node.name.casefold())
            return [PlaceNote(node, sorted(beside[node.name], key=str.casefold), traits[node.name]) for node in nodes]
        case HexScene():
            cells = sorted(
                (one for one in scene.hexes if one.planet), key=lambda one: (one.planet, one.column, one.row)
            )
            return [PlaceNote(cell, board_of(setup).planets_beside(cell.name)) for cell in cells]
    return []
