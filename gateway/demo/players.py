"""The demo's invented players, and how each of them writes."""

from typing import NamedTuple

REFEREE = "referee@club.example"


class Voice(NamedTuple):
    joins: str
    marches: str
    returns: str  # to the map, after its force was destroyed
    claims: str
    agrees: str


CHATTY = Voice(
    joins="Count me in! My army is called {army}, and I'm playing {faction}.",
    marches="Could you send {force} to {route}, please?",
    returns="Let's put {force} back on the map at {node}.",
    claims="I won! Great game, thanks.",
    agrees="Yes, that's right. Well played!",
)
TERSE = Voice(
    joins="im in. army name {army}, faction {faction}",
    marches="{force} to {route}",
    returns="redeploy at {node}",
    claims="beat {foe} 45-30",
    agrees="yep",
)
FORMAL = Voice(
    joins="Dear Sam,\n\nI should like to join as {army}, playing {faction}.\n\nKind regards,\n{name}",
    marches="Good evening,\n\nI would like {force} to advance to {route}.\n\nKind regards,\n{name}",
    returns="Good evening,\n\nI would like to deploy {force} at {node}.\n\nKind regards,\n{name}",
    claims="Good evening,\n\nI am pleased to report that I defeated {foe}.\n\nKind regards,\n{name}",
    agrees="That is correct.\n\nKind regards,\n{name}",
)


class Player(NamedTuple):
    name: str
    voice: Voice
    army: str
    faction: str
    force: str
    units: tuple[str, str, str]

    @property
    def address(self) -> str:
        return f"{self.name.lower()}@players.example"

    def words(self, sentence: str, **details: str) -> str:
        return sentence.format(name=self.name, army=self.army, faction=self.faction, force=self.force, **details)


PLAYERS = (
    Player("Ann", CHATTY, "Rust Host", "Rustkin", "First Spear", ("Gear Baron", "Scrap Mob", "Rivet Guard")),
    Player("Bo", TERSE, "Pale Court", "Revenants", "The Cortege", ("Ash Duchess", "Mourners", "Pallbearers")),
    Player("Cy", FORMAL, "Iron Choir", "Zealots", "Plainsong", ("Cantor", "Novices", "Bell Wardens")),
    Player("Dee", CHATTY, "Salt Kings", "Corsairs", "Spring Tide", ("Captain", "Deckhands", "Harpooners")),
    Player("Eli", TERSE, "Moth Legion", "Swarm", "Night Flight", ("Brood Mother", "Larvae", "Dusk Wings")),
    Player("Fay", FORMAL, "Glass Guard", "Artificers", "Prism Company", ("Lenswright", "Shards", "Mirrors")),
)
PLAYER_OF = {player.army: player for player in PLAYERS}
NAMES = {REFEREE: "Sam"} | {player.address: player.name for player in PLAYERS}
