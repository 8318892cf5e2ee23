"""N14 to N23: queues, pairings and retreats."""

import pytest

from tests.support.club import ROSTER
from tests.support.stories import battles, begin, clash, deadline, figures, holder, last_mail, reinforce, where


def queue_of_two(club):
    """Hymn and then Ember queue behind battle 1."""
    clash(club, 4)
    club.does("cy", "move Hymn to Cross")
    club.does("di", "move Ember to Cross")


def roster_of(points):
    return f"HQ: Baron, {points - 20}\nTroops: Mob, 10\nTroops: Mob, 10"


def test_n14_one_enemy_force_is_attacked_at_random_and_the_rest_queue(club):
    begin(club)
    reinforce(club, "bo", "Shroud", "Oris")
    club.dice.append(2)
    club.does("ann", "move Spear to Mill, Oris")
    status = club.does("bo", "status")
    assert "Shroud (1,000 points) is fighting" in status and "Veil (1,000 points) is queued" in status
    club.does("bo", "I lost")
    assert (where(club, "Veil"), battles(club)) == ("Oris", [("Rust Host", "Pale Court")])


def test_n15_n16_the_winner_meets_the_queue_in_order_of_arrival(club):
    queue_of_two(club)
    assert battles(club) == [("Rust Host", "Pale Court")]
    club.does("bo", "I lost")
    assert battles(club) == [("Iron Choir", "Rust Host")]
    club.does("ann", "I lost")
    assert battles(club) == [("Ash Band", "Iron Choir")]
    club.does("di", "I lost")
    assert (battles(club), holder(club, "Cross")) == ([], "Iron Choir")


def test_n15_ones_own_later_force_takes_over_if_the_first_retreats(club):
    clash(club)
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("ann", "move Lance to Cross\nI lost")
    assert (where(club, "Spear"), where(club, "Lance")) == ("Karsk", "Cross")
    assert battles(club) == [("Rust Host", "Pale Court")]


def test_n16_the_winner_passes_over_its_own_queued_force(club):
    clash(club, 3)
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("ann", "move Lance to Cross")
    club.does("cy", "move Hymn to Cross")
    club.does("bo", "I lost")
    assert battles(club) == [("Iron Choir", "Rust Host")]
    assert "Spear (1,000 points) is fighting" in club.does("ann", "status")


def test_n16_after_a_draw_the_earliest_force_left_takes_the_winners_part_with_a_fresh_deadline(club):
    queue_of_two(club)
    club.wait(days=5)
    club.dice.append(3)
    club.does("ref", "rule draw")
    assert (battles(club), holder(club, "Cross")) == ([("Ash Band", "Iron Choir")], None)
    assert (deadline(club), club.state["battles"][0]["mission"]) == ("23 Jan 09:00", "Three Beacons")


def test_n17_a_force_that_is_fighting_or_queued_takes_no_orders_and_its_roster_is_frozen(club):
    queue_of_two(club)
    for who, force in (("ann", "Spear"), ("cy", "Hymn")):
        club.is_refused(who, f"move {force} to Mill", "N17")
        club.is_refused(who, f"deploy {force} to Karsk", "N17")
        club.is_refused(who, f"retire 1 from {force}", "N17")
        club.is_refused(who, f"add to {force}\nElite: Ram, 50\nend", "N17")


@pytest.mark.parametrize(("points", "largest"), [(3000, 2000), (1249, 1000), (750, 750)])
def test_n18_the_size_is_drawn_in_steps_of_250_up_to_what_the_smaller_side_can_field(club, points, largest):
    begin(club, 1, roster=roster_of(3000))
    club.enlist("bo", "Pale Court", "Veil", roster=roster_of(points))
    club.does("bo", "deploy Veil to Oris\nmove Veil to Mill, Karsk")
    assert club.events("roll")[-1]["of"] == [str(size) for size in range(500, largest + 1, 250)]


def test_n18_a_side_of_under_500_points_still_fights_at_500(club):
    clash(club, roster=roster_of(200))
    assert club.state["battles"][0]["points"] == 500
    assert "The Long Line" not in club.events("roll")[-1]["of"], "that mission needs 1,000 points"


def test_n18_a_campaigns_own_missions_are_drawn_with_a_size_that_they_suit(club):
    missions = '[[missions]]\nname = "Raid"\nmax_points = 500\n[[missions]]\nname = "Siege"\nmin_points = 1000'
    begin(club, more=missions)
    club.dice.append(2)
    club.does("bo", "move Veil to Mill, Karsk")
    (battle,) = club.state["battles"]
    assert (battle["mission"], battle["points"]) == ("Siege", 1000)


def two_forces_defend(club):
    begin(club)
    club.does("bo", f"create force Shroud\n{ROSTER}\nElite: Wraith, 150\nend\ndeploy Shroud to Oris")
    club.does("bo", f"create force Far\n{ROSTER}\nElite: Ghoul, 10\nend")
    club.does("ann", "move Spear to Mill, Oris")


def test_n19_the_pairing_shows_the_units_of_all_ones_forces_in_the_node(club):
    two_forces_defend(club)
    pairing = last_mail(club, "bo", "Battle 1")
    assert "You may pick from Veil" in pairing and "4. Wraith (Elite, 150 pts)" in pairing
    assert "Ghoul" not in pairing


def test_n19_units_are_told_apart_by_their_models_where_their_lists_give_them(club):
    begin(club)
    units = "Elite: 5 Wraiths, 50\nElite: 6 Wraiths, 50\nElite: 7 Wraiths, 50\nElite: 3 Ghouls, 10\nElite: Ghouls, 10"
    club.does("bo", f"create force Shroud\n{ROSTER}\n{units}\nend\nretire 7 Wraiths from Shroud\ndeploy Shroud to Oris")
    club.does("ann", "move Spear to Mill, Oris")
    pairing = last_mail(club, "ann", "Battle 1")
    assert "5. 6 Wraiths (Elite, 50 pts)" in pairing and "7 Wraiths" not in pairing
    assert "more than one unit" in club.is_refused("bo", "field\nWraiths\nend", "N19")
    assert "60 points" in club.does("bo", "field\n6 Wraiths\nGhouls\nend")


def test_n19_a_declared_pick_is_checked_against_the_rosters_and_the_size(club):
    two_forces_defend(club)
    assert "550 points" in club.is_refused("bo", "field\nVeil: 1\nWraith\nend", "N19")
    for pick in ("Ghoul", "Wraith\nWraith", "Veil: 4"):
        club.is_refused("bo", f"field\n{pick}\nend", "N19")
    club.does("bo", "field\nVeil: 2\nWraith\nend")
    assert "Scrap Mob and Wraith" in last_mail(club, "ann", "will field 450 points")


def test_n20_the_days_to_play_are_a_setting(club):
    clash(club, settings="battle_days = 5")
    assert deadline(club) == "09 Jan 09:00"


def test_n21_the_winner_stays_and_the_loser_retreats_to_one_of_its_nodes_at_random(club):
    begin(club)
    club.does("bo", "move Veil to Mill, Cross")
    club.does("ann", "move Spear to Cross")
    club.dice.append(1)
    club.does("bo", "I lost")
    assert club.events("roll")[-1]["of"] == ["Mill", "Oris"]
    assert (where(club, "Spear"), where(club, "Veil"), holder(club, "Cross")) == ("Cross", "Mill", "Rust Host")


def test_n21_in_a_draw_both_retreat_and_the_node_becomes_uncontrolled(club):
    clash(club)
    club.does("ref", "rule draw")
    assert (where(club, "Spear"), where(club, "Veil"), holder(club, "Cross")) == ("Karsk", "Oris", None)


def test_n21_only_the_forces_that_fought_retreat_and_a_side_left_alone_takes_control(club):
    clash(club)
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("ann", "move Lance to Cross\nrandom")
    club.dice.append(3)
    club.does("bo", "random")
    assert (where(club, "Spear"), where(club, "Lance"), holder(club, "Cross")) == ("Karsk", "Cross", "Rust Host")
    club.does("ann", "move Lance to Gate")


def test_n22_a_retreat_can_be_cut_off_between_the_report_and_its_approval(club):
    clash(club)
    club.does("ann", "I won")
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("ann", "move Lance to Mill, Oris")
    club.does("bo", "approve")
    assert where(club, "Veil") is None


def second_battle_at_oris(club):
    """Lance attacks Shroud in Veil's only refuge, and both battles are due at one instant."""
    clash(club)
    reinforce(club, "bo", "Shroud", "Oris")
    reinforce(club, "ann", "Lance", "Karsk")
    club.does("ann", "move Lance to Mill, Oris")


def test_n22_a_contested_node_is_no_retreat(club):
    second_battle_at_oris(club)
    club.does("bo", "report battle 1 loss")
    assert (where(club, "Veil"), holder(club, "Oris")) == (None, "Pale Court")


@pytest.mark.parametrize(
    ("dice", "veil", "shroud"), [((1, 6), "Oris", "Oris"), ((6, 1), "Cross", "Cross"), ((1, 1), None, None)]
)
def test_n22_battles_that_expire_together_are_all_decided_before_any_retreat(club, dice, veil, shroud):
    second_battle_at_oris(club)
    club.dice.extend(dice)
    club.wait(days=14)
    assert (where(club, "Veil"), where(club, "Shroud")) == (veil, shroud)


def test_n23_a_destroyed_force_keeps_its_roster_and_redeploys_at_the_usual_cost(club):
    begin(club)
    club.does("ann", "move Spear to Mill, Oris")
    club.does("bo", "I lost")
    assert "had no retreat and was destroyed" in last_mail(club, "bo", "Done: I lost")
    club.wait(days=2)
    assert (where(club, "Veil"), figures(club, "ap")[1]) == (None, 82)
    assert "Gear Baron" in club.does("bo", "deploy Veil to Tarn\nroster Veil")
    assert figures(club, "ap")[1] == 72
