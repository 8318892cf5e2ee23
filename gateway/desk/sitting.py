"""A sitting is one commit: the journal, the state, the outgoing mail and the done mark stand or fall together."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Connection

from engine import steps
from engine.core.events import Entry
from engine.core.play import Occasion
from engine.core.state import AnyCampaign
from gateway.office import Office
from gateway.post.letters import Letter
from gateway.post.posting import post
from gateway.post.wording import Words
from gateway.proof.keys import Context
from gateway.schedule.horizon import horizon_of
from gateway.storage import campaigns, jobs, people
from gateway.storage.allowances import HOUR
from gateway.storage.campaigns import CampaignRow

_BATTLE_NEWS = ("report", "disputed", "dispute", "result")


class Sitting:
    def __init__(self, office: Office, connection: Connection) -> None:
        self.office = office
        self.connection = connection
        self.now = office.clock()
        self.at = self.now  # the moment that its orders count from (C9)
        self.queued_job = False
        self._from_mailbox = False
        self._ledgers: dict[int, Ledger] = {}
        self._battle_news: dict[tuple[object, ...], Letter] = {}

    def turn_to(self, at: datetime, *, from_mailbox: bool = False) -> None:
        """Take up a mail that arrived at this moment."""
        self.at, self._from_mailbox = at, from_mailbox
        self._catch_up()

    @property
    def horizon(self) -> datetime:
        return horizon_of(self.office, self.connection, self.at, from_mailbox=self._from_mailbox)

    def ledger(self, id: int) -> "Ledger":
        """A campaign, with its clock brought up to the horizon."""
        if id not in self._ledgers:
            self._ledgers[id] = Ledger(self, *campaigns.load(self.connection, id))
            self._ledgers[id].catch_up()
        return self._ledgers[id]

    def send(self, letter: Letter) -> Words:
        return post(self.office, self.connection, letter, self.now)

    def send_unless_outdated(self, letter: Letter) -> None:
        """One mail may change a report several times. Each reader hears only how it stands at the end."""
        topic = letter.context.campaign, letter.context.about.battle, letter.kind == "dispute"
        self._battle_news[letter.to, topic] = letter

    def finish_orders(self) -> None:
        """Send what was held back, and fire any timer that the orders have made due."""
        for letter in self._battle_news.values():
            self.send(letter)
        self._battle_news.clear()
        self._catch_up()

    def _catch_up(self) -> None:
        for ledger in self._ledgers.values():
            ledger.catch_up()

    def queue(self, job: jobs.Job) -> None:
        jobs.add(self.connection, job, self.now)
        self.queued_job = True


class Ledger:
    """One campaign within a sitting."""

    def __init__(self, sitting: Sitting, row: CampaignRow, campaign: AnyCampaign) -> None:
        self._sitting = sitting
        self.row = row
        self.campaign = campaign

    def occasion(self, at: datetime | None = None) -> Occasion:
        """While a deadline is overdue and waits, an order counts as given just in time for it."""
        sitting, office = self._sitting, self._sitting.office
        at = at or min(sitting.at, steps.next_due(self.campaign) or sitting.at)
        is_late = not office.is_rehearsal and sitting.now - at >= HOUR
        dice = office.dice_from(self.row.secret)
        return Occasion(at, dice, sitting.now if is_late else None, office.settings.limits.name_length)

    def catch_up(self) -> None:
        while (due := steps.next_due(self.campaign)) and due <= self._sitting.at and due <= self._sitting.horizon:
            self.record(steps.fire_next(self.campaign, self.occasion(due)))

    def record(self, entry: Entry, *, restorable: bool = True, by_order: bool = False) -> None:
        sitting, id = self._sitting, self.row.id
        roles = people.roles_in(entry.campaign)
        if entry.number == 1 or roles != people.roles_in(self.campaign):
            people.mirror_roles(sitting.connection, id, roles)
        campaigns.append(sitting.connection, self.row, entry, restorable=restorable)
        self.campaign = entry.campaign
        for person in entry.revoked:
            people.revoke_keys(sitting.connection, person)
        for notice in entry.notices:
            facts = {"events": entry.public_events, **notice.facts}
            context = Context(id, notice.about)
            send = sitting.send_unless_outdated if by_order and notice.kind in _BATTLE_NEWS else sitting.send
            send(Letter(to=notice.to, kind=notice.kind, facts=facts, campaign=entry.campaign, context=context))
        if entry.edition:
            sitting.queue(jobs.PublishEdition(id, entry.number))


@contextmanager
def sitting_of(office: Office) -> Iterator[Sitting]:
    with office.database.playing() as connection:
        sitting = Sitting(office, connection)
        yield sitting
    office.letters_wait.set()
    if sitting.queued_job:
        office.jobs_wait.set()
