"""What the providers are known to say, said by servers on loopback, and what `doctor` and `init` make of it."""

import asyncio
import smtplib
from functools import partial

import pytest
from aiosmtpd.smtp import AuthResult

from gateway.channels.mail.intake.reception import receive
from gateway.channels.mail.transports.listener import start_listener
from gateway.channels.mail.transports.oauth import access_token
from gateway.errors import UserError
from tests.support.club import ADDRESS, compose
from tests.support.loopback import serving
from tests.support.mail_settings import settings_in
from tests.support.oauth_server import OAuthServer
from tests.support.processes import add_settings, fieldpost
from tests.support.publishing import open_war
from tests.support.smtp_sink import SmtpSink


def doctor(club, settings):
    club.close()
    add_settings(club.home, f"[smtp]\nenabled = false\n{settings}")
    status, out, _ = fieldpost(club.home, "doctor", "--wait", 1)
    assert status == 1, out
    return " ".join(out.split())


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        ("535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled", "Turn on Authenticated SMTP"),
        ("535 5.7.8 Username and Password not accepted", "when the account's own password changes"),
        ("535 5.7.0 Incorrect username or password", "Fastmail's Basic"),
    ],
)
def test_doctor_explains_a_refused_login(club, reply, advice):
    with SmtpSink(login=("game", "secret")) as sink:
        sink._check_password = lambda *_: AuthResult(success=False, handled=False, message=reply)
        assert advice in doctor(club, sink.settings_table())


@pytest.mark.parametrize(
    ("stage", "reply", "advice"),
    [
        ("DATA", "551 5.7.1 Not authorised to send from this header address", "as a sending identity"),
        ("MAIL", "551 5.7.1 Not authorised to send from this header address", "as a sending identity"),
        ("DATA", "554 Transaction failed. Reject due to policy restrictions", "Our mail is being blocked"),
        ("RCPT", "554 5.7.1 You are over the limit of 400 rcpts per 24 hours", "Set sends_per_day"),
    ],
)
def test_doctor_explains_a_refused_mail(club, stage, reply, advice):
    with SmtpSink() as sink:
        sink.refuse(reply, at=stage, times=9)
        assert advice in doctor(club, sink.settings_table())


async def authenticated_but_not_connected(reader, writer):
    writer.write(b"* OK [CAPABILITY IMAP4rev1] Ready\r\n")
    while line := await reader.readline():
        tag, command = line.split()[:2]
        if command == b"CAPABILITY":
            writer.write(b"* CAPABILITY IMAP4rev1\r\n")
        is_taken = command in (b"CAPABILITY", b"LOGIN", b"LOGOUT")
        writer.write(tag + (b" OK Done\r\n" if is_taken else b" BAD User is authenticated but not connected.\r\n"))
    writer.close()


def test_doctor_explains_a_login_for_the_wrong_account(club):
    with serving(lambda: asyncio.start_server(authenticated_but_not_connected, "127.0.0.1", 0)) as port:
        out = doctor(club, f'[imap]\nhost = "127.0.0.1"\nport = {port}\nsecurity = "none"\npassword = "secret"')
    assert "for another account, or lacks a scope" in out and "Check folder" not in out


@pytest.mark.parametrize("name", ["gmail", "microsoft"])
def test_an_expired_google_login_names_the_testing_status(tmp_path, name):
    with OAuthServer() as provider:
        settings = settings_in(tmp_path, f'{provider.settings_table()}refresh_token = "old"\nprovider = "{name}"')
        with pytest.raises(UserError, match="fieldpost login") as refused:
            access_token(settings.oauth, tmp_path)
    assert ("In production" in str(refused.value)) == (name == "gmail")


@pytest.mark.parametrize(
    ("address", "warnings"),
    [
        ("club@gmail.com", ["revokes its app passwords"]),
        ("club@fastmail.com", ["Basic plan"]),
        ("club@outlook.com", ["Azure tenant", "SMTP AUTH is off by default"]),
    ],
)
def test_init_warns_of_each_providers_catch(tmp_path, address, warnings):
    out = fieldpost(tmp_path, "init", "--address", address).out
    assert all(warning in out and warning in (tmp_path / "fieldpost.toml").read_text() for warning in warnings)


@pytest.fixture
def listened(make_club):
    club = open_war(make_club("[smtp]\nport = 0"))
    with (
        serving(lambda: start_listener(club.app.settings, partial(receive, club.app))) as port,
        smtplib.SMTP("127.0.0.1", port, "client.example") as client,
    ):
        yield club, client


@pytest.mark.parametrize("recipient", ["postmaster@club.example", "PostMaster"])
def test_mail_for_the_postmaster_goes_to_the_referees_three_times_a_day_and_is_never_run(listened, recipient):
    club, client = listened
    for _ in range(5):
        mail = compose("admin@other.example", "help\nYour server is odd", headers={"To": "postmaster@club.example"})
        client.sendmail("admin@other.example", recipient, mail)
    club.wait()
    assert ["Your server is odd" in mail for mail in club.mail("ref", "postmaster")] == [True] * 3
    assert not club.mail("admin@other.example")
    with pytest.raises(smtplib.SMTPRecipientsRefused):
        client.sendmail("admin@other.example", "postmaster@other.example", mail)


def test_an_order_with_a_copy_to_the_postmaster_runs(listened):
    club, client = listened
    mail = compose("ann", "I won", answering=club.mail("ann")[-1], headers={"Cc": "postmaster@club.example"})
    for recipient in ("postmaster@club.example", ADDRESS):
        client.sendmail("ann@players.example", recipient, mail)
    club.wait()
    assert len(club.events("reported")) == 1
