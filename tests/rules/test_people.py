"""C1 to C5: who takes part, what they may see, and referees."""

import json

import pytest

from tests.support.club import CAMPAIGNS, ROSTER
from tests.support.stories import (
    TWO_REFEREES,
    battle_status,
    battles,
    begin,
    clash,
    figures,
    holder,
    last_mail,
    muster,
    told,
    where,
)

CROSS = (CAMPAIGNS / "cross.toml").read_text()
FIFTH_CITY = '\n[[nodes]]\nname = "Wick"\nkind = "city"\nlinks = ["Mill"]\n'
ANN_REFEREES = 'referees = ["ann@players.example"]'


def send_file(club, order, text, who="ref"):
    return club.reply(who, order, files={"cross.toml": text.encode()})


def test_c1_a_closed_campaign_admits_only_the_invited(club):
    club.create("cross", top='open = false\ninvited = ["Bo@Players.example"]')
    club.is_refused("ann", "join cross as Rust Host", "C1")
    club.does("ref", "invite ann@players.example")
    assert told(club, "You are invited") == ["ann", "bo"]
    club.write("ann", "join cross as Rust Host", answering=last_mail(club, "ann", "You are invited"))
    club.does("bo", "join cross as Pale Court")
    assert figures(club, "name") == ["Rust Host", "Pale Court"]


def test_c1_an_allowed_address_creates_a_campaign_by_mail_and_referees_it(make_club):
    club = make_club('creators = ["sam@club.example"]')
    club.slug = "cross"
    for who in ("eve", "sam@club.example"):
        club.write(who, "create campaign", files={"cross.toml": CROSS.encode()})
        answer = club.reply(who, "confirm")
        assert ("has not allowed your address" in answer) == (who == "eve")
    assert told(club, "You are a referee") == ["ref"]
    assert club.mail("sam@club.example")[1:] == [answer] and "You are a referee" in answer
    send_file(club, "update campaign", CROSS + FIFTH_CITY, "sam@club.example")
    assert "Wick" in club.state["control"]
    assert "sam@club.example" in club.campaign.setup.referees
    assert "already a campaign" in send_file(club, "create campaign", CROSS, "sam@club.example")


def test_c1_the_map_can_change_during_muster_and_the_armies_stay(club):
    muster(club)
    send_file(club, "update campaign", CROSS + FIFTH_CITY)
    assert "Wick" in club.state["control"]
    assert figures(club, "ap") == [80, 80]


def test_c1_after_the_start_referees_and_dates_change_at_once_and_the_map_waits(club):
    begin(club)
    assert "Nodes: added Wick" in send_file(club, "update campaign", CROSS + FIFTH_CITY)
    assert "Wick" not in club.state["control"]
    changed = "ends = 2027-01-05\n" + CROSS.replace('referees = ["ref@club.example"]', TWO_REFEREES)
    send_file(club, "update campaign", changed)
    assert told(club, "You are a referee") == ["ref", "ref2"]
    club.wait(days=2)
    assert club.state["status"] == "closing"


def test_c1_an_update_needs_a_referee_and_a_sound_file(club):
    muster(club)
    assert "Only a referee" in send_file(club, "update campaign", CROSS + FIFTH_CITY, "ann")
    assert "Attach the campaign's .toml file" in club.reply("ref", "update campaign")
    assert 'Did you mean "Mill"?' in send_file(club, "update campaign", CROSS + FIFTH_CITY.replace("Mill", "Mil"))
    assert "Wick" not in club.state["control"]


def test_c2_a_player_chooses_an_army_name_and_a_faction_and_joins_once(club):
    muster(club, 1, faction="Rustkin")
    assert club.army("Rust Host")["faction"] == "Rustkin"
    club.is_refused("ann", "join cross as Second Host", "C2")


def test_c2_names_of_armies_and_forces_are_unique_whatever_their_case_or_accents(club):
    muster(club)
    club.is_refused("cy", "join cross as RÚST host", "C2")
    club.is_refused("cy", "join cross as all", "C2")
    club.is_refused("bo", f"create force spear\n{ROSTER}\nend", "C2")


def test_c2_no_one_commands_the_force_of_another(club):
    begin(club)
    assert "belongs to Rust Host" in club.is_refused("bo", "move Spear to Cross", "C2")
    club.is_refused("cy", "move Spear to Cross", "C2")


def test_c3_rosters_are_public_but_addresses_and_sealed_orders_are_not(club):
    begin(club)
    club.does("ann", "on Friday: move Spear to Moon")  # where no hint of Bo's own can point
    seen = club.does("bo", "roster Spear\nstandings\nhistory\npending")
    assert "Gear Baron" in seen
    assert "Moon" not in seen
    assert "@" not in seen + json.dumps(club.state) + json.dumps(club.events())


def test_c3_paired_players_get_each_others_address_as_the_welcome_said(club):
    clash(club, 3)
    assert "to each opponent" in last_mail(club, "ann", "Welcome")
    assert "bo@players.example" in last_mail(club, "ann", "Battle 1")
    assert "ann@players.example" in last_mail(club, "bo", "Battle 1")
    assert not any("ann@players.example" in mail for mail in club.mail("cy"))


def test_c3_a_message_reaches_its_army_alone_and_gives_no_address_away(club):
    begin(club, 3)
    club.does("ann", "say to Pale Court\nA truce?\nend")
    assert told(club, "A message from Rust Host") == ["bo"]
    assert "ann@" not in last_mail(club, "bo", "A message").text
    assert "truce" not in json.dumps(club.events())
    club.does("cy", "say to all\nI hear you.\nend")
    assert told(club, "A message from Iron Choir") == ["ann", "bo", "ref"]


def test_c4_a_referee_adds_and_removes_others_but_one_must_remain(club):
    muster(club)
    club.is_refused("ann", "start", "C4")
    club.is_refused("ref", "remove referee ref@club.example", "C4")
    club.does("ref", "add referee ref2@club.example")
    club.does("ref2", "remove referee ref@club.example")
    assert told(club, "no longer a referee") == ["ref"]
    club.is_refused("ref", "start", "C4")
    club.does("ref2", "start")


def test_c4_a_referee_cannot_rule_on_their_own_battle_while_another_can(club):
    clash(club, top='referees = ["ref@club.example", "ann@players.example"]')
    club.does("ann", "I won")
    club.does("bo", "dispute we drew")
    assert told(club, "needs your ruling") == ["ref"]
    for order in ("rule Rust Host wins", "cancel", "forfeit battle 1 by Pale Court", "extend battle 1 by 2 days"):
        club.is_refused("ann", order, "C4")
    club.is_refused("ann", "as Pale Court: approve", "C4")
    club.is_refused("ann", "as Pale Court: on Friday: random", "C4")
    assert battle_status(club) == "disputed"


def test_c4_a_sole_referee_may_rule_on_their_own_battle_and_that_is_published(club):
    clash(club, top=ANN_REFEREES)
    club.does("ann", "I won")
    club.does("bo", "dispute")
    club.is_refused("ann", "approve", "C11")
    club.does("ann", "rule battle 1 Rust Host wins")
    assert "which is their own" in last_mail(club, "bo", "is settled")
    assert club.events("sole_referee") == [{"battle": 1}]


def test_c4_a_referees_approve_of_their_own_battle_is_a_players(club):
    clash(club, top=ANN_REFEREES)
    club.does("bo", "I won")
    club.does("ann", "approve")
    assert club.events("approved") == [{"battle": 1, "army": "Rust Host"}]
    assert not club.events("upheld")


@pytest.mark.parametrize(
    ("order", "published"),
    [
        ("give 5 ap to Rust Host", "A referee gave Rust Host 5 AP"),
        ("award 2 vp to Rust Host for paint", "A referee awarded Rust Host 2 VP for paint"),
        ("as Rust Host: move Spear to Mill", "A referee gave an order for Rust Host"),
        ("replace Rust Host with cy@players.example", "A referee gave Rust Host to another player"),
        ("announce\nThe hall is shut.\nend", "A referee made an announcement"),
    ],
)
def test_c4_every_act_of_a_referee_is_published(club, order, published):
    begin(club)
    club.does("ref", order)
    assert published in club.does("bo", "history")


def test_c4_a_referee_acts_for_a_player_who_is_told_but_sees_nothing_sealed(club):
    begin(club)
    club.does("ref", "as Rust Host: move Spear to Mill")
    assert where(club, "Spear") == "Mill"
    assert "marched from Karsk to Mill" in last_mail(club, "ann", "A referee gave an order")
    for order in ("pending", "resign", "drop order 1", "pause"):
        club.is_refused("ref", f"as Rust Host: {order}", "C4")


def test_status_offers_the_orders_of_a_battle_only_to_those_who_have_one(club):
    clash(club, 3)
    assert "«report»" in club.does("ann", "status")
    assert "«report»" not in club.does("cy", "status")
    assert "«forfeit battle»" in club.does("ref", "status")
    club.does("ann", "I lost")
    assert "«forfeit battle»" not in club.does("ref", "status")


def test_a_confirmations_subject_names_the_order_that_failed(club):
    begin(club)
    club.send("ann", "status\nmove Spear to Nowhere")
    assert club.mail("ann")[-1].subject == "Not done: move Spear to Nowhere"


def allied(club):
    muster(club, 3)
    club.does("ref", "team The Pact: Rust Host, Pale Court\nstart")


def test_c5_only_a_referee_forms_teams_and_only_until_play_is_over(club):
    muster(club, 3)
    club.is_refused("ann", "team The Pact: Rust Host, Pale Court", "C4")
    club.does("ref", "team The Pact: Rust Host, Iron Choir\nteam the pact: Rust Host, Pale Court\nstart")
    assert figures(club, "team") == ["The Pact", "The Pact", None]
    club.is_refused("ref", "end campaign\nteam The Pact: Rust Host, Iron Choir", "C8")


def test_c5_teammates_pass_through_each_others_ground_which_keeps_its_owner(club):
    allied(club)
    club.does("ann", "move Spear to Mill, Oris, Cross")
    assert (where(club, "Spear"), holder(club, "Oris"), battles(club)) == ("Cross", "Pale Court", [])


def test_c5_a_loser_may_retreat_to_a_teammates_ground(club):
    allied(club)
    club.does("cy", "move Hymn to Cross")
    club.does("ann", "move Spear to Cross")
    club.dice.append(2)
    club.does("ann", "I lost")
    assert (where(club, "Spear"), holder(club, "Oris")) == ("Oris", "Pale Court")


def test_c5_a_queued_teammate_of_the_winner_does_not_fight_it(club):
    allied(club)
    for who, force in (("cy", "Hymn"), ("ann", "Spear"), ("bo", "Veil")):
        club.does(who, f"move {force} to Cross")
    club.does("cy", "I lost")
    assert (battles(club), holder(club, "Cross")) == ([], "Rust Host")
    club.does("bo", "move Veil to Mill")


def test_c5_a_teams_score_is_the_sum_of_its_members(club):
    allied(club)
    club.does("ref", "award 2 vp to Rust Host\naward 5 vp to Pale Court\naward 9 vp to Iron Choir")
    assert "The team The Pact has 7" in club.does("cy", "standings")
