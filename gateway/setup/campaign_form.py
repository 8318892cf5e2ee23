"""A campaign's details: who, when, the rules' numbers and the missions."""

from datetime import date
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from engine.core.missions import SHIPPED
from engine.rulesets import RULE_SETS
from gateway.app import real_time
from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.setup.campaign_changes import differs
from gateway.setup.campaign_fields import COMMON_FIELDS, mission_fields, rule_fields
from gateway.setup.campaign_files import CampaignFile, created_from, file_of, slugs_in_use
from gateway.setup.file_form import FileForm
from gateway.setup.forums import follow_slug
from gateway.setup.session import session_of
from gateway.setup.steps import action, step_page
from gateway.toml_edits.file import TomlFile
from parser.time_zones import zone_named, zones_of_places
from parser.toml_files import FileMistake, Mistake

_MOST_MISSIONS = 500


def _open(campaign: CampaignFile) -> TomlFile | None:
    """None if the file is too far from a campaign's for fields to show it."""
    try:
        file = TomlFile.open(campaign.path)
    except FileMistake:
        return None
    missions, rules = file.values.get("missions", []), str(file.get("rules"))
    if rules not in RULE_SETS or not isinstance(missions, list):
        return None
    tables = [*missions, *(file.get(field.path[:-1]) for field in rule_fields(rules))]
    return file if all(isinstance(table, dict | None) for table in tables) else None


def _missions_in(file: TomlFile) -> list[dict[str, Any]]:
    return list(file.get("missions") or msgspec.to_builtins(SHIPPED))


def _form(request: Request, file: TomlFile, missions: int) -> FileForm:
    rules = file.get("rules")
    fields = [*COMMON_FIELDS, *rule_fields(rules)]
    fields += [field for index in range(missions) for field in mission_fields(index)]
    return FileForm(request, file, fields, rules=rules, is_campaign=True)


def _page(request: Request, campaign: CampaignFile, form: FileForm, status: int = 200, **facts: Any) -> Response:
    session = session_of(request)
    created = created_from(session, campaign)
    facts |= {
        "form": form,
        "rules": form.file.get("rules"),
        "missions": sum(name.startswith("missions-") and name.endswith("-name") for name in form.fields),
        "is_created": created is not None,
        "has_ended": created is not None and created.status == "ended",
        "differs": created is not None and differs(session, campaign),
        "zones": zones_of_places(),
    }
    return step_page(request, "campaign", "details.html", status, campaign, **{"removed": (), "added": None} | facts)


def _show(request: Request) -> Response:
    campaign = file_of(request)
    if (file := _open(campaign)) is None:
        return redirect(request, f"{campaign.url}/text")
    missions = _missions_in(file)
    form = _form(request, file, len(missions))
    for index, mission in enumerate(missions):
        form.typed |= {field.name: field.show(mission.get(str(field.path[-1]))) for field in mission_fields(index)}
    form.place(campaign.mistakes())
    return _page(request, campaign, form)


def _save(request: Request, sent: Form) -> Response:
    session, campaign = session_of(request), file_of(request)
    if (file := _open(campaign)) is None:
        return redirect(request, f"{campaign.url}/text")
    count = next((index for index in range(_MOST_MISSIONS) if f"missions-{index}-name" not in sent.fields), 0)
    form, removed = _form(request, file, count + bool(sent.get("add"))), sent.all("remove")
    form.take(sent)
    if sent.get("add"):
        return _page(request, campaign, form, removed=removed, added=count)
    is_created = created_from(session, campaign) is not None
    if is_created:
        form.typed["slug"] = campaign.slug
    elif form.is_changed("slug") and form.typed["slug"] in slugs_in_use(session):
        form.refuse("slug", "slug_in_use")
    _refuse_past_days(request, form)
    form.write([name for name in form.fields if not name.startswith("missions-")], campaign.mistakes())
    rows = _write_missions(form, [index for index in range(count) if str(index) not in removed])
    form.place(_by_row(mistake, rows) for mistake in campaign.mistakes(file.content))
    if form.errors:
        return _page(request, campaign, form, 400, removed=removed)
    file.save(campaign.path)
    follow_slug(session, campaign.slug, form.typed["slug"])
    return redirect(request, f"{campaign.url}/{'changes' if is_created and not form.other_mistakes else 'map'}")


def _refuse_past_days(request: Request, form: FileForm) -> None:
    """A mistyped year would start the campaign before anyone has joined."""
    today = real_time().astimezone(zone_named(form.typed["timezone"])).date()
    for name in filter(form.is_changed, ("starts", "ends")):
        day = form.read(name)
        if isinstance(day, date) and day.toordinal() < today.toordinal():
            form.refuse(name, "day_has_passed")


def _write_missions(form: FileForm, rows: list[int]) -> list[int]:
    """Gives the row of the form that each of the file's missions came from. The shipped ones need not be written."""
    old, entries = _missions_in(form.file), {}
    for row in (row for row in rows if any(form.typed[field.name] for field in mission_fields(row))):
        entries[row] = entry = dict(old[row]) if row < len(old) else {}
        for field in mission_fields(row):
            key = str(field.path[-1])
            if field.kind != "lines" or form.typed[field.name] != field.show(entry.get(key)):
                entry[key] = form.read(field.name)
    missions = [{key: value for key, value in entry.items() if value is not None} for entry in entries.values()]
    if missions != old:
        written = len(form.file.get("missions") or ())
        origins = [row if row < written else None for row in entries]
        form.file.set_entries("missions", list(zip(origins, missions, strict=True)))
    return list(entries)


def _by_row(mistake: Mistake, rows: list[int]) -> Mistake:
    match mistake.path:
        case ("missions", int(index), *rest):
            return mistake._replace(path=("missions", rows[index], *rest))
    return mistake


ROUTES = [Route("/campaigns/{file}", _show), action("/campaigns/{file}", _save)]
