"""An outage costs no one a battle."""

import logging
from datetime import datetime, timedelta

from engine import steps
from gateway.desk.sitting import Ledger, Sitting, sitting_of
from gateway.office import Office
from gateway.storage import campaigns, home
from gateway.storage.home import HomeRow

log = logging.getLogger(__name__)

OUTAGE = timedelta(hours=1)
GRACE = timedelta(hours=4)  # senders' servers hold mail while we are down, and take about this long to try again
JUMP = timedelta(days=7)
_HEARTBEAT = timedelta(minutes=1)


def keep_watch(office: Office, *, serving: bool = False) -> None:
    """Notice how long it is since we last ran. It must come before any mail or deadline."""
    if office.is_rehearsal:
        return
    with office.database.reading() as connection:
        row = home.read(connection)
    last = row.served if serving else row.heartbeat
    if last is not None and abs(office.clock() - last) < _HEARTBEAT:
        return
    with sitting_of(office) as sitting:
        row = home.read(sitting.connection)
        if row.heartbeat and sitting.now - row.heartbeat > JUMP:
            _halt_campaigns(sitting, row.heartbeat)
        if row.served and sitting.now - row.served >= OUTAGE:
            _begin_grace(sitting, row, row.served)
        home.change(sitting.connection, heartbeat=sitting.now, **({"served": sitting.now} if serving else {}))


def _begin_grace(sitting: Sitting, row: HomeRow, down_since: datetime) -> None:
    if row.down_since and row.grace_until and down_since < row.grace_until:
        down_since = row.down_since  # it went down again before the last grace was over
    home.change(sitting.connection, served=None, down_since=down_since, grace_until=sitting.now + GRACE)
    log.warning("Fieldpost was down from %s. Overdue deadlines wait 4 hours for late mail.", f"{down_since:%F %R %Z}")


def _halt_campaigns(sitting: Sitting, last_seen: datetime) -> None:
    for row in campaigns.every(sitting.connection):
        if row.status in ("running", "closing"):
            ledger = Ledger(sitting, *campaigns.load(sitting.connection, row.id))
            ledger.record(steps.halt(ledger.campaign, ledger.occasion(min(last_seen, row.next_due or last_seen))))
            log.warning("Paused %s: over 7 days have passed since Fieldpost last ran.", row.slug)
