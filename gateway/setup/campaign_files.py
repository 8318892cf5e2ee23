"""The campaign files in a home, and the campaigns that have been created from them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.requests import Request

from engine.core.names import fold
from engine.core.setup import Setup
from engine.core.state import AnyCampaign
from gateway.channels.web.problems import Problem
from gateway.settings.model import FILE_NAME
from gateway.setup.session import Session, session_of
from gateway.setup.settings_file import has_settings, limits_of
from gateway.storage import campaigns
from gateway.storage.campaigns import CampaignRow
from parser.campaigns import read_campaign
from parser.decoding import decode_text
from parser.toml_files import FileMistake, Mistake, read_past_mistakes

_LOOKS_LIKE_ONE = re.compile(r"(?m)^\s*(slug|rules|referees)\s*=")
_SMALL_WORDS = {"the", "a", "an", "of", "for", "as", "and", "in", "at", "on"}


@dataclass
class CampaignFile:
    path: Path

    @property
    def url(self) -> str:
        return f"campaigns/{quote(self.path.stem, safe='')}"

    @cached_property
    def table(self) -> dict[str, Any]:
        """As much as can be read."""
        with suppress(FileMistake):
            return read_past_mistakes(self.path.read_bytes(), self.path.name)[0]
        return {}

    @property
    def slug(self) -> str:
        return str(self.table.get("slug", ""))

    @property
    def name(self) -> str:
        name = self.table.get("name")
        return name if isinstance(name, str) and name.isprintable() and name.strip() else self.path.name

    @property
    def has_map(self) -> bool:
        return self.table.get("rules") != "tournament"

    def read(self, content: bytes | None = None) -> Setup:
        """The file, or what is about to be saved as it. Raises FileMistake."""
        content = self.path.read_bytes() if content is None else content
        return read_campaign(content, self.path.name, limits_of(self.path.parent).name_length)

    def mistakes(self, content: bytes | None = None) -> list[Mistake]:
        try:
            self.read(content)
        except FileMistake as found:
            return found.mistakes
        return []


def campaign_files(home: Path) -> list[CampaignFile]:
    paths = (path for path in sorted(home.glob("*.toml")) if path.name != FILE_NAME and path.is_file())
    return [CampaignFile(path) for path in paths if _LOOKS_LIKE_ONE.search(decode_text(path.read_bytes()))]


def latest_file(home: Path) -> CampaignFile | None:
    return max(campaign_files(home), key=lambda file: file.path.stat().st_mtime, default=None)


def file_of(request: Request) -> CampaignFile:
    """The one that the address names as {file}. It is looked for in the list, so no address reaches another file."""
    for file in campaign_files(session_of(request).home):
        if file.path.stem == request.path_params["file"]:
            return file
    raise Problem(404, "not_found")


def created_rows(session: Session) -> list[CampaignRow]:
    if not has_settings(session.home):
        return []
    with session.app() as app, app.database.reading() as connection:
        return campaigns.every(connection)


def created_from(session: Session, file: CampaignFile) -> AnyCampaign | None:
    if not has_settings(session.home):
        return None
    with session.app() as app, app.database.reading() as connection:
        row = campaigns.by_slug(connection, file.slug)
        return campaigns.load(connection, row.id)[1] if row else None


def slugs_in_use(session: Session) -> set[str]:
    return {file.slug for file in campaign_files(session.home)} | {row.slug for row in created_rows(session)}


def free_slug(session: Session, name: str) -> str:
    """The last word that says something, as "ford" for The War for the Ford."""
    words = [word for word in re.findall(r"[a-z0-9]+", fold(name).replace("'", "")) if word not in _SMALL_WORDS]
    stem = next((word for word in reversed(words) if not word.isdigit() and len(word) > 2), "campaign")[:24]
    taken = slugs_in_use(session)
    slugs = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken and f"{slug}.toml" != FILE_NAME)


def free_path(home: Path, slug: str) -> Path:
    paths = (home / f"{slug}{f'-{number}' if number > 1 else ''}.toml" for number in count(1))
    return next(path for path in paths if not path.exists() and path.name != FILE_NAME)
