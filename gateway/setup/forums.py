"""The forums that a campaign is posted to, and played on."""

import re
from typing import Any

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.channels.web.problems import Problem
from gateway.setup.campaign_files import CampaignFile, file_of
from gateway.setup.checks import start_checks
from gateway.setup.fields import Field
from gateway.setup.file_form import FileForm
from gateway.setup.forum_links import KINDS, LINK_KEYS, link_to, member_id, read_link
from gateway.setup.session import Session, session_of
from gateway.setup.settings_file import (
    REHEARSAL_ADDRESS,
    has_mailbox,
    has_secret,
    has_settings,
    mistakes_in_settings,
    open_settings,
    save_settings,
    set_secret,
)
from gateway.setup.steps import action, step_page
from gateway.toml_edits.file import TomlFile

_SECRETS = {"smf": "password", "phpbb": "password", "discourse": "api_key", "discord": "bot_token"}


def forums_in(file: TomlFile) -> list[dict[str, Any]]:
    entries = file.get("forums")
    return entries if isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries) else []


def follow_slug(session: Session, old: str, new: str) -> None:
    file = open_settings(session.home)
    if old != new and (places := [n for n, entry in enumerate(forums_in(file)) if entry.get("campaign") == old]):
        for index in places:
            file.set(("forums", index, "campaign"), new)
        save_settings(session, file)


def _list(request: Request) -> Response:
    campaign, home = file_of(request), session_of(request).home
    if not has_settings(home):
        return redirect(request, "mailbox")
    entries = enumerate(forums_in(open_settings(home)))
    ours = [(index, entry, link_to(entry)) for index, entry in entries if entry.get("campaign") == campaign.slug]
    return step_page(request, "forum", "forum_list.html", 200, campaign, forums=ours, kinds=KINDS)


def _form(request: Request) -> tuple[FileForm, int]:
    """The address names an entry by its number, or a new one by its kind."""
    file, campaign, which = open_settings(session_of(request).home), file_of(request), request.path_params["which"]
    entries, slug = forums_in(file), campaign.slug
    if which in KINDS:
        index = len(entries)
        file.set(("forums", index), {"kind": which, "campaign": slug, "orders": True})
    elif which in [str(n) for n, entry in enumerate(entries) if entry.get("campaign") == slug]:
        index = int(which)
    else:
        raise Problem(404, "not_found")
    here, kind = ("forums", index), file.get(("forums", index, "kind"))
    if kind not in KINDS:
        raise Problem(404, "not_found")
    fields = [
        Field((*here, "link"), default=link_to(file.get(here))),
        *([] if kind == "discord" else [Field((*here, "username"), is_required=True)]),
        Field((*here, _SECRETS[kind]), "secret"),
        Field((*here, "orders"), "switch", False),
        *([] if has_mailbox(file) else [Field((*here, "referee"), default=_member_among(campaign, file.get(here)))]),
        *([Field((*here, "webhook_url"), "secret"), Field((*here, "api_url"))] if kind == "discord" else []),
        Field((*here, "name")),
    ]
    fields = [replace(field, called=str(field.path[-1])) for field in fields]
    return FileForm(request, file, fields, kind=kind, has_password=has_secret(file, (*here, _SECRETS[kind]))), index


def _channel_of(entry: dict[str, Any]) -> str:
    return str(entry.get("name") or entry.get("kind"))


def _member_among(campaign: CampaignFile, entry: dict[str, Any]) -> str:
    found = re.search(rf"\b{re.escape(_channel_of(entry))}:(\d+)", str(campaign.table.get("referees")))
    return found[1] if found else ""


def _page(request: Request, form: FileForm, status: int = 200) -> Response:
    facts = {"form": form, "kind": form.facts["kind"], "which": request.path_params["which"]}
    return step_page(request, "forum", "forum_form.html", status, file_of(request), **facts)


def _save(request: Request, sent: Form) -> Response:
    session, (form, index) = session_of(request), _form(request)
    form.take(sent)
    _write(form, index)
    referee = _referee_in(form, index)
    _follow_channels(form.file)
    if not form.errors:
        _drop_if_repeated(form.file, index)
        form.place(mistakes_in_settings(form.file, session.home))
    if form.errors or form.other_mistakes:
        return _page(request, form, 400)
    save_settings(session, form.file)
    if referee:
        _make_referee(file_of(request), referee)
    start_checks(request, "forum")
    return redirect(request, "checks/forum")


def _write(form: FileForm, index: int) -> None:
    file, here = form.file, ("forums", index)
    kind, webhook = file.get((*here, "kind")), (*here, "webhook_url")
    secret, link = (*here, _SECRETS[kind]), form.typed["link"]
    if typed := form.typed[_SECRETS[kind]]:
        set_secret(file, secret, typed)
        set_secret(file, webhook, None)
    elif typed := form.typed.get("webhook_url", ""):
        set_secret(file, webhook, typed)
        set_secret(file, secret, None)
    if has_secret(file, webhook):
        if form.typed["orders"]:
            form.refuse("orders", "webhook_cannot_read")
    elif (keys := read_link(kind, link)) is None:
        form.refuse("link", "not_a_topic" if link else "required", kind=kind)
    elif form.is_changed("link"):
        for key in LINK_KEYS:
            file.set((*here, key), keys.get(key))
    if not has_secret(file, secret) and not has_secret(file, webhook):
        form.refuse(_SECRETS[kind], "required")
    form.write(
        name for name, field in form.fields.items() if field.path[-1] in ("username", "orders", "api_url", "name")
    )


def _referee_in(form: FileForm, index: int) -> str | None:
    """With no mailbox, a referee can be reached only as a member of the forum."""
    name, entry = "referee", form.file.get(("forums", index))
    if name not in form.fields or not entry.get("orders"):
        return None
    if (member := member_id(form.typed[name])) is None:
        form.refuse(name, "not_a_member" if form.typed[name] else "required")
    return f"{_channel_of(entry)}:{member}"


def _make_referee(campaign: CampaignFile, member: str) -> None:
    file = TomlFile.open(campaign.path)
    members = [one for one in file.get("referees") or () if ":" in str(one)]
    file.set("referees", list(dict.fromkeys([*members, member])))
    file.save(campaign.path)


def _follow_channels(file: TomlFile) -> None:
    """A rehearsal's made-up address must not be given to a real forum's members as a way to play."""
    if not has_mailbox(file):
        takes_orders = any(entry.get("orders") for entry in forums_in(file))
        file.set("address", None if takes_orders else REHEARSAL_ADDRESS)


def _drop_if_repeated(file: TomlFile, index: int) -> None:
    """A form that is sent twice, or again after going back, must not have every digest posted twice."""

    def target(entry: dict[str, Any]) -> list[object]:
        return [entry.get(key) for key in ("kind", "campaign", "webhook_url", *LINK_KEYS)]

    entries = forums_in(file)
    for other in reversed(range(len(entries))):
        if other != index and target(entries[other]) == target(entries[index]):
            file.remove(("forums", other))


def _remove(request: Request, sent: Form) -> Response:
    session, (form, index) = session_of(request), _form(request)
    if sent.get("link") == link_to(form.file.get(("forums", index))):  # or the entries have moved up since
        form.file.remove(("forums", index) if len(forums_in(form.file)) > 1 else "forums")
        _follow_channels(form.file)
        save_settings(session, form.file)
    return redirect(request, f"{file_of(request).url}/forum")


ROUTES = [
    Route("/campaigns/{file}/forum", _list),
    Route("/campaigns/{file}/forum/{which}", lambda request: _page(request, _form(request)[0])),
    action("/campaigns/{file}/forum/{which}", _save),
    action("/campaigns/{file}/forum/{which}/remove", _remove),
]
