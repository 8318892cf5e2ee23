"""Eight bots and a careless referee, who play a ten-week node campaign in the order language.

They play at any table that has `campaign`, `now`, `send(who, text)` and `wait(**duration)`: a Club, or an EngineTable.
"""

import random
import re

from engine.node.factions import faction_of
from engine.node.movement import landing_grounds
from gateway.starters.files import starter_text
from tests.support.club import ROSTER

MAPS = ("marches", "reach", "vale")
TEMPERS = ("keen", "keen", "keen", "keen", "quarrelsome", "quarrelsome", "silent", "silent")
OPTIONS = ("", "auto_approve_days = 5", "leave_queue_days = 4", "daily_ap = 2")
LONGEST_DAYS = 250  # ten weeks, and ample time for pauses, rollbacks and closing


def campaign_file(seed, ends="2027-03-14"):
    """A shipped map with one house rule. The tables' clocks start ten weeks before that end."""
    text = starter_text(MAPS[seed % len(MAPS)], referee="ref@club.example")
    return f"ends = {ends}\n" + re.sub(r"(?m)^\[settings\]", f"[settings]\n{OPTIONS[seed % len(OPTIONS)]}", text)


class Season:
    def __init__(self, table, seed):
        self.table, self.luck = table, random.Random(seed)
        self.tempers = {f"Army {n}": temper for n, temper in enumerate(TEMPERS)}
        self._serial = self._first_entry_to_restore = 0

    def play(self):
        self.muster()
        for _ in range(LONGEST_DAYS):
            if self.table.campaign.status == "ended":
                return
            self.play_day()
        raise AssertionError(f"The campaign is still {self.table.campaign.status} after {LONGEST_DAYS} days")

    def muster(self):
        setup = self.table.campaign.setup
        armies = list(self.tempers)[: len(setup.node_map.starting_nodes())]
        for army in armies:
            self._join(army)
        if self.luck.random() < 0.3:
            self.table.send("ref", "team The Pact: Army 0, Army 4, Army 6")
        self.table.send("ref", "start")
        for latecomer in list(self.tempers)[len(armies) :]:
            self._join(latecomer)
        self._first_entry_to_restore = self.table.campaign.last_entry

    def play_day(self):
        for army, temper in self.tempers.items():
            if self.luck.random() < (0.02 if temper == "silent" else 0.45):
                campaign = self.table.campaign
                self.table.send(campaign.armies[army].player, self._players_order(campaign, army, temper))
        if order := self._referees_order(self.table.campaign):
            self.table.send("ref", order)
        self.table.wait(hours=self.luck.randint(18, 30))

    def _join(self, army):
        setup, who = self.table.campaign.setup, self._new("bot")
        playing = f" playing {self.luck.choice(setup.factions).name}" if setup.factions else ""
        self.table.send(who, f"join {setup.slug} as {army}{playing}")
        self.table.send(who, self._new_force(setup))

    def _new(self, stem):
        self._serial += 1
        return f"{stem}{self._serial}"

    def _new_force(self, setup):
        needed = [f"{kind}: Guard, 90" for kind, count in setup.settings.requirement.items() for _ in range(count)]
        return "\n".join([f"create force {self._new('Force')}", ROSTER, *needed, "end"])

    def _players_order(self, campaign, army, temper):
        battles, dice = campaign.battles_of(army), self.luck.random()
        if battles and dice < 0.4:
            return self._battle_order(self.luck.choice(battles), army, temper)
        forces = campaign.game.forces_of(army)
        if not forces or dice > 0.96:
            return self._new_force(campaign.setup)
        if dice > 0.957:
            return "resign"
        if dice > 0.94:
            return "away until Friday"
        return self._force_order(campaign, self.luck.choice(forces))

    def _battle_order(self, battle, army, temper):
        if temper == "quarrelsome":
            words = ("dispute {}", "report {} win", "report {} draw") if battle.report else ("report {} win",)
        elif battle.awaits(army):
            words = ("approve {}",)
        else:
            words = ("report {} win", "report {} win", "report {} draw", "report {} loss", "random {}", "random {}")
        return self.luck.choice(words).format(f"battle {battle.id}")

    def _force_order(self, campaign, force):
        node_map, choose = campaign.setup.node_map, self.luck.choice
        if force.node is None:
            return f"deploy {force.name} to {choose(landing_grounds(campaign, force.army))}"
        route = [force.node]
        for _ in range(self.luck.randint(1, 3)):
            route.append(choose(node_map.neighbours(route[-1])))
        move = f"move {force.name} to {', '.join(route[1:])}"
        deeds = [f"perform {deed.name} with {force.name}" for deed in faction_of(campaign, force.army).deeds]
        changes = [f"add to {force.name}\nElite: Ram, 50\nend", f"retire {choose(list(force.units))} from {force.name}"]
        return choose([*[move] * 8, f"on {choose(['tomorrow', 'Monday'])}: {move}", *deeds, choose(changes)])

    def _referees_order(self, campaign):
        choose, dice = self.luck.choice, self.luck.random()
        battles, army = list(campaign.battles.values()), choose(list(campaign.armies))
        waiting = [battle for battle in battles if battle.with_referees]
        if campaign.status == "paused" and dice < 0.5:
            return "resume"
        if waiting and dice < 0.4:
            ruling = choose(["approve {}", "cancel {}", "rule {} draw", f"rule {{}} {waiting[0].defender} wins"])
            return ruling.format(f"battle {waiting[0].id}")
        if dice < 0.8:
            return None
        silent = [army.name for army in campaign.active_armies if army.silence_reported][:1]
        return choose(
            [
                "pause",
                f"rollback to {max(campaign.last_entry - self.luck.randint(1, 15), self._first_entry_to_restore)}",
                f"give {self.luck.randint(-5, 15)} ap to {choose([army, 'all'])}",
                f"award {self.luck.randint(-2, 4)} {choose(['story vp', 'vp'])} to {army}",
                *(f"extend battle {battle.id} by 3 days" for battle in battles[:1]),
                *(f"forfeit battle {battle.id} by {battle.attacker}" for battle in battles[:1]),
                *(
                    choose([f"retire army {name}", f"replace {name} with {self._new('bot')}@x.example"])
                    for name in silent
                ),
            ]
        )
