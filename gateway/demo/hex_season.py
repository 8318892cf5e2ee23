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
contact = "Ask for the referee at the club on Tuesday evenings."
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
_CASUALTIES = """I won, and it was a total victory.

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
        club.write(player.address, f"I'd like to join The Fall of Anvil as {player.army}, playing {player.faction}.")
        club.reply(player.address, "Yes, that was me.")
    club.reply(REFEREE, "Please start the campaign.", "The Fall of Anvil")
    starts = {fleet["army"]: fleet["hex"] for fleet in club.state(SLUG)["fleets"]}
    west, east = sorted(PLAYERS[:2], key=lambda player: starts[player.army])

    club.reply(east.address, "Land everything on E3.", "Turn 1: ")
    club.reply(east.address, "Undo that, please.")
    club.reply(east.address, "Land 4k on E2, and reinforce E3 from E2 with 1000. That's all.", "Turn 1: ")
    landing = "Land 6,000 on C2. Attack D2 from C2 with 2,000, and reinforce C3 from C2 with 1,500."
    club.reply(west.address, f"{landing} I'm done.", "Turn 1: ")
    say(f"Turn 1: {east.name} took back a hasty order, and both fleets made planetfall on Anvil.")

    club.reply(west.address, "I'll attack E3 with 2000 from D2. That's all.", "Turn 2: ")
    club.reply(east.address, "Fleet to G2, and I'm done.", "Turn 2: ")
    club.reply(east.address, "We stand and fight!", "attacks you")
    club.pass_days(1)
    club.reply(west.address, _CASUALTIES.format(ours=west.units, them=east.army, theirs=east.units), "Battle 1:")
    club.reply(east.address, "Yes, that's right.", "Battle 1: please")
    club.reply(west.address, "Send 1500 from C2 to D2. Done.", "Turn 2: ")
    club.reply(east.address, "Nothing from me, I'm ready.", "Turn 2: ")
    say(f"Turn 2: {west.army} won an uneven battle at E3, and tenacity was rolled.")

    club.reply(west.address, "Attack D3 from C3 with 500, and that's all.", "Turn 3: ")
    club.reply(east.address, "Land 3k on H2 and hit D2 from E2 with 2000. Ready.", "Turn 3: ")
    club.reply(west.address, "Fall back to C2.", "attacks you")
    say(f"Turn 3: {east.army} struck back, and the garrison of D2 withdrew.")
