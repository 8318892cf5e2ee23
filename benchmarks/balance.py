"""How the starter node campaigns play out: `python -m benchmarks.balance [SEASONS [FIRST_SEED]]`."""

import random
import sys
from collections import Counter
from dataclasses import dataclass
from statistics import median
from typing import Literal

from benchmarks.club_players import ClubSeason, Player
from engine.core.events import facts_of
from engine.core.outputs.battle_events import BattleSettled
from engine.core.outputs.events import VpChanged
from engine.node.outputs.events import Destroyed
from engine.rulesets import rules_of
from gateway.starters.files import starter_text
from tests.support.engine_table import EngineTable

STARTERS = ("marches", "reach", "vale")
Absentee = Literal["idle", "no games"]
"""One army of each season either gives no order after its first force, or marches and never turns up for a game."""


@dataclass(frozen=True)
class Season:
    is_absentee_last: bool  # alone
    is_absentee_in_top_three: bool
    unspent_share: float  # the largest bonus for unspent AP that any army got, against the winner's score
    defeats: int  # in battles on the map
    destroyed: int  # by those defeats
    days_per_game: list[float]  # of each other player
    ran_short: list[bool]


def play_season(file: str, seed: int, absentee: Absentee = "idle", *, challenges: bool = True) -> Season:
    chance, table = random.Random(seed), EngineTable(file, secret=str(seed))
    room = rules_of(table.campaign).capacity(table.campaign.setup) or 0
    weeks, armies = chance.choice((8, 10, 12)), chance.randint(room * 3 // 4, room)
    absent, *others = players = [Player.at_random(number, chance) for number in range(armies)]
    absent.plays_games, absent.attention = False, 0 if absentee == "idle" else absent.attention
    for player in players:
        player.challenges = challenges
    ClubSeason(table, players, chance).play(weeks)
    assert not table.tally["refused"], f"An option was refused, with the seed {seed}."

    vp, events = {name: army.vp for name, army in table.campaign.armies.items()}, table.events
    battles = facts_of(BattleSettled, events)
    games = Counter(army for one in battles if one.how == "played" for army in (one.attacker, one.defender))
    defeats = {one.battle for one in battles if one.winner and not one.is_challenge}
    bonuses = [one.change for one in facts_of(VpChanged, events) if one.why == "unspent"]
    ahead = sum(vp[player.army] > vp[absent.army] for player in others)
    return Season(
        is_absentee_last=ahead == len(others),
        is_absentee_in_top_three=ahead < 3,
        unspent_share=max(bonuses, default=0) / max(vp.values()),
        defeats=len(defeats),
        destroyed=sum(one.battle in defeats for one in facts_of(Destroyed, events)),
        days_per_game=[7 * weeks / games[player.army] if games[player.army] else float("inf") for player in others],
        ran_short=[player.was_short for player in others],
    )


def figures(seasons: list[Season]) -> dict[str, float]:
    short = [one for season in seasons for one in season.ran_short]
    return {
        "last %": 100 * sum(season.is_absentee_last for season in seasons) / len(seasons),
        "top 3 %": 100 * sum(season.is_absentee_in_top_three for season in seasons) / len(seasons),
        "unspent %": 100 * max(season.unspent_share for season in seasons),
        "destroyed %": 100 * sum(one.destroyed for one in seasons) / sum(one.defeats for one in seasons),
        "days a game": median(days for season in seasons for days in season.days_per_game),
        "short of AP %": 100 * sum(short) / len(short),
    }


def report(label: str, seasons: list[Season]) -> None:
    print(f"{label:26}", *(f"{name} {value:5.1f} " for name, value in figures(seasons).items()), flush=True)


def main(count: int = 200, first_seed: int = 1000) -> None:
    seeds = range(first_seed, first_seed + count)
    for name in STARTERS:
        report(name, [play_season(starter_text(name), seed) for seed in seeds])
    file, seeds = starter_text(STARTERS[0]), seeds[: max(1, count // 4)]
    report("marches, no challenges", [play_season(file, seed, challenges=False) for seed in seeds])
    report("marches, absentee marches", [play_season(file, seed, "no games") for seed in seeds])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
