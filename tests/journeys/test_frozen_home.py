"""A home of each released format still opens and plays on."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

import msgspec
import pytest

from tests.frozen import channels
from tests.frozen.make import CURRENT, FOLDER
from tests.support.club import MONDAY, Club
from tests.support.forum_club import ForumClub
from tests.support.forums.smf import SmfStandIn
from tests.support.processes import at_console
from tests.support.site import running_site

ORDERS = [("ford", "bob", "approve"), ("anvil", "dan", "ready"), ("cup", "ref", "award 2 vp to Grey")]


def thaw(dump, home):
    with closing(sqlite3.connect(home / "fieldpost.db")) as database:
        database.executescript(f"PRAGMA synchronous = OFF;{dump.read_text(encoding='utf-8')}")


def test_todays_format_is_frozen():
    assert CURRENT.exists() and (channels.FOLDER / CURRENT.name).exists(), "Run: python -m tests.frozen.make"


@pytest.mark.parametrize("dump", sorted(FOLDER.glob("*.sql")), ids=lambda dump: dump.stem)
def test_a_frozen_home_plays_an_order_makes_a_digest_and_rolls_back(tmp_path, dump):
    thaw(dump, tmp_path)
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
    thaw(dump, tmp_path)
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


@pytest.mark.parametrize("dump", sorted(channels.FOLDER.glob("*.sql")), ids=lambda dump: dump.stem)
def test_what_a_frozen_home_had_from_a_forum_and_the_site_is_run_and_answered(tmp_path, monkeypatch, dump):
    thaw(dump, tmp_path)
    held = json.loads(dump.with_suffix(".json").read_text())
    with running_site(tmp_path) as site:
        site.club.now = MONDAY + timedelta(minutes=15)
        page = site.visitor().open(urlsplit(held["sign_in"]).path).press("Sign in")
        assert "Pale Court" in page
    with SmfStandIn() as forum:
        war = ForumClub(partial(Club, tmp_path), forum, monkeypatch, settings=channels.SITE, moved_from=held["forum"])
        with closing(war.club):
            war.id("cy")  # the same member id as then
            thread = "".join(war.tick(hours=2))
            assert all(words in thread for words in ("Pale Court", "Under way", "Rust Host reported battle 1"))
            assert "Beau" in war.club.does("ref", "players")
