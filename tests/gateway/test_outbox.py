"""The outbox, against a real SMTP server."""

from contextlib import closing
from datetime import timedelta

import dkim
import pytest

from gateway.channels.mail.outgoing.sender import Sender
from gateway.messages import Message, private
from gateway.orders.transaction import game_transaction
from gateway.service.housekeeping import do_chores
from tests.support.dkim_key import PEM, RECORD
from tests.support.publishing import open_war
from tests.support.smtp_sink import SmtpSink


@pytest.fixture
def sink():
    with SmtpSink(login=("orders", "secret")) as sink:
        yield sink


def send(club, **after):
    club.now += timedelta(**after)
    with closing(Sender(club.app)) as sender:
        return sender.send_ready()


def queue(club, *people):
    with game_transaction(club.app) as transaction:
        for person in people:
            transaction.send(f"{person}@players.example", Message("parked", [private(id=1)]))


def recipients(sink):
    return [mail.recipient.partition("@")[0] for mail in sink.messages]


def test_pairings_go_first_and_challenges_last(make_club, sink):
    club = make_club(sink.settings_table()).create()
    club.mail = list  # so that nothing is sent yet
    club.write("cy", "join ford as Late Host")
    club.enlist("ann", "Rust Host", "Spear")
    club.enlist("bo", "Pale Court", "Veil")
    club.does("ref", "start\nas Pale Court: move Veil to Ford\nas Rust Host: move Spear to Ford")
    send(club)
    assert all("This is battle 1" in mail.text for mail in sink.messages[:2]) and recipients(sink)[-1] == "cy"


def test_no_more_than_sends_per_day_go_out_and_the_rest_keep_their_order(make_club, sink):
    club = make_club(sink.settings_table() + "sends_per_day = 2")
    queue(club, *"abcde")
    assert [send(club), send(club, hours=23), send(club, hours=1, seconds=1), send(club, days=1, seconds=1)] == [
        2,
        0,
        2,
        1,
    ]
    assert recipients(sink) == list("abcde")


def test_a_recipient_who_is_put_off_waits_longer_each_time_and_holds_no_one_up(make_club, sink):
    club = make_club(sink.settings_table())
    sink.refuse("450 4.2.0 Greylisted", times=2, recipient="a@players.example")
    queue(club, "a", "b")
    assert [send(club), send(club, seconds=5), send(club, seconds=9), send(club, seconds=1)] == [1, 0, 0, 1]
    assert recipients(sink) == ["b", "a"]


@pytest.mark.parametrize(
    ("reply", "stage"),
    [
        ("550 5.4.5 Daily user sending limit exceeded", "DATA"),
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", "DATA"),
        ("530 5.7.0 Authentication required", "MAIL"),
        ("421 4.7.0 Try again later", "MAIL"),
    ],
)
def test_quota_and_login_errors_are_retried_with_the_same_message_id(make_club, sink, reply, stage):
    club = make_club(sink.settings_table())
    queue(club, "a", "b")
    with club.app.database.reading() as connection:
        ids = list(connection.exec_driver_sql("select message_id from outbox order by id").scalars())
    sink.refuse(reply, at=stage, times=2)
    with closing(Sender(club.app)) as sender:
        assert sender.send_ready() == sender.send_ready() == 0
        for _ in range(2):
            club.now += timedelta(minutes=1)
            sender.send_ready()
    assert [mail.message["Message-ID"] for mail in sink.messages] == ids


def test_mail_waits_out_a_wrong_password_and_the_referee_learns_of_it(make_club, sink):
    club = make_club(sink.settings_table()).create()
    sink.login = ("orders", "changed")
    assert send(club) == send(club, days=1, minutes=1) == 0
    do_chores(club.app)
    sink.login = ("orders", "secret")
    assert send(club, hours=1) == 2 and "unsent for a day" in sink.messages[-1].message["Subject"]


def test_an_address_that_the_server_refuses_for_good_is_reported_to_the_referee(make_club, sink):
    club = open_war(make_club(sink.settings_table()))
    sink.refuse("550 5.1.1 No such user", recipient="ann@players.example")
    send(club)
    assert [mail.recipient for mail in sink.messages if "has bounced" in mail.message["Subject"]] == [
        "ref@club.example"
    ]


def test_our_mail_is_signed_when_a_key_is_set(make_club, sink, tmp_path):
    (tmp_path / "key.pem").write_bytes(PEM)
    club = make_club(f"{sink.settings_table()}[dkim]\nselector = 's1'\nprivate_key_file = '{tmp_path / 'key.pem'}'")
    open_war(club)
    assert send(club) > 5
    records = {b"s1._domainkey.club.example.": RECORD}
    assert all(dkim.verify(mail.raw, dnsfunc=lambda name, **_: records[name]) for mail in sink.messages)
