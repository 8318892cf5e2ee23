"""The most that one mail can cost `serve`. Name shapes to run only those. Status 1 if any is over the promise."""

import multiprocessing
import os
import shutil
import smtplib
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
from sqlalchemy import func, select

from benchmarks.hostile_mails import SHAPES
from benchmarks.rig import ADDRESS, Home, Sink, wait_for_port
from gateway.service.server import Service
from gateway.service.startup import open_app
from gateway.storage import tables
from tests.support.dkim_key import RECORD

MOST_MEGABYTES, MOST_SECONDS = 300, 5
GIVE_UP_MEGABYTES, GIVE_UP_SECONDS = 1500, 30


def serve(folder: Path) -> None:
    app = open_app(folder)
    app.lookup = lambda _name: RECORD
    Service(app).run()


def cost_of(home: Home, server: psutil.Process, raw: bytes) -> tuple[float, float, str]:
    """Processor seconds and the highest resident megabytes until the mail is dealt with, and what became of it."""
    before, peak, inbox = sum(server.cpu_times()[:2]), 0.0, tables.inbox.c
    with smtplib.SMTP("127.0.0.1", home.port, "client.example") as client:
        client.sendmail("p0@players.example", ADDRESS, raw)
    with closing(open_app(home.folder)) as app:
        while True:
            with app.database.reading() as connection:
                due, note = connection.execute(select(inbox.due, inbox.note).order_by(inbox.id.desc())).first()
                jobs = connection.scalar(select(func.count()).select_from(tables.jobs))
            seconds, peak = sum(server.cpu_times()[:2]) - before, highest_megabytes(server)
            if (due is None and not jobs) or seconds > GIVE_UP_SECONDS or peak > GIVE_UP_MEGABYTES:
                return seconds, peak, note or "given up"
            time.sleep(0.05)


def highest_megabytes(server: psutil.Process) -> float:
    """Only Linux tells it."""
    return int(Path(f"/proc/{server.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def measure(home: Home, name: str) -> bool:
    """In a process of its own, unproven and then with a key. A usual mail comes first, to load what all mail needs."""
    usual, body, is_within = next(home.mails), SHAPES[name](), True
    keyed = usual.partition(b"Subject:")[0]
    process = multiprocessing.get_context("spawn").Process(target=serve, args=(home.folder,))
    process.start()
    try:
        wait_for_port(home.port)
        server = psutil.Process(process.pid)
        cost_of(home, server, usual)
        for proof, head in ("unproven", f"From: p0@players.example\r\nTo: {ADDRESS}\r\n".encode()), ("proven", keyed):
            raw = head + f"Subject: Re: it\r\nMessage-ID: <{os.urandom(8).hex()}@x>\r\n".encode() + body
            seconds, peak, note = cost_of(home, server, raw)
            is_within &= seconds <= MOST_SECONDS and peak <= MOST_MEGABYTES
            print(f"{name:<24}{proof:<10}{len(raw) / 2**20:>6.1f}{seconds:>7.1f}{peak:>7.0f}  {note}", flush=True)
            if note == "given up":
                break
    finally:
        process.kill()
        process.join()
    return is_within


def main() -> None:
    print(f"{'mail':<34}{'MB':>6}{'s':>7}{'peak':>7}")
    over = []
    with tempfile.TemporaryDirectory() as scratch, Sink() as sink:
        for name in sys.argv[1:] or SHAPES:
            over += [] if measure(Home(Path(scratch) / "home", sink.port, 2, 6), name) else [name]
            shutil.rmtree(Path(scratch) / "home")
    sys.exit(f"Over {MOST_MEGABYTES} MB or {MOST_SECONDS} s: {', '.join(over)}" if over else 0)


if __name__ == "__main__":
    main()
