"""A mail that ends the process is parked, and the mail around it is not."""

import smtplib
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

from gateway.channels.mail.intake.reception import receive
from gateway.service.attempts import attempt
from gateway.service.inbox_worker import handle_waiting
from gateway.storage.arrivals import Arrival
from tests.support import processes
from tests.support.club import ADDRESS, Club, compose
from tests.support.loopback import free_port, wait_until
from tests.support.processes import Serve, fieldpost
from tests.support.publishing import open_war

DIES_ON_READING_FATAL = """
import os, signal
from parser.mail import reader
read = reader.read_contents
def fatal(root, *rest, **options):
    if b"FATAL" in bytes(root.body):
        os.kill(os.getpid(), signal.SIGKILL)
    return read(root, *rest, **options)
reader.read_contents = fatal
from gateway.cli import main
main()
"""


def store(club, text):
    receive(club.app, Arrival(compose("ann", text, answering=club.mail("ann")[0]), None, ADDRESS, None, "smtp"))


def said(club):
    return [facts["text"] for facts in club.events("said")]


def test_a_mail_that_kills_serve_is_taken_alone_and_parked_and_can_be_dropped(tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setattr(processes, "PROGRAM", [sys.executable, "-c", DIES_ON_READING_FATAL])
    with closing(Club(tmp_path, f"[smtp]\nport = {port}")) as club:
        club.now = datetime.now(UTC)
        open_war(club)
        for word in "before", "FATAL", "behind":
            store(club, f"say to all: {word}")
        with Serve(tmp_path) as serve:
            for _ in range(4):
                assert serve.process.wait(timeout=60) == -9
                serve.start()
            serve.wait_for("Listening", times=2)
            with smtplib.SMTP("127.0.0.1", port, "client.example") as client:
                client.sendmail(
                    "a@b.example", ADDRESS, compose("ann", "say to all: later", answering=club.mail("ann")[0])
                )
            wait_until(lambda: len(said(club)) == 3, 60)
            assert serve.stop() == 0
        club.now = datetime.now(UTC)
        assert said(club) == ["before", "behind", "later"]
        assert any("queue retry parked 2" in mail for mail in club.mail("ref"))
        assert any("number 2" in mail for mail in club.mail("ann"))
    assert fieldpost(tmp_path, "queue", "list", "parked").out.startswith("parked 2  ann@players.example")
    assert fieldpost(tmp_path, "queue", "drop", "parked", 2).out.startswith("Dropped: parked 2")
    assert "parked" not in fieldpost(tmp_path, "queue").out


def test_a_kill_that_has_another_cause_parks_nothing(club):
    open_war(club)
    for word in "one", "two":
        store(club, f"say to all: {word}")
    dies = "import os, sys; from gateway.service.attempts import attempt\n"
    dies += "with attempt(sys.argv[1], [1, 2]): os._exit(9)"
    assert subprocess.run([sys.executable, "-c", dies, club.home]).returncode == 9
    assert list(club.home.glob(".mail-in-hand-*"))
    handle_waiting(club.app)
    assert said(club) == ["one", "two"] and not list(club.home.glob(".mail-in-hand-*"))


def test_mail_in_the_hands_of_live_processes_is_no_suspect(club):
    store(open_war(club), "say to all: one")
    with attempt(club.home, [1]), attempt(club.home, [1]), attempt(club.home, [1]), attempt(club.home, [1]):
        handle_waiting(club.app)
    assert said(club) == ["one"]
