"""On PostgreSQL campaigns go on side by side, and each keeps its own order."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, text

from gateway.channels.mail.intake.reader import MailReader
from gateway.channels.mail.intake.reception import receive
from gateway.orders.concerns import Concerns
from gateway.orders.transaction import game_transaction
from gateway.service.deadlines import fire_due
from gateway.service.housekeeping import do_chores
from gateway.service.inbox_worker import handle_next, handle_waiting
from gateway.storage import lanes, locks, rate_limits, tables
from gateway.storage.arrivals import Arrival
from gateway.storage.lanes import Waiting
from tests.support.club import ADDRESS, MONDAY, compose
from tests.support.load import holding, numbers_awarded
from tests.support.loopback import wait_until


@pytest.fixture
def club(make_club, postgres):
    """One referee runs East and West. Ann plays in East, and Bob in West."""
    club = make_club(f'database = "{postgres.new_database()}"\n[limits]\nmails_per_sender_per_hour = 6\n')
    club.prompts = {}
    for slug, player in ("east", "ann"), ("west", "bob"):
        club.create(top=f'slug = "{slug}"')
        club.prompts[slug] = club.mail("ref")[-1]
        club.enlist(player, "Red")
        club.enlist(f"rival-{slug}", "Blue")
        club.does("ref", f"campaign {slug}\nstart")
    return club


def arrives(club, who, text, answering=None):
    receive(club.app, Arrival(compose(who, text, answering=answering), None, ADDRESS, None, "smtp"))


def awards(club, slug, number, more=""):
    arrives(club, "ref", f"award 1 vp to Red for order {number}\n{more}", club.prompts[slug])


def done(club):
    return numbers_awarded(club, "east"), numbers_awarded(club, "west")


def statuses(club):
    with club.app.database.reading() as connection:
        return set(connection.scalars(select(tables.inbox.c.status)))


def run_what_can(club):
    handle_waiting(club.app, wait_for=())


def test_whatever_workers_take_each_lane_keeps_its_order_and_all_is_taken():
    dice = random.Random(16)
    for _ in range(200):
        choices = [" 1 ", " 1 ", " 2 ", " 3 ", " 1 2 ", " 2 3 ", " 0 ", "*"]
        everything = [Waiting(id, MONDAY, dice.choice(choices), 0, 1, False) for id in range(25)]
        waiting = list(everything)
        while waiting:
            runs = lanes.whose_turn(waiting)
            assert runs[0][0] == waiting[0]
            for message in (run := dice.choice(runs))[: dice.randint(1, len(run))]:
                for earlier in waiting[: waiting.index(message)]:
                    assert "*" not in (earlier.lanes, message.lanes)
                    assert earlier.scope.campaigns.isdisjoint(message.scope.campaigns)
                waiting.remove(message)


def test_a_locked_campaign_holds_up_only_its_own_mail_and_deadlines(club):
    for slug in "east", "west":
        club.does("ref", f"campaign {slug}\non 5 January: award 1 vp to Red for order 9")
    with holding(club, "east"):
        for number, slug in enumerate(("east", "west", "east", "west")):
            awards(club, slug, number)
        run_what_can(club)
        club.now += timedelta(days=2)
        fire_due(club.app)
        do_chores(club.app)
        club.does("bob", "say to all: order 10")
        assert done(club) == ([], [1, 3, 9, 10])
    fire_due(club.app)
    assert done(club)[0] == [], "a deadline does not pass its campaign's earlier mail"
    handle_waiting(club.app)
    fire_due(club.app)
    assert done(club)[0] == [0, 2, 9]


def test_a_mail_for_two_campaigns_keeps_its_place_in_both(club):
    with holding(club, "east"):
        awards(club, "west", 0)
        awards(club, "east", 1, "campaign west\naward 1 vp to Red for order 2")
        awards(club, "west", 3)
        run_what_can(club)
        assert done(club) == ([], [0])
    handle_waiting(club.app)
    assert done(club) == ([1], [0, 2, 3])


def test_a_newcomers_second_mail_waits_for_the_one_that_joins(club, monkeypatch):
    monkeypatch.setattr("gateway.channels.mail.intake.incoming._is_signed", lambda *_: True)
    with holding(club, "east"):
        arrives(club, "cat", "join east as Green")
        run_what_can(club)
        arrives(club, "cat", "say to all: order 1")
        awards(club, "east", 2)
        run_what_can(club)
        assert statuses(club) == {"waiting"}
    handle_waiting(club.app)
    assert done(club) == ([1, 2], [])


def test_a_mail_that_turns_out_to_need_another_campaign_waits_for_it_and_acts_once(club, monkeypatch):
    monkeypatch.setattr(MailReader, "concerns", lambda *_: Concerns(locks.of_campaigns(2)))
    with holding(club, "east"):
        awards(club, "west", 0)
        awards(club, "west", 1, "campaign east\naward 1 vp to Red for order 2")
        awards(club, "west", 3)
        run_what_can(club)
        assert done(club) == ([], [0])
    handle_waiting(club.app)
    assert done(club) == ([2], [0, 1, 3]) and statuses(club) == {"done"}


def test_the_messages_of_a_reader_that_names_no_campaigns_have_the_whole_home(club, monkeypatch):
    monkeypatch.delattr(MailReader, "concerns")
    monkeypatch.setattr(locks, "_SHORT_WAIT_SECONDS", 0.05)
    with holding(club, "east"):
        awards(club, "west", 0, "campaign east\naward 1 vp to Red for order 1")
        awards(club, "west", 2)
        run_what_can(club)
        assert done(club) == ([], [])
    handle_waiting(club.app)
    assert done(club) == ([1], [0, 2])


def test_a_person_is_in_one_transaction_at_a_time_and_has_one_allowance(club):
    with club.app.database.playing(locks.of_people("ref@club.example")):
        arrives(club, "bob", "say to all: order 99", club.mail("bob")[-1])
        for number in range(8):
            awards(club, ("east", "west")[number % 2], number)
        run_what_can(club)
        assert done(club) == ([], [99])
    with ThreadPoolExecutor() as workers:
        list(workers.map(handle_waiting, [club.app] * 3))
    east, west = done(club)
    assert len(east + west) == 1 + 6 and statuses(club) == {"done", "deferred"}


def test_an_order_that_changes_another_person_waits_for_them(club):
    arrives(club, "ref", "give Red to cat@players.example", club.prompts["east"])
    handle_waiting(club.app)
    with club.app.database.playing(locks.of_people("ann@players.example")):
        arrives(club, "ref", "confirm", club.mail("ref")[-1])
        run_what_can(club)
        assert "waiting" in statuses(club)
    handle_waiting(club.app)
    club.slug = "east"
    assert club.campaign.armies["Red"].player == "cat@players.example"


def is_anyone_waiting(club):
    with club.app.database.reading() as connection:
        return connection.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))


def test_a_deadlock_is_tried_again_and_parks_nothing(club):
    awards(club, "east", 1)
    with ThreadPoolExecutor() as worker, club.app.database.writing() as rival:
        rival.execute(text("SET LOCAL deadlock_timeout = '1min'"))  # so that the worker is the one to give way
        rate_limits.use(rival, "mails ref@club.example", rate_limits.HOUR, club.now)
        taken = worker.submit(handle_next, club.app)
        wait_until(lambda: is_anyone_waiting(club))
        rival.execute(select(tables.campaigns.c.id).with_for_update())
        assert taken.result() == 0
    handle_waiting(club.app)
    assert done(club) == ([1], []) and statuses(club) == {"done"}


def test_a_faulty_mail_is_parked_and_its_lane_goes_on(club, monkeypatch):
    deal_with = MailReader.deal_with

    def fail_on_one(self, transaction, incoming):
        verdict = deal_with(self, transaction, incoming)
        return verdict if b"order 1" not in incoming.stored.raw else 1 / 0

    monkeypatch.setattr(MailReader, "deal_with", fail_on_one)
    for number in range(3):
        awards(club, "east", number)
    handle_waiting(club.app)
    assert done(club) == ([0, 2], []) and statuses(club) == {"done", "parked"}


def test_a_transaction_for_the_whole_home_waits_for_a_held_campaign_without_stopping_the_others(club):
    has_it = threading.Event()

    def take_the_home():
        with game_transaction(club.app):
            has_it.set()

    with ThreadPoolExecutor() as other:
        with holding(club, "east"):
            taking = other.submit(take_the_home)
            wait_until(lambda: is_anyone_waiting(club))
            awards(club, "west", 1)
            run_what_can(club)
            assert done(club) == ([], [1]) and not has_it.is_set()
        taking.result()
