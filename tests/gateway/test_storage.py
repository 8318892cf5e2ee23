"""The tables, their migrations, and what a failing database does to a mail."""

import itertools
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, select, text
from sqlalchemy.exc import OperationalError

from gateway.channels.mail.intake.reception import receive
from gateway.channels.mail.outgoing.sender import Sender
from gateway.service.inbox_worker import handle_waiting
from gateway.service.startup import open_app
from gateway.storage import documents, schema, tables
from gateway.storage.arrivals import Arrival
from gateway.storage.prepared import run_on_sqlite
from tests.support.club import ADDRESS
from tests.support.load import UNLIMITED, numbered_order, numbers_awarded, start_campaigns
from tests.support.processes import at_console


@pytest.fixture
def club(make_club, database):
    return make_club(database + UNLIMITED)


def test_the_tables_are_what_the_migrations_make(club):
    with club.app.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
    assert max(path.name for path in (schema.MIGRATIONS / "versions").glob("*.py")).startswith(f"{schema.HEAD}_")


def test_a_newer_format_is_refused_and_left_alone(club):
    with club.app.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '0999'"))
    status, _, err = at_console(club, "tick")
    assert status == 1 and "format 0999, from a newer Fieldpost" in err
    assert at_console(club, "deliver", stdin=b"From: ann@players.example\n\nhelp").status == 75
    with club.app.database.reading() as connection:
        assert schema.revision_of(connection) == "0999"


def test_a_migration_comes_after_a_backup_that_can_be_restored(club, monkeypatch, tmp_path):
    club.create().close()
    old, migrations = schema.HEAD, shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (migrations / "versions" / "0998_next.py").write_text(
        f'from alembic import op\nrevision, down_revision = "0998", "{old}"\n'
        "def upgrade():\n    op.execute(\"UPDATE campaigns SET name = 'Migrated'\")\n"
    )
    with monkeypatch.context() as upgraded:
        upgraded.setattr(schema, "MIGRATIONS", migrations)
        upgraded.setattr(schema, "HEAD", "0998")
        assert "Migrated" in at_console(club, "campaign", "list").out
        open_app(club.home).close()
    (backup,) = (club.home / "backups").iterdir()
    with closing(sqlite3.connect(zipfile.ZipFile(backup).extract("fieldpost.db", tmp_path))) as copy:
        assert copy.execute("SELECT * FROM alembic_version").fetchall() == [(old,)]
    if not club.app.database.is_sqlite:
        assert "Make an empty one" in at_console(club, "restore", backup).err
        (club.home / "fieldpost.toml").unlink()
    assert at_console(club, "restore", backup).status == 0  # as after going back to the older Fieldpost
    assert "The Battle for the Ford" in at_console(club, "campaign", "list").out


def go_the_whole_way(club, raw, sender):
    receive(club.app, Arrival(raw, None, ADDRESS, None, "smtp"))
    handle_waiting(club.app)
    sender.send_ready()


def confirmations(club, number):
    return [mail for mail in club.mail() if mail.message["In-Reply-To"] == f"<order.{number}@players.example>"]


def test_whichever_statement_of_a_mails_way_fails_its_order_acts_once_and_is_confirmed_once(club, monkeypatch):
    prompt, sender, countdown = start_campaigns(club, "east")["east"], Sender(club.app), -1

    def fail_in_turn(*_):
        nonlocal countdown
        countdown -= 1
        if countdown == -1:
            raise OperationalError("", None, sqlite3.OperationalError("disk I/O error"))

    for moment in ("before_cursor_execute", "commit"):
        event.listen(club.app.database.engine, moment, fail_in_turn)
    for module in ("database", "prepared"):
        monkeypatch.setattr(
            f"gateway.storage.{module}.run_on_sqlite", lambda *call: fail_in_turn() or run_on_sqlite(*call)
        )
    for number in itertools.count():
        raw, countdown = numbered_order("east", number, prompt), number
        try:
            go_the_whole_way(club, raw, sender)
        except OperationalError:
            go_the_whole_way(club, raw, sender)
        has_failed, countdown = countdown < 0, -1
        assert len(confirmations(club, number)) == 1, number
        if not has_failed:
            break
    assert number > 10
    assert numbers_awarded(club, "east") == list(range(number + 1))


def test_a_full_disk_loses_and_parks_nothing(make_club):
    club = make_club(UNLIMITED)
    prompt, sender, engine = start_campaigns(club, "east")["east"], Sender(club.app), club.app.database.engine
    with club.app.database.reading() as connection:
        pages = connection.exec_driver_sql("PRAGMA page_count").scalar()
    event.listen(engine, "begin", lambda connection: run_on_sqlite(connection, f"PRAGMA max_page_count = {pages}"))
    refusals = 0
    for number in range(20):
        while True:  # the disk gains a page after each refusal, so that it fills at every step of the way
            try:
                go_the_whole_way(club, numbered_order("east", number, prompt), sender)
                break
            except OperationalError as error:
                assert "disk is full" in str(error)
                pages, refusals = pages + 1, refusals + 1
    assert refusals > 10
    assert numbers_awarded(club, "east") == list(range(20))
    assert [len(confirmations(club, number)) for number in range(20)] == [1] * 20


def test_bytes_that_postgresql_refuses_in_text_stop_no_mail(club):
    club.create()
    club.enlist("ann", "Red")
    raw = b"From: \xff\0 <ann@players.example>\nSubject: \0\xed\xa0\x80\nMessage-ID: <\0@x>\n\ncampaign a\0b\n"
    receive(club.app, Arrival(raw, "a\0\udc80@x", "orders+\0@club.example", None, "smtp"))
    handle_waiting(club.app)
    with club.app.database.reading() as connection:
        assert connection.execute(select(tables.inbox.c.status, tables.inbox.c.raw)).all() == [("done", raw)]


def test_every_document_has_a_format_number_beside_it():
    holding = [
        table for table in tables.metadata.tables.values() if {"document", "state", "bookmark"} & set(table.c.keys())
    ]
    assert len(holding) >= 8 and all("format" in table.c for table in holding)


def test_a_hold_in_a_newer_format_is_refused_and_one_in_an_older_is_upgraded(club, monkeypatch):
    club.create().write("ann", "join ford as Red")
    monkeypatch.setattr(documents, "FORMAT", 0)
    assert "from a newer Fieldpost" in at_console(club, "queue").err
    monkeypatch.setattr(documents, "FORMAT", 2)
    monkeypatch.setitem(documents.UPGRADES, ("hold", 1), lambda _: {"type": "address", "owner": "bo@players.example"})
    assert "add address" in at_console(club, "queue", "show", "--text").out
