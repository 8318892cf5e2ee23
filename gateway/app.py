"""An open home: its settings, database, wording and clock."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from engine.core.dice import Dice, dice_from
from gateway.channels.mail.dkim import TxtLookup, dns_lookup
from gateway.channels.mail.keys import Keyring
from gateway.errors import NotARehearsal
from gateway.settings.loader import load_settings
from gateway.settings.model import Settings
from gateway.storage import home as home_row
from gateway.storage.database import Database
from gateway.storage.schema import bring_up_to_date
from parser.mail.model import MailLimits
from parser.rosters.model import ListLimits
from templates.wording import Wording

Clock = Callable[[], datetime]


def real_time() -> datetime:
    return datetime.now(UTC)


@dataclass
class App:
    home: Path
    settings: Settings
    database: Database
    wording: Wording
    keyring: Keyring
    clock: Clock = real_time
    is_rehearsal: bool = False  # a clock that is set by hand knows no outages
    dice_from: Callable[[str], Dice] = dice_from
    lookup: TxtLookup = dns_lookup
    # Set when this process has stored work of that kind, so that `serve` need not wait for its next look.
    mail_came: threading.Event = field(default_factory=threading.Event)
    messages_wait: threading.Event = field(default_factory=threading.Event)
    jobs_wait: threading.Event = field(default_factory=threading.Event)

    @property
    def mail_limits(self) -> MailLimits:
        limits = self.settings.limits
        return MailLimits(limits.mail_bytes, limits.mime_depth, limits.mime_parts)

    @property
    def list_limits(self) -> ListLimits:
        return ListLimits(unpacked_bytes=self.settings.limits.list_bytes)

    def close(self) -> None:
        self.database.close()


def open_app(home: Path, clock: Clock = real_time) -> App:
    settings = load_settings(home)
    is_rehearsal = clock is not real_time
    if is_rehearsal and (settings.outbound or settings.forums):
        raise NotARehearsal("--now is for rehearsals, and this home sends real mail. Leave it off, or use another.")
    database = Database(settings.database)
    try:
        bring_up_to_date(database, partial(_back_up, home, database))
        with database.reading() as connection:
            keyring = Keyring(home_row.read(connection).secret)
    except Exception:
        database.close()
        raise
    return App(home, settings, database, Wording(home / "templates"), keyring, clock, is_rehearsal)


def _back_up(home: Path, database: Database) -> Path:
    from gateway.storage.backups import backups_folder, dated, write_backup  # needed only after an upgrade

    return write_backup(home, database, dated(backups_folder(home), "before-upgrade", ".zip"))
