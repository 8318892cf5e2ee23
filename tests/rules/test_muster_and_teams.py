"""C1, C2, C5, C6: lists of people, the map's room, leaving in muster, and teams after the start."""

import pytest

from tests.support.stories import begin, clash, figures, muster, told


@pytest.mark.parametrize(
    "typed",
    [
        "cy@players.example, di@players.example and ed@players.example",
        "cy@players.example di@players.example; ED@players.example, cy@players.example",
        "Cy <cy@players.example>, Di Lo <di@players.example>, and ed@players.example.",
    ],
)
def test_c1_invite_takes_a_list(club, typed):
    club.create("cross")
    club.does("ref", f"invite {typed}")
    assert club.campaign.invited == [f"{who}@players.example" for who in ("cy", "di", "ed")]
    assert [len(club.mail(who)) for who in ("cy", "di", "ed")] == [1, 1, 1]


def test_c1_a_list_passes_over_those_who_have_joined_and_takes_no_other_words(club):
    muster(club)
    assert "already has Rust Host" in club.does("ref", "invite ann@players.example, cy@players.example")
    club.is_refused("ref", "invite di@players.example, not ed@players.example")
    assert club.campaign.invited == ["cy@players.example"]
    assert "Invited, and not joined: cy@players.example" in club.does("ref", "status")


def test_n2_give_takes_a_list_and_one_wrong_name_gives_nothing(club):
    begin(club, 3)
    club.does("ref", "give 5 ap to Rust Host and iron choir")
    club.is_refused("ref", "give 5 ap to Rust Host, Pale Curt")
    assert figures(club, "ap") == [85, 80, 85]


def test_c6_an_invitation_or_a_join_beyond_the_maps_room_warns_at_once(club):
    muster(club, 3)
    assert "Warning" not in club.does("ref", "invite di@players.example")
    assert "4 starting places, and 5 people" in club.does("ref", "invite ed@players.example")
    assert "Warning" not in club.does("di", "join cross as Ash Band")
    assert "Warning" in club.does("ed", "join cross as Fifth Wheel")
    assert told(club, "more armies than starting places") == ["ref"]


def test_c2_in_muster_a_player_can_leave_and_join_again_afresh(club):
    muster(club, top='open = false\ninvited = ["ann@players.example", "bo@players.example"]')
    assert "can join again" in club.reply("ann", "leave the campaign")
    club.reply("ann", "confirm")
    assert figures(club, "name") == ["Pale Court"]
    club.enlist("ann", "Rust Host", "Spear")
    assert figures(club, "ap") == [80, 80]


def test_c2_a_player_whom_a_referee_retired_in_muster_needs_a_new_invitation(club):
    muster(club)
    club.does("ref", "retire army Rust Host")
    club.is_refused("ann", "join cross as Rust Again", "C2")
    club.does("ref", "invite ann@players.example")
    club.does("ann", "join cross as Rust Again")


def test_c5_a_team_forms_after_the_start_unless_its_armies_are_fighting_each_other(club):
    clash(club, 3)
    club.is_refused("ref", "team Pact: Rust Host, Pale Court", "C5")
    club.does("ref", "team Pact: Rust Host, Iron Choir")
    assert figures(club, "team") == ["Pact", None, "Pact"]
    assert told(club, "formed the team") == ["ann", "bo", "cy"]


def test_c5_a_team_leaves_a_rival_and_no_rivals_on_one_node(club):
    begin(club, 3)
    club.is_refused("ref", "team Pact: Rust Host, Pale Court, Iron Choir", "C5")
    club.does("ref", "team Pact: Rust Host, Pale Court\nplace Spear at Oris")
    assert "place Veil at NODE" in club.is_refused("ref", "team Pact: Rust Host, Iron Choir", "C5")
