"""Orders by every way at once, and the checks of what became of them."""

import itertools
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select

from gateway.storage import tables
from gateway.storage.leases import has_work
from tests.support.load import numbers_awarded, numbers_in

_MOST_UNANSWERED = 3  # of each sender
_LONGEST_PAUSE_SECONDS = 3
_OVERTAKEN_ROWS = 100  # on PostgreSQL, a row may be committed after some with higher ids


class MixedLoad:
    def __init__(self, club, senders, forums):
        self.senders, self._club, self._forums = senders, club, forums
        self.arrivals = Arrivals(club.app.database)
        self._numbers, self._stopping = itertools.count(), threading.Event()

    def __enter__(self):
        threads = ThreadPoolExecutor(len(self.senders))
        self._sending = [threads.submit(self._keep_sending, sender) for sender in self.senders]
        threads.shutdown(wait=False)
        return self

    def __exit__(self, *_):
        self._stopping.set()

    def _keep_sending(self, sender):
        chance = random.Random(f"{sender.way} {sender.slug}")
        while True:
            if len(_unanswered(sender)) < _MOST_UNANSWERED:
                sender.send(number := next(self._numbers))
                sender.sent.append(number)
            if self._stopping.wait(_LONGEST_PAUSE_SECONDS * chance.random() ** 2):
                return

    def stop_sending(self):
        self._stopping.set()
        for sending in self._sending:
            sending.result()

    def is_settled(self):
        with self._club.app.database.reading() as connection:
            has_posts = connection.scalar(select(func.count(tables.forum_posts.c.due)))
            return not (has_posts or has_work(connection) or any(map(_unanswered, self.senders)))

    def faults(self):
        """Each check that fails, with its cases."""
        self.arrivals.look()
        journals = {slug: numbers_awarded(self._club, slug) for slug in {sender.slug for sender in self.senders}}
        acted = Counter((slug, number) for slug, numbers in journals.items() for number in numbers)
        sent = Counter((sender.slug, number) for sender in self.senders for number in sender.sent)
        texts = Counter(
            post.text for forum in self._forums for post in forum.thread + forum.messages if post.author == forum.us
        )
        checks = {
            "lost": [*(sent - acted)],
            "acted twice": [*(acted - sent)],
            "out of the order sent": [
                (sender.way, sender.slug, *pair)
                for sender in self.senders
                for pair in itertools.pairwise(filter(set(sender.sent).__contains__, journals[sender.slug]))
                if pair[0] > pair[1]
            ],
            "out of turn": [pair for numbers in journals.values() for pair in self.arrivals.out_of_turn(numbers)],
            "unanswered": [(sender.way, sender.slug, n) for sender in self.senders for n in _unanswered(sender)],
            "answered twice": [
                (sender.way, sender.slug, number)
                for sender in self.senders
                for number in sender.sent
                if len(sender.answers().get(number, ())) > 1
            ],
            "posted twice": [text for text, times in texts.items() if times > 1],
            "two standing posts": [
                forum.kind for forum in self._forums if sum("how things stand" in p.text for p in forum.our_posts) > 1
            ],
        }
        return {name: cases for name, cases in checks.items() if cases}


def _unanswered(sender):
    answers = sender.answers()
    return [number for number in sender.sent if number not in answers]


class Arrivals:
    """Looks at the inbox from outside, to learn which orders were stored before which others can have been taken up.

    The time that an order counts from is not enough: a post that is stored late may count from before one that has run.
    """

    def __init__(self, database):
        self._database, self._looks = database, 0
        self._first_seen, self._untouched_at = {}, {}  # from a row's id to the number of a look

    def look(self, *, is_all_dead=False):
        inbox, self._looks = tables.inbox.c, self._looks + 1
        is_recent = inbox.id > next(reversed(self._first_seen), 0) - _OVERTAKEN_ROWS
        with self._database.reading() as connection:
            rows = connection.execute(select(inbox.id, inbox.due).where(is_recent).order_by(inbox.id)).all()
        for id, due in rows:
            self._first_seen.setdefault(id, self._looks)
            self._untouched_at.setdefault(id, self._looks - 1)
            if due and is_all_dead:
                self._untouched_at[id] = self._looks

    def out_of_turn(self, journal):
        """Pairs in which the second counts from an earlier time, and was there before the first was taken up."""
        with self._database.reading() as connection:
            rows = connection.execute(
                select(*tables.inbox.c["id", "arrived", "raw"]).order_by(tables.inbox.c.id.desc())
            )
            row_of = {number: row for row in rows for number in numbers_in(row.raw.decode("latin-1"))}
        return [
            (first, second)
            for first, second in itertools.combinations(journal, 2)
            if self._is_due_before(row_of[second], row_of[first])
        ]

    def _is_due_before(self, one, other):
        if (one.arrived, one.id) >= (other.arrived, other.id):
            return False
        return (self._database.is_sqlite and one.id < other.id) or (
            self._first_seen[one.id] <= self._untouched_at[other.id]
        )
