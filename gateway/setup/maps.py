"""The step that shows a campaign's map as digests will draw it."""

import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from engine.core.setup import Setup
from engine.rulesets import RULE_SETS
from gateway.channels.web.pages import redirect, revalidated
from gateway.channels.web.problems import Problem
from gateway.orders.backgrounds import read_with_background
from gateway.publishing.files import preview_map
from gateway.setup.campaign_files import created_from, file_of
from gateway.setup.session import session_of
from gateway.setup.settings_file import limits_of
from gateway.setup.steps import step_page
from gateway.storage import editions
from parser.toml_files import FileMistake

_drawing = threading.Lock()  # matplotlib is not safe on two threads


def drawn(setup: Setup, backgrounds: Mapping[str, bytes] | None = None) -> bytes:
    with _drawing, tempfile.TemporaryDirectory() as folder:
        picture = preview_map(setup, Path(folder) / "map.png", None, backgrounds)
        if picture is None:
            raise Problem(404, "not_found")
        return picture.read_bytes()


def _show(request: Request) -> Response:
    file = file_of(request)
    if not file.has_map:
        return redirect(request, f"{file.url}/forum")
    created, places, mistakes = created_from(session_of(request), file), None, []
    try:
        setup = read_with_background(file.path, created.setup if created else None, limits_of(file.path.parent)).setup
        places = RULE_SETS[setup.rules].capacity(setup)
    except FileMistake as found:
        mistakes = found.mistakes
    facts = {"mistakes": mistakes, "places": places, "is_created": bool(created)}
    return step_page(request, "map", "map_step.html", 200, file, **facts)


def _picture(request: Request) -> Response:
    session, file = session_of(request), file_of(request)
    created = created_from(session, file)
    setup, copies = read_with_background(file.path, created.setup if created else None, limits_of(file.path.parent))
    if setup.background and not copies:
        with session.app() as app, app.database.reading() as connection:
            copies = {setup.background: editions.picture(connection, setup.background)}
    return revalidated(request, drawn(setup, copies), "image/png")


ROUTES = [
    Route("/campaigns/{file}/map", _show),
    Route("/campaigns/{file}/map.png", _picture),
]
