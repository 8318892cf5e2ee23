"""H29: a reply belongs to the step that it answers."""

import pytest

from engine.core.events import ReplyTopic
from gateway.channels.mail.keys import Keyring
from gateway.identity import Person
from gateway.messages import ReplyContext
from tests.support.hex_table import HexTable
from tests.support.stories import last_mail

LANDING = "land 1000 from Amber Fleet on C2"


@pytest.fixture
def late(club):
    """Turn 1 has closed, and Bronze is ready for turn 2. It gives Amber's sheet for turn 1."""
    HexTable(club)
    sheet = last_mail(club, "ann", "Turn 1: your orders")
    club.wait(days=3)
    club.does("bo", "ready")
    return sheet


@pytest.mark.parametrize("text", ["ready", "That's all from me, I'm ready", f"{LANDING}\nready"])
def test_h29_a_late_ready_closes_no_turn_until_its_sender_says_yes(club, late, text):
    question = club.write("ann", text, answering=late)
    assert "orders step of turn 1, which has closed" in question and "for turn 2?" in question
    assert (club.state["turn"], club.campaign.sealed) == (2, [])
    club.write("ann", "yes", answering=question)
    assert club.state["turn"] == 3


@pytest.mark.parametrize(
    "text",
    [
        LANDING,
        "Please land 1000 points on C2",
        "land 1000 from Ambr Fleet on C2",
        f"{LANDING}\nattack Z9 from C2 with 5",
    ],
)
def test_h29_late_orders_are_not_sealed_unasked(club, late, text):
    question = club.write("ann", text, answering=late)
    assert "which has closed" in question and club.campaign.sealed == []
    club.write("ann", "no", answering=question)
    assert club.campaign.sealed == []


def test_h29_the_question_lapses_with_the_step(club, late):
    question = club.write("ann", LANDING, answering=late)
    club.does("ann", "ready")
    club.write("ann", "yes", answering=question)
    assert (club.state["turn"], club.campaign.sealed) == (3, [])


def test_h29_a_reply_to_a_confirmation_belongs_to_its_step_too(club):
    HexTable(club)
    confirmation = club.write("ann", LANDING, answering=last_mail(club, "ann", "Turn 1: your orders"))
    club.wait(days=3)
    assert "which has closed" in club.write("ann", "ready", answering=confirmation)
    assert club.campaign.game.ready == []


def test_h29_other_orders_and_replies_to_the_present_step_are_not_asked_about(club, late):
    assert "closed" not in club.write("ann", "status\nsay to all: sorry, late\ncheck\nready", answering=late)
    assert len(club.events("said")) == 1
    club.write("ann", LANDING, answering=last_mail(club, "ann", "Turn 2: your orders"))
    club.write("ann", "ready", answering=last_mail(club, "ann", "Turn 1 is over"))
    assert club.state["garrisons"]["C2"]["points"] == 1000


def test_h29_within_a_turn_only_ready_is_in_doubt(club):
    table = HexTable(club).face_off(2500, 1000)
    sheet = last_mail(club, "bo", "Turn 2: your orders")
    table.attack(1000, answer=None)
    club.write("bo", "withdraw to D3", answering=sheet)
    assert table.when == (2, "reinforce")
    assert "for this step?" in club.write("bo", "ready", answering=sheet)


def test_h29_a_referees_late_close_step_is_asked_about(club):
    table = HexTable(club)
    start = last_mail(club, "ref", "start")
    table.orders()
    assert "which has closed" in club.write("ref", "close step", answering=start) and table.when == (2, "orders")


def test_a_key_with_a_step_fits_a_local_part_and_one_without_has_none():
    keyring, person = Keyring(b"secret"), Person("ann@players.example", key_serial=3)
    context = ReplyContext(200, ReplyTopic(300, 60_000, "AB12"), 60_000, is_answer=True, step=200)
    key = keyring.key(person, context)
    assert len(f"orders+{key}") <= 64 and keyring.keys_in([key], person) == {key: context}
    earlier = keyring.key(person, ReplyContext(1))
    assert keyring.keys_in([earlier], person)[earlier].step is None
