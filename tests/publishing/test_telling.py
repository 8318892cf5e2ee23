"""What the digest says of a week. No picture matters here, so none is drawn."""

import pytest
from msgspec.structs import replace

from digests.pictures.scenes import Arrow, Hex
from gateway.publishing import pictures
from gateway.publishing.board import publish_board
from gateway.publishing.files import write_digest
from gateway.settings.model import Board
from tests.support.publishing import digest_text, html_of, open_hex_war, open_war
from tests.support.stories import begin


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    monkeypatch.setattr(pictures, "draw", lambda *_: b"")


def next_week(club):
    club.wait(days=7)
    return digest_text(club)


def test_before_the_start_the_digest_is_a_call_to_arms(club):
    club.create()
    assert "A call to arms" in digest_text(club)
    club.enlist("ann", "Rust Host")
    text = digest_text(club)
    assert "So far 1 army has answered the call" in text and "- Rust Host" in text and "0-0-0" not in text


def test_a_pending_battle_has_its_mission_and_deadline_and_the_end_is_counted_down(club):
    text = next_week(open_war(club, top="ends = 2027-02-02"))
    assert "Rust Host attacks Pale Court at Ford. Due Mon 18 Jan 2027, 09:00 GMT. Battle 1: Meeting at Dawn" in text
    assert "There are 3 weeks and 2 days left" in text
    assert club.campaign.secret_hash in text


def test_a_win_moves_the_table_and_the_map_and_the_next_week_is_quiet(club):
    next_week(open_war(club))
    club.does("ann", "I lost")
    text = next_week(club)
    assert "== Pale Court moves to the front ==" in text
    assert "Pale Court beat Rust Host at Ford" in text
    assert ["2", "▼1", "Rust", "Host", "7", "+4"] in [line.split()[:6] for line in text.splitlines()]

    quiet = next_week(club)
    assert "The armies watch and wait" in quiet and "No battle was decided this week" in quiet
    assert "Battles" not in quiet


def test_only_the_net_change_of_ground_is_told(club):
    open_war(club).does("bo", "I lost")
    assert "- Rust Host took Ford from Pale Court, and claimed Karsk." in next_week(club)
    club.does("bo", "move Veil to Ford")
    club.does("ann", "I lost")
    assert "- Pale Court took Ford from Rust Host." in next_week(club)


def test_a_battle_that_was_never_played_shows_its_die(club):
    open_war(club).wait(days=7)
    club.dice.append(6)
    club.wait(days=14)
    assert "Pale Court beat Rust Host at Ford, on a roll of the die, which showed 6" in digest_text(club)


def test_the_current_digest_is_the_last_one_until_there_is_news(club):
    first = next_week(open_war(club))
    club.wait(days=2)
    assert digest_text(club) == first
    club.does("bo", "say to all\nWe hold.\nend\nsay to Rust Host\nA secret truce?\nend")
    now = digest_text(club)
    assert "week 2 so far" in now and "We hold." in now and "truce" not in now


def test_every_act_of_a_referee_is_told_but_no_address(club):
    club.create()
    club.enlist("ann", "Rust Host", "Spear")
    club.enlist("ref", "Pale Court", "Veil")
    club.does("ref", "invite cy@players.example\ninvite di@players.example\nstart\nmove Veil to Ford")
    club.does("ann", "move Spear to Ford")
    club.does("ref", "rule battle 1 Pale Court wins\ngive 5 ap to Rust Host\nannounce\nThe hall is shut.\nend")
    text = next_week(club)
    for told in ("invitation. (2 times)", "which is their own", "gave Rust Host 5 AP", "The hall is shut."):
        assert told in text
    assert "@" not in text


def test_a_rollback_lists_what_it_voided_even_from_an_earlier_week(club):
    open_war(club)
    before = club.campaign.last_entry
    club.does("bo", "I lost")
    next_week(club)
    club.does("ref", f"rollback to {before}")
    text = digest_text(club)
    assert "The referees turn back the clock" in text and "Every clock is stopped" in text
    assert "Void: Battle 1 at Ford: Rust Host beat Pale Court." in text
    assert "Battles fought" not in text and "Battles to come" in text


def test_an_honour_is_new_in_the_week_that_it_is_earned(club):
    open_war(club).does("bo", "I lost")
    assert "Victor" not in next_week(club)
    club.does("bo", "move Veil to Ford\nI lost")
    assert "Victor: Rust Host (new)" in next_week(club)
    assert "Victor: Rust Host\n" in next_week(club)


def test_a_tournament_has_rounds_and_teams_and_no_map(club):
    club.create(
        text='slug = "cup"\nname = "The Cup"\nrules = "tournament"\nreferees = ["ref@club.example"]\nopen = true'
    )
    for who in ("ann", "bo", "cy", "di"):
        club.enlist(who, f"{who.title()} Guard")
    club.does("ref", "team North: Ann Guard, Bo Guard\nteam South: Cy Guard, Di Guard\nstart")
    club.does("ann", "I lost")
    text = next_week(club)
    assert "Ann Guard in round 1" in text and "The teams" in text and "Opponents' VP" in text
    assert "map" not in text


def test_a_hex_campaign_tells_its_turn_and_maps_its_attacks(club, monkeypatch):
    scenes = []
    monkeypatch.setattr(pictures, "draw", lambda scene, _: scenes.append(scene) or b"")
    open_hex_war(club).mail()
    scenes.clear()  # the maps of the turns' own mails
    text = digest_text(club)
    assert "This is turn 2 of 10, and its battles are being fought." in text
    assert "Rust Host attacks Pale Court at D2" in text and "on a base of 2,000 points" in text
    assert Arrow("C2", "D2", "Rust Host", "attack") in scenes[0].arrows
    assert Hex(3, 1, "D2", "Aster", "Pale Court", 2000, changed=True, battle=True) in scenes[0].hexes
    assert "report%20battle%201%20win%20total" in html_of(club.mail("ann", "Battle 1")[-1])
    board = publish_board(club.app, club.home / "site").parent
    assert '<td class="name">C2</td><td class="n">3,000</td>' in (board / "twins/armies.html").read_text()


def test_a_club_can_change_one_headline_and_keep_the_rest(club):
    (club.home / "templates/common").mkdir(parents=True)
    (club.home / "templates/common/headlines.txt").write_text(
        "{% block quiet %}Calm in {{ edition.name }}{% endblock %}"
    )
    open_war(club).does("bo", "I lost")
    assert "== Rust Host defeats Pale Court at Ford ==" in next_week(club)
    assert "== Calm in The Battle for the Ford ==" in next_week(club)
    assert not club.mail("ref", "template")


def test_each_armys_manoeuvres_are_told_together_and_none_twice(club):
    begin(club)
    club.does("bo", "move Veil to Cross\nmove Veil to Oris")
    club.does("ann", "move Spear to Cross\nmove Spear to Karsk\nmove Spear to Cross\nmove Spear to Karsk")

    first, second = digest_text(club).partition("== Latest manoeuvres ==")[2].partition("==")[0].strip().splitlines()
    assert "Veil" not in first and "Spear" not in second
    assert first.count("to Cross") == first.count("to Karsk") == second.count("to Cross") == 1


@pytest.mark.parametrize("place", ["common/mail/confirmation.txt", "mail/confirmation.txt", "confirmation.txt"])
def test_an_override_counts_from_the_moment_it_is_dropped_in_even_without_its_folders(club, place):
    file = club.home / "templates" / place
    file.parent.mkdir(parents=True)
    club.create()
    club.does("ref", "status")
    file.write_text("Subject: Noted\n\nSo it is written.", encoding="utf-8-sig")  # as Notepad may save it
    assert club.does("ref", "status").count("So it is written.") == 1
    assert club.mail("ref", "Noted")


def test_the_rules_of_a_hex_campaign_speak_of_no_victory_points(club):
    club.create("twins")
    rules = club.does("ref", "rules")
    assert "is rolled: 1-2" in rules and "victory points" not in rules


def test_a_post_of_the_week_so_far_finds_its_picture_on_the_board_at_once(club, tmp_path):
    club.app.settings = replace(club.app.settings, board=Board(str(tmp_path / "www"), "https://club.example"))
    open_war(club).mail()
    post = write_digest(club.app, club.slug, "smf", tmp_path)[0].read_text()
    assert (tmp_path / "www" / post.partition("[img]https://club.example/")[2].partition("[")[0]).is_file()
