"""Nothing takes the place of a good backup, and a home that has lost its database does not go on without it."""

import itertools
import os
import shutil
import signal
import smtplib
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from gateway.channels.mail.intake.reception import receive
from gateway.errors import UserError
from gateway.storage.arrivals import Arrival
from gateway.storage.backups import holds_campaigns
from gateway.storage.marker import MARKER
from gateway.storage.scratch import scratch_folder
from tests.support.club import ADDRESS, compose
from tests.support.damage import ruin_column, ruin_page
from tests.support.load import open_a_battle, start_campaigns
from tests.support.loopback import free_port, wait_until
from tests.support.processes import Serve, add_settings, at_console, fieldpost


@pytest.fixture
def nightly(club, tmp_path):
    assert at_console(open_a_battle(club), "backup", tmp_path / "nightly.zip").status == 0
    return tmp_path / "nightly.zip"


def dailies(home):
    return sorted(path.name.removeprefix("daily-").removesuffix(".zip") for path in home.glob("backups/daily-*"))


def lay_dailies(home, backup, *dates):
    (home / "backups").mkdir(exist_ok=True)
    for date in dates:
        shutil.copy(backup, home / "backups" / f"daily-{date}.zip")


def today():
    return f"{datetime.now(UTC):%F}"


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda club: ruin_page(club, "journal"), "is damaged"),
        (lambda club: ruin_page(club, "members_by_campaign"), "is damaged"),
        (lambda club: ruin_column(club, "ford"), "ford cannot be read"),
        (lambda club: ruin_column(club, "ford", column="events"), "ford cannot be read"),
    ],
)
def test_a_damaged_home_replaces_no_backup(club, nightly, harm, words):
    good = nightly.read_bytes()
    harm(club)
    status, _, err = at_console(club, "backup", nightly)
    assert status == 1 and words in err and "restore" in err
    assert nightly.read_bytes() == good
    assert at_console(club, "doctor").status == 1
    club.close()
    assert at_console(club, "restore", nightly).status == 0 and club.state["battles"]


def test_a_home_with_no_campaign_replaces_and_prunes_no_backup_that_has_one(make_club, nightly):
    empty = make_club("[retention]\ndaily_backups = 1")
    status, _, err = at_console(empty, "backup", nightly)
    assert status == 1 and "holds campaigns" in err and holds_campaigns(nightly)
    lay_dailies(empty.home, nightly, "2020-01-01")
    at_console(empty, "backup", empty.home / "backups" / "daily-2020-01-02.zip")
    at_console(empty, "tick")
    assert dailies(empty.home) == ["2020-01-01", today()]


@pytest.mark.parametrize("lose", [os.unlink, lambda path: os.truncate(path, 0)])
def test_a_home_that_has_lost_its_database_refuses_until_it_is_restored(club, nightly, lose):
    lay_dailies(club.home, nightly, "2020-01-01")
    club.close()
    (club.home / MARKER).unlink()  # as in a home of version 0.1
    assert at_console(club, "campaign", "list").status == 0
    lose(club.home / "fieldpost.db")
    for words, expected in (
        (["tick"], 1),
        (["serve"], 1),
        (["health"], 1),
        (["backup", nightly], 1),
        (["deliver"], 75),
    ):
        status, _, err = fieldpost(club.home, *words, stdin=compose("ann", "help"))
        assert status == expected and f"fieldpost restore {club.home}/backups/daily-2020-01-01.zip" in err
    assert at_console(club, "restore", nightly).status == 0 and club.state["battles"]


def test_a_journal_that_outlived_its_database_does_not_spoil_the_restored_one(club, nightly, tmp_path):
    club.does("ref", "award 3 vp to Red")
    journal = (club.home / "fieldpost.db-wal").read_bytes()
    club.close()
    (club.home / "fieldpost.db").unlink()
    (club.home / "fieldpost.db-wal").write_bytes(journal)
    assert at_console(club, "restore", nightly).status == 0
    assert club.army("Red")["vp"] == 0 and at_console(club, "backup").status == 0


def test_an_emptied_postgresql_database_is_refused_too(make_club, postgres):
    club = make_club(f'database = "{postgres.new_database()}"')
    (club.home / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\ndatabase = "{postgres.new_database()}"')
    assert "missing or empty" in fieldpost(club.home, "tick").err


def test_new_homes_and_copies_work_and_a_mistyped_database_does_not(club, tmp_path):
    def name_database(home, name):
        (home / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\ndatabase = "sqlite:///{name}"')
        return fieldpost(home, "campaign", "list")

    assert fieldpost(tmp_path / "new", "init", "--address", ADDRESS).status == 0
    assert name_database(tmp_path / "new", "meant.db").status == 0
    club.create().close()
    copy = shutil.copytree(club.home, tmp_path / "copy")
    assert "was fieldpost.db" in name_database(copy, "feildpost.db").err and not (copy / "feildpost.db").exists()
    (copy / "fieldpost.db").rename(copy / "moved.db")
    assert "ford" in name_database(copy, "moved.db").out
    (copy / "moved.db").unlink()
    (copy / MARKER).unlink()
    assert "No campaigns" in name_database(copy, "moved.db").out
    for name in ("moved.db", "fieldpost.toml"):
        (copy / name).unlink()
    assert fieldpost(copy, "init", "--address", ADDRESS).status == 0


def test_no_mail_is_stored_in_a_database_that_has_been_deleted(club):
    (club.home / "fieldpost.db").unlink()
    with pytest.raises(UserError, match="deleted or replaced"):
        receive(club.app, Arrival(compose("ann", "help"), None, ADDRESS, None, "smtp"))
    assert not (club.home / "fieldpost.db").exists()


def test_serve_keeps_the_daily_backup_and_stops_when_its_database_is_deleted(club):
    club.create().close()
    add_settings(club.home, f"[smtp]\nport = {(port := free_port())}")
    with Serve(club.home) as serve:
        wait_until(lambda: dailies(club.home), seconds=60)
        with smtplib.SMTP("127.0.0.1", port, "players.example") as client:
            (club.home / "fieldpost.db").unlink()
            with pytest.raises(OSError):
                client.sendmail("ann@players.example", [ADDRESS], compose("ann", "help"))
        assert serve.process.wait(60) == 1 and "fieldpost restore" in serve.log


# Forking spares each round the start of Python. The child is killed just before its Nth change to a file's name.
KILL_AT_EACH_STEP = """
import itertools, os, shutil, signal, sys
import gateway.admin.restore
from gateway.cli import main

home, words = sys.argv[1], sys.argv[2:]
for step in itertools.count():
    shutil.copytree(home, f"{home}-{step}")
    if (child := os.fork()) == 0:
        steps = itertools.count()
        changes = ("os.rename", "os.link", "os.remove")
        sys.addaudithook(lambda event, _: event in changes and next(steps) == step and os.kill(os.getpid(), 9))
        sys.argv = ["fieldpost", "--home", f"{home}-{step}", *words]
        os.chdir(f"{home}-{step}")
        main()
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
        sys.exit(status)
"""


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="it needs fork and SIGKILL")
@pytest.mark.parametrize("command", ["restore", "backup"])
def test_a_kill_at_any_step_leaves_a_whole_home_and_a_whole_backup_and_its_scratch_is_cleared(club, nightly, command):
    club.does("ref", "award 3 vp to Red")
    club.close()
    shutil.copy(nightly, club.home)
    words = [sys.executable, "-c", KILL_AT_EACH_STEP, club.home, command, nightly.name]
    subprocess.run(words, check=True, capture_output=True)
    homes = [*itertools.takewhile(os.path.exists, (club.home.with_name(f"home0-{n}") for n in itertools.count()))]
    assert len(homes) > 2 and any(club.home.parent.glob("home0*/**/.fieldpost-scratch-*"))
    for home in homes:
        assert "The Battle for the Ford" in fieldpost(home, "campaign", "list").out
        assert fieldpost(home, "--now", club.now.isoformat(), "tick").status == 0
    assert not any(club.home.parent.glob("home0*/**/.fieldpost-scratch-*"))
    assert all(holds_campaigns(home / nightly.name) for home in homes)


def test_only_scratch_that_nothing_uses_is_cleared(club, tmp_path):
    left = [club.home / ".restore-k3_x9abc", club.home / "backups/.backup-a1b2c3d4", tmp_path / ".fieldpost-scratch-x"]
    others = [club.home / ".backup-20270104", tmp_path / ".backup-a1b2c3d4"]
    for folder in (*left, *others):
        folder.mkdir(parents=True)
    with scratch_folder(club.home) as in_use:
        assert at_console(club, "backup", tmp_path / "nightly.zip").status == 0
        assert [folder for folder in (*left, *others, in_use) if folder.exists()] == [*others, in_use]


def test_tick_keeps_one_backup_a_day_and_prunes_by_number(club, nightly, tmp_path):
    add_settings(club.home, "[retention]\ndaily_backups = 3")
    lay_dailies(club.home, nightly, "2020-01-01", "2020-01-02", "2020-01-03", "2999-01-01")
    by_hand = club.home / at_console(club, "backup").out.strip()
    assert at_console(club, "tick") == (0, "", "")
    daily = club.home / "backups" / f"daily-{today()}.zip"
    written = daily.stat().st_ino
    club.wait(days=3)
    at_console(club, "tick")
    assert dailies(club.home) == ["2020-01-02", "2020-01-03", today()] and by_hand.exists()
    assert daily.stat().st_ino == written
    assert fieldpost(tmp_path / "other", "restore", daily).status == 0
    assert "ford" in fieldpost(tmp_path / "other", "campaign", "list").out


def test_daily_backups_can_be_turned_off(make_club):
    club = make_club("[retention]\ndaily_backups = 0").create()
    assert at_console(club, "tick").status == 0 and not (club.home / "backups").exists()


def test_a_daily_backup_that_fails_prunes_nothing_stops_no_game_and_is_noticed(club, tmp_path):
    add_settings(club.home, "[retention]\ndaily_backups = 1")
    start_campaigns(club, "east", "west")
    at_console(club, "backup", tmp_path / "good.zip")
    lay_dailies(club.home, tmp_path / "good.zip", "2020-01-01", "2020-01-02")
    ruin_column(club, "east", column="events")
    status, _, err = at_console(club, "tick")
    assert status == 0 and "The daily backup failed" in err and "east cannot be read" in err
    assert dailies(club.home) == ["2020-01-01", "2020-01-02"] and at_console(club, "health").status == 1
    assert holds_campaigns(club.home / "backups" / "damaged.zip.bak")
    club.close()
    at_console(club, "restore", tmp_path / "good.zip")
    assert at_console(club, "tick") == (0, "", "") and dailies(club.home) == [today()]
