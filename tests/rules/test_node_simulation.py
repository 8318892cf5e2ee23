"""Whole campaigns of random orders. `python -m benchmarks.node_simulation` plays 200 more."""

from collections import Counter
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from engine.core.dice import dice_from
from gateway.storage import campaigns
from tests.support.engine_table import EngineTable, audit_board, audit_books
from tests.support.node_bots import Season, campaign_file


def test_campaigns_of_silent_and_quarrelsome_bots_end_with_their_books_in_order():
    tally = Counter()
    for seed in range(4):
        table = EngineTable(campaign_file(seed), secret=str(seed))
        Season(table, seed).play()
        audit_books(table.campaign, table.events)
        tally += table.tally
    assert tally["ended"] == 4
    assert {"disputed", "unanswered", "queued", "destroyed", "paused", "rolled_back", "army_retired"} <= set(tally)


def books_of(club):
    with club.app.database.reading() as connection:
        records = list(campaigns.records(connection, campaigns.named(connection, club.slug).id))
    return [event for record in records if not record.void for event in record.events]


def after_random_orders(club, seed, start):
    club.now, club.app.dice_from = start, lambda _: dice_from("one secret")
    season = Season(club.create(text=campaign_file(seed, ends="2027-12-31")), seed)
    season.muster()
    for _ in range(10):
        season.play_day()
        audit_board(club.campaign)
    club.send("ref", "resume")
    return club


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=1,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],  # each example makes clubs of its own
)
@given(seed=st.integers(0, 10_000))
@pytest.mark.parametrize("month", [3, 10])
def test_n1_after_random_orders_one_jump_of_30_days_equals_30_daily_steps(make_club, month, seed):
    start = datetime(2027, month, 8, 9, tzinfo=UTC)  # the clocks change on 28 March and 31 October
    jumper, walker = (after_random_orders(make_club(), seed, start) for _ in range(2))
    zone, before = jumper.campaign.zone, jumper.now
    jumper.wait(days=30)
    for _ in range(30):
        walker.wait(days=1)
    assert before.astimezone(zone).utcoffset() != jumper.now.astimezone(zone).utcoffset()
    assert replace(jumper.campaign, secret_hash="") == replace(walker.campaign, secret_hash="")
    jumped, walked = ([event for event in books_of(club) if event.kind != "started"] for club in (jumper, walker))
    assert jumped == walked
    audit_books(jumper.campaign, jumped)
