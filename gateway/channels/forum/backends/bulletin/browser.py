"""Requests to one board, with its cookies. Nothing is ever sent to another server."""

import logging
import re
import ssl
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from functools import cache, cached_property
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

import httpx
from bs4 import BeautifulSoup

from gateway.channels.forum.outcomes import Blocked, Failed, Failure, TryLater, Unknown
from gateway.settings.model import MEBIBYTE

TIMEOUT_SECONDS = 30.0
MOST_PAGE_BYTES = 8 * MEBIBYTE
_MOST_REDIRECTS = 5
_LONGEST_WAIT_SECONDS = 24 * 3600
_USER_AGENT = "Mozilla/5.0 (compatible; Fieldpost)"  # with no version, since both boards end a session if it changes
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError, httpx.LocalProtocolError)
_CHALLENGE = re.compile(
    r"<title>\s*(just a moment|attention required|checking your browser|ddos-guard|making sure you|one moment, please)",
    re.IGNORECASE,
)

logging.getLogger("httpx").setLevel(logging.WARNING)  # it logs each address, and some hold the session's id

Fields = list[tuple[str, str]]
Files = Mapping[str, tuple[str, bytes]]


class TooLarge(Failed):
    pass


class Page:
    def __init__(self, url: str, response: httpx.Response, content: bytes) -> None:
        self.url = url
        self.status = response.status_code
        self.headers = response.headers
        self.content = content
        self.redirect = self.address(response.headers["Location"]) if response.has_redirect_location else None
        self._encoding = response.encoding or "utf-8"

    @cached_property
    def text(self) -> str:
        return self.content.decode(self._encoding, "replace")

    @cached_property
    def html(self) -> BeautifulSoup:
        return BeautifulSoup(self.text, "html.parser")

    @property
    def served(self) -> float | None:
        """The time by the board's own clock."""
        try:
            return parsedate_to_datetime(self.headers.get("Date", "")).timestamp()
        except ValueError:
            return None

    def address(self, link: object) -> str:
        try:
            return urljoin(self.url, str(link)).partition("#")[0]
        except ValueError:
            return ""

    def link(self, selector: str) -> str | None:
        found = self.html.select_one(selector)
        return self.address(found["href"]) if found and found.get("href") else None

    def words(self, selector: str) -> str:
        """What the first such element says, short enough for a line of a mail."""
        found = self.html.select_one(selector)
        return " ".join(found.get_text(" ").split())[:300] if found else ""


class Browser:
    def __init__(self, url: str, cookies: Mapping[str, str]) -> None:
        self.root = re.sub(r"/(\w+\.php.*)?$", "", re.split(r"[?#]", url.strip())[0]) + "/"
        self.cookies = dict(cookies)
        self._client: httpx.Client | None = None

    def owns(self, url: str) -> bool:
        """A board may add or drop www, or move up to https."""
        try:
            ours, theirs = urlsplit(self.root), urlsplit(url)
            hosts = {(address.hostname or "").removeprefix("www.") for address in (ours, theirs)}
            return len(hosts) == 1 and ours.port == theirs.port and theirs.scheme in (ours.scheme, "https")
        except ValueError:
            return False

    def get(self, address: str, most_bytes: int = MOST_PAGE_BYTES) -> Page:
        url = urljoin(self.root, address)
        for _ in range(_MOST_REDIRECTS):
            page = self._request("GET", url, most_bytes, is_final=False)
            if page.redirect is None:
                return page
            url = page.redirect
        raise Failed(Blocked("challenge", "The board redirects without end."))

    def send(self, url: str, fields: Fields, files: Files | None = None, *, is_final: bool = False) -> Page:
        """`is_final` if the request would publish something, so that a lost answer is `Unknown`."""
        if files:
            parts = [*((name, (None, value.encode())) for name, value in fields), *files.items()]
            return self._request("POST", url, MOST_PAGE_BYTES, is_final, files=parts)
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return self._request("POST", url, MOST_PAGE_BYTES, is_final, headers, content=urlencode(fields))

    def close(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def _request(
        self, method: str, url: str, most_bytes: int, is_final: bool, headers: Mapping[str, str] = {}, **body: Any
    ) -> Page:
        if not self.owns(url):
            elsewhere = re.split(r"[?;]", url)[0][:100]
            raise Failed(Blocked("no_thread", f"The board leads to another site, {elsewhere}. Check its url."))
        cookies = {"Cookie": "; ".join(map("=".join, self.cookies.items()))} if self.cookies else {}
        try:
            with self._open().stream(method, url, headers={**headers, **cookies}, **body) as response:
                self._keep_cookies(response)
                page = Page(url, response, _read(response, most_bytes))
        except (httpx.InvalidURL, UnicodeError):
            raise Failed(Blocked("no_thread", "The board's url is malformed. Copy it again.")) from None
        except _NEVER_SENT as error:
            raise Failed(TryLater(None, f"The board could not be reached ({type(error).__name__}).")) from None
        except httpx.HTTPError as error:
            raise Failed(
                _unanswered(f"The board did not finish answering ({type(error).__name__}).", is_final)
            ) from None
        except OverflowError:
            raise TooLarge(_unanswered("The board's answer is too large to read.", is_final)) from None
        if failure := _failure(page, is_final):
            raise Failed(failure, page.status)
        return page

    def _open(self) -> httpx.Client:
        if self._client is None:
            self._client = httpx.Client(
                headers={"User-Agent": _USER_AGENT},
                timeout=TIMEOUT_SECONDS,
                trust_env=httpx.URL(self.root).host not in _LOOPBACK,
                verify=_certificates(),
            )
        self._client.cookies.clear()  # ours are kept by name alone, so that they can be stored as JSON
        return self._client

    def _keep_cookies(self, response: httpx.Response) -> None:
        for header in response.headers.get_list("Set-Cookie"):
            name, _, value = header.partition(";")[0].strip().partition("=")
            if value in ("", "deleted"):
                self.cookies.pop(name, None)
            elif header.isascii():
                self.cookies[name] = value


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them costs more than a poll does."""
    return httpx.create_ssl_context()


def _read(response: httpx.Response, most_bytes: int) -> bytes:
    deadline = time.monotonic() + 2 * TIMEOUT_SECONDS  # httpx's timeout is for each piece, not the whole
    content = bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > most_bytes:
            raise OverflowError
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("")
    return bytes(content)


def _unanswered(why: str, is_final: bool) -> Failure:
    return Unknown(why) if is_final else TryLater(None, why)


def _failure(page: Page, is_final: bool) -> Failure | None:
    why = f"The board answered {page.status}."
    if page.headers.get("cf-mitigated") == "challenge" or _is_challenge(page):
        return Blocked("challenge", "The board shows a page that checks for a browser.")
    if page.status == 401:
        return Blocked("challenge", "The board's server asks for a password of its own.")
    if page.status in (408, 429, 503):
        wait = page.headers.get("Retry-After", "")
        return TryLater(min(float(wait), _LONGEST_WAIT_SECONDS) if wait.isdecimal() else None, why)
    return _unanswered(why, is_final) if page.status >= 500 else None


def _is_challenge(page: Page) -> bool:
    """A topic could have such a title too, but a board's own pages have its style sheets."""
    head = page.content[:8000].decode("latin-1")
    return bool(_CHALLENGE.search(head)) and not re.search(r"/Themes/|/styles/", head)
