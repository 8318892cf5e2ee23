"""The ways out: an SMTP server, or a Maildir in the home when none is set. A transport serves one thread."""

import base64
import secrets
import smtplib
import socket
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from gateway.channels.mail.transports.faults import advice_on, connection_fault, server_words
from gateway.channels.mail.transports.logins import Login, LoginRefused, client_tls
from gateway.channels.mail.transports.refusals import SendFailure, refusal
from gateway.errors import UserError
from gateway.private_files import write_private
from gateway.settings.model import FILE_NAME, Outbound, Settings

_GOODBYE_SECONDS = 1


class Transport(Protocol):
    def send(self, raw: bytes, recipient: str) -> None:
        """Hand one mail over, or raise SendFailure."""

    def close(self) -> None: ...


def open_transport(settings: Settings, home: Path) -> Transport:
    """Never fails: nothing is connected or made before the first mail."""
    if settings.outbound is None:
        return _MaildirTransport(home / "outbox")
    return _SmtpTransport(settings, settings.outbound, home)


def check_smtp_login(settings: Settings, home: Path) -> None:
    """Connect and log in, sending nothing; raise a Problem if that fails."""
    if settings.outbound is not None:
        with closing(_SmtpTransport(settings, settings.outbound, home)) as transport:
            transport.connect()


class _MaildirTransport:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def send(self, raw: bytes, recipient: str) -> None:
        name = f"{time.time_ns()}.{secrets.token_hex(4)}.fieldpost"
        try:
            if not (self._folder / "new").is_dir():
                for part in (".", "tmp", "cur", "new"):
                    (self._folder / part).mkdir(mode=0o700, exist_ok=True)
            write_private(self._folder / "new" / name, raw.replace(b"\r\n", b"\n"), scratch=self._folder / "tmp")
        except OSError as error:
            why = f"Cannot write to {self._folder}: {error.strerror}. Check the disk and the folder's owner."
            raise SendFailure(why, "server") from None

    def close(self) -> None:
        """Nothing is held open."""


class _SmtpTransport:
    def __init__(self, settings: Settings, outbound: Outbound, home: Path) -> None:
        self._settings, self._outbound, self._home = settings, outbound, home
        self._client: smtplib.SMTP | None = None

    def send(self, raw: bytes, recipient: str) -> None:
        recipient = _for_the_wire(recipient)
        try:
            client = self._begin_mail(international=not recipient.isascii())
            code, reply = client.docmd("RCPT", f"TO:<{recipient}>")
            if code in (250, 251):
                code, reply = client.data(raw)
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, server_words(error.smtp_error).encode()
        except OSError as error:
            self.close()
            raise SendFailure(connection_fault(error, self._outbound, "outbound"), "server") from None
        if code != 250:
            self._abandon_mail()
            raise refusal(self._outbound.host, code, reply)

    def connect(self) -> smtplib.SMTP:
        self.close()
        try:
            return self._greet_and_log_in()
        except (UserError, OSError, UnicodeError) as error:
            self.close()
            why = str(error) if isinstance(error, UserError) else connection_fault(error, self._outbound, "outbound")
            raise SendFailure(why, "server") from None

    def close(self) -> None:
        client, self._client = self._client, None
        if client is not None and client.sock is not None:
            with closing(client), suppress(OSError):
                client.sock.settimeout(_GOODBYE_SECONDS)
                client.quit()

    def _greet_and_log_in(self) -> smtplib.SMTP:
        outbound = self._outbound
        login = Login(outbound, "outbound", self._settings.oauth, self._home) if outbound.user else None
        tls = client_tls(outbound, "outbound")
        dial = partial(smtplib.SMTP_SSL, context=tls) if outbound.security == "tls" else smtplib.SMTP
        self._client = client = dial(
            outbound.host, outbound.port, self._settings.domain, timeout=outbound.timeout_seconds
        )
        if client.sock is not None:
            client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if outbound.security == "starttls":
            client.starttls(context=tls)
        client.ehlo_or_helo_if_needed()
        # A relay that offers no login needs none, though [imap]'s was handed down to it.
        if login and client.has_extn("auth"):
            login.present(partial(_log_in_by_password, client), partial(_log_in_by_token, client))
        return client

    def _begin_mail(self, international: bool) -> smtplib.SMTP:
        """A kept connection may have gone stale. MAIL finds that out while it is still safe to start again."""
        if self._client is not None:
            with suppress(OSError):
                if self._name_sender(self._client, international)[0] == 250:
                    return self._client
        client = self.connect()
        code, reply = self._name_sender(client, international)
        if code != 250:
            self.close()
            raise SendFailure(
                f"{self._outbound.host} takes no mail from {self._settings.address}: {code} {server_words(reply)}\n"
                + (advice_on(server_words(reply)) or f"If this lasts, check [outbound] in {FILE_NAME}."),
                "server",
            )
        return client

    def _name_sender(self, client: smtplib.SMTP, international: bool) -> tuple[int, bytes]:
        if international and not client.has_extn("smtputf8"):
            raise SendFailure(
                f"{self._outbound.host} cannot send to an address with letters beyond a to z.", "never", "address"
            )
        return client.mail(self._settings.address, ["SMTPUTF8"] if international else [])

    def _abandon_mail(self) -> None:
        with suppress(OSError):  # the next mail notices a dead connection
            if self._client is not None:
                self._client.rset()


def _for_the_wire(recipient: str) -> str:
    local, _, domain = recipient.rpartition("@")
    if local and domain and recipient.isprintable() and not set(recipient) & set("<>"):
        with suppress(UnicodeError):
            return f"{local}@{domain.encode('idna').decode()}"
    raise SendFailure(f"{recipient!r} is not a mail address.", "never", "address")


def _log_in_by_password(client: smtplib.SMTP, user: str, password: str) -> None:
    if not (user + password).isascii():  # smtplib's own login is limited to ASCII
        _authenticate(client, "PLAIN", f"\0{user}\0{password}")
        return
    try:
        client.login(user, password)
    except smtplib.SMTPAuthenticationError as error:
        raise LoginRefused(error.smtp_error) from None


def _log_in_by_token(client: smtplib.SMTP, user: str, token: str) -> None:
    _authenticate(client, "XOAUTH2", f"user={user}\1auth=Bearer {token}\1\1")


def _authenticate(client: smtplib.SMTP, mechanism: str, credentials: str) -> None:
    code, reply = client.docmd("AUTH", f"{mechanism} {base64.b64encode(credentials.encode()).decode()}")
    if code == 334:  # XOAUTH2 sends the details of a refusal as a challenge, and wants an empty line back
        code, reply = client.docmd("")
    if code != 235:
        raise LoginRefused(reply)
