"""The map editor, on a campaign's file."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from starlette.requests import Request

from digests.pictures.style import THEMES
from gateway.channels.web.map_editor.routes import editor_routes
from gateway.channels.web.map_editor.stores import Change, OpenMap, Outcome
from gateway.orders.backgrounds import picture_beside
from gateway.private_files import write_private
from gateway.settings.model import Limits
from gateway.setup.campaign_files import CampaignFile, created_from, file_of
from gateway.setup.session import Session, session_of
from gateway.storage import editions
from gateway.toml_edits.file import TomlFile
from parser.toml_files import FileMistake


class _FileStore:
    def open(self, request: Request) -> OpenMap:
        campaign = file_of(request)
        file = TomlFile.open(campaign.path)
        invited = file.get("invited")
        return OpenMap(
            file=file,
            rules=str(file.get("rules")),
            name=campaign.name,
            theme=THEMES["parchment" if file.get("theme") == "parchment" else "scifi"],
            armies=len(invited) if isinstance(invited, list) else 0,
            picture=_picture_of(session_of(request), campaign),
            limits=Limits(),
            back=f"{campaign.url}/map",
        )

    def save(self, request: Request, change: Change) -> Outcome:
        """An unfinished map is saved too. The page that follows lists what is wrong with it."""
        path = file_of(request).path
        with session_of(request).lock:
            opened = self.open(request)
            change.write_into(opened)
            if change.new_picture:
                opened.file.set("background", _write_beside(path, change.new_picture).name)
            opened.file.save(path)
        return Outcome(next=opened.back)


def _picture_of(session: Session, campaign: CampaignFile) -> bytes | None:
    """From the file's folder, or else the copy that its campaign has."""
    name = campaign.table.get("background")
    if not name or not isinstance(name, str):
        return None
    with suppress(FileMistake):
        if picture := picture_beside(campaign.path, name, Limits()):
            return picture.photo or None
    created = created_from(session, campaign)
    if created is None or created.setup.background is None:
        return None
    with session.app() as app, app.database.reading() as connection:
        return editions.picture(connection, created.setup.background)


def _write_beside(campaign: Path, picture: bytes) -> Path:
    """It takes the place of no other file."""
    paths = (campaign.with_name(f"{campaign.stem}-background{f'-{n}' if n > 1 else ''}.jpg") for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == picture)
    write_private(path, picture, path.parent)
    return path


ROUTES = editor_routes("/campaigns/{file}/map/edit", _FileStore())
