"""What is said when a settled battle is disputed or corrected (C44, C45)."""

from engine.core.events import Event, Honour
from engine.core.facts import NoticeFacts, Reason, RefereeAct, Reply, Untold
from engine.core.ids import ArmyName
from engine.core.outputs.battle_events import BattleResult
from engine.core.results import Appeal, GameScore, HowSettled


class BattleCorrected(BattleResult, frozen=True, kw_only=True, tag="battle_corrected"):
    was_winner: ArmyName | None
    was_how: HowSettled
    was_total: bool
    was_score: GameScore | None = None


class WinnersChanged(RefereeAct, frozen=True, tag="winners_changed"):
    winners: list[ArmyName]


class HonourLost(RefereeAct, frozen=True, tag="honour_lost"):
    army: ArmyName
    honour: Honour


class Appealed(Untold, frozen=True, tag="appealed"):
    battle: int
    army: ArmyName


class AppealDismissed(RefereeAct, frozen=True, tag="appeal_dismissed"):
    battle: int


class CorrectedNotice(NoticeFacts, frozen=True, tag="corrected"):
    result: Event


class AppealNotice(NoticeFacts, frozen=True, tag="appeal"):
    result: BattleResult
    appeal: Appeal


class LeftToMend(Reply, frozen=True, tag="left_to_mend"):
    since: list[Event]  # what has touched the ground or the forces; empty if the journal cannot say how they stood
    orders: list[str]


class NotSettled(Reason, frozen=True, tag="not_settled"):
    id: int
    is_open: bool


class SameResult(Reason, frozen=True, tag="same_result"):
    id: int


class NotYourResult(Reason, frozen=True, tag="not_your_result"):
    id: int
