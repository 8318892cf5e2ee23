"""Whole campaigns, played from options alone: all that is offered is accepted, and none of it tells a secret."""

from collections import Counter

import pytest

from engine.rulesets import rules_of
from tests.support.club import CAMPAIGNS
from tests.support.option_table import OptionTable

REFEREE, PLAYING_REFEREE, STRANGER = "ref@club.example", "ref2@club.example", "zed@players.example"
PLAYERS = ["ann@players.example", "bo@players.example", PLAYING_REFEREE]
NEVER_OFFERED = {
    "add photos",
    "remove photo",
    "remove write-up",
    "remove emblem",
    "use address",
    "remove address",
    "campaign",
    "confirm",
    "undo",
    "add address",
    "link",
    "use forum",
    "use mail",
    "sign in",
    "create campaign",
    "update campaign",
}
DISRUPTIVE = {
    "pair",
    "resign",
    "retire army",
    "replace",
    "end campaign",
    "remove referee",
    "add referee",
    "away until",
    "extend turn",
    "correct battle",
    "rename army",
    "rename force",
    "pause until",
    "set",
    "set ends",
    "team",
    "close step",
    "drop all orders",
    "faction",
}
EAGER = {
    "move",
    "deploy",
    "land",
    "attack",
    "stand",
    "report",
    "approve",
    "accept",
    "losses",
    "resume",
    "perform",
    "create force",
}
FACTION = """
[[factions]]
name = "Rustkin"
deeds = [{ name = "Dig with Care", ap = 3, vp = 1, kinds = ["city"], every_days = 3, times = 2 }]
"""


def campaign_file(name, settings="", more=""):
    text = (CAMPAIGNS / f"{name}.toml").read_text()
    for old, new in {
        "Cross": "Road to Ruin",
        "Mill": "Why Not?",
        "Oris": "Oris, Upper",
        REFEREE: f'{REFEREE}", "{PLAYING_REFEREE}',
    }.items():
        text = text.replace(f'"{old}"', f'"{new}"')
    text = text.replace("turns = 10\nfleet_speed = 2", "turns = 5").replace('"B2", "E2"', '"B2", "E2", "B3"')
    return f"ends = 2027-02-15T00:00:00Z\n{text}".replace("[settings]", f"[settings]\n{settings}") + more


GAMES = {
    "node": campaign_file("cross", "start_ap = 50\nmax_ap = 60\nmoves_per_day = 2\nleave_queue_days = 1", FACTION),
    "hex": campaign_file("twins", "embark = true\nmin_split_points = 1000\norders_days = 4"),
    "tournament": campaign_file("cup", "rounds = 6"),
}


def act(table, person, *titles):
    options = table.options(person)
    orders = [order.title for order in options.orders if order.run and not order.question]
    for untried in [title for title in orders if title not in table.tried]:  # some are on offer only for a moment
        table.outcome(person, options.of(untried)[0], options.of(untried)[0].example)
    orders = [title for title in orders if title in titles or not titles]
    eager = EAGER - {"move"} if table.campaign.setup.rules == "hex" else EAGER  # or fleets would only wander
    weights = [0.02 if title in DISRUPTIVE else 10 if title in eager else 1 for title in orders]
    if orders:
        choices = options.of(table.random.choices(orders, weights)[0])
        table.give(person, table.random.choice([one for one in choices if is_hostile(table, person, one)] or choices))


def is_hostile(table, person, option):
    if option.title not in ("land", "attack"):
        return False
    owner = table.campaign.game.owner_of(option.fixed.get("hex") or option.fixed["target"])
    return owner not in (None, table.campaign.army_of(person).name)


def bring_in_a_guest(table):
    """By chance alone, a battle is mostly reported before both its sides have accepted one."""
    if "stand down" not in table.tried and table.campaign.battles:
        for option in [one for one in table.options(REFEREE).of("as") if one.inner.title == "ally with"][:1]:
            table.give(REFEREE, option)


def inspect(table):
    person = table.random.choice(table.people)
    is_referee = person in table.campaign.setup.referees
    if table.random.random() < (0.1 if is_referee else 0.5):  # a referee has every army's options too
        table.check_every_option(person)
        table.check_secrecy(person)
    for anyone in table.people if untried(table) else ():
        table.check_untried_options(anyone)


def untried(table):
    without_use = {"map"} if table.campaign.setup.rules == "tournament" else set()
    return {order.title for order in rules_of(table.campaign).orders} - set(table.tried) - NEVER_OFFERED - without_use


def play(rules, seed, tried):
    table = OptionTable(GAMES[rules], [*PLAYERS, REFEREE, STRANGER], seed)
    table.tried = tried
    for player in PLAYERS:
        act(table, player, "join")
        act(table, player, "create force")
        table.campaign.army_of(player).faction = "Rustkin"
    act(table, REFEREE, "on")
    for person in table.people if seed == 0 else ():
        table.check_every_option(person)
    act(table, REFEREE, "start")
    for _ in range(400):
        for _ in range(4):
            act(table, table.random.choice([*PLAYERS * 3, REFEREE]))
        bring_in_a_guest(table)
        inspect(table)
        table.wait(hours=table.random.choice((2, 8, 24)))
        if table.campaign.status == "ended":
            break
    inspect(table)
    return table


@pytest.mark.parametrize("rules", GAMES)
def test_campaigns_are_played_to_their_end_from_options_alone(rules):
    """It takes as many as are needed for every order to have been offered."""
    tried, battles = Counter(), 0
    for seed in range(8):
        table = play(rules, seed, tried)
        battles += table.campaign.last_battle
        assert table.campaign.status == "ended"
        if battles >= 2 and not untried(table):
            break
    assert battles >= 2 and untried(table) == set() == NEVER_OFFERED & set(tried)
    assert ("secrecy" in tried) == (rules != "tournament")
