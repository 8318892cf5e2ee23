"""A node campaign played straight on the engine, with real dice and no database or mail, and audited at every step."""

from collections import Counter
from datetime import timedelta

from engine import steps
from engine.core.dice import dice_from, hash_of
from engine.core.events import Refusal
from engine.core.orders.requests import Rollback
from engine.core.outputs.events import ControlChanged, VpChanged
from engine.core.transition import Actor, StepInputs
from engine.node.outputs.events import ApChanged
from engine.rulesets import rules_of
from parser.campaigns import read_campaign
from parser.orders.script import script_of_text
from tests.support.club import MONDAY, address_of


class EngineTable:
    def __init__(self, campaign_file, secret):
        self.now, self._dice = MONDAY, dice_from(secret)
        setup = read_campaign(campaign_file.encode(), "campaign.toml")
        self.journal = [steps.create(setup, hash_of(secret), self._inputs(MONDAY))]  # without what is void
        self.tally = Counter()  # of events by kind, void ones too, and of refusals

    @property
    def campaign(self):
        return self.journal[-1].campaign

    @property
    def events(self):
        return [event for entry in self.journal for event in entry.public_events]

    def send(self, who, text):
        (statement,) = script_of_text(text).statements
        assert statement.mistake is None, text
        try:
            self._keep(self._entry(Actor(address_of(who)), statement.action))
        except Refusal:
            self.tally["refused"] += 1
        self.wait()

    def wait(self, **duration):
        self.now += timedelta(**duration)
        while (due := steps.next_due(self.campaign)) and due <= self.now:
            self._keep(steps.fire_next(self.campaign, self._inputs(due)))

    def _inputs(self, at):
        return StepInputs(at, self._dice)

    def _entry(self, actor, action):
        campaign, inputs = self.campaign, self._inputs(self.now)
        if not isinstance(action, Rollback):
            entry = steps.apply(campaign, actor, action, inputs)
            rules_of(campaign).check_whole(entry.campaign)
            return entry
        steps.authorize(campaign, actor, action, inputs)
        self.journal = [entry for entry in self.journal if entry.number <= action.entry]
        return steps.roll_back(campaign, self.campaign, [], inputs)

    def _keep(self, entry):
        self.journal.append(entry)
        self.tally.update(event.kind for event in entry.events)
        audit_board(entry.campaign)


def audit_books(campaign, events):
    """Each balance is the sum of its events, and the events alone tell who holds each node."""
    sums, control = Counter(), {}
    for event in events:
        match event.typed:
            case ApChanged(army=army, change=change, total=total) | VpChanged(army=army, change=change, total=total):
                sums[event.kind, army] += change
                assert sums[event.kind, army] == total
            case ControlChanged(place=place, army=army):
                control[place] = army
    for name, army in campaign.armies.items():
        assert (campaign.game.ap[name], army.vp) == (sums["ap", name], sums["vp", name])
    assert campaign.game.control == {node: army for node, army in control.items() if army}


def audit_board(campaign):
    """No force is locked for ever: it waits only for a battle, and every battle has a clock that is running."""
    game = campaign.game
    assert all(ap >= 0 for ap in game.ap.values())
    for battle in campaign.battles.values():
        lapses_by_itself = campaign.is_closing and battle.report is None
        assert lapses_by_itself or battle.timers.keys() & {"expire", "ask_referees", "chase"}, battle
    if campaign.is_closing or campaign.status == "ended":
        return  # no one retreats any more (C8)
    assert {fight.battle for fight in game.fights.values()} == {battle.id for battle in campaign.paired_battles}
    at_peace = [force for force in game.forces.values() if force.node and force.node not in game.fights]
    for force in at_peace:
        assert force.queued_since is None and campaign.allied(force.army, game.control[force.node]), force
