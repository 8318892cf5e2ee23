"""Logging in to phpBB, and what all its pages have in common."""

import re

from gateway.channels.forum.backends.bulletin.browser import Fields, Files, Page
from gateway.channels.forum.backends.bulletin.forms import Form
from gateway.channels.forum.backends.bulletin.login import Login
from gateway.channels.forum.outcomes import Blocked, Failed, TryLater
from gateway.channels.forum.protocol import Member

_FORM_AGE_SECONDS = 1.1  # a form that is sent in the second in which it was made is refused
_GUEST = "1"
STALE_FORM = "form was invalid"


def notice_of(page: Page) -> str:
    """What a page says that only informs or refuses."""
    paragraph = page.html.select_one("div#message p")
    sentences = paragraph.decode_contents().partition("<br")[0] if paragraph else ""
    return " ".join(re.sub(r"<.*?>", "", sentences).split())[:300]


def error_of(page: Page) -> str:
    return page.words("form p.error, form div.error") or page.words("p.error, div.error")


class PhpBBLogin(Login):
    def submit(self, form: Form, fields: Fields, files: Files | None = None, *, is_final: bool = False) -> Page:
        self.pace.sleep(_FORM_AGE_SECONDS)
        return self.browser.send(form.action, fields, files, is_final=is_final)

    def _member_id(self) -> str:
        cookies = self.browser.cookies
        return next((cookies[name] for name in cookies if name.endswith("_u") and f"{name[:-1]}sid" in cookies), _GUEST)

    def _is_guest(self, page: Page) -> bool:
        return self._member_id() == _GUEST

    def _log_in(self) -> Member:
        form = self._login_form("ucp.php?mode=login", "form#login")
        values = {"username": self.settings.username, "password": self.settings.password, "autologin": "on"}
        answer = self.submit(form, form.filled(values | {"login": "Login"}))
        if self._member_id() != _GUEST:
            return Member(self._member_id(), self.settings.username)
        said = error_of(answer) or notice_of(answer) or "The board did not take the password."
        if STALE_FORM in said:
            raise Failed(TryLater(None, said))
        asks_more = answer.html.select_one("form#login") and Form(answer, "form#login", "its form").has_captcha
        raise Failed(Blocked("login_captcha" if asks_more else "password", said))
