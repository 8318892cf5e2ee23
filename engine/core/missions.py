"""The missions of a campaign that lists none of its own (N18)."""

from engine.core.setup import Mission, Setup

SHIPPED = (
    Mission(
        name="Meeting at Dawn",
        text="Deploy on the long edges, half your units each; the rest walk on in turn 2. "
        "Whoever holds the centre of the table at the end wins.",
    ),
    Mission(
        name="The Lost Dispatch",
        text="A satchel lies at the centre. Infantry may pick it up, and drop it when they flee. "
        "Whoever carries it at the end wins.",
        max_points=1250,
    ),
    Mission(
        name="Three Beacons",
        text="Set three markers along the centre line. From turn 2, score one for each that you alone hold "
        "at the end of your turn. The higher score wins.",
    ),
    Mission(
        name="Run the Gauntlet",
        text="Play along the table. The attacker wins by leaving the far edge with a third of their points; "
        "a quarter is a draw.",
    ),
    Mission(
        name="Burn the Stores",
        text="The defender places four caches in their half. A unit that spends a turn beside one burns it. "
        "Three burnt is the attacker's win, and two a draw.",
    ),
    Mission(
        name="The Long Line",
        text="Divide the table into six sectors. Whoever has more points standing in a sector at the end holds it. "
        "The most sectors wins.",
        min_points=1000,
    ),
)


def missions_of(setup: Setup) -> tuple[Mission, ...]:
    return setup.missions or SHIPPED


def missions_for(setup: Setup, points: int) -> list[Mission]:
    """Those that suit a battle of this size, or all of them if none does."""
    missions = missions_of(setup)
    return [mission for mission in missions if mission.suits(points)] or list(missions)
