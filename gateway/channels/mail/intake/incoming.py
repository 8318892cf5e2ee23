"""All that can be known of a mail without the write lock: what it says, and whether its sender is proven."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace
from sqlalchemy import Connection

from engine.core.actions import ChooseEmblem
from engine.core.ids import PersonId
from gateway.app import App
from gateway.channels.mail.dkim import is_signed_by_sender
from gateway.channels.mail.intake.quoted_keys import QuotedKeys, quoted_keys
from gateway.channels.mail.intake.redelivery import is_redelivery, summary_of
from gateway.channels.mail.keys import DIGEST_ID, blank_keys, without_keys
from gateway.dns_records import DnsUnavailable
from gateway.identity import MAIL, Contact, Identity
from gateway.messages import ReplyContext, Thread
from gateway.orders.request import Requester
from gateway.storage import campaigns, members, people, sent_words
from gateway.storage.inbox import StoredMessage
from parser.mail.machines import weigh_hint
from parser.mail.model import Headers, Mail, PictureFile
from parser.mail.reader import read_mail
from parser.orders.echoes import find_echo
from parser.orders.model import Extras, Script, Source
from parser.orders.script import open_lists, script_of_mail
from parser.pictures.model import Picture, PictureLimits
from parser.readings import IgnoredLine
from parser.rosters.model import ListBudget


@dataclass(frozen=True)
class IncomingMail:
    stored: StoredMessage
    mail: Mail
    script: Script
    requester: Requester
    sender: Contact  # as it stood when the proof was weighed
    keys: QuotedKeys
    lists: ListBudget
    summary: bytes
    is_redelivery: bool


def examine(app: App, connection: Connection, stored: StoredMessage) -> IncomingMail:
    mail = read_mail(stored.raw, app.mail_limits, envelope_sender=stored.envelope_sender)
    sender = people.look_up(connection, Identity(MAIL, stored.sender))
    keys = quoted_keys(app, connection, _where_keys_are(stored, mail), mail.headers.addressed, sender.person)
    blank_keys(mail)
    script = script_of_mail(mail, None)
    summary = summary_of(mail, script)
    is_repeat = is_redelivery(app, connection, stored, mail, summary)
    mail, script = _without_our_words(connection, mail, script, sender.person.id)
    mail = weigh_hint(mail, has_exact_order=bool(script.orders), has_valid_key=bool(keys.live))
    if stored.oversize and mail.kind != "automatic":
        mail = replace(mail, kind="unreadable", reason="too_large")
    is_proven = bool(keys.live) or (mail.kind == "human" and _is_signed(app, stored))
    lists = ListBudget(app.list_limits)
    if is_proven and mail.kind == "human":  # a held mail's lists are opened on `confirm`
        open_lists(script, lists)
    if mail.kind == "human" and mail.pictures:
        script.source.extras = Extras(_pictures(app, connection, mail, script, sender.person.id))
    requester = Requester(
        identity=sender.identity,
        person=sender.person.id,
        proof="sender" if is_proven else "none",
        context=_digest_answered(connection, mail.headers) or keys.context or ReplyContext(),
        thread=thread_of(mail.headers, is_proven=is_proven),
    )
    script = script if mail.kind == "human" else Script(Source([]))
    return IncomingMail(stored, mail, script, requester, sender, keys, lists, summary, is_repeat)


def _without_our_words(connection: Connection, mail: Mail, script: Script, person: PersonId) -> tuple[Mail, Script]:
    echo = find_echo(mail, script, lambda: sent_words.that_may_come_back(connection, person, mail.headers.in_reply_to))
    if echo is None:
        return mail, script
    script = script_of_mail(echo.mail, None)
    if len(echo.lines) == 1:  # a person may have meant it, and must hear that it was left
        script.ignored_lines.append(IgnoredLine(echo.lines[0], "copied", place=len(script.statements)))
    return echo.mail, script


def _pictures(app: App, connection: Connection, mail: Mail, script: Script, person: PersonId) -> tuple[Picture, ...]:
    """A stranger's are not decoded, but for the first, if it is to be a newcomer's emblem."""
    is_member = bool(members.of_person(connection, person))
    is_creator = bool({person, mail.headers.sender} & set(app.settings.creators))
    if not (is_member or is_creator or any(isinstance(one.action, ChooseEmblem) for one in script.statements)):
        return ()
    from parser.pictures.reader import read_pictures  # Pillow is loaded only when it is needed

    limits = app.settings.limits
    files = [_as_meant(file, mail) for file in (mail.pictures if is_member or is_creator else mail.pictures[:1])]
    return tuple(read_pictures(files, PictureLimits(limits.photos_per_mail, limits.photo_bytes, limits.photo_pixels)))


def _as_meant(picture: PictureFile, mail: Mail) -> PictureFile:
    """Some clients put every picture inline, where a campaign file's background could pass for a logo or a quote."""
    files = (file.content.lower() for file in mail.attachments if ".toml" in file.name.lower())
    is_named = picture.name and any(picture.name.encode().lower() in content for content in files)
    return replace(picture, place="attached") if is_named else picture


def thread_of(headers: Headers, *, is_proven: bool) -> Thread:
    earlier = headers.references or [headers.in_reply_to]
    return Thread(without_keys(headers.subject), tuple(filter(None, [*earlier, headers.message_id])), is_proven)


def _where_keys_are(stored: StoredMessage, mail: Mail) -> Iterator[str]:
    """The key of the mail that is answered comes first, and those of the mails before it last."""
    headers = mail.headers
    yield from (headers.in_reply_to, stored.recipient, *headers.recipients, headers.subject)
    yield from (line.text for line in mail.lines)
    yield from reversed(headers.references)


def _is_signed(app: App, stored: StoredMessage) -> bool:
    """Under a known Message-ID it may be a replay, with changes to what the signature leaves out."""
    settings = app.settings
    if stored.reuses_id:
        return False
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
