"""What hex players are told, and how long they are waited for (H5, H28, C16)."""

from tests.support.hex_table import HexTable, battle, cornered
from tests.support.stories import clash, last_mail, told


def step_ends(club):
    return f"{club.campaign.timers['step']:%d %b %H:%M}"


def test_h28_the_orders_step_waits_until_a_day_after_an_absence(club):
    table = HexTable(club)
    assert "Tue 12 Jan" in club.does("ann", "away until 11 January")
    assert "Tue 12 Jan" in club.mail("bo")[-1]
    club.wait(days=7, hours=23)
    assert table.when == (1, "orders") and last_mail(club, "ann", "Reminder")
    club.wait(hours=1)
    assert table.when == (2, "orders")


def test_h28_an_absence_within_the_step_or_after_ready_moves_nothing_until_the_next_step(club):
    HexTable(club)
    club.does("ann", "away until 5 January")
    club.does("ann", "ready\naway until 14 January")
    assert step_ends(club) == "07 Jan 09:00"
    club.does("bo", "ready")
    assert step_ends(club) == "15 Jan 09:00"


def test_h28_the_answers_step_waits_for_a_defender_and_not_for_an_attacker(club):
    table = HexTable(club).face_off(2500, 1000).attack(1000, answer=None)
    club.does("ann", "away until 14 January")
    assert step_ends(club) == "06 Jan 09:00"
    club.does("bo", "away until 10 January")
    assert step_ends(club) == "11 Jan 09:00"
    club.does("ref", "close step")
    assert table.when == (2, "battles")


def test_h5_everyone_hears_once_what_happened_as_the_orders_resolve(club):
    table = HexTable(club, 3).face_off(2500, 1000)
    assert told(club, "orders are carried out") == [], "the turn report has said it"
    before = len(club.mail())
    table.attack(1000, answer=None)
    news = [mail.to.partition("@")[0] for mail in club.mail()[before:] if "at D2 from C2, with 1,000" in mail]
    assert sorted(news) == ["ann", "bo", "cy", "ref"]


def test_h12_the_attack_notice_says_how_much_of_each_side_is_in_reserve(club):
    battle(club, bronze=600, declared=2000)
    assert club.state["battles"][0]["fielded"] == {"Amber": 1200, "Bronze": 600}
    assert "They field 1,200, of which 600 are in extended reserve" in last_mail(club, "bo", "attacks you")
    assert "You field 600, with none in reserve" in last_mail(club, "bo", "attacks you")


def test_h18_the_pairing_gives_this_campaigns_tenacity_numbers(club):
    battle(club, settings="tenacity = { total = 3 }")
    pairing = last_mail(club, "bo", "Battle 1")
    assert "total defeat: 3+" in pairing and "marginal defeat: 4+" in pairing and "marginal unless" in pairing
    assert "nowhere to" not in pairing


def test_h21_both_sides_are_warned_when_a_defeat_leaves_nowhere_to_go(club):
    cornered(club, 2000, 1000, 1000)
    for who, subject in ("ann", "Battle 1"), ("bo", "Battle 1"), ("bo", "attacks you"):
        assert "nowhere to fall back" in last_mail(club, who, subject)


def test_h21_and_when_another_beaten_garrison_could_take_the_only_way_out(club):
    table = HexTable(club, 3, starts='"B3", "F2", "B1"')
    table.orders(
        ann="land 3000 from Amber Fleet on C3",
        bo="land 3000 from Bronze Fleet on E2\nreinforce E3 from E2 with 1000",
        cy="land 3000 from Cobalt Fleet on C2\nreinforce D2 from C2 with 1000",
    )
    table.orders(bo="attack D2 from E2 with 1000", cy="attack C3 from C2 with 1000")
    club.does("ann", "stand")
    club.does("cy", "stand")
    assert "could get there first" in last_mail(club, "ann", "Battle")


def test_c16_a_late_tick_sends_no_reminder_of_a_step_that_is_over(club):
    HexTable(club)
    club.wait(days=3, hours=2)
    assert told(club, "Reminder") == []
    club.wait(days=2)
    assert told(club, "Reminder: Turn 2") == ["ann", "bo"]


def test_c16_a_late_tick_sends_only_the_latest_reminder_of_a_battle(club):
    clash(club)
    club.wait(days=13)
    assert told(club, "Reminder") == ["ann", "bo"]
    club.does("ann", "I won")
    club.wait(days=4)
    assert told(club, "Reminder") == ["ann", "bo"]


def test_c16_nor_any_of_a_battle_that_has_been_rolled(club):
    clash(club)
    club.wait(days=15)
    assert (told(club, "Reminder"), told(club, "is settled")) == ([], ["ann", "bo"])
