"""The dated backup that `serve` and `tick` keep of each day."""

import logging
import os
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from gateway.app import App
from gateway.channels.mail.transports.faults import summary
from gateway.errors import UserError
from gateway.storage.backups import backups_folder, holds_campaigns, write_backup
from gateway.storage.scratch import clear_leftovers
from gateway.storage.soundness import has_campaigns

log = logging.getLogger(__name__)

_DAILY = "daily-????-??-??.zip"
_FAILURE_FILE = ".daily-failed"  # it says why, and its age says when to try again
_RETRY_SECONDS = 3600


def keep_daily_backup(app: App) -> None:
    """It goes by the real date even under --now, so that a rehearsed month pushes out no real backup."""
    clear_leftovers(app.home)
    today = app.home / "backups" / f"daily-{datetime.now(UTC):%F}.zip"
    failure = today.with_name(_FAILURE_FILE)
    if not app.settings.retention.daily_backups or today.exists() or _is_recent(failure):
        return
    try:
        write_backup(app.home, app.database, backups_folder(app.home) / today.name)
        forget_backup_failure(app.home)
        _prune(app, today)
    except Exception as error:  # the game goes on, and `health` tells the host
        why = str(error) if isinstance(error, UserError) else summary(error)
        try:
            failure.write_text(why, encoding="utf-8")
        except OSError:
            log.error("The daily backup failed: %s", why)


def backup_failure(app: App) -> str | None:
    """Why the latest daily backup failed, if it did."""
    folder = app.home / "backups"
    if not app.settings.retention.daily_backups or not folder.exists():
        return None
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):  # so it can hold no word of a failure either
        return f"{folder} is not a folder that Fieldpost can write to."
    with suppress(FileNotFoundError):
        return (folder / _FAILURE_FILE).read_text(encoding="utf-8") or "The disk may be full."
    return None


def forget_backup_failure(home: Path) -> None:
    """Its cause is gone, so the next try need not wait."""
    with suppress(OSError):
        (home / "backups" / _FAILURE_FILE).unlink()


def _is_recent(path: Path) -> bool:
    return path.exists() and abs(time.time() - path.stat().st_mtime) < _RETRY_SECONDS


def _prune(app: App, today: Path) -> None:
    """By number, not by age, so that neither a long outage nor a wrong clock empties the folder."""
    newest_first = sorted(today.parent.glob(_DAILY), key=lambda path: (path <= today, path), reverse=True)
    with app.database.reading() as connection:
        is_in_use = has_campaigns(connection)
    for old in newest_first[app.settings.retention.daily_backups :]:
        if is_in_use or not holds_campaigns(old):
            old.unlink(missing_ok=True)
