"""Asking for a link, using it, and signing out (C63, C64). A GET changes nothing, since mail scanners open links."""

from datetime import timedelta
from functools import partial

from sqlalchemy import Connection
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import Response

from gateway.app import App
from gateway.channels.web.access import app_of, visitor
from gateway.channels.web.forms import Form
from gateway.channels.web.guards import cookie, set_cookie
from gateway.channels.web.pages import page, redirect
from gateway.channels.web.problems import Problem
from gateway.identity import MAIL, Identity
from gateway.orders.sign_in import send_link
from gateway.orders.transaction import in_game_transaction
from gateway.settings.model import Web
from gateway.storage import forum_members, members, people, sign_ins

_LONGEST_NAME = 254


def show_form(request: Request) -> Response:
    return redirect(request, "play") if visitor(request) else _form_page(request, is_sent=False)


def ask_for_link(request: Request, form: Form) -> Response:
    """The answer is the same for everyone, and is sent before we look, so not even its speed tells who is a member."""
    response, name = _form_page(request, is_sent=True), form.get("who")
    if _web(request).url and name.isprintable() and 0 < len(name) <= _LONGEST_NAME:
        response.background = BackgroundTask(_send_to_members, app_of(request), name)
    return response


def _form_page(request: Request, *, is_sent: bool) -> Response:
    settings = app_of(request).settings
    has_forum = any(forum.orders for forum in settings.forums)
    facts = {"web": settings.web, "has_mail": bool(settings.address), "has_forum": has_forum, "is_sent": is_sent}
    return page(request, "web/sign_in.html", 200, **facts)


def _send_to_members(app: App, name: str) -> None:
    with app.database.reading() as connection:
        known = [
            identity
            for identity in _identities_called(connection, name)
            if members.of_person(connection, people.look_up(connection, identity).person.id)
        ]
    for identity in known:
        in_game_transaction(app, partial(send_link, identity=identity))


def _identities_called(connection: Connection, name: str) -> list[Identity]:
    return [Identity(MAIL, name.lower()), *forum_members.named(connection, name.removeprefix("@"))]


def show_link(request: Request) -> Response:
    app, token = app_of(request), request.path_params["token"]
    with app.database.reading() as connection:
        is_good = sign_ins.holder(connection, "link", token, app.clock()) is not None
    if is_good:
        return page(request, "web/link.html", token=token, web=_web(request))
    if visitor(request):
        return redirect(request, "play")
    raise Problem(410, "link_expired")


def use_link(request: Request, _: Form) -> Response:
    app, token = app_of(request), request.path_params["token"]
    lasts = timedelta(days=_web(request).session_days)
    with app.database.reading() as connection:  # so that a made-up one never takes the write lock
        contact = sign_ins.holder(connection, "link", token, app.clock())
    if contact is None:
        return show_link(request)
    with app.database.writing() as connection:
        if not sign_ins.remove(connection, token):
            raise Problem(410, "link_expired")
        sign_ins.remove(connection, cookie(request, "session"))
        session = sign_ins.add(connection, "session", contact, app.clock() + lasts)
    set_cookie(request, response := redirect(request, "play"), "session", session, int(lasts.total_seconds()))
    return response


def sign_out(request: Request, _: Form) -> Response:
    if visitor(request):
        with app_of(request).database.writing() as connection:
            sign_ins.remove(connection, cookie(request, "session"))
    set_cookie(request, response := redirect(request, ""), "session", "", 0)
    return response


def _web(request: Request) -> Web:
    web = app_of(request).settings.web
    assert web is not None
    return web
