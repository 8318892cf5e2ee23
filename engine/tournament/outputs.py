"""A tournament's own events, draws, notices and public state."""

from engine.core.facts import Draw, Milestone, NoticeFacts, Untold
from engine.core.ids import ArmyName
from engine.core.outputs.state import PublicState


class RoundPaired(Untold, frozen=True, tag="round"):
    begins_stage = True
    round: int
    rounds: int


class ByeGiven(Milestone, frozen=True, tag="bye"):
    army: ArmyName
    round: int


class SeatDraw(Draw, frozen=True, tag="seat"):
    place: int


class ByeNotice(NoticeFacts, frozen=True, tag="bye"):
    round: int


class PublicTournamentState(PublicState, frozen=True):
    round: int
    rounds: int
