"""A node campaign from the invitations to the Sunday digest, by mail alone, through real servers."""

import smtplib
import threading
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from gateway.service.server import Service
from tests.support.club import ADDRESS, ROSTER, Club, Received, address_of, compose
from tests.support.imap_servers import imap_server
from tests.support.publishing import files_of, html_of
from tests.support.smtp_sink import SmtpSink


@contextmanager
def serving(app):
    service = Service(app)
    thread = threading.Thread(target=service.run)
    thread.start()
    try:
        assert service.listening.wait(30)
        yield service
    finally:
        service.stop()
        thread.join()


class People:
    """They see only what reaches the SMTP server, and can only send mail."""

    def __init__(self, sink, hand_in):
        self._sink, self._hand_in = sink, hand_in

    def get(self, who, words):
        def fits(mail):
            seen = Received(mail.raw)
            return mail.recipient == address_of(who) and (words in seen.subject or words in seen)

        return Received(self._sink.wait_for(fits, seconds=60).raw)

    def send(self, who, text, answering=None):
        raw = compose(who, text, answering=answering)
        self._hand_in(address_of(who), raw)
        asked = Received(raw).message["Message-ID"]
        answer = Received(self._sink.wait_for(lambda mail: mail.message["In-Reply-To"] == asked, seconds=60).raw)
        assert "Not done" not in answer and "No order" not in answer, answer
        return answer


@pytest.fixture(params=["smtp", "imap"])
def world(request, tmp_path):
    with ExitStack() as stack:
        sink = stack.enter_context(SmtpSink("starttls", login=("orders", "secret")))
        mailbox = stack.enter_context(imap_server()) if request.param == "imap" else None
        way_in = f"[smtp]\nenabled = false\n{mailbox.settings_table()}" if mailbox else "[smtp]\nport = 0\n"
        club = stack.enter_context(closing(Club(tmp_path, way_in + sink.settings_table())))
        club.now = datetime.now(UTC)  # the mailbox stamps mail by the real clock
        club.create(top='open = false\nforum = "smf"')
        service = stack.enter_context(serving(club.app))

        def hand_in(sender, raw):
            if mailbox:
                mailbox.append(raw)
            else:
                with smtplib.SMTP("127.0.0.1", service.port, local_hostname="players.example") as client:
                    client.sendmail(sender, [Received(raw).to], raw)

        yield club, People(sink, hand_in)


def test_a_campaign_runs_by_mail_from_the_invitations_to_the_digest(world):
    club, people = world
    challenge = people.send("ref", "invite ann@players.example\ninvite bo@players.example")
    referees_mail = people.send("ref", "confirm", challenge)
    for who, army, force in ("ann", "Rust Host", "Spear"), ("bo", "Pale Court", "Veil"):
        people.send(who, f"Hi!\n\njoin ford as {army} playing Rustkin", people.get(who, "You are invited"))
        people.send(who, f"create force {force}\n{ROSTER}\nend", people.get(who, "The rules of this campaign"))
    people.send("ref", "start", referees_mail)
    people.send("bo", "Please move Veil to Ford.", people.get("bo", "has begun"))
    people.send("ann", "move spear to ford", people.get("ann", "has begun"))

    pairings = {who: people.get(who, "This is battle 1") for who in ("ann", "bo")}
    for pairing in pairings.values():
        assert all(words in pairing for words in ("Mission: ", "points a side", "Deadline: ", "Gear Baron"))
        assert ADDRESS in pairing.message["From"]
    people.send("ann", "I won", pairings["ann"])
    people.send("bo", "dispute it was a draw on turn 5", people.get("bo", "please answer the report"))
    dispute = people.get("ref", "needs your ruling")
    assert "it was a draw on turn 5" in dispute
    people.send("ref", "approve", dispute)
    assert "You won" in people.get("ann", "is settled") and "You lost" in people.get("bo", "Battle 1 is settled")
    nodes = {force["name"]: force["node"] for force in club.state["forces"]}
    assert nodes["Spear"] == "Ford" != nodes["Veil"] and club.state["battles"] == []

    club.now += timedelta(days=7)
    for who in "ann", "bo", "ref":
        digest = people.get(who, "The pictures are attached")
        assert "Rust Host" in digest and "cid:" in html_of(digest)
        assert any("map" in name and png.startswith(b"\x89PNG") for name, png in files_of(digest).items())
    post = people.get("ref", "For your forum")
    assert "[table]" in post and "Rust Host" in post
