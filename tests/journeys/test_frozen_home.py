"""A home of each released format still opens and plays on."""

import sqlite3
from contextlib import closing
from datetime import timedelta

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
