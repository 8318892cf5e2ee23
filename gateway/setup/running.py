"""The last step: keeping Fieldpost running."""

import shlex
import subprocess
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.admin.findings import Finding
from gateway.app import real_time
from gateway.channels.web.forms import Form
from gateway.channels.web.pages import page, redirect
from gateway.setup.fields import Field
from gateway.setup.file_form import FileForm
from gateway.setup.services import Command
from gateway.setup.session import Session, say, session_of
from gateway.setup.settings_file import (
    has_secret,
    has_settings,
    mistakes_in_settings,
    open_settings,
    save_settings,
    set_secret,
    variables_needed,
)
from gateway.setup.steps import action, step_page
from gateway.setup.tasks import Report, Task
from gateway.storage import home

_START_SECONDS = 30
_LOOK_SECONDS = 0.25
_LATELY = timedelta(minutes=2)
_PING = ("monitor", "ping_url")


def _form(request: Request) -> FileForm:
    file = open_settings(session_of(request).home)
    return FileForm(request, file, [Field(_PING, "secret")], has_password=has_secret(file, _PING))


def _facts(session: Session) -> dict[str, Any]:
    join = subprocess.list2cmdline if session.computer.platform == "win32" else shlex.join
    by_hand = join(["fieldpost", "--home", str(session.home), "serve"])
    return {"service": session.computer.service_for(session.home), "by_hand": by_hand}


def is_serving(session: Session) -> bool:
    return has_settings(session.home) and _has_served_since(session, real_time() - _LATELY)


def _show(request: Request, form: FileForm | None = None) -> Response:
    session, status = session_of(request), 400 if form else 200
    if not has_settings(session.home):
        return redirect(request, "mailbox")
    form = form or _form(request)
    facts = {"form": form, "variables": variables_needed(form.file)} | _facts(session)
    return step_page(request, "running", "running.html", status, **facts)


def _start(request: Request, sent: Form) -> Response:
    session, form = session_of(request), _form(request)
    form.take(sent)
    if ping_url := form.typed["monitor-ping_url"]:
        set_secret(form.file, _PING, ping_url)
    mistakes = mistakes_in_settings(form.file, session.home)
    form.place(one._replace(path=_PING) if one.key == "monitor" else one for one in mistakes)
    if mistakes:
        return _show(request, form)
    if ping_url:
        save_settings(session, form.file)
    if not ((task := session.tasks.get("running")) and task.is_running):
        session.tasks["running"] = Task(lambda report: _install(request, report), "service")
    return redirect(request, "running/started")


def _install(request: Request, report: Report) -> None:
    session = session_of(request)
    service = session.computer.service_for(session.home)
    service.write()
    report(Finding("ok", say(request, "service_file"), str(service.path)))
    began = real_time()
    if not _run(request, service.start, report):
        return
    patience = time.monotonic() + _START_SECONDS
    while not (is_up := _has_served_since(session, began)) and time.monotonic() < patience:
        time.sleep(_LOOK_SECONDS)
    words = say(request, "is_serving" if is_up else "is_not_serving", service=service)
    report(Finding("ok" if is_up else "FAULT", "Fieldpost", words))


def _run(request: Request, commands: Sequence[Command], report: Report) -> bool:
    for words, failure in commands:
        why = session_of(request).computer.run(words)
        if why and failure == "fault":
            report(Finding("FAULT", " ".join(words), why))
            return False
        if why and failure == "note":
            report(Finding("note", words[0], say(request, "no_linger", why=why)))
    return True


def _has_served_since(session: Session, moment: datetime) -> bool:
    with session.app() as app, app.database.reading() as connection:
        served = home.read(connection).served
    return served is not None and served >= moment


def _started(request: Request) -> Response:
    session = session_of(request)
    if (task := session.tasks.get("running")) is None:
        return redirect(request, "running")
    return step_page(request, "running", "running_started.html", **_facts(session) | task.progress())


def _stop(request: Request, _: Form) -> Response:
    session = session_of(request)
    service = session.computer.service_for(session.home)
    findings: list[Finding] = []
    _run(request, service.stop, findings.append)
    service.path.unlink(missing_ok=True)
    facts = {"findings": findings, "is_running": False, "faults": len(findings)}
    return step_page(request, "running", "running_stopped.html", **_facts(session) | facts)


def _finish(request: Request, _: Form) -> Response:
    session = session_of(request)
    session.finished.set()
    return page(request, "setup/finished.html", is_serving=is_serving(session), **_facts(session))


ROUTES = [
    Route("/running", _show),
    action("/running", _start),
    Route("/running/started", _started),
    action("/running/stop", _stop),
    action("/finish", _finish),
]
