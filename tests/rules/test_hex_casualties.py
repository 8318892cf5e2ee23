"""Casualties, tenacity and the fall-back (H17 to H22). tests/support/hex_table.py draws the board."""

import pytest

from tests.support.hex_table import HexTable, battle, bronze_attacked_twice, cornered

# Each unit's points are a power of two, so a total says exactly which were lost.
SURVIVORS = "Whole One, 1, intact\nWhole Two, 2, 5/10\nTorn One, 4, devastated\nTorn Two, 8, 4/10\nend"


def lost(club):
    return 9000 - club.army("Amber")["points"], 9000 - club.army("Bronze")["points"]


def test_h17_destroyed_and_falling_back_units_come_off_the_force_that_fought(club):
    table = battle(club)
    club.does("ann", "report draw\ncasualties\nMob, 60, destroyed\nGuard, 200, falling back\nBaron, 90, intact\nend")
    club.does("bo", "approve\ncasualties\nSpears, 150, 0/10\nend")
    club.does("ann", "approve")
    assert table.ground == {"C2": ("Amber", 2240), "D2": ("Bronze", 850)}
    assert not club.events("roll")[-1].get("unit")


@pytest.mark.parametrize(
    ("result", "settings", "amber_needs", "bronze_needs"),
    [
        ("win", "", (None, 3), (4, 5)),
        ("win marginal", "victor_rolls_all = true", (2, 3), (4, 5)),
        ("win total", "", (None, 3), (5, 6)),
        ("loss total", "", (5, 6), (None, 3)),
        ("draw", "victor_rolls_all = true", (None, 4), (None, 4)),
    ],
)
def test_h18_each_cell_saves_on_its_number_and_loses_on_one_less(club, result, settings, amber_needs, bronze_needs):
    battle(club, settings=settings)
    club.does("ann", f"report {result}\ncasualties\n{SURVIVORS}\ncasualties of Bronze\n{SURVIVORS}")
    dice = [die for needs in (*amber_needs, *bronze_needs) if needs for die in (needs, needs - 1)]
    club.dice.extend(dice)
    club.does("bo", "approve")
    assert lost(club) == tuple(2 + 8 if other else 8 for other, _ in (amber_needs, bronze_needs))
    for who, subject in ("ann", "is settled"), ("bo", "Done: approve"):
        assert club.mail(who, subject)[0].text.count("for tenacity, rolled a") == len(dice)


def test_h18_a_unit_at_exactly_half_strength_is_not_devastated(club):
    battle(club)
    club.does("ann", "report win\ncasualties\nHalf, 100, 5/10\nUnder, 30, 2/5\nend\nlosses 0 of Bronze")
    club.does("bo", "approve")
    assert lost(club) == (30, 0)
    assert (
        "Under (30 pts, devastated) needed 3+ for tenacity, rolled a 1, and is lost" in club.mail("ann", "settled")[0]
    )


def test_h19_every_part_needs_both_players_even_after_a_conceded_result(club):
    table = battle(club)
    club.does("bo", "report loss\nlosses 100\nlosses 900 of Amber")
    assert table.battles[0]["status"] == "reported"
    club.does("ann", "losses 100 of Bronze\nlosses 250")
    assert table.battles
    club.does("bo", "approve")
    assert (table.battles, lost(club)) == ([], (250, 100))


def test_h19_a_list_still_missing_after_three_days_counts_as_a_rolled_battles_losses(club):
    table = battle(club)
    club.does("ann", "report win\nlosses 40")
    club.wait(days=2)
    club.does("bo", "approve")
    club.wait(days=1, seconds=-1)
    assert "Your own casualties are still to come" in club.mail("bo", "Reminder: Battle 1")[0]
    assert table.battles
    club.wait(seconds=1)
    assert lost(club) == (40, 250)


def test_h19_a_disputed_list_goes_to_the_referee_who_enters_the_margin_and_the_losses(club):
    table = battle(club)
    club.does("ann", "report win\nlosses 0\ncasualties of Bronze\nSpears, 900, destroyed\nend")
    club.does("bo", "dispute my spears were alive")
    assert "Spears, 900, destroyed" in club.mail("ref", "needs your ruling")[0]
    club.wait(days=10)
    assert table.battles[0]["status"] == "disputed"
    club.is_refused("ref", "losses 100", "H19")
    club.does(
        "ref", "rule battle 1 Amber wins total\nlosses 50 of Amber\ncasualties of Bronze\nSpears, 900, intact\nend"
    )
    assert (lost(club), club.events("roll")[-2]["needs"]) == ((50, 900), 5)


def test_h19_a_sole_referee_who_has_ruled_on_their_own_battle_can_enter_its_losses(club):
    table = battle(club, top='referees = ["ann@players.example"]', referee="ann")
    club.does("ann", "report win\nlosses 10\nlosses 20 of Bronze")
    assert table.battles
    club.does("ann", "rule battle 1 Amber wins\nlosses 10 of Amber\nlosses 20 of Bronze")
    assert (table.battles, lost(club)) == ([], (10, 20))


def test_h19_a_cancelled_report_takes_its_lists_with_it(club):
    battle(club)
    club.does("ann", "report win\nlosses 0\nlosses 1000 of Bronze")
    club.does("ref", "cancel battle 1")
    club.does("bo", "report loss")
    club.wait(days=3)
    assert lost(club) == (100, 250)


def test_h19_with_two_battles_a_list_goes_with_the_report_above_it(club):
    bronze_attacked_twice(club)
    club.does("bo", "stand at D2\nstand at E2")
    assert "battle 2" in club.is_refused("bo", "losses 5", "C10")
    orders = "report battle 1 draw\nreport battle 2 draw\nlosses 20\nlosses 2 of Amber\nlosses 10\nlosses 1 of Cobalt"
    club.does("bo", orders)
    club.write("bo", "report battle 2 win\nlosses 21", answering=club.mail("bo", "Battle 1")[0])
    club.does("bo", "casualties battle 1\nMob, 11, destroyed\nend")
    club.does("ann", "approve")
    club.does("cy", "approve")
    losses = {(e["battle"], e["army"]): -e["change"] for e in club.events("points") if e["why"] == "battle"}
    assert losses == {(2, "Amber"): 2, (2, "Bronze"): 21, (1, "Cobalt"): 1, (1, "Bronze"): 11}


def test_h20_a_list_cannot_exceed_what_was_fielded_and_points_not_listed_are_safe(club):
    battle(club, 2500, 600, 2000)
    too_long = "casualties\nTitan, 1,000, intact\nMob, 201, destroyed\nend"
    assert "fielded only 1,200" in club.is_refused("ann", too_long, "H20")
    club.is_refused("ann", "losses 601 of Bronze", "H20")
    club.is_refused("ann", "casualties\nend", "H19")
    club.does("ann", "report loss total\ncasualties\nMob, 200, intact\nend\nlosses 600 of Bronze")
    club.does("bo", "approve")
    assert lost(club) == (200, 600)


def test_h20_a_report_can_be_sent_again_whole_with_its_list_corrected(club):
    battle(club, 2500, 600, 2000)
    club.is_refused("ann", "report win total\ncasualties\nMob, 2000, destroyed\nend", "H20")
    club.does("ann", "report win total\ncasualties\nMob, 200, destroyed\nend\nlosses 600 of Bronze")
    club.does("bo", "approve")
    assert lost(club) == (200, 600)


def test_h21_the_winner_moves_in_with_what_is_left_and_the_garrison_falls_back_at_random(club):
    table = battle(club, 2500, 600, 2000)
    club.dice.append(4)
    table.settle("win", amber=300, bronze=100)
    assert table.ground == {"C2": ("Amber", 500), "D2": ("Amber", 1700), "E3": ("Bronze", 500)}


def test_h21_a_garrison_falls_back_to_its_own_hex_before_an_empty_one(club):
    table = HexTable(club).face_off(2500, 1000)
    club.does("bo", "land 10 from Bronze Fleet on E3")
    table.attack(1000).settle("win")
    assert table.ground["E3"] == ("Bronze", 1010)


def test_h21_no_hex_changes_hands_before_the_last_battle_and_none_attacked_is_a_refuge(club):
    table = bronze_attacked_twice(club)
    club.does("bo", "stand at D2\nstand at E2")
    table.settle("win")
    assert table.ground["D2"] == ("Bronze", 1500)
    club.does("ref", "forfeit battle 1 by Cobalt")
    assert club.events("roll")[-1]["of"] == ["C3", "D3", "E3"]
    assert (table.ground["C3"], table.ground["E2"]) == (("Bronze", 1500), ("Bronze", 1400))
    assert table.fleets["Cobalt Fleet"] == ("D1", 8750)


@pytest.mark.parametrize(
    ("garrison", "ground"),
    [
        (1500, {"H2": ("Amber", 1500), "H3": ("Amber", 900)}),
        (2600, {"H2": ("Amber", 2400), "H3": ("Bronze", 600)}),
    ],
)
def test_h21_a_cornered_garrison_loses_what_it_fielded_and_the_rest_keeps_the_hex(club, garrison, ground):
    table = cornered(club, 2500, garrison, 1000)
    table.settle("win", amber=100, bronze=200)
    assert table.ground == ground


@pytest.mark.parametrize("result", ["draw", "loss"])
def test_h21_the_attacker_goes_back_after_a_draw_or_a_defeat(club, result):
    table = battle(club)
    table.settle(result, amber=100, bronze=1000)
    assert table.ground == {"C2": ("Amber", 2400)}


@pytest.mark.parametrize(
    ("die", "losses", "holder"), [(2, (60, 150), "Amber"), (3, (60, 60), "Bronze"), (5, (150, 60), "Bronze")]
)
def test_h22_an_unreported_battle_is_rolled_and_costs_a_share_of_the_base(club, die, losses, holder):
    table = battle(club, 2500, 600, 2000)
    club.dice.append(die)
    club.wait(days=8)
    assert (lost(club), table.ground["D2"][0]) == (losses, holder)


def test_h22_changing_a_report_does_not_restart_the_wait_for_casualty_lists(club):
    battle(club)
    club.does("ann", "report draw")
    club.wait(days=2)
    club.does("ann", "report win")
    club.does("bo", "approve")
    club.wait(hours=23)
    assert not club.events("battle_settled")
    club.wait(hours=1)
    assert lost(club) == (100, 250)


def test_h22_an_extended_or_reported_battle_holds_the_step(club):
    table = battle(club)
    club.does("ref", "extend battle 1 by 4 days")
    club.wait(days=11)
    club.does("ann", "report win")
    club.wait(days=5)
    assert table.when == (2, "battles")
    club.does("ref", "approve")
    assert (table.when, lost(club)) == ((2, "reinforce"), (100, 250))
