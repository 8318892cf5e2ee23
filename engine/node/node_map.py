"""The map as the rules see it: each node with its kind's traits filled in, and its links running both ways."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from engine.core.names import find
from engine.core.setup import Count, Name, Table


class Traits(Table, frozen=True, kw_only=True, omit_defaults=True):
    """Special rules of a kind of node, or of one node (N13). What is left out comes from the kind."""

    vp: Count | None = None
    enter_ap: Count | None = None
    start: bool | None = None
    port: bool | None = None
    space: bool | None = None
    missions: tuple[str, ...] | None = None
    text: str | None = None


class Node(Traits, frozen=True, kw_only=True, omit_defaults=True):
    name: Name
    kind: str = "ground"
    links: tuple[str, ...] = ()
    position: tuple[float, float] | None = None
    planet: str | None = None


class Place(Struct, frozen=True):
    """A node with all its traits filled in."""

    name: str
    kind: str
    vp: int
    enter_ap: int | None
    start: bool
    port: bool
    space: bool
    missions: tuple[str, ...]
    text: str


BUILT_IN_KINDS = {  # N7, N12, N25
    "city": Traits(vp=3, start=True),
    "spaceport": Traits(vp=2, port=True),
    "space": Traits(space=True),
    "ground": Traits(),
}


class NodeMap:
    def __init__(self, nodes: Iterable[Node], kinds: Mapping[str, Traits]) -> None:
        self.nodes = {node.name: node for node in nodes}
        self._kinds = kinds
        self._places: dict[str, Place] = {}

    def __getitem__(self, name: str) -> Place:
        if name not in self._places:
            self._places[name] = self.place(self.nodes[name])
        return self._places[name]

    def place(self, node: Node) -> Place:
        layers = (node, self._kinds.get(node.kind, Traits()), BUILT_IN_KINDS.get(node.kind, Traits()))

        def trait(key: str, default: object) -> Any:
            for layer in layers:
                if (value := getattr(layer, key)) is not None:
                    return value
            return default

        space = trait("space", False)
        return Place(
            name=node.name,
            kind=node.kind,
            vp=trait("vp", 0 if space else 1),  # N24, N25
            enter_ap=trait("enter_ap", None),
            start=trait("start", False),
            port=trait("port", False),
            space=space,
            missions=trait("missions", ()),
            text=trait("text", ""),
        )

    def find(self, typed: str) -> str:
        return find(typed, self.nodes, "node")

    def starting_nodes(self) -> list[str]:
        return [name for name in self.nodes if self[name].start]

    def neighbours(self, name: str) -> list[str]:
        return list(self._links[name])

    @cached_property
    def _links(self) -> dict[str, dict[str, None]]:
        """Each node's own links, and then those that lead to it."""
        links = {name: dict.fromkeys(node.links) for name, node in self.nodes.items()}
        for name, node in self.nodes.items():
            for other in node.links:
                links.setdefault(other, {})[name] = None
        return links

    def routes_from(
        self, start: str, may_step: Callable[[str, str], bool] = lambda _, __: True
    ) -> dict[str, list[str]]:
        """A shortest route to each node that can be reached."""
        routes: dict[str, list[str]] = {start: []}
        frontier = deque([start])
        while frontier:
            here = frontier.popleft()
            for there in self._links[here]:
                if there not in routes and may_step(here, there):
                    routes[there] = [*routes[here], there]
                    frontier.append(there)
        return routes
