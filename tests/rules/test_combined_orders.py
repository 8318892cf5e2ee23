"""Where stand-ins, corrections, scores and a referee's prefixes meet."""

import pytest

from tests.support.hex_table import HexTable


def with_a_stand_in(club):
    """Amber attacks Bronze, for whom Cobalt plays."""
    HexTable(club, 3).face_off(3000, 2000).attack(2000)
    club.does("ref", "as Cobalt: stand in for Bronze")


@pytest.mark.parametrize("prefix", ["as Amber:", "on 5 January: as Amber:"])
def test_a_referee_speaks_for_an_army_on_one_line(club, prefix):
    HexTable(club)
    club.does("ref", f"{prefix} say to all: Truce at 10:30?\nstandings")
    club.wait(days=1)
    assert sum("Truce at 10:30?" in mail for mail in club.mail("bo")) == 1


def test_a_hex_report_is_confirmed_with_its_score(club):
    with_a_stand_in(club)
    assert "as your marginal victory, 45-30." in club.does("ann", "report win 45-30")


def test_the_list_of_battles_names_a_stand_in(club):
    with_a_stand_in(club)
    assert "Cobalt stands in for Bronze." in club.does("ref", "battles")


def test_c45_the_referee_is_told_how_to_reach_a_stand_in(club):
    with_a_stand_in(club)
    club.does("ann", "report win\nlosses 0\nlosses 0 of Bronze")
    club.does("cy", "approve")
    club.does("bo", "dispute battle 1 I was told that we won")
    assert "Cobalt is at cy@players.example" in club.mail("ref", "disputes it")[0]


def test_c44_a_corrected_score_is_told_beside_the_one_that_it_replaces(club):
    with_a_stand_in(club)
    club.does("ann", "report win 45-30\nlosses 0\nlosses 0 of Bronze")
    club.does("cy", "approve")
    told = club.does("ref", "correct battle 1 Amber wins 54-30")
    assert "for Amber, 54-30. It had been entered as a marginal victory for Amber, 45-30." in told
