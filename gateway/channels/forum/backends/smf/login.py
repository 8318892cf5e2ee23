"""Logging in to SMF, and what all its pages have in common."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from gateway.channels.forum.backends.bulletin.browser import Page
from gateway.channels.forum.backends.bulletin.forms import changed_theme
from gateway.channels.forum.backends.bulletin.login import Login
from gateway.channels.forum.outcomes import Blocked, Failed, TryLater
from gateway.channels.forum.protocol import Member

_NOT_THE_PASSWORD = re.compile(r"WaitTime_broken|session|token|seconds", re.IGNORECASE)


def error_of(page: Page) -> str:
    """What an error page says. Its code, which is the same in every language, comes from `error_code`."""
    if "fatal_error" not in page.text:  # which saves two walks through a whole page
        return ""
    return page.words("#fatal_error .windowbg") or page.words("#fatal_error")


def error_code(page: Page) -> str:
    coded = page.html.select_one("#fatal_error [id]")
    return str(coded["id"]) if coded else ""


def xml_of(page: Page) -> Element | None:
    try:
        return ElementTree.fromstring(re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", page.text).lstrip())
    except (ParseError, ValueError):
        return None


def session_check(page: Page) -> str:
    """The pair that SMF wants in the address of a request that changes something."""
    name, value = (re.search(rf"smf_session_{part}\s*=\s*[\"'](\w+)", page.text) for part in ("var", "id"))
    if name and value:
        return f"{name[1]}={value[1]}"
    for field in page.html.select("form input[type=hidden]"):
        if re.fullmatch(r"[a-f0-9]{7,12}=[a-f0-9]{32}", pair := f"{field.get('name')}={field.get('value')}"):
            return pair
    raise changed_theme("its session check")


class SmfLogin(Login):
    def _is_guest(self, page: Page) -> bool:
        if page.text.lstrip().startswith("<?xml") or not page.content:
            return False  # a feed does not say
        member = re.search(r"smf_member_id\s*=\s*[\"']?(\d+)", page.text)
        if member[1] == "0" if member else page.html.select_one("#frmLogin, #top_info a[href*='action=login']"):
            return True
        self.confirm()
        return False

    def _log_in(self) -> Member:
        form = self._login_form("index.php?action=login", "#frmLogin")
        values = {"user": self.settings.username, "passwrd": self.settings.password, "cookielength": "3153600"}
        answer = self.browser.send(form.action, form.filled(values))
        if answer.redirect is None:
            said = error_of(answer) or answer.words(".errorbox") or "The board did not take the password."
            is_passing = _NOT_THE_PASSWORD.search(f"{error_code(answer)} {said}")
            raise Failed(TryLater(None, said) if is_passing else Blocked("password", said))
        page = self.browser.get(answer.redirect)
        if "logintfa" in page.url:
            raise Failed(Blocked("login_captcha", "The account asks for a second factor."))
        member = re.search(r"member=(\d+)", answer.redirect) or re.search(r"smf_member_id\D{1,5}([1-9]\d*)", page.text)
        if not member:
            raise Failed(Blocked("password", error_of(page) or "The board did not log us in."))
        return Member(member[1], page.words("#profile_menu_top .textmenu") or self.settings.username)
