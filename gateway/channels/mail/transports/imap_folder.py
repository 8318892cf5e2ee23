"""One read-only connection to the mailbox. Every failure leaves here as a UserError that names the fix."""

import imaplib
import logging
import selectors
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from gateway.channels.mail.transports.faults import advice_on, connection_fault, server_words
from gateway.channels.mail.transports.logins import Login, LoginRefused, client_tls
from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, Imap, OAuth

# At DEBUG it logs the whole conversation, with tokens and reply keys.
logging.getLogger("imapclient").setLevel(logging.WARNING)

_UIDS_PER_FETCH = 500


class Contents(NamedTuple):
    name: str
    uid_validity: int
    mails: int
    next_uid: int | None


class Listing(NamedTuple):
    arrived: datetime
    uid: int
    size: int


class ImapFolder:
    def __init__(self, imap: Imap, oauth: OAuth | None, home: Path) -> None:
        self._imap = imap
        self._open: Contents | None = None
        login, tls = Login(imap, "imap", oauth, home), client_tls(imap, "imap")
        with self._explaining():
            self._client = IMAPClient(
                imap.host, imap.port, ssl=imap.security == "tls", ssl_context=tls, timeout=imap.timeout_seconds
            )
        self._client.normalise_times = False  # it would be an hour wrong across daylight saving
        try:
            with self._explaining():
                if imap.security == "starttls":
                    self._client.starttls(tls)
                login.present(self._log_in_by_password, self._log_in_by_token)
                self.can_idle: bool = self._client.has_capability("IDLE")
        except UserError:
            self.close()
            raise

    def examine(self, name: str | None = None) -> Contents:
        """Open the folder of the settings, or this one, afresh: only then does a server tell its UIDVALIDITY."""
        name, self._open = name or self._imap.folder, None
        with self._explaining():
            try:
                facts = self._client.select_folder(name, readonly=True)
            except imaplib.IMAP4.abort:
                raise
            except imaplib.IMAP4.error as error:
                words, key = server_words(error), "folder" if name == self._imap.folder else "read_junk"
                fix = advice_on(words) or f"Check {key} under [imap] in {FILE_NAME}."
                raise UserError(f'Cannot open the folder "{name}": {words}\n{fix}') from None
        self._open = Contents(name, facts[b"UIDVALIDITY"], facts[b"EXISTS"], facts.get(b"UIDNEXT"))
        return self._open

    def return_to(self, examined: Contents) -> None:
        if self._open is None or self._open.name != examined.name:
            self.examine(examined.name)
        if self._open is None or self._open.uid_validity != examined.uid_validity:
            raise UserError(f'The server renumbered the folder "{examined.name}" during a poll. The next one reads it.')

    def junk_folder(self) -> str | None:
        """The name of the folder that the server flags as junk (RFC 6154), unless it is the one that we read anyway."""
        with self._explaining():
            folders = self._client.list_folders()
        flagged = (name for flags, _, name in folders if b"\\junk" in map(bytes.lower, flags))
        return next((name for name in flagged if name != self._imap.folder), None)

    def highest_uid(self) -> int:
        with self._explaining():
            return int(max(self._client.search(["UID", "*"]), default=0))

    def listings(self, first_uid: int, last_uid: int, since: datetime | None) -> list[Listing]:
        """The mails in a range, in order of arrival. `since` only spares us most of what is older."""
        # SINCE compares dates in the server's own time zone.
        dates = ["SINCE", (since - timedelta(days=1)).date()] if since else []
        found = []
        with self._explaining():
            uids = self._client.search(["UID", f"{first_uid}:{last_uid}", *dates])
            for start in range(0, len(uids), _UIDS_PER_FETCH):
                batch = self._client.fetch(uids[start : start + _UIDS_PER_FETCH], ["INTERNALDATE", "RFC822.SIZE"])
                for uid, facts in batch.items():
                    arrived = facts.get(b"INTERNALDATE") or datetime.now(UTC)
                    found.append(Listing(arrived.astimezone(UTC), uid, facts.get(b"RFC822.SIZE") or 0))
        return sorted(found)

    def fetch(self, uid: int, headers_only: bool) -> bytes:
        """The mail, or nothing if someone has deleted it meanwhile."""
        section = "HEADER" if headers_only else ""
        with self._explaining():
            fetched = self._client.fetch([uid], [f"BODY.PEEK[{section}]"])
        return fetched.get(uid, {}).get(f"BODY[{section}]".encode()) or b""

    def idle(self, seconds: float) -> None:
        """Wait until the server says anything at all. `idle_check` would choke on half a line, and miss a hang-up."""
        with self._explaining(), selectors.DefaultSelector() as selector:
            self._client.idle()
            selector.register(self._client.socket(), selectors.EVENT_READ)
            selector.select(seconds)
            self._client.idle_done()

    def interrupt(self) -> None:
        """From another thread, make whatever is waiting on the server fail at once."""
        with suppress(OSError):
            # SSLSocket's own method would pull the TLS state from under the reading thread.
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)

    def close(self) -> None:
        with suppress(OSError, imaplib.IMAP4.error):
            self._client.socket().settimeout(1)
            self._client.logout()
        with suppress(OSError):
            self._client.shutdown()

    def _log_in_by_password(self, user: str, password: str) -> None:
        # The LOGIN command is limited to ASCII.
        log_in = self._client.login if (user + password).isascii() else self._client.plain_login
        with _noticing_refusal():
            log_in(user, password)

    def _log_in_by_token(self, user: str, token: str) -> None:
        # Gmail sends the details of a refusal as a second challenge, and wants an empty line back.
        answers = iter([f"user={user}\1auth=Bearer {token}\1\1"])
        with _noticing_refusal():
            self._client.sasl_login("XOAUTH2", lambda _challenge: next(answers, ""))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, imaplib.IMAP4.error, UnicodeError) as error:
            raise UserError(connection_fault(error, self._imap, "imap")) from None


@contextmanager
def _noticing_refusal() -> Iterator[None]:
    try:
        yield
    except LoginError as error:
        if isinstance(error.__context__, imaplib.IMAP4.abort):  # imapclient calls a lost connection a bad login
            raise error.__context__ from None
        raise LoginRefused(error) from None
