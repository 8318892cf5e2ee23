"""`serve`'s threads, and housekeeping."""

import threading
from contextlib import contextmanager

import pytest
from sqlalchemy import func, select

from engine import steps
from gateway.channels.mail.intake.reception import receive
from gateway.errors import UserError
from gateway.service import server
from gateway.service.housekeeping import do_chores
from gateway.storage import tables
from gateway.storage.arrivals import Arrival
from tests.support.club import ADDRESS, compose
from tests.support.damage import ruin_column
from tests.support.load import UNLIMITED, numbered_order, numbers_awarded, open_a_battle, start_campaigns
from tests.support.loopback import wait_until

NO_LISTENER = "[smtp]\nenabled = false\n"


@contextmanager
def served(club):
    service = server.Service(club.app)
    thread = threading.Thread(target=service.run)
    thread.start()
    try:
        yield
    finally:
        service.stop()
        thread.join()


def test_a_duty_that_fails_says_so_and_goes_on(make_club, monkeypatch, caplog):
    club, faults, handle_next = make_club(NO_LISTENER), [OSError("no luck")], server.handle_next

    def fail_once(app):
        if faults:
            raise faults.pop()
        return handle_next(app)

    monkeypatch.setattr(server, "handle_next", fail_once)
    receive(club.app, Arrival(compose("ann", "help"), None, ADDRESS, None, "smtp"))
    with served(club):
        wait_until(lambda: any(club.home.glob("outbox/new/*")))
    assert "The worker failed, and tries again" in caplog.text


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_thread_that_dies_takes_serve_down_with_it(make_club, monkeypatch):
    def die(_app):
        raise SystemExit

    monkeypatch.setattr(server, "run_next_job", die)
    with pytest.raises(UserError, match="the publisher died"):
        server.Service(make_club(NO_LISTENER).app).run()


def test_serve_fires_a_deadline_by_itself(make_club):
    club = open_a_battle(make_club(NO_LISTENER))
    club.does("ref", "extend battle 1 by 1 days")
    club.wait(days=14, hours=23)
    club.mail()
    with served(club):
        club.now = club.now.replace(hour=10)
        wait_until(lambda: not club.state["battles"])


def test_one_campaigns_failing_deadline_stops_no_other_and_is_tried_again(club, monkeypatch, caplog):
    start_campaigns(club, "east", "west")
    fire_next = steps.fire_next
    with monkeypatch.context() as broken:
        broken.setattr(steps, "fire_next", lambda c, at: {}["sealed"] if c.setup.slug == "east" else fire_next(c, at))
        club.wait(days=2)
    assert club.mail("ref-east", "could not be carried out") and "sealed" not in caplog.text
    west, club.slug = club.campaign.last_entry, "east"
    assert club.campaign.last_entry < west
    club.wait(hours=1)
    assert club.campaign.last_entry == west


def count(club, column, *conditions):
    with club.app.database.reading() as connection:
        return connection.scalar(select(func.count(column)).where(*conditions))


def test_old_mail_and_states_are_pruned_and_an_old_mail_still_acts_only_once(make_club, database):
    club = make_club(f"{database}{UNLIMITED}[retention]\nmail_days = 2\nstate_days = 4\n")
    raw = numbered_order("east", 0, start_campaigns(club, "east")["east"])
    club.deliver(raw)
    kept = []
    for days in (1, 2, 2):
        club.wait(days=days)
        do_chores(club.app)
        states = count(club, tables.past_states.c.state, tables.past_states.c.entry <= 3)
        kept.append((count(club, tables.inbox.c.raw), count(club, tables.outbox.c.id) > 0, states > 0))
    assert kept == [(1, True, True), (0, False, True), (0, False, False)]
    assert club.deliver(raw) == []
    assert numbers_awarded(club, "east") == [0]
    club.is_refused("ref-east", "rollback to 3")
    club.does("ref-east", "award 1 vp to Red")


def test_the_space_that_pruning_frees_is_used_again(make_club):
    club = make_club(f"{UNLIMITED}[retention]\nmail_days = 1\nstate_days = 1\n")
    prompt, sizes = start_campaigns(club, "east")["east"], []
    for number in range(40):
        club.deliver(numbered_order("east", number, prompt) + b"> quoted\r\n" * 1000)
        club.wait(hours=12)
        do_chores(club.app)
        with club.app.database.reading() as connection:
            sizes.append(connection.exec_driver_sql("PRAGMA page_count").scalar() * 4096)
    assert (sizes[-1] - sizes[9]) / 30 < 2000  # for each mail of over 10,000 bytes


def test_serve_writes_the_board_without_an_unreadable_campaign_and_names_it_once(make_club, monkeypatch, caplog):
    club = make_club(f'{NO_LISTENER}[board]\nfolder = "board"').create("cup")
    ruin_column(club.create("cup", top='slug = "broken"'), "broken")
    monkeypatch.setattr(server, "_BOARD_SECONDS", 0)
    with served(club):
        wait_until(lambda: "broken cannot be read" in caplog.text, seconds=60)
        club.does("ann", "join cup as Latecomers")
        wait_until(lambda: "Latecomers" in (club.home / "board" / "cup" / "index.html").read_text(), seconds=60)
    assert caplog.text.count("broken cannot be read") == 1
