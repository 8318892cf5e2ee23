"""A mail that comes again acts once, and a different one under the same Message-ID is not lost."""

import hashlib
from datetime import timedelta
from email.utils import format_datetime

import dkim
import pytest
from sqlalchemy import func, select, update

from gateway.channels.mail.dkim import sign
from gateway.channels.mail.intake import reader as mail_reader
from gateway.storage import tables
from tests.support.club import ADDRESS, compose
from tests.support.dkim_key import PEM, RECORD
from tests.support.listening import ANY_PORT, listening
from tests.support.processes import at_console
from tests.support.publishing import open_war

ID = "<always.the.same@players.example>"
FOOTER = b"\r\nThis message was scanned by relay %d.\r\n"


@pytest.fixture
def post(make_club, database):
    with listening(open_war(make_club(database + ANY_PORT))) as post:
        yield post


def from_ann(post, text, answering=0, **headers):
    return compose("ann", text, answering=post.club.mail("ann")[answering], headers={"Message-ID": ID, **headers})


def said(post):
    return [facts["text"] for facts in post.club.events("said")]


def change_inbox(post, **values):
    with post.club.app.database.writing() as connection:
        connection.execute(update(tables.inbox).values(values))


def test_different_mails_with_one_id_each_act_once_even_in_one_batch(post):
    mails = [from_ann(post, f"say to all: {word}") for word in ("one", "two", "three")]
    post.send(*mails, *(b"X-Relay: yes\r\n" + raw for raw in mails))
    assert post.send(*mails) == []
    assert said(post) == ["one", "two", "three"]


def test_the_same_words_in_answer_to_another_mail_or_on_a_later_day_are_another_mail(post):
    post.send(from_ann(post, "say to all: yes"))
    post.send(from_ann(post, "say to all: yes", answering=-1))
    post.club.wait(days=2)
    post.send(from_ann(post, "say to all: yes", Date=format_datetime(post.club.now)))
    assert said(post) == ["yes"] * 3


@pytest.mark.parametrize("text", ["say to all: hello", "What a lovely day it was at the ford."])
def test_a_relays_headers_banner_and_footer_make_no_other_mail(post, text):
    raw = from_ann(post, text, Date=format_datetime(post.club.now))
    assert post.send(raw + b"\r\n_____" + FOOTER % 1)
    post.club.wait(days=2)
    tagged = raw.replace(b"Subject: ", b"X-Spam: no\r\nSubject: [club] ", 1)
    bannered = raw.replace(b"\r\n\r\n", b"\r\n\r\nCaution, an outside sender.\r\n\r\n", 1)
    assert post.send(raw, tagged, bannered, raw + FOOTER % 2, raw + b"\r\n-----" + FOOTER % 3) == []


def test_other_sentences_under_one_id_are_answered(post):
    for text in "Hi Dave,\n\nWhat a lovely day.", "Hi Dave,\n\nWhat a dreadful day.":
        assert post.send(from_ann(post, text))


def test_the_same_bytes_are_stored_once(post):
    post.send(*[from_ann(post, "status")] * 3)
    with post.club.app.database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(tables.inbox)) == 1


@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_fingerprint_of_the_first_release_still_stops_its_mail(post, is_pruned):
    raw = from_ann(post, "say to all: one")
    post.send(raw)
    released = hashlib.sha256(f"ann@players.example\n{ID}".encode()).digest()[:20]
    change_inbox(post, fingerprint=released, summary=None, raw=None if is_pruned else raw)
    post.club.wait(days=2)
    assert post.send(raw, b"X-Relay: yes\r\n" + raw + FOOTER % 1) == []
    post.send(from_ann(post, "say to all: two", Date=format_datetime(post.club.now)))
    assert said(post) == ["one", "two"]


def test_a_parked_mail_does_not_run_again_after_its_copy_has(post, monkeypatch):
    raw = from_ann(post, "say to all: one")
    with monkeypatch.context() as broken:
        broken.setattr(mail_reader, "admit", lambda *_: 1 / 0)
        post.send(raw)
    post.send(b"X-Relay: yes\r\n" + raw)
    assert at_console(post.club, "queue", "retry", "parked").status == 0
    assert said(post) == ["one"]


def test_a_signed_mail_cannot_be_replayed_with_its_unsigned_parts_changed(post):
    post.club.app.lookup = lambda _name: RECORD
    head = f"From: ann@players.example\r\nTo: {ADDRESS}\r\nDate: {format_datetime(post.club.now)}\r\n"
    raw = f"{head}Message-ID: {ID}\r\nContent-Type: text/plain\r\n\r\nsay to all: one \r\nand all\r\n".encode()
    names = [b"from", b"to", b"date", b"message-id"]
    raw = dkim.sign(raw, b"s1", b"players.example", PEM, include_headers=names) + raw
    post.send(raw)
    assert said(post) == ["one"]
    (challenge,) = post.send(raw.replace(b"text/plain", b"text/plain; format=flowed"))
    assert "one and all" in challenge and said(post) == ["one"]


def test_a_different_signed_mail_under_the_same_id_can_be_confirmed(post):
    post.club.app.lookup = lambda _name: RECORD
    for minute, word in enumerate(("one", "two")):
        headers = {"Message-ID": ID, "Date": format_datetime(post.club.now + timedelta(minutes=minute))}
        raw = compose("ann", f"say to all: {word}", headers=headers)
        post.send(sign(raw, domain="players.example", selector="s1", private_key=PEM))
    post.club.reply("ann", "confirm")
    assert said(post) == ["one", "two"]
