import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.units import Unit
from parser.rosters.model import UnreadableList
from parser.rosters.reader import read_roster

SAMPLES = sorted((Path(__file__).parent / "rosters").iterdir())
RUST_HOST = [("Gear Baron", 90), ("Scrap Mob", 60), ("Rivet Guard", 1050)]
GEAR = "Oiled hammer [10pts], Boiler shield [5pts], 2x Rivet gun [4pts], Crown of many cogs [15pts], Soot bombs [1pts]"

SHAPES = {
    "the app in French": "Hôte (1 200 points)\n\nRouille\nForce de Frappe (2\u202f000 points)\n\nPERSONNAGES\n\n"
    "Gear Baron (90 points)\n  • Optimisation : Couronne\n\nLIGNE\n\nScrap Mob (60 points)\nRivet Guard (1 050 points)",
    "the app in a language we have no words for": "Rost (1.200 Punkte)\nRostvolk\nGroßes Gefecht (2.000 Punkte)\n"
    "Flut (2 Detachment Points)\n\nHELDEN\nGear Baron (90 Punkte)\n• 1x Hammer\nLINIE\nScrap Mob (60 Punkte)\n"
    "Rivet Guard (1.050 Punkte)",
    "a title in capitals that starts with a number": "3 RUSTY LADS (1200 points)\nRUSTKIN\nIncursion (1000 points)\n"
    "CHARACTERS\nGear Baron (90 points)\nScrap Mob (60 points)\nRivet Guard (1050 points)",
    "bare numbers": "Rust Host 1200/2000 pts\n-----\nRustkin | Scrap Tide\nHandbook 2025-26\nDrops: 2\n\n"
    "General's Regiment\nGear Baron (90)\n • General\nScrap Mob (60)\n---\nRegiment 1\nRivet Guard (1050)\n"
    "Faction Terrain\nSlag Heap (0)",
    "units on dashes below their leader": "Gear Baron (90)\n- 10 x Scrap Mob (60)\n- 20 x Rivet Guard (1050)\n\n"
    "1200/2000pts\n1 drop",
    "tallies below the units": "Leaders\nGear Baron (90)*\nBattleline\n10 x Scrap Mob (60)**\nRivet Guard (1050)\n"
    "Total: 1200 / 2000\nAllies: 0 / 400\nAuxiliaries: 1\nWounds: 20",
    "dots up to the price": "Gear Baron ..... 90\nScrap Mob......60 pts\nRivet Guard ... 1050\nTotal 1200",
    "points first": "90 - Gear Baron, hammer\n60 - 10 Scrap Mob\n1050 - Rivet Guard\nTotal 1200",
    "a total in the last column": "Points;Role;Unit\n90;HQ;Gear Baron\n60;;Scrap Mob\n1050;;Rivet Guard\n1200;;Total",
    "a title that looks like wargear": "- Rust - (1200 points)\nRustkin\nStrike Force (2000 points)\n\n"
    "Gear Baron (90 points)\nScrap Mob (60 points)\nRivet Guard (1050 points)",
    "an unknown battle size and no headings": "Rost (1200 Punkte)\nRostvolk\nGefecht (2000 Punkte)\nEinheit 1\n"
    "Gear Baron (90 Punkte)\n• Hammer\nScrap Mob (60 Punkte)\nRivet Guard (1050 Punkte)",
    "prices on lines of their own": "Army Name: Rust Host\nUnits\nGear Baron\nBattlefield Role: Leader\n"
    "Points Cost: 90 pts\nScrap Mob\nReinforced: Once\nPoints Cost: 60 pts\nRivet Guard\nPoints Cost: 1050 pts\n"
    "Total Points: 1200 pts",
    "bars": "++ Rust Host (v3.4) [GF 1200pts] [4 Units] ++\n\nGear Baron [1] Q3+ D3+ | 90pts | Hero, Tough(3)\n"
    'Hammer (A3, AP(1))\n| Joined to:\n2x Scrap Mob [5] Q5+ D5+ | 30pts | Slow\n5x Gun (12", A1)\n\n'
    "Rivet Guard [20] Q4+ D4+ | 1050pts | Tough(3)",
    "warbands": "| Total Points: 1200 | Total Units: 31 |\n\nWarband 1 (150 points)\n  Gear Baron (90 points)\n"
    "    - Hammer\n  10x Scrap Mob (60 points)\nWarband 2 (1050 points)\n  20x Rivet Guard (1050 points)",
    "headings with colons": "Rust Host - Rustkin - Scrap Tide (1200 Points)\n\nEpic Hero:\nGear Baron (90 pts)\n"
    "  • E: Crown (+15 pts)\n\nBattleline:\nScrap Mob (60 pts)\nRivet Guard (1050 pts)",
    "no headings": "Rust Host (1200 pts)\n\n"
    "Gear Baron (90 pts) - Warlord\n10x Scrap Mob (60 pts)\nRivet Guard (1050 pts)",
    "Markdown": "## Rust Host [1200 pts]\n\n### Characters [90 pts]\n- **Gear Baron** [90 pts]\n  - Hammer\n"
    "### Core Units [1110 pts]\n- 10 Scrap Mob [60 pts]\n- 20 Rivet Guard [1050 pts]",
    "long BattleScribe lines": "++ Patrol Detachment 0CP (The Most Ancient and Oxidised Host of Rust) [58 PL, 3CP, "
    f"1,200pts] ++\n+ Configuration +\nBattle Size [3CP]: 1. Patrol (0-500 Points) [3CP]\n+ HQ +\n"
    f"Gear Baron [5 PL, -1CP, 90pts]: {GEAR}\n+ Troops +\nScrap Mob [3 PL, 60pts]\n. 10x Scrapper [50pts]: {GEAR}\n"
    "Rivet Guard [50 PL, 1,050pts]\n++ Total: [58 PL, 1,200pts] ++",
    "long tournament lines": "+++++\n+ TOTAL ARMY POINTS: 1200pts\n+ ENHANCEMENT: Crown (on Char1: Gear Baron)\n+++++\n"
    "Char1: 1x Gear Baron (90 pts): Warlord, Oiled hammer, Boiler shield, 2x Rivet gun, Crown of many cogs\n"
    "Enhancement: Crown (15 pts)\n10x Scrap Mob (60 pts): 9 with Wrench, Spanner, Blowtorch, Soot bombs\n"
    "20x Rivet Guard (1050 pts)",
    "typed under headings": "Rust Host - 1200 pts\nHQ\n- Gear Baron 90\n"
    "Troops:\n- Scrap Mob (60)\n- Rivet Guard = 1050p",
    "typed at length": "HQ: Gear Baron, oiled hammer, boiler shield, two rivet guns, crown of cogs, 10 soot bombs, 90\n"
    "Troops: Scrap Mob, 60 pts, wrenches\nTroops: Rivet Guard (1,050 points)\nTotal: 1200",
}


def priced(army):
    return [(unit.name, unit.points) for unit in army.units]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_format_gives_the_same_army_however_windows_saves_it(path, encoding):
    army = read_roster(path.read_text(encoding="utf-8-sig").replace("\n", "\r\n").encode(encoding))
    assert priced(army) == RUST_HOST
    assert army.stated_points == (None if path.name == "typed.txt" else 1200)
    assert army.units[0].category.lower() in ("hq", "character", "characters")
    assert army.units[2].category.lower() in ("troops", "battleline", "core units")
    assert army.unread == []


@pytest.mark.parametrize("shape", SHAPES)
def test_lists_are_read_by_shape_whether_or_not_mail_wrapped_them(shape):
    lines = SHAPES[shape].split("\n")
    wrapped = [
        "\n".join(part.strip() for line in lines for part in textwrap.wrap(line, column) or [""])
        for column in range(70, 79)
    ]
    for text in [SHAPES[shape], *wrapped]:
        army = read_roster(text)
        assert (priced(army), army.stated_points) == (RUST_HOST, 1200), text


@pytest.mark.parametrize(
    ("line", "unit"),
    [
        ("HQ: Gear Baron, hammer, 90", Unit("Gear Baron", "HQ", 90, "hammer")),
        ("Big Things: Walker 2, 5 guns, 120", Unit("Walker 2", "Big Things", 120, "5 guns")),
        ("Scrap Mob,Troops,5,120", Unit("Scrap Mob", "Troops", 120, "5")),
        ("Gear Baron\tHQ\t90", Unit("Gear Baron", "HQ", 90)),
        ("90 pts - Gear Baron", Unit("Gear Baron", "", 90)),
        ("HQ: Lord, 90", Unit("Lord", "HQ", 90)),
        ("Titan (2,000 Points)", Unit("Titan", "", 2000)),
        ("Gear Baron [90 pts]: Hammer [10 pts], Crown", Unit("Gear Baron", "", 90, "Hammer, Crown")),
        ("Gear Baron (90 Points)\n• Attached as: Leader (Character)", Unit("Gear Baron", "Character", 90)),
    ],
)
def test_a_single_unit_is_a_list(line, unit):
    assert read_roster(line).units == [unit]


def test_a_first_unit_that_costs_as_much_as_the_rest_is_not_a_title():
    assert read_roster("Walker, 120\nScrap Mob, 60\nScrap Mob, 60").points == 240
    assert read_roster("Scrap Mob (60 pts)\nScrap Mob (60 pts)").points == 120


def test_a_total_that_disagrees_is_kept_beside_our_own_sum():
    army = read_roster("Rust Host (500 Points)\n\nCHARACTERS\nGear Baron (90 Points)")
    assert (army.points, army.stated_points) == (90, 500)


def test_typed_lines_that_give_no_unit_are_reported():
    assert read_roster("HQ: Gear Baron, 90\nand his dog").unread == ["and his dog"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("HQ: Gear Baron, 90\nTroops: Scrap Mob, wrenches", "no_points"),
        ("HQ: Gear Baron (90 pts)\nTroops: Scrap Mob, 60.5", "no_points"),
        ("Unit,Category,Points\nGear Baron,HQ,90\nScrap Mob,Troops,", "row_without_points"),
        ("Unit,Category,Points\nGear Baron,HQ,90\n,Troops,60", "row_without_name"),
    ],
)
def test_half_a_unit_refuses_the_list_and_keeps_what_was_read(text, reason):
    with pytest.raises(UnreadableList) as refusal:
        read_roster(text)
    assert refusal.value.reason == reason
    assert refusal.value.units == [Unit("Gear Baron", "HQ", 90)]
    assert "Troops" in refusal.value.facts["line"]


def test_a_spreadsheet_may_order_quote_and_group_its_columns_freely():
    army = read_roster('Pts,Unit name,Wargear\n,Troops,\n"1,050.00","Guard, Rivet","guns,\nhats"\n1050,,')
    assert (army.units, army.stated_points) == ([Unit("Guard, Rivet", "Troops", 1050, "guns, hats")], 1050)


def test_wargear_is_one_short_line_without_rules():
    text = "Gear Baron (90 Points)\n• Rules: May reroll\n" + "\n".join(f"• Hammer mark {n}" for n in range(50))
    wargear = read_roster(text).units[0].wargear
    assert wargear.startswith("Hammer mark 0, Hammer mark 1")
    assert len(wargear) <= 160


PIECES = [*'()[]|+#:,;-•"\n\t {<', "HQ", "Total", "Unit", "Points", "90", "1,000", " pts", "Mob", "2x ", "²", "٣", "\n"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.binary())
def test_any_input_gives_named_units_or_a_refusal(content):
    try:
        army = read_roster(content)
    except UnreadableList:
        return
    assert army.units
    assert all(unit.name for unit in army.units)
