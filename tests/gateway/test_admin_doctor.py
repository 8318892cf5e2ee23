"""`fieldpost doctor`, against real servers."""

import shutil
import smtplib
import socket
from contextlib import nullcontext

import pytest

from templates.wording import BUILT_IN
from tests.support.club import ADDRESS
from tests.support.imap_servers import imap_server
from tests.support.loopback import free_port
from tests.support.processes import Serve, add_settings, fieldpost
from tests.support.smtp_sink import Provider, SmtpSink


@pytest.fixture
def home(club):
    club.close()
    return club.home


def faults(home, *options):
    status, out, err = fieldpost(home, "doctor", *options)
    found = [finding for finding in out.replace("\n       ", " ").splitlines() if finding.startswith("FAULT")]
    assert (status, err) == (1 if found else 0, ""), out
    return found


def test_a_home_that_only_writes_files_passes_with_no_network(home, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert faults(home) == []


def test_each_fault_of_a_home_comes_with_its_mend(home):
    (home / "fieldpost.db").chmod(0o644)
    add_settings(home, 'font = "absent.ttf"\n[dkim]\nselector = "a"\nprivate_key_file = "absent.pem"')
    mail = home / "templates" / "common" / "mail"
    mail.mkdir(parents=True)
    (mail / "paused.txt").write_text("Subject: Halt\n{% if %}")
    (mail / "resumed.txt").write_text("Subject: {{ campain.name }}")
    (home / "templates" / "paused.txt").write_text("Hello")  # a place that counts
    (mail.parent / "welcome.txt").write_text("Hello")
    mends = ["chmod 600", ".ttf", "private_key_file", "paused.txt, line 2", "campain"]
    assert all(mend in fault for mend, fault in zip(mends, faults(home), strict=True))
    out = fieldpost(home, "doctor").out
    assert "Did you mean templates/common/mail/welcome.txt?" in out and out.count("replaces nothing") == 1


def test_every_built_in_template_passes_as_an_override(home):
    shutil.copytree(BUILT_IN, home / "templates", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    assert faults(home) == []


def test_wrong_logins_are_named_and_their_passwords_are_not(home):
    with imap_server() as mailbox, SmtpSink(login=("game", "secret")) as sink:
        add_settings(home, (mailbox.settings_table() + sink.settings_table()).replace("secret", "hunter2"))
        imap, smtp = faults(home)
    assert "password under [imap]" in imap and "password under [outbound]" in smtp and "hunter2" not in imap + smtp


@pytest.mark.parametrize(("lost", "mend"), [("nothing", None), ("+", "plus_addressing = false"), ("@", "spam folder")])
def test_the_round_trip_through_a_mailbox_shows_what_does_not_arrive(home, lost, mend):
    with imap_server() as mailbox, Provider(lambda to, raw: lost in to or mailbox.append(raw)) as provider:
        add_settings(home, f"[smtp]\nenabled = false\n{mailbox.settings_table()}{provider.settings_table()}")
        found = faults(home, "--wait", 1)
        assert len(found) == bool(mend) and all(mend in fault for fault in found), found
        assert fieldpost(home, "tick").status == 0
        assert len(provider.messages) == 2  # the test mails are never answered


@pytest.mark.parametrize("is_served", [False, True])
def test_the_round_trip_through_the_listener_works_with_serve_or_without(home, is_served):
    port = free_port()

    def relay(to, raw):
        with smtplib.SMTP("127.0.0.1", port, "provider.example") as client:
            client.sendmail(ADDRESS, [to], raw)

    with Provider(relay) as provider:
        add_settings(home, f"[smtp]\nport = {port}\n{provider.settings_table()}")
        with Serve(home) if is_served else nullcontext() as serve:
            if is_served:
                serve.wait_for("Listening")
            assert faults(home) == []
        assert len(provider.messages) == 2
