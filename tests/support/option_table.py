"""A campaign of any rule set, played on the engine from its options alone, through the real parser."""

import random
from collections import Counter
from datetime import date, timedelta
from functools import cache

import msgspec
from msgspec.structs import replace

from engine import steps
from engine.core.dice import dice_from, hash_of
from engine.core.events import Record
from engine.core.transition import Actor, StepInputs
from engine.rulesets import rules_of
from parser.campaigns import read_campaign
from parser.orders.script import script_of_text
from tests.support.club import MONDAY

AWKWARD_NAMES = ("Road to Ruin", "Why Not?", "Yes Please", "Us: the Few", "Win as One", "Fire, if Ready", "Année 0")
UNREADABLE_IN_NAMES = {"team": ":"}  # by the grammar, even in quotes


@cache
def action_of(text):
    script = script_of_text(text)
    assert not script.skipped and [statement.mistake for statement in script.statements] == [None], text
    return script.statements[0].action


class OptionTable:
    def __init__(self, campaign_file, people, seed):
        self.people, self.random = people, random.Random(seed)
        self.now, self._dice = MONDAY, dice_from(str(seed))
        setup = read_campaign(campaign_file.encode(), "campaign.toml")
        self.campaign = steps.create(setup, hash_of(str(seed)), self._inputs(MONDAY)).campaign
        self.tried = Counter()  # by title
        self._names_given = 0
        self._entries, self._last = {}, None

    def options(self, person, campaign=None):
        return steps.options(campaign or self.campaign, Actor(person, journal=self), self.now)

    def outcome(self, person, option, text):
        """The campaign that the order would leave. Of an order for the gateway, only its reading is checked."""
        action, inputs = action_of(text), self._inputs(self.now)
        assert type(action) is option.order.action, text
        self.tried[option.title] += 1
        if option.order.run is None:
            steps.authorize(self.campaign, Actor(person), action, inputs)
            return self.campaign
        try:
            self._last = steps.apply(self.campaign, Actor(person, journal=self), action, inputs, text)
            campaign = self._last.campaign
            rules_of(campaign).check_whole(campaign)
        except Exception as error:
            raise AssertionError(f"{person} was offered {text!r}") from error
        return campaign

    def give(self, person, option):
        self.campaign = self.outcome(person, option, self.filled(option))
        if self._last and self._last.campaign is self.campaign:
            self._entries[self._last.number] = self._last
        self.wait()

    def filled(self, option):
        values = {blank.field: self._value_for(blank) for blank in option.blanks}
        if unreadable := UNREADABLE_IN_NAMES.get((option.inner or option).title):
            values["name"] = values["name"].replace(unreadable, " ")
        return option.fill(**values)

    def _value_for(self, blank):
        if blank.values:
            return self.random.choice(blank.values)
        if isinstance(blank.least, date):
            return blank.least + timedelta(self.random.randint(0, (blank.most - blank.least).days))
        if blank.least is not None:
            return self.random.choice((blank.least, blank.most, self.random.randint(blank.least, blank.most)))
        if blank.kind == "name":
            self._names_given += 1
            return f"{self._names_given} {self.random.choice(AWKWARD_NAMES)}"
        return blank.example

    def wait(self, **duration):
        self.now += timedelta(**duration)
        while (due := steps.next_due(self.campaign)) and due <= self.now:
            entry = steps.fire_next(self.campaign, self._inputs(due))
            self.campaign, self._entries[entry.number] = entry.campaign, entry

    # The table is the engine's JournalReader.

    def holding(self, kind):
        tag = kind.__struct_config__.tag
        return (one for one in reversed(self._entries.values()) if any(event.kind == tag for event in one.events))

    def since(self, entry):
        return [Record(one.number, one.at, one.public_events) for one in self._entries.values() if one.number >= entry]

    def state_after(self, entry):
        return self._entries[entry].campaign if entry in self._entries else None

    def check_every_option(self, person):
        before = msgspec.json.encode(self.campaign)
        options = list(self.options(person))
        assert msgspec.json.encode(self.campaign) == before, "listing options must change nothing"
        corrections = [option for option in options if option.title == "correct battle"]  # each reads the journal
        sampled = self.random.sample(corrections, min(2, len(corrections)))
        for option in [*(option for option in options if option.title != "correct battle"), *sampled]:
            for text in {option.example, self.filled(option)}:
                self.outcome(person, option, text)

    def check_untried_options(self, person):
        options = self.options(person)
        for title in {order.title for order in rules_of(self.campaign).orders} - set(self.tried):
            for option in options.of(title):
                self.outcome(person, option, option.example)

    def check_secrecy(self, person):
        """The person's options are the same as if no other player had sealed anything."""
        own = self.campaign.army_of(person)
        is_referee = person in self.campaign.setup.referees
        known = [s for s in self.campaign.sealed if (own and s.army == own.name) or (is_referee and s.by_proxy)]
        if known != self.campaign.sealed:
            self.tried["secrecy"] += 1
            assert list(self.options(person)) == list(self.options(person, replace(self.campaign, sealed=known)))

    def _inputs(self, at):
        return StepInputs(at, self._dice)
