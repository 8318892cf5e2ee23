"""C42, C43, C7: changing a running campaign, scripting it ahead, and pausing it."""

import pytest

from tests.support.club import CAMPAIGNS
from tests.support.stories import TWO_REFEREES, begin, clash, deadline, figures, holder, last_mail, told, where

CROSS = (CAMPAIGNS / "cross.toml").read_text()
TWINS = (CAMPAIGNS / "twins.toml").read_text()


def update(club, text):
    return club.reply("ref", "update campaign", files={"campaign.toml": text.encode()})


def without_mill(text):
    return text.replace('[[nodes]]\nname = "Mill"\n', "").replace(', "Mill"', "").replace('"Mill", ', "")


@pytest.mark.parametrize(
    ("order", "read", "value"),
    [
        ("set battle_days to 21", lambda settings: settings.battle_days, 21),
        ("Set battle days to 10 days", lambda settings: settings.battle_days, 10),
        ("set costs.move to 0", lambda settings: settings.costs.move, 0),
        ("set force_points to 2,500", lambda settings: settings.force_points, 2500),
        ("set requirement.HQ to 2", lambda settings: settings.requirement, {"HQ": 2, "Troops": 2}),
        ("set moves_per_day to off", lambda settings: settings.moves_per_day, None),
    ],
)
def test_c42_set_changes_one_setting_and_leaves_running_deadlines(club, order, read, value):
    clash(club, settings="moves_per_day = 3")
    club.does("ref", order)
    assert (read(club.campaign.setup.settings), deadline(club)) == (value, "18 Jan 09:00")
    assert told(club, "A referee changed") == ["ann", "bo"]


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ("set batle_days to 3", "Did you mean «battle_days»"),
        ("set battle_days to 0", "from 1 to 366"),
        ("set battle_days to soon", "from 1 to 366"),
        ("set battle_days to 14", "14 already"),
        ("set open to 7", "«true» or «false»"),
        ("set min_battle_points to 9000", "more than max_battle_points"),
    ],
)
def test_c42_a_bad_setting_or_value_is_refused_with_what_would_do(club, order, words):
    begin(club)
    assert words in club.is_refused("ref", order, "C42")


def test_c42_a_lower_cap_takes_no_savings_away(club):
    begin(club)
    club.does("ref", "set start_ap to 10\nset max_ap to 20")
    club.wait(days=1)
    assert figures(club, "ap") == [80, 80]


def test_c42_set_ends_moves_the_end(club):
    begin(club)
    club.does("ref", "set ends to 10 January")
    club.wait(days=6, hours=14)
    assert club.state["status"] == "running"
    club.wait(hours=1)
    assert club.state["status"] == "closing"


def test_c42_after_the_start_an_update_is_shown_first_and_then_made(club):
    begin(club)
    club.does("ann", "move Spear to Mill, Karsk")
    more = '[[nodes]]\nname = "Isle"\nlinks = ["Karsk"]\n[[missions]]\nname = "Raid"\n'
    preview = update(club, without_mill(CROSS).replace("[settings]", "[settings]\ndaily_ap = 5") + more)
    for words in ("added Isle; removed Mill", "added Isle–Karsk", "added Raid", "daily_ap from 1 to 5", "lost Mill"):
        assert words in preview
    assert holder(club, "Mill") == "Rust Host" and not club.mail("bo", "updated")
    club.reply("ref", "confirm")
    assert "Mill" not in club.state["control"] and figures(club, "nodes") == [1, 1]
    assert "added Isle" in last_mail(club, "bo", "updated")
    club.does("ann", "move Spear to Isle")


def test_c42_a_referee_whom_the_file_leaves_out_is_told(club):
    begin(club)
    club.does("ref", "add referee ref2@club.example")
    assert "now has 1 referee" in update(club, CROSS)
    assert told(club, "no longer a referee") == ["ref2"]


def test_c42_an_update_may_not_strand_a_force_or_a_battle(club):
    begin(club)
    club.does("ann", "move Spear to Mill")
    assert "place Spear at NODE" in update(club, without_mill(CROSS))
    club.does("bo", "move Veil to Mill")
    assert 'battle 1 is at "Mill"' in update(club, without_mill(CROSS))
    assert where(club, "Spear") == "Mill"


def test_c42_a_hex_board_can_change_where_nothing_stands(club):
    club.create("twins")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start\nset garrison G2 to 100 for Rust Host")
    club.does("ref", "set garrison G3 to 100 for Pale Court")
    refusal = update(club, TWINS.replace(". b\n", ". .\n"))
    assert "strand the garrison of Rust Host" in refusal and "strand the garrison of Pale Court" in refusal
    assert "New planet hexes: G4" in update(club, TWINS.replace('. .\n"""', '. b\n"""'))
    club.reply("ref", "confirm")
    club.does("ref", "set garrison G4 to 100 for Rust Host")


def test_c43_a_scripted_order_is_unseen_until_its_day_and_then_public(club):
    begin(club, top=TWO_REFEREES)
    club.does("ref", "on Wednesday: close Mill\non 7 January: announce\nThe river floods.\nend")
    assert "close Mill" in club.does("ref", "pending")
    for who in ("ann", "ref2"):
        seen = club.does(who, "history\npending")
        assert "close" not in seen and "announce" not in seen
    assert not any("Mill:" in mail or "floods" in mail for mail in club.mail("bo"))
    club.wait(days=2)
    assert club.state["closed"] == ["Mill"] and not club.mail("ann", "announcement")
    assert "closed Mill" in last_mail(club, "ref", "scripted order was carried out")
    club.wait(days=1)
    assert "The river floods" in last_mail(club, "ann", "announcement")


def test_c43_a_slip_is_refused_now_and_anything_else_is_checked_on_the_day(club):
    begin(club, top=TWO_REFEREES)
    assert "Did you mean «Mill»" in club.is_refused("ref", "on Friday: close Mil")
    club.is_refused("ref", "on Friday: rollback to 2", "C43")
    club.is_refused("ann", "on Friday: close Mill", "C4")
    assert "Today it would be refused" in club.does("ref", "on Friday: open Mill")
    club.does("ref", "on Friday: give 5 ap to all\ndrop order 2")
    club.does("ref2", "on Friday: close Ruin")
    club.does("ref", "remove referee ref2@club.example")
    club.wait(days=4)
    assert told(club, "scripted order was refused") == ["ref", "ref2"]
    assert (club.state["closed"], figures(club, "ap")) == ([], [84, 84])


def test_c43_a_pause_puts_back_what_was_scripted_before_it_and_no_more(club):
    begin(club)
    club.does("ref", "on 6 January: close Mill\npause")
    club.wait(days=1)
    club.does("ref", "on 9 January: close Ruin")
    club.wait(days=2)
    club.does("ref", "resume")
    assert club.state["closed"] == []
    assert [f"{one.due:%d %H}" for one in club.campaign.scripted] == ["09 00", "09 00"]


def test_c43_a_tournament_can_be_scripted_from_its_muster(club):
    club.create("cup")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "on Tuesday: start\non Wednesday: pause until Friday")
    club.wait(days=3)
    assert club.state["status"] == "paused"
    club.wait(days=1)
    assert club.state["status"] == "running"
    assert "round 1 of" in club.does("ref", "status")


def test_c7_pause_until_resumes_by_itself_and_gives_the_new_end(club):
    clash(club, top="ends = 2027-02-01T09:00:00Z")
    club.does("ref", "pause until 12 January\npause until 20 January")
    assert "until Wed 20 Jan" in last_mail(club, "ann", "is paused")
    club.wait(days=20)
    assert (club.state["status"], deadline(club), told(club, "still paused")) == ("running", "03 Feb 00:00", [])
    assert "It now ends Wed 17 Feb" in last_mail(club, "ann", "goes on")


def test_c7_an_open_pause_nudges_the_referees_each_week(club):
    begin(club, top="ends = 2027-02-01T09:00:00Z")
    club.does("ref", "pause")
    club.wait(days=6, hours=23)
    assert told(club, "still paused") == []
    club.wait(days=7, hours=1)
    assert told(club, "still paused") == ["ref", "ref"]
    assert "It now ends Mon 15 Feb" in club.does("ref", "resume")
    club.wait(days=8)
    assert len(told(club, "still paused")) == 2
