"""What the pages of all the steps share: the list of steps above them, and one change at a time."""

from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.channels.web.forms import Form, form_route
from gateway.channels.web.pages import page
from gateway.errors import UserError
from gateway.setup.campaign_files import CampaignFile, latest_file
from gateway.setup.session import session_of
from parser.toml_files import FileMistake

_MOST_FORM_BYTES = 4 * 1024 * 1024


def step_page(
    request: Request, step: str, template: str, status: int = 200, campaign: CampaignFile | None = None, /, **facts: Any
) -> Response:
    """The steps lead to `campaign`, or else to the one that was changed last."""
    home = session_of(request).home
    current = campaign or latest_file(home)
    return page(request, f"setup/{template}", status, step=step, campaign=current, home=home, **facts)


def action(path: str, handler: Callable[[Request, Form], Response]) -> Route:
    """Forms take turns, so that a double click cannot write one file from two threads."""

    def in_turn(request: Request, form: Form) -> Response:
        with session_of(request).lock:
            return handler(request, form)

    return form_route(path, in_turn, most_bytes=_MOST_FORM_BYTES)


def explain_failure(request: Request, error: Exception) -> Response:
    """For what no field can mend, such as a settings file that is not TOML, or a folder that cannot be written."""
    words = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else str(error)
    return page(request, "setup/failure.html", 409, words=words)


FAILURES = dict.fromkeys((UserError, FileMistake, OSError), explain_failure)
