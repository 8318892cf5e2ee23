"""Who is giving orders, for which campaign, and the state that their orders have led to so far."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from engine import steps
from engine.core.dice import dice_from
from engine.core.events import Entry, Event, Refusal, ReplyTopic
from engine.core.ids import PersonId
from engine.core.names import nearest
from engine.core.state import AnyCampaign
from engine.core.transition import Actor, StepInputs
from engine.rulesets import rules_of
from gateway.channels.mail.keys import ReplyContext
from gateway.messages import Thread
from gateway.orders.transaction import GameTransaction, OpenCampaign
from gateway.storage import campaigns, people
from parser.mail.model import Attachment


@dataclass(frozen=True)
class Requester:
    address: str  # where the answer goes
    person: str
    proof: Literal["none", "mail", "console"]
    context: ReplyContext = field(default_factory=ReplyContext)
    thread: Thread | None = None


class Counter:
    def __init__(self, transaction: GameTransaction, requester: Requester) -> None:
        self.transaction = transaction
        self.requester = requester
        self.context = requester.context
        self.held_at: dict[int, int] = {}  # while held orders run: each campaign's latest entry when they were held
        self.attachments: list[Attachment] = []
        self.dry_run = False
        self.answers: list[Event] = []
        self.ledger_in_use: OpenCampaign | None = None
        self._drafts: dict[int, list[Entry]] = {}  # entries not recorded: a dry run's, or a change half made (N6)

    @cached_property
    def memberships(self) -> list[people.Membership]:
        return people.memberships(self.transaction.connection, self.requester.person)

    @property
    def ledger(self) -> OpenCampaign:
        """The campaign that was named, or that of the mail answered, or the sender's only one."""
        if self.ledger_in_use is None:
            self.ledger_in_use = self.transaction.ledger(self.context.campaign or self._only_campaign())
        return self.ledger_in_use

    @property
    def campaign(self) -> AnyCampaign:
        drafts = self._drafts.get(self.ledger.row.id)
        return drafts[-1].campaign if drafts else self.ledger.campaign

    @property
    def campaign_if_any(self) -> AnyCampaign | None:
        try:
            return self.campaign
        except Refusal:
            return None

    def use(self, slug: str) -> None:
        connection = self.transaction.connection
        row = campaigns.by_slug(connection, slug)
        if row is None:
            meant = nearest(slug, (row.slug for row in campaigns.every(connection)))
            raise Refusal(None, "no_such_campaign", slug=slug, suggestion=meant)
        self.ledger_in_use = self.transaction.ledger(row.id)

    def _only_campaign(self) -> int:
        taking_part = [m for m in self.memberships if m.role in ("player", "referee")]
        for members in (
            [m for m in taking_part if m.status != "ended"],
            [m for m in self.memberships if m.status != "ended"],
        ):
            slugs = {member.campaign: member.slug for member in members}
            if len(slugs) > 1:
                raise Refusal(None, "which_campaign", slugs=list(slugs.values()))
            if slugs:
                return members[0].campaign
        if self.memberships:
            return self.memberships[0].campaign
        rows = campaigns.every(self.transaction.connection, limit=2)
        if len(rows) != 1:
            raise Refusal(None, "no_campaign")
        return rows[0].id

    @property
    def actor(self) -> Actor:
        id, person = self.ledger.row.id, PersonId(self.requester.person)
        about = self.context.about if self.context.campaign == id else ReplyTopic()
        if about.seen is None and id in self.held_at:
            about = ReplyTopic(about.battle, self.held_at[id], about.place)
        is_outsider = self.campaign.army_of(person) is None and person not in self.campaign.setup.referees
        follows = is_outsider and any(m.campaign == id and m.role == "follower" for m in self.memberships)
        return Actor(person, about, follows, self._other_campaigns)

    def _other_campaigns(self) -> list[AnyCampaign]:
        ids = [m.campaign for m in self.memberships if m.role == "player" and m.campaign != self.ledger.row.id]
        return [campaigns.load(self.transaction.connection, id)[1] for id in ids]

    def inputs(self, *, real_dice: bool = True) -> StepInputs:
        inputs = self.ledger.inputs()
        if real_dice and not self.dry_run:
            return inputs
        return replace(inputs, dice=dice_from(secrets.token_hex()))  # C19

    def answer(self, kind: str, /, **facts: object) -> None:
        self.answers.append(Event(kind, facts, private=True))

    def keep(self, entry: Entry) -> None:
        """Record an entry, or hold it back until the change that it begins is whole."""
        drafts = self._drafts.setdefault(self.ledger.row.id, [])
        drafts.append(entry)
        if not self.dry_run and _half_made(entry) is None:
            for draft in drafts:
                self.ledger.record(draft, restorable=draft is entry, by_order=True)
            drafts.clear()

    def note_presence(self) -> None:
        """A question or a refused order shows that its sender is not silent (C17), if it is proven to be theirs."""
        if self.requester.proof == "none" or self.dry_run or self.campaign_if_any is None:
            return
        ledger, person = self.ledger, PersonId(self.requester.person)
        if steps.is_unheard_for_a_day(ledger.campaign, person, self.transaction.at):
            ledger.record(steps.hear(ledger.campaign, person, ledger.inputs()))

    def drop_half_made(self) -> dict[int, Refusal | None]:
        """Give up the changes that were never made whole. Gives each entry's id(), the first of a change with why."""
        dropped: dict[int, Refusal | None] = {}
        for drafts in self._drafts.values():
            why = _half_made(drafts[-1]) if drafts else None
            while drafts and _half_made(drafts[-1]):
                entry = drafts.pop()
                dropped[id(entry)] = None if drafts and _half_made(drafts[-1]) else why
        return dropped


def _half_made(entry: Entry) -> Refusal | None:
    try:
        rules_of(entry.campaign).check_whole(entry.campaign)
    except Refusal as refusal:
        return refusal
    return None
