"""The fleet phase (H7 to H10, H26). tests/support/hex_table.py draws the board."""

from tests.support.hex_table import HexTable


def test_h7_a_fleet_flies_two_hexes_round_planets_and_never_onto_one(club):
    table = HexTable(club)
    club.does("ann", "move Amber Fleet to C1")
    refusal = club.is_refused("ann", "move Amber Fleet to C2", "H7").replace("\u00a0", " ")
    assert "can fly to A1, A2" in refusal
    assert "land POINTS from Amber Fleet on C2" in refusal
    assert "too far" in club.is_refused("ann", "move Amber Fleet to D1", "H7")  # two hexes only by way of C2
    club.is_refused("ann", "move Bronze Fleet to F1", "H7")
    table.orders()
    assert table.fleets["Amber Fleet"] == ("C1", 9000)


def test_h7_the_speed_is_a_setting(club):
    table = HexTable(club, settings="fleet_speed = 3")
    table.orders(ann="move Amber Fleet to D1")
    assert table.fleets["Amber Fleet"] == ("D1", 9000)


def test_h8_splits_add_up_and_each_part_has_its_own_move(club):
    table = HexTable(club)
    table.orders(
        ann="""split 2000 from Amber Fleet as Road to Ruin to A2
        split 3000 from Amber Fleet as Rearguard
        move Rearguard to B3
        move road to ruin to A3
        move Amber Fleet to B1"""
    )
    assert table.fleets == {
        "Amber Fleet": ("B1", 4000),
        "Bronze Fleet": ("F2", 9000),
        "Road to Ruin": ("A3", 2000),
        "Rearguard": ("B3", 3000),
    }


def test_h8_every_part_needs_2000_points_flies_one_hex_and_cannot_land(club):
    table = HexTable(club)
    assert "from 2,000 to 7,000" in club.is_refused("ann", "split 1999 from Amber Fleet as Few", "H8")
    club.is_refused("ann", "split 7001 from Amber Fleet as Many", "H8")
    club.is_refused("ann", "split 2000 from Amber Fleet as Far to A1", "H8")
    club.does("ann", "split 6000 from Amber Fleet as Most to B1")
    club.is_refused("ann", "split 2000 from Amber Fleet as More", "H8")
    for order in ("move Amber Fleet to A1", "land 1000 from Amber Fleet on C2", "land 1000 from Most on C2"):
        club.is_refused("ann", order, "H8")
    club.is_refused("bo", "land 1000 from Bronze Fleet on E2\nsplit 2000 from Bronze Fleet as Late", "H8")
    table.orders()
    assert table.fleets == {"Amber Fleet": ("B2", 3000), "Most": ("B1", 6000), "Bronze Fleet": ("F2", 8000)}


def test_h8_the_move_of_a_part_lapses_if_its_split_is_dropped(club):
    table = HexTable(club)
    table.orders(ann="split 2000 from Amber Fleet as Van to B1\ndrop order 1")
    assert table.fleets["Amber Fleet"] == ("B2", 9000)
    assert "«move Van to B1» lapsed" in club.mail("ann", "Turn 1 is over")[0]


def test_h8_two_armies_that_choose_one_name_both_get_their_fleet(club):
    table = HexTable(club)
    table.orders(ann="split 2000 from Amber Fleet as Van to B1", bo="split 3000 from Bronze Fleet as Van to F1")
    assert (table.fleets["Van"], table.fleets["Van 2"]) == (("B1", 2000), ("F1", 3000))


def test_h9_own_fleets_merge_under_the_oldest_name_and_rivals_share_a_hex(club):
    table = HexTable(club)
    table.orders(ann="split 7000 from Amber Fleet as Van to B1", bo="move Bronze Fleet to E1")
    table.orders(ann="move Van to C1\nmove Amber Fleet to C1", bo="move Bronze Fleet to C1")
    assert table.fleets == {"Amber Fleet": ("C1", 9000), "Bronze Fleet": ("C1", 9000)}
    assert (table.when, table.battles) == ((3, "orders"), [])


def test_h10_any_number_of_points_lands_on_an_adjacent_planet_hex(club):
    table = HexTable(club)
    assert "C2 and C3" in club.is_refused("ann", "land 1000 from Amber Fleet on D2", "H10")
    for order in ("9001 from Amber Fleet on C2", "0 from Amber Fleet on C2", "10 from Amber Fleet on B1"):
        club.is_refused("ann", f"land {order}", "H10")
    table.orders(ann="land 9000 from Amber Fleet on C2", bo="land 1 from Bronze Fleet on E2")
    assert table.ground == {"C2": ("Amber", 9000), "E2": ("Bronze", 1)}
    assert table.fleets == {"Bronze Fleet": ("F2", 8999)}


def test_h10_of_two_landings_on_an_empty_hex_initiative_lands_and_the_other_stays_aboard(club):
    table = HexTable(club, 3)
    club.does("cy", "land 4000 from Cobalt Fleet on C2")
    table.orders(ann="land 1000 from Amber Fleet on C2")
    assert (table.ground, table.fleets["Cobalt Fleet"]) == ({"C2": ("Amber", 1000)}, ("D1", 9000))
    assert "Amber landed on C2 first" in club.mail("cy", "Turn 1 is over")[0]


def landing_on_amber(club):
    table = HexTable(club, starts='"B2", "D1"')
    table.orders(ann="land 1500 from Amber Fleet on C2", bo="land 3000 from Bronze Fleet on D2")
    return table


def test_h10_a_landing_on_a_garrison_is_the_one_attack_and_a_beaten_one_returns_to_its_fleet(club):
    table = landing_on_amber(club)
    club.is_refused("bo", "land 2001 from Bronze Fleet on C2", "H11")
    club.is_refused("bo", "land 999 from Bronze Fleet on C2", "H13")
    assert "That replaces" in club.does("bo", "attack D3 from D2 with 500\nland 2000 from Bronze Fleet on C2")
    table.orders()
    club.does("ann", "stand")
    table.settle("win", bronze=700)
    assert table.ground == {"C2": ("Amber", 1500), "D2": ("Bronze", 3000)}
    assert table.fleets["Bronze Fleet"] == ("D1", 5300)


def test_h10_a_landing_that_wins_takes_the_hex(club):
    table = landing_on_amber(club)
    table.orders(bo="land 2000 from Bronze Fleet on C2")
    club.does("ann", "stand")
    table.settle("loss", bronze=700)
    assert (table.ground["C2"], table.fleets["Bronze Fleet"]) == (("Bronze", 1300), ("D1", 4000))


def test_h26_embarking_is_off_unless_the_campaign_turns_it_on(club):
    HexTable(club).face_off(1000, 1000)
    club.is_refused("ann", "embark 1000 from C2 on Amber Fleet", "H26")


def test_h26_an_emptied_fleet_stays_and_takes_points_aboard_instead_of_moving(club):
    table = HexTable(club, settings="embark = true").face_off(9000, 1000)
    assert table.fleets["Amber Fleet"] == ("B2", 0)
    for order in ("9001 from C2", "10 from C3", "10 from D2"):
        club.is_refused("ann", f"embark {order} on Amber Fleet", "H26")
    table.orders(ann="move Amber Fleet to B1\nembark 4000 from C2 on Amber Fleet")
    assert (table.fleets["Amber Fleet"], table.ground["C2"]) == (("B2", 4000), ("Amber", 5000))
