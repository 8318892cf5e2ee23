"""The SMTP or LMTP listener. A mail is acknowledged only once it is stored."""

import asyncio
import logging
import os
import re
import ssl
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from gateway.channels.mail.transports.faults import summary
from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, Settings, Smtp
from gateway.storage.arrivals import Arrival
from parser.decoding import decode_text

log = logging.getLogger(__name__)
# aiosmtpd logs every command, and a recipient's plus-address is a reply key.
logging.getLogger("mail.log").setLevel(logging.ERROR)

_END_OF_DATA = b"\r\n.\r\n"
_PLAIN_PATH = re.compile(r"<([\w+=-]+(?:\.[\w+=-]+)*@[\w-]+(?:\.[\w-]+)*)>(?: +(\w.*))?", re.ASCII)
_TRY_LATER = "451 4.3.0 We could not store this mail; please try again later"


async def start_listener(settings: Settings, store: Callable[[Arrival], None]) -> asyncio.Server:
    """Listen until the server is closed. `store` blocks until the mail is safe."""
    smtp, loop = settings.smtp, asyncio.get_running_loop()
    reception, tls = _Reception(settings, store), _server_tls(smtp)
    conversation = _LmtpConversation if smtp.protocol == "lmtp" else _Conversation

    def answer() -> asyncio.Protocol:
        if len(reception.conversations) >= smtp.max_connections:
            return _Busy()
        started = conversation(
            reception,
            hostname=settings.domain,
            ident="Fieldpost",
            data_size_limit=settings.limits.mail_bytes,
            enable_SMTPUTF8=True,
            tls_context=tls,
            timeout=smtp.timeout_seconds,
            loop=loop,
        )
        reception.conversations.add(started)
        return started

    try:
        return await loop.create_server(answer, smtp.host, smtp.port)
    except OSError as error:
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
        raise UserError(
            f"Cannot listen on {smtp.host}:{smtp.port}: {why}.\n"
            f"Stop any other `fieldpost serve`, or change host or port under [smtp] in {FILE_NAME}."
        ) from None


def _server_tls(smtp: Smtp) -> ssl.SSLContext | None:
    if smtp.certificate_file is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(smtp.certificate_file, smtp.key_file, password="")  # never prompt for one
    except OSError as error:
        raise UserError(
            f"Cannot use the certificate {smtp.certificate_file}: {error.strerror}.\n"
            "certificate_file and key_file under [smtp] must be a matching PEM pair, without a passphrase."
        ) from None
    return context


class _Reception:
    """What all connections share: aiosmtpd's handler, which decides what is taken."""

    def __init__(self, settings: Settings, store: Callable[[Arrival], None]) -> None:
        self.conversations: set[SMTP] = set()
        self._settings, self._store = settings, store
        # One thread keeps mail in order, and spares SQLite's writers from waiting on each other.
        self._storekeeper = ThreadPoolExecutor(max_workers=1, thread_name_prefix="listener")

    async def handle_EHLO(
        self, server: SMTP, session: Session, envelope: Envelope, hostname: str, replies: list[str]
    ) -> list[str]:
        session.host_name = hostname
        return [reply for reply in replies if not reply.startswith("250-AUTH")]

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if not (self._settings.is_ours(address) or self._settings.is_postmaster(address)):
            return "550 5.1.1 No such address here, and we do not relay"
        if envelope.rcpt_tos:  # LMTP owes a reply for each recipient, and aiosmtpd gives only one
            return "452 4.5.3 One recipient at a time, please"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_exception(self, error: Exception) -> str:
        """aiosmtpd's own answer is a permanent 500, which would lose the mail."""
        log.warning("A mail was not taken, and its sender will try again: %s", summary(error))
        return _TRY_LATER

    async def take(self, envelope: Envelope, raw: bytes, *, follows_another: bool) -> None:
        """Handing over to a thread costs as much as the commit, so a lone client's run of mails is stored here."""
        sender = "" if envelope.mail_from == "<>" else _storable(envelope.mail_from or "")
        arrival = Arrival(raw, sender, _storable(envelope.rcpt_tos[0]), None, "smtp")
        try:
            if follows_another and len(self.conversations) == 1:
                self._store(arrival)
            else:
                await asyncio.get_running_loop().run_in_executor(self._storekeeper, self._store, arrival)
        except ConnectionResetError as error:  # the database's, which aiosmtpd would take for the client's
            raise OSError(str(error)) from error


def _storable(address: str) -> str:
    return decode_text(address.encode(errors="surrogateescape"))


class _Conversation(SMTP):
    event_handler: _Reception
    line_length_limit = 64 * 1024  # only the size of a read, since smtp_DATA does not count lines
    _has_sent_mail = False

    def connection_lost(self, error: Exception | None) -> None:
        self.event_handler.conversations.discard(self)
        super().connection_lost(error)

    def _getaddr(self, arg: str) -> tuple[str | None, str | None]:
        """aiosmtpd's own runs a full header parser, and would take a third of the time that receiving a mail does."""
        plain = _PLAIN_PATH.fullmatch(arg)
        return (plain[1], plain[2] or "") if plain else super()._getaddr(arg)

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """Replaces aiosmtpd's, which refuses long lines, and keeps an endless one in memory past any size limit."""
        envelope = self.envelope
        if envelope is None or not envelope.rcpt_tos:
            await self.push("503 5.5.1 Name a recipient first")
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        raw = await _read_data(self._reader, cast(int, self.data_size_limit))
        self.envelope = Envelope()
        if raw is None:
            await self.push(f"552 5.3.4 This mail is over our limit of {self.data_size_limit} bytes; attach less")
            return
        await self.event_handler.take(envelope, raw, follows_another=self._has_sent_mail)
        self._has_sent_mail = True
        await self.push("250 OK")


class _LmtpConversation(_Conversation, LMTP):
    pass


class _Busy(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        cast(asyncio.Transport, transport).write(b"421 4.3.2 Too many connections; please try again later\r\n")
        transport.close()


async def _read_data(reader: asyncio.StreamReader, limit: int) -> bytes | None:
    """The mail, or None if it is too large. Only CRLF.CRLF ends it, so that one mail cannot pass for two."""
    # Put back the CRLF that ended DATA: it is also the start of an empty mail's ending. There is no public way.
    reader._buffer[:0] = b"\r\n"  # type: ignore[attr-defined]
    data, size, ended = bytearray(), -len(_END_OF_DATA), False
    while not ended:
        try:
            piece, ended = await reader.readuntil(_END_OF_DATA), True
        except asyncio.LimitOverrunError as overrun:
            piece = await reader.readexactly(overrun.consumed)
        size += len(piece)
        if size <= limit:
            data += piece
    if size > limit:
        return None
    data = data.replace(b"\n..", b"\n.")  # RFC 5321 4.5.2: the sender doubled each dot that starts a line
    return bytes(memoryview(data)[len(b"\r\n") : -len(b".\r\n")])
