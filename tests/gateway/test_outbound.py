import mailbox
import socket
from contextlib import closing

import pytest

from gateway.channels.mail.transports.outbound import check_smtp_login, open_transport
from gateway.channels.mail.transports.refusals import SendFailure
from gateway.errors import UserError
from tests.support.loopback import free_port
from tests.support.mail_settings import ADDRESS, settings_in
from tests.support.smtp_sink import Received, SmtpSink

ANN = "ann@players.example"
MAIL = b"To: ann@players.example\r\nSubject: Pairing\r\n\r\n.A line with a dot\r\n"
LOGIN = ("game", "secret")


def transport_for(home, table=""):
    return closing(open_transport(settings_in(home, table), home))


def failure_of(transport, recipient=ANN):
    with pytest.raises(SendFailure) as caught:
        transport.send(MAIL, recipient)
    return caught.value


def first_failure(home, table):
    with transport_for(home, table) as transport:
        return failure_of(transport)


@pytest.fixture
def sink():
    with SmtpSink() as sink:
        yield sink


@pytest.fixture
def transport(tmp_path, sink):
    with transport_for(tmp_path, sink.settings_table()) as transport:
        yield transport


def test_without_a_server_mail_goes_in_order_to_a_private_maildir(tmp_path):
    with transport_for(tmp_path) as transport:
        for number in range(3):
            transport.send(b"Subject: %d\r\n\r\nText\r\n" % number, ANN)
    outbox = tmp_path / "outbox"
    assert [mail["Subject"] for _, mail in sorted(mailbox.Maildir(outbox, create=False).items())] == ["0", "1", "2"]
    assert {path.stat().st_mode & 0o077 for path in [outbox, *outbox.rglob("*")]} == {0}


def test_a_maildir_that_cannot_be_written_makes_all_mail_wait(tmp_path):
    (tmp_path / "outbox").write_text("in the way")
    assert first_failure(tmp_path, "").kind == "server"


@pytest.mark.parametrize(
    ("security", "login"), [("none", None), ("starttls", LOGIN), ("tls", LOGIN), ("tls", ("game", "sécret"))]
)
def test_mails_share_one_connection(tmp_path, security, login):
    with SmtpSink(security, login) as sink, transport_for(tmp_path, sink.settings_table()) as transport:
        transport.send(MAIL, ANN)
        transport.send(MAIL, ANN)
    assert sink.messages == [Received(ADDRESS, ANN, MAIL)] * 2
    assert len(sink.connections) == 1


def test_a_stale_connection_is_reopened_and_the_mail_goes_once(sink, transport):
    transport.send(MAIL, ANN)
    sink.hang_up()
    transport.send(MAIL, ANN)
    sink.refuse("421 4.4.2 Idle for too long", at="MAIL")
    transport.send(MAIL, ANN)
    assert (len(sink.messages), len(sink.connections)) == (3, 3)


@pytest.mark.parametrize(
    ("stage", "reply", "kind"),
    [
        ("MAIL", "553 5.7.1 Not your address", "server"),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", "server"),
        ("RCPT", "550 5.7.1 Sending quota exceeded", "server"),
        ("RCPT", "451 4.7.1 Rate limit reached", "server"),
        ("RCPT", "550 User has exceeded its 24-hour limit", "server"),
        ("DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException", "server"),
        ("RCPT", "554 5.7.1 <ann@players.example>: Relay access denied", "server"),
        ("RCPT", "550 5.1.0 <orders@club.example>: Sender address rejected", "server"),
        ("RCPT", "530 5.7.0 Who are you?", "server"),
        ("DATA", "421 4.3.2 Shutting down", "server"),
        ("RCPT", "450 4.2.0 Greylisted", "later"),
        ("RCPT", "452 4.2.2 The recipient is over quota", "later"),
        ("DATA", "451 4.3.0 Local error", "later"),
        ("RCPT", "550 5.1.1 No such user", "never"),
        ("RCPT", "550 <quota@players.example> is unknown", "never"),
        ("RCPT", "552 5.2.2 Quota exceeded (mailbox for user is full)", "later"),
        ("RCPT", "550 Mailbox quota exceeded", "later"),
        ("RCPT", "450 4.1.2 Recipient address rejected: Domain not found", "later"),
        ("RCPT", "550 Helo command rejected: Host not found", "server"),
        ("RCPT", "550 Computer says no", "later"),
        ("RCPT", "550 Requested action not taken: mailbox unavailable", "never"),
        ("DATA", "554 Transaction failed: mailbox unavailable. Reject due to policy restrictions", "server"),
        ("RCPT", "554 5.7.1 You are over your limit of 400 rcpts per 24 hours", "server"),
        ("DATA", "551 5.7.1 Not authorised to send from this header address", "server"),
        ("DATA", "552 Message size limit exceeded", "never"),
        ("DATA", "554 5.4.6 Too many hops", "never"),
        ("DATA", "554 5.7.1 Looks like spam", "server"),
    ],
)
def test_a_refusal_says_who_must_wait_and_does_not_spoil_the_next_mail(sink, transport, stage, reply, kind):
    sink.refuse(reply, at=stage)
    failure = failure_of(transport)
    assert failure.kind == kind
    assert reply in failure.why
    transport.send(MAIL, "bob@players.example")
    assert [mail.recipient for mail in sink.messages] == ["bob@players.example"]


def test_an_international_address_is_sent_to(sink, transport):
    transport.send(MAIL, "ann@bücher.example")
    transport.send(MAIL, "rené@players.example")
    assert [mail.recipient for mail in sink.messages] == ["ann@xn--bcher-kva.example", "rené@players.example"]


@pytest.mark.parametrize("recipient", ["", "ann", "ann@a..example", "ann@players.example>\r\nRSET"])
def test_what_is_no_address_never_reaches_the_server(sink, transport, recipient):
    assert failure_of(transport, recipient).kind == "never"
    assert sink.connections == []


def test_a_wrong_password_makes_all_mail_wait_and_is_not_shown(tmp_path):
    with SmtpSink("starttls", LOGIN) as sink:
        check_smtp_login(settings_in(tmp_path, sink.settings_table()), tmp_path)
        wrong = sink.settings_table().replace("secret", "hunter2")
        failure = first_failure(tmp_path, wrong)
        with pytest.raises(UserError, match="refused the login of game"):
            check_smtp_login(settings_in(tmp_path, wrong), tmp_path)
    assert (failure.kind, sink.messages) == ("server", [])
    assert "hunter2" not in failure.why


def test_a_blank_password_is_reported_without_connecting(tmp_path):
    with SmtpSink("tls", ("game", "")) as sink:
        assert "no password for game yet" in first_failure(tmp_path, sink.settings_table()).why
        assert sink.connections == []


def test_a_relay_that_offers_no_login_is_used_without_one(tmp_path, sink):
    table = sink.settings_table().replace('""', '"from-imap"')
    with transport_for(tmp_path, table) as transport:
        transport.send(MAIL, ANN)
    assert len(sink.messages) == 1


def test_a_certificate_must_be_trusted_by_the_system_or_the_settings(tmp_path, monkeypatch):
    with SmtpSink("starttls", LOGIN) as sink:
        table = sink.settings_table().replace("ca_file", "# ca_file")
        assert "is not trusted" in first_failure(tmp_path, table).why
        monkeypatch.setenv("SSL_CERT_FILE", str(sink.ca_file))
        with transport_for(tmp_path, table) as transport:
            transport.send(MAIL, ANN)
    assert len(sink.messages) == 1


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_is_never_sent_in_the_clear_when_encryption_was_asked_for(tmp_path, sink, security):
    failure = first_failure(tmp_path, sink.settings_table().replace("none", security))
    assert (failure.kind, sink.messages) == ("server", [])
    assert "port and security" in failure.why


def test_a_server_that_is_down_or_silent_makes_all_mail_wait(tmp_path):
    table = '[outbound]\nhost = "127.0.0.1"\nsecurity = "none"\ntimeout_seconds = 0.1\nport = '
    down = first_failure(tmp_path, f"{table}{free_port()}")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        silent = first_failure(tmp_path, f"{table}{mute.getsockname()[1]}")
    assert (down.kind, silent.kind) == ("server", "server")
    assert "refused the connection" in down.why
    assert "did not answer in time" in silent.why
