"""Lists as people type them, and what they say under them."""

import pytest

from engine.core.units import Unit
from parser.rosters.model import UnreadableList
from parser.rosters.reader import read_roster

FORMS = [
    "{category}: {unit} {points}",
    "{category} - {unit} - {points}",
    "{category} - {unit} {points}pts",
    "{category} – {unit} ({points} pts)",
    "{category}- {unit} {points}",
    "{category}-{unit}-{points}",
    "{category} | {unit} | {points}",
    "{category} / {unit} / {points}",
    "[{category}] {unit} {points}",
    "{unit} ({category}) {points}pts",
    "{unit} [{category}] - {points}",
    "{unit} ({category}) ({points} points)",
    "{unit} ({category}, {points} pts)",
    "{unit} {points} ({category})",
    "«{category}: {unit}, {points}»",
]
ROWS = [("HQ", "Gear Baron", 90), ("Troops", "20 Scrappers", 170), ("Heavy", "Boiler Wagon", 160)]
UNITS = [Unit("Gear Baron", "HQ", 90), Unit("Scrappers", "Troops", 170, models=20), Unit("Boiler Wagon", "Heavy", 160)]
CHAT = [
    "see you thurs, ill bring 2 tables worth of terrain, about 6",
    "See you at 7",
    "Game starts 7:30",
    "ok, probably there by 8",
    "Cheers, table 4",
    "Ann 07700 900123",
    "PS next game is on the 14",
    "I can do Saturday (19)",
    "and that is the lot",
]


def typed(form, rows=ROWS):
    return "\n".join(form.format(category=category, unit=unit, points=points) for category, unit, points in rows)


@pytest.mark.parametrize(
    "form", [*FORMS, "{category} {unit} {points}", "{unit} {category} {points}", "{unit} - {points} - {category}"]
)
def test_a_category_is_found_wherever_it_is_typed(form):
    army = read_roster(typed(form))
    assert (army.units, army.unread) == (UNITS, [])


@pytest.mark.parametrize("form", FORMS)
def test_a_word_in_the_place_of_the_other_categories_is_one_too(form):
    assert read_roster(typed(form, [*ROWS, ("Big Things", "Titan", 300)])).units[-1] == Unit("Titan", "Big Things", 300)


@pytest.mark.parametrize(
    ("line", "unit"),
    [
        ("Gear Baron (oiled) 90", Unit("Gear Baron (oiled)", "", 90)),
        ("Gear Baron - hammer - 90", Unit("Gear Baron", "", 90, "hammer")),
        ("Lord Commander 90", Unit("Lord Commander", "", 90)),
        ("Lord - 90 pts", Unit("Lord", "", 90)),
        ("It That Crawls 90", Unit("It That Crawls", "", 90)),
        ("Will of Iron, he is my general, 90", Unit("Will of Iron", "", 90, "he is my general")),
        ("Walker Mk I 90", Unit("Walker Mk I", "", 90)),
        ("Scrappers x20 170", Unit("Scrappers", "", 170, models=20)),
        ("Scrappers (20) 170", Unit("Scrappers", "", 170, models=20)),
        ("Scrappers, 20 models, wrenches, 170", Unit("Scrappers", "", 170, "wrenches", 20)),
        ("Oil Runt 5", Unit("Oil Runt", "", 5)),
        ("HQ: Gear Baron, WARGEAR, 90", Unit("Gear Baron", "HQ", 90)),
        ("CATEGORY: Gear Baron, 90", Unit("Gear Baron", "", 90)),
    ],
)
def test_a_unit_keeps_its_name(line, unit):
    assert read_roster(f"Boiler Wagon 160\n{line}").units[1:] == [unit]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("form", [FORMS[0], FORMS[9], "{unit} {points}", "{unit} ({points} pts)"])
@pytest.mark.parametrize("chat", CHAT)
def test_chat_under_a_list_is_unread(chat, form, gap):
    army = read_roster(typed(form) + gap + chat)
    assert (len(army.units), army.points, army.unread) == (3, 420, [chat])


@pytest.mark.parametrize(
    ("line", "has_price"),
    [
        (CHAT[0], False),
        ("that should come to 420 pts", True),
        ("Bringing the new terrain, roughly 40", True),
        ("2x Cart 70 each", True),
        ("bis dann, so gegen 7", True),
        ("  • big hammer 10 pts", True),
        ("HQ: UNIT, WARGEAR, POINTS", False),
        ("«Troops: UNIT, WARGEAR, POINTS»", False),
        ("HQ: UNIT, hammer, 90", True),
    ],
)
def test_an_unread_line_with_a_price_is_told_from_one_without(line, has_price):
    army = read_roster(f"{typed(FORMS[0])}\n{line}")
    assert (army.points, army.unread) == (420, [line.strip(" •«»")])
    assert army.uncounted == (army.unread if has_price else [])


def test_our_own_hint_is_no_list():
    with pytest.raises(UnreadableList, match="no_units"):
        read_roster("HQ: UNIT, WARGEAR, POINTS\nTroops: UNIT, WARGEAR, POINTS")


@pytest.mark.parametrize("line", ["HQ: Gear Baron 90, Oil Seer 55", "HQ - Gear Baron (90 pts) + Oil Seer (55 pts)"])
def test_two_units_may_share_a_line(line):
    assert read_roster(line).units == [Unit("Gear Baron", "HQ", 90), Unit("Oil Seer", "HQ", 55)]


def test_a_numbered_list_may_mix_its_ways_of_giving_points():
    army = read_roster("1. Gear Baron - 90\n2) Scrappers, 170\n3 - Cart (40)")
    assert [(unit.name, unit.points) for unit in army.units] == [("Gear Baron", 90), ("Scrappers", 170), ("Cart", 40)]
