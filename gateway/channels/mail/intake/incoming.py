"""All that can be known of a mail without the write lock: what it says, and whether its sender is proven."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import Connection

from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.mail.dkim import is_signed_by_sender
from gateway.channels.mail.intake.quoted_keys import QuotedKeys, quoted_keys
from gateway.channels.mail.keys import DIGEST_ID, KEY, without_keys
from gateway.dns_records import DnsUnavailable
from gateway.identity import MAIL, Contact, Identity
from gateway.messages import ReplyContext, Thread
from gateway.orders.request import Requester
from gateway.storage import campaigns, people, sent_words
from gateway.storage.inbox import StoredMail
from parser.mail.machines import weigh_hint
from parser.mail.model import Headers, Line, Mail
from parser.mail.reader import read_mail
from parser.orders.echoes import find_echo
from parser.orders.model import Script, Source
from parser.orders.script import script_of_mail
from parser.readings import IgnoredLine


@dataclass(frozen=True)
class IncomingMail:
    stored: StoredMail
    mail: Mail
    script: Script
    requester: Requester
    sender: Contact  # as it stood when the proof was weighed
    keys: QuotedKeys


def examine(app: App, connection: Connection, stored: StoredMail) -> IncomingMail:
    mail = read_mail(stored.raw, app.mail_limits, envelope_sender=stored.envelope_sender)
    sender = people.look_up(connection, Identity(MAIL, stored.sender))
    keys = quoted_keys(app, connection, _where_keys_are(stored, mail), stored.raw, sender.person)
    # A key that was pasted among the orders must not reach a rival, or the journal.
    mail.lines, mail.attached_lines = _keyless(mail.lines), _keyless(mail.attached_lines)
    mail, script = _without_our_words(app, connection, mail, sender.person.id)
    mail = weigh_hint(mail, has_exact_order=bool(script.orders), has_valid_key=bool(keys.live))
    if stored.oversize and mail.kind != "automatic":
        mail = replace(mail, kind="unreadable", reason="too_large")
    is_proven = bool(keys.live) or (mail.kind == "human" and _is_signed(app, stored))
    requester = Requester(
        identity=sender.identity,
        person=sender.person.id,
        proof="sender" if is_proven else "none",
        context=_digest_answered(connection, mail.headers) or keys.context or ReplyContext(),
        thread=thread_of(mail.headers),
    )
    return IncomingMail(stored, mail, script if mail.kind == "human" else Script(Source([])), requester, sender, keys)


def _without_our_words(app: App, connection: Connection, mail: Mail, person: PersonId) -> tuple[Mail, Script]:
    script = script_of_mail(mail, app.list_limits)
    echo = find_echo(mail, script, lambda: sent_words.that_may_come_back(connection, person, mail.headers.in_reply_to))
    if echo is None:
        return mail, script
    script = script_of_mail(echo.mail, app.list_limits)
    if len(echo.lines) == 1:  # a person may have meant it, and must hear that it was left
        script.ignored_lines.append(IgnoredLine(echo.lines[0], "copied", place=len(script.statements)))
    return echo.mail, script


def _keyless(lines: list[Line]) -> list[Line]:
    return [replace(line, text=without_keys(line.text)) if KEY.search(line.text) else line for line in lines]


def thread_of(headers: Headers) -> Thread:
    earlier = headers.references or [headers.in_reply_to]
    return Thread(without_keys(headers.subject), tuple(filter(None, [*earlier, headers.message_id])))


def _where_keys_are(stored: StoredMail, mail: Mail) -> Iterator[str]:
    """The key of the mail that is answered comes first, and those of the mails before it last."""
    headers = mail.headers
    yield from (headers.in_reply_to, stored.recipient, *headers.recipients, headers.subject)
    yield from (line.text for line in mail.lines)
    yield from reversed(headers.references)


def _is_signed(app: App, stored: StoredMail) -> bool:
    settings = app.settings
    try:
        return settings.dkim.verify and is_signed_by_sender(
            stored.raw, sender=stored.sender, is_ours=settings.is_ours, now=stored.due, lookup=app.lookup
        )
    except DnsUnavailable:
        return False  # the challenge needs no DNS


def _digest_answered(connection: Connection, headers: Headers) -> ReplyContext | None:
    digest = DIGEST_ID.match(headers.in_reply_to)
    row = campaigns.by_slug(connection, digest[1]) if digest else None
    return ReplyContext(row.id) if row else None
