"""The shipped node maps are fair and easy to follow."""

from itertools import combinations

import networkx as nx
import pytest

from tests.support.scenes import STARTERS, starter_scene


@pytest.mark.parametrize(("slug", "players"), [("marches", 8), ("reach", 8), ("vale", 6)])
def test_every_start_has_the_same_kinds_of_place_at_the_same_distances(slug, players):
    scene = starter_scene(slug)
    graph = nx.Graph(list(scene.links))
    outlooks = [
        sorted((nx.shortest_path_length(graph, start.name, node.name), node.kind) for node in scene.nodes)
        for start in scene.nodes
        if start.symbol == "city"
    ]
    assert outlooks == [outlooks[0]] * players


@pytest.mark.parametrize("slug", STARTERS)
def test_no_links_cross(slug):
    scene = starter_scene(slug)
    at = {node.name: complex(*node.position) for node in scene.nodes}

    def straddles(link, other):
        start, end = (at[name] for name in link)
        one, two = (((at[name] - start) * (end - start).conjugate()).imag for name in other)
        return one * two < 0

    assert [(a, b) for a, b in combinations(scene.links, 2) if straddles(a, b) and straddles(b, a)] == []
