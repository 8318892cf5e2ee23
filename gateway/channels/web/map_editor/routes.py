"""The editor's page, and what its scripts ask for: a picture made fit, a spreadsheet read, and the map saved."""

import secrets
from collections import Counter
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from engine.core.names import fold
from gateway.channels.web.forms import Form, Upload, form_route
from gateway.channels.web.map_editor import drafts
from gateway.channels.web.map_editor.drafts import Draft
from gateway.channels.web.map_editor.stores import Change, MapStore, Outcome
from gateway.channels.web.pages import page, path_to
from gateway.channels.web.problems import Problem
from gateway.orders.backgrounds import read_background, why_unusable
from gateway.settings.model import Limits
from parser.map_tables import Traits
from parser.spreadsheets.grids import MOST_BYTES
from parser.spreadsheets.nodes import read_node_sheet
from parser.toml_files import FileMistake

_MOST_PICTURE_BYTES = 25 * 1024 * 1024
_MOST_DRAFT_BYTES = 2 * 1024 * 1024


def editor_routes(path: str, store: MapStore) -> list[BaseRoute]:
    editor = _Editor(store)
    return [
        Route(path, editor.show),
        Route(f"{path}/picture", editor.kept_picture),
        form_route(
            f"{path}/upload", editor.fit_picture, most_bytes=_MOST_PICTURE_BYTES, most_files=1, admit=store.open
        ),
        form_route(f"{path}/sheet", editor.read_sheet, most_bytes=MOST_BYTES, most_files=1, admit=store.open),
        form_route(f"{path}/save", editor.save, most_bytes=_MOST_DRAFT_BYTES, most_files=1, admit=store.open),
    ]


@dataclass(frozen=True)
class _Editor:
    store: MapStore

    def show(self, request: Request) -> Response:
        opened = self.store.open(request)
        tables = opened.tables()
        given = {
            "draft": drafts.draft_of(tables, opened.picture),
            "version": opened.version,
            "once": secrets.token_hex(8),
            "armies": max(2, opened.armies),
            "mostHexes": drafts.MOST_HEXES,
            "colours": opened.theme.armies,
            "words": request.app.state.wording.phrasebook("map_editor/editor_words"),
        }
        return page(
            request,
            "map_editor/map_editor.html",
            theme=opened.theme,
            opened=opened,
            given=msgspec.json.encode(given).decode(),
            broken_links=drafts.broken_links(tables.nodes),
            lost_picture=tables.background if opened.picture is None else None,
        )

    def kept_picture(self, request: Request) -> Response:
        picture = self.store.open(request).picture
        if picture is None:
            raise Problem(404, "not_found")
        return Response(picture, media_type="image/jpeg")

    def fit_picture(self, request: Request, form: Form) -> Response:
        """The page shows it as the digests will, and sends it back when the map is saved."""
        return Response(_picture_in(form, self.store.open(request).limits), media_type="image/jpeg")

    def read_sheet(self, request: Request, form: Form) -> Response:
        opened, upload = self.store.open(request), _upload_in(form)
        try:
            sheet = read_node_sheet(upload.content, upload.name, opened.tables().kinds, opened.limits.name_length)
        except FileMistake as mistake:
            raise Problem(422, "file_unusable", why=str(mistake)) from None
        nodes, links = drafts.node_draft(sheet.nodes, opened.picture)
        kinds = drafts.kinds_of(dict.fromkeys(sheet.new_kinds, Traits()), is_new=True)
        return _json(
            {
                "draft": Draft(nodes, links, kinds),
                "hasPositions": any(node.position for node in sheet.nodes),
                "mistakes": [f"{mistake.key}: {mistake.problem}" for mistake in sheet.mistakes],
            }
        )

    async def save(self, request: Request, form: Form) -> Response:
        outcome = await run_in_threadpool(self._save, request, form)
        outcome = outcome if isinstance(outcome, Outcome) else await outcome
        return _json(Outcome(outcome.next and path_to(request, outcome.next), outcome.refusal))

    def _save(self, request: Request, form: Form) -> Outcome | Awaitable[Outcome]:
        opened = self.store.open(request)
        draft = _draft_in(form, opened.rules)
        picture = _picture_in(form, opened.limits) if draft.picture not in (None, "kept") else None
        return self.store.save(request, Change(draft, picture, form.get("version"), form.get("once")))


def _draft_in(form: Form, rules: str) -> Draft:
    try:
        draft = msgspec.json.decode(form.get("draft"), type=Draft)
    except msgspec.MsgspecError:
        raise Problem(400, "unreadable_form") from None
    if len({node.id for node in draft.nodes}) < len(draft.nodes) or (draft.board is None) != (rules == "node"):
        raise Problem(400, "unreadable_form")
    names = Counter(fold(node.name) for node in draft.nodes)
    if names[""] or max(names.values(), default=0) > 1:  # links are written by name, and would be lost
        raise Problem(422, "names_alike")
    return draft


def _upload_in(form: Form) -> Upload:
    if not form.uploads("file"):
        raise Problem(422, "file_empty")
    return form.uploads("file")[0]


def _picture_in(form: Form, limits: Limits) -> bytes:
    upload = _upload_in(form)
    picture = read_background(upload.name, upload.content, limits)
    if not picture.photo:
        raise Problem(422, "file_unusable", why=why_unusable(picture, limits))
    return picture.photo


def _json(answer: Any) -> Response:
    return Response(msgspec.json.encode(answer), media_type="application/json")
