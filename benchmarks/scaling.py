"""PostgreSQL: whether a locked campaign delays the others, and what four `serve` processes gain over one."""

import itertools
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median

from sqlalchemy import select

from benchmarks.delays import delayed
from benchmarks.rig import ADDRESS, QUOTE, ROSTER, Sink, client, discard_outbox, found, serving, write_settings
from gateway.app import App
from gateway.channels.mail.keys import Keyring
from gateway.identity import Person
from gateway.messages import ReplyContext
from gateway.service.rounds import order_at_console
from gateway.service.startup import open_app
from gateway.storage import campaigns, tables
from tests.support.postgres import Postgres

CAMPAIGNS, ARMIES = 40, 4
HOLD_SECONDS = 30
ROUND_TRIP_SECONDS = 0.01
ROUNDS, MAILS = 2, 600


class Ring:
    """A campaign with players of its own. Each army in turn marches one step out, and then one step back."""

    def __init__(self, app: App, slug: str) -> None:
        self._players = [f"p{army}.{slug}@players.example" for army in range(ARMIES)]
        found(app, slug, ARMIES, 3 * ARMIES)
        for army, player in enumerate(self._players):
            order_at_console(app, player, slug, f"join {slug} as Army {army}\ncreate force Force {army}\n{ROSTER}\nend")
        order_at_console(app, "ref@club.example", slug, "start")
        with app.database.reading() as connection:
            self.id = campaigns.named(connection, slug).id
            forces = campaigns.load(connection, self.id)[1].game.forces
        self._homes = [int(force.node.split()[1]) for force in forces.values()]
        self._keys = [Keyring(app.secret).key(Person(player), ReplyContext(self.id)) for player in self._players]
        self._sent: list[str] = []

    def next_mail(self) -> bytes:
        lap, army = divmod(len(self._sent), ARMIES)
        self._sent.append(f"Force {army}")
        return (
            f"From: {self._players[army]}\r\nTo: orders+{self._keys[army]}@club.example\r\nSubject: Re: orders\r\n"
            f"Message-ID: <{self.id}.{len(self._sent)}@players.example>\r\n\r\n"
            f"move Force {army} to Node {self._homes[army] + 1 - lap % 2}\r\n\r\n{QUOTE}"
        ).encode()

    def check(self, app: App) -> None:
        with app.database.reading() as connection:
            events = [event for record in campaigns.records(connection, self.id) for event in record.events]
        moved = [event.facts["force"] for event in events if event.kind == "moved"]
        assert moved == self._sent, "every order must have acted once, in its turn"


@contextmanager
def processes(count: int, url: str, sink: Sink) -> Iterator[list[int]]:
    """Yields the port of each."""
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as running:
        folders = [Path(scratch) / str(number) for number in range(count)]
        ports = [write_settings(folder, sink.port, url) for folder in folders]
        with ThreadPoolExecutor(count) as starters:
            list(starters.map(running.enter_context, map(serving, folders, ports)))
        yield ports


def send(port: int, rings: list[Ring], count: int) -> None:
    with client(port) as smtp:
        for ring in itertools.islice(itertools.cycle(rings), count):
            smtp.sendmail("player@players.example", [ADDRESS], ring.next_mail())


def waits_for(seconds: float, port: int, rings: list[Ring], sink: Sink) -> str:
    """Of lone orders, each from its sending to its confirmation."""
    waits, end = [], time.monotonic() + seconds
    for ring in itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(rings)):
        began = time.perf_counter()
        send(port, [ring], 1)
        sink.wait_for(1)
        waits.append(time.perf_counter() - began)
        time.sleep(0.05)
    return f"{len(waits)} orders, confirmed in {median(waits) * 1000:.0f} ms (median), {max(waits) * 1000:.0f} at most"


def measure_a_held_lock(app: App, url: str, rings: list[Ring], sink: Sink) -> None:
    held, *others = rings
    with processes(1, url, sink) as (port,):
        waits_for(3, port, others, sink)
        print(f"With no lock held:  {waits_for(HOLD_SECONDS, port, others, sink)}")
        with app.database.writing() as connection:
            connection.execute(select(tables.campaigns.c.id).filter_by(id=held.id).with_for_update())
            send(port, [held], 100)
            print(f"With one lock held: {waits_for(HOLD_SECONDS, port, others, sink)}")
        sink.wait_for(100)


def mails_a_second(ports: list[int], rings: list[Ring], sink: Sink, count: int) -> float:
    """Each listener gets an equal share over one connection. Any process may run any of it."""
    shares = [rings[place :: len(ports)] for place in range(len(ports))]
    began = time.perf_counter()
    with ThreadPoolExecutor(len(ports)) as senders:
        list(senders.map(send, ports, shares, itertools.repeat(count // len(ports))))
    sink.wait_for(count)
    return count / (time.perf_counter() - began)


def measure_processes(far_url: str, rings: list[Ring], sink: Sink) -> None:
    rates: dict[int, list[float]] = {1: [], 4: []}
    for _, count in itertools.product(range(ROUNDS), rates):
        with processes(count, far_url, sink) as ports:
            mails_a_second(ports, rings, sink, 40 * count)
            rates[count].append(mails_a_second(ports, rings, sink, MAILS))
            print(f"{count} serving: {rates[count][-1]:.1f} mails/s, under a load average of {os.getloadavg()[0]:.1f}")
    print(f"Four do {median(rates[4]) / median(rates[1]):.2f} times the work of one")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Postgres() as postgres, Sink() as sink:
        url = postgres.new_database()
        write_settings(Path(scratch) / "home", sink.port, url)
        with delayed(postgres.port, ROUND_TRIP_SECONDS) as port, closing(open_app(Path(scratch) / "home")) as app:
            rings = [Ring(app, f"ring-{number}") for number in range(CAMPAIGNS)]
            discard_outbox(app)
            measure_a_held_lock(app, url, rings, sink)
            measure_processes(url.replace(f":{postgres.port}/", f":{port}/"), rings, sink)
            for ring in rings:
                ring.check(app)


if __name__ == "__main__":
    main()
