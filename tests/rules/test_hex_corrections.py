"""H31: correcting a hex battle.

Rust Host attacks D2 from C2 with 1,000 of its 2,000 points, and Pale Court stands with its 1,000.
"""

import json

import pytest
from sqlalchemy import select, update

from gateway.storage import tables
from tests.support.corrections import forget_states, mend

LISTS = """
casualties battle 1 of Rust Host
Mob, 200, destroyed
Guard, 300, devastated
Baron, 500, intact
end
casualties battle 1 of Pale Court
Wights, 100, destroyed
Shades, 400, devastated
Queen, 500, intact
end"""


def hex_battle(club):
    club.create("twins")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start\nset garrison C2 to 2000 for Rust Host\nset garrison D2 to 1000 for Pale Court")
    club.does("ann", "attack D2 from C2 with 1000")
    club.does("ref", "close step")
    club.does("ref", "close step")


def garrisons(club):
    return {place: (held["army"][0], held["points"]) for place, held in club.state["garrisons"].items()}


def total_victory(club):
    """Guard is saved on a 4. Shades need a 6 and roll 5, and Queen needs a 5 and rolls 4."""
    hex_battle(club)
    club.dice.extend([4, 5, 4])
    club.does("ref", f"rule battle 1 Rust Host wins total{LISTS}")
    assert garrisons(club) == {"C2": ("R", 1000), "D2": ("R", 800)}


@pytest.mark.parametrize("pruned", [False, True])
def test_h31_losses_are_read_again_from_the_dice_that_were_rolled(club, pruned):
    total_victory(club)
    if pruned:
        forget_states(club)
    rolls = len([roll for roll in club.events("roll") if roll["purpose"] == "tenacity"])
    club.does("ref", "correct battle 1 Rust Host wins")
    assert garrisons(club) == {"C2": ("R", 1000), "D2": ("R", 800), "C3": ("P", 900)}
    assert len([roll for roll in club.events("roll") if roll["purpose"] == "tenacity"]) == rolls


def test_h31_a_reversal_gives_the_hex_back_and_rolls_only_for_units_that_have_no_die(club):
    total_victory(club)
    club.dice.append(6)  # Baron
    club.does("ref", "correct battle 1 Pale Court wins")
    assert garrisons(club) == {"C2": ("R", 1500), "D2": ("P", 900)}
    club.does("ref", "correct battle 1 Rust Host wins total")
    assert garrisons(club) == {"C2": ("R", 1000), "D2": ("R", 800)}
    club.does("ref", "correct battle 1 Pale Court wins")  # Baron keeps its 6
    assert garrisons(club) == {"C2": ("R", 1500), "D2": ("P", 900)}


def test_h31_a_battle_whose_lists_the_journal_did_not_keep_is_read_from_its_dice(club):
    total_victory(club)
    with club.app.database.writing() as connection:
        for entry, stored in connection.execute(select(*tables.journal.c["entry", "events"])).all():
            events = json.loads(stored)
            for event in events:
                event["facts"] = {
                    key: value for key, value in event["facts"].items() if key not in ("listed", "fielded")
                }
            own = tables.journal.c.entry == entry
            connection.execute(update(tables.journal).where(own).values(events=json.dumps(events).encode()))
    club.does("ref", "correct battle 1 Rust Host wins")
    assert garrisons(club) == {"C2": ("R", 1000), "D2": ("R", 800), "C3": ("P", 900)}


def test_h31_an_army_that_has_been_renamed_keeps_its_dice(club):
    total_victory(club)
    club.does("bo", "rename army to Paler Court")
    club.does("ref", "correct battle 1 Rust Host wins")
    assert garrisons(club) == {"C2": ("R", 1000), "D2": ("R", 800), "C3": ("P", 900)}


def test_h31_a_rolled_battles_losses_follow_the_percentages(club):
    hex_battle(club)
    club.does("ref", "forfeit battle 1 by Rust Host\ncorrect battle 1 Rust Host wins")
    assert garrisons(club) == {"C2": ("R", 1000), "D2": ("R", 900), "C3": ("P", 750)}


def test_h31_once_the_hexes_are_touched_only_the_losses_change_and_the_rest_is_listed(club):
    hex_battle(club)
    club.does("ref", "forfeit battle 1 by Pale Court")
    club.does("ann", "reinforce D2 from C2 with 500")
    club.does("ref", "close step")
    answer = club.does("ref", "correct battle 1 Pale Court wins")
    assert garrisons(club) == {"C2": ("R", 500), "D2": ("R", 1250), "C3": ("P", 900)}
    mend(club, answer)
    assert garrisons(club) == {"C2": ("R", 1750), "D2": ("P", 900)}


def test_h31_before_the_hexes_change_hands_the_turn_goes_on_from_the_right_result(club):
    club.create("twins")
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    for place, army in (("C2", "Rust Host"), ("D2", "Pale Court"), ("G2", "Rust Host"), ("G3", "Pale Court")):
        club.does("ref", f"set garrison {place} to 1000 for {army}")
    club.does("ann", "attack D2 from C2 with 1000")
    club.does("bo", "attack G2 from G3 with 1000")
    club.does("ref", "close step")
    club.does("ref", "close step")
    first, second = (battle["id"] for battle in sorted(club.state["battles"], key=lambda battle: battle["place"]))
    club.does("ref", f"forfeit battle {first} by Rust Host\ncorrect battle {first} Rust Host wins")
    club.does("ref", f"forfeit battle {second} by Pale Court")
    assert garrisons(club) == {"D2": ("R", 900), "C3": ("P", 750), "G2": ("R", 900), "G3": ("P", 750)}
