"""N33, N34, H30: a referee's hand on the running map."""

import pytest

from digests.scenes import scene_of
from tests.support.stories import TWO_REFEREES, battles, begin, clash, figures, holder, last_mail, muster, where

PLAYING_REFEREE = 'referees = ["ref@club.example", "ann@players.example"]'


def test_n33_hand_changes_the_holder_in_public_and_tells_both_armies(club):
    begin(club)
    assert "Veil is still at Oris" in club.does("ref", "hand oris to Rust Host")
    assert (holder(club, "Oris"), where(club, "Veil")) == ("Rust Host", "Oris")
    assert club.mail("ann", "handed Oris") and club.mail("bo", "handed Oris")
    club.is_refused("ref", "hand Oris to Rust Host", "N33")
    club.does("ref", "hand Oris to nobody")
    assert holder(club, "Oris") is None
    assert "A referee handed Oris to nobody" in club.does("bo", "history")
    club.is_refused("bo", "hand Oris to Pale Court", "C4")


def test_n33_a_node_that_was_handed_over_an_enemys_head_is_no_refuge(club):
    clash(club, 3)
    club.does("ref", "hand Karsk to nobody\nhand Tarn to Rust Host")
    club.does("ann", "I lost")
    assert where(club, "Spear") is None


def test_n33_a_placed_force_takes_the_node_or_fights_for_it_at_no_cost(club):
    begin(club)
    club.does("ref", "place Spear at Moon")
    assert (where(club, "Spear"), holder(club, "Moon"), figures(club, "ap")) == ("Moon", "Rust Host", [80, 80])
    club.is_refused("ref", "place Spear at Moon", "N33")
    club.does("ref", "place Veil at Moon")
    assert battles(club) == [("Pale Court", "Rust Host")]


def test_n33_placing_a_fighter_calls_its_battle_off_after_a_preview_and_the_queue_goes_on(club):
    clash(club, 3)
    club.does("cy", "move Hymn to Cross")
    assert "Battle 1, Rust Host against Pale Court at Cross, is called off" in club.reply(
        "ref", "place Spear at nowhere"
    )
    assert where(club, "Spear") == "Cross"
    club.reply("ref", "confirm")
    assert (where(club, "Spear"), battles(club)) == (None, [("Iron Choir", "Pale Court")])
    assert "is called off" in last_mail(club, "bo", "off the map")
    club.does("cy", "I won")
    club.is_refused("ref", "place Hymn at Tarn", "N33")


@pytest.mark.parametrize("order", ["place Veil at Oris", "place Hymn at Cross", "hand Cross to Rust Host"])
def test_c4_a_referee_leaves_the_node_of_their_own_battle_to_the_others(club, order):
    clash(club, 3, top=PLAYING_REFEREE)
    club.is_refused("ann", order, "C4")
    club.does("ref", order)


def test_n34_nobody_enters_deploys_at_or_retreats_to_a_closed_node(club):
    clash(club, 3)
    club.does("ref", "close Karsk\nclose Mill\nclose Tarn")
    assert club.state["closed"] == ["Karsk", "Tarn", "Mill"]
    assert [node.name for node in scene_of(club.campaign, [], "").nodes if node.closed] == club.state["closed"]
    club.does("ann", "I lost")
    assert where(club, "Spear") is None
    club.is_refused("ann", "deploy Spear to Karsk", "N34")
    club.is_refused("bo", "move Veil to Oris, Mill", "N34")
    club.is_refused("ref", "place Spear at Mill", "N34")
    club.does("cy", "move Hymn to Cross")
    club.does("ref", "open Karsk")
    club.does("ann", "deploy Spear to Karsk")
    club.is_refused("ref", "open Karsk", "N34")


def test_n34_a_node_opens_as_its_day_begins_and_before_postdated_moves(club):
    begin(club)
    club.does("ref", "close Mill until Thursday")
    club.does("ann", "on Thursday: move Spear to Mill")
    club.wait(days=2, hours=14)
    assert club.state["closed"] == ["Mill"]
    club.wait(hours=1)
    assert (club.state["closed"], where(club, "Spear")) == ([], "Mill")
    assert club.mail("bo", "Mill is open again")


def test_n34_a_day_that_passed_in_a_pause_opens_the_node_on_resuming(club):
    begin(club)
    club.does("ref", "close Mill until Thursday\npause")
    club.wait(days=5)
    club.does("ref", "resume")
    assert club.state["closed"] == []


def test_n34_a_node_closed_in_muster_is_no_starting_place(club):
    muster(club, 3, top=TWO_REFEREES)
    club.does("ref", "close Karsk\nclose Oris")
    club.is_refused("ref", "start", "N34")
    club.does("ref", "open Oris\nstart")
    assert [where(club, force) for force in ("Spear", "Veil", "Hymn")] == ["Oris", "Tarn", "Vell"]


@pytest.mark.parametrize(
    "remark",
    ["Close game!", "Close as anything", "Open tables on Friday", "Place was packed at 7", "Set a date to play"],
)
def test_a_players_remark_in_the_form_of_a_referees_order_stops_nothing(club, remark):
    clash(club)
    club.does("bo", f"{remark}\nI lost")
    assert battles(club) == []


def garrisons(club):
    return {place: (held["army"], held["points"]) for place, held in club.state["garrisons"].items()}


def hex_game(club, **file):
    club.create("twins", **file)
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")


def test_h30_set_garrison_fills_changes_hands_over_and_empties_a_hex(club):
    hex_game(club)
    club.is_refused("ref", "set garrison C2 to 500", "H30")
    club.is_refused("ref", "set garrison A1 to 500 for Rust Host", "H30")
    club.is_refused("ref", "set garrison Z9 to 500 for Rust Host", "H1")
    club.does("ref", "set garrison c2 to 1,500 for Rust Host\nset garrison C2 to 700")
    assert garrisons(club) == {"C2": ("Rust Host", 700)}
    club.does("ref", "set garrison C2 to 900 for Pale Court\nset garrison C2 to 1000")
    assert garrisons(club) == {"C2": ("Pale Court", 1000)}
    assert "had 700 points of Rust Host" in club.mail("ann", "set the garrison")[-1]
    club.does("ref", "set garrison C2 to 0")
    assert garrisons(club) == {}


def test_h30_a_garrison_under_attack_keeps_its_owner_and_what_it_fields(club):
    hex_game(club)
    club.does("ref", "set garrison C2 to 2000 for Rust Host\nset garrison D2 to 1500 for Pale Court")
    club.does("ann", "attack D2 from C2 with 1500")
    club.does("ref", "close step")
    assert "answers step of turn 1 of 10, due Wed 6 Jan" in (status := club.does("ref", "status"))
    assert "Missing: Pale Court" in status
    for order in ("D2 to 0", "D2 to 1499", "D2 to 2000 for Rust Host", "C2 to 1000"):
        club.is_refused("ref", f"set garrison {order}", "H30")
    club.does("ref", "set garrison D2 to 1800")
    club.is_refused("ref", "team Pact: Rust Host, Pale Court", "C5")
