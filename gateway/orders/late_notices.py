"""C29: no deadline runs against someone whom we could not tell.

While a notice is on its way, its deadline is put back each time that any timer of the campaign is about to fire. So
an order costs nothing more, and the stored state needs no stopped clocks.
"""

from datetime import datetime, timedelta
from typing import Protocol

from sqlalchemy import Connection

from engine import steps
from engine.core.days import ONE_DAY
from engine.core.events import Entry, facts_of
from engine.core.ids import PersonId
from engine.core.lifecycle.waits import TOLERATED_DELAY, game_time_at
from engine.core.outputs.battle_events import Extended
from engine.core.state import AnyCampaign
from engine.core.transition import StepInputs
from gateway.storage import notices
from gateway.storage.campaigns import CampaignRow
from gateway.storage.notices import TrackedNotice


class Opened(Protocol):
    row: CampaignRow
    campaign: AnyCampaign

    def inputs(self) -> StepInputs: ...

    def record(self, entry: Entry) -> None: ...


def review(connection: Connection, opened: Opened, now: datetime) -> None:
    """Give back the time that notices have spent on their way, and ask the referees about any that cannot arrive."""
    for wait, tracked in notices.by_wait(connection, opened.row.id).items():
        if opened.row.status == "ended" or (wait is not None and wait not in opened.campaign.battles):
            notices.forget(connection, opened.row.id, wait, [notice.person for notice in tracked])
        else:
            _review_wait(connection, opened, wait, tracked, now)


def _review_wait(
    connection: Connection, opened: Opened, wait: int | None, tracked: list[TrackedNotice], now: datetime
) -> None:
    id, campaign = opened.row.id, opened.campaign
    start, has_moved = max(notice.counts_from for notice in tracked), any(notice.has_moved for notice in tracked)

    def delay_of(notice: TrackedNotice) -> timedelta:
        delay = game_time_at(campaign, notice.delivered or now) - start
        return delay if delay >= TOLERATED_DELAY else timedelta()

    if not has_moved and not any(delay_of(notice) or notice.is_unreachable for notice in tracked):
        return
    awaited = steps.awaited_people(campaign, wait, opened.inputs())
    tracked = [notice for notice in tracked if notice.person in awaited]
    delay = max(map(delay_of, tracked), default=timedelta())
    unreachable = {one.person: one.referees_asked for one in tracked if _must_ask(campaign, one, now)}
    # A battle waits for its referee. A wait of the whole campaign goes on without one player.
    passed_over: list[PersonId] = list(unreachable) if wait is None else []
    is_running = all(notice.delivered or notice.person in passed_over for notice in tracked)
    announce = bool(tracked) and is_running and (has_moved or bool(delay))
    if delay or announce or unreachable:
        asking = {person: asked is not None for person, asked in unreachable.items()}
        opened.record(steps.delay_wait(campaign, wait, delay, asking, opened.inputs(), announce=announce))
    if delay or announce:
        notices.note_move(connection, id, wait, start + delay, told=announce)
    for person in unreachable:
        notices.note_asking(connection, id, wait, person, now)
    notices.forget(connection, id, wait, passed_over)


def _must_ask(campaign: AnyCampaign, notice: TrackedNotice, now: datetime) -> bool:
    asked, patience = notice.referees_asked, campaign.setup.settings.chase_days * ONE_DAY
    return notice.is_unreachable and campaign.status != "paused" and (asked is None or now - asked >= patience)


def take_referees_word(connection: Connection, campaign: int, entry: Entry) -> None:
    """A referee who was asked to reach a player, and then extends the battle, has done so."""
    for extended in facts_of(Extended, entry.events):
        tracked = notices.by_wait(connection, campaign).get(extended.battle, [])
        if any(notice.referees_asked and not notice.delivered for notice in tracked):
            notices.forget(connection, campaign, extended.battle, [notice.person for notice in tracked])
