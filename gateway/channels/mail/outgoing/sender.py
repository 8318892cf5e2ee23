"""Sending the outbox: by priority, within the day's allowance, and again later when a server says no."""

import logging
from datetime import timedelta
from pathlib import Path

from gateway.app import App
from gateway.channels.mail import bounces
from gateway.channels.mail.dkim import sign
from gateway.channels.mail.outgoing import quota
from gateway.channels.mail.outgoing.illustrator import Illustrator
from gateway.channels.mail.transports.outbound import open_transport
from gateway.channels.mail.transports.refusals import SendFailure
from gateway.errors import UserError
from gateway.orders.transaction import in_game_transaction
from gateway.storage import outbox
from gateway.storage.leases import LEASE, back_off
from gateway.storage.outbox import Outgoing

log = logging.getLogger(__name__)

_BATCH = 25  # at most so many are sent twice after a kill
_FIRST_WAIT = timedelta(seconds=5)
_LONGEST_WAIT = timedelta(minutes=30)
_LONGEST_REST_AFTER_REFUSALS = timedelta(minutes=1)  # short, since a few odd recipients can cause it
_QUICK_TRIES = 5  # after a refusal of our account, a mail at first waits only for the sender's own rest


class Sender:
    def __init__(self, app: App) -> None:
        self._app = app
        self._transport = open_transport(app.settings, app.home)
        self._illustrator = Illustrator(app)
        self._resting_until = app.clock()
        self._rests = self._refusals = 0  # each in a row
        self._sent: list[Outgoing] = []  # until the database knows

    def send_ready(self) -> int:
        """Send all that is due, and say how many mails that was."""
        count = 0
        while self.send_batch():
            count += len(self._sent)
        return count

    def send_batch(self) -> bool:
        """False if nothing is due. What it sends is recorded by the next call, or by `record_sent`."""
        batch = self._next_batch()
        self._send(batch)
        return bool(batch)

    def record_sent(self) -> None:
        with self._app.database.writing() as connection:
            outbox.mark_sent(connection, self._sent, self._app.clock())

    def close(self) -> None:
        self._transport.close()

    def _next_batch(self) -> list[Outgoing]:
        """One commit records the last batch and leases the next."""
        app, now = self._app, self._app.clock()
        may_send = now >= self._resting_until
        if not self._sent:
            with app.database.reading() as connection:
                if not (may_send and outbox.has_ready(connection, now)):
                    return []
        with app.database.writing() as connection:
            outbox.mark_sent(connection, self._sent, now)
            batch = quota.lease(app.settings, connection, now, _BATCH) if may_send else []
        self._sent = []
        return batch

    def _send(self, batch: list[Outgoing]) -> None:
        lease_at_risk = self._app.clock() + LEASE / 2
        for place, mail in enumerate(batch):
            if self._app.clock() > lease_at_risk:
                return  # the rest are leased afresh once this lease ends
            try:
                self._transport.send(self._signed(self._illustrator.illustrated(mail.raw)), mail.recipient)
            except SendFailure as failure:
                log.warning("Mail to %s was not sent: %s", mail.recipient, " ".join(failure.why.split()))
                if failure.cause == "connection":
                    self._rest(batch[place:], failure.why, _LONGEST_WAIT)
                    return
                self._put_off(mail, failure)
                # One refusal that seems to be about our account may be about its recipient, so the next mail is tried.
                self._refusals = self._refusals + 1 if failure.kind == "server" else 0
                if self._refusals > 1:
                    self._rest(batch[place + 1 :], failure.why, _LONGEST_REST_AFTER_REFUSALS)
                    return
            else:
                self._rests = self._refusals = 0
                self._sent.append(mail)

    def _rest(self, mails: list[Outgoing], why: str, longest: timedelta) -> None:
        """The server takes no mail now, so all of it waits, and keeps its order."""
        self._resting_until = self._app.clock() + back_off(self._rests, _FIRST_WAIT, longest)
        self._rests += 1
        with self._app.database.writing() as connection:
            outbox.put_back(connection, mails, self._app.clock(), why)

    def _put_off(self, mail: Outgoing, failure: SendFailure) -> None:
        is_quick = failure.kind == "server" and mail.attempts < _QUICK_TRIES
        wait = timedelta() if is_quick else back_off(mail.attempts, _FIRST_WAIT, _LONGEST_WAIT)
        why, cause = failure.why, failure.cause
        if failure.kind == "never":
            in_game_transaction(self._app, lambda transaction: bounces.give_up(transaction, mail, why, cause))
        else:
            in_game_transaction(self._app, lambda transaction: bounces.put_off(transaction, mail, why, cause, wait))

    def _signed(self, raw: bytes) -> bytes:
        settings = self._app.settings
        if not (settings.dkim.selector and settings.dkim.private_key_file):
            return raw
        try:
            key = Path(settings.dkim.private_key_file).read_bytes()
            return sign(raw, domain=settings.domain, selector=settings.dkim.selector, private_key=key)
        except (OSError, ValueError, UserError) as error:
            raise SendFailure(f"Cannot sign mail: {error}. Check [dkim] private_key_file.", "server") from None
