"""Mail that did not arrive. Only what is surely the recipient's fault counts against an address."""

import re
from datetime import timedelta

from gateway.channels.mail.keys import DIGEST_ID, KEY, Keyring, live_keys, without_keys
from gateway.channels.mail.transports.faults import advice_on, server_words
from gateway.channels.mail.transports.refusals import Cause, cause_in
from gateway.identity import MAIL, Contact, Identity
from gateway.orders.alerts import alert, referees_for
from gateway.orders.transaction import GameTransaction
from gateway.storage import members, notices, outbox, people
from gateway.storage.leases import back_off
from gateway.storage.outbox import Outgoing
from gateway.storage.rate_limits import DAY, HOUR
from parser.mail.bounces import explanations
from parser.mail.model import Mail

_MOST_ADDRESSES = 10
_QUOTED_BYTES = 1_000_000
_FIRST_WAIT = timedelta(minutes=15)  # longer than after a refusal, since each try is a whole mail and another bounce
_LONGEST_WAIT = timedelta(hours=12)
_PATIENCE_WITH_A_FULL_MAILBOX = timedelta(days=7)
_TRIES_WITH_A_REVOKED_KEY = 5


def take_bounce(transaction: GameTransaction, mail: Mail, raw: bytes) -> None:
    """Anyone can write a bounce. It is believed only if it quotes a secret of a mail that we sent to that address."""
    if not mail.bounced:
        return
    text = raw[:_QUOTED_BYTES].decode("latin-1").replace("=\r\n", "").replace("=\n", "")
    for address in mail.bounced[:_MOST_ADDRESSES]:
        contact = people.look_up(transaction.connection, Identity(MAIL, address))
        if returned := _mail_returned(transaction, contact, text):
            _take_back(transaction, contact, returned, *_cause_of(transaction, mail, raw, address))


def _take_back(transaction: GameTransaction, contact: Contact, mail: Outgoing, cause: Cause, words: str) -> None:
    connection, person = transaction.connection, contact.person
    why = "\n".join(filter(None, [f"It came back: {server_words(without_keys(words))}", advice_on(words)]))
    wait = back_off(mail.attempts, _FIRST_WAIT, _LONGEST_WAIT)
    is_final = cause in ("address", "full_mailbox", "mail")  # a server has done its own waiting for a full mailbox
    if DIGEST_ID.match(mail.message_id):
        if is_final and any(member.role != "follower" for member in members.of_person(connection, person.id)):
            return  # digests are passed around, so none may cut a player off from the game's mail
    elif not live_keys(transaction.app.secret, connection, [mail.message_id], person):
        # Others may know a revoked key, so all that it can do is have its mail sent a few times more.
        if mail.raw and not is_final and mail.attempts < _TRIES_WITH_A_REVOKED_KEY:
            outbox.try_again(connection, mail, transaction.now + wait, why)
        return
    if is_final:
        give_up(transaction, mail, why, cause)
    elif mail.raw:
        put_off(transaction, mail, why, cause, wait)


def _mail_returned(transaction: GameTransaction, contact: Contact, text: str) -> Outgoing | None:
    """Some providers replace our Message-ID, and then the key says which mail it was. Each sending returns once."""
    keyring, keys = Keyring(transaction.app.secret), {key.lower() for key in KEY.findall(text)}

    def is_quoted(message_id: str) -> bool:
        if digest := DIGEST_ID.match(message_id):  # its Message-ID is no secret: every forward of it has that
            return keyring.unsubscribe_subject(contact.person.id, digest[1]).split()[-1] in text
        return not keys.isdisjoint(KEY.findall(message_id))

    recent = outbox.recent(transaction.connection, contact.identity.handle)
    quoted = [one for one in recent if is_quoted(one.message_id)]
    declared = set(re.findall(r"(?i)message-id:\s{0,9}(<[^<>\s]{1,250}>)", text))
    fitting = [one for one in quoted if one.message_id in declared][:1] or quoted
    return next((outbox.fetch(transaction.connection, one.id) for one in fitting if one.status == "sent"), None)


def _cause_of(transaction: GameTransaction, mail: Mail, raw: bytes, address: str) -> tuple[Cause, str]:
    reasons = explanations(raw, address)
    for words in reasons:
        if (cause := cause_in(words)) != "unknown":
            return cause, words
    # With no reason given, the recipient's own server can speak only of the recipient.
    reporter, domain = mail.headers.sender.rpartition("@")[2], address.rpartition("@")[2]
    is_their_server = not reasons and reporter == domain != transaction.app.settings.domain
    return "address" if is_their_server else "unknown", reasons[0] if reasons else "no reason was given"


def put_off(transaction: GameTransaction, mail: Outgoing, why: str, cause: Cause, wait: timedelta) -> None:
    connection, now = transaction.connection, transaction.now
    if cause == "full_mailbox" and now - mail.created >= _PATIENCE_WITH_A_FULL_MAILBOX:
        give_up(transaction, mail, why, cause)
        return
    outbox.try_again(connection, mail, now + wait, why)
    notices.mark_on_its_way(connection, mail.message_id)
    # What was sent in the last hour may yet come back too.
    if now - mail.created >= DAY and (cause == "full_mailbox" or outbox.any_sent(connection, now - DAY, now - HOUR)):
        notices.mark_unreachable(connection, mail.message_id)


def give_up(transaction: GameTransaction, mail: Outgoing, why: str, cause: Cause) -> None:
    """It stays in the queue, and goes again when its recipient next writes."""
    if mail.raw:
        outbox.give_up(transaction.connection, mail, why)
    notices.mark_unreachable(transaction.connection, mail.message_id)
    if cause in ("address", "full_mailbox"):
        _count_bounce(transaction, mail.recipient)


def _count_bounce(transaction: GameTransaction, address: str) -> None:
    most = transaction.app.settings.limits.bounces_to_suspend
    contact = people.look_up(transaction.connection, Identity(MAIL, address))
    bounces = contact.bounces + 1
    people.set_bounces(transaction.connection, contact.identity, bounces)
    if bounces in (1, most):
        referees = [one for one in referees_for(transaction, contact.person.id) if one != contact.person.id]
        alert(transaction, referees, "suspended" if bounces == most else "bounced", address=address, most=most)


def clear_bounces(transaction: GameTransaction, identity: Identity) -> None:
    """Its owner has written from it, so all that waits for it goes out."""
    people.set_bounces(transaction.connection, identity, 0)
    outbox.release(transaction.connection, identity.handle, transaction.now)
