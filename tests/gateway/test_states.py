"""Earlier states are kept as differences, and each comes back exactly as it was."""

import random
import sqlite3
import tomllib
import zlib
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import event, select, update

from gateway.channels.mail.intake.reception import receive
from gateway.service.housekeeping import do_chores
from gateway.service.inbox_worker import handle_waiting
from gateway.storage import campaigns, states, tables
from gateway.storage.arrivals import Arrival
from gateway.storage.copies import copy_database, sqlite_file
from gateway.storage.database import Database
from gateway.storage.differences import difference, restored
from tests.frozen.make import FOLDER
from tests.support.club import ADDRESS, MONDAY, Club
from tests.support.load import UNLIMITED, numbered_order, start_campaigns


def edited(dice, text):
    for _ in range(dice.randrange(6)):
        start, other = dice.randint(0, len(text)), dice.randint(0, len(text))
        added = dice.choice([b"", b"7", dice.randbytes(dice.randrange(400)), text[other : other + 300]])
        text = text[:start] + added + text[start + dice.choice([0, 1, 50, 5000]) :]
    return text


def test_any_edit_is_restored_exactly():
    dice = random.Random(16)
    for _ in range(500):
        base = b"".join(b'{"name":"Army %d","vp":%d},' % (n, dice.randrange(3)) for n in range(dice.randrange(80)))
        wanted = edited(dice, base)
        assert restored(base, difference(base, wanted)) == wanted


def test_a_small_change_to_a_large_state_is_small_and_damage_to_it_is_noticed():
    base = b"".join(b'{"name":"Army %d","units":["Mob","Guard","Baron"],"vp":0},' % n for n in range(2000))
    change = difference(base, base.replace(b'Army 1234","units":["Mob"', b'Army 1234","units":["Rabble"'))
    assert len(change) < 40
    with pytest.raises(ValueError, match="damaged"):
        restored(base, change.replace(b"Rabble", b"Rubble"))


def kept(club):
    with club.app.database.reading() as connection:
        row = campaigns.named(connection, club.slug)
        return {n: campaigns.state_at(connection, row, n) for n in campaigns.entries_with_state(connection, row)}


def test_every_state_comes_back_across_snapshots_an_undo_and_pruning(make_club, database, monkeypatch):
    monkeypatch.setattr(states, "_LEAST_BETWEEN_SNAPSHOTS", 8)
    monkeypatch.setattr(states, "_SNAPSHOT_BYTES_PER_ENTRY", 10_000)
    club, seen = make_club(f"{database}[retention]\nstate_days = 2\n"), {}
    start_campaigns(club, "east")
    for number in range(20):
        club.now = MONDAY + timedelta(days=number // 10)
        club.does("ref-east", f"award {number + 1} vp to Red")
        seen[club.campaign.last_entry] = club.campaign
    assert kept(club).items() >= seen.items()
    with club.app.database.reading() as connection:
        assert connection.scalars(select(tables.past_states.c.entry).filter_by(base=None)).all() == [7, 15, 23]

    club.does("ann-east", "describe army\nThey came by night.\nend")
    for _ in range(9):
        club.does("ref-east", "award 1 vp to Blue")
    club.does("ann-east", "undo")
    after = kept(club)
    assert after.items() >= seen.items() and "by night" not in str(after)
    assert [state.armies["Blue"].vp for n, state in sorted(after.items()) if n > max(seen)] == [*range(1, 10), 9]

    club.now = MONDAY + timedelta(days=2, hours=1)
    do_chores(club.app)
    assert kept(club) == {n: state for n, state in after.items() if state.clock > MONDAY}


def test_an_entry_that_a_wrong_clock_made_old_takes_no_recent_state_with_it(club):
    start_campaigns(club, "east")
    before = kept(club)
    with club.app.database.writing() as connection:
        connection.execute(update(tables.journal).filter_by(entry=4).values(at=MONDAY - timedelta(days=999)))
    club.now += timedelta(days=2)
    do_chores(club.app)
    assert kept(club) == before


def test_a_batch_saves_its_state_once_and_keeps_each_entrys(make_club):
    club, saves = make_club(UNLIMITED), []
    prompt, first = start_campaigns(club, "east")["east"], club.campaign.last_entry + 1
    for number in range(5):
        receive(club.app, Arrival(numbered_order("east", number, prompt), None, ADDRESS, None, "smtp"))
    event.listen(club.app.database.engine, "before_cursor_execute", lambda *call: saves.append(call[2]))
    handle_waiting(club.app)
    assert sum(statement.startswith("UPDATE campaigns") for statement in saves) == 1
    assert [kept(club)[first + number].armies["Red"].vp for number in range(5)] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("dump", ["home-0001-1.sql", "season-0001-1/home.sql"])
def test_a_released_home_keeps_every_state_and_a_damaged_one_spoils_no_other(tmp_path, database, dump):
    with closing(sqlite3.connect(tmp_path / "fieldpost.db")) as frozen:
        frozen.executescript(f"PRAGMA synchronous = OFF;{(FOLDER / dump).read_text(encoding='utf-8')}")
        frozen.executescript("UPDATE journal SET state = x'ff00' WHERE campaign = 1 AND entry = 3")
        rows = frozen.execute("SELECT campaign, entry, state FROM journal WHERE length(state) > 2").fetchall()
    if database:
        url = tomllib.loads(database)["database"]
        with closing(sqlite_file(tmp_path / "fieldpost.db")) as source, closing(Database(url)) as target:
            copy_database(source, target)
    with closing(Club(tmp_path, database)) as club, club.app.database.reading() as connection:
        assert len(rows) > 20
        for id, entry, packed in rows:
            assert states.at(connection, id, entry).json == zlib.decompress(packed)
        now = sum(map(len, connection.scalars(select(tables.past_states.c.state))))
        assert now < sum(len(packed) for _, _, packed in rows) / 2
