"""Changing the pace of a hex turn, and taking all one's orders back."""

from datetime import timedelta

import pytest

from tests.support.club import MONDAY
from tests.support.hex_table import HexTable, battle

LANDING = "land 2000 from Amber Fleet on C2"


def test_h27_extend_turn_moves_the_deadline_and_the_reminder_and_tells_the_players(club):
    table = HexTable(club)
    club.does("ref", "extend turn by 2 days")
    told = "A referee extended the orders step of turn 1 by 2 days, until"
    assert told in club.mail("ann")[-1] and told in club.mail("bo")[-1]
    assert club.campaign.timers["step"] == MONDAY + timedelta(days=5)
    club.wait(days=3, hours=11)
    assert table.when == (1, "orders") and not club.mail("ann", "Reminder")
    club.wait(hours=1)
    assert club.mail("ann", "Reminder")
    club.wait(days=1, hours=12)
    assert table.when == (2, "orders")


def test_h27_in_the_battles_step_extend_turn_moves_every_battles_deadline(club):
    table = HexTable(club, 3).face_off(2500, 1000).attack(1000)
    before = club.campaign.battles[1].deadline
    club.does("ref", "extend the turn by 1 day")
    assert club.campaign.battles[1].deadline == before + timedelta(days=1)
    assert club.mail("bo")[-1].subject.endswith("Battle 1 has more time")
    assert "A referee extended every battle of turn 2 by 1 day." in club.mail("cy")[-1]
    assert table.when == (2, "battles") and "step" not in club.campaign.timers


@pytest.mark.parametrize(
    ("who", "text", "rule"),
    [("ref", "extend turn by 0 days", "C16"), ("ann", "extend turn by 1 day", "C4"), ("ann", "close step", "C4")],
)
def test_h27_only_a_referee_changes_the_pace_and_by_whole_days(club, who, text, rule):
    HexTable(club)
    club.is_refused(who, text, rule)


def test_h27_close_step_carries_out_what_is_filed_and_is_published(club):
    table = HexTable(club)
    club.does("ann", LANDING)
    club.does("ref", "close step")
    assert (table.when, table.ground) == ((2, "orders"), {"C2": ("Amber", 2000)})
    assert club.events("step_closed") == [{"turn": 1, "step": "orders"}]


def test_h27_closing_the_answers_step_takes_silence_as_standing(club):
    table = HexTable(club).face_off(2500, 1000).attack(1000, answer=None)
    club.does("ref", "close step")
    assert table.when == (2, "battles") and len(table.battles) == 1


def test_h27_a_dry_run_of_close_step_reveals_nothing(club):
    table = HexTable(club)
    blank = club.does("ref", "check\nclose step\nstatus")
    club.does("ann", LANDING)
    assert club.does("ref", "check\nclose step\nstatus") == blank
    assert (table.when, table.ground) == ((1, "orders"), {})


def test_h27_the_battles_step_cannot_be_closed(club):
    battle(club)
    assert "only when its last battle is settled" in club.is_refused("ref", "close step", "H27")


def test_h6_drop_all_orders_takes_back_only_the_senders_and_says_which(club):
    HexTable(club)
    club.does("ann", f"{LANDING}\nattack D2 from C2 with 500")
    club.does("bo", "move Bronze Fleet to F3")
    answer = club.does("ann", "drop all my orders")
    assert f"Order 1 is dropped: «{LANDING}»" in answer and "Order 2 is dropped" in answer
    assert [sealed.army for sealed in club.campaign.sealed] == ["Bronze"]
    assert "There is no order to drop." in club.does("ann", f"drop all orders\n{LANDING}")
    club.is_refused("ref", "as Amber: drop all orders", "C4")


def test_h6_drop_all_orders_leaves_an_order_that_can_no_longer_be_changed(club):
    table = HexTable(club).face_off(2500, 1000)
    table.orders(ann="attack D2 from C2 with 1000\nreinforce C3 from C2 with 500")
    assert "cannot be taken back now, and stands: «reinforce C3" in club.does("ann", "drop all orders")
    assert len(club.campaign.sealed) == 1


def test_n32_drop_all_orders_takes_back_postdated_orders(club):
    club.create("cross").enlist("ann", "Rust Host", "First Spear")
    club.does("ref", "start")
    club.does("ann", "on Friday: move First Spear to Mill\non Sunday: move First Spear to Oris")
    club.does("ann", "drop all orders")
    assert club.campaign.sealed == []
