"""Attacks and the answers to them (H11 to H16). tests/support/hex_table.py draws the board."""

import pytest

from tests.support.hex_table import HexTable, battle, bronze_attacked_twice, cornered, two_attacks_beside_d2


def three_in_a_row(club):
    """Turn 2, with Amber at C2, Cobalt at D2 and Bronze at E2. The initiative runs Bronze, Cobalt, Amber."""
    table = HexTable(club, 3)
    table.orders(
        ann="land 3000 from Amber Fleet on C2",
        bo="land 3000 from Bronze Fleet on E2",
        cy="land 3000 from Cobalt Fleet on D2",
    )
    return table


def test_h11_an_attack_is_on_an_adjacent_hex_with_at_most_2000_points_that_are_there(club):
    table = HexTable(club).face_off(2500, 1500)
    assert "at most 2,000" in club.is_refused("ann", "attack D2 from C2 with 2001", "H11")
    assert "C3 and D2" in club.is_refused("ann", "attack E2 from C2 with 1000", "H11")
    assert "from 1 to 1,500" in club.is_refused("bo", "attack C2 from D2 with 1501", "H11")
    club.is_refused("ann", "attack B2 from C2 with 1000", "H11")
    club.is_refused("bo", "land 500 from Bronze Fleet on E2\nattack E2 from D2 with 1000", "H11")
    table.attack(2000)
    (fight,) = table.battles
    assert (fight["place"], fight["attacker"], fight["defender"], fight["status"]) == ("D2", "Amber", "Bronze", "open")


@pytest.mark.parametrize(
    ("held", "declared", "garrison", "base", "attacker_fields", "defender_fields"),
    [
        (2500, 1000, 1000, 1000, "1,000, with no extended reserve", "1,000, with no extended reserve"),
        (2500, 2000, 1000, 1000, "2,000 (1,000 + 1,000 in extended reserve)", "1,000, with no extended reserve"),
        (2500, 2000, 600, 600, "1,200 (600 + 600 in extended reserve)", "600, with no extended reserve"),
        (1000, 1000, 2500, 1000, "1,000, with no extended reserve", "2,000 (1,000 + 1,000 in extended reserve)"),
        (5000, 2000, 5000, 2000, "2,000, with no extended reserve", "2,000, with no extended reserve"),
    ],
)
def test_h12_each_row_of_the_table(club, held, declared, garrison, base, attacker_fields, defender_fields):
    table = battle(club, held, garrison, declared)
    assert table.battles[0]["base"] == base
    assert f"You field: {attacker_fields}\nThey field: {defender_fields}" in club.mail("ann", "Battle 1")[0]


def test_h12_the_defender_may_field_anything_from_the_base_up(club):
    table = HexTable(club).face_off(1000, 2500).attack(1000, answer=None)
    for points in (999, 2001):
        assert "from 1,000 to 2,000" in club.is_refused("bo", f"stand with {points}", "H12")
    club.is_refused("ann", "stand", "H15")
    club.does("bo", "stand with 1,400")
    assert table.battles[0]["defender_fields"] == 1400


@pytest.mark.parametrize(("garrison", "least"), [(1500, 1000), (600, 600)])
def test_h13_an_attack_declares_at_least_the_lesser_of_1000_and_the_garrison(club, garrison, least):
    HexTable(club).face_off(2500, garrison)
    assert f"at least {least:,}" in club.is_refused("ann", f"attack D2 from C2 with {least - 1}", "H13")
    club.does("ann", f"attack D2 from C2 with {least}")


def test_h13_a_garrison_under_250_cannot_stand_and_withdraws_even_if_silent(club):
    table = HexTable(club).face_off(2500, 249).attack(300, answer=None)
    assert "C3, D3, E2 and E3" in club.is_refused("bo", "stand", "H13")
    club.dice.extend([3, 2])  # the third way out, and the withdrawal's die
    club.wait(days=2)
    assert table.ground == {"C2": ("Amber", 2200), "D2": ("Amber", 300), "E2": ("Bronze", 249)}


def test_h13_a_garrison_under_250_with_nowhere_to_go_is_lost(club):
    table = cornered(club, 2500, 249, 300, answer=None)
    assert table.ground == {"H2": ("Amber", 2200), "H3": ("Amber", 300)}
    assert club.army("Bronze")["points"] == 9000 - 249


def test_h13_a_garrison_of_exactly_250_stands(club):
    assert battle(club, 2500, 250, 250).battles[0]["base"] == 250


def test_h14_a_second_attack_on_a_hex_lapses_and_its_army_is_told_at_once(club):
    table = three_in_a_row(club)
    table.orders(ann="attack D2 from C2 with 1000", bo="attack D2 from E2 with 1000")
    assert "D2 was already in a battle" in club.mail("ann", "lapsed")[0]
    club.does("cy", "stand")
    assert [(fight["attacker"], fight["place"]) for fight in table.battles] == [("Bronze", "D2")]


def test_h14_a_hex_under_attack_cannot_attack_and_else_attack_is_only_a_second_choice(club):
    table = three_in_a_row(club)
    table.orders(
        bo="attack D2 from E2 with 1000\nelse attack E3 from E2 with 100",
        cy="attack C2 from D2 with 1000",
        ann="attack D2 from C2 with 1000\nelse attack C3 from C2 with 700",
    )
    assert table.ground == {"C2": ("Amber", 2300), "C3": ("Amber", 700), "D2": ("Cobalt", 3000), "E2": ("Bronze", 3000)}
    assert [(e["army"], e["target"]) for e in club.events("attacked")] == [("Bronze", "D2")]


def test_h14_of_two_armies_that_attack_each_other_initiative_is_the_attacker(club):
    table = HexTable(club).face_off(2000, 2000)
    table.orders(ann="attack D2 from C2 with 1000", bo="attack C2 from D2 with 1000")
    assert [(e["army"], e["target"]) for e in club.events("attacked")] == [("Bronze", "C2")]


def test_h14_the_second_army_into_an_empty_hex_finds_a_garrison_there(club):
    table = HexTable(club).face_off(2000, 2000)
    table.orders(ann="attack C3 from C2 with 1000", bo="attack C3 from D2 with 800")
    club.does("bo", "stand")
    assert [(fight["attacker"], fight["place"], fight["base"]) for fight in table.battles] == [("Amber", "C3", 800)]


@pytest.mark.parametrize(("die", "left"), [(1, 501), (2, 1001)])
def test_h15_a_withdrawal_loses_half_on_a_1_and_the_declared_points_move_in(club, die, left):
    table = HexTable(club).face_off(2500, 1001).attack(1200, answer=None)
    notice = club.mail("bo", "Amber attacks you at D2")[0]
    assert "You can go to C3, D3, E2 or E3" in notice
    club.dice.append(die)
    club.write("bo", "withdraw to e3", answering=notice)
    assert table.ground == {"C2": ("Amber", 1300), "D2": ("Amber", 1200), "E3": ("Bronze", left)}
    assert (table.when, table.battles) == ((2, "reinforce"), [])
    assert f"from D2 to E3, and rolled a {die}" in club.mail("ann", "Turn 2: reinforce")[0]


def test_h15_a_withdrawal_is_to_an_adjacent_planet_hex_that_is_free_and_not_under_attack(club):
    bronze_attacked_twice(club)
    for refuge in ("C2", "D1", "H2", "E2"):
        assert "C3, D3 and E3" in club.is_refused("bo", f"withdraw from D2 to {refuge}", "H15")


def test_h15_an_army_attacked_twice_answers_each_attack(club):
    table = bronze_attacked_twice(club)
    assert "attacked at E2 and D2" in club.is_refused("bo", "stand", "H15")
    club.write("bo", "stand", answering=club.mail("bo", "attacks you at E2")[0])
    assert table.when == (2, "answers")
    club.dice.append(6)
    club.does("bo", "withdraw to C3")
    assert ([fight["place"] for fight in table.battles], table.ground["C3"]) == (["E2"], ("Bronze", 1500))
    assert "You moved 1,000 points from C2 into D2" in club.mail("ann", "D2 fell without a battle")[0]


def test_h15_of_two_withdrawals_to_one_hex_initiative_goes_and_the_other_stands(club):
    table = two_attacks_beside_d2(club)
    club.dice.append(6)
    club.does("ann", "withdraw to D2")
    club.does("bo", "withdraw to D2")
    assert (table.ground["D2"], [fight["place"] for fight in table.battles]) == (("Bronze", 3000), ["C3"])
    assert "lapsed (rule H15)" in club.mail("ann", "lapsed")[0]


def test_h16_the_pairing_gives_fortifications_to_the_defender_and_the_reserve_rules(club):
    battle(club)
    for who in ("ann", "bo"):
        (pairing,) = club.mail(who, "Battle 1")
        assert "Only the defender, Bronze, may take fortifications" in pairing
        assert "from game turn 2. Extended reserves are rolled for from turn 3" in pairing
        assert "turn 5" in pairing
