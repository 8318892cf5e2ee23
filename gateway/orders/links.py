"""`link`: a code goes to one identity, comes back from another, and the first then agrees to the second (C60)."""

import hashlib
import re
import secrets
from datetime import timedelta

from engine.core.events import Refusal
from engine.core.facts import Reply
from engine.core.orders.accounts import Link, LinkWithCode
from gateway.identity import Identity
from gateway.messages import Message, ReplyContext, private
from gateway.orders import merging, refusals, replies
from gateway.orders.request import Request, Result
from gateway.storage import holds, people, rate_limits
from gateway.storage.holds import Hold, LinkCode, LinkRequest
from parser.orders.model import Script

_LIFETIME = timedelta(hours=24)
_MOST_TRIES_AN_HOUR = 5
_LETTERS, _DIGITS = "ABCDEFGHJKMNPQRSTUVWXYZ", "23456789"  # none can be taken for another
_PATTERN = (_LETTERS, _DIGITS, _LETTERS, _LETTERS, _DIGITS, _LETTERS, _LETTERS, _DIGITS, _LETTERS)
_CODE = re.compile(rf"(?<![\w+./=-]){''.join(f'[{choices}]' for choices in _PATTERN)}(?![\w@/-])", re.IGNORECASE)
_WORDS_AROUND_A_CODE = 30


def code_in(script: Script) -> str | None:
    """No word looks like a code, so a short message that holds one means to send it."""
    typed = " ".join(line.text for line in script.source.lines if line.role == "typed")
    found = _CODE.search(typed) if len(typed.split()) <= _WORDS_AROUND_A_CODE else None
    return found[0] if found else None


def link(request: Request, _: Link) -> Result:
    transaction, requester = request.transaction, request.requester
    if not transaction.app.settings.forums_by_channel:
        raise Refusal("C60", refusals.NoForum())
    if not transaction.app.settings.address and len(transaction.app.settings.forums_by_channel) == 1:
        raise Refusal("C60", refusals.NoMailbox())
    for hold in holds.find(transaction.connection, person=requester.person):
        if isinstance(hold.content, LinkCode | LinkRequest):
            holds.remove(transaction.connection, hold.id)
    code = "".join(map(secrets.choice, _PATTERN))
    held = LinkCode(requester.person, str(requester.identity), _digest(code))
    hold = holds.add(transaction.connection, requester.person, transaction.now + _LIFETIME, held)
    return Result([replies.LinkCode(code, hold.lapses, requester.identity.is_mail)])


def link_with_code(request: Request, action: LinkWithCode) -> Result:
    """Others may have seen the code, so it only asks. Nothing that this answers says whose code it was."""
    transaction, requester = request.transaction, request.requester
    connection = transaction.connection
    if not rate_limits.take(
        connection, f"link {requester.person}", _MOST_TRIES_AN_HOUR, rate_limits.HOUR, transaction.at
    ):
        raise Refusal("C60", refusals.TooManyCodes())
    hold, held = _hold_of(request, action.code)
    first = Identity.parse(held.address)
    if people.look_up(connection, first).person.id != held.owner:
        raise Refusal("C60", refusals.NoSuchCode())
    if first.channel == requester.identity.channel:
        raise Refusal("C60", refusals.SameChannel(first.is_mail))
    holds.remove(connection, hold.id)
    if held.owner == requester.person:
        return Result([replies.AlreadyLinked()])
    asking = LinkRequest(held.owner, str(requester.identity), held.address)
    hold = holds.add(connection, held.owner, transaction.now + _LIFETIME, asking)
    facts = private(asker=str(requester.identity), lapses=hold.lapses)
    transaction.send(first, Message("link_check", [facts], context=ReplyContext(hold=hold.id)))
    return Result([replies.LinkAsked(first.is_mail)])


def complete(request: Request, held: LinkRequest) -> list[Reply]:
    transaction, second = request.transaction, Identity.parse(held.address)
    other = people.look_up(transaction.connection, second).person.id
    if other == held.owner:
        return [replies.AlreadyLinked()]
    person = merging.merge(request, held.owner, other)
    linked = replies.Linked([held.first, held.address], people.address_of(transaction.connection, person))
    is_overheard = bool(request.requester.thread and request.requester.thread.shared_channel)
    for identity in people.identities_of(transaction.connection, person):
        if is_overheard or identity != request.requester.identity:
            transaction.send(identity, Message("linked", [private(**linked.facts)]))
    return [replies.LinkedInPublic() if is_overheard else linked]


def _hold_of(request: Request, code: str) -> tuple[Hold, LinkCode]:
    for hold in holds.find(request.transaction.connection):
        held = hold.content
        if isinstance(held, LinkCode) and held.digest == _digest(code) and hold.lapses > request.transaction.at:
            return hold, held
    raise Refusal("C60", refusals.NoSuchCode())


def _digest(code: str) -> str:
    return hashlib.sha256("".join(filter(str.isalnum, code.upper())).encode()).hexdigest()
