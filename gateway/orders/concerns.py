"""Which campaigns a message concerns, as far as can be told without running it."""

from typing import NamedTuple

from sqlalchemy import Connection

from engine.core.orders.requests import CreateCampaign
from gateway.orders.handlers import slug_named_by
from gateway.orders.interpretation import campaigns_named_in
from gateway.orders.request import Requester
from gateway.storage import campaigns, holds, locks, members, people
from gateway.storage.locks import Scope
from parser.orders.model import Script
from parser.understanding.plain import is_plain

_MOST_SLUGS = 20


class Concerns(NamedTuple):
    scope: Scope
    goes_by_sender: bool = False  # so it may also concern a campaign that an earlier message of theirs joins


def concerns_of(connection: Connection, requester: Requester, script: Script) -> Concerns:
    """Too many only make it wait. With too few it is tried again, but a later message may have gone before it."""
    actions = [statement.action for statement in script.statements if statement.action]
    if requester.proof != "none" and any(isinstance(action, CreateCampaign) for action in actions):
        return Concerns(locks.WHOLE_HOME)
    slugs = dict.fromkeys(filter(None, map(slug_named_by, actions)))
    named = {slug: row.id for slug in list(slugs)[:_MOST_SLUGS] if (row := campaigns.by_slug(connection, slug))}
    ids, context = set(named.values()), requester.context
    if context.hold is not None:
        ids |= _of_holds(connection, requester)
    if context.campaign is not None:
        return Concerns(locks.of_campaigns(context.campaign, *ids))
    own = _own_campaigns(connection, requester)
    if len(own) != 1 and actions and slug_named_by(actions[0]) in named:
        return Concerns(locks.of_campaigns(*ids))
    if not is_plain(script, people.name_of(connection, requester.person)):
        ids.update(campaigns_named_in(connection, script))
    return Concerns(locks.of_campaigns(*ids, *own), goes_by_sender=True)


def _of_holds(connection: Connection, requester: Requester) -> set[int]:
    held = (one.content for one in holds.find(connection, person=requester.person) if one.id == requester.context.hold)
    return {id for content in held if not isinstance(content, holds.AddressChange) for id in content.entries}


def _own_campaigns(connection: Connection, requester: Requester) -> set[int]:
    """All that `Request.opened` may choose from."""
    if memberships := members.of_person(connection, requester.person):
        return {member.campaign for member in memberships if member.status != "ended"} or {memberships[0].campaign}
    rows = campaigns.every(connection, limit=2)
    return {rows[0].id} if len(rows) == 1 else set()
