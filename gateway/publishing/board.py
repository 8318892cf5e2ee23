"""Writing the public board to a folder. Posts point to its pictures, so only one that was removed is deleted."""

import hashlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import msgspec
from msgspec import Struct

from digests.board.campaign import BoardData, Site, campaign_pages, digest_page
from digests.board.front import front_pages
from digests.editions.compiler import compile_edition
from engine.core.events import Honour
from engine.core.ids import PersonId
from engine.core.outputs.contributions import Removal
from engine.core.renaming import in_todays_names
from engine.core.scoring.honours import careers
from gateway.app import App
from gateway.errors import UserError
from gateway.publishing.digests import board_url, picture_cache, post_limits, sources_of
from gateway.publishing.disk import write_file
from gateway.publishing.pictures import timelapse
from gateway.storage import campaigns, editions, people
from gateway.storage.database import PASSING_FAULTS
from gateway.storage.records import public_record

_STAMP_FILE = ".stamp.json"


class Stamp(Struct):
    """What a folder was last written from."""

    look: str = ""  # a hash of the version, the settings and the club's templates
    pictures: int = 0
    campaigns: dict[str, tuple[int, int]] = {}  # each one's last entry and last edition
    names: str = ""  # a hash of people's names, which change with no entry


def publish_board(app: App, out: Path) -> Path:
    """Write all of it that can be written, and give its main page."""
    if faults := _write(app, out, Stamp()):
        raise UserError("\n".join(faults))
    return out / "index.html"


def refresh_board(app: App) -> list[str]:
    """Bring the folder that the settings name up to date, and say why any campaign's pages are not.

    With nothing changed, this reads a few numbers.
    """
    if not app.settings.board.folder:
        return []
    out, written = Path(app.settings.board.folder), Stamp()
    with suppress(OSError, msgspec.DecodeError):
        written = msgspec.json.decode((out / _STAMP_FILE).read_bytes(), type=Stamp)
    return _write(app, out, written)


def _write(app: App, out: Path, written: Stamp) -> list[str]:
    site = Site(app.settings.name, board_url(app), post_limits(app), app.wording)
    with app.database.reading() as connection:
        rows = campaigns.every(connection)
        progress = {row.slug: (row.entry, editions.count(connection, row.id)) for row in rows}
        pictures = editions.picture_names(connection)
        stamp = Stamp(
            _look(app, site),
            len(pictures),
            progress,
            hashlib.sha256(repr(people.every_name(connection)).encode()).hexdigest(),
        )
        if stamp == written:
            return []
        for name in pictures:
            if not (out / "pictures" / name).exists():
                write_file(out / "pictures" / name, editions.picture(connection, name))
        for file in (out / "pictures").glob(f"{editions.SENT}*"):
            if file.name not in pictures:
                file.unlink(missing_ok=True)
        merits = careers(campaigns.all_merits(connection))
    before = written.campaigns if written.look == stamp.look else {}
    states, faults, names = [], [], dict[PersonId, str]()
    for row in rows:
        try:
            with app.database.reading() as connection:
                state = campaigns.load(connection, row.id)[1]
                names |= {
                    state.armies[army].player: name for army, name in people.public_names(connection, state).items()
                }
            if before.get(row.slug) != progress[row.slug] or (state.setup.show_names and written.names != stamp.names):
                _write_campaign(app, site, row.id, out / row.slug, *before.get(row.slug, (0, 0)))
            states.append(state)
        except PASSING_FAULTS:
            raise
        except Exception as error:  # one campaign's fault must not stop the pages of the others
            faults.append(f"The board is written, but for {row.slug}. {_why(error)}")
            del stamp.campaigns[row.slug]  # so that it is tried again
    _write_honours(out / "honours")
    for name, page in front_pages(site.club, states, merits, names, app.wording).items():
        write_file(out / name, page)
    write_file(out / _STAMP_FILE, msgspec.json.encode(stamp))
    return faults


def _why(error: Exception) -> str:
    if isinstance(error, UserError | OSError):
        return str(error)
    return f"Its pages met a fault in Fieldpost ({type(error).__name__})."  # its words may quote a sealed order


def _look(app: App, site: Site) -> str:
    overrides = sorted((str(file), file.stat().st_mtime_ns) for file in (app.home / "templates").rglob("*.*"))
    look = (version("fieldpost"), site.club, site.url, site.post_limits, app.settings.font, overrides)
    return hashlib.sha256(repr(look).encode()).hexdigest()


def _write_campaign(app: App, site: Site, id: int, folder: Path, entries_written: int, editions_written: int) -> None:
    with app.database.reading() as connection:
        row, campaign = campaigns.load(connection, id)
        with campaigns.naming_faults(row.slug):
            issues = editions.every(connection, id)
            records = in_todays_names(campaign, campaigns.records(connection, id))
        today = compile_edition(sources_of(app, connection, row, campaign), app.wording, campaign.clock)
        data = BoardData(campaign, today, issues, records, editions.sent_picture_names(connection))
        if today.secret:
            write_file(folder / "record.json", public_record(connection, row))
    news = (event for record in records if record.number > entries_written for event in record.events)
    if any(issubclass(event.facts_class or object, Removal) for event in news):
        editions_written = 0  # a past digest may have shown it
    cache = picture_cache(app, today.theme)
    if today.scene:
        write_file(folder / "map.png", cache.png(today.scene))
    if data.has_timelapse and editions_written < len(data.issues):
        write_file(folder / "timelapse.gif", timelapse(data.issues, cache))
    for issue in data.issues[editions_written:]:
        write_file(folder / f"digest-{issue.edition.number}.html", digest_page(site, issue))
    for name, page in campaign_pages(site, data).items():
        write_file(folder / name, page)


def _write_honours(folder: Path) -> None:
    for honour in get_args(Honour):
        if not (folder / f"{honour}.png").exists():
            from digests.pictures.drawing import draw_honour  # matplotlib takes half a second to load

            write_file(folder / f"{honour}.png", draw_honour(honour))
