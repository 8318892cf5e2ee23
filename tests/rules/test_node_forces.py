"""N1 to N8: action points, rosters and deployment."""

import pytest

from tests.support.club import CAMPAIGNS, ROSTER
from tests.support.stories import (
    battles,
    begin,
    clash,
    figures,
    finish,
    holder,
    last_mail,
    muster,
    reinforce,
    told,
    where,
)


def units(club, force):
    shown = next(shown for shown in club.state["forces"] if shown["name"] == force)
    return {unit["number"]: unit["name"] for unit in shown["units"]}


def test_n1_an_army_starts_with_100_ap_and_no_force_and_gains_one_each_midnight_once_running(club):
    club.create("cross")
    club.enlist("ann", "Rust Host")
    club.wait(days=2)
    assert (figures(club, "ap"), club.state["forces"]) == ([100], [])
    club.does("ref", "start")
    club.wait(days=3)
    club.enlist("bo", "Pale Court")
    assert figures(club, "ap") == [103, 100]


@pytest.mark.parametrize(
    ("zone", "days_before"),
    [("Europe/London", 81), ("Europe/London", 298), ("America/Havana", 67), ("America/Havana", 305)],
)
def test_n1_one_ap_for_each_local_date_whatever_daylight_saving_does(club, zone, days_before):
    club.wait(days=days_before)  # in Havana the clocks change at midnight itself
    begin(club, 1, top=f'timezone = "{zone}"')
    club.wait(days=5)
    assert figures(club, "ap") == [85]


def test_n2_a_referee_gives_ap_to_one_army_or_to_all(club):
    begin(club)
    club.is_refused("ann", "give 5 ap to Rust Host", "C4")
    club.does("ref", "give 5 ap to Rust Host\ngive 10 ap to all")
    assert figures(club, "ap") == [95, 90]
    assert told(club, "A referee gave Pale Court 10 AP") == ["bo"]
    assert "docked Pale Court 90 AP, making 0" in club.does("ref", "give -200 ap to Pale Court")


@pytest.mark.parametrize(
    ("settings", "costs"),
    [("", [20, 10, 2, 1]), ("costs = { create = 7, deploy = 6, move = 5, unit = 4 }", [7, 6, 5, 4])],
)
def test_n3_creating_deploying_moving_and_changing_a_unit_have_their_costs(club, settings, costs):
    begin(club, 1, settings=settings)
    orders = (
        "copy force Spear as Lance",
        "deploy Lance to Karsk",
        "move Lance to Mill",
        "add to Lance\nElite: Ram, 50\nend",
    )
    for order, cost in zip(orders, costs, strict=True):
        assert f"spent {cost} AP" in club.does("ann", order)
    assert figures(club, "ap") == [100 - costs[0] - sum(costs)]


def test_n3_changes_to_a_roster_are_free_until_the_force_first_deploys(club):
    muster(club, 1)
    club.does("ann", "add to Spear\nElite: Ram, 50\nElite: Saw, 50\nElite: Drill, 50\nend\nretire Ram from Spear")
    assert figures(club, "ap") == [80]
    club.does("ref", "start")
    club.does("ann", "retire Saw from Spear\nadd to Spear\nElite: Ram, 50\nElite: Saw, 50\nend")
    assert figures(club, "ap") == [77]


def test_n3_a_refused_order_costs_nothing_and_stops_those_below_it(club):
    begin(club, 1, settings="start_ap = 30")
    answer = club.is_refused("ann", "move Spear to Mill\ncopy force Spear as Lance\nmove Spear to Cross", "N3")
    assert "costs 20 AP, and you have 8" in answer
    assert (figures(club, "ap"), where(club, "Spear"), len(club.state["forces"])) == ([8], "Mill", 1)


def test_n3_c42_costs_can_change_after_an_army_has_joined(club):
    muster(club, 1)
    cheaper = (CAMPAIGNS / "cross.toml").read_text().replace("[settings]", "[settings]\ncosts = { move = 1 }")
    assert "costs.move from 2 to 1" in club.reply("ref", "update campaign", files={"c.toml": cheaper.encode()})


def test_n4_a_force_has_a_name_a_background_and_numbered_units_with_their_detail(club):
    muster(club)
    club.does("ann", "describe Spear\nThey left the foundry.\nend")
    shown = club.does("bo", "roster Spear")
    assert "1. Gear Baron (HQ, 400 pts): hammer" in shown and "They left the foundry." in shown


def test_n4_a_roster_may_have_3000_points_and_no_more(club):
    muster(club, 1)
    refusal = club.is_refused("ann", f"create force Lance\n{ROSTER}\nElite: Titan, 2001\nend", "N4")
    assert "3,001 points" in refusal and "Elite: Titan, 2001" in refusal
    assert figures(club, "ap") == [80]
    club.does("ann", f"create force Lance\n{ROSTER}\nElite: Titan, 2000\nend")


def test_n4_a_unit_is_named_by_its_number_or_by_a_name_that_is_unique(club):
    muster(club, 1, roster=f"{ROSTER}\nTroops: Scrap Mob, 60\nElite: Ram, 50")
    assert "2 or 4" in club.is_refused("ann", "retire Scrap Mob from Spear", "N4")
    club.does("ann", "retire 2 from Spear\nretire ram from Spear\nadd to Spear\nElite: Saw, 5\nend")
    assert units(club, "Spear") == {1: "Gear Baron", 3: "Rivet Guard", 4: "Scrap Mob", 6: "Saw"}


def test_n4_a_force_can_be_copied_from_ones_own_earlier_campaign(club):
    begin(club, top='slug = "old"')
    finish(club)
    club.create("ford")
    club.enlist("ann", "New Host")
    club.is_refused("ann", "copy force Veil as Stolen")
    club.does("ann", "copy force Spear as Spear")
    assert (units(club, "Spear")[1], figures(club, "ap")) == ("Gear Baron", [80])


def test_n5_a_roster_needs_one_hq_and_two_troops_and_may_have_any_number_more(club):
    muster(club, 1)
    assert "1 unit from HQ" in club.is_refused("ann", "create force A\nTroops: Mob, 60\nTroops: Mob, 60\nend", "N5")
    assert "2 units from Troops" in club.is_refused("ann", "create force A\nHQ: Baron, 90\nTroops: Mob, 60\nend", "N5")
    club.does("ann", "create force A\n" + "HQ: Baron, 90\nTroops: Mob, 60\n" * 9 + "end")


@pytest.mark.parametrize("leader", ["Character", "Epic Hero"])
def test_n5_character_and_epic_hero_count_as_hq_and_battleline_as_troops(club, leader):
    muster(club, 1, roster=f"{leader}: Baron, 90\nBattleline: Mob, 60\nTroops: Mob, 60")
    assert len(units(club, "Spear")) == 3


def test_n5_the_requirement_and_aliases_are_settings_and_the_welcome_gives_them(club):
    muster(club, 1, settings='requirement = { Lord = 1 }\naliases = { Wizard = "Lord" }', roster="Wizard: Mab, 90")
    club.is_refused("ann", f"create force Lance\n{ROSTER}\nend", "N5")
    welcome = last_mail(club, "ann", "Welcome")
    for words in ("at least 1 unit from Lord", "no proxies", "own or mean to get every model", "suit any mission"):
        assert words in welcome


@pytest.mark.parametrize("step", [1, -1])
def test_n6_a_roster_need_be_legal_only_once_a_mails_changes_are_all_made(club, step):
    begin(club, 1)
    club.does("ann", "\n".join(["retire Gear Baron from Spear", "add to Spear\nHQ: Gear King, 2400\nend"][::step]))
    assert (units(club, "Spear"), figures(club, "ap")) == ({2: "Scrap Mob", 3: "Rivet Guard", 4: "Gear King"}, [78])


def test_n6_changes_that_leave_a_roster_illegal_are_undone_and_earlier_orders_stand(club):
    begin(club, 1)
    orders = "move Spear to Mill\nretire 1 from Spear\nadd to Spear\nElite: Ram, 50\nend\nroster Spear"
    answer = club.is_refused("ann", orders, "N5")
    assert "in the same message (rule N6)" in answer and "4. Ram" not in answer
    assert (list(units(club, "Spear")), figures(club, "ap"), where(club, "Spear")) == ([1, 2, 3], [78], "Mill")


def test_n7_one_force_of_each_army_lands_free_on_a_random_starting_node_of_its_own(club):
    muster(club)
    club.does("ann", "copy force Spear as Lance")
    club.dice.extend([2, 3, 3])  # Lance; the third of four cities; the third of the three left
    club.does("ref", "start")
    assert [where(club, force) for force in ("Spear", "Lance", "Veil")] == [None, "Tarn", "Vell"]
    assert figures(club, "ap") == [60, 80]
    assert "Lance deployed at Tarn" in last_mail(club, "ann", "has begun")


def test_n7_an_army_with_no_force_at_the_start_or_a_late_one_deploys_its_first_free(club):
    muster(club, 1)
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    club.enlist("cy", "Iron Choir")
    reinforce(club, "bo", "Veil", "Oris")
    reinforce(club, "cy", "Hymn", "Tarn")
    reinforce(club, "cy", "Psalm", "Tarn")
    assert figures(club, "ap") == [80, 80, 50]


def test_n8_a_force_deploys_to_a_starting_node_that_its_army_controls(club):
    begin(club)
    club.does("ann", "move Spear to Mill\ncopy force Spear as Lance")
    for node in ("Mill", "Tarn", "Oris"):
        assert "It can deploy at Karsk," in club.is_refused("ann", f"deploy Lance to {node}", "N8")
    club.is_refused("ann", "move Lance to Mill", "N8")
    club.is_refused("ann", "deploy Spear to Karsk", "N8")
    club.does("ann", "deploy Lance to Karsk")


def test_n8_an_army_whose_only_city_is_contested_uses_an_uncontrolled_one(club):
    begin(club)
    club.does("bo", "move Veil to Mill, Karsk")
    club.does("ann", "copy force Spear as Lance")
    club.is_refused("ann", "deploy Lance to Karsk", "N8")
    club.does("ann", "deploy Lance to Tarn")
    assert holder(club, "Tarn") == "Rust Host"


def test_n8_with_no_city_free_a_force_may_land_on_any_as_the_attacker(club):
    clash(club, 4)
    club.enlist("ed", "Late Comers", "Tide")
    club.does("ed", "deploy Tide to Tarn")
    assert battles(club)[-1] == ("Late Comers", "Iron Choir")
