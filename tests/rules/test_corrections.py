"""C44, C45: correcting and disputing a settled battle."""

import pytest

from digests.editions.battles import finished_battles
from gateway.publishing.board import publish_board
from gateway.storage import campaigns
from tests.support.corrections import forget_states, mend
from tests.support.stories import battles, career, clash, figures, finish, holder, last_mail, reinforce, told, where

PLAYING_REFEREE = 'referees = ["ref@club.example", "ann@players.example"]'


def on_the_map(club):
    return holder(club, "Cross"), where(club, "Spear"), where(club, "Veil")


def test_c44_a_correction_mends_points_records_ratings_ground_and_forces(club):
    clash(club)
    club.does("bo", "I lost")
    preview = club.reply("ref", "correct battle 1 Pale Court wins")
    assert "Pale Court gains 4 VP" in preview and "Spear (Rust Host) retreated to Karsk" in preview
    assert figures(club, "vp") == [5, 1]
    club.reply("ref", "confirm")
    assert (figures(club, "vp"), figures(club, "wins"), figures(club, "losses")) == ([1, 5], [0, 1], [1, 0])
    assert [army.battle_vp for army in club.campaign.armies.values()] == [1, 5]
    assert on_the_map(club) == ("Pale Court", "Karsk", "Cross")
    assert [(career(club, who).rating, career(club, who).played) for who in ("ann", "bo")] == [(1084, 1), (1116, 1)]
    assert told(club, "Battle 1 is corrected") == ["ann", "bo"]


def test_c44_a_result_can_be_corrected_again_and_the_correction_rolled_back(club):
    clash(club)
    club.does("bo", "I lost")
    settled = club.campaign.last_entry
    club.is_refused("ref", "correct battle 1 Rust Host wins", "C44")
    club.does("ref", "correct battle 1 draw")
    assert (figures(club, "vp"), on_the_map(club)) == ([3, 3], (None, "Karsk", "Oris"))
    club.does("ref", "correct battle 1 Rust Host wins")
    assert (figures(club, "vp"), figures(club, "draws")) == ([5, 1], [0, 0])
    assert on_the_map(club) == ("Rust Host", "Cross", "Oris")
    club.does("ref", f"correct battle 1 Pale Court wins\nrollback to {settled}")
    assert (figures(club, "vp"), career(club, "ann").rating) == ([5, 1], 1116)


def test_c44_armies_and_forces_may_have_been_renamed_since(club):
    clash(club)
    club.does("bo", "I lost\nrename army to Dawn Court\nrename force Veil to Shroud")
    club.does("ref", "correct battle 1 Dawn Court wins")
    assert (figures(club, "vp"), holder(club, "Cross"), where(club, "Shroud")) == ([1, 5], "Dawn Court", "Cross")


def test_c44_a_destroyed_force_comes_back(club):
    clash(club)
    club.does("ref", "hand Oris to nobody")
    club.does("bo", "I lost")
    assert where(club, "Veil") is None
    club.does("ref", "correct battle 1 Pale Court wins")
    assert on_the_map(club) == ("Pale Court", "Karsk", "Cross")


def test_c44_a_refuge_that_was_taken_only_by_retreating_is_given_back(club):
    clash(club, settings="retreat_links = 1")
    club.does("ref", "hand Oris to nobody")
    club.does("bo", "I lost")
    assert figures(club, "nodes") == [2, 1]
    club.does("ref", "correct battle 1 Pale Court wins")
    assert (figures(club, "nodes"), on_the_map(club)) == ([1, 1], ("Pale Court", "Karsk", "Cross"))


def test_c44_a_rolled_battle_that_was_really_played_scores_and_is_rated(club):
    clash(club)
    club.wait(days=14, hours=1)
    vp = figures(club, "vp")
    club.does("ref", "correct battle 1 Rust Host wins")
    assert (figures(club, "vp"), career(club, "ann").rating) == ([vp[0] + 5, vp[1] + 1], 1116)
    club.does("ref", "correct battle 1 draw")
    assert (career(club, "ann").rating, career(club, "ann").played) == (1100, 1)


def test_c44_later_ratings_and_honours_follow_and_later_battles_stand(club):
    clash(club)
    club.does("bo", "I lost\nmove Veil to Cross\nI lost")
    assert career(club, "ann").honours["victor"]
    club.does("ref", "correct battle 1 Pale Court wins")
    assert (figures(club, "vp"), career(club, "ann").honours["victor"]) == ([6, 6], 0)
    assert career(club, "ann").rating == pytest.approx(1101.47, abs=0.01)  # lost, and then won as the weaker


def test_c44_touched_ground_is_left_with_the_orders_that_mend_it(club):
    clash(club)
    club.does("bo", "I lost")
    club.wait(days=7)
    club.does("ann", "move Spear to Gate")
    answer = club.does("ref", "correct battle 1 Pale Court wins")
    assert "marched from Cross to Gate" in answer and on_the_map(club) == ("Rust Host", "Gate", "Oris")
    mend(club, answer)
    assert (on_the_map(club), figures(club, "vp")) == (("Pale Court", "Karsk", "Cross"), [1 + 3, 5 + 3 + 1])


def test_c44_a_battle_that_the_queue_has_begun_stands_until_the_referee_says_otherwise(club):
    clash(club, 3)
    club.does("cy", "move Hymn to Cross")
    club.does("bo", "I lost")
    answer = club.does("ref", "correct battle 1 Pale Court wins")
    assert battles(club) == [("Iron Choir", "Rust Host")]
    mend(club, answer)
    assert battles(club) == [("Pale Court", "Iron Choir")]


def test_c44_the_right_winner_meets_a_force_that_had_queued_behind_the_wrong_one(club):
    clash(club)
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("ann", "move Lance to Cross")
    club.does("bo", "I lost")
    club.does("ref", "correct battle 1 Pale Court wins")
    assert (battles(club), where(club, "Spear")) == ([("Rust Host", "Pale Court")], "Karsk")


def test_c44_without_the_old_states_the_journal_still_mends_points_and_ratings(club):
    clash(club)
    club.does("bo", "I lost")
    forget_states(club)
    answer = club.does("ref", "correct battle 1 Pale Court wins")
    assert (figures(club, "vp"), career(club, "bo").rating) == ([1, 5], 1116)
    assert "«hand Cross to Pale Court»" in answer and "«place Veil at Cross»" in answer


def test_c44_after_the_end_the_winner_and_the_honours_change(club):
    clash(club)
    club.does("bo", "I lost")
    finish(club)
    club.does("ref", "correct battle 1 Pale Court wins")
    assert club.state["winners"] == ["Pale Court"]
    assert [career(club, who).honours["campaign_winner"] for who in ("ann", "bo")] == [0, 1]


def test_c44_only_a_settled_battle_and_one_of_its_sides(club):
    clash(club, 3)
    assert "rule battle 1 draw" in club.is_refused("ref", "correct battle 1 draw", "C44")
    club.is_refused("ref", "correct battle 2 draw", "C10")
    club.does("bo", "I lost")
    club.is_refused("ref", "correct battle 1 Iron Choir wins", "C44")
    club.is_refused("bo", "correct battle 1 draw", "C4")
    assert "correct battle 1" in club.is_refused("ref", "rule battle 1 draw")


def test_c4_a_referee_corrects_their_own_battle_only_if_nobody_else_can(club):
    clash(club, top=PLAYING_REFEREE)
    club.does("ann", "I lost")
    club.is_refused("ann", "correct battle 1 Rust Host wins", "C4")
    club.does("ann", "remove referee ref@club.example\ncorrect battle 1 Rust Host wins")
    assert club.events("sole_referee") == [{"battle": 1}]


def test_c44_allies_are_corrected_with_their_side(club):
    clash(club, 3)
    club.does("ref", "as Iron Choir: ally with Pale Court in battle 1")
    club.does("bo", "I lost")
    club.does("ref", "correct battle 1 Pale Court wins")
    assert (figures(club, "vp"), figures(club, "wins"), career(club, "cy").rating) == ([1, 5, 5], [0, 1, 1], 1116)


def test_c44_a_corrected_challenge_moves_nothing(club):
    clash(club, 3, settings="challenges_per_week = 1")
    club.does("ref", "as Iron Choir: challenge Pale Court")
    club.does("cy", "I lost")
    club.does("ref", "correct battle 2 Iron Choir wins")
    assert (figures(club, "wins"), where(club, "Hymn"), where(club, "Veil")) == ([0, 0, 1], "Tarn", "Cross")


def test_c44_a_tournaments_forfeit_becomes_a_played_game(club):
    club.create("cup", settings="forfeit_as_bye = true\ngame_scores_break_ties = true")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start\nforfeit battle 1 by Pale Court\ncorrect battle 1 Pale Court wins 30-20")
    assert [figures(club, key) for key in ("vp", "wins", "margin")] == [[1, 5], [0, 1], [-10, 10]]
    assert [army.battle_vp for army in club.campaign.armies.values()] == [1, 5]


def test_c44_what_is_published_of_a_battle_is_its_corrected_result(club):
    clash(club)
    club.does("bo", "I lost")
    settled = club.campaign.last_entry
    club.does("ref", "correct battle 1 Pale Court wins")
    with club.app.database.reading() as connection:
        whole, later = (finished_battles(campaigns.records(connection, 1, after=after)) for after in (0, settled))
    assert [(note.winner, note.is_corrected, bool(note.ended)) for note in (*whole, *later)] == [
        ("Pale Court", True, True),
        ("Pale Court", True, False),
    ]


def test_c45_a_dispute_of_a_settled_battle_reaches_the_referee_who_can_let_it_stand(club):
    clash(club, 3)
    club.does("bo", "I lost")
    club.is_refused("cy", "dispute battle 1 I saw it", "C45")
    club.write("bo", "dispute I meant to say won", answering=club.mail("bo")[-1])
    asked = last_mail(club, "ref", "disputes it")
    assert "I meant to say won" in asked and "«correct battle 1 Pale Court wins»" in asked
    assert "I meant to say won" in club.does("ref", "status") and figures(club, "vp") == [5, 1, 0]
    club.write("ref", "approve", answering=asked)
    assert told(club, "battle 1 stands") == ["ann", "bo"]
    club.does("bo", "dispute really")
    club.does("ref", "correct battle 1 draw")
    assert "disputes" not in club.does("ref", "status")


def test_c44_the_digests_and_the_board_show_a_corrected_result_as_corrected(make_club, tmp_path):
    club = make_club(drawing=True)
    clash(club)
    club.does("bo", "I lost")
    finish(club)
    assert "Rust Host beat Pale Court" in last_mail(club, "ann", "final")
    club.does("ref", "correct battle 1 Pale Court wins")
    digest = " ".join(last_mail(club, "ann", "final").text.split())
    assert "Pale Court beat Rust Host at Cross. (Corrected by a referee.)" in digest and "5 from battles" in digest
    publish_board(club.app, tmp_path / "board")
    page = (tmp_path / "board" / "cross" / "battles.html").read_text()
    assert "<b>Pale Court</b> beat Rust Host" in page and "Corrected" in page and "<b>Rust Host</b> beat" not in page


@pytest.mark.parametrize("words", ["I dispute this", "dispute it was a draw"])
def test_c45_a_players_objection_to_the_result_mail_reaches_the_referee(club, words):
    clash(club)
    club.does("ref", "rule Rust Host wins")
    before = len(club.mail("ref"))
    club.write("bo", words, answering=last_mail(club, "bo", "is settled"))
    assert len(club.mail("ref")) > before, club.mail("bo")[-1]
    assert figures(club, "vp") == [5, 1]
