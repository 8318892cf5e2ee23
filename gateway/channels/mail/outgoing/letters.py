"""The HTML part of a mail to one reader: the words of its plain part, with buttons and a place for the map."""

from typing import Any

from digests.pictures.style import look_of
from gateway.app import App
from gateway.channels.mail.outgoing.maps import shows_map
from gateway.messages import Message
from gateway.rendering import RenderedMessage
from parser.mail.model import SENTINEL

_ANSWERED_WITH_CHOICES = ("status", "create force")


def letter_html(app: App, message: Message, rendered: RenderedMessage, reply_to: str) -> str | None:
    """None if it would add nothing to the plain part, since a second part nearly doubles the cost of a mail."""
    if message.campaign is None or (message.kind == "confirmation" and _asks_nothing(rendered.view)):
        return None
    view = rendered.view | {"kind": message.kind}
    page = f"mail/{message.kind}.html"
    offers, with_map = app.wording.render("offers.txt", view).strip(), shows_map(message)
    has_page = app.wording.has(page, view)
    if not (has_page or offers or with_map):
        return None
    view |= look_of(message.campaign.setup.theme, [])
    view |= {"subject": rendered.subject, "body": rendered.body, "sentinel": SENTINEL, "reply_to": reply_to}
    return app.wording.render(page if has_page else "mail/letter.html", view | {"offers": offers, "with_map": with_map})


def _asks_nothing(confirmation: dict[str, Any]) -> bool:
    lines = confirmation["lines"]
    is_done = lines and not (confirmation["failed"] or confirmation["lapses"] or confirmation["with_map"])
    return bool(is_done) and lines[-1]["title"] not in _ANSWERED_WITH_CHOICES
