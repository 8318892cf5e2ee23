"""Play goes on from a released home in which one of everything waits. `tests/frozen/season.py` says what is in it."""

import shutil
import sqlite3
import tomllib
from contextlib import closing

import pytest

from gateway.storage.copies import copy_database, sqlite_file
from gateway.storage.database import Database
from tests.frozen.make import FOLDER
from tests.frozen.season import FROZEN_AT
from tests.support.club import Club, Received
from tests.support.every_mail import PLAYS
from tests.support.processes import at_console

SEASON = FOLDER / "season-0001-1"


@pytest.fixture
def club(tmp_path, database):
    """On PostgreSQL too, the tables are the release's until the home is opened."""
    with closing(sqlite3.connect(tmp_path / "fieldpost.db")) as frozen:
        frozen.executescript(f"PRAGMA synchronous = OFF;{(SEASON / 'home.sql').read_text(encoding='utf-8')}")
    if database:
        url = tomllib.loads(database)["database"]
        with closing(sqlite_file(tmp_path / "fieldpost.db")) as source, closing(Database(url)) as target:
            copy_database(source, target)
    shutil.copytree(SEASON / "templates", tmp_path / "templates")
    with closing(Club(tmp_path, database)) as club:
        club.now, club.slug = FROZEN_AT, "vale"
        yield club
        assert club.app.wording.broken == {}


def sent(name):
    return Received((SEASON / f"{name}.eml").read_bytes())


def ground(club):
    return {place: (held["army"], held["points"]) for place, held in club.state["garrisons"].items()}


def test_every_kind_of_postdated_order_runs_at_midnight(club):
    club.wait(days=1)
    forces = {force["name"]: force for force in club.state["forces"]}
    assert (forces["Reserve"]["node"], forces["Levy"]["node"]) == ("Mill", "Karsk")
    assert (forces["Fresh"]["points"], forces["Echo"]["points"]) == (1000, 1000)
    assert forces["Reserve"]["background"] == "They keep the mill."
    assert [unit["name"] for unit in forces["Reserve"]["units"]] == ["Gear Baron", "Rivet Guard", "Millers"]
    assert [facts["text"] for facts in club.events("said")] == ["The mill is ours.", "By proxy."]
    assert [facts["title"] for facts in club.events("story")] == ["The Mill"]
    assert [facts["deed"] for facts in club.events("deed")] == ["Plunder"]
    assert [facts["units"] for facts in club.events("fielded")] == [["Gear Baron"]]
    assert [facts["army"] for facts in club.events("random_asked") + club.events("away")] == ["Iron Choir"] * 2
    assert club.campaign.sealed == []


def test_every_kind_of_sealed_hex_order_is_carried_out(club):
    club.slug = "orders"
    assert "«else attack D3 from C3 with 500»" in club.does("ed", "pending")
    for who in ("ed", "flo", "gus"):
        club.does(who, "ready")
    fleets = {fleet["name"]: (fleet["hex"], fleet["points"]) for fleet in club.state["fleets"]}
    assert fleets["Scouts"] == ("C1", 2000) and fleets["Amber Fleet"] == ("B2", 6500)
    assert [(facts["target"], facts["points"]) for facts in club.events("attacked")] == [("D2", 1000)]
    club.does("flo", "withdraw to D3")
    for who in ("ed", "flo"):
        club.does(who, "ready")
    assert ground(club) == {
        "C2": ("Amber", 500),
        "C3": ("Amber", 1000),
        "D2": ("Amber", 1000),
        "D3": ("Bronze", 1000),
        "E2": ("Bronze", 2000),
        "E3": ("Bronze", 1000),
    }
    assert "reinforce D2 from E2 with 500" in club.mail("flo", "Turn 2 is over")[0], "it lapsed, since D2 was lost"


def test_a_sealed_second_choice_is_made_when_the_first_attack_cannot_be(club):
    club.slug = "orders"
    club.does("flo", "attack C2 from D2 with 1000")
    for who in ("ed", "flo", "gus"):
        club.does(who, "ready")
    assert ground(club)["D3"] == ("Amber", 500)


def test_sealed_answers_are_carried_out(club):
    club.slug = "stand"
    club.does("ivy", "stand at E2")
    assert {battle["place"]: battle["defender_fields"] for battle in club.state["battles"]} == {"D2": 1200, "E2": 2000}
    club.slug = "withdraw"
    club.does("lee", "stand at E2")
    assert (ground(club)["D2"], ground(club)["D3"]) == (("Amber", 1000), ("Bronze", 1000))


def test_a_filed_casualty_list_a_lapse_and_the_turns_chronicle_are_kept(club):
    club.slug = "fought"
    club.does("nat", "approve")
    assert {facts["army"]: facts["change"] for facts in club.events("points")[-2:]} == {"Bronze": -60, "Amber": -300}
    for who in ("nat", "oli"):
        club.does(who, "ready")
    report = club.mail("nat", "Turn 2 is over")[0]
    assert "Bronze attacked you at C2" in report and "«attack D2 from C2 with 1000» lapsed" in report
    assert "Choose, admiral" in club.mail("nat", "Turn 3")[0]


def test_a_dispute_is_settled_by_a_reply_to_the_mail_that_the_release_sent(club):
    assert "Signed and sealed" in club.write("ref", "approve", answering=sent("dispute"))
    assert [(facts["battle"], facts["winner"]) for facts in club.events("battle_settled")] == [(1, "Rust Host")]


def test_each_kind_of_hold_is_released_by_its_own_key(club):
    club.write("bo", "confirm", answering=sent("challenge"))
    assert "Shroud" in [force["name"] for force in club.state["forces"]]
    assert [facts["text"] for facts in club.events("said")] == ["I was held"]

    club.write("cy@work.example", "confirm", answering=sent("new-address"))
    assert "Iron Choir" in club.does("cy@work.example", "status")

    club.slug = "cup"
    assert "1st:" in club.write("sam", "confirm", answering=sent("drastic"))
    assert club.army("Brown")["retired"]
    assert [facts["text"] for facts in club.events("said")].count("Farewell") == 1


def test_a_second_address_and_a_revoked_key_stay_as_they_were(club):
    club.write("di@work.example", "say to all: old key", answering=sent("revoked"))
    club.write("di@work.example", "say to all: new key", answering=sent("second-key"))
    assert club.events("said") == [{"army": "Salt Kings", "text": "new key"}]


def test_queued_mail_and_jobs_go_out_and_a_past_edition_is_as_it_was(club, tmp_path):
    club.drawing = True
    club.wait()
    attached = [part.get_filename() for mail in club.mail("ann") for part in mail.message.walk()]
    assert {"vale-map.png", "vale-2-smf.txt", "vale-battle-1-text.txt"} <= set(attached)
    club.slug = "cup"
    assert "I was in the inbox" in [facts["text"] for facts in club.events("said")]
    for edition, words in ((["--edition", 1], "Battles to come"), ([], "Coming up at the club")):
        out = tmp_path / words
        assert at_console(club, "digest", "vale", "--out", out, *edition).status == 0
        assert words.lower() in next(out.glob("*.txt")).read_text().lower()


def test_a_tournament_plays_on_with_the_clubs_own_templates(club):
    club.slug = "cup"
    assert "At your command" in club.does("pat", "status")
    assert "shook hands on the report" in club.does("sam", "approve")
    club.does("ros", "report loss")
    assert club.state["round"] == 2
    assert "Meet at the Old Drill Hall." in club.mail("pat", "round 2")[0]


def test_a_clubs_copy_of_every_released_template_still_works(make_club, tmp_path):
    club = make_club(drawing=True)
    shutil.unpack_archive(SEASON / "all-templates.zip", club.home / "templates")
    for play in PLAYS:
        play(club)
    assert len(club.mail()) > 100 and at_console(club, "publish", "--out", tmp_path / "board")[::2] == (0, "")
    assert club.app.wording.broken == {}
