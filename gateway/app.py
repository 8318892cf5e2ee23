"""An open home: its settings, database, wording, clock and channels."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from engine.core.dice import Dice, dice_from
from gateway.dns_records import TxtLookup, dns_lookup
from gateway.messages import Channel
from gateway.settings.model import Settings
from gateway.storage.database import Database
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
    secret: bytes  # with which channels sign what they must recognise later
    clock: Clock = real_time
    is_rehearsal: bool = False  # a clock that is set by hand knows no outages
    draws_maps: bool = True  # for the mails that show one unasked
    dice_from: Callable[[str], Dice] = dice_from
    lookup: TxtLookup = dns_lookup
    stand_in_forum: Any = None  # the demo's back end, in place of any that the settings name
    channels: dict[str, Channel] = field(default_factory=dict)  # by the name that identities have for them
    # Set when this process has stored work of that kind, so that `serve` need not wait for its next look.
    mail_came: threading.Event = field(default_factory=threading.Event)
    messages_wait: threading.Event = field(default_factory=threading.Event)
    jobs_wait: threading.Event = field(default_factory=threading.Event)

    @property
    def mail_limits(self) -> MailLimits:
        limits = self.settings.limits
        return MailLimits(limits.mail_bytes, limits.mime_depth, limits.mime_parts, limits.text_bytes)

    @property
    def list_limits(self) -> ListLimits:
        return ListLimits(unpacked_bytes=self.settings.limits.list_bytes)

    def close(self) -> None:
        self.database.close()
