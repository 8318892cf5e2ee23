"""A real SMTP server on loopback that keeps what it is sent."""

import asyncio
import base64
import email
import email.policy
import logging
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.certificates import server_context, write_certificates
from tests.support.club import READING
from tests.support.loopback import serving, wait_until

logging.getLogger("mail.log").setLevel(logging.ERROR)


@dataclass
class Received:
    sender: str
    recipient: str
    raw: bytes

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=READING)

    @property
    def text(self):
        return self.message.get_body(("plain",)).get_content()


class SmtpSink:
    """`with SmtpSink("starttls", login=("user", "secret")) as sink`. The secret also serves as the XOAUTH2 token."""

    def __init__(self, security="none", login=None, port=0):
        self.security, self.login, self.port = security, login, port
        self.messages = []
        self.connections = []
        self._refusals = []

    def __enter__(self):
        self._stack = ExitStack()
        self.ca_file, _ = write_certificates(Path(self._stack.enter_context(tempfile.TemporaryDirectory())))
        self.port = self._stack.enter_context(serving(self._start))
        return self

    def __exit__(self, *_):
        self.hang_up()
        self._stack.close()

    def settings_table(self):
        user, password = self.login or ("", "")
        return (
            f'[outbound]\nhost = "127.0.0.1"\nport = {self.port}\nsecurity = "{self.security}"\n'
            f'ca_file = \'{self.ca_file}\'\nuser = "{user}"\npassword = "{password}"\n'
        )

    def refuse(self, reply, at="RCPT", times=1, recipient=None):
        """Answer the next MAIL, RCPT or DATA (for this recipient, if one is given) with `reply`."""
        self._refusals += [(at, recipient, reply)] * times

    def relent(self):
        self._refusals.clear()

    def wait_for(self, predicate, seconds=10):
        """The first mail, past or future, for which `predicate(mail)` holds."""
        return wait_until(lambda: next(filter(predicate, list(self.messages)), None), seconds)

    def hang_up(self):
        async def close_all():
            for connection in self.connections:
                if connection.transport:
                    connection.transport.abort()

        asyncio.run_coroutine_threadsafe(close_all(), self._loop).result()

    async def _start(self):
        self._loop = asyncio.get_running_loop()
        tls = server_context() if self.security == "tls" else None
        return await self._loop.create_server(self._answer, "127.0.0.1", self.port, ssl=tls)

    def _answer(self):
        connection = SMTP(
            self,
            hostname="sink.example",
            tls_context=server_context() if self.security == "starttls" else None,
            require_starttls=True,
            auth_require_tls=self.security == "starttls" or not self.login,
            authenticator=self._check_password,
            enable_SMTPUTF8=True,
            loop=self._loop,
        )
        self.connections.append(connection)
        return connection

    def _check_password(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login.decode(), given.password.decode()) == self.login, handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        if base64.b64decode(arguments[1]).decode() == "user={}\1auth=Bearer {}\1\1".format(*self.login):
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')  # as Gmail does
        return AuthResult(success=False, handled=False)

    def _scripted(self, stage, recipient=None):
        for refusal in self._refusals:
            if refusal[0] == stage and refusal[1] in (None, recipient):
                self._refusals.remove(refusal)
                return refusal[2]
        return None

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if reply := self._scripted("MAIL"):
            return reply
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if reply := self._scripted("RCPT", address):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (recipient,) = envelope.rcpt_tos
        if reply := self._scripted("DATA", recipient):
            return reply
        self.messages.append(Received(envelope.mail_from, recipient, envelope.content))
        return "250 OK"


class Provider(SmtpSink):
    """Passes each mail on to where we read it."""

    def __init__(self, pass_on, security="starttls"):
        super().__init__(security, login=("game", "secret"))
        self._pass_on = pass_on

    async def handle_DATA(self, server, session, envelope):
        await asyncio.to_thread(self._pass_on, envelope.rcpt_tos[0], envelope.content)
        return await super().handle_DATA(server, session, envelope)
