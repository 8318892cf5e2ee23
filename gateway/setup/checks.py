"""`doctor`'s checks of the mailbox and the forums, shown as they run."""

import re
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.admin.doctor import examine_home
from gateway.admin.findings import Finding
from gateway.app import App
from gateway.channels.mail.transports.oauth import access_token, authorize
from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.channels.web.problems import Problem
from gateway.errors import UserError
from gateway.setup.session import say, session_of
from gateway.setup.steps import action, step_page
from gateway.setup.tasks import Report, Task

_STEPS = ("mailbox", "forum")
_WAIT_SECONDS = 60
_LATER_TOPICS = ("forums", "service", "monitor")  # the campaign is not created yet, and nothing runs
_ROUTINE = ("database", "permissions", "queue")  # worth a line only if something is wrong
# What the doctor says of files and commands, and the block of notes.txt that says the same of these pages.
_OF_THE_FILE = {
    r"(?:,? and|Then) run `fieldpost login`(?: again)?|Run `fieldpost login`(?: again)?": "log_in_again",
    r"put plus_addressing = false at the top of fieldpost\.toml": "turn_off_plus",
    r"To send it, fill in \[outbound\] in fieldpost\.toml": "add_a_mailbox",
    r"`fieldpost doctor --retry-login`": "check_again",
    r"The host can correct it in the settings": "correct_on_forum_page",
    r"Or give --wait longer": "wait_and_retry",
    r"under \[(?:imap|outbound|oauth)\](?: in fieldpost\.toml)?": "on_mailbox_page",
    r"under \[\[forums\]\](?: in fieldpost\.toml)?": "on_forum_page",
}


def start_checks(request: Request, step: str, *, retries_login: bool = False) -> None:
    session = session_of(request)

    def work(report: Report) -> None:
        with session.app() as app:
            _log_in(app, report)
            for finding in examine_home(app, _WAIT_SECONDS, retries_login=retries_login):
                if finding.topic not in _LATER_TOPICS and not (finding.verdict == "ok" and finding.topic in _ROUTINE):
                    report(finding)

    session.tasks[f"checks/{step}"] = Task(work, "check")


def _log_in(app: App, report: Report) -> None:
    """As `fieldpost login`, if the mailbox needs it."""
    oauth, account = app.settings.oauth, app.settings.imap or app.settings.outbound
    if oauth and account and not account.password:
        try:
            access_token(oauth, app.home)
        except UserError:
            authorize(app.settings, app.home, lambda words: report(Finding("note", "sign in", words.split()[-1])))


def for_these_pages(request: Request, words: str) -> str:
    for pattern, note in _OF_THE_FILE.items():
        words = re.sub(pattern, say(request, note), words)
    return words


def _step_of(request: Request) -> str:
    step: str = request.path_params["step"]
    if step not in _STEPS:
        raise Problem(404, "not_found")
    return step


def _show(request: Request) -> Response:
    session, step = session_of(request), _step_of(request)
    task = session.tasks.get(f"checks/{step}")
    if task is None:
        return redirect(request, "")

    is_served = session.computer.service_for(session.home).is_installed
    return step_page(
        request, step, "checks.html", reword=partial(for_these_pages, request), is_served=is_served, **task.progress()
    )


def _run_again(request: Request, _: Form) -> Response:
    step = _step_of(request)
    task = session_of(request).tasks.get(f"checks/{step}")
    if task is None or not task.is_running:
        start_checks(request, step, retries_login=step == "forum")
    return redirect(request, f"checks/{step}")


ROUTES = [Route("/checks/{step}", _show), action("/checks/{step}", _run_again)]
