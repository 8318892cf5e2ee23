"""Choosing a rule set and a starter, which writes a campaign's file."""

from functools import cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect, revalidated
from gateway.channels.web.problems import Problem
from gateway.setup.campaign_fields import REFEREES
from gateway.setup.campaign_files import CampaignFile, campaign_files, created_rows, free_path, free_slug, latest_file
from gateway.setup.fields import Field
from gateway.setup.file_form import FileForm
from gateway.setup.maps import drawn
from gateway.setup.session import session_of
from gateway.setup.steps import action, step_page
from gateway.starters.files import SHIPPED, USUAL_PLAYERS, starter_text
from gateway.toml_edits.file import TomlFile
from parser.campaigns import read_campaign
from parser.time_zones import zone_named

_STARTERS = tuple(name for names in SHIPPED.values() for name in names)
_PLAYERS = tuple(str(players) for players in range(2, 13))


def _form(request: Request) -> FileForm:
    fields = [
        Field(("name",), is_required=True),
        REFEREES,
        Field(("starter",), "choice", _STARTERS[0], _STARTERS),
        Field(("players",), "choice", USUAL_PLAYERS, _PLAYERS),
    ]
    return FileForm(request, TomlFile(), fields, is_campaign=True)


def _show(request: Request, form: FileForm | None = None) -> Response:
    return step_page(
        request, "new", "starters.html", 400 if form else 200, form=form or _form(request), shipped=SHIPPED
    )


def _latest_or_new(request: Request) -> Response:
    session = session_of(request)
    if latest := latest_file(session.home):
        return redirect(request, latest.url)
    return redirect(request, "" if created_rows(session) else "new")


def _write(request: Request, sent: Form) -> Response:
    session, form = session_of(request), _form(request)
    form.take(sent)
    if form.typed["starter"] not in _STARTERS or form.typed["players"] not in _PLAYERS:
        raise Problem(400, "unreadable_form")
    if same := [file for file in campaign_files(session.home) if file.name == form.typed["name"]]:
        form.refuse("name", "name_in_use", file=same[0].path.name)
    slug = free_slug(session, form.typed["name"])
    text = starter_text(form.typed["starter"], players=int(form.typed["players"]))
    form.file = TomlFile(text.replace(f'"join {form.typed["starter"]} as', f'"join {slug} as').encode())
    form.write(("name", "referees"))
    form.file.set("slug", slug)
    if zone_named(sent.get("timezone")):  # the browser's own
        form.file.set("timezone", sent.get("timezone"))
    campaign = CampaignFile(free_path(session.home, slug))
    form.place(campaign.mistakes(form.file.content))
    if form.errors:
        return _show(request, form)
    form.file.save(campaign.path)
    return redirect(request, campaign.url)


def _picture(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _STARTERS:
        raise Problem(404, "not_found")
    return revalidated(request, _map_of(name), "image/png")


@cache
def _map_of(starter: str) -> bytes:
    return drawn(read_campaign(starter_text(starter).encode(), starter))


ROUTES = [
    Route("/campaigns", _latest_or_new),
    Route("/new", _show),
    action("/new", _write),
    Route("/new/{name}.png", _picture),
]
