import pytest

from tests.support.stories import begin, clash, figures, last_mail, muster, told

RUSTKIN = '[[factions]]\nname = "Rustkin"\nspace = "anywhere"'


def test_c52_a_faction_with_rules_is_fixed_from_the_start(club):
    muster(club, faction="Drifters", more=RUSTKIN)
    club.is_refused("ann", "faction Rustkn", "N26")
    club.does("ann", "faction Rustkin")
    club.does("ref", "start")
    club.is_refused("ann", "faction Drifters", "C52")
    club.does("bo", "faction Rustkin")
    club.does("ref", "as Rust Host: faction Drifters")
    assert figures(club, "faction") == ["Drifters", "Rustkin"]


def test_c52_an_army_has_a_background_and_a_force_may_still_be_named_army_of_something(club):
    club.create("cross")
    club.enlist("ann", "Rust Host", "Army of Ash")
    club.does("ann", "describe army\nThey never went back.\nend\ndescribe Army of Ash\nThe first.\nend")
    assert figures(club, "background") == ["They never went back."]
    assert club.state["forces"][0]["background"] == "The first."


def test_c53_a_chosen_colour_is_kept_and_a_dealt_one_is_exchanged(club):
    muster(club, 3)
    club.does("bo", "colour orange")
    assert "Rust Host is now sky blue on the map" in last_mail(club, "ann", "sky blue")
    assert "purple" in club.is_refused("cy", "color Orange", "C53")
    club.does("cy", "colour yellow")
    club.enlist("di", "Ash Band")
    assert figures(club, "colour") == ["sky blue", "orange", "yellow", "green"]


@pytest.mark.parametrize(
    ("typed", "given"),
    [
        ("crimson", "red"),
        ("#0000ff", "blue"),
        ("blood red", "red"),
        ("navy", "blue"),
        ("dark green", "green"),
        ("#00ff00", "mint"),
    ],
)
def test_c53_any_other_colour_gives_the_nearest(club, typed, given):
    muster(club)
    assert "nearest" in club.does("ann", f"colour {typed}")
    assert figures(club, "colour")[0] == given
    club.is_refused("ann", "colour plaid", "C53")
    club.is_refused("ann", "colour black", "C53")


def test_c3_a_stranger_may_read_rosters(club):
    muster(club, top='open = false\ninvited = ["ann@players.example", "bo@players.example"]')
    assert "Gear Baron" in club.write("zed", "roster Spear")
    assert "Veil (Pale Court)" in club.does("zed", "roster Pale Court")
    assert "Spear (Rust Host)" in club.does("zed", "roster")
    club.is_refused("zed", "status", "C3")


def silent(club):
    return [army.name for army in club.campaign.armies.values() if army.silence_reported]


def test_c17_silence_is_counted_afresh_after_an_absence(club):
    begin(club)
    club.does("ann", "away until 18 January")
    club.wait(days=27)
    assert silent(club) == ["Pale Court"]
    club.wait(days=2)
    assert silent(club) == ["Rust Host", "Pale Court"]


def test_c17_whoever_waits_for_an_answer_is_not_silent(club):
    clash(club)
    club.does("ann", "I won")
    club.wait(days=30)
    assert silent(club) == ["Pale Court"]


def test_c17_an_attacker_who_waits_for_the_game_is_not_silent(club):
    begin(club, settings="battle_days = 28")
    club.does("bo", "move Veil to Cross")
    club.wait(hours=1)
    club.does("ann", "move Spear to Cross")
    club.wait(days=20)
    assert silent(club) == ["Pale Court"]
    club.wait(days=24)
    assert silent(club) == ["Rust Host", "Pale Court"]


def test_c17_whoever_waits_for_the_next_round_is_not_silent(club):
    club.create("cup", settings="battle_days = 28")
    for who in ("ann", "bo", "cy"):
        club.enlist(who, f"Host of {who}")
    club.wait(hours=1)
    club.does("ref", "start")
    club.wait(days=20)
    assert sorted(silent(club)) == sorted(club.campaign.battles[1].sides) and told(club, "To do")


def test_c3_a_stranger_need_not_say_which_campaign_a_force_is_in(club):
    muster(club)
    club.create("cup")
    assert "Gear Baron" in club.write("zed", "roster Spear")


@pytest.mark.parametrize("words", ["Thanks!", "Sorry, work is mad this month.", ""])
def test_c17_a_message_with_no_order_ends_a_silence(club, words):
    begin(club)
    club.wait(days=10)
    club.reply("ann", words)
    club.wait(days=9)
    assert silent(club) == ["Pale Court"]
