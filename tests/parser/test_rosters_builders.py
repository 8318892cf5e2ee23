"""The oddities of builders' text exports, and the account of what is not counted."""

import textwrap

import pytest

from parser.rosters.reader import read_roster

ARMY = [("Gear Baron", 200), ("Scrap Mob", 400), ("Rivet Guard", 600)]
CREDIT = "\n\nCreated with Army Maker"


def priced(army):
    return [(unit.name, unit.points) for unit in army.units]


def around(line):
    return f"Rustkin\nDrops: 1\n\nGeneral's Regiment\nGear Baron (200)\n{line}\nRivet Guard (600)"


@pytest.mark.parametrize("credit", ["", CREDIT])
@pytest.mark.parametrize(
    "line",
    [
        "Scrap Mob (400) • Reinforced",
        "Scrap Mob (400) - Reinforced, 2 banners",
        "Scrap Mob (400) [General]",
        "Scrap Mob (400) (Reinforced)",
        "Scrap Mob [400] reinforced",
        "Scrap Mob (400 pts) Reinforced",
        "Scrap Mob (400）",
        "Scrap Mob（４００）",
        "Scrap Mob【400 pts】",
        "Scrap Mob {400}",
        "Scrap Mob (400]",
        "Scrap Mob ( 400 )",
        "Scrap Mob (400",
        "Scrap Mob (400 points",
        "Scrap Mob 400)",
        "- 20 x Scrap Mob (400)",
        "– Scrap Mob (400)",
        "• 20 x Scrap Mob (400)",
        "- 20 x Scrap Mob (400 pts)\n  [Banner]",
        "Leading Scrap Mob[2]\nScrap Mob (400)",
        "Scrap Mob (400)\nAttached to Gear Baron [1]",
        "Scrap Mob (400)\nLed by: Gear Baron (2)",
        "Scrap Mob (400)\nBodyguard of Gear Baron[1]",
    ],
)
def test_a_unit_is_found_whatever_stands_around_its_price(line, credit):
    army = read_roster(around(line) + credit)
    assert (priced(army), army.uncounted) == (ARMY, [])


def test_a_cheap_unit_on_a_dash_is_a_unit_and_priced_wargear_is_not():
    assert read_roster("Gear Baron (200)\n- 5 x Oilers (50)\n- Cart (90)" + CREDIT).points == 340
    army = read_roster("Gear Baron [200 pts]\n- Hammer [20 pts]\n- Artefact: Crown (10)" + CREDIT)
    assert (army.points, army.uncounted) == (200, ["Hammer [20 pts]", "Artefact: Crown (10)"])


@pytest.mark.parametrize("width", [200, 72, 76])
@pytest.mark.parametrize("credit", ["", '\n\n---\nCreated with "Army Maker"\n\n[https://maker.example]'])
@pytest.mark.parametrize("title", ["Rust Host [1200 pts]", "Rostheer [1200 Punkte]", "2027 - Host [1200 points]"])
def test_points_may_come_first(title, credit, width):
    lines = [
        *(title, "Old Wars, Rustkin, Open War", ""),
        "200 - Gear Baron, Hammer (oiled, heavy), General, On foot, Crown of many cogs, Soot bombs (25)",
        "400 - 30 Scrap Mob, Wrenches, Musician",
        "600 - 20 Rivet Guard",
    ]
    army = read_roster("\n".join(textwrap.fill(line, width) for line in lines) + credit)
    assert (priced(army), army.stated_points, army.unread) == (ARMY, 1200, [])
    assert [unit.models for unit in army.units] == [None, 30, 20]
    assert army.units[1].wargear == "Wrenches, Musician"


@pytest.mark.parametrize("role", ["Battlefield Role: Leader, Behemoth\n", "Role: Leader\n", ""])
@pytest.mark.parametrize("extras", ["Enhancements\nCommand Traits: Loud", "Enhancements:\nOiled Crown", "Upgrades"])
def test_a_sub_heading_in_a_record_is_not_the_units_name(role, extras):
    army = read_roster(
        f"Army Name: Rust Host\n\nUnits\nGear Baron\n{role}{extras}\nPoints Cost: 200 pts\n"
        "Scrap Mob\nUnit Size: 20\nPoints Cost: 400 pts\nCore Battalions\nVanguard\nRivet Guard\nPoints Cost: 600 pts"
    )
    assert (priced(army), army.unread) == (ARMY, [])
    assert (army.units[0].category, army.units[1].models) == ("Leader" if role else "", 20)


@pytest.mark.parametrize("title", ["Rust Host 1220/2000 pts\n\n", ""])
@pytest.mark.parametrize(
    "line",
    [
        "Auxiliaries: 2 (+20 Points)",
        "Hilfstruppen: 2 (+20 Punkte)",
        "Spell Lore - Lore of Soot (20 Points)",
        "Detachment: Scrap Tide (+20 pts)",
        "Scrap Tide (+20)",
    ],
)
def test_points_that_the_whole_army_pays_are_counted(title, line):
    army = read_roster(f"{title}{line}\n{around('Scrap Mob (400)')}{CREDIT}")
    assert (army.points, army.uncounted) == (1220, [])


@pytest.mark.parametrize(("stated", "uncounted"), [(1200, 0), (1220, 0), (1300, 1)])
def test_the_stated_total_settles_a_surcharge_among_the_units(stated, uncounted):
    army = read_roster(
        f"Rust Host {stated}/2000 pts\n" + around("Scrap Mob (400)\nAuxiliaries: 2 (+20 Points)") + CREDIT
    )
    assert (army.points, len(army.uncounted)) == (1220 if stated == 1220 else 1200, uncounted)


@pytest.mark.parametrize(
    "line",
    ["Scrap Mob 400 pts", "Scrap Mob = 400", "(400 pts)", "Enhancement: Crown (15 pts)", "Allies (400 pts)\nCore"],
)
def test_a_price_that_is_not_counted_is_reported(line):
    army = read_roster(around(f"\n{line}") + CREDIT)
    assert (army.points, army.uncounted) == (800, [line.partition("\n")[0]])
    assert army.unread == army.uncounted


@pytest.mark.parametrize(
    ("text", "models"),
    [
        ("10x Scrap Mob (60 pts)", 10),
        ("20 Scrap Mob [60 pts]\n- 2x Banner", 20),
        ("Scrap Mob (60 Points)\n  • 1x Boss\n     ◦ 1x Hammer\n  • 9x Scrapper\n     ◦ 9x Wrench", 10),
        ("Scrap Mob (60 Points)\n  • 1x Boss\n    • 1x Hammer\n      1x Gun\n  • 9x Scrapper\n    • 9x Wrench", 10),
        ("Scrap Mob [60 pts]:\n• 1x Boss: Hammer\n• 9x Scrapper: Wrench\n• Enhancement: Crown", 10),
        ("Scrap Mob [3 PL, 60pts]\n. Categories: Mob\n. Boss: Hammer\n. 9x Scrapper: 9x Wrench\n. . Rules: Loud", 10),
        ("2x Scrap Mob [5] Q5+ D5+ | 30pts | Slow", 10),
        ("Boiler Wagon (60 Points)\n  • 2x Cannon\n    1x Ram", None),
        ("Unit,Models,Points\nScrap Mob,10,60", 10),
        ("Unit,Points\n10x Scrap Mob,60", 10),
        ("Model,Points\nScrap Mob,60", None),
    ],
)
def test_models_are_counted_and_weapons_are_not(text, models):
    (unit,) = read_roster(text).units
    assert (unit.name in ("Scrap Mob", "Boiler Wagon"), unit.points, unit.models) == (True, 60, models)
