"""N9 to N13, and the options N29 to N32."""

import pytest

from tests.support.stories import battles, begin, clash, figures, holder, last_mail, reinforce, told, where

SHRINE = """
    [kinds.shrine]
    vp = 4
    enter_ap = 5
    missions = ["Three Beacons"]
    text = "No one may fire on the altar."

    [[nodes]]
    name = "Altar"
    kind = "shrine"
    links = ["Karsk", "Oris"]

    [[nodes]]
    name = "High Altar"
    kind = "shrine"
    vp = 7
    links = ["Karsk"]
"""


def test_n9_an_armys_own_forces_stack(club):
    begin(club, 1)
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("ann", "move Spear to Mill\nmove Lance to Mill")
    assert (where(club, "Spear"), where(club, "Lance"), battles(club)) == ("Mill", "Mill", [])


def test_n10_a_node_is_kept_after_leaving_until_an_enemy_walks_in(club):
    begin(club)
    club.does("ann", "move Spear to Mill, Cross")
    assert [holder(club, node) for node in ("Karsk", "Mill", "Cross")] == ["Rust Host"] * 3
    club.does("bo", "move Veil to Mill, Karsk")
    assert (holder(club, "Mill"), holder(club, "Karsk"), battles(club)) == ("Pale Court", "Pale Court", [])


@pytest.mark.parametrize("route", ["Mill then Cross", "Mill and then Cross", "Mill, then Cross", "Mill and Cross"])
def test_n11_a_route_may_be_given_as_it_is_spoken(club, route):
    begin(club)
    club.does("ann", f"move Spear to {route}")
    assert (holder(club, "Mill"), where(club, "Spear")) == ("Rust Host", "Cross")


def test_n11_a_route_stops_at_the_first_battle_and_only_its_steps_are_paid_for(club):
    begin(club)
    club.does("bo", "move Veil to Cross")
    assert "did not go on to Gate and Anchor" in club.does("ann", "move Spear to Mill, Cross, Gate, Anchor")
    assert (where(club, "Spear"), figures(club, "ap")[0]) == ("Cross", 76)


def test_n11_a_route_that_is_broken_or_too_dear_is_refused_whole(club):
    begin(club, 1, settings="start_ap = 25")
    assert "move Spear to Cross, Gate" in club.is_refused("ann", "move Spear to Mill, Gate", "N11")
    club.is_refused("ann", "move Spear to Mill, Cross, Gate", "N3")
    assert (where(club, "Spear"), holder(club, "Mill"), figures(club, "ap")) == ("Karsk", None, [5])


def test_n12_a_force_enters_space_from_a_spaceport_and_then_moves_on_or_lands_anywhere(club):
    begin(club, 1)
    club.is_refused("ann", "move Spear to Cross, Ruin, Anchor", "N12")
    club.does("ann", "move Spear to Cross, Gate, Anchor, Moon, Anchor, Ruin")


def test_n12_a_faction_may_reach_space_from_anywhere_or_never(club):
    factions = '[[factions]]\nname = "Moths"\nspace = "anywhere"\n[[factions]]\nname = "Moles"\nspace = "never"'
    begin(club, 1, faction="moths", more=factions)
    club.does("ann", "move Spear to Cross, Ruin, Anchor")
    club.enlist("bo", "Pale Court", "Veil", faction="Moles")
    refusal = club.is_refused("bo", "deploy Veil to Oris\nmove Veil to Cross, Gate, Anchor", "N12")
    assert "your faction cannot go there" in refusal
    assert "spaceport" not in club.is_refused("bo", "move Veil to Cross, Ruin, Anchor", "N12")


@pytest.mark.parametrize(("last_stop", "refuge"), [("Gate", "Anchor"), ("Ruin", None)])
def test_n12_a_retreat_into_space_needs_a_spaceport_too(club, last_stop, refuge):
    begin(club)
    club.does("ann", f"move Spear to Cross, Gate, Anchor, {last_stop}")
    club.does("bo", f"move Veil to Cross, {last_stop}")
    club.does("ann", "I lost")
    assert where(club, "Spear") == refuge


def test_n13_a_kind_of_node_or_one_node_has_its_own_vp_cost_missions_and_text(club):
    begin(club, more=SHRINE)
    assert "own cost to enter: Altar 5, High Altar 5." in last_mail(club, "ann", "Welcome")
    club.does("ann", "move Spear to High Altar, Karsk, Altar")
    assert figures(club, "ap")[0] == 80 - 5 - 2 - 5
    club.wait(days=7)
    assert figures(club, "vp")[0] == 7 + 3 + 4
    club.does("bo", "move Veil to Altar")
    pairing = last_mail(club, "bo", "Battle 1")
    assert "Mission: Three Beacons" in pairing and "No one may fire on the altar." in pairing


def test_n29_max_ap_caps_what_is_saved(club):
    begin(club, 1, settings="start_ap = 21\nmax_ap = 22")
    club.does("ref", "give 20 ap to all")
    club.wait(days=3)
    assert figures(club, "ap") == [22]
    club.is_refused("ref", "give 5 ap to all", "N2")


def test_n30_moves_per_day_caps_each_force_until_midnight(club):
    begin(club, 1, settings="moves_per_day = 2")
    reinforce(club, "ann", "Lance", "Karsk")
    club.is_refused("ann", "move Spear to Mill, Cross, Gate", "N30")
    club.does("ann", "move Spear to Mill\nmove Spear to Cross\nmove Lance to Mill, Oris")
    club.is_refused("ann", "move Spear to Gate", "N30")
    club.wait(hours=15)
    club.does("ann", "move Spear to Gate, Anchor")


def test_n31_a_force_queued_for_leave_queue_days_may_step_to_a_node_of_its_own(club):
    clash(club, 3, settings="leave_queue_days = 4")
    club.does("cy", "move Hymn to Cross")
    club.wait(days=3)
    club.is_refused("cy", "move Hymn to Tarn", "N17")
    club.wait(days=1)
    club.is_refused("ann", "move Spear to Karsk", "N17")
    club.is_refused("cy", "move Hymn to Vell", "N31")
    club.does("cy", "move Hymn to Tarn")
    club.does("bo", "I lost")
    assert battles(club) == []


def test_n32_a_postdated_order_is_paid_for_and_carried_out_as_its_day_begins(club):
    begin(club, 1)
    club.does("ann", "on Wednesday: move Spear to Mill\non 6 January: move Spear to Oris")
    club.wait(days=1, hours=14, minutes=59)
    assert (where(club, "Spear"), figures(club, "ap")) == ("Karsk", [81])
    club.wait(minutes=1)
    assert (where(club, "Spear"), figures(club, "ap")) == ("Oris", [78])
    assert told(club, "postdated order was carried out") == ["ann", "ann"]


def test_n32_a_postdated_order_is_checked_when_it_falls_due(club):
    begin(club)
    club.does("ann", "on Tuesday: move Spear to Mill")
    club.does("bo", "move Veil to Cross, Karsk")
    club.wait(days=1)
    refusal = last_mail(club, "ann", "was refused")
    assert "It cost nothing" in refusal and "(rule N17)" in refusal
    assert (figures(club, "ap")[0], club.campaign.sealed) == (81, [])


def test_n32_a_postdated_order_can_be_listed_and_dropped_by_its_owner_alone(club):
    begin(club)
    club.does("ann", "on Tuesday: move Spear to Mill")
    assert "Order 1, for Tue 5 Jan" in club.does("ann", "pending")
    club.is_refused("bo", "drop order 1")
    club.does("ann", "drop order 1")
    club.wait(days=2)
    assert where(club, "Spear") == "Karsk"


def test_n32_an_order_for_monday_runs_after_sundays_scoring_and_may_spend_the_new_ap(club):
    begin(club, 1, settings="start_ap = 20\ncosts = { move = 7 }")
    club.does("ann", "on Monday: move Spear to Mill")
    club.wait(days=7)
    assert (where(club, "Spear"), figures(club, "vp"), figures(club, "ap")) == ("Mill", [3], [0])


def test_n32_a_pause_puts_a_postdated_order_off(club):
    begin(club, 1)
    club.does("ann", "on Wednesday: move Spear to Mill")
    club.does("ref", "pause")
    club.wait(days=5)
    club.does("ref", "resume")
    club.wait(days=1)
    assert where(club, "Spear") == "Karsk"
    club.wait(days=1)
    assert where(club, "Spear") == "Mill"


def test_n32_only_a_players_plain_orders_can_be_postdated_and_only_to_the_future(club):
    begin(club, 1)
    for order in ("resign", "approve", "on Monday: move Spear to Mill"):
        club.is_refused("ann", f"on Friday: {order}", "N32")
    for day in ("2027-01-04", "30 February", "Monday 5 January"):
        club.is_refused("ann", f"on {day}: move Spear to Mill", "C9")
