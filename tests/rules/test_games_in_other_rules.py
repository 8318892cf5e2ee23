"""C32 to C34 in a hex campaign and a tournament, whose turns and rounds wait for their battles."""

from tests.support.hex_table import HexTable, battle
from tests.support.stories import career, figures, last_mail


def test_c32_a_hex_battle_shrinks_with_its_reserves_and_cannot_grow(club):
    table = battle(club, amber=2500, bronze=1000, declared=2000)
    brought = table.battles[0]["attacker_fields"]
    club.is_refused("ann", "resize to 1001", "C32")
    club.does("ref", "as Amber: resize to 500")
    assert [table.battles[0][key] for key in ("base", "attacker_fields", "defender_fields")] == [500, brought // 2, 500]
    club.is_refused("bo", "losses 600", "H20")
    club.does("bo", "losses 400")
    club.is_refused("bo", "resize to 399", "C32")


def test_c33_a_hex_stand_in_lists_the_owners_losses(club):
    table = battle(club, players=3)
    club.does("ref", "as Cobalt: stand in for Amber")
    assert "Your side fields: 1,000" in last_mail(club, "cy", "a change of players")
    club.does("cy", "report win\nlosses 100\nlosses 300 of Bronze")
    club.does("bo", "approve")
    assert (table.ground["D2"], career(club, "cy").wins, career(club, "ann")) == (("Amber", 900), 1, None)


def test_c34_a_hex_challenge_costs_no_troops_and_holds_up_no_turn(club):
    table = HexTable(club)
    club.does("ann", "challenge Bronze")
    club.does("bo", "accept")
    table.face_off(2500, 1000)
    assert table.when == (2, "orders")
    club.is_refused("ann", "losses 100", "C34")
    club.does("ann", "I won")
    club.does("bo", "approve")
    assert (table.battles, figures(club, "wins"), figures(club, "points")) == ([], [1, 0], [9000, 9000])


def test_c34_a_challenge_holds_up_no_round_and_leaves_a_tournaments_table_alone(club):
    club.create("cup", settings="rounds = 3")
    club.enlist("ann", "Amber")
    club.enlist("bo", "Bronze")
    club.does("ref", "start\nas Amber: challenge Bronze")
    club.does("bo", "report battle 1 loss")
    assert club.state["round"] == 2
    club.does("ann", "report battle 2 loss")
    assert (club.state["round"], figures(club, "vp"), career(club, "bo").wins) == (2, [5, 1], 1)


def test_c44_a_corrected_challenge_or_ally_gains_no_points_in_a_tournament(club):
    club.create("cup", settings="rounds = 3")
    for who, army in ("ann", "Amber"), ("bo", "Bronze"), ("cy", "Cobalt"):
        club.enlist(who, army)
    club.does("ref", "start")
    one, other = club.campaign.battles[1].sides
    (spare,) = club.campaign.armies.keys() - {one, other}
    club.does("ref", f"as {spare}: ally with {one}\nas {spare}: challenge {other}")
    club.does("ref", f"rule battle 2 {other} wins\nrule battle 1 {other} wins")
    before = club.army(spare)["vp"]
    club.does("ref", f"correct battle 1 {one} wins\ncorrect battle 2 {spare} wins")
    assert (club.army(spare)["vp"], club.army(spare)["losses"], club.army(other)["losses"]) == (before, 0, 2)


def test_c44_a_corrected_hex_battle_keeps_its_size_and_its_stand_in(club):
    table = battle(club, players=3)
    club.does("ref", "as Cobalt: stand in for Amber\nas Amber: resize to 500")
    club.does("cy", "report loss\nlosses 100\nlosses 50 of Bronze")
    club.does("bo", "approve")
    club.does("ref", "correct battle 1 Cobalt wins")
    assert (table.ground["D2"][0], figures(club, "wins")) == ("Amber", [1, 0, 0])
    assert (round(career(club, "cy").rating), career(club, "ann")) == (1116, None)
