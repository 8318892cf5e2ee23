"""Requests to a forum's API, and what each way of failing says about whether one took effect."""

import logging
import math
import re
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import httpx
import msgspec

from gateway.channels.forum.outcomes import Blocked, Failed, Failure, Refused, TryLater, Unknown
from templates.escaping import one_line

T = TypeVar("T")

TIMEOUT_SECONDS = 30.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_BAD_SETTING = (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError)
_LONGEST_WAIT_SECONDS = 24 * 3600
_MOST_REDIRECTS = 3
_CHALLENGE = re.compile(r"captcha|challenge-platform|cf-chl|<title>Just a moment", re.IGNORECASE)

# httpx logs each request's address at INFO, and a webhook's address is its secret.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Rejected(Failed):
    """The forum answered, but not with a success."""

    status: int

    def __init__(self, outcome: Failure, response: httpx.Response) -> None:
        super().__init__(outcome, response.status_code)
        self.response = response
        self.why = outcome.why


class Connection:
    def __init__(self, forum: str, headers: Mapping[str, str], secret: str) -> None:
        self._forum = forum
        self._headers = headers
        self._secret = secret.strip()
        self._clients: dict[bool, httpx.Client] = {}

    def request(self, method: str, url: str, *, may_redirect: bool = False, **content: Any) -> httpx.Response:
        """The answer if it is a success; otherwise raises `Failed`. Redirects are never followed with the key."""
        with self._errors_as_outcomes():
            response = self._client(url).request(method, url, headers=_encoded(self._headers), **content)
        if response.is_success or (may_redirect and response.is_redirect):
            return response
        raise Rejected(self._failure(response), response)

    def decoded(self, response: httpx.Response, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(response.content, type=kind, strict=False)
        except msgspec.DecodeError:
            if _is_challenge(response):
                raise Failed(self._challenge()) from None
            raise Failed(Unknown(f"{self._forum}'s answer could not be understood. Check its address.")) from None

    def download(
        self, url: str, most_bytes: int, headers_for: Callable[[str], Mapping[str, str] | None]
    ) -> bytes | None:
        """`headers_for` is asked about each address on the way, and gives None for one that must not be fetched."""
        for _ in range(_MOST_REDIRECTS + 1):
            if origin_of(url) is None or (headers := headers_for(url)) is None:
                return None
            with (
                self._errors_as_outcomes(),
                self._client(url).stream("GET", url, headers=_encoded(headers)) as response,
            ):
                if response.next_request is not None:
                    url = str(response.next_request.url)
                elif response.status_code == 429 or response.is_server_error:
                    raise Failed(TryLater(_wait(response, {}), f"{self._forum} answered {response.status_code}."))
                else:
                    return _read_up_to(response, most_bytes) if response.is_success else None
        return None

    def close(self) -> None:
        while self._clients:
            self._clients.popitem()[1].close()

    def _client(self, url: str) -> httpx.Client:
        may_use_proxy = httpx.URL(url).host not in _LOOPBACK
        if may_use_proxy not in self._clients:
            self._clients[may_use_proxy] = httpx.Client(
                trust_env=may_use_proxy, verify=_certificates(), timeout=TIMEOUT_SECONDS
            )
        return self._clients[may_use_proxy]

    @contextmanager
    def _errors_as_outcomes(self) -> Iterator[None]:
        """httpx's own messages can quote the address or a header, so they are left out."""
        try:
            yield
        except _BAD_SETTING:
            raise Failed(Refused(f"The address or key for {self._forum} is malformed. Copy it again.")) from None
        except _NEVER_SENT as error:
            raise Failed(TryLater(None, f"{self._forum} could not be reached ({type(error).__name__}).")) from None
        except httpx.HTTPError as error:
            raise Failed(Unknown(f"{self._forum} did not finish answering ({type(error).__name__}).")) from None

    def _failure(self, response: httpx.Response) -> Failure:
        status, body = response.status_code, json_object(response)
        why = f"{self._forum} answered {status}{self._explanation(body)}."
        if _is_challenge(response):
            return self._challenge()
        if status in (408, 429, 503):
            return TryLater(_wait(response, body), why)
        if status >= 500:  # a proxy may have given up on a forum that then took the post
            return Unknown(why)
        if status in (401, 403, 404) or response.is_redirect:
            return Refused(f"{why} Check its address, its key and where it is to post.")
        return Refused(why)

    def _challenge(self) -> Blocked:
        return Blocked("challenge", f"{self._forum} showed a page that checks for a browser.")

    def _explanation(self, body: dict[str, Any]) -> str:
        said = body.get("message") or body.get("errors") or ""
        text = one_line("; ".join(map(str, said)) if isinstance(said, list) else str(said))
        text = text.replace(self._secret, "…") if self._secret else text
        return f": {text[:200].rstrip('.')}" if text else ""


@contextmanager
def before_posting() -> Iterator[None]:
    """A request that only reads or prepares has posted nothing, however it ends."""
    try:
        yield
    except Failed as failure:
        if isinstance(failure.outcome, Unknown):
            raise Failed(TryLater(None, failure.outcome.why)) from None
        raise


def origin_of(url: str) -> tuple[str, str, int | None] | None:
    """None unless it is a plain web address."""
    try:
        parsed = httpx.URL(url)
        is_plain = parsed.scheme in ("http", "https") and parsed.host and not parsed.userinfo
    except (httpx.InvalidURL, UnicodeError):
        return None
    return (parsed.scheme, parsed.host, parsed.port) if is_plain else None


def json_object(response: httpx.Response) -> dict[str, Any]:
    """The body, or nothing if it is not a JSON object, as from a proxy's error page."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def seconds_in(value: Any) -> float | None:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        return None
    return min(max(seconds, 0), _LONGEST_WAIT_SECONDS) if math.isfinite(seconds) else None


def _wait(response: httpx.Response, body: dict[str, Any]) -> float | None:
    extras = body.get("extras")
    said = body.get("retry_after") or (extras.get("wait_seconds") if isinstance(extras, dict) else None)
    return seconds_in(said or response.headers.get("Retry-After"))


def _is_challenge(response: httpx.Response) -> bool:
    is_page = response.content.lstrip().startswith(b"<") and response.status_code in (200, 403, 503)
    return response.headers.get("cf-mitigated") == "challenge" or (is_page and bool(_CHALLENGE.search(response.text)))


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them costs more than a whole poll."""
    return httpx.create_ssl_context()


def _encoded(headers: Mapping[str, str]) -> dict[bytes, bytes]:
    return {name.encode(): value.encode() for name, value in headers.items()}


def _read_up_to(response: httpx.Response, most_bytes: int) -> bytes | None:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > most_bytes:
            return None
    return bytes(content)
