import msgspec
import pytest

from tests.support.club import ROSTER
from tests.support.publishing import digest_text, open_hex_war
from tests.support.stories import battles, begin, career, clash, finish, holder, last_mail, where


def names_left(club, *names):
    """Anywhere in the stored state, but for its list of renames."""
    stored = msgspec.json.encode(msgspec.structs.replace(club.campaign, renames=[])).decode().lower()
    return [name for name in names if name.lower() in stored]


def test_c51_a_battle_its_report_and_all_waiting_orders_follow_new_names(club):
    clash(club, 3)
    club.does("ref", "team Pact: Rust Host, Iron Choir\non 20 January: give 5 ap to Pale Court, Rust Host")
    club.does("ann", "on 19 January: move spear to Karsk\nI won")
    club.does("bo", "on 19 January: say to rust host\nHello\nend")
    club.does("ann", "rename army to Red Dawn\nrename force Spear to Lance")
    assert names_left(club, "Rust Host", "Spear") == []
    assert "Rust Host is now called Red Dawn." in last_mail(club, "bo", "Rust Host is now")
    assert (battles(club), club.army("Red Dawn")["team"]) == ([("Red Dawn", "Pale Court")], "Pact")
    assert "move Lance to Karsk" in club.does("ann", "pending")
    club.does("bo", "approve")
    assert (holder(club, "Cross"), club.army("Red Dawn")["wins"], career(club, "ann").wins) == ("Red Dawn", 1, 1)
    club.wait(days=17)
    assert where(club, "Lance") == "Karsk" and "Hello" in last_mail(club, "ann", "message from Pale Court")
    assert {ap["army"] for ap in club.events("ap") if ap["why"] == "gift"} == {"Red Dawn", "Pale Court"}


def test_c51_a_hex_battle_with_its_lists_follows_a_new_name(club):
    open_hex_war(club)
    club.does("ann", "report win total\nlosses 100")
    club.does("ann", "rename army to Red Dawn")
    assert names_left(club, "Rust Host") == []
    club.does("bo", "losses 300\napprove")
    club.does("ann", "approve")
    assert club.events("battle_settled")[0]["winner"] == "Red Dawn"


def test_c51_a_fleet_named_after_its_army_is_renamed_with_it_and_keeps_its_sealed_orders(club):
    club.create("twins")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    club.does("ann", "land 3000 from Rust Host Fleet on C2\nrename army to Red Dawn")
    club.does("bo", "land 2000 from Pale Court Fleet on D2\nrename fleet Pale Court Fleet to Mourner")
    assert [fleet["name"] for fleet in club.state["fleets"]] == ["Red Dawn Fleet", "Mourner"]
    assert names_left(club, "Rust Host", "Pale Court Fleet") == []
    club.wait(days=4)
    assert {landed["fleet"] for landed in club.events("landed")} == {"Red Dawn Fleet", "Mourner"}


def test_c51_a_tournament_goes_on_under_a_new_name(club):
    club.create("cup")
    for who in ("ann", "bo", "cy"):
        club.enlist(who, f"Host of {who}")
    club.does("ref", "start")
    for who in ("ann", "bo", "cy"):
        club.does(who, f"rename army to Band of {who}")
    assert names_left(club, "Host of") == []
    club.does("ref", "rule draw")
    assert club.state["round"] == 2


def test_c51_only_armies_are_renamed_where_a_node_or_a_force_has_the_same_name(club):
    club.create("cross")
    club.enlist("ann", "Karsk", "Karsk")
    club.enlist("bo", "Pale Court", "Veil")
    club.does("ref", "start")
    club.does("ann", "rename army to Red Dawn")
    assert (where(club, "Karsk"), holder(club, "Karsk")) == ("Karsk", "Red Dawn")
    club.does("ann", "rename force Karsk to Lance")
    assert where(club, "Lance") == "Karsk"


@pytest.mark.parametrize(
    "order",
    [
        "rename army to pale court",
        "rename army to Rust Host",
        "rename army to all",
        "rename force Spear to Veil",
        "rename force Veil to Mine",
        f"rename army to {'x' * 81}",
    ],
)
def test_c51_a_name_that_is_taken_or_not_ones_own_is_refused(club, order):
    begin(club)
    club.is_refused("ann", order)


def test_c51_a_former_name_finds_the_army_until_another_takes_it(club):
    begin(club)
    club.does("ann", f"rename army to Red Dawn\nrename force Spear to Lance\ncreate force Spear\n{ROSTER}\nend")
    assert "Red Dawn" in club.does("bo", "say to Rust Host: hello")
    club.enlist("cy", "Rust Host")
    club.does("bo", "say to Rust Host: welcome")
    assert "welcome" in last_mail(club, "cy", "message from")


def test_c51_a_held_order_still_means_the_army_that_it_named(club):
    begin(club, 3)
    club.write("ref", "retire army Rust Host", answering=club.mail("ref")[0])
    asked = club.mail("ref")[-1]
    club.does("ann", "rename army to Red Dawn")
    club.does("cy", "rename army to Rust Host")
    club.write("ref", "confirm", answering=asked)
    assert [army["name"] for army in club.state["armies"] if army["retired"]] == ["Red Dawn"]


def test_c51_a_rename_can_be_postdated_undone_and_given_by_a_referee(club):
    begin(club)
    club.does("ann", "on Friday: rename force Spear to Lance")
    club.does("ref", "as Pale Court: rename army to Grey Court")
    club.does("ann", "rename army to Oops")
    club.does("ann", "undo")
    club.wait(days=5)
    assert [army["name"] for army in club.state["armies"]] == ["Rust Host", "Grey Court"]
    assert where(club, "Lance") == "Karsk"


def test_c51_a_rollback_voids_a_rename_and_keeps_the_armys_new_player(club):
    begin(club)
    entry = club.campaign.last_entry
    club.does("ann", "rename army to Red Dawn")
    club.enlist("di", "Rust Host")
    club.does("ref", f"replace Red Dawn with cy@players.example\nrollback to {entry}")
    assert club.campaign.armies["Rust Host"].player == "cy@players.example"
    assert names_left(club, "Red Dawn") == []


def test_c51_digests_carry_the_race_over_a_rename_and_past_ones_keep_their_words(make_club):
    club = make_club(drawing=True)
    clash(club)
    club.wait(days=7)
    club.does("bo", "I lost")
    club.does("ann", "rename army to Red Dawn")
    now = digest_text(club)
    assert now.count("Rust Host") == 1 and "Rust Host is now called Red Dawn" in now
    assert "Red Dawn beat Pale Court" in now.replace("*", "") and "+5" in now
    assert "Rust Host" in digest_text(club, 1)
    finish(club)
    club.does("ann", "rename army to Last Word")
    assert club.state["winners"] == ["Last Word"]
