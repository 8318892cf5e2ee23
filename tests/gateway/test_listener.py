import logging
import smtplib
import socket
import threading
from contextlib import ExitStack, contextmanager, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.channels.mail.transports.listener import start_listener
from gateway.errors import UserError
from gateway.storage.arrivals import Arrival
from tests.support.certificates import client_context, write_certificates
from tests.support.loopback import serving, wait_until
from tests.support.mail_settings import ADDRESS, settings_in

ANN = "ann@players.example"
MAIL = b"From: ann@players.example\r\nSubject: orders\r\n\r\nstatus\r\n"


@contextmanager
def listening(home, store, extra="", port=0):
    loaded = settings_in(home, f"[smtp]\nport = {port}\n{extra}")
    with serving(lambda: start_listener(loaded, store)) as port:
        yield port


def dial(port, kind=smtplib.SMTP):
    client = kind("127.0.0.1", port, "client.example")
    client.sock.settimeout(10)
    client.ehlo()
    return client


@pytest.fixture
def stored():
    return []


@pytest.fixture
def client(tmp_path, stored):
    with listening(tmp_path, stored.append, "[limits]\nmail_bytes = 300_000") as port, dial(port) as client:
        yield client


def test_a_mail_is_stored_with_its_envelope_before_it_is_acknowledged(client, stored):
    client.sendmail(ANN, "Orders+Key@club.example", MAIL)
    assert stored == [Arrival(MAIL, ANN, "Orders+Key@club.example", None, "smtp")]


def test_the_null_sender_is_an_empty_string(client, stored):
    client.sendmail("", ADDRESS, MAIL)
    assert stored[0].envelope_sender == ""


def test_an_envelope_in_a_broken_charset_can_still_be_stored(client, stored):
    client.send(b"MAIL FROM:<ren\xe9@players.example>\r\n")
    client.getreply()
    client.rcpt(ADDRESS)
    client.data(MAIL)
    assert stored[0].envelope_sender == "rené@players.example"


@pytest.mark.parametrize("other", ["ref@club.example", "orders@other.example", "x%other.example@club.example"])
def test_mail_for_anyone_else_is_refused(client, stored, other):
    client.mail(ANN)
    assert client.rcpt(other)[0] == 550
    assert client.docmd("DATA")[0] == 503
    assert stored == []


def test_long_lines_and_bare_line_feeds_are_taken_as_they_are(client, stored):
    mails = [MAIL + b"x" * 200_000 + b"\r\n", b"Subject: s\n\n" + b"a line\n" * 500 + b".\nRSET\nend\r\n"]
    for mail in mails:
        client.sendmail(ANN, ADDRESS, mail)
    assert [arrival.raw for arrival in stored] == mails


def test_an_empty_mail_ends_at_its_first_line(client, stored):
    client.mail(ANN)
    client.rcpt(ADDRESS)
    assert [client.docmd("DATA")[0], client.docmd(".")[0], stored[0].raw] == [354, 250, b""]


def test_any_bytes_arrive_unchanged(client, stored):
    @settings(derandomize=True, deadline=None, database=None)
    @given(st.lists(st.sampled_from([b".", b"..", b"\r\n", b"\n", b"\r", b"\xff", b"a" * 32_767]), max_size=8))
    def check(pieces):
        client.sendmail(ANN, ADDRESS, mail := b"".join(pieces) + b"\r\n")
        assert stored.pop().raw == mail

    check()


@pytest.mark.parametrize("line", [b"x" * 98 + b"\r\n", b"x" * 100])
def test_a_mail_over_the_limit_gets_552_and_the_next_is_taken(client, stored, line):
    client.mail(ANN)
    client.rcpt(ADDRESS)
    assert client.data(line * 3001)[0] == 552
    client.sendmail(ANN, ADDRESS, exactly := b"x" * 299_998 + b"\r\n")
    assert [arrival.raw for arrival in stored] == [exactly]


@pytest.mark.parametrize("fault", [RuntimeError("disk full\nparameters: k3y"), ConnectionResetError("disk full")])
def test_a_fault_of_ours_is_a_451_and_no_key_is_logged(tmp_path, stored, caplog, fault):
    faults = [fault]

    def store(arrival):
        if faults:
            raise faults.pop()
        stored.append(arrival)

    with caplog.at_level(logging.DEBUG), listening(tmp_path, store) as port, dial(port) as client:
        with pytest.raises(smtplib.SMTPDataError) as refused:
            client.sendmail(ANN, "orders+k3y@club.example", MAIL)
        client.sendmail(ANN, "orders+k3y@club.example", MAIL)
    assert (refused.value.smtp_code, len(stored)) == (451, 1)
    assert b"disk" not in refused.value.smtp_error
    assert "disk full" in caplog.text
    assert "k3y" not in caplog.text


def test_a_slow_store_stalls_no_other_client_and_outlives_a_hang_up(tmp_path, stored):
    begun, release = threading.Event(), threading.Event()

    def store(arrival):
        begun.set()
        release.wait(10)
        stored.append(arrival)

    with listening(tmp_path, store) as port:
        first = dial(port)
        first.send(f"MAIL FROM:<{ANN}>\r\nRCPT TO:<{ADDRESS}>\r\nDATA\r\n".encode() + MAIL + b".\r\n")
        assert begun.wait(10)
        with dial(port) as second:
            assert (second.noop()[0], stored) == (250, [])
            first.close()
            release.set()
            second.sendmail(ANN, ADDRESS, MAIL + b"map\r\n")
    assert [arrival.raw for arrival in stored] == [MAIL, MAIL + b"map\r\n"]


def test_a_fault_within_a_run_of_mails_is_a_451_and_the_run_goes_on(tmp_path, stored):
    def store(arrival):
        if b"map" in arrival.raw:
            raise ConnectionResetError("the database went away")
        stored.append(arrival)

    with listening(tmp_path, store) as port, dial(port) as client:
        client.sendmail(ANN, ADDRESS, MAIL)
        with pytest.raises(smtplib.SMTPDataError) as refused:
            client.sendmail(ANN, ADDRESS, MAIL + b"map\r\n")
        client.sendmail(ANN, ADDRESS, MAIL + b"help\r\n")
    assert (refused.value.smtp_code, [arrival.raw for arrival in stored]) == (451, [MAIL, MAIL + b"help\r\n"])


def test_starttls_is_offered_when_there_is_a_certificate(tmp_path, stored):
    write_certificates(tmp_path)
    with listening(tmp_path, stored.append, 'certificate_file = "tls.pem"') as port, dial(port) as client:
        client.starttls(context=client_context())
        client.sendmail(ANN, ADDRESS, MAIL)
        assert not client.has_extn("auth")
    assert stored[0].raw == MAIL


def test_lmtp_takes_one_recipient_at_a_time(tmp_path, stored):
    with listening(tmp_path, stored.append, 'protocol = "lmtp"') as port, dial(port, smtplib.LMTP) as client:
        deferred = client.sendmail(ANN, [ADDRESS, "orders+2@club.example"], MAIL)
    assert deferred["orders+2@club.example"][0] == 452
    assert [arrival.recipient for arrival in stored] == [ADDRESS]


def test_connections_over_the_cap_wait_until_a_silent_one_is_dropped(tmp_path, stored):
    def get_through():
        with suppress(smtplib.SMTPConnectError), dial(port) as client:
            return client.noop()[0] == 250

    with listening(tmp_path, stored.append, "max_connections = 1\ntimeout_seconds = 0.7") as port:
        silent = dial(port)
        with pytest.raises(smtplib.SMTPConnectError, match="421"):
            dial(port)
        assert wait_until(get_through)
        silent.close()


def test_a_busy_port_or_a_missing_certificate_is_a_plain_problem(tmp_path, stored):
    with socket.create_server(("127.0.0.1", 0)) as taken, ExitStack() as stack:
        with pytest.raises(UserError, match=r"already in use\.\n.*\[smtp\]"):
            stack.enter_context(listening(tmp_path, stored.append, port=taken.getsockname()[1]))
        with pytest.raises(UserError, match=r"gone\.pem: No such file"):
            stack.enter_context(listening(tmp_path, stored.append, 'certificate_file = "gone.pem"'))
