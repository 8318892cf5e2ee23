"""Wording a page, and serving the styles and scripts that pages use."""

import hashlib
import re
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from digests.pictures.style import THEMES
from gateway.channels.web.guards import csrf_token
from gateway.channels.web.problems import Problem
from templates.escaping import printable
from templates.wording import BUILT_IN, Wording

_ASSET = re.compile(r"[a-z_]+/[a-z_-]+\.(css|js)")


def page(request: Request, template: str, status: int = 200, **facts: Any) -> Response:
    """`template` is such as web/sign_in.html. It also gets `root`, the path of the top page, and `csrf()`."""
    wording: Wording = request.app.state.wording
    context = {"rules": None, "zone": None, "theme": THEMES["scifi"], "club": request.app.state.club}
    context |= {"root": path_to(request, ""), "csrf": partial(csrf_token, request)}
    return HTMLResponse(printable(wording.render(template, context | facts)), status)


def path_to(request: Request, path: str) -> str:
    return f"{request.state.policy.prefix}/{path}"


def redirect(request: Request, path: str) -> Response:
    """To a path such as play/ford, by a GET."""
    return RedirectResponse(path_to(request, path), 303)


def explain(request: Request, problem: Problem) -> Response:
    text = request.app.state.wording.phrase("web/problems", problem.kind, problem.facts)
    return page(request, "web/problem.html", problem.status, kind=problem.kind, text=text)


def asset(request: Request) -> Response:
    """assets/web/play.js is templates/common/web/play.js. A style sheet is a template, and a script is not."""
    name = "{folder}/{name}".format_map(request.path_params)
    file = BUILT_IN / "common" / name
    if not _ASSET.fullmatch(name) or not file.is_file():
        raise Problem(404, "not_found")
    if name.endswith(".js"):
        return revalidated(request, file.read_bytes(), "text/javascript")
    return revalidated(request, request.app.state.wording.render(name, {"themes": THEMES}).encode(), "text/css")


def revalidated(request: Request, content: bytes, media_type: str) -> Response:
    """A browser may keep it, and asks each time whether it has changed."""
    headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()[:20]}"', "Cache-Control": "private, no-cache"}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=media_type)
