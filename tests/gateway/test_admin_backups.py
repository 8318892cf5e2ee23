"""Backup, restore, and the move to PostgreSQL."""

import json
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import select

from gateway.channels.mail.intake.reception import receive
from gateway.service.startup import open_app
from gateway.storage import holds, occupancy, tables
from gateway.storage.arrivals import Arrival
from tests.support.club import ADDRESS, compose
from tests.support.load import open_a_battle
from tests.support.processes import add_settings, at_console, fieldpost


@pytest.fixture
def played(make_club, database):
    return open_a_battle(make_club(database))


def backup_of(club):
    status, out, err = at_console(club, "backup")
    assert status == 0, err
    club.close()
    return club.home / out.strip()


def everything_in(home):
    with closing(open_app(home)) as app, app.database.reading() as connection:
        return {name: set(connection.execute(select(table))) for name, table in tables.metadata.tables.items()}


def test_a_backup_restores_whole_into_an_empty_folder_and_never_touches_the_live_database(played, tmp_path):
    files = {"oauth-token.json": "{}", "keys/imap.txt": "hunter2", "templates/common/mail/paused.txt": "Subject: Halt"}
    for name, content in files.items():
        (played.home / name).parent.mkdir(parents=True, exist_ok=True)
        (played.home / name).write_text(content)
    add_settings(played.home, '[imap]\nhost = "127.0.0.1"\npassword_file = "keys/imap.txt"')
    backup, then, copy = backup_of(played), everything_in(played.home), tmp_path / "new" / "home"
    played.does("ref", "award 3 vp to Red")
    assert fieldpost(copy, "restore", backup).status == 0
    assert everything_in(copy) == then
    assert {name: (copy / name).read_text() for name in files} == files
    assert played.army("Red")["vp"] == 3
    private = [backup, backup.parent, copy / "fieldpost.db", copy / "fieldpost.toml", *(copy / name for name in files)]
    assert not any(path.stat().st_mode & 0o077 for path in private)


def test_restore_keeps_what_it_replaces_and_any_mail_that_has_not_acted_yet(played):
    backup = backup_of(played)
    played.does("ref", "award 3 vp to Red")
    waiting = compose("ref", "award 1 vp to Blue", answering=played.mail("ref")[-1])
    receive(played.app, Arrival(waiting, None, ADDRESS, None, "smtp"))
    (played.home / "templates").mkdir()
    (played.home / "templates" / "later.txt").touch()
    played.close()
    assert at_console(played, "restore", backup).status == 0
    assert at_console(played, "tick").status == 0
    assert (played.army("Red")["vp"], played.army("Blue")["vp"]) == (0, 1)
    (kept,) = played.home.glob("backups/before-restore-*")
    assert (kept / "templates" / "later.txt").exists() and not (played.home / "templates").exists()
    (kept / "fieldpost.toml").write_text(f'address = "{ADDRESS}"')
    assert 3 in [army["vp"] for army in json.loads(fieldpost(kept, "show", "ford", "--json").out)["armies"]]


def test_restore_mends_a_home_whose_database_and_settings_are_ruined(club):
    backup = backup_of(open_a_battle(club))
    for name in ("fieldpost.db", "fieldpost.toml"):
        (club.home / name).write_text("ruined " * 100)
    assert at_console(club, "restore", backup).status == 0
    assert club.state["battles"]


def test_a_damaged_backup_changes_nothing(club, tmp_path):
    whole, before = backup_of(open_a_battle(club)).read_bytes(), everything_in(club.home)
    (tmp_path / "short.zip").write_bytes(whole[:-200])
    (tmp_path / "flipped.zip").write_bytes(whole[:300] + b"oops" + whole[304:])
    for name, content in (("wrong", "no database " * 50), ("empty", "")):
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "w") as archive:
            archive.writestr("fieldpost.toml", "")
            archive.writestr("fieldpost.db", content)
    for name in ("short", "flipped", "wrong", "empty"):
        status, _, err = at_console(club, "restore", tmp_path / f"{name}.zip")
        assert status == 1 and f"{name}.zip" in err
    assert everything_in(club.home) == before


def test_backup_overwrites_only_another_backup(club, tmp_path):
    assert [at_console(club, "backup", tmp_path / "nightly").status for _ in range(2)] == [0, 0]
    assert at_console(club, "backup", club.home / "fieldpost.db").status == 1
    assert at_console(club, "campaign", "list").status == 0


def test_restore_is_refused_while_a_command_will_not_let_go(club, monkeypatch):
    backup = backup_of(club)
    monkeypatch.setattr(occupancy, "_PATIENCE_SECONDS", 0.1)
    with occupancy.sharing(club.home):
        status, _, err = at_console(club, "restore", backup)
    assert status == 1 and "still using" in err


def test_restore_is_refused_while_another_machine_uses_the_database(make_club, postgres):
    club = make_club(f'database = "{postgres.new_database()}"')
    backup = backup_of(club)
    club.create()
    status, _, err = at_console(club, "restore", backup)
    assert status == 1 and "stop every other `serve`" in err


def test_a_home_moves_to_postgresql_with_its_rows_and_its_counters(club, make_club, postgres):
    open_a_battle(club).write("ann", "report win")
    club.reply("ann", "confirm")  # the first hold is gone, and its number must not come again
    before, url = everything_in(club.home), postgres.new_database()
    club.close()
    assert fieldpost(club.home, "move-database", url).status == 0
    assert everything_in(club.home) == before and not (club.home / "fieldpost.db").exists()
    assert at_console(club, "deliver", stdin=compose("bob", "approve")).status == 0
    with closing(open_app(club.home)) as app, app.database.reading() as connection:
        assert [hold.id for hold in holds.find(connection)] == [2]
    assert "already" in fieldpost(club.home, "move-database", postgres.new_database()).err
    other = make_club()
    assert "holds a home already" in fieldpost(other.home, "move-database", url).err
    assert (other.home / "fieldpost.db").exists()
