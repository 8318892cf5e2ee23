"""The map as the rules see it: each node with its kind's traits filled in, and its links running both ways."""

from collections import deque
from collections.abc import Callable

from engine.core.names import find
from engine.node.setup import NodeSetup, Place


class NodeMap:
    def __init__(self, setup: NodeSetup) -> None:
        self._setup = setup
        self.nodes = {node.name: node for node in setup.nodes}
        self._places: dict[str, Place] = {}

    def __getitem__(self, name: str) -> Place:
        if name not in self._places:
            self._places[name] = self._setup.place(self.nodes[name])
        return self._places[name]

    def find(self, typed: str) -> str:
        return find(typed, self.nodes, "node")

    def starting_nodes(self) -> list[str]:
        return [name for name in self.nodes if self[name].start]

    def neighbours(self, name: str) -> list[str]:
        backwards = (node.name for node in self._setup.nodes if name in node.links)
        return list(dict.fromkeys((*self.nodes[name].links, *backwards)))

    def routes_from(
        self, start: str, may_step: Callable[[str, str], bool] = lambda _, __: True
    ) -> dict[str, list[str]]:
        """A shortest route to each node that can be reached."""
        links: dict[str, list[str]] = {name: list(node.links) for name, node in self.nodes.items()}
        for name, node in self.nodes.items():
            for other in node.links:
                links[other].append(name)
        routes: dict[str, list[str]] = {start: []}
        frontier = deque([start])
        while frontier:
            here = frontier.popleft()
            for there in links[here]:
                if there not in routes and may_step(here, there):
                    routes[there] = [*routes[here], there]
                    frontier.append(there)
        return routes
