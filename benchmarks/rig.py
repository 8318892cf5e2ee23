"""What the gateway's benchmarks share: a home in mid-play, its order mails, a sink for replies, and `serve`."""

import asyncio
import itertools
import multiprocessing
import smtplib
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from aiosmtpd.smtp import SMTP
from sqlalchemy import delete

from gateway.app import App
from gateway.channels.mail.keys import Keyring
from gateway.identity import Person
from gateway.messages import ReplyContext
from gateway.orders.campaign_files import create_campaign
from gateway.orders.transaction import game_transaction
from gateway.service.rounds import order_at_console
from gateway.service.startup import open_app
from gateway.storage import campaigns, tables
from parser.campaigns import read_campaign
from tests.support.loopback import free_port

ADDRESS = "orders@club.example"
ROSTER = "HQ: Gear Baron, hammer, 90\nTroops: Scrap Mob, 60\nTroops: Rivet Guard, 200"
QUOTE = (
    "> The last confirmation, which a client quotes under the reply, and which brings it to about a kilobyte.\r\n" * 7
)


def campaign_file(slug: str, armies: int, nodes: int) -> bytes:
    """A ring of nodes with a city for each army, and room to march without meeting anyone."""
    head = f'slug = "{slug}"\nname = "Ring"\nrules = "node"\nreferees = ["ref@club.example"]\nopen = true\n'
    kinds = ["city" if place % (nodes // armies) == 0 else "ground" for place in range(nodes)]
    ring = (
        f'[[nodes]]\nname = "Node {place}"\nkind = "{kind}"\nlinks = ["Node {(place + 1) % nodes}"]\n'
        for place, kind in enumerate(kinds)
    )
    return f"{head}[settings]\nstart_ap = 1000000\n{''.join(ring)}".encode()


class Home:
    def __init__(self, folder: Path, sink_port: int, armies: int = 8, nodes: int = 24) -> None:
        self.folder, self.port = folder, write_settings(folder, sink_port)
        with closing(open_app(folder)) as app:
            self.mails = self._orders(app, self._play(app, armies, nodes))
            discard_outbox(app)

    def _play(self, app: App, armies: int, nodes: int) -> int:
        found(app, "ring", armies, nodes)
        for army in range(armies):
            orders = f"join ring as Army {army}\ncreate force Force {army}\n{ROSTER}\nend"
            order_at_console(app, f"p{army}@players.example", "ring", orders)
        order_at_console(app, "ref@club.example", "ring", "start")
        return armies

    def _orders(self, app: App, armies: int) -> Iterator[bytes]:
        """Each army in turn marches one step out, and then one step back."""
        with app.database.reading() as connection:
            row, campaign = campaigns.load(connection, campaigns.named(connection, "ring").id)
        homes = [int(force.node.split()[1]) for force in campaign.game.forces.values()]
        keys = [
            Keyring(app.secret).key(Person(f"p{army}@players.example"), ReplyContext(row.id)) for army in range(armies)
        ]

        def mail(number: int) -> bytes:
            lap, army = divmod(number, armies)
            return (
                f"From: p{army}@players.example\r\nTo: orders+{keys[army]}@club.example\r\nSubject: Re: orders\r\n"
                f"Message-ID: <{number}@players.example>\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"
                f"move Force {army} to Node {homes[army] + 1 - lap % 2}\r\n\r\n{QUOTE}"
            ).encode()

        return map(mail, itertools.count())

    def moves_made(self) -> int:
        with closing(open_app(self.folder)) as app, app.database.reading() as connection:
            records = campaigns.records(connection, campaigns.named(connection, "ring").id)
            return sum(event.kind == "moved" for record in records for event in record.events)

    def serving(self) -> AbstractContextManager[subprocess.Popen[bytes]]:
        return serving(self.folder, self.port)


def write_settings(folder: Path, sink_port: int, database: str = "") -> int:
    """Gives the port that its `serve` will listen on."""
    folder.mkdir(parents=True)
    (folder / "fieldpost.toml").write_text(
        (f'database = "{database}"\n' if database else "")
        + f'address = "{ADDRESS}"\n[smtp]\nport = {(port := free_port())}\n'
        + "[limits]\nmails_per_sender_per_hour = 1000000\n"
        + f'[outbound]\nhost = "127.0.0.1"\nport = {sink_port}\nsecurity = "none"\n'
    )
    return port


@contextmanager
def serving(folder: Path, port: int) -> Iterator[subprocess.Popen[bytes]]:
    command = [str(Path(sys.executable).with_name("fieldpost")), "--home", str(folder), "serve"]
    with (folder / "log").open("ab") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            wait_for_port(port)
            yield process
        finally:
            process.terminate()


def found(app: App, slug: str, armies: int, nodes: int) -> None:
    with game_transaction(app) as transaction:
        create_campaign(transaction, read_campaign(campaign_file(slug, armies, nodes), "ring.toml"), "ring.toml")


def discard_outbox(app: App) -> None:
    with app.database.writing() as connection:
        connection.execute(delete(tables.outbox))


def wait_for_port(port: int) -> None:
    for _ in range(2400):
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except ConnectionRefusedError:
            time.sleep(0.05)
    raise TimeoutError(f"Nothing listens on port {port}")


def client(port: int) -> smtplib.SMTP:
    smtp = smtplib.SMTP("127.0.0.1", port, local_hostname="players.example")
    smtp.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return smtp


def _listen(port: int, take: Callable[[bytes], None]) -> None:
    class Handler:
        async def handle_DATA(self, server: object, session: object, envelope: object) -> str:
            take(envelope.content)
            return "250 OK"

    async def run() -> None:
        loop = asyncio.get_running_loop()
        server = await loop.create_server(lambda: SMTP(Handler(), hostname="sink.example"), "127.0.0.1", port)
        await server.serve_forever()

    asyncio.run(run())


@contextmanager
def smtp_server(make_taker: Callable[[], Callable[[bytes], None]]) -> Iterator[int]:
    """aiosmtpd in a process of its own. Yields its port."""
    port = free_port()
    process = multiprocessing.get_context("fork").Process(target=lambda: _listen(port, make_taker()), daemon=True)
    process.start()
    try:
        wait_for_port(port)
        yield port
    finally:
        process.terminate()
        process.join()


class Sink:
    """Counts the replies that arrive."""

    def __init__(self) -> None:
        self._arrived = multiprocessing.get_context("fork").Semaphore(0)
        self._server = smtp_server(lambda: lambda _: self._arrived.release())

    def __enter__(self) -> "Sink":
        self.port = self._server.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._server.__exit__(None, None, None)

    def wait_for(self, count: int) -> None:
        for _ in range(count):
            if not self._arrived.acquire(timeout=120):
                raise TimeoutError("A reply never came")


def seconds_for(home: Home, sink: Sink, count: int) -> float:
    """From the first mail's sending to the last confirmation's arrival, over one connection."""
    with client(home.port) as smtp:
        began = time.perf_counter()
        for mail in itertools.islice(home.mails, count):
            smtp.sendmail("player@players.example", [ADDRESS], mail)
        sink.wait_for(count)
        return time.perf_counter() - began
