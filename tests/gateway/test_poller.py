import logging
import socket
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta, timezone

import pytest

from gateway.channels.mail.transports.poller import Poller, PollFailed, check_imap_login
from gateway.errors import UserError
from tests.support.imap_servers import Dovecot, Pymap, has_dovecot, imap_server
from tests.support.loopback import free_port, wait_until
from tests.support.mail_settings import ADDRESS, settings_in

needs_dovecot = pytest.mark.skipif(not has_dovecot(), reason="pymap cannot do this")


def days_ago(days):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(days=days)


def mail(text, headers=""):
    return f"{headers}From: ann@players.example\r\nSubject: orders\r\n\r\n{text}\r\n".encode()


class Inbox:
    def __init__(self):
        self.made, self.mark, self.arrivals, self.failures, self.polls = days_ago(30), None, [], [], 0
        self.room = 1000

    @property
    def texts(self):
        return [arrival.raw.decode().split()[-1] for arrival in self.arrivals]

    def created(self):
        return self.made

    def bookmark(self):
        return self.mark

    def store(self, arrival, bookmark):
        if len(self.arrivals) >= self.room:
            raise OSError("the disk is full")
        self.arrivals.append(arrival)
        self.mark = bookmark

    def polled(self, bookmark):
        self.mark = bookmark
        self.polls += 1

    def failed(self, why):
        self.failures.append(why)


@pytest.fixture
def server():
    with imap_server() as server:
        yield server


@pytest.fixture
def inbox():
    return Inbox()


@pytest.fixture
def poller_for(tmp_path, inbox):
    return lambda table: Poller(settings_in(tmp_path, table), tmp_path, inbox)


@pytest.fixture
def poller(poller_for, server):
    return poller_for(f"{server.settings_table()}[limits]\nmail_bytes = 1000")


@contextmanager
def running(poller):
    stop = threading.Event()
    thread = threading.Thread(target=poller.run, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(5)
    assert not thread.is_alive()


@pytest.mark.parametrize("kind", [pytest.param(Dovecot, marks=needs_dovecot), Pymap])
def test_each_mail_is_taken_once_read_or_not_and_the_mailbox_is_left_as_it_was(poller_for, inbox, kind):
    with kind() as server:
        poller = poller_for(server.settings_table())
        assert poller.poll_once() == 0
        server.append(mail("read"), seen=True)
        server.append(mail("unread"))
        assert [poller.poll_once(), poller.poll_once()] == [2, 0]
        with server.client() as owner:
            owner.select_folder("INBOX", readonly=True)
            assert [len(owner.search(which)) for which in ("ALL", "UNSEEN")] == [2, 1]
        with running(poller):
            wait_until(lambda: inbox.polls > 3)
            server.append(mail("live"))
            wait_until(lambda: inbox.texts == ["read", "unread", "live"])
    assert inbox.failures == []


def test_mail_older_than_the_home_is_skipped_and_counted(server, poller, inbox, caplog):
    inbox.made += timedelta(microseconds=900_000)
    server.append(mail("ancient"), days_ago(2000))
    server.append(mail("earlier"), inbox.made - timedelta(seconds=1))
    server.append(mail("same-second"), inbox.made)
    with caplog.at_level(logging.DEBUG):
        poller.poll_once()
    server.append(mail("unarchived"), days_ago(2000))
    poller.poll_once()
    assert inbox.texts == ["same-second"]
    assert "Skipped 2 mails" in caplog.text
    assert "same-second" not in caplog.text


def test_an_arrival_has_the_mailboxs_time_and_what_it_noted_of_the_envelope(server, poller, inbox):
    when = days_ago(1).astimezone(timezone(timedelta(hours=-7)))
    server.append(
        mail("a", f"Return-Path: <>\r\nDelivered-To: {ADDRESS}\r\nTo: Us <orders+k3y@club.example>\r\n"), when
    )
    server.append(mail("b", "To: ann+x@players.example, ((\r\n"))
    poller.poll_once()
    bounce, plain = inbox.arrivals
    assert (bounce.arrived, bounce.arrived.tzinfo, bounce.source) == (when, UTC, "imap")
    assert (bounce.envelope_sender, bounce.recipient) == ("", "orders+k3y@club.example")
    assert (plain.envelope_sender, plain.recipient, plain.size) == (None, ADDRESS, 0)


def test_only_the_headers_of_an_oversize_mail_are_fetched(server, poller, inbox):
    server.append(large := mail("x" * 5000))
    poller.poll_once()
    assert [(arrival.raw, arrival.size) for arrival in inbox.arrivals] == [(mail("")[:-2], len(large))]


def test_mail_comes_in_order_of_arrival_and_an_interrupted_poll_loses_none(server, poller, inbox):
    for text, age in [("third", 1), ("first", 3), ("second", 2)]:
        server.append(mail(text), days_ago(age))
    inbox.room = 1
    with pytest.raises(PollFailed, match="the disk is full"):
        poller.poll_once()
    assert (inbox.texts, inbox.polls, len(inbox.failures)) == (["first"], 0, 1)
    inbox.room = 1000
    poller.poll_once()
    assert list(dict.fromkeys(inbox.texts)) == ["first", "second", "third"]


def test_mail_that_the_owner_deletes_during_a_poll_stops_nothing(server, poller, inbox):
    def store_then_delete(arrival, bookmark):
        Inbox.store(inbox, arrival, bookmark)
        with server.client() as owner:
            owner.select_folder("INBOX")
            owner.delete_messages(owner.search(["BODY", "doomed"]))
            owner.expunge()

    for text in ["first", "doomed", "last"]:
        server.append(mail(text))
    inbox.store = store_then_delete
    poller.poll_once()
    assert [text for text in inbox.texts if text != "doomed"] == ["first", "last"]


@needs_dovecot
@pytest.mark.parametrize("manner", ["disconnect-immediately", "no-after"])
def test_a_mail_that_the_server_cannot_read_stops_no_other_and_is_not_given_up(poller_for, inbox, manner):
    with Dovecot(imap_fetch_failure=manner) as server:
        server.append(mail("damaged"))
        poller = poller_for(server.settings_table())
        with server.client() as owner:
            owner.select_folder("INBOX")
        (file,) = server.folder.glob("mail/*/Maildir/cur/*")
        file.chmod(0)
        server.append(mail("sound"))
        for _ in range(4):
            with pytest.raises(PollFailed, match="move that mail"):
                poller.poll_once()
        assert inbox.texts == ["sound"]
        file.chmod(0o600)
        poller.poll_once()
    assert "damaged" in inbox.texts


@needs_dovecot
def test_after_a_renumbering_only_the_day_before_the_last_poll_is_read_again(server, poller, inbox):
    server.append(mail("recent"), days_ago(0.5))
    server.append(mail("also-recent"), days_ago(0.4))
    server.append(mail("old"), days_ago(5))
    poller.poll_once()
    server.change_uid_validity(42)
    server.append(mail("new"))
    inbox.arrivals, inbox.room = [], 1
    with pytest.raises(PollFailed):
        poller.poll_once()
    inbox.room = 1000
    poller.poll_once()
    assert set(inbox.texts) == {"recent", "also-recent", "new"}
    assert (inbox.mark.uid_validity, poller.poll_once()) == (42, 0)


@needs_dovecot
@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_encryption_needs_a_trusted_certificate(server, poller_for, security):
    server.append(mail("a"))
    table = server.settings_table(security)
    with pytest.raises(PollFailed, match="is not trusted"):
        poller_for(table.replace("ca_file", "# ca_file")).poll_once()
    assert poller_for(table).poll_once() == 1


@needs_dovecot
def test_a_running_poller_outlives_a_dropped_connection_and_a_restart(server, poller_for, inbox):
    with running(poller_for(server.settings_table("tls"))):
        wait_until(lambda: inbox.polls)
        server.kick()
        server.append(mail("kicked"))
        wait_until(lambda: inbox.texts == ["kicked"])
        server.stop()
        wait_until(lambda: inbox.failures)
        server.start()
        server.append(mail("restarted"))
        wait_until(lambda: inbox.texts == ["kicked", "restarted"])


@needs_dovecot
def test_a_server_without_idle_is_polled_and_a_password_may_have_accents(poller_for, inbox):
    server = Dovecot("sécret", imap_capability="IMAP4rev1")
    with server, running(poller_for(server.settings_table() + "poll_seconds = 0.1")):
        wait_until(lambda: inbox.polls)
        server.append(mail("a"))
        assert wait_until(lambda: inbox.texts) == ["a"]


def test_a_silent_server_does_not_hold_up_stopping(poller_for):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.settimeout(10)
        with running(poller_for(f'[imap]\nhost = "127.0.0.1"\nport = {mute.getsockname()[1]}\npassword = "a"')):
            connection, _ = mute.accept()
        connection.close()


def test_doctors_check_names_the_key_to_mend(tmp_path, server):
    table = server.settings_table()
    check_imap_login(settings_in(tmp_path, table), tmp_path)
    for mistaken, message in [
        (table.replace("secret", "wrong"), r"refused the login of game: .*\nCheck user and password under \[imap\]"),
        (table.replace("secret", ""), "no password for game yet"),
        (table + 'folder = "Orders"', 'Cannot open the folder "Orders"'),
        (table.replace('"none"', '"tls"'), "port and security"),
        (table.replace(f"port = {server.port}", f"port = {free_port()}"), "refused the connection"),
    ]:
        with pytest.raises(UserError, match=message):
            check_imap_login(settings_in(tmp_path, mistaken), tmp_path)
