"""The first page of a home that has been set up: what it has, and where to change each part."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.channels.web.pages import redirect
from gateway.setup.campaign_files import campaign_files, created_rows
from gateway.setup.running import is_serving
from gateway.setup.session import session_of
from gateway.setup.settings_file import has_settings, mistakes_in_settings, open_settings
from gateway.setup.steps import step_page


def _show(request: Request) -> Response:
    session = session_of(request)
    if not has_settings(session.home):
        return redirect(request, "mailbox")
    settings, files = open_settings(session.home), campaign_files(session.home)
    mistakes = mistakes_in_settings(settings, session.home)
    rows = {} if mistakes else {row.slug: row for row in created_rows(session)}
    facts = {
        "mistakes": mistakes,
        "address": settings.get("address") if settings.get("outbound") else None,
        "files": [(file, rows.get(file.slug)) for file in files],
        "without_file": [row for slug, row in rows.items() if slug not in {file.slug for file in files}],
        "is_serving": not mistakes and is_serving(session),
        "service": session.computer.service_for(session.home),
    }
    return step_page(request, "", "home.html", **facts)


ROUTES = [Route("/", _show)]
