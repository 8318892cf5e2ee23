"""The text of a mail: the message in its frame, with nothing in it that could run as an order."""

from functools import lru_cache

from msgspec import Struct
from sqlalchemy import Connection

from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.mail.keys import without_keys
from gateway.channels.mail.outgoing.html import disarm_html, words_shown
from gateway.channels.mail.outgoing.letters import letter_html
from gateway.messages import Message
from gateway.rendering import render
from gateway.settings.model import Settings
from parser.mail.fingerprints import fingerprints_of, packed
from parser.mail.model import SENTINEL
from parser.orders.disarming import disarm

_LONGEST_LOCAL_PART = 64  # RFC 5321


class MailText(Struct):
    subject: str
    plain: str
    html: str | None


def mail_text(app: App, connection: Connection, message: Message, reader: PersonId, key: str | None) -> MailText:
    rendered = render(app, connection, message, reader, key)
    framed = app.wording.render("mail/frame.txt", rendered.view | {"body": rendered.body}).strip()
    html = message.html
    if html is None and key is not None:
        html = letter_html(app, message, rendered, reply_address(app.settings, key))
    return MailText(disarm(rendered.subject), f"{SENTINEL} {disarm(framed)}\n", html and disarm_html(html))


def fingerprints(text: MailText, message: Message) -> bytes:
    """Of all that a client could send back as text. Keys are blanked, as they are in mail that comes in."""
    files = (file.content.decode() for file in message.attachments if file.media_type == "text/plain")
    return _fingerprints(text.html, text.subject, text.plain, *files)


@lru_cache(maxsize=1)  # a digest is the same for every reader
def _fingerprints(html: str | None, *texts: str) -> bytes:
    shown = [*texts, words_shown(html)] if html else texts
    return packed(set().union(*map(fingerprints_of, map(without_keys, shown))))


def reply_address(settings: Settings, key: str | None) -> str:
    local = f"{settings.address.rpartition('@')[0]}+{key}"
    fits = key and settings.plus_addressing and len(local) <= _LONGEST_LOCAL_PART
    return f"{local}@{settings.domain}" if fits else settings.address
