"""Bots that write hex orders from the public state. They are rash, and some of what they send is refused."""

from engine.hex.board import board_of

STATES = ("destroyed", "falling back", "devastated", "intact", "5/10", "2/10")


class Bot:
    def __init__(self, army, chance, *, silent=False):
        self.army, self.chance, self.silent = army, chance, silent
        self.address = f"{army.lower()}@players.example"

    def mail(self, campaign):
        """The lines that it sends in the present step, battles apart."""
        if self.silent or self.chance.random() < 0.03:
            return []
        game, board = campaign.game, board_of(campaign.setup)
        if game.step == "answers":
            return [self._answer(game, board, assault) for assault in game.assaults if assault.defender == self.army]
        lines = []
        if game.step == "orders":
            lines += [self._fleet_order(campaign, board, fleet) for fleet in game.fleets_of(self.army)]
            lines += [self._ground_order(game, board, verb) for verb in ("attack", "else attack")]
        return [line for line in (*lines, self._ground_order(game, board, "reinforce"), "ready") if line]

    def report(self, campaign, battle):
        assault = campaign.game.assault_in(battle.id)
        result = self.chance.choice(("win", "win total", "win", "draw", "loss", "loss total"))
        lists = [self._list(battle, army, assault.fielded_by(army)) for army in battle.sides]
        return [f"report battle {battle.id} {result}", *lists[: self.chance.choice((1, 2, 2, 2))]]

    def _list(self, battle, army, fielded):
        if self.chance.random() < 0.3:
            return f"losses {self.chance.choice((0, fielded // 3, fielded))} battle {battle.id} of {army}"
        units = (f"Unit, {fielded // 4}, {self.chance.choice(STATES)}" for _ in range(4))
        return "\n".join((f"casualties battle {battle.id} of {army}", *units, "end"))

    def _fleet_order(self, campaign, board, fleet):
        chance, game, beside = self.chance, campaign.game, board.planets_beside(fleet.hex)
        whim, target = chance.random(), chance.choice(beside or [None])
        if whim < 0.1:
            name = f"Wing {chance.randrange(30)}"
            return f"split 2000 from {fleet.name} as {name} to {chance.choice(board.within_flight(fleet.hex, 1))}"
        if target and whim < 0.2 and game.owner_of(target) == self.army:
            return f"embark {self._some(game.garrisons[target].points)} from {target} on {fleet.name}"
        if target and whim < (0.7 if game.turn > 1 else 0.3):
            return f"land {self._some(fleet.points)} from {fleet.name} on {target}"
        # Fleets make for the middle of the board, where they will meet.
        middle = len(board.rows) / 2
        reach = board.within_flight(fleet.hex, campaign.setup.settings.fleet_speed)
        nearest = sorted(reach, key=lambda name: sum(abs(axis - middle) for axis in board.places[name]))
        return f"move {fleet.name} to {chance.choice(nearest[:3])}"

    def _ground_order(self, game, board, verb):
        ways = [(here, there) for here in sorted(game.garrisons_of(self.army)) for there in board.planets_beside(here)]
        hostile = [way for way in ways if game.owner_of(way[1]) not in (None, self.army)]
        ways = [way for way in ways if way not in hostile] if verb == "reinforce" else hostile or ways
        if not ways:
            return None
        source, target = self.chance.choice(ways)
        return f"{verb} {target} from {source} with {self._some(game.garrisons[source].points)}"

    def _answer(self, game, board, assault):
        free = [name for name in board.planets_beside(assault.target) if game.owner_of(name) in (None, self.army)]
        if free and self.chance.random() < 0.4:
            return f"withdraw from {assault.target} to {self.chance.choice(free)}"
        return f"stand at {assault.target} with {self.chance.choice((assault.base, assault.defender_fields))}"

    def _some(self, points):
        return min(points, self.chance.choice((200, 1000, 1500, 2000, 2000)))
