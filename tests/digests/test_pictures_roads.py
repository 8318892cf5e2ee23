"""Roads that go round other nodes, maps over a club's picture, and maps too large to name every place."""

import random
import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from digests.pictures import layout, tokens
from digests.pictures.drawing import draw_map, draw_timelapse, paint_map
from digests.pictures.fronts import node_fronts_of
from digests.pictures.geometry import distances, evenly
from digests.pictures.plan import TOKEN, plan_of
from digests.pictures.routes import routes
from digests.pictures.scenes import Force, Node, NodeScene
from digests.pictures.style import Style
from tests.support.scenes import at_war, grid_scene, hex_scene, noisy_picture

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # which may be of an earlier test

PHONE = 390


def scene_of(positions, links="", **more):
    nodes = tuple(Node(name, position=position) for name, position in positions.items())
    return NodeScene("War", "", ("Reds", "Blues"), nodes, tuple(map(tuple, links.split())), **more)


def halves():
    """Red on the left, blue on the right."""
    picture, file = Image.new("RGB", (600, 300), "#ff0000"), BytesIO()
    picture.paste("#0000ff", (300, 0, 600, 300))
    picture.save(file, "JPEG")
    return file.getvalue()


@pytest.mark.parametrize("seed", range(6))
def test_no_road_of_an_automatic_layout_touches_a_third_node(seed):
    dice, scene = random.Random(seed), grid_scene(12 + 12 * seed, seed)
    shortcuts = tuple(tuple(node.name for node in dice.sample(scene.nodes, 2)) for _ in range(10))
    plan = plan_of(replace(scene, links=scene.links + shortcuts))
    assert any(len(line) > 2 for line in plan.routes.values())
    for link, line in plan.routes.items():
        assert line[[0, -1]] == pytest.approx(plan.points[list(link)])
        assert distances(evenly(line, 3, 999), np.delete(plan.points, link, axis=0)).min() > TOKEN * 1.15 * plan.unit
        assert (line >= 0).all() and (line <= (plan.width, plan.height)).all()


def test_only_a_road_that_is_in_the_way_is_bent_and_it_keeps_to_the_page():
    found = routes(np.array([(0.0, 0), (100, 0), (200, 0)]), [(0, 1), (0, 2)], 30, ((0, -100), (200, 0)))
    assert len(found[0, 1]) == 2
    assert found[0, 2][:, 1].min() <= -30 and found[0, 2][:, 1].max() == 0


def test_shields_and_battles_stand_clear_of_the_roads(monkeypatch):
    scene = scene_of({"O": (0, 0), "A": (9, -5), "B": (-9, -5), "C": (0, 9)}, "OA OB OC")
    hub = replace(scene.nodes[0], forces=(Force("a", "Reds"), Force("b", "Blues")), battles=(3,))
    scene, spots = replace(scene, nodes=(hub, *scene.nodes[1:])), []
    for token in ("force", "battle"):
        monkeypatch.setattr(tokens, token, lambda sheet, at, *_: spots.append(at))
    paint_map(scene, Style("parchment"))
    roads = np.vstack([evenly(line, 2) for line in plan_of(scene).routes.values()]) + np.array([0, 140])
    assert distances(np.array(spots[:3]), roads).min() > 22


def test_the_plan_loads_without_matplotlib():
    code = "import sys, digests.pictures.plan; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_over_a_picture_positions_are_per_cent_of_it_and_other_nodes_lie_between():
    plan = plan_of(scene_of({"A": (0, 100), "B": None, "C": (80, 20), "D": (81, 20)}, "AB BC CD"), (600, 300))
    corner, size = plan.picture[0], plan.picture[1] - plan.picture[0]
    a, b, c, d = (plan.points - corner) / size * 100
    assert size[0] == pytest.approx(2 * size[1])
    assert np.array([a, c, d]) == pytest.approx(np.array([(0, 100), (80, 20), (81, 20)]))
    assert 15 < b[0] < 65 and 20 < b[1] < 100


@pytest.mark.parametrize("positions", [{}, {"A": None}, {"A": (5, 5), "B": None}, {"A": (-3, 0), "B": (700, 9)}])
def test_nodes_with_no_use_for_their_positions_still_lie_on_the_picture(positions):
    plan = plan_of(scene_of(positions), (40, 900))
    assert ((plan.picture[0] <= plan.points) & (plan.points <= plan.picture[1])).all()


@pytest.mark.parametrize("scene", [scene_of({"A": (50, 5)}), hex_scene(2, 1)], ids=["nodes", "hexes"])
def test_the_picture_shows_behind_the_map_and_its_time_lapse(scene):
    scene, style = replace(scene, background="ours"), Style(backgrounds={"ours": halves()})
    for file in (draw_map(scene, style), draw_timelapse([scene], style)):
        picture = Image.open(BytesIO(file)).convert("RGB")
        red, _, blue = np.asarray(picture).astype(int).T
        left, right = (np.nonzero(one > other + 150)[0] for one, other in ((red, blue), (blue, red)))
        assert len(left) > 9000 and len(right) > 9000
        assert np.median(left) < picture.width / 2 < np.median(right)


def test_a_picture_full_of_detail_gives_way_before_the_names_do():
    scene = replace(at_war(grid_scene(24)), background="ours")
    png = draw_map(scene, Style(backgrounds={"ours": noisy_picture()}))
    assert len(png) <= 120_000 and Image.open(BytesIO(png)).width == 1200


@pytest.fixture(scope="module")
def world():
    return at_war(grid_scene(400), 16)


def test_a_vast_map_names_only_as_many_places_as_can_be_read(world):
    sheet = paint_map(world, Style())
    sizes = [box.bottom - box.top for text, box in sheet.texts if text[-1].isdigit()]
    assert 20 < len(sizes) < 50 and min(sizes) >= 18


@pytest.mark.parametrize("background", [None, "ours"])
def test_an_armys_own_part_of_a_vast_map_names_each_neighbour_for_a_phone(world, background):
    at = world.nodes[210]
    nodes = [replace(node, forces=(Force("Van", "Far Watch"),) * (node is at)) for node in world.nodes]
    scene = replace(world, nodes=tuple(nodes), highlight="Far Watch", is_cropped=True, background=background)
    sheet = paint_map(scene, Style(backgrounds={"ours": halves()}))
    written = " ".join(text for text, _ in sheet.texts)
    assert all(name in written for link in world.links if at.name in link for name in link) and "Van" in written
    assert min(box.bottom - box.top for text, box in sheet.texts if text[-1].isdigit()) * PHONE / sheet.width >= 8


def test_forces_far_apart_get_a_front_each_and_an_army_with_nothing_gets_none(world):
    nodes = [replace(n, forces=(Force("Van", "New"),) * (i in (0, 1, 399))) for i, n in enumerate(world.nodes)]
    first, second = node_fronts_of(replace(world, nodes=tuple(nodes), highlight="New"))
    assert {0, 1, 2} <= set(first) and 399 in second
    assert node_fronts_of(replace(world, highlight="New")) == []


def test_the_quick_count_of_moves_agrees_with_a_search_from_each_node():
    dice = random.Random(3)
    nodes = tuple(Node(str(number)) for number in range(60))
    neighbours = layout.neighbours_of(nodes, tuple((str(dice.randrange(60)), str(n)) for n in range(60)))
    searched = [[layout.outwards_from(start, neighbours).get(end, -1) for end in range(60)] for start in range(60)]
    assert layout.path_lengths(neighbours).tolist() == searched
