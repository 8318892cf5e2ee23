"""Opening a home, with the channels that it has."""

from functools import partial
from pathlib import Path

from gateway.app import App, Clock, real_time
from gateway.channels.mail.outgoing.channel import MailChannel
from gateway.errors import NotARehearsal
from gateway.identity import MAIL
from gateway.settings.loader import load_settings
from gateway.storage import home as home_row
from gateway.storage import marker
from gateway.storage.database import Database
from gateway.storage.schema import bring_up_to_date
from templates.wording import Wording


def open_app(home: Path, clock: Clock = real_time) -> App:
    settings = load_settings(home)
    is_rehearsal = clock is not real_time
    if is_rehearsal and (settings.outbound or settings.forums):
        raise NotARehearsal("--now is for rehearsals, and this home sends real mail. Leave it off, or use another.")
    database = Database(settings.database)
    try:
        marker.refuse_if_lost(home, database)
        bring_up_to_date(database, partial(_back_up, home, database))
        with database.reading() as connection:
            secret = home_row.read(connection).secret
        marker.mark(home, database.url)
    except Exception:
        database.close()
        raise
    app = App(home, settings, database, Wording(home / "templates"), secret, clock, is_rehearsal)
    if settings.address:
        app.channels[MAIL] = MailChannel(app)
    if any(forum.orders for forum in settings.forums):
        from gateway.channels.forum.outgoing.channels import forum_channels

        app.channels |= forum_channels(app)
    return app


def _back_up(home: Path, database: Database) -> Path:
    from gateway.storage.backups import backups_folder, dated, write_backup  # needed only after an upgrade

    return write_backup(home, database, dated(backups_folder(home), "before-upgrade", ".zip"))
