"""`fieldpost queue`."""

from datetime import UTC, datetime

import pytest

from gateway.channels.mail.intake import reader as mail_reader
from gateway.channels.mail.keys import KEY
from gateway.storage import forum_posts
from tests.support.load import open_a_battle
from tests.support.processes import add_settings, at_console, fieldpost
from tests.support.smtp_sink import SmtpSink


def park(club, monkeypatch, text):
    with monkeypatch.context() as broken:
        broken.setattr(mail_reader, "admit", lambda *_: 1 / 0)
        club.reply("ann", text)


def test_a_parked_mail_is_shown_without_its_secrets_and_runs_on_a_retry(make_club, database, monkeypatch):
    club = open_a_battle(make_club(database))
    club.mail()
    assert at_console(club, "queue").out == "The queue is empty.\n"
    park(club, monkeypatch, "report win\n\x1b[2J")
    assert "fieldpost queue retry parked 1" in club.mail("ref")[-1]
    assert at_console(club, "doctor").status == 1
    for words in (["queue"], ["queue", "list", "parked"], ["queue", "show", "parked", 1], ["queue", "show", 1]):
        out = at_console(club, *words).out
        assert "parked 1  ann@players.example" in out and "ZeroDivisionError" in out and "report win" not in out
    out = at_console(club, "queue", "show", "parked", 1, "--text").out
    assert "report win" in out and "[key]" in out and not KEY.search(out) and "\x1b" not in out
    assert at_console(club, "queue", "retry", "parked", 1).status == 0
    assert club.state["battles"][0]["status"] == "reported"
    assert at_console(club, "queue", "retry").out == "Nothing to retry.\n"


def test_a_retried_mail_counts_from_its_release(club, monkeypatch):
    park(open_a_battle(club), monkeypatch, "report win")
    club.now = club.now.replace(day=19)
    club.wait()
    club.mail()
    assert at_console(club, "queue", "retry", "all").status == 0
    assert club.events("battle_settled") and not club.events("reported")


def test_deferred_mail_runs_on_a_retry_and_held_orders_do_not(make_club):
    club = open_a_battle(make_club("[limits]\nmails_per_sender_per_hour = 1"))
    for _ in range(2):
        club.reply("ref", "award 1 vp to Red")
    club.write("ann", "report loss")
    assert [line.split()[0] for line in at_console(club, "queue").out.splitlines()] == ["held", "deferred"]
    assert "report loss" in at_console(club, "queue", "show", "held", "--text").out
    assert "confirm" in at_console(club, "queue", "retry", "held", 1).err
    assert at_console(club, "queue", "retry").status == 0
    assert club.army("Red")["vp"] == 2 and club.state["battles"]


@pytest.mark.parametrize("reply", ["450 4.2.0 Greylisted", "550 5.1.1 No such user"])
def test_unsent_mail_says_why_and_goes_out_on_a_retry(club, reply):
    with SmtpSink() as sink:
        add_settings(club.home, sink.settings_table())
        sink.refuse(reply, times=2)
        fieldpost(club.home, "order", "--as", "ann@players.example", "help")
        out = fieldpost(club.home, "queue", "show", "unsent", 1, "--text").out
        assert reply in out and "Subject:" in out and not KEY.search(out)
        assert fieldpost(club.home, "queue", "retry", "unsent").status == 1
        assert fieldpost(club.home, "queue", "retry").status == 0
        assert len(sink.messages) == 1


def test_a_post_that_may_have_appeared_is_retried_only_by_its_number(club):
    club.create().mail()
    club.now = datetime.now(UTC)
    with club.app.database.writing() as connection:
        part = forum_posts.Part("x", "Week 1", "Red leads", {})
        forum_posts.add(connection, forum_posts.Queue(1, "Discord 1"), part, club.now, edition=1)
        (post,) = forum_posts.ready(connection, club.now)
        forum_posts.lease(connection, post, club.now)
        forum_posts.give_up(connection, post, "No answer came.", with_later_parts=False)
    assert "Red leads" in at_console(club, "queue", "show", "post", 1, "--text").out
    assert at_console(club, "queue", "retry").out == "Nothing to retry.\n"
    at_console(club, "queue", "retry", "post", 1)
    with club.app.database.writing() as connection:
        assert not forum_posts.ready(connection, club.now)[0].maybe_sent


def test_drop_throws_away_only_what_is_named(make_club, database, monkeypatch):
    club = open_a_battle(make_club(database))
    park(club, monkeypatch, "report win")
    challenge = club.write("ann", "report loss")
    club.does("ref", "announce\nThe hall is shut.\nend")
    for words in [], ["all"]:
        assert at_console(club, "queue", "drop", *words).status == 2
    assert at_console(club, "queue", "drop", "parked", 99).status == 1
    assert at_console(club, "queue", "drop", "parked", 1).out == "Dropped: parked 1  ann@players.example\n"
    assert "held 1" in at_console(club, "queue").out
    for kind in "held", "unsent":
        assert f"Dropped: {kind}" in at_console(club, "queue", "drop", kind).out
    assert at_console(club, "queue").out == "The queue is empty.\n"
    club.write("ann", "confirm", answering=challenge)
    assert club.state["battles"][0]["status"] == "open" and not any("hall is shut" in mail for mail in club.mail())
