"""A home of each released format still opens and plays on."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import msgspec
import pytest

from tests.frozen.make import CURRENT, FOLDER
from tests.support.club import MONDAY, Club
from tests.support.processes import at_console

ORDERS = [("ford", "bob", "approve"), ("anvil", "dan", "ready"), ("cup", "ref", "award 2 vp to Grey")]


def test_todays_format_is_frozen():
    assert CURRENT.exists(), "Run: python -m tests.frozen.make"


@pytest.mark.parametrize("dump", sorted(FOLDER.glob("*.sql")), ids=lambda dump: dump.stem)
def test_a_frozen_home_plays_an_order_makes_a_digest_and_rolls_back(tmp_path, dump):
    with closing(sqlite3.connect(tmp_path / "fieldpost.db")) as database:
        database.executescript(f"PRAGMA synchronous = OFF;{dump.read_text(encoding='utf-8')}")
    with closing(Club(tmp_path)) as club:
        club.now = MONDAY + timedelta(days=7, hours=1)
        assert club.mail("ref"), "the mail that was waiting goes out"
        assert "we never played" in at_console(club, "queue", "show", "held", "--text").out
        for slug, who, order in ORDERS:
            club.slug = slug
            before, entry = club.state, club.campaign.last_entry
            club.does(who, f"campaign {slug}\n{order}")
            assert club.state != before
            for edition in ([], ["--edition", 1]):
                status, _, err = at_console(club, "digest", slug, "--out", tmp_path / slug, *edition)
                assert status == 0, err
                assert before["armies"][0]["name"] in next((tmp_path / slug).glob("*.txt")).read_text()
            assert at_console(club, "log", slug).status == 0
            club.does("ref", f"campaign {slug}\nrollback to {entry}")
            assert club.state["status"] == "paused"
            assert [club.state[key] for key in ("armies", "battles")] == [before["armies"], before["battles"]]


@pytest.mark.parametrize("dump", sorted(FOLDER.glob("*0001*.sql")), ids=lambda dump: dump.stem)
def test_every_army_of_a_released_home_can_be_renamed_in_mid_play(tmp_path, dump):
    with closing(sqlite3.connect(tmp_path / "fieldpost.db")) as database:
        database.executescript(f"PRAGMA synchronous = OFF;{dump.read_text(encoding='utf-8')}")
    with closing(Club(tmp_path)) as club:
        club.now = MONDAY + timedelta(days=7, hours=1)
        for slug, who, order in ORDERS:
            club.slug = slug
            old = {army.name: army.player for army in club.campaign.active_armies}
            for name, player in old.items():
                club.does(player, f"campaign {slug}\nrename army to {name[::-1]}")
            stored = msgspec.json.encode(msgspec.structs.replace(club.campaign, renames=[])).decode()
            assert [name for name in old if f'"{name}"' in stored] == []
            club.does(who, f"campaign {slug}\n{order}")
            assert at_console(club, "digest", slug, "--out", tmp_path / slug).status == 0
