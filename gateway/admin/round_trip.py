"""Sending ourselves a mail, and one to a plus-address, and watching for both to come back."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from email.utils import formatdate
from functools import partial

from sqlalchemy import func, select

from gateway.admin.findings import Finding
from gateway.app import App
from gateway.channels.mail.intake.reception import receive
from gateway.channels.mail.transports.imap_folder import ImapFolder
from gateway.channels.mail.transports.listener import start_listener
from gateway.channels.mail.transports.outbound import open_transport
from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, Settings
from gateway.storage.tables import inbox

_LOOK_SECONDS = 0.25

Lookout = Callable[[], list[bytes]]
"""Gives the mail that has come since it was posted."""


def check_round_trip(app: App, wait_seconds: float) -> Iterator[Finding]:
    settings, tag = app.settings, secrets.token_hex(4)
    plus_address = settings.address.replace("@", f"+doctor{tag}@")
    recipients = [settings.address, *([plus_address] if settings.plus_addressing else [])]
    try:
        failures = asyncio.run(_try(app, recipients, wait_seconds))
    except UserError as problem:
        failures = {settings.address: str(problem)}
    if why := failures.get(settings.address):
        yield Finding("FAULT", "round trip", f"{why}\n{_where_to_look(settings)}")
        return
    yield Finding("ok", "round trip", f"A mail to {settings.address} came back.")
    if why := failures.get(plus_address):
        mend = f"Allow plus-addresses in the mailbox, or put plus_addressing = false at the top of {FILE_NAME}."
        yield Finding("FAULT", "plus-addresses", f"{why}\nReplies would be lost. {mend}")
    elif settings.plus_addressing:
        yield Finding("ok", "plus-addresses", f"A mail to {plus_address} came back.")


def _where_to_look(settings: Settings) -> str:
    if settings.imap:
        return "Look in the spam folder, and check address, and user and folder under [imap]. Or give --wait longer."
    return f"Fill in [imap], or have your mail server hand that address to {settings.smtp.host}:{settings.smtp.port}."


async def _try(app: App, recipients: list[str], wait_seconds: float) -> dict[str, str]:
    """Listens meanwhile, unless `serve` does. Any other mail that comes is stored as usual."""
    with ExitStack() as stack:
        if app.settings.smtp.enabled:
            with suppress(UserError):
                stack.callback((await start_listener(app.settings, partial(receive, app))).close)
        return await asyncio.to_thread(_send_and_watch, app, recipients, wait_seconds)


def _send_and_watch(app: App, recipients: list[str], wait_seconds: float) -> dict[str, str]:
    """Gives what went wrong, for each recipient whose mail did not come back."""
    settings, failures, awaited = app.settings, {}, {}
    with ExitStack() as stack:
        lookouts = [_watch_inbox(app)]
        if settings.imap:
            folder = stack.enter_context(closing(ImapFolder(settings.imap, settings.oauth, app.home)))
            lookouts.append(_watch_mailbox(folder))
        transport = stack.enter_context(closing(open_transport(settings, app.home)))
        for recipient in recipients:
            token = secrets.token_hex(8)
            try:
                transport.send(_probe(settings, recipient, token), recipient)
                awaited[recipient] = f"\nX-Fieldpost-Probe: {token}".lower().encode()
            except UserError as problem:
                failures[recipient] = f"A mail to {recipient} was not taken: {problem}"
        patience = time.monotonic() + wait_seconds
        while awaited and time.monotonic() < patience:
            time.sleep(_LOOK_SECONDS)
            # Only headers count: a bounce quotes the probe in its body.
            heads = [raw.replace(b"\r", b"").partition(b"\n\n")[0].lower() for look in lookouts for raw in look()]
            awaited = {to: mark for to, mark in awaited.items() if not any(mark in head for head in heads)}
    return failures | {to: f"A mail to {to} had not come back after {wait_seconds:g} seconds." for to in awaited}


def _probe(settings: Settings, recipient: str, token: str) -> bytes:
    """It is marked as a machine's, so the worker never answers it."""
    return (
        f"From: {settings.address}\r\nTo: {recipient}\r\nSubject: A test from fieldpost doctor\r\n"
        f"Date: {formatdate()}\r\nMessage-ID: <doctor.{token}@{settings.domain}>\r\n"
        f"Auto-Submitted: auto-generated\r\nX-Fieldpost-Probe: {token}\r\n\r\nYou can delete this mail.\r\n"
    ).encode()


def _watch_inbox(app: App) -> Lookout:
    with app.database.reading() as connection:
        last = connection.scalar(select(func.max(inbox.c.id))) or 0
    ours = select(inbox.c.raw).where(inbox.c.id > last, inbox.c.sender == app.settings.address)

    def look() -> list[bytes]:
        with app.database.reading() as connection:
            return [raw for raw in connection.scalars(ours) if raw]

    return look


def _watch_mailbox(folder: ImapFolder) -> Lookout:
    def highest_uid() -> int:
        return folder.highest_uid() if folder.examine().mails else 0

    last = highest_uid()

    def look() -> list[bytes]:
        nonlocal last
        first, last = last + 1, max(last, highest_uid())
        listings = folder.listings(first, last, since=None) if last >= first else []
        return [folder.fetch(listing.uid, headers_only=True) for listing in listings]

    return look
