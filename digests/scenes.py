"""A campaign's state as a map: one converter for each rule set that has one."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from digests.pictures import scenes
from digests.pictures.scenes import Badge, Scene, Symbol
from engine.core.colours import colour_places
from engine.core.events import Event, facts_of
from engine.core.outputs.events import ControlChanged
from engine.core.state import AnyCampaign
from engine.hex.board import board_of
from engine.hex.state import HexCampaign
from engine.node.node_map import Node, Place
from engine.node.setup import NodeSetup
from engine.node.state import NodeCampaign

_MOST_NODES_ON_A_PHONE = 60


def has_map(rules_name: str) -> bool:
    return rules_name in _CONVERTERS


def has_fronts(campaign: AnyCampaign) -> bool:
    """Whether its map is worth cropping to one army's part."""
    return campaign.setup.rules == "hex" or has_many_nodes(campaign)


def has_many_nodes(campaign: AnyCampaign) -> bool:
    """Too many to read on a phone."""
    return isinstance(campaign.setup, NodeSetup) and len(campaign.setup.nodes) > _MOST_NODES_ON_A_PHONE


def scene_of(
    campaign: AnyCampaign, events: Sequence[Event], subtitle: str, highlight: str | None = None
) -> Scene | None:
    """The map, with the changes that `events` made marked on it."""
    if not has_map(campaign.setup.rules):
        return None
    return replace(
        _CONVERTERS[campaign.setup.rules](campaign, events),
        subtitle=subtitle,
        highlight=highlight,
        badges=badges_of(campaign),
        background=campaign.setup.background,
    )


def badges_of(campaign: AnyCampaign) -> tuple[Badge, ...]:
    places = colour_places(campaign)
    return tuple(Badge(army.name, places[army.name], army.emblem) for army in campaign.armies.values())


def changes_of_hands(events: Sequence[Event]) -> dict[str, tuple[str | None, str | None]]:
    """Who held each place before the events, and who after, where the two differ."""
    holders: dict[str, tuple[str | None, str | None]] = {}
    for change in facts_of(ControlChanged, events):
        before = holders[change.place][0] if change.place in holders else change.loser
        holders[change.place] = (before, change.army)
    return {place: (before, after) for place, (before, after) in holders.items() if before != after}


def _node_scene(campaign: NodeCampaign, events: Sequence[Event]) -> Scene:
    setup, game, changed = campaign.setup, campaign.game, changes_of_hands(events)

    def drawn(node: Node) -> scenes.Node:
        fight = game.fights.get(node.name)
        return scenes.Node(
            name=node.name,
            kind=node.kind,
            symbol=_symbol(setup.node_map[node.name]),
            position=node.position,
            region=node.planet,
            owner=game.control.get(node.name),
            forces=tuple(scenes.Force(force.name, force.army) for force in game.forces_at(node.name)),
            battles=(fight.battle,) if fight and fight.battle in campaign.battles else (),
            changed=node.name in changed,
            closed=node.name in game.closed,
        )

    links = tuple((node.name, other) for node in setup.nodes for other in node.links)
    return scenes.NodeScene(setup.name, "", tuple(campaign.armies), tuple(map(drawn, setup.nodes)), links)


def _symbol(place: Place) -> Symbol:
    return "space" if place.space else "city" if place.start else "port" if place.port else "ground"


def _hex_scene(campaign: HexCampaign, events: Sequence[Event]) -> Scene:
    board, game, changed = board_of(campaign.setup), campaign.game, changes_of_hands(events)
    contested = {battle.place for battle in campaign.battles.values()}
    hexes = (
        scenes.Hex(
            column,
            row,
            name,
            planet=campaign.setup.board.planets.get(board.mark(name)),
            owner=game.owner_of(name),
            garrison=game.garrisons[name].points if name in game.garrisons else 0,
            changed=name in changed,
            battle=name in contested,
        )
        for name, (column, row) in board.places.items()
    )
    fleets = (scenes.Fleet(fleet.name, fleet.army, fleet.hex, fleet.points) for fleet in game.fleets)
    arrows = (scenes.Arrow(arrow.source, arrow.target, arrow.army, arrow.kind) for arrow in game.arrows)
    return scenes.HexScene(campaign.setup.name, "", tuple(campaign.armies), tuple(hexes), tuple(fleets), tuple(arrows))


_CONVERTERS: dict[str, Callable[[Any, Sequence[Event]], Scene]] = {"node": _node_scene, "hex": _hex_scene}
