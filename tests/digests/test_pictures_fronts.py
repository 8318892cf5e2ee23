"""Fleets' names, and the view of an army's own front."""

import pytest
from msgspec.structs import replace

from digests.pictures.drawing import paint_map
from digests.pictures.fronts import fronts_of
from digests.pictures.scenes import Fleet, Hex, HexScene
from digests.pictures.style import Style
from engine.hex.board import hex_name

PHONE = 390


def board(columns, rows, *fleets, **held):
    cells = [Hex(column, row, hex_name(column, row)) for column in range(columns) for row in range(rows)]
    hexes = [replace(c, planet="Aster", owner=held[c.name], garrison=1500) if c.name in held else c for c in cells]
    return HexScene("War", "", ("Rust Host", "Pale Court"), tuple(hexes), fleets)


def words_on(scene):
    return " ".join(text for text, _ in paint_map(scene, Style()).texts)


@pytest.mark.parametrize("size", [(5, 4), (14, 10), (30, 20)])
def test_every_fleet_is_named_whole_at_any_scale(size):
    names = {"Rust Host Fleet": "A1", "Outriders": "A2", "Van": "C3", "Rear": "C3", "The Long Grey Line of Ships": "E4"}
    shown = words_on(board(*size, *(Fleet(name, "Rust Host", place, 2000) for name, place in names.items())))
    assert [name for name in names if name not in shown] == []


def test_an_empty_transport_is_drawn_and_explained():
    shown = words_on(board(5, 4, Fleet("Barge", "Rust Host", "B2", 0)))
    assert "Barge" in shown and "Empty transport" in shown


def test_each_front_has_its_neighbours_and_the_one_in_contact_comes_first():
    scene = board(30, 20, Fleet("Van", "Rust Host", "B2", 2000), T15="Rust Host", U15="Pale Court", K2="Pale Court")
    first, second = ({cell.name for cell in front.hexes} for front in fronts_of(replace(scene, highlight="Rust Host")))
    assert {"T15", "U15", "S16"} <= first and {"B2", "D2"} <= second and "K2" not in first | second


def test_a_front_can_be_read_on_a_phone_however_large_the_board():
    held = dict.fromkeys(("K10", "O10", "K14", "O14"), "Rust Host")
    scene = board(30, 20, Fleet("Van", "Rust Host", "M12", 2000), **held)
    sheet = paint_map(replace(scene, highlight="Rust Host", is_cropped=True), Style())
    sizes = {text: (box.bottom - box.top) * PHONE / sheet.width for text, box in sheet.texts}
    assert min(sizes[text] for text in ("K10", "O14", "1,500", "2,000", "Van")) >= 10


def test_an_army_with_nothing_left_sees_the_whole_board():
    assert "N10" in words_on(replace(board(14, 10), highlight="Rust Host", is_cropped=True))
