"""What a changed campaign file does to the running map (C42)."""

from collections.abc import Iterator

from msgspec.structs import replace

from engine.core.lifecycle.amendment import publish_differences
from engine.core.setup import SetupError
from engine.node.ground import release
from engine.node.setup import NodeSetup
from engine.node.state import NodeTransition


def follow_setup(transition: NodeTransition, before: NodeSetup) -> None:
    game, after = transition.game, transition.setup
    nodes = after.node_map.nodes
    removed = [node.name for node in before.nodes if node.name not in nodes]
    if problems := [problem for node in removed for problem in _what_stays_at(transition, node)]:
        raise SetupError("nodes", *problems)
    for what, described in (("nodes", _nodes), ("links", _links), ("factions", _factions)):
        publish_differences(transition, what, described(before), described(after))
    for node in [node for node in game.control if node not in nodes]:
        release(transition, node)
    game.closed = {node: opens for node, opens in game.closed.items() if node in nodes}


def _what_stays_at(transition: NodeTransition, node: str) -> Iterator[str]:
    if fight := transition.game.fights.get(node):
        yield f'battle {fight.battle} is at "{node}" (C42). Keep that node until it is settled.'
        return
    for force in transition.game.forces_at(node):
        fix = f'Keep that node, or first send "place {force.name} at NODE".'
        yield f'{force.name} stands at "{node}", and would be stranded (C42). {fix}'


def _nodes(setup: NodeSetup) -> dict[str, object]:
    return {node.name: (setup.node_map[node.name], replace(node, links=())) for node in setup.nodes}


def _links(setup: NodeSetup) -> dict[str, object]:
    return {"–".join(sorted((node.name, other))): None for node in setup.nodes for other in node.links}


def _factions(setup: NodeSetup) -> dict[str, object]:
    return {faction.name: faction for faction in setup.factions}
