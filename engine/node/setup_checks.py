"""Mistakes in a node campaign's file."""

from engine.core.missions import missions_of
from engine.core.setup import SetupError
from engine.core.setup_checks import check_known, check_unique
from engine.node.node_map import NodeMap
from engine.node.setup import BUILT_IN_KINDS, NodeSetup


def check_setup(setup: NodeSetup) -> None:
    check_unique("nodes", [node.name for node in setup.nodes])
    check_unique("factions", [faction.name for faction in setup.factions])
    _check_references(setup)
    _check_settings(setup)
    node_map = NodeMap(setup)
    starts = node_map.starting_nodes()
    needed = max(2, len(setup.invited))
    if len(starts) < needed:
        raise SetupError(
            "nodes",
            f"too few starting nodes: {len(starts)}, and each of at least {needed} armies needs its own (N7). "
            'Give more nodes kind = "city", or start = true.',
        )
    reached = node_map.routes_from(starts[0])
    if lost := [name for name in node_map.nodes if name not in reached]:
        raise SetupError(
            f'nodes "{lost[0]}" links', f'it is unreachable from "{starts[0]}". Link it to the rest of the map.'
        )


def _check_references(setup: NodeSetup) -> None:
    nodes = dict.fromkeys(node.name for node in setup.nodes)
    kinds = BUILT_IN_KINDS | setup.kinds
    missions = [mission.name for mission in missions_of(setup)]
    for node in setup.nodes:
        check_known(f'nodes "{node.name}" kind', [node.kind], kinds, "kind")
        check_known(f'nodes "{node.name}" links', node.links, nodes, "node")
        check_known(f'nodes "{node.name}" missions', node.missions or (), missions, "mission")
        if node.name in node.links:
            raise SetupError(f'nodes "{node.name}" links', "a node cannot link to itself. Take its own name out.")
    for name, kind in setup.kinds.items():
        check_known(f"kinds.{name}.missions", kind.missions or (), missions, "mission")
    for faction in setup.factions:
        check_unique(f'factions "{faction.name}" deeds', [deed.name for deed in faction.deeds])
        for deed in faction.deeds:
            check_known(f'deeds "{deed.name}" kinds', deed.kinds, kinds, "kind")


def _check_settings(setup: NodeSetup) -> None:
    settings = setup.settings
    if settings.min_battle_points > settings.max_battle_points:
        raise SetupError("settings.min_battle_points", "it is more than max_battle_points. Lower it.")
    if settings.max_ap is not None and settings.max_ap < settings.start_ap:
        raise SetupError("settings.max_ap", f"it is less than start_ap. Make it at least {settings.start_ap}.")
