"""A tournament's file, and what it keeps beside the core's state."""

from typing import Literal

from msgspec import Struct

from engine.core.ids import ArmyName, ForceName
from engine.core.scoring.victory import BattleVp
from engine.core.setup import Days, Positive, Settings, Setup
from engine.core.state import Campaign
from engine.core.transition import Transition
from engine.core.units import Unit


class TournamentSettings(Settings, frozen=True, kw_only=True):
    pairing: Literal["swiss", "round robin"] = "swiss"
    rounds: Positive | None = None  # left out: enough to find a winner, or for everyone to meet
    points: Positive = 1000
    battle_days: Days = 14
    battle_vp: BattleVp = BattleVp()
    forfeit_as_bye: bool = False  # T1
    game_scores_break_ties: bool = False  # T2


class TournamentSetup(Setup, frozen=True, kw_only=True):
    settings: TournamentSettings = TournamentSettings()


class ArmyRoster(Struct):
    """T3."""

    name: ForceName
    army: ArmyName
    points: int
    units: tuple[Unit, ...]


class TournamentGame(Struct):
    round: int = 0
    rounds: int = 0
    opponents: dict[ArmyName, list[ArmyName]] = {}
    byes: dict[ArmyName, int] = {}
    seats: list[ArmyName] = []  # the order drawn at the start, with late joiners behind
    missions_played: list[str] = []
    on_bye: list[ArmyName] = []  # in this round
    latecomers: list[ArmyName] = []  # who joined in this round, and have no part in it
    forfeits_won: list[ArmyName] = []  # once for each that scored as a bye (T1)
    margins: dict[int, dict[ArmyName, int]] = {}  # by battle, for those with a game score (T2)
    rosters: dict[ArmyName, ArmyRoster] = {}
    fixed_pairs: list[tuple[ArmyName, ArmyName]] = []  # for the next round (T4)
    has_left_plan: bool = False  # a referee has changed a round robin's pairings

    def free_wins(self, army: ArmyName) -> int:
        return self.byes[army] + self.forfeits_won.count(army)


TournamentCampaign = Campaign[TournamentSetup, TournamentGame]
TournamentTransition = Transition[TournamentSetup, TournamentGame]
