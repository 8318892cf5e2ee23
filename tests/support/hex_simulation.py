"""A seeded hex campaign between bots, played on the engine and checked after every entry.

Each step is played twice from the same state, with its mails in two orders, and must leave the same board. The dice
are the real ones, numbered by journal entry. Only tenacity cannot be: it is rolled in the entry that settles its
battle, so another order of arrival is other dice (C19). Those rolls are numbered by battle instead.
"""

import random
from collections import Counter
from copy import copy
from datetime import UTC, datetime

from engine import steps
from engine.core.dice import dice_from
from engine.core.events import Refusal
from engine.core.transition import Actor, StepInputs
from engine.hex.board import board_of
from engine.hex.outputs.events import PointsChanged
from gateway.starters.files import starter_text
from parser.campaigns import read_campaign
from parser.orders.script import script_of_text
from tests.support.hex_bots import Bot

REFEREE = "ref@club.example"
MOST_STEPS = 4 * 10


class Game:
    """The engine with a clock and a opened of points, in place of the gateway."""

    def __init__(self, text, secret):
        self.dice, self.points, self.seen = dice_from(secret), Counter(), Counter()
        opening = StepInputs(datetime(2027, 1, 4, 9, tzinfo=UTC), self.dice)
        self.campaign = steps.create(read_campaign(text.encode(), "system.toml"), "", opening).campaign

    def twin(self):
        other = copy(self)
        other.points, other.seen = self.points.copy(), self.seen.copy()
        return other

    def send(self, address, lines, battle=None):
        """Unlike the gateway, it goes on after a refusal, which saves the bots a second mail."""
        dice = self.dice if battle is None else lambda _, index, sides: self.dice(-battle, index, sides)
        for statement in script_of_text("\n".join(lines)).statements:
            assert statement.action is not None, statement
            inputs = StepInputs(self.campaign.clock, dice)
            try:
                self._keep(steps.apply(self.campaign, Actor(address), statement.action, inputs, statement.text))
            except Refusal:
                self.seen["refusal"] += 1
        while (due := steps.next_due(self.campaign)) and due <= self.campaign.clock:
            self.fire_timer()

    def fire_timer(self):
        self._keep(steps.fire_next(self.campaign, StepInputs(steps.next_due(self.campaign), self.dice)))

    @property
    def when(self):
        return self.campaign.status, self.campaign.game.turn, self.campaign.game.step

    @property
    def board(self):
        return self.when, self.campaign.game.fleets, self.campaign.game.garrisons, self.campaign.game.initiative

    def _keep(self, entry):
        self.campaign = entry.campaign
        for event in entry.public_events:
            self.seen[event.kind] += 1
            if points := event.read(PointsChanged):
                assert points.change <= 0 or points.why == "start", event
                self.points[points.army] += points.change
        game, board = self.campaign.game, board_of(self.campaign.setup)
        # Two armies in one hex would show here too: one's points would have gone to the other.
        assert all(game.points_of(army) == self.points[army] for army in self.campaign.armies), entry.events
        assert all(board.is_planet(name) and held.points > 0 for name, held in game.garrisons.items())
        assert all(not board.is_planet(fleet.hex) and fleet.points >= 0 for fleet in game.fleets)


def simulate(seed):
    """Play one campaign to its end, and count what happened in it."""
    chance, players = random.Random(seed), 2 + seed % 7
    text = starter_text("system", players=players, seed=seed, referee=REFEREE)
    if seed % 3 == 0:  # small armies that cannot embark, so that some are wiped out
        text = text.replace("embark = true", "points_per_hex = 100")
    game = Game(text, f"secret {seed}")
    bots = [Bot(f"Army{n}", chance, silent=n > 1 and chance.random() < 0.25) for n in range(players)]
    for bot in bots:
        game.send(bot.address, [f"join system as {bot.army}"])
    game.send(REFEREE, ["start"])
    for _ in range(MOST_STEPS):
        if chance.random() < 0.01:
            game.send(chance.choice(bots).address, ["resign"])
        if game.campaign.status == "running":
            _play_step(game, bots, chance)
    assert game.campaign.status == "closing", game.when
    while steps.next_due(game.campaign):
        game.fire_timer()
    assert game.campaign.status == "ended"
    return game.seen


def _play_step(game, bots, chance):
    campaign, twin = game.campaign, game.twin()
    if campaign.game.step == "battles":
        rounds = _battle_mails(campaign, {bot.army: bot for bot in bots}, chance)
    else:
        rounds = [[(bot.address, bot.mail(campaign)) for bot in bots if _has_a_say(campaign.game, bot.army)]]
    _deliver(game, rounds)
    _deliver(twin, [chance.sample(mails, len(mails)) for mails in rounds])
    assert game.board == twin.board, f"the order of arrival changed {campaign.game.step} of turn {campaign.game.turn}"


def _has_a_say(game, army):
    fought = any(army in (assault.attacker, assault.defender) for assault in game.assaults)
    return game.points_of(army) and (game.step != "reinforce" or fought)


def _battle_mails(campaign, bots, chance):
    """Reports, and then the answers to them."""
    reports, answers = [], []
    for battle in campaign.battles.values():
        one, other = chance.sample([bots[army] for army in battle.sides], 2)
        if not one.silent and chance.random() < 0.85:
            reports.append((one.address, one.report(campaign, battle), battle.id))
            answer = chance.choice(("approve", "approve", "approve", "dispute"))
            answers.append((other.address, [] if other.silent else [f"{answer} battle {battle.id}"], battle.id))
    return [reports, answers]


def _deliver(game, rounds):
    step = game.when
    for mails in rounds:
        for mail in mails:
            game.send(*mail)
    while game.when == step:
        game.fire_timer()
        for battle in [battle for battle in game.campaign.battles.values() if battle.with_referees]:
            game.send(REFEREE, [f"approve battle {battle.id}"], battle.id)
