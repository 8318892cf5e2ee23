"""What a post answers. A reply to a mail brings back its key; here we go by what is quoted, or what we last asked."""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from engine.core.events import ReplyTopic
from engine.core.ids import PersonId
from engine.core.state import AnyCampaign
from gateway.channels.forum.intake.stored_posts import StoredPost
from gateway.identity import Identity
from gateway.messages import ReplyContext
from gateway.orders.transaction import GameTransaction
from gateway.storage import campaigns, forum_messages, holds, members
from gateway.storage.forum_messages import EVERYONE, ForumMessage
from parser.posts.model import Quotation

_BATTLE = re.compile(r"(?i)\bbattle (\d{1,6})\b")


def campaign_meant(connection: Connection, stored: StoredPost, person: PersonId) -> int | None:
    """A private message is for its writer's own campaign, as a mail is, and a newcomer's for this forum's only one."""
    if len(stored.slugs) > 1 or (stored.post.is_private and members.of_person(connection, person)):
        return None
    row = campaigns.by_slug(connection, stored.slugs[0])
    return row.id if row else None


def context_of(
    transaction: GameTransaction, stored: StoredPost, person: PersonId, quotations: Sequence[Quotation]
) -> ReplyContext:
    """For a post that is addressed to us. Only what was up before we first saw it can be what it answers."""
    connection, campaign = transaction.connection, campaign_meant(transaction.connection, stored, person)
    sent = forum_messages.posted_to(connection, stored.identity, stored.seen)
    if stored.thread:
        sent = [one for one in sent if one.content.context.campaign in (None, campaign)]
    waiting = {hold.id for hold in holds.find(connection, person=person) if hold.lapses > transaction.at}
    battles = {int(number) for quotation in quotations for number in _BATTLE.findall(quotation.text)}
    if quoted := _quoted(stored, quotations, sent):
        context = _among_quoted([one.content.context for one in quoted], waiting, battles)
        return replace(context, campaign=campaign) if stored.thread else context
    if campaign and len(battles) == 1 and _may_speak_of(transaction.open_campaign(campaign).campaign, person, *battles):
        to_all = forum_messages.posted_to(connection, Identity(stored.channel, EVERYONE), stored.seen)
        shown = next((one.content.context for one in _quoted(stored, quotations, to_all)), ReplyContext())
        return ReplyContext(campaign, ReplyTopic(battles.pop(), shown.about.seen))
    for context in (one.content.context for one in sent):
        if context.hold in waiting:
            return replace(context, step=None, passed=None)
        if context.about.seen is not None and not context.is_answer:  # it asks for an answer too, and came later
            return ReplyContext(campaign or context.campaign)
    return ReplyContext(campaign)


def _quoted(stored: StoredPost, quotations: Sequence[Quotation], sent: list[ForumMessage]) -> list[ForumMessage]:
    """A quote gives our post's id, or holds the reference that ends it."""
    ids = {quotation.post_id for quotation in quotations if quotation.post_id}
    return [
        one
        for one in sent
        if one.thread == stored.thread
        and (one.posted_as in ids or (one.reference and one.reference in stored.post.source))
    ]


def _among_quoted(contexts: list[ReplyContext], waiting: set[int], battles: set[int]) -> ReplyContext:
    """One post may hold several messages to a member. If it is not clear which is meant, no battle is assumed."""
    if asked := next((one for one in contexts if one.hold in waiting), None):
        return asked
    named = [one for one in contexts if one.about.battle in battles] or contexts
    asking = [one for one in named if one.about.seen is not None and not one.is_answer] or named
    if len({(one.campaign, one.about.battle, one.passed) for one in asking}) == 1:
        return asking[0]
    is_one_campaign = len({one.campaign for one in asking}) == 1
    return ReplyContext(
        asking[0].campaign if is_one_campaign else None, step=asking[0].step if is_one_campaign else None
    )


def _may_speak_of(campaign: AnyCampaign, person: PersonId, number: int) -> bool:
    army, battle = campaign.army_of(person), campaign.battles.get(number)
    return battle is not None and (
        person in campaign.setup.referees or (army is not None and army.name in battle.armies)
    )


def awaited_answer(campaign: AnyCampaign, person: PersonId) -> ReplyTopic | None:
    """The one report or offer that a bare yes from this person could be about."""
    army = campaign.army_of(person)
    if army is None:
        return None
    battles = (battle for battle in campaign.battles_of(army.name) if battle.awaits(army.name))
    topics = [ReplyTopic(battle.id, max(claim.entry for claim in battle.claims)) for battle in battles]
    topics += [ReplyTopic(offer.terms.battle, offer.id) for offer in campaign.proposals_for(army.name)]
    return topics[0] if len(topics) == 1 else None


def last_entry_seen(transaction: GameTransaction, stored: StoredPost, id: int) -> int | None:
    """A post cannot agree to a report that came after it was made, though before we read it (C14)."""
    claims = [
        claim.entry for battle in transaction.open_campaign(id).campaign.battles.values() for claim in battle.claims
    ]
    known = [entry for entry in claims if entry <= stored.entries.get(id, 0)]
    if not known:
        return None
    records = campaigns.records(transaction.connection, id, after=min(known) - 1, until=max(known))
    unseen = [record.number for record in records if record.number in known and record.at > transaction.at]
    return min(unseen) - 1 if unseen else None
