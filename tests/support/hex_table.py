"""A hex campaign on a small board, with words for the turns of a rule test's story."""

PLAYERS = {"ann": "Amber", "bo": "Bronze", "cy": "Cobalt"}
FILE = """
slug = "ridge"
name = "The Ridge"
rules = "hex"
referees = ["ref@club.example"]
open = true

[settings]

[board]
# Ridge is C2 to E3. Pair is H2 and H3. Speck is A5.
rows = '''
. . . . . . . . .
. . r r r . . p .
. . r r r . . p .
. . . . . . . . .
s . . . . . . . .
'''
planets = { r = "Ridge", p = "Pair", s = "Speck" }
starts = ["B2", "F2", "D1", "I2"]
"""


class HexTable:
    """Amber (ann) starts at B2, Bronze (bo) at F2 and Cobalt (cy) at D1, with 9,000 points each.

    In turn 1 the initiative runs in that order. In turn 2 Bronze is first and Amber last.
    """

    def __init__(self, club, players=2, *, settings="", top="", referee="ref", muster=None, starts=None):
        self.club, self.players = club, list(PLAYERS)[:players]
        text = FILE.replace('"B2", "F2", "D1", "I2"', starts) if starts else FILE
        club.create("ridge", text=text, settings=settings, top=top)
        for who in self.players:
            club.enlist(who, PLAYERS[who])
        club.does(referee, f"{muster or ''}\nstart")

    def orders(self, **orders):
        """Everyone sends what is given for them, if anything, and `ready`."""
        for who in self.players:
            self.club.does(who, f"{orders.get(who, '')}\nready")

    def face_off(self, amber, bronze, *, cornered=False, **others):
        """Turn 1: Amber lands on C2, and Bronze on its neighbour D2, by way of E2.

        From D2 the ways out are C3, D3, E2 and E3. Cornered, the two hold H2 and H3 instead, with none.
        """
        if cornered:
            self.orders(ann=f"land {amber} from Amber Fleet on H2", bo=f"land {bronze} from Bronze Fleet on H3")
        else:
            landing = f"land {bronze} from Bronze Fleet on E2\nreinforce D2 from E2 with {bronze}"
            self.orders(ann=f"land {amber} from Amber Fleet on C2", bo=landing, **others)
        return self

    def attack(self, declared, answer="stand", *, cornered=False):
        self.orders(ann=f"attack {'H3 from H2' if cornered else 'D2 from C2'} with {declared}")
        if answer:
            self.club.does("bo", answer)
        return self

    def settle(self, result, amber=0, bronze=0):
        """Amber reports, with each side's losses, and Bronze approves."""
        self.club.does("ann", f"report {result}\nlosses {amber}\nlosses {bronze} of Bronze")
        self.club.does("bo", "approve")

    @property
    def ground(self):
        return {name: (held["army"], held["points"]) for name, held in self.club.state["garrisons"].items()}

    @property
    def fleets(self):
        return {fleet["name"]: (fleet["hex"], fleet["points"]) for fleet in self.club.state["fleets"]}

    @property
    def when(self):
        state = self.club.state
        return state["turn"], state["step"]

    @property
    def battles(self):
        return self.club.state["battles"]


def cornered(club, amber, bronze, declared, answer="stand"):
    """Amber attacks Bronze on a planet of two hexes, so that Bronze has nowhere to go."""
    table = HexTable(club, starts='"G2", "I3"')
    return table.face_off(amber, bronze, cornered=True).attack(declared, answer, cornered=True)


def battle(club, amber=2500, bronze=1000, declared=1000, **options):
    """Turn 2: Amber has attacked D2 from C2, and Bronze has stood."""
    return HexTable(club, **options).face_off(amber, bronze).attack(declared)


def bronze_attacked_twice(club):
    """Turn 2: Amber attacks Bronze at D2 (battle 2), and Cobalt lands on Bronze at E2 (battle 1)."""
    table = HexTable(club, 3)
    table.orders(
        ann="land 3000 from Amber Fleet on C2", bo="land 3000 from Bronze Fleet on E2\nreinforce D2 from E2 with 1500"
    )
    table.orders(ann="attack D2 from C2 with 1000", cy="land 1000 from Cobalt Fleet on E2")
    return table


def two_attacks_beside_d2(club):
    """Turn 2: Amber is attacked at C3 and Bronze at E3, and each could withdraw to D2."""
    table = HexTable(club, 3, starts='"B2", "F2", "B1"')
    table.orders(
        ann="land 3000 from Amber Fleet on C3\nreinforce D3 from C3 with 1000",
        bo="land 3000 from Bronze Fleet on E3",
        cy="land 3000 from Cobalt Fleet on C2",
    )
    table.orders(cy="attack C3 from C2 with 1000", ann="attack E3 from D3 with 1000")
    return table
