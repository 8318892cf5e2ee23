"""A club's site on a real port, and people who use it as a browser without scripts would."""

import math
import re
import threading
from contextlib import contextmanager

import httpx
from bs4 import BeautifulSoup

from gateway.channels.web.site import open_site
from gateway.service.inbox_worker import handle_waiting
from tests.support.club import Club
from tests.support.loopback import free_port

LINK = re.compile(r"https?://[\w.:/-]+/sign-in/[0-9a-f]+")


class Site:
    def __init__(self, club, url):
        self.club, self.url = club, url
        self.worker_runs = threading.Lock()  # hold it, and forms wait in the inbox

    def link_for(self, who):
        return LINK.search(self.club.does(who, "sign in"))[0]

    def visitor(self, who=None):
        visitor = Visitor(self.url)
        if who:
            visitor.open(self.link_for(who)).press("Sign in")
        return visitor

    def signed_in(self, page, who):
        """A page of Chromium's."""
        page.goto(self.link_for(who))
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(re.compile("/(play|referee)"))
        return page


@contextmanager
def running_site(home, settings="", *, is_public=True, **options):
    port, stopping = free_port(), threading.Event()
    url = f"http://127.0.0.1:{port}"
    club = Club(home, f"{settings}\n[web]\nport = {port}\n" + f'url = "{url}"' * is_public, **options)
    site = Site(club, url)

    def work():
        while club.app.mail_came.wait() and not stopping.is_set():
            club.app.mail_came.clear()
            with site.worker_runs:
                handle_waiting(club.app)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    try:
        with open_site(club.app, lambda: math.inf):
            yield site
    finally:
        stopping.set()
        club.app.mail_came.set()
        worker.join()
        club.close()


class Visitor:
    def __init__(self, url):
        self.client = httpx.Client(base_url=url, follow_redirects=True, trust_env=False, verify=False, timeout=60)

    def open(self, path):
        return Page(self, self.client.get(path))


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.status, self.path, self.html = (
            visitor,
            response.status_code,
            response.url.path,
            response.text,
        )
        self.ticket = response.url.params.get("answer")
        self.waits = "Refresh" in response.headers
        self.reload = lambda: visitor.open(response.url)
        self.soup = BeautifulSoup(response.text.removeprefix("<?xml"), "html.parser")
        self.text = _words(self.soup.body or self.soup)

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"{self.status} {self.path}: {self.text}"

    @property
    def answer(self):
        return _words(self.soup.select_one(".notice"))

    def follow(self, words):
        return self.visitor.open(_named(self.soup.select("a"), words)["href"])

    def press(self, words, /, *choices, **typed):
        return self.filled(words, *choices, **typed)()

    def filled(self, words, /, *choices, files=(), **typed):
        """The form of the button that opens with these words, ready to send. `choices` are labels to pick."""
        button = _named(self.soup.select("form button"), words)
        form, data = button.find_parent("form"), {}
        picked = [_named(form.select("option, label.choice"), choice) for choice in choices]
        picked = [one.input or one for one in picked]
        for field in form.select("input[name]:not([type=file]), textarea, select"):
            if field.name == "select":
                data[field["name"]] = (field.select("[selected]") or field.select("option"))[0]["value"]
            elif field.get("type") not in ("radio", "checkbox") or field.has_attr("checked"):
                data[field["name"]] = field.text.strip() if field.name == "textarea" else field["value"]
        for one in picked:
            name = one.get("name") or one.parent["name"]
            data[name] = [*data.get(name, ()), one["value"]] if one.get("type") == "checkbox" else one["value"]
        for name, value in typed.items():
            (field,) = (one for one in (name, f"the-{name}") if one in data)
            data[field] = value
        data |= {button["name"]: button["value"]} if button.has_attr("name") else {}
        assert not files or (form.select("input[type=file]") and form["enctype"] == "multipart/form-data")
        uploads = [("file", file) for file in files]
        return lambda: Page(self.visitor, self.visitor.client.post(form["action"], data=data, files=uploads))


def _words(tag):
    return " ".join(tag.text.split())


def _named(tags, words):
    fitting = [tag for tag in tags if _words(tag).startswith(words)]
    assert fitting, f"{words!r} is not among {[_words(tag) for tag in tags]}"
    return min(fitting, key=lambda tag: _words(tag) != words)
