"""What a reader sees in maps, charts, time-lapses and icons."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations, pairwise

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from digests.pictures import shapes
from digests.pictures.chart import paint_chart
from digests.pictures.drawing import draw_chart, draw_honour, draw_map, draw_timelapse, paint_map
from digests.pictures.honours import MEDALS
from digests.pictures.layout import positions
from digests.pictures.scenes import Arrow, Fleet, Force, Hex, HexScene, Node, NodeScene, Scene, ScoreChart, Series
from digests.pictures.style import THEMES, Style, army_colour, english_words
from tests.support.scenes import STARTERS, at_war, grid_scene, hex_scene, score_chart, starter_scene

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # which may be of an earlier test

FORD = NodeScene(
    "The Ford",
    "Week 1",
    ("Reds", "Blues"),
    (
        Node("Karsk", "city", "city", owner="Reds", forces=(Force("First Spear", "Reds"),)),
        Node("Ford"),
        Node("Oris", "city", "city", owner="Blues", forces=(Force("Raiders", "Blues"),)),
    ),
    (("Karsk", "Ford"), ("Ford", "Oris")),
)
# How each kind of colour blindness mixes linear red, green and blue (Machado, Oliveira and Fernandes, 2009).
SIGHT = {
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def opened(picture):
    return Image.open(BytesIO(picture))


def colours_in(picture):
    return {f"#{bytes(colour).hex()}" for _, colour in opened(picture).convert("RGB").getcolors()}


def words_on(sheet):
    return [text for text, _ in sheet.texts]


def collisions(sheet):
    """Pairs of texts that overlap, and texts that run off the sheet."""
    return [
        (one, other)
        for (one, a), (other, b) in combinations(sheet.texts, 2)
        if a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom
    ] + [text for text, box in sheet.texts if min(box) < 0 or box.right > sheet.width or box.bottom > sheet.height]


def with_ford(**changes):
    return replace(FORD, nodes=(FORD.nodes[0], replace(FORD.nodes[1], **changes), FORD.nodes[2]))


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("slug", [*STARTERS, "a hundred nodes"])
def test_every_place_is_named_in_full_and_no_names_collide(slug, theme):
    scene = at_war(starter_scene(slug) if slug in STARTERS else grid_scene(100))
    sheet = paint_map(scene, Style(theme))
    assert collisions(sheet) == []
    written = f" {' '.join(words_on(sheet))} "
    assert [node.name for node in scene.nodes if f" {node.name} " not in written] == []


@pytest.mark.parametrize("theme", THEMES)
def test_a_hex_map_names_every_hex_and_planet_without_collisions(theme):
    scene = hex_scene(14, 10)
    sheet = paint_map(scene, Style(theme))
    assert collisions(sheet) == []
    for cell in scene.hexes:
        assert cell.name in words_on(sheet)
        assert cell.planet is None or cell.planet.upper() in words_on(sheet)
        assert cell.owner is None or f"{cell.garrison:,}" in words_on(sheet)


@pytest.mark.parametrize("target", ["B1", "B3", "A2", "A3", "C2", "C3"])
def test_a_move_between_garrisons_runs_over_neither_of_their_numbers(target):
    board = hex_scene(7, 4)
    held = [replace(cell, planet="Aster", owner=board.armies[0], garrison=1900) for cell in board.hexes]
    still = replace(board, hexes=tuple(held), fleets=(), arrows=())
    before = paint_map(still, Style())
    after = paint_map(replace(still, arrows=(Arrow("B2", target, board.armies[1], "move"),)), Style())
    changed = (np.array(before.image()) != np.array(after.image())).any(axis=2)
    numbers = [box for text, box in before.texts if text == "1,900"]
    assert changed.any() and numbers
    assert not any(changed[round(b.top) : round(b.bottom), round(b.left) : round(b.right)].any() for b in numbers)


def test_a_small_planet_on_a_crowded_board_keeps_its_whole_name():
    cells = [Hex(x, y, f"{chr(65 + x)}{y + 1}") for x in range(23) for y in range(10, 16)]
    cells[39] = replace(cells[39], planet="Lantern")
    assert "LANTERN" in words_on(paint_map(HexScene("Worlds", "", (), tuple(cells), (), ()), Style()))


def test_column_b_sits_half_a_hex_lower_than_a_and_c():
    top = {text: box.top for text, box in paint_map(hex_scene(3, 2), Style()).texts}
    assert top["A1"] == top["C1"]
    assert top["B1"] == pytest.approx((top["A1"] + top["A2"]) / 2, abs=1)


def test_fleets_that_share_a_hex_show_their_number_and_their_points_in_all():
    fleets = (Fleet("Van", "The Iron Choir", "A1", 2000), Fleet("Rear", "The Iron Choir", "A1", 3500))
    assert {"5,500", "×2"} <= set(words_on(paint_map(replace(hex_scene(3, 2), fleets=fleets), Style())))


@pytest.mark.parametrize("scene", [at_war(grid_scene(100), 16), hex_scene(30, 20, 16)], ids=["nodes", "hexes"])
def test_a_huge_map_fits_a_forum_and_keeps_all_sixteen_colours(scene):
    picture = draw_map(scene, Style())
    assert len(picture) <= 120_000
    assert opened(picture).width >= 1000
    assert {army_colour(index, "scifi") for index in range(16)} <= colours_in(picture)


@pytest.mark.parametrize("sight", SIGHT)
@pytest.mark.parametrize("theme", THEMES)
def test_sixteen_armies_differ_for_colour_blind_readers(theme, sight):
    srgb = np.array([list(bytes.fromhex(army_colour(index, theme)[1:])) for index in range(16)]) / 255
    seen = np.clip(((srgb + 0.055) / 1.055) ** 2.4 @ np.transpose(SIGHT[sight]), 0, 1)
    x, y, z = np.cbrt(np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]) @ seen.T)
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(a - b) for a, b in combinations(lab, 2)) > 12


def test_armies_keep_different_emblems_when_the_colours_run_out():
    assert len({shapes.emblem(index).vertices.tobytes() for index in range(40)}) == 40
    crowd = replace(FORD, armies=(*FORD.armies, *(f"Army {number}" for number in range(38))))
    sheet = paint_map(crowd, Style())
    assert set(crowd.armies) <= set(words_on(sheet))
    assert collisions(sheet) == []


@pytest.mark.parametrize(
    "change", [{"owner": "Reds"}, {"changed": True}, {"battles": (7,)}, {"forces": (Force("Scouts", "Blues"),)}]
)
def test_each_kind_of_news_shows_on_the_map(change):
    assert draw_map(with_ford(**change), Style()) != draw_map(FORD, Style())


def test_a_players_own_map_names_their_forces_and_no_others():
    written = words_on(paint_map(replace(FORD, highlight="Reds"), Style()))
    assert "First Spear" in written
    assert "Raiders" not in written


def test_the_legend_uses_the_clubs_words():
    assert "Stadt" in words_on(paint_map(FORD, Style(words=english_words() | {"city": "Stadt"})))


@pytest.mark.parametrize("name", ["$x^$ \\frac{", "a\x00\n\u202eb", "東京 😀", "שלום مرحبا", "\u200b", " ", "W" * 80])
def test_awkward_names_are_drawn_without_complaint_or_collision(name):
    node = Node(name, name, region=name, owner=name, forces=(Force(name, name),))
    scene = NodeScene(name, name, (name,), (node, Node("Ford")), ((name, "Ford"),), highlight=name)
    sheet = paint_map(scene, Style("parchment"))
    assert collisions(sheet) == []
    assert sheet.image().size == (sheet.width, sheet.height)


@pytest.mark.parametrize(
    "scene",
    [NodeScene("Bare", "", (), ()), NodeScene("Bare", "", (), (Node("Alone"),)), HexScene("Bare", "", (), ())],
)
def test_a_map_with_next_to_nothing_on_it_is_still_a_picture(scene):
    assert opened(draw_map(scene, Style())).width == 1200


def test_nodes_given_one_position_are_moved_apart():
    nodes = tuple(Node(f"Camp{number}", position=(5, 5) if number else (0, 0)) for number in range(6))
    sheet = paint_map(NodeScene("Camps", "", (), nodes), Style())
    assert {node.name for node in nodes} <= set(words_on(sheet))


def test_a_long_road_is_coiled_so_that_its_places_have_room():
    nodes = tuple(Node(f"Mile {number}") for number in range(60))
    points = positions(NodeScene("Road", "", (), nodes, tuple((a.name, b.name) for a, b in pairwise(nodes))))
    assert min(np.linalg.norm(a - b) for a, b in combinations(points, 2)) > 0.07


def test_a_place_is_still_named_when_six_armies_crowd_every_node():
    scene = at_war(starter_scene("marches"))
    forces = tuple(Force("Spear", army) for army in scene.armies[:6])
    crowded = replace(scene, nodes=tuple(replace(node, forces=forces, battles=(120, 121)) for node in scene.nodes))
    written = " ".join(words_on(paint_map(crowded, Style())))
    assert [node.name for node in scene.nodes if node.name not in written] == []


def test_a_node_without_a_position_goes_between_the_neighbours_that_have_one():
    karsk, ford, oris = FORD.nodes
    points = positions(replace(FORD, nodes=(replace(karsk, position=(0, 900)), ford, replace(oris, position=(0, 0)))))
    assert points[:, 1] == pytest.approx([1, 0.5, 0], abs=0.05)
    assert points[:, 0] == pytest.approx([0, 0, 0], abs=0.1)


def test_a_layout_past_the_size_at_which_networkx_needs_scipy_keeps_neighbours_close():
    scene = grid_scene(500)
    at = dict(zip((node.name for node in scene.nodes), positions(scene), strict=True))
    assert max(np.linalg.norm(at[a] - at[b]) for a, b in scene.links) < 0.1


def test_threads_draw_the_same_bytes_and_the_stored_scene_does_too():
    stored = msgspec.json.decode(msgspec.json.encode(FORD), type=Scene)
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(draw_map, [stored] * 4, [Style()] * 4)) == {draw_map(FORD, Style())}


def test_scenes_and_styles_load_without_matplotlib():
    code = "import sys, digests.pictures.scenes, digests.pictures.style; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_chart_lists_the_leaders_in_order_and_fits_beside_a_map():
    chart = score_chart(armies=20, weeks=52)
    sheet = paint_chart(chart, Style())
    final = {series.army: series.scores[-1] for series in chart.series}
    listed = [final[text] for text, _ in sorted(sheet.texts, key=lambda text: text[1].top) if text in final]
    assert listed == sorted(final.values(), reverse=True)[:16]
    assert collisions(sheet) == []
    assert len(draw_chart(chart, Style())) <= 60_000


@pytest.mark.parametrize("scores", [(0,), (-4, 2), (None, 7), (), (None, None), (1_250_000, 900)])
def test_a_chart_copes_with_first_weeks_late_joiners_and_negative_scores(scores):
    sheet = paint_chart(ScoreChart("Race", "VP", ("One", "Two"), (Series("Reds", scores),)), Style())
    assert ("Reds" in words_on(sheet)) == any(score is not None for score in scores)
    assert collisions(sheet) == []


def test_a_time_lapse_has_a_frame_a_week_as_armies_join_and_rests_on_the_last():
    film = opened(
        draw_timelapse([FORD, with_ford(owner="Reds"), replace(FORD, armies=(*FORD.armies, *"ABC"))], Style())
    )
    first = film.info["duration"]
    film.seek(2)
    assert (film.format, film.n_frames) == ("GIF", 3)
    assert film.info["duration"] > first


def test_each_honour_has_its_own_small_icon_on_a_clear_background():
    icons = {draw_honour(name) for name in MEDALS}
    assert len(icons) == 7
    assert all(len(icon) < 10_000 and opened(icon).getpixel((0, 0))[3] == 0 for icon in icons)
    with pytest.raises(ValueError, match="The honours are: victor, veteran"):
        draw_honour("hero")
