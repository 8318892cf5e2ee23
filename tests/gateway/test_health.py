"""Noticing that the service has stopped, or that something is stuck."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import version

import pytest

from engine import steps
from gateway.admin import monitor
from gateway.channels.mail.intake import reader as mail_reader
from gateway.channels.mail.intake.reception import receive
from gateway.publishing import deliveries
from gateway.service.startup import open_app
from gateway.storage import database as storage
from gateway.storage import forum_posts, home, occupancy
from gateway.storage.arrivals import Arrival
from tests.support.club import ADDRESS, compose
from tests.support.damage import ruin_column
from tests.support.imap_servers import imap_server
from tests.support.load import open_a_battle, start_campaigns
from tests.support.loopback import free_port, wait_until
from tests.support.processes import PROGRAM, Serve, add_settings, at_console, fieldpost
from tests.support.smtp_sink import SmtpSink


@pytest.fixture
def watcher():
    """A monitoring service, with the paths that were fetched."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.pings.append(self.path)
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pings, server.status = [], 200
        server.table = f'[monitor]\nping_url = "http://127.0.0.1:{server.server_port}/s3cret"\n'
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def topics(result):
    found = [line.split()[1].rstrip(":") for line in result.out.splitlines() if line.startswith("FAULT")]
    assert result.status == bool(found), result
    return found


def age(club, *columns, **duration):
    with club.app.database.writing() as connection:
        home.change(connection, **dict.fromkeys(columns, datetime.now(UTC) - timedelta(**duration)))


def test_version_needs_no_home(tmp_path):
    assert fieldpost(tmp_path / "none", "--version") == (0, f"fieldpost {version('fieldpost')}\n", "")


def test_a_home_that_has_never_run_is_not_healthy_but_passes_the_doctor(club):
    fieldpost(club.home, "order", "--as", "ann@players.example", "help")
    assert topics(fieldpost(club.home, "health")) == ["service"]
    assert topics(fieldpost(club.home, "doctor")) == []


@pytest.mark.parametrize("column", ["served", "ticked"])
def test_a_service_that_has_stopped_fails_health_and_the_doctor_whatever_else_has_run(make_club, database, column):
    club = make_club(database)
    age(club, column, minutes=55)
    assert topics(fieldpost(club.home, "health")) == []
    age(club, column, days=3)
    fieldpost(club.home, "order", "--as", "ann@players.example", "help")
    assert [topics(fieldpost(club.home, command)) for command in ("health", "doctor")] == [["service"]] * 2
    assert fieldpost(club.home, "tick").status == 0
    assert topics(fieldpost(club.home, "health")) == []


def test_a_rehearsal_has_a_health_of_its_own(make_club):
    club = make_club("[monitor]\nsilent_minutes = 600")
    club.now = datetime(2020, 1, 6, tzinfo=UTC)
    at_console(club, "tick")
    for expected in ([], ["service"]):
        club.now += timedelta(hours=9)
        assert topics(at_console(club, "health")) == expected
    assert topics(fieldpost(club.home, "doctor")) == []


def test_a_revoked_login_stops_the_pings_and_is_named_without_any_mail(club, watcher, monkeypatch):
    with imap_server() as mailbox, SmtpSink(login=("game", "secret")) as sink:
        add_settings(club.home, watcher.table + mailbox.settings_table() + sink.settings_table())
        settings = club.home / "fieldpost.toml"
        good = settings.read_text()
        assert fieldpost(club.home, "tick") == (0, "", "") and watcher.pings == ["/s3cret"]
        settings.write_text(good.replace('"secret"', '"revoked"'))
        fieldpost(club.home, "order", "--as", "ann@players.example", "help")
        err = fieldpost(club.home, "tick").err
        assert "sending: Mail cannot be sent" in err and err.count("refused the login") == 2
        with monkeypatch.context() as offline:
            offline.setattr(socket, "socket", None)
            assert topics(fieldpost(club.home, "health")) == ["mailbox", "sending"]
        assert len(watcher.pings) == 1
        settings.write_text(good)
        assert fieldpost(club.home, "tick") == (0, "", "") and len(watcher.pings) == 2


@pytest.mark.parametrize(("refused", "expected"), [(["ann"], []), (["ann", "bob"], ["sending"])])
def test_one_recipients_trouble_is_not_ours_but_everyones_is(club, refused, expected):
    with SmtpSink() as sink:
        add_settings(club.home, sink.settings_table())
        sink.refuse("451 4.3.0 Try again later", times=99)
        for name in refused:
            fieldpost(club.home, "order", "--as", f"{name}@players.example", "help")
        assert fieldpost(club.home, "tick").status == 0
    assert topics(fieldpost(club.home, "health")) == []
    with closing(open_app(club.home)) as app:
        app.clock = lambda: datetime.now(UTC) + timedelta(hours=2)
        assert [fault.topic for fault in monitor.faults_of(app)] == ["service", *expected]


def test_tick_says_what_is_stuck_and_still_exits_with_0(club, watcher, monkeypatch):
    add_settings(club.home, watcher.table)
    with monkeypatch.context() as broken:
        broken.setattr(mail_reader, "admit", lambda *_: 1 / 0)
        club.write("ann", "help")
    status, _, err = at_console(club, "tick")
    assert (status, watcher.pings) == (0, []) and "1 parked" in err
    assert [topics(at_console(club, command)) for command in ("health", "doctor")] == [["queue"]] * 2


def test_work_that_does_not_get_done_is_noticed(club, monkeypatch):
    open_a_battle(club).mail()
    monkeypatch.setattr(deliveries, "prepare", lambda *_: 1 / 0)
    club.now += timedelta(days=7)
    at_console(club, "tick")
    monkeypatch.setattr(steps, "fire_next", lambda *_: 1 / 0)
    club.now += timedelta(days=1)
    at_console(club, "tick")
    receive(club.app, Arrival(compose("ann", "help"), None, ADDRESS, club.now - timedelta(hours=2), "imap"))
    assert topics(at_console(club, "health")) == ["orders", "digests", "deadlines"]


def test_a_monitor_that_fails_stops_nothing_and_its_address_is_never_shown(club, watcher, caplog):
    watcher.status = 404
    before = (club.home / "fieldpost.toml").read_text()
    for table in (watcher.table, watcher.table.replace(str(watcher.server_port), str(free_port()))):
        (club.home / "fieldpost.toml").write_text(before + table)
        assert fieldpost(club.home, "tick") == (0, "", "")
    assert "404" in caplog.text and "ConnectError" in caplog.text
    with closing(open_app(club.home)) as app:
        assert "s3cret" not in caplog.text + repr(app.settings) + fieldpost(club.home, "doctor").out


def test_tick_loads_httpx_only_for_a_monitor(club):
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "--home", club.home, "tick"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "gateway.admin.monitor" in loaded and "httpx" not in loaded


def test_serve_pings_and_is_healthy(club, watcher):
    (club.home / "ping.txt").write_text(watcher.table.split('"')[1])
    add_settings(club.home, '[smtp]\nport = 0\n[monitor]\nping_url_file = "ping.txt"')
    with Serve(club.home) as serve:
        wait_until(lambda: watcher.pings, seconds=60)
        assert topics(fieldpost(club.home, "health")) == [] and "s3cret" not in serve.log


def test_serve_logs_a_fault_once_and_then_that_it_is_gone(club, monkeypatch, caplog):
    monkeypatch.setattr(monitor, "_UNHEALTHY_LOOK_SECONDS", 0)
    caplog.set_level("INFO", "gateway.admin")
    start_campaigns(club, "east")
    watching = monitor.Monitor(club.app)
    backup = club.home / at_console(club, "backup").out.strip()
    ruin_column(club, "east")
    watching.look()
    watching.look()
    club.close()
    at_console(club, "restore", backup)
    watching.look()
    assert [message.split(",")[0] for message in caplog.messages] == [
        "FAULT  database: The campaign east cannot be read",
        "Nothing is stuck any more.",
    ]


def test_a_database_lock_that_is_not_granted_times_out(make_club, database, monkeypatch):
    monkeypatch.setattr(storage, "_LOCK_SECONDS", 0.05)
    club = make_club(database)
    with club.app.database.playing():
        status, _, err = fieldpost(club.home, "tick")
        assert status == 1 and "locked for too long" in err
    assert fieldpost(club.home, "tick").status == 0


def test_a_thread_does_not_wait_for_ever_for_another(club, monkeypatch):
    monkeypatch.setattr(storage, "_LOCK_SECONDS", 0.05)
    arrival = Arrival(compose("ann", "help"), None, ADDRESS, None, "smtp")
    with ThreadPoolExecutor() as other, club.app.database.writing(), pytest.raises(storage.PASSING_FAULTS):
        other.submit(receive, club.app, arrival).result()


def test_a_command_does_not_wait_for_ever_for_a_restore(club, monkeypatch):
    monkeypatch.setattr(occupancy, "_SHARING_PATIENCE_SECONDS", 0.05)
    with occupancy.alone_in(club.home):
        status, _, err = fieldpost(club.home, "deliver", stdin=compose("ann", "help"))
    assert status == 75 and "is locked" in err


def test_a_serve_that_cannot_listen_does_not_count_as_running(club):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        add_settings(club.home, f"[smtp]\nport = {taken.getsockname()[1]}")
        assert "Cannot listen" in fieldpost(club.home, "serve").err
    assert topics(fieldpost(club.home, "health")) == ["service"]


def test_a_forum_post_that_was_given_up_needs_the_host(club):
    at_console(club.create(), "tick")
    with club.app.database.writing() as connection:
        part = forum_posts.Part("x", "Week 1", "Red leads", {})
        forum_posts.add(connection, forum_posts.Queue(1, "Discord 1"), part, club.now, edition=1)
        forum_posts.give_up(connection, forum_posts.ready(connection, club.now)[0], "Gone.", with_later_parts=False)
    assert "queue: 1 post (Gone)" in at_console(club, "health").out
