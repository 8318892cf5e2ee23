"""A reply with someone else in To or Cc has shown them its key."""

import pytest

from tests.support.club import compose
from tests.support.publishing import open_war

BO = {"Cc": "Bo <bo@players.example>"}
RELAYED = {"To": "members@lists.example", "List-Id": "<members.lists.example>", "Precedence": "list"}


@pytest.fixture
def war(club):
    return open_war(club)


def statuses(club):
    return [battle["status"] for battle in club.state["battles"]]


@pytest.mark.parametrize("headers", [BO, RELAYED, {"To": "orders@club.example, bo@players.example"}])
def test_the_orders_run_and_the_one_answer_says_that_the_key_is_replaced(war, headers):
    pairing = war.mail("ann")[-1]
    mails = war.deliver(compose("ann", "I won", answering=pairing, headers=headers))
    (answer,) = (mail for mail in mails if mail.to == pairing.to)
    assert statuses(war) == ["reported"] and "That key is replaced" in answer
    assert "are held" in war.write("ann", "I lost", answering=pairing) and statuses(war) == ["reported"]
    assert "replaced" not in war.write("ann", "I lost", answering=answer) and statuses(war) == []


def test_other_keys_and_other_addresses_stay_good(make_club, database):
    war = open_war(make_club(database))
    pairing = war.mail("ann")[-1]
    war.write("ann", "add address ann@work.example", answering=war.mail("ann")[0])
    war.reply("ann@work.example", "confirm")
    assert "That key is replaced" in war.write("ann", "status", answering=war.mail("ann")[0], headers=BO)
    war.write("ann@work.example", "I won", answering=pairing)
    assert statuses(war) == ["reported"]


def test_every_key_in_the_thread_is_replaced(war):
    pairing = war.mail("ann")[-1]
    first = war.mail("ann")[0]
    war.write("ann", f"status\n\n> {first.message['Message-ID']}", answering=pairing, headers=BO)
    assert all("are held" in war.write("ann", "I lost", answering=mail) for mail in (first, pairing))


@pytest.mark.parametrize(
    "cc", ["ann@players.example", "Ann+games@players.example", "ann@work.example", "orders@club.example"]
)
def test_their_own_addresses_and_ours_are_no_one_else(war, cc):
    pairing = war.mail("ann")[-1]
    war.reply("ann", "add address ann@work.example")
    war.reply("ann@work.example", "confirm")
    headers = {"Cc": cc, "Delivered-To": "mailbox@provider.example"}
    assert "replaced" not in war.write("ann", "status", answering=pairing, headers=headers)
    war.write("ann", "I won", answering=pairing)
    assert statuses(war) == ["reported"]


def test_a_player_who_copies_their_opponent_on_every_mail_is_never_challenged(war):
    for number in range(4):
        war.reply("ann", f"say to all: round {number}", headers=BO)
    war.reply("ann", "resign", headers=BO)
    war.reply("ann", "confirm", headers=BO)
    assert len(war.events("said")) == 4 and war.army("Rust Host")["retired"]


def test_a_second_reply_to_the_same_mail_is_only_challenged(war):
    pairing = war.mail("ann")[-1]
    assert "That key is replaced" in war.write("ann", "Thursday at seven, Bo?", answering=pairing, headers=BO)
    challenge = war.write("ann", "I won", answering=pairing, headers=BO)
    assert statuses(war) == ["open"] and "an earlier reply showed it" in challenge
    war.write("ann", "confirm", answering=challenge, headers=BO)
    assert statuses(war) == ["reported"]


def test_an_order_that_was_held_before_can_still_be_confirmed(war):
    pairing, challenge = war.mail("ann")[-1], war.write("ann", "I won")
    war.write("ann", "status", answering=pairing, headers=BO)
    war.write("ann", "confirm", answering=challenge)
    assert statuses(war) == ["reported"]


def test_a_challenge_that_was_shown_to_someone_is_asked_again_and_they_cannot_confirm_it(war):
    challenge = war.write("ann", "I won")
    war.write("ann", "standings", answering=challenge, headers=BO)
    again = war.write("ann", "confirm", answering=challenge)
    assert statuses(war) == ["open"] and "«I won»" in again
    war.write("ann", "confirm", answering=again)
    assert statuses(war) == ["reported"]


def test_a_deferred_mail_keeps_its_proof_until_it_has_run(make_club):
    war = open_war(make_club("[limits]\nmails_per_sender_per_hour = 1"))
    pairing = war.mail("ann")[-1]
    war.reply("ann", "say to all: hello")
    war.write("ann", "I won", answering=pairing, headers=BO)
    war.wait(hours=2)
    assert statuses(war) == ["reported"] and "are held" in war.write("ann", "I lost", answering=pairing)


def test_a_mail_with_no_key_shows_none(war):
    assert "replaced" not in war.write("ann", "status", headers=BO)
