"""What Fieldpost is measured beside: the floor, and Roundup's mail gateway."""

import contextlib
import io
import itertools
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.rig import ADDRESS, QUOTE, Sink, client, smtp_server

Round = Callable[[int], float]
"""Handles so many mails, and gives the seconds that it took."""

_numbers = itertools.count()


def _mail() -> bytes:
    head = f"From: ann@players.example\r\nTo: {ADDRESS}\r\nMessage-ID: <{next(_numbers)}@players.example>\r\n"
    return f"{head}Subject: orders\r\n\r\nmove First Spear to Ford\r\n\r\n{QUOTE}".encode()


@contextlib.contextmanager
def floor(folder: Path) -> Iterator[Round]:
    """aiosmtpd and one durable SQLite commit, with no parsing and no reply."""

    def storer() -> Callable[[bytes], None]:
        database = sqlite3.connect(folder / "floor.db", isolation_level=None)
        database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE mail (raw BLOB)")
        return lambda raw: database.execute("INSERT INTO mail VALUES (?)", (raw,))

    def play(count: int) -> float:
        with client(port) as smtp:
            began = time.perf_counter()
            for _ in range(count):
                smtp.sendmail("ann@players.example", [ADDRESS], _mail())
            return time.perf_counter() - began

    with smtp_server(storer) as port:
        yield play


def roundup(folder: Path, sink: Sink) -> Round:
    """Its classic tracker on SQLite, called in this process, which spares it the SMTP on the way in."""
    from roundup import admin, instance, mailgw
    from roundup.scripts.roundup_mailgw import parse_arguments

    tracker = str(folder / "roundup")
    options = (
        f"tracker_web=http://127.0.0.1/,mail_domain=club.example,mail_host=127.0.0.1,mail_port={sink.port},"
        "mail_local_hostname=club.example,nosy_messages_to_author=yes"
    )
    tool = admin.AdminTool()
    tool.force = True
    with contextlib.redirect_stdout(io.StringIO()):
        tool.do_install(tracker, ["install", "classic", "sqlite", options])
        tool.do_initialise(tracker, ["initialise", "secret"])
    opened = instance.open(tracker, optimize=1)
    database = opened.open("admin")
    database.user.create(username="ann", address="ann@players.example", roles="User")
    database.commit()
    database.close()
    gateway = mailgw.MailGW(opened, parse_arguments([tracker])[1])

    def play(count: int) -> float:
        began = time.perf_counter()
        for _ in range(count):
            gateway.main(io.BytesIO(_mail()))
        sink.wait_for(count)
        return time.perf_counter() - began

    return play
