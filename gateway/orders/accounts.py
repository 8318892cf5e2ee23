"""Orders about the person who gives them: what they follow, their addresses and their keys."""

from engine.core.events import Refusal
from engine.core.ids import PersonId
from engine.core.orders import requests
from gateway.identity import MAIL, Identity
from gateway.messages import Message, ReplyContext, private
from gateway.orders import refusals, replies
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


def add_address(request: Request, action: requests.AddAddress) -> Result:
    transaction, owner, address = request.transaction, request.requester.person, action.new_address
    identity = Identity(MAIL, address)
    if not request.memberships:
        raise Refusal(None, refusals.NoCampaign())
    if transaction.app.settings.is_ours(address) or people.is_in_use(transaction.connection, identity):
        raise Refusal(None, refusals.AddressInUse(address))
    hold = holds.add(transaction.connection, PersonId(address), lapse_time(transaction), holds.NewAddress(owner))
    asking = private(owner=owner, lapses=hold.lapses)
    transaction.send(identity, Message("new_address", [asking], context=ReplyContext(hold=hold.id)))
    return Result([replies.AddressAsked(address)])


def new_key(request: Request, _: requests.NewKey) -> Result:
    people.revoke_keys(request.transaction.connection, request.requester.person)
    return Result([replies.NewKey()])
