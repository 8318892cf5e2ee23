"""What an order's handler is given, and what it gives back. Neither is ever changed."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.core.dice import dice_from
from engine.core.events import Entry, Event, Refusal, ReplyTopic
from engine.core.facts import Reply
from engine.core.ids import PersonId
from engine.core.names import nearest
from engine.core.state import AnyCampaign
from engine.core.transition import Actor, StepInputs
from gateway.identity import Identity, Proof
from gateway.messages import ReplyContext, Thread
from gateway.orders import refusals
from gateway.orders.drafts import Drafts
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.storage import campaigns, members
from gateway.storage.journals import StoredJournal
from parser.mail.model import Attachment
from parser.orders.model import Extras, Statement


@dataclass(frozen=True)
class Requester:
    """All that a channel says of who is asking."""

    identity: Identity  # where the answer goes
    person: PersonId
    proof: Proof
    context: ReplyContext = field(default_factory=ReplyContext)  # of the message that they answer
    thread: Thread | None = None


@dataclass(frozen=True)
class Request:
    """A requester's orders, as the lines above have left them."""

    transaction: GameTransaction
    requester: Requester
    context: ReplyContext
    attachments: Sequence[Attachment] = ()
    drafts: Drafts = field(default_factory=Drafts)
    chosen: int | None = None  # the campaign that a line has named, or that the lines so far were for
    held_at: Mapping[int, int] | None = None  # while held orders run: each campaign's latest entry when they were held
    is_dry_run: bool = False
    is_preview: bool = False  # the order in hand is only shown, and waits for `confirm`
    typed: str = ""  # the order in hand, as its sender wrote it
    extras: Extras = Extras()  # that no order has taken yet  # noqa: RUF009 (frozen)

    @property
    def memberships(self) -> list[members.Membership]:
        return members.of_person(self.transaction.connection, self.requester.person)

    @property
    def opened(self) -> OpenCampaign:
        """The campaign that was named, or that of the message answered, or the sender's only one."""
        return self.transaction.open_campaign(self.chosen or self.context.campaign or self._only_campaign())

    @property
    def campaign(self) -> AnyCampaign:
        return self.drafts.state_of(self.opened)

    @property
    def opened_if_any(self) -> OpenCampaign | None:
        try:
            return self.opened
        except Refusal:
            return None

    @property
    def campaign_if_any(self) -> AnyCampaign | None:
        opened = self.opened_if_any
        return self.drafts.state_of(opened) if opened else None

    def settled(self) -> "Request":
        """With its campaign worked out once, so that nothing that an order does can change which it is."""
        opened = None if self.chosen else self.opened_if_any
        return replace(self, chosen=opened.row.id) if opened else self

    def using(self, slug: str) -> "Request":
        connection = self.transaction.connection
        row = campaigns.by_slug(connection, slug)
        if row is None:
            meant = nearest(slug, (row.slug for row in campaigns.every(connection)))
            raise Refusal(None, refusals.NoSuchCampaign(slug, meant))
        return replace(self, chosen=row.id)

    def _only_campaign(self) -> int:
        memberships = self.memberships
        live = [member for member in memberships if member.status != "ended"]
        for fitting in ([member for member in live if member.role in ("player", "referee")], live):
            slugs = {member.campaign: member.slug for member in fitting}
            if len(slugs) > 1:
                raise Refusal(None, refusals.WhichCampaign(list(slugs.values())))
            if slugs:
                return fitting[0].campaign
        if memberships:
            return memberships[0].campaign
        rows = campaigns.every(self.transaction.connection, limit=2)
        if len(rows) != 1:
            raise Refusal(None, refusals.NoCampaign())
        return rows[0].id

    @property
    def actor(self) -> Actor:
        id, person, campaign = self.opened.row.id, self.requester.person, self.campaign
        about = self.context.about if self.context.campaign == id else ReplyTopic()
        if about.seen is None and self.held_at and id in self.held_at:
            about = ReplyTopic(about.battle, self.held_at[id], about.place)
        is_outsider = campaign.army_of(person) is None and person not in campaign.setup.referees
        follows = is_outsider and any(m.campaign == id and m.role == "follower" for m in self.memberships)
        return Actor(
            person, about, follows, self._other_campaigns, StoredJournal(self.transaction.connection, self.opened.row)
        )

    def _other_campaigns(self) -> list[AnyCampaign]:
        return campaigns.others_played_by(self.transaction.connection, self.requester.person, self.opened.row.id)

    @property
    def inputs(self) -> StepInputs:
        """What will not be kept is rolled with throw-away dice (C19)."""
        inputs = self.opened.inputs()
        return replace(inputs, dice=dice_from(secrets.token_hex())) if self.is_dry_run or self.is_preview else inputs


@dataclass(frozen=True)
class Result:
    replies: Sequence[Event | Reply] = ()
    entry: Entry | None = None  # a step of the request's campaign, for the runner to record
    then: Request | None = None  # what the lines below are to run with, if that has changed
    released: Sequence[Statement] = ()  # held orders, to run before the lines below
