"""One commit: the journal, the state, the outgoing messages and the done mark stand or fall together."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from digests.editions.contributions import photo_file
from engine import steps
from engine.core.events import Entry, facts_of
from engine.core.facts import Reply
from engine.core.ids import PersonId
from engine.core.lifecycle.waits import waits_begun_by
from engine.core.outputs.contributions import PhotosAdded
from engine.core.state import AnyCampaign
from engine.core.transition import StepInputs
from gateway.app import App
from gateway.messages import Attachment, Message, Recipient, ReplyContext, picture_file, private, public
from gateway.orders import late_notices, remarks
from gateway.orders.delivery import deliver
from gateway.orders.horizon import forums_read_until, horizon_of
from gateway.orders.own_notices import OwnNotices
from gateway.storage import campaigns, editions, jobs, locks, members, people
from gateway.storage.campaigns import CampaignRow
from gateway.storage.erasure import erase_what_is_removed
from gateway.storage.rate_limits import HOUR
from parser.rosters.model import ListBudget

_BATTLE_NEWS = ("report", "disputed", "dispute", "result", "guest_result")
_WITH_PHOTOS = ("message", "report", "result")
_MOST_DEADLOCKS = 5

Outcome = TypeVar("Outcome")


class GameTransaction:
    def __init__(self, app: App, connection: Connection) -> None:
        self.app = app
        self.connection = connection
        self.now = app.clock()
        self.at = self.now  # the moment that its orders count from (C9)
        self.lists = ListBudget(app.list_limits)  # of the message in hand
        self.jobs: list[jobs.Job] = []
        self.own_notices = OwnNotices()  # of the request in hand
        self.postscript: Reply | None = None  # a channel's own remark, for the next answer that is sent
        self._from_mailbox = False
        self._campaigns: dict[int, OpenCampaign] = {}
        self._battle_news: dict[tuple[PersonId, object], Message] = {}

    def turn_to(self, at: datetime, *, from_mailbox: bool = False) -> None:
        """Take up a message that arrived at this moment."""
        self.at, self._from_mailbox = at, from_mailbox
        self._catch_up()

    @property
    def horizon(self) -> datetime:
        return horizon_of(self.app, self.connection, self.at, from_mailbox=self._from_mailbox)

    def open_campaign(self, id: int) -> "OpenCampaign":
        """A campaign, with its clock brought up to the horizon."""
        if id not in self._campaigns:
            locks.require(self.connection, locks.of_campaigns(id))
            self._campaigns[id] = OpenCampaign(self, *campaigns.load(self.connection, id))
            self._campaigns[id].catch_up()
        return self._campaigns[id]

    def send(self, to: Recipient, message: Message) -> None:
        if self.postscript and message.thread:
            message, self.postscript = message.with_postscripts(self.postscript), None
        deliver(self.app, self.connection, to, message, self.now)

    def send_for_order(self, to: PersonId, message: Message) -> None:
        """One request may change a report several times. Each reader hears only how it stands at the end."""
        if message.kind in _BATTLE_NEWS:
            topic = message.context.campaign, message.context.about.battle, message.kind == "dispute"
            self._battle_news[to, topic] = message
        elif not self.own_notices.keep(to, message):
            self.send(to, message)

    def finish_orders(self) -> None:
        """Send what was held back, and fire any timer that the orders have made due."""
        for (to, _), message in self._battle_news.items():
            if not self.own_notices.keep(to, message):
                self.send(to, message)
        self._battle_news.clear()
        self._catch_up()

    def _catch_up(self) -> None:
        for opened in self._campaigns.values():
            opened.catch_up()

    def queue(self, job: jobs.Job) -> None:
        """Once, however often one message asks for it."""
        if job not in self.jobs:
            jobs.add(self.connection, job, self.now)
            self.jobs.append(job)


class OpenCampaign:
    """One campaign within a transaction."""

    def __init__(self, transaction: GameTransaction, row: CampaignRow, campaign: AnyCampaign) -> None:
        self._transaction = transaction
        self.row = row
        self.campaign = campaign
        self._are_notices_reviewed = transaction.app.is_rehearsal

    def inputs(self, at: datetime | None = None) -> StepInputs:
        """While a deadline is overdue and waits, an order counts as given just in time for it."""
        transaction, app = self._transaction, self._transaction.app
        at = at or min(transaction.at, steps.next_due(self.campaign) or transaction.at)
        is_late = not app.is_rehearsal and transaction.now - at >= HOUR
        dice = app.dice_from(self.row.secret)
        return StepInputs(
            at, dice, transaction.now if is_late else None, app.settings.limits.name_length, transaction.now
        )

    def catch_up(self) -> None:
        while (due := steps.next_due(self.campaign)) and due <= self._transaction.at and due <= self._horizon:
            if self._are_notices_reviewed:
                self.record(steps.fire_next(self.campaign, self.inputs(due)))
            else:
                self.review_notices()

    @property
    def _horizon(self) -> datetime:
        transaction = self._transaction
        return forums_read_until(transaction.app, transaction.connection, self.row.slug, transaction.horizon)

    def review_notices(self) -> None:
        self._are_notices_reviewed = True
        late_notices.review(self._transaction.connection, self, self._transaction.now)

    def record(self, entry: Entry, *, restorable: bool = True, message: int | None = None) -> None:
        """An order's entry comes with the number of the first entry of its message."""
        transaction, id = self._transaction, self.row.id
        roles = members.roles_in(entry.campaign)
        if entry.number == 1 or roles != members.roles_in(self.campaign):
            members.mirror_roles(transaction.connection, id, roles)
        for first, _ in entry.campaign.voided[len(self.campaign.voided) :]:
            campaigns.void_after(transaction.connection, self.row, first - 1)
        campaigns.append(transaction.connection, self.row, entry, restorable=restorable, message=message)
        self.campaign = entry.campaign
        erase_what_is_removed(transaction.connection, id, entry)
        for person in entry.revoked:
            people.revoke_keys(transaction.connection, person)
        is_ordered = message is not None or entry.number == 1  # a campaign may be created by an order
        self._send_notices(entry, transaction.send_for_order if is_ordered else transaction.send)
        late_notices.take_referees_word(transaction.connection, id, entry)
        if entry.edition:
            transaction.queue(jobs.PublishEdition(id, entry.number))

    def _send_notices(self, entry: Entry, send: Callable[[PersonId, Message], None]) -> None:
        connection, id = self._transaction.connection, self.row.id
        passed = remarks.note_speaker(connection, id, entry)
        messages = []
        photos = self._photos_of(entry)
        for notice in entry.notices:
            parts = (
                public(*photos if notice.kind in _WITH_PHOTOS else (), events=entry.public_events),
                private(**notice.facts),
            )
            waits = () if self._transaction.app.is_rehearsal else waits_begun_by(entry.campaign, notice)
            context = ReplyContext(id, notice.about, passed=passed)
            messages.append((notice.to, Message(notice.kind, parts, entry.campaign, context, waits=waits)))
        if any(notice.kind == "todo" for notice in entry.notices):
            messages = remarks.with_remarks(connection, id, entry.campaign, messages)
        for to, message in messages:
            send(to, message)

    def _photos_of(self, entry: Entry) -> list[Attachment]:
        added = facts_of(PhotosAdded, entry.public_events)
        files = {photo_file(self.row.slug, photo): photo.name for one in added for photo in one.photos}
        return [picture_file(*file) for file in editions.pictures_named(self._transaction.connection, files).items()]


@contextmanager
def game_transaction(
    app: App, scope: locks.Scope = locks.WHOLE_HOME, *, wait: bool = True
) -> Iterator[GameTransaction]:
    """With the whole home, anything is safe, but every campaign waits. For less, use `in_game_transaction`."""
    with app.database.playing(scope, wait=wait) as connection:
        transaction = GameTransaction(app, connection)
        yield transaction
    app.messages_wait.set()
    if transaction.jobs:
        app.jobs_wait.set()


def in_game_transaction(
    app: App, work: Callable[[GameTransaction], Outcome], scope: locks.Scope = locks.NOTHING, *, wait: bool = True
) -> Outcome:
    """With only the locks that the work needs. It is done afresh when it turns out to need more, or is deadlocked."""
    deadlocks = 0
    while True:
        try:
            with game_transaction(app, scope, wait=wait) as transaction:
                return work(transaction)
        except locks.OutOfScope as lack:
            scope |= lack.needed
        except OperationalError as error:
            deadlocks += 1
            if not locks.is_deadlock(error) or deadlocks > _MOST_DEADLOCKS:
                raise
