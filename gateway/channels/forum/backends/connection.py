"""One request to a forum, and what each way of failing says about whether it took effect."""

import logging
import math
from typing import Any

import httpx

from gateway.channels.forum.outcomes import Failed, Failure, Refused, TryLater, Unknown
from templates.escaping import one_line

TIMEOUT_SECONDS = 30.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_BAD_SETTING = (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError)
_LONGEST_WAIT_SECONDS = 24 * 3600

# httpx logs each request's address at INFO, and a webhook's address is its secret.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Connection:
    def __init__(self, forum: str, headers: dict[str, str], secret: str) -> None:
        self._forum = forum
        self._headers = headers
        self._secret = secret

    def request(self, method: str, url: str, *, may_redirect: bool = False, **content: Any) -> httpx.Response:
        """The answer if it is a success; otherwise raises `Failed`. Redirects are never followed with the key."""
        # httpx's own messages can quote the address or a header, so they are left out.
        try:
            with httpx.Client(trust_env=httpx.URL(url).host not in _LOOPBACK, timeout=TIMEOUT_SECONDS) as client:
                headers = {name.encode(): value.encode() for name, value in self._headers.items()}
                response = client.request(method, url, headers=headers, **content)
        except _BAD_SETTING:
            raise Failed(Refused(f"The address or key for {self._forum} is malformed. Copy it again.")) from None
        except _NEVER_SENT as error:
            raise Failed(TryLater(None, f"{self._forum} could not be reached ({type(error).__name__}).")) from None
        except httpx.HTTPError as error:
            raise Failed(Unknown(f"{self._forum} did not finish answering ({type(error).__name__}).")) from None
        if response.is_success or (may_redirect and response.is_redirect):
            return response
        raise Failed(self._failure(response), response.status_code)

    def _failure(self, response: httpx.Response) -> Failure:
        status = response.status_code
        why = f"{self._forum} answered {status}{self._explanation(response)}."
        if status in (408, 429, 503):
            return TryLater(_wait(response), why)
        if status >= 500:  # a proxy may have given up on a forum that then took the post
            return Unknown(why)
        if status in (401, 403, 404) or response.is_redirect:
            return Refused(f"{why} Check its address, its key and where it is to post.")
        return Refused(why)

    def _explanation(self, response: httpx.Response) -> str:
        body = json_object(response)
        said = body.get("message") or body.get("errors") or ""
        text = one_line("; ".join(map(str, said)) if isinstance(said, list) else str(said))
        text = text.replace(self._secret, "…") if self._secret else text
        return f": {text[:200].rstrip('.')}" if text else ""


def json_object(response: httpx.Response) -> dict[str, Any]:
    """The body, or nothing if it is not a JSON object, as from a proxy's error page."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _wait(response: httpx.Response) -> float | None:
    try:
        seconds = float(json_object(response).get("retry_after") or response.headers["Retry-After"])
    except (KeyError, TypeError, ValueError):
        return None
    return min(max(seconds, 0), _LONGEST_WAIT_SECONDS) if math.isfinite(seconds) else None
