"""However the site is used, the mail goes on. `benchmarks/pages.py` measures by how much."""

import asyncio
import smtplib
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from gateway.channels.web import listener, pacing
from gateway.service.server import Service
from tests.support import stories
from tests.support.club import ADDRESS, compose
from tests.support.loopback import free_port, wait_until
from tests.support.site import Site


def test_serve_takes_mail_and_forms_while_slow_clients_hold_all_that_they_can(make_club, monkeypatch):
    monkeypatch.setattr(listener, "_MOST_CONNECTIONS", 12)
    port = free_port()
    stories.begin(club := make_club(f"[smtp]\nport = 0\n[web]\nport = {port}"))
    mail, service = compose("bo", "move Veil to Cross", answering=club.mail("bo")[-1]), Service(club.app)
    with ExitStack() as stack:
        (serving := threading.Thread(target=service.run)).start()
        stack.callback(serving.join), stack.callback(service.stop)
        assert service.listening.wait(30)
        slow = [stack.enter_context(socket.create_connection(("127.0.0.1", port), 30)) for _ in range(6)]
        for one in slow:
            one.sendall(b"POST /sign-in HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 99\r\n")
            one.sendall(b"Content-Type: application/x-www-form-urlencoded\r\n\r\nwho=")
        ann = Site(club, f"http://127.0.0.1:{port}").visitor("ann")
        silent = [stack.enter_context(socket.create_connection(("127.0.0.1", port), 30)) for _ in range(20)]
        assert silent[0].recv(1) == b""  # the oldest has made room
        with smtplib.SMTP("127.0.0.1", service.port, local_hostname="players.example") as smtp:
            smtp.sendmail("bo@players.example", [ADDRESS], mail)
        wait_until(lambda: stories.where(club, "Veil") == "Cross", 30)
        assert "Battle 1" in ann.open("/play").press("Cross")
        [one.close() for one in slow]
    socket.create_server(("127.0.0.1", port)).close()  # it has let go of its port


def test_pages_are_made_one_at_a_time_and_wait_for_mail_in_hand(monkeypatch):
    monkeypatch.setattr(pacing, "_LONGEST_WAIT_FOR_MAIL", 60)
    log, mail_in_hand = [], [0] * 4

    async def page(scope, receive, send):
        log.append(("begins", len(mail_in_hand)))
        await asyncio.sleep(0)
        log.append("ends")

    async def ask_thrice():
        paced = pacing.Pacing(page, lambda: mail_in_hand.pop() if mail_in_hand else 1, lambda path: False)
        await asyncio.gather(*(paced({"path": "/"}, None, None) for _ in range(3)))

    asyncio.run(ask_thrice())
    assert log == [("begins", 0), "ends"] * 3


@pytest.mark.parametrize(("crowd", "quiet", "rests"), [(1, 60, False), (1, 1, True), (12, 60, True)])
def test_the_site_rests_between_pages_only_in_a_crowd_or_while_mail_is_coming(monkeypatch, crowd, quiet, rests):
    now, slept, sleep = [100.0], [], asyncio.sleep
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: slept.append(seconds) or sleep(0))

    async def page(scope, receive, send):
        now[0] += 0.9

    async def ask():
        paced = pacing.Pacing(page, lambda: quiet, lambda path: False)
        for _ in range(12 // crowd):
            await asyncio.gather(*(paced({"path": "/"}, None, None) for _ in range(crowd)))

    asyncio.run(ask())
    assert (max(slept) > 0) == rests


def test_without_the_table_nothing_of_the_web_is_loaded():
    program = "import sys, gateway.cli.root, gateway.service.server; print({'starlette', 'uvicorn'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"
