"""The mailbox: its address, the provider's steps, and the login."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gateway.channels.web.forms import Form
from gateway.channels.web.pages import redirect
from gateway.settings.loader import USUAL_PORTS
from gateway.settings.model import FILE_NAME, checked_address
from gateway.settings.providers import PROVIDERS, provider_of
from gateway.settings.starter import starter_settings
from gateway.setup.checks import start_checks
from gateway.setup.fields import Field
from gateway.setup.file_form import FileForm
from gateway.setup.session import session_of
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

_OTHER = "other"
_SECURITIES = ("tls", "starttls", "none")
_PRESETS = {str(name): preset for name, preset in PROVIDERS.items()}


def _address_page(request: Request, address: str | None = None, *, is_wrong: bool = False) -> Response:
    file = open_settings(session_of(request).home)
    if address is None:
        address = file.get("address") if has_mailbox(file) else ""
    facts = {"address": address, "is_wrong": is_wrong, "can_skip": not (file.get("imap") or file.get("outbound"))}
    return step_page(request, "mailbox", "mailbox.html", 400 if is_wrong else 200, **facts)


def _login_page(request: Request) -> Response:
    file = open_settings(session_of(request).home)
    typed = request.query_params.get("address", str(file.get("address")) if has_mailbox(file) else None)
    if typed is None:
        return redirect(request, "mailbox")
    try:
        address = checked_address("address", typed)
    except ValueError:
        return _address_page(request, typed, is_wrong=True)
    known = _provider_in(file) if address == file.get("address") else None
    provider = request.query_params.get("provider") or known or provider_of(address)
    if provider not in (*_PRESETS, _OTHER):
        return step_page(request, "mailbox", "provider.html", address=address, providers=[*_PRESETS, _OTHER])
    form = _form(request, address, provider)
    form.typed["address"] = address
    if file.get(("imap", "user")) == file.get("address"):
        form.typed["imap-user"] = ""
    if provider != _provider_in(file):
        preset = _PRESETS.get(provider)
        hosts = {"imap-host": preset.imap_host, "outbound-host": preset.smtp_host} if preset else {}
        form.typed |= {name: hosts.get(name) or form.fields[name].show(None) for name in _servers(form)}
        form.typed |= {"imap-port": "993", "imap-security": "tls"}
        form.typed |= {"outbound-port": "587", "outbound-security": "starttls"}
    return _show(request, form, provider)


def _provider_in(file: TomlFile) -> str | None:
    if not (file.get("imap") or file.get("outbound")):
        return None
    return next((name for name, preset in _PRESETS.items() if preset.imap_host == file.get(("imap", "host"))), _OTHER)


def _servers(form: FileForm) -> list[str]:
    return [name for name, field in form.fields.items() if field.path[0] in USUAL_PORTS]


def _form(request: Request, address: str, provider: str) -> FileForm:
    home, preset = session_of(request).home, _PRESETS.get(provider)
    file = (
        open_settings(home) if has_settings(home) else TomlFile(starter_settings(address, preset).encode(), FILE_NAME)
    )
    fields = [Field(("address",), is_required=True), Field(("name",), default="Fieldpost")]
    if preset and not preset.takes_password:
        fields.append(Field(("oauth", "client_id"), is_required=True))
    else:
        fields += [Field(("imap", "password"), "secret"), Field(("outbound", "password"), "secret")]
    has_own_server = bool(file.get("outbound")) and not file.get("imap")  # which hands mail to the listener
    for table, ports in USUAL_PORTS.items():
        usual = "tls" if table == "imap" else "starttls"
        security = next((name for name in ("tls", "starttls") if ports[name] == file.get((table, "port"))), usual)
        fields += [
            Field((table, "host"), is_required=not (table == "imap" and has_own_server)),
            Field((table, "port"), "number", ports.get(str(file.get((table, "security"))), ports[usual])),
            Field((table, "security"), "choice", security, _SECURITIES),
            Field((table, "user")),
        ]
    fields.append(Field(("plus_addressing",), "switch", True))
    return FileForm(request, file, fields, has_password=_has_login(file, provider), is_preset=preset is not None)


def _has_login(file: TomlFile, provider: str) -> bool:
    """One provider's password is never sent to another."""
    is_kept = provider == _provider_in(file)
    return is_kept and (has_secret(file, ("imap", "password")) or bool(file.get("oauth")) or not file.get("imap"))


def _show(request: Request, form: FileForm, provider: str, status: int = 200) -> Response:
    facts = {"form": form, "provider": provider, "preset": _PRESETS.get(provider)}
    return step_page(request, "mailbox", "login.html", status, **facts)


def _save(request: Request, sent: Form) -> Response:
    session, provider = session_of(request), sent.get("provider")
    try:
        address = checked_address("address", sent.get("address"))
    except ValueError:
        return _address_page(request, sent.get("address"), is_wrong=True)
    form = _form(request, address, provider)
    form.take(sent)
    _write(form, provider)
    if not has_settings(session.home):
        form.file.set(("smtp", "enabled"), False)  # the mailbox is polled, and the listener's port may be taken
    mistakes = mistakes_in_settings(form.file, session.home)
    form.place(one._replace(path=(*one.path, "host")) if one.key in USUAL_PORTS else one for one in mistakes)
    if form.errors or form.other_mistakes:
        return _show(request, form, provider, 400)
    save_settings(session, form.file)
    start_checks(request, "mailbox")
    return redirect(request, "checks/mailbox")


def _write(form: FileForm, provider: str) -> None:
    file, preset = form.file, _PRESETS.get(provider)
    if form.typed.get("imap-password") == "" and not _has_login(file, provider):
        form.refuse("imap-password", "required")
    if provider != _provider_in(file):
        for table in USUAL_PORTS:
            set_secret(file, (table, "password"), None)
        file.remove("oauth")
        file.set(("outbound", "sends_per_day"), preset.sends_per_day if preset else None)
    reads_mailbox = form.typed["imap-host"] or form.fields["imap-host"].is_required
    names = [name for name in form.fields if reads_mailbox or not name.startswith("imap-")]
    for table in USUAL_PORTS:  # either implies the other, so one that is changed must not leave the other unsaid
        if f"{table}-port" in names and any(form.is_changed(f"{table}-{key}") for key in ("host", "port", "security")):
            file.set((table, "host"), form.typed[f"{table}-host"] or None)
            for key in ("port", "security"):
                file.set((table, key), form.read(f"{table}-{key}"))
    form.write(name for name in names if form.fields[name].kind != "secret")
    for name in (name for name in names if form.fields[name].kind == "secret" and form.typed[name]):
        set_secret(file, form.fields[name].path, form.typed[name])
    if "oauth-client_id" in form.fields and not file.get(("oauth", "token_url")):
        file.set(("oauth", "provider"), provider)


def _skip(request: Request, _: Form) -> Response:
    session = session_of(request)
    if not has_settings(session.home):
        save_settings(session, TomlFile(starter_settings(REHEARSAL_ADDRESS, None).encode(), FILE_NAME))
    return redirect(request, "campaigns")


ROUTES = [
    Route("/mailbox", _address_page),
    Route("/mailbox/login", _login_page),
    action("/mailbox/login", _save),
    action("/mailbox/skip", _skip),
]
