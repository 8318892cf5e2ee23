"""Letting in only the browser that has the token which `setup` printed."""

import hmac
import secrets

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.channels.web.forms import Form, form_route
from gateway.channels.web.guards import cookie, set_cookie
from gateway.channels.web.pages import page, redirect
from gateway.setup.session import session_of


class TokenGate:
    """Middleware, so that no route can be added without it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        if scope["path"] == "/begin" or scope["path"].startswith("/assets/") or _is_let_in(request):
            await self._app(scope, receive, send)
        else:
            await _token_page(request, 403)(scope, receive, send)


def _is_let_in(request: Request) -> bool:
    return cookie(request, "session") in session_of(request).browsers


def _is_token(request: Request, typed: str) -> bool:
    return hmac.compare_digest(typed.encode(errors="replace"), session_of(request).token.encode())


def _token_page(request: Request, status: int, *, is_wrong: bool = False) -> Response:
    return page(request, "setup/token.html", status, is_wrong=is_wrong)


def _welcome(request: Request) -> Response:
    """A terminal or a browser may fetch a link unasked, so looking does not use the token up."""
    token = request.query_params.get("token", "")
    if _is_let_in(request):
        return redirect(request, "")
    if not _is_token(request, token):
        return _token_page(request, 403, is_wrong=bool(token))
    return page(request, "setup/begin.html", token=token, home=session_of(request).home)


def _begin(request: Request, form: Form) -> Response:
    session = session_of(request)
    with session.lock:
        if not _is_token(request, form.get("token").rpartition("=")[2]):  # the whole link may have been pasted
            return _token_page(request, 403, is_wrong=True)
        session.token, browser = secrets.token_urlsafe(16), secrets.token_urlsafe(32)
        session.browsers.add(browser)
    session.show_token(session.token)
    response = redirect(request, "")
    set_cookie(request, response, "session", browser)
    return response


ROUTES = [Route("/begin", _welcome), form_route("/begin", _begin)]
