"""Mails that wait together are handled in one commit, and must act just as they would one by one."""

from contextlib import closing
from datetime import timedelta

from gateway.channels.mail.intake import reader as mail_reader
from gateway.channels.mail.intake.reception import receive
from gateway.service.inbox_worker import handle_waiting
from gateway.storage import inbox
from gateway.storage.arrivals import Arrival
from tests.support.club import ADDRESS, Club, compose
from tests.support.stories import begin, clash, where


def wait_in_line(club, who, text, answering=None):
    receive(club.app, Arrival(compose(who, text, answering=answering), None, ADDRESS, None, "smtp"))


def test_a_key_that_one_mail_revokes_does_not_prove_the_next(club):
    begin(club)
    leaked = club.mail("ann")[-1]
    wait_in_line(club, "ann", "new key", leaked)
    wait_in_line(club, "ann", "move Spear to Cross", leaked)
    handle_waiting(club.app)
    assert where(club, "Spear") == "Karsk"
    assert "Did you send this?" in club.mail("ann")[-1]


def test_a_deadline_between_two_mails_fires_between_them(club):
    clash(club)
    pairings = {who: club.mail(who, "Battle 1")[0] for who in ("ann", "bo")}
    club.now += timedelta(days=14, minutes=-1)
    wait_in_line(club, "bo", "say to all: any minute now", pairings["bo"])
    club.now += timedelta(minutes=2)
    wait_in_line(club, "ann", "I won", pairings["ann"])
    handle_waiting(club.app)
    kinds = [next(iter({"text", "how"} & facts.keys())) for facts in club.events() if {"text", "how"} & facts.keys()]
    assert kinds == ["text", "how"] and club.events("battle_settled")[0]["how"] == "rolled"


def test_a_batch_stops_at_its_size_but_always_has_the_first_mail(club):
    for _ in range(5):
        wait_in_line(club, "ann", "word " * 2000)
    with club.app.database.reading() as connection:
        assert [mail.id for mail in inbox.next_ready(connection, club.now, 50, 1)] == [1]
        assert [mail.id for mail in inbox.next_ready(connection, club.now, 50, 25_000)] == [1, 2, 3]
        assert [mail.id for mail in inbox.next_ready(connection, club.now, 2, 1_000_000)] == [1, 2]


def test_a_mail_that_another_worker_takes_while_this_one_reads_it_acts_once(make_club, database, monkeypatch):
    club = make_club(database)
    begin(club)
    wait_in_line(club, "ann", "say to all: once", club.mail("ann")[-1])
    examine = mail_reader.examine

    def let_the_other_worker_pass(*arguments):
        monkeypatch.setattr(mail_reader, "examine", examine)
        with closing(Club(club.home, database)) as other:
            handle_waiting(other.app, wait_for=())
        return examine(*arguments)

    monkeypatch.setattr(mail_reader, "examine", let_the_other_worker_pass)
    handle_waiting(club.app)
    assert [facts["text"] for facts in club.events("said")] == ["once"]
    assert len(club.mail("ann", "Re:")) == 1
