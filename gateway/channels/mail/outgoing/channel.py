"""Mail as a channel: a message goes into the outbox, with its reply key and its headers."""

import re
import secrets
from datetime import datetime
from email.utils import format_datetime
from urllib.parse import quote

from sqlalchemy import Connection

from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.mail.keys import Keyring
from gateway.channels.mail.outgoing.calendar import calendar_of
from gateway.channels.mail.outgoing.maps import MAP_HEADER, map_header
from gateway.channels.mail.outgoing.mime import encoded, mailbox, pack
from gateway.channels.mail.outgoing.quota import priority_of
from gateway.channels.mail.outgoing.text import MailText, fingerprints, mail_text, reply_address
from gateway.identity import Contact
from gateway.messages import Message
from gateway.settings.model import Settings
from gateway.storage import members, notices, outbox, sent_words

_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


class MailChannel:
    is_shared = False

    def __init__(self, app: App) -> None:
        self._app = app
        self._keyring = Keyring(app.secret)

    def deliver(self, connection: Connection, reader: Contact, message: Message, now: datetime) -> None:
        app, settings, address = self._app, self._app.settings, reader.identity.handle
        if is_only_us(settings, connection, address):
            return
        key = None if message.is_digest else self._keyring.key(reader.person, message.context)
        text = mail_text(app, connection, message, reader.person.id, key)
        headers = _headers(settings, address, message, text, key, now)
        headers[MAP_HEADER] = map_header(message, reader.person.id)
        if message.is_digest:
            slug = message.campaign.setup.slug if message.campaign else ""
            stop = quote(self._keyring.unsubscribe_subject(reader.person.id, slug))
            headers["List-Id"] = f"<{slug}.{settings.domain}>"
            headers["List-Unsubscribe"] = f"<mailto:{settings.address}?subject={stop}>"
        # An answer always goes out, since it may be what shows that a suspended address works again.
        is_suspended = reader.bounces >= settings.limits.bounces_to_suspend and message.thread is None
        if is_suspended and message.is_digest:
            outbox.drop_suspended(connection, address, message.kind)  # or a follower's would pile up for good
        sent_words.add(connection, reader.person.id, headers["Message-ID"], fingerprints(text, message), now)
        outbox.add(
            connection,
            recipient=address,
            kind=message.kind,
            message_id=headers["Message-ID"],
            priority=priority_of(settings, connection, reader.person.id, message),
            raw=pack(headers, text, message.attachments + calendar_of(app, message, now)),
            now=now,
            is_suspended=is_suspended,
        )
        if message.waits and settings.outbound:  # the Maildir takes a mail as soon as it is written
            notices.track(connection, headers["Message-ID"], reader.person.id, message, now)
            if is_suspended:
                notices.mark_unreachable(connection, headers["Message-ID"])


def is_only_us(settings: Settings, connection: Connection, address: str) -> bool:
    """The gateway's address is no one's, unless a referee runs it from their own mailbox."""
    return settings.is_ours(address) and not members.of_person(connection, PersonId(address))


def _headers(
    settings: Settings, to: str, message: Message, text: MailText, key: str | None, now: datetime
) -> dict[str, str]:
    campaign, thread = message.campaign, message.thread
    name, slug = (campaign.setup.name, campaign.setup.slug) if campaign else (settings.name, "")
    references = [reference for reference in thread.references if _MESSAGE_ID.fullmatch(reference)] if thread else []
    if thread is None and message.context.about.battle is not None:  # one battle's mails make one conversation
        references = [f"<battle.{message.context.about.battle}.{slug}@{settings.domain}>"]
    subject = "Re: " + re.sub(r"(?i)^(re: *)+", "", thread.subject) if thread and thread.subject else text.subject
    return {
        "From": mailbox(name, settings.address),
        "To": to,
        "Reply-To": mailbox(name, reply_address(settings, key)),
        "Subject": encoded(subject),
        "Date": format_datetime(now),
        "Message-ID": f"<{key or f'digest.{slug}'}.{secrets.token_hex(6)}@{settings.domain}>",
        "In-Reply-To": references[-1] if references else "",
        "References": "\r\n ".join([*references[:1], *references[1:][-8:]]),
        "Auto-Submitted": "auto-replied" if thread else "auto-generated",  # RFC 3834
        "X-Auto-Response-Suppress": "All",
        "x-ms-reactions": "disallow",
    }
