"""The forums that a campaign is posted to, and played on."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.channels.web.problems import Problem
from gateway.setup.campaign_files import file_of
from gateway.setup.checks import start_checks
from gateway.setup.fields import Field
from gateway.setup.file_form import FileForm
from gateway.setup.forum_links import KINDS, LINK_KEYS, link_to, read_link
from gateway.setup.session import Session, session_of
from gateway.setup.settings_file import (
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
    file, slug, which = open_settings(session_of(request).home), file_of(request).slug, request.path_params["which"]
    entries = forums_in(file)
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
        *([Field((*here, "webhook_url"), "secret"), Field((*here, "api_url"))] if kind == "discord" else []),
        Field((*here, "name")),
    ]
    return FileForm(request, file, fields, kind=kind, has_password=has_secret(file, (*here, _SECRETS[kind]))), index


def _page(request: Request, form: FileForm, index: int, status: int = 200) -> Response:
    facts = {"form": form, "kind": form.file.get(("forums", index, "kind")), "which": request.path_params["which"]}
    return step_page(request, "forum", "forum_form.html", status, file_of(request), **facts)


def _save(request: Request, sent: Form) -> Response:
    session, (form, index) = session_of(request), _form(request)
    form.take(sent)
    _write(form, index)
    if not form.errors:
        form.place(mistakes_in_settings(form.file, session.home))
    if form.errors or form.other_mistakes:
        return _page(request, form, index, 400)
    _drop_if_repeated(form.file, index)
    save_settings(session, form.file)
    start_checks(request, "forum")
    return redirect(request, "checks/forum")


def _write(form: FileForm, index: int) -> None:
    file, here, prefix = form.file, ("forums", index), f"forums-{index}-"
    kind, webhook = file.get((*here, "kind")), (*here, "webhook_url")
    secret, link = (*here, _SECRETS[kind]), form.typed[f"{prefix}link"]
    if typed := form.typed[prefix + _SECRETS[kind]]:
        set_secret(file, secret, typed)
        set_secret(file, webhook, None)
    elif typed := form.typed.get(f"{prefix}webhook_url", ""):
        set_secret(file, webhook, typed)
        set_secret(file, secret, None)
    if has_secret(file, webhook):
        if form.typed[f"{prefix}orders"]:
            form.refuse(f"{prefix}orders", "webhook_cannot_read")
    elif (keys := read_link(kind, link)) is None:
        form.refuse(f"{prefix}link", "not_a_topic" if link else "required", kind=kind)
    elif form.is_changed(f"{prefix}link"):
        for key in LINK_KEYS:
            file.set((*here, key), keys.get(key))
    if not has_secret(file, secret) and not has_secret(file, webhook):
        form.refuse(prefix + _SECRETS[kind], "required")
    form.write(name for name, field in form.fields.items() if field.kind != "secret" and field.path[-1] != "link")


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
        save_settings(session, form.file)
    return redirect(request, f"{file_of(request).url}/forum")


ROUTES = [
    Route("/campaigns/{file}/forum", _list),
    Route("/campaigns/{file}/forum/{which}", lambda request: _page(request, *_form(request))),
    action("/campaigns/{file}/forum/{which}", _save),
    action("/campaigns/{file}/forum/{which}/remove", _remove),
]
