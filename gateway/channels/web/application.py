"""A Starlette application with the guards, the assets and a page for each kind of failure."""

import logging
import traceback
from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from gateway.channels.web.guards import HostAndOriginCheck, Policy, SafeHeaders
from gateway.channels.web.pages import asset, explain, redirect
from gateway.channels.web.problems import Elsewhere, Problem
from templates.wording import Wording

log = logging.getLogger(__name__)


def application(
    routes: Sequence[BaseRoute],
    policy: Policy,
    wording: Wording,
    club: str = "Fieldpost",
    middleware: Sequence[Middleware] = (),
    pacing: Sequence[Middleware] = (),
) -> Starlette:
    """`pacing` runs before the guards, and `middleware` after them. Either may raise a Problem."""
    built = Starlette(
        routes=[Route("/assets/{folder}/{name}", asset), *routes],
        middleware=[
            Middleware(SafeHeaders, policy),
            Middleware(_Failures),
            *pacing,
            Middleware(HostAndOriginCheck, policy),
            *middleware,
        ],
        exception_handlers={HTTPException: _no_such_route},
    )
    built.router.redirect_slashes = False  # behind a proxy, it would name the wrong host
    built.state.wording, built.state.club = wording, club
    return built


def _no_such_route(request: Request, error: Exception) -> Response:
    status = error.status_code if isinstance(error, HTTPException) else 404
    return explain(request, Problem(status, "wrong_method" if status == 405 else "not_found"))


class _Failures:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._app(scope, receive, send)
        except Elsewhere as elsewhere:
            await redirect(Request(scope), str(elsewhere))(scope, receive, send)
        except Problem as problem:
            await explain(Request(scope), problem)(scope, receive, send)
        except Exception as error:  # its own words may quote a form, so only its type and place are kept
            where = "".join(traceback.format_tb(error.__traceback__)[-4:])
            log.error("A page failed with %s\n%s", type(error).__name__, where.rstrip())
            await explain(Request(scope), Problem(500, "fault"))(scope, receive, send)
