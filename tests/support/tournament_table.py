"""Words for the rounds of a tournament. Player a commands army A, and so on."""

from collections import Counter

ROUND_ROBIN = 'pairing = "round robin"'


def enter(club, armies, settings="", before_start=""):
    club.create("cup", settings=settings)
    for army in armies:
        club.does(army.lower(), f"join cup as {army}")
    club.does("ref", f"{before_start}\nstart")


def play_round(club):
    """The army that comes first in the alphabet wins."""
    rulings = [f"rule battle {b['id']} {min(b['attacker'], b['defender'])} wins" for b in club.state["battles"]]
    club.does("ref", "\n".join(rulings))


def play_out(club):
    while club.state["status"] == "running":
        play_round(club)


def meetings(club):
    return Counter("".join(sorted((b["attacker"], b["defender"]))) for b in club.events("battle_opened"))


def byes(club):
    return [bye["army"] for bye in club.events("bye")]
