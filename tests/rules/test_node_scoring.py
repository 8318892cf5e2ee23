"""N24 to N28: victory points."""

from tests.support.stories import begin, clash, figures, finish, last_mail, muster, where

RAIDERS = """
    [[factions]]
    name = "Raiders"
    costs = { move = 1 }
    battle_vp = { win = 8 }

    [[factions.deeds]]
    name = "Plunder"
    ap = 6
    vp = 2
    kinds = ["city"]
    every_days = 3
    times = 2
"""


def test_n24_n25_at_the_end_of_sunday_a_city_scores_3_a_spaceport_2_other_ground_1_and_space_nothing(club):
    begin(club)
    club.does("ann", "move Spear to Cross, Gate, Anchor")
    club.wait(days=6, hours=14, minutes=59)
    assert figures(club, "vp") == [0, 0]
    club.wait(minutes=1)
    assert figures(club, "vp") == [3 + 1 + 2, 3]


def test_n24_a_node_with_a_battle_pending_scores_for_no_one(club):
    clash(club)
    club.does("bo", "I won")
    club.wait(days=7)
    assert figures(club, "vp") == [3, 3]


def test_n24_at_one_instant_battles_expire_then_ground_scores_then_ap_come(club):
    begin(club, settings="battle_days = 6")
    club.wait(hours=15)
    club.does("bo", "move Veil to Cross")
    club.does("ann", "move Spear to Cross")
    club.wait(days=6)
    assert figures(club, "vp") == [3 + 1, 3]
    assert [facts.get("why") for facts in club.events()[-5:]] == [None, "ground", "ground", "income", "income"]


def test_n25_battle_vp_are_settings(club):
    clash(club, settings="battle_vp = { win = 9, loss = 0 }")
    club.does("bo", "I lost")
    assert figures(club, "vp") == [9, 0]


def test_n25_n26_a_faction_can_have_its_own_costs_and_battle_vp(club):
    clash(club, faction="Raiders", more=RAIDERS)
    club.does("bo", "I lost")
    assert (figures(club, "ap"), figures(club, "vp")) == ([79, 78], [8, 1])
    assert "A win gives it 8 VP" in last_mail(club, "bo", "Welcome")


def test_n26_a_faction_that_the_campaign_does_not_list_has_no_effect_and_a_near_miss_is_queried(club):
    clash(club, faction="Farmers", more=RAIDERS)
    assert figures(club, "ap") == [78, 78]
    club.is_refused("ann", "perform Plunder with Spear", "N26")
    assert "Did you mean" in club.is_refused("cy", "join cross as Iron Choir playing Raidrs", "N26")


def test_n26_a_deed_costs_and_scores_at_its_kinds_of_node_and_only_so_often(club):
    begin(club, faction="Raiders", more=RAIDERS)
    club.does("ann", "perform Plunder with Spear")
    assert (figures(club, "ap")[0], figures(club, "vp")[0]) == (74, 2)
    assert "again from Thu 7 Jan" in club.is_refused("ann", "perform Plunder with Spear", "N26")
    club.wait(days=3)
    assert "kind city" in club.is_refused("ann", "move Spear to Mill\nperform Plunder with Spear", "N26")
    club.does("ann", "move Spear to Karsk\nperform Plunder with Spear")
    club.wait(days=3)
    assert "2 times in a campaign" in club.is_refused("ann", "perform Plunder with Spear", "N26")


def test_n26_only_a_free_force_performs_a_deed(club):
    begin(club, faction="Raiders", more=RAIDERS)
    club.does("bo", "move Veil to Mill, Karsk")
    club.is_refused("ann", "perform Plunder with Spear", "N17")
    assert where(club, "Spear") == "Karsk"


def test_n26_a_referee_awards_vp_with_a_reason(club):
    muster(club, 1)
    club.enlist("bo", "All for One")
    club.does("ref", "start\naward 3 vp to All for One for the best paint")
    assert "3 VP for the best paint" in last_mail(club, "bo", "A referee awarded")
    assert figures(club, "vp") == [0, 3]


def test_n27_n28_story_vp_and_one_vp_for_every_full_five_ap_are_added_at_the_end_and_the_most_wins(club):
    begin(club)
    club.does("ref", "give 4 ap to Rust Host\ngive 5 ap to Pale Court\naward 2 story vp to Rust Host")
    assert figures(club, "vp") == [0, 0]
    finish(club)
    assert (figures(club, "vp"), club.state["winners"]) == ([16 + 2, 17], ["Rust Host"])
