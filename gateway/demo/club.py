"""A running gateway on a clock that the demo winds, with a mail client for its players."""

import email
import email.policy
import smtplib
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import formataddr, make_msgid
from pathlib import Path
from typing import Any

from engine.core.public import public_state
from engine.rulesets import rules_of
from gateway.demo.players import NAMES
from gateway.errors import UserError
from gateway.service.deadlines import fire_due
from gateway.service.server import Service
from gateway.service.startup import open_app
from gateway.storage import campaigns, holds
from gateway.storage.leases import has_work

_PATIENCE_SECONDS = 60


class DemoClub:
    def __init__(self, home: Path, opening: datetime) -> None:
        self.now = opening
        self.app = open_app(home, lambda: self.now)
        self.transcript: list[EmailMessage] = []
        self._seen: set[Path] = set()
        self._service = Service(self.app)
        self._thread = threading.Thread(target=self._service.run, daemon=True)
        self._thread.start()
        self._wait_until(self._service.listening.is_set)
        self._smtp = smtplib.SMTP("127.0.0.1", self._service.port or 0, local_hostname="players.example")

    def close(self) -> None:
        self._smtp.close()
        self._service.stop()
        self._thread.join()
        self.app.close()

    def state(self, slug: str) -> dict[str, Any]:
        with self.app.database.reading() as connection:
            _, campaign = campaigns.load(connection, campaigns.named(connection, slug).id)
        return public_state(rules_of(campaign), campaign)

    def write(self, sender: str, text: str, answering: EmailMessage | None = None) -> None:
        """Send a mail, and wait until all that it leads to has gone out."""
        mail = EmailMessage()
        mail["From"] = formataddr((NAMES.get(sender), sender))
        mail["Message-ID"] = make_msgid(domain="players.example")
        if answering is None:
            mail["To"], mail["Subject"] = self.app.settings.address, "My orders"
        else:
            mail["To"] = answering["Reply-To"].addresses[0].addr_spec
            mail["Subject"] = "Re: " + answering["Subject"].removeprefix("Re: ")
        mail.set_content(text)
        self._smtp.send_message(mail)
        self.transcript.append(mail)
        self.now += timedelta(minutes=1)
        self.settle()

    def reply(self, sender: str, text: str, about: str = "") -> None:
        """Answer their latest mail with a key and these words in its subject. Say yes to any question about it."""
        self.write(sender, text, self._latest(sender, about))
        with self.app.database.reading() as connection:
            is_asked = any(hold.is_question for hold in holds.find(connection, person=sender))
        if is_asked:
            self.write(sender, "Yes please", self._latest(sender))

    def _latest(self, sender: str, about: str = "") -> EmailMessage:
        theirs = (mail for mail in reversed(self.transcript) if mail["To"] == sender and "List-Id" not in mail)
        latest: EmailMessage = next(mail for mail in theirs if about in mail["Subject"])
        return latest

    def pass_days(self, days: int) -> None:
        self.now += timedelta(days=days, hours=1)  # a deadline waits for the full hour
        fire_due(self.app)
        self.settle()

    def settle(self) -> None:
        def is_idle() -> bool:
            with self.app.database.reading() as connection:
                return not has_work(connection)

        self._wait_until(is_idle)
        for path in sorted(set((self.app.home / "outbox" / "new").glob("*")) - self._seen):
            self._seen.add(path)
            self.transcript.append(email.message_from_bytes(path.read_bytes(), policy=email.policy.default))

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        patience = time.monotonic() + _PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > patience or not self._thread.is_alive():
                raise UserError("The demo's gateway has stopped answering. The lines above say why.")
            time.sleep(0.004)
