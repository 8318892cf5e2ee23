"""Whose fault it is when mail does not arrive, against a real SMTP server."""

import re
from datetime import timedelta

import pytest

from gateway.admin.queue import stuck
from gateway.identity import Identity
from gateway.service.rounds import send_everything
from gateway.storage import people
from tests.support.club import address_of, compose
from tests.support.publishing import open_war
from tests.support.relay import DAY, GMAIL_BLOCK, GMAIL_QUOTA, HOUR, NO_SUCH_USER, RelayedClub, bounce_of
from tests.support.smtp_sink import SmtpSink

EVERYONE = ("ann", "bo", "ref")


@pytest.fixture
def war(make_club):
    with SmtpSink() as sink:
        war = RelayedClub(open_war(make_club(sink.settings_table())), sink)
        war.tick()
        yield war


def announce(war, text):
    war.club.does("ref", f"announce\n{text}\nend")
    war.tick(timedelta(minutes=1))


def bounces(war, who):
    with war.club.app.database.reading() as connection:
        return people.look_up(connection, Identity.parse(address_of(who))).bounces


def queue(war):
    with war.club.app.database.reading() as connection:
        return [item for item in stuck(connection, war.club.now) if item.kind == "unsent"]


@pytest.mark.parametrize(
    ("stage", "reply"),
    [
        ("DATA", "554 5.7.1 Message refused: SPAM"),
        ("RCPT", "554 Reject due to policy restrictions"),
        ("DATA", "551 5.7.1 Not authorised to send from this header address"),
        ("RCPT", "550 Words that we have never seen"),
        ("RCPT", "450 4.1.2 Recipient address rejected: Domain not found"),
    ],
)
def test_a_relay_that_refuses_everything_for_ten_days_suspends_no_one_and_loses_nothing(war, stage, reply):
    war.refuse(reply, at=stage)
    for number in range(4):
        announce(war, f"News {number}")
    war.run(10 * DAY, every=2 * DAY)
    assert [bounces(war, who) for who in EVERYONE] == [0, 0, 0]
    assert all(item.until for item in queue(war)) and reply in queue(war)[0].note
    war.sink.relent()
    war.tick(HOUR)
    assert [len(war.got(who, "News ")) for who in ("ann", "bo")] == [4, 4] and queue(war) == []


@pytest.mark.parametrize("words", [GMAIL_BLOCK, GMAIL_QUOTA, "Etwas ging schief."])
@pytest.mark.parametrize("keeps_message_ids", [True, False])
def test_mail_that_our_provider_takes_and_then_returns_is_sent_again(war, words, keeps_message_ids):
    for number in range(3):
        announce(war, f"No such user {number}")  # the returned mail's own words are no reason
    returned = war.got("ann", "No such user")
    for mail in returned:
        raw = mail.raw if keeps_message_ids else re.sub(rb"Message-ID: <.*>", b"Message-ID: <1@provider>", mail.raw)
        war.take(bounce_of(mail.to, raw, words), envelope_sender="")
    assert bounces(war, "ann") == 0 and [words[:16] in item.note for item in queue(war)] == [True] * 3
    war.tick(HOUR)
    assert [mail.raw for mail in war.got("ann", "No such user")[3:]] == [mail.raw for mail in returned]


def test_a_sent_mail_is_kept_for_a_week_and_no_longer(war):
    announce(war, "Earlier news")
    announce(war, "Later news")
    war.run(6 * DAY, every=DAY)
    war.bounce(war.got("ann", "Earlier news")[0], GMAIL_BLOCK)
    war.run(3 * DAY, every=DAY)
    war.bounce(war.got("ann", "Later news")[0], GMAIL_BLOCK)
    war.tick(HOUR)
    assert [len(war.got("ann", text)) for text in ("Earlier news", "Later news")] == [2, 1]


def test_mail_for_a_suspended_address_waits_until_its_owner_writes(war):
    pairing = war.got("ann")[-1]
    war.refuse("550 5.1.1 No such user", "ann")
    for number in range(5):
        announce(war, f"News {number}")
    assert bounces(war, "ann") == 3 and war.got("ref", "is suspended")
    assert ["suspended" in item.note for item in queue(war)] == [False] * 3 + [True] * 2
    war.sink.relent()
    war.tick(2 * DAY)
    assert not war.got("ann", "News") and not war.got("ref", "unsent for a day")
    war.reply("ann", "status", pairing)
    assert [re.search(r"News (\d)", mail.text)[1] for mail in war.got("ann", "News ")] == list("01234")


@pytest.mark.parametrize("reply", ["550 Mailbox quota exceeded", "550 Quota exceeded", "554 5.7.1 Access denied"])
def test_one_recipient_holds_no_one_up(war, reply):
    war.refuse(reply, "ann")
    announce(war, "Earlier news")
    assert war.got("bo", "Earlier news")
    for number in range(8):
        announce(war, f"News {number}")
        assert war.got("bo", f"News {number}")
    war.sink.relent()
    war.tick(HOUR)
    assert len(war.got("ann", "News ")) == 8 and bounces(war, "ann") == 0


def test_two_recipients_whose_refusals_read_like_our_own_hold_no_one_up_for_long(war):
    war.refuse("550 Quota exceeded", "ann")
    war.refuse("550 Quota exceeded", "bo")
    announce(war, "News")
    war.tick(timedelta(minutes=1))
    assert war.got("ref", "announcement")


def test_a_mailbox_that_stays_full_for_a_week_counts_against_its_address(war):
    war.refuse("552 5.2.2 Mailbox full", "ann")
    announce(war, "News")
    war.run(6 * DAY, every=DAY)
    assert bounces(war, "ann") == 0
    war.run(DAY + HOUR, every=DAY)
    assert bounces(war, "ann") == 1


def test_a_mail_that_is_too_large_is_not_its_readers_fault(war):
    war.refuse("552 5.3.4 Message size exceeds fixed limit", "ann", at="DATA")
    announce(war, "News")
    assert bounces(war, "ann") == 0 and [item.until for item in queue(war)] == [None]


def test_one_mail_counts_once_however_often_it_is_returned(war):
    for _ in range(3):
        war.bounce(war.got("ann", "Battle 1")[0], NO_SUCH_USER, "5.1.1")
    assert bounces(war, "ann") == 1


def test_a_report_behind_a_long_page_of_html_is_found(war):
    mail = war.got("ann")[-1]
    raw = bounce_of(mail.to, mail.raw, "550 RESOLVER.ADR.RecipientNotFound", "5.1.10", html="<td>Help</td>\n" * 6000)
    war.take(raw, envelope_sender="")
    assert bounces(war, "ann") == 1


def test_a_revoked_key_cannot_be_used_to_suspend_its_owner(war):
    leaked = war.got("ann")
    war.reply("ann", "new key")
    for mail in leaked:
        war.bounce(mail, NO_SUCH_USER, "5.1.1")
    assert len(leaked) >= 3 and bounces(war, "ann") == 0 and queue(war) == []


def test_a_digest_suspends_no_player_and_its_message_id_suspends_no_one(war):
    war.club.does("fan", "follow ford")
    war.run(7 * DAY, every=DAY)
    send_everything(war.club.app)
    digests = {who: next(mail for mail in war.got(who) if mail.message["List-Id"]) for who in ("ann", "fan")}
    for digest in digests.values():
        for number in range(3):
            text = f"{NO_SUCH_USER} {number}\nMessage-ID: {digest.message['Message-ID']}"
            war.take(compose("eve", text, headers={"X-Failed-Recipients": digest.to}))
    assert [bounces(war, who) for who in digests] == [0, 0] and queue(war) == []
    for digest in digests.values():
        war.bounce(digest, NO_SUCH_USER, "5.1.1")
    assert [bounces(war, who) for who in digests] == [0, 1]
