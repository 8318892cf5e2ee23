"""What every request must pass before it is routed, and the headers of every answer."""

import hashlib
import hmac
import re
import secrets
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gateway.channels.web.problems import Problem

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",  # with no-referrer, browsers send our own forms with `Origin: null`
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_BROWSER_ID = re.compile(r"[\w-]{32}", re.ASCII)


@dataclass(frozen=True)
class Policy:
    secret: bytes
    cookie: str  # what its cookies' names begin with. Browsers share cookies between the ports of one host
    host: str = "127.0.0.1"  # that it listens on
    url: str | None = None  # its public address

    @property
    def prefix(self) -> str:
        """The path of the public address, which a proxy may or may not take off."""
        return urlsplit(self.url or "").path.rstrip("/")

    def knows_host(self, header: str) -> bool:
        """A name that is not ours means that another site has pointed its own at us. A number cannot be so used."""
        name = _host_in(f"//{header}")
        if name in ("localhost", self.host.lower(), _host_in(self.url or "")):
            return bool(name)
        try:
            return ip_address(name).is_loopback or self.host in ("0.0.0.0", "::")
        except ValueError:
            return False

    def is_own_origin(self, origin: str, host_header: str) -> bool:
        public = urlsplit(self.url or "")
        if public.hostname and _host_in(origin) == public.hostname:
            default_port = ":443" if public.scheme == "https" else ":80"
            if origin.lower() == f"{public.scheme}://{public.netloc.lower().removesuffix(default_port)}":
                return True
            if public.scheme == "https":
                return False
        return origin.lower() in (f"http://{host_header.lower()}", f"https://{host_header.lower()}")


class SafeHeaders:
    """Middleware. It leaves the `Policy` in `request.state.policy`."""

    def __init__(self, app: ASGIApp, policy: Policy) -> None:
        self._app, self._policy = app, policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["root_path"] = self._policy.prefix
        request = Request(scope)
        request.state.policy, request.state.new_browser_id = self._policy, None

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if request.state.new_browser_id:
                    set_cookie(request, carrier := Response(), "browser", request.state.new_browser_id)
                    headers.append("Set-Cookie", carrier.headers["Set-Cookie"])
            await send(message)

        await self._app(scope, receive, send_with_headers)


class HostAndOriginCheck:
    """Middleware."""

    def __init__(self, app: ASGIApp, policy: Policy) -> None:
        self._app, self._policy = app, policy

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._policy.knows_host(host):
            raise Problem(400, "unknown_host")
        is_foreign = origin is not None and not self._policy.is_own_origin(origin, host)
        is_foreign |= headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign and scope["method"] not in ("GET", "HEAD"):
            raise Problem(403, "other_site")
        await self._app(scope, receive, send)


def cookie(request: Request, name: str) -> str:
    return request.cookies.get(f"{request.state.policy.cookie}-{name}", "")


def set_cookie(request: Request, response: Response, name: str, value: str, seconds: int | None = None) -> None:
    """Lax, or a link from a mail would find its reader signed out. 0 seconds removes it."""
    policy: Policy = request.state.policy
    came_by = request.headers.get("origin") or f"//{request.headers.get('host', '')}"
    is_https = bool(policy.url and policy.url.startswith("https:") and _host_in(came_by) == _host_in(policy.url))
    path = policy.prefix or "/"
    response.set_cookie(f"{policy.cookie}-{name}", value, seconds, path=path, secure=is_https, httponly=True)


def csrf_token(request: Request) -> str:
    """It is good only with this browser's cookies. A browser gets the first of them with its first form."""
    browser = cookie(request, "browser")
    if not _BROWSER_ID.fullmatch(browser):
        browser = request.state.new_browser_id = request.state.new_browser_id or secrets.token_urlsafe(24)
    signed = f"csrf {browser} {cookie(request, 'session')}".encode(errors="replace")
    return hmac.new(request.state.policy.secret, signed, hashlib.sha256).hexdigest()[:32]


def check_csrf(request: Request, token: str) -> None:
    if not hmac.compare_digest(token.encode(errors="replace"), csrf_token(request).encode()):
        raise Problem(403, "form_expired")


def _host_in(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
