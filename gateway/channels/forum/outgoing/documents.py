"""Our own text as a document for a forum."""

import re
from collections.abc import Mapping

from digests.document import Document
from digests.plain_text import document_of_text
from gateway.app import App
from parser.orders.disarming import disarm

_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")


def document_of(app: App, text: str, title: str = "", colours: Mapping[str, str] | None = None) -> Document:
    """No line of it can run as an order, and only our own pages and the forums' become links."""
    settings = app.settings
    sites = [
        settings.board.url,
        settings.web and settings.web.url,
        *(one.address for one in settings.forums),
    ]
    links = [site.rstrip("/") for site in sites if site]
    return document_of_text(disarm(text), title, colours=colours, links=links)


def without_addresses(app: App, text: str) -> str:
    """A member may type one where we repeat their words. They can edit their post, but not ours (C58)."""
    return _ADDRESS.sub(lambda found: found[0] if app.settings.is_ours(found[0]) else "…", text)
