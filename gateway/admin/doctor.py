"""Checking a home from its settings to a mail's round trip."""

import os
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path

from gateway.admin import queue
from gateway.admin.findings import Finding
from gateway.admin.health import NEVER_RUN, counted, faults_of
from gateway.admin.overrides import check_overrides
from gateway.admin.round_trip import check_round_trip
from gateway.app import App
from gateway.channels.mail.dkim import sign
from gateway.channels.mail.transports.outbound import check_smtp_login
from gateway.channels.mail.transports.poller import check_imap_login
from gateway.errors import UserError
from gateway.settings.model import FILE_NAME, TOKEN_FILE
from gateway.settings.tables import SECRET_KEYS
from gateway.storage import campaigns, home
from gateway.storage.backups import named_files
from gateway.storage.database import HOW_TO_MEND
from gateway.storage.schema import HEAD
from gateway.storage.soundness import damage_in, unreadable_campaigns

_SECRET_FILES = {"key_file", "private_key_file", *(f"{key}_file" for key in SECRET_KEYS)}


def examine_home(app: App, wait_seconds: float, *, retries_login: bool = False) -> Iterator[Finding]:
    address = app.settings.address
    yield Finding(
        "ok", "settings", f"Orders go to {address}." if address else "Orders come by forum, and there is no mail."
    )
    for check in (_database, _permissions, _font, _signing_key, _health):
        yield from check(app)
    if app.settings.forums:
        from gateway.admin.forums import check_forums

        yield from check_forums(app, retries_login=retries_login)
    yield from check_overrides(app.home / "templates")
    logins = list(_logins(app))
    yield from logins
    if app.settings.outbound and all(login.verdict == "ok" for login in logins):
        yield from check_round_trip(app, wait_seconds)


def _database(app: App) -> Iterator[Finding]:
    database = app.database
    with database.writing() as connection:
        home.change(connection, id=1)  # a read-only file or a full disk shows only on writing
    with database.reading() as connection:
        if database.is_sqlite and (damage := damage_in(connection)):
            yield Finding("FAULT", "database", f"It is damaged: {damage}\n{HOW_TO_MEND}")
            return
        count = len(campaigns.every(connection))
        yield Finding("ok", "database", f"{database.engine.name}, format {HEAD}. Campaigns: {count}.")
        for fault in unreadable_campaigns(connection):
            yield Finding("FAULT", "database", str(fault))


def _permissions(app: App) -> Iterator[Finding]:
    """A file that Fieldpost made private and is no longer so is a fault. The host's own files get a note."""
    if os.name != "posix":
        return
    settings, database = app.settings, app.database
    ours = [app.home / TOKEN_FILE, *([database.file] if database.file else [])]
    theirs = [app.home / name for key, name in named_files(app.home) if key in _SECRET_FILES]
    if settings.imap or settings.outbound or settings.forums or settings.monitor.ping_url or not database.is_sqlite:
        theirs.append(app.home / FILE_NAME)
    exposed = [file for file in (*ours, *theirs) if file.is_file() and file.stat().st_mode & 0o077]
    for file in exposed:
        words = f"Other users of this computer may read {file.name}. Run: chmod 600 {shlex.quote(str(file))}"
        yield Finding("FAULT" if file in ours else "note", "permissions", words)
    if not exposed:
        yield Finding("ok", "permissions", "Only their owner can read the database and the secrets.")


def _font(app: App) -> Iterator[Finding]:
    if font := app.settings.font:
        from digests.pictures.lettering import find_font  # matplotlib takes half a second to load

        if find_font(font):
            yield Finding("ok", "font", font)
        else:
            yield Finding("FAULT", "font", f"{font} is not a usable font. Set font to a .ttf or .otf file.")


def _signing_key(app: App) -> Iterator[Finding]:
    settings, dkim = app.settings, app.settings.dkim
    if dkim.selector and dkim.private_key_file:
        mail = f"From: {settings.address}\r\n\r\n".encode()
        try:
            sign(
                mail,
                domain=settings.domain,
                selector=dkim.selector,
                private_key=Path(dkim.private_key_file).read_bytes(),
            )
        except (OSError, ValueError, UserError) as error:
            yield Finding("FAULT", "DKIM", f"Cannot sign mail: {error}\nCheck private_key_file under [dkim].")
        else:
            yield Finding("ok", "DKIM", "The key signs mail.")


def _health(app: App) -> Iterator[Finding]:
    faults, now = faults_of(app), app.clock()
    with app.database.reading() as connection:
        grace_until, items = home.read(connection).grace_until, queue.stuck(connection, now)
    for fault in faults:
        if fault == NEVER_RUN:  # the guide has the doctor come first
            yield fault._replace(verdict="note")
        elif fault.topic not in ("database", "forum"):  # which get a closer look
            yield fault
    topics = {fault.topic for fault in faults}
    if "service" not in topics:
        yield Finding("ok", "service", "`serve` or `tick` has run lately.")
    if grace_until and now < grace_until:
        yield Finding("note", "deadlines", f"After an outage, they wait until {grace_until:%F %R %Z}.")
    if not items:
        yield Finding("ok", "queue", "Nothing is stuck.")
    elif "queue" not in topics:
        yield Finding("note", "queue", f"{counted(items)}. `fieldpost queue` lists them.")
    if (app.settings.outbound or not app.settings.address) and not app.settings.monitor.ping_url:
        yield Finding("note", "monitor", "If Fieldpost stops, nothing will tell you. Set ping_url under [monitor].")


def _logins(app: App) -> Iterator[Finding]:
    settings = app.settings
    if settings.imap:
        yield _attempt("IMAP", f"{settings.imap.host} lets us read", lambda: check_imap_login(settings, app.home))
    if settings.outbound:
        words = f"{settings.outbound.host} lets us in"
        yield _attempt("SMTP", words, lambda: check_smtp_login(settings, app.home))
    elif settings.address:
        words = f"Mail is only written to {app.home / 'outbox'}. To send it, fill in [outbound] in {FILE_NAME}."
        yield Finding("note", "sending", words)


def _attempt(topic: str, success: str, log_in: Callable[[], None]) -> Finding:
    try:
        log_in()
    except UserError as problem:
        return Finding("FAULT", topic, str(problem))
    return Finding("ok", topic, f"{success}.")
