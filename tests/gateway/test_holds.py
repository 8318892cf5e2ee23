"""Orders that wait for `confirm`: those of an unproven mail, and drastic ones."""

from datetime import timedelta

import pytest

from gateway.storage import holds
from tests.support.club import ROSTER
from tests.support.publishing import open_war


@pytest.fixture
def war(club):
    return open_war(club)


def said(club):
    return [event["text"] for event in club.events("said")]


def test_a_challenge_releases_once_only_what_it_showed_and_others_stay_valid(war):
    first, second = (war.write("ann", f"say to all\n{word}\nend") for word in ("one", "two"))
    assert "«two»" in second
    assert "Done: «say to all" in war.write("ann", "Confirmed, thanks", answering=second)
    assert "Nothing is waiting" in war.write("ann", "confirm", answering=second)
    assert said(war) == ["two"]
    war.write("ann", "confirm", answering=first)
    assert said(war) == ["two", "one"]


@pytest.mark.parametrize("slip", ["Who is this?", "Yes, if it is not too late"])
def test_a_challenge_that_is_answered_amiss_can_be_confirmed_in_the_same_thread(war, slip):
    challenge = war.write("ann", "say to all: one")
    answer = war.write("ann", slip, answering=challenge)
    assert "is still held" in answer
    assert said(war) == []
    war.write("ann", "confirm", answering=answer)
    assert said(war) == ["one"]
    assert war.write("ann", "Thanks", answering=challenge) is None


def test_a_used_challenge_does_not_release_a_later_one(war):
    first = war.write("ann", "say to all: one")
    war.reply("ann", "confirm")
    war.write("ann", "say to all: forged")
    war.write("ann", "confirm", answering=first)
    assert said(war) == ["one"]


def test_a_confirm_without_the_challenges_own_key_releases_nothing(war):
    pairing = war.mail("ann")[-1]
    challenge = war.write("ann", "say to all: forged")
    war.write("ann", "confirm")
    war.write("ann", "confirm", answering=pairing)
    war.write("bo", "confirm", answering=challenge)
    war.write("ann", "confirm?", answering=challenge)
    assert said(war) == []


def test_held_orders_lapse_after_three_days_and_their_sender_is_told(war):
    challenge = war.write("ann", "say to all: late")
    assert "Thu 7 Jan 2027, 09:00" in challenge
    war.wait(days=3)
    assert "«say to all: late»" in war.mail("ann", "lapsed")[0]
    assert "Not done" in war.write("ann", "confirm", answering=challenge) and said(war) == []


def test_held_orders_lapse_when_their_step_ends(club):
    club.create("twins")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    challenge = club.write("ann", f"land 3000 from {club.state['fleets'][0]['name']} on C2")
    club.does("ann", "ready")
    club.does("bo", "ready")
    assert "lapsed" in club.write("ann", "confirm", answering=challenge)


def test_a_held_report_is_not_aimed_at_a_later_battle(war):
    challenge = war.write("ann", "I lost")
    war.does("bo", "I lost")
    loser = next(force["node"] for force in war.state["forces"] if force["name"] == "Veil")
    assert loser != "Ford"
    war.wait(days=1)
    war.does("bo", "move Veil to Ford")
    assert "Not done" in war.write("ann", "confirm", answering=challenge)
    assert [(battle["id"], battle["status"]) for battle in war.state["battles"]] == [(2, "open")]


def test_a_newcomer_joins_with_an_attached_list_after_one_confirm(club):
    club.create()
    challenge = club.write("cy", "join ford as Late Host\ncreate force Spear", files={"list.txt": ROSTER.encode()})
    assert "«list.txt»" in challenge and club.state["armies"] == []
    club.reply("cy", "confirm")
    assert [force["name"] for force in club.state["forces"]] == ["Spear"]


@pytest.mark.parametrize(
    ("who", "order"),
    [("ann", "resign"), ("ref", "retire army Rust Host"), ("ref", "end campaign"), ("ref", "rollback to 5")],
)
def test_a_drastic_order_shows_its_effect_and_waits_with_the_orders_below_it(war, who, order):
    before = war.campaign
    answer = war.reply(who, f"{order}\nstandings")
    assert war.campaign == before
    assert "This is what it would do" in answer and "Held with it" in answer
    assert "Not done" not in war.write(who, "confirm", answering=answer) and war.campaign != before


def test_a_referee_cannot_skip_the_wait_by_acting_for_a_player(war):
    assert "cannot give that order for a player" in war.reply("ref", "as Rust Host: resign")


def test_a_confirm_in_the_same_mail_does_not_release_a_drastic_order(war):
    before = war.campaign
    war.reply("ann", "resign\nconfirm")
    assert war.campaign == before


def test_an_unproven_drastic_order_is_shown_before_it_is_run(war):
    before = war.campaign
    war.write("ann", "resign")
    assert "This is what it would do" in war.reply("ann", "confirm") and war.campaign == before
    war.reply("ann", "confirm")
    assert war.campaign.armies["Rust Host"].retired


def test_a_confirm_after_its_hold_has_lapsed_is_refused_though_no_timer_has_swept_it(war):
    challenge = war.write("ann", "say to all: late")
    war.now += timedelta(days=3)
    assert "Those orders have lapsed" in war.write("ann", "confirm", answering=challenge)
    assert said(war) == []


def test_a_proven_senders_orders_are_held_as_actions_and_an_unproven_ones_as_text(war):
    war.reply("ref", "retire army Rust Host\nas Pale Court: on Friday: say to all\nAlone at last.\nend\naprove")
    war.write("bo", "resign")
    with war.app.database.reading() as connection:
        proven, unproven = (hold.content for hold in holds.find(connection))
    assert [held.action and held.action["type"] for held in proven.actions] == ["RetireArmy", "ActFor", None]
    assert [line.text for line in unproven.source.lines] == ["resign"]

    assert "Did you mean «approve»" in war.reply("ref", "confirm")
    war.wait(days=4)
    assert war.army("Rust Host")["retired"] and said(war) == ["Alone at last."]
