"""Referees who mail numbered orders without pause, and a count of what became of each."""

import json
import re
import smtplib
import threading
import time
from collections import defaultdict
from contextlib import closing, contextmanager

from sqlalchemy import select

from gateway.storage import tables
from gateway.storage.leases import has_work
from tests.support.club import ADDRESS, address_of, compose
from tests.support.loopback import wait_until

UNLIMITED = (
    "[limits]\nmails_per_sender_per_hour = 1000000\nforms_per_person_per_hour = 1000000\n[dkim]\nverify = false\n"
)
_MOST_UNANSWERED = 30


def start_campaigns(club, *slugs, more_referees=()):
    """Gives a mail from each campaign for its referee to answer."""
    for slug in slugs:
        club.create(top=f'slug = "{slug}"\nreferees = {json.dumps([f"ref-{slug}@club.example", *more_referees])}')
        club.enlist(f"ann-{slug}", "Red", "Spear")
        club.enlist(f"bob-{slug}", "Blue", "Shield")
        club.does(f"ref-{slug}", "start")
    return {slug: club.mail(f"ref-{slug}")[-1] for slug in slugs}


def order_text(number):
    return f"award 1 vp to Red for order {number}"


def numbers_in(text):
    return {int(number) for number in re.findall(r"\border\s(\d+)", text)}


def numbered_order(slug, number, answering):
    headers = {"Message-ID": f"<order.{number}@players.example>"}
    return compose(f"ref-{slug}", order_text(number), answering=answering, headers=headers)


def numbers_awarded(club, slug):
    club.slug = slug
    return [int(number) for number in re.findall(r"order (\d+)", str(club.events()))]


def by_smtp(*ports):
    """As a mail server does: the next host if one fails, and nothing counts as sent until it is acknowledged."""

    def send(slug, number, raw):
        for attempt in range(number, number + 6000):
            try:
                with closing(smtplib.SMTP("127.0.0.1", ports[attempt % len(ports)], "players.example", 60)) as client:
                    return client.sendmail(address_of(f"ref-{slug}"), [ADDRESS], raw)
            except OSError:
                time.sleep(0.02)
        raise TimeoutError("No listener took the mail")

    return send


class Load:
    def __init__(self, club, prompts, sink, send):
        self._club, self._prompts, self._sink, self._send = club, prompts, sink, send
        self.sent = {slug: [] for slug in prompts}
        self._answers, self._seen = defaultdict(list), 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_sending, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()

    @property
    def total(self):
        return sum(map(len, self.sent.values()))

    @property
    def answered(self):
        return len(self._answers)

    @property
    def resent(self):
        """Confirmations that went out again, since a kill came between sending one and recording that."""
        return sum(len(ids) - 1 for ids in self._answers.values())

    def _keep_sending(self):
        slugs = list(self._prompts)
        while not self._stopping.is_set():
            self._read_answers()
            if (number := self.total) - self.answered >= _MOST_UNANSWERED:
                time.sleep(0.005)
                continue
            slug = slugs[number % len(slugs)]
            self._send(slug, number, numbered_order(slug, number, self._prompts[slug]))
            self.sent[slug].append(number)

    def _read_answers(self):
        for mail in self._sink.messages[self._seen :]:
            self._seen += 1
            if order := re.search(rb"\nIn-Reply-To: <order\.(\d+)@", mail.raw):
                self._answers[int(order[1])].append(re.search(rb"\nMessage-ID: (\S+)", mail.raw)[1])

    def wait_for_answers(self, more):
        wanted = self.answered + more
        wait_until(lambda: self.answered >= wanted, seconds=60)

    def finish(self):
        """Every order has acted once, in the order sent, and has one confirmation, whose copies share a Message-ID."""
        self._stopping.set()
        self._thread.join()
        wait_until(self._is_settled, seconds=60)
        self._read_answers()
        assert {slug: numbers_awarded(self._club, slug) for slug in self.sent} == self.sent
        assert all(len(set(ids)) == 1 for ids in self._answers.values())

    def _is_settled(self):
        self._read_answers()
        with self._club.app.database.reading() as connection:
            return self.answered == self.total and not has_work(connection)


def open_a_battle(club):
    """Ann's Red and Bob's Blue meet at the ford, and have 14 days to play."""
    club.create()
    club.enlist("ann", "Red", "Spear")
    club.enlist("bob", "Blue", "Shield")
    club.does("ref", "start")
    club.does("ann", "move Spear to Ford")
    club.does("bob", "move Shield to Ford")
    assert [battle["status"] for battle in club.state["battles"]] == ["open"]
    return club


@contextmanager
def holding(club, slug):
    """A campaign's lock on PostgreSQL, as someone in psql might leave it."""
    with club.app.database.writing() as connection:
        connection.execute(select(tables.campaigns.c.id).filter_by(slug=slug).with_for_update()).one()
        yield
