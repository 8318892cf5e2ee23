"""A tournament's own events, draws and notices."""

from engine.core.facts import Draw, Milestone, NoticeFacts, Untold


class RoundPaired(Untold, frozen=True, tag="round"):
    round: int
    rounds: int


class ByeGiven(Milestone, frozen=True, tag="bye"):
    army: str
    round: int


class SeatDraw(Draw, frozen=True, tag="seat"):
    place: int


class ByeNotice(NoticeFacts, frozen=True, tag="bye"):
    round: int
