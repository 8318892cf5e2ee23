"""Knowing someone's address is not enough to act as them."""

import logging
import re
from email.utils import format_datetime
from urllib.parse import unquote

import pytest

from gateway.channels.mail.dkim import sign
from gateway.channels.mail.keys import KEY
from gateway.dns_records import DnsUnavailable
from tests.support.club import ADDRESS, compose
from tests.support.dkim_key import PEM, RECORD
from tests.support.publishing import open_war


@pytest.fixture
def war(club):
    return open_war(club)


def status(club):
    return [battle["status"] for battle in club.state["battles"]]


def key_of(club, who):
    return KEY.search(club.mail(who, "Battle 1")[-1].text)[0]


def signed(club, text, domain="players.example"):
    club.app.lookup = lambda name: RECORD
    raw = compose("ann", text, headers={"Date": format_datetime(club.now)})
    return sign(raw, domain=domain, selector="s1", private_key=PEM)


def test_a_forged_from_changes_nothing_and_its_owner_is_shown_the_orders(war):
    before = war.campaign
    (challenge,) = war.deliver(compose("ann", "I lost\napprove?", headers={"Reply-To": "eve@rival.example"}))
    assert war.campaign == before
    assert challenge.to == "ann@players.example" and "«I lost»" in challenge and "«approve?»" in challenge


def test_a_forged_question_is_answered_to_the_real_address_and_leaves_no_trace(war):
    war.wait(days=2)
    before = war.campaign
    assert "Rust Host" in war.write("ann", "status")
    assert war.campaign == before


@pytest.mark.parametrize("place", ["address", "upper-case address", "in-reply-to", "references", "subject", "body"])
def test_a_key_proves_its_owner_wherever_it_survives(war, place):
    key, message_id = key_of(war, "ann"), war.mail("ann")[-1].message["Message-ID"]
    headers = {
        "address": {"To": f"orders+{key}@club.example"},
        "upper-case address": {"To": f"orders+{key}@club.example".upper()},
        "in-reply-to": {"In-Reply-To": message_id},
        "references": {"References": f"{message_id} <rewritten@provider.example>"},
        "subject": {"Subject": f"Battle 1, key {key}"},
    }
    war.write("ann", "I won" + (f"\n\n> your key, {key}" if place == "body" else ""), headers=headers.get(place))
    assert status(war) == ["reported"]


def test_another_players_key_proves_nothing(war):
    before, bos = war.campaign, war.mail("bo")[-1]
    assert "are held" in war.write("ann", "I lost", answering=bos)
    assert war.campaign == before


def test_a_key_with_one_letter_changed_proves_nothing(war):
    key = key_of(war, "ann")
    for place in 3, len(key) - 6:
        wrong = key[:place] + ("b" if key[place] == "a" else "a") + key[place + 1 :]
        assert "are held" in war.write("ann", f"I lost\n> {wrong}")


def test_new_key_revokes_every_earlier_key_and_its_answer_has_a_good_one(war):
    pairing = war.mail("ann")[-1]
    answer = war.reply("ann", "new key")
    assert "are held" in war.write("ann", "I lost", answering=pairing)
    assert status(war) == ["open"]
    war.write("ann", "I won", answering=answer)
    assert status(war) == ["reported"]


def test_an_aligned_signature_is_proof_and_its_replay_acts_once(war):
    raw = signed(war, "say to Pale Court\nA truce?\nend")
    assert len(war.deliver(raw)) == 2
    assert war.deliver(raw) == war.deliver(b"Received: again\r\n" + raw) == []
    for replay in re.sub(rb"Message-ID: <", b"Message-ID: <x", raw), b"Message-ID: <y@rival.example>\r\n" + raw:
        war.deliver(replay)
    assert len(war.mail("bo", "A message")) == 1


def test_a_signed_mail_that_is_old_or_from_another_domain_is_only_challenged(war):
    old = signed(war, "I lost")
    war.wait(days=10)
    for raw in old, signed(war, "I lost", domain="rival.example"):
        assert "are held" in war.deliver(raw)[-1]
    assert status(war) == ["open"]


def test_while_the_dns_is_down_signed_mail_is_challenged(war):
    def down(name):
        raise DnsUnavailable(name)

    raw = signed(war, "I won")
    war.app.lookup = down
    assert "are held" in war.deliver(raw)[0]


def test_an_approval_of_a_report_that_has_since_changed_is_refused(war):
    war.reply("ann", "we drew")
    first_report = war.mail("bo")[-1]
    war.reply("ann", "I won")
    answer = war.write("bo", "approve", answering=first_report)
    assert "has changed" in answer and status(war) == ["reported"]
    war.write("bo", "approve", answering=answer)
    assert status(war) == []


def test_a_held_approval_does_not_approve_a_later_report(war):
    war.reply("ann", "we drew")
    challenge = war.write("bo", "approve")
    war.reply("ann", "I won")
    assert "has changed" in war.write("bo", "confirm", answering=challenge)
    assert status(war) == ["reported"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto-Submitted": "auto-replied"},
        {"Subject": "Automatic reply: Battle 1", "Return-Path": "<>"},
        {"X-Apple-Action": "VACATION"},
    ],
)
def test_a_vacation_reply_to_a_challenge_or_a_dispute_does_nothing_and_is_not_answered(war, headers):
    war.reply("ann", "I won")
    war.reply("bo", "dispute it was a draw")
    challenge, before = war.write("ann", "I lost"), war.campaign
    assert war.deliver(compose("ann", "confirm", answering=challenge, headers=headers)) == []
    assert war.deliver(compose("ref", "approve", answering=war.mail("ref")[-1], headers=headers)) == []
    assert war.campaign == before


def test_a_responder_that_echoes_a_challenge_unquoted_confirms_nothing(war):
    challenge, before = war.write("ann", "I lost"), war.campaign
    war.write("ann", f"Thank you for your mail.\n{challenge.exact_text.partition(chr(10))[2]}")
    assert war.campaign == before


def test_a_second_address_works_once_it_has_confirmed(war):
    war.reply("ann", "add address ann@work.example")
    question = war.mail("ann@work.example")[-1]
    assert "Not done" in war.write("ann@work.example", "I won", answering=question)
    war.write("ann", "confirm", answering=question)
    war.write("ann@work.example", "confirm")
    assert "Not done" in war.write("ann@work.example", "I won", answering=question)
    war.write("ann@work.example", "confirm", answering=question)
    war.reply("ann@work.example", "I won")
    assert status(war) == ["reported"]


def test_another_players_address_cannot_be_added(war):
    assert "already belongs" in war.reply("ann", "add address bo@players.example")


def test_a_follower_gets_a_digest_with_no_key_and_its_unsubscribe_address_works(make_club):
    club = open_war(make_club(drawing=True))
    club.write("fan", "follow ford")
    club.reply("fan", "confirm")
    club.wait(days=7)
    digest = club.mail("fan")[-1]
    assert digest.message["List-Id"] and not KEY.search(digest.text + str(digest.message.items()))
    subject = unquote(re.fullmatch(rf"<mailto:{ADDRESS}\?subject=(.*)>", digest.message["List-Unsubscribe"])[1])
    club.drawing = False
    assert "are held" in club.write("bo", "unfollow ford", subject=subject)
    assert club.deliver(compose("fan", "", subject=subject, headers={"Auto-Submitted": "auto-generated"})) == []
    club.write("fan", "unfollow ford")
    assert "no digest" in club.reply("fan", "confirm")


def test_no_key_reaches_a_log_a_rival_or_the_journal(war, caplog):
    caplog.set_level(logging.DEBUG)
    key = key_of(war, "ann")
    war.reply("ann", f"say to all\nMy key is {key}\nend")
    war.reply("ann", "See attached", files={"orders.txt": f"say to all\n{key}\nend".encode()})
    war.write(f"{key}@players.example", "help", subject=key)
    assert "Mail 3 from" in caplog.text and not KEY.search(caplog.text)
    assert len(war.events("said")) == 2 and key not in str(war.events())
    assert not any(key in mail.text for mail in war.mail("bo"))
