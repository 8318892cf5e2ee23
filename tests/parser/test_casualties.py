import pytest
from msgspec.structs import replace

from engine.hex.actions import Casualty
from parser.english.casualties import read_casualties
from parser.readings import Mistake


@pytest.mark.parametrize(
    ("line", "name", "points", "state"),
    [
        ("Scrap Mob, 60, destroyed", "Scrap Mob", 60, "destroyed"),
        ("Scrap Mob 60 DESTROYED.", "Scrap Mob", 60, "destroyed"),
        ("- Scrap Mob (60 pts): wiped out", "Scrap Mob", 60, "destroyed"),
        ("•Scrap Mob – 60pts – Falling Back", "Scrap Mob", 60, "falling back"),
        ("3. Scrap Mob\t60\tfled", "Scrap Mob", 60, "falling back"),
        ("| Scrap Mob | 60 | ok |", "Scrap Mob", 60, "intact"),
        ("Scrap Mob, destroyed, 60", "Scrap Mob", 60, "destroyed"),
        ("Scrap Mob destroyed (60)", "Scrap Mob", 60, "destroyed"),
        ("Dead: Scrap Mob, 60", "Scrap Mob", 60, "destroyed"),
        ("10x Scrap Mob, 60 pts., intact", "10x Scrap Mob", 60, "intact"),
        ("Troops: Scrap Mob, 10 with torches, 70, devastated", "Troops: Scrap Mob, 10 with torches", 70, "devastated"),
        ("Legion of the Dead, 200, intact", "Legion of the Dead", 200, "intact"),
        ("Squad 2, 100, intact", "Squad 2", 100, "intact"),
        ("Squad 1,200,intact", "Squad 1", 200, "intact"),
        ("Titan, 1,200, intact", "Titan", 1200, "intact"),
        ("Titan; 1.200; intact", "Titan", 1200, "intact"),
        ("Flyers, 120, never came on", "Flyers", 120, "never came on"),
        ("Flyers 120 still in reserve", "Flyers", 120, "never came on"),
        ("Guard, 200, 4/10", "Guard", 200, "devastated"),
        ("Guard, 200, 5/10", "Guard", 200, "intact"),
        ("Guard, 200, 0/10", "Guard", 200, "destroyed"),
        ("Guard 200 2 of 5 models left", "Guard", 200, "devastated"),
        ("Guard, 4/10, 200", "Guard", 200, "devastated"),
        ("Guard, 200, 7/10, falling back", "Guard", 200, "falling back"),
        ("Guard, 200, devastated (4/10)", "Guard", 200, "devastated"),
    ],
)
def test_a_line_is_read_as_people_type_it(line, name, points, state):
    (unit,), remarks, unread, _ = read_casualties([line])
    assert (replace(unit, models=None), remarks, unread) == (Casualty(name, points, state), [], ())


@pytest.mark.parametrize(
    "line",
    [
        "Scrap Mob, 60",
        "Scrap Mob, destroyed",
        "Scrap Mob, 60, destoryed",
        "Scrap Mob, 60, not destroyed",
        "Scrap Mob not destroyed 60",
        "Legion of the Dead, 200",
        "Guard, 200, 11/10",
        "Guard, 200, 0/0",
        "Guard, 200, lost 4/10",
        "Guard, 200, 4/10 lost",
        "Guard, 200, 4/10, intact",
        "Guard, " * 40 + "200, intact",
    ],
)
def test_a_doubtful_line_is_refused_and_never_guessed(line):
    with pytest.raises(Mistake) as raised:
        read_casualties([line])
    assert raised.value.facts == {"line": line}


def test_a_heading_speaks_for_the_units_under_it_and_remarks_are_given_back():
    lines = ["Destroyed:", "Mob, 60", "Guard, 200, 4/10", "", "Intact", "Baron (90)", "Total: 350 pts", "Ouch!"]
    units, remarks, *_ = read_casualties(lines)
    assert [(unit.name, unit.state) for unit in units] == [
        ("Mob", "destroyed"),
        ("Guard", "devastated"),
        ("Baron", "intact"),
    ]
    assert remarks == ["Total: 350 pts", "Ouch!"]


def test_good_lines_are_kept_with_their_models_beside_a_bad_one():
    read = read_casualties(["Guard 200 2 of 5 left", "Mob, 60, destoryed", "The rest didn't come on."])
    assert read == ((Casualty("Guard", 200, "devastated", "2/5"),), [], ("Mob, 60, destoryed",), True)
