"""The reply keys in a mail, and who else has seen them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace
from sqlalchemy import Connection

from gateway.app import App
from gateway.channels.mail.keys import Keyring
from gateway.identity import Person
from gateway.messages import ReplyContext
from gateway.storage import people


@dataclass(frozen=True)
class QuotedKeys:
    live: list[str] = field(default_factory=list)  # any one of them proves the sender
    context: ReplyContext | None = None  # of the mail that is answered
    replaced: ReplyContext | None = None  # what that mail's key said, if it has been revoked singly
    shown_to: list[str] = field(default_factory=list)


def quoted_keys(
    app: App, connection: Connection, texts: Iterable[str], addressed: list[str], person: Person
) -> QuotedKeys:
    """A key that is revoked singly proves nothing and releases nothing, but still says which battle is meant."""
    keys = Keyring(app.secret).keys_in(texts, person)
    if not keys:
        return QuotedKeys()
    revoked = people.revoked_among(connection, person, keys)
    live = [key for key in keys if key not in revoked]
    shown_to = _others_addressed(app, connection, addressed, person) if live else []
    first, context = next(iter(keys.items()))
    if first in revoked:
        return QuotedKeys(live, replace(context, hold=None), context, shown_to)
    return QuotedKeys(live, context, None, shown_to)


def _others_addressed(app: App, connection: Connection, addressed: list[str], person: Person) -> list[str]:
    """A list that relays to us counts, since its other members have the mail too."""
    settings = app.settings
    others = [address for address in addressed if not settings.is_ours(address)]
    if not others:
        return []
    own = [str(identity) for identity in people.identities_of(connection, person.id)]
    mailboxes = {_mailbox(address) for address in (*own, settings.imap.user.lower() if settings.imap else "")}
    return [address for address in others if _mailbox(address) not in mailboxes]


def _mailbox(address: str) -> tuple[str, str]:
    local, _, domain = address.rpartition("@")
    return local.partition("+")[0], domain
