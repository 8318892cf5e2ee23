"""The board's files by their paths, made from the present state, for a folder or for a live site."""

import hashlib
import hmac
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import get_args

import msgspec
from msgspec import Struct

from digests.board.campaign import campaign_pages
from digests.board.data import BoardData
from digests.board.front import front_pages
from digests.board.pages import Page, Site, SiteLink
from digests.editions.compiler import compile_edition
from engine.core.events import Honour
from engine.core.ids import PersonId
from engine.core.renaming import in_todays_names
from engine.core.scoring.honours import Career, careers
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.publishing.digests import board_url, picture_cache, sources_of
from gateway.publishing.forum_parts import post_limits
from gateway.publishing.joining import channels_of
from gateway.storage import campaigns, editions, people
from gateway.storage.campaigns import CampaignRow, UnreadableCampaign
from gateway.storage.records import public_record
from templates.wording import BUILT_IN

_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".xml": "application/atom+xml",
    ".json": "application/json",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".gif": "image/gif",
}


class BoardFile(Struct, frozen=True):
    content: bytes
    media_type: str


@dataclass(frozen=True)
class Asset:
    """A file that is no page, and is made only when it is wanted."""

    make: Callable[[], bytes]
    source: object = None  # as a page's


Folder = dict[str, Page | Asset]


class BoardFiles:
    """It keeps what it has read of each campaign until that changes. Threads may share it."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._site = Site(app.settings.name, board_url(app), post_limits(app.settings), app.wording)
        self._folders: dict[str, tuple[object, Folder]] = {}
        self._drawing = Lock()

    def get(self, path: str, links: Sequence[SiteLink] = ()) -> BoardFile | None:
        """By a path such as ford/index.html. Raises UnreadableCampaign for a page of a damaged campaign."""
        folder, _, name = path.rpartition("/")
        media_type = _MEDIA_TYPES.get(PurePosixPath(name).suffix)
        if media_type is None or not path.isprintable():
            return None
        if folder == "pictures" and name.endswith((".png", ".jpg")):
            with self._app.database.reading() as connection:
                if picture := editions.pictures_named(connection, {name: name}):
                    return BoardFile(picture[name], media_type)
        file = _HONOURS.get(path) or self._folder(folder).get(name)
        return BoardFile(self.content(file, links), media_type) if file else None

    def content(self, file: Page | Asset, links: Sequence[SiteLink] = ()) -> bytes:
        if isinstance(file, Page):
            return self._site.render(file, links).encode()
        with self._drawing:
            return file.make()

    def top_folder(self, states: Sequence[AnyCampaign], merits: dict[PersonId, Career]) -> Folder:
        with self._app.database.reading() as connection:
            names = {
                state.armies[army].player: name
                for state in states
                for army, name in people.public_names(connection, state).items()
            }
        return {**front_pages(states, merits, names), **_HONOURS}

    def campaign_folder(self, id: int) -> Folder:
        app, folder = self._app, Folder()
        with app.database.reading() as connection:
            row, campaign = campaigns.load(connection, id)
            with campaigns.naming_faults(row.slug):
                issues = editions.every(connection, id)
                records = in_todays_names(campaign, campaigns.records(connection, id))
            today = compile_edition(sources_of(app, connection, row, campaign), app.wording, campaign.clock)
            data = BoardData(campaign, today, issues, records, editions.sent_picture_names(connection))
            if today.secret:
                folder["record.json"] = Asset(partial(bytes, public_record(connection, row)))
        pictures = picture_cache(app, today.theme)
        if today.scene:
            folder["map.png"] = Asset(partial(pictures.png, today.scene))
        if data.has_timelapse:
            frames = [issue.edition.scene for issue in data.standing_issues]
            folder["timelapse.gif"] = Asset(partial(pictures.timelapse, data.standing_issues), (frames, data.emblems))
        return folder | campaign_pages(self._site, data)

    def _folder(self, slug: str) -> Folder:
        with self._app.database.reading() as connection:
            rows = {row.slug: row for row in campaigns.every(connection)}
            if slug and slug not in rows:
                return {}
            entries = (rows[slug].entry, editions.count(connection, rows[slug].id)) if slug else [*rows.values()]
            revision = (entries, people.every_name(connection), campaigns.last_merit(connection), look(self._app))
        kept_for, folder = self._folders.get(slug, (None, {}))
        if kept_for != revision:
            folder = self.campaign_folder(rows[slug].id) if slug else self._readable_top_folder([*rows.values()])
            self._folders[slug] = revision, folder
        return folder

    def _readable_top_folder(self, rows: list[CampaignRow]) -> Folder:
        states = []
        with self._app.database.reading() as connection:
            merits = careers(campaigns.all_merits(connection))
            for row in rows:
                try:
                    states.append(campaigns.load(connection, row.id)[1])
                except UnreadableCampaign:  # it must not hide the others, and its own pages say why
                    continue
        return self.top_folder(states, merits)


def fingerprint(value: object, secret: str = "") -> str:
    """With a secret, it cannot be used to test a guess at what is private in the value."""
    return hmac.new(secret.encode(), msgspec.json.encode(value), hashlib.sha256).hexdigest()[:20]


def look(app: App) -> str:
    """It changes with the version, the settings that the board shows, and the templates."""
    settings = app.settings
    threads = [channels_of(app, forum.campaign.lower()) for forum in settings.forums], bool(settings.address)
    shown = (settings.name, board_url(app), post_limits(app.settings), settings.font, threads)
    return fingerprint((_release(), shown, _changes_to(app.home / "templates")))


@cache
def _release() -> object:
    return version("fieldpost"), _changes_to(BUILT_IN / "common" / "board")


def _changes_to(folder: Path) -> list[tuple[str, int, int]]:
    found = ((file, file.stat()) for file in folder.rglob("*.*") if file.is_file())
    return sorted((file.relative_to(folder).as_posix(), stat.st_size, stat.st_mtime_ns) for file, stat in found)


@cache
def _honour(honour: Honour) -> bytes:
    from digests.pictures.drawing import draw_honour  # matplotlib takes half a second to load

    return draw_honour(honour)


_HONOURS: Folder = {f"honours/{honour}.png": Asset(partial(_honour, honour), honour) for honour in get_args(Honour)}
