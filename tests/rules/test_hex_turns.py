"""The board, the turn and the end (H1 to H6, H23 to H25). tests/support/hex_table.py draws the board."""

from pathlib import Path

import pytest

from engine.core.setup import Settings
from engine.hex.board import Board
from engine.hex.setup import HexSettings, Tenacity
from parser.campaigns import read_campaign
from parser.toml_files import FileMistake
from tests.support.hex_table import FILE, HexTable, battle


def test_h1_columns_b_d_f_sit_half_a_hex_lower():
    board = Board(". . . .\n" * 4)
    assert set(board.neighbours("B2")) == {"B1", "B3", "A2", "A3", "C2", "C3"}
    assert set(board.neighbours("C2")) == {"C1", "C3", "B1", "B2", "D1", "D2"}


def test_h1_a_hex_off_the_board_is_refused_with_the_choices_and_earlier_orders_are_kept(club):
    HexTable(club)
    club.does("ann", "LAND 3,000pts from amber fleet on c 2.")
    for order, choices in {
        "move Amber Fleet to Z9": "A1, A2, A3, A4, B1, B3, B4, C1 and C4",
        "move Amber Fleet to Mars": "A1, A2",
        "land 1000 from Amber Fleet on C0": "C2 and C3",
        "attack J2 from C2 with 1000": "C3 and D2",
        "reinforce C3 from C99 with 1000": "C2",
    }.items():
        assert f"runs from A1 to I5. The choices are {choices}" in club.is_refused("ann", order, "H1")
    assert "Order 1: «LAND 3,000pts" in club.does("ann", "pending").replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("s . . . . . . . .", "s . . .", "row 5 has 4 hexes, and the others have 9"),
        ("s . . . . . . . .", "x . . . . . . . .", 'row 5 has "x", which is no planet'),
        ('"F2"', '"C2"', '"C2" is not a space hex that touches a planet'),
        ('"F2"', '"b2"', '"B2" is a duplicate'),
    ],
)
def test_h1_a_faulty_board_names_the_place(old, new, complaint):
    with pytest.raises(FileMistake, match=complaint):
        read_campaign(FILE.replace(old, new).encode(), "ridge.toml")


def test_h2_each_army_is_dealt_a_start_and_1000_points_for_each_planet_hex(club):
    club.create("twins")
    club.enlist("ann", "Amber")
    club.is_refused("ref", "start", "H25")
    club.enlist("bo", "Bronze")
    club.dice.append(2)
    club.does("ref", "start")
    state = club.state
    assert state["fleets"] == [
        {"name": "Amber Fleet", "army": "Amber", "hex": "E2", "points": 6000},
        {"name": "Bronze Fleet", "army": "Bronze", "hex": "B2", "points": 6000},
    ]
    assert (state["turn"], state["step"], state["garrisons"], club.army("Amber")["points"]) == (1, "orders", {}, 6000)


def test_h2_without_listed_starts_a_fleet_begins_beside_a_planet(club):
    table = HexTable(club, starts=" ")
    assert table.fleets == {"Amber Fleet": ("A4", 9000), "Bronze Fleet": ("B1", 9000)}


def test_h2_a_late_joiner_gets_the_median_a_free_start_and_the_last_initiative(club):
    table = battle(club)
    table.settle("draw", amber=100, bronze=500)
    club.enlist("cy", "Cobalt")
    assert table.fleets["Cobalt Fleet"] == ("D1", 8700)
    assert club.state["initiative"] == ["Bronze", "Amber", "Cobalt"]
    table.orders()
    assert club.mail("cy", "Turn 3: your orders are due")


def test_h3_a_hex_is_held_only_while_points_are_in_it(club):
    table = HexTable(club).face_off(1500, 1000)
    table.orders(ann="attack C3 from C2 with 1500")
    assert table.ground == {"C3": ("Amber", 1500), "D2": ("Bronze", 1000)}


def test_h4_landed_points_attack_and_then_reinforce_in_one_turn(club):
    table = HexTable(club)
    table.orders(ann="land 3000 from Amber Fleet on C2\nattack D2 from C2 with 2000\nreinforce E2 from D2 with 500")
    assert table.ground == {"C2": ("Amber", 1000), "D2": ("Amber", 1500), "E2": ("Amber", 500)}
    assert table.when == (2, "orders")


def test_h5_each_step_ends_at_its_deadline_if_nothing_comes(club):
    table = HexTable(club).face_off(2500, 1500)
    club.does("ann", "attack D2 from C2 with 1000\nreinforce C3 from C2 with 100")
    for days, step in ((3, "orders"), (2, "answers"), (8, "battles"), (1, "reinforce")):
        club.wait(days=days, seconds=-1)
        assert table.when == (2, step)
        if step == "battles":
            assert table.battles[0]["defender_fields"] == 1500
        club.wait(seconds=1)
    assert table.when == (3, "orders")
    assert table.ground["C3"][0] == "Bronze"
    assert club.mail("bo", "Reminder: Turn 2: your orders")
    assert club.mail("bo", "Reminder: Amber attacks you at D2")


def test_h5_a_step_ends_when_all_are_ready_and_ready_can_be_taken_back(club):
    table = HexTable(club)
    club.does("ann", "ready")
    club.does("ann", "unready")
    club.does("bo", "ready\nmove Bronze Fleet to F1")
    assert table.when == (1, "orders")
    club.does("ann", "ready\nmove Amber Fleet to B1")
    assert table.when == (2, "orders")
    assert table.fleets == {"Amber Fleet": ("B1", 9000), "Bronze Fleet": ("F1", 9000)}


def test_h5_only_those_who_fought_have_a_say_in_the_reinforce_step(club):
    table = HexTable(club, 3).face_off(2500, 1000)
    table.orders(ann="attack D2 from C2 with 1000\nreinforce C3 from C2 with 100")
    club.is_refused("ann", "move Amber Fleet to B1", "H5")
    club.does("bo", "stand")
    club.is_refused("ann", "drop order 3", "H5")
    table.settle("draw")
    club.is_refused("cy", "ready", "H5")
    club.does("ann", "reinforce C3 from C2 with 700\nready")
    club.does("bo", "ready")
    assert (table.when, table.ground["C3"]) == ((3, "orders"), ("Amber", 700))


def test_h5_a_pause_stops_the_step_and_results_wait_for_the_resume(club):
    table = battle(club)
    club.does("ref", "pause")
    table.settle("win")
    club.wait(days=5)
    assert table.when == (2, "battles")
    club.does("ref", "resume\npause")
    club.is_refused("ann", "ready", "C7")
    club.does("ref", "resume")
    assert (table.when, table.ground["D2"]) == ((2, "reinforce"), ("Amber", 1000))


def test_h6_a_later_order_replaces_the_earlier_and_an_order_can_be_dropped(club):
    table = HexTable(club)
    club.does("ann", "move Amber Fleet to A1")
    assert "That replaces" in club.does("ann", "land 3000 from Amber Fleet on C2")
    club.does("ann", "attack D2 from C2 with 1000\nattack C3 from C2 with 600\nreinforce D2 from C2 with 5")
    club.does("ann", "drop order 5")
    table.orders()
    assert table.ground == {"C2": ("Amber", 2400), "C3": ("Amber", 600)}
    assert table.fleets["Amber Fleet"] == ("B2", 6000)


def test_h6_an_impossible_order_is_refused_and_a_spoilt_one_lapses_with_its_reason(club):
    table = HexTable(club)
    club.is_refused("ann", "attack D2 from C2 with 1000", "H11")
    club.does("ann", "land 3000 from Amber Fleet on C2\nattack D2 from C2 with 1000")
    assert "would now lapse" in club.does("ann", "move Amber Fleet to B1")
    table.orders()
    report = club.mail("ann", "Turn 1 is over")[0]
    assert "lapsed. You have no garrison at C2" in report and "lapsed (rule H11)" in report
    assert "lapsed" not in club.mail("bo", "Turn 1 is over")[0]


def test_h6_the_initiative_is_published_and_rotates_past_an_army_that_has_left(club):
    table = HexTable(club, 3)
    assert "The initiative runs Amber, Bronze, Cobalt" in club.mail("ref", "Done: start")[0]
    table.orders()
    assert club.state["initiative"] == ["Bronze", "Cobalt", "Amber"]
    club.does("bo", "resign")
    table.players.remove("bo")
    table.orders()
    assert club.state["initiative"] == ["Cobalt", "Amber"]


def test_h6_a_new_player_starts_the_step_afresh(club):
    table = HexTable(club)
    club.does("ann", "move Amber Fleet to B1\nready")
    club.does("ref", "replace Amber with di@players.example")
    club.does("bo", "ready")
    assert table.when == (1, "orders")
    assert "Can land on: C2" in club.mail("di", "You now command")[0]


def test_h6_a_rollback_restores_the_board_and_the_sealed_orders(club):
    table = HexTable(club)
    club.does("ann", "land 3000 from Amber Fleet on C2")
    entry = club.campaign.last_entry
    table.orders()
    club.does("ref", f"rollback to {entry}\nresume")
    assert (table.when, table.ground) == ((1, "orders"), {})
    club.wait(days=3)
    assert table.ground == {"C2": ("Amber", 3000)}


def test_h23_reinforcing_is_from_ground_to_ground_and_never_into_a_rival(club):
    table = HexTable(club).face_off(5000, 1000)
    for order in ("D2 from C2 with 100", "C3 from B2 with 100", "B2 from C2 with 100", "E2 from C2 with 100"):
        club.is_refused("ann", f"reinforce {order}", "H23")
    club.is_refused("ann", "reinforce C3 from C2 with 5001", "H23")
    table.orders(ann="reinforce C3 from C2 with 4000", bo="reinforce C3 from D2 with 1")
    assert table.ground["C3"] == ("Bronze", 1)
    assert "lapsed (rule H23)" in club.mail("ann", "Turn 2 is over")[0]


def test_h23_if_fewer_points_are_left_than_were_ordered_those_move(club):
    table = HexTable(club).face_off(2500, 1000)
    club.does("ann", "reinforce C3 from C2 with 2500")
    table.attack(1000).settle("draw", amber=400)
    table.orders()
    assert table.ground == {"C3": ("Amber", 2100), "D2": ("Bronze", 1000)}


def test_h24_an_army_with_no_points_is_out_and_h25_the_last_side_wins(club):
    table = HexTable(club, starts='"G2", "I3"', settings="points_per_hex = 100")
    table.face_off(900, 900, cornered=True).attack(900, cornered=True).settle("win", amber=100, bronze=300)
    club.does("ann", "ready")
    assert "Bronze has no points left, and is out" in club.mail("bo", "Turn 2 is over")[0]
    for army in club.state["armies"]:
        assert army["points"] == sum(e["change"] for e in club.events("points") if e["army"] == army["name"])
    club.does("ref", "finish")
    assert (club.state["status"], club.state["winners"]) == ("ended", ["Amber"])


@pytest.mark.parametrize(
    ("bronze", "winners"), [("", ["Amber"]), ("land 1 from Bronze Fleet on E2", ["Amber", "Bronze"])]
)
def test_h25_after_the_last_turn_the_most_hexes_wins_and_a_tie_is_shared(club, bronze, winners):
    table = HexTable(club, settings="turns = 1")
    table.orders(ann="land 500 from Amber Fleet on C2", bo=bronze)
    assert (club.state["status"], table.when) == ("closing", (1, None))
    assert " vp " not in club.mail("ref", "is closing")[0]
    assert "Turn 1" in club.does("ann", "status\nhistory\nrules\nstandings")
    club.wait(days=7)
    assert club.state["winners"] == winners
    assert [(e["army"], e["honour"]) for e in club.events("honour")] == [(w, "campaign_winner") for w in winners]


def test_h25_points_break_a_tie_and_no_hex_changes_hands_once_a_referee_has_ended_play(club):
    table = battle(club)
    club.does("ref", "end campaign")
    table.settle("win", amber=300, bronze=200)
    club.does("ref", "finish")
    assert table.ground == {"C2": ("Amber", 2200), "D2": ("Bronze", 800)}
    assert club.state["winners"] == ["Bronze"]


def test_h25_teammates_never_fight_and_the_campaign_ends_when_only_they_are_left(club):
    table = HexTable(club, 3, muster="team Alloy: Amber, Bronze").face_off(2500, 1000)
    club.is_refused("ann", "attack D2 from C2 with 1000", "C5")
    club.is_refused("ann", "reinforce D2 from C2 with 1000", "H23")
    club.does("cy", "resign")
    assert (club.state["status"], table.when) == ("closing", (2, None))


@pytest.mark.parametrize("who", ["ann", "bo"])
@pytest.mark.parametrize("step", ["answers", "battles", "reinforce"])
def test_c17_an_army_that_resigns_in_any_step_frees_its_ground_and_holds_no_one_up(club, who, step):
    table = HexTable(club, 3).face_off(2500, 1000).attack(1000, None if step == "answers" else "stand")
    if step == "reinforce":
        table.settle("win")
    club.does(who, "resign")
    stays = "bo" if who == "ann" else "ann"
    if table.when == (2, "reinforce"):
        club.does(stays, "ready")
    assert table.when == (3, "orders")
    assert {army for army, _ in table.ground.values()} == {"Bronze" if who == "ann" else "Amber"}
    assert "D2" in table.ground or (who, step) == ("ann", "reinforce")
    assert bool(club.mail("bo", "The attack on D2 is off")) == ((who, step) == ("ann", "answers"))


def test_the_rulebook_has_every_rule_and_every_setting_and_its_file_loads():
    rulebook = (Path(__file__).parents[2] / "docs" / "rulebook-hex.md").read_text(encoding="utf-8")
    own = set(HexSettings.__struct_fields__) - {"tenacity", *Settings.__struct_fields__}
    keys = [f"`{key}`" for key in own] + [f"`tenacity.{key}`" for key in Tenacity.__struct_fields__]
    assert [words for words in (*keys, *(f"**H{n}. " for n in range(1, 29))) if words not in rulebook] == []
    example = rulebook.partition("```toml")[2].partition("```")[0]
    assert read_campaign(example.encode(), "anvil.toml").settings.embark
