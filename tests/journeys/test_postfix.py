"""The Postfix part of the host's guide, line for line, against the real one."""

import email
import os
import re
import smtplib
import tempfile
import threading
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import select

from gateway.service.server import Service
from gateway.storage import tables
from tests.support.club import ADDRESS, Club, address_of, compose
from tests.support.load import open_a_battle
from tests.support.loopback import free_port, wait_until
from tests.support.postfix import Postfix, why_unavailable
from tests.support.processes import add_settings, fieldpost

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=why_unavailable() or "")

GUIDE = (Path(__file__).parents[2] / "docs" / "hosts.md").read_text().split("### Postfix")[1].split("\n## ")[0]
OUTBOUND, LMTP_MAIN, PIPE_MAIN, PIPE_MASTER = re.findall(r"```\w+\n(.*?)```", GUIDE, re.DOTALL)
PROTOCOL = re.search(r"`(protocol = .*?)`", GUIDE)[1]

# Postfix runs nothing as root, and no other user may be able to read this checkout. So what it runs hands its arguments
# and the mail to the test, and exits with the status that it is given back.
HANDOVER = """#!/bin/sh
cd "$(dirname "$0")/spool"
cat > mail && printf '%s\\n' "$@" > draft && mv draft arguments
exit "$(cat status)"
"""


def by_lmtp(port):
    return Postfix(LMTP_MAIN.replace("8025", str(port)))


def reply_through(postfix, club, text):
    raw = compose("ann", text, answering=club.mail("ann")[-1])
    postfix.send(address_of("ann"), email.message_from_bytes(raw)["To"], raw)


def envelopes(club):
    with club.app.database.reading() as connection:
        return connection.execute(select(*tables.inbox.c["envelope_sender", "recipient"])).all()


@contextmanager
def served(club):
    service = Service(club.app)
    thread = threading.Thread(target=service.run)
    thread.start()
    try:
        wait_until(service.listening.is_set)
        yield
    finally:
        service.stop()
        thread.join()


def test_a_home_from_init_that_follows_the_guide_passes_the_doctor(tmp_path):
    port, settings = free_port(), tmp_path / "fieldpost.toml"
    assert fieldpost(tmp_path, "init", "--address", ADDRESS).status == 0
    settings.write_text(settings.read_text().replace("[smtp]\n", f"[smtp]\n{PROTOCOL}\n").replace("8025", str(port)))
    with by_lmtp(port) as postfix:
        add_settings(tmp_path, f"{OUTBOUND}port = {postfix.port}")
        status, out, err = fieldpost(tmp_path, "doctor")
        assert status == 0 and "ok     plus-addresses" in out, out + err + postfix.log
        with pytest.raises(smtplib.SMTPRecipientsRefused):
            postfix.send(address_of("ann"), "someone-else@club.example", compose("ann", "help"))


def test_an_order_that_postfix_held_while_serve_was_down_across_its_deadline_counts(make_club):
    port = free_port()
    club = open_a_battle(make_club(f"[smtp]\nport = {port}\n{PROTOCOL}\n"))
    club.wait(days=13, hours=23, minutes=50)
    club.mail()
    club.app.is_rehearsal = False
    with by_lmtp(port) as postfix:
        with served(club):
            pass
        reply_through(postfix, club, "report win")
        postfix.wait_for("deferred")
        club.now += timedelta(minutes=15)
        with served(club):
            club.wait()  # as `serve` does each second
            postfix.retry()
            wait_until(lambda: club.events("reported"))
    assert [battle["status"] for battle in club.state["battles"]] == ["reported"]


def test_the_pipe_hands_over_the_envelope_and_postfix_keeps_a_mail_that_was_not_stored(tmp_path):
    with tempfile.TemporaryDirectory() as name, closing(Club(tmp_path)) as club:
        program, spool = Path(name, "fieldpost"), Path(name, "spool")
        program.write_text(HANDOVER)
        spool.mkdir()
        os.mkfifo(spool / "status")
        for path, mode in ((program.parent, 0o755), (program, 0o755), (spool, 0o777), (spool / "status", 0o644)):
            path.chmod(mode)

        def deliver():
            arguments = wait_until(lambda: (spool / "arguments").exists() and (spool / "arguments").read_text(), 30)
            (spool / "arguments").unlink()
            flag, home, *words = arguments.splitlines()
            assert flag == "--home"
            status = fieldpost(home, *words, stdin=(spool / "mail").read_bytes()).status
            (spool / "status").write_text(str(status))

        main = "".join(line for line in LMTP_MAIN.splitlines(keepends=True) if "lmtp" not in line) + PIPE_MAIN
        master = PIPE_MASTER.replace("user=club", "user=nobody").replace("/home/club/club", str(club.home))
        open_a_battle(club)
        with Postfix(main, master.replace("/home/club/.local/bin/fieldpost", str(program))) as postfix:
            settings = (club.home / "fieldpost.toml").rename(club.home / "aside")
            reply_through(postfix, club, "report win")
            deliver()
            postfix.wait_for("deferred")
            settings.rename(club.home / "fieldpost.toml")
            postfix.retry()
            deliver()
            postfix.send("", ADDRESS, compose("mailer-daemon", "It did not arrive."))
            deliver()
            postfix.wait_for("sent", times=2)
        assert club.state["battles"][0]["status"] == "reported"
        (sender, recipient), bounce = envelopes(club)
        assert sender == address_of("ann") and recipient.startswith("orders+") and bounce == ("", ADDRESS)
