"""Names as outlines: other scripts, other fonts, and names that are too long."""

import pytest

from digests.pictures.drawing import draw_map
from digests.pictures.lettering import Typeface, find_font
from digests.pictures.scenes import NodeScene
from digests.pictures.style import Style

pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # which may be of an earlier test

FACE = Typeface("DejaVuSerif-Bold")
TITLE_ONLY = NodeScene("The Ford", "", (), ())


def ink(text, face=FACE):
    return face.outline(text, 100).vertices.tolist()


def test_dollars_are_drawn_and_not_read_as_mathematics():
    assert len(ink("$x$")) == 2 * len(ink("$")) + len(ink("x"))


def test_letters_of_latin_greek_and_cyrillic_are_drawn_and_others_get_a_box():
    assert all(ink(letter) != ink("東") for letter in "éŁΩжЇ")
    assert ink("東") == ink("京") != []


def test_control_characters_cannot_reorder_a_name():
    assert ink("ab\u202ecd\x07") == ink("abcd")


def test_a_long_name_keeps_its_start_and_the_end_that_tells_it_from_its_twin():
    short = FACE.shorten("The Most Honourable and Ancient Company of Gunners, Sappers and Engineers North", 20, 300)
    assert short.startswith("The Most")
    assert short.endswith("…North")
    assert FACE.width(short, 20) <= 300


def test_a_font_is_chosen_by_family_or_by_file():
    by_family = draw_map(TITLE_ONLY, Style(font="STIXGeneral"))
    assert by_family != draw_map(TITLE_ONLY, Style())
    assert by_family == draw_map(TITLE_ONLY, Style(font=str(find_font("STIXGeneral"))))


def test_letters_that_the_chosen_font_lacks_come_from_dejavu():
    assert ink("ж", Typeface("DejaVuSerif-Bold", find_font("cmr10"))) == ink("ж")


def test_a_font_that_is_missing_or_broken_falls_back_to_dejavu(tmp_path):
    (tmp_path / "broken.ttf").write_text("not a font")
    for font in ("No Such Family: bold-1", str(tmp_path / "broken.ttf"), str(tmp_path / "absent.ttf")):
        assert find_font(font) is None
        assert draw_map(TITLE_ONLY, Style(font=font)) == draw_map(TITLE_ONLY, Style())
