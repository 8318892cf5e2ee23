"""What an application gives the editor: a way to open a map, and a way to save it."""

import hashlib
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Protocol

from msgspec import Struct
from starlette.requests import Request

from digests.pictures.style import Theme
from digests.scenes import has_map
from gateway.channels.web.map_editor.changes import write_draft
from gateway.channels.web.map_editor.drafts import Draft
from gateway.channels.web.problems import Problem
from gateway.settings.model import Limits
from gateway.toml_edits.file import TomlFile
from parser.map_tables import MAP_KEYS, MapTables, read_map_tables
from parser.toml_files import FileMistake


@dataclass(frozen=True, kw_only=True)
class OpenMap:
    file: TomlFile  # a campaign file, or its map alone
    rules: str
    name: str  # the campaign's
    theme: Theme
    armies: int  # that each need a start
    picture: bytes | None  # its background, as a JPEG
    limits: Limits
    back: str  # the path of the page that leads here
    saves_by_order: bool = False

    @property
    def version(self) -> str:
        return hashlib.sha256(repr([self.file.get(key) for key in MAP_KEYS]).encode()).hexdigest()[:20]

    def tables(self) -> MapTables:
        if not has_map(self.rules):
            raise Problem(404, "no_map")
        try:
            return read_map_tables(self.file.values, self.rules, "")
        except FileMistake as mistake:
            raise Problem(409, "map_unreadable", mistakes=str(mistake)) from None


@dataclass(frozen=True)
class Change:
    draft: Draft
    new_picture: bytes | None  # a JPEG, for the store to keep and to name in the file
    version: str  # of the map that the page was opened with
    once: str  # the same for all that one page sends

    def write_into(self, opened: OpenMap) -> None:
        if self.version != opened.version:
            raise Problem(409, "map_changed")
        write_draft(opened.file, opened.tables(), self.draft)
        if self.draft.picture is None:
            opened.file.remove("background")


class Outcome(Struct):
    """The path to go on to; or else why it was not saved, while the editor stays open."""

    next: str | None = None
    refusal: str = ""


class MapStore(Protocol):
    def open(self, request: Request) -> OpenMap:
        """Raises a Problem for whoever may not edit it."""

    def save(self, request: Request, change: Change) -> Outcome | Awaitable[Outcome]:
        """It is called on a thread."""
