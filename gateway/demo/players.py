"""The demo's invented players."""

from typing import NamedTuple

REFEREE = "referee@club.example"


class Player(NamedTuple):
    address: str
    army: str
    faction: str
    force: str
    units: tuple[str, str, str]


PLAYERS = (
    Player("ann@players.example", "Rust Host", "Rustkin", "First Spear", ("Gear Baron", "Scrap Mob", "Rivet Guard")),
    Player("bo@players.example", "Pale Court", "Revenants", "The Cortege", ("Ash Duchess", "Mourners", "Pallbearers")),
    Player("cy@players.example", "Iron Choir", "Zealots", "Plainsong", ("Cantor", "Novices", "Bell Wardens")),
    Player("dee@players.example", "Salt Kings", "Corsairs", "Spring Tide", ("Captain", "Deckhands", "Harpooners")),
    Player("eli@players.example", "Moth Legion", "Swarm", "Night Flight", ("Brood Mother", "Larvae", "Dusk Wings")),
    Player("fay@players.example", "Glass Guard", "Artificers", "Prism Company", ("Lenswright", "Shards", "Mirrors")),
)
ADDRESS_OF = {player.army: player.address for player in PLAYERS}
