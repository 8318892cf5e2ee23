"""Changing a person's identities, once the right one has agreed, and telling the others."""

from collections.abc import Sequence

from engine.core.events import Refusal
from engine.core.facts import Reply
from engine.core.ids import PersonId
from gateway.identity import MAIL, Identity
from gateway.messages import Message, private
from gateway.orders import refusals, replies
from gateway.orders.request import Request
from gateway.orders.transaction import GameTransaction
from gateway.storage import holds, outbox, people
from gateway.storage.holds import AddressChange, PreferredAddress, RemovedAddress


def carry_out(request: Request, held: AddressChange) -> list[Reply]:
    """Its key went only to the identity that it is about, so whoever confirms it can read what goes there."""
    if isinstance(held, RemovedAddress):
        return remove(request, held.owner, Identity.parse(held.address))
    if isinstance(held, PreferredAddress):
        return prefer(request, held.owner, Identity.parse(held.address))
    identity = request.requester.identity
    others = _add(request.transaction, held.owner, identity)
    _tell(request.transaction, others, "added", identity)
    return [replies.AddressAdded(str(identity))]


def prefer(request: Request, person: PersonId, identity: Identity) -> list[Reply]:
    transaction, connection = request.transaction, request.transaction.connection
    known, before = people.identities_of(connection, person), people.preferred_contact(connection, person).identity
    if identity not in known:
        _add(transaction, person, identity)
    people.prefer(connection, identity)
    if before != identity:
        _move_waiting_mail(transaction, before, identity, only_notices=True)
        _tell(transaction, [other for other in known if other != identity], "preferred", identity)
    return [replies.AddressPreferred(str(identity))]


def remove(request: Request, person: PersonId, identity: Identity) -> list[Reply]:
    transaction = request.transaction
    contacts = people.contacts_of(transaction.connection, person)
    check_removable(identity, [contact.identity for contact in contacts])
    cancelled = revoke(transaction, person, [identity])
    readers = [one.identity for one in contacts if one.identity != identity or not one.bounces]
    _tell(transaction, [one for one in readers if one != request.requester.identity], "removed", identity)
    is_own = person == request.requester.person
    preferred = people.address_of(transaction.connection, person)
    return [replies.AddressRemoved(str(identity), preferred, is_own), *cancelled]


def check_removable(identity: Identity, identities: Sequence[Identity]) -> None:
    if identity not in identities:
        raise Refusal(None, refusals.NotYourAddress(str(identity)))
    if len(identities) == 1:
        raise Refusal(None, refusals.OnlyAddress(str(identity)))


def revoke(transaction: GameTransaction, person: PersonId, identities: Sequence[Identity]) -> list[Reply]:
    """Shut out whoever has these identities or any key. A key works with a forged From, so all the keys must go."""
    connection = transaction.connection
    people.revoke_keys(connection, person)
    for identity in identities:
        people.remove_identity(connection, identity)
    for identity in identities:
        _move_waiting_mail(transaction, identity, people.preferred_contact(connection, person).identity)
    # The key of an invitation is the invited address's own, and would outlive the others.
    asked = [hold for hold in holds.find(connection) if _is_change_for(hold.content, person)]
    for hold in asked:
        holds.remove(connection, hold.id)
    addresses = [getattr(hold.content, "address", hold.person) for hold in asked]
    return [replies.AddressRequestsDropped(list(dict.fromkeys(addresses)))] if asked else []


def _is_change_for(held: holds.Content, person: PersonId) -> bool:
    return isinstance(held, AddressChange) and held.owner == person


def _add(transaction: GameTransaction, person: PersonId, identity: Identity) -> list[Identity]:
    """Gives those that they had before."""
    if people.is_in_use(transaction.connection, identity):
        raise Refusal(None, refusals.AddressInUse(str(identity)))
    others = people.identities_of(transaction.connection, person)
    people.add_identity(transaction.connection, person, identity)
    return others


def _move_waiting_mail(transaction: GameTransaction, old: Identity, new: Identity, only_notices: bool = False) -> None:
    if old.channel == new.channel == MAIL:
        outbox.readdress(transaction.connection, old.handle, new.handle, transaction.now, only_notices=only_notices)


def _tell(transaction: GameTransaction, readers: Sequence[Identity], change: str, identity: Identity) -> None:
    for reader in readers:
        facts = private(change=change, changed=str(identity), is_this_one=reader == identity)
        transaction.send(reader, Message("address_changed", [facts]))
