"""Killing real `serve` processes at random moments, while orders come by mail, on forums and by web forms."""

import logging
import math
import random
import shutil
import signal
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from typing import NamedTuple

from sqlalchemy import func, select

from gateway.service.batches import MOST_ATTEMPTS
from gateway.service.rounds import read_forums
from gateway.storage import tables
from tests.support.club import Club
from tests.support.imap_servers import imap_server
from tests.support.load import UNLIMITED, start_campaigns
from tests.support.loopback import lasting_port, wait_until
from tests.support.mixed_load import MixedLoad
from tests.support.processes import Serve, add_settings
from tests.support.senders import FormSender, ImapSender, MessageSender, PostSender, SmtpSender
from tests.support.smtp_sink import SmtpSink

log = logging.getLogger(__name__)

_AT_THE_WEB = "ref@club.example"  # a referee of every campaign, so that campaigns share a person
_LONGEST_WAIT_FOR_CUE = 30
_SECONDS_TO_STORE = (0.02,) * 7 + (4,)
_SETTLING_SECONDS = 300


class Outcome(NamedTuple):
    faults: dict
    kills: int
    orders: Counter  # by way
    in_hand: Counter  # how many kills cut each kind of work short
    forms_sent_again: int


def survive_kills(folder, kills, forum_kinds, *, database=None, news=True, serve=Serve, seed=0, until=math.inf):
    """One campaign for each kind of stand-in forum. With a `database` on PostgreSQL, two processes share it."""
    with ExitStack() as stack:
        sink, mailbox = stack.enter_context(SmtpSink()), stack.enter_context(imap_server())
        forums = {kind.kind: stack.enter_context(_without_flood_waits(kind())) for kind in forum_kinds}
        ports = [(lasting_port(), lasting_port()) for _ in range(2 if database else 1)]
        settings = f'database = "{database}"\n' * bool(database) + UNLIMITED
        settings += "".join(forum.settings_toml(slug, poll_seconds=0.5, news=news) for slug, forum in forums.items())
        site = f'[web]\nport = {ports[0][1]}\nurl = "http://127.0.0.1:{ports[0][1]}"'
        club = stack.enter_context(closing(Club(folder / "club", f"{settings}\n{site}")))
        senders = _start_play(club, forums, sink, mailbox, ports)

        homes = [shutil.copytree(club.home, folder / "other")] if database else []
        homes.insert(0, club.home)
        for home, (smtp_port, web_port) in zip(homes, ports, strict=True):
            file = home / "fieldpost.toml"
            file.write_text(file.read_text().replace(site, site.replace(str(ports[0][1]), str(web_port))))
            add_settings(home, f"[smtp]\nport = {smtp_port}\n{sink.settings_table()}")
            add_settings(home, f"{mailbox.settings_table()}poll_seconds = 0.5")
        serves = [stack.enter_context(serve(home)) for home in homes]
        stack.push(lambda _kind, error, _where: error and error.add_note("".join(one.log[-2000:] for one in serves)))
        forms = [sender for sender in senders if isinstance(sender, FormSender)]
        for sender in forms:
            sender.sign_in()

        load = stack.enter_context(MixedLoad(club, senders, forums.values()))
        killer = _Killer(club, serves, load, sink, forums.values(), random.Random(seed))
        while killer.kills < kills and time.monotonic() < until:
            killer.kill_some(most=kills - killer.kills)
            log.info("%d kills, %s", killer.kills, dict(killer.in_hand))
        load.stop_sending()
        with suppress(AssertionError):  # the checks say what is missing
            wait_until(load.is_settled, _SETTLING_SECONDS, pause=0.2)
        unclean = [one.log[-2000:] for one in serves if one.stop() != 0]
        errors = [line for one in serves for line in one.log.splitlines() if _is_error(line)]
        faults = load.faults() | {name: cases for name, cases in [("unclean", unclean), ("errors", errors)] if cases}
        orders = Counter(sender.way for sender in senders for _ in sender.sent)
        return Outcome(faults, killer.kills, orders, killer.in_hand, sum(sender.again for sender in forms))


def _is_error(line):
    return any(words in line for words in ("Traceback", " failed", "parked", "could not", "was not made"))


def _without_flood_waits(forum):
    """As a forum treats its staff."""
    forum.is_staff, forum.flood_seconds, forum.messages_an_hour = True, 0, 1_000_000
    return forum


def _start_play(club, forums, sink, mailbox, ports):
    """Gives five senders for each campaign."""
    club.now, senders = datetime.now(UTC), []
    for index, (slug, forum) in enumerate(forums.items()):
        member = forum.add_member("Cy")
        prompt = start_campaigns(club, slug, more_referees=(f"{forum.kind}:{member}", _AT_THE_WEB))[slug]
        senders += [
            SmtpSender(slug, prompt, sink, [smtp_port for smtp_port, _ in ports]),
            ImapSender(slug, prompt, sink, mailbox),
            PostSender(slug, forum, member),
            MessageSender(slug, forum, member),
            FormSender(slug, club, _AT_THE_WEB, ports[index % len(ports)][1]),
        ]
    assert not read_forums(club.app)  # what is on a forum before it is first read is never run
    return senders


class _Killer:
    """Each kill comes a random moment after a randomly chosen cue, so that short stages of the work get their share."""

    def __init__(self, club, serves, load, sink, forums, chance):
        self.kills, self.in_hand = 0, Counter()
        self._club, self._serves, self._load, self._chance = club, serves, load, chance
        self._forums_written_to = 0
        for forum in forums:
            self._slow_down(forum)
        self._cues = [  # each is something that changes, and the longest wait after that
            (time.monotonic, 1.0),  # while it starts
            (time.monotonic, 4.0),
            (lambda: self._count(tables.inbox.c.id), 0.05),
            (lambda: self._count(tables.journal.c.entry), 0.05),
            (lambda: [*club.home.parent.glob("*/.mail-in-hand-*")], 0.05),
            (lambda: len(sink.messages), 0.02),
            (lambda: sum(len(forum.requests) for forum in forums), 0.2),
            *[(lambda: self._forums_written_to, 0.15)] * 3,
        ]

    def _slow_down(self, forum):
        """A real forum takes a while to store what it is sent, now and then longer than a restart, and to say so."""
        answer, chance = forum.answer, random.Random(forum.kind)

        def slowly(request):
            if request.method != "POST":
                return answer(request)
            self._forums_written_to += 1
            time.sleep(chance.choice(_SECONDS_TO_STORE))
            answered = answer(request)
            time.sleep(0.05)
            return answered

        forum.answer = slowly

    def _may_kill(self):
        """One more death over the same message would park it, as it must: tests/journeys/test_fatal_mail.py."""
        return not self._count(tables.inbox.c.due, tables.inbox.c.attempts >= MOST_ATTEMPTS - 1)

    def _count(self, column, *conditions):
        with self._club.app.database.reading() as connection:
            return connection.scalar(select(func.count(column)).where(*conditions))

    def kill_some(self, most):
        """One process, or now and then all."""
        cue, longest = self._chance.choice(self._cues)
        before, enough, arrivals = cue(), time.monotonic() + _LONGEST_WAIT_FOR_CUE, self._load.arrivals
        for turn in range(1_000_000):
            if cue() != before or time.monotonic() > enough:
                break
            time.sleep(0.02)
            if turn % 10 == 0:
                arrivals.look()
        time.sleep(self._chance.uniform(0, longest))
        wait_until(self._may_kill, _SETTLING_SECONDS, pause=0.05)
        victims = self._chance.sample(self._serves, min(most, len(self._serves)) if self._chance.random() < 0.25 else 1)
        for serve in victims:
            assert serve.kill() == -signal.SIGKILL, serve.log
            self.kills += 1
            self.in_hand.update(self._left_by(serve))
        arrivals.look(is_all_dead=len(victims) == len(self._serves))
        for serve in victims:
            serve.start()

    def _left_by(self, serve):
        leases = {"mail out": tables.outbox, "forum visit": tables.forum_states, "post out": tables.forum_posts}
        with self._club.app.database.reading() as connection:
            for work, table in leases.items():
                if connection.scalar(select(func.count()).where(table.c.leased_by.startswith(f"{serve.pid}@"))):
                    yield work
        if any(serve.home.glob(".mail-in-hand-*")):
            yield "orders"
