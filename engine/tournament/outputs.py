"""A tournament's own events, draws, notices, replies, refusals and public state."""

from engine.core.facts import Draw, Manoeuvre, Milestone, NoticeFacts, Reason, RefereeAct, Reply, Untold
from engine.core.ids import ArmyName, ForceName
from engine.core.outputs.state import PublicState
from engine.tournament.state import ArmyRoster


class RoundPaired(Untold, frozen=True, tag="round"):
    is_news = True
    begins_stage = True
    round: int
    rounds: int


class ByeGiven(Milestone, frozen=True, tag="bye"):
    army: ArmyName
    round: int


class PairFixed(RefereeAct, frozen=True, tag="pair_fixed"):
    army: ArmyName
    opponent: ArmyName
    round: int
    is_own: bool  # it touches the referee's own army (C4)


class PairingWithdrawn(RefereeAct, frozen=True, tag="pairing_withdrawn"):
    battle: int
    attacker: ArmyName
    defender: ArmyName


class ByeWithdrawn(RefereeAct, frozen=True, tag="bye_withdrawn"):
    army: ArmyName
    round: int


class RosterFiled(Manoeuvre, frozen=True, tag="roster_filed"):
    army: ArmyName
    force: ForceName
    points: int
    units: int


class RosterRead(Reply, frozen=True, tag="roster_read"):
    roster: ArmyRoster
    stated: int | None


class RosterShown(Reply, frozen=True, tag="roster"):
    roster: ArmyRoster | None
    army: ArmyName | None


class RosterTooLarge(Reason, frozen=True, tag="roster_too_large"):
    points: int
    limit: int


class RosterFixed(Reason, frozen=True, tag="roster_fixed"): ...


class NotRivals(Reason, frozen=True, tag="not_rivals"):
    army: ArmyName
    opponent: ArmyName


class AlreadyPaired(Reason, frozen=True, tag="already_paired"):
    battle: int


class NoRoundLeft(Reason, frozen=True, tag="no_round_left"): ...


class OwnPairing(Reason, frozen=True, tag="own_pairing"): ...


class SeatDraw(Draw, frozen=True, tag="seat"):
    place: int


class ByeNotice(NoticeFacts, frozen=True, tag="bye"):
    round: int


class PublicTournamentState(PublicState, frozen=True):
    round: int
    rounds: int
    rosters: list[ArmyRoster]
