"""Real `serve` processes on one PostgreSQL database, with campaigns that are locked, slow, or share a mail."""

import random
import shutil
import sys
import time
from contextlib import ExitStack
from datetime import UTC, datetime

from sqlalchemy import select

from gateway.channels.mail.intake.reception import receive
from gateway.storage import tables
from gateway.storage.arrivals import Arrival
from tests.support import processes
from tests.support.club import ADDRESS, compose
from tests.support.load import UNLIMITED, holding, numbers_awarded, start_campaigns
from tests.support.loopback import free_port, wait_until
from tests.support.processes import Serve, add_settings

SLUGS = ("north", "east", "south", "west")
STOPS_OVER_A_SLOW_MAIL = """
import sys, time
from gateway.channels.mail.intake.reader import MailReader
deal_with = MailReader.deal_with
def slowly(self, transaction, incoming):
    if b"Subject: slow" in incoming.stored.raw:
        print("Being slow", file=sys.stderr, flush=True)
        while not (transaction.app.home / "hurry").exists():
            time.sleep(0.05)
    return deal_with(self, transaction, incoming)
MailReader.deal_with = slowly
from gateway.cli import main
main()
"""


def test_each_campaign_keeps_its_order_and_waits_for_no_other(make_club, postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "PROGRAM", [sys.executable, "-c", STOPS_OVER_A_SLOW_MAIL])
    club = make_club(f'database = "{postgres.new_database()}"\n{UNLIMITED}')
    club.now = datetime.now(UTC)
    prompts, sent, dice = start_campaigns(club, *SLUGS), {slug: [] for slug in SLUGS}, random.Random(16)
    for slug in SLUGS[1:]:
        club.does(f"ref-{slug}", "add referee ref-north@club.example")
    club.app.clock = lambda: datetime.now(UTC)

    def send(*slugs, **headers):
        """North's referee has them all."""
        number, own = sum(map(len, sent.values())), slugs[0] if len(slugs) == 1 else "north"
        text = "".join(f"campaign {slug}\naward 1 vp to Red for order {number}\n" for slug in slugs)
        raw = compose(f"ref-{own}", text, answering=prompts[own], headers=headers)
        receive(club.app, Arrival(raw, None, ADDRESS, None, "smtp"))
        for slug in slugs:
            sent[slug].append(number)

    def is_done(*slugs):
        time.sleep(0.1)
        return all(len(numbers_awarded(club, slug)) >= len(sent[slug]) for slug in slugs)

    other_home = shutil.copytree(club.home, tmp_path / "other")
    for home in club.home, other_home:
        add_settings(home, f"[smtp]\nport = {free_port()}")
    send("north", Subject="slow")
    with ExitStack() as running:
        one = running.enter_context(Serve(club.home))
        one.wait_for("Being slow")
        with holding(club, "east"):
            for slug in SLUGS * 2:
                send(slug)
            wait_until(lambda: is_done("south", "west"), seconds=60)  # though the worker is still in North
            assert numbers_awarded(club, "north") == numbers_awarded(club, "east") == []
        other = running.enter_context(Serve(other_home))
        other.wait_for("Listening")
        (club.home / "hurry").touch()
        for _ in range(40):
            send(*dice.sample(SLUGS, dice.choice([1, 1, 1, 2])))
        other.wait_for(" done")
        one.kill()
        wait_until(lambda: is_done(*SLUGS), seconds=60)
        assert other.stop() == 0
        assert "failed" not in one.log + other.log
    assert {slug: numbers_awarded(club, slug) for slug in SLUGS} == sent
    with club.app.database.reading() as connection:
        assert set(connection.scalars(select(tables.inbox.c.status))) == {"done"}
