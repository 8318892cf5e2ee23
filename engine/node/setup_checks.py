"""Mistakes in a node campaign's file."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.core.missions import missions_of
from engine.core.names import nearest
from engine.core.setup import SetupMistake
from engine.core.setup_checks import duplicates, unknown
from engine.node.node_map import BUILT_IN_KINDS, Node
from engine.node.setup import NodeSetup

_MOST_NAMED = 5


def mistakes_in(setup: NodeSetup) -> Iterator[SetupMistake]:
    yield from _in_settings(setup)
    yield from duplicates(("nodes",), [node.name for node in setup.nodes])
    yield from duplicates(("factions",), [faction.name for faction in setup.factions])
    yield from _in_references(setup)
    yield from _in_map(_as_meant(setup))


def _in_settings(setup: NodeSetup) -> Iterator[SetupMistake]:
    settings = setup.settings
    if settings.min_battle_points > settings.max_battle_points:
        problem = f"it is more than max_battle_points, which is {settings.max_battle_points}. Lower it."
        yield SetupMistake(("settings", "min_battle_points"), problem, ("settings.max_battle_points",))
    if settings.max_ap is not None and settings.max_ap < settings.start_ap:
        problem = f"it is less than start_ap. Make it at least {settings.start_ap}."
        yield SetupMistake(("settings", "max_ap"), problem, ("settings.start_ap",))


def _in_references(setup: NodeSetup) -> Iterator[SetupMistake]:
    nodes = dict.fromkeys(node.name for node in setup.nodes)
    kinds = BUILT_IN_KINDS | setup.kinds
    missions = [mission.name for mission in missions_of(setup)]
    for index, node in enumerate(setup.nodes):
        yield from unknown(("nodes", index, "kind"), [node.kind], kinds, "kind")
        yield from unknown(("nodes", index, "links"), node.links, nodes, "node")
        yield from unknown(("nodes", index, "missions"), node.missions or (), missions, "mission")
        if node.name in node.links:
            yield SetupMistake(("nodes", index, "links"), "a node cannot link to itself. Take its own name out.")
    for name, kind in setup.kinds.items():
        yield from unknown(("kinds", name, "missions"), kind.missions or (), missions, "mission")
    for index, faction in enumerate(setup.factions):
        yield from duplicates(("factions", index, "deeds"), [deed.name for deed in faction.deeds])
        for number, deed in enumerate(faction.deeds):
            yield from unknown(("factions", index, "deeds", number, "kinds"), deed.kinds, kinds, "kind")


def _as_meant(setup: NodeSetup) -> NodeSetup:
    """With each misspelt name as it was suggested, so that one slip is not told again as a map cut in two."""
    names = dict.fromkeys(node.name for node in setup.nodes)
    kinds = BUILT_IN_KINDS | setup.kinds

    def respelt(node: Node) -> Node:
        links = (link if link in names else nearest(link, names) for link in node.links)
        kind = node.kind if node.kind in kinds else nearest(node.kind, kinds) or node.kind
        return replace(node, kind=kind, links=tuple(filter(None, links)))

    return replace(setup, nodes=tuple(map(respelt, setup.nodes)))


def _in_map(setup: NodeSetup) -> Iterator[SetupMistake]:
    starts = [node.name for node in setup.nodes if setup.node_map.place(node).start]
    needed = max(2, len(setup.invited))
    if len(starts) < needed:
        yield SetupMistake(
            ("nodes",),
            f"too few starting nodes: {len(starts)}, and each of at least {needed} armies needs its own (N7). "
            'Give more nodes kind = "city", or start = true.',
            ("nodes.kind", "nodes.start", "kinds", "kinds.start"),
        )
    parts = _parts(setup)
    mainland = max(parts, key=len, default=[])
    origin = next((name for name in starts if name in mainland), mainland[0] if mainland else "")
    places = {node.name: index for index, node in enumerate(setup.nodes)}
    for first, *others in (part for part in parts if part is not mainland):
        named = ", ".join(f'"{name}"' for name in others[:_MOST_NAMED]) + ("…" if others[_MOST_NAMED:] else "")
        also = f", as {'are' if others[1:] else 'is'} {named}" if others else ""
        problem = f'it is unreachable from "{origin}"{also}. Link it to the rest of the map.'
        yield SetupMistake(("nodes", places[first], "links"), problem, ("nodes", "nodes.name", "nodes.links"))


def _parts(setup: NodeSetup) -> list[list[str]]:
    """The nodes, grouped by which can reach which."""
    links: dict[str, list[str]] = {node.name: [] for node in setup.nodes}
    for node in setup.nodes:
        for other in node.links:
            links[node.name].append(other)
            links[other].append(node.name)
    parts = []
    for name in list(links):
        if name in links:
            part, frontier = [], [name]
            while frontier:
                if (here := frontier.pop()) in links:
                    part.append(here)
                    frontier += links.pop(here)
            parts.append(part)
    return parts
