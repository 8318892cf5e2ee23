"""Bots that play a node campaign as a club's members might. Each gives only orders that its options offer."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from engine import steps
from engine.core.ids import ArmyName, PersonId
from engine.core.options import Option
from engine.core.orders.offering import Options
from engine.core.state import Battle
from engine.core.transition import Actor
from engine.node.factions import may_enter
from engine.node.state import NodeCampaign
from tests.support.club import MONDAY
from tests.support.engine_table import EngineTable

NEVER_ARRANGED = 0.1  # the share of battles for which willing players still find no evening
DRAWS = 0.15
DAYS_BETWEEN_GAMES = 3
ACCEPTS_CHALLENGE = 0.7
FORCE_POINTS = 1500


@dataclass
class Player:
    person: PersonId
    army: ArmyName
    attention: float  # the chance of giving orders on any one day
    aggression: float  # what a battle is worth to them, in a node's weekly VP
    skill: float
    savings: int  # the AP that they do not like to go below
    forces_wanted: int
    patience: int  # the days without a game before they think of a challenge
    plays_games: bool = True
    challenges: bool = True
    last_game: datetime = MONDAY
    was_short: bool = False  # at some time they lacked the AP for a step or a deployment

    @classmethod
    def at_random(cls, number: int, chance: random.Random) -> "Player":
        return cls(
            PersonId(f"p{number}@players.example"),
            ArmyName(f"Army {number}"),
            attention=chance.uniform(0.15, 0.7),
            aggression=chance.uniform(0, 4),
            skill=chance.uniform(1, 3),
            savings=chance.choice((0, 0, 5, 10, 20)),
            forces_wanted=chance.choice((1, 2, 2, 3)),
            patience=chance.randint(7, 21),
        )


class ClubSeason:
    def __init__(self, table: EngineTable, players: list[Player], chance: random.Random) -> None:
        self.table, self.players, self.chance = table, {player.army: player for player in players}, chance
        self._map = self.campaign.setup.node_map
        self._latest_options: dict[object, Options] = {}
        self._evenings: dict[int, datetime | None] = {}  # by battle

    @property
    def campaign(self) -> NodeCampaign:
        campaign: NodeCampaign = self.table.campaign
        return campaign

    def play(self, weeks: int) -> None:
        factions, referee = self.campaign.setup.factions, self.campaign.setup.referees[0]
        for player in self.players.values():
            playing = f" playing {self.chance.choice(factions).name}" if factions else ""
            self.table.send(player.person, self._options(player).of("join")[0].fill(army=player.army) + playing)
            self._raise_force(player)
        self.table.send(referee, "start")
        for _ in range(7 * weeks):
            self._live_a_day()
        self.table.send(referee, "end campaign")
        while self.campaign.status != "ended":
            self._live_a_day()

    def _live_a_day(self) -> None:
        for player in self.chance.sample(list(self.players.values()), len(self.players)):
            if self.campaign.status == "running" and self.chance.random() < player.attention:
                self._give_orders(player)
        for battle in list(self.campaign.battles.values()):
            self._play_if_arranged(battle)
        self.table.wait(days=1)

    def _options(self, player: Player) -> Options:
        moment = player.person, self.campaign.last_entry, self.table.now
        if moment not in self._latest_options:
            self._latest_options = {moment: steps.options(self.campaign, Actor(player.person), self.table.now)}
        return self._latest_options[moment]

    def _spare_ap(self, player: Player) -> int:
        return self.campaign.game.ap[player.army] - player.savings

    def _give_orders(self, player: Player) -> None:
        game, costs = self.campaign.game, self.campaign.setup.settings.costs
        forces = game.forces_of(player.army)
        player.was_short |= game.ap[player.army] < (costs.move if all(force.node for force in forces) else costs.deploy)
        if len(forces) < player.forces_wanted and self._spare_ap(player) >= costs.create + costs.deploy + costs.move:
            self._raise_force(player)
        while deployments := self._options(player).of("deploy"):
            self._choose(player, deployments[0], "node")
        for force in self.campaign.game.forces_of(player.army):
            self._march(player, force.name)
        for deed in self._options(player).of("perform")[:1] if self._spare_ap(player) > 0 else ():
            self._choose(player, deed, "deed")
        self._see_to_challenges(player)

    def _choose(self, player: Player, option: Option, field: str) -> None:
        self.table.send(player.person, option.fill(**{field: self.chance.choice(option.blank(field).values)}))

    def _raise_force(self, player: Player) -> None:
        needs = [name for name, count in self.campaign.setup.settings.requirement.items() for _ in range(count)]
        units = "\n".join(f"{category}: Veterans, {FORCE_POINTS // len(needs)}" for category in needs)
        name = f"{player.army} Force {len(self.campaign.game.forces_of(player.army)) + 1}"
        for option in self._options(player).of("create force"):
            self.table.send(player.person, option.fill(name=name, units=units))

    def _march(self, player: Player, force: str) -> None:
        """Towards the best prize for its distance, for as long as the mood and the AP last."""
        while self._spare_ap(player) > 0:
            option = next((one for one in self._options(player).of("move") if one.fixed["mover"] == force), None)
            step = option and self._next_step(player, force)
            if option is None or step is None or step not in option.blank("destination").values:
                return
            self.table.send(player.person, option.fill(destination=step))
            if self.chance.random() < 0.4:
                return

    def _next_step(self, player: Player, force: str) -> str | None:
        campaign, here = self.campaign, self.campaign.game.forces[force].node
        assert here is not None

        def may_step(start: str, end: str) -> bool:
            return end not in campaign.game.fights and may_enter(
                campaign, player.army, self._map[start], self._map[end]
            )

        routes = {node: route for node, route in self._map.routes_from(here, may_step).items() if node != here}
        worth = {
            node: self._prize(player, node) * self.chance.uniform(0.7, 1.3) / len(route)
            for node, route in routes.items()
        }
        best = max(worth, key=worth.__getitem__, default=None)
        return routes[best][0] if best and worth[best] > 0.5 else None

    def _prize(self, player: Player, node: str) -> float:
        game = self.campaign.game
        if game.control.get(node) == player.army:
            return 0
        if not game.forces_at(node):
            return self._map[node].vp
        wants_a_game = player.plays_games and not self.campaign.battles_of(player.army)
        return self._map[node].vp / 2 + (player.aggression if wants_a_game else -1)

    def _see_to_challenges(self, player: Player) -> None:
        if not (player.plays_games and player.challenges):
            return
        for option in self._options(player).of("accept")[:1]:
            is_keen = len(self.campaign.battles_of(player.army)) < 2 and self.chance.random() < ACCEPTS_CHALLENGE
            self.table.send(player.person, option.example if is_keen else f"decline offer {option.fixed['offer']}")
        is_busy = self.campaign.battles_of(player.army) or any(one.by == player.army for one in self.campaign.proposals)
        if not is_busy and (self.table.now - player.last_game).days >= player.patience:
            for option in self._options(player).of("challenge"):
                rival = self.chance.choice(option.blank("army").values)
                self.table.send(player.person, option.fill(army=rival, points=1000))

    def _play_if_arranged(self, battle: Battle) -> None:
        now, pair = self.table.now, [self.players[army] for army in battle.sides]
        if battle.id not in self._evenings:
            is_arranged = all(player.plays_games for player in pair) and self.chance.random() > NEVER_ARRANGED
            self._evenings[battle.id] = now + timedelta(self.chance.randint(2, 12)) if is_arranged else None
        evening = self._evenings[battle.id]
        is_rested = all(one.last_game == MONDAY or (now - one.last_game).days >= DAYS_BETWEEN_GAMES for one in pair)
        if evening is None or now < evening or not is_rested:
            return
        if self.chance.random() > pair[0].skill / (pair[0].skill + pair[1].skill):
            pair.reverse()
        result = "draw" if self.chance.random() < DRAWS else "win"
        for player, title in zip(pair, ("report", "approve"), strict=True):
            option = next(one for one in self._options(player).of(title) if one.battle == battle.id)
            self.table.send(player.person, option.fill(result=result))
            player.last_game = now
