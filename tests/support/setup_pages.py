"""`fieldpost setup` on loopback, on a pretended computer, and an organiser who fills in its forms with no scripts."""

import sys
import tomllib
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
from bs4 import BeautifulSoup

from gateway.setup.application import serving_setup
from gateway.setup.services import Computer
from gateway.setup.session import Session
from tests.support.imap_servers import imap_server
from tests.support.smtp_sink import Provider

ADDRESS = "orders@club.example"


def computer(folder, platform="linux", run=lambda words: "There is no service manager in a test."):
    return Computer(platform, folder, folder / ".config", "501", Path(sys.executable), run)


@contextmanager
def mail_provider():
    """An outgoing server that puts the club's own mail in its mailbox. `fields` is what to type to use them."""

    def pass_on(recipient, raw):
        if recipient.startswith("orders"):
            mailbox.append(raw)

    with imap_server() as mailbox, Provider(pass_on, "none") as provider:
        provider.mailbox = mailbox
        provider.fields = {"imap-user": "game"}
        for table, port in (("imap", mailbox.port), ("outbound", provider.port)):
            provider.fields |= {f"{table}-host": "127.0.0.1", f"{table}-port": str(port), f"{table}-security": "none"}
        yield provider


class Organiser:
    def __init__(self, folder, **options):
        self.home, self.tokens = folder / "our club", []
        self.session = Session(self.home, computer(folder / "user", **options), self.tokens.append)

    def __enter__(self):
        self._stack = ExitStack()
        self.url = self._stack.enter_context(serving_setup(self.session))
        client = httpx.Client(base_url=self.url, follow_redirects=True, trust_env=False, verify=False, timeout=60)
        self.client = self._stack.enter_context(client)
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def link(self):
        return f"{self.url}/begin?token={self.session.token}"

    def begin(self):
        return self.open(self.link).press("Begin")

    def open(self, path):
        return self._see(self.client.get(path))

    def follow(self, words):
        return self.open(next(link for link in self.page("a") if words in link.text)["href"])

    def press(self, words, typed=None):
        """Send the form that has this button, with all its fields as the page has them, but for those `typed`."""
        button = next(button for button in self.page("button") if words in button.text)
        form = button.find_parent("form")
        values = self.values(form) | (typed or {}) | ({button["name"]: button["value"]} if button.get("name") else {})
        if form.get("method") == "post":
            return self._see(self.client.post(form["action"], data=values))
        return self._see(self.client.get(form["action"], params=values))

    def values(self, form=None):
        found = {}
        for field in (form or self.page).select("input[name], select, textarea"):
            if field.name == "select":
                found[field["name"]] = (field.select_one("[selected]") or field.option)["value"]
            elif field.name == "textarea":
                found[field["name"]] = field.text.removeprefix("\n")
            elif field["type"] not in ("checkbox", "radio"):
                found[field["name"]] = field.get("value", "")
            elif field.has_attr("checked"):
                found.setdefault(field["name"], []).append(field["value"])
        return found

    def wait(self):
        for task in self.session.tasks.values():
            task.wait(60)
        return self.open(self.response.url)

    def _see(self, response):
        self.response, self.page = response, BeautifulSoup(response.text, "html.parser")
        self.text = " ".join(self.page.main.text.split())
        assert response.status_code < 500, self.text
        return self

    @property
    def errors(self):
        return {note["id"].removesuffix("-error"): note.text for note in self.page.select("p.error")}

    def file(self, name="fieldpost.toml"):
        return tomllib.loads((self.home / name).read_text(encoding="utf-8-sig"))

    def rehearse(self, starter="marches"):
        """Skip the mailbox and choose a starter. It ends on the details of ford.toml."""
        self.begin().press("Skip the mailbox")
        return self.press("Next", {"name": "The War for the Ford", "referees": "sam@club.example", "starter": starter})

    def create(self, people=""):
        return self.open("/campaigns/ford/invite").press("check the list", {"people": people}).press("Create").wait()
