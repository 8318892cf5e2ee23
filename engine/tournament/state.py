"""A tournament's file, and what it keeps beside the core's state."""

from typing import Literal

from msgspec import Struct

from engine.core.ids import ArmyName
from engine.core.scoring.victory import BattleVp
from engine.core.setup import Days, Positive, Settings, Setup
from engine.core.state import Campaign
from engine.core.transition import Transition


class TournamentSettings(Settings, frozen=True, kw_only=True):
    pairing: Literal["swiss", "round robin"] = "swiss"
    rounds: Positive | None = None  # left out: enough to find a winner, or for everyone to meet
    points: Positive = 1000
    battle_days: Days = 14
    battle_vp: BattleVp = BattleVp()


class TournamentSetup(Setup, frozen=True, kw_only=True):
    settings: TournamentSettings = TournamentSettings()


class TournamentGame(Struct):
    round: int = 0
    rounds: int = 0
    opponents: dict[ArmyName, list[ArmyName]] = {}
    byes: dict[ArmyName, int] = {}
    seats: list[ArmyName] = []  # the order drawn at the start, with late joiners behind
    missions_played: list[str] = []


TournamentCampaign = Campaign[TournamentSetup, TournamentGame]
TournamentTransition = Transition[TournamentSetup, TournamentGame]
