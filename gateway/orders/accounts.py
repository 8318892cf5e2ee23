"""Orders about the person who gives them: what they follow, their addresses and their keys."""

from collections.abc import Collection

from engine.core.events import Refusal
from engine.core.ids import PersonId
from engine.core.orders import requests
from engine.core.orders.accounts import AddAddress, NewKey, RemoveAddress, UseAddress, UseForum, UseMail
from gateway.identity import MAIL, Identity
from gateway.messages import Message, ReplyContext, private
from gateway.orders import identity_changes, refusals, replies, third_parties
from gateway.orders.addresses import identity_meant
from gateway.orders.held_orders import lapse_time
from gateway.orders.request import Request, Result
from gateway.storage import holds, members, people


def follow(request: Request, _: requests.Follow) -> Result:
    members.choose(request.transaction.connection, request.requester.person, request.opened.row.id, "follower")
    return Result([replies.Following()])


def unfollow(request: Request, action: requests.Unfollow) -> Result:
    """A player or a referee stops the digest of one campaign; anyone else may stop all that they follow."""
    followed = [member.campaign for member in request.memberships if member.role == "follower"]
    ids = followed if followed and not (action.slug or request.context.campaign) else [request.opened.row.id]
    for id in ids:
        _stop_digest(request, id)
    return Result([replies.Unfollowed([request.transaction.open_campaign(id).row.name for id in ids])])


def _stop_digest(request: Request, campaign: int) -> None:
    roles = {member.role for member in request.memberships if member.campaign == campaign}
    if not roles - {"invited"}:
        raise Refusal(None, refusals.NotFollowing())
    takes_part = bool(roles & {"player", "referee"})
    members.choose(request.transaction.connection, request.requester.person, campaign, "muted" if takes_part else None)


def add_address(request: Request, action: AddAddress) -> Result:
    identity = identity_meant(request.transaction, action.new_address)
    _check_free(request, identity)
    owner = people.address_of(request.transaction.connection, request.requester.person)
    _ask(request, identity, holds.NewAddress(request.requester.person), "new_address", owner=owner)
    return Result([replies.AddressAsked(action.new_address)])


def use_address(request: Request, action: UseAddress) -> Result:
    requester, identity = request.requester, identity_meant(request.transaction, action.new_address)
    is_linked = not identity.is_mail and identity in people.identities_of(
        request.transaction.connection, requester.person
    )
    if identity == requester.identity or is_linked:
        return Result(identity_changes.prefer(request, requester.person, identity))
    if identity not in people.identities_of(request.transaction.connection, requester.person):
        _check_free(request, identity)
    change = holds.PreferredAddress(requester.person, action.new_address)
    _ask(request, identity, change, "address_check", asker=str(requester.identity), removing=False)
    return Result([replies.AddressAsked(action.new_address)])


def use_forum(request: Request, _: UseForum) -> Result:
    forums = request.transaction.app.settings.forums_by_channel
    if not forums:
        raise Refusal("C62", refusals.NoForum())
    return _use_one_on(request, forums, is_mail=False)


def use_mail(request: Request, _: UseMail) -> Result:
    if not request.transaction.app.settings.address:
        raise Refusal("C62", refusals.NoMailbox())
    return _use_one_on(request, [MAIL], is_mail=True)


def _use_one_on(request: Request, channels: Collection[str], *, is_mail: bool) -> Result:
    """The one that is preferred already, else the one that asks, else the oldest."""
    connection, requester = request.transaction.connection, request.requester
    preferred = people.preferred_contact(connection, requester.person).identity
    for identity in (preferred, requester.identity, *people.identities_of(connection, requester.person)):
        if identity.channel in channels:
            return Result(identity_changes.prefer(request, requester.person, identity))
    raise Refusal("C62", refusals.NotLinked(is_mail))


def remove_address(request: Request, action: RemoveAddress) -> Result:
    """Whoever has a leaked key can write from a newer identity, or forge any. So the oldest must always agree."""
    connection, requester = request.transaction.connection, request.requester
    target = people.look_up(connection, identity_meant(request.transaction, action.old_address))
    if target.person.id != requester.person and _referees(request, target.person.id):
        return Result(identity_changes.remove(request, target.person.id, target.identity))
    own = people.identities_of(connection, requester.person)
    identity_changes.check_removable(target.identity, own)
    is_newer = target.position > people.look_up(connection, requester.identity).position
    gives_itself_up = target.identity == requester.identity and (target.identity != own[0] or requester.proof == "host")
    if is_newer or gives_itself_up:
        return Result(identity_changes.remove(request, requester.person, target.identity))
    change = holds.RemovedAddress(requester.person, str(target.identity))
    _ask(request, target.identity, change, "address_check", asker=str(requester.identity), removing=True)
    return Result([replies.RemovalAsked(str(target.identity))])


def new_key(request: Request, _: NewKey) -> Result:
    """Whoever had the key may have used it to add an identity, and that would be newer than its owner's."""
    connection, requester = request.transaction.connection, request.requester
    position = people.look_up(connection, requester.identity).position
    newer = [one.identity for one in people.contacts_of(connection, requester.person) if one.position > position]
    cancelled = identity_changes.revoke(request.transaction, requester.person, newer)
    removed = [replies.NewerAddressesRemoved([*map(str, newer)])] if newer else []
    return Result([replies.NewKey(), *removed, *cancelled])


def addresses_of(request: Request) -> replies.Addresses:
    connection, person = request.transaction.connection, request.requester.person
    return replies.Addresses(
        [*map(str, people.identities_of(connection, person))], people.address_of(connection, person)
    )


def _check_free(request: Request, identity: Identity) -> None:
    transaction = request.transaction
    if not identity.is_mail:
        raise Refusal("C62", refusals.NotLinked(is_mail=False))
    if not request.memberships:
        raise Refusal(None, refusals.NoCampaign())
    if transaction.app.settings.is_ours(identity.handle) or people.is_in_use(transaction.connection, identity):
        raise Refusal(None, refusals.AddressInUse(identity.handle))


def _referees(request: Request, person: PersonId) -> bool:
    """Whether the requester referees a campaign that this person plays in."""
    refereed = {one.campaign for one in request.memberships if one.role == "referee" and one.status != "ended"}
    theirs = members.of_person(request.transaction.connection, person)
    return any(one.campaign in refereed and one.role in ("player", "referee") for one in theirs)


def _ask(request: Request, identity: Identity, change: holds.AddressChange, kind: str, **facts: object) -> None:
    transaction = request.transaction
    third_parties.count_mail(request)
    reader = people.look_up(transaction.connection, identity).person.id
    hold = holds.add(transaction.connection, reader, lapse_time(transaction), change)
    transaction.send(
        identity, Message(kind, [private(lapses=hold.lapses, **facts)], context=ReplyContext(hold=hold.id))
    )
