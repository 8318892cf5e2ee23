"""Being a logged-in member of a board, from one process to the next."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from gateway.channels.forum.backends.bulletin.browser import Browser, Page
from gateway.channels.forum.backends.bulletin.forms import Form
from gateway.channels.forum.backends.pace import Pace
from gateway.channels.forum.outcomes import Blocked, Failed, TryLater
from gateway.channels.forum.protocol import Member
from gateway.settings.forums import BulletinBoard

_LONGEST_SLEEP_SECONDS = 20


class _Session(Struct):
    account: str = ""
    cookies: dict[str, str] = {}
    us: Member | None = None
    confirmed_at: float = 0  # when a page last showed us as logged in
    free_at: dict[str, float] = {}  # when each of the board's flood limits will next let us write


class Login(ABC):
    def __init__(self, settings: BulletinBoard, session: Mapping[str, Any], pace: Pace) -> None:
        account = f"{settings.username} at {settings.url}"
        is_ours = session.get("account") == account
        self._session = msgspec.convert(session, _Session) if is_ours else _Session(account)
        self._refusal: Blocked | None = None
        self.settings = settings
        self.pace = pace
        self.browser = Browser(settings.url, self._session.cookies)

    @abstractmethod
    def _log_in(self) -> Member:
        """One attempt."""

    @abstractmethod
    def _is_guest(self, page: Page) -> bool: ...

    @property
    def session(self) -> dict[str, Any]:
        self._session.cookies = self.browser.cookies
        session: dict[str, Any] = msgspec.to_builtins(self._session)
        return session

    @property
    def us(self) -> Member:
        return self._session.us or self._log_in_afresh()

    def open(self, address: str) -> Page:
        """The page as a member sees it."""
        if self._session.us and not self._is_guest(page := self.browser.get(address)):
            return page
        self._log_in_afresh()
        if self._is_guest(page := self.browser.get(address)):
            self._refusal = Blocked("challenge", "The board takes the password, and then treats us as a guest.")
            raise Failed(self._refusal)
        return page

    def confirm(self) -> None:
        self._session.confirmed_at = self.pace.now()

    def was_confirmed_within(self, seconds: float) -> bool:
        return self.pace.now() - self._session.confirmed_at < seconds

    def wait_for_turn(self, limit: str) -> None:
        free_at = self._session.free_at.get(limit, 0)
        if (seconds := free_at - self.pace.now()) > _LONGEST_SLEEP_SECONDS:
            raise Failed(TryLater(seconds, "The board's flood limit has not yet passed."))
        self.pace.wait_until(free_at)

    def hold_off(self, limit: str, seconds: float) -> None:
        self._session.free_at[limit] = self.pace.now() + seconds

    def _login_form(self, address: str, selector: str) -> Form:
        page = self.browser.get(address)
        if page.status == 404:
            raise Failed(
                Blocked("no_thread", f"There is no login page at {self.browser.root}. Check its url and kind.")
            )
        if page.status >= 400 and not page.html.select_one(selector):
            raise Failed(Blocked("challenge", f"The board answered {page.status} when asked for its login page."))
        form = Form(page, selector, "the login form")
        if form.has_captcha:
            raise Failed(Blocked("login_captcha", "The login form has a captcha."))
        return form

    def _log_in_afresh(self) -> Member:
        if self._refusal:
            raise Failed(self._refusal)
        self._session.us = None
        self.browser.cookies.clear()
        try:
            self._session.us = self._log_in()
        except Failed as failure:
            if isinstance(failure.outcome, Blocked) and failure.outcome.obstacle in ("password", "login_captcha"):
                why = failure.outcome.why.replace(self.settings.password, "…")
                self._refusal = Blocked(failure.outcome.obstacle, why)  # more tries would lock the account
                raise Failed(self._refusal) from None
            raise
        return self._session.us
