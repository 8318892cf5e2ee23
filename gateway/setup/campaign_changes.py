"""Making a created campaign and its file agree, in either direction."""

from contextlib import suppress
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from engine.core.days import ONE_DAY
from engine.core.setup import KeyPath, Setup
from engine.core.state import AnyCampaign
from gateway.app import App
from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.orders.backgrounds import with_background_beside
from gateway.service.host_files import update_from_file
from gateway.service.rounds import send_everything, take_earlier_mail
from gateway.setup.campaign_files import CampaignFile, created_from, file_of, free_path
from gateway.setup.campaign_text import version_of
from gateway.setup.session import Session, session_of
from gateway.setup.steps import action, step_page
from gateway.storage import campaigns, people
from gateway.toml_edits.file import TomlFile
from parser.toml_files import FileMistake


def differs(session: Session, file: CampaignFile) -> bool:
    """Whether a sound file says something other than the campaign that was created from it."""
    try:
        with session.app() as app:
            return bool(update_from_file(app, file.path, preview=True).keys)
    except FileMistake:
        return not file.mistakes()


def _show(request: Request, *, is_stale: bool = False) -> Response:
    session, file = session_of(request), file_of(request)
    if created_from(session, file) is None:
        return redirect(request, file.url)
    update, mistakes = None, []
    try:
        with session.app() as app:
            update = update_from_file(app, file.path, preview=True)
    except FileMistake as found:
        mistakes = found.mistakes
    facts = {"update": update, "mistakes": mistakes, "version": version_of(file), "is_stale": is_stale}
    return step_page(request, "campaign", "changes.html", 409 if is_stale else 200, file, **facts)


def _apply(request: Request, form: Form) -> Response:
    session, file = session_of(request), file_of(request)
    if form.get("version") != version_of(file):
        return _show(request, is_stale=True)
    if differs(session, file):
        with session.app() as app:
            take_earlier_mail(app)
            update_from_file(app, file.path, preview=False)
            send_everything(app)
    return redirect(request, f"{file.url}/changes")


def _copy_back(request: Request, _: Form) -> Response:
    """Orders such as `set` change a campaign and not its file."""
    session, file = session_of(request), file_of(request)
    if created := created_from(session, file):
        _write(session, file, file.read(), created)
    return redirect(request, file.url)


def _write_missing_file(request: Request, form: Form) -> Response:
    """For a campaign that was created by mail, or from a file somewhere else."""
    session = session_of(request)
    with session.app() as app, app.database.reading() as connection:
        row, created = campaigns.load(connection, campaigns.named(connection, form.get("slug")).id)
    file = CampaignFile(free_path(session.home, row.slug))
    _write(session, file, None, created)
    return redirect(request, file.url)


def _write(session: Session, file: CampaignFile, before: Setup | None, created: AnyCampaign) -> None:
    with session.app() as app, app.database.reading() as connection:
        named = {
            key: tuple(people.address_of(connection, person) for person in getattr(created.setup, key))
            for key in ("referees", "invited")
        }
        setup = replace(created.setup, background=_picture_name(app, file, before, created.setup), **named)
    toml = TomlFile.open(file.path)
    _set_differences(toml, (), _as_table(before) if before else {}, _as_table(setup))
    toml.save(file.path)


def _picture_name(app: App, file: CampaignFile, old: Setup | None, now: Setup) -> str | None:
    """The name for the file to give. Unless it has the campaign's picture already, the stored copy will do."""
    with suppress(FileMistake):
        if old and with_background_beside(old, file.path, now, app.settings.limits).setup.background == now.background:
            return old.background
    return now.background


def _set_differences(file: TomlFile, path: KeyPath, old: Any, new: Any) -> None:
    if isinstance(old, dict) and isinstance(new, dict) and (file.get(path) is not None or not path):
        for key in new | old:
            _set_differences(file, (*path, key), old.get(key), new.get(key))
    elif old != new:
        file.set(path, new)


def _as_table(setup: Setup) -> dict[str, Any]:
    table: dict[str, Any] = msgspec.to_builtins(setup)
    for key in ("starts", "ends"):
        moment: datetime | None = getattr(setup, key)
        if moment is not None:
            table[key] = local = moment.astimezone(ZoneInfo(setup.timezone)).replace(tzinfo=None)
            if local.time() == time():  # C9
                table[key] = local.date() - ONE_DAY if key == "ends" else local.date()
    return {key: value for key, value in table.items() if value not in (None, "", (), {})}


ROUTES = [
    Route("/campaigns/{file}/changes", _show),
    action("/campaigns/{file}/changes", _apply),
    action("/campaigns/{file}/copy-back", _copy_back),
    action("/missing-file", _write_missing_file),
]
