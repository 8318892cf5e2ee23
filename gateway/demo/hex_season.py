"""Three turns of a hex campaign."""

from collections.abc import Callable

from gateway.demo.club import DemoClub
from gateway.demo.players import PLAYERS, REFEREE

SLUG = "anvil"
FILE = f"""\
slug = "{SLUG}"
name = "The Fall of Anvil"
rules = "hex"
timezone = "Europe/London"
referees = ["{REFEREE}"]
open = true
forum = "smf"

[settings]
embark = true

[board]
rows = '''
. . . . . . . . .
. . a a a . . b .
. . a a a . . b .
. . . . . . . . .
. . . . c . . . .
'''
planets = {{ a = "Anvil", b = "Bellow", c = "Cairn" }}
starts = ["B2", "F2"]
"""
_CASUALTIES = """report win total
casualties
{ours[0]}, 300, intact
{ours[1]}, 400, destroyed
{ours[2]}, 600, 4/10
end
casualties of {them}
{theirs[0]}, 300, intact
{theirs[1]}, 400, falling back
end"""


def play(club: DemoClub, say: Callable[[str], None]) -> None:
    for player in PLAYERS[:2]:
        club.write(player.address, f"join {SLUG} as {player.army} playing {player.faction}")
        club.reply(player.address, "confirm")
    club.reply(REFEREE, "start", "The Fall of Anvil")
    starts = {fleet["army"]: fleet["hex"] for fleet in club.state(SLUG)["fleets"]}
    west, east = sorted(PLAYERS[:2], key=lambda player: starts[player.army])

    landing = f"land 6000 from {west.army} Fleet on C2\nattack D2 from C2 with 2000\nreinforce C3 from C2 with 1500"
    club.reply(west.address, f"{landing}\nready", "Turn 1")
    club.reply(
        east.address, f"land 4000 from {east.army} Fleet on E2\nreinforce E3 from E2 with 1000\nready", "Turn 1: "
    )
    say("Turn 1: both fleets made planetfall on Anvil.")

    club.reply(west.address, "attack E3 from D2 with 2000\nready", "Turn 2: ")
    club.reply(east.address, f"move {east.army} Fleet to G2\nready", "Turn 2: ")
    club.reply(east.address, "stand", "attacks you")
    club.pass_days(1)
    club.reply(west.address, _CASUALTIES.format(ours=west.units, them=east.army, theirs=east.units), "Battle 1:")
    club.reply(east.address, "approve", "Battle 1: please")
    club.reply(west.address, "reinforce D2 from C2 with 1500\nready", "Turn 2: ")
    club.reply(east.address, "ready", "Turn 2: ")
    say(f"Turn 2: {west.army} won an uneven battle at E3, and tenacity was rolled.")

    club.reply(west.address, "attack D3 from C3 with 500\nready", "Turn 3: ")
    club.reply(east.address, f"land 3000 from {east.army} Fleet on H2\nattack D2 from E2 with 2000\nready", "Turn 3: ")
    club.reply(west.address, "withdraw to C2", "attacks you")
    say(f"Turn 3: {east.army} struck back, and the garrison of D2 withdrew.")
