"""What strangers can make us send."""

from contextlib import closing

import pytest

from gateway.channels.mail.outgoing.sender import Sender
from gateway.publishing import pictures
from tests.support.club import Received, address_of, compose
from tests.support.listening import ANY_PORT, listening
from tests.support.publishing import open_war
from tests.support.smtp_sink import SmtpSink


@pytest.fixture
def post(make_club, monkeypatch):
    monkeypatch.setattr(pictures, "draw", lambda subject, _: repr(subject).encode())
    with listening(open_war(make_club(f"{ANY_PORT}[limits]\nunproven_replies_per_hour = 4", drawing=True))) as post:
        yield post


def follower(post):
    (challenge,) = post.send(compose("eve", "follow ford"))
    return post.send(compose("eve", "confirm", answering=challenge))[-1]


@pytest.mark.parametrize(
    ("text", "is_held"),
    [
        ("digest\n" * 199, False),
        ("Hello,\nmap\nThanks\nEve", False),
        ("digest nonsense", False),
        ("rules\nhelp\n" * 99, False),
        ("digest\nmap\ndigest smf\npost battle 1\n" * 49, True),
        ("standings\nmap", True),
    ],
    ids=["digests", "greetings", "refused", "questions", "all kinds", "two kinds"],
)
def test_an_unproven_mail_gets_one_answer(post, text, is_held):
    (answer,) = post.send(compose("victim", f"campaign ford\n{text}"))
    assert ("Did you send this?" in answer) == is_held and len(answer.raw) < 60_000


def test_a_proven_mail_gets_each_thing_that_it_asks_for_once(post):
    assert len(post.send(compose("eve", "digest\nmap\n" * 100, answering=follower(post)))) == 2


def test_a_follower_can_have_five_mails_a_day_sent_to_others(post):
    key = follower(post)
    text = "".join(f"add address victim{number}@rival.example\n" for number in range(200))
    sent = post.send(compose("eve", text, answering=key))
    assert sum(mail.to.startswith("victim") for mail in sent) == 5
    for order in "use address other@rival.example", "say to referee\nHello\nend":
        (answer,) = post.send(compose("eve", order, answering=key))
        assert "only 5 times a day" in answer
    post.club.wait(days=1)
    assert address_of("ref") in [mail.to for mail in post.send(compose("eve", "say to referee: Hello", answering=key))]


def test_a_referee_has_no_such_limit_and_nor_have_players_among_themselves(post):
    text = "".join(f"add address ref{number}@work.example\ninvite new{number}@work.example\n" for number in range(7))
    post.club.does("ref", "announce\nHello\nend")
    sent = post.send(compose("ref", text, answering=post.club.mail("ref")[-1]))
    assert sum(mail.to.endswith("@work.example") for mail in sent) == 14
    sent = post.send(compose("ann", "say to Pale Court: Hello\n" * 7, answering=post.club.mail("ann")[-1]))
    assert sum(mail.to == address_of("bo") for mail in sent) == 7


def test_a_flood_of_help_in_any_name_locks_no_newcomer_out(post):
    post.club.does("ref", "invite cy@players.example")
    for names in ([f"eve{number}" for number in range(6)], ["ann"] * 6, ["cy"] * 12):
        assert len(post.send(*(compose(name, "help") for name in names))) == 4
    for who in "cy", "di":
        (challenge,) = post.send(compose(who, f"join ford as Army of {who}"))
        assert f"«join ford as Army of {who}»" in challenge


def test_part_of_the_quota_is_kept_for_game_mail(make_club):
    with SmtpSink() as sink:
        club = open_war(make_club(f"{ANY_PORT}{sink.settings_table()}sends_per_day = 20"))
        club.mail()
        pairing = next(Received(mail.raw) for mail in sink.messages if mail.recipient == address_of("ann"))
        club.wait(days=2)

        def sent_after(*mails):
            before = len(sink.messages)
            post.send(*mails)
            with closing(Sender(club.app)) as sender:
                sender.send_ready()
            return [mail.recipient for mail in sink.messages[before:]]

        with listening(club) as post:
            assert len(sent_after(*(compose(f"eve{number}", "help") for number in range(30)))) == 5
            assert len(sent_after(*(compose(f"eve{number}", "join ford as Spam") for number in range(30)))) == 5
            club.does("ref", "invite cy@players.example")
            assert sent_after(compose("cy", "join ford as Late")).count(address_of("cy")) == 2
            assert len(sent_after(*(compose(who, "help") for who in ["ann", "bo"] * 10))) == 4
            assert set(sent_after(compose("ann", "I won", answering=pairing))) == {address_of("ann"), address_of("bo")}
