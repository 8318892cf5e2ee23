"""N27, N35 and N36, and the starter campaigns as bots play them."""

from typing import get_args

import pytest

from benchmarks import balance
from digests.editions.compiler import SOURCES_OF_VP
from engine.core.outputs.events import VpCause
from gateway.starters.files import starter_text
from templates.wording import Wording
from tests.support.stories import begin, figures, holder, told, where


def storm_oris(club, settings):
    """Pale Court is beaten in its only node."""
    begin(club, settings=settings)
    club.does("ann", "move Spear to Cross, Oris")
    club.does("bo", "I lost")


def test_n35_a_beaten_force_flees_to_a_node_that_no_one_holds_and_takes_it(club):
    storm_oris(club, "retreat_links = 2")
    assert (where(club, "Veil"), holder(club, "Mill")) == ("Mill", "Pale Court")


def test_n35_is_off_unless_the_file_turns_it_on(club):
    storm_oris(club, "")
    assert where(club, "Veil") is None


@pytest.mark.parametrize(("links", "refuge"), [(1, None), (2, "Gate")])
def test_n35_it_passes_empty_enemy_ground_as_far_as_the_setting_allows(club, links, refuge):
    begin(club, settings=f"retreat_links = {links}")
    club.does("ann", "move Spear to Cross, Karsk, Mill, Oris")
    club.does("bo", "I lost")
    assert where(club, "Veil") == refuge


def test_n36_an_army_far_behind_the_leader_gets_ap_each_sunday(club):
    begin(club, 3, settings="trailing_ap = 5")
    club.does("ref", "award 4 vp to Rust Host\naward 1 vp to Pale Court")
    club.wait(days=7)
    assert (figures(club, "vp"), figures(club, "ap")) == ([7, 4, 3], [87, 87, 92])
    assert told(club, "5 AP") == ["cy"]


def test_n27_the_standings_show_the_bonus_to_come_and_the_final_digest_each_total(make_club):
    club = make_club(drawing=True)
    begin(club)
    club.does("ref", "award 2 story vp to Rust Host\nas Rust Host: challenge Pale Court\nrule Rust Host wins")
    assert figures(club, "to_come") == [18, 16]
    assert "18 more to come" in club.does("bo", "standings")
    club.wait(days=7)
    assert "To come" in club.mail("ann", "week 1")[0] and "+19" in club.mail("ann", "week 1")[0]
    club.does("ann", "rename army to Anvil")
    club.does("ref", "end campaign\nfinish")
    final = " ".join(club.mail("ann", "final")[-1].text.split())
    assert "Anvil, 27 VP: 17 for unspent AP, 5 from battles, 3 from ground, 2 for stories." in final
    assert figures(club, "to_come") == [0, 0]


def test_n27_the_final_digest_has_words_for_every_cause_of_points():
    sources = {SOURCES_OF_VP.get(cause, cause) for cause in get_args(VpCause)}
    assert all(Wording().phrase("digest", f"source_{source}", {}) for source in sources)


def test_the_starter_campaigns_are_balanced():
    """A sample of `benchmarks.balance`, on seeds of its own."""
    seasons = [balance.play_season(starter_text(name), seed) for name in balance.STARTERS for seed in (500, 501)]
    found = balance.figures(seasons)
    assert found["last %"] == 100 and found["unspent %"] < 10
    assert found["destroyed %"] < 25 and found["days a game"] <= 14
