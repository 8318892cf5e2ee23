"""The text of a mail: the message in its frame, with nothing in it that could run as an order."""

from msgspec import Struct
from sqlalchemy import Connection

from digests.pictures.style import look_of
from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.mail.outgoing.html import disarm_html
from gateway.messages import Message
from gateway.rendering import render
from gateway.settings.model import Settings
from parser.mail.model import SENTINEL
from parser.orders.disarming import disarm, mark_if_runnable

_LONGEST_LOCAL_PART = 64  # RFC 5321


class MailText(Struct):
    subject: str
    plain: str
    html: str | None


def mail_text(app: App, connection: Connection, message: Message, reader: PersonId, key: str | None) -> MailText:
    rendered = render(app, connection, message, reader, key)
    view = rendered.view | {"body": rendered.body}
    framed = app.wording.render("mail/frame.txt", view).strip()
    html, page = message.html, f"mail/{message.kind}.html"
    if html is None and key is not None and app.wording.has(page, view):
        view |= look_of(message.campaign.setup.theme if message.campaign else "scifi", [])
        view |= {"kind": message.kind, "subject": rendered.subject, "sentinel": SENTINEL}
        html = app.wording.render(page, view | {"reply_to": reply_address(app.settings, key)})
    return MailText(mark_if_runnable(rendered.subject), disarm(f"{SENTINEL} {framed}\n"), html and disarm_html(html))


def reply_address(settings: Settings, key: str | None) -> str:
    local = f"{settings.address.rpartition('@')[0]}+{key}"
    fits = key and settings.plus_addressing and len(local) <= _LONGEST_LOCAL_PART
    return f"{local}@{settings.domain}" if fits else settings.address
